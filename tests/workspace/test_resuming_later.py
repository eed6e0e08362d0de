"""A write never arrives, people go on working, and the run is resumed: its checks are made afresh."""

import sqlite3
from contextlib import closing

import pytest

from workspace.support import EXPECTED

BACKUP = "orders_pre_convert_<utc>"
CONVERT = ("--to", "iceberg", "--yes", "--no-backup")


@pytest.fixture
def orders(table):
    table.create("parquet").sql("GRANT SELECT ON TABLE {t} TO `analysts`")
    table.lakeshift.env["LAKESHIFT_PATIENCE_SECONDS"] = "1"
    return table


def lose(table, statement, *command):
    table.warehouse.configure(table.user.name, history_forbidden=True)
    table.warehouse.drop("before", statement=statement, user=table.user.name)
    assert table.lakeshift(*command).expect(1).outcomes == ["interrupted"]
    table.warehouse.reset()


def resume(table):
    return table.lakeshift("resume", "--yes").result


@pytest.mark.parametrize("statement", ["RENAME TO", r"_pre_convert_\d+` RENAME"], ids=["withdraw", "restore"])
def test_an_undo_whose_backup_is_gone_keeps_the_copy(orders, statement):
    lose(orders, statement, "undo", orders.convert("iceberg").operation, "--yes")
    assert orders.lakeshift("cleanup", "--yes").expect(1).result["problem"]["code"] == "unfinished"
    orders.backup().sql("DROP TABLE {t}")

    assert resume(orders)["outcome"] == "stale"

    orders.assert_is("iceberg")


def test_an_undo_sees_a_write_that_came_meanwhile(orders):
    lose(orders, "RENAME TO", "undo", orders.convert("iceberg").operation, "--yes")
    orders.sql("INSERT INTO {t} VALUES (4, 'late', 'north')")

    assert resume(orders)["problem"]["code"] == "cannot_undo"

    orders.assert_is("iceberg", [*EXPECTED, ["4", "late", "north"]], [BACKUP])


@pytest.mark.parametrize("change", ["DROP TABLE {t}", "DELETE FROM {t} WHERE id = 1"])
def test_the_source_is_not_dropped_once_the_live_table_lacks_its_rows(orders, change):
    lose(orders, "DROP TABLE", "convert", orders.fqn, *CONVERT)
    orders.sql(change)

    assert resume(orders)["backup"] == "kept"

    assert orders.backup().rows() == EXPECTED


def test_a_cleanup_looks_at_the_live_table_again(orders):
    orders.convert("iceberg")
    lose(orders, "DROP TABLE", "cleanup", "--yes")
    orders.sql("DROP TABLE {t}")

    assert resume(orders)["outcome"] == "refused"

    assert orders.backup().rows() == EXPECTED


def test_a_revoked_grant_stops_the_swap(orders):
    lose(orders, "RENAME TO", "convert", orders.fqn, *CONVERT)
    orders.sql("REVOKE SELECT ON TABLE {t} FROM `analysts`")

    assert resume(orders)["outcome"] == "stale"

    orders.assert_is("parquet")


def test_a_copy_that_was_changed_does_not_take_the_name(orders):
    lose(orders, "GRANT", "convert", orders.fqn, *CONVERT)
    orders.named("orders_convert_tmp").sql("DELETE FROM {t} WHERE id = 1")

    assert resume(orders)["problem"]["code"] == "verification_failed"

    orders.assert_is("parquet")


def test_an_insert_that_failed_unseen_after_committing_is_not_repeated(orders, warehouse, user):
    warehouse.fail("after", statement="INSERT INTO", user=user.name)
    warehouse.drop(method="GET", statement="INSERT INTO", user=user.name, times=None)
    assert orders.attempt("iceberg").expect(1).outcomes == ["interrupted"]
    warehouse.reset()

    assert resume(orders)["outcome"] == "converted"

    assert len(warehouse.statements("INSERT INTO", user=user.name)) == 1
    orders.assert_is("iceberg", neighbours=[BACKUP])


@pytest.mark.parametrize(
    ("statement", "outcome"), [("RENAME TO", "converted"), ("INSERT INTO", "interrupted")]
)
def test_with_no_history_to_read_only_a_short_write_is_ever_sent_again(
    orders, warehouse, user, statement, outcome
):
    lose(orders, statement, "convert", orders.fqn, *CONVERT)
    warehouse.configure(user.name, history_forbidden=True)
    assert resume(orders)["outcome"] == "interrupted"
    with closing(sqlite3.connect(orders.lakeshift.home / "state" / "lakeshift.db")) as store, store:
        an_hour_earlier = "json_set(value, '$.at_ms', json_extract(value, '$.at_ms') - 3600000)"
        store.execute(f"UPDATE notes SET value = {an_hour_earlier} WHERE key LIKE 'write/%'")

    result = resume(orders)

    assert result["outcome"] == outcome
    if outcome == "interrupted":
        assert warehouse.statements("INSERT INTO", user=user.name) == []
        orders.lakeshift.undo(result["operation_id"]).expect(0)
    orders.assert_is("iceberg" if outcome == "converted" else "parquet")
