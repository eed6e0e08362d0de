"""Writes a Delta log over an Iceberg table's live files, as the delta-iceberg jar would."""

import json
import uuid
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pyiceberg.manifest import DataFile
from pyiceberg.table import StaticTable
from pyiceberg.transforms import IdentityTransform, TruncateTransform
from pyiceberg.types import DecimalType, IcebergType, ListType, MapType, StructType

from warehouse.errors import SqlError
from warehouse.spark import Spark
from warehouse.statements import now_ms

Json = dict[str, Any]


def write_delta_log(spark: Spark, folder: Path) -> None:
    iceberg = spark.jvm.org.apache.iceberg
    loaded = iceberg.hadoop.HadoopTables(spark.java_session.sessionState().newHadoopConf()).load(str(folder))
    table = StaticTable.from_metadata(loaded.operations().current().metadataFileLocation())
    tasks = list(table.scan().plan_files())
    _check(table, any(task.delete_files for task in tasks))

    schema = json.loads(iceberg.spark.SparkSchemaUtil.convert(loaded.schema()).json())
    _map_columns_by_id(schema, table.schema().as_struct())
    metadata = {
        "id": str(uuid.uuid4()),
        "format": {"provider": "parquet", "options": {}},
        "schemaString": json.dumps(schema),
        "partitionColumns": list(_identity_partitions(table)),
        "configuration": {
            "delta.columnMapping.mode": "id",
            "delta.columnMapping.maxColumnId": str(table.metadata.last_column_id),
        },
        "createdTime": now_ms(),
    }
    protocol = {"minReaderVersion": 2, "minWriterVersion": 5}
    if '"timestamp_ntz"' in metadata["schemaString"]:
        features = ["columnMapping", "timestampNtz"]
        protocol = {"minReaderVersion": 3, "minWriterVersion": 7}
        protocol |= {"readerFeatures": features, "writerFeatures": features}
    actions = [
        {"commitInfo": {"timestamp": now_ms(), "operation": "CONVERT", "operationParameters": {}}},
        {"protocol": protocol},
        {"metaData": metadata},
        *({"add": _add(spark, table, folder, task.file)} for task in tasks),
    ]
    (folder / "_delta_log").mkdir()
    (folder / "_delta_log" / f"{0:020}.json").write_text("".join(json.dumps(line) + "\n" for line in actions))


def _check(table: StaticTable, has_deletes: bool) -> None:
    if len(table.specs()) > 1:
        raise SqlError("Source iceberg table has undergone partition evolution", "0A000")
    if has_deletes:
        raise SqlError("Cannot support convert Iceberg table with row-level deletes.", "0A000")
    for part in table.spec().fields:
        source = table.schema().find_type(part.source_id)
        if isinstance(part.transform, TruncateTransform) and isinstance(source, DecimalType):
            raise SqlError(
                f"Unsupported partition transform expression: {part.transform} of a decimal", "0A000"
            )


def _map_columns_by_id(spark_type: Json, iceberg_type: IcebergType) -> None:
    if isinstance(iceberg_type, StructType):
        for field, source in zip(spark_type["fields"], iceberg_type.fields, strict=True):
            field["metadata"]["delta.columnMapping.id"] = source.field_id
            field["metadata"]["delta.columnMapping.physicalName"] = source.name
            _map_columns_by_id(field["type"], source.field_type)
    elif isinstance(iceberg_type, ListType):
        _map_columns_by_id(spark_type["elementType"], iceberg_type.element_type)
    elif isinstance(iceberg_type, MapType):
        _map_columns_by_id(spark_type["keyType"], iceberg_type.key_type)
        _map_columns_by_id(spark_type["valueType"], iceberg_type.value_type)


def _identity_partitions(table: StaticTable) -> dict[str, int]:
    """Each plain partition column, with its place in a file's partition record."""
    return {
        table.schema().find_column_name(part.source_id): position
        for position, part in enumerate(table.spec().fields)
        if isinstance(part.transform, IdentityTransform)
    }


def _add(spark: Spark, table: StaticTable, folder: Path, file: DataFile) -> Json:
    path, values = spark.local_path(file.file_path), {}
    for column, position in _identity_partitions(table).items():
        value, source = file.partition[position], table.schema().find_type(column)
        values[column] = None if value is None else IdentityTransform().to_human_string(source, value)
    return {
        "path": quote(str(path.relative_to(folder))) if path.is_relative_to(folder) else path.as_uri(),
        "partitionValues": values,
        "size": file.file_size_in_bytes,
        "modificationTime": now_ms(),
        "dataChange": True,
        "stats": json.dumps({"numRecords": file.record_count}),
    }
