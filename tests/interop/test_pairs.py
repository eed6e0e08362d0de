"""The twelve pairs, on the tables that each format's library writes by default."""

from datetime import date

import pyarrow as pa
import pytest
from deltalake import DeltaTable

from support.files import write_file
from support.hudi_by_hand import append_hudi
from support.readers import READERS, assert_reads, open_iceberg
from support.samples import (
    ALL_ORDERS,
    ALL_TYPES,
    HUDI_TYPES,
    LATER_ORDERS,
    ORDERS,
    rows_of,
    together,
    with_ids,
)
from support.table import FORMATS, PAIRS, PAIRS_WITHOUT_HUDI, SOME_PAIRS, data_digests, unchanged
from support.writers import APPEND, append_delta, create_iceberg, write_table

LAYOUTS = pytest.mark.parametrize("partition_by", [(), ("region",)], ids=["flat", "partitioned"])


def partition_columns(folder, table_format):
    if table_format == "delta":
        return DeltaTable(folder).metadata().partition_columns
    if table_format == "iceberg":
        iceberg = open_iceberg(folder)
        return [iceberg.schema().find_column_name(field.source_id) for field in iceberg.spec().fields]
    return list({path.name.split("=")[0] for path in folder.glob("*=*")})


@LAYOUTS
@pytest.mark.parametrize(("source", "to"), [*PAIRS_WITHOUT_HUDI, ("hudi", "delta"), ("hudi", "iceberg")])
def test_every_type_is_carried_without_rewriting_a_file(table, source, to, partition_by):
    write_table(table.path, source, ALL_TYPES, partition_by)
    before = data_digests(table.path)

    with table.converted(to, ALL_TYPES) as result:
        assert (result["source_format"], result["destination_format"]) == (source.upper(), to.upper())
        assert result["strategy_used"] == "metadata"
        assert data_digests(table.path) == before
        assert partition_columns(table.path, to) == list(partition_by)


@pytest.mark.parametrize(("source", "to"), PAIRS)
def test_a_requested_rewrite_carries_every_type(table, source, to):
    rows = HUDI_TYPES if to == "hudi" else ALL_TYPES
    write_table(table.path, source, rows, ["region"])
    before = data_digests(table.path)

    with table.converted(to, rows, "--rewrite") as result:
        assert result["strategy_used"] == "rewrite"
        assert result["impact"]["files_rewritten"] == len(before)
        assert result["verification"]["rows_checksummed"] == ALL_TYPES.num_rows


@pytest.mark.parametrize(("source", "to"), [pair for pair in PAIRS if pair[1] in ("delta", "iceberg")])
def test_columns_get_the_types_that_the_target_library_would_choose(table, neighbour, source, to):
    write_table(table.path, source, ALL_TYPES)
    write_table(neighbour.path, to, ALL_TYPES)
    table.convert(to)

    def schema(folder):
        found = READERS[to](folder).read().schema
        return [f"{field.name}: {field.type}".replace("large_", "") for field in found]

    assert schema(table.path) == schema(neighbour.path)


@LAYOUTS
@pytest.mark.parametrize(("source", "to"), [*PAIRS_WITHOUT_HUDI, ("hudi", "delta"), ("hudi", "iceberg")])
def test_the_target_library_can_append_to_the_result(table, source, to, partition_by):
    write_table(table.path, source, ALL_TYPES, partition_by)
    table.convert(to)
    more = with_ids(ALL_TYPES, [5, 6, 7, 8])

    appended = APPEND[to](table.path, more, partition_by)

    if to == "iceberg":
        # The catalog now owns the pointer, and the hint is stale.
        (table / "metadata/version-hint.text").unlink()
        for superseded in table.path.glob("metadata/v*.metadata.json"):
            superseded.unlink()
        assert len(appended.snapshots()) == 2
    assert_reads(table.path, to, together(ALL_TYPES, more))


def test_deltalake_can_delete_compact_and_checkpoint_the_result(table):
    write_table(table.path, "parquet", ALL_ORDERS, ["region"])
    table.convert("delta")

    delta = DeltaTable(table.path)
    delta.delete("id > 4")
    delta.optimize.compact()
    delta.create_checkpoint()
    delta.vacuum(retention_hours=0, enforce_retention_duration=False, dry_run=False)

    table.assert_is("delta", ORDERS)


@pytest.mark.parametrize("source", FORMATS)
def test_a_table_already_in_the_format_is_left_alone(table, source):
    write_table(table.path, source, ORDERS)

    with unchanged(table.path):
        answer = table.attempt(source).expect(0)

    assert (answer.result["status"], answer.result["outcome"]) == ("skipped", "already")


@pytest.mark.parametrize(("source", "to"), PAIRS)
def test_a_table_without_rows_keeps_its_columns(table, source, to):
    empty = rows_of(day=[date.min], tags=[["a"]]).slice(0, 0)
    create = {
        "delta": append_delta,
        "iceberg": create_iceberg,
        "hudi": append_hudi,
        "parquet": lambda folder, rows: write_file(folder / "part-0.parquet", rows),
    }
    create[source](table.path, empty)

    table.assert_carried(to, empty)


@pytest.mark.parametrize(("source", "to"), SOME_PAIRS)
def test_a_folder_name_with_awkward_characters_works(table, source, to):
    table.path = table.path.with_name("läke 100% (it's+here)")
    write_table(table.path, source, LATER_ORDERS)

    table.assert_carried(to, LATER_ORDERS)


@pytest.mark.parametrize("codec", ["none", "snappy", "gzip", "brotli", "lz4", "zstd"])
def test_files_in_every_codec_can_be_rewritten(table, codec):
    rows = rows_of(name=pa.array(["a", "b", "a"]))
    write_file(table / "part-0.parquet", rows, compression=codec, data_page_version="2.0")

    table.assert_carried("delta", rows, "--rewrite")
