"""Real processes that are killed, cancelled, or not alone with their table."""

import shutil
import signal
from contextlib import ExitStack

import pytest

from support.cli import finish, frozen
from support.files import write_file
from support.readers import READERS, records
from support.samples import rows_of, together
from support.table import assert_problem, contents, unchanged
from support.writers import append_delta

# Enough files and rows that each phase of a rewrite lasts while it is being watched.
ROW_COUNT = 12_000
ROWS = rows_of(shard=[n % 120 for n in range(ROW_COUNT)], text=[f"row {n}" for n in range(ROW_COUNT)])
MOMENTS = {
    "journalled": lambda table: any(table.path.glob(".lakeshift/*/moves.json")),
    "parking": lambda table: any(table.path.glob(".lakeshift/*/parked/**/*.parked")),
    "published": lambda table: any(table.path.glob("metadata/*.metadata.json")),
}


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    append_delta(folder, ROWS, ["shard"])
    return folder


@pytest.fixture
def big(table, template):
    shutil.copytree(template, table.path)
    return table


def conversion(table):
    return table.command("iceberg", "--rewrite", "--verify", "full", "--yes", "--json")


def frozen_conversion(table, moment):
    return frozen(table.lakeshift, conversion(table), lambda: MOMENTS[moment](table))


def thaw(process):
    process.send_signal(signal.SIGCONT)
    return finish(process)


def kill_conversion(table, moment):
    with frozen_conversion(table, moment) as process:
        process.kill()
    (run,) = table.lakeshift.history()
    assert (run["outcome"], run["can_resume"], run["can_undo"]) == ("interrupted", True, True)
    return run["operation_id"]


@pytest.mark.parametrize("moment", MOMENTS)
def test_a_killed_run_can_be_resumed_and_still_undone(lakeshift, big, moment):
    with unchanged(big.path):
        operation = kill_conversion(big, moment)

        answer = lakeshift("resume", "--yes").expect(0)

        assert (answer.operation, answer.outcomes) == (operation, ["converted"])
        assert answer.result["verification"]["rows_checksummed"] == ROW_COUNT
        big.assert_is("iceberg", ROWS)
        lakeshift.undo(operation).expect(0)


@pytest.mark.parametrize("moment", MOMENTS)
def test_a_killed_run_can_be_undone(lakeshift, big, moment):
    with unchanged(big.path):
        lakeshift.undo(kill_conversion(big, moment)).expect(0)


@pytest.mark.parametrize("recovery", ["resume", "undo"])
def test_another_machine_sees_the_unfinished_run_and_recovers_it(other_machine, big, recovery):
    before = contents(big.path)
    operation = kill_conversion(big, "parking")

    with unchanged(big.path):
        assert_problem(other_machine(*big.command("parquet", "--yes")).expect(1).result, "unfinished")
    other_machine(recovery, operation, "--yes").expect(0)

    if recovery == "resume":
        big.assert_is("iceberg", ROWS)
    else:
        assert contents(big.path) == before


@pytest.mark.parametrize("recovery", ["resume", "undo"])
def test_a_run_killed_while_its_files_move_under_hudis_names_is_recovered(lakeshift, table, recovery):
    for start in range(0, ROW_COUNT, 100):
        write_file(table / f"part-{start}.parquet", ROWS.slice(start, 100))

    def moving():
        return any(table.path.glob("*_*_*.parquet"))

    with unchanged(table.path):
        with frozen(lakeshift, table.command("hudi", "--yes"), moving) as process:
            process.kill()
        (run,) = lakeshift.history()
        assert run["outcome"] == "interrupted"
        if recovery == "resume":
            assert lakeshift("resume", "--yes").expect(0).outcomes == ["converted"]
            assert records(READERS["hudi"](table.path).read()) == records(ROWS)
        lakeshift.undo(run["operation_id"]).expect(0)


def test_a_killed_undo_can_be_resumed(lakeshift, big):
    with unchanged(big.path):
        undo = ["undo", big.convert("iceberg", "--rewrite").operation, "--yes"]
        with frozen(lakeshift, undo, lambda: not MOMENTS["published"](big)) as process:
            process.kill()

        assert lakeshift("resume", "--yes").expect(0).outcomes == ["restored"]


def test_ctrl_c_puts_the_table_back(big):
    with unchanged(big.path), frozen_conversion(big, "journalled") as process:
        process.send_signal(signal.SIGINT)

        assert thaw(process).expect(1).outcomes == ["cancelled"]


def test_a_late_writer_fails_the_run_and_keeps_its_rows(big):
    late = rows_of(id=[0], shard=[0], text=["late"])
    with frozen_conversion(big, "journalled") as process:
        append_delta(big.path, late)

        assert_problem(thaw(process).expect(1).result, "late_write")

    big.assert_is("delta", together(ROWS, late))


def test_a_running_conversion_keeps_others_out(other_machine, big):
    with frozen_conversion(big, "parking") as process:
        with unchanged(big.path):
            assert_problem(other_machine(*big.command("parquet", "--yes")).expect(1).result, "locked")

        thaw(process).expect(0)

    big.assert_is("iceberg", ROWS)


def test_of_runs_that_start_together_exactly_one_converts(lakeshift, big):
    with unchanged(big.path), ExitStack() as stack:
        processes = [stack.enter_context(lakeshift.start(*conversion(big))) for _ in range(3)]
        answers = [finish(process) for process in processes]

        (winner,) = (answer for answer in answers if answer.outcomes == ["converted"])
        assert [answer.json["skipped"] for answer in answers if answer is not winner] == [1, 1]
        assert len(lakeshift.history()) == 3
        big.assert_is("iceberg", ROWS)
        lakeshift.undo(winner.operation).expect(0)
