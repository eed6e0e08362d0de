"""Paths: LIST, and the rules for a table's LOCATION."""

from warehouse.errors import rejected
from warehouse.result import Column, Result
from warehouse.sql.context import Context
from warehouse.sql.tokens import Cursor
from warehouse.unity import Table

LIST_COLUMNS = [
    Column("path"),
    Column("name"),
    Column("size", "LONG", "BIGINT"),
    Column("modification_time", "LONG", "BIGINT"),
]


def list_files(context: Context, cursor: Cursor) -> Result:
    url = cursor.string()
    limit = int(cursor.identifier()) if cursor.accept("LIMIT") else None
    cursor.expect_end()
    path = context.spark.local_path(url)
    if not path.exists():
        raise rejected("PATH_NOT_FOUND", f"Path does not exist: {url}.", "42K03")
    rows, base = [], f"file:{path}" if url.startswith(("file:", "/")) else url.rstrip("/")
    for entry in sorted(path.iterdir()) if path.is_dir() else [path]:
        # Hadoop's local file system hides its checksum files.
        if not entry.match(".*.crc"):
            slash, status = "/" if entry.is_dir() else "", entry.stat()
            size, modified = 0 if slash else status.st_size, status.st_mtime_ns // 1_000_000
            entry_url = base if entry == path else f"{base}/{entry.name}{slash}"
            rows.append([entry_url, entry.name + slash, str(size), str(modified)])
    return Result(LIST_COLUMNS, rows[:limit])


def check_no_overlap(context: Context, table: Table, url: str) -> None:
    path = context.spark.local_path(url)
    for other in context.unity.tables():
        if other is not table and other.location:
            taken = context.spark.local_path(other.location)
            if path.is_relative_to(taken) or taken.is_relative_to(path):
                raise rejected(
                    "INVALID_PARAMETER_VALUE.LOCATION_OVERLAP",
                    f"Input path url '{url}' overlaps with the table {other.full_name}.",
                )


def check_empty(context: Context, table: Table, url: str) -> None:
    """Delta makes this check itself."""
    path = context.spark.local_path(url)
    if table.provider != "delta" and path.exists() and (path.is_file() or any(path.iterdir())):
        raise rejected(
            "LOCATION_ALREADY_EXISTS",
            f"Cannot create table {table.full_name}: its location '{url}' is not empty.",
            "42710",
        )
