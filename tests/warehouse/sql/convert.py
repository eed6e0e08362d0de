"""CONVERT TO DELTA."""

from warehouse.errors import rejected
from warehouse.sql import iceberg_import, names
from warehouse.sql.context import Context
from warehouse.sql.tokens import Cursor, render


def convert(context: Context, cursor: Cursor) -> None:
    name = cursor.name()
    if names.is_path(name):
        folder = context.spark.local_path(name[1])
        if name[0].lower() != "iceberg":
            context.spark.sql(render(cursor.tokens))
        elif not (folder / "_delta_log").exists():
            cursor.accept("NO STATISTICS")
            cursor.expect_end()
            iceberg_import.write_delta_log(context.spark, folder)
        return

    table, options = context.table(name), cursor.rest()
    if table.provider not in ("delta", "parquet"):
        message = f"CONVERT TO DELTA only supports parquet tables, but {table.full_name} is {table.provider}."
        raise rejected("DELTA_CONVERT_NON_PARQUET_TABLE", message, "0AKDC")
    cursor.accept("NO STATISTICS")
    partitioning = context.shape(table).partitioning if table.provider == "parquet" else []
    if partitioning and context.strict and not cursor.at("PARTITIONED BY"):
        raise rejected(
            "DELTA_UNEXPECTED_NUM_PARTITION_COLUMNS_FROM_FILE_NAME",
            f"Expecting 0 partition column(s): [], but found {len(partitioning)}: {partitioning}.",
            "KD009",
        )
    context.spark.sql(f"CONVERT TO DELTA {table.physical} {render(options)}")
    table.provider = "delta"
