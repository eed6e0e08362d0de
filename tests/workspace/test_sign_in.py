"""Each way of signing in, and where its secret is kept."""

import json
import secrets
from contextlib import ExitStack
from urllib.parse import parse_qs, urlsplit

import pytest

from interop.support.cli import finish
from warehouse import credentials
from workspace.desktop import (
    assert_nowhere,
    assert_signed_in,
    checks,
    install,
    install_browser,
    private_keyring,
    save_profiles,
    uses_keyring,
    warehouses,
    with_input,
)
from workspace.network import front_of

WINDOWS_ENTRY_BYTES = 2560
AZURE_RESOURCE = credentials.ENTRA_SCOPE.removesuffix("/.default")


@pytest.fixture
def laptop(new_machine, warehouse):
    machine = new_machine("laptop")
    machine.env["AZURE_AUTHORITY_HOST"] = f"{warehouse.address}/entra"
    return machine


@pytest.fixture
def add(warehouse):
    """The arguments that add the connection `ws`."""
    return ["connection", "add", "ws", "--host", warehouse.address, "--warehouse", warehouse.warehouse_id]


@pytest.fixture
def keyring(laptop):
    with private_keyring(laptop) as keyring:
        yield keyring


def grants(warehouse, user):
    return [tokens["grant_type"] for tokens in warehouse.issued_tokens(user.name)]


def principal(method, user):
    tenant = ["--tenant-id", credentials.ENTRA_TENANT] if method == "entra" else []
    return ["--auth", method, "--client-id", user.name, *tenant]


@uses_keyring
@pytest.mark.usefixtures("keyring")
class TestBrowser:
    @pytest.fixture
    def signed_in(self, laptop, keyring, add, user):
        install_browser(laptop, user.name)
        laptop(*add).expect(0)
        return laptop

    def test_it_ignores_a_wrong_state_and_keeps_only_the_newest_refresh_token(
        self, laptop, keyring, add, warehouse, user
    ):
        browser = install_browser(laptop, user.name)

        answers = [laptop(*add).expect(0), warehouses(laptop).expect(0), warehouses(laptop).expect(0)]

        ((url,),) = browser.calls()
        assert parse_qs(urlsplit(url).query)["code_challenge_method"] == ["S256"]
        assert url in answers[0].stderr
        assert grants(warehouse, user) == ["authorization_code", "refresh_token", "refresh_token"]
        issued = warehouse.issued_tokens(user.name)
        parts = [entry for entry in keyring.entries() if entry in issued[-1]["refresh_token"]]
        assert len("".join(parts)) == len(issued[-1]["refresh_token"])
        assert len(keyring.entries()) == len(parts) + 1
        tokens = [tokens[kind] for tokens in issued for kind in ("access_token", "refresh_token")]
        assert_nowhere(tokens, laptop, *answers)

    def test_a_denial_leaves_nothing_behind(self, laptop, keyring, add):
        install_browser(laptop, "nobody@example.com")

        error = laptop(*add).expect(1).json["error"]

        assert error["message"] == "The sign-in was refused: access_denied"
        assert (laptop("connection", "list").json["connections"], keyring.entries()) == ([], [])

    def test_processes_take_turns_with_a_single_use_token(self, signed_in, warehouse, user):
        hold = warehouse.hold_reply(path="/oidc/v1/token", user=user.name)
        with ExitStack() as running:
            processes = [running.enter_context(signed_in.start("connection", "warehouses")) for _ in range(3)]
            hold.wait()
            # A process that needs no token has come and gone, so the others have had time to want theirs.
            signed_in("connection", "list").expect(0)
            hold.release()
            for process in processes:
                finish(process).expect(0)

        assert grants(warehouse, user) == ["authorization_code", *["refresh_token"] * 3]

    def test_a_token_that_expires_mid_run_is_renewed_through_a_busy_server(
        self, signed_in, warehouse, user, schema
    ):
        location = warehouse.new_location()
        warehouse.sql(f"CREATE TABLE {schema}.orders USING parquet LOCATION '{location}' AS SELECT 1 AS id")
        hold = warehouse.hold("after", statement="CONVERT TO DELTA", user=user.name)

        with signed_in.start("convert", f"{schema}.orders", "--to", "delta", "--yes", "--json") as process:
            hold.wait()
            busy = warehouse.answer(503, retry_after=0, path="/oidc/v1/token", user=user.name)
            warehouse.expire_tokens(user.name)
            hold.release()
            assert finish(process).expect(0).result["status"] == "converted"

        assert (busy.fired, grants(warehouse, user).count("refresh_token")) == (1, 2)
        assert len(warehouse.statements("CONVERT TO DELTA", user=user.name)) == 1

    def test_a_revoked_refresh_token_asks_for_a_new_sign_in(self, signed_in, warehouse, user):
        warehouse.revoke_refresh_tokens(user.name)

        error = warehouses(signed_in).expect(1).json["error"]

        assert error["code"] == "not_signed_in"
        assert "connection sign-in" in error["next_step"]
        signed_in("connection", "sign-in").expect(0)
        assert_signed_in(signed_in, user.name)


@uses_keyring
class TestKeyring:
    def test_a_long_secret_is_split_replaced_and_removed(self, laptop, keyring, add, warehouse, user):
        long_token, name = "dapi" + secrets.token_hex(2000), f"long-{user.name}"
        warehouse.add_principal(name, token=long_token)

        answers = [with_input(laptop, f"\ufeff{long_token} \r\n", *add, "--auth", "token").expect(0)]

        assert max(len(entry.encode("utf-16-le")) for entry in keyring.entries()) <= WINDOWS_ENTRY_BYTES
        assert_signed_in(laptop, name)

        answers.append(with_input(laptop, user.token, "connection", "sign-in").expect(0))
        answers.append(laptop("connection", "set", "ws", "--rename", "prod", "--colour", "red").expect(0))

        assert_signed_in(laptop, user.name)
        assert (len(keyring.entries()), keyring.entries().count(user.token)) == (2, 1)
        assert_nowhere([long_token, user.token], laptop, laptop("connection", "list"), *answers)

        laptop("connection", "remove", "prod").expect(0)

        assert keyring.entries() == []

    def test_a_secret_is_not_carried_to_another_host(self, laptop, keyring, add, warehouse, user):
        with_input(laptop, user.token, *add, "--auth", "token").expect(0)
        colleague = warehouse.new_user()
        with front_of(warehouse) as other:
            move = ["connection", "set", "ws", "--host", other.address]

            assert "No access token was given" in laptop(*move).expect(2).stderr
            with_input(laptop, colleague.token, *move).expect(0)
            warehouses(laptop).expect(0)

        assert {headers["Authorization"] for headers in other.seen} == {f"Bearer {colleague.token}"}
        assert user.token not in keyring.entries()

    @pytest.mark.parametrize("method", ["service-principal", "entra"])
    def test_a_principal_keeps_its_secret_there(self, laptop, keyring, add, user, method):
        with_input(laptop, user.secret, *add, *principal(method, user)).expect(0)
        laptop("connection", "set", "ws", "--auth", method).expect(0)

        assert_signed_in(laptop, user.name)
        assert user.secret in keyring.entries()

    def test_a_profile_s_token_is_imported_for_its_own_host_only(self, laptop, keyring, warehouse, user):
        save_profiles(laptop, f"[dev]\nhost = {warehouse.address}\ntoken = '{user.token}' ; mine\n")

        elsewhere = laptop("connection", "add", "ws", "--profile", "dev", "--host", "http://127.0.0.1:9")
        assert (elsewhere.code, keyring.entries()) == (2, [])
        imported = laptop("connection", "add", "ws", "--profile", "dev").expect(0)

        (laptop.home / ".databrickscfg").unlink()
        assert_signed_in(laptop, user.name)
        assert_nowhere([user.token], laptop, elsewhere, imported)

    @pytest.mark.parametrize("method", ["token", "browser"])
    def test_without_one_the_environment_is_offered_and_no_file_is_used(self, laptop, add, user, method):
        answer = with_input(laptop, user.token, *add, "--auth", method).expect(1)

        assert answer.json["error"]["code"] == "no_keyring"
        assert "--secrets environment" in answer.json["error"]["next_step"]
        assert laptop("connection", "list").json["connections"] == []
        assert_nowhere([user.token], laptop, answer)


@pytest.mark.parametrize(
    ("method", "variable"),
    [("service-principal", "DATABRICKS_CLIENT_SECRET"), ("entra", "ARM_CLIENT_SECRET")],
)
def test_a_principal_signs_in_with_the_secret_in_its_variable(laptop, add, warehouse, user, method, variable):
    laptop(*add, *principal(method, user), "--secrets", "environment").expect(0)
    assert checks(laptop)["Sign-in"]["detail"] == f"{variable} is not set"
    assert "invalid_client" in checks(laptop, env={variable: "wrong"})["Sign-in"]["detail"]

    laptop.env[variable] = user.secret

    assert_signed_in(laptop, user.name)
    (issued,) = warehouse.issued_tokens(user.name)
    assert_nowhere([user.secret, issued["access_token"]], laptop)


def test_a_variable_s_token_is_not_sent_to_another_host(lakeshift, warehouse, user):
    answer = warehouses(lakeshift, env={"DATABRICKS_HOST": "http://127.0.0.1:9"}).expect(1)

    assert "so it was not sent" in answer.stderr
    assert warehouse.requests(user=user.name) == []


@pytest.mark.parametrize("method", ["token", "principal", "entra"])
def test_the_variables_alone_are_a_connection(laptop, warehouse, user, method):
    laptop.env |= {"DATABRICKS_HOST": warehouse.address, "DATABRICKS_WAREHOUSE_ID": warehouse.warehouse_id}
    laptop.env |= {
        "token": {"DATABRICKS_TOKEN": f"{user.token}\n"},
        "principal": {"DATABRICKS_CLIENT_ID": user.name, "DATABRICKS_CLIENT_SECRET": user.secret},
        "entra": {
            "ARM_TENANT_ID": credentials.ENTRA_TENANT,
            "ARM_CLIENT_ID": user.name,
            "ARM_CLIENT_SECRET": user.secret,
        },
    }[method]

    found = checks(laptop)

    assert (found["Sign-in"]["detail"], found["Warehouse"]["state"]) == (
        f"Signed in as {user.name}",
        "passed",
    )
    assert_nowhere([user.token, user.secret], laptop)


def test_beside_a_saved_connection_the_variables_are_named_env(lakeshift, warehouse, user):
    other = warehouse.new_user()
    lakeshift.env |= {
        "DATABRICKS_HOST": warehouse.address,
        "DATABRICKS_AUTH_TYPE": "oauth-m2m",
        "DATABRICKS_CLIENT_ID": other.name,
        "DATABRICKS_CLIENT_SECRET": other.secret,
    }
    save_profiles(lakeshift, "not a profile")

    assert_signed_in(lakeshift, user.name)
    assert_signed_in(lakeshift, other.name, "--connection", "env")
    lakeshift("connection", "add", "ci", "--profile", "env").expect(0)
    assert_signed_in(lakeshift, other.name, "ci")


@pytest.mark.parametrize(
    ("auth_type", "program", "key", "arguments", "login"),
    [
        (
            "azure-cli",
            "az",
            "accessToken",
            f"account get-access-token --output json --resource {AZURE_RESOURCE} --tenant=t1",
            "az login",
        ),
        ("databricks-cli", "databricks", "access_token", "auth token --profile=dev", "databricks auth login"),
    ],
    ids=["azure", "databricks"],
)
def test_a_profile_signs_in_through_its_command_line(
    laptop, warehouse, user, auth_type, program, key, arguments, login
):
    save_profiles(laptop, f"[dev]\nhost={warehouse.address}\nauth_type={auth_type}\nazure_tenant_id=t1\n")
    tool = install(laptop, program, f"print({json.dumps({key: user.token})!r})")
    laptop("connection", "add", "ws", "--profile", "dev").expect(0)

    assert_signed_in(laptop, user.name)
    assert tool.calls() == [arguments.split()]

    install(laptop, program, "sys.exit('The session has expired')")
    check = checks(laptop)["Sign-in"]
    assert check["detail"] == f"`{program}` gave no token: The session has expired"
    assert login in check["remedy"]


@pytest.mark.parametrize("command", ["add", "set"])
def test_another_host_does_not_get_the_token_of_a_command_line_s_profile(laptop, warehouse, user, command):
    save_profiles(laptop, "[dev]\nhost = http://127.0.0.1:9\nauth_type = databricks-cli\n")
    tool = install(laptop, "databricks", f"print({json.dumps({'access_token': user.token})!r})")
    move = ["--host", warehouse.address]
    laptop("connection", "add", "ws", "--profile", "dev", *(move if command == "add" else [])).expect(0)
    if command == "set":
        laptop("connection", "set", "ws", *move).expect(0)

    warehouses(laptop).expect(0)

    assert tool.calls() == [["auth", "token", f"--host={warehouse.address}"]]
