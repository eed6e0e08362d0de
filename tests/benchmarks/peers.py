"""What the other tools take for the same table. None is charged for starting or importing."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow.parquet as pq
from deltalake import Field, Schema, convert_to_deltalake
from pyiceberg.catalog.sql import SqlCatalog
from pyspark.sql import SparkSession

from benchmarks.measure import expect, timed
from benchmarks.tables import PARTITION_COLUMN, ROWS_PER_FILE, back_to_parquet, data_files
from warehouse.spark import find_jars

EXTENSIONS = [
    "io.delta.sql.DeltaSparkSessionExtension",
    "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
]


def deltalake_converts(folder: Path) -> float:
    """It leaves the folder as it was."""
    partitions = Schema([Field(PARTITION_COLUMN, "date")])
    seconds = timed(lambda: convert_to_deltalake(folder, partition_by=partitions, partition_strategy="hive"))
    back_to_parquet(folder)
    return seconds


def pyiceberg_adds_files(folder: Path, scratch: Path) -> float:
    """Into a table without partitions: pyiceberg cannot take their values from folder names."""
    catalog = SqlCatalog("bench", uri=f"sqlite:///{scratch}/pyiceberg.db", warehouse=scratch.as_uri())
    catalog.create_namespace("bench")
    files = data_files(folder)
    table = catalog.create_table("bench.orders", pq.read_schema(files[0]))
    return timed(lambda: table.add_files([f"file://{file}" for file in files]))


@contextmanager
def default_spark(scratch: Path) -> Iterator[SparkSession]:
    """Spark as it comes: the test warehouse's is tuned for tiny tables, and would be slower here."""
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {
        "spark.driver.extraClassPath": os.pathsep.join(map(str, find_jars(with_hudi=False))),
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": "4g",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "ERROR",
        "spark.sql.extensions": ",".join(EXTENSIONS),
        "spark.sql.warehouse.dir": str(scratch / "spark"),
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.sql.catalog.iceberg": "org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.iceberg.type": "hadoop",
        "spark.sql.catalog.iceberg.warehouse": str(scratch / "warehouse"),
    }
    spark = SparkSession.builder.master("local[*]").config(map=settings).getOrCreate()
    try:
        yield spark
    finally:
        spark.stop()


def spark_adds_files(spark: SparkSession, folder: Path) -> float:
    """Iceberg's own procedure. It leaves the folder as Iceberg."""
    name, files = f"iceberg.bench.{folder.name}", data_files(folder)
    columns = f"SELECT *, current_date() AS {PARTITION_COLUMN} FROM parquet.`{files[0]}` LIMIT 0"
    spark.sql(f"CREATE TABLE {name} USING iceberg PARTITIONED BY ({PARTITION_COLUMN}) AS {columns}")
    arguments = f"table => '{name}', source_table => '`parquet`.`{folder}`', parallelism => {os.cpu_count()}"
    call = f"CALL iceberg.system.add_files({arguments})"
    seconds = timed(lambda: spark.sql(call).collect())
    expect(spark.table(name).count(), len(files) * ROWS_PER_FILE, "Spark's count of Iceberg rows")
    # The procedure would take metadata in the folder for a partition, so it is moved in afterwards.
    warehouse = Path(spark.conf.get("spark.sql.catalog.iceberg.warehouse"))
    (warehouse / "bench" / folder.name / "metadata").rename(folder / "metadata")
    return seconds


def spark_converts_to_delta(spark: SparkSession, folder: Path) -> float:
    """Delta's own statement. It leaves the folder as Delta."""
    statement = f"CONVERT TO DELTA parquet.`{folder}` PARTITIONED BY ({PARTITION_COLUMN} DATE)"
    seconds = timed(lambda: spark.sql(statement).collect())
    rows = spark.read.format("delta").load(str(folder)).count()
    expect(rows, len(data_files(folder)) * ROWS_PER_FILE, "Spark's count of Delta rows")
    return seconds
