"""Assembles copy-on-write Hudi tables of version 6, as no Python library can write Hudi."""

import json
import uuid
from itertools import count

import pyarrow as pa

from support.files import by_partition, write_file
from support.readers import HUDI_META_COLUMNS, hudi_properties

FIRST_INSTANT = 20240101000000000
AVRO_TYPES = {
    pa.bool_(): "boolean",
    pa.int32(): "int",
    pa.int64(): "long",
    pa.float32(): "float",
    pa.float64(): "double",
    pa.string(): "string",
    pa.binary(): "bytes",
    pa.date32(): {"type": "int", "logicalType": "date"},
}


def avro_type(kind, numbers):
    if pa.types.is_struct(kind):
        fields = [avro_field(field, numbers) for field in kind]
        return {"type": "record", "name": f"record_{next(numbers)}", "fields": fields}
    if pa.types.is_map(kind):
        return {"type": "map", "values": ["null", avro_type(kind.item_type, numbers)]}
    if pa.types.is_list(kind):
        return {"type": "array", "items": ["null", avro_type(kind.value_type, numbers)]}
    if pa.types.is_decimal(kind):
        fixed = {"type": "fixed", "name": f"fixed_{next(numbers)}", "size": decimal_bytes(kind.precision)}
        return fixed | {"logicalType": "decimal", "precision": kind.precision, "scale": kind.scale}
    if pa.types.is_timestamp(kind):
        unit = {"ms": "millis", "us": "micros"}[kind.unit]
        return {"type": "long", "logicalType": f"{'' if kind.tz else 'local-'}timestamp-{unit}"}
    return AVRO_TYPES[kind]


def avro_field(field, numbers):
    kind = avro_type(field.type, numbers)
    return {"name": field.name} | (
        {"type": ["null", kind], "default": None} if field.nullable else {"type": kind}
    )


def avro_schema(schema):
    return avro_type(pa.struct(schema), count())


def decimal_bytes(precision):
    return (10**precision - 1).bit_length() // 8 + 1


class HandMadeHudi:
    """Files are named after the next instant, and belong to the table once `commit` completes it."""

    def __init__(self, folder, like, partition_by=(), key=None, **properties):
        """Opens the table if there is one. `properties` are those under `hoodie.`, with `_` for a dot."""
        self.folder, self.partition_by, self.key = folder, partition_by, key
        self.schema = avro_schema(like.schema)
        self.timeline = folder / ".hoodie"
        begun = [int(path.name.split(".")[0]) for path in self.timeline.glob("*.requested")]
        self.instant = max(begun, default=FIRST_INSTANT) + 1
        if not (self.timeline / "hoodie.properties").exists():
            self._create(properties)
        self.has_meta_columns = hudi_properties(folder).get("hoodie.populate.meta.fields") != "false"

    def insert(self, rows):
        """Writes a new file group in each of the rows' partitions."""
        return [self.file(part, partition) for partition, part in by_partition(rows, self.partition_by)]

    def file(self, rows, partition="", replacing=None, **options):
        """Writes a base file: the first of its group, or the version after `replacing`."""
        file_id = replacing["fileId"] if replacing else f"{uuid.uuid4()}-0"
        partition = replacing["partitionPath"] if replacing else partition
        name = f"{file_id}_0-1-2_{self.instant}.parquet"
        stored = self._stamped(rows, partition, name) if self.has_meta_columns else rows
        path = write_file(self.folder / partition / name, stored, **options)
        marker = path.with_name(".hoodie_partition_metadata")
        if not marker.exists():
            marker.write_text(f"commitTime={self.instant}\npartitionDepth={len(self.partition_by)}\n")
        return {
            "fileId": file_id,
            "path": path.relative_to(self.folder).as_posix(),
            "partitionPath": partition,
            "numWrites": rows.num_rows,
            "fileSizeInBytes": path.stat().st_size,
        }

    def begin(self, action="commit"):
        (self.timeline / f"{self.instant}.{action}.requested").touch()
        (self.timeline / f"{self.instant}.{action}.inflight".replace(".commit.", ".")).touch()

    def commit(self, *files, replaced=()):
        """Returns the completed instant's file. With `replaced`, those file groups leave the table."""
        action = "replacecommit" if replaced else "commit"
        document = {
            "partitionToWriteStats": {},
            "partitionToReplaceFileIds": {},
            "compacted": False,
            "operationType": "INSERT_OVERWRITE" if replaced else "UPSERT",
            "extraMetadata": {"schema": json.dumps(self.schema)},
        }
        for file in files:
            document["partitionToWriteStats"].setdefault(file["partitionPath"], []).append(file)
        for file in replaced:
            document["partitionToReplaceFileIds"].setdefault(file["partitionPath"], []).append(file["fileId"])
        self.begin(action)
        completed = self.timeline / f"{self.instant}.{action}"
        completed.write_text(json.dumps(document))
        self.instant += 1
        return completed

    def _create(self, properties):
        generator = ["Nonpartitioned", "Simple", "Complex"][min(len(self.partition_by), 2)]
        settings = {
            "table_name": "t",
            "table_type": "COPY_ON_WRITE",
            "table_version": 6,
            "timeline_layout_version": 1,
            "table_recordkey_fields": self.key,
            "table_partition_fields": ",".join(self.partition_by),
            "table_keygenerator_class": f"org.apache.hudi.keygen.{generator}KeyGenerator",
        } | properties
        lines = [f"hoodie.{name.replace('_', '.')}={value}\n" for name, value in settings.items() if value]
        lines += [
            "hoodie.datasource.write.hive_style_partitioning=true\n",
            "hoodie.datasource.write.partitionpath.urlencode=true\n",
        ]
        self.timeline.mkdir(parents=True, exist_ok=True)
        (self.timeline / "hoodie.properties").write_text("".join(lines))

    def _stamped(self, rows, partition, name):
        numbers = [f"{self.instant}_0_{position}" for position in range(rows.num_rows)]
        keys = [str(key) for key in rows[self.key].to_pylist()] if self.key else numbers
        same = [[str(value)] * rows.num_rows for value in (self.instant, partition, name)]
        meta = zip(HUDI_META_COLUMNS, (same[0], numbers, keys, *same[1:]), strict=True)
        for position, (column, values) in enumerate(meta):
            rows = rows.add_column(position, column, pa.array(values, pa.string()))
        return rows


def append_hudi(folder, rows, partition_by=()):
    """The table has keys that Hudi generated, and so none that a conversion would lose."""
    hudi = HandMadeHudi(folder, rows, partition_by)
    hudi.commit(*hudi.insert(rows))
