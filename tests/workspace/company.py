"""An estate with an object of every class, for the tests that only read."""

from workspace.estate import SKIP_MARKER

WIDE = "struct<" + ",".join(f"f{number}:int" for number in range(30)) + ">"
ODD_COLUMNS = f"""`10.0` DOUBLE, `Location` STRING, `größe: cm` DECIMAL(12,2), `a``b` TIMESTAMP,
    tags MAP<STRING, ARRAY<STRUCT<`x y`: BIGINT, z: BINARY>>>, wide {WIDE}"""
ROWS = "AS SELECT 1 AS id, 'north' AS region UNION ALL SELECT 2, 'south'"
SKIP = f"'{SKIP_MARKER}' = 'true'"

SALES = [
    f"""CREATE TABLE root_delta USING delta PARTITIONED BY (region) COMMENT 'Orders'
        TBLPROPERTIES ('team' = 'a, b=c') {ROWS}""",
    f"CREATE TABLE root_parquet USING parquet TBLPROPERTIES ('team' = 'a, b=c') {ROWS}",
    "CREATE TABLE by_length USING parquet PARTITIONED BY (length) AS SELECT 1 AS id, 7 AS length",
    "CREATE TABLE empty (id INT) USING parquet",
    f"CREATE TABLE parquet USING parquet PARTITIONED BY (region) LOCATION 's3://acme/sales/parquet' {ROWS}",
    "CREATE TABLE csv (id INT) USING csv OPTIONS (header 'true', sep ';') LOCATION 's3a://acme/sales/csv'",
    "CREATE TABLE json (id INT) USING json LOCATION 'abfss://raw@acme.dfs.core.windows.net/json'",
    "CREATE TABLE orc (id INT) USING orc LOCATION 'gs://acme/orc'",
    "CREATE TABLE text (line STRING) USING text LOCATION 'dbfs:/mnt/acme/text'",
    """CREATE EXTERNAL TABLE serde_orc (id INT) PARTITIONED BY (day DATE) STORED AS ORC
        LOCATION 's3://acme/sales/serde_orc'""",
    """CREATE EXTERNAL TABLE serde_text (id INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY '|'
        STORED AS TEXTFILE LOCATION 's3://acme/sales/serde_text'""",
    "INSERT INTO serde_text VALUES (12345)",
    "CREATE TABLE images USING binaryFile LOCATION 's3://acme/sales/größe 100%'",
    "CREATE TABLE dataset (id INT) USING csv LOCATION 'dbfs:/databricks-datasets/acme'",
    f"CREATE TABLE wasbs USING json LOCATION 'wasbs://old@acme.blob.core.windows.net/t' {ROWS}",
    f"CREATE TABLE adl USING json LOCATION 'adl://acme.azuredatalakestore.net/t' {ROWS}",
    f"""CREATE TABLE bucketed USING parquet CLUSTERED BY (id) SORTED BY (region) INTO 4 BUCKETS
        LOCATION 's3://acme/sales/bucketed' {ROWS}""",
    """CREATE TABLE jdbc USING jdbc
        OPTIONS (url 'jdbc:derby:memory:crm;create=true', dbtable 'SYSIBM.SYSDUMMY1')""",
    "CREATE VIEW recent (number, area) COMMENT 'New' AS SELECT id, region FROM root_parquet WHERE id > 1",
    "CREATE FUNCTION net(gross DOUBLE, rate DOUBLE) RETURNS DOUBLE COMMENT 'Less tax' RETURN gross / rate",
    "CREATE FUNCTION above(low INT) RETURNS TABLE (id INT) RETURN SELECT id FROM root_parquet WHERE id > low",
    "CREATE FUNCTION shout AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper'",
    "GRANT USAGE ON CATALOG hive_metastore TO users",
    "GRANT SELECT ON ANY FILE TO loaders",
    "GRANT SELECT ON ANONYMOUS FUNCTION TO coders",
    "GRANT USAGE, CREATE ON SCHEMA acme_sales TO engineers",
    "GRANT SELECT, MODIFY ON TABLE root_delta TO analysts",
    "ALTER TABLE root_delta OWNER TO `ann@example.com`",
    "GRANT SELECT ON VIEW recent TO analysts",
    "GRANT SELECT ON FUNCTION net TO analysts",
]
ODD = [
    f"CREATE TABLE parquet ({ODD_COLUMNS}) USING parquet",
    f"""CREATE TABLE delta ({ODD_COLUMNS}) USING delta LOCATION 's3://acme/odd/delta'
        TBLPROPERTIES ('delta.columnMapping.mode' = 'name', {SKIP}, 'upgraded_to' = 'gone.odd.delta')""",
    f"CREATE TABLE wide_impostor (wide {WIDE}) USING parquet COMMENT 'x\nLocation: s3://fake'",
    "CREATE TABLE unnamed (`` INT, id INT) USING json",
    f"CREATE TABLE marked (id INT) USING parquet COMMENT 'Old' TBLPROPERTIES ('a' = 'b', {SKIP})",
    "CREATE TABLE denied (id INT) USING parquet",
    "DENY SELECT ON TABLE denied TO interns",
    "CREATE VIEW commas AS SELECT 1 AS `a, b`, 2 AS c",
]


def build(estate):
    estate.warehouse.add_mount(estate.tag, estate.own("s3a://acme/mounted"), estate.user.name)
    estate.set(
        "--cluster", estate.warehouse.add_cluster(user=estate.user.name, data_security_mode="SINGLE_USER")
    )
    for url in ("s3://acme", "gs://acme", "abfss://raw@acme.dfs.core.windows.net"):
        estate.cover(url)
    estate.add_schema("acme_sales", "COMMENT 'Sales' WITH DBPROPERTIES ('team' = 'a, b', 'tier' = '1')")
    estate.add_schema("acme_odd")
    estate.add_schema("acme_lake", "LOCATION 's3://acme/lake'")
    estate.add_schema("acme_old", f"WITH DBPROPERTIES ({SKIP})")
    images = estate.folder("s3://acme/sales/größe 100%")
    images.mkdir(parents=True)
    (images / "logo.png").write_bytes(b"12345678")
    estate.sql(*SALES)
    estate.sql(*ODD, schema="acme_odd")
    estate.sql(
        f"CREATE TABLE acme_lake.managed USING parquet {ROWS}",
        "CREATE TABLE acme_old.notes (id INT) USING parquet",
        "CREATE VIEW acme_lake.elsewhere AS SELECT * FROM root_parquet",
    )
