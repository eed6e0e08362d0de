"""Writes tables with pyarrow, deltalake and pyiceberg."""

import uuid
from urllib.parse import quote

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import write_deltalake
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.io.pyarrow import _pyarrow_to_schema_without_ids
from pyiceberg.partitioning import PartitionField, PartitionSpec
from pyiceberg.schema import assign_fresh_schema_ids
from pyiceberg.transforms import IdentityTransform

from support.readers import iceberg_metadata_file

HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


def write_file(path, rows, **options):
    """One Parquet file without Arrow's own schema, as engines other than Arrow write them."""
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(rows, path, **{"store_schema": False} | options)
    return path


def with_field_ids(rows, **ids):
    fields = [
        field.with_metadata({"PARQUET:field_id": str(ids[field.name])}) if field.name in ids else field
        for field in rows.schema
    ]
    return pa.table(rows.columns, schema=pa.schema(fields))


def hive_folder(name, value):
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return f"{name}={HIVE_NULL if value is None else quote(text, safe=' +')}"


def by_partition(rows, partition_by):
    """Each Hive-style folder, with its rows."""
    groups = {}
    for position, row in enumerate(rows.select(partition_by).to_pylist() or [{}] * rows.num_rows):
        groups.setdefault("/".join(hive_folder(*pair) for pair in row.items()), []).append(position)
    return [(partition, rows.take(positions)) for partition, positions in groups.items()]


def append_parquet(folder, rows, partition_by=()):
    for partition, part in by_partition(rows, partition_by):
        write_file(folder / partition / f"part-{uuid.uuid4()}.parquet", part.drop_columns(list(partition_by)))


def append_delta(folder, rows, partition_by=(), **options):
    write_deltalake(folder, rows, mode="append", partition_by=list(partition_by) or None, **options)


def new_catalog():
    catalog = SqlCatalog("tests", uri="sqlite://")
    catalog.create_namespace("lake")
    return catalog


def iceberg_schema(rows):
    return assign_fresh_schema_ids(_pyarrow_to_schema_without_ids(rows.schema))


def partition_spec(schema, transforms, spec_id=0):
    """`transforms` maps each source column to its transform."""
    fields = [
        PartitionField(
            schema.find_field(column).field_id,
            1000 + position,
            transform,
            column if transform == IdentityTransform() else f"{column}_{position}",
        )
        for position, (column, transform) in enumerate(transforms.items())
    ]
    return PartitionSpec(*fields, spec_id=spec_id)


def identity(*columns):
    return dict.fromkeys(columns, IdentityTransform())


def create_iceberg(folder, rows, transforms=None, **options):
    """A catalog's table, whose folder has no version hint."""
    schema = iceberg_schema(rows)
    spec = partition_spec(schema, transforms or {})
    table = new_catalog().create_table("lake.t", schema, str(folder), spec, **options)
    if rows.num_rows:
        table.append(rows)
    return table


def register_iceberg(folder):
    return new_catalog().register_table("lake.t", str(iceberg_metadata_file(folder)))


def append_iceberg(folder, rows, partition_by=()):
    """Commits through a catalog, and so leaves any version hint behind."""
    if not any(folder.glob("metadata/*.metadata.json")):
        return create_iceberg(folder, rows, identity(*partition_by))
    table = register_iceberg(folder)
    table.append(rows)
    return table


APPEND = {"delta": append_delta, "iceberg": append_iceberg, "parquet": append_parquet}


def write_table(folder, table_format, rows, partition_by=()):
    """Two commits, so that there are several files and some history."""
    half = (rows.num_rows + 1) // 2
    # Copies, because deltalake aborts on some slices of nested columns.
    for positions in (range(half), range(half, rows.num_rows)):
        APPEND[table_format](folder, rows.take(list(positions)), partition_by)
