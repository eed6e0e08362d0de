"""A lost rule or layout is refused, by name, until the user accepts it."""

import json
from datetime import datetime

import pyarrow as pa
import pytest
from pyiceberg.transforms import (
    BucketTransform,
    DayTransform,
    HourTransform,
    IdentityTransform,
    TruncateTransform,
    VoidTransform,
)

from support import delta_by_hand as delta
from support.readers import delta_actions
from support.samples import INSTANT, ORDERS, rows_of, utc
from support.table import unchanged
from support.writers import create_iceberg

EVENTS = rows_of(
    region=["north", "north", "south"],
    page=["home", "help", "shop"],
    seen_at=pa.array([utc(2024, 1, 1, 9, 5), utc(2024, 1, 1, 9, 55), utc(2024, 1, 2)], INSTANT),
)
IDENTITY = {
    "delta.identity.start": 10,
    "delta.identity.step": 10,
    "delta.identity.allowExplicitInsert": False,
}
RULES = {
    # Feature: what it puts on the column `amount`, what it sets on the table, and a word for it.
    "generatedColumns": ({"delta.generationExpression": "id * 10"}, {}, "amount"),
    "identityColumns": (IDENTITY, {}, "amount"),
    "invariants": ({"delta.invariants": '{"expression":{"expression":"amount > 0"}}'}, {}, "amount"),
    "allowColumnDefaults": ({"CURRENT_DEFAULT": "5"}, {}, "amount"),
    "checkConstraints": ({}, {"delta.constraints.positive": "amount > 0"}, "positive"),
    "appendOnly": ({}, {"delta.appendOnly": "true"}, "append"),
    "changeDataFeed": ({}, {"delta.enableChangeDataFeed": "true"}, "change data"),
}


def losses(result):
    return " ".join(finding["message"] for finding in result["findings"] if finding["kind"] == "loss").lower()


def write_with_rule(table, feature):
    on_column, on_table, word = RULES[feature]
    columns = [*delta.ORDER_COLUMNS[:2], delta.column("amount", "long", on_column)]
    metadata = delta.metadata(columns, [], on_table)
    delta.commit(table.path, delta.protocol(feature), metadata, delta.add(table.path, "a.parquet", ORDERS))
    return word


@pytest.mark.parametrize("to", ["iceberg", "parquet"])
@pytest.mark.parametrize("feature", RULES)
def test_a_delta_rule(table, feature, to):
    word = write_with_rule(table, feature)

    table.assert_refused(to, code="loss_not_accepted", naming=[word, "--accept-loss"])
    assert word in losses(table.assert_carried(to, ORDERS, "--accept-loss"))


@pytest.mark.parametrize("to", ["delta", "parquet"])
@pytest.mark.parametrize(
    ("column", "transform"),
    [
        ("seen_at", DayTransform()),
        ("seen_at", HourTransform()),
        ("page", BucketTransform(4)),
        ("page", TruncateTransform(1)),
    ],
    ids=str,
)
def test_hidden_partitioning(table, column, transform, to):
    create_iceberg(table.path, EVENTS, {column: transform, "region": IdentityTransform()})

    table.assert_refused(to, code="loss_not_accepted", naming=[column, "--accept-loss"])
    result = table.assert_carried(to, EVENTS, "--accept-loss")

    assert column in losses(result)
    assert [partition["name"] for partition in result["impact"]["partitions"]] == ["region"]


def test_a_column_that_was_partitioned_by_hour_keeps_its_statistics_and_gains_no_twin(table):
    create_iceberg(table.path, EVENTS, {"seen_at": HourTransform()})

    with table.converted("delta", EVENTS, "--accept-loss") as result:
        lowest = [
            json.loads(added["stats"])["minValues"]["seen_at"] for added in delta_actions(table.path, "add")
        ]
        assert sorted(map(datetime.fromisoformat, lowest)) == [utc(2024, 1, 1, 9, 5), utc(2024, 1, 2)]
        assert result["strategy_used"] == "metadata"


def test_a_void_partition_field_invents_no_column(table):
    create_iceberg(table.path, EVENTS, {"page": VoidTransform()})

    assert table.assert_carried("delta", EVENTS, "--accept-loss")["impact"]["partitions"] == []


def test_a_dry_run_shows_the_refusal_with_the_steps_that_acceptance_would_run(table):
    write_with_rule(table, "generatedColumns")

    with unchanged(table.path):
        result = table.lakeshift(*table.command("parquet", "--dry-run")).expect(1).result

    assert (result["outcome"], result["dry_run"]) == ("refused", True)
    assert "amount" in losses(result)
    assert result["steps"]
