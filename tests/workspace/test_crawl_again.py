"""Filters, stopping and resuming, what a second crawl shows, and working offline."""

import signal

import pytest

from interop.support.cli import finish, wait_until
from workspace.estate import SKIP_MARKER

WHOLE = r"IN `acme_sales` LIKE '\*'"


def changes(estate):
    return {name: row["change"] for name, row in estate.rows("--changed").items()}


def everything(estate):
    return {name: estate.detail(row["id"]) for name, row in estate.rows().items()}


def stop(estate, process, hold, how):
    hold.wait()
    process.send_signal(how)
    answer = finish(process)
    hold.release()
    if how == signal.SIGINT:
        assert answer.expect(1).json["state"] == "unfinished"
    assert estate("inventory").expect(0).json["crawl"]["state"] == "unfinished"


def test_filters_choose_schemas_and_leave_the_others_as_they_were(estate):
    for name in ("acme_hr", "acme_hr_tmp"):
        estate.add_schema(name)

    estate("crawl", "--quick", "--schema", "acme_H*", "--exclude", "*_tmp").expect(0)
    assert (list(estate.rows()), estate.sent("acme_sales|acme_hr_tmp")) == (["acme_hr"], [])

    estate("crawl", "--quick", "--schema", "hive_metastore.acme_sales").expect(0)
    assert {name: row["status"] for name, row in estate.rows().items()} == {
        "acme_hr": "ready",
        "acme_sales": "ready",
    }

    mistyped = estate.text("crawl", "--schema", "acme_sails")
    assert (mistyped.code > 0, "No schema matches `acme_sails`" in mistyped.stderr) == (True, True)
    assert list(estate.rows()) == ["acme_hr", "acme_sales"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
@pytest.mark.parametrize(
    ("held", "finished"),
    [
        pytest.param("DESCRIBE SCHEMA.*acme_sales", "IN `acme_hr` LIKE", id="schemas"),
        pytest.param("IN `acme_sales` LIKE", "IN `acme_hr` LIKE", id="tables"),
        pytest.param("SHOW GRANTS ON ANY FILE", "SHOW TABLE|DESCRIBE SCHEMA|FUNCTIONS", id="surroundings"),
        pytest.param("SHOW GRANTS ON TABLE.*t00001", "SHOW TABLE|ANY FILE|t00000", id="details"),
    ],
)
def test_a_stopped_crawl_resumes_to_the_same_inventory(estate, new_machine, held, finished, how):
    estate.add_schema("acme_hr")
    estate.add_tables(2)
    estate.sql("CREATE VIEW acme_hr.v AS SELECT id FROM t00000")
    estate.fail(WHOLE, times=1)
    hold = estate.hold(held)

    def the_rest_is_stored():
        rows = estate.rows()
        return "acme_hr" in rows and ("t00001" not in held or rows["acme_sales.t00000"]["grants"] is not None)

    with estate.start("crawl", "--schema", "acme*") as process:
        hold.wait()
        wait_until(the_rest_is_stored)
        stop(estate, process, hold, how)
    before = estate.sent(finished)

    assert estate("crawl", "--resume").expect(0).json["state"] == "finished"

    assert estate.sent(finished) == before != []
    unbroken = estate.seen_from(new_machine("other"))
    unbroken.crawl()
    assert everything(estate) == everything(unbroken)


def test_a_slow_and_large_schema_is_read_in_batches_and_resumed_at_the_next(estate):
    estate.add_tables(503)
    estate.hold(WHOLE)
    first, hold = estate.hold("LIKE 't000", when="after"), estate.hold("LIKE 't005")

    def the_first_batch_is_stored():
        return len(estate.column("format")) == 500

    with estate.start("crawl", "--schema", "acme*", "--quick") as process:
        first.wait()
        first.release()
        wait_until(the_first_batch_is_stored)
        stop(estate, process, hold, signal.SIGKILL)
    before = len(estate.sent("SHOW TABLE EXTENDED"))
    summary = estate("crawl", "--resume").expect(0).json

    assert estate.sent("SHOW TABLE EXTENDED")[before:] == ["SHOW TABLE EXTENDED IN `acme_sales` LIKE 't005*'"]
    assert estate.warehouse.statements(estate.own(WHOLE))[0]["state"] == "CANCELED"
    assert (summary["counts"]["tables"], summary["detail_statements"]) == (503, 0)


def test_a_lost_connection_ends_the_crawl_and_breaks_no_object(estate):
    estate.add_tables(2)
    estate.warehouse.drop(statement="SHOW GRANTS ON TABLE", user=estate.user.name, times=None)
    assert estate("crawl", "--schema", "acme*").code > 0
    assert estate.column("status") == {"t00000": "ready", "t00001": "ready"}
    estate.warehouse.clear_faults()

    assert estate("crawl", "--resume").expect(0).json["counts"]["without_details"] == 0


def test_a_second_crawl_shows_what_was_added_changed_and_removed(estate):
    estate.add_schema("acme_old")
    estate.add_tables(4)
    estate.sql(
        "CREATE TABLE acme_old.t (id INT) USING parquet",
        "CREATE TABLE delta (id INT) USING delta",
        "CREATE VIEW v AS SELECT 1 AS id",
        "CREATE FUNCTION f() RETURNS INT RETURN 1",
    )
    estate.crawl()
    assert changes(estate) == {}
    estate.sql(
        "DROP SCHEMA acme_old CASCADE",
        "DROP TABLE t00000",
        "DROP FUNCTION f",
        "ALTER TABLE t00001 ADD COLUMNS (note STRING)",
        "GRANT SELECT ON TABLE t00002 TO analysts",
        "INSERT INTO t00003 SELECT * FROM t00002",
        "ALTER TABLE delta SET TBLPROPERTIES ('team' = 'a')",
        "ALTER VIEW v AS SELECT 2 AS id",
        "CREATE TABLE new (id INT) USING parquet",
    )

    counts = estate.crawl()["counts"]

    assert changes(estate) == {
        **dict.fromkeys(["acme_old", "acme_old.t", "acme_sales.f", "acme_sales.t00000"], "removed"),
        **{f"acme_sales.{name}": "changed" for name in ("delta", "t00001", "t00002", "v")},
        "acme_sales.new": "added",
    }
    assert (counts["added"], counts["changed"], counts["removed"]) == (1, 4, 4)
    assert estate.detail("acme_sales.t00001")["differences"] == [
        {"what": "Column note", "before": "", "after": "string"}
    ]
    assert estate.detail("acme_sales.delta")["differences"] == [
        {"what": "Property team", "before": "", "after": "a"}
    ]
    estate.crawl()
    assert (changes(estate), "acme_old" in estate.rows()) == ({}, False)


def test_an_unchanged_estate_shows_no_change_whichever_way_it_is_crawled(estate):
    properties = f"TBLPROPERTIES ('a' = 'b, c=d', 'db.pwd' = 'x', '{SKIP_MARKER}' = 'true')"
    estate.sql(
        f"CREATE TABLE delta (id INT, day DATE) USING delta PARTITIONED BY (day) COMMENT 'x' {properties}",
        f"CREATE TABLE parquet (id INT) USING parquet OPTIONS (`db.pwd` 'x', b 'c', z 'y') {properties}",
        "CREATE TABLE serde (id INT) COMMENT 'x\nLocation: y' STORED AS ORC",
        "CREATE VIEW v TBLPROPERTIES ('a' = 'b, c=d') AS SELECT 1 AS id",
    )
    estate.crawl("--quick")
    estate.crawl()
    assert changes(estate) == {}
    settled = everything(estate)

    estate.crawl("--quick")
    carried = everything(estate)
    for detail in carried.values():
        if detail["row"]["status"] != "skipped":
            detail["row"]["warnings"].remove("Its grants and size are those of an earlier crawl.")
    assert carried == settled
    estate.crawl()
    assert everything(estate) == settled


def test_details_are_read_for_the_named_objects_only(estate):
    estate.add_tables(1)
    estate.sql("CREATE TABLE external USING csv LOCATION 's3://acme/t' AS SELECT 123 AS id")
    assert estate.crawl("--quick")["counts"]["without_details"] == 3
    before = len(estate.sent())

    estate("crawl", "--details", "acme_sales.external").expect(0)

    assert estate.column("bytes") == {"external": 4, "t00000": None}
    assert estate.column("grants") == {"external": 1, "t00000": None}
    # Its size, its grants, and its schema's, where a denial would cover it.
    assert len(estate.sent()) == before + 3
    assert estate("crawl", "--details", "acme_sales").expect(0).json["counts"]["without_details"] == 0


def test_the_inventory_works_offline_and_outlasts_a_failed_crawl(estate, tmp_path):
    estate.add_tables(1)
    estate.crawl()
    online = everything(estate)
    estate.warehouse.drop(user=estate.user.name, times=None)
    before = estate.warehouse.requests(user=estate.user.name)

    assert everything(estate) == online
    for command in (["locations"], ["mapping", "export", str(tmp_path / "m.csv")], ["mapping", "check"]):
        estate(*command).expect(0)
    assert estate.warehouse.requests(user=estate.user.name) == before
    assert estate("crawl").code > 0
    assert everything(estate) == online
