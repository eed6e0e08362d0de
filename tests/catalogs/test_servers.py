"""Each server works for clients that we did not write, so a failure elsewhere is Lakeshift's."""

import json

import pyarrow as pa
import pytest
from hive_metastore.ttypes import (
    CheckLockRequest,
    Database,
    LockComponent,
    LockLevel,
    LockRequest,
    LockState,
    LockType,
    UnlockRequest,
)

ROWS = pa.table({"id": [1, 2], "day": ["a", "b"]})


@pytest.mark.parametrize(
    ("table_format", "clause", "mark"),
    [
        ("hive", "STORED AS PARQUET", ("spark.sql.sources.provider", None)),
        ("delta", "USING delta", ("spark.sql.sources.provider", "delta")),
        ("iceberg", "USING iceberg", ("table_type", "ICEBERG")),
        ("hudi", "USING hudi", ("spark.sql.sources.provider", "hudi")),
    ],
)
def test_spark_keeps_each_format_in_the_metastore(spark, metastore, name, table_format, clause, mark):
    spark.sql(
        f"CREATE DATABASE {name}",
        f"CREATE TABLE {name}.t (id BIGINT, day STRING) {clause} PARTITIONED BY (day)",
        f"INSERT INTO {name}.t VALUES (1, 'a')",
        through=table_format,
    )

    assert spark.sql(f"SELECT id, day FROM {name}.t", through=table_format) == [(1, "a")]
    assert metastore.table(f"{name}.t").parameters.get(mark[0]) == mark[1]


def test_the_metastore_takes_a_location_in_a_bucket(metastore, name):
    with metastore.connect() as client:
        client.create_database(Database(name, locationUri=f"s3://{name}/sales"))

    assert (metastore.bucket(name) / "sales").is_dir()


def test_a_second_lock_waits_for_the_first(metastore, name):
    table = LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, name, "t")
    with metastore.connect() as client:
        first, second = (client.lock(LockRequest([table], user="test", hostname="test")) for _ in range(2))
        assert (first.state, second.state) == (LockState.ACQUIRED, LockState.WAITING)

        client.unlock(UnlockRequest(first.lockid))
        assert client.check_lock(CheckLockRequest(second.lockid)).state == LockState.ACQUIRED


@pytest.mark.parametrize("server_name", ["metastore", "glue"])
def test_pyiceberg_commits_to_the_catalog(request, name, tmp_path, server_name):
    catalog = request.getfixturevalue(server_name).iceberg()
    catalog.create_namespace(name)
    catalog.create_table(f"{name}.t", ROWS.schema, location=tmp_path.as_uri()).append(ROWS)

    assert catalog.load_table(f"{name}.t").scan().to_arrow().to_pylist() == ROWS.to_pylist()


def test_unity_shows_a_table_only_after_grants(unity, name, tmp_path):
    field = {"name": "id", "type": "long", "nullable": True, "metadata": {}}
    column = {"name": "id", "type_name": "LONG", "type_text": "bigint", "type_json": json.dumps(field)}
    unity.post("catalogs", name=name)
    unity.post("schemas", catalog_name=name, name="s")
    unity.post(
        "tables",
        catalog_name=name,
        schema_name="s",
        name="t",
        table_type="EXTERNAL",
        data_source_format="DELTA",
        # No two tables may share a folder, and pytest gives a passed test's folder to the next.
        storage_location=(tmp_path / name).as_uri(),
        columns=[column | {"position": 0, "nullable": True}],
    )
    email, table = f"{name}@example.com", f"{name}.s.t"
    analyst = unity.new_user(email)
    assert analyst.request("GET", f"tables/{table}").status_code == 403

    unity.grant("catalog", name, email, "USE CATALOG")
    unity.grant("schema", f"{name}.s", email, "USE SCHEMA")
    unity.grant("table", table, email, "SELECT")

    assert unity.grants("table", table) == {email: {"SELECT"}}
    assert analyst.get(f"tables/{table}")["storage_location"] == (tmp_path / name).as_uri()
