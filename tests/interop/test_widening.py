"""`--widen-types` keeps Iceberg's files from before a promotion, through Delta's type widening."""

import json

import pyarrow as pa
import pytest
from deltalake import DeltaTable
from pyiceberg.types import DecimalType, DoubleType, LongType

from support.files import write_file
from support.readers import delta_actions
from support.samples import ORDERS, decimals, rows_of, together
from support.table import data_digests
from support.writers import create_iceberg

INT_TO_LONG = {"fromType": "integer", "toType": "long"}


def type_changes(folder):
    """By the dotted name of the member that records them."""

    def walk(kind, parent):
        if isinstance(kind, str):
            return
        for field in kind.get("fields", []):
            if changes := field["metadata"].get("delta.typeChanges"):
                yield parent + field["name"], changes
            yield from walk(field["type"], f"{parent}{field['name']}.")
        yield from walk(kind.get("elementType") or kind.get("valueType") or "", parent)

    (metadata,) = delta_actions(folder, "metaData")
    return dict(walk(json.loads(metadata["schemaString"]), ""))


def assert_widened(table, rows, *options):
    """deltalake cannot read such a table, so pyiceberg reads it after a conversion that keeps every file."""
    before = data_digests(table.path)

    result = table.convert("delta", "--widen-types", *options).result

    assert any("type widening" in finding["message"] for finding in result["findings"])
    (protocol,) = delta_actions(table.path, "protocol")
    assert "typeWidening" in set(protocol["readerFeatures"]) & set(protocol["writerFeatures"])
    with table.converted("iceberg", rows):
        assert data_digests(table.path) == before


@pytest.fixture
def promoted(table):
    """Makes `table` an Iceberg table with a file from before its promotions, and returns its rows."""
    old = rows_of(n=pa.array([-1], pa.int32()), f=pa.array([0.1], pa.float32()), d=decimals(5, 2, "-1.25"))
    # pyiceberg fails on a filter whose decimal has more digits than the older file's column.
    new = rows_of(id=[2], n=[2**40], f=[0.1], d=decimals(20, 2, "999.99"))
    iceberg = create_iceberg(table.path, old)
    with iceberg.update_schema() as schema:
        for name, wider in {"n": LongType(), "f": DoubleType(), "d": DecimalType(20, 2)}.items():
            schema.update_column(name, wider)
    iceberg.append(new)
    return together(old, new)


def test_narrower_files_stay_and_each_change_is_recorded(table, promoted):
    assert_widened(table, promoted, "--verify", "full")

    assert type_changes(table.path) == {
        "n": [INT_TO_LONG],
        "f": [{"fromType": "float", "toType": "double"}],
        "d": [{"fromType": "decimal(5,2)", "toType": "decimal(20,2)"}],
    }


@pytest.mark.parametrize("options", [(), ("--widen-types", "--compact")], ids=["not asked", "merged anyway"])
def test_a_table_whose_narrower_files_are_rewritten_needs_no_feature(table, promoted, options):
    with table.converted("delta", promoted, *options) as result:
        assert result["strategy_used"] == "rewrite"
        assert (DeltaTable(table.path).protocol().min_reader_version, type_changes(table.path)) == (1, {})


def test_a_table_without_a_promotion_needs_no_feature(table):
    create_iceberg(table.path, ORDERS)

    table.convert("delta", "--widen-types")

    assert DeltaTable(table.path).protocol().min_reader_version == 1


def test_a_change_inside_a_list_a_map_or_a_struct_is_recorded_on_the_nearest_member(table):
    def rows(kind, id_, value):
        point = pa.struct([("x", kind)])
        return rows_of(
            id=[id_],
            point=pa.array([{"x": value}], point),
            matrix=pa.array([[[value, None]]], pa.list_(pa.list_(kind))),
            scores=pa.array([[("a", value)]], pa.map_(pa.string(), kind)),
            route=pa.array([[{"x": value}]], pa.list_(point)),
        )

    iceberg = create_iceberg(table.path, rows(pa.int32(), 1, -1))
    with iceberg.update_schema() as schema:
        for name in ("point.x", "matrix.element.element", "scores.value", "route.element.x"):
            schema.update_column(name, LongType())
    iceberg.append(rows(pa.int64(), 2, 2**40))
    expected = together(rows(pa.int64(), 1, -1), rows(pa.int64(), 2, 2**40))

    assert_widened(table, expected)

    assert type_changes(table.path) == {
        "point.x": [INT_TO_LONG],
        "matrix": [INT_TO_LONG | {"fieldPath": "element.element"}],
        "scores": [INT_TO_LONG | {"fieldPath": "value"}],
        "route.x": [INT_TO_LONG],
    }


def test_a_column_that_was_renamed_too_gets_both_features(table):
    iceberg = create_iceberg(table.path, rows_of(n=pa.array([-1], pa.int32())))
    iceberg.update_schema().update_column("n", LongType()).commit()
    iceberg.update_schema().rename_column("n", "total").commit()

    assert_widened(table, rows_of(total=[-1]))

    assert type_changes(table.path) == {"total": [INT_TO_LONG]}
    assert "columnMapping" in DeltaTable(table.path).protocol().reader_features


def test_a_change_of_scale_or_of_sign_is_still_rewritten(table):
    parts = {
        "scale.parquet": rows_of(id=[1], d=decimals(5, 1, "-1.5"), n=[1]),
        "unsigned.parquet": rows_of(id=[2], d=decimals(10, 3, "1"), n=pa.array([65535], pa.uint16())),
        "wide.parquet": rows_of(id=[3], d=decimals(10, 3, "0.001"), n=[2**40]),
    }
    for name, rows in parts.items():
        write_file(table / name, rows)

    groups = table.assert_carried("delta", together(*parts.values()), "--widen-types")["impact"]["rewrites"]

    assert sorted(path for group in groups for path in group["paths"]) == [
        "scale.parquet",
        "unsigned.parquet",
    ]
