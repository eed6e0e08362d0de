"""Crawling the local catalog, and looking at the result."""

import json

from support.estate import CATALOG_FILE, csv_rows


def test_before_a_crawl_the_commands_say_so(estate, tmp_path):
    for command in (["inventory"], ["locations"], ["skip", "s"], ["mapping", "export", tmp_path / "m.csv"]):
        answer = estate.lakeshift(*command)
        assert answer.code != 0
        assert "crawl" in answer.json["error"]["next_step"].lower()


def test_a_new_crawl_shows_what_changed(shop):
    shop.add("hr.leave")
    shop.add("hr.staff", "s3://lake/moved")
    shop.sql("delete from objects where name = 'returns'")

    counts = shop.crawl()["counts"]

    assert [counts[key] for key in ("tables", "added", "changed", "removed")] == [3, 1, 1, 1]
    changes = {name: row["change"] for name, row in shop.rows("--changed").items()}
    assert changes == {"hr.leave": "added", "hr.staff": "changed", "sales.returns": "removed"}
    shown = shop.lakeshift.text("inventory", "hr.staff").stdout
    assert "`s3://lake/hr/staff` became `s3://lake/moved`" in shown
    shop.crawl()
    assert shop.rows("--changed") == {}


def test_a_filtered_crawl_leaves_the_other_schemas_as_they_were(shop):
    shop.add("hr.leave")
    shop.add("sales.quotes")

    shop.crawl("--schema", "S*")

    assert list(shop.tables("status")) == ["hr.staff", "sales.orders", "sales.quotes", "sales.returns"]
    shop.lakeshift("crawl", "--schema", "nothing*").expect(2)


def test_a_quick_crawl_leaves_sizes_and_grants_unknown_until_asked(estate):
    estate.add_in_dbfs_root("a.t", 10)
    estate.add_in_dbfs_root("b.t", 20)

    estate.crawl("--quick")
    estate.crawl("--details", "b")

    assert estate.tables("bytes") == {"a.t": None, "b.t": 20}
    assert estate.tables("grants") == {"a.t": None, "b.t": 0}


def test_broken_objects_are_listed_and_fail_the_crawl_until_they_are_skipped(shop):
    shop.add("hr.lost", "hr/lost", table_format="DELTA")
    shop.sql("update objects set definition = '{' where name = 'returns'")

    failures = shop.lakeshift("crawl").expect(1).json["failures"]

    assert [failure["name"] for failure in failures] == ["hr.lost", "sales.returns"]
    assert list(shop.rows("--kind", "table", "--status", "ready")) == ["hr.staff", "sales.orders"]
    shop.lakeshift("skip", "hr.lost", "sales.returns").expect(0)
    shop.crawl()


def test_names_in_the_catalog_count_in_any_case(estate):
    estate.add("Sales.Orders")

    estate.crawl()
    estate.lakeshift("skip", "sales.orders", "--marker", "--yes").expect(0)

    assert estate.tables("target") == {"sales.orders": "sample.sales.orders"}
    assert "ucx.skip" in estate.sql("select definition from objects where name = 'Orders'")[0][0]


def test_the_inventory_outlives_a_catalog_that_cannot_be_read(shop):
    (shop.root / CATALOG_FILE).write_text("not a database, " * 100)

    assert CATALOG_FILE in shop.lakeshift("crawl").expect(1).json["error"]["message"]
    assert len(shop.tables("status")) == 3


def test_filters_narrow_each_other_and_are_counted(shop):
    shop.add_in_dbfs_root("sales.small", 10)
    shop.add_in_dbfs_root("hr.large", 500)
    shop.crawl()

    page = shop.lakeshift("inventory", "--kind", "table", "--schema", "sales", "--limit", "1").json

    assert [page[key] for key in ("total", "matches", "bytes", "unknown_sizes")] == [7, 3, 10, 2]
    assert [row["name"] for row in page["rows"]] == ["sales.orders"]
    (routes,) = (facet["values"] for facet in page["facets"] if facet["facet"] == "route")
    assert {route["value"]: route["count"] for route in routes} == {"sync": 2, "copy": 1}
    assert list(shop.rows("--format", "csv", "--sort", "size", "--descending")) == ["hr.large", "sales.small"]
    assert list(shop.rows("--search", "RET sales", "--route", "sync,copy")) == ["sales.returns"]
    assert "ready, blocked" in shop.lakeshift("inventory", "--status", "redy").json["error"]["next_step"]


def test_text_from_the_catalog_stays_text_and_secrets_are_not_kept(estate, tmp_path):
    name, owner = '=cmd.a,"b"\n\x1b[2j', "@SUM(A1)"
    estate.add(name, owner=owner, comment="\x1b[2J", properties={"fs.s3a.secret.key": "hunter2"})
    estate.crawl()

    for file in ("all.csv", "all.json"):
        estate.lakeshift("inventory", "--kind", "table", "--export", tmp_path / file).expect(0)

    (row,) = csv_rows((tmp_path / "all.csv").read_text())
    assert (row["name"], row["owner"], row["bytes"]) == (f"'{name}", f"'{owner}", "unknown")
    (row,) = json.loads((tmp_path / "all.json").read_text())["objects"]
    assert (row["name"], row["owner"], row["bytes"]) == (name, owner, None)
    for command in (["inventory"], ["inventory", name], ["mapping", "check"], ["skip", name]):
        shown = estate.lakeshift.text(*command).stdout
        assert "[2j" in shown
        assert "\x1b" not in shown
    assert not any(b"hunter2" in file.read_bytes() for file in estate.lakeshift.home.rglob("*.*"))
