"""By default Delta to Iceberg keeps the table Delta, and adds metadata for Iceberg readers."""

from contextlib import contextmanager

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake
from pyiceberg.conversions import from_bytes

from support import delta_by_hand as delta
from support.readers import assert_reads, iceberg_files, open_iceberg
from support.samples import (
    ALL_ORDERS,
    ALL_TYPES,
    INSTANT,
    LATER_ORDERS,
    ORDERS,
    rows_of,
    together,
    with_ids,
    without_ids,
)
from support.table import assert_problem, contents, unchanged
from support.writers import append_delta, append_iceberg, committing_by_path, with_field_ids, write_table

FOOTERS = "metadata/lakeshift-footers.json.gz"


def share(table, *options):
    return table.lakeshift("convert", table.path, "--to", "iceberg", "--yes", *options)


def assert_both_read(table, rows):
    assert_reads(table.path, "delta", rows)
    assert_reads(table.path, "iceberg", rows)


@contextmanager
def unreadable(paths):
    """Whoever opens one of these files fails, though a listing shows no change of size."""
    originals = {path: path.read_bytes() for path in paths}
    for path, data in originals.items():
        path.write_bytes(b"x" * len(data))
    yield
    for path, data in originals.items():
        path.write_bytes(data)


def data_files(table):
    return list(table.path.rglob("*.parquet"))


def recorded(table):
    """What the Iceberg manifests say about each file."""
    parts = ("partition", "record_count", "null_value_counts", "lower_bounds", "upper_bounds")
    return {file.file_path: [getattr(file, part) for part in parts] for file in iceberg_files(table.path)}


@pytest.fixture
def shared(table):
    """The conversion that made `table` readable as Iceberg."""
    write_table(table.path, "delta", ORDERS, ["region"])
    return share(table).expect(0)


@pytest.mark.parametrize("partition_by", [(), ("region",)], ids=["flat", "partitioned"])
def test_both_readers_see_the_rows_and_no_file_is_touched(table, partition_by):
    write_table(table.path, "delta", ALL_TYPES, partition_by)
    before = contents(table.path)

    answer = share(table).expect(0)

    assert (answer.result["status"], answer.result["strategy_used"]) == ("converted", "uniform")
    assert_both_read(table, ALL_TYPES)
    assert before.items() <= contents(table.path).items()
    assert open_iceberg(table.path).properties["gc.enabled"] == "false"
    table.lakeshift.undo(answer.operation).expect(0)
    assert contents(table.path) == before


def test_converting_again_with_nothing_new_does_nothing(table, shared):
    with unchanged(table.path):
        assert share(table).expect(0).outcomes == ["already"]


def test_converting_again_follows_later_delta_commits(table, shared):
    identity = open_iceberg(table.path).metadata.table_uuid
    append_delta(table.path, LATER_ORDERS)
    DeltaTable(table.path).delete("id = 1")
    assert_reads(table.path, "iceberg", ORDERS)

    with unchanged(table.path):
        refresh = share(table).expect(0)
        assert_both_read(table, without_ids(ALL_ORDERS, 1))
        assert open_iceberg(table.path).metadata.table_uuid == identity
        table.lakeshift.undo(refresh.operation).expect(0)


def test_a_refresh_keeps_field_ids_when_a_column_was_added(table):
    append_delta(table.path, ALL_TYPES.select(["id", "point"]))
    share(table).expect(0)
    before = open_iceberg(table.path).schema().find_field("point.x").field_id
    append_delta(table.path, ALL_TYPES.select(["id", "point", "text"]), schema_mode="merge")

    share(table).expect(0)

    iceberg = open_iceberg(table.path)
    assert iceberg.schema().find_field("point.x").field_id == before
    assert iceberg.scan("text is not null").to_arrow().num_rows == 3


def test_a_refresh_never_gives_an_id_a_new_meaning(table, shared):
    before = open_iceberg(table.path).metadata
    rows = rows_of(region=[7, 8], country=["no", "se"])
    write_deltalake(table.path, rows, partition_by=["country"], mode="overwrite", schema_mode="overwrite")

    share(table).expect(0)

    assert_both_read(table, rows)
    after = open_iceberg(table.path).metadata
    assert after.schema().find_field("id").field_id == before.schema().find_field("id").field_id
    assert after.schema().find_field("region").field_id > before.last_column_id
    assert after.spec().fields[0].field_id > before.last_partition_id
    assert after.current_schema_id > before.current_schema_id
    assert after.default_spec_id > before.default_spec_id
    assert after.last_sequence_number > before.last_sequence_number


@pytest.mark.parametrize("through_catalog", [True, False], ids=["through a catalog", "by path"])
def test_a_refresh_refuses_to_discard_another_writers_iceberg_commit(table, shared, through_catalog):
    if through_catalog:
        append_iceberg(table.path, LATER_ORDERS)
    else:
        with committing_by_path(table.path) as iceberg:
            iceberg.append(LATER_ORDERS)
    DeltaTable(table.path).delete("id = 1")

    with unchanged(table.path):
        assert share(table, "--accept-loss").expect(1).outcomes == ["refused"]
        assert table.refresh().expect(1).outcomes == ["refused"]
        table.lakeshift.undo(shared.operation).expect(1)


def test_iceberg_metadata_that_someone_else_wrote_is_never_overwritten(table):
    append_iceberg(table.path, LATER_ORDERS)
    append_delta(table.path, ORDERS)

    with unchanged(table.path):
        assert share(table, "--accept-loss").expect(1).outcomes == ["refused"]


def test_a_table_that_needs_a_rewrite_is_pointed_to_the_cutover(table):
    added = delta.add(table.path, "part-0.parquet", ORDERS, deletionVector=delta.inline_vector([0]))
    delta.commit(table.path, delta.protocol("deletionVectors"), delta.metadata(delta.ORDER_COLUMNS), added)

    with unchanged(table.path):
        result = share(table, "--accept-loss", "--basic").expect(1).result

    assert_problem(result, "needs_cutover", ["--iceberg-physical"])
    share(table).expect(0)
    for table_format in ("delta", "iceberg"):
        assert_reads(table.path, table_format, ORDERS.slice(1))
    assert_problem(share(table, "--basic").expect(1).result, "needs_cutover")


def test_the_format_version_can_be_raised_and_not_lowered(table):
    append_delta(table.path, ORDERS)
    share(table).expect(0)

    assert share(table, "--iceberg-version", "3").expect(0).outcomes == ["converted"]
    assert share(table).expect(0).outcomes == ["already"]
    assert_problem(share(table, "--iceberg-version", "2").expect(1).result, "unsupported", ["no way back"])


def test_delta_keeps_its_rules_so_none_is_lost(table):
    append_delta(table.path, ORDERS)
    DeltaTable(table.path).alter.add_constraint({"positive": "amount > 0"})

    share(table).expect(0)

    assert "delta.constraints.positive" in DeltaTable(table.path).metadata().configuration


@pytest.mark.parametrize("to", ["iceberg", "hudi", "parquet"])
def test_a_cutover_takes_its_rows_from_delta_and_leaves_one_format(table, shared, to):
    append_delta(table.path, LATER_ORDERS)

    table.assert_carried(to, ALL_ORDERS)


def test_refresh_is_due_after_a_delta_commit_and_can_be_undone(lakeshift, table, shared):
    assert (table.due_refresh(), table.refresh().expect(0).outcomes) == (None, ["already"])
    append_delta(table.path, LATER_ORDERS)
    DeltaTable(table.path).delete("id = 1")
    assert table.due_refresh() == "iceberg_metadata"

    with unchanged(table.path):
        assert lakeshift("refresh", table.path, "--dry-run").expect(0).outcomes == ["dry_run"]
        answer = table.refresh().expect(0)
        assert (answer.result["strategy_used"], table.due_refresh()) == ("uniform", None)
        assert_both_read(table, without_ids(ALL_ORDERS, 1))
        lakeshift.undo(answer.operation).expect(0)


def test_refresh_opens_only_the_files_that_are_new_and_keeps_the_others_statistics(table):
    append_delta(table.path, ALL_TYPES, ["region"])
    share(table).expect(0)
    later = [with_ids(ALL_TYPES, range(first, first + 4)) for first in (5, 9)]

    for rows in later:
        old, before = data_files(table), recorded(table)
        append_delta(table.path, rows)
        with unreadable(old):
            table.refresh().expect(0)
        assert {path: recorded(table)[path] for path in before} == before

    assert_reads(table.path, "iceberg", together(ALL_TYPES, *later))


def test_a_full_verification_opens_every_file(table, shared):
    old = data_files(table)[:1]
    append_delta(table.path, LATER_ORDERS)

    with unreadable(old):
        assert_problem(table.refresh("--verify", "full").expect(1).result, naming=[old[0].name])

    assert table.refresh("--verify", "full").expect(0).result["verification"]["rows_checksummed"] == 6


@pytest.mark.parametrize("damage", ["missing", "cut short", "not gzip"])
def test_without_the_remembered_footers_refresh_reads_them_again(table, shared, damage):
    data = (table / FOOTERS).read_bytes()
    (table / FOOTERS).unlink()
    if damage != "missing":
        (table / FOOTERS).write_bytes(data[: len(data) // 2] if damage == "cut short" else b"{}")
    append_delta(table.path, LATER_ORDERS)

    table.refresh().expect(0)

    assert_both_read(table, ALL_ORDERS)
    DeltaTable(table.path).delete("region = 'west'")
    with unreadable(data_files(table)):
        table.refresh().expect(0)


def test_refresh_follows_new_deletion_vectors_on_old_files(table):
    added = delta.add(table.path, "part-0.parquet", ORDERS, deletionVector=delta.inline_vector([0]))
    delta.commit(table.path, delta.protocol("deletionVectors"), delta.metadata(delta.ORDER_COLUMNS), added)
    share(table).expect(0)
    delta.commit(table.path, *delta.replace_vector(added, delta.inline_vector([2, 3])))

    with unreadable(data_files(table)):
        table.refresh().expect(0)

    assert_both_read(table, without_ids(ORDERS, 3, 4))


def test_through_a_refresh_a_renamed_column_keeps_its_id_and_one_added_again_is_null(table):
    def schema(*columns):
        every = [delta.mapped("id", "long", 1, "col-1"), *columns]
        return delta.metadata(every, [], delta.column_mapping("name", 4))

    stored = with_field_ids(
        pa.table({"col-1": [1], "col-2": ["Ada"], "col-3": ["old"]}), **{f"col-{n}": n for n in (1, 2, 3)}
    )
    first = schema(delta.mapped("name", "string", 2, "col-2"), delta.mapped("note", "string", 3, "col-3"))
    delta.commit(
        table.path, delta.protocol("columnMapping"), first, delta.add(table.path, "a.parquet", stored)
    )
    share(table).expect(0)
    before = open_iceberg(table.path).schema().find_field("name").field_id
    renamed, added_again = (
        delta.mapped("FullName", "string", 2, "col-2"),
        delta.mapped("note", "string", 4, "col-4"),
    )
    delta.commit(table.path, schema(renamed, added_again))

    table.refresh().expect(0)

    assert_both_read(table, rows_of(FullName=["Ada"], note=[None]))
    assert open_iceberg(table.path).schema().find_field("FullName").field_id == before


def test_refresh_gives_older_files_a_later_column_and_a_wider_type(table):
    old, new = rows_of(n=pa.array([-1], pa.int32())), rows_of(id=[2], n=[2**40], note=["added"])
    narrow = delta.metadata([delta.ID, delta.column("n", "integer")])
    delta.commit(
        table.path, delta.protocol("typeWidening"), narrow, delta.add(table.path, "old.parquet", old)
    )
    share(table).expect(0)
    widened = delta.column("n", "long", {"delta.typeChanges": [{"fromType": "integer", "toType": "long"}]})
    wide = delta.metadata([delta.ID, widened, delta.column("note", "string")])
    delta.commit(table.path, wide, delta.add(table.path, "new.parquet", new))

    table.refresh().expect(0)

    assert_reads(table.path, "iceberg", together(old, new))


def test_the_iceberg_side_has_bounds_from_the_footers_and_not_deltas_rounded_ones(table):
    append_delta(table.path, rows_of(seen_at=pa.array([80_001, 80_758], INSTANT)))

    share(table).expect(0)

    iceberg = open_iceberg(table.path)
    (file,) = iceberg_files(table.path)
    field = iceberg.schema().find_field("seen_at")
    bounds = [side[field.field_id] for side in (file.lower_bounds, file.upper_bounds)]
    assert [from_bytes(field.field_type, bound) for bound in bounds] == [80_001, 80_758]
