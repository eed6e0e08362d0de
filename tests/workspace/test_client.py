"""The client on an imperfect network. Chunks and external links are tested with the audit pull."""

import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from interop.support.cli import finish
from warehouse import credentials
from workspace.desktop import assert_signed_in, checks, warehouses
from workspace.network import LOOPBACK, PRIVATE_NAME, front_of, private_tls, proxy_to

LIST = "/sql/warehouses$"


def statuses(warehouse, user):
    return [request["status"] for request in warehouse.requests(LIST, user.name)]


@pytest.fixture
def front(lakeshift, warehouse):
    with front_of(warehouse) as front:
        lakeshift("connection", "set", "ws", "--host", f"{front.address}/?o=42").expect(0)
        yield front


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_is_honoured(lakeshift, warehouse, user, status):
    warehouse.answer(status, retry_after=2, path=LIST, user=user.name)
    start = time.monotonic()

    warehouses(lakeshift, env={"LAKESHIFT_PATIENCE_SECONDS": "60"}).expect(0)

    assert time.monotonic() - start >= 2
    assert statuses(warehouse, user)[:2] == [status, 200]


@pytest.mark.parametrize("form", ["seconds", "date", "largest"])
def test_a_pause_longer_than_its_patience_is_not_cut_short(lakeshift, front, form):
    tomorrow = format_datetime(datetime.now(UTC) + timedelta(days=1), usegmt=True)
    front.answer = (
        429,
        {"Retry-After": {"seconds": "3600", "date": tomorrow, "largest": str(2**64 - 1)}[form]},
    )

    error = warehouses(lakeshift).expect(1).json["error"]

    assert (error["code"], error["next_step"], len(front.seen)) == ("unreachable", "Try again later.", 1)


def test_a_read_is_repeated_after_a_dropped_reply_and_a_gateway_s_page(lakeshift, warehouse, user):
    warehouse.drop("after", path=LIST, user=user.name)
    warehouse.answer(502, body="<html>Bad gateway</html>", path=LIST, user=user.name)

    warehouses(lakeshift, env={"LAKESHIFT_PATIENCE_SECONDS": "60"}).expect(0)

    assert statuses(warehouse, user)[:3] == [None, 502, 200]


@pytest.mark.parametrize(
    ("status", "body", "code", "cause"),
    [
        (
            403,
            "<html><title>Error 403\n Invalid access token.</title>",
            "not_signed_in",
            "403 Invalid access",
        ),
        (403, "<html><body>No</body></html>", "permission_denied", "answered 403 Forbidden"),
        (503, "<html><title>Maintenance</title></html>", "unreachable", "(Maintenance)"),
        (200, "<html>Sign in to the guest network</html>", "unreachable", "a page, not with JSON"),
        (200, '{"warehouses": 7}', "rejected", "not understood"),
        (200, '{"next_page_token": "again"}', "rejected", "in a circle"),
        (400, "", "rejected", "answered 400"),
    ],
)
def test_an_odd_answer_is_explained(lakeshift, warehouse, user, status, body, code, cause):
    warehouse.answer(status, body=body, path=LIST, user=user.name, times=None)

    error = warehouses(lakeshift, env={"LAKESHIFT_PATIENCE_SECONDS": "0"}).expect(1).json["error"]

    assert error["code"] == code
    assert cause in error["message"]
    assert "<" not in error["message"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/api/2.0/sql/warehouses", "redirected"),
        ("/login.html?error=private-link-validation-error", "private link"),
    ],
)
def test_a_redirect_is_not_followed(lakeshift, warehouse, front, path, cause):
    with front_of(warehouse) as elsewhere:
        front.answer = (302, {"Location": elsewhere.address + path})
        error = warehouses(lakeshift).expect(1).json["error"]

    assert (error["code"], elsewhere.seen) == ("unreachable", [])
    assert cause in error["message"]


def test_every_page_is_read_past_an_empty_one_and_names_the_workspace(lakeshift, warehouse, front):
    added = {warehouse.new_warehouse() for _ in range(4)}

    ids = [found["id"] for found in warehouses(lakeshift).expect(0).json["warehouses"]]

    assert added <= set(ids)
    assert len(ids) == len(set(ids))
    assert len(front.seen) >= 3
    assert {headers["X-Databricks-Workspace-Id"] for headers in front.seen} == {"42"}


def test_a_query_whose_result_has_expired_is_asked_again(lakeshift, warehouse, user):
    closed = '{"statement_id": "gone", "status": {"state": "CLOSED"}}'
    warehouse.answer(200, body=closed, statement="SELECT 1", user=user.name)

    assert checks(lakeshift)["Warehouse"]["state"] == "passed"
    assert len(warehouse.statements("SELECT 1", user=user.name)) == 1


def test_a_statement_is_polled_through_throttling(table, warehouse, user):
    table.create("parquet", clauses="")
    hold = warehouse.hold("after", statement="CONVERT TO DELTA", user=user.name)
    polls = warehouse.answer(429, retry_after=0, statement="CONVERT TO DELTA", method="GET", user=user.name)

    with table.lakeshift.start(*table.command("delta", "--yes", "--json")) as process:
        polls.wait()
        hold.release()
        assert finish(process).expect(0).outcomes == ["converted"]

    assert len(table.writes()) == 1


class TestProxy:
    @pytest.fixture
    def proxy(self, lakeshift, warehouse, tmp_path):
        tls, authority = private_tls(tmp_path)
        with front_of(warehouse, tls) as front, proxy_to(front) as proxy:
            lakeshift.env |= {
                "HTTPS_PROXY": proxy.address,
                "SSL_CERT_FILE": str(authority),
                "AZURE_AUTHORITY_HOST": f"{front.address}/entra",
            }
            lakeshift("connection", "set", "ws", "--host", PRIVATE_NAME).expect(0)
            yield proxy

    def test_https_goes_through_it_to_a_trusted_authority(self, lakeshift, proxy, user):
        assert_signed_in(lakeshift, user.name)
        assert set(proxy.seen) == {f"{PRIVATE_NAME}:443"}

    def test_an_unknown_authority_gets_no_token(self, lakeshift, proxy, warehouse, user):
        del lakeshift.env["SSL_CERT_FILE"]

        error = warehouses(lakeshift).expect(1).json["error"]

        assert "certificate" in error["message"]
        assert "trust store" in error["next_step"]
        assert proxy.seen
        assert warehouse.requests(user=user.name) == []

    @pytest.mark.parametrize(
        ("exempt", "proxied"), [("", {PRIVATE_NAME, LOOPBACK}), (LOOPBACK, {PRIVATE_NAME})]
    )
    def test_no_proxy_exempts_a_host(self, lakeshift, proxy, user, exempt, proxied):
        entra = ["--auth", "entra", "--tenant-id", credentials.ENTRA_TENANT, "--client-id", user.name]
        lakeshift("connection", "set", "ws", *entra).expect(0)

        warehouses(lakeshift, env={"ARM_CLIENT_SECRET": user.secret, "NO_PROXY": exempt}).expect(0)

        assert {target.split(":")[0] for target in proxy.seen} == proxied

    def test_plain_http_on_loopback_never_goes_through_it(self, lakeshift, proxy, warehouse):
        lakeshift("connection", "set", "ws", "--host", warehouse.address).expect(0)

        warehouses(lakeshift, env={"HTTP_PROXY": proxy.address, "ALL_PROXY": proxy.address}).expect(0)

        assert proxy.seen == []
