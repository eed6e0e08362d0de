"""Rows that several test files share."""

from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa

INSTANT = pa.timestamp("us", "UTC")


def rows_of(**columns):
    """A table of these columns, with an `id` counting from 1 unless one is given."""
    count = len(next(iter(columns.values())))
    return pa.table({"id": pa.array(range(1, count + 1), pa.int64())} | columns)


def with_ids(rows, ids):
    return rows.set_column(rows.schema.get_field_index("id"), "id", pa.array(ids, pa.int64()))


def without_ids(rows, *ids):
    return rows.filter(pa.array([id_ not in ids for id_ in rows["id"].to_pylist()]))


def together(*tables):
    return pa.concat_tables(tables, promote_options="permissive")


def decimals(precision, scale, *texts):
    return pa.array([text and Decimal(text) for text in texts], pa.decimal128(precision, scale))


def utc(*parts):
    return datetime(*parts, tzinfo=UTC)


ORDERS = rows_of(region=["north", "south", "north", "south"], amount=[10, 20, 30, 40])
LATER_ORDERS = rows_of(id=[5, 6], region=["north", "west"], amount=[50, 60])
ALL_ORDERS = together(ORDERS, LATER_ORDERS)

POINT = pa.struct([("x", pa.int32()), ("label", pa.string())])

# The partition column follows the nested ones, whose members also take Iceberg field ids.
ALL_TYPES = rows_of(
    flag=[True, False, None, True],
    small=pa.array([-(2**31), 0, None, 2**31 - 1], pa.int32()),
    large=[-(2**63) + 1, 2**53 + 1, None, 2**63 - 1],
    ratio=pa.array([-1.5, 0.25, None, 2.0**100], pa.float32()),
    measure=[-1e300, 0.1, None, 5e-324],
    text=["", 'it\'s "quoted"', None, "żółć 🦆"],
    blob=[b"", b"\x00\xff", None, b"\xff\xfe"],
    day=[date(1969, 12, 31), date(2024, 2, 29), None, date(9999, 12, 31)],
    price=decimals(9, 2, "-9999999.99", "0.01", None, "1.28"),
    balance=decimals(18, 4, "-0.0001", "99999999999999.9999", None, "0"),
    huge=decimals(38, 10, "-9999999999999999999999999999.9999999999", "1.0000000001", None, "2"),
    instant=pa.array(
        [utc(1969, 12, 31, 23, 59, 59, 999999), utc(2024, 3, 31, 1, 30), None, utc(2100, 1, 1, 0, 0, 0, 1)],
        INSTANT,
    ),
    wall_clock=[datetime(1950, 6, 1), datetime(2024, 10, 27, 2, 30, 0, 123456), None, datetime(2030, 1, 1)],
    point=pa.array([{"x": 1, "label": "a"}, {"x": None, "label": None}, None, {"x": -1, "label": ""}], POINT),
    tags=[["a", None], [], None, ["b"]],
    scores=pa.array([[("a", 1), ("b", None)], [], None, [("", 3)]], pa.map_(pa.string(), pa.int64())),
    # No null list here: pyiceberg reads a null list of structs as an empty one.
    route=pa.array([[{"x": 1, "label": "a"}, None], [], [None], [{"x": 2, "label": None}]], pa.list_(POINT)),
    matrix=[[[1, 2], []], [None], None, [[None]]],
    region=["north", "south", "north", None],
)


# hudi-rs cannot open a table that has a timestamp without a zone.
HUDI_TYPES = ALL_TYPES.drop_columns("wall_clock")
