"""Tables that Spark wrote with Hudi, in the states that make a folder's listing differ from its rows."""

import pytest

from engines.orders import BY_REGION, COLUMNS, FILTERS, fill_with_deletes, insert, orders
from engines.table import OPERATION


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def log_files(table):
    return list(table.path.glob("region=*/.*.log.*"))


@pytest.mark.parametrize(("version", "to"), [("6", "delta"), ("8", "parquet"), ("9", "iceberg")])
def test_updates_and_deletes_in_log_files_are_merged(table, version, to):
    table.write_hudi_version(version)
    fill_with_deletes(table, "hudi", type="mor")
    table.sql("UPDATE {t} SET note = 'newer' WHERE id IN (7, 8)")
    assert log_files(table)

    table.assert_converts(to, "--accept-loss", filters=FILTERS)

    assert table.read("SELECT id FROM {t} WHERE id < 4 OR note LIKE 'new%' ORDER BY id") == [(3,), (7,), (8,)]


def test_logs_that_hold_only_the_changed_columns_are_merged(table):
    table.create("hudi", COLUMNS, BY_REGION, type="mor")
    table.sql(
        insert(1, 10),
        "MERGE INTO {t} AS old USING (SELECT 3L AS id, 'merged' AS note, 'r1' AS region) AS new "
        "ON old.id = new.id WHEN MATCHED THEN UPDATE SET note = new.note",
    )
    assert any(b'"point"' not in log.read_bytes() for log in log_files(table))

    # Under a filter, Hudi 1.1.1 itself gives a garbled row for such a log.
    table.assert_converts("delta", "--accept-loss")

    assert table.read("SELECT note, point.y FROM {t} WHERE id = 3") == [("merged", -3)]


@pytest.mark.parametrize("version", ["6", "9"])
def test_groups_with_only_logs_and_logs_after_a_compaction(table, version):
    table.write_hudi_version(version)
    table.hudi_settings |= {"hoodie.index.type": "INMEMORY", "hoodie.compact.inline.max.delta.commits": "2"}
    table.create("hudi", COLUMNS, BY_REGION, type="mor")
    table.sql(insert(1, 1))
    table.hudi_settings["hoodie.compact.inline"] = "true"
    table.sql(insert(3, 3))
    table.hudi_settings["hoodie.compact.inline"] = "false"
    table.sql(insert(4, 5), "UPDATE {t} SET note = 'new' WHERE id IN (1, 4)")
    assert [file.parent.name for file in table.path.glob("*/*.parquet")] == ["region=r1"]

    table.assert_converts("iceberg", "--accept-loss", filters=FILTERS)

    assert [row["note"] for row in table.rows()] == ["new", "n3", "new", "n5"]


@pytest.mark.parametrize("version", ["6", "9"])
def test_the_ordering_field_decides_between_a_log_and_its_base_file(table, version):
    table.write_hudi_version(version)
    table.format = "hudi"
    table.hudi_settings |= {
        "hoodie.table.name": "orders",
        "hoodie.datasource.write.table.type": "MERGE_ON_READ",
        "hoodie.datasource.write.recordkey.field": "id",
        "hoodie.datasource.write.precombine.field": "version",
        "hoodie.datasource.write.payload.class": "org.apache.hudi.common.model.DefaultHoodieRecordPayload",
        # The DataFrame writer's folders are not named `region=...`.
        "hoodie.datasource.write.partitionpath.field": "region",
    }
    table.write("SELECT id, 5 AS version, 'first' AS note, 'north' AS region FROM range(1, 5)")
    late = "SELECT * FROM VALUES (1L, 4, 'late', 'north'), (2L, 6, 'newer', 'north')"
    table.write(f"{late} AS t(id, version, note, region)")
    assert list(table.path.glob("north/.*.log.*"))

    table.assert_converts("delta", "--accept-loss", filters=["region = 'north'", "version = 5"])

    assert [row["note"] for row in table.rows()] == ["first", "newer", "first", "first"]


@pytest.mark.parametrize(("version", "to"), [("6", "iceberg"), ("9", "parquet")])
def test_files_that_an_overwrite_replaced_are_left_out(table, version, to):
    table.write_hudi_version(version)
    table.create_as("hudi", orders(1, 30), ["region"])
    table.write(f"{orders(41, 44)} WHERE id % 2 = 1", **{OPERATION: "insert_overwrite"})
    assert list(table.path.glob(".hoodie/**/*.replacecommit"))

    table.assert_converts(to, "--accept-loss", filters=FILTERS)

    assert table.read("SELECT id FROM {t} WHERE region = 'r1' ORDER BY id") == [(41,), (43,)]


def test_a_column_that_was_renamed_on_read_keeps_its_older_values(table):
    table.hudi_settings |= {
        "hoodie.schema.on.read.enable": "true",
        "hoodie.datasource.write.schema.allow.auto.evolution.column.drop": "true",
    }
    table.create("hudi", COLUMNS, BY_REGION)
    table.sql(insert(1, 10), "ALTER TABLE {t} RENAME COLUMN note TO remark", insert(11, 11))

    table.assert_converts("delta", "--accept-loss", filters=["remark = 'n4'", "remark IS NULL"])

    assert table.read("SELECT id FROM {t} WHERE remark IN ('n4', 'n11') ORDER BY id") == [(4,), (11,)]


def test_a_table_with_every_default_no_key_and_a_timestamp_without_zone(table):
    table.format, table.hudi_settings = "hudi", {"hoodie.table.name": "orders"}
    table.write(
        "SELECT id, timestamp_ntz'2024-03-01 10:11:12.123456' + make_dt_interval(id) AS seen FROM range(5)"
    )
    assert (table.path / ".hoodie" / "metadata").is_dir()

    result = table.assert_converts("iceberg", filters=["seen > timestamp_ntz'2024-03-03 10:11:12.123455'"])

    assert result["strategy_used"] == "metadata"
    table.assert_takes_writes()


@pytest.mark.parametrize("version", ["6", "9"])
def test_a_write_that_has_not_finished_is_refused(table, version):
    table.write_hudi_version(version)
    table.create("hudi", COLUMNS, BY_REGION)
    table.sql(insert(1, 10), insert(11, 12))
    # Without its completed instant, the write is as its writer had it just before the commit.
    completed = max(table.path.glob(".hoodie/**/[0-9]*.commit"))
    completed.unlink()
    before = contents(table.path)

    result = table.attempt("delta", "--accept-loss").result

    assert result["status"] != "converted"
    assert completed.name[:17] in str(result)
    assert contents(table.path) == before
