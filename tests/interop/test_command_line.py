"""What scripts and people at a terminal rely on."""

import os
import pty
import select
import subprocess
from contextlib import suppress

import pytest

from support.cli import TIMEOUT_SECONDS
from support.readers import READERS, live_formats
from support.samples import ORDERS
from support.table import SOME_PAIRS, Table, unchanged
from support.writers import write_table

COMMANDS = ["convert", "refresh", "apply", "undo", "resume", "history", "cleanup", "demo"]
COMMANDS += ["crawl", "inventory", "locations", "mapping", "skip", "unskip", "logs"]
MAPPING_COMMANDS = ["export", "import", "check", "defaults", "add", "download", "upload"]


@pytest.fixture
def orders(table):
    write_table(table.path, "iceberg", ORDERS)
    return table


def answer_prompt(table, options, reply):
    """Replies on a terminal once asked. Returns what was shown before the reply, and the exit status."""
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    with os.fdopen(ours, "r+b", 0) as terminal, table.lakeshift.start(*options, **streams) as process:
        os.close(theirs)

        def read():
            assert select.select([terminal], [], [], TIMEOUT_SECONDS)[0], "the command fell silent"
            try:
                return terminal.read(4096)
            except OSError:  # Linux reports a closed terminal as an error.
                return b""

        shown = b""
        while b"Convert orders?" not in shown:
            chunk = read()
            assert chunk, f"it never asked:\n{shown.decode()}"
            shown += chunk
        terminal.write(reply)
        while read():
            pass
        return shown.decode(), process.wait(TIMEOUT_SECONDS)


def test_one_bad_table_does_not_stop_a_batch_or_pass_for_success(lakeshift, orders, neighbour):
    write_table(neighbour.path, "delta", ORDERS)
    paths = [orders.path.with_name("missing"), orders.path, neighbour.path]

    answer = lakeshift("convert", *paths, "--to", "delta", "--yes").expect(1)

    assert [answer.json[key] for key in ("total", "converted", "failed", "skipped")] == [3, 1, 1, 1]
    assert answer.outcomes == ["failed", "converted", "already"]
    assert {result["operation_id"] for result in answer.json["results"]} == {answer.operation}
    converted = answer.json["results"][1]
    assert (converted["fqn"], converted["error"]) == (str(orders.path), None)
    assert isinstance(converted["duration_ms"], int)
    orders.assert_is("delta", ORDERS)


@pytest.mark.parametrize(("source", "to"), SOME_PAIRS)
def test_a_dry_run_writes_nothing_and_shows_the_steps_that_then_run(table, source, to):
    write_table(table.path, source, ORDERS, ["region"])
    modified = table.path.stat().st_mtime_ns

    preview = table.preview(to)

    assert table.path.stat().st_mtime_ns == modified
    assert (preview["status"], preview["outcome"], preview["impact"]["rows"]) == ("skipped", "dry_run", 4)
    assert preview["way_back"]
    assert any(finding["kind"] == "readers" for finding in preview["findings"])
    ran = table.convert(to).result["steps"]
    assert [step["label"] for step in preview["steps"]] == [step["label"] for step in ran]
    assert {step["state"] for step in ran} == {"done"}


@pytest.mark.parametrize(("options", "checksummed"), [((), 0), (("--verify", "full"), 4)])
def test_full_verification_compares_every_row(orders, options, checksummed):
    assert orders.assert_carried("delta", ORDERS, *options)["verification"]["rows_checksummed"] == checksummed


def test_without_a_terminal_nothing_runs_unconfirmed(lakeshift, orders):
    with unchanged(orders.path):
        assert "--yes" in lakeshift.text(*orders.command("delta")).expect(2).stderr
        assert lakeshift(*orders.command("delta")).expect(2).json["error"]["code"] == "confirmation_required"


def test_on_a_terminal_the_plan_is_shown_and_yes_runs_it(orders):
    shown, status = answer_prompt(orders, orders.command("delta"), b"y\n")

    assert "Iceberg -> Delta" in shown
    assert status == 0
    orders.assert_is("delta", ORDERS)


@pytest.mark.parametrize("reply", [b"n\n", b"\n", b"\x04"], ids=["no", "enter", "end of input"])
def test_on_a_terminal_anything_else_runs_nothing(orders, reply):
    with unchanged(orders.path):
        _, status = answer_prompt(orders, orders.command("delta"), reply)

    assert status != 0


def test_a_terminal_gets_a_progress_bar_and_a_pipe_gets_lines(orders):
    ours, theirs = pty.openpty()
    env = os.environ | {"LAKESHIFT_HOME": str(orders.lakeshift.home), "TERM": "xterm"}
    shown = b""
    with orders.lakeshift.start(*orders.command("delta", "--yes"), stderr=theirs, env=env) as process:
        os.close(theirs)
        # Linux reports a closed terminal as an error.
        with os.fdopen(ours, "rb", 0) as terminal, suppress(OSError):
            while chunk := terminal.read(4096):
                shown += chunk
        assert process.wait(TIMEOUT_SECONDS) == 0

    assert b"1/1 done" in shown or b"0/1 done" in shown
    assert "orders: [1/" in orders.convert("parquet").stderr


def test_giving_up_the_backup_takes_the_tables_name(orders):
    command = orders.command("delta", "--no-backup")
    with unchanged(orders.path):
        assert answer_prompt(orders, command, b"y\n")[1] != 0

    shown, status = answer_prompt(orders, command, b"orders\n")

    assert "There is no undo" in shown
    assert status == 0
    orders.assert_is("delta", ORDERS)


@pytest.mark.parametrize(
    "arguments",
    [
        ["convert", "orders"],
        ["convert", "orders", "--to", "excel", "--yes"],
        ["convert", "orders", "--to", "delta", "--partition", "year", "--yes"],
        ["convert", "orders", "--to", "delta", "--partition", "year:intt", "--yes"],
        ["convert", "orders", "--to", "delta", "--time-zone", "Mars/Olympus", "--yes"],
        ["convert", "orders", "--to", "hudi", "--ordering-field", "amount", "--yes"],
        ["refresh", "orders", "--time-zone", "Mars/Olympus", "--yes"],
        ["apply", "no-such-plan.json", "--yes"],
        ["undo", "no-such-operation", "--yes"],
        ["history", "--status", "sideways"],
        ["tables", "--connection", "no-such-connection"],
        ["crawl", "--resume", "--schema", "sales"],
        ["inventory", "--export", "inventory.xlsx"],
        ["locations", "--terraform", "-"],
        ["mapping", "export", "-"],
        ["mapping", "check", "no-such-file.csv"],
        ["skip"],
    ],
    ids=" ".join,
)
def test_wrong_usage_is_status_2_with_one_json_error(lakeshift, arguments):
    error = lakeshift(*arguments).expect(2).json["error"]

    assert error["code"]
    assert error["message"]
    assert error["next_step"]


@pytest.mark.parametrize("spell", ["{}/", "file://{}", "../lake/orders"], ids=["slash", "url", "relative"])
def test_a_table_named_twice_in_other_words_is_converted_once(lakeshift, orders, spell):
    names = [spell.format(orders.path), orders.path]

    answer = lakeshift("convert", *names, "--to", "delta", "--yes", cwd=orders.path.parent)

    assert answer.json["results"][0]["fqn"] == str(orders.path)
    assert (answer.json["converted"], answer.json["failed"]) == (1, 0)


def test_readable_output_names_the_operation_to_undo(lakeshift, orders):
    output = lakeshift.text(*orders.command("delta", "--yes")).expect(0).stdout

    (run,) = lakeshift.history()
    assert run["operation_id"][:8] in output
    assert "orders" in lakeshift.text("history").expect(0).stdout


def test_a_name_cannot_steer_the_terminal(lakeshift, table):
    table.path = table.path.with_name("orders\x1b[2J")
    write_table(table.path, "parquet", ORDERS)

    for answer in (lakeshift.text(*table.command("delta", "--yes")), lakeshift.text("history")):
        assert "[2J" in answer.stdout
        assert "\x1b" not in answer.stdout + answer.stderr


@pytest.mark.parametrize("command", [*COMMANDS, *(f"mapping {name}" for name in MAPPING_COMMANDS)])
def test_help_gives_an_example(lakeshift, command):
    examples = lakeshift.text(*command.split(), "--help").expect(0).stdout.partition("Example")[2]

    assert f"lakeshift {command}" in examples


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_completions_know_the_commands_and_options(lakeshift, shell):
    script = lakeshift.text("completions", shell).expect(0).stdout

    assert [word for word in [*COMMANDS, "accept-loss"] if word not in script] == []
    if shell == "bash":
        subprocess.run(["bash", "-n"], input=script, text=True, check=True)


def test_the_sample_is_real_tables_that_convert_by_name(lakeshift, tmp_path):
    lakeshift("demo", tmp_path / "sample").expect(0)
    listed = {entry["name"]: entry for entry in lakeshift("tables").expect(0).json["tables"]}
    assert len(listed) >= 12
    assert {entry["format"] for entry in listed.values()} >= {"DELTA", "ICEBERG", "PARQUET"}

    # The command that scripts/run gives on a machine without a display.
    names = ["sales.orders", "sales.customers", "web.page_views"]
    answer = lakeshift("convert", *names, "--to", "delta", "--yes").expect(0)

    assert answer.json["converted"] == len(names)
    for result in answer.json["results"]:
        converted = Table(lakeshift, tmp_path / result["fqn"])
        assert live_formats(converted.path) == {"delta"}
        assert READERS["delta"](converted.path).read().num_rows == result["impact"]["rows"] > 0


def test_a_mistyped_name_is_not_taken_for_a_path_alone(lakeshift):
    result = lakeshift("convert", "sales.ordrs", "--to", "delta", "--yes").expect(1).result

    assert (result["status"], result["problem"]["code"]) == ("failed", "not_found")
    assert "lakeshift tables" in result["error"]


def test_the_sample_is_not_created_over_other_files(lakeshift, orders):
    with unchanged(orders.path):
        assert lakeshift("demo", orders.path).code != 0
