"""Random schemas and data through all four formats, with writes in each. The seed names the test."""

import random
from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest

from engines.table import FORMATS

ROW_COUNT = 12


def moment(draw):
    return datetime(1970, 1, 1) + timedelta(microseconds=draw.randrange(-(2**50), 2**51))


def text(draw):
    letters = "".join(draw.choices("aZ %/'é語🦆", k=draw.choice([0, 1, 5, 40])))
    return f"x'{letters.encode().hex()}'"


def decimal(precision, scale):
    return lambda draw: f"'{Decimal(draw.randrange(1 - 10**precision, 10**precision)).scaleb(-scale):f}'"


# Each draws an expression that can be cast to its type.
LEAVES = {
    "BOOLEAN": lambda draw: draw.choice(["true", "false"]),
    "INT": lambda draw: draw.randrange(-(2**31), 2**31),
    "BIGINT": lambda draw: draw.randrange(-(2**63), 2**63),
    "DOUBLE": lambda draw: draw.uniform(-1e9, 1e9),
    "STRING": text,
    "BINARY": lambda draw: f"x'{draw.randbytes(draw.choice([0, 3, 40])).hex()}'",
    "DATE": lambda draw: f"'{date(1970, 1, 1) + timedelta(days=draw.randrange(-30_000, 30_000))}'",
    "DECIMAL(7, 2)": decimal(7, 2),
    "DECIMAL(15, 3)": decimal(15, 3),
    "DECIMAL(27, 9)": decimal(27, 9),
    "TIMESTAMP": lambda draw: f"'{moment(draw)}'",
    "TIMESTAMP_NTZ": lambda draw: f"'{moment(draw)}'",
}


def random_type(draw, depth=0):
    """Gives the type's name, and a function that draws one of its values as SQL."""
    shape = draw.choice(["leaf", "leaf", "leaf", "struct", "list", "map"]) if depth < 2 else "leaf"
    members = [random_type(draw, depth + 1) for _ in range({"leaf": 0, "struct": 2}.get(shape, 1))]
    kinds = [kind for kind, _ in members]
    if shape == "leaf":
        kind = draw.choice(list(LEAVES))
    elif shape == "struct":
        kind = f"STRUCT<a: {kinds[0]}, b: {kinds[1]}>"
    else:
        kind = f"ARRAY<{kinds[0]}>" if shape == "list" else f"MAP<STRING, {kinds[0]}>"

    def present():
        if shape == "leaf":
            return LEAVES[kind](draw)
        if shape == "struct":
            return f"struct({', '.join(member() for _, member in members)})"
        values = [members[0][1]() for _ in range(draw.randrange(3))]
        if shape == "list":
            return f"array({', '.join(values)})"
        return f"map({', '.join(f'{at}, {value}' for at, value in enumerate(values))})"

    return kind, lambda: f"CAST({'NULL' if draw.random() < 0.2 else present()} AS {kind})"


def random_table(draw):
    """Gives a query, and a filter for each column that can be compared."""
    columns = {f"c{n}": random_type(draw) for n in range(draw.randint(4, 7))}
    rows = ", ".join(
        f"({at}L, 'n{at}', {', '.join(value() for _, value in columns.values())}, "
        f"'{draw.choice(['north', 'a b', 'é+'])}', {draw.choice([1999, 2024])})"
        for at in range(ROW_COUNT)
    )
    filters = [
        f"{name} {draw.choice(['<', '>='])} {value()}"
        for name, (kind, value) in columns.items()
        if kind in LEAVES
    ]
    query = f"SELECT * FROM VALUES {rows} AS t(id, note, {', '.join(columns)}, region, year)"
    return query, [*filters, "region = 'a b'", "year = 1999"]


@pytest.mark.parametrize("seed", range(1, 4))
def test_rows_survive_a_chain_of_conversions_and_writes(table, seed):
    draw = random.Random(seed)
    query, filters = random_table(draw)
    # Hudi's default writer refuses a list with a null in it, so another format begins and ends.
    source = draw.choice([name for name in FORMATS if name != "hudi"])
    others = [name for name in FORMATS if name != source]
    table.create_as(source, query, ["region", "year"][draw.randrange(3) :])

    for to in [*draw.sample(others, len(others)), source]:
        options = draw.choice([[], [], ["--rewrite"], ["--compact"]])
        if table.format == "hudi":
            options.append("--accept-loss")
        ids = [row["id"] for row in table.rows()]
        if to == "hudi" and len(set(ids)) == len(ids) and draw.random() < 0.7:
            options += ["--record-key", "id"]
        table.assert_converts(to, *options, filters=filters)
        table.assert_takes_writes()
