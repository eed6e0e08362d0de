"""Each value must stay in its own column, whatever became of names and field ids."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable
from pyiceberg.schema import Schema
from pyiceberg.types import DoubleType, LongType, NestedField, StringType

from support import delta_by_hand as delta
from support.files import write_file
from support.iceberg_by_hand import HandMadeIceberg
from support.readers import open_iceberg
from support.samples import ALL_TYPES, ORDERS, rows_of, together
from support.writers import append_delta, create_iceberg, register_iceberg, with_field_ids

FROM_PARQUET = pytest.mark.parametrize("to", ["delta", "iceberg"])
FROM_DELTA = pytest.mark.parametrize("to", ["iceberg", "parquet"])
FROM_ICEBERG = pytest.mark.parametrize("to", ["delta", "parquet"])
FIRST, SECOND = rows_of(a=["a1"], b=["b1"]), rows_of(id=[2], a=["a2"], b=["b2"])


def test_the_name_mapping_covers_every_nested_field_once(table):
    write_file(table / "part-0.parquet", ALL_TYPES)
    table.convert("iceberg")
    iceberg = open_iceberg(table.path)

    def ids(fields):
        return [id_ for field in fields for id_ in [field["field-id"], *ids(field.get("fields", []))]]

    mapped = ids(json.loads(iceberg.properties["schema.name-mapping.default"]))
    assert sorted(mapped) == list(range(1, iceberg.metadata.last_column_id + 1))


def test_a_column_renamed_after_the_conversion_keeps_its_values(table):
    write_file(table / "part-0.parquet", FIRST)
    table.convert("iceberg")

    iceberg = register_iceberg(table.path)
    iceberg.update_schema().rename_column("a", "renamed").commit()

    assert iceberg.scan().to_arrow().to_pylist() == [{"id": 1, "renamed": "a1", "b": "b1"}]


def test_a_column_dropped_and_added_again_after_a_rewrite_is_null(table):
    """In a kept file without ids it is not, because Iceberg's writers map the old name to the new column."""
    write_file(table / "part-0.parquet", FIRST)
    table.convert("iceberg", "--rewrite")

    iceberg = register_iceberg(table.path)
    iceberg.update_schema().delete_column("a").commit()
    iceberg.update_schema().add_column("a", StringType()).commit()

    assert iceberg.scan().to_arrow().to_pylist() == [{"id": 1, "b": "b1", "a": None}]


def test_a_mapped_delta_table_keeps_its_ids_and_list_elements_get_unused_ones(table):
    columns = [
        delta.mapped("id", "long", 1, "id"),
        delta.mapped("tags", {"type": "array", "elementType": "string", "containsNull": True}, 2, "tags"),
        delta.mapped("point", delta.struct_of(delta.mapped("x", "long", 4, "x")), 3, "point"),
        delta.mapped("name", "string", 5, "name"),
    ]
    rows = rows_of(tags=[["t"]], point=[{"x": 9}], name=["n"])
    metadata = delta.metadata(columns, [], delta.column_mapping("name", 5))
    delta.commit(
        table.path, delta.protocol("columnMapping"), metadata, delta.add(table.path, "a.parquet", rows)
    )

    with table.converted("iceberg", rows) as result:
        schema = open_iceberg(table.path).schema()
        names = ["id", "tags", "point", "point.x", "name", "tags.element"]
        assert [schema.find_field(name).field_id for name in names] == [1, 2, 3, 4, 5, 6]
        assert result["strategy_used"] == "metadata"


def test_the_ids_of_nested_fields_in_a_delta_tables_files_are_not_renumbered(table):
    def numbered(name, kind, field_id):
        return pa.field(name, kind, metadata={"PARQUET:field_id": str(field_id)})

    # In depth-first order, where a new Iceberg table would number the top level first.
    point = pa.struct([numbered("x", pa.int64(), 3)])
    stored = pa.schema(
        [numbered("id", pa.int64(), 1), numbered("point", point, 2), numbered("a", pa.string(), 4)]
    )
    rows = rows_of(point=[{"x": 9}], a=["a1"])
    member = delta.struct_of(delta.mapped("x", "long", 3, "x"))
    columns = [
        delta.mapped("id", "long", 1, "id"),
        delta.mapped("point", member, 2, "point"),
        delta.mapped("a", "string", 4, "a"),
    ]
    added = delta.add(table.path, "a.parquet", rows.cast(stored))
    delta.commit(
        table.path,
        delta.protocol("columnMapping"),
        delta.metadata(columns, [], delta.column_mapping("id", 4)),
        added,
    )

    with table.converted("iceberg", rows) as result:
        assert result["strategy_used"] == "metadata"
        assert open_iceberg(table.path).schema().find_field("point.x").field_id == 3


def test_field_ids_on_which_all_files_agree_are_kept(table):
    for name, rows in {"1.parquet": FIRST, "2.parquet": SECOND}.items():
        write_file(table / name, with_field_ids(rows, id=30, a=7, b=2))

    with table.converted("iceberg", together(FIRST, SECOND)) as result:
        assert result["strategy_used"] == "metadata"
        assert [field.field_id for field in open_iceberg(table.path).schema().fields] == [30, 7, 2]


@FROM_PARQUET
@pytest.mark.parametrize("ids", [{"id": 1, "a": 3, "b": 2}, {"a": 1}, {}], ids=["swapped", "partial", "none"])
def test_field_ids_that_disagree_do_not_swap_columns(table, ids, to):
    write_file(table / "1.parquet", with_field_ids(FIRST, id=1, a=2, b=3))
    write_file(table / "2.parquet", with_field_ids(SECOND, **ids))

    table.assert_carried(to, together(FIRST, SECOND))


def test_iceberg_gets_no_file_in_which_only_some_fields_have_ids(table):
    rows = rows_of(tags=[["a"]])
    write_file(table / "part-0.parquet", with_field_ids(rows, id=1, tags=2))

    assert table.assert_carried("iceberg", rows)["strategy_used"] == "rewrite"


@FROM_PARQUET
def test_files_are_merged_by_column_name(table, to):
    old = rows_of(a=["a1"], point=[{"x": 1}])
    new = pa.table({"b": ["b2"], "point": [{"y": 2, "x": 3}], "id": [2]})
    write_file(table / "old.parquet", old)
    write_file(table / "new.parquet", new)

    table.assert_carried(to, together(old, new))


@FROM_PARQUET
def test_a_required_column_that_one_file_lacks_becomes_optional(table, to):
    required = FIRST.cast(pa.schema([field.with_nullable(False) for field in FIRST.schema]))
    write_file(table / "1.parquet", required)
    write_file(table / "2.parquet", SECOND.drop_columns("b"))

    table.assert_carried(to, rows_of(a=["a1", "a2"], b=["b1", None]))


@FROM_PARQUET
def test_names_are_opaque(table, to):
    rows = rows_of(**{"order total": [1], "größe": [2], "a,b;{c}=(d)": [3], "select": [4]})
    write_file(table / "part-0.parquet", rows)

    table.assert_carried(to, rows)


def test_delta_refuses_names_that_differ_only_by_case(table):
    write_file(table / "part-0.parquet", rows_of(total=[1], Total=[2]))

    table.assert_values_refused("delta", naming=["total"])


@FROM_DELTA
def test_a_column_added_to_delta_is_null_in_older_files(table, to):
    append_delta(table.path, FIRST.drop_columns("b"))
    append_delta(table.path, SECOND, schema_mode="merge")

    table.assert_carried(to, rows_of(a=["a1", "a2"], b=[None, "b2"]))


@FROM_DELTA
@pytest.mark.parametrize("mode", ["name", "id"])
def test_delta_column_mapping_is_resolved_to_logical_names(table, mode, to):
    point = delta.struct_of(delta.mapped("x", "long", 4, "col-4"))
    columns = [
        delta.mapped("id", "long", 1, "col-1"),
        delta.mapped("FullName", "string", 2, "name"),
        delta.mapped("point", point, 3, "col-3"),
        delta.mapped("tags", {"type": "array", "elementType": "string", "containsNull": True}, 5, "col-5"),
        delta.mapped("region", "string", 6, "col-6"),
    ]
    inner = pa.struct([pa.field("col-4", pa.int64(), metadata={"PARQUET:field_id": "4"})])
    stored = pa.table(
        {"col-1": [1], "name": ["n"], "col-3": pa.array([{"col-4": 9}], inner), "col-5": [["t"]]}
    )
    stored = with_field_ids(stored, **{"col-1": 1, "name": 2, "col-3": 3, "col-5": 5})
    delta.commit(
        table.path,
        delta.protocol("columnMapping"),
        delta.metadata(columns, ["region"], delta.column_mapping(mode, 6)),
        delta.add(table.path, "Xy/part-0.parquet", stored, partitionValues={"col-6": "north"}),
    )

    table.assert_carried(to, rows_of(FullName=["n"], point=[{"x": 9}], tags=[["t"]], region=["north"]))


@FROM_DELTA
@pytest.mark.parametrize(
    ("mode", "physical_names", "expected"),
    [
        pytest.param("name", {"a": "b", "b": "a"}, {"a": ["b1"], "b": ["a1"]}, id="swapped"),
        pytest.param("name", {"a": "a"}, {"a": ["a1"]}, id="dropped"),
        pytest.param("name", {"a": "a", "b": "col-new"}, {"a": ["a1"], "b": [None]}, id="added again"),
        pytest.param("id", {"a": "col-2", "b": "col-3"}, {"a": ["a1"], "b": ["b1"]}, id="found by id"),
    ],
)
def test_a_mapped_delta_column_is_not_matched_by_its_name(table, mode, physical_names, expected, to):
    ids = {"id": 1, "a": 2, "b": 3, "col-2": 2, "col-3": 3, "col-new": 4}
    columns = [delta.mapped(name, "string", ids[stored], stored) for name, stored in physical_names.items()]
    delta.commit(
        table.path,
        delta.protocol("columnMapping"),
        delta.metadata([delta.mapped("id", "long", 1, "id"), *columns], [], delta.column_mapping(mode, 4)),
        delta.add(table.path, "part-0.parquet", with_field_ids(FIRST, **ids) if mode == "id" else FIRST),
    )

    table.assert_carried(to, rows_of(**expected))


@FROM_ICEBERG
def test_iceberg_renames_keep_their_values(table, to):
    iceberg = create_iceberg(table.path, rows_of(a=["a1"], b=["b1"], point=[{"x": 1}]))
    for old, new in [("a", "spare"), ("b", "a"), ("spare", "b"), ("point.x", "y")]:
        iceberg.update_schema().rename_column(old, new).commit()
    later = rows_of(id=[2], b=["new b"], a=["new a"], point=[{"y": 2}])
    iceberg.append(later)

    result = table.assert_carried(to, together(rows_of(b=["a1"], a=["b1"], point=[{"y": 1}]), later))

    assert result["impact"]["files_rewritten"] == 1


@pytest.mark.parametrize(
    ("change", "options", "mode", "rewritten"),
    [
        pytest.param(None, [], "name", 0, id="one name in every file"),
        pytest.param("append", [], None, 1, id="two names"),
        pytest.param("append", ["--map-by-id"], "id", 0, id="two names, by id"),
        pytest.param("adopt", ["--map-by-id"], None, 1, id="two names, and a file without ids"),
        pytest.param("widen", [], None, 1, id="rewritten anyway"),
        pytest.param(None, ["--basic"], None, 1, id="for old readers"),
        pytest.param("append", ["--compact"], None, 2, id="merged"),
    ],
)
def test_delta_gets_the_least_column_mapping_that_keeps_the_files(table, change, options, mode, rewritten):
    first = rows_of(a=["a1"], n=pa.array([1], pa.int32()), tags=[[{"x": 1}]])
    iceberg = create_iceberg(table.path, first.slice(0, 0) if change == "adopt" else first)
    if change == "adopt":
        iceberg.add_files([str(write_file(table / "data/adopted.parquet", first))])
    iceberg.update_schema().rename_column("a", "renamed").rename_column("tags.x", "y").commit()
    rows = rows_of(renamed=["a1"], n=pa.array([1], pa.int32()), tags=[[{"y": 1}]])
    if change == "widen":
        iceberg.update_schema().update_column("n", LongType()).commit()
    elif change:
        later = rows_of(id=[2], renamed=["a2"], n=pa.array([2], pa.int32()), tags=[[{"y": 2}]])
        iceberg.append(later)
        rows = together(rows, later)

    with table.converted("delta", rows, *options) as result:
        assert DeltaTable(table.path).metadata().configuration.get("delta.columnMapping.mode") == mode
        assert result["impact"]["files_rewritten"] == rewritten
        table.assert_carried("iceberg", rows)


def test_under_mapping_by_id_a_physical_name_is_still_the_one_in_the_files(table):
    iceberg = create_iceberg(table.path, FIRST)
    iceberg.update_schema().rename_column("a", "renamed").commit()
    iceberg.append(SECOND.rename_columns({"a": "renamed"}))

    table.convert("delta", "--map-by-id")

    metadata = {field.name: field.metadata for field in DeltaTable(table.path).schema().fields}
    physical = {name: entry["delta.columnMapping.physicalName"] for name, entry in metadata.items()}
    assert physical in ({"id": "id", "renamed": name, "b": "b"} for name in ("a", "renamed"))


@FROM_ICEBERG
@pytest.mark.parametrize("added_again", [False, True], ids=["dropped", "added again"])
def test_the_values_of_a_dropped_iceberg_column_stay_gone(table, added_again, to):
    iceberg = create_iceberg(table.path, FIRST)
    iceberg.update_schema().delete_column("b").commit()
    expected = FIRST.drop_columns("b")
    if added_again:
        iceberg.update_schema().add_column("b", StringType()).commit()
        expected = expected.append_column("b", pa.nulls(1, pa.string()))

    table.assert_carried(to, expected)


@FROM_ICEBERG
def test_files_adopted_by_iceberg_follow_its_name_mapping(table, to):
    iceberg = create_iceberg(table.path, FIRST.slice(0, 0))
    iceberg.add_files([str(write_file(table / "data/adopted.parquet", FIRST))])
    iceberg.update_schema().rename_column("a", "renamed").commit()

    table.assert_carried(to, rows_of(renamed=["a1"], b=["b1"]))


@FROM_ICEBERG
def test_columns_widened_in_iceberg_get_the_wider_type_in_every_file(table, to):
    iceberg = create_iceberg(
        table.path, rows_of(n=pa.array([-1], pa.int32()), f=pa.array([0.5], pa.float32()))
    )
    iceberg.update_schema().update_column("n", LongType()).update_column("f", DoubleType()).commit()
    iceberg.append(rows_of(id=[2], n=[2**40], f=[0.1]))

    with table.converted(to, rows_of(n=[-1, 2**40], f=[0.5, 0.1])):
        assert {pq.read_schema(path).field("n").type for path in table.path.rglob("*.parquet")} == {
            pa.int64()
        }


@FROM_ICEBERG
def test_an_initial_default_fills_only_the_files_that_predate_its_column(table, to):
    iceberg = HandMadeIceberg(table.path, FIRST, version=3)
    iceberg.commit(iceberg.data(FIRST))
    currency = NestedField(4, "currency", StringType(), required=False, initial_default="EUR")
    iceberg.schemas.append(Schema(*iceberg.schemas[0].fields, currency, schema_id=1))
    later = SECOND.append_column("currency", pa.nulls(1, pa.string()))
    iceberg.commit(iceberg.data(later))

    table.assert_carried(to, together(FIRST.append_column("currency", [["EUR"]]), later), "--accept-loss")


@pytest.mark.parametrize("options", [[], ["--map-by-id"]])
@pytest.mark.parametrize(("dropped", "added"), [("x", "w"), ("x", "x"), ("x", None), (None, "w")])
def test_the_members_of_a_map_s_struct_do_not_shift_in_delta(table, dropped, added, options):
    def rows(members):
        kind = pa.map_(pa.string(), pa.struct([(name, pa.int64()) for name in members]))
        return rows_of(m=pa.array([[("key", members)]], kind))

    members = {"x": 7, "y": 8, "z": 9}
    iceberg = create_iceberg(table.path, rows(members))
    if dropped:
        iceberg.update_schema().delete_column(("m", "value", dropped)).commit()
        del members[dropped]
    if added:
        iceberg.update_schema().add_column(("m", "value", added), LongType()).commit()
        members[added] = None

    table.assert_carried("delta", rows(members), *options)


def test_delta_gets_no_file_with_a_dropped_column_that_differs_only_by_case(table):
    iceberg = create_iceberg(table.path, rows_of(total=[1], Total=[2]))
    iceberg.update_schema().delete_column("Total").commit()

    assert table.assert_carried("delta", rows_of(total=[1]))["strategy_used"] == "rewrite"


@pytest.mark.parametrize("to", ["delta", "iceberg"])
def test_stored_row_ids_do_not_outlive_their_numbering(table, to):
    stored = with_field_ids(FIRST.append_column("_row_id", [[5]]), id=1, a=2, b=3, _row_id=2_147_483_540)
    if to == "delta":
        create_iceberg(table.path, FIRST)
    else:
        append_delta(table.path, FIRST)
    (file,) = table.path.rglob("*.parquet")
    write_file(file, stored)

    with table.converted(to, FIRST, "--iceberg-version", "3"):
        assert [pq.read_schema(path).names for path in table.path.rglob("*.parquet")] == [FIRST.column_names]


def test_a_plain_table_needs_no_delta_feature(table):
    create_iceberg(table.path, ORDERS)

    table.convert("delta")

    protocol = DeltaTable(table.path).protocol()
    assert (protocol.min_reader_version, protocol.min_writer_version) == (1, 2)


def test_a_required_column_stays_required(table):
    schema = pa.schema([pa.field("id", pa.int64(), nullable=False), pa.field("a", pa.string())])
    append_delta(table.path, FIRST.drop_columns("b").cast(schema))

    table.convert("iceberg")
    assert [field.required for field in open_iceberg(table.path).schema().fields] == [True, False]
    table.convert("delta")
    assert [field.nullable for field in DeltaTable(table.path).schema().fields] == [False, True]
