"""One row for each table of each operation, dry runs included."""

import csv
import getpass
import json
import sqlite3
from contextlib import closing

import pytest

from support.samples import ORDERS
from support.writers import write_table


@pytest.fixture
def batch(lakeshift, table, neighbour):
    """A dry run for `orders`; then a batch that converts it and `customers`, and fails on `missing`."""
    write_table(table.path, "parquet", ORDERS)
    write_table(neighbour.path, "iceberg", ORDERS)
    table.preview("iceberg")
    paths = [table.path, table.path.with_name("missing"), neighbour.path]
    return lakeshift("convert", *paths, "--to", "delta", "--yes", "--note", '=1+1, "quoted"').expect(1)


def test_filters_select_rows_and_combine(lakeshift, batch):
    expected = {
        (): ["orders", "missing", "customers", "orders"],
        ("--status", "converted"): ["orders", "customers"],
        ("--status", "failed"): ["missing"],
        ("--name", "CUSTOM"): ["customers"],
        ("--name", "%"): [],
        ("--format", "iceberg"): ["customers", "orders"],
        ("--dry-run", "true"): ["orders"],
        ("--operation", batch.operation): ["orders", "missing", "customers"],
        ("--format", "iceberg", "--dry-run", "false"): ["customers"],
    }

    found = {filters: [run["name"] for run in lakeshift.history(*filters)] for filters in expected}

    assert found == expected


def test_a_limit_still_reports_the_total(lakeshift, batch):
    page = lakeshift("history", "--limit", "1").expect(0).json

    assert (len(page["rows"]), page["count"], page["total"]) == (1, 1, 4)


def test_a_row_says_who_ran_it_and_whether_it_can_be_undone(lakeshift, batch):
    (run,) = lakeshift.history("--name", "customers")
    assert getpass.getuser() in run["run_by"]
    assert (run["note"], run["can_undo"], run["backup"]) == ('=1+1, "quoted"', True, "kept")

    lakeshift.undo(batch.operation).expect(0)

    undo, conversion = lakeshift.history("--name", "customers")
    assert (undo["kind"], undo["status"]) == ("undo", "restored")
    assert (conversion["can_undo"], conversion["backup"]) == (False, "restored")


def test_exports_hold_the_filtered_rows_and_no_formula(lakeshift, batch, tmp_path):
    for name in ("runs.csv", "runs.json"):
        lakeshift("history", "--status", "converted", "--export", tmp_path / name).expect(0)

    with (tmp_path / "runs.csv").open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["operation_id"] for row in rows] == [batch.operation] * 2
    assert rows[0]["note"] == '\'=1+1, "quoted"'
    exported = json.loads((tmp_path / "runs.json").read_text())
    rows = exported["rows"] if isinstance(exported, dict) else exported
    assert [row["name"] for row in rows] == ["orders", "customers"]


def test_a_store_from_a_newer_version_is_not_opened(lakeshift, batch):
    (store,) = (
        path
        for path in lakeshift.home.iterdir()
        if path.is_file() and path.read_bytes().startswith(b"SQLite")
    )
    with closing(sqlite3.connect(store)) as connection:
        connection.execute("pragma user_version = 9999")

    answer = lakeshift("history")

    assert answer.code != 0
    assert "newer" in answer.json["error"]["message"]


def test_a_version_3_store_keeps_its_inventory_and_mapping_for_an_upgrade(company):
    company.table("shop.orders")
    company.crawl()
    with closing(sqlite3.connect(company.lakeshift.home / "lakeshift.db")) as store:
        for newer in ("upgrades", "upgrade_settings", "accounts", "moments", "dashboards"):
            store.execute(f"drop table {newer}")
        for newer in ("group_name", "workspace_id"):
            store.execute(f"alter table estates drop column {newer}")
        store.execute("alter table connections drop column bucket")
        store.execute("alter table runs drop column is_refresh")
        store.execute("drop table health")
        store.execute("alter table connections drop column catalog")
        store.execute("pragma user_version = 3")

    company.upgrade().expect(0)

    assert (company.names("new"), company.status()["verified"]) == ({"shop.orders"}, 1)
