"""A table that was converted by path gets an entry that other engines load."""

import pytest
from deltalake import DeltaTable

from support.readers import records
from support.samples import ORDERS
from support.table import assert_problem, unchanged
from support.writers import write_table


def register(schema, folder, name, *options):
    return schema.run("register", folder, f"{schema.name}.{name}", "--yes", *options)


def written(schema, table_format, name="orders"):
    write_table(schema.root / name, table_format, ORDERS, ["region"])
    return schema.root / name


def test_pyiceberg_loads_a_registered_table_until_the_undo(schema):
    folder = written(schema, "iceberg")

    with unchanged(folder):
        answer = register(schema, folder, "orders").expect(0)
        assert answer.outcomes == ["registered"]
        loaded = schema.iceberg().load_table(f"{schema.name}.orders")
        assert records(loaded.scan().to_arrow()) == records(ORDERS)
        schema.lakeshift.undo(answer.operation).expect(0)

    assert schema.names() == set()


def test_a_conversion_registers_its_result_and_one_undo_takes_back_both(schema):
    folder, name = written(schema, "delta"), f"{schema.name}.orders"

    with unchanged(folder):
        options = ["--to", "iceberg", "--iceberg-physical", "--register", name, "--yes"]
        answer = schema.run("convert", folder, *options).expect(0)
        assert records(schema.iceberg().load_table(name).scan().to_arrow()) == records(ORDERS)
        schema.lakeshift.undo(answer.operation).expect(0)

    assert schema.names() == set()


def test_spark_reads_what_was_registered_in_each_format(hive, spark):
    for table_format in ("parquet", "delta", "hudi"):
        register(hive, written(hive, table_format, f"as_{table_format}"), f"as_{table_format}").expect(0)

        select = f"SELECT id, region, amount FROM {hive.name}.as_{table_format} ORDER BY id"
        assert [row.asDict() for row in spark.sql(select, through=table_format)] == ORDERS.to_pylist()


def test_spark_runs_the_statement_that_an_iceberg_result_shows(hive, spark):
    folder = written(hive, "delta")
    result = hive.lakeshift("convert", folder, "--to", "iceberg", "--yes").expect(0).result
    statements = {each["engine"]: each["statement"] for each in result["register_with"]}
    assert set(statements) == {"Spark", "Trino", "Snowflake"}

    call, select = statements["Spark"].replace("`default`", hive.name), f"SELECT * FROM {hive.name}.orders"
    rows = spark.sql(call.rstrip(";"), f"{select} ORDER BY id", through="iceberg")

    assert [row.asDict() for row in rows] == ORDERS.to_pylist()


def test_a_taken_name_and_a_missing_schema_are_refused(schema):
    before, folder = schema.orders().entry(), written(schema, "delta", "other")

    assert_problem(register(schema, folder, "orders").expect(1).result, naming=["another table"])
    missing = schema.run("register", folder, "nowhere.orders", "--yes").expect(1)
    assert_problem(missing.result, "blocked", ["no schema nowhere"])
    assert schema["orders"].entry() == before


@pytest.fixture
def in_unity(lakeshift, target, name, tmp_path):
    """Registers a new table as `orders`."""
    target.post("catalogs", name=name)
    target.post("schemas", name="shop", catalog_name=name)

    def register(table_format):
        write_table(tmp_path / name, table_format, ORDERS, ["region"])
        return lakeshift("register", tmp_path / name, f"{name}.shop.orders", "--yes")

    return register


def test_a_unity_entry_follows_a_conversion_with_its_grants_and_owner(lakeshift, in_unity, target, name):
    in_unity("parquet").expect(0)
    table, user = f"{name}.shop.orders", f"{name}@example.com"
    target.new_user(user)
    target.grant("table", table, user, "SELECT")
    target.call("PATCH", f"tables/{table}", {"owner": user})

    def state():
        info = target.get(f"tables/{table}")
        columns = {each["name"]: (each["type_name"], each["partition_index"]) for each in info["columns"]}
        assert columns == {"id": ("LONG", None), "amount": ("LONG", None), "region": ("STRING", 0)}
        assert (info["owner"], target.grants("table", table)) == (user, {user: {"SELECT"}})
        return info

    operation = lakeshift("convert", table, "--to", "delta", "--yes").expect(0).operation
    assert state()["data_source_format"] == "DELTA"
    assert records(DeltaTable(state()["storage_location"]).to_pyarrow_dataset().to_table()) == records(ORDERS)

    lakeshift.undo(operation).expect(0)
    assert state()["data_source_format"] == "PARQUET"


@pytest.mark.parametrize("table_format", ["iceberg", "hudi"])
def test_unity_refuses_a_format_that_it_cannot_hold(in_unity, table_format):
    assert_problem(in_unity(table_format).expect(1).result, "unsupported", [table_format])


def test_converting_by_path_is_refused_while_a_registered_entry_would_not_follow(schema):
    folder = written(schema, "delta")
    registration = register(schema, folder, "orders").expect(0).operation
    conversion = ["convert", folder, "--to", "parquet", "--dry-run"]

    assert f"{schema.name}.orders in `source`" in schema.lakeshift(*conversion).stdout
    schema.lakeshift.undo(registration).expect(0)
    assert " in `source`" not in schema.lakeshift(*conversion).stdout
