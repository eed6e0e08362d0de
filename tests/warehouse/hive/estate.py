"""Makes many tables quickly, by copying one table's files and its entry in the metastore."""

import shutil
import uuid
from pathlib import Path

from warehouse.spark import Spark

IDENTIFIER, STORAGE = 0, 2
FIRST_COMMIT = "_delta_log/00000000000000000000.json"


def copy_table(spark: Spark, schema: str, model: str, names: list[str]) -> None:
    """Each copy lies beside the model, in a folder of its own name."""
    catalog, jvm = spark.external_catalog, spark.jvm
    entry = catalog.getTable(schema, model)
    fields = [entry.productElement(index) for index in range(entry.productArity())]
    storage = [fields[STORAGE].productElement(index) for index in range(fields[STORAGE].productArity())]
    url = jvm.org.apache.hadoop.fs.Path(entry.location())
    folder, parent, database = spark.local_path(url.toString()), url.getParent(), jvm.scala.Some(schema)
    # Py4J spends a round trip on each part of a class's name.
    identifier, path = jvm.org.apache.spark.sql.catalyst.TableIdentifier, jvm.org.apache.hadoop.fs.Path
    some, with_location = jvm.scala.Some, fields[STORAGE].copy
    for name in names:
        fields[IDENTIFIER] = identifier(name, database)
        fields[STORAGE] = with_location(some(path(parent, name).toUri()), *storage[1:])
        catalog.createTable(entry.copy(*fields), False)
        shutil.copytree(folder, folder.with_name(name), dirs_exist_ok=True, ignore=_is_checksum)
        _give_new_id(folder.with_name(name) / FIRST_COMMIT)


def _is_checksum(folder: str, names: list[str]) -> list[str]:
    return [name for name in names if name.endswith(".crc")]


def _give_new_id(commit: Path) -> None:
    if commit.exists():
        before, key, after = commit.read_text().partition('"metaData":{"id":"')
        new_id = str(uuid.uuid4())
        commit.write_text(before + key + new_id + after[len(new_id) :])
