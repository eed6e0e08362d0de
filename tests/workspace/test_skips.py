"""`skip` and `unskip`, with UCX's marker in the metastore."""

import pytest

from workspace.estate import SKIP_MARKER


def marker(estate, name):
    return dict(estate.sql(f"SHOW TBLPROPERTIES {name}")).get(SKIP_MARKER)


@pytest.mark.parametrize(
    "definition",
    ["TABLE t (id INT) USING parquet", "TABLE t (id INT) USING delta", "VIEW t AS SELECT 1 AS id"],
    ids=["table", "delta", "view"],
)
def test_the_marker_is_written_seen_by_a_colleague_and_removed(estate, new_machine, definition):
    estate.sql(f"CREATE {definition}")
    estate.crawl("--quick")
    colleague = estate.seen_from(new_machine("colleague"))

    estate("skip", "acme_sales.t", "--marker", "--yes").expect(0)
    colleague.crawl()
    assert (marker(estate, "t"), colleague.column("status")) == ("true", {"t": "skipped"})
    assert "still skipped" in colleague.text("unskip", "acme_sales.t").expect(1).stdout

    estate("unskip", "acme_sales.t", "--marker", "--yes").expect(0)
    assert (marker(estate, "t"), estate.column("status")) == (None, {"t": "ready"})


def test_a_schema_s_marker_is_set_to_false_since_it_cannot_be_unset(estate):
    estate.add_tables(1)
    estate.crawl("--quick")

    for command, value, status in [("skip", "true", "skipped"), ("unskip", "false", "ready")]:
        estate(command, "acme_sales", "--marker", "--yes").expect(0)

        assert (
            dict(estate.sql("DESCRIBE SCHEMA EXTENDED acme_sales"))["Properties"]
            == f"(({SKIP_MARKER},{value}))"
        )
        assert estate.column("status") == {"t00000": status}
        assert estate.crawl("--quick")["counts"]["changed"] == 0


def test_a_table_without_files_is_skipped_without_a_write(estate):
    estate.sql("CREATE TABLE t (id INT) USING delta LOCATION 's3://acme/t'")
    estate.delete("s3://acme/t")
    estate.crawl(status=1)

    estate("skip", "acme_sales.t").expect(0)
    estate.crawl()
    assert (estate.column("status"), estate.sent("ALTER")) == ({"t": "skipped"}, [])

    (outcome,) = estate("skip", "acme_sales.t", "--marker", "--yes").expect(1).json["objects"]
    assert "DELTA_" in outcome["problem"]["message"]
    assert (estate.column("status"), estate.folder("s3://acme/t").exists()) == ({"t": "skipped"}, False)


def test_no_marker_is_written_without_consent_or_on_a_read_only_connection(estate):
    estate.add_tables(1)
    estate.crawl("--quick")
    command = ["skip", "acme_sales.t00000", "--marker"]

    unasked = estate.text(*command)
    (planned,) = estate(*command, "--dry-run").expect(0).json["objects"]
    estate.set("--read-only")
    refused = estate.text(*command, "--yes")

    assert (unasked.code > 0, "Add --yes" in unasked.stderr) == (True, True)
    assert (refused.code > 0, "read-only" in refused.stderr) == (True, True)
    assert planned["sql"] == (
        f"ALTER TABLE `hive_metastore`.`acme_sales`.`t00000` SET TBLPROPERTIES ('{SKIP_MARKER}' = 'true')"
    )
    assert (estate.sent("ALTER"), estate.column("status")) == ([], {"t00000": "ready"})
    estate("skip", "acme_sales.t00000").expect(0)
    assert estate.column("status") == {"t00000": "skipped"}
