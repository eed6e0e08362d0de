"""CSV, JSON and Hive's text are copied as their engines read them, or refused with the line at fault."""

import gzip
from datetime import date, datetime

import pyarrow as pa
import pytest

from support.cli import Lakeshift
from support.company import Company, by_name, columns_of, serde, typed
from support.samples import INSTANT, POINT, decimals, rows_of, utc
from support.table import assert_problem

CSV, JSON = {"table_format": "CSV"}, {"table_format": "JSON"}
OPEN_CSV, HIVE_TEXT = serde("csv"), serde("text")


def texts(*values):
    return rows_of(text=pa.array(values, pa.string()))


def under(kind, **options):
    return kind | {"options": {key.replace("_", "."): value for key, value in options.items()}}


# Each has its files, or its one file, then the rest of its entry and the rows that it holds.
CARRIED = {
    "csv_defaults": (
        b'\xef\xbb\xbf1, a \r\n\n2,"b,\\"c\\" \\\\ \\d"\r3,\n4,""\n5\n6,it"s,\n7,\xc5\xbc',
        CSV,
        texts(" a ", 'b,"c" \\ \\d', None, None, None, 'it"s', "ż"),
    ),
    "csv_null_text": (b'1,NA\n2,""\n3,\n4,"NA"\n', under(CSV, nullValue="NA"), texts(None, "", None, None)),
    "csv_options": (
        {
            "a.csv": b"# made by hand\nid|text\n1|'a|''b''\nc'\n",
            "b.csv.gz": gzip.compress(b"id|text\n2|\xe5\n"),
        },
        under(
            CSV,
            header="TRUE",
            sep="|",
            quote="'",
            escape="'",
            comment="#",
            multiLine="true",
            encoding="latin1",
        ),
        texts("a|'b'\nc", "å"),
    ),
    "csv_types": (
        b"1,TRUE,9223372036854775807,-1e300,9999999999999999999999999999.9999999999,1969-12-31,"
        b"2024-03-31T03:30:00.000001+02:00\n2,,,NaN,1E-10,9999-12-31,2024-01-01 10:00:00\n",
        CSV,
        rows_of(
            flag=[True, None],
            large=[2**63 - 1, None],
            measure=[-1e300, float("nan")],
            huge=decimals(38, 10, "9999999999999999999999999999.9999999999", "0.0000000001"),
            day=[date(1969, 12, 31), date(9999, 12, 31)],
            instant=pa.array([utc(2024, 3, 31, 1, 30, 0, 1), utc(2024, 1, 1, 10)], INSTANT),
        ),
    ),
    "csv_patterns": (
        b"1,02/03/2024,2024.07.01 at 02:05 PM\n",
        under(
            CSV, dateFormat="dd/MM/yyyy", timestampFormat="yyyy.MM.dd 'at' hh:mm a", timeZone="Europe/Oslo"
        ),
        rows_of(day=[date(2024, 3, 2)], instant=pa.array([utc(2024, 7, 1, 12, 5)], INSTANT)),
    ),
    "csv_partitions": (
        {
            "text=a%2Fb/0": b"1\n",
            "text=007/0": b"2\n",
            "text=__HIVE_DEFAULT_PARTITION__/0": b"3\n",
            "_SUCCESS": b"x",
        },
        CSV | {"partitioned_by": ["text"]},
        texts("a/b", "007", None),
    ),
    "csv_many_batches": (
        "".join(f"{n},{n}\n" for n in range(1, 9001)).encode(),
        CSV,
        texts(*map(str, range(1, 9001))),
    ),
    "csv_no_files": ({}, CSV, texts()),
    "open_csv": (
        b'"id";"text"\n"1";"a;""b"" \\"c\\""\n2;\n"3"\n',
        under(OPEN_CSV, separatorChar=";") | {"properties": {"skip.header.line.count": "1"}},
        texts('a;"b" "c"', "", None),
    ),
    "hive_text": (
        b'1\x01"a,b"\n2\x01\\N\n3\x01\n',
        under(HIVE_TEXT, serialization_format="1"),
        texts('"a,b"', None, ""),
    ),
    "hive_text_escaped": (
        b"1,a\\,b\\\\\n2,-\n",
        under(HIVE_TEXT, field_delim=",", escape_delim="\\", serialization_null_format="-"),
        texts("a,b\\", None),
    ),
    "json_text": (
        b'{"id":1,"text":"\\ud83e\\udd86\\n"}\n\n[{"ID":2,"text":""},{"id":3}]\n{"text":1.50,"id":4,"other":0}',
        JSON,
        texts("🦆\n", "", None, "1.50"),
    ),
    "json_types": (
        b'{"id":1,"large":9007199254740993,"huge":1234567890123456789012345678.0123456789,"measure":"NaN",'
        b'"blob":"AP8=","instant":86400,"wall":"2024-10-27T02:30:00","route":[{"x":1,"label":"a"},null],'
        b'"scores":{"b":1,"":null}}\n{"id":2,"route":[],"scores":null}\n',
        JSON,
        rows_of(
            large=[2**53 + 1, None],
            huge=decimals(38, 10, "1234567890123456789012345678.0123456789", None),
            measure=[float("nan"), None],
            blob=[b"\x00\xff", None],
            instant=pa.array([utc(1970, 1, 2), None], INSTANT),
            wall=[datetime(2024, 10, 27, 2, 30), None],
            route=pa.array([[{"x": 1, "label": "a"}, None], []], pa.list_(POINT)),
            scores=pa.array([[("b", 1), ("", None)], None], pa.map_(pa.string(), pa.int64())),
        ),
    ),
}

# Each has its file, its entry, the type of its column `cell`, and what the refusal must name.
REFUSED = {
    "not_a_number": (b"1,7\n2,seven\n", CSV, "int", ["line 2", "part-0", "`cell`", "seven"]),
    "too_large": (b"1,128\n", CSV, "tinyint", ["line 1", "`cell`", "128"]),
    "endless_line": (
        {"a.csv.gz": gzip.compress(b"x" * (2**27 + 1), 1)},
        CSV,
        "string",
        ["line 1", "longer than"],
    ),
    "rounded": (b"1,1.005\n", CSV, "decimal(5,2)", ["`cell`", "1.005"]),
    "infinite": (b"1,1e39\n", CSV, "float", ["`cell`", "1e39"]),
    "nanoseconds": (b"1,2024-01-01 00:00:00.0000001\n", CSV, "timestamp", ["`cell`"]),
    "extra_cell": (b"1,a,b\n", CSV, "string", ["line 1", "number of cells is 3"]),
    "line_break": (b'1,a\n2,"b\nc"\n', CSV, "string", ["line 2", "multiLine"]),
    "doubled_quote": (b'1,"a""b"\n', CSV, "string", ["line 1", "cell 2", "quote"]),
    "not_utf8": (b"1,\xe5\n", CSV, "string", ["line 1", "UTF-8"]),
    "unknown_option": (b"1,a\n", under(CSV, nanValue="x"), "string", ["nanValue"]),
    "unknown_pattern": (b"1,24\n", under(CSV, dateFormat="yy"), "date", ["dateFormat"]),
    "dropped_backslash": (b"1,c:\\temp\n", OPEN_CSV, "string", ["cell 2", "escape"]),
    "hive_list": (b"1\x01a\x02b\n", HIVE_TEXT, "array<string>", ["`cell`", "list"]),
    "json_broken": (b'{"id":1}\n{"id":2\n', JSON, "int", ["line 2", "JSON"]),
    "json_fraction": (
        b'{"id":1,"cell":[1]}\n{"id":2,"cell":[2,2.5]}\n',
        JSON,
        "array<int>",
        ["line 2", "2.5"],
    ),
    "orc": (b"ORC", {"table_format": "ORC"}, "int", ["ORC"]),
    "avro": (b"Obj\x01", {"table_format": "AVRO"}, "int", ["AVRO"]),
}


def fill(folder, files):
    for name, data in (files if isinstance(files, dict) else {"part-0": files}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)


@pytest.fixture(scope="module")
def upgraded(binary, tmp_path_factory):
    """One run, in which no bad table may stop the others."""
    folder = tmp_path_factory.mktemp("text")
    company = Company.founded(Lakeshift(binary, folder / "home"), folder / "estate")
    for name, (files, definition, rows) in CARRIED.items():
        fill(company.declare(f"good.{name}", columns=columns_of(rows), **definition), files)
    for name, (file, definition, data_type, _) in REFUSED.items():
        fill(company.declare(f"bad.{name}", columns=typed(id="bigint", cell=data_type), **definition), file)
    return company, by_name(company.crawl_and_upgrade("--verify", "full").expect(1))


@pytest.mark.parametrize("name", CARRIED)
def test_text_is_copied_as_its_engine_reads_it(upgraded, name):
    company, results = upgraded

    assert results[f"good.{name}"]["outcome"] == "upgraded", results[f"good.{name}"]["error"]
    company.assert_holds(f"good.{name}", CARRIED[name][2])


@pytest.mark.parametrize("name", REFUSED)
def test_text_that_would_change_is_refused_and_leaves_nothing(upgraded, name):
    company, results = upgraded

    assert_problem(results[f"bad.{name}"], naming=REFUSED[name][3])
    assert f"bad.{name}" not in company.names()
    assert not (company.root / "managed-tables/new/bad").exists()
