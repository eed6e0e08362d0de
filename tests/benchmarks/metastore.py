"""Crawls 2,000 tables of a real Hive Metastore, beside Spark. In tests/: `python -m benchmarks.metastore`.

It starts servers of its own, and runs the `lakeshift` that LAKESHIFT_BIN names.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path

from catalogs.conftest import started
from catalogs.metastore import Metastore
from catalogs.spark import Spark
from workspace.support import Machine

SCHEMAS, TARGET = 10, 10
COLUMNS = ", ".join(f"column_{number} {kind}" for number, kind in enumerate(["BIGINT", "STRING"] * 10))
KINDS = [
    "STORED AS PARQUET",
    "USING parquet",
    "USING csv",
    "PARTITIONED BY (day DATE) STORED AS PARQUET",
]


def build(metastore: Metastore, spark: Spark, total: int) -> list[str]:
    """Spark writes one entry of each kind, and the rest are copies of those."""
    spark.sql(*(f"CREATE SCHEMA bench_{number}" for number in range(SCHEMAS)))
    spark.sql(*(f"CREATE TABLE model_{number} ({COLUMNS}) {kind}" for number, kind in enumerate(KINDS)))
    names = []
    with metastore.connect() as client:
        models = [client.get_table("default", f"model_{number}") for number in range(len(KINDS))]
        for number in range(total):
            table = deepcopy(models[number // SCHEMAS % len(models)])
            table.dbName, table.tableName = f"bench_{number % SCHEMAS}", f"table_{number}"
            table.sd.location = f"file:{metastore.warehouse}/{table.dbName}.db/{table.tableName}"
            if "path" in table.sd.serdeInfo.parameters:
                table.sd.serdeInfo.parameters["path"] = table.sd.location
            client.create_table(table)
            names.append(f"{table.dbName}.{table.tableName}")
    return names


def timed(work: Callable[[], object]) -> float:
    start = time.monotonic()
    work()
    return time.monotonic() - start


def crawl(metastore: Metastore, total: int, *options: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        machine = Machine(
            Path(os.environ["LAKESHIFT_BIN"]), Path(folder), {"LAKESHIFT_PATIENCE_SECONDS": "120"}
        )
        machine("connection", "add", "bench", "--hive", metastore.uri).expect(0)

        def run() -> None:
            counts = machine("crawl", "--schema", "bench_*", *options).expect(0).json["counts"]
            if (counts["tables"], counts["failed"]) != (total, 0):
                sys.exit(f"The crawl is incomplete: {counts}")

        return timed(run)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=2000)
    total = parser.parse_args().tables
    with started() as line:
        addresses = json.loads(line)
        metastore, spark = Metastore(**addresses["metastore"]), Spark(**addresses["spark"])
        names = build(metastore, spark, total)
        # Spark goes first, so both meet a warm metastore, and its own start is not counted.
        spark.sql(*(f"DESCRIBE TABLE EXTENDED {name}" for name in names[:20]))
        peer = timed(lambda: spark.sql(*(f"DESCRIBE TABLE EXTENDED {name}" for name in names)))
        quick, full = crawl(metastore, total, "--quick"), crawl(metastore, total)
    print(f"Spark describes {total:,} tables: {peer:.1f} s")
    print(f"Quick crawl, which reads as much: {quick:.1f} s ({peer / quick:.1f} times as fast)")
    print(f"With grants, partitions and sizes: {full:.1f} s ({peer / full:.1f} times as fast)")
    if peer / quick < TARGET:
        sys.exit(f"The target is {TARGET} times.")


if __name__ == "__main__":
    main()
