"""A table is converted by its name, and its entry follows."""

import shutil
from pathlib import Path

import pyarrow as pa
import pytest

from catalogs.schemas import KEYS, ORC
from support.files import write_file
from support.readers import assert_reads, records
from support.samples import LATER_ORDERS, ORDERS, rows_of, without_ids
from support.table import assert_problem, contents, unchanged
from support.writers import append_parquet

SELECT = "SELECT id, Amount, tags, day FROM {} ORDER BY id"


def test_spark_reads_its_hive_table_under_the_same_name_in_each_format_and_after_each_undo(hive, spark):
    table = hive["events"]
    expected = spark.sql(
        f"CREATE TABLE {table.argument} (id BIGINT COMMENT 'key', Amount DECIMAL(9,2), tags ARRAY<STRING>)"
        " PARTITIONED BY (day DATE) STORED AS PARQUET COMMENT 'All of them'",
        f"INSERT INTO {table.argument} VALUES (1, 1.5, array('a'), DATE'2024-01-01'),"
        " (2, NULL, NULL, DATE'2024-02-29'), (3, -2, array(), NULL)",
        SELECT.format(table.argument),
        settings={"hive.exec.dynamic.partition.mode": "nonstrict"},
    )
    hive.grant("events", "ana", "SELECT")
    entry = table.entry()
    folder = Path(entry["storage"].location.removeprefix("file:"))
    files = contents(folder)

    for to in ("delta", "iceberg", "hudi"):
        operation = table.convert(to, "--verify", "full").operation

        assert spark.sql(SELECT.format(table.argument), through=to) == expected
        described = spark.sql(f"DESCRIBE TABLE EXTENDED {table.argument}", through=to)
        assert ("Provider", to) in [tuple(row)[:2] for row in described]
        assert table.entry()["grants"] == entry["grants"]
        assert table.entry()["parameters"]["comment"] == "All of them"

        hive.lakeshift.undo(operation).expect(0)
        assert (table.entry(), contents(folder)) == (entry, files)
    assert spark.sql(SELECT.format(table.argument)) == expected


def test_spark_writes_to_each_result_and_the_next_conversion_has_those_rows(hive, spark):
    table, select = hive.orders(), f"SELECT id, amount, region FROM {hive.name}.orders ORDER BY id"
    expected = [(row["id"], row["amount"], row["region"]) for row in ORDERS.to_pylist()]

    for number, to in enumerate(("iceberg", "hudi", "delta"), start=10):
        table.convert(to, "--accept-loss", *(["--record-key", "id"] if to == "hudi" else []))
        expected.append((number, 0, "west"))
        insert = f"INSERT INTO {table.argument} (id, amount, region) VALUES {expected[-1]}"
        assert list(map(tuple, spark.sql(insert, select, through=to))) == expected

    table.convert("parquet", "--accept-loss")
    assert list(map(tuple, spark.sql(select))) == expected
    assert set(table.entry()["partitions"]) == {"north", "south", "west"}


@pytest.mark.parametrize("to", ["delta", "iceberg", "hudi"])
def test_an_undo_restores_the_entry_with_its_partitions(schema, to):
    table = schema.orders(parameters={"quality": "gold"})
    before = table.entry()

    with unchanged(table.path):
        operation = table.convert(to).operation
        assert_reads(table.path, to, ORDERS)
        assert table.entry()["parameters"]["quality"] == "gold"
        (listed,) = schema.run("tables", schema.name).expect(0).json["tables"]
        assert listed["format"] == to.upper()
        if to == "iceberg":
            assert records(schema.iceberg().load_table(table.argument).scan().to_arrow()) == records(ORDERS)
        schema.lakeshift.undo(operation).expect(0)

    assert table.entry() == before


def test_only_the_listed_partitions_count_with_the_catalogs_values_and_types(schema):
    for folder, id_ in (("code=007", 1), ("reloaded", 2), ("code=9", 3)):
        write_file(schema.root / "codes" / folder / "part.parquet", rows_of(id=[id_], amount=[0]))
    schema.declare("codes", keys={"code": "string"})
    schema.add_partitions("codes", {"007": "code=007", "8": "reloaded"})

    assert "code=9/part.parquet" in schema["codes"].attempt("iceberg").expect(1).result["error"]
    schema["codes"].convert("iceberg", "--verify", "full", "--accept-loss")

    expected = rows_of(amount=[0, 0], code=["007", "8"])
    assert records(schema.iceberg().load_table(f"{schema.name}.codes").scan().to_arrow()) == records(expected)
    assert (schema.root / "codes" / "code=9" / "part.parquet").exists()


def test_a_partition_outside_the_folder_is_refused(schema):
    table = schema.orders()
    schema.add_partitions("orders", {"east": schema.root / "elsewhere"})

    with unchanged(table.path):
        assert_problem(table.attempt("delta").expect(1).result, "unsafe_location", ["elsewhere"])


def test_the_catalogs_iceberg_pointer_outranks_a_newer_file(schema):
    catalog, table = schema.iceberg(), schema["orders"]
    created = catalog.create_table(table.argument, ORDERS.schema, location=f"file://{table.path}")
    created.append(ORDERS)
    pointer = created.metadata_location
    created.append(LATER_ORDERS)
    schema.set_parameter("orders", "metadata_location", pointer)

    assert table.inspect()["state"]["rows"] == 4
    table.convert("delta", "--accept-loss")

    assert_reads(table.path, "delta", ORDERS)
    assert "metadata_location" not in table.entry()["parameters"]


@pytest.mark.parametrize("change", ["parameter", "partition"])
def test_an_entry_that_changed_after_the_review_is_left_alone(schema, tmp_path, change):
    table, plan = schema.orders(regions=["north"]), tmp_path / "plan.json"
    schema.run(*table.command("delta", "--accept-loss", "--save-plan", plan)).expect(0)
    if change == "parameter":
        schema.set_parameter("orders", "owner.team", "sales")
    else:
        schema.add_partitions("orders", {"south": "region=south"})
    before = table.entry()

    with unchanged(table.path):
        assert_problem(schema.lakeshift("apply", plan, "--yes").expect(1).result, "stale_plan", ["entry"])
    assert table.entry() == before


def test_an_undo_is_refused_once_another_writer_has_committed_by_name(schema):
    table = schema.orders()
    operation = table.convert("iceberg").operation
    loaded = schema.iceberg().load_table(table.argument)
    loaded.append(LATER_ORDERS.select(loaded.schema().column_names))
    before = table.entry()

    with unchanged(table.path):
        assert schema.lakeshift.undo(operation).code != 0
    assert table.entry() == before


def test_a_column_that_older_files_lack_is_kept(hive):
    append_parquet(hive.root / "orders", ORDERS, ["region"])
    hive.declare("orders", {"id": "bigint", "amount": "bigint", "added": "date"}, KEYS)
    hive.add_partitions("orders", {"north": "region=north"})
    shutil.rmtree(hive.root / "orders" / "region=south")

    hive["orders"].convert("delta")

    rows = without_ids(ORDERS, 2, 4).append_column("added", pa.nulls(2, pa.date32()))
    assert_reads(hive.root / "orders", "delta", rows)


def test_another_format_is_refused_by_its_name(schema):
    schema.declare("old", classes=ORC)

    assert_problem(schema["old"].attempt("delta").expect(1).result, "unsupported", ["ORC"])


def test_the_inventory_follows_a_conversion_by_name(schema):
    table = schema.orders()
    schema.run("crawl", "--schema", schema.name).expect(0)

    table.convert("delta")

    rows = schema.run("inventory").expect(0).json["rows"]
    assert [row["format"] for row in rows if row["kind"] == "table"] == ["DELTA"]


def test_a_schemas_health_reaches_the_dashboard(schema):
    schema.orders()
    schema.run("crawl", "--schema", schema.name).expect(0)

    (scanned,) = schema.run("health", schema.name).expect(0).json["tables"]

    assert (scanned["name"], scanned["connection"]) == (f"{schema.name}.orders", "source")
    assert schema.run("status").expect(0).json["dashboard"]["health"]["checked"] == 1
