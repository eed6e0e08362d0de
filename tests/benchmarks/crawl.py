"""Counts the statements of a quick crawl of 10,000 tables. In tests/: `python -m benchmarks.crawl`.

It starts a test warehouse of its own, and runs the `lakeshift` that LAKESHIFT_BIN names.
"""

import argparse
import json
import os
import re
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from warehouse.client import Warehouse
from warehouse.fixtures import started
from workspace.support import Machine

TABLES_PER_STATEMENT = 50
# Of every 10,000 tables, by schema.
SCHEMA_SIZES = [4000, 1500, 1000, 700, 500, 400, 300, 250, 200, 150, *[70] * 10, *[25] * 10, *[5] * 10]
COLUMNS = [("id", "bigint"), ("name", "string"), ("amount", "decimal(3,2)"), ("day", "date")]
TABLE_METADATA = re.compile(r"SHOW TABLE|SHOW TBLPROPERTIES|DESCRIBE (TABLE|DETAIL)|SELECT")

# The format of each table, by schema and name.
Tables = dict[tuple[str, str], str]


def build(warehouse: Warehouse, total: int, delta_percent: int) -> Tables:
    tables: Tables = {}
    for number, share in enumerate(SCHEMA_SIZES):
        schema, size = f"schema_{number:02}", max(1, share * total // sum(SCHEMA_SIZES))
        delta = size * delta_percent // 100
        warehouse.sql(f"CREATE SCHEMA hive_metastore.{schema}")
        for kind, count in [("delta", delta), ("parquet", size - delta)]:
            # Names as long as real ones, of which few would fit a pattern in full.
            names = (
                warehouse.add_hive_tables(schema, count, kind, prefix=f"{kind}_daily_orders_")
                if count
                else []
            )
            tables |= {(schema, name): kind.upper() for name in names}
        print(f"Built {len(tables):,} tables", file=sys.stderr)
    return tables


def crawl(machine: Machine) -> float:
    start = time.monotonic()
    with machine.start("crawl", "--quick", "--schema", "schema_*", stdout=sys.stderr, stderr=None) as process:
        if process.wait() != 0:
            sys.exit("The crawl failed.")
    return time.monotonic() - start


def with_columns(machine: Machine) -> Tables:
    """From the store, since the command line prints the columns of one table at a time."""
    with closing(sqlite3.connect(machine.home / "state" / "lakeshift.db")) as store:
        found = [
            json.loads(text)
            for (text,) in store.execute("SELECT object FROM definitions WHERE kind = 'table'")
        ]
    return {
        (table["source"]["schema"], table["source"]["name"]): table["format"]
        for table in found
        if [(column["name"], column["data_type"]) for column in table["columns"] or []] == COLUMNS
    }


def report(title: str, statements: list[str]) -> None:
    print(f"{title}: {len(statements)}")
    kinds = Counter(re.split(r" [`(]", text)[0] for text in statements)
    for kind, count in kinds.most_common():
        print(f"  {count:5}  {kind}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=10_000)
    parser.add_argument("--delta-percent", type=int, default=10, help="of each schema's tables")
    options = parser.parse_args()
    binary = Path(os.environ.get("LAKESHIFT_BIN", ""))
    if not binary.is_file():
        parser.error("Set LAKESHIFT_BIN to the built `lakeshift`.")

    with tempfile.TemporaryDirectory() as folder, started(Path(folder, "warehouse.log")) as address:
        warehouse, machine = Warehouse(address), Machine(binary.resolve(), Path(folder, "laptop"))
        tables = build(warehouse, options.tables, options.delta_percent)
        user = warehouse.new_user()
        # A busy warehouse is slow to answer, and a request that is sent again would count twice.
        machine.env["LAKESHIFT_PATIENCE_SECONDS"] = "120"
        machine.connect(warehouse, user)
        seconds = crawl(machine)
        arrived = with_columns(machine)
        sent = [statement["text"] for statement in warehouse.statements(user=user.name)]

    metadata = [text for text in sent if TABLE_METADATA.match(text)]
    delta = sum(kind == "DELTA" for kind in tables.values())
    print(f"{len(tables):,} tables in {len(SCHEMA_SIZES)} schemas, {delta:,} of them Delta")
    print(f"{len(arrived):,} arrived with their columns in {seconds:.0f} s")
    report("Statements for table metadata", metadata)
    report("Other statements", [text for text in sent if not TABLE_METADATA.match(text)])
    print(f"Tables per statement: {len(tables) // len(metadata)}, or {len(tables) // len(sent)} counting all")
    if arrived != tables:
        sys.exit("Some tables are missing or wrong.")
    if len(metadata) * TABLES_PER_STATEMENT > len(tables):
        sys.exit(f"The target is one statement for {TABLES_PER_STATEMENT} tables.")


if __name__ == "__main__":
    main()
