"""Small files are merged within their partitions, and no row moves to another."""

import pytest

from support.readers import READERS, iceberg_files
from support.samples import rows_of
from support.table import PAIRS_WITHOUT_HUDI
from support.writers import APPEND, write_table

ROWS = rows_of(region=["north", "south", "north", None, "north", None], amount=[1, 2, 3, 4, 5, 6])


@pytest.mark.parametrize(("source", "to"), [*PAIRS_WITHOUT_HUDI, ("hudi", "delta"), ("iceberg", "hudi")])
def test_each_partition_becomes_one_file_and_a_lone_one_is_kept(table, source, to):
    for position in range(ROWS.num_rows):
        APPEND[source](table.path, ROWS.take([position]), ["region"])

    with table.converted(to, ROWS, "--compact") as result:
        assert (result["verification"]["files"], result["verification"]["rows_checksummed"]) == (3, 5)
        assert "5 small files become 2." in [finding["message"] for finding in result["findings"]]


def test_files_of_a_partitioning_that_is_given_up_are_merged_with_their_values(table):
    rows = rows_of(region=["", None, "", None], amount=[1, 2, 3, 4])
    write_table(table.path, "iceberg", rows, ["region"])

    with table.converted("delta", rows, "--compact", "--accept-loss") as result:
        assert result["verification"]["files"] == 1


def test_a_table_with_nothing_to_merge_keeps_its_files(table):
    APPEND["parquet"](table.path, ROWS, ["region"])

    with table.converted("iceberg", ROWS, "--compact") as result:
        assert (result["strategy_used"], len(iceberg_files(table.path))) == ("metadata", 3)


def test_under_uniform_no_file_is_merged(table):
    write_table(table.path, "delta", ROWS)

    result = table.lakeshift("convert", table.path, "--to", "iceberg", "--compact", "--yes").expect(1).result

    assert result["problem"]["code"] == "needs_cutover"


def test_merged_files_get_their_hudi_record_keys(table):
    write_table(table.path, "delta", ROWS, ["region"])

    with table.converted("hudi", ROWS, "--compact", "--record-key", "id") as result:
        stored = READERS["hudi"](table.path).read_with_meta_columns()
        assert result["verification"]["files"] == 3
        assert stored["_hoodie_record_key"].to_pylist() == [str(id_) for id_ in stored["id"].to_pylist()]
        assert len(stored["_hoodie_commit_seqno"].unique()) == ROWS.num_rows
