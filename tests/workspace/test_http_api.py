"""`lakeshift serve`, as a script written for Clone-Xs calls it."""

import json
import socket
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import requests
from deltalake import write_deltalake

from interop.support.cli import TIMEOUT_SECONDS
from interop.support.readers import live_formats

ROUTE = "/api/convert-to-delta"
ROWS = pa.table({"id": [1, 2]})


@dataclass
class Api:
    url: str
    token: str

    def call(self, method, path, headers=None, **options):
        headers = {"Authorization": f"Bearer {self.token}"} if headers is None else headers
        with requests.Session() as session:
            session.trust_env = False
            return session.request(
                method, self.url + path, headers=headers, timeout=TIMEOUT_SECONDS, **options
            )

    def post(self, *targets, expect=200, **fields):
        response = self.call("POST", ROUTE, json={"targets": targets, **fields})
        assert response.status_code == expect, response.text
        return response.json()

    def convert(self, target, **fields):
        (result,) = self.post(target, confirm_destructive=True, **fields)["results"]
        return result

    def history(self, expect=200, **filters):
        response = self.call("GET", f"{ROUTE}/history", params=filters)
        assert response.status_code == expect, response.text
        return response.json()


@contextmanager
def serving(machine, *options, **env):
    with machine.start("serve", "--port", "0", "--json", *options, env=env) as process:
        text = ""
        while not text.endswith("\n}\n"):
            line = process.stdout.readline()
            assert line, process.stderr.read()
            text += line
        yield Api(**json.loads(text))


@pytest.fixture
def laptop(new_machine):
    return new_machine("unconnected")


@pytest.fixture
def api(laptop):
    with serving(laptop) as api:
        yield api


@pytest.fixture
def workspace_api(lakeshift):
    with serving(lakeshift) as api:
        yield api


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "orders").mkdir()
    pq.write_table(ROWS, tmp_path / "orders" / "part-0.parquet")
    return tmp_path / "orders"


@contextmanager
def unchanged(folder):
    def files():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before = files()
    yield
    assert files() == before


def target(fqn, source="PARQUET", to=None, **fields):
    return {"fqn": str(fqn), "source_format": source, **({"target_format": to} if to else {}), **fields}


def test_it_listens_on_loopback_with_a_new_token_each_time(laptop, api):
    with serving(laptop) as other:
        assert other.token != api.token
    assert (urlsplit(api.url).hostname, len(api.token)) == ("127.0.0.1", 64)
    assert api.history() == {"rows": [], "count": 0}


def test_a_stated_token_is_used_and_not_printed(laptop):
    with serving(laptop, LAKESHIFT_API_TOKEN="stated") as api:
        assert api.token is None
        assert Api(api.url, "stated").history()["count"] == 0
        assert api.history(expect=401)["error"]["code"] == "not_signed_in"


@pytest.mark.parametrize("header", [None, "Bearer", "Bearer wrong", "Bearer {token}x", "Basic {token}"])
def test_a_wrong_token_gets_401(api, folder, header):
    headers = {"Authorization": header.format(token=api.token)} if header else {}
    body = {"targets": [target(folder)], "confirm_destructive": True}

    with unchanged(folder):
        responses = [
            api.call("POST", ROUTE, headers, json=body),
            api.call("GET", f"{ROUTE}/history", headers),
        ]

    assert {(each.status_code, each.headers["WWW-Authenticate"]) for each in responses} == {(401, "Bearer")}


def test_a_taken_port_and_an_unknown_connection_are_named(laptop):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"Cannot serve on port {port}" in laptop("serve", "--port", port).expect(1).stderr
    assert "`absent`" in laptop("serve", "--port", "0", "--connection", "absent").expect(2).stderr


@pytest.mark.parametrize(("path", "status"), [("/api/other", 404), (ROUTE, 405)])
def test_a_wrong_route_is_answered_in_json(api, path, status):
    response = api.call("GET", path)

    assert response.status_code == status
    assert "route" in response.json()["detail"]


def test_without_confirmation_only_a_dry_run_is_made(api, folder):
    with unchanged(folder):
        assert "confirm_destructive" in api.post(target(folder), expect=400)["detail"]
        assert api.history()["count"] == 0
        (result,) = api.post(target(folder), dry_run=True, confirm_destructive=True)["results"]
        assert api.post(target(folder), dry_run=True)["skipped"] == 1

    assert (result["status"], result["outcome"]) == ("skipped", "dry_run")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("not JSON", "not a valid request"),
        ("{}", "targets"),
        ('{"targets": []}', "`targets` is empty"),
        ('{"targets": [{"source_format": "PARQUET"}]}', "fqn"),
        ('{"targets": [{"fqn": " "}], "dry_run": true}', "`targets[0].fqn` is empty"),
        ('{"targets": [{"fqn": "a.b.c"}], "dry_run": "perhaps"}', "boolean"),
    ],
)
def test_a_malformed_body_gets_422(api, body, cause):
    response = api.call("POST", ROUTE, data=body)

    assert response.status_code == 422
    assert cause in response.json()["detail"]


def test_a_body_past_the_limit_gets_413_and_its_cause(api):
    response = api.call("POST", ROUTE, data=" " * 8_000_001)

    assert response.status_code == 413
    assert "larger than 8.0 MB" in response.json()["detail"]


def test_each_impossible_target_is_named_before_anything_runs(workspace_api, warehouse, user):
    targets = [
        target("a.b.fine"),
        target("a.b.from", "HUDI"),
        target("a.b.to", to="HUDI"),
        target("a.b.odd", "ORC"),
    ]

    detail = workspace_api.post(*targets, confirm_destructive=True, expect=422)["detail"]

    assert [each["fqn"] in detail for each in targets] == [False, True, True, True]
    assert (workspace_api.history()["count"], warehouse.requests(user=user.name)) == (0, [])


def test_a_batch_of_paths_needs_no_connection_and_outlives_a_bad_one(api, folder, tmp_path):
    write_deltalake(tmp_path / "events", ROWS)
    targets = [
        target(folder, location=""),
        target(tmp_path / "absent"),
        target(tmp_path / "events", to="ICEBERG"),
    ]

    with unchanged(tmp_path / "events"):
        answer = api.post(*targets, confirm_destructive=True)

    converted, absent, mismatched = answer.pop("results")
    assert answer == {
        "operation_id": converted["operation_id"],
        "total": 3,
        "converted": 1,
        "failed": 1,
        "skipped": 1,
    }
    assert (
        converted.items()
        >= {
            "fqn": str(folder),
            "source_format": "PARQUET",
            "destination_format": "DELTA",
            "strategy_used": "metadata",
            "status": "converted",
            "error": None,
        }.items()
    )
    assert isinstance(converted["duration_ms"], int)
    assert (absent["status"], mismatched["status"]) == ("failed", "skipped")
    assert all(word in mismatched["error"].lower() for word in ("parquet", "delta"))
    assert set(live_formats(folder)) == {"delta"}


@pytest.mark.parametrize(
    ("fields", "formats"), [({}, {"delta", "iceberg"}), ({"iceberg_physical": True}, {"iceberg"})]
)
def test_iceberg_is_uniform_unless_physical(api, tmp_path, fields, formats):
    write_deltalake(tmp_path / "events", ROWS)

    result = api.convert(target(tmp_path / "events", "delta", "iceberg"), **fields)

    assert (result["status"], set(live_formats(tmp_path / "events"))) == ("converted", formats)


@pytest.mark.parametrize(("fields", "can_undo"), [({}, True), ({"keep_backup": False}, False)])
def test_the_backup_is_kept_unless_declined(api, tmp_path, fields, can_undo):
    write_deltalake(tmp_path / "events", ROWS)

    result = api.convert(target(tmp_path / "events", "DELTA", "PARQUET"), **fields)

    assert (result["status"], result["can_undo"]) == ("converted", can_undo)


def test_a_workspace_s_table_takes_every_option(workspace_api, table, warehouse, user):
    table.create("iceberg", clauses="PARTITIONED BY (bucket(4, id))")
    location, spare = warehouse.new_location(), warehouse.new_warehouse()
    wanted = target(table.fqn, "ICEBERG", "PARQUET", location=location)
    mismatched = workspace_api.convert(target(table.fqn, "PARQUET", "DELTA"))
    assert (mismatched["status"], mismatched["source_format"]) == ("skipped", "ICEBERG")
    assert workspace_api.convert(wanted)["problem"]["code"] == "loss_not_accepted"
    earlier = warehouse.statements(user=user.name)
    assert ({statement["warehouse_id"] for statement in earlier}, table.writes()) == (
        {warehouse.warehouse_id},
        [],
    )

    result = workspace_api.convert(wanted, accept_loss=True, keep_backup=False, warehouse_id=spare)

    assert (result["status"], result["strategy_used"]) == ("converted", "ctas_parquet")
    assert {each["warehouse_id"] for each in warehouse.statements(user=user.name)[len(earlier) :]} == {spare}
    table.assert_is("parquet")
    assert table.info()["storage_location"] == location


def test_history_takes_every_filter(api, laptop, folder, tmp_path):
    def operations(**filters):
        page = api.history(**filters)
        assert page["count"] == len(page["rows"])
        return [row["operation_id"] for row in page["rows"]]

    tried = api.post(target(folder, to="ICEBERG"), dry_run=True)["operation_id"]
    converted = api.convert(target(folder))["operation_id"]
    failed = api.convert(target(tmp_path / "absent"))["operation_id"]
    laptop.undo(converted).expect(0)

    assert operations() == operations(status="") == [failed, converted, tried]
    assert operations(limit=1) == operations(status="failed") == [failed]
    assert operations(fqn_like="%/ord_rs") == [converted, tried]
    assert operations(fqn_like="orders") == operations(fqn_like="' OR 1=1 --") == []
    assert operations(dry_run=True) == operations(destination_format="iceberg") == [tried]
    assert operations(operation_id=converted) == operations(dry_run="false", fqn_like="%s") == [converted]
    (row,) = api.history(status="failed")["rows"]
    assert row["error_message"] == row["error"]
    assert row.keys() >= {"user_name", "host", "started_at", "completed_at", "recorded_at", "strategy_used"}


@pytest.mark.parametrize("key", ["limit", "status", "dry_run", "destination_format"])
def test_history_names_a_bad_filter(api, key):
    assert f"not a valid {key}" in api.history(expect=422, **{key: "-1"})["detail"]


def test_history_gives_50_rows_and_at_most_1000(api, tmp_path):
    api.post(*(target(tmp_path / f"absent{number}") for number in range(1001)), dry_run=True)

    assert [api.history(**limit)["count"] for limit in ({}, {"limit": 51}, {"limit": 5000})] == [50, 51, 1000]
