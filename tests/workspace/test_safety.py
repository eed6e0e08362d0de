"""Nobody's write is lost, and only what was reviewed runs."""

import pytest

from interop.support.cli import finish
from workspace.support import EXPECTED

BACKUP = "orders_pre_convert_<utc>"
LATE = "INSERT INTO {t} VALUES (4, 'late', 'north')"
WITH_LATE = [*EXPECTED, ["4", "late", "north"]]


@pytest.fixture
def orders(table):
    return table.create("parquet")


def convert_with(table, statement, meanwhile):
    """Calls `meanwhile` just before the statement executes."""
    hold = table.warehouse.hold("before", statement=statement, user=table.user.name)
    with table.lakeshift.start(*table.command("iceberg", "--yes", "--no-backup", "--json")) as process:
        hold.wait()
        meanwhile()
        hold.release()
        return finish(process).expect(1).result


@pytest.mark.parametrize(
    ("statement", "code"), [("UNION ALL", "verification_failed"), ("RENAME TO", "late_write")]
)
def test_a_late_write_to_the_source_fails_the_run_and_is_kept(orders, statement, code):
    assert convert_with(orders, statement, lambda: orders.sql(LATE))["problem"]["code"] == code

    orders.assert_is("parquet", WITH_LATE)


def test_when_both_tables_were_written_to_both_are_kept(orders):
    def write_to_both():
        orders.sql(LATE)
        orders.backup().sql("INSERT INTO {t} VALUES (5, 'later', 'north')")

    result = convert_with(orders, r"checksum FROM \S+_pre_convert_\d+`$", write_to_both)

    assert "both" in result["error"]
    orders.assert_is("iceberg", WITH_LATE, [BACKUP])
    assert len(orders.backup().rows()) == 4


def test_a_table_that_takes_the_name_between_the_renames_is_not_touched(orders):
    result = convert_with(orders, "_convert_tmp` RENAME", lambda: orders.create("iceberg", rows=None))

    assert (result["outcome"], orders.rows()) == ("interrupted", [])
    assert "orders_convert_tmp" in result["error"]
    orders.sql("DROP TABLE {t}")
    orders.lakeshift.undo(result["operation_id"]).expect(0)
    orders.assert_is("parquet")


@pytest.mark.parametrize(
    ("column", "before", "after"),
    [
        ("STRING", "''", "NULL"),
        ("TIMESTAMP", "TIMESTAMP'2024-01-01 00:00:00.000001'", "TIMESTAMP'2024-01-01 00:00:00.000002'"),
        ("MAP<STRING, INT>", "map('a', NULL)", "map()"),
    ],
    ids=["null and empty", "microseconds", "maps"],
)
def test_the_checksum_tells_values_apart(table, column, before, after):
    table.create("parquet", f"id INT, value {column}", f"(1, {before})", clauses="")
    copy = table.named("orders_convert_tmp")

    result = convert_with(table, "UNION ALL", lambda: copy.sql(f"INSERT OVERWRITE {{t}} VALUES (1, {after})"))

    assert "checksums differ" in result["error"]
    assert (table.provider(), table.neighbours()) == ("parquet", ["orders"])


def test_a_filter_that_is_added_during_the_copy_stops_the_swap(orders):
    result = convert_with(orders, "UNION ALL", lambda: orders.warehouse.add_policy(orders.fqn))

    assert result["problem"]["code"] == "protected_by_policy"
    orders.assert_is("parquet")


def test_a_grant_that_is_revoked_during_the_copy_does_not_return(orders):
    orders.sql("GRANT SELECT ON TABLE {t} TO `analysts`")

    result = convert_with(
        orders, "UNION ALL", lambda: orders.sql("REVOKE SELECT ON TABLE {t} FROM `analysts`")
    )

    assert (result["outcome"], orders.grants()) == ("stale", {})
    orders.assert_is("parquet")


def test_a_second_run_is_kept_out_on_any_machine(orders, new_machine, warehouse):
    other = new_machine("other")
    other.connect(warehouse, warehouse.new_user())
    hold = warehouse.hold("before", statement="INSERT INTO", user=orders.user.name)

    with orders.lakeshift.start(*orders.command("iceberg", "--yes")) as process:
        hold.wait()
        for machine in (orders.lakeshift, other):
            assert (
                machine(*orders.command("iceberg", "--yes")).expect(1).result["problem"]["code"] == "locked"
            )
        hold.release()
        finish(process).expect(0)


@pytest.mark.parametrize(
    ("change", "naming"),
    [
        (lambda table: table.sql(LATE), "written to the copy"),
        (lambda table: table.sql("ALTER TABLE {t} ADD COLUMNS (extra INT)"), "columns"),
        (lambda table: table.backup().sql("DROP TABLE {t}"), "dropped"),
        (lambda table: table.backup().sql("INSERT OVERWRITE {t} VALUES (1, '', 'north')"), "lost"),
        (lambda table: table.convert("parquet"), "converted again"),
    ],
    ids=["write", "new column", "no backup", "damaged backup", "later conversion"],
)
def test_undo_refuses_to_lose_anything(orders, change, naming):
    operation = orders.convert("iceberg").operation
    change(orders)
    before = orders.writes()

    result = orders.lakeshift.undo(operation).expect(1).result

    assert (result["outcome"], orders.writes()) == ("refused", before)
    assert naming in result["error"]


def test_a_write_that_reaches_the_copy_during_its_undo_is_kept(orders, warehouse, user):
    operation, copy = orders.convert("iceberg").operation, orders.named("orders_convert_tmp")
    hold = warehouse.hold("before", statement="RENAME TO", user=user.name)

    with orders.lakeshift.start("undo", operation, "--yes", "--json") as process:
        hold.wait()
        orders.sql(LATE)
        hold.release()
        assert finish(process).expect(1).result["problem"]["code"] == "late_write"

    assert (orders.rows(), copy.rows()) == (EXPECTED, WITH_LATE)
    copy.sql("DROP TABLE {t}")
    orders.lakeshift.undo(operation).expect(0)


def replace_by_another_copy(table):
    other = table.named("other").create("parquet")
    other.convert("iceberg", "--no-backup")
    table.sql("DROP TABLE {t}", f"ALTER TABLE {other.sql_name} RENAME TO {{t}}")


def test_cleanup_drops_the_backups_of_a_chain_and_nothing_else(orders):
    orders.convert("iceberg")
    orders.convert("parquet")
    orders.sql(LATE)

    assert orders.lakeshift("cleanup", "--yes").expect(0).outcomes == ["cleaned", "cleaned"]

    orders.assert_is("parquet", WITH_LATE)


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.backup().sql(LATE),
        lambda table: table.sql("DROP TABLE {t}"),
        replace_by_another_copy,
    ],
    ids=["late writer", "no live table", "another table"],
)
def test_cleanup_keeps_a_backup_that_holds_what_the_table_lacks(orders, change):
    orders.convert("iceberg")
    change(orders)

    orders.lakeshift("cleanup", "--yes").expect(1)

    assert BACKUP in orders.neighbours()


@pytest.mark.parametrize(
    ("change", "part"),
    [
        ("GRANT SELECT ON TABLE {t} TO `analysts`", "grants"),
        ("ALTER TABLE {t} ADD COLUMNS (extra INT)", "columns"),
        ("ALTER TABLE {t} SET TAGS ('pii' = 'yes')", "tags"),
    ],
)
def test_a_saved_plan_goes_stale_with_the_tables_definition(orders, tmp_path, change, part):
    orders.lakeshift(*orders.command("iceberg", "--save-plan", tmp_path / "plan.json")).expect(0)
    orders.sql(change)

    result = orders.lakeshift("apply", tmp_path / "plan.json", "--yes").expect(1).result

    assert (result["outcome"], orders.writes()) == ("stale", [])
    assert part in result["error"]


def test_a_read_only_connection_plans_for_another_machine_and_runs_nothing(
    orders, new_machine, warehouse, tmp_path
):
    plan, other = tmp_path / "plan.json", new_machine("other")
    orders.lakeshift("connection", "set", "ws", "--read-only").expect(0)

    orders.assert_refused("iceberg", code="read_only")
    orders.lakeshift(*orders.command("iceberg", "--save-plan", plan)).expect(0)

    assert "no connection leads there" in other("apply", plan, "--yes").expect(1).result["error"]
    other.connect(warehouse, warehouse.new_user(), name="production")
    other("apply", plan, "--yes").expect(0)
    orders.assert_is("iceberg", neighbours=[BACKUP])
