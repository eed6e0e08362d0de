"""Finding the live files of a copy-on-write Hudi table. Spark's own tables are in tests/engines."""

from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.files import HIVE_NULL, write_file
from support.hudi_by_hand import HandMadeHudi
from support.readers import HUDI_META_COLUMNS, assert_reads
from support.samples import ALL_ORDERS, INSTANT, LATER_ORDERS, ORDERS, rows_of, together, utc, without_ids
from support.table import assert_problem, unchanged
from support.writers import APPEND, append_delta

TARGETS = pytest.mark.parametrize("to", ["delta", "iceberg", "parquet"])
NORTH, SOUTH = ORDERS.take([0, 2]), ORDERS.take([1, 3])


@pytest.fixture
def hudi(table):
    return HandMadeHudi(table.path, ORDERS, ["region"])


@pytest.fixture
def files(hudi):
    """The committed files of the north and of the south."""
    files = hudi.insert(ORDERS)
    hudi.commit(*files)
    return files


def assert_both_read(table, to, rows):
    """hudi-rs vouches for the table that was assembled here."""
    assert_reads(table.path, "hudi", rows)
    return table.assert_carried(to, rows)


@TARGETS
def test_only_the_newest_file_of_each_group_counts(table, hudi, files, to):
    north, south = files
    updated = rows_of(id=[1], region=["north"], amount=[11])
    hudi.commit(hudi.file(updated, replacing=north), hudi.file(SOUTH.slice(0, 0), replacing=south))
    hudi.commit(*hudi.insert(LATER_ORDERS))

    assert_both_read(table, to, together(updated, LATER_ORDERS))


@pytest.mark.parametrize("to", ["iceberg", "parquet"])
def test_groups_that_an_overwrite_or_a_dropped_partition_replaced_are_left_out(table, hudi, files, to):
    north, south = files
    hudi.commit(*hudi.insert(LATER_ORDERS), replaced=[north])
    hudi.commit(replaced=[south])

    assert_both_read(table, to, LATER_ORDERS)


def test_files_whose_commit_was_archived_still_count(table, hudi, files):
    archived = list(hudi.timeline.glob("2*"))
    hudi.commit(hudi.file(NORTH.slice(1), replacing=files[0]))
    for path in archived:
        path.unlink()

    assert_both_read(table, "delta", without_ids(ORDERS, 1))


def test_files_that_the_cleaner_deleted_are_not_missed(table, hudi, files):
    north, south = files
    hudi.commit(hudi.file(NORTH.slice(1), replacing=north))
    hudi.commit(replaced=[south])
    for file in files:
        (table / file["path"]).unlink()

    assert_both_read(table, "delta", NORTH.slice(1))


def test_files_of_a_write_that_was_rolled_back_do_not_count(table, hudi, files):
    hudi.file(NORTH.slice(1), replacing=files[0])
    hudi.insert(rows_of(id=[99], region=["east"], amount=[0]))
    hudi.instant += 1
    hudi.commit(*hudi.insert(LATER_ORDERS))

    assert_both_read(table, "delta", ALL_ORDERS)


@pytest.mark.parametrize("action", ["commit", "replacecommit"])
def test_a_write_that_has_not_ended_is_waited_for(table, hudi, files, action):
    hudi.begin(action)
    hudi.insert(LATER_ORDERS)

    table.assert_refused(
        "delta", "--accept-loss", code="unsupported", naming=["unfinished", str(hudi.instant)]
    )


def test_a_missing_file_is_not_made_up_for_by_the_version_before_it(table, hudi, files):
    newest = hudi.file(NORTH.slice(1), replacing=files[0])
    hudi.commit(newest)
    (table / newest["path"]).unlink()

    table.assert_fails("delta", code="corrupt", naming=[newest["path"]])


def test_a_file_that_its_commit_does_not_list_is_refused(table, hudi):
    retried = hudi.file(NORTH, "region=north")
    hudi.commit(*hudi.insert(ORDERS))

    table.assert_refused("delta", "--accept-loss", code="unsupported", naming=[retried["path"]])


@pytest.mark.parametrize("to", ["delta", "parquet"])
def test_a_file_that_hudi_did_not_write_is_named_and_left_out(table, files, to):
    write_file(table / "region=north/my_data_0.parquet", LATER_ORDERS)

    warnings = table.assert_carried(to, ORDERS)["warnings"]

    assert any("region=north/my_data_0.parquet" in warning for warning in warnings)


def test_a_bootstrapped_table_is_refused(table):
    hudi = HandMadeHudi(table.path, ORDERS, bootstrap_base_path="/lake/raw")
    hudi.commit(hudi.file(ORDERS.select(["id"])))

    table.assert_refused("delta", "--accept-loss", code="unsupported", naming=["bootstrap"])


def test_a_timeline_that_only_points_at_another_formats_files_is_refused(table):
    hudi = HandMadeHudi(table.path, ORDERS, populate_meta_fields="false")
    name = write_file(table / "part-0.parquet", ORDERS).name
    hudi.commit({"fileId": name, "path": f"{name}_{hudi.instant}_hudiext", "partitionPath": ""})

    table.assert_refused("delta", "--accept-loss", code="unsupported", naming=["another format"])


@pytest.mark.parametrize("other", ["delta", "iceberg"])
def test_a_timeline_beside_another_formats_metadata_is_refused(table, files, other):
    APPEND[other](table.path, LATER_ORDERS)

    table.assert_refused("parquet", "--accept-loss", code="unsupported", naming=["Hudi", other])


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda path: path.unlink(), id="missing"),
        pytest.param(lambda path: path.write_bytes(b""), id="empty"),
        pytest.param(lambda path: path.write_bytes(bytes(range(256))), id="binary"),
        pytest.param(lambda path: path.write_text(path.read_text().replace("=6", "=99")), id="version 99"),
    ],
)
def test_without_sound_properties_the_files_are_not_taken_for_plain_parquet(table, hudi, files, damage):
    damage(hudi.timeline / "hoodie.properties")

    table.assert_rejected("delta", naming=[str(table.path)])


@pytest.mark.parametrize("text", ["", "[]", '{"partitionToWriteStats": 7}'], ids=["empty", "list", "number"])
def test_a_damaged_commit_is_named(table, hudi, files, text):
    commit = hudi.commit(replaced=files[:1])
    commit.write_text(text)

    table.assert_rejected("delta", naming=[commit.name])


def test_a_type_that_no_target_has_is_refused(table, hudi):
    hudi.schema["fields"].append({"name": "either", "type": ["null", "long", "string"], "default": None})
    hudi.commit(*hudi.insert(ORDERS))

    table.assert_refused("delta", "--accept-loss", naming=["either"])


@TARGETS
@pytest.mark.parametrize("unit", ["ms", "us"])
def test_a_local_timestamp_stored_as_a_bare_integer_takes_its_unit_from_the_schema(table, unit, to):
    rows = rows_of(seen_at=pa.array([datetime(2024, 10, 27, 2, 30, 0, 123000), None], pa.timestamp(unit)))
    hudi = HandMadeHudi(table.path, rows)
    hudi.commit(hudi.file(rows_of(seen_at=rows["seen_at"].cast(pa.int64()))))

    with table.converted(to, rows_of(seen_at=rows["seen_at"].cast(pa.timestamp("us")))):
        (path,) = table.path.rglob("*.parquet")
        assert pq.read_schema(path).field("seen_at").type == pa.timestamp("us")


@pytest.mark.parametrize(
    ("declared", "stored"),
    [
        pytest.param(INSTANT, pa.array([1_700_000_000]), id="a bare integer"),
        pytest.param(pa.timestamp("ms", "UTC"), pa.array([utc(2024, 1, 1)], INSTANT), id="another unit"),
        pytest.param(pa.float64(), pa.array([0.1], pa.float32()), id="a float"),
    ],
)
def test_a_value_that_the_file_and_the_schema_disagree_on_is_never_guessed(table, declared, stored):
    hudi = HandMadeHudi(table.path, rows_of(reading=pa.nulls(1, declared)))
    hudi.commit(hudi.file(rows_of(reading=stored)))

    table.assert_rejected("iceberg", naming=["reading"])


def test_a_type_may_be_given_by_the_name_of_an_earlier_one(table):
    rows = rows_of(start=[{"x": 1}], stop=[{"x": 2}])
    hudi = HandMadeHudi(table.path, rows)
    _, start, stop = hudi.schema["fields"]
    stop["type"] = ["null", start["type"][1]["name"]]
    hudi.commit(hudi.file(rows))

    table.assert_carried("delta", rows)


@TARGETS
def test_the_newest_schema_applies_to_older_files(table, to):
    old, new = rows_of(n=pa.array([1], pa.int32())), rows_of(id=[2], n=[2**40], note=["added"])
    for rows in (old, old.set_column(1, "n", [[1]]).set_column(0, "id", [[3]]), new):
        APPEND["hudi"](table.path, rows)

    table.assert_carried(to, rows_of(n=[1, 2**40, 1], note=[None, "added", None]))


def test_an_integer_that_was_promoted_to_text_is_read_as_its_digits(table):
    for rows in (rows_of(code=[-7]), rows_of(id=[2], code=["x"])):
        APPEND["hudi"](table.path, rows)

    table.assert_carried("delta", rows_of(code=["-7", "x"]))


@TARGETS
def test_meta_columns_never_become_columns_of_the_table(table, hudi, to):
    optional_text = {"type": ["null", "string"], "default": None}
    hudi.schema["fields"][:0] = [{"name": name} | optional_text for name in HUDI_META_COLUMNS]
    hudi.commit(*hudi.insert(ORDERS))

    with table.converted(to, ORDERS):
        table.assert_carried("iceberg" if to == "delta" else "delta", ORDERS)


def test_meta_columns_stay_hidden_from_the_iceberg_side_of_a_uniform_table(lakeshift, table, files):
    table.convert("delta")
    append_delta(table.path, LATER_ORDERS)

    lakeshift("convert", table.path, "--to", "iceberg", "--yes").expect(0)

    assert_reads(table.path, "iceberg", ALL_ORDERS)


def test_a_record_key_is_a_loss(table):
    hudi = HandMadeHudi(table.path, ORDERS, key="id")
    hudi.commit(hudi.file(ORDERS))

    table.assert_refused("delta", code="loss_not_accepted", naming=["record key (id)", "--accept-loss"])
    table.assert_carried("delta", ORDERS, "--accept-loss")


def test_a_partition_value_comes_from_the_file_and_not_from_its_folder(table):
    rows = rows_of(region=["", None, "north"])
    hudi = HandMadeHudi(table.path, rows, ["region"])
    folders = [f"region={HIVE_NULL}", f"region={HIVE_NULL}", "north"]
    hudi.commit(*(hudi.file(rows.take([position]), folder) for position, folder in enumerate(folders)))

    result = table.assert_carried("iceberg", rows)

    assert [partition["name"] for partition in result["impact"]["partitions"]] == ["region"]


@pytest.mark.parametrize("generator", ["TimestampBased", "Simple"])
def test_folders_that_hold_many_values_of_their_column_are_no_partitioning(table, generator):
    rows = rows_of(seen_at=pa.array([utc(2024, 1, 1, 9), utc(2024, 1, 1, 10)], INSTANT))
    named = f"org.apache.hudi.keygen.{generator}KeyGenerator"
    hudi = HandMadeHudi(table.path, rows, ["seen_at"], table_keygenerator_class=named)
    hudi.commit(hudi.file(rows, "2024/01/01"))

    table.assert_refused("delta", code="loss_not_accepted", naming=["seen_at"])
    assert table.assert_carried("delta", rows, "--accept-loss")["impact"]["partitions"] == []


def test_a_partition_column_that_the_files_lack_is_not_read_as_null(table, hudi):
    hudi.commit(hudi.file(NORTH.drop_columns("region"), "region=north"))

    table.assert_carried_or_refused("delta", NORTH, naming=["region"])


def test_a_table_that_hudi_rs_panics_on_does_not_stop_a_listing_or_a_batch(lakeshift, table, neighbour):
    APPEND["hudi"](table.path, rows_of(seen_at=[datetime(2024, 1, 1)]))
    APPEND["hudi"](neighbour.path, ORDERS)
    max(neighbour.path.glob(".hoodie/*.commit")).write_text("{")

    listed = {
        entry["name"]: entry for entry in lakeshift("tables", table.path.parent).expect(0).json["tables"]
    }
    with unchanged(neighbour.path):
        answer = lakeshift("convert", neighbour.path, table.path, "--to", "delta", "--yes").expect(1)

    assert (listed["orders"]["format"], listed["orders"]["files"]) == ("HUDI", 1)
    assert answer.outcomes == ["failed", "converted"]
    assert_problem(answer.json["results"][0], "corrupt")
