"""Grows the sample's catalog to a number of tables and views: grow.py DATABASE TOTAL."""

import sqlite3
import sys

TABLES_PER_SCHEMA = 500
COPY = """
    INSERT INTO objects
    SELECT catalog, ?, ?, kind, format, ?, definition FROM objects
    WHERE catalog = 'hive_metastore' AND schema = 'sales' AND name = ?
"""


def grow(database: str, total: int) -> None:
    with sqlite3.connect(database) as catalog:
        (present,) = catalog.execute(
            "SELECT count(*) FROM objects WHERE catalog = 'hive_metastore' AND kind IN ('table', 'view')"
        ).fetchone()
        for index in range(total - present):
            schema = f"area_{index // TABLES_PER_SCHEMA:03}"
            if index % TABLES_PER_SCHEMA == 0:
                catalog.execute(COPY, (schema, "", f"dbfs:/user/hive/warehouse/{schema}.db", ""))
            # Names that are not in the order of their rows give a sort something to do.
            name = f"table_{index * 7919 % total:06}"
            catalog.execute(COPY, (schema, name, f"sales/{schema}/{name}", "orders"))


if __name__ == "__main__":
    grow(sys.argv[1], int(sys.argv[2]))
