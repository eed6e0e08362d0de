"""Parquet files, and the Hive-style folders that hold them."""

from urllib.parse import quote

import pyarrow.parquet as pq

HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


def write_file(path, rows, **options):
    """One Parquet file without Arrow's own schema, as engines other than Arrow write them."""
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(rows, path, **{"store_schema": False} | options)
    return path


def hive_folder(name, value):
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return f"{name}={HIVE_NULL if value is None else quote(text, safe=' +')}"


def by_partition(rows, partition_by):
    """Each Hive-style folder, with its rows."""
    groups = {}
    for position, row in enumerate(rows.select(partition_by).to_pylist() or [{}] * rows.num_rows):
        groups.setdefault("/".join(hive_folder(*pair) for pair in row.items()), []).append(position)
    return [(partition, rows.take(positions)) for partition, positions in groups.items()]
