"""What was reviewed is what runs, even days later on another machine."""

import json
import os

import pytest

from support.files import write_file
from support.samples import ALL_ORDERS, LATER_ORDERS, ORDERS
from support.table import FORMATS, contents, unchanged
from support.writers import APPEND, write_table


@pytest.fixture
def plan_file(tmp_path):
    return tmp_path / "plan.json"


@pytest.fixture
def saved(table, plan_file):
    write_table(table.path, "delta", ORDERS, ["region"])
    with unchanged(table.path):
        return table.lakeshift(*table.command("iceberg", "--save-plan", plan_file)).expect(0).json


def test_the_file_holds_the_digest_and_a_report_of_every_step(table, plan_file, saved):
    document = json.loads(plan_file.read_text())

    assert document["digest"] == saved["digest"]
    (task,) = saved["plan"]["tasks"]
    for text in [task["fqn"], task["steps"][0]["label"], task["steps"][-1]["label"], task["way_back"]]:
        assert text in "\n".join(document["report"])


def test_another_machine_runs_the_reviewed_steps_and_records_who_approved(
    table, other_machine, plan_file, saved
):
    before = contents(table.path)
    approval = ["--digest", saved["digest"], "--approved-by", "data-owners", "--note", "CHG-7"]

    answer = other_machine("apply", plan_file, "--yes", *approval).expect(0)

    table.assert_is("iceberg", ORDERS)
    reviewed = [step["label"] for step in saved["plan"]["tasks"][0]["steps"]]
    assert [step["label"] for step in answer.result["steps"]] == reviewed
    (run,) = other_machine.history()
    assert (run["approved_by"], run["note"], run["plan_digest"]) == ("data-owners", "CHG-7", saved["digest"])
    other_machine.undo(answer.operation).expect(0)
    assert contents(table.path) == before


@pytest.mark.parametrize("source", FORMATS)
def test_a_table_that_changed_is_skipped_and_the_others_run(lakeshift, table, neighbour, plan_file, source):
    to = "delta" if source == "parquet" else "parquet"
    for each in (table, neighbour):
        write_table(each.path, source, ORDERS)
    lakeshift("convert", table.path, neighbour.path, "--to", to, "--save-plan", plan_file).expect(0)
    APPEND[source](table.path, LATER_ORDERS)

    with unchanged(table.path):
        answer = lakeshift("apply", plan_file, "--yes").expect(1)

    assert answer.outcomes == ["stale", "converted"]
    assert (answer.json["skipped"], answer.json["converted"]) == (1, 1)
    table.assert_is(source, ALL_ORDERS)
    neighbour.assert_is(to, ORDERS)


def test_a_file_replaced_under_its_own_name_makes_the_plan_stale(lakeshift, table, plan_file):
    write_file(table / "part-0.parquet", ORDERS.slice(0, 1))
    lakeshift(*table.command("delta", "--save-plan", plan_file)).expect(0)
    write_file(table / "part-0.parquet", ORDERS.slice(2, 1))

    with unchanged(table.path):
        assert lakeshift("apply", plan_file, "--yes").expect(1).outcomes == ["stale"]


def test_a_second_apply_converts_nothing(lakeshift, table, plan_file, saved):
    lakeshift("apply", plan_file, "--yes").expect(0)

    with unchanged(table.path):
        assert lakeshift("apply", plan_file, "--yes").outcomes in (["already"], ["stale"])


@pytest.mark.parametrize(
    "edit",
    [
        pytest.param(lambda text: text.replace('"ICEBERG"', '"PARQUET"'), id="plan"),
        pytest.param(lambda text: text.replace("Delta -> Iceberg", "Nothing happens"), id="report"),
        pytest.param(lambda text: text[: len(text) // 2], id="truncated"),
        pytest.param(lambda text: "[]", id="other JSON"),
    ],
)
def test_an_edited_file_does_not_run(lakeshift, table, plan_file, saved, edit):
    plan_file.write_text(edit(plan_file.read_text()))

    with unchanged(table.path):
        error = lakeshift("apply", plan_file, "--yes").expect(2).json["error"]

    assert error["code"] == "invalid_input"
    assert plan_file.name in error["message"]


def test_a_file_that_was_only_reformatted_still_runs(lakeshift, table, plan_file, saved):
    document = json.loads(plan_file.read_text())
    plan_file.write_text(json.dumps(document, indent=8, sort_keys=True), encoding="utf-16", newline="\r\n")

    assert lakeshift("apply", plan_file, "--yes").expect(0).outcomes == ["converted"]


def test_apply_needs_confirming_and_the_approved_digest(lakeshift, table, plan_file, saved):
    with unchanged(table.path):
        lakeshift("apply", plan_file).expect(2)
        lakeshift("apply", plan_file, "--yes", "--digest", "0" * 64).expect(2)
        assert lakeshift("apply", plan_file, "--dry-run").expect(0).outcomes == ["dry_run"]


def test_a_relative_path_in_a_plan_does_not_depend_on_where_it_is_applied(lakeshift, table, plan_file):
    write_table(table.path, "parquet", ORDERS)
    lakeshift("convert", "orders", "--to", "delta", "--save-plan", plan_file, cwd=table.path.parent).expect(0)

    lakeshift("apply", plan_file, "--yes", cwd=os.sep).expect(0)

    table.assert_is("delta", ORDERS)


def test_an_undo_can_be_saved_and_applied_elsewhere(lakeshift, other_machine, table, plan_file):
    write_table(table.path, "iceberg", ORDERS)

    with unchanged(table.path):
        lakeshift("undo", table.convert("parquet").operation, "--save-plan", plan_file).expect(0)
        table.assert_is("parquet", ORDERS)
        assert other_machine("apply", plan_file, "--yes").expect(0).outcomes == ["restored"]


@pytest.mark.parametrize("place", ["lake/orders/new.json", "lake/orders/part-0.parquet", "notes.json"])
@pytest.mark.parametrize("kind", ["plan", "export"])
def test_a_plan_or_export_replaces_only_its_own_kind_and_stays_out_of_tables(table, tmp_path, kind, place):
    write_file(table / "part-0.parquet", ORDERS)
    table.preview("delta")
    (tmp_path / "notes.json").write_text("{}")
    command = table.command("delta", "--save-plan") if kind == "plan" else ["history", "--export"]

    with unchanged(table.path):
        table.lakeshift(*command, tmp_path / place).expect(2)

    assert (tmp_path / "notes.json").read_text() == "{}"
    for _ in range(2):
        table.lakeshift(*command, tmp_path / "own.json").expect(0)
