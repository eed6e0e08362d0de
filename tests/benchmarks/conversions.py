"""Conversions that keep their files: 10,000 beside each peer, and 100,000 beside those."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import peers
from benchmarks.measure import Figure, Lakeshift, Run, faster
from benchmarks.readers import check_delta, check_iceberg
from benchmarks.tables import PARTITIONS, back_to_parquet, data_files, linked, multiplied, small_files

GROWTH, MAX_SLOWING, MAX_MEGABYTES = 10, 12, 500


def to_delta(lakeshift: Lakeshift, folder: Path, rounds: int = 5) -> Run:
    files = len(data_files(folder))
    return lakeshift.converts(
        folder, "--to", "delta", check=lambda: check_delta(folder, files), rounds=rounds
    )


def to_iceberg(lakeshift: Lakeshift, folder: Path, rounds: int = 5) -> Run:
    files = len(data_files(folder))
    return lakeshift.converts(
        folder, "--to", "iceberg", check=lambda: check_iceberg(folder, files), rounds=rounds
    )


def from_parquet(lakeshift: Lakeshift, table: Path, scratch: Path) -> Iterator[Figure]:
    folder = linked(table, scratch / "parquet")
    peer, check = (
        partial(peers.deltalake_converts, folder),
        partial(check_delta, folder, len(data_files(folder))),
    )
    ours, theirs = lakeshift.converts_beside(peer, folder, "--to", "delta", check=check, rounds=15)
    yield faster("Parquet to Delta", ours.seconds, "deltalake", theirs, 4)
    back_to_parquet(folder)
    ours = to_iceberg(lakeshift, folder)
    yield faster(
        "Parquet to Iceberg", ours.seconds, "pyiceberg", peers.pyiceberg_adds_files(folder, scratch), 25
    )


def between_formats(lakeshift: Lakeshift, table: Path, scratch: Path) -> Iterator[Figure]:
    """Spark makes each format from the same data files, once it is warm. Its results are our sources."""
    delta, iceberg = linked(table, scratch / "delta"), linked(table, scratch / "iceberg")
    with peers.default_spark(scratch) as spark:
        peers.spark_adds_files(spark, small_files(scratch / "warm_iceberg", PARTITIONS))
        peers.spark_converts_to_delta(spark, small_files(scratch / "warm_delta", PARTITIONS))
        adding, converting = (
            peers.spark_adds_files(spark, iceberg),
            peers.spark_converts_to_delta(spark, delta),
        )
    yield faster("Delta to Iceberg", to_iceberg(lakeshift, delta).seconds, "Spark's `add_files`", adding, 10)
    yield faster(
        "Iceberg to Delta", to_delta(lakeshift, iceberg).seconds, "Spark's `CONVERT TO DELTA`", converting, 10
    )


def at_scale(lakeshift: Lakeshift, table: Path, scratch: Path) -> Iterator[Figure]:
    folders = linked(table, scratch / "small"), multiplied(table, scratch / "large", GROWTH)
    for source, target, convert in [
        ("Parquet", "Delta", to_delta),
        ("Parquet", "Iceberg", to_iceberg),
        ("Delta", "Iceberg", to_iceberg),
        ("Iceberg", "Delta", to_delta),
    ]:
        for folder in folders:
            back_to_parquet(folder)
            if source != "Parquet":
                lakeshift("convert", folder, "--to", source.lower(), "--no-backup")
        small, large = (convert(lakeshift, folder, rounds=3) for folder in folders)
        slowing = large.seconds / small.seconds
        yield Figure(
            f"{source} to {target}, {len(data_files(folders[1])):,} files",
            f"{large.seconds:.2f} s, {large.megabytes:.0f} MB",
            f"A tenth of them: {small.seconds:.2f} s, so {slowing:.1f} times as long",
            f"At most {MAX_SLOWING} times, under {MAX_MEGABYTES} MB",
            slowing <= MAX_SLOWING and large.megabytes < MAX_MEGABYTES,
        )
