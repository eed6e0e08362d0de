"""An estate goes from a real catalog to a real Unity Catalog server or a local catalog, and back."""

import pytest
from deltalake import DeltaTable

from catalogs.schemas import ORC, GlueSchema
from support.company import by_name, outcomes
from support.readers import records
from support.samples import ORDERS
from support.table import unchanged


def crawl(schema):
    """Into a catalog that is named as the schema is."""
    schema.run("mapping", "defaults", "--catalog", schema.name).expect(0)
    schema.run("crawl", "--schema", schema.name).expect(0)
    listed = schema.run("inventory").expect(0).json["rows"]
    return {row["name"].removeprefix(f"{schema.name}."): row for row in listed}


def upgrade(schema, *options):
    return schema.run("upgrade", "--yes", *options)


def unity_tables(unity, name):
    return {each["name"]: each for each in unity.get("tables", catalog_name=name, schema_name=name)["tables"]}


def test_sparks_estate_goes_to_unity_catalog_and_back(hive, spark, target, name):
    reader = f"{name}@example.com"
    as_reader = target.new_user(reader)
    spark.sql(
        f"USE {name}",
        "CREATE TABLE managed (id BIGINT COMMENT 'key', Label STRING) STORED AS PARQUET COMMENT 'Kept'",
        "INSERT INTO managed VALUES (1, 'a'), (2, NULL)",
        f"CREATE TABLE prices (Code STRING, price DECIMAL(9,2)) USING csv OPTIONS (header 'true')"
        f" LOCATION '{hive.location('prices')}'",
        "INSERT INTO prices VALUES ('x', 1.25)",
        f"CREATE TABLE lake USING delta LOCATION '{hive.location('lake')}' AS SELECT 7L AS id",
        "CREATE VIEW labelled AS SELECT id, Label FROM managed WHERE Label IS NOT NULL",
        through="delta",
    )
    hive.orders(owner=reader)
    hive.grant("lake", reader, "SELECT")
    hive.grant("lake", "analysts", "SELECT")
    before = {table: hive.entry(table) for table in hive.names()}

    found = crawl(hive)
    assert [found[table]["format"] for table in ("prices", "lake")] == ["CSV", "DELTA"]
    with unchanged(hive.root):
        answer = upgrade(hive, "--target", "unity", "--verify", "full", "--accept-widening").expect(0)

        tables = unity_tables(target, name)
        assert set(tables) == set(before)
        for table, info in tables.items():
            assert info["properties"]["upgraded_from"] == f"hive_metastore.{name}.{table}"
            assert hive.entry(table)["parameters"]["upgraded_to"] == f"{name}.{name}.{table}"
        assert tables["lake"]["storage_location"] == (hive.root / "lake").as_uri()
        assert [(each["name"], each["type_text"]) for each in tables["prices"]["columns"]] == [
            ("Code", "string"),
            ("price", "decimal(9,2)"),
        ]
        assert tables["prices"]["properties"]["option.header"] == "true"
        copy = DeltaTable(tables["managed"]["storage_location"]).to_pyarrow_dataset().to_table()
        assert copy.sort_by("id").to_pylist() == [{"id": 1, "Label": "a"}, {"id": 2, "Label": None}]
        assert (tables["managed"]["comment"], tables["orders"]["owner"]) == ("Kept", reader)
        assert f"`{name}`.`{name}`.`managed`" in tables["labelled"]["view_definition"]
        assert as_reader.get(f"tables/{name}.{name}.lake")["name"] == "lake"
        assert target.grants("table", f"{name}.{name}.lake") == {reader: {"SELECT"}}
        assert "analysts" in str(by_name(answer)[f"{name}.lake"]["warnings"])
        assert hive.run("status").expect(0).json["objects"]["upgraded"] == len(before)
        hive.run("verify").expect(0)

        hive.run("revert", "--yes", "--delete-managed").expect(0)

    assert target.request("GET", f"catalogs/{name}").status_code == 404
    assert {table: hive.entry(table) for table in hive.names()} == before
    assert not list(hive.root.with_name(f"{name}-copies").rglob("*.*"))
    assert len(spark.sql(f"SELECT * FROM {name}.managed")) == 2


@pytest.mark.parametrize("into", ["unity", "local"])
def test_each_source_upgrades_into_each_target(schema, target, name, tmp_path, into):
    table = schema.orders()
    before = table.entry()
    crawl(schema)

    answer = upgrade(schema, "--target", "unity" if into == "unity" else tmp_path / "local").expect(0)

    assert outcomes(answer)[table.argument] == "upgraded"
    assert by_name(answer)[table.argument]["verification"]["rows"] == 4
    assert table.entry()["parameters"]["upgraded_to"] == f"{name}.{table.argument}"
    assert target.request("GET", f"tables/{name}.{table.argument}").ok == (into == "unity")
    is_glue = isinstance(schema, GlueSchema)
    assert ("Lake Formation" in answer.stderr + answer.stdout) == is_glue
    assert crawl(schema)["orders"]["status"] == "upgraded"
    assert "upgrade" in table.attempt("delta").expect(1).result["error"]

    schema.lakeshift.undo(answer.operation).expect(0)
    assert table.entry() == before
    assert not target.request("GET", f"tables/{name}.{table.argument}").ok


def test_an_iceberg_table_is_copied_as_its_pointer_has_it(schema, target, name):
    table = schema["orders"]
    schema.iceberg().create_table(table.argument, ORDERS.schema, location=f"file://{table.path}").append(
        ORDERS
    )
    assert crawl(schema)["orders"]["format"] == "ICEBERG"

    upgrade(schema, "--target", "unity", "--verify", "full").expect(0)

    copy = DeltaTable(unity_tables(target, name)["orders"]["storage_location"])
    assert records(copy.to_pyarrow_dataset().to_table()) == records(ORDERS)
    assert schema.iceberg().load_table(table.argument).scan().count() == 4


def test_orc_is_registered_in_place_and_blocked_where_it_would_have_to_be_read(hive, spark, target, name):
    hive.declare("outside", classes=ORC)
    spark.sql(f"CREATE TABLE {name}.inside STORED AS ORC AS SELECT 1 AS id")
    crawl(hive)

    results = by_name(upgrade(hive, "--target", "unity").expect(1))

    assert {table: info["data_source_format"] for table, info in unity_tables(target, name).items()} == {
        "outside": "ORC"
    }
    assert results[f"{name}.outside"]["verification"]["is_definition_only"]
    assert "ORC" in results[f"{name}.inside"]["error"]


def test_a_user_without_privileges_changes_nothing_and_is_told_why(hive, target, name):
    table = hive.orders()
    before = table.entry()
    crawl(hive)
    hive.lakeshift.env["LAKESHIFT_UNITY_TOKEN"] = target.new_user(f"{name}@example.com").token

    refused = upgrade(hive, "--target", "unity").expect(1)

    assert "permission_denied" in refused.stdout
    assert table.entry() == before
    hive.lakeshift.env["LAKESHIFT_UNITY_TOKEN"] = target.token
    upgrade(hive).expect(0)
    assert set(unity_tables(target, name)) == {"orders"}


def test_a_crawl_knows_each_format_and_finds_no_change_where_there_is_none(schema):
    formats = {"delta": [], "iceberg": [], "hudi": ["--record-key", "id"]}
    for to, options in formats.items():
        schema.orders(to).convert(to, *options)

    for options in ([], ["--quick"], []):
        counts = schema.run("crawl", "--schema", schema.name, *options).expect(0).json["counts"]
        assert (counts["tables"], counts["changed"]) == (3, 0)
    found = crawl(schema)
    assert [found[to]["format"] for to in formats] == ["DELTA", "ICEBERG", "HUDI"]

    schema.run("crawl", "--schema", schema.name, "--quick").expect(0)
    answer = upgrade(schema, "--verify", "full").expect(0)
    assert [by_name(answer)[f"{schema.name}.{to}"]["verification"]["rows"] for to in formats] == [4, 4, 4]
