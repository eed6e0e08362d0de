"""Assembles the Iceberg tables that pyiceberg cannot write, from its manifest writers."""

import json
import struct
import uuid

import pyarrow as pa
from pyiceberg.avro.file import AvroOutputFile
from pyiceberg.io.pyarrow import PyArrowFileIO, schema_to_pyarrow
from pyiceberg.manifest import (
    DataFile,
    DataFileContent,
    FileFormat,
    ManifestContent,
    ManifestEntry,
    ManifestEntryStatus,
    ManifestWriterV2,
    write_manifest_list,
)
from pyiceberg.schema import Schema
from pyiceberg.typedef import Record

from support.delta_by_hand import framed_bitmap
from support.files import write_file
from support.writers import iceberg_schema, identity, partition_spec, with_field_ids

DELETED_PATH_ID, DELETED_POSITION_ID, ROW_POSITION_ID = 2147483546, 2147483545, 2147483645


class AnyManifestWriter(ManifestWriterV2):
    """pyiceberg's own writer lists only data files, and only for format version 2."""

    version = 2
    kind = ManifestContent.DATA

    def content(self):
        return self.kind

    def new_writer(self):
        # The specification makes `equality_ids` a list of int, where pyiceberg has long.
        declared = self._with_partition(self.version).model_dump_json()
        equality_id = '"element-id":136,"element":'
        schema = Schema.model_validate_json(declared.replace(f'{equality_id}"long"', f'{equality_id}"int"'))
        header = self._meta | {"content": self.kind.name.lower()}
        return AvroOutputFile(self._output_file, schema, "manifest_entry", metadata=header)


class HandMadeIceberg:
    """A table in Hadoop's layout. Each commit takes the next sequence number."""

    def __init__(self, folder, like, partition_by=(), version=2):
        self.folder, self.version = folder, version
        self.schemas = [iceberg_schema(like)]
        # Spec 0 is unpartitioned, for deletes that apply to every partition.
        self.specs = [partition_spec(self.schemas[0], {})]
        if partition_by:
            self.specs.append(partition_spec(self.schemas[0], identity(*partition_by), spec_id=1))
        self.manifests, self.snapshots = [], []

    def data(self, rows, partition=(), **fields):
        schema = schema_to_pyarrow(self.schemas[-1].select(*rows.column_names))
        return self.file(rows.select(schema.names).cast(schema), partition, **fields)

    def equality_deletes(self, keys, partition=()):
        ids = [self.schemas[-1].find_field(name).field_id for name in keys.column_names]
        return self.data(keys, partition, content=DataFileContent.EQUALITY_DELETES, equality_ids=ids)

    def position_deletes(self, *targets):
        """Each target is a data file and the positions to delete from it."""
        pairs = sorted((file.file_path, position) for file, positions in targets for position in positions)
        schema = pa.schema([pa.field("file_path", pa.string(), False), pa.field("pos", pa.int64(), False)])
        rows = pa.table(list(zip(*pairs, strict=True)), schema=schema)
        rows = with_field_ids(rows, file_path=DELETED_PATH_ID, pos=DELETED_POSITION_ID)
        return self.file(rows, targets[0][0].partition, content=DataFileContent.POSITION_DELETES)

    def deletion_vector(self, file, positions):
        blob = framed_bitmap(positions)
        description = {
            "type": "deletion-vector-v1",
            "fields": [ROW_POSITION_ID],
            "snapshot-id": -1,
            "sequence-number": -1,
            "offset": 4,
            "length": len(blob),
            "properties": {"referenced-data-file": file.file_path, "cardinality": str(len(positions))},
        }
        footer = json.dumps({"blobs": [description]}).encode()
        path = self.folder / "data" / f"{uuid.uuid4()}.puffin"
        path.write_bytes(b"PFA1" + blob + b"PFA1" + footer + struct.pack("<II", len(footer), 0) + b"PFA1")
        return self._describe(
            path,
            len(positions),
            file.partition,
            content=DataFileContent.POSITION_DELETES,
            file_format=FileFormat.PUFFIN,
            referenced_data_file=file.file_path,
            content_offset=4,
            content_size_in_bytes=len(blob),
        )

    def file(self, rows, partition=(), path=None, **fields):
        """Writes `rows` as they are. The entry has no column metrics, all of which are optional."""
        path = write_file(path or self.folder / "data" / f"{uuid.uuid4()}.parquet", rows)
        return self._describe(path, rows.num_rows, partition, **fields)

    def commit(self, *files, **metadata):
        number = len(self.snapshots) + 1
        (self.folder / "metadata").mkdir(parents=True, exist_ok=True)
        self.manifests += [self._manifest(file, number) for file in files]
        listing = self._output(f"snap-{number}.avro")
        with write_manifest_list(2, listing, number, number - 1 or None, number, "deflate") as writer:
            writer.add_manifests(self.manifests)
        snapshot = {"snapshot-id": number, "sequence-number": number, "timestamp-ms": number}
        self.snapshots.append(
            snapshot | {"manifest-list": listing.location, "summary": {"operation": "overwrite"}}
        )
        document = json.dumps(self._metadata(number) | metadata)
        (self.folder / "metadata" / f"v{number}.metadata.json").write_text(document)
        (self.folder / "metadata" / "version-hint.text").write_text(str(number))

    def _describe(self, path, row_count, partition, **fields):
        entry = {
            "content": DataFileContent.DATA,
            "file_path": str(path),
            "file_format": FileFormat.PARQUET,
            "partition": Record(*partition),
            "record_count": row_count,
            "file_size_in_bytes": path.stat().st_size,
        }
        return DataFile.from_args(_table_format_version=self.version, **entry | fields)

    def _output(self, name):
        return PyArrowFileIO().new_output(str(self.folder / "metadata" / name))

    def _manifest(self, file, number):
        spec = self.specs[-1 if len(file.partition) else 0]
        writer = AnyManifestWriter(
            spec, self.schemas[-1], self._output(f"{uuid.uuid4()}.avro"), number, "deflate"
        )
        writer.version = self.version
        writer.kind = ManifestContent.DELETES if file.content else ManifestContent.DATA
        with writer:
            added = ManifestEntryStatus.ADDED
            writer.add_entry(ManifestEntry.from_args(status=added, snapshot_id=number, data_file=file))
        manifest = writer.to_manifest_file()
        manifest.sequence_number = manifest.min_sequence_number = number
        return manifest

    def _metadata(self, number):
        return {
            "format-version": self.version,
            "table-uuid": str(uuid.UUID(int=1)),
            "location": str(self.folder),
            "last-sequence-number": number,
            "last-updated-ms": number,
            "last-column-id": max(schema.highest_field_id for schema in self.schemas),
            "schemas": [json.loads(schema.model_dump_json()) for schema in self.schemas],
            "current-schema-id": self.schemas[-1].schema_id,
            "partition-specs": [json.loads(spec.model_dump_json()) for spec in self.specs],
            "default-spec-id": self.specs[-1].spec_id,
            "last-partition-id": self.specs[-1].last_assigned_field_id,
            "sort-orders": [{"order-id": 0, "fields": []}],
            "default-sort-order-id": 0,
            "snapshots": self.snapshots,
            "current-snapshot-id": number,
        } | ({"next-row-id": 0} if self.version == 3 else {})
