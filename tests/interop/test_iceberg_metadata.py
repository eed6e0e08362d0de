"""Finding an Iceberg table's current state, and leaving ours where readers look for it."""

import gzip
import shutil

import pytest
from pyiceberg.manifest import FileFormat

from support.iceberg_by_hand import HandMadeIceberg
from support.readers import iceberg_files, iceberg_metadata_file, open_iceberg
from support.samples import ALL_ORDERS, LATER_ORDERS, ORDERS, without_ids
from support.table import unchanged
from support.writers import append_iceberg, create_iceberg, register_iceberg, write_table

TARGETS = pytest.mark.parametrize("to", ["delta", "parquet"])


def test_the_result_is_a_hinted_version_2_table_safe_from_garbage_collection(table):
    write_table(table.path, "parquet", ORDERS)

    result = table.convert("iceberg").result

    assert (table / "metadata/version-hint.text").read_bytes() == b"1"
    assert result["verification"]["metadata_location"].endswith("/orders/metadata/v1.metadata.json")
    iceberg = open_iceberg(table.path)
    assert iceberg.format_version == 2
    assert iceberg.properties["gc.enabled"] == "false"
    assert iceberg.current_snapshot().summary["total-records"] == "4"
    for file in iceberg_files(table.path):
        assert (table / file.file_path.removeprefix("file:")).stat().st_size == file.file_size_in_bytes


@TARGETS
@pytest.mark.parametrize("version", ["1", "2"])
def test_files_that_a_later_snapshot_replaced_are_left_out(table, version, to):
    iceberg = create_iceberg(table.path, ALL_ORDERS, properties={"format-version": version})
    iceberg.delete("id = 2")

    table.assert_carried(to, without_ids(ALL_ORDERS, 2))


def test_the_current_snapshot_counts_and_not_the_newest(table):
    iceberg = create_iceberg(table.path, ORDERS)
    first = iceberg.current_snapshot().snapshot_id
    iceberg.append(LATER_ORDERS)
    iceberg.manage_snapshots().rollback_to_snapshot(first).commit()

    table.assert_carried("delta", ORDERS)


def test_commits_after_a_stale_hint_are_found(table):
    iceberg = HandMadeIceberg(table.path, ORDERS)
    iceberg.commit(iceberg.data(ORDERS))
    iceberg.commit(iceberg.data(LATER_ORDERS))
    (table / "metadata/version-hint.text").write_text("1\n")

    table.assert_carried("delta", ALL_ORDERS)


def test_a_catalogs_commits_on_top_of_our_result_are_never_dropped(table):
    write_table(table.path, "parquet", ORDERS)
    table.convert("iceberg")
    newest = append_iceberg(table.path, LATER_ORDERS).metadata_location.rpartition("/")[2]

    preview = table.lakeshift(*table.command("delta", "--dry-run")).result
    if preview["outcome"] == "dry_run":
        assert preview["impact"]["rows"] == ALL_ORDERS.num_rows
    else:
        assert preview["problem"]["code"] == "needs_metadata_file"
    table.assert_carried("delta", ALL_ORDERS, "--iceberg-metadata", newest)


def test_rival_metadata_files_have_to_be_chosen_between(table):
    committed = create_iceberg(table.path, ORDERS)
    rival = register_iceberg(table.path)
    committed.append(LATER_ORDERS)
    rival.delete("id = 1")

    table.assert_refused("delta", code="needs_metadata_file", naming=["--iceberg-metadata"])
    chosen = committed.metadata_location.rpartition("/")[2]
    table.assert_carried("delta", ALL_ORDERS, "--iceberg-metadata", chosen)


def test_compressed_metadata_is_read(table):
    create_iceberg(table.path, ORDERS)
    plain = iceberg_metadata_file(table.path)
    compressed = plain.with_name(plain.name.replace(".metadata", ".gz.metadata"))
    compressed.write_bytes(gzip.compress(plain.read_bytes()))
    plain.unlink()

    table.assert_carried("delta", ORDERS)


@TARGETS
def test_a_copied_table_is_read_from_where_it_now_is(table, neighbour, to):
    iceberg = HandMadeIceberg(neighbour.path, ORDERS)
    file = iceberg.data(ORDERS)
    iceberg.commit(file, iceberg.data(LATER_ORDERS), iceberg.position_deletes((file, [0])))
    shutil.copytree(neighbour.path, table.path)
    shutil.rmtree(neighbour / "data")

    with unchanged(neighbour.path):
        table.assert_carried(to, without_ids(ALL_ORDERS, 1))


@pytest.mark.parametrize(
    ("entry", "naming"),
    [({"file_format": FileFormat.ORC}, "orc"), ({"key_metadata": b"key"}, "encrypt")],
    ids=["orc", "encrypted"],
)
def test_data_files_that_cannot_be_read_are_refused(table, entry, naming):
    iceberg = HandMadeIceberg(table.path, ORDERS)
    iceberg.commit(iceberg.data(ORDERS, **entry))

    table.assert_refused("delta", "--accept-loss", code="unsupported", naming=[naming])


def test_a_table_created_over_a_dropped_one_is_not_mistaken_for_it(table):
    create_iceberg(table.path, ORDERS).append(ORDERS)
    current = create_iceberg(table.path, LATER_ORDERS).metadata_location

    table.assert_refused("parquet", code="needs_metadata_file", naming=[current.rsplit("/", 1)[1]])
    table.assert_carried("parquet", LATER_ORDERS, "--iceberg-metadata", current)
