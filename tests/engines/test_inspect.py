"""Spark writes a table's history and its ailments, and runs the statements that the inspector shows."""

import pytest

from engines.orders import BY_REGION, COLUMNS, fill_with_deletes, insert, orders
from engines.table import HUDI_CATALOG

VERSIONS = {
    "delta": "DESCRIBE HISTORY {t}",
    "iceberg": "SELECT snapshot_id FROM {t}.snapshots ORDER BY committed_at DESC",
}
# Hudi's parser would take VERSION AS OF for its own.
AS_OF = {
    "delta": "SELECT *, _metadata.file_path FROM delta.`{path}@v{id}`",
    "iceberg": "SELECT *, _file FROM {{t}}.snapshot_id_{id}",
}


def run(table, script):
    statements = [text.removesuffix(";") for text in script.split(";\n")]
    table.engine.sql(statements, {}, HUDI_CATALOG | table.hudi_settings if table.format == "hudi" else {})


def assert_cures(table, kind):
    before = table.rows()
    run(table, table.findings()[kind]["statement"])
    assert kind not in table.findings()
    assert table.rows() == before


def sampled(table, version):
    seen = table.inspect("--version", version, "--rows", "100", "--measure")
    assert seen["state"]["rows"] == len(seen["sample"]["rows"])
    return seen["state"], sorted((int(id), note) for id, note, *_ in seen["sample"]["rows"])


@pytest.mark.parametrize(
    ("source", "properties"), [("delta", {}), ("iceberg", {}), ("iceberg", {"format-version": "3"})]
)
def test_versions_with_deletes_and_their_build_up(table, source, properties):
    table.create(source, COLUMNS, BY_REGION, **properties)
    table.sql(insert(1, 30), "DELETE FROM {t} WHERE id = 1")
    assert table.findings() == {}
    table.sql(
        "ALTER TABLE {t} RENAME COLUMN note TO remark", "UPDATE {t} SET remark = 'new' WHERE id IN (2, 3, 5)"
    )

    seen = table.inspect()

    history = table.sql(VERSIONS[source])
    assert [one["id"] for one in seen["timeline"]] == [str(row[0]) for row in history]
    for version in seen["timeline"]:
        then = table.sql(AS_OF[source].format(path=table.path, id=version["id"]))
        state, rows = sampled(table, version["id"])
        assert rows == sorted(row[:2] for row in then)
        assert version["files"] == state["files"] == len({row[-1] for row in then})
        assert version["rows"] in (None, len(then))
        assert not then or [column["name"] for column in state["columns"]] == then[0].__fields__[:-1]
    assert [seen["timeline"][0][key] for key in ("files_removed", "rows_added", "rows_removed")] == [0, 3, 3]
    assert seen["state"]["write_mode"] == "merge_on_read"
    assert table.findings()["delete_build_up"]["deleted_rows"] == 4
    assert_cures(table, "delete_build_up")
    assert table.inspect()["state"]["change_files"] == 0


@pytest.mark.parametrize("version", ["6", "9"])
def test_hudi_instants_and_the_build_up_of_logs(table, version):
    table.write_hudi_version(version)
    table.hudi_settings["hoodie.compact.inline"] = "false"
    fill_with_deletes(table, "hudi", type="mor")
    assert table.findings() == {}
    table.sql(*(f"UPDATE {{t}} SET note = 'v{turn}' WHERE id = 7" for turn in range(3)))
    found = table.findings()["log_build_up"]
    assert (found["most_logs"], "Read-optimised" in found["why"]) == (5, True)
    assert_cures(table, "log_build_up")

    timeline = table.inspect()["timeline"]

    commits = table.sql("CALL show_commits(table => '{t}')")
    assert [one["id"] for one in timeline if one["can_open"]] == [row.commit_time for row in commits]
    for one in timeline[0], timeline[2], *timeline[-2:]:
        then = table.sql(f"SELECT id, note FROM {{t}} TIMESTAMP AS OF '{one['id']}'")
        state, rows = sampled(table, one["id"])
        assert rows == sorted(map(tuple, then))
        assert (one["files"], state["files"]) == (2, 2)
        assert one["rows"] in (None, len(then))


def test_hudi_rewrites_replace_files_until_the_cleaner_frees_them(table):
    table.hudi_settings["hoodie.clean.automatic"] = "false"
    table.create("hudi", COLUMNS, type="cow")
    table.sql(insert(1, 5), *(f"UPDATE {{t}} SET note = 'v{turn}' WHERE id = 1" for turn in range(11)))

    newest, found = table.inspect()["timeline"][0], table.findings()["snapshot_build_up"]

    assert [newest[key] for key in ("files_added", "files_removed", "rows_added", "rows_removed")] == [
        1,
        1,
        5,
        5,
    ]
    sizes = {file: file.stat().st_size for file in table.path.glob("*.parquet")}
    run(table, found["statement"])
    assert sum(size for file, size in sizes.items() if not file.exists()) == found["expired_bytes"] > 0
    timeline = table.inspect()["timeline"]
    assert (timeline[0]["operation"], timeline[-1]["missing_files"]) == ("CLEAN", 1)


@pytest.mark.parametrize("source", ["delta", "iceberg", "hudi", "parquet"])
def test_the_statement_for_small_files(table, source):
    scattered = f"SELECT /*+ REPARTITION(20) */ * FROM ({orders(1, 20)})"
    table.format = source
    if source == "iceberg":
        table.create(source, COLUMNS, **{"write.distribution-mode": "none"})
        table.sql(f"INSERT INTO {{t}} {scattered}")
    else:
        hudi = {"hoodie.table.name": "t", "hoodie.datasource.write.operation": "bulk_insert"}
        table.write(scattered, **(hudi if source == "hudi" else {}))
    assert table.findings()["small_files"]["files"] == 20

    if source == "parquet":
        before = table.rows()
        run(table, table.findings()["small_files"]["statement"])
        table.path = table.path.with_name("orders_compacted")
        assert (table.findings(), table.rows()) == ({}, before)
    else:
        assert_cures(table, "small_files")


@pytest.mark.parametrize(
    ("source", "key", "value"),
    [
        ("delta", "delta.deletedFileRetentionDuration", "interval 0 hours"),
        ("iceberg", "history.expire.max-snapshot-age-ms", "1"),
    ],
)
def test_the_statements_for_expiry_and_retention(table, source, key, value):
    table.path = table.path.with_name("it's `odd")
    table.create(source, COLUMNS, **{key: value})
    table.sql(*[f"INSERT OVERWRITE {{t}} {orders(1, 3)}"] * 10)
    sizes = {
        file: file.stat().st_size for file in table.path.rglob("*.parquet") if "_delta_log" not in file.parts
    }
    expired = table.findings()["snapshot_build_up"]["expired_bytes"]

    assert_cures(table, "snapshot_build_up")

    assert sum(size for file, size in sizes.items() if not file.exists()) == expired > 0
    assert_cures(table, "short_retention")


def test_a_hudi_write_that_failed(table):
    table.create_as("hudi", orders(1, 4))
    assert table.findings() == {}
    table.hudi_settings |= {
        "hoodie.precommit.validators": "org.apache.hudi.client.validator.SqlQueryEqualityPreCommitValidator",
        "hoodie.precommit.validators.equality.sql.queries": "SELECT count(*) FROM <TABLE_NAME>",
    }
    with pytest.raises(RuntimeError, match=r"(?i)validat"):
        table.sql(insert(5, 6))

    findings = table.findings()

    assert list(findings) == ["unfinished_writes"]
    assert any(path.endswith("inflight") for path in findings["unfinished_writes"]["examples"])
    assert table.inspect("--measure")["state"]["rows"] == 4


def test_a_parquet_job_that_was_killed(table):
    table.create_as("parquet", orders(1, 4))
    assert table.findings() == {}
    table.write(orders(5, 6))
    # Back to where the committer has it until the job ends.
    (table.path / "_temporary/0/task").mkdir(parents=True)
    staged = next(table.path.glob("*.parquet"))
    staged.rename(table.path / "_temporary/0/task" / staged.name)

    assert table.findings()["unfinished_writes"]["examples"] == [f"_temporary/0/task/{staged.name}"]
