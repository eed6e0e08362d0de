"""Broken objects, and sizes and grants that cannot be read."""

import json

from interop.support.cli import finish
from workspace.estate import DENIED, causes, columns, gaps

ROOT = "dbfs:/user/hive/warehouse/acme_sales.db"


def errors(summary):
    return {
        each["name"].removeprefix("acme_sales."): each["error"]["message"] for each in summary["failures"]
    }


def test_broken_objects_are_listed_with_their_errors_and_the_rest_is_read(estate):
    estate.add_tables(4)
    estate.add_tables(3, kind="delta", prefix="d")
    estate.sql("CREATE VIEW orphan AS SELECT id FROM t00003", "DROP TABLE t00003")
    estate.delete(f"{ROOT}/d00001/_delta_log")
    estate.delete(f"{ROOT}/t00001")
    estate.warehouse.corrupt_hive_table(estate.own("acme_sales.t00002"))

    summary = estate.crawl(status=1)

    expected = {
        "d00001": "DELTA_TABLE_NOT_FOUND",
        "orphan": "TABLE_OR_VIEW_NOT_FOUND",
        "t00001": "PATH_NOT_FOUND",
        "t00002": "schema",
    }
    assert (summary["state"], list(errors(summary))) == ("finished", list(expected))
    assert all(expected[name] in message for name, message in errors(summary).items()), errors(summary)
    sound = {name: estate.bytes_at(f"{ROOT}/{name}") for name in ("d00000", "d00002", "t00000")}
    assert estate.column("bytes") == sound | dict.fromkeys(expected)
    assert list(estate.column("status", "--status", "ready")) == list(sound)
    assert estate.object("acme_sales.orphan")["view"]["text"] == "SELECT id FROM t00003"
    text = estate.text("crawl", "--schema", "acme*").expect(1).stdout
    assert "Could not read acme_sales.d00001: [DELTA_TABLE_NOT_FOUND]" in text


def test_a_table_dropped_during_the_crawl_is_listed_with_its_error(estate):
    estate.add_tables(3)
    estate.sql("CREATE TABLE external (id INT) USING csv LOCATION 's3://acme/external'")
    estate.fail(r"LIKE '\*'", times=1)
    named, listed = estate.hold("SHOW TABLES", when="after"), estate.hold("SHOW GRANTS ON CATALOG")

    with estate.start("crawl", "--schema", "acme*") as process:
        named.wait()
        estate.sql("DROP TABLE t00001")
        named.release()
        listed.wait()
        estate.sql("DROP TABLE t00002", "DROP TABLE external")
        listed.release()
        summary = json.loads(estate.plain(finish(process).expect(1).stdout))

    assert list(errors(summary)) == ["external", "t00001", "t00002"]
    assert all("NOT_FOUND" in message for message in errors(summary).values())
    assert estate.column("status")["t00000"] == "ready"


def test_reading_details_finds_that_an_object_was_repaired_or_is_still_broken(estate):
    estate.add_tables(2)
    estate.sql("CREATE VIEW v AS SELECT id FROM t00000", "ALTER TABLE t00000 RENAME TO away")
    estate.crawl(status=1)
    estate.warehouse.corrupt_hive_table(estate.own("acme_sales.t00001"))
    assert list(errors(estate.crawl(status=1))) == ["t00001", "v"]
    estate.sql("ALTER TABLE away RENAME TO t00000")

    summary = estate("crawl", "--details", "acme_sales.v", "acme_sales.t00001").expect(1).json

    assert list(errors(summary)) == ["t00001"]


def test_a_schema_that_cannot_be_listed_keeps_its_tables(estate):
    estate.add_tables(1)
    estate.crawl("--quick")
    estate.fail("SHOW TABLE", DENIED.format("USAGE on database"))

    summary = estate.crawl("--quick", status=1)

    assert errors(summary)["acme_sales"].startswith("Its tables could not be listed: [INSUFFICIENT")
    assert estate.column("change") == {"t00000": None}


def test_files_outside_the_folder_make_the_size_unknown_and_not_zero(estate):
    estate.sql(
        "CREATE TABLE t (id INT, day STRING) USING parquet PARTITIONED BY (day)",
        f"ALTER TABLE t ADD PARTITION (day = 'mon') LOCATION '{ROOT}/t/2024/01'",
        "INSERT INTO t VALUES (1, 'mon')",
    )

    estate.crawl()

    found = estate.object("acme_sales.t")
    assert found["bytes"] is None
    assert "subfolders" in found["why_no_size"]


def test_without_table_access_control_grants_are_unknown_and_hardly_asked_for(estate):
    estate.add_tables(5)
    estate.warehouse.configure(estate.user.name, table_access_control=False)

    summary = estate.crawl()
    estate("crawl", "--details").expect(0)

    assert gaps(summary) == {"Grants": "Table Access Control is not enabled on this cluster."}
    assert set(estate.column("grants").values()) == {None}
    assert estate.object("acme_sales.t00000")["why_no_grants"] == gaps(summary)["Grants"]
    assert len(estate.sent("SHOW GRANTS")) == 4

    estate.warehouse.configure(estate.user.name, table_access_control=True)
    estate("crawl", "--details", "acme_sales.t00000").expect(0)
    assert estate.column("grants")["t00000"] == 1


def test_a_user_who_is_no_administrator_gets_the_grants_that_they_may_see(estate):
    estate.add_tables(2)
    estate.fail("SHOW GRANTS ON (CATALOG|AN|.*t00001)", DENIED.format("OWN"))

    summary = estate.crawl()

    assert list(gaps(summary)) == ["Grants"]
    assert estate.column("grants") == {"t00000": 1, "t00001": None}
    assert estate.detail("acme_sales.t00000")["inherited_grants"][1]["grants"] is None


def test_without_any_file_a_size_is_the_recorded_one_or_unknown(estate):
    estate.add_tables(20)
    estate.sql("ANALYZE TABLE t00019 COMPUTE STATISTICS NOSCAN")
    estate.fail(
        "binaryFile", "java.lang.SecurityException: User does not have permission SELECT on any file."
    )

    estate.crawl()

    sizes = estate.column("bytes")
    assert sizes.pop("t00019") == estate.bytes_at(f"{ROOT}/t00019")
    assert {sizes[f"t{number:05}"] for number in range(1, 19)} == {None}
    assert "any file" in estate.object("acme_sales.t00001")["why_no_size"]
    # As many as were already on their way.
    assert len(estate.sent("binaryFile")) <= 6


def test_a_delta_table_that_may_only_be_described_has_its_definition_and_no_size(estate):
    estate.sql("CREATE TABLE t (id INT) USING delta TBLPROPERTIES ('team' = 'a')")
    estate.fail("^SELECT|DESCRIBE DETAIL", DENIED.format("SELECT on table"))

    estate.crawl()

    detail = estate.detail("acme_sales.t")
    found = detail["object"]
    assert (columns(found), found["properties"]["team"], found["bytes"]) == ([("id", "int")], "a", None)
    assert ("SELECT on table" in found["why_no_size"], causes(detail["row"])) == (True, [])
