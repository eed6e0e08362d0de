"""Rewriting every row of 2 GB, beside DuckDB copying them with the same compression."""

import os
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb
from deltalake import DeltaTable

from benchmarks.measure import Figure, Lakeshift, expect, timed
from benchmarks.tables import large_files

TOTAL_BYTES, FILES, MAX_MEGABYTES, ROUNDS = 2 * 10**9, (16, 1), 500, 3
# The share of two cores that counts as busy.
BUSY = 0.85


def digest(files: list[str]) -> tuple:
    with duckdb.connect() as database:
        return database.execute("SELECT count(*), sum(hash(t)) FROM read_parquet(?) t", [files]).fetchone()


def duckdb_copies(folder: Path, copy: Path) -> float:
    """Like Lakeshift's, its time includes forcing the copy to the disk."""
    options = "FORMAT parquet, COMPRESSION snappy, PER_THREAD_OUTPUT"

    def run() -> None:
        database.execute(f"COPY (FROM read_parquet('{folder}/*.parquet')) TO '{copy}' ({options})")
        os.sync()

    with duckdb.connect(config={"preserve_insertion_order": False}) as database:
        database.execute("SET enable_progress_bar = false")
        seconds = timed(run)
    shutil.rmtree(copy)
    return seconds


def rewriting(lakeshift: Lakeshift, folder: Path, files: int) -> Figure:
    before = digest([str(file) for file in large_files(folder, files, TOTAL_BYTES).iterdir()])
    peer = partial(duckdb_copies, folder, folder.with_name("copy"))

    def check() -> None:
        expect(digest(DeltaTable(folder).file_uris()), before, "DuckDB's digest of the rewritten rows")

    run, theirs = lakeshift.converts_beside(
        peer, folder, "--to", "delta", "--rewrite", check=check, rounds=ROUNDS
    )
    shutil.rmtree(folder)
    verifying, cores = run.step_seconds("Verify"), run.cpu_seconds / run.seconds
    ours = run.seconds - verifying
    return Figure(
        f"Rewriting 2 GB in {files} file{'s' * (files > 1)}",
        f"{ours:.1f} s, {verifying:.1f} s to verify; {run.megabytes:.0f} MB and {cores:.2f} cores in all",
        f"DuckDB: {theirs:.1f} s",
        f"No slower, under {MAX_MEGABYTES} MB, two cores busy",
        ours <= theirs and run.megabytes < MAX_MEGABYTES and cores >= 2 * BUSY,
    )


def rewrites(lakeshift: Lakeshift, _table: Path, scratch: Path) -> Iterator[Figure]:
    for files in FILES:
        yield rewriting(lakeshift, scratch / "large", files)
