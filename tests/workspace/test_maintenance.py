"""Inspecting and maintaining a warehouse's tables."""

import pytest

from workspace.support import EXPECTED

RETENTION = "delta.deletedFileRetentionDuration"
ACCEPT = "--accept-short-retention"


def maintain(table, *options):
    return table.lakeshift("maintain", table.fqn, *options)


def assert_refused(table, *options, code):
    before = table.writes()
    result = maintain(table, *options, "--yes").expect(1).result
    assert (result["outcome"], result["problem"]["code"], table.writes()) == ("refused", code, before)


def data_files(table):
    folder = table.warehouse.local_path(table.info()["storage_location"])
    return {file.name for file in folder.glob("*.parquet")}


@pytest.fixture
def overwritten(table):
    """Its first version's files are past its retention."""
    table.create("delta", clauses=f"TBLPROPERTIES ('{RETENTION}' = 'interval 0 hours')")
    table.sql("INSERT OVERWRITE {t} SELECT * FROM {t}")
    return table


def test_history_and_earlier_versions_come_from_the_warehouse(table, warehouse, user):
    table.create("delta").sql("ALTER TABLE {t} ADD COLUMN more INT", "DELETE FROM {t} WHERE id = 1")

    seen = table.inspect()

    assert not warehouse.statements(r"^SELECT", user=user.name)
    assert [(one["id"], one["operation"]) for one in seen["timeline"]] == [
        ("3", "DELETE"),
        ("2", "ADD COLUMNS"),
        ("1", "WRITE"),
        ("0", "CREATE TABLE"),
    ]
    assert (seen["timeline"][2]["rows_added"], all(one["at"] for one in seen["timeline"])) == (3, True)
    assert (seen["state"]["partitioning"][0]["column"], seen["connection"], seen["health"]) == (
        "region",
        "ws",
        [],
    )

    then = table.inspect("--version", "1", "--measure", "--rows")
    assert [column["name"] for column in then["state"]["columns"]] == ["id", "note", "region"]
    assert (sorted(then["sample"]["rows"]), then["state"]["rows"]) == (EXPECTED, 3)
    partitions = then["state"]["layout"]["partitions"]
    assert sorted((one["name"], one["rows"]) for one in partitions) == [
        ("region=north", 2),
        ("region=south", 1),
    ]
    table.lakeshift("inspect", table.fqn, "--version", "9").expect(2)
    assert table.writes() == []


def test_a_scan_finds_small_files_and_optimize_merges_them(table):
    scattered = "SELECT /*+ REPARTITION(20) */ id FROM range(20)"
    table.sql(f"CREATE TABLE {{t}} USING delta AS {scattered}")
    table.named("plain").create("parquet")
    table.named("seen").sql(f"CREATE VIEW {{t}} AS SELECT * FROM {table.sql_name}")

    scanned = table.lakeshift("health", table.schema).expect(0).json["tables"]

    assert [(one["fqn"], [found["cures"] for found in one["findings"]]) for one in scanned] == [
        (table.fqn, [[{"cure": "maintain", "action": "optimize"}]]),
        (table.named("plain").fqn, []),
    ]
    assert scanned[1]["files"] > 0
    maintain(table, "--optimize", "--dry-run").expect(0)
    assert table.writes() == []

    answer = maintain(table, "--optimize", "--yes").expect(0)

    assert (answer.result["status"], answer.result["verification"]["rows"]) == ("maintained", 20)
    assert table.writes() == [f"OPTIMIZE {table.sql_name}"]
    assert (table.findings(), table.inspect()["state"]["files"]) == ({}, 1)
    table.lakeshift.undo(answer.operation).expect(2)
    assert_refused(table.named("plain"), "--optimize", code="unsupported")


def test_a_purge_that_was_killed_is_sent_once(table, warehouse, user):
    table.sql(
        "CREATE TABLE {t} USING delta TBLPROPERTIES (delta.enableDeletionVectors = true) "
        "AS SELECT /*+ REPARTITION(1) */ id FROM range(9)",
        "DELETE FROM {t} WHERE id = 0",
    )
    hold = warehouse.hold_reply(statement="REORG", user=user.name)
    with table.lakeshift.start("maintain", table.fqn, "--purge", "--yes"):
        hold.wait()
    hold.release()

    result = table.lakeshift("resume", "--yes").expect(0).result

    assert (result["outcome"], result["verification"]["rows"]) == ("maintained", 8)
    assert table.writes() == [f"REORG TABLE {table.sql_name} APPLY (PURGE)"]


def test_a_vacuum_deletes_what_it_previewed_and_only_with_consent(overwritten, tmp_path):
    table, before = overwritten, data_files(overwritten)
    assert table.findings()["short_retention"]["cures"] == [{"cure": "maintain", "action": "set_retention"}]
    assert_refused(table, "--vacuum", code="short_retention")

    shown = table.lakeshift.text(
        "maintain", table.fqn, "--vacuum", ACCEPT, "--save-plan", tmp_path / "plan"
    ).expect(0)

    assert "can no longer be read or restored" in shown.stdout
    previewed = {name for name in before if name in shown.stdout}
    assert (data_files(table), len(previewed) > 0) == (before, True)
    assert table.lakeshift("apply", tmp_path / "plan", "--yes").expect(0).result["outcome"] == "maintained"
    assert (data_files(table), table.rows()) == (before - previewed, EXPECTED)
    assert table.inspect("--version", "1", "--measure")["state"]["missing_files"] == 1
    assert maintain(table, "--vacuum", ACCEPT, "--yes").expect(0).result["outcome"] == "already"


def test_a_vacuum_that_would_now_delete_more_is_stale(overwritten, tmp_path):
    maintain(overwritten, "--vacuum", ACCEPT, "--save-plan", tmp_path / "plan").expect(0)
    overwritten.sql("INSERT OVERWRITE {t} SELECT * FROM {t}")
    before = data_files(overwritten)

    result = overwritten.lakeshift("apply", tmp_path / "plan", "--yes").expect(1).result

    assert (result["outcome"], data_files(overwritten), overwritten.writes()) == ("stale", before, [])


def test_a_retention_is_lowered_by_a_plan_of_its_own(table):
    table.create("delta", rows=None)
    assert_refused(table, "--vacuum", "--retain-hours", "167", code="short_retention")
    assert_refused(table, "--vacuum", "--retain-hours", "167", ACCEPT, code="needs_retention")
    assert_refused(table, "--set-retention", "--retain-hours", "167", code="short_retention")
    maintain(table, "--optimize", "--retain-hours", "200", "--yes").expect(2)

    maintain(table, "--set-retention", "--retain-hours", "167", ACCEPT, "--yes").expect(0)
    assert table.properties()[RETENTION] == "interval 167 hours"
    assert (
        maintain(table, "--vacuum", "--retain-hours", "200", "--yes").expect(0).result["outcome"] == "already"
    )

    maintain(table, "--set-retention", "--yes").expect(0)
    assert (table.properties()[RETENTION], table.findings()) == ("interval 7 days", {})
