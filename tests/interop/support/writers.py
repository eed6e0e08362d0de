"""Writes tables with pyarrow, deltalake and pyiceberg, and Hudi tables by hand."""

import uuid
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from deltalake import write_deltalake
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.io.pyarrow import _pyarrow_to_schema_without_ids
from pyiceberg.partitioning import PartitionField, PartitionSpec
from pyiceberg.schema import assign_fresh_schema_ids
from pyiceberg.transforms import IdentityTransform

from support.files import by_partition, write_file
from support.hudi_by_hand import append_hudi
from support.readers import iceberg_metadata_file


def with_field_ids(rows, **ids):
    fields = [
        field.with_metadata({"PARQUET:field_id": str(ids[field.name])}) if field.name in ids else field
        for field in rows.schema
    ]
    return pa.table(rows.columns, schema=pa.schema(fields))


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


@contextmanager
def committing_by_path(folder):
    """Yields the table, and afterwards names its newest metadata as a writer without a catalog would."""
    iceberg = register_iceberg(folder)
    yield iceberg
    hint = folder / "metadata/version-hint.text"
    hint.write_text(str(int(hint.read_text()) + 1))
    Path(iceberg.metadata_location.removeprefix("file://")).rename(iceberg_metadata_file(folder))
    for superseded in folder.glob("metadata/0*.metadata.json"):
        superseded.unlink()


def append_iceberg(folder, rows, partition_by=()):
    """Commits through a catalog, and so leaves any version hint behind."""
    if not any(folder.glob("metadata/*.metadata.json")):
        return create_iceberg(folder, rows, identity(*partition_by))
    table = register_iceberg(folder)
    table.append(rows)
    return table


APPEND = {"delta": append_delta, "iceberg": append_iceberg, "hudi": append_hudi, "parquet": append_parquet}


def write_table(folder, table_format, rows, partition_by=()):
    """Two commits, so that there are several files and some history."""
    half = (rows.num_rows + 1) // 2
    # Copies, because deltalake aborts on some slices of nested columns.
    for positions in (range(half), range(half, rows.num_rows)):
        APPEND[table_format](folder, rows.take(list(positions)), partition_by)
