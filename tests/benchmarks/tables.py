"""Generates the tables that the conversions are timed on. The same seed gives the same files."""

import os
import shutil
from datetime import date, timedelta
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

PARTITIONS, ROWS_PER_FILE = 100, 100
PARTITION_COLUMN = "day"
FIRST_DAY = date(2026, 1, 1)
MICROS_IN_A_YEAR = 365 * 86_400 * 10**6
ROW_GROUP_ROWS = 250_000


def rows(count: int, seed: int) -> pa.Table:
    """20 columns: 5 longs, 3 ints, 3 doubles, 5 strings, a decimal, a timestamp, a boolean and a date."""
    seeds = iter(range(seed * 20, seed * 20 + 20))

    def fractions() -> pa.Array:
        return pc.random(count, initializer=next(seeds))

    def below(limit: int) -> pa.Array:
        return pc.floor(pc.multiply(fractions(), float(limit))).cast(pa.int64())

    def texts(prefix: str, distinct: int) -> pa.Array:
        return pc.binary_join_element_wise(prefix, below(distinct).cast(pa.string()), "-")

    distinct = [10, 1000, 10**5, 10**9, 10**12]
    columns = {f"long_{index}": below(limit) for index, limit in enumerate(distinct)}
    columns |= {f"int_{index}": below(limit).cast(pa.int32()) for index, limit in enumerate(distinct[:3])}
    columns |= {f"double_{index}": fractions() for index in range(3)}
    columns |= {f"text_{index}": texts("customer", limit) for index, limit in enumerate(distinct)}
    columns["amount"] = below(10**6).cast(pa.int32()).cast(pa.decimal128(12, 2))
    columns["placed_at"] = below(MICROS_IN_A_YEAR).cast(pa.timestamp("us", "UTC"))
    columns["is_paid"] = pc.less(fractions(), 0.5)
    columns["due_on"] = below(20_000).cast(pa.int32()).cast(pa.date32())
    return pa.table(columns)


def small_files(folder: Path, files: int) -> Path:
    for number in range(files):
        day = FIRST_DAY + timedelta(days=number % PARTITIONS)
        partition = folder / f"{PARTITION_COLUMN}={day}"
        partition.mkdir(parents=True, exist_ok=True)
        pq.write_table(rows(ROWS_PER_FILE, number), partition / f"part-{number:05}.snappy.parquet")
    return folder


def multiplied(source: Path, folder: Path, times: int) -> Path:
    """Holds each of the source's files that many times."""
    for file in data_files(source):
        partition = folder / file.parent.name
        partition.mkdir(parents=True, exist_ok=True)
        for copy in range(times):
            shutil.copyfile(file, partition / f"copy-{copy}-{file.name}")
    return folder


def large_files(folder: Path, files: int, total_bytes: int) -> Path:
    folder.mkdir(parents=True)
    seed = 0
    for number in range(files):
        path = folder / f"part-{number:05}.snappy.parquet"
        with pq.ParquetWriter(path, rows(0, 0).schema) as writer:
            while path.stat().st_size < total_bytes / files:
                writer.write_table(rows(ROW_GROUP_ROWS, seed := seed + 1))
    return folder


def linked(source: Path, folder: Path) -> Path:
    """The same files in another folder, which can be converted apart."""
    return shutil.copytree(source, folder, copy_function=os.link)


def data_files(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"{PARTITION_COLUMN}=*/*.parquet"))


def back_to_parquet(folder: Path) -> None:
    """Removes what a conversion added to a folder whose files it kept."""
    for name in ("_delta_log", "metadata", ".lakeshift"):
        shutil.rmtree(folder / name, ignore_errors=True)
