"""DESCRIBE and SHOW, with Unity's names and owners in the place of Spark's."""

from typing import Any

from pyspark.sql.types import StructField

from warehouse.result import Column, Result
from warehouse.shape import STORED_UNIFORM_KEY, UNIFORM_KEY, Shape
from warehouse.spark import type_text
from warehouse.sql import generated, names
from warehouse.sql.context import Context
from warehouse.sql.tokens import Cursor, quote_name, quote_text, render
from warehouse.unity import Table

DETAILS = "# Detailed Table Information"
IDENTITY_ROWS = ("Name", "Catalog", "Database", "Table", "Owner")
DECLARED_TYPE = "__CHAR_VARCHAR_TYPE_STRING"


def describe(context: Context, cursor: Cursor) -> Result:
    if cursor.at("QUERY"):
        return names.run(context, cursor.tokens)
    cursor.accept("TABLE")
    any(map(cursor.accept, ("EXTENDED", "FORMATTED", "DETAIL", "HISTORY")))
    table, result = _run(context, cursor)
    if table and [DETAILS, "", ""] in result.rows:
        start = result.rows.index([DETAILS, "", ""]) + 1
        identity = zip(IDENTITY_ROWS[1:], (*table.name, table.owner), strict=True)
        details = [row for row in result.rows[start:] if row[0] not in IDENTITY_ROWS]
        result.rows[start:] = [*([label, value, ""] for label, value in identity), *details]
    return result


def show(context: Context, cursor: Cursor) -> Result:
    return _run(context, cursor)[1]


def show_create(context: Context, cursor: Cursor) -> Result:
    """Spark refuses this for Delta, and shows Iceberg's bucket transform as Hive bucketing."""
    start = cursor.position
    table = context.table(cursor.name())
    if table.provider not in ("delta", "iceberg"):
        cursor.position = start
        return show(context, cursor)
    cursor.expect_end()
    return create_statement(table, context.shape(table))


def create_statement(table: Table, shape: Shape) -> Result:
    columns = ",\n  ".join(map(_column_definition, shape.fields))
    lines = [
        f"CREATE TABLE {quote_name(table.name, always=False)} (\n  {columns})",
        f"USING {table.provider}",
    ]
    if shape.partitioning:
        plain = {field["name"]: quote_name([field["name"]], always=False) for field in shape.fields}
        lines.append(f"PARTITIONED BY ({', '.join(plain.get(part, part) for part in shape.partitioning)})")
    if shape.comment is not None:
        lines.append(f"COMMENT {quote_text(shape.comment)}")
    if table.external:
        lines.append(f"LOCATION {quote_text(table.location)}")
    pairs = (f"{quote_text(key)} = {quote_text(value)}" for key, value in sorted(shape.properties.items()))
    lines.append("TBLPROPERTIES (\n  " + ",\n  ".join(pairs) + ")\n")
    return Result([Column("createtab_stmt")], [["\n".join(lines)]])


def _column_definition(field: dict[str, Any]) -> str:
    metadata = field["metadata"]
    data_type = metadata.get(DECLARED_TYPE) or type_text(StructField.fromJson(field).dataType)
    return (
        f"{quote_name([field['name']], always=False)} {data_type}"
        + ("" if field["nullable"] else " NOT NULL")
        + generated.clause(metadata)
        + (f" COMMENT {quote_text(metadata['comment'])}" if "comment" in metadata else "")
    )


def _run(context: Context, cursor: Cursor) -> tuple[Table | None, Result]:
    """Runs a statement whose table is named at the cursor."""
    before = render(cursor.tokens[: cursor.position])
    name = cursor.name()
    table = None if names.is_path(name) else context.table(name)
    target = table.physical if table else names.at_path(context, name)
    result = context.spark.sql(f"{before} {target} {render(cursor.rest())}")
    if table and table.view_text is not None:
        written = (table.spark_text, table.view_text)
        result.rows = [[cell and cell.replace(*written) for cell in row] for row in result.rows]
    result.rows = [[cell and as_databricks(context, cell) for cell in row] for row in result.rows]
    return table, result


def as_databricks(context: Context, text: str) -> str:
    return context.unity.with_unity_names(text).replace(STORED_UNIFORM_KEY, UNIFORM_KEY)
