"""Generates the data, and times each conversion beside its peer. tests/benchmarks/run starts this."""

import argparse
import os
import platform
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from benchmarks import conversions, rewrite, store
from benchmarks.measure import NO_CLOUD, Figure, Lakeshift
from benchmarks.tables import small_files

FILES = 10_000
BENCHMARKS = {
    "parquet": conversions.from_parquet,
    "formats": conversions.between_formats,
    "store": store.in_a_bucket,
    "scale": conversions.at_scale,
    "rewrite": rewrite.rewrites,
}
PEERS = ["deltalake", "pyiceberg", "pyspark", "duckdb"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=BENCHMARKS)
    chosen = parser.parse_args().only or BENCHMARKS
    os.environ.update(NO_CLOUD)
    print(f"{os.cpu_count()} cores, {platform.platform()}, load {os.getloadavg()[0]:.1f}")
    print(", ".join(f"{peer} {version(peer)}" for peer in PEERS), Figure.HEADING, sep="\n\n", flush=True)
    missed = 0
    with tempfile.TemporaryDirectory(prefix="lakeshift-benchmarks-") as root:
        table = small_files(Path(root).resolve() / "table", FILES)
        for name in chosen:
            with tempfile.TemporaryDirectory(dir=table.parent) as scratch:
                for figure in BENCHMARKS[name](Lakeshift(Path(scratch, "home")), table, Path(scratch)):
                    print(figure, flush=True)
                    missed += not figure.is_met
    if missed:
        sys.exit(f"\nTargets missed: {missed}")


if __name__ == "__main__":
    main()
