"""Converting a table whose files a Hive table shares, as it does after an upgrade in place."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pytest

from workspace.estate import Estate
from workspace.support import COLUMNS, EXPECTED, ROWS, Table

COMMENT = "It's what we sold"
DENIED = "[INSUFFICIENT_PERMISSIONS] Insufficient privileges: User does not own it."
WORKSPACE = {"upgraded_from_workspace_id": "42"}

Upgrade = Callable[..., Table]


@pytest.fixture
def upgrade(table: Table) -> Upgrade:
    """Creates a Hive table and syncs `table` from it. Returns the Hive table."""

    def run(
        using: str = "parquet", *, name: str = "sold", is_managed: bool = False, is_mounted: bool = False
    ) -> Table:
        warehouse, user = table.warehouse, table.user.name
        bucket = table.schema.split(".")[1]
        warehouse.add_external_location(bucket, url := f"s3://{bucket}/lake", user)
        if is_mounted:
            url = warehouse.add_mount(bucket, url, user)
        twin = replace(
            table, schema=warehouse.new_hive_schema(user=user, clauses=f"LOCATION '{url}'"), name=name
        )
        location = "" if is_managed else f"LOCATION '{url}/t'"
        twin.sql(
            f"CREATE TABLE {{t}} ({COLUMNS}) USING {using} PARTITIONED BY (region) "
            f'{location} COMMENT "{COMMENT}" TBLPROPERTIES (team = "sales")',
            f"INSERT INTO {{t}} VALUES {ROWS}",
        )
        (synced,) = table.sql(f"SYNC TABLE {{t}} {'AS EXTERNAL' * is_managed} FROM {twin.sql_name}")
        assert "SUCCESS" in synced
        table.sql("ALTER TABLE {t} SET TBLPROPERTIES (upgraded_from_workspace_id = '42')")
        return twin

    return run


def comment(table: Table) -> str | None:
    return {row[0]: row[1] for row in table.sql("DESCRIBE TABLE EXTENDED {t}")}.get("Comment")


def deprecation(table: Table, twin: Table) -> str:
    return f"This table is deprecated. Please use `{table.fqn}` instead of `{twin.fqn}`. {COMMENT}"


def assert_marked(table: Table, twin: Table) -> None:
    assert table.info()["properties"].items() >= ({"upgraded_from": twin.fqn} | WORKSPACE).items()
    assert twin.properties()["upgraded_to"] == table.fqn


def assert_are_one_delta_table(table: Table, twin: Table) -> None:
    table.sql("DELETE FROM {t} WHERE id = 1")
    assert (twin.provider(), twin.rows()) == ("delta", EXPECTED[1:])


@pytest.mark.parametrize("kind", [{}, {"is_managed": True}, {"is_mounted": True}], ids=str)
def test_the_twin_becomes_delta_too(table: Table, upgrade: Upgrade, kind: dict[str, bool]) -> None:
    twin = upgrade(**kind)
    twin.sql("ALTER TABLE {t} SET TBLPROPERTIES (added = 'later')")

    result = table.convert("delta").result

    assert result["unapplied"] == []
    assert ("dropping it would delete" in str(result)) == ("is_managed" in kind)
    assert_marked(table, twin)
    assert (comment(table), comment(twin), twin.properties()["added"]) == (COMMENT, COMMENT, "later")
    assert_are_one_delta_table(table, twin)


def test_a_parquet_serde_twin_becomes_delta_too(table: Table) -> None:
    twin, url = replace(table, schema=table.warehouse.new_hive_schema()), table.warehouse.new_location()
    twin.sql(
        f"CREATE TABLE {{t}} ({COLUMNS}) STORED AS PARQUET LOCATION '{url}'",
        f"INSERT INTO {{t}} VALUES {ROWS}",
    )
    table.sql(
        f"CREATE TABLE {{t}} ({COLUMNS}) USING parquet LOCATION '{url}' "
        f"TBLPROPERTIES (upgraded_from = '{twin.fqn}')"
    )

    table.convert("delta")

    assert_are_one_delta_table(table, twin)


def test_a_twin_that_cannot_follow_is_deprecated_once_that_is_accepted(
    table: Table, upgrade: Upgrade
) -> None:
    twin = upgrade()
    twin.sql("ALTER TABLE {t} SET TBLPROPERTIES (team = 'other')")
    table.assert_refused("delta", code="loss_not_accepted", naming=[twin.fqn, "`team`"])

    table.convert("delta", "--accept-loss")

    assert (table.provider(), twin.provider(), comment(twin)) == (
        "delta",
        "parquet",
        deprecation(table, twin),
    )
    refusal = table.lakeshift("maintain", table.fqn, "--optimize", "--yes").expect(1).result
    assert (refusal["problem"]["code"], twin.fqn in refusal["error"]) == ("unsafe_location", True)
    assert_marked(table, twin)


def test_nothing_is_converted_unless_the_twin_can_be_changed(table: Table, upgrade: Upgrade) -> None:
    twin = upgrade()
    table.warehouse.fail(
        statement="(ALTER TABLE|DELTA) `hive_metastore`", user=table.user.name, message=DENIED, times=None
    )

    assert "--accept-loss" in table.attempt("delta").expect(1).result["problem"]["next_step"]
    assert (table.provider(), table.writes()) == ("parquet", [])

    (warning,) = table.convert("delta", "--accept-loss").result["unapplied"]
    assert f"CONVERT TO DELTA {twin.sql_name}" in warning
    assert comment(twin) == deprecation(table, twin)


def test_a_twin_with_rows_elsewhere_stops_the_conversion(table: Table, upgrade: Upgrade) -> None:
    twin, beside = upgrade(), table.info()["storage_location"] + "_far"
    twin.sql(
        f"ALTER TABLE {{t}} ADD PARTITION (region = 'far') LOCATION '{beside}'",
        "INSERT INTO {t} PARTITION (region = 'far') VALUES (4, 'y')",
    )

    table.assert_refused("delta", "--accept-loss", code="would_change_values", naming=["1 row more"])


def test_a_plan_is_stale_once_the_twin_changes(table: Table, upgrade: Upgrade, tmp_path: Path) -> None:
    twin = upgrade()
    table.lakeshift(*table.command("delta", "--save-plan", tmp_path / "plan.json")).expect(0)
    twin.sql("COMMENT ON TABLE {t} IS 'New'")

    assert table.lakeshift("apply", tmp_path / "plan.json", "--yes").expect(1).outcomes == ["stale"]
    assert table.writes() == []


@pytest.mark.parametrize(
    "statement", ["ALTER TABLE `hive_", "CONVERT TO DELTA `main", "CONVERT TO DELTA `hive_"]
)
def test_a_killed_conversion_is_resumed(table: Table, upgrade: Upgrade, statement: str) -> None:
    twin = upgrade()
    hold = table.warehouse.hold_reply(statement=statement, user=table.user.name)
    with table.lakeshift.start(*table.command("delta", "--yes")):
        hold.wait()
    hold.release()

    table.lakeshift("resume", "--yes").expect(0)

    assert len(set(table.writes())) == len(table.writes())
    assert_are_one_delta_table(table, twin)


@pytest.mark.parametrize("using", ["parquet", "delta"])
def test_a_copy_deprecates_the_twin_until_it_is_undone(table: Table, upgrade: Upgrade, using: str) -> None:
    twin = upgrade(using, is_mounted=True)

    answer = table.convert("iceberg")

    assert f"{twin.fqn} stays on the old files" in str(answer.result)
    assert (comment(twin), comment(table)) == (deprecation(table, twin), COMMENT)
    assert_marked(table, twin)

    table.lakeshift.undo(answer.operation).expect(0)

    table.assert_is(using)
    assert (comment(twin), comment(table), twin.rows()) == (COMMENT, COMMENT, EXPECTED)


def test_a_comment_written_since_outlives_the_undo(table: Table, upgrade: Upgrade) -> None:
    twin = upgrade()
    operation = table.convert("iceberg").operation
    twin.sql("COMMENT ON TABLE {t} IS 'New'")

    table.lakeshift.undo(operation).expect(0)

    assert comment(twin) == "New"


def test_a_failed_deprecation_is_retried_and_cleanup_leaves_the_twin_its_files(
    table: Table, upgrade: Upgrade
) -> None:
    # The warehouse takes a marker with this name in it for a secret.
    twin = upgrade(name="secrets", is_managed=True)
    table.warehouse.fail(statement="COMMENT ON TABLE `hive_", user=table.user.name, message=DENIED)
    answer = table.convert("iceberg")
    assert (len(answer.result["unapplied"]), comment(twin)) == (1, COMMENT)

    table.lakeshift("retry", answer.operation, "--yes").expect(0)
    table.lakeshift("cleanup", "--yes").expect(0)

    table.assert_is("iceberg")
    assert (comment(twin), twin.rows()) == (deprecation(table, twin), EXPECTED)
    assert table.info()["properties"]["upgraded_from"] == twin.fqn


def test_uniform_says_what_it_means_for_the_twin(table: Table, upgrade: Upgrade) -> None:
    twin = upgrade("delta")

    result = table.lakeshift("convert", table.fqn, "--to", "iceberg", "--yes").expect(0).result

    assert f"{twin.fqn} shares this Delta log" in str(result)
    assert twin.rows() == EXPECTED
    assert_marked(table, twin)


def test_the_source_of_a_copy_is_left_alone(table: Table, upgrade: Upgrade) -> None:
    source, copy = upgrade(), table.named("copy")
    copy.create("parquet", clauses=f"TBLPROPERTIES (upgraded_from = '{source.fqn}')")

    copy.convert("delta")

    assert [sql for sql in copy.writes() if "`hive_metastore`" in sql] == []
    assert copy.properties()["upgraded_from"] == source.fqn


def test_an_upgraded_table_still_verifies_after_its_conversion(estate: Estate) -> None:
    estate.cover("s3://acme/lake")
    estate.sql("CREATE TABLE orders USING parquet LOCATION 's3://acme/lake/orders' AS SELECT 1 AS id")
    estate.crawl()
    estate("upgrade", "--managed-location", "s3://acme/lake/managed", "--yes").expect(0)

    estate("convert", "acme.acme_sales.orders", "--to", "delta", "--yes").expect(0)

    assert estate("verify").expect(0).outcomes == ["verified"]
    assert ["Provider", "delta", ""] in estate.sql("DESCRIBE TABLE EXTENDED orders")
    estate("revert", "--yes").expect(0)
    assert estate.sql("SELECT id FROM orders") == [["1"]]
    assert [key for key, _ in estate.sql("SHOW TBLPROPERTIES orders") if "upgraded" in key] == []
