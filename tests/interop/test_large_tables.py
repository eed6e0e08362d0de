"""The shortcuts that only many files, or large ones, take."""

import random

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable

from support.files import write_file
from support.readers import open_iceberg
from support.samples import rows_of


@pytest.mark.parametrize("to", ["delta", "iceberg"])
def test_a_last_file_with_another_schema_is_not_taken_for_the_others(table, to):
    rows = rows_of(amount=list(range(41)), note=[None] * 40 + ["late"])
    for number in range(40):
        write_file(table.path / f"{number:02}.parquet", rows.slice(number, 1).drop_columns("note"))
    write_file(table.path / "40.parquet", rows.slice(40))

    table.assert_carried(to, rows)


def test_a_large_file_is_rewritten_whole_with_dictionaries_where_its_source_had_them(table):
    noise = random.Random(3)
    devices = [noise.randbytes(16).hex() for _ in range(5000)]
    rows = rows_of(device=devices * 2, blob=[noise.randbytes(500) for _ in range(10_000)])
    write_file(table.path / "large.parquet", rows)

    with table.converted("delta", rows, "--rewrite"):
        (rewritten,) = DeltaTable(table.path).file_uris()
        group = pq.read_metadata(rewritten).row_group(0)
        chunks = map(group.column, range(group.num_columns))
        assert {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page} == {"id", "device"}


def test_a_rewritten_file_of_several_row_groups_keeps_each_nested_value_in_its_row(table):
    numbers = pa.array(range(1_100_000))
    pairs = pa.StructArray.from_arrays([pc.negate(numbers), pc.equal(numbers, 7)], ["minus", "is_seven"])
    rows = pa.table({"pair": pairs, "id": numbers})
    write_file(table.path / "long.parquet", rows)

    table.convert("delta", "--rewrite")

    (rewritten,) = DeltaTable(table.path).file_uris()
    assert pq.read_metadata(rewritten).num_row_groups == 2
    assert pq.read_table(rewritten).equals(rows)


def test_iceberg_lists_a_file_without_measured_columns(table):
    rows = pa.table({"numbers": [[1, 2], [3]]})
    write_file(table.path / "lists.parquet", rows)

    table.convert("iceberg")

    assert open_iceberg(table.path).inspect.entries().num_rows == 1


def test_a_large_file_that_is_damaged_halfway_is_not_cut_short(table):
    noise = random.Random(4)
    rows = pa.table({"blob": [noise.randbytes(500) for _ in range(10_000)]})
    write_file(table.path / "large.parquet", rows, row_group_size=5000)
    second = pq.read_metadata(table.path / "large.parquet").row_group(1).column(0)
    with (table.path / "large.parquet").open("r+b") as file:
        file.seek(second.dictionary_page_offset)
        file.write(b"\xff" * 64)

    table.assert_fails("delta", "--rewrite", naming=["large.parquet"])
