"""Outside readers judge each timed result: a fast conversion that is wrong or has no statistics fails."""

from pathlib import Path

import pyarrow as pa
from deltalake import DeltaTable
from pyiceberg.table import StaticTable

from benchmarks.measure import expect
from benchmarks.tables import ROWS_PER_FILE


def check_delta(location: Path | str, files: int, storage_options: dict[str, str] | None = None) -> None:
    added = pa.table(DeltaTable(location, storage_options=storage_options).get_add_actions(flatten=True))
    expect(added["num_records"].to_pylist(), [ROWS_PER_FILE] * files, "The list of Delta's row counts")
    expect(added["min.text_4"].null_count, 0, "The number of Delta's files without bounds")


def check_iceberg(location: Path | str, files: int, properties: dict[str, str] | None = None) -> None:
    table = StaticTable.from_metadata(str(location), properties or {})
    column = table.schema().find_field("text_4").field_id
    # One manifest at a time, since pyiceberg would hold gigabytes of entries.
    manifests = table.current_snapshot().manifests(table.io)
    entries = (entry.data_file for manifest in manifests for entry in manifest.fetch_manifest_entry(table.io))
    sound = sum(file.record_count == ROWS_PER_FILE and column in file.lower_bounds for file in entries)
    expect(sound, files, "The number of Iceberg's files with their rows and bounds")
