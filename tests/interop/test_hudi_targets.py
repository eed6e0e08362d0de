"""Hudi as a target. Adopt moves the files under Hudi's names; native rewrites them with a record key."""

import json
import re
import uuid
import zlib
from datetime import UTC, date, datetime, time

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support import delta_by_hand as delta
from support.files import write_file
from support.footers import rename_list_levels
from support.hudi_by_hand import decimal_bytes
from support.readers import HUDI_META_COLUMNS, READERS, hudi_commit, hudi_properties
from support.samples import (
    ALL_ORDERS,
    HUDI_TYPES,
    INSTANT,
    LATER_ORDERS,
    ORDERS,
    decimals,
    rows_of,
    together,
    utc,
)
from support.table import data_digests, unchanged
from support.writers import append_delta, append_parquet, create_iceberg, write_table

NATIVE = ("--record-key", "id")
MODES = pytest.mark.parametrize("mode", [(), NATIVE], ids=["adopt", "native"])
SALES = rows_of(region=["north", "north", "a/b"], day=[date(2024, 3, 1)] * 3, shop=[7, 8, 7])
BASE_FILE = re.compile(r"(?P<id>[0-9a-f-]+)_\d+-\d+-\d+_(?P<instant>\d{17})\.parquet")


def stored_columns(folder):
    """How the table's only live file stores each leaf column, by its path."""
    (path,) = folder.rglob("*.parquet")
    return {column.path: column for column in pq.read_metadata(path).schema}


def avro_fields(folder):
    schema = json.loads(hudi_commit(folder)[1]["extraMetadata"]["schema"])
    return {field["name"]: field for field in schema["fields"]}


def keyed_by(*columns):
    return [word for column in columns for word in ("--record-key", column)]


@MODES
@pytest.mark.parametrize(
    ("source", "partition_by"), [("parquet", ()), ("delta", ()), ("iceberg", ["region"])]
)
def test_every_type_is_carried(table, source, partition_by, mode):
    write_table(table.path, source, HUDI_TYPES, partition_by)

    result = table.assert_carried("hudi", HUDI_TYPES, *mode, "--verify", "full")

    assert result["verification"]["rows_checksummed"] == HUDI_TYPES.num_rows


@pytest.mark.parametrize(
    ("source", "partition_by"), [("parquet", ()), ("delta", ()), ("iceberg", ()), ("iceberg", ["region"])]
)
def test_files_that_hold_every_column_are_moved_and_not_rewritten(table, source, partition_by):
    write_table(table.path, source, ORDERS, partition_by)
    before = data_digests(table.path)

    with table.converted("hudi", ORDERS) as result:
        assert (result["strategy_used"], result["impact"]["files_moved"]) == ("metadata", len(before))
        assert data_digests(table.path) == before
        assert any("not atomic" in warning for warning in result["warnings"])


def test_only_the_files_that_lack_the_partition_column_are_rewritten(table):
    write_file(table / "region=north/whole.parquet", ORDERS.take([0, 2]))
    write_file(table / "region=south/bare.parquet", ORDERS.take([1, 3]).drop_columns("region"))

    (group,) = table.assert_carried("hudi", ORDERS)["impact"]["rewrites"]

    assert group["paths"] == ["region=south/bare.parquet"]
    assert "`region`" in group["reason"]


@MODES
@pytest.mark.parametrize("partition_by", [(), ("region", "day")], ids=["flat", "two levels"])
def test_the_commit_and_the_markers_describe_exactly_the_files(table, partition_by, mode):
    write_table(table.path, "delta", SALES, partition_by)

    table.convert("hudi", *mode)

    instant, commit = hudi_commit(table.path)
    assert datetime.strptime(instant, "%Y%m%d%H%M%S%f").replace(tzinfo=UTC) <= datetime.now(UTC)
    timeline = {f"{instant}.{state}" for state in ("commit.requested", "inflight", "commit")}
    assert {path.name for path in (table / ".hoodie").iterdir()} == timeline | {"hoodie.properties"}
    listed = [(key, file) for key, files in commit["partitionToWriteStats"].items() for file in files]
    assert sorted(table / file["path"] for _, file in listed) == sorted(table.path.rglob("*.parquet"))
    assert len({file["fileId"] for _, file in listed}) == len(listed)
    for partition, file in listed:
        path = table / file["path"]
        assert path.parent == table / partition == table / file["partitionPath"]
        assert BASE_FILE.fullmatch(path.name).groups() == (file["fileId"], instant)
        assert file["fileSizeInBytes"] == path.stat().st_size
        assert file["numWrites"] == pq.read_metadata(path).num_rows
        marker = path.with_name(".hoodie_partition_metadata").read_text().splitlines()
        assert marker == [f"commitTime={instant}", f"partitionDepth={len(partition_by)}"]
    assert len(list(table.path.rglob(".hoodie_partition_metadata*"))) == len(commit["partitionToWriteStats"])
    assert list(avro_fields(table.path)) == SALES.column_names


@pytest.mark.parametrize(
    ("key", "partition_by", "recorded_key", "generator"),
    [
        ((), (), "_hoodie_record_key", "Nonpartitioned"),
        ((), ("region",), "_hoodie_record_key", "Simple"),
        ((), ("region", "day"), "_hoodie_record_key,_hoodie_commit_seqno", "Complex"),
        (("id",), ("region",), "id", "Simple"),
        (("id", "shop"), ("region",), "id,shop", "Complex"),
        (("id",), ("region", "day"), "id,region", "Complex"),
    ],
    ids=str,
)
def test_the_writer_options_agree_with_the_tables_properties(
    table, key, partition_by, recorded_key, generator
):
    append_parquet(table.path, SALES, partition_by)

    options = table.convert("hudi", *keyed_by(*key)).result["writer_options"]

    properties = hudi_properties(table.path)
    assert properties["hoodie.table.version"] == "6"
    assert properties["hoodie.table.checksum"] == str(zlib.crc32(b".orders"))
    assert properties["hoodie.populate.meta.fields"] == ("true" if key else "false")
    assert json.loads(properties["hoodie.table.create.schema"])["fields"] == [
        *avro_fields(table.path).values()
    ]
    assert options["hoodie.datasource.write.operation"] == ("upsert" if key else "bulk_insert")
    assert options["hoodie.table.name"] == properties["hoodie.table.name"] == "orders"
    for option, setting, value in [
        ("recordkey.field", "recordkey.fields", recorded_key),
        ("partitionpath.field", "partition.fields", ",".join(partition_by) or None),
        ("keygenerator.class", "keygenerator.class", f"org.apache.hudi.keygen.{generator}KeyGenerator"),
    ]:
        assert options.get(f"hoodie.datasource.write.{option}") == value
        assert properties.get(f"hoodie.table.{setting}") == value


def test_a_person_is_shown_the_writer_options_before_and_after(lakeshift, table):
    append_parquet(table.path, ORDERS)

    for consent in ("--dry-run", "--yes"):
        shown = lakeshift.text(*table.command("hudi", *NATIVE, "--ordering-field", "AMOUNT", consent))
        assert "hoodie.datasource.write.precombine.field=amount" in shown.expect(0).stdout

    assert hudi_properties(table.path)["hoodie.table.precombine.field"] == "amount"


@pytest.mark.parametrize(
    ("key", "spelled"),
    [
        (["id"], ["1", "2", "3"]),
        (["SHOP"], ["7", "8", "7"]),
        (["day", "id"], [f"day:2024-03-01,id:{id_}" for id_ in (1, 2, 3)]),
    ],
    ids=["one column", "unique only in its partition", "two columns"],
)
def test_each_row_of_a_native_table_says_what_and_where_it_is(table, key, spelled):
    write_table(table.path, "delta", SALES, ["region"])

    with table.converted("hudi", SALES, *keyed_by(*key)):
        rows = READERS["hudi"](table.path).read_with_meta_columns().sort_by("id")
        assert rows["_hoodie_record_key"].to_pylist() == spelled
        assert len(rows["_hoodie_commit_seqno"].unique()) == SALES.num_rows
        for row in rows.to_pylist():
            stored = pq.ParquetFile(table / row["_hoodie_partition_path"] / row["_hoodie_file_name"]).read()
            assert stored.column_names[:5] == HUDI_META_COLUMNS
            assert row["id"] in stored["id"].to_pylist()
            assert row["_hoodie_commit_time"] == hudi_commit(table.path)[0]


@pytest.mark.parametrize(
    ("values", "options", "naming"),
    [
        pytest.param(["twin", "b", "twin"], keyed_by("code"), ["code", "twin"], id="in two files"),
        pytest.param(["a", "b", None], keyed_by("code"), ["code", "null"], id="null"),
        pytest.param(["a", "b", ""], keyed_by("code"), ["code", "empty"], id="empty"),
        pytest.param([0.5, 1.5, 2.5], keyed_by("code"), ["code", "double"], id="double"),
        pytest.param([1, 2, 3], keyed_by("kode"), ["kode"], id="no such column"),
        pytest.param([1, 2, None], [*NATIVE, "--ordering-field", "code"], ["code", "null"], id="null order"),
        pytest.param([[1], [2], [3]], [*NATIVE, "--ordering-field", "code"], ["code"], id="list as order"),
    ],
)
def test_a_key_that_cannot_tell_the_rows_apart_is_refused(table, values, options, naming):
    write_table(table.path, "parquet", rows_of(code=values))

    table.assert_refused("hudi", *options, "--accept-loss", code="needs_record_key", naming=naming)


def test_a_null_partition_does_not_spoil_a_key_that_lakeshift_adds_its_column_to(table):
    rows = rows_of(region=["north", None], shop=pa.array([None, 7], pa.int32()), amount=[1, 2])
    append_delta(table.path, rows, ["region", "shop"])

    with table.converted("hudi", rows, *NATIVE):
        keys = READERS["hudi"](table.path).read_with_meta_columns()["_hoodie_record_key"]
        assert sorted(keys.to_pylist()) == ["id:1,region:north", "id:2,region:__null__"]


def test_two_keys_that_hudi_would_spell_alike_are_one_key(table):
    append_parquet(table.path, rows_of(a=["x,b:y", "x"], b=["z", "y,b:z"]))

    table.assert_refused("hudi", *keyed_by("a", "b"), code="needs_record_key", naming=["a:x,b:y,b:z"])


def test_a_key_must_be_unique_across_partitions_that_are_given_up(table):
    append_delta(table.path, rows_of(shop=[7, 7], price=decimals(4, 2, "1.50", "2.50")), ["price"])

    table.assert_refused("hudi", "--accept-loss", *keyed_by("shop"), code="needs_record_key", naming=["shop"])


@MODES
def test_a_deleted_row_is_neither_a_row_nor_a_key(table, mode):
    stored = together(ORDERS.slice(0, 1), ORDERS)
    added = delta.add(table.path, "part-0.parquet", stored, deletionVector=delta.inline_vector([0]))
    delta.commit(table.path, delta.protocol("deletionVectors"), delta.metadata(delta.ORDER_COLUMNS), added)

    table.assert_carried("hudi", ORDERS, *mode)


@MODES
def test_a_partitioned_table_without_rows_keeps_its_partitioning(table, mode):
    append_delta(table.path, ORDERS.slice(0, 0), ["region"])

    with table.converted("hudi", ORDERS.slice(0, 0), *mode):
        assert hudi_properties(table.path)["hoodie.table.partition.fields"] == "region"


@pytest.mark.parametrize("partition", ["", "region=north/"], ids=["flat", "partitioned"])
def test_nothing_left_in_the_folder_adds_a_row_or_hides_one(table, partition):
    write_table(table.path, "delta", ORDERS, ["region"] if partition else [])
    for name in [
        "never-committed.parquet",
        "my_data_0.parquet",
        "f1-0_0-0-0_20200101000000000.parquet",
        "_temporary/0/part-0.parquet",
        ".staging/part-0.parquet",
    ]:
        write_file(table / f"{partition}{name}", LATER_ORDERS)
    for name in [".f1-0_20200101000000000.log.1_0-1-2", ".hoodie_partition_metadata", "_logs/run.txt"]:
        (table / f"{partition}{name}").parent.mkdir(exist_ok=True)
        (table / f"{partition}{name}").write_text("left behind")
    (table / f"{partition}empty").mkdir()

    with table.converted("hudi", ORDERS) as result:
        assert any("cleanup deletes them: 5 files" in warning for warning in result["warnings"])
        assert "commitTime" in (table / f"{partition}.hoodie_partition_metadata").read_text()


def test_the_backups_of_earlier_conversions_are_no_part_of_the_table(table):
    write_table(table.path, "hudi", ALL_ORDERS, ["region"])

    with table.converted("delta", ALL_ORDERS, "--rewrite"), table.converted("hudi", ALL_ORDERS):
        # Hudi takes every folder for a partition in which a name begins like its marker's.
        assert not list(table.path.glob(".lakeshift/**/.hoodie_partition_metadata*"))


@MODES
@pytest.mark.parametrize("as_integer", [True, False], ids=["integer", "fixed bytes"])
def test_a_decimal_is_stored_in_the_fewest_fixed_bytes(table, as_integer, mode):
    """In an upsert, Hudi takes an integer's -2.25 for -225, and fails on another length than the schema's."""
    precisions = {f"p{precision}": precision for precision in (3, 9, 10, 18, 19, 38)}
    rows = rows_of(**{name: decimals(digits, 2, "-2.25", None) for name, digits in precisions.items()})
    write_file(table / "part-0.parquet", rows, store_decimal_as_integer=as_integer)

    with table.converted("hudi", rows, *mode) as result:
        assert result["impact"]["files_rewritten"] == int(as_integer or mode == NATIVE)
        stored, declared = stored_columns(table.path), avro_fields(table.path)
        for name, precision in precisions.items():
            assert stored[name].physical_type == "FIXED_LEN_BYTE_ARRAY"
            assert stored[name].length == declared[name]["type"][1]["size"] == decimal_bytes(precision)


MOMENT = pa.array([utc(1999, 12, 31, 23, 59, 59, 123000), None], INSTANT)
RESPELLED = {
    # The stored values, how they are written, and the values that are read.
    "int8": (pa.array([-128, 127], pa.int8()), {}, [-128, 127]),
    "uint8": (pa.array([1, 255], pa.uint8()), {}, [1, 255]),
    "uint32": (pa.array([1, 2**32 - 1], pa.uint32()), {}, [1, 2**32 - 1]),
    "uint64": (pa.array([1, 2**64 - 1], pa.uint64()), {}, decimals(20, 0, "1", str(2**64 - 1))),
    "milliseconds": (MOMENT.cast(pa.timestamp("ms", "UTC")), {}, MOMENT),
    "nanoseconds": (MOMENT.cast(pa.timestamp("ns", "UTC")), {}, MOMENT),
    "int96": (MOMENT, {"use_deprecated_int96_timestamps": True}, MOMENT),
    "fixed bytes": (pa.array([b"\x00\xff\x01", None], pa.binary(3)), {}, [b"\x00\xff\x01", None]),
    "uuid": (pa.array([uuid.UUID(int=1).bytes], pa.uuid()), {}, [uuid.UUID(int=1).bytes]),
    "a view in the footer": (pa.array(["a", None], pa.string_view()), {"store_schema": True}, ["a", None]),
    "a dictionary in the footer": (
        pa.array(["a", "b"]).dictionary_encode(),
        {"store_schema": True},
        ["a", "b"],
    ),
}


@pytest.mark.parametrize(("stored", "options", "read"), RESPELLED.values(), ids=RESPELLED)
def test_a_type_that_hudi_spells_differently_keeps_its_values(table, stored, options, read):
    write_file(table / "part-0.parquet", rows_of(value=stored), **options)

    table.assert_carried("hudi", rows_of(value=read))


@pytest.mark.parametrize(("levels", "mode"), [(("array",), ()), (("list", "item"), NATIVE)], ids=str)
def test_a_list_gets_the_layout_that_hudi_can_merge(table, levels, mode):
    rows = rows_of(value=pa.array([[1, 2], [], None], pa.list_(pa.field("element", pa.int32(), False))))
    rename_list_levels(write_file(table / "part-0.parquet", rows), *levels)

    with table.converted("hudi", rows, *mode):
        assert "value.list.element" in stored_columns(table.path)


def test_files_of_different_schemas_are_read_as_one(table):
    parts = [
        rows_of(id=[1], n=pa.array([1], pa.int32()), point=[{"x": 1, "y": 2}], note=["narrow"]),
        rows_of(id=[2], n=[2], point=[{"x": 1}], note=["fewer members"]),
        rows_of(id=[3], n=[3], point=[{"x": 1, "y": 2}]),
        pa.table({"note": ["another order"], "point": [{"y": 2, "x": 1}], "n": [2**40], "id": [4]}),
    ]
    for number, part in enumerate(parts):
        write_file(table / f"part-{number}.parquet", part)

    table.assert_carried("hudi", together(*parts))


def test_swapped_and_dropped_iceberg_columns_keep_their_meaning(table):
    iceberg = create_iceberg(table.path, rows_of(a=["a1"], b=["b1"], c=["c1"]))
    for old, new in [("a", "spare"), ("b", "a"), ("spare", "b")]:
        iceberg.update_schema().rename_column(old, new).commit()
    iceberg.update_schema().delete_column("c").commit()

    table.assert_carried("hudi", rows_of(b=["a1"], a=["b1"]))


def test_a_struct_may_be_named_like_an_avro_type_or_like_its_parent(table):
    rows = rows_of(
        long=[{"long": {"x": 1}}], record=[{"record": {"record": 2}}], fixed=decimals(4, 2, "1.50")
    )
    append_parquet(table.path, rows)

    table.assert_carried("hudi", rows)


def test_a_time_of_day_becomes_microseconds_once_that_is_accepted(table):
    append_parquet(table.path, rows_of(opens_at=[time(0, 0, 1, 5), None]))

    table.assert_refused("hudi", code="loss_not_accepted", naming=["opens_at"])
    table.assert_carried("hudi", rows_of(opens_at=[1_000_005, None]), "--accept-loss")


def test_a_timestamp_without_a_zone_is_kept_as_one_with_a_warning(table):
    rows = rows_of(wall_clock=[datetime(2024, 10, 27, 2, 30, 0, 123456), None])
    append_parquet(table.path, rows)

    with unchanged(table.path):
        answer = table.convert("hudi", *NATIVE, "--verify", "full")
        assert any("hudi-rs cannot open" in warning for warning in answer.result["warnings"])
        assert avro_fields(table.path)["wall_clock"]["type"][1]["logicalType"] == "local-timestamp-micros"
        table.assert_carried("delta", rows, "--accept-loss")
        table.lakeshift.undo(answer.operation).expect(0)


@pytest.mark.parametrize(
    ("columns", "naming"),
    [
        ({"order total": [1]}, "order total"),
        ({"1st": [1]}, "1st"),
        ({"point": [{"größe": 1}]}, "point.größe"),
        ({"_hoodie_record_key": ["1"]}, "_hoodie_record_key"),
        ({"_hoodie_is_deleted": [True]}, "_hoodie_is_deleted"),
        ({"total": [1], "Total": [2]}, "differ only by case"),
        ({"scores": pa.array([[(1, 2)]], pa.map_(pa.int64(), pa.int64()))}, "scores"),
        ({"seen_at": pa.array([1], pa.timestamp("ns", "UTC"))}, "seen_at"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_column_that_hudi_cannot_hold_is_refused(table, columns, naming):
    append_parquet(table.path, rows_of(**columns))

    table.assert_values_refused("hudi", naming=[naming])


def test_hidden_folders_stay_unless_they_are_in_a_partition_and_then_the_plan_names_them(table):
    write_file(table / "region=north" / "a.parquet", rows_of(amount=[10]))
    for name in ("_checkpoints/offsets/0", "region=north/_notes/readme.md"):
        (table / name).parent.mkdir(parents=True)
        (table / name).write_text("kept by someone else")
    (table / ".git" / "refs").mkdir(parents=True)

    warnings = table.convert("hudi", "--no-backup").result["warnings"]

    table.assert_is("hudi", rows_of(amount=[10], region=["north"]))
    assert (table / "_checkpoints/offsets/0").exists()
    assert (table / ".git/refs").exists()
    assert any("_notes/readme.md" in warning for warning in warnings)
