"""The statements that conversions are made of."""

import pytest

ROWS = [["1", "a b/%é"], ["2", None]]
VALUES = "VALUES (1, 'a b/%é'), (2, NULL)"
UNIFORM = "delta.universalFormat.enabledFormats"
ENABLE_UNIFORM = (
    "SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.enableIcebergCompatV2' = 'true', "
    f"'{UNIFORM}' = 'iceberg')"
)


@pytest.fixture
def table(schema):
    return f"{schema}.orders"


def test_partitioned_parquet_becomes_delta_and_its_files_outlive_it(warehouse, sdk, api, table):
    url = warehouse.new_location()
    api.sql(
        f"CREATE TABLE {table} (id INT, region STRING) USING PARQUET "
        f"PARTITIONED BY (region) LOCATION '{url}'",
        f"INSERT INTO {table} (id, region) SELECT * FROM {VALUES}",
        f"CONVERT TO DELTA {table} PARTITIONED BY (region STRING)",
    )

    assert sdk.tables.get(table).data_source_format.value == "DELTA"
    assert api.sql(f"DESCRIBE DETAIL {table}")[0][2] == table
    assert "_delta_log/" in [row[1] for row in api.sql(f"DROP TABLE {table}", f"LIST '{url}'")]
    assert api.sql(f"SELECT * FROM delta.`{url}` ORDER BY id") == ROWS


def test_iceberg_at_a_path_becomes_delta_with_its_live_rows(warehouse, api):
    url = warehouse.new_location()
    warehouse.sql(
        f"CREATE TABLE iceberg.`{url}` (n INT, region STRING) USING ICEBERG PARTITIONED BY (region)",
        f"INSERT INTO iceberg.`{url}` {VALUES}, (3, 'gone')",
        f"DELETE FROM iceberg.`{url}` WHERE region = 'gone'",
        f"ALTER TABLE iceberg.`{url}` RENAME COLUMN n TO id",
    )

    assert api.sql(f"CONVERT TO DELTA iceberg.`{url}`", f"SELECT * FROM delta.`{url}` ORDER BY id") == ROWS


def test_iceberg_with_delete_files_is_not_converted(warehouse, api):
    path = f"iceberg.`{warehouse.new_location()}`"
    warehouse.sql(
        f"CREATE TABLE {path} (id INT) USING ICEBERG TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')",
        f"INSERT INTO {path} VALUES (1), (2)",
        f"DELETE FROM {path} WHERE id = 1",
    )

    assert "row-level deletes" in api.error(f"CONVERT TO DELTA {path}")


def test_uniform_needs_deletion_vectors_disabled_and_purged(api, table):
    api.sql(
        f"CREATE TABLE {table} TBLPROPERTIES ('delta.enableDeletionVectors' = true) "
        "AS SELECT id FROM range(2)",
        f"DELETE FROM {table} WHERE id = 0",
    )
    enable = f"ALTER TABLE {table} {ENABLE_UNIFORM}"

    assert "DELETION_VECTORS_SHOULD_BE_DISABLED" in api.error(enable)
    api.sql(f"ALTER TABLE {table} SET TBLPROPERTIES ('delta.enableDeletionVectors' = 'false')")
    assert "DELETION_VECTORS_NOT_PURGED" in api.error(enable)
    api.sql(f"REORG TABLE {table} APPLY (PURGE)", enable, f"INSERT INTO {table} VALUES (2)")

    assert [UNIFORM, "iceberg"] in api.sql(f"SHOW TBLPROPERTIES {table}")
    assert api.sql(f"SELECT * FROM {table} ORDER BY id") == [["1"], ["2"]]


def test_uniform_is_enabled_in_one_step_and_unset(sdk, api, table):
    api.sql(f"CREATE TABLE {table} (id INT)")

    api.sql(f"REORG TABLE {table} APPLY (UPGRADE UNIFORM(ICEBERG_COMPAT_VERSION=2))")
    assert sdk.tables.get(table).properties[UNIFORM] == "iceberg"
    api.sql(f"ALTER TABLE {table} UNSET TBLPROPERTIES IF EXISTS ('{UNIFORM}')")

    properties = sdk.tables.get(table).properties
    assert (UNIFORM in properties, properties["delta.enableIcebergCompatV2"]) == (False, "true")


def test_generated_columns_are_real_and_shown(api, table):
    api.sql(
        f"CREATE TABLE {table} (id INT, big BOOLEAN GENERATED ALWAYS AS (id > 1), "
        "key BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 5))",
        f"ALTER TABLE {table} ADD CONSTRAINT positive CHECK (id > 0)",
        f"INSERT INTO {table} (id) VALUES (2)",
    )

    [[definition]] = api.sql(f"SHOW CREATE TABLE {table}")

    assert "big BOOLEAN GENERATED ALWAYS AS ( id > 1 )" in definition
    assert "key BIGINT GENERATED ALWAYS AS IDENTITY" in definition
    assert "'delta.constraints.positive' = 'id > 0'" in definition
    assert api.sql(f"SELECT * FROM {table}") == [["2", "true", "5"]]


def test_an_outside_engine_can_hide_partitions(warehouse, api, table):
    partitioning = "PARTITIONED BY (days(at), bucket(4, id))"
    warehouse.sql(f"CREATE TABLE {table} (id INT, at TIMESTAMP) USING ICEBERG {partitioning}")

    assert partitioning in api.sql(f"SHOW CREATE TABLE {table}")[0][0]


def test_an_audit_table_is_extended_and_merged_into(api, table):
    merge = (
        f"MERGE INTO {table} AS a USING (SELECT * FROM VALUES (:id) AS v(id)) AS b ON a.id = b.id "
        "WHEN NOT MATCHED THEN INSERT (id) VALUES (b.id)"
    )

    rows = api.sql(
        *[f"CREATE TABLE IF NOT EXISTS {table} (id STRING)", merge] * 2,
        f"ALTER TABLE {table} ADD COLUMNS (format STRING)",
        f"UPDATE {table} SET format = 'DELTA' WHERE format IS NULL",
        f"SELECT * FROM {table} WHERE id = :id",
        parameters=[{"name": "id", "value": "one"}],
    )

    assert rows == [["one", "DELTA"]]
