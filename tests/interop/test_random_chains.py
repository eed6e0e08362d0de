"""Random schemas through random chains of formats, and back again by undo. The seed names the test."""

import random
from datetime import date, datetime, timedelta
from decimal import Decimal

import pyarrow as pa
import pytest

from support.readers import live_formats
from support.samples import INSTANT, rows_of, utc
from support.table import FORMATS, WITHOUT_HUDI, contents
from support.writers import write_table

ROW_COUNT = 8
LEAVES = {
    pa.bool_(): lambda draw: draw.random() < 0.5,
    pa.int32(): lambda draw: draw.randrange(-(2**31), 2**31),
    pa.int64(): lambda draw: draw.randrange(-(2**62), 2**62),
    pa.float64(): lambda draw: draw.uniform(-1e9, 1e9),
    pa.string(): lambda draw: "".join(draw.choices("aZ %/'é語🦆", k=draw.choice([0, 1, 5, 40]))),
    pa.binary(): lambda draw: draw.randbytes(draw.choice([0, 3, 40])),
    pa.date32(): lambda draw: date(1970, 1, 1) + timedelta(days=draw.randrange(-30_000, 30_000)),
    pa.decimal128(12, 3): lambda draw: Decimal(draw.randrange(-(10**11), 10**11)).scaleb(-3),
    INSTANT: lambda draw: utc(1970, 1, 1) + timedelta(microseconds=draw.randrange(-(2**51), 2**51)),
    pa.timestamp("us"): lambda draw: datetime(2000, 1, 1) + timedelta(microseconds=draw.randrange(2**50)),
}


def random_type(draw, leaves, depth=0):
    shape = draw.choice(["leaf", "leaf", "leaf", "struct", "list", "map"]) if depth < 3 else "leaf"
    if shape == "struct":
        return pa.struct([(f"m{n}", random_type(draw, leaves, depth + 1)) for n in range(draw.randint(1, 3))])
    if shape == "list":
        return pa.list_(random_type(draw, leaves, depth + 1))
    if shape == "map":
        return pa.map_(pa.string(), random_type(draw, leaves, depth + 1))
    return draw.choice(leaves)


def may_be_null(kind):
    """pyiceberg reads a null list or map of structs as an empty one."""
    if pa.types.is_map(kind):
        return not pa.types.is_struct(kind.item_type)
    return not (pa.types.is_list(kind) and pa.types.is_struct(kind.value_type))


def random_value(draw, kind):
    if may_be_null(kind) and draw.random() < 0.2:
        return None
    if pa.types.is_struct(kind):
        return {field.name: random_value(draw, field.type) for field in kind}
    if pa.types.is_map(kind):
        return [(f"k{n}", random_value(draw, kind.item_type)) for n in range(draw.randrange(3))]
    if pa.types.is_list(kind):
        return [random_value(draw, kind.value_type) for _ in range(draw.randrange(3))]
    return LEAVES[kind](draw)


def random_rows(draw, leaves):
    kinds = [random_type(draw, leaves) for _ in range(draw.randint(2, 5))]
    columns = {
        f"c{n}": pa.array([random_value(draw, kind) for _ in range(ROW_COUNT)], kind)
        for n, kind in enumerate(kinds)
    }
    regions = ["north", *draw.choices(["north", "a/b c", "50%", None], k=ROW_COUNT - 1)]
    return rows_of(
        **columns, region=regions, year=pa.array(draw.choices([1999, 2024], k=ROW_COUNT), pa.int32())
    )


@pytest.mark.parametrize("seed", range(24))
def test_rows_survive_a_chain_of_conversions_and_undo_retraces_it(table, seed):
    draw = random.Random(seed)
    # hudi-rs cannot open a table that has a timestamp without a zone, so a chain has one or the other.
    formats = FORMATS if seed % 2 else WITHOUT_HUDI
    leaves = [kind for kind in LEAVES if kind != pa.timestamp("us") or "hudi" not in formats]
    rows, current = random_rows(draw, leaves), draw.choice(formats)
    write_table(table.path, current, rows, draw.sample(["region", "year"], draw.randrange(3)))

    trail = []
    for _ in range(4):
        current = draw.choice([name for name in formats if name != current])
        options = draw.choice([(), ("--rewrite",), ("--verify", "full")])
        if current == "hudi":
            options += draw.choice([(), ("--record-key", "id")])
        elif "hudi" in live_formats(table.path):
            options += ("--accept-loss",)
        trail.append((contents(table.path), table.convert(current, *options).operation))
        table.assert_is(current, rows)

    for before, operation in reversed(trail):
        table.lakeshift.undo(operation).expect(0)
        assert contents(table.path) == before
