"""The same table on MinIO, with a delay on each request."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from benchmarks.distance import at_a_distance
from benchmarks.measure import Figure, Lakeshift, median_run, settle
from benchmarks.readers import check_delta, check_iceberg
from benchmarks.tables import data_files
from stores.buckets import Bucket
from stores.servers import minio

DELAY_SECONDS, MAX_REQUESTS_PER_FILE, MAX_SLOWING, ROUNDS = 0.02, 1.2, 2, 3
# As many as `formats::work` keeps in flight.
REQUESTS_AT_ONCE = 32


def in_a_bucket(lakeshift: Lakeshift, table: Path, scratch: Path) -> Iterator[Figure]:
    files = data_files(table)
    # One round trip for each file's footer.
    floor = len(files) * DELAY_SECONDS / REQUESTS_AT_ONCE
    with minio(scratch) as endpoint, at_a_distance(endpoint, DELAY_SECONDS) as distance:
        bucket = Bucket(endpoint)
        with ThreadPoolExecutor(4) as pool:
            list(
                pool.map(
                    lambda file: bucket.put(f"orders/{file.relative_to(table)}", file.read_bytes()), files
                )
            )
        url = f"{bucket.url}/orders"
        near = replace(lakeshift, env=bucket.env)
        far = replace(lakeshift, env=bucket.env | {"AWS_ENDPOINT_URL": distance.address})
        for target, check in [
            ("Delta", lambda: check_delta(url, len(files), bucket.storage_options)),
            ("Iceberg", lambda: check_iceberg(url, len(files), bucket.iceberg_properties)),
        ]:
            runs, distance.requests = [], 0
            for _ in range(ROUNDS):
                settle()
                runs.append(far("convert", url, "--to", target.lower()))
                check()
                near("undo", runs[-1].answer["operation_id"])
            run, per_file = median_run(runs), distance.requests / ROUNDS / len(files)
            yield Figure(
                f"Parquet to {target} on MinIO, {DELAY_SECONDS * 1000:.0f} ms away",
                f"{run.seconds:.1f} s, {per_file:.2f} requests a file",
                f"{REQUESTS_AT_ONCE} at once allow {floor:.2f} s, so {run.seconds / floor:.1f} times that",
                f"At most {MAX_REQUESTS_PER_FILE} requests a file, and {MAX_SLOWING} times",
                per_file <= MAX_REQUESTS_PER_FILE and run.seconds <= MAX_SLOWING * floor,
            )
