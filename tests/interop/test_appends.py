"""`refresh` adopts the files that a Parquet writer adds after a conversion, and no others."""

import json
import os

import pyarrow as pa
import pytest
from deltalake import DeltaTable

from support import delta_by_hand as delta
from support.files import write_file
from support.hudi_by_hand import HandMadeHudi, append_hudi
from support.readers import assert_reads, hudi_commit, open_iceberg
from support.samples import ALL_ORDERS, INSTANT, LATER_ORDERS, ORDERS, rows_of, together, utc, without_ids
from support.table import assert_problem, contents, data_digests, unchanged
from support.writers import (
    append_delta,
    append_iceberg,
    append_parquet,
    committing_by_path,
    with_field_ids,
    write_table,
)

TARGETS = pytest.mark.parametrize("to", ["delta", "iceberg", "hudi"])
WITH_FILE_LISTS = pytest.mark.parametrize("to", ["delta", "iceberg"])
LAST_ORDER = rows_of(id=[7], region=pa.nulls(1, pa.string()), amount=[70])


def start(table, to, *options, partition_by=()):
    """Converts two files, of the north and of the south, and returns the operation."""
    for positions in ([0, 2], [1, 3]):
        append_parquet(table.path, ORDERS.take(positions), partition_by)
    return table.convert(to, *options).operation


def append(table, to, rows, *options):
    """Refreshes the table, after which it has `rows`."""
    answer = table.refresh(*options).expect(0)
    assert (answer.result["outcome"], answer.result["strategy_used"]) == ("converted", "append")
    table.assert_is(to, rows)
    return answer


def assert_nothing_to_do(table):
    with unchanged(table.path):
        assert table.refresh().expect(0).outcomes == ["already"]


def assert_not_appended(table, naming):
    with unchanged(table.path):
        assert_problem(table.refresh().expect(1).result, naming=naming)


def own_append(table, to, rows):
    if to == "iceberg":
        with committing_by_path(table.path) as iceberg:
            iceberg.append(rows)
    else:
        {"delta": append_delta, "hudi": append_hudi}[to](table.path, rows)


def own_delete_of_the_north(table, to):
    if to == "delta":
        DeltaTable(table.path).delete("region = 'north'")
    else:
        with committing_by_path(table.path) as iceberg:
            iceberg.delete("region = 'north'")


@TARGETS
@pytest.mark.parametrize("partition_by", [(), ("region",)], ids=["flat", "partitioned"])
def test_new_files_are_appended_time_and_again_and_undone(lakeshift, table, partition_by, to):
    start(table, to, partition_by=partition_by)
    rows = ORDERS
    for more in (LATER_ORDERS, LAST_ORDER):
        append_parquet(table.path, more, partition_by)
        before, digests, rows = contents(table.path), data_digests(table.path), together(rows, more)

        answer = append(table, to, rows)

        assert answer.result["impact"]["rows"] == more.num_rows
        assert data_digests(table.path) == digests or (to == "hudi" and partition_by)

    assert_nothing_to_do(table)
    lakeshift.undo(answer.operation).expect(0)
    assert contents(table.path) == before


@TARGETS
def test_a_listing_and_a_dry_run_show_what_is_due(lakeshift, table, to):
    start(table, to)
    (table / "_SUCCESS").touch()
    write_file(table / "_temporary/0/part-8.parquet", LAST_ORDER)
    assert table.due_refresh() is None
    write_file(table / "part-9.parquet", LATER_ORDERS)

    with unchanged(table.path):
        assert table.due_refresh() == "new_files"
        preview = lakeshift("refresh", table.path, "--dry-run").expect(0).result

    assert (preview["outcome"], preview["impact"]["rows"]) == ("dry_run", 2)
    assert any("part-9.parquet" in finding["message"] for finding in preview["findings"])


@TARGETS
def test_the_formats_own_writer_goes_on_before_and_after(lakeshift, table, to):
    start(table, to)
    own_append(table, to, LATER_ORDERS.slice(0, 1))
    append_parquet(table.path, LATER_ORDERS.slice(1))

    operation = append(table, to, ALL_ORDERS, "--verify", "full").operation
    own_append(table, to, LAST_ORDER)

    table.assert_is(to, together(ALL_ORDERS, LAST_ORDER))
    with unchanged(table.path):
        assert_problem(lakeshift.undo(operation).expect(1).result, "cannot_undo")


def test_an_iceberg_append_continues_the_history(table):
    start(table, "iceberg")
    append_parquet(table.path, LATER_ORDERS)

    append(table, "iceberg", ALL_ORDERS)

    iceberg = open_iceberg(table.path)
    first, second = iceberg.snapshots()
    assert (second.parent_snapshot_id, second.sequence_number) == (first.snapshot_id, 2)
    assert (second.summary["total-records"], second.summary["added-records"]) == ("6", "2")
    assert iceberg.scan(snapshot_id=first.snapshot_id).to_arrow().num_rows == ORDERS.num_rows


@WITH_FILE_LISTS
def test_a_file_whose_rows_were_deleted_is_never_adopted_again(table, to):
    start(table, to, "--no-backup", partition_by=["region"])
    own_delete_of_the_north(table, to)
    assert_nothing_to_do(table)
    append_parquet(table.path, LATER_ORDERS, ["region"])

    append(table, to, without_ids(ALL_ORDERS, 1, 3))


def test_files_that_delta_compacted_are_never_adopted_again(table):
    start(table, "delta")
    append_parquet(table.path, LATER_ORDERS)
    append(table, "delta", ALL_ORDERS)
    DeltaTable(table.path).optimize.compact()
    DeltaTable(table.path).create_checkpoint()
    append_parquet(table.path, LAST_ORDER)

    append(table, "delta", together(ALL_ORDERS, LAST_ORDER))


def test_files_that_hudi_clustered_are_never_adopted_again(table):
    start(table, "hudi")
    hudi = HandMadeHudi(table.path, ORDERS)
    hudi.commit(hudi.file(ORDERS), replaced=hudi_commit(table.path)[1]["partitionToWriteStats"][""])
    append_parquet(table.path, LATER_ORDERS)

    append(table, "hudi", ALL_ORDERS)


@WITH_FILE_LISTS
def test_without_the_whole_history_a_new_file_cannot_be_told_from_a_deleted_one(table, to):
    start(table, to)
    write_file(table / "second.parquet", LATER_ORDERS.slice(0, 1))
    append(table, to, ALL_ORDERS.slice(0, 5))
    own_delete_of_the_north(table, to)
    own_append(table, to, LAST_ORDER)
    if to == "delta":
        DeltaTable(table.path).create_checkpoint()
        (table / f"_delta_log/{1:020}.json").unlink()
    else:
        with committing_by_path(table.path) as iceberg:
            expired = [snapshot.snapshot_id for snapshot in iceberg.snapshots()[:-1]]
            iceberg.maintenance.expire_snapshots().by_ids(expired).commit()

    assert_not_appended(table, ["history"])


def test_a_delta_log_without_its_first_commit_adopts_nothing_and_says_why(table):
    start(table, "delta")
    own_delete_of_the_north(table, "delta")
    DeltaTable(table.path).create_checkpoint()
    (table / f"_delta_log/{0:020}.json").unlink()
    append_parquet(table.path, LATER_ORDERS)

    assert_not_appended(table, ["history"])


@TARGETS
def test_files_are_adopted_after_cleanup_and_by_another_machine(other_machine, table, to):
    table.lakeshift("cleanup", start(table, to, "--rewrite"), "--yes").expect(0)
    append_parquet(table.path, LATER_ORDERS)
    table.lakeshift = other_machine

    assert not append(table, to, ALL_ORDERS, "--no-backup").result["can_undo"]


@TARGETS
def test_a_new_file_may_have_the_name_of_one_that_the_conversion_replaced(table, to):
    write_file(table / "part-0.parquet", ORDERS)
    table.convert(to, "--rewrite")
    write_file(table / "part-0.parquet", LATER_ORDERS)

    warnings = append(table, to, ALL_ORDERS).result["warnings"]

    assert any("part-0.parquet" in warning and "twice" in warning for warning in warnings)


@pytest.mark.parametrize("after_an_append", [False, True])
def test_a_new_file_under_a_moved_one_s_name_is_a_late_write(lakeshift, table, after_an_append):
    write_file(table / "a.parquet", ORDERS)
    operation, name = table.convert("hudi").operation, "a.parquet"
    if after_an_append:
        name = write_file(table / "b.parquet", LATER_ORDERS).name
        operation = append(table, "hudi", ALL_ORDERS).operation
    write_file(table / name, LAST_ORDER)

    with unchanged(table.path):
        assert_problem(lakeshift.undo(operation).expect(1).result, "cannot_undo", [name])
        assert_problem(lakeshift("cleanup", "--yes").expect(1).result, "late_write", [name])
    table.assert_refused("parquet", "--no-backup", code="late_write", naming=[name])


def test_a_file_whose_name_only_resembles_hudi_s_is_adopted(table):
    start(table, "hudi")
    write_file(table / "orders_eu_20240102000000.parquet", LATER_ORDERS)

    append(table, "hudi", ALL_ORDERS)


def test_a_hudi_table_with_a_metadata_table_is_not_appended_to(table):
    start(table, "hudi")
    write_file(table / ".hoodie" / "metadata" / "files" / "index", ORDERS)
    append_parquet(table.path, LATER_ORDERS)

    assert_not_appended(table, ["metadata table"])


@pytest.mark.parametrize("zones", [("UTC", None), (None, "UTC")])
def test_a_timestamp_is_not_appended_as_one_with_or_without_a_zone(table, zones):
    first, second = (rows_of(seen=pa.array([0], pa.timestamp("us", zone))) for zone in zones)
    write_file(table / "a.parquet", first)
    table.convert("delta")
    write_file(table / "b.parquet", second)

    assert_not_appended(table, ["seen", "timestamp_ntz"])


def test_without_a_record_a_file_with_an_old_time_is_named_as_left_out(lakeshift, table):
    start(table, "delta", "--no-backup")
    os.utime(write_file(table / "old.parquet", LATER_ORDERS), (0, 0))

    assert "old.parquet" in lakeshift.text("refresh", table.path, "--yes").expect(0).stdout


def test_an_overwritten_file_is_noticed_although_its_size_is_the_same(table):
    file = write_file(table / "part-0.parquet", rows_of(id=[1, 2]))
    size = file.stat().st_size
    table.convert("delta")
    assert write_file(file, rows_of(id=[8, 9])).stat().st_size == size

    assert_not_appended(table, ["part-0.parquet", "overwritten"])


@WITH_FILE_LISTS
def test_an_adopted_file_that_the_writer_overwrote_is_not_passed_over(table, to):
    write_file(table / "part-0.parquet", ORDERS)
    table.convert(to)
    write_file(table / "part-0.parquet", ALL_ORDERS)
    write_file(table / "part-1.parquet", LAST_ORDER)

    assert_not_appended(table, ["part-0.parquet"])


@WITH_FILE_LISTS
def test_a_file_that_was_copied_in_with_its_old_time_is_new(table, to):
    start(table, to)
    os.utime(write_file(table / "copied.parquet", LATER_ORDERS), (1, 1))

    append(table, to, ALL_ORDERS)


@WITH_FILE_LISTS
@pytest.mark.parametrize("options", [(), ("--no-backup",)], ids=["with its backup", "without"])
def test_a_file_that_the_conversion_left_out_stays_out(table, options, to):
    committed = write_file(table / "part-0.parquet", ORDERS)
    write_file(table / "part-0-retried.parquet", ORDERS)
    entry = {"path": committed.as_uri(), "size": committed.stat().st_size, "isDir": False, "action": "add"}
    (table / "_spark_metadata").mkdir()
    (table / "_spark_metadata/0").write_text(f"v1\n{json.dumps(entry)}")
    table.convert(to, *options)
    write_file(table / "part-1.parquet", LATER_ORDERS)

    warnings = append(table, to, ALL_ORDERS).result["warnings"]

    assert any("part-0-retried.parquet" in warning for warning in warnings)


@TARGETS
def test_a_new_file_is_rewritten_if_the_table_cannot_hold_it_as_it_is(lakeshift, table, to):
    first, later = (pa.array([utc(year, 1, 1)], INSTANT) for year in (2024, 2025))
    append_parquet(table.path, rows_of(seen_at=first, note=["a"]))
    table.convert(to)
    write_file(table / "late.parquet", rows_of(id=[2], seen_at=later.cast(pa.timestamp("ns", "UTC"))))

    with unchanged(table.path):
        answer = append(
            table, to, together(rows_of(seen_at=first, note=["a"]), rows_of(id=[2], seen_at=later))
        )
        assert [group["paths"] for group in answer.result["impact"]["rewrites"]] == [["late.parquet"]]
        assert_nothing_to_do(table)
        lakeshift.undo(answer.operation).expect(0)


def test_foreign_field_ids_in_a_new_file_do_not_swap_iceberg_columns(table):
    append_parquet(table.path, rows_of(a=["a1"], b=["b1"]))
    table.convert("iceberg")
    write_file(table / "late.parquet", with_field_ids(rows_of(id=[2], a=["a2"], b=["b2"]), id=1, a=3, b=2))

    append(table, "iceberg", rows_of(a=["a1", "a2"], b=["b1", "b2"]))


@pytest.mark.parametrize(
    ("to", "name", "rows", "naming"),
    [
        *(
            (to, "year=2024/late.parquet", rows_of(coupon=["x"]), "coupon")
            for to in ("delta", "iceberg", "hudi")
        ),
        ("delta", "year=2024/late.parquet", rows_of(amount=[2**40]), "amount"),
        ("iceberg", "year=2024/late.parquet", rows_of(amount=["ten"]), "amount"),
        ("delta", "year=soon/late.parquet", rows_of(id=[2]), "soon"),
        ("iceberg", "month=1/late.parquet", rows_of(id=[2]), "year"),
        ("delta", "late.parquet", rows_of(id=[2]), "year"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_does_not_fit_the_table_is_not_appended(table, to, name, rows, naming):
    write_file(table / "year=2023/part-0.parquet", rows_of(amount=pa.array([1], pa.int32())))
    table.convert(to)
    write_file(table / name, rows)

    assert_not_appended(table, [naming])


def test_a_null_is_not_appended_to_a_column_that_has_become_required(table):
    start(table, "delta")
    required = delta.column("region", "string", nullable=False)
    delta.commit(table.path, delta.metadata([delta.ID, required, delta.column("amount", "long")]))
    write_file(table / "whole.parquet", LATER_ORDERS)
    append(table, "delta", ALL_ORDERS)
    write_file(table / "with-null.parquet", LAST_ORDER)

    assert_not_appended(table, ["region", "with-null.parquet"])


def test_a_file_that_is_still_being_written_is_not_appended(table):
    start(table, "delta")
    path = write_file(table / "late.parquet", LATER_ORDERS)
    path.write_bytes(path.read_bytes()[:-20])

    assert_not_appended(table, ["late.parquet"])


@pytest.mark.parametrize(
    ("to", "options", "change", "naming"),
    [
        ("delta", (), lambda path: DeltaTable(path).alter.add_constraint({"small": "amount < 50"}), "rules"),
        ("iceberg", (), lambda path: append_iceberg(path, LAST_ORDER), "catalog"),
        ("hudi", ("--record-key", "id"), lambda path: None, "record key"),
    ],
    ids=["a constraint", "a catalog", "a record key"],
)
def test_a_table_that_only_its_own_engine_may_write_is_not_appended_to(table, to, options, change, naming):
    start(table, to, *options)
    change(table.path)
    append_parquet(table.path, LATER_ORDERS)

    assert_not_appended(table, [naming])


@pytest.mark.parametrize("source", ["delta", "hudi"])
def test_a_table_that_never_was_plain_parquet_adopts_nothing(table, source):
    write_table(table.path, source, ORDERS)
    write_file(table / "stray.parquet", LATER_ORDERS)
    assert_nothing_to_do(table)

    table.convert("iceberg")
    assert_nothing_to_do(table)


def test_timestamp_folders_are_read_in_the_zone_that_the_conversion_was_given(table):
    write_file(table / "loaded=2025-02-19 13%3A00%3A00/part-0.parquet", rows_of(id=[1]))
    table.convert("delta", "--partition", "loaded:timestamp", "--time-zone", "Europe/Oslo")
    write_file(table / "loaded=2025-07-19 13%3A00%3A00/part-0.parquet", rows_of(id=[2]))

    append(table, "delta", rows_of(loaded=pa.array([utc(2025, 2, 19, 12), utc(2025, 7, 19, 11)], INSTANT)))


def test_a_saved_append_runs_elsewhere_unless_more_files_came(lakeshift, other_machine, table, tmp_path):
    start(table, "iceberg")
    append_parquet(table.path, LATER_ORDERS)
    lakeshift("refresh", table.path, "--save-plan", tmp_path / "plan.json").expect(0)

    unreviewed = write_file(table / "unreviewed.parquet", LAST_ORDER)
    assert other_machine("apply", tmp_path / "plan.json", "--yes").expect(1).outcomes == ["stale"]
    unreviewed.unlink()
    assert other_machine("apply", tmp_path / "plan.json", "--yes").expect(0).outcomes == ["converted"]

    table.assert_is("iceberg", ALL_ORDERS)


def test_an_append_and_then_its_conversion_can_be_undone(lakeshift, table):
    conversion = start(table, "hudi", partition_by=["region"])
    append_parquet(table.path, LATER_ORDERS, ["region"])
    operation = append(table, "hudi", ALL_ORDERS).operation

    assert_problem(lakeshift.undo(conversion).expect(1).result, "cannot_undo")
    lakeshift.undo(operation).expect(0)
    lakeshift.undo(conversion).expect(0)

    table.assert_is("parquet", ALL_ORDERS)


def test_files_that_came_after_an_append_are_not_parked_by_the_next_conversion(table):
    start(table, "delta")
    append_parquet(table.path, LATER_ORDERS)
    append(table, "delta", ALL_ORDERS)
    append_parquet(table.path, LAST_ORDER)

    table.assert_refused("parquet", "--no-backup", code="late_write", naming=["refresh"])
    append(table, "delta", together(ALL_ORDERS, LAST_ORDER))
    table.assert_carried("parquet", together(ALL_ORDERS, LAST_ORDER))


def test_a_uniform_table_gets_its_new_files_first_and_then_its_iceberg_metadata(lakeshift, table):
    start(table, "delta")
    lakeshift("convert", table.path, "--to", "iceberg", "--yes").expect(0)
    append_parquet(table.path, LATER_ORDERS)

    assert [table.refresh().expect(0).result["strategy_used"] for _ in range(2)] == ["append", "uniform"]

    for table_format in ("delta", "iceberg"):
        assert_reads(table.path, table_format, ALL_ORDERS)
