"""The log that goes with a bug report."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from support.samples import ORDERS
from support.writers import write_table

FILE_BYTES = 2_000_000
SECRET = "dummy-7c41e09b5d2a86f3"


def log_of(lakeshift):
    return (lakeshift.home / "logs/lakeshift.log").read_text()


def test_it_tells_what_was_done_and_what_went_wrong(lakeshift, table, neighbour):
    write_table(table.path, "parquet", ORDERS)
    write_table(neighbour.path, "delta", ORDERS)
    (neighbour.path / "_delta_log/00000000000000000000.json").write_text("{")

    arguments = ["--to", "iceberg", "--yes", "--note", "for-history-alone"]
    operation = lakeshift("convert", table.path, neighbour.path, *arguments).expect(1).operation

    log = log_of(lakeshift)
    version = lakeshift.text("--version").stdout.split()[1]
    assert re.match(rf"\S+Z INFO  \[\d+\] Started `lakeshift convert`: version {version} .* for \w+ \w+", log)
    for line in [
        f"Operation {operation} begins: convert, tasks: 2",
        f"{table.path}: step 1: ",
        f"{table.path}: converted (metadata) in ",
        f"{neighbour.path}: failed",
        "    Problem corrupt: ",
        f"Operation {operation} ended: 1 converted, 1 failed",
        "Ended with status 1",
    ]:
        assert line in log
    assert "for-history-alone" not in log


def test_a_crawl_and_an_upgrade_are_logged_without_their_sql(company):
    company.table("shop.orders")
    company.view("shop.big", "SELECT * FROM shop.orders WHERE region = 'only-in-the-query'")

    company.crawl_and_upgrade()

    log = log_of(company.lakeshift)
    assert "Crawl of sample ended: finished" in log
    assert "shop.big: upgraded" in log
    assert "only-in-the-query" not in log


@pytest.mark.parametrize(
    "url",
    [
        f"s3://AKIADUMMY:{SECRET}@lake/orders",
        f"abfss://raw@acme.dfs.core.windows.net/orders?sv=2024-11-04&sig={SECRET}&sp=r",
        f"https://ann:{SECRET}@127.0.0.1:9/orders",
    ],
    ids=["bucket key", "SAS", "password"],
)
def test_a_secret_in_a_url_is_left_out(lakeshift, url):
    # The second repeats what it was given, whatever that is.
    lakeshift("convert", url, "--to", "delta", "--yes")
    assert SECRET in lakeshift("undo", url, "--yes").expect(2).stderr

    assert "No operation has the id" in log_of(lakeshift)
    assert SECRET not in log_of(lakeshift)


def test_a_token_that_a_server_repeats_is_left_out(lakeshift, monkeypatch):
    class Echo(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(400)
            self.end_headers()
            token = self.headers["Authorization"].split()[1]
            self.wfile.write(json.dumps({"message": f"Nobody has {token} here"}).encode())

    monkeypatch.setenv("DATABRICKS_TOKEN", SECRET)
    with HTTPServer(("127.0.0.1", 0), Echo) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        host = f"http://127.0.0.1:{server.server_port}"
        lakeshift("connection", "add", "ws", "--host", host, "--auth", "token", "--secrets", "environment")
        lakeshift("connection", "warehouses").expect(1)
        server.shutdown()

    assert "Nobody has *********(redacted) here" in log_of(lakeshift)
    assert SECRET not in log_of(lakeshift)


def test_it_rotates_and_is_exported_oldest_first(lakeshift, tmp_path):
    lakeshift("history").expect(0)
    folder = lakeshift.home / "logs"
    for turn in range(6):
        (folder / "lakeshift.log").write_text(f"turn {turn}\n".rjust(FILE_BYTES, "\n"))
        lakeshift("history").expect(0)

    lakeshift("logs", "--export", tmp_path / "report.txt").expect(0)

    assert sum(file.stat().st_size for file in folder.iterdir()) < 5 * FILE_BYTES
    heading, *lines = filter(None, (tmp_path / "report.txt").read_text().splitlines())
    assert heading.startswith("Lakeshift log, exported at ")
    assert lines[:4] == ["turn 2", "turn 3", "turn 4", "turn 5"]
    assert "Started `lakeshift history`" in lines[4]


def test_it_is_printed_and_exported_when_the_store_is_broken(lakeshift, tmp_path):
    assert "Nothing has been logged" in lakeshift.text("logs").expect(0).stdout
    lakeshift.home.mkdir()
    (lakeshift.home / "lakeshift.db").write_text("This is not a database. " * 40)
    lakeshift("history").expect(1)

    lakeshift("logs", "--export", tmp_path / "report.txt").expect(0)

    assert "Problem store: " in lakeshift("logs").expect(0).json["lines"][1]
    assert "Problem store: " in (tmp_path / "report.txt").read_text()


def test_an_export_replaces_no_other_file_and_enters_no_table(lakeshift, table, tmp_path):
    write_table(table.path, "parquet", ORDERS)
    table.convert("delta")
    (tmp_path / "notes.txt").write_text("Mine")

    lakeshift("logs", "--export", tmp_path / "notes.txt").expect(2)
    lakeshift("logs", "--export", table.path / "log.txt").expect(2)

    assert (tmp_path / "notes.txt").read_text() == "Mine"
    assert not (table.path / "log.txt").exists()


def test_a_log_that_cannot_be_written_fails_nothing(lakeshift, table):
    write_table(table.path, "parquet", ORDERS)
    lakeshift.home.mkdir()
    (lakeshift.home / "logs").write_text("A file is in the way")

    table.convert("delta")

    table.assert_is("delta", ORDERS)
