"""Whatever stops a swap, one whole table ends under the original name, and no write runs twice."""

import signal

import pytest

from interop.support.cli import finish

BACKUP = "orders_pre_convert_<utc>"
WRITES = {
    "create": r"CREATE TABLE \S+_convert_tmp",
    "fill": "INSERT INTO",
    "grant": "GRANT",
    "park": r"`orders` RENAME TO \S+_pre_convert_",
    "promote": r"_convert_tmp` RENAME TO",
    "owner": "OWNER TO",
}
READS = {"compare": "UNION ALL", "verify": r"checksum FROM \S+_pre_convert_\d+`$"}
UNDO_WRITES = {
    "withdraw": r"RENAME TO \S+_convert_tmp",
    "restore": r"_pre_convert_\d+` RENAME",
    "drop": "DROP TABLE",
}


def each(patterns):
    return pytest.mark.parametrize("statement", patterns.values(), ids=patterns)


@pytest.fixture
def orders(table):
    """Parquet to Iceberg is the swap that Spark runs fastest."""
    table.create("parquet").sql("GRANT SELECT ON TABLE {t} TO `analysts`")
    return table


@pytest.fixture
def aim(user):
    return lambda statement: {"statement": statement, "user": user.name}


def kill_at(table, fault, *command):
    with table.lakeshift.start(*(command or table.command("iceberg", "--yes"))):
        fault.wait()
    (run, *_) = table.lakeshift.history()
    assert run["outcome"] == "interrupted"
    return run["operation_id"]


def assert_ended_as(table, provider, neighbours=()):
    table.assert_is(provider, neighbours=neighbours)
    assert table.grants() == {"analysts": ["SELECT"]}
    assert len(set(table.writes())) == len(table.writes()), table.writes()


@each(WRITES | READS)
@pytest.mark.parametrize("recovery", ["resume", "undo"])
def test_a_kill_that_loses_the_reply(orders, warehouse, aim, statement, recovery):
    hold = warehouse.hold_reply(**aim(statement))
    operation = kill_at(orders, hold)
    hold.release()

    orders.lakeshift(recovery, operation, "--yes").expect(0)

    assert_ended_as(orders, *(("iceberg", [BACKUP]) if recovery == "resume" else ("parquet",)))


@each(WRITES)
@pytest.mark.parametrize("recovery", ["resume", "undo"])
def test_a_kill_while_the_statement_is_still_queued(orders, warehouse, aim, statement, recovery):
    hold = warehouse.hold("before", **aim(statement))
    operation = kill_at(orders, hold)
    polled = warehouse.answer(429, retry_after=0, method="GET", path="/sql/statements/", **aim(statement))

    with orders.lakeshift.start(recovery, operation, "--yes") as process:
        polled.wait()
        hold.release()
        finish(process).expect(0)

    assert_ended_as(orders, *(("iceberg", [BACKUP]) if recovery == "resume" else ("parquet",)))


@each({name: pattern for name, pattern in (WRITES | READS).items() if name not in ("grant", "owner")})
def test_a_failed_statement_is_named_and_turned_back(orders, warehouse, aim, statement):
    warehouse.fail(message="[OUT_OF_LUCK] no", **aim(statement))

    result = orders.attempt("iceberg").expect(1).result

    (failed,) = [step for step in result["steps"] if step["state"] == "failed"]
    assert result["outcome"] == "failed"
    assert failed["label"] in result["error"]
    assert "OUT_OF_LUCK" in result["error"]
    assert_ended_as(orders, "parquet")


@pytest.mark.parametrize("statement", ["fill", "park", "promote"])
def test_a_statement_that_reports_failure_after_taking_effect_is_turned_back(
    orders, warehouse, aim, statement
):
    warehouse.fail("after", **aim(WRITES[statement]))

    assert orders.attempt("iceberg").expect(1).outcomes == ["failed"]

    assert_ended_as(orders, "parquet")


@pytest.mark.parametrize(
    ("fault", "when"),
    [("drop", "after"), ("drop", "before"), (503, "after"), (503, "before"), (429, "before")],
)
def test_a_run_rides_out_a_failed_request_at_every_write(orders, warehouse, aim, fault, when):
    orders.lakeshift.env["LAKESHIFT_PATIENCE_SECONDS"] = "3" if fault == 429 else "1"
    inject = (
        warehouse.drop
        if fault == "drop"
        else lambda when, **filters: warehouse.answer(fault, when, **filters)
    )
    faults = [inject(when, **aim(statement)) for statement in WRITES.values()]

    orders.convert("iceberg")

    assert [fault.fired for fault in faults] == [1] * len(WRITES)
    assert_ended_as(orders, "iceberg", [BACKUP])


@pytest.mark.parametrize("statement", ["create", "fill", "park", "promote"])
def test_when_history_lags_the_table_itself_says_what_ran(orders, warehouse, user, aim, statement):
    warehouse.configure(user.name, history_lag_seconds=3600)
    hold = warehouse.hold_reply(**aim(WRITES[statement]))
    kill_at(orders, hold)
    hold.release()

    orders.lakeshift("resume", "--yes").expect(0)

    assert_ended_as(orders, "iceberg", [BACKUP])
    assert len(warehouse.statements(WRITES[statement], user=user.name)) == 1


def test_a_write_that_cannot_be_looked_up_is_left_alone_until_it_can(orders, warehouse, user, aim):
    warehouse.configure(user.name, history_forbidden=True)
    warehouse.drop("after", **aim(WRITES["fill"]))

    result = orders.attempt("iceberg").expect(1).result

    assert (result["outcome"], result["problem"]["code"]) == ("interrupted", "outcome_unknown")
    assert orders.attempt("iceberg").expect(1).result["problem"]["code"] == "unfinished"
    warehouse.reset()
    orders.lakeshift("resume", "--yes").expect(0)
    assert_ended_as(orders, "iceberg", [BACKUP])


@pytest.mark.parametrize("age", ["close_statement", "forget_statement"])
def test_after_a_long_outage_the_run_reattaches_or_finds_its_write_in_history(
    orders, warehouse, user, aim, age
):
    warehouse.drop(method="GET", times=None, **aim(WRITES["park"]))
    assert orders.attempt("iceberg").expect(1).outcomes == ["interrupted"]
    warehouse.reset()
    (park,) = warehouse.statements(WRITES["park"], user=user.name)
    getattr(warehouse, age)(park["id"])

    orders.lakeshift("resume", "--yes").expect(0)

    assert_ended_as(orders, "iceberg", [BACKUP])


def test_a_kill_while_turning_back_is_resumed_backwards(orders, warehouse, aim):
    warehouse.fail(**aim(READS["verify"]))
    hold = warehouse.hold_reply(**aim(UNDO_WRITES["withdraw"]))
    kill_at(orders, hold)
    hold.release()

    assert orders.lakeshift("resume", "--yes").expect(1).outcomes == ["failed"]

    assert_ended_as(orders, "parquet")


def test_a_kill_as_the_source_is_dropped_is_resumed(orders, warehouse, aim):
    hold = warehouse.hold_reply(**aim("DROP TABLE"))
    kill_at(orders, hold, *orders.command("iceberg", "--yes", "--no-backup"))
    hold.release()

    assert orders.lakeshift("resume", "--yes").expect(0).result["backup"] == "deleted"

    assert_ended_as(orders, "iceberg")


@each(UNDO_WRITES)
def test_a_killed_undo_is_resumed(orders, warehouse, aim, statement):
    operation = orders.convert("iceberg").operation
    hold = warehouse.hold_reply(**aim(statement))
    kill_at(orders, hold, "undo", operation, "--yes")
    hold.release()

    orders.lakeshift("resume", "--yes").expect(0)

    assert_ended_as(orders, "parquet")


def test_an_undo_that_cannot_rename_the_source_gives_the_name_back_to_the_copy(orders, warehouse, aim):
    operation = orders.convert("iceberg").operation
    warehouse.fail(**aim(UNDO_WRITES["restore"]))

    assert orders.lakeshift.undo(operation).expect(1).outcomes == ["failed"]

    orders.assert_is("iceberg", neighbours=[BACKUP])
    orders.lakeshift.undo(operation).expect(0)
    orders.assert_is("parquet")


def test_ctrl_c_cancels_the_copy_and_drops_it(orders, warehouse, user, aim):
    hold = warehouse.hold("before", **aim(WRITES["fill"]))

    with orders.lakeshift.start(*orders.command("iceberg", "--yes", "--json")) as process:
        hold.wait()
        process.send_signal(signal.SIGINT)
        assert finish(process).expect(1).outcomes == ["cancelled"]

    assert [statement["state"] for statement in warehouse.statements("INSERT", user=user.name)] == [
        "CANCELED"
    ]
    assert_ended_as(orders, "parquet")


def test_a_killed_convert_to_delta_is_found_to_have_run(table, warehouse, aim):
    table.create("parquet")
    hold = warehouse.hold_reply(**aim("CONVERT TO DELTA"))
    operation = kill_at(table, hold, *table.command("delta", "--yes"))
    hold.release()

    assert table.lakeshift.undo(operation).expect(1).result["problem"]["code"] == "cannot_undo"
    table.sql("INSERT INTO {t} VALUES (4, 'later', 'north')")
    table.lakeshift("resume", operation, "--yes").expect(0)

    assert (table.provider(), len(table.rows())) == ("delta", 4)
    assert len(table.writes()) == 1
