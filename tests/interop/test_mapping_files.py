"""Mapping files as people save them, read by `mapping check`."""

import datetime
import io
import struct
import zipfile

import openpyxl
import pytest

from support.estate import SCHEMA_HEADER, TABLE_HEADER, csv_rows

CLEAN = f"""\
{TABLE_HEADER},note,skip
prod,main,sales,verkäufe,orders,größen,"Zoë; 5 €, bald",
prod,main,hr,hr,007,007,,true
"""
SEMICOLONS = f"""\
{TABLE_HEADER.replace(",", ";")};note;skip
prod;main;sales;verkäufe;orders;größen;"Zoë; 5 €, bald";
prod;main;hr;hr;007;007;;WAHR
"""
HEADER, FIRST, SECOND = CLEAN.splitlines()
CELLS = [HEADER.split(","), *(list(row.values()) for row in csv_rows(CLEAN))]


def joined(separator, edge=""):
    return "".join(f"{edge}{separator.join(row)}{edge}\n" for row in CELLS)


SAVED_FORMS = {
    "byte-order mark": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "Excel's Unicode text": joined("\t").encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-be"),
    "Windows-1252 with semicolons": SEMICOLONS.encode("cp1252"),
    "sep=": f"sep=;\n{SEMICOLONS}",
    "old Mac line ends": CLEAN.replace("\n", "\r").rstrip(),
    "spaces around quoted cells": joined('" , "', '"'),
    "title and empty rows": f"Wave 1,,,\n\n{HEADER},,\n,,,,\n{FIRST},,\n\n{SECOND}\n ,,\n",
    "note that names columns": f"Fill in, target catalog, target table\n{CLEAN}",
    "comment and joined files": f"{HEADER}\n{FIRST}\n# the second file\n\ufeff{HEADER}\n{SECOND}\n{FIRST}\n",
    "pasted Markdown": "```\n" + joined(" | ", "|").replace("\n", "\n" + "|---" * 8 + "|\n", 1) + "```\n",
    "other headings, order and case": (
        "SKIP,Target Table,Source Table,note,DST_SCHEMA,Src Schema,Target Catalog,Workspace Name\n"
        ',GRÖßEN,`Orders`,"Zoë; 5 €, bald",Verkäufe,hive_metastore.Sales,MAIN\u00a0,prod\n'
        "Yes,,007,,,HR,main,prod\n"
    ),
}
ROW = "w,main,sales,sales,orders,orders"
AMBIGUOUS = {
    "empty": ([], "The file is empty"),
    "no header": ([ROW], "Line 1: No header"),
    "no rows": ([TABLE_HEADER], "a header and no rows"),
    "missing column": (["Title", "src_schema,dst_schema", "a,b"], "Line 2: The header has no column"),
    "column twice": ([f"{TABLE_HEADER},Target Table", ROW], "Line 1: The columns `dst_table` and `Target T"),
    "short row": ([TABLE_HEADER, "", "w,main,sales"], "Line 3: The row has 3 cells, and the header has 6"),
    "long row": ([TABLE_HEADER, f"{ROW},more"], "Line 2: The row has 7 cells"),
    "two targets": ([TABLE_HEADER, ROW, f"{ROW}_2"], "Line 3: sales.orders is mapped differently on line 2"),
    "one target": ([TABLE_HEADER, ROW, "w,main,hr,sales,staff,ORDERS"], "Line 3: sales.orders also goes to"),
    "no catalog": ([SCHEMA_HEADER, "sales,,sales"], "Line 2: `Target Catalog` is empty"),
    "illegal name": ([SCHEMA_HEADER, "sales,my lake,sales"], "Line 2: The name `my lake` holds a space"),
    "spreadsheet error": ([SCHEMA_HEADER, "sales,main,#REF!"], "Line 2: The name `#ref!` is a spreadsheet's"),
    "unclear skip": ([f"{TABLE_HEADER},skip", f"{ROW},maybe"], "Line 2: Skip is `true`, `false` or empty"),
    "unknown method": ([f"{TABLE_HEADER},method", f"{ROW},move"], "Line 2: `move` is not a method"),
    "commented out": ([TABLE_HEADER, ROW, "#w,main,hr,hr,staff,staff"], "Line 3: The row starts with #"),
    "open quote": ([f"{SCHEMA_HEADER},note", 'a,m,a,"two', 'lines"', 'b,m,b,"x'], "Line 4 opens a quotation"),
    "stray quotes": ([f"{SCHEMA_HEADER},note", 'a,m,a,"x', 'b,m,b,"y'], "Line 2 opens a quotation"),
    "NUL": ([SCHEMA_HEADER, "a,m,a", "b\0,m,b"], "Line 3 holds a NUL"),
    "too wide": ([SCHEMA_HEADER, "a,m,a" + "," * 198 + "x"], "Line 2 has more than 200 columns"),
    "long heading": ([f"{SCHEMA_HEADER},{'x' * 256}", "a,m,a,"], "Line 1: The heading of column 4 is longer"),
}


@pytest.fixture
def check(lakeshift, tmp_path):
    def run(contents):
        path = tmp_path / "mapping"
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return lakeshift.text("mapping", "check", path)

    return run


def workbook(rows, change=lambda sheet: None):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(saved)
    return saved.getvalue()


def with_sheet_xml(book, old, new):
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(book)) as source, zipfile.ZipFile(changed, "w") as target:
        assert old in source.read("xl/worksheets/sheet1.xml")
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return changed.getvalue()


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_file_reads_the_same_however_it_was_saved(check, form):
    assert check(SAVED_FORMS[form]).expect(0).stdout == CLEAN


def test_checking_a_file_gives_json_and_stores_nothing(lakeshift, tmp_path):
    path = tmp_path / "schemas.csv"
    path.write_text('target database;SOURCE_DATABASE;Target Catalog;Owner\n;Sales;main;"Big" Al\n')

    with path.open() as piped:
        answer = lakeshift("mapping", "check", "-", stdin=piped).expect(0).json

    clean = f'{SCHEMA_HEADER},Owner\nsales,main,sales,"""Big"" Al"\n'
    assert answer == {"layout": "schemas", "rows": 1, "csv": clean, "problems": []}
    assert not lakeshift.home.exists()


def test_ucxs_own_columns_get_ucxs_spelling(check):
    answer = check(f"{TABLE_HEADER},Recon Tolerance Percent,COMPARE_ROWS\n{ROW},5,True\n").expect(0)

    assert answer.stdout == f"{TABLE_HEADER},recon_tolerance_percent,compare_rows\n{ROW},5,True\n"


@pytest.mark.parametrize("case", AMBIGUOUS)
def test_what_is_ambiguous_gets_its_cause_and_line(check, case):
    lines, message = AMBIGUOUS[case]

    answer = check("\r\n".join(lines)).expect(2)

    assert message in answer.stderr
    assert answer.stdout == ""


def test_every_problem_is_told_once_to_people_and_to_scripts(lakeshift, tmp_path):
    path = tmp_path / "mapping.csv"
    path.write_text(f"{SCHEMA_HEADER}\na,x y,a\nb,main,b\nc,main,\x1b[2J\n")

    shown = lakeshift.text("mapping", "check", path).expect(2).stderr
    message = lakeshift("mapping", "check", path).expect(2).json["error"]["message"]

    for text in (shown, message):
        assert [text.count(f"Line {line}:") for line in (2, 3, 4)] == [1, 0, 1]
    assert "\x1b" not in shown


def test_a_workbook_is_read_from_the_one_visible_sheet_that_holds_a_mapping(check):
    def add_sheets(sheet):
        sheet.parent.create_sheet("Notes", 0).append(["Ask Zoë"])
        sheet.parent.copy_worksheet(sheet).sheet_state = "hidden"

    assert check(workbook([["Wave 1"], [], *CELLS], add_sheets)).expect(0).stdout == CLEAN


def test_a_workbooks_numbers_booleans_and_dates_read_as_they_show(check):
    header = [*SCHEMA_HEADER.split(","), "Share", "Due", "Skip"]
    rows = [[2024, "main", 2024.0, 2.5, datetime.date(2025, 3, 1), True], ["hr", "main", None, 5, None, 0]]

    assert check(workbook([header, *rows])).expect(0).stdout.splitlines()[1:] == [
        "2024,main,2024,2.5,2025-03-01,true",
        "hr,main,hr,5,,false",
    ]


def test_a_merged_cell_counts_for_each_of_its_rows(check):
    rows = [SCHEMA_HEADER.split(","), ["a", "main", "all"], ["b", "main"], ["c", "main"]]

    answer = check(workbook(rows, lambda sheet: sheet.merge_cells("C2:C3"))).expect(0)

    assert answer.stdout.splitlines()[1:] == ["a,main,all", "b,main,all", "c,main,c"]


def test_a_formula_counts_by_its_saved_result(check):
    book = workbook([SCHEMA_HEADER.split(","), ["sales", "main", '=A2&"_v2"']])

    def calculated(kind, result):
        typed = with_sheet_xml(book, b'<c r="C2"', b'<c r="C2" t="%s"' % kind)
        return with_sheet_xml(typed, b"</f><v />", b"</f><v>%s</v>" % result)

    assert check(calculated(b"str", b"sales_v2")).expect(0).stdout.endswith("\nsales,main,sales_v2\n")
    assert check(calculated(b"str", b"")).expect(0).stdout.endswith("\nsales,main,sales\n")
    assert "Line 2: `Target Database` holds a formula without its result" in check(book).expect(2).stderr
    assert "holds a formula that gives 0" in check(calculated(b"n", b"0")).expect(2).stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda sheet: sheet.parent.copy_worksheet(sheet),
            "Several sheets hold a mapping: Sheet, Sheet Copy",
        ),
        (lambda sheet: sheet.cell(3, 6, datetime.date(2025, 12, 1)), "Line 3: `dst_table` holds the date"),
        (lambda sheet: sheet.cell(1_048_576, 16_384, "x"), "Line 1048576 has more than 200 columns"),
        (lambda sheet: sheet.cell(1_048_576, 1, "x"), "Line 1048576: `src_schema` is empty"),
    ],
    ids=["two sheets", "date for a name", "far corner", "far row"],
)
def test_an_ambiguous_workbook_is_refused(check, change, message):
    assert message in check(workbook(CELLS, change)).expect(2).stderr


def test_a_damaged_or_old_workbook_is_refused(check):
    assert "not a sound .xlsx" in check(workbook(CELLS)[:-200]).expect(2).stderr
    assert "old Excel workbook" in check(bytes.fromhex("d0cf11e0a1b11ae1")).expect(2).stderr


@pytest.mark.parametrize(
    ("stated", "message"), [(10, "not a sound"), (2_000_000_000, "1.0 GB when unpacked")]
)
def test_a_workbook_is_not_unpacked_past_the_limit_or_what_it_states(check, stated, message):
    book = bytearray(workbook(CELLS))
    unpacked_size = book.index(b"PK\x01\x02") + 24
    struct.pack_into("<I", book, unpacked_size, stated)

    assert message in check(bytes(book)).expect(2).stderr


def test_a_file_past_the_limits_is_refused(lakeshift, check, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(200_000_001)

    assert "more than 200.0 MB" in lakeshift.text("mapping", "check", huge.name).expect(2).stderr
    assert "more than 1,000,000 rows" in check(f"{SCHEMA_HEADER}\n" + "a\n" * 1_000_001).expect(2).stderr
    wide_rows = f"a{',' * 198}b\n" * 101_000
    assert "more than 20,000,000 cells" in check(f"{SCHEMA_HEADER}\n{wide_rows}").expect(2).stderr
