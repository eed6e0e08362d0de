"""Where each table goes: defaults, imports, exports and skips."""

import json

from support.estate import SCHEMA_HEADER, TABLE_HEADER, crlf, csv_rows

MARKER = "databricks.labs.ucx.skip"


def test_the_default_mapping_exports_in_both_layouts(shop):
    assert shop.export() == crlf(
        TABLE_HEADER,
        "sample,sample,hr,hr,staff,staff",
        "sample,sample,sales,sales,orders,orders",
        "sample,sample,sales,sales,returns,returns",
    )
    assert shop.export("--layout", "schemas") == crlf(SCHEMA_HEADER, "hr,sample,hr", "sales,sample,sales")


def test_defaults_are_computed_so_that_a_later_table_gets_one(shop):
    shop.mapping("defaults", "--prefix", "UC", "--workspace-name", "Sales (EU) / prod.1").expect(0)
    shop.add("web.visits")
    shop.crawl()
    assert shop.tables("target")["web.visits"] == "uc_sales_eu_prod_1.web.visits"

    assert shop.mapping("defaults", "--catalog", "Main").expect(0).json["default_catalog"] == "main"
    shop.mapping("defaults", "--catalog", "no good").expect(2)
    assert {target.split(".")[0] for target in shop.tables("target").values()} == {"main"}

    assert shop.mapping("defaults", "--catalog", "").json["default_catalog"] == "uc_sales_eu_prod_1"


def test_a_ucx_file_comes_back_as_it_went_in(shop):
    lines = [
        f"{TABLE_HEADER},recon_tolerance_percent,compare_rows,Ticket",
        'prod,main,sales,verkäufe,returns,returns,5,False,"DATA-7, ""urgent""\nask Zoë"',
        "other,main,gone,gone,long_ago,long_ago,0,False,",
        "prod,people,hr,hr,staff,staff,10,True,007",
    ]

    shop.import_lines(*lines)

    assert shop.export() == crlf(*lines)


def test_a_schema_file_comes_back_as_it_went_in(shop):
    lines = [f"{SCHEMA_HEADER},Owner,Skip", "sales,main,shop,Zoë,", "hr,people,hr,,true"]

    shop.import_lines(*lines)

    assert shop.export("--layout", "schemas") == crlf(*lines)


def test_a_tables_row_beats_its_schemas_which_beats_the_default(shop):
    shop.import_lines(TABLE_HEADER, "w,by_table,sales,own,orders,renamed")
    shop.import_lines(SCHEMA_HEADER, "sales,by_schema,shop")
    shop.mapping("defaults", "--only-listed", "false").expect(0)

    assert shop.tables("target") == {
        "sales.orders": "by_table.own.renamed",
        "sales.returns": "by_schema.shop.returns",
        "hr.staff": "sample.hr.staff",
    }


def test_what_a_ucx_file_leaves_out_stays_out_until_it_is_added(shop):
    shop.import_lines(TABLE_HEADER, "w,main,sales,sales,orders,orders")
    shop.add("hr.leave")
    shop.crawl()

    assert list(shop.rows("--kind=table", "--status=unmapped")) == ["hr.leave", "hr.staff", "sales.returns"]
    assert shop.mapping("check").expect(0).json["warnings"] == 3

    assert shop.mapping("add", "hr", "sales.orders").expect(0).json == {"added": 2}
    assert [row["src_table"] for row in csv_rows(shop.export().decode())] == ["orders", "leave", "staff"]


def test_a_dry_run_or_a_faulty_file_leaves_the_mapping_as_it_was(shop):
    shop.import_lines(TABLE_HEADER, "w,main,hr,hr,staff,staff")
    before, good = shop.export(), "w,main,sales,sales,orders,orders"

    preview = shop.attempt_import(TABLE_HEADER, good, options=["--dry-run"]).expect(0).json
    for bad in ("w,main,sales", "w,main,sales,sales,returns,orders", 'w,"main', "w,a b,hr,hr,staff,staff"):
        assert "Line 3" in shop.attempt_import(TABLE_HEADER, good, bad).expect(2).json["error"]["message"]

    assert not preview["imported"]
    assert {"source": "hr.staff", "before": "main.hr.staff", "after": None} in preview["diff"]["rows"]
    assert shop.export() == before


def test_a_target_that_belongs_to_something_else_is_an_error_shown_before_warnings(shop):
    shop.add("sales.returns", catalog="main")
    shop.crawl()

    assert shop.import_lines(TABLE_HEADER, "w,main,sales,sales,returns,returns")["errors"] == 1
    assert shop.lakeshift.text("mapping", "check").expect(1).stdout.splitlines() == [
        "error: sales.returns: main.sales.returns exists, and was not upgraded from this source.",
        "warning: hr.staff is not in the mapping, so it will not be upgraded.",
        "warning: sales.orders is not in the mapping, so it will not be upgraded.",
        "3 rows: 1 error, 2 warnings.",
    ]


def test_exported_cells_are_no_formulas_and_survive_a_round_trip(shop):
    notes = ["=1+1", "+1", "-1", "@SUM(A1)", "'=quoted", "'plain"]
    typed = [note.replace("'=", "''=") for note in notes]
    shop.import_lines(f"{SCHEMA_HEADER},=note", *(f"s{at},main,-s,{note}" for at, note in enumerate(typed)))

    exported = shop.export("--layout", "schemas")

    rows = csv_rows(exported.decode())[: len(notes)]
    assert [row["'=note"] for row in rows] == ["'=1+1", "'+1", "'-1", "'@SUM(A1)", "''=quoted", "'plain"]
    assert {row["Target Database"] for row in rows} == {"'-s"}
    assert shop.import_lines(*exported.decode().splitlines())["diff"]["rows"] == []
    assert shop.export("--layout", "schemas") == exported


def test_an_export_replaces_only_a_mapping(shop, tmp_path):
    precious = tmp_path / "budget.csv"
    precious.write_text("year,amount\n")

    shop.mapping("export", precious).expect(2)

    assert precious.read_text() == "year,amount\n"


def test_a_row_chooses_a_method_and_a_location(shop):
    header = f"{TABLE_HEADER},target_location,method"

    shop.import_lines(header, "w,main,hr,hr,staff,staff,s3://key:secret@copies/staff,CTAS")

    assert shop.tables("route")["hr.staff"] == "copy"
    assert shop.export() == crlf(header, "w,main,hr,hr,staff,staff,s3://copies/staff,copy")
    needed = shop.lakeshift("locations").json["locations"]
    assert [location["url"] for location in needed if not location["exists"]] == ["s3://copies"]


def test_the_size_threshold_skips_only_larger_copies(shop):
    shop.add_in_dbfs_root("tmp.fits", 2000)
    shop.add_in_dbfs_root("tmp.large", 2001)
    shop.crawl()

    shop.mapping("defaults", "--max-copy-size", "2 kB").expect(0)

    assert list(shop.rows("--status", "skipped")) == ["tmp.large"]
    assert "threshold" in shop.lakeshift.text("unskip", "tmp.large").expect(1).stdout


def test_a_skipped_schema_takes_its_tables_along_except_those_unskipped(shop):
    shop.lakeshift("skip", "hr.staff", "--dry-run").expect(0)
    shop.lakeshift("skip", "hr.staff", "hr.nobody").expect(2)
    shop.lakeshift("skip", "SALES").expect(0)
    shop.lakeshift("unskip", "hive_metastore.sales.`orders`").expect(0)

    assert shop.tables("status") == {"hr.staff": "ready", "sales.orders": "ready", "sales.returns": "skipped"}


def test_the_marker_is_written_on_request_and_only_a_request_removes_it(shop):
    def properties():
        ((definition,),) = shop.sql("select definition from objects where name = 'staff'")
        return json.loads(definition).get("properties", {})

    shop.lakeshift("skip", "hr.staff", "--marker").expect(2)
    shop.lakeshift("skip", "hr.staff").expect(0)
    assert properties() == {}

    shop.lakeshift("skip", "hr.staff", "--marker", "--yes").expect(0)
    assert shop.lakeshift.text("unskip", "hr.staff").expect(1).stdout.startswith("hr.staff is still skipped.")
    assert properties() == {MARKER: "true"}

    shop.lakeshift("unskip", "hr.staff", "--marker", "--yes").expect(0)
    assert (properties(), shop.tables("status")["hr.staff"]) == ({}, "ready")


def test_a_schemas_marker_is_in_the_catalog_for_the_next_crawl(shop):
    shop.lakeshift("skip", "sales", "--marker", "--yes").expect(0)
    shop.lakeshift("unskip", "sales").expect(1)
    shop.crawl()

    assert list(shop.rows("--status", "skipped")) == ["sales", "sales.orders", "sales.returns"]
