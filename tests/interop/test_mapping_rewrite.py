"""`mapping rewrite`, which points users' own SQL at the mapped names."""

import subprocess
from collections.abc import Callable
from pathlib import Path

import duckdb
import pytest

from support.cli import TIMEOUT_SECONDS, Answer, Lakeshift
from support.estate import SCHEMA_HEADER, TABLE_HEADER

TABLES = f"""\
{TABLE_HEADER},skip
prod,uc,sales,shop,orders,facts,
prod,uc,sales,shop,customers,customers,
prod,uc,sales,history,old_customers,customers,
prod,uc,sales,shop,returns,returns,true
prod,uc,hr,人事,staff,staff,
"""
SCHEMAS = f"{SCHEMA_HEADER},skip\nsales,uc,shop,\nhr,uc,hr,true\n"

Rewrite = Callable[..., subprocess.CompletedProcess[bytes]]


@pytest.fixture
def rewrite(lakeshift: Lakeshift, tmp_path: Path) -> Rewrite:
    def run(
        sql: str | bytes, *options: str, mapping: str = TABLES, schema: str = "sales"
    ) -> subprocess.CompletedProcess[bytes]:
        (tmp_path / "mapping.csv").write_text(mapping, encoding="utf-8")
        (tmp_path / "query.sql").write_bytes(sql.encode() if isinstance(sql, str) else sql)
        arguments = ["mapping", "rewrite", tmp_path / "mapping.csv", "--schema", schema, *options]
        with (
            (tmp_path / "query.sql").open("rb") as stdin,
            lakeshift.start(*arguments, stdin=stdin, encoding=None) as process,
        ):
            streams = process.communicate(timeout=TIMEOUT_SECONDS)
        return subprocess.CompletedProcess(arguments, process.returncode, *streams)

    return run


def answer(done: subprocess.CompletedProcess[bytes]) -> Answer:
    return Answer(done.returncode, done.stdout.decode(), done.stderr.decode())


@pytest.mark.parametrize(
    ("encoding", "mark"),
    [
        ("utf-8", ""),
        ("utf-8", "\ufeff"),
        ("utf-16-le", "\ufeff"),
        ("utf-16-be", "\ufeff"),
        ("utf-16-le", ""),
        ("cp1252", ""),
    ],
)
def test_every_other_byte_is_kept(rewrite: Rewrite, lakeshift: Lakeshift, encoding: str, mark: str) -> None:
    text = mark + "-- Größe, 5 €\r\nSELECT 'orders'\tFROM {} ;  "

    done = rewrite(text.format("Orders").encode(encoding))

    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout == text.format("`uc`.`shop`.`facts`").encode(encoding)
    assert not lakeshift.home.exists()


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT orders.id, sales.orders.n FROM orders",
        "WITH orders AS (SELECT * FROM orders WHERE orders.id > 1) SELECT orders.n FROM orders",
        "SELECT customers.n, old_customers.n FROM customers JOIN old_customers USING (id)",
        "SELECT (SELECT max(customers.n + old_customers.n) FROM old_customers) FROM customers",
        "SELECT (SELECT max(facts.n + orders.n) FROM orders) FROM customers facts",
        "SELECT orders.n, x.n FROM orders, LATERAL (SELECT orders.id + c.n AS n FROM customers c) x",
    ],
)
def test_the_rewritten_query_returns_the_same_rows(rewrite: Rewrite, sql: str) -> None:
    hive, unity = duckdb.connect(), duckdb.connect()
    hive.execute("CREATE SCHEMA sales; USE sales")
    unity.execute("ATTACH ':memory:' AS uc; CREATE SCHEMA uc.shop; CREATE SCHEMA uc.history")
    moves = {"orders": "shop.facts", "customers": "shop.customers", "old_customers": "history.customers"}
    for power, (source, target) in enumerate(moves.items()):
        rows = f"AS SELECT id, id * {10**power} AS n FROM range(1, 4) t (id)"
        hive.execute(f"CREATE TABLE {source} {rows}")
        unity.execute(f"CREATE TABLE uc.{target} {rows}")

    rewritten = answer(rewrite(sql)).expect(0).stdout.replace("`", '"')

    assert sorted(unity.execute(rewritten).fetchall()) == sorted(hive.execute(sql).fetchall())


def test_unresolved_names_stay_and_are_listed(rewrite: Rewrite) -> None:
    text = (
        "SELECT {}(upper(x)), web.f(x) FROM {}, returns, missing, prod.sales.orders, IDENTIFIER('hr.staff')\n"
    )

    done = answer(rewrite(text.format("net", "orders"))).expect(1)

    assert done.stdout == text.format("`uc`.`shop`.`net`", "`uc`.`shop`.`facts`")
    assert [line for line in done.stderr.splitlines() if not line.startswith("note: ")] == [
        "unresolved: web.f: The mapping has no row for its schema.",
        "unresolved: sales.returns: The mapping skips it.",
        "unresolved: sales.missing: The mapping has no row for it.",
        "unresolved: hr.staff: It is named inside a string.",
    ]


def test_a_schemas_row_maps_every_name_in_it(rewrite: Rewrite) -> None:
    sql = "CREATE TEMP VIEW v AS SELECT sales.net(x) FROM staff; INSERT INTO sales.any TABLE v"

    report = answer(rewrite(sql, "--json", mapping=SCHEMAS, schema="hive_metastore.HR")).expect(1).json

    assert report["sql"] == (
        "CREATE TEMP VIEW v AS SELECT `uc`.`shop`.`net`(x) FROM staff; INSERT INTO `uc`.`shop`.`any` TABLE v"
    )
    assert report["renamed"] == [
        {"name": "sales.net", "target": "uc.shop.net"},
        {"name": "sales.any", "target": "uc.shop.any"},
    ]
    assert report["unresolved"] == [{"name": "hr.staff", "reason": "The mapping skips it."}]


def test_what_no_mapping_reaches_is_noted(rewrite: Rewrite) -> None:
    sql = "SELECT is_member('eu') FROM orders@v2, delta.`s3://me:hush@lake/x`, IDENTIFIER(:name)"

    done = answer(rewrite(sql, "--json")).expect(0)

    assert (done.json["paths"], done.json["group_checks"]) == (["s3://lake/x"], ["eu"])
    assert done.json["has_dynamic_name"]
    assert done.stderr.splitlines() == [f"note: {note}" for note in done.json["notes"]]
    for words in ("earlier version of sales.orders", "s3://lake/x", "is_member(eu)", "IDENTIFIER"):
        assert words in done.stderr


BAD_INPUT = {
    "nothing": ("", {}, "a query is missing"),
    "no relation": ("SELECT 1;\nSELECT * FROM", {}, "a relation is missing at line 2, column 14"),
    "not text": (b"\x89PNG\r\n\x1a\n\0\0", {}, "not text"),
    "half a UTF-16 unit": ("TABLE orders".encode("utf-16")[:-1], {}, "not text"),
    "a name beyond the encoding": ("TABLE hr.staff -- é".encode("cp1252"), {}, "cannot spell"),
    "too long": (b" " * 20_000_001, {}, "longer than 20.0 MB"),
    "too deep": ("(" * 100_001 + "TABLE orders" + ")" * 100_001, {}, "nest deeper than 100,000 levels"),
    "no schema": ("TABLE orders", {"schema": "a.b.c"}, "not a name"),
    "a shared target": ("TABLE orders", {"mapping": TABLES + "prod,uc,web,shop,x,facts,\n"}, "Line 7"),
}


@pytest.mark.parametrize("case", BAD_INPUT)
def test_bad_input_writes_no_sql(rewrite: Rewrite, case: str) -> None:
    sql, options, message = BAD_INPUT[case]

    done = answer(rewrite(sql, **options)).expect(2)

    assert (done.stdout, message in done.stderr) == ("", True), done.stderr
