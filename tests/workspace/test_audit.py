"""The team's audit tables: what is written there, and what history pulls from them."""

import json

import pytest

from interop.support.cli import finish
from workspace.support import Table

OLD_COLUMNS = """operation_id STRING, fqn STRING, source_format STRING, status STRING, started_at TIMESTAMP,
    completed_at TIMESTAMP, duration_ms BIGINT, user_name STRING, host STRING, dry_run BOOLEAN,
    `trigger` STRING, error_message STRING, recorded_at TIMESTAMP"""
HOSTILE = "o'; DROP TABLE t; --\\`ø${x}"


@pytest.fixture
def log(lakeshift, warehouse, user):
    """`convert_operations`, not yet created, in a catalog that the laptop's connection audits to."""
    catalog = f"ops_{user.token[-10:]}"
    warehouse.sql(f"CREATE CATALOG {catalog}")
    lakeshift("connection", "set", "ws", "--audit-catalog", catalog).expect(0)
    yield Table(lakeshift, warehouse, user, f"{catalog}.logs", "convert_operations")
    warehouse.sql(f"DROP CATALOG {catalog} CASCADE")


@pytest.fixture
def colleague(new_machine, warehouse, log):
    machine = new_machine("colleague")
    machine.connect(warehouse, warehouse.new_user(), "--audit-catalog", catalog_of(log))
    return machine


def catalog_of(log):
    return log.schema.removesuffix(".logs")


def create_old(log, count=1):
    """As Clone-Xs made it before it knew other formats."""
    log.sql(f"CREATE SCHEMA {log.schema}", f"CREATE TABLE {{t}} ({OLD_COLUMNS}) USING delta")
    add_old_rows(log, "old", count, "TIMESTAMP'2024-01-02 03:04:05'")


def add_old_rows(log, prefix, count, time):
    log.sql(
        f"""INSERT INTO {{t}} SELECT concat('{prefix}-', id), concat('main.s.t', id), 'PARQUET', 'converted',
        {time}, NULL, 7, 'analyst@example.com', NULL, false, 'manual', NULL, {time}
        FROM range(0, {count}, 1, 1)"""
    )


def record_a_failure(table):
    """The cheapest result there is: the table does not exist."""
    return table.lakeshift("convert", table.sql_name, "--to", "delta", "--yes").expect(1)


def merges(log):
    return [sql for sql in log.writes() if sql.startswith("MERGE")]


def test_a_team_shares_conversions_undos_and_cleanups(table, log, colleague, user):
    assert (colleague.history(), log.writes()) == ([], [])
    first = table.create("parquet", clauses="").convert("iceberg")
    undo = table.lakeshift.undo(first.operation).expect(0)
    second = table.convert("iceberg")
    cleanup = table.lakeshift("cleanup", "--yes").expect(0)

    facts = [table.fqn, "PARQUET", "ICEBERG", "ctas_iceberg", "converted", user.name, "false"]
    columns = "fqn, source_format, destination_format, strategy_used, status, user_name, dry_run"
    assert log.rows(f"recorded_at, operation_id, {columns}")[0][1:] == [first.operation, *facts]
    assert log.named("lakeshift_operations").rows("kind, operation_id, status, user_name") == [
        ["cleanup", cleanup.operation, "cleaned", user.name],
        ["undo", undo.operation, "restored", user.name],
    ]
    pulled = colleague.history()
    assert [(row["operation_id"], row["outcome"]) for row in pulled] == [
        (cleanup.operation, "cleaned"),
        (second.operation, "converted"),
        (undo.operation, "restored"),
        (first.operation, "converted"),
    ]
    assert {(row["run_by"], row["is_pulled"], row["can_undo"]) for row in pulled} == {
        (user.name, True, False)
    }
    assert f"another machine, by {user.name}" in colleague.undo(second.operation).expect(2).stderr
    assert [row["is_pulled"] for row in table.lakeshift.history()] == [False] * 4

    colleague("connection", "set", "ws", "--host", "http://127.0.0.1:9").expect(0)
    offline = colleague("history").expect(0)

    assert offline.json["rows"] == pulled == colleague.history("--offline")
    assert "audit tables of `ws` were not reached" in offline.stderr


@pytest.mark.parametrize("cut_off_at", [None, "UPDATE"])
def test_an_old_table_gains_the_new_columns(table, log, warehouse, user, cut_off_at):
    create_old(log)
    if cut_off_at:
        warehouse.fail(statement=f"{cut_off_at} `", user=user.name)

    answer = table.attempt("parquet").expect(1)

    assert answer.result["is_audit_queued"] == bool(cut_off_at)
    if cut_off_at:
        table.lakeshift.history()
    assert log.rows("operation_id = 'old-0', destination_format, strategy_used") == [
        ["false", "PARQUET", None],
        ["true", "DELTA", None],
    ]


@pytest.mark.parametrize("links", ["served", "turned off", "blocked"])
def test_a_pull_reads_every_chunk(lakeshift, log, warehouse, user, links):
    create_old(log, count=25)
    warehouse.configure(user.name, chunk_rows=10, external_links=links != "turned off")
    if links == "blocked":
        hold = warehouse.hold_reply(statement="SELECT", user=user.name)
        with lakeshift.start("history", "--json") as process:
            hold.wait()
            (query,) = warehouse.statements("SELECT", user=user.name)
            warehouse.answer(403, body="<Error/>", path=f"/storage/{query['id']}/1")
            hold.release()
            rows = finish(process).expect(0).json["rows"]
    else:
        rows = lakeshift.history()

    assert sorted(row["fqn"] for row in rows) == sorted(f"main.s.t{number}" for number in range(25))
    assert {(row["destination_format"], row["started_at"]) for row in rows} == {
        ("DELTA", "2024-01-02T03:04:05Z")
    }
    first = warehouse.statements("SELECT", user=user.name)[0]["id"]
    downloads = [request["status"] for request in warehouse.requests(f"/storage/{first}/")]
    assert downloads == {"served": [200] * 3, "turned off": [], "blocked": [200, 403]}[links]
    assert log.writes() == []


def test_a_row_from_the_future_hides_no_later_one(lakeshift, log):
    create_old(log)
    add_old_rows(log, "ahead", 1, "make_timestamp(20240, 1, 1, 0, 0, 0)")
    assert len(lakeshift.history()) == 2

    add_old_rows(log, "new", 1, "current_timestamp()")

    assert [row["operation_id"] for row in lakeshift.history("--operation", "new")] == ["new-0"]


def test_only_refresh_starts_a_stopped_warehouse(lakeshift, log, warehouse, user):
    create_old(log)
    lakeshift("connection", "set", "ws", "--warehouse", warehouse.new_warehouse()).expect(0)

    answer = lakeshift("history").expect(0)

    assert (answer.json["rows"], answer.json["audit"]["asleep"]) == ([], ["ws"])
    assert "--refresh" in answer.stderr
    assert {request["method"] for request in warehouse.requests(user=user.name)} == {"GET"}
    assert len(lakeshift.history("--refresh")) == 1


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_failed_write_is_queued_and_then_arrives_once(table, log, warehouse, user, when):
    warehouse.fail(when, statement="MERGE", user=user.name)

    answer = record_a_failure(table)

    assert answer.result["is_audit_queued"]
    assert table.lakeshift("history").expect(0).json["audit"]["queued"] == 0
    sent = merges(log)
    assert [row["is_audit_queued"] for row in table.lakeshift.history()] == [False]
    assert (log.rows("operation_id"), merges(log)) == ([[answer.operation]], sent)


def test_rows_queued_for_a_mistyped_catalog_follow_the_correction(table, log, lakeshift):
    lakeshift("connection", "set", "ws", "--audit-catalog", "mistyped").expect(0)
    answer = record_a_failure(table)
    assert answer.result["is_audit_queued"]

    lakeshift("connection", "set", "ws", "--audit-catalog", catalog_of(log)).expect(0)

    assert lakeshift("history").expect(0).json["audit"]["queued"] == 0
    assert log.rows("operation_id") == [[answer.operation]]


def test_hostile_text_stays_text(table, log, colleague, warehouse, user):
    table = table.named(HOSTILE.replace(" ", "_"))
    message = json.dumps({"message": f"{HOSTILE} \x1b[2J\n<b>"})
    warehouse.answer(400, body=message, path=f"/tables/{table.schema}", user=user.name)

    result = record_a_failure(table).result

    assert HOSTILE in result["error"]
    assert log.rows("fqn, error_message") == [[result["fqn"], result["error"]]]
    (pulled,) = colleague.history()
    assert (pulled["fqn"], pulled["error"]) == (result["fqn"], result["error"])
    assert "\x1b" not in colleague.text("history", "--steps", "--offline").expect(0).stdout
