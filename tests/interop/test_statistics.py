"""Statistics must let readers skip files, and must never make them skip a row."""

import json
import math
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest
from pyiceberg.conversions import from_bytes
from pyiceberg.expressions import IsNaN

from support.files import write_file
from support.footers import drop_statistic, use_deprecated_bounds
from support.readers import READERS, delta_actions, iceberg_files, open_iceberg
from support.samples import INSTANT, decimals, rows_of, utc
from support.writers import APPEND

TARGETS = pytest.mark.parametrize("to", ["delta", "iceberg"])
NULL_COUNT = 3  # Its field number in a footer's statistics.

ORDERED = rows_of(
    small=pa.array([-5, 7], pa.int32()),
    text=["apple", "pear"],
    day=[date(1960, 1, 1), date(2024, 1, 1)],
    price=decimals(7, 2, "-8.00", "5.25"),
    instant=pa.array([utc(2020, 1, 1), utc(2021, 1, 1)], INSTANT),
    wall_clock=[datetime(2020, 1, 1), datetime(2021, 1, 1)],
)

AWKWARD = {
    "long strings": ["a" * 100 + "b", "a" * 100 + "z"],
    "strings beyond the footer's limit": ["m" * 5000 + "a", "m" * 5000 + "z"],
    "multi-byte characters at every cut": ["é" * 70, "語" * 70, "🦆" * 70],
    "the highest character": ["a" + "\U0010ffff" * 70, "\U0010ffff" * 70],
    "the character before the surrogates": ["a", "\ud7ff" * 70],
    "characters that grow when raised": ["a", "\x7f" * 70],
    "order by bytes, not by UTF-16": ["z", "\uff5e", "\U00010000"],
    "binary of highest bytes": [b"\x7f" * 70, b"\x80", b"\xff" * 70],
    "parts of a millisecond": pa.array([utc(2024, 1, 1, 0, 0, 0, n) for n in (80001, 80758)], INSTANT),
    "parts of a millisecond before 1970": pa.array([-1999, -1001, -1], INSTANT),
    "parts of a millisecond without a zone": pa.array([1, 999, 1001], pa.timestamp("us")),
    "the last microsecond": pa.array([utc(1, 1, 2), utc(9999, 12, 31, 23, 59, 59, 999999)], INSTANT),
    "negative decimals": decimals(5, 1, "-8.0", "-6.5", "-5.0"),
    "decimals at a byte's edge": decimals(7, 2, "-1.29", "-1.28", "1.27", "1.28"),
    "decimals finer than a double": decimals(
        38, 18, "0.100000000000000001", "12345678901234567890.123456789"
    ),
    "integers finer than a double": [2**53 + 1, 2**62 + 1],
    "floats that are no short decimal": pa.array([0.1, 0.7], pa.float32()),
    "infinities": [-math.inf, 0.5, math.inf],
    "only nulls": pa.array([None, None], pa.int64()),
}


def recorded_bounds(folder, to):
    """The lowest and highest `value` that the table's only file is said to hold; None where unsaid."""
    if to == "delta":
        (added,) = delta_actions(folder, "add")
        statistics = json.loads(added["stats"], parse_float=Decimal)
        return tuple(statistics.get(side, {}).get("value") for side in ("minValues", "maxValues"))
    (file,) = iceberg_files(folder)
    field = open_iceberg(folder).schema().find_field("value")
    bounds = ((side or {}).get(field.field_id) for side in (file.lower_bounds, file.upper_bounds))
    return tuple(bound and from_bytes(field.field_type, bound) for bound in bounds)


@pytest.mark.parametrize("options", [(), ("--rewrite",)], ids=["kept", "rewritten"])
@pytest.mark.parametrize(
    ("source", "to"),
    [("parquet", "delta"), ("parquet", "iceberg"), ("delta", "iceberg"), ("iceberg", "delta")],
)
def test_a_filter_skips_the_files_that_cannot_match(table, source, to, options):
    APPEND[source](table.path, ORDERED.slice(0, 1))
    APPEND[source](table.path, ORDERED.slice(1))
    table.convert(to, *options)

    # A reader that still opened this file would fail.
    (other,) = (path for path in table.path.rglob("*.parquet") if b"apple" in path.read_bytes())
    other.write_bytes(b"x" * other.stat().st_size)

    reader = READERS[to](table.path)
    for column, value in ORDERED.to_pylist()[1].items():
        assert reader.ids_where(column, "=", value) == [2], column
    with pytest.raises(Exception, match=r"(?i)parquet"):
        reader.read()


@TARGETS
@pytest.mark.parametrize("values", AWKWARD.values(), ids=AWKWARD)
def test_bounds_never_exclude_a_row(table, values, to):
    rows = rows_of(value=values)
    write_file(table / "part-0.parquet", rows, row_group_size=1)

    table.assert_carried(to, rows)


@pytest.mark.parametrize("case", ["long strings", "parts of a millisecond", "negative decimals"])
@pytest.mark.parametrize(("source", "to"), [("delta", "iceberg"), ("iceberg", "delta")])
def test_the_rounded_bounds_of_the_source_are_not_copied(table, source, to, case):
    rows = rows_of(value=AWKWARD[case])
    APPEND[source](table.path, rows)

    table.assert_carried(to, rows)


@TARGETS
@pytest.mark.parametrize("as_integer", [True, False], ids=["integer", "fixed bytes"])
@pytest.mark.parametrize("precision", [7, 10])
def test_decimal_bounds_keep_sign_and_scale_in_every_encoding(table, precision, as_integer, to):
    rows = rows_of(value=decimals(precision, 2, "-8.00", "-0.01", "300.50"))
    write_file(table / "part-0.parquet", rows, store_decimal_as_integer=as_integer)

    with table.converted(to, rows):
        assert tuple(map(Decimal, recorded_bounds(table.path, to))) == (Decimal(-8), Decimal("300.5"))


@TARGETS
def test_a_row_group_of_nulls_does_not_spoil_the_bounds(table, to):
    rows = rows_of(value=[None, None, 5, 9])
    write_file(table / "part-0.parquet", rows, row_group_size=2)

    with table.converted(to, rows):
        assert recorded_bounds(table.path, to) == (5, 9)


@TARGETS
def test_a_file_without_statistics_is_always_read(table, to):
    rows = rows_of(value=[1, None, 3], text=["a", "b", None])
    write_file(table / "part-0.parquet", rows, write_statistics=False)

    table.assert_carried(to, rows)


@TARGETS
def test_bounds_that_one_row_group_lacks_are_not_guessed(table, to):
    rows = rows_of(value=[1, 2, 900, None])
    drop_statistic(write_file(table / "part-0.parquet", rows, row_group_size=2), 1)

    with table.converted(to, rows):
        assert recorded_bounds(table.path, to)[1] in (None, 900)


def test_a_missing_null_count_is_not_zero(table):
    rows = rows_of(value=[1, 2, 900, None])
    drop_statistic(write_file(table / "part-0.parquet", rows, row_group_size=2), 1, NULL_COUNT)

    table.assert_carried("iceberg", rows)
    # deltalake makes this very mistake when it reads the footer, so the log is the witness.
    table.convert("delta")
    (added,) = delta_actions(table.path, "add")
    assert json.loads(added["stats"])["nullCount"].get("value") in (None, 1)


@TARGETS
def test_bounds_that_an_old_writer_sorted_as_signed_bytes_are_ignored(table, to):
    path = write_file(table / "part-0.parquet", rows_of(value=["a", "z", "é"]))
    use_deprecated_bounds(path, lowest="é".encode(), highest=b"z")

    table.convert(to)

    assert recorded_bounds(table.path, to) in [(None, None), ("a", "é")]


def test_delta_states_no_maximum_below_a_nan(table):
    rows = rows_of(value=[1.0, math.nan])
    write_file(table / "part-0.parquet", rows)

    with table.converted("delta", rows):
        assert recorded_bounds(table.path, "delta")[1] in (None, "NaN")


def test_iceberg_does_not_skip_a_file_whose_footer_hides_a_nan(table):
    rows = rows_of(value=[1.0, math.nan])
    write_file(table / "part-0.parquet", rows)

    with table.converted("iceberg", rows):
        assert len(open_iceberg(table.path).scan(IsNaN("value")).plan_files()) == 1


def test_iceberg_bounds_put_negative_zero_first(table):
    write_file(table / "part-0.parquet", rows_of(value=[0.0, -0.0]))

    table.convert("iceberg")

    assert repr(recorded_bounds(table.path, "iceberg")) in ("(-0.0, 0.0)", "(None, None)")


def test_a_struct_member_has_bounds_and_a_list_element_has_none(table):
    rows = rows_of(point=[{"x": 1}, {"x": 2}, None], tags=[[1], [], [7, 8]])
    write_file(table / "part-0.parquet", rows)

    with table.converted("iceberg", rows):
        iceberg = open_iceberg(table.path)
        (file,) = iceberg_files(table.path)
        assert {iceberg.schema().find_column_name(id_) for id_ in file.upper_bounds} == {"id", "point.x"}
        assert iceberg.scan("point.x = 2").to_arrow()["id"].to_pylist() == [2]
        assert not list(iceberg.scan("point.x > 2").plan_files())
    with table.converted("delta", rows):
        (added,) = delta_actions(table.path, "add")
        assert json.loads(added["stats"])["maxValues"] == {"id": 3, "point": {"x": 2}}


def test_the_footer_of_a_narrower_file_gives_bounds_of_the_wider_type(table):
    write_file(table / "a.parquet", rows_of(value=pa.array([-1, 2], pa.int32())))
    write_file(table / "b.parquet", rows_of(id=[3], value=[2**40]))

    table.assert_carried("iceberg", rows_of(value=[-1, 2, 2**40]))
