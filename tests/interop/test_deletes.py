"""Deleted rows stay deleted, and no other row goes with them."""

from random import Random

import pytest
from deltalake import DeltaTable

from support import delta_by_hand as delta
from support.files import write_file
from support.iceberg_by_hand import HandMadeIceberg
from support.readers import open_iceberg
from support.samples import LATER_ORDERS, ORDERS, rows_of, together, without_ids

FROM_DELTA = pytest.mark.parametrize("to", ["iceberg", "parquet"])
FROM_ICEBERG = pytest.mark.parametrize("to", ["delta", "parquet"])
NORTH, SOUTH = ORDERS.take([0, 2]), ORDERS.take([1, 3])


def start_delta(table, *files, columns=delta.ORDER_COLUMNS):
    configuration = {"delta.enableDeletionVectors": "true"}
    delta.commit(
        table.path, delta.protocol("deletionVectors"), delta.metadata(columns, [], configuration), *files
    )


@FROM_DELTA
@pytest.mark.parametrize("stored", ["inline", "in a file"])
def test_for_old_readers_a_deletion_vector_is_applied_and_other_files_are_kept(table, stored, to):
    first = delta.add(table.path, "first.parquet", ORDERS)
    start_delta(table, first, delta.add(table.path, "second.parquet", LATER_ORDERS))
    vector = delta.inline_vector([0, 3]) if stored == "inline" else delta.vector_file(table.path, [0, 3])
    delta.commit(table.path, *delta.replace_vector(first, vector))

    result = table.assert_carried(to, together(without_ids(ORDERS, 1, 4), LATER_ORDERS), "--basic")

    assert [group["paths"] for group in result["impact"]["rewrites"]] == [["first.parquet"]]
    assert result["impact"]["bytes_to_rewrite"] == first["add"]["size"]


@FROM_DELTA
def test_only_the_newest_vector_of_a_file_counts(table, to):
    added = delta.add(table.path, "part-0.parquet", ORDERS, deletionVector=delta.inline_vector([0, 1]))
    start_delta(table, added)
    delta.commit(table.path, *delta.replace_vector(added, delta.inline_vector([1])))

    table.assert_carried(to, without_ids(ORDERS, 2))


@FROM_DELTA
def test_positions_count_across_row_groups_and_batches(table, to):
    rows, positions = rows_of(id=list(range(70_000))), [*range(0, 70_000, 3), *range(65_000, 66_000)]
    vector = delta.vector_file(table.path, set(positions))
    added = delta.add(table.path, "part-0.parquet", rows, deletionVector=vector)
    added["add"]["size"] = write_file(table / "part-0.parquet", rows, row_group_size=9_999).stat().st_size
    start_delta(table, added, columns=[delta.ID])

    table.assert_carried(to, rows_of(id=sorted(set(range(70_000)) - set(positions))))


@pytest.mark.parametrize("options", [["--basic"], ["--verify", "full"]])
def test_a_large_file_that_cores_share_is_checksummed_once_without_its_deleted_rows(table, options):
    ids = Random(1).sample(range(2**62), 700_000)
    rows, positions = rows_of(id=ids), {0, 299_999, 300_000, 300_007, 699_999}
    added = delta.add(
        table.path, "part-0.parquet", rows, deletionVector=delta.vector_file(table.path, positions)
    )
    added["add"]["size"] = write_file(table / "part-0.parquet", rows, row_group_size=300_000).stat().st_size
    assert added["add"]["size"] > 4 << 20
    start_delta(table, added, columns=[delta.ID])
    live = [value for position, value in enumerate(ids) if position not in positions]

    result = table.assert_carried("iceberg", rows_of(id=live), *options)

    assert result["verification"]["rows_checksummed"] == len(live)


@FROM_DELTA
def test_a_file_with_every_row_deleted_adds_nothing(table, to):
    emptied = delta.add(table.path, "first.parquet", ORDERS, deletionVector=delta.inline_vector([0, 1, 2, 3]))
    start_delta(table, emptied, delta.add(table.path, "second.parquet", LATER_ORDERS))

    assert table.assert_carried(to, LATER_ORDERS)["verification"]["files"] == 1


@pytest.mark.parametrize("damage", ["missing", "altered"])
def test_a_damaged_vector_file_stops_the_conversion(table, damage):
    vector = delta.vector_file(table.path, [0])
    start_delta(table, delta.add(table.path, "part-0.parquet", ORDERS, deletionVector=vector))
    (path,) = table.path.glob("*.bin")
    if damage == "missing":
        path.unlink()
    else:
        data = bytearray(path.read_bytes())
        data[-6] = 1  # Another valid position, under the old checksum.
        path.write_bytes(data)

    table.assert_fails("parquet", naming=[path.name])


@FROM_ICEBERG
def test_position_deletes_are_applied_to_the_files_that_they_name(table, to):
    iceberg = HandMadeIceberg(table.path, ORDERS)
    north, south, later = iceberg.data(NORTH), iceberg.data(SOUTH), iceberg.data(LATER_ORDERS)
    iceberg.commit(north, south, later)
    iceberg.commit(iceberg.position_deletes((north, [0]), (south, [1])))
    iceberg.commit(iceberg.position_deletes((north, [0, 1])))

    result = table.assert_carried(to, together(without_ids(ORDERS, 1, 3, 4), LATER_ORDERS))

    assert result["impact"]["files_rewritten"] == {"delta": 1, "parquet": 2}[to]


@FROM_ICEBERG
def test_in_their_own_commit_position_deletes_apply_and_equality_deletes_do_not(table, to):
    iceberg = HandMadeIceberg(table.path, ORDERS)
    file = iceberg.data(ORDERS)
    iceberg.commit(file, iceberg.position_deletes((file, [0])), iceberg.equality_deletes(rows_of(id=[2])))

    table.assert_carried(to, without_ids(ORDERS, 1))


@FROM_ICEBERG
def test_an_equality_delete_spares_the_row_that_replaces_it(table, to):
    iceberg = HandMadeIceberg(table.path, ORDERS)
    iceberg.commit(iceberg.data(ORDERS))
    updated, inserted = (rows_of(id=[id_], region=["west"], amount=[0]) for id_ in (2, 3))
    iceberg.commit(iceberg.equality_deletes(rows_of(id=[2, 3])), iceberg.data(updated))
    iceberg.commit(iceberg.data(inserted))

    table.assert_carried(to, together(without_ids(ORDERS, 2, 3), updated, inserted))


@FROM_ICEBERG
@pytest.mark.parametrize(
    ("keys", "deleted"),
    [
        pytest.param({"region": ["north"]}, [1, 2], id="a value spares nulls"),
        pytest.param({"region": [None]}, [3, 4], id="null matches null"),
        pytest.param({"region": ["north", None], "amount": [None, 1]}, [2, 3], id="every column must match"),
    ],
)
def test_equality_deletes_compare_nulls_as_values(table, keys, deleted, to):
    rows = rows_of(region=["north", "north", None, None, ""], amount=[1, None, 1, None, 1])
    iceberg = HandMadeIceberg(table.path, rows)
    iceberg.commit(iceberg.data(rows))
    iceberg.commit(iceberg.equality_deletes(rows_of(**keys).drop_columns("id")))

    table.assert_carried(to, without_ids(rows, *deleted))


@FROM_ICEBERG
@pytest.mark.parametrize(("partition", "deleted"), [(["north"], [1]), ([], [1, 2])], ids=["own", "global"])
def test_an_equality_delete_reaches_its_own_partition_or_all(table, partition, deleted, to):
    iceberg = HandMadeIceberg(table.path, ORDERS, ["region"])
    iceberg.commit(iceberg.data(NORTH, ["north"]), iceberg.data(SOUTH, ["south"]))
    iceberg.commit(iceberg.equality_deletes(rows_of(id=[1, 2]), partition))

    table.assert_carried(to, without_ids(ORDERS, *deleted))


@FROM_ICEBERG
def test_an_equality_delete_on_a_column_since_dropped_still_applies(table, to):
    iceberg = HandMadeIceberg(table.path, ORDERS)
    iceberg.commit(iceberg.data(ORDERS))
    iceberg.commit(iceberg.equality_deletes(NORTH.select(["region"])))
    iceberg.schemas.append(iceberg.schemas[0].select("id", "amount").model_copy(update={"schema_id": 1}))
    iceberg.commit()

    table.assert_carried(to, SOUTH.drop_columns("region"))


@FROM_ICEBERG
def test_a_puffin_deletion_vector_is_applied(table, to):
    iceberg = HandMadeIceberg(table.path, ORDERS, version=3)
    file = iceberg.data(ORDERS)
    iceberg.commit(file, iceberg.data(LATER_ORDERS))
    iceberg.commit(iceberg.deletion_vector(file, [1, 2]))

    table.assert_carried(to, together(without_ids(ORDERS, 2, 3), LATER_ORDERS))


@pytest.mark.parametrize("version", [2, 3])
def test_deleted_rows_go_to_iceberg_and_back_without_a_rewrite(table, version):
    north, south = (
        delta.add(
            table.path,
            f"{region}.parquet",
            rows.drop_columns("region"),
            partitionValues={"region": region},
            deletionVector=delta.inline_vector(deleted),
        )
        for region, rows, deleted in (("north", NORTH, [0]), ("south", SOUTH, [1]))
    )
    delta.commit(
        table.path,
        delta.protocol("deletionVectors"),
        delta.metadata(delta.ORDER_COLUMNS, ["region"]),
        north,
        south,
    )
    live = without_ids(ORDERS, 1, 4)

    with table.converted("iceberg", live, "--iceberg-version", str(version), "--verify", "full") as there:
        assert open_iceberg(table.path).format_version == version
        back = table.assert_carried("delta", live, "--verify", "full")

    assert [result["strategy_used"] for result in (there, back)] == ["metadata"] * 2
    assert "keeps 2 deleted rows in 2 files" in " ".join(back["warnings"])


@pytest.mark.parametrize(("options", "reader_version"), [([], 3), (["--basic"], 1)])
def test_equality_deletes_become_deletion_vectors_unless_readers_are_old(table, options, reader_version):
    iceberg = HandMadeIceberg(table.path, ORDERS)
    iceberg.commit(iceberg.data(ORDERS))
    iceberg.commit(iceberg.equality_deletes(rows_of(id=[2])))

    with table.converted("delta", without_ids(ORDERS, 2), *options) as result:
        assert DeltaTable(table.path).protocol().min_reader_version == reader_version
        assert result["impact"]["files_rewritten"] == len(options)


def test_iceberg_has_no_other_version(table):
    write_file(table / "part-0.parquet", ORDERS)

    assert "can be 2 or 3" in table.attempt("iceberg", "--iceberg-version", "4").expect(2).stderr
