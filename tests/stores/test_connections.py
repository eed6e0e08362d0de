"""Bucket connections, and what is said when a bucket cannot be reached."""

import json

import pytest

from stores.buckets import temporary_keys
from stores.servers import ACCOUNT_KEY, KEY_ID, NOWHERE, SECRET_KEY
from stores.table import StoredTable
from support.samples import LATER_ORDERS, ORDERS
from support.table import assert_problem
from workspace.desktop import assert_nowhere, checks, private_keyring, uses_keyring, with_input

WRONG_KEY = "ZHVtbXktMGI3ZDUyZTFhOWM0LXdyb25nLWtleQ=="


def connect(machine, name, url, *options):
    machine("connection", "add", name, "--bucket", url, *options).expect(0)


def states(machine, name):
    return {name: check["state"] for name, check in checks(machine, name).items()}


@uses_keyring
class TestKeys:
    @pytest.fixture
    def lakeshift(self, new_machine):
        """Its environment leads to no store."""
        return new_machine("laptop")

    @pytest.fixture(autouse=True)
    def keyring(self, lakeshift):
        with private_keyring(lakeshift) as keyring:
            yield keyring

    def add(self, machine, secret, name, url, endpoint, keys=("--key-id", KEY_ID)):
        options = ["--bucket", url, "--endpoint", endpoint, *keys]
        return with_input(machine, f"{secret}\n", "connection", "add", name, *options).expect(0)

    def test_a_secret_key_is_only_in_the_keyring(self, lakeshift, table, bucket, keyring):
        table.write("parquet", ORDERS, ["region"])

        answers = [
            self.add(lakeshift, SECRET_KEY, "lake", bucket.url, bucket.endpoint),
            table.convert("iceberg"),
        ]

        table.assert_is("iceberg", ORDERS)
        assert SECRET_KEY in keyring.entries()
        answers += [lakeshift(*command).expect(0) for command in (["connection", "list"], ["history"])]
        assert_nowhere([SECRET_KEY], lakeshift, *answers)
        assert [name for name in table.names() if SECRET_KEY.encode() in table.get(name)] == []

        lakeshift("connection", "remove", "lake").expect(0)

        assert keyring.entries() == []

    def test_the_innermost_connection_signs_in(self, lakeshift, table, bucket):
        neighbour = table.write("parquet", ORDERS).at("sales_old/orders").write("parquet", ORDERS)
        self.add(lakeshift, SECRET_KEY, "sales", f"{bucket.url}/sales", bucket.endpoint)
        self.add(lakeshift, WRONG_KEY, "all", bucket.url, bucket.endpoint)

        table.convert("delta")
        refusal = neighbour.assert_untouched("delta", code="permission_denied")

        assert_nowhere([WRONG_KEY], lakeshift, refusal)

    def test_a_wrong_key_fails_the_test_until_it_is_replaced(self, lakeshift, bucket, keyring):
        self.add(lakeshift, WRONG_KEY, "lake", bucket.url, bucket.endpoint)
        assert states(lakeshift, "lake") == {"Bucket": "failed"}

        with_input(lakeshift, SECRET_KEY, "connection", "sign-in", "lake").expect(0)

        assert states(lakeshift, "lake") == {"Bucket": "passed", "Conditional puts": "passed"}
        assert WRONG_KEY not in keyring.entries()

    def test_a_stored_key_is_not_carried_to_another_endpoint(self, lakeshift, bucket):
        self.add(lakeshift, SECRET_KEY, "lake", bucket.url, bucket.endpoint)

        refusal = lakeshift("connection", "set", "lake", "--endpoint", NOWHERE).expect(2)

        assert "No secret access key was given" in refusal.stderr
        assert states(lakeshift, "lake")["Bucket"] == "passed"

    @pytest.mark.parametrize("kind", ["account key", "SAS token"])
    def test_azure(self, lakeshift, container, kind):
        secret = ACCOUNT_KEY if kind == "account key" else container.sas_token()
        table = StoredTable(lakeshift, container).write("parquet", ORDERS)
        added = self.add(lakeshift, secret, "lake", container.url, container.endpoint, ["--keys"])

        answer = table.convert("delta", "--rewrite")

        table.assert_is("delta", ORDERS)
        assert_nowhere([secret], lakeshift, added, answer)

    @pytest.mark.parametrize("is_down", [False, True], ids=["denied", "down"])
    def test_an_error_does_not_repeat_a_sas_token(self, lakeshift, container, is_down):
        table, token = StoredTable(lakeshift, container).write("parquet", ORDERS), container.sas_token("rl")
        self.add(
            lakeshift, token, "lake", container.url, NOWHERE if is_down else container.endpoint, ["--keys"]
        )

        answer = table.assert_untouched("delta", code="io" if is_down else "permission_denied")

        assert_nowhere([token], lakeshift, answer)


def test_tables_are_listed_and_found_by_name(lakeshift, table, bucket):
    table.write("delta", ORDERS, ["region"])
    table.at("sales/returns").write("parquet", LATER_ORDERS, ["region"])
    table.at("hr/staff").write("iceberg", ORDERS)
    table.at("events").write("hudi", ORDERS)
    bucket.put("notes/readme.txt", b"Not a table.")
    connect(lakeshift, "lake", bucket.url)

    listed = lakeshift("tables").expect(0).json["tables"]

    assert {summary["name"]: (summary["format"], summary["files"]) for summary in listed} == {
        "events": ("HUDI", 1),
        "hr.staff": ("ICEBERG", 1),
        "sales.orders": ("DELTA", 2),
        "sales.returns": ("PARQUET", 2),
    }

    answer = lakeshift("convert", "sales.orders", "hr.staff", "--to", "parquet", "--yes").expect(0)

    assert [result["fqn"] for result in answer.json["results"]] == [table.url, f"{bucket.url}/hr/staff"]
    table.assert_is("parquet", ORDERS)


def test_listing_a_url_remembers_it(lakeshift, table, bucket):
    table.write("parquet", ORDERS)

    listed = lakeshift("tables", f"{bucket.url}/sales/").expect(0).json["tables"]

    assert [summary["fqn"] for summary in listed] == [table.url]
    (connection,) = lakeshift("connection", "list").json["connections"]
    assert (connection["name"], connection["location"]) == ("sales", f"{bucket.url}/sales")


def test_testing_a_connection_leaves_the_bucket_as_it_was(lakeshift, table, bucket):
    table.write("parquet", ORDERS)
    connect(lakeshift, "lake", bucket.url)

    with table.unchanged():
        found = checks(lakeshift, "lake")

    assert (found["Bucket"]["detail"], found["Conditional puts"]["state"]) == ("1 table", "passed")


def test_a_read_only_connection_never_writes(lakeshift, table, bucket, proxy):
    table.write("parquet", ORDERS)
    connect(lakeshift, "lake", bucket.url, "--read-only")

    lakeshift(*table.command("delta", "--dry-run")).expect(0)
    assert states(lakeshift, "lake") == {"Bucket": "passed", "Conditional puts": "not_run"}
    for name in ("sales.orders", table.url, table.url.replace("s3:", "s3a:")):
        answer = lakeshift("convert", name, "--to", "delta", "--yes")
        assert (answer.code != 0, "read-only" in answer.stdout) == (True, True), answer

    assert {request.method for request in proxy.seen} <= {"GET", "HEAD"}


@pytest.mark.parametrize(
    ("variable", "reason"),
    [("AWS_SECRET_ACCESS_KEY", "SignatureDoesNotMatch"), ("AWS_ACCESS_KEY_ID", "InvalidAccessKeyId")],
)
def test_wrong_keys(lakeshift, table, variable, reason):
    table.write("parquet", ORDERS)
    lakeshift.env[variable] = "dummy-wrong"

    answer = table.assert_untouched("delta", code="permission_denied", naming=[table.url, reason])

    assert_nowhere([lakeshift.env["AWS_SECRET_ACCESS_KEY"]], lakeshift, answer)


def test_a_wrong_azure_key(azure_table):
    azure_table.write("parquet", ORDERS).lakeshift.env["AZURE_STORAGE_ACCOUNT_KEY"] = WRONG_KEY

    answer = azure_table.assert_untouched("delta", code="permission_denied", naming=[azure_table.url])

    assert_nowhere([WRONG_KEY], azure_table.lakeshift, answer)


def use_limited_keys(table, *rights):
    statements = [{"Effect": "Allow"} | right for right in rights]
    keys = temporary_keys(
        table.bucket.endpoint, json.dumps({"Version": "2012-10-17", "Statement": statements})
    )
    variables = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"]
    table.lakeshift.env |= zip(variables, keys.values(), strict=True)
    return keys


def test_keys_for_the_table_alone_are_enough(table, bucket):
    arn, inside = f"arn:aws:s3:::{bucket.name}", f"{table.prefix}/*"
    use_limited_keys(
        table,
        {"Action": ["s3:GetObject", "s3:PutObject", "s3:DeleteObject"], "Resource": [f"{arn}/{inside}"]},
        {
            "Action": ["s3:ListBucket"],
            "Resource": [arn],
            "Condition": {"StringLike": {"s3:prefix": [inside]}},
        },
    )

    table.write("delta", ORDERS, ["region"]).assert_carried("iceberg", ORDERS)


def test_keys_that_may_only_read_can_plan(lakeshift, table):
    keys = use_limited_keys(
        table, {"Action": ["s3:GetObject", "s3:ListBucket"], "Resource": ["arn:aws:s3:::*"]}
    )
    table.write("parquet", ORDERS)

    lakeshift(*table.command("delta", "--dry-run")).expect(0)
    answer = table.assert_untouched("delta", code="permission_denied", naming=["AccessDenied"])

    assert_nowhere([keys["SecretAccessKey"], keys["SessionToken"]], lakeshift, answer)


@pytest.mark.parametrize("variable", ["HTTP_PROXY", "all_proxy"])
@pytest.mark.parametrize("stored", ["table", "azure_table"])
def test_a_store_on_loopback_is_not_reached_through_a_proxy(request, stored, variable):
    table = request.getfixturevalue(stored).write("parquet", ORDERS)

    table.lakeshift("inspect", table.url, env={variable: NOWHERE}).expect(0)


def test_a_missing_bucket(lakeshift):
    answer = lakeshift("convert", "s3://absent/orders", "--to", "delta", "--yes").expect(1)

    assert_problem(answer.result, "not_found", naming=["s3://absent", "bucket does not exist"])


def test_a_missing_table(table):
    table.at("sales/returns").write("parquet", ORDERS)

    table.assert_untouched("delta", code=None, naming=[table.url])


def test_a_store_that_is_down(lakeshift, table):
    lakeshift.env["AWS_ENDPOINT_URL"] = NOWHERE

    answer = table.assert_untouched("delta", code="io", naming=[table.url, "refused", "endpoint"])

    assert_nowhere([SECRET_KEY], lakeshift, answer)


def test_keys_in_a_url_are_refused_and_not_kept(lakeshift, bucket):
    url = f"s3://{KEY_ID}:{SECRET_KEY}@{bucket.name}/orders"

    answers = [lakeshift("convert", url, "--to", "delta", "--yes"), lakeshift("tables", url)]
    answers.append(lakeshift("connection", "add", "lake", "--bucket", url))

    assert [(answer.code, "bucket connection" in answer.stdout) for answer in answers] == [(2, True)] * 3
    assert_nowhere([SECRET_KEY], lakeshift, *answers)
