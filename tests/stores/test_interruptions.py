"""Real processes that are killed between two requests, or are not alone with their table."""

import json
import threading
import uuid
from contextlib import ExitStack, contextmanager

import pytest

from support.cli import finish, wait_until
from support.samples import ORDERS
from support.table import assert_problem

LOCK = ".lakeshift/lock"


def deletes(ending):
    return lambda request: any(key.endswith(ending) for key in request.deleted)


# Each is the delete that would end a move, whose copy has been made.
HALF_MOVES = {
    "a commit is published": ("parquet", "delta", deletes(".json.staged")),
    "an old commit is parked": ("delta", "iceberg", deletes("_delta_log/00000000000000000000.json")),
    "a data file is renamed": ("parquet", "hudi", deletes(".parquet")),
}


@contextmanager
def held(table, proxy, to, matches):
    with (
        proxy.holding(matches) as hold,
        table.lakeshift.start(*table.command(to, "--yes", "--json")) as process,
    ):
        hold.wait(process)
        yield hold, process


def kill(table, proxy, to, matches):
    with held(table, proxy, to, matches) as (hold, process):
        hold.kill(process)
    (moving, *_) = hold.held[0].deleted
    objects = table.bucket.contents()
    assert list(objects.values()).count(objects[moving]) == 2
    (run,) = table.lakeshift.history()
    assert (run["outcome"], run["can_resume"], run["can_undo"]) == ("interrupted", True, True)
    return run["operation_id"]


def age_lock(table):
    """As if three minutes had passed since its holder renewed it."""
    terms = json.loads(table.get(LOCK))
    table.put(LOCK, json.dumps(terms | {"renewed_ms": terms["renewed_ms"] - 180_000}).encode())


@pytest.mark.parametrize("moment", HALF_MOVES)
def test_a_run_killed_within_a_move_is_resumed_and_can_still_be_undone(lakeshift, table, proxy, moment):
    source, to, matches = HALF_MOVES[moment]
    with table.write(source, ORDERS).unchanged():
        operation = kill(table, proxy, to, matches)

        assert lakeshift("resume", "--yes").expect(0).outcomes == ["converted"]

        table.assert_is(to, ORDERS)
        lakeshift.undo(operation).expect(0)


@pytest.mark.parametrize("moment", HALF_MOVES)
def test_a_run_killed_within_a_move_is_undone(lakeshift, table, proxy, moment):
    source, to, matches = HALF_MOVES[moment]
    with table.write(source, ORDERS).unchanged():
        lakeshift.undo(kill(table, proxy, to, matches)).expect(0)


def test_an_undo_killed_within_a_move_is_resumed(lakeshift, table, proxy):
    with table.write("delta", ORDERS).unchanged():
        undo = ["undo", table.convert("parquet").operation, "--yes"]
        with proxy.holding(deletes(".parked")) as hold, lakeshift.start(*undo) as process:
            hold.wait(process)
            hold.kill(process)

        assert lakeshift("resume", "--yes").expect(0).outcomes == ["restored"]


def test_of_two_machines_that_ask_for_the_lock_together_one_wins(table, other_machine, proxy):
    other_machine.env["AWS_ENDPOINT_URL"] = proxy.address
    asking, both_ask, one_lost = [], threading.Barrier(2), threading.Event()

    def let_both_ask_at_once(request):
        if request.puts(LOCK) and len(asking) < 2:
            asking.append(request)
            both_ask.wait(120)
        elif request.puts("moves.json"):
            one_lost.wait(120)

    proxy.rule = let_both_ask_at_once
    table.write("parquet", ORDERS)
    with table.unchanged(), ExitStack() as stack:
        machines = {"delta": table.lakeshift, "iceberg": other_machine}
        processes = {
            to: stack.enter_context(machine.start(*table.command(to, "--yes", "--json")))
            for to, machine in machines.items()
        }
        wait_until(lambda: any(process.poll() is not None for process in processes.values()))
        one_lost.set()
        answers = {to: finish(process) for to, process in processes.items()}

        assert sorted(request.reply.status for request in asking) == [200, 412]
        winner, loser = sorted(answers, key=lambda to: answers[to].code)
        operation = answers[winner].expect(0).operation
        assert_problem(answers[loser].expect(1).result, "locked", naming=[operation])
        table.assert_is(winner, ORDERS)
        machines[winner].undo(operation).expect(0)


@pytest.mark.parametrize("recovery", ["resume", "undo"])
def test_another_machine_recovers_a_killed_run_once_its_lock_lapses(table, other_machine, proxy, recovery):
    source, to, matches = HALF_MOVES["an old commit is parked"]
    before = table.write(source, ORDERS).bucket.contents()
    operation = kill(table, proxy, to, matches)

    table.on(other_machine).assert_untouched("parquet", code="locked", naming=[operation])
    age_lock(table)
    table.on(other_machine).assert_untouched("parquet", code="unfinished", naming=[operation])
    other_machine(recovery, operation, "--yes").expect(0)

    if recovery == "resume":
        table.assert_is(to, ORDERS)
        assert table.names(LOCK) == []
    else:
        assert table.bucket.contents() == before


def test_a_machine_that_wakes_to_find_its_lock_taken_publishes_nothing(table, proxy):
    table.write("delta", ORDERS)
    with held(table, proxy, "iceberg", lambda request: request.puts("moves.json")) as (hold, process):
        theirs = json.loads(table.get(LOCK)) | {"token": str(uuid.uuid4()), "operation_id": "theirs"}
        table.put(LOCK, json.dumps(theirs).encode())
        hold.release()

        assert_problem(finish(process).expect(1).result, "locked")

    assert json.loads(table.get(LOCK)) == theirs
    table.assert_is("delta", ORDERS)
