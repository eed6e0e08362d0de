"""Types that a target spells differently, or lacks."""

import json
import uuid
from datetime import date, time

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support import delta_by_hand as delta
from support.files import write_file
from support.footers import rename_list_levels
from support.iceberg_by_hand import HandMadeIceberg
from support.readers import READERS, delta_actions, iceberg_files, iceberg_metadata_file, open_iceberg
from support.samples import INSTANT, decimals, rows_of, together, utc
from support.writers import create_iceberg

TARGETS = pytest.mark.parametrize("to", ["delta", "iceberg"])
MOMENTS = [utc(1999, 12, 31, 23, 59, 59, 123000), None, utc(2020, 6, 1)]


def stored_column(folder):
    """How the table's only live file stores its last column."""
    (path,) = folder.rglob("*.parquet")
    schema = pq.read_metadata(path).schema
    return schema.column(len(schema) - 1)


@TARGETS
@pytest.mark.parametrize(
    ("stored", "values", "in_delta", "in_iceberg"),
    [
        ("int8", [-128, 127], "int8", "int32"),
        ("int16", [-32768, 32767], "int16", "int32"),
        ("uint8", [1, 255], "int16", "int32"),
        ("uint16", [1, 65535], "int32", "int32"),
        ("uint32", [1, 2**32 - 1], "int64", "int64"),
        ("uint64", [1, 2**64 - 1], "decimal128(20, 0)", "decimal128(20, 0)"),
    ],
)
def test_an_integer_gets_a_signed_type_that_holds_it(table, stored, values, in_delta, in_iceberg, to):
    write_file(table / "part-0.parquet", rows_of(value=pa.array(values, stored)))
    read_as = decimals(20, 0, *map(str, values)) if stored == "uint64" else values

    with table.converted(to, rows_of(value=read_as)):
        found = READERS[to](table.path).read().schema.field("value").type
        assert str(found) == (in_delta if to == "delta" else in_iceberg)


@pytest.mark.parametrize("stored", ["uint32", "uint64"])
def test_iceberg_gets_no_file_with_a_wide_unsigned_column(table, stored):
    write_file(table / "part-0.parquet", rows_of(value=pa.array([1], stored)))

    assert table.convert("iceberg").result["strategy_used"] == "rewrite"
    assert "isSigned=false" not in str(stored_column(table.path).logical_type)


@TARGETS
@pytest.mark.parametrize("zone", ["UTC", None])
@pytest.mark.parametrize("unit", ["ms", "ns"])
def test_timestamps_in_other_units_keep_their_value_and_their_zone(table, unit, zone, to):
    rows = rows_of(value=pa.array(MOMENTS, pa.timestamp("us", zone)))
    write_file(table / "part-0.parquet", rows_of(value=rows["value"].cast(pa.timestamp(unit, zone))))

    with table.converted(to, rows):
        if (unit, to) != ("ms", "delta"):
            assert "microseconds" in str(stored_column(table.path).logical_type)


@TARGETS
@pytest.mark.parametrize("int96", [False, True], ids=["int64", "int96"])
def test_nanoseconds_are_never_rounded_away(table, int96, to):
    rows = rows_of(seen_at=pa.array([1_000, 1_700_000_000_000_000_001], pa.timestamp("ns", "UTC")))
    write_file(table / "part-0.parquet", rows, use_deprecated_int96_timestamps=int96)

    table.assert_values_refused(to, "--rewrite", naming=["seen_at"])


@TARGETS
def test_nanoseconds_inside_a_list_are_refused_by_default(table, to):
    write_file(table / "part-0.parquet", rows_of(visits=pa.array([[1]], pa.list_(pa.timestamp("ns")))))

    table.assert_values_refused(to, naming=["visits"])


@TARGETS
@pytest.mark.parametrize("extreme", [[], [utc(1, 1, 2), utc(9999, 12, 31)]], ids=["recent", "distant"])
def test_int96_timestamps_keep_their_year(table, extreme, to):
    rows = rows_of(value=pa.array(MOMENTS + extreme, INSTANT))
    write_file(table / "part-0.parquet", rows, use_deprecated_int96_timestamps=True)

    with table.converted(to, rows):
        if to == "iceberg" and stored_column(table.path).physical_type == "INT96":
            (file,) = iceberg_files(table.path)
            assert open_iceberg(table.path).schema().find_field("value").field_id not in file.upper_bounds


def test_old_dates_never_lose_the_mark_of_sparks_legacy_calendar(table):
    footer = {"org.apache.spark.version": "3.5.0", "org.apache.spark.legacyDateTime": ""}
    rows = rows_of(founded=[date(1200, 1, 1)])
    table.path.mkdir(parents=True)
    with pq.ParquetWriter(table / "part-0.parquet", rows.schema, store_schema=False) as writer:
        writer.write_table(rows)
        writer.add_key_value_metadata(footer)

    table.assert_values_refused("iceberg", naming=["founded"])
    table.assert_values_refused("delta", "--rewrite", naming=["founded"])
    # Spark heeds the mark in a Delta table's files as it did before.
    assert table.convert("delta").result["strategy_used"] == "metadata"


def test_a_time_of_day_is_carried_to_iceberg_and_refused_by_delta(table):
    rows = rows_of(opens_at=[time(0, 0), None, time(23, 59, 59, 999999)])
    write_file(table / "part-0.parquet", rows)

    table.assert_carried("iceberg", rows)
    table.assert_values_refused("delta", naming=["opens_at"])


@pytest.mark.parametrize("to", ["delta", "parquet"])
def test_uuids_and_fixed_bytes_keep_their_bytes(table, to):
    key, codes = uuid.UUID(int=2**127 + 1), pa.array([b"\x00\xff\x01", None], pa.binary(3))
    create_iceberg(table.path, rows_of(key=pa.array([key.bytes, None], pa.uuid()), code=codes))

    # Delta has only binary; DuckDB hands a UUID over as text.
    table.assert_carried(to, rows_of(key=[key.bytes if to == "delta" else str(key), None], code=codes))


@TARGETS
def test_a_decimal_wider_than_38_digits_is_refused(table, to):
    write_file(table / "part-0.parquet", rows_of(national_debt=pa.array([10**45], pa.decimal256(50, 0))))

    table.assert_values_refused(to, naming=["national_debt"])


@TARGETS
def test_arrows_own_types_are_read_as_parquet_stores_them(table, to):
    stored = rows_of(
        category=pa.array(["a", "b", "a"]).dictionary_encode(),
        essay=pa.array(["x", None, ""], pa.large_string()),
        series=pa.array([[1], None, []], pa.large_list(pa.int64())),
        local=pa.array(MOMENTS, pa.timestamp("us", "Europe/Oslo")),
    )
    write_file(table / "part-0.parquet", stored, store_schema=True)

    table.assert_carried(to, pa.Table.from_pylist(stored.to_pylist()))


def test_a_view_type_in_the_footer_is_rewritten_for_iceberg_and_only_named_under_uniform(table):
    rows = rows_of(name=["a", None])
    write_file(table / "part-0.parquet", rows_of(name=rows["name"].cast(pa.string_view())), store_schema=True)
    table.convert("delta")

    shared = table.lakeshift("convert", table.path, "--to", "iceberg", "--dry-run").expect(0).result

    assert any("Arrow view type" in warning for warning in shared["warnings"])
    table.assert_carried("iceberg", rows)


@TARGETS
@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        pytest.param(pa.array([1], pa.int32()), pa.array([2**40]), id="int to long"),
        pytest.param(pa.array([0.1], pa.float32()), pa.array([0.1]), id="float to double"),
        pytest.param(decimals(5, 2, "-1.25"), decimals(20, 2, "999.99"), id="precision"),
        pytest.param(decimals(5, 1, "-1.5"), decimals(10, 3, "0.001"), id="scale"),
    ],
)
def test_files_of_a_narrower_type_are_read_as_the_wider(table, narrow, wide, to):
    first, second = rows_of(value=narrow), rows_of(id=[2], value=wide)
    write_file(table / "narrow.parquet", first)
    write_file(table / "wide.parquet", second)

    with table.converted(to, together(first, second)) as result:
        if to == "delta":
            # Spark wants each file to hold the table's exact type.
            assert [group["paths"] for group in result["impact"]["rewrites"]] == [["narrow.parquet"]]


@TARGETS
@pytest.mark.parametrize("levels", [("bag", "array_element"), ("list", "item"), ("array",)], ids="/".join)
def test_lists_in_older_layouts_are_carried(table, levels, to):
    kind = pa.list_(pa.field("element", pa.int32(), nullable=False))
    rows = rows_of(value=pa.array([[1, 2], [], None, [3]], kind))
    rename_list_levels(write_file(table / "part-0.parquet", rows), *levels)

    with table.converted(to, rows):
        if to == "iceberg" and len(levels) == 1:
            assert stored_column(table.path).path == "value.list.element"


@pytest.fixture
def variants(table):
    """Makes `table` a Delta table with a variant column, and returns its rows as Parquet stores them."""
    parts = pa.struct([pa.field(name, pa.binary(), nullable=False) for name in ("metadata", "value")])
    forty_two = {"metadata": b"\x01\x00\x00", "value": b"\x0c\x2a"}
    rows = rows_of(payload=pa.array([forty_two, None], parts))
    metadata = delta.metadata([delta.ID, delta.column("payload", "variant")])
    delta.commit(
        table.path, delta.protocol("variantType"), metadata, delta.add(table.path, "a.parquet", rows)
    )
    return rows


def test_a_variant_keeps_its_bytes_in_plain_parquet(table, variants):
    table.assert_carried("parquet", variants, "--accept-loss")


def test_a_variant_enters_neither_hudi_nor_a_version_2_iceberg_table(table, variants):
    table.assert_values_refused("hudi", naming=["payload", "variant"])
    table.assert_values_refused("iceberg", "--iceberg-version", "2", naming=["variant"])


def test_a_variant_goes_to_iceberg_version_3_and_back_to_delta(table, variants):
    table.convert("iceberg")

    metadata = json.loads(iceberg_metadata_file(table.path).read_text())
    assert (metadata["format-version"], metadata["schemas"][-1]["fields"][-1]["type"]) == (3, "variant")

    table.convert("delta")

    (protocol,), (described,) = (delta_actions(table.path, kind) for kind in ("protocol", "metaData"))
    assert "variantType" in protocol["readerFeatures"]
    assert json.loads(described["schemaString"])["fields"][-1]["type"] == "variant"
    table.assert_carried("parquet", variants, "--accept-loss")


def test_a_geometry_column_is_refused(table):
    rows = rows_of(outline=[b"\x01"])
    iceberg = HandMadeIceberg(table.path, rows, version=3)
    file = iceberg.data(rows)
    schema = json.loads(iceberg.schemas[0].model_dump_json().replace('"binary"', '"geometry"'))
    iceberg.commit(file, schemas=[schema])

    table.assert_values_refused("delta", naming=["geometry"])
