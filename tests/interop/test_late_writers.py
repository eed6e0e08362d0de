"""A job that still writes the old format after a conversion never costs anyone rows."""

import pytest

from support.files import write_file
from support.samples import ALL_ORDERS, LATER_ORDERS, ORDERS
from support.table import assert_problem, unchanged
from support.writers import APPEND, write_table


@pytest.mark.parametrize(
    ("source", "to", "next_format"),
    [
        ("delta", "parquet", "parquet"),
        ("delta", "iceberg", "parquet"),
        ("parquet", "delta", "parquet"),
        ("parquet", "hudi", "parquet"),
        ("delta", "hudi", "parquet"),
        ("hudi", "delta", "parquet"),
    ],
)
def test_nothing_is_parked_or_deleted_while_its_rows_are_outside_the_table(table, source, to, next_format):
    write_table(table.path, source, ORDERS)
    operation = table.convert(to).operation
    APPEND[source](table.path, LATER_ORDERS)

    with unchanged(table.path):
        cleanup = table.lakeshift("cleanup", operation, "--yes").expect(1).result

    assert cleanup["outcome"] == "refused"
    assert_problem(cleanup, "late_write", [str(table.path)])
    table.assert_refused(next_format, "--no-backup", code="late_write")


def test_undo_takes_a_plain_writers_rows_along(table):
    write_file(table / "part-0.parquet", ORDERS.slice(0, 1))
    operation = table.convert("delta").operation
    write_file(table / "part-0.parquet", ORDERS)
    write_file(table / "part-1.parquet", LATER_ORDERS)

    table.lakeshift.undo(operation).expect(0)

    table.assert_is("parquet", ALL_ORDERS)


def test_the_plan_names_data_files_that_a_plain_target_parks_unread(table):
    write_table(table.path, "delta", ORDERS)
    write_file(table / "exports" / "report.parquet", LATER_ORDERS)

    warnings = table.preview("parquet")["warnings"]

    assert any("exports/report.parquet" in warning and "cleanup deletes" in warning for warning in warnings)
