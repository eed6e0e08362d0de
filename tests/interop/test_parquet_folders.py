"""A plain folder has no list of its files, so what lies in it decides what its rows are."""

import json

import pyarrow.dataset
import pytest

from support.files import write_file
from support.readers import records
from support.samples import ALL_ORDERS, LATER_ORDERS, ORDERS
from support.writers import write_table

TARGETS = pytest.mark.parametrize("to", ["delta", "iceberg", "hudi"])


@TARGETS
def test_hidden_files_and_markers_are_not_rows(table, to):
    write_file(table / "part-0.parquet", ORDERS)
    for name in ["_temporary/0/part-1.parquet", ".staging/part-2.parquet", "_part-3.parquet", "_metadata"]:
        write_file(table / name, LATER_ORDERS)
    (table / "_SUCCESS").touch()
    (table / ".part-0.parquet.crc").write_bytes(b"crc")

    table.assert_carried(to, ORDERS)


@TARGETS
def test_a_file_without_an_extension_is_found_by_its_content(table, to):
    write_file(table / "part-0.parquet", ORDERS)
    write_file(table / "000000_0", LATER_ORDERS)

    table.assert_carried(to, ALL_ORDERS)


@TARGETS
def test_only_the_files_that_a_spark_stream_committed_are_rows(table, to):
    committed = write_file(table / "part-0.parquet", ORDERS)
    write_file(table / "part-0-retried.parquet", ORDERS)
    entry = {"path": committed.as_uri(), "size": committed.stat().st_size, "isDir": False, "action": "add"}
    (table / "_spark_metadata").mkdir()
    (table / "_spark_metadata/0").write_text(f"v1\n{json.dumps(entry)}")

    table.assert_carried(to, ORDERS)


@pytest.mark.parametrize("source", ["delta", "iceberg", "hudi"])
def test_a_reader_of_every_visible_file_sees_only_the_rows(table, source):
    write_table(table.path, source, ORDERS, ["region"])

    table.convert("parquet")

    assert {path.name for path in table.path.iterdir()} == {".lakeshift", "region=north", "region=south"}
    assert records(pyarrow.dataset.dataset(table.path, partitioning="hive").to_table()) == records(ORDERS)
