"""Servers that are down, slow, locked or busy, and Glue's paging at its most awkward."""

import json
import socket
import struct
from collections import Counter
from dataclasses import replace

import pytest

from catalogs.wires import Relay, listening
from stores.proxy import SILENCE, Reply, proxy_to
from support.readers import assert_reads
from support.samples import ORDERS
from support.table import assert_problem, contents, unchanged

IMPATIENT = {"LAKESHIFT_PATIENCE_SECONDS": "1"}
LISTS = {"GetDatabases": "DatabaseList", "GetTables": "TableList", "GetPartitions": "Partitions"}


def refusal(lakeshift, *connection):
    lakeshift("connection", "add", "broken", *connection).expect(0)
    error = lakeshift("crawl", env=IMPATIENT).json["error"]
    assert error["next_step"]
    return error["message"]


def test_a_metastore_that_needs_kerberos_says_so(lakeshift):
    def refuse(client):
        # As Thrift's SASL transport answers a first byte that is none of its statuses.
        message = b"Invalid status -128"
        client.recv(1 << 16)
        client.sendall(struct.pack(">bi", 4, len(message)) + message)

    with listening(refuse) as address:
        assert "needs Kerberos" in refusal(lakeshift, "--hive", address)


def test_a_silent_metastore(lakeshift):
    with listening(lambda client: client.makefile("rb").read()) as address:
        assert "silent for 1 s" in refusal(lakeshift, "--hive", address)


def test_a_metastore_that_is_down(lakeshift):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"thrift://127.0.0.1:{closed.getsockname()[1]}"
        assert address in refusal(lakeshift, "--hive", address)


def test_unity_refuses_a_wrong_token(lakeshift, target):
    error = lakeshift("tables", env={"LAKESHIFT_UNITY_TOKEN": "wrong"}).json["error"]

    assert (error["code"], "token" in error["next_step"]) == ("not_signed_in", True)


def test_a_token_for_loopback_never_goes_through_a_proxy(lakeshift, target):
    heard = []
    with listening(lambda client: heard.append(client.recv(1 << 16))) as address:
        proxy = address.replace("thrift:", "http:")
        lakeshift("tables", env={"HTTP_PROXY": proxy, "ALL_PROXY": proxy, "NO_PROXY": ""}).expect(0)

    assert heard == []


@pytest.fixture
def relay(hive, metastore):
    relay = Relay(metastore.port)
    with listening(relay) as address:
        hive.lakeshift("connection", "set", "source", "--hive", address).expect(0)
        yield relay


@pytest.mark.parametrize("way_out", ["resume", "undo"])
@pytest.mark.parametrize("is_delivered", [False, True])
@pytest.mark.parametrize("method", ["drop_table", "create_table", "add_partitions", "grant_privileges"])
def test_a_metastore_that_goes_down_in_the_middle_of_a_switch(hive, relay, method, is_delivered, way_out):
    table = hive.orders()
    hive.grant("orders", "ana", "SELECT")
    entry, files = table.entry(), contents(table.path)
    relay.fail_at(method, is_delivered)

    failed = table.attempt("hudi")
    assert failed.code != 0
    assert relay.down.is_set()
    relay.mend()

    if way_out == "resume":
        hive.lakeshift("resume", failed.operation, "--yes").expect(0)
        assert_reads(table.path, "hudi", ORDERS)
        now = table.entry()
        assert now["parameters"]["spark.sql.sources.provider"] == "hudi"
        assert (now["partitions"], now["grants"]) == (entry["partitions"], entry["grants"])
    hive.lakeshift.undo(failed.operation).expect(0)
    assert (table.entry(), contents(table.path)) == (entry, files)


def action(request):
    return request.headers.get("X-Amz-Target", "").removeprefix("AWSGlue.")


def glue_error(kind):
    return Reply(400, json.dumps({"__type": kind, "Message": f"It is a {kind}."}).encode())


@pytest.fixture
def proxy(glued):
    with proxy_to(glued.server.endpoint) as proxy:
        glued.lakeshift.env["AWS_ENDPOINT_URL_GLUE"] = proxy.address
        yield proxy


def test_glue_is_paged_to_the_end_through_throttling_and_empty_pages(glued, proxy):
    for number in range(3):
        glued.orders(f"t{number}")
    asked = Counter()

    def paged(request):
        body, key = json.loads(request.body), LISTS.get(action(request))
        if action(request) == "GetUserDefinedFunctions":
            function = {"FunctionName": "mask", "ClassName": "com.example.Mask"}
            return Reply(200, json.dumps({"UserDefinedFunctions": [function]}).encode())
        if not key:
            return None
        page = int(body.pop("NextToken", 0))
        asked[action(request), body.get("TableName"), page] += 1
        if page == 1 and asked[action(request), body.get("TableName"), page] == 1:
            return glue_error("ThrottlingException")
        unpaged = replace(request, body=json.dumps(body).encode())
        unpaged.headers.replace_header("Content-Length", str(len(unpaged.body)))
        items = json.loads(unpaged.forward().body)[key]
        pages = [items[:1], [], items[1:2], items[2:]]
        token = {"NextToken": str(page + 1)} if page + 1 < len(pages) else {}
        return Reply(200, json.dumps({key: pages[page]} | token).encode())

    proxy.rule = paged
    counts = glued.run("crawl", "--schema", glued.name).expect(0).json["counts"]
    glued["t2"].convert("delta")

    assert (counts["tables"], counts["functions"]) == (3, 1)
    assert asked["GetTables", None, 1] >= 2
    assert_reads(glued.root / "t2", "delta", ORDERS)
    assert all("/us-east-1/glue/aws4_request" in request.headers["Authorization"] for request in proxy.seen)


@pytest.mark.parametrize(
    ("kind", "code"),
    [("AccessDeniedException", "permission_denied"), ("ConcurrentModificationException", "stale_plan")],
)
def test_a_switch_that_glue_refuses_is_turned_back(glued, proxy, kind, code):
    table = glued.orders()
    before, version = table.entry(), glued.server.table(table.argument)["VersionId"]
    proxy.rule = lambda request: glue_error(kind) if action(request) == "UpdateTable" else None

    with unchanged(table.path):
        assert_problem(table.attempt("delta").expect(1).result, code, [kind])

    assert table.entry() == before
    updates = [json.loads(request.body) for request in proxy.seen if action(request) == "UpdateTable"]
    assert updates[0]["VersionId"] == version


@pytest.mark.parametrize("held", ["BatchDeletePartition", "UpdateTable", "BatchCreatePartition"])
def test_a_conversion_that_is_killed_while_glue_is_switched_resumes(glued, proxy, held):
    table = glued.orders()
    before = table.entry()
    with (
        proxy.holding(lambda request: action(request) == held) as hold,
        glued.lakeshift.start(*table.command("hudi", "--yes")) as process,
    ):
        hold.wait(process)
        hold.kill(process)

    resumed = glued.lakeshift("resume", "--yes").expect(0)

    assert table.entry()["parameters"]["spark.sql.sources.provider"] == "hudi"
    assert table.entry()["partitions"] == before["partitions"]
    glued.lakeshift.undo(resumed.operation).expect(0)
    assert table.entry() == before


@pytest.mark.parametrize("is_delivered", [False, True])
def test_an_upgrade_outlives_unity_going_down_at_a_write(hive, unity, name, is_delivered):
    table = hive.orders()
    hive.lakeshift.env["LAKESHIFT_UNITY_TOKEN"] = unity.token

    def go_down(request):
        if request.method == "POST" and request.target.endswith("/tables"):
            assert not is_delivered or request.forward().status == 200
            proxy.rule = lambda _: SILENCE
            return SILENCE
        return None

    with proxy_to(unity.url) as proxy:
        settings = ["--unity", proxy.address, "--auth", "token", "--secrets", "environment"]
        hive.lakeshift("connection", "add", "unity", *settings).expect(0)
        hive.run("mapping", "defaults", "--catalog", name).expect(0)
        hive.run("crawl", "--schema", name).expect(0)
        proxy.rule = go_down
        failed = hive.run("upgrade", "--target", "unity", "--yes")
        assert failed.code != 0
        assert proxy.address in failed.stdout
        assert "upgraded_to" not in table.entry()["parameters"]

        proxy.rule = lambda _: None
        hive.lakeshift("resume", failed.operation, "--yes").expect(0)

    assert unity.get(f"tables/{name}.{table.argument}")["data_source_format"] == "PARQUET"
    assert table.entry()["parameters"]["upgraded_to"] == f"{name}.{table.argument}"
