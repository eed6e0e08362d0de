"""Assembles the Delta logs that deltalake cannot write."""

import base64
import json
import struct
import uuid
import zlib
from urllib.parse import quote

from pyroaring import BitMap64

from support.files import write_file

READER_FEATURES = {
    "catalogManaged",
    "columnMapping",
    "deletionVectors",
    "timestampNtz",
    "typeWidening",
    "typeWidening-preview",
    "v2Checkpoint",
    "vacuumProtocolCheck",
    "variantShredding",
    "variantType",
}


def column(name, kind, metadata=None, nullable=True):
    return {"name": name, "type": kind, "nullable": nullable, "metadata": metadata or {}}


def mapped(name, kind, field_id, physical_name):
    metadata = {"delta.columnMapping.id": field_id, "delta.columnMapping.physicalName": physical_name}
    return column(name, kind, metadata)


def struct_of(*columns):
    return {"type": "struct", "fields": list(columns)}


ID = column("id", "long")
ORDER_COLUMNS = [ID, column("region", "string"), column("amount", "long")]


def protocol(*features, unknown_reader_features=()):
    readers = [*(name for name in features if name in READER_FEATURES), *unknown_reader_features]
    action = {"minReaderVersion": 1, "minWriterVersion": 2}
    if features or readers:
        action |= {"minWriterVersion": 7, "writerFeatures": [*features, *unknown_reader_features]}
    if readers:
        action |= {"minReaderVersion": 3, "readerFeatures": readers}
    return {"protocol": action}


def metadata(columns, partition_by=(), configuration=None):
    action = {
        "id": str(uuid.UUID(int=1)),
        "format": {"provider": "parquet", "options": {}},
        "schemaString": json.dumps(struct_of(*columns)),
        "partitionColumns": list(partition_by),
        "configuration": configuration or {},
        "createdTime": 0,
    }
    return {"metaData": action}


def column_mapping(mode, highest_id):
    return {"delta.columnMapping.mode": mode, "delta.columnMapping.maxColumnId": str(highest_id)}


def add(folder, name, rows, **fields):
    """Writes a data file and returns its action. `fields` replace those of the action."""
    action = {
        "path": quote(name, safe="/="),
        "partitionValues": {},
        "size": write_file(folder / name, rows).stat().st_size,
        "modificationTime": 0,
        "dataChange": True,
        "stats": json.dumps({"numRecords": rows.num_rows}),
    }
    return {"add": action | fields}


def commit(folder, *actions):
    log = folder / "_delta_log"
    log.mkdir(parents=True, exist_ok=True)
    version = len(list(log.glob("*.json")))
    (log / f"{version:020}.json").write_text("".join(json.dumps(action) + "\n" for action in actions))


def replace_vector(added, vector):
    """The two actions that give an added file a new deletion vector."""
    kept = {name: value for name, value in added["add"].items() if name in ("path", "deletionVector")}
    removed = {"remove": kept | {"dataChange": True, "deletionTimestamp": 0}}
    return removed, {"add": added["add"] | {"deletionVector": vector}}


def z85(data):
    """Z85 is Base85 in another alphabet."""
    digits = "0123456789"
    lower, upper = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    alphabets = str.maketrans(
        digits + upper + lower + "!#$%&()*+-;<=>?@^_`{|}~", digits + lower + upper + ".-:+=^!/*?&<>()[]{}@%$#"
    )
    return base64.b85encode(data, pad=True).decode().translate(alphabets)


def bitmap(positions):
    return struct.pack("<I", 1681511377) + BitMap64(positions).serialize()


def framed_bitmap(positions):
    """The framing that Delta's vector files and Iceberg's Puffin blobs share."""
    data = bitmap(positions)
    return struct.pack(">I", len(data)) + data + struct.pack(">I", zlib.crc32(data))


def inline_vector(positions):
    data = bitmap(positions)
    return {
        "storageType": "i",
        "pathOrInlineDv": z85(data),
        "sizeInBytes": len(data),
        "cardinality": len(positions),
    }


def vector_file(folder, positions):
    name = uuid.uuid4()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"deletion_vector_{name}.bin").write_bytes(b"\x01" + framed_bitmap(positions))
    return inline_vector(positions) | {"storageType": "u", "pathOrInlineDv": z85(name.bytes), "offset": 1}
