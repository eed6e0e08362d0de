"""Cleanup deletes what a conversion parked, and only while the live table is sound."""

import pytest

from support.samples import ALL_ORDERS, LATER_ORDERS, ORDERS
from support.table import SOME_PAIRS, contents, unchanged
from support.writers import append_delta, write_table


def backups(table):
    return list(table.path.rglob("*.parked"))


def live_contents(table):
    return {
        name: digest for name, digest in contents(table.path).items() if not name.startswith(".lakeshift")
    }


@pytest.fixture
def operation(table):
    write_table(table.path, "iceberg", ORDERS)
    return table.convert("delta").operation


@pytest.mark.parametrize(("source", "to"), SOME_PAIRS)
def test_the_backup_goes_and_the_table_stays(lakeshift, table, source, to):
    write_table(table.path, source, ORDERS, ["region"])
    operation = table.convert(to, "--rewrite").operation
    before = live_contents(table)
    assert backups(table)

    assert lakeshift("cleanup", operation, "--yes").expect(0).json["cleaned"] == 1

    assert not backups(table)
    assert live_contents(table) == before
    with unchanged(table.path):
        assert lakeshift.undo(operation).expect(1).result["problem"]["code"] == "cannot_undo"


def test_nothing_is_deleted_without_confirmation(lakeshift, table, operation):
    with unchanged(table.path):
        lakeshift("cleanup").expect(2)
        assert lakeshift("cleanup", "--dry-run").expect(0).outcomes == ["dry_run"]


def test_a_table_that_was_written_to_since_can_be_cleaned_up(lakeshift, table, operation):
    append_delta(table.path, LATER_ORDERS)

    lakeshift("cleanup", "--yes").expect(0)

    assert not backups(table)
    table.assert_is("delta", ALL_ORDERS)


def test_the_backup_stays_if_the_live_table_is_broken(lakeshift, table, operation):
    min(table.path.rglob("*.parquet")).unlink()

    with unchanged(table.path):
        lakeshift("cleanup", operation, "--yes").expect(1)


def test_other_tables_keep_their_backups(lakeshift, table, neighbour, operation):
    write_table(neighbour.path, "delta", ORDERS)
    neighbour.convert("parquet")

    with unchanged(neighbour.path):
        lakeshift("cleanup", "--table", table.path, "--yes").expect(0)

    assert not backups(table)


def test_cleaning_up_twice_finds_nothing_to_do(lakeshift, table, operation):
    lakeshift("cleanup", "--yes").expect(0)

    with unchanged(table.path):
        assert lakeshift("cleanup", "--yes").expect(0).json["cleaned"] == 0
