"""Spark writes each source, reads the result as it read the source, and goes on writing to it."""

import json
import random

import pytest

from engines.orders import FILTERS, fill_with_deletes, insert
from warehouse.spark import PATH_CATALOG


def delta_settings(table):
    actions = map(json.loads, (table.path / "_delta_log" / f"{0:020}.json").read_text().splitlines())
    return next(action["metaData"]["configuration"] for action in actions if "metaData" in action)


@pytest.mark.parametrize("version", ["2", "3"])
def test_deletion_vectors_become_iceberg_s_deletes(table, version):
    fill_with_deletes(table, "delta")
    assert list(table.path.glob("deletion_vector_*.bin"))

    result = table.assert_converts("iceberg", "--iceberg-version", version, filters=FILTERS)

    assert result["strategy_used"] == "metadata"
    deletes = table.sql("SELECT DISTINCT file_format FROM {t}.delete_files")
    assert deletes == [({"2": "PARQUET", "3": "PUFFIN"}[version],)]
    table.allow_changes()
    table.assert_takes_writes()


@pytest.mark.parametrize("version", ["2", "3"])
def test_iceberg_s_deletes_become_deletion_vectors(table, version):
    fill_with_deletes(table, "iceberg", **{"format-version": version})
    assert table.sql("SELECT 1 FROM {t}.delete_files")

    assert table.assert_converts("delta", filters=FILTERS)["strategy_used"] == "metadata"

    table.assert_takes_writes()
    rows = table.answers()
    table.sql("REORG TABLE {t} APPLY (PURGE)")
    assert table.answers() == rows


def test_under_uniform_iceberg_follows_delta_s_deletes(table):
    fill_with_deletes(table, "delta")
    for deleted, options in enumerate([[], ["--iceberg-version", "3"], []], start=10):
        answer = table.lakeshift("convert", table.path, "--to", "iceberg", "--yes", *options).expect(0)

        assert answer.result["strategy_used"] == "uniform"
        assert table.answers(*FILTERS, through="iceberg") == table.answers(*FILTERS)
        table.sql(f"DELETE FROM {{t}} WHERE id = {deleted}")


@pytest.mark.parametrize("mode", ["name", "id"])
def test_renamed_dropped_and_re_added_columns_keep_their_files_in_delta(table, mode):
    fill_with_deletes(table, "iceberg")
    table.sql(
        "ALTER TABLE {t} RENAME COLUMN point.y TO height",
        "ALTER TABLE {t} RENAME COLUMN point TO `the place`",
        "ALTER TABLE {t} DROP COLUMN note",
        "ALTER TABLE {t} ADD COLUMN note STRING AFTER id",
    )
    if mode == "id":
        table.sql(insert(31, 34))
    filters = (
        "note IS NULL",
        "note = 'n32'",
        "`the place`.height = -33",
        "`the place`.height = -5",
        "region = 'r0'",
    )

    assert table.assert_converts("delta", "--map-by-id", filters=filters)["strategy_used"] == "metadata"

    assert delta_settings(table)["delta.columnMapping.mode"] == mode
    table.assert_takes_writes()
    table.sql("ALTER TABLE {t} ADD COLUMN point STRING")
    assert table.sql("SELECT count(point) FROM {t}") == [(0,)]


def test_no_filter_is_led_astray_by_columns_that_swapped_names(table):
    table.create("iceberg", "id BIGINT, a INT, b INT, pair STRUCT<a: INT, b: INT>")
    table.sql("INSERT INTO {t} SELECT 1, 10, 20, struct(10, 20)")
    for parent in ("", "pair."):
        renames = ("a", "spare"), ("b", "a"), ("spare", "b")
        table.sql(*(f"ALTER TABLE {{t}} RENAME COLUMN {parent}{old} TO {new}" for old, new in renames))
    table.sql("INSERT INTO {t} SELECT 2, 30, 40, struct(30, 40)")
    filters = [
        f"{parent}{test}" for parent in ("", "pair.") for test in ("b = 10", "a = 20", "b = 30", "a = 40")
    ]

    assert table.assert_converts("delta", "--map-by-id", filters=filters)["strategy_used"] == "metadata"


@pytest.mark.parametrize(("source", "to"), [("delta", "iceberg"), ("iceberg", "delta")])
def test_compaction_leaves_one_file_for_each_partition(table, source, to):
    fill_with_deletes(table, source)
    table.sql(insert(31, 34))

    table.assert_converts(to, "--compact", filters=FILTERS)

    assert table.sql("SELECT count(DISTINCT file) FROM (SELECT input_file_name() AS file FROM {t})") == [(2,)]
    table.assert_takes_writes()


@pytest.mark.parametrize("seed", range(3))
def test_random_changes_between_conversions(table, seed):
    chance, names, next_id = random.Random(seed), ["a", "b", "c"], 1
    table.create(chance.choice(["delta", "iceberg"]), "id BIGINT, a STRING, b STRING, c STRING")

    for turn in range(3):
        for change in (
            chance.sample(["insert", "insert", "delete", "rename", "re-add"], 4) if turn else ["insert"]
        ):
            name = chance.choice(names)
            if change == "insert":
                values = ", ".join(f"concat('{column}', id)" for column in names)
                table.sql(f"INSERT INTO {{t}} SELECT id, {values} FROM range({next_id}, {next_id + 10})")
                next_id += 10
            elif change == "delete":
                table.sql(f"DELETE FROM {{t}} WHERE id % 7 = {chance.randrange(7)}")
            elif change == "rename":
                new = chance.choice(sorted(set("abcde") - set(names)))
                table.sql(f"ALTER TABLE {{t}} RENAME COLUMN {name} TO {new}")
                names[names.index(name)] = new
            else:
                table.sql(
                    f"ALTER TABLE {{t}} DROP COLUMN {name}", f"ALTER TABLE {{t}} ADD COLUMN {name} STRING"
                )
                names = [*(other for other in names if other != name), name]
        options = chance.choice([[], ["--map-by-id"], ["--basic"], ["--compact"], ["--iceberg-version", "3"]])
        to = "delta" if table.format == "iceberg" else "iceberg"
        table.assert_converts(to, *options, filters=[f"{name} > 'b'" for name in names])
        table.allow_changes()


def test_files_that_spark_s_add_files_imported_are_converted(table):
    table.create_as("iceberg", "SELECT id FROM range(3)")
    table.sql("DELETE FROM {t} WHERE id = 1")
    imported = table.path / "imported"
    table.engine.write("SELECT id FROM range(3, 6)", {}, "parquet", str(imported), (), {})
    table.sql(f"CALL {PATH_CATALOG}.system.add_files('{{t}}', '`parquet`.`{imported}`')")
    assert [row["id"] for row in table.rows()] == [0, 2, 3, 4, 5]

    table.assert_converts("delta", filters=["id > 2"])
