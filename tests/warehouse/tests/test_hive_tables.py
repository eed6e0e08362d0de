"""Schemas, tables and views in `hive_metastore`."""

import shutil

import pytest

REDACTED = "*********(redacted)"


def test_schemas_are_sparks_databases_but_for_unitys_own(warehouse, hive):
    schema = warehouse.new_hive_schema("sales", clauses="COMMENT 'Sales' WITH DBPROPERTIES ('team' = 'a')")
    name = schema.partition(".")[2]
    hive.rows(f"ALTER SCHEMA {schema} SET DBPROPERTIES ('skip' = 'true')", catalog=None)

    listed = hive.rows("SHOW SCHEMAS IN hive_metastore", catalog=None)
    described = dict(hive.rows(f"DESCRIBE SCHEMA EXTENDED {name}"))

    assert [name] in listed
    assert ["unity"] not in listed
    assert hive.columns("SHOW DATABASES") == ["databaseName"]
    assert described["Catalog Name"] == "hive_metastore"
    assert described["Location"] == f"dbfs:/user/hive/warehouse/{name}.db"
    assert described["Properties"] == "((skip,true), (team,a))"
    assert hive.error("SHOW TABLES IN unity").startswith("[SCHEMA_NOT_FOUND]")
    assert hive.rows(f"DROP SCHEMA {schema}", f"SHOW SCHEMAS LIKE '{name}'") == []


def test_the_current_catalog_decides_what_a_short_name_means(warehouse, hive, db, schema):
    warehouse.sql(
        f"CREATE TABLE `hive_metastore`.`{db}`.`t` USING PARQUET AS SELECT 1 AS id",
        f"CREATE VIEW {schema}.v AS SELECT 2 AS id",
    )

    assert hive.rows(f"SELECT * FROM HIVE_METASTORE.{db}.t", catalog=None) == [["1"]]
    assert hive.rows(f"SELECT * FROM t, {schema}.v", schema=db) == [["1", "2"]]
    assert hive.details(f"{schema}.v")["Catalog"] == "main"
    assert f"`main`.`{db}`.`t`" in hive.error(f"DESCRIBE {db}.t", catalog=None)
    assert f"`hive_metastore`.`{db}`.`absent`" in hive.error(f"DESCRIBE hive_metastore.{db}.absent")
    assert hive.error("SHOW SCHEMAS", catalog=None).startswith("[UNSUPPORTED_FEATURE]")


@pytest.mark.parametrize(
    "text", ["SHOW VIEWS IN {}", "SHOW TABLE EXTENDED IN {} LIKE '*'", "SHOW USER FUNCTIONS FROM {}"]
)
def test_some_lists_need_the_catalog_to_be_current(hive, text):
    assert "CROSS_CATALOG" in hive.error(text.format("hive_metastore.default"), catalog=None)


def test_tables_are_listed_in_bulk_with_sparks_quirks(warehouse, hive, db):
    warehouse.sql(
        "CREATE TABLE plain (id INT) USING PARQUET COMMENT 'One\\nLocation: nowhere'",
        "CREATE TABLE serde (id INT) STORED AS ORC",
        "CREATE TABLE logged (id INT) USING DELTA TBLPROPERTIES ('password' = 'hunter2')",
        "CREATE TABLE remote USING JDBC OPTIONS "
        "(url 'jdbc:derby:memory:crm;create=true', dbtable 'SYSIBM.SYSDUMMY1', password 'hunter2')",
        "CREATE TABLE unasked (id INT) USING CSV",
        schema=f"hive_metastore.{db}",
    )
    text = f"SHOW TABLE EXTENDED IN {db} LIKE 'plain|serde|logged|remote'"

    found = {row[1]: row[3] for row in hive.rows(text)}

    assert hive.columns(text) == ["database", "tableName", "isTemporary", "information"]
    assert found.keys() == {"plain", "serde", "logged", "remote"}
    assert found["plain"].startswith(f"Catalog: hive_metastore\nDatabase: {db}\n")
    assert f"\nLocation: nowhere\nLocation: dbfs:/user/hive/warehouse/{db}.db/plain\n" in found["plain"]
    assert "\nProvider: hive\n" in found["serde"]
    assert "Schema:" not in found["logged"]
    assert f"password={REDACTED}" in found["remote"]
    [[created]] = hive.rows(f"SHOW CREATE TABLE {db}.logged")
    assert created.startswith(f"CREATE TABLE hive_metastore.{db}.logged (\n  id INT)\nUSING delta\n")
    assert f"'password' = '{REDACTED}'" in created
    assert hive.rows(f"SHOW TABLE EXTENDED IN {db} LIKE '{'x' * 2048}'") == []
    assert "2048" in hive.error(f"SHOW TABLE EXTENDED IN {db} LIKE '{'x' * 2049}'")


def test_a_view_keeps_its_text_and_the_schema_it_was_made_in(warehouse, hive, db):
    query = f"SELECT a.id -- first\nFROM t a, `hive_metastore`.{db}.t, HIVE_METASTORE.{db}.t c"
    other = warehouse.new_hive_schema()
    hive.rows("CREATE TABLE t (id INT) USING PARQUET", f"CREATE VIEW {other}.v AS {query}", schema=db)
    hive.rows(f"ALTER VIEW {other}.v SET TBLPROPERTIES ('upgraded_to' = 'main.a.v')", f"DROP TABLE {db}.t")

    details = hive.details(f"{other}.v")

    assert details["View Text"] == query
    assert details["View Catalog and Namespace"] == f"hive_metastore.{db}"
    assert [row[1] for row in hive.rows(f"SHOW VIEWS IN {other}")] == ["v"]
    assert ["upgraded_to", "main.a.v"] in hive.rows(f"SHOW TBLPROPERTIES {other}.v")
    assert hive.error(f"SELECT * FROM {other}.v LIMIT 0").startswith("[TABLE_OR_VIEW_NOT_FOUND]")


def test_only_registered_partitions_count(warehouse, hive, db):
    root = f"s3://{db}"
    hive.rows(
        f"CREATE TABLE t (id INT, year INT) USING PARQUET PARTITIONED BY (year) LOCATION '{root}/t'",
        f"ALTER TABLE t ADD PARTITION (year = 2024) LOCATION '{root}/elsewhere'",
        "INSERT INTO t VALUES (1, 2023), (2, 2024)",
        schema=db,
    )
    folder = warehouse.local_path(f"{root}/t")
    shutil.copytree(folder / "year=2023", folder / "year=1999")

    assert hive.rows(f"SHOW PARTITIONS {db}.t") == [["year=2023"], ["year=2024"]]
    assert hive.rows(f"SELECT year FROM {db}.t ORDER BY id") == [["2023"], ["2024"]]
    assert ["Location", f"{root}/elsewhere", ""] in hive.rows(f"DESC EXTENDED {db}.t PARTITION (year = 2024)")
    cost = f"EXPLAIN COST SELECT * FROM {db}.t"
    assert "sizeInBytes=8.0 EiB" in hive.rows(cost)[0][0]
    assert "EiB" not in hive.rows(f"ANALYZE TABLE {db}.t COMPUTE STATISTICS NOSCAN", cost)[0][0]


@pytest.mark.parametrize(
    "root",
    [
        *("dbfs:/{}", "dbfs:/mnt/{}", "dbfs:/databricks-datasets/{}", "s3://{}", "s3a://{}", "gs://{}"),
        "abfss://{}@lake.dfs.core.windows.net",
        "wasbs://{}@lake.blob.core.windows.net",
        "adl://lake.azuredatalakestore.net/{}",
    ],
)
def test_a_table_keeps_its_url_and_has_real_files(warehouse, hive, db, root):
    url = root.format(db) + "/t"
    hive.rows(f"CREATE TABLE {db}.t USING TEXT LOCATION '{url}' AS SELECT 'one' AS line")
    [file] = warehouse.local_path(url).glob("part-*")

    assert hive.details(f"{db}.t")["Location"] == url
    assert file.read_text() == "one\n"
    assert [f"{url}/{file.name}", file.name, "4"] in [row[:3] for row in hive.rows(f"LIST '{url}'")]


def test_a_mount_leads_to_its_source_and_a_table_can_be_broken(warehouse, user, hive, db):
    hive.rows(f"CREATE TABLE {db}.t (id INT) USING DELTA LOCATION '/mnt/{db}/t'")
    mount = warehouse.add_mount(db, f"s3a://{db}/raw", user.name)

    assert hive.rows(f"DESCRIBE DETAIL {db}.t")[0][4] == f"{mount}/t"
    shutil.rmtree(warehouse.local_path(f"s3://{db}/raw/t") / "_delta_log")

    assert hive.error(f"DESCRIBE DETAIL {db}.t").startswith("[DELTA_PATH_DOES_NOT_EXIST]")
    assert "Provider: delta" in hive.rows(f"SHOW TABLE EXTENDED IN {db} LIKE '*'")[0][3]


def test_a_corrupt_entry_fails_every_batch_that_holds_it(warehouse, hive, db):
    good, bad = warehouse.add_hive_tables(db, 2)

    warehouse.corrupt_hive_table(f"{db}.{bad}")

    assert [row[1] for row in hive.rows(f"SHOW TABLES IN {db}")] == [good, bad]
    assert "spark.sql.sources.schema" in hive.error(f"SHOW TABLE EXTENDED IN {db} LIKE '*'")
    assert len(hive.rows(f"SHOW TABLE EXTENDED IN {db} LIKE '{good}'")) == 1


@pytest.mark.parametrize(("kind", "external"), [("parquet", False), ("delta", True)])
def test_tables_added_in_bulk_are_real(warehouse, hive, db, kind, external):
    root = f"s3://{db}" if external else f"dbfs:/user/hive/warehouse/{db}.db"

    names = warehouse.add_hive_tables(db, 20, kind, location=root if external else None)

    assert [row[1] for row in hive.rows(f"SHOW TABLES IN {db}")] == names
    details = hive.details(f"{db}.t00019")
    assert (details["Provider"], details["Location"]) == (kind, f"{root}/t00019")
    assert details["Type"] == ("EXTERNAL" if external else "MANAGED")
    assert hive.rows(f"SELECT name FROM {db}.t00019") == [["one"]]
