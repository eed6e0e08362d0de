"""Finding the live files of a Delta table, and respecting its protocol."""

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from support import delta_by_hand as delta
from support.files import write_file
from support.samples import ALL_ORDERS, LATER_ORDERS, ORDERS, rows_of, without_ids
from support.writers import append_delta

TARGETS = pytest.mark.parametrize("to", ["iceberg", "parquet"])


def write_orders(table, protocol, rows=ORDERS, configuration=None):
    metadata = delta.metadata(delta.ORDER_COLUMNS, [], configuration)
    added = delta.add(table.path, "part-0.parquet", rows)
    delta.commit(table.path, {"commitInfo": {"inCommitTimestamp": 1}}, protocol, metadata, added)


@TARGETS
def test_old_versions_change_data_and_strays_do_not_become_rows(table, to):
    append_delta(table.path, LATER_ORDERS, ["region"], configuration={"delta.enableChangeDataFeed": "true"})
    write_deltalake(table.path, ALL_ORDERS, mode="overwrite")
    DeltaTable(table.path).delete("id = 1")
    DeltaTable(table.path).create_checkpoint()
    write_file(table / "region=north/never-committed.parquet", rows_of(id=[99], amount=[0]))

    table.assert_carried(to, without_ids(ALL_ORDERS, 1), "--accept-loss")


@TARGETS
def test_a_log_that_begins_at_a_checkpoint_is_read(table, to):
    append_delta(table.path, ORDERS)
    append_delta(table.path, LATER_ORDERS)
    DeltaTable(table.path).create_checkpoint()
    DeltaTable(table.path).delete("id = 5")
    (table / f"_delta_log/{0:020}.json").unlink()

    table.assert_carried(to, without_ids(ALL_ORDERS, 5))


@TARGETS
def test_the_sidecars_of_a_version_2_checkpoint_are_read(table, to):
    protocol = delta.protocol("v2Checkpoint")
    added = delta.add(table.path, "part-0.parquet", ORDERS)["add"]
    text_map = pa.map_(pa.string(), pa.string())
    kinds = [(name, text_map if value == {} else pa.scalar(value).type) for name, value in added.items()]
    actions = pa.table({"add": pa.array([added], pa.struct(kinds))})
    sidecar = write_file(table / "_delta_log/_sidecars/files.parquet", actions)
    pointer = {"path": sidecar.name, "sizeInBytes": sidecar.stat().st_size, "modificationTime": 0}
    metadata = delta.metadata(delta.ORDER_COLUMNS)
    delta.commit(table.path, {"checkpointMetadata": {"version": 0}}, protocol, metadata, {"sidecar": pointer})
    checkpoint = f"_delta_log/{0:020}.checkpoint.3a0d65cd-4056-49b8-937b-95f9e3ee90e5.json"
    (table / f"_delta_log/{0:020}.json").rename(table / checkpoint)
    delta.commit(table.path, delta.add(table.path, "part-1.parquet", LATER_ORDERS))

    table.assert_carried(to, ALL_ORDERS)


@TARGETS
@pytest.mark.parametrize("feature", ["typeWidening", "typeWidening-preview"])
def test_files_from_before_a_widening_are_read_as_the_wider_type(table, feature, to):
    widened = {"delta.typeChanges": [{"fromType": "short", "toType": "double"}]}
    delta.commit(
        table.path,
        delta.protocol(feature),
        delta.metadata(
            [delta.ID, delta.column("value", "double", widened)], [], {"delta.enableTypeWidening": "true"}
        ),
        delta.add(table.path, "old.parquet", rows_of(value=pa.array([-3], pa.int16()))),
        delta.add(table.path, "new.parquet", rows_of(id=[2], value=[0.5])),
    )

    table.assert_carried(to, rows_of(value=[-3.0, 0.5]))


@TARGETS
def test_the_hidden_columns_of_row_tracking_stay_hidden(table, to):
    configuration = {"delta.rowTracking.materializedRowIdColumnName": "_row-id-col-1"}
    stored = ORDERS.append_column("_row-id-col-1", [[0, 1, 2, 3]])
    write_orders(table, delta.protocol("rowTracking", "domainMetadata"), stored, configuration)

    table.assert_carried(to, ORDERS, "--accept-loss")


@pytest.mark.parametrize(
    "feature", ["vacuumProtocolCheck", "domainMetadata", "checkpointProtection", "appendOnly"]
)
def test_a_feature_that_is_listed_and_changes_nothing_is_no_obstacle(table, feature):
    write_orders(table, delta.protocol(feature))

    table.assert_carried("iceberg", ORDERS)


def test_an_unknown_writer_feature_does_not_stop_reading(table):
    write_orders(table, delta.protocol("futureWriting"))

    table.assert_carried("iceberg", ORDERS, "--accept-loss")


@TARGETS
@pytest.mark.parametrize(
    ("protocol", "naming"),
    [
        (delta.protocol(unknown_reader_features=["futureReading"]), "futureReading"),
        (delta.protocol("catalogManaged", "inCommitTimestamp"), "catalog"),
        (delta.protocol("coordinatedCommits-preview"), "catalog"),
        (delta.protocol("variantType", "variantShredding"), "variantShredding"),
    ],
    ids=["unknown", "catalog-managed", "coordinated commits", "shredding"],
)
def test_a_table_that_cannot_be_read_for_certain_is_refused(table, protocol, naming, to):
    write_orders(table, protocol, configuration={"delta.enableInCommitTimestamps": "true"})

    table.assert_refused(to, "--accept-loss", code="unsupported", naming=[naming])


@TARGETS
def test_an_absolute_path_inside_the_table_is_followed(table, to):
    added = delta.add(table.path, "a b.parquet", ORDERS, path=(table / "a b.parquet").as_uri())
    delta.commit(table.path, delta.protocol(), delta.metadata(delta.ORDER_COLUMNS), added)

    table.assert_carried(to, ORDERS)


def test_a_bare_integer_is_not_guessed_to_be_a_timestamp(table):
    metadata = delta.metadata([delta.ID, delta.column("seen_at", "timestamp")])
    added = delta.add(table.path, "part-0.parquet", rows_of(seen_at=[1_700_000_000]))
    delta.commit(table.path, delta.protocol(), metadata, added)

    table.assert_rejected("iceberg", naming=["seen_at"])
