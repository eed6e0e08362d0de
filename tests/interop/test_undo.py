"""When undo must refuse. That it restores every byte is checked with each conversion in this suite."""

import pytest

from support.samples import LATER_ORDERS, ORDERS
from support.table import SOME_PAIRS, assert_problem, contents, unchanged
from support.writers import APPEND, write_table


def assert_undo_refused(table, operation, naming=()):
    with unchanged(table.path):
        result = table.lakeshift.undo(operation).expect(1).result
    assert result["outcome"] == "refused"
    assert_problem(result, "cannot_undo", naming)


def test_empty_folders_and_other_files_come_back_too(table):
    write_table(table.path, "iceberg", ORDERS, ["region"])
    (table / "data/region=empty").mkdir()
    (table / "metadata/notes.txt").write_text("kept by hand")

    table.assert_carried("parquet", ORDERS)


@pytest.mark.parametrize(("source", "to"), SOME_PAIRS)
def test_undo_refuses_to_discard_a_later_write(table, source, to):
    write_table(table.path, source, ORDERS, ["region"])
    operation = table.convert(to).operation
    APPEND[to](table.path, LATER_ORDERS, ["region"])

    assert_undo_refused(table, operation)


def test_only_the_newest_operation_can_be_undone(table):
    write_table(table.path, "parquet", ORDERS, ["region"])
    original = contents(table.path)
    first, second = table.convert("delta"), table.convert("iceberg", "--rewrite")

    assert_undo_refused(table, first.operation)

    table.lakeshift.undo(second.operation).expect(0)
    table.assert_is("delta", ORDERS)
    table.lakeshift.undo(first.operation).expect(0)
    assert contents(table.path) == original


@pytest.mark.parametrize("pattern", ["*.parquet", ".lakeshift/*/parked/**/*.json*"], ids=["kept", "parked"])
def test_undo_first_finds_every_file_that_the_old_table_needs(table, pattern):
    write_table(table.path, "delta", ORDERS)
    operation = table.convert("iceberg").operation
    lost = min(table.path.glob(pattern))
    lost.unlink()

    assert_undo_refused(table, operation, naming=[lost.name.removesuffix(".parked")])


def test_undoing_twice_changes_nothing(table):
    write_table(table.path, "parquet", ORDERS)
    operation = table.convert("delta").operation
    assert table.lakeshift.undo(operation).expect(0).json["restored"] == 1
    table.convert("iceberg")

    with unchanged(table.path):
        assert table.lakeshift.undo(operation).expect(0).outcomes == ["already"]


def test_one_table_of_a_batch_can_be_undone(lakeshift, table, neighbour):
    for each in (table, neighbour):
        write_table(each.path, "parquet", ORDERS)
    batch = lakeshift("convert", table.path, neighbour.path, "--to", "delta", "--yes").expect(0)

    lakeshift.undo(batch.operation, "--table", neighbour.path).expect(0)

    table.assert_is("delta", ORDERS)
    neighbour.assert_is("parquet", ORDERS)


def test_undo_can_be_previewed_and_needs_confirming(table):
    write_table(table.path, "parquet", ORDERS)
    operation = table.convert("delta").operation

    with unchanged(table.path):
        assert table.lakeshift("undo", operation, "--dry-run").expect(0).outcomes == ["dry_run"]
        table.lakeshift("undo", operation).expect(2)


def test_without_a_backup_the_plan_says_that_there_is_no_way_back(table):
    write_table(table.path, "delta", ORDERS)
    reversible = table.preview("parquet")["way_back"]

    answer = table.convert("parquet", "--no-backup", "--rewrite")

    table.assert_is("parquet", ORDERS)
    assert answer.result["way_back"] != reversible
    assert (answer.result["backup"], answer.result["can_undo"]) == ("deleted", False)
    assert not list(table.path.rglob("*.parked"))
    assert_undo_refused(table, answer.operation)
