"""What a crawl costs: bulk statements, batches, halving and concurrency."""

import re

from interop.support.cli import finish
from workspace.estate import columns

WHOLE = r"LIKE '\*'"
COLUMNS = [("id", "bigint"), ("name", "string"), ("amount", "decimal(3,2)"), ("day", "date")]


def kinds(statements):
    return sorted(re.match(r"[A-Z ]+", text)[0].strip() for text in statements)


def names(count, prefix="t"):
    return [f"{prefix}{number:05}" for number in range(count)]


def test_hundreds_of_tables_cost_a_handful_of_statements(estate):
    estate.add_tables(200)
    estate.add_tables(4, kind="delta", prefix="d")
    # The dearer way, which a busy server would otherwise bring about only at times.
    estate.fail(WHOLE, times=1)

    summary = estate.crawl("--quick")

    assert kinds(estate.sent()) == [
        "DESCRIBE SCHEMA EXTENDED",
        "SELECT",
        "SHOW GRANTS ON ANONYMOUS FUNCTION",
        "SHOW GRANTS ON ANY FILE",
        "SHOW GRANTS ON CATALOG",
        "SHOW SCHEMAS IN",
        "SHOW TABLE EXTENDED IN",
        "SHOW TABLE EXTENDED IN",
        "SHOW TABLES IN",
        "SHOW USER FUNCTIONS FROM",
    ]
    assert (summary["listing_statements"], summary["detail_statements"]) == (10, 0)
    assert list(estate.column("format")) == names(4, "d") + names(200)
    assert (
        columns(estate.object("acme_sales.d00003")) == columns(estate.object("acme_sales.t00199")) == COLUMNS
    )


def test_a_table_s_details_cost_two_statements(estate):
    estate.add_tables(2)

    estate.crawl()

    assert kinds(estate.sent("t00001")) == ["SELECT", "SHOW GRANTS ON TABLE"]


def test_a_slow_schema_that_is_small_is_waited_for(estate):
    estate.add_tables(3)
    whole, counting = estate.hold(WHOLE), estate.hold("SHOW TABLES", when="after")

    with estate.start("crawl", "--schema", "acme*", "--quick") as process:
        counting.wait()
        counting.release()
        whole.release()
        finish(process).expect(0)

    listings = estate.warehouse.statements("SHOW TABLE", estate.user.name)
    assert [each["state"] for each in listings] == ["SUCCEEDED", "SUCCEEDED"]
    assert list(estate.column("format")) == names(3)


def test_a_result_over_the_inline_limit_is_halved(estate):
    wide = ", ".join(f"c{number} INT" for number in range(500))
    estate.sql(*[f"CREATE TABLE {name} ({wide}) USING csv" for name in names(4)])
    # Two of these tables fit, and so do the names of every other test's schemas.
    estate.warehouse.configure(estate.user.name, inline_limit_bytes=50_000)

    estate.crawl("--quick")

    assert estate.column("format") == dict.fromkeys(names(4), "CSV")
    assert (len(estate.sent("SHOW TABLE EXTENDED")), estate.sent("DESCRIBE TABLE")) == (4, [])


def test_halving_singles_out_a_corrupt_table(estate):
    estate.add_tables(32)
    estate.warehouse.corrupt_hive_table(estate.own("acme_sales.t00021"))

    estate.crawl("--quick", status=1)

    assert estate.column("format") == dict.fromkeys(names(32), "PARQUET") | {"t00021": None}
    # The whole schema, its one batch, and two halves at each of five levels.
    assert len(estate.sent("SHOW TABLE EXTENDED")) == 12
    assert estate.sent("DESCRIBE TABLE") == ["DESCRIBE TABLE EXTENDED `hive_metastore`.`acme_sales`.`t00021`"]


def test_halving_stops_when_every_listing_fails(estate):
    estate.add_tables(30)
    estate.fail("SHOW TABLE EXTENDED")

    estate.crawl("--quick")

    assert estate.column("format") == dict.fromkeys(names(30), "PARQUET")
    assert (len(estate.sent("SHOW TABLE EXTENDED")), len(estate.sent("DESCRIBE TABLE"))) == (17, 30)


def test_halving_stops_when_no_delta_log_can_be_read(estate):
    estate.add_tables(40, kind="delta")
    estate.fail("^SELECT", "The warehouse has no credentials for this bucket")

    summary = estate.crawl("--quick", status=1)

    assert len(summary["failures"]) == 40
    assert len(estate.sent("^SELECT")) <= 40 + 16


def test_statements_overlap(estate):
    for name in ("acme_a", "acme_b"):
        estate.add_schema(name)
    estate.add_tables(3)
    listings = [estate.hold(f"IN `acme_{name}` LIKE") for name in ("a", "b", "sales")]
    details = [estate.hold(f"SHOW GRANTS ON TABLE.*{name}") for name in names(3)]

    with estate.start("crawl", "--schema", "acme*") as process:
        for holds in (listings, details):
            for hold in holds:
                hold.wait()
            unfinished = [
                each
                for each in estate.warehouse.statements("LIKE|ON TABLE", estate.user.name)
                if not each["executed"]
            ]
            assert [each["state"] for each in unfinished] == ["PENDING"] * 3
            for hold in holds:
                hold.release()
        finish(process).expect(0)
