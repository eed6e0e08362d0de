"""AWS profiles: keys, an assumed role, single sign-on and a credential process.

AWS_ENDPOINT_URL also directs STS and single sign-on. MinIO answers for STS, and the proxy for the rest.
"""

import hashlib
import json
import re
import time
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest

from stores.buckets import temporary_keys, texts
from stores.proxy import Reply, error
from stores.servers import KEY_ID, SECRET_KEY
from support.samples import ORDERS
from workspace.desktop import assert_nowhere

HOUR = 3600
ASSUMED_ROLE = "arn:aws:sts::123456789012:assumed-role/converter/lakeshift"
ACCESS_TOKEN, REFRESH_TOKEN = "dummy-3f6c1a9e07b24d58-access-token", "dummy-b81d40e7c5a9f263-refresh-token"
CONFIG = f"""
[profile keys]
aws_access_key_id = {KEY_ID}
aws_secret_access_key = {SECRET_KEY}

[profile own-store]
aws_access_key_id = {KEY_ID}
aws_secret_access_key = {SECRET_KEY}
endpoint_url = http://127.0.0.1:9
services = minio

[services minio]
s3 =
  endpoint_url = {{address}}

[profile role]
role_arn = arn:aws:iam::123456789012:role/converter
source_profile = keys

[profile sso]
sso_session = acme
sso_account_id = 123456789012
sso_role_name = converter

[sso-session acme]
sso_start_url = https://sso.lakeshift.test/start
sso_region = us-east-1

[profile process]
credential_process = curl --disable --silent {{address}}/process
"""


def instant(seconds):
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"


def document(status=200, **members):
    return Reply(status, json.dumps(members).encode(), {"Content-Type": "application/json"})


class Issuer:
    """A rule that hands out MinIO's temporary keys. The first last for `first_lifetime` seconds."""

    def __init__(self):
        self.first_lifetime, self.issued, self.ends = HOUR, [], []

    def __call__(self, request):
        path = urlsplit(request.target).path
        if path == "/process":
            keys = temporary_keys(request.store)
            return document(Version=1, Expiration=instant(self.note(keys)), **keys)
        if path == "/federation/credentials":
            if request.headers["x-amz-sso_bearer_token"] != ACCESS_TOKEN:
                return document(
                    401, __type="UnauthorizedException", message="Session token not found or invalid"
                )
            assert request.query == {"account_id": ["123456789012"], "role_name": ["converter"]}
            keys = temporary_keys(request.store)
            members = {name[0].lower() + name[1:]: value for name, value in keys.items()}
            return document(roleCredentials=members | {"expiration": self.note(keys) * 1000})
        if path == "/token":
            assert json.loads(request.body)["refreshToken"] == REFRESH_TOKEN
            return document(accessToken=ACCESS_TOKEN, expiresIn=HOUR, tokenType="Bearer")
        if b"Action=AssumeRole" in request.body:
            reply = request.forward()
            keys = {
                name: texts(reply.body, name)[0]
                for name in ("AccessKeyId", "SecretAccessKey", "SessionToken")
            }
            reply.body = re.sub(rb"(?<=<Expiration>)[^<]+", instant(self.note(keys)).encode(), reply.body)
            # MinIO leaves this empty, and the SDK insists on it.
            reply.body = reply.body.replace(b"<Arn></Arn>", f"<Arn>{ASSUMED_ROLE}</Arn>".encode())
            return reply
        return None

    def note(self, keys):
        self.issued.append(keys)
        self.ends.append(int(time.time()) + (HOUR if self.ends else self.first_lifetime))
        return self.ends[-1]

    def key_ids(self):
        return [keys["AccessKeyId"] for keys in self.issued]

    def secrets(self):
        return [keys[name] for keys in self.issued for name in ("SecretAccessKey", "SessionToken")]


def sign_in_to_sso(machine, lifetime=HOUR, **members):
    """Leaves what `aws sso login` does."""
    path = machine.home / ".aws/sso/cache" / f"{hashlib.sha1(b'acme').hexdigest()}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    token = {"accessToken": ACCESS_TOKEN, "expiresAt": instant(time.time() + lifetime), "region": "us-east-1"}
    path.write_text(json.dumps(token | members))


@pytest.fixture
def issuer(lakeshift, table, proxy, tmp_path):
    """The machine has the profiles, and keys in its environment that MinIO does not know."""
    (tmp_path / "config").write_text(CONFIG.format(address=proxy.address))
    lakeshift.env |= {"AWS_CONFIG_FILE": str(tmp_path / "config"), "AWS_ACCESS_KEY_ID": "dummy"}
    sign_in_to_sso(lakeshift)
    table.write("parquet", ORDERS)
    proxy.rule = Issuer()
    return proxy.rule


def connect(table, profile):
    table.lakeshift(
        "connection", "add", "lake", "--bucket", table.bucket.url, "--aws-profile", profile
    ).expect(0)


def choose_in_environment(table, profile):
    del table.lakeshift.env["AWS_ACCESS_KEY_ID"], table.lakeshift.env["AWS_SECRET_ACCESS_KEY"]
    table.lakeshift.env["AWS_PROFILE"] = profile


def signers(requests):
    return {request.key_id for request in requests} - {None}


@pytest.mark.usefixtures("issuer")
def test_a_named_profile_wins_over_keys_in_the_environment(table, proxy):
    connect(table, "keys")

    table.convert("delta")

    assert signers(proxy.seen) == {KEY_ID}


@pytest.mark.usefixtures("issuer")
def test_a_profile_may_state_an_endpoint_for_s3_alone(lakeshift, table, proxy):
    connect(table, "own-store")
    del lakeshift.env["AWS_ENDPOINT_URL"]

    table.convert("delta")

    assert signers(proxy.seen) == {KEY_ID}


@pytest.mark.parametrize("choose", [connect, choose_in_environment])
@pytest.mark.parametrize("profile", ["role", "sso"])
def test_temporary_keys_are_fetched_once_and_kept_nowhere(lakeshift, table, proxy, issuer, profile, choose):
    choose(table, profile)

    answer = table.convert("delta")

    table.assert_is("delta", ORDERS)
    assert list(signers(proxy.seen)) == issuer.key_ids()
    assert_nowhere([SECRET_KEY, *issuer.secrets()], lakeshift, answer)


@pytest.mark.parametrize("profile", ["role", "sso", "process"])
def test_keys_that_expire_during_a_run_are_renewed(table, proxy, issuer, profile):
    connect(table, profile)
    issuer.first_lifetime, expired = 2, []

    def outlast_the_first_keys(request):
        if request.key_id in expired:
            return error(400, "ExpiredToken")
        if request.puts(".lakeshift/lock") and not expired:
            time.sleep(max(0, issuer.ends[0] - time.time()))
            expired.append(issuer.key_ids()[0])
        return issuer(request)

    proxy.rule = outlast_the_first_keys

    table.convert("delta")

    table.assert_is("delta", ORDERS)
    assert (len(issuer.issued), len(expired)) == (2, 1)


@pytest.mark.usefixtures("issuer")
def test_an_expired_sso_token_is_refreshed(lakeshift, table):
    client = {
        "clientId": "dummy",
        "clientSecret": "dummy",
        "registrationExpiresAt": instant(time.time() + HOUR),
    }
    sign_in_to_sso(lakeshift, -HOUR, accessToken="stale", refreshToken=REFRESH_TOKEN, **client)
    connect(table, "sso")

    table.convert("delta")


@pytest.mark.usefixtures("issuer")
@pytest.mark.parametrize(
    ("lifetime", "reason"), [(-HOUR, "expired"), (HOUR, "not found or invalid")], ids=["expired", "revoked"]
)
def test_a_sign_on_that_has_ended_asks_for_another(lakeshift, table, proxy, lifetime, reason):
    sign_in_to_sso(lakeshift, lifetime, accessToken="dummy-ended-access-token")
    connect(table, "sso")

    answer = table.assert_untouched("delta", code="permission_denied", naming=[reason, "sign in again"])

    assert "dummy-ended-access-token" not in answer.stdout + answer.stderr
    assert signers(proxy.seen) == set()


@pytest.mark.usefixtures("issuer")
def test_an_unknown_profile_is_named_and_nothing_stands_in_for_it(lakeshift, table, proxy):
    lakeshift.env["AWS_ACCESS_KEY_ID"] = KEY_ID
    connect(table, "analytics")

    table.assert_untouched("delta", code="permission_denied", naming=["analytics"])

    assert proxy.seen == []


@pytest.mark.usefixtures("issuer")
@pytest.mark.parametrize("choose", [connect, choose_in_environment])
def test_plain_http_needs_no_root_certificates(lakeshift, table, choose, tmp_path):
    (tmp_path / "none.pem").touch()
    lakeshift.env["SSL_CERT_FILE"] = str(tmp_path / "none.pem")
    choose(table, "role")

    table.convert("delta")
