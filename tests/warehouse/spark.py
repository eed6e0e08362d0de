"""One local Spark with a Hive metastore, Delta and Iceberg, tuned for small tables."""

import json
import os
import re
import shutil
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from py4j.java_gateway import JavaObject
from py4j.protocol import Py4JJavaError
from pyspark import SparkConf, SparkContext
from pyspark.errors.exceptions.captured import CapturedException
from pyspark.sql import SparkSession
from pyspark.sql.types import DataType, StringType

from warehouse import file_systems
from warehouse.errors import SqlError, rejected
from warehouse.result import Column, Result
from warehouse.sql.tokens import quote_name

Value = TypeVar("Value")

DATABASE = "unity"
HIVE_CATALOG, ICEBERG_CATALOG = "spark_catalog", "iceberg_catalog"
# Rooted at "/", so that any folder is a table whose name is its path.
PATH_CATALOG = "iceberg_paths"
JAR_SUMS = Path(__file__).with_name("jars.txt")
# It would count characters of the rewritten statement.
POSITION = re.compile(r"; line \d+ pos \d+$")

JVM_OPTIONS = (
    "-Xms2g",
    "-Xmn1g",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:ReservedCodeCacheSize=256m",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-Djava.net.preferIPv4Stack=true",
    # Without its native library, Hadoop runs chmod for each file that it writes.
    *(["-Djdk.lang.Process.launchMechanism=VFORK"] if sys.platform == "linux" else []),
    "-Duser.timezone=UTC",
    f"-Dlog4j2.configurationFile={Path(__file__).with_name('log4j2.properties').as_uri()}",
)
ENGINES = {
    "spark.master": "local[4]",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.memory": "3g",
    "spark.hadoop.javax.jdo.option.ConnectionURL": "jdbc:derby:memory:metastore;create=true",
    "spark.sql.catalogImplementation": "hive",
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    f"spark.sql.catalog.{HIVE_CATALOG}": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    f"spark.sql.catalog.{ICEBERG_CATALOG}": "org.apache.iceberg.spark.SparkCatalog",
    f"spark.sql.catalog.{ICEBERG_CATALOG}.type": "hadoop",
    f"spark.sql.catalog.{ICEBERG_CATALOG}.cache-enabled": "false",
    f"spark.sql.catalog.{PATH_CATALOG}": "org.apache.iceberg.spark.SparkCatalog",
    f"spark.sql.catalog.{PATH_CATALOG}.type": "hadoop",
    f"spark.sql.catalog.{PATH_CATALOG}.cache-enabled": "false",
    f"spark.sql.catalog.{PATH_CATALOG}.warehouse": "file:/.",
}
# These change the whole JVM, so the warehouse goes without them, and tests/engines starts a Spark of its own.
HUDI = {
    "spark.serializer": "org.apache.spark.serializer.KryoSerializer",
    "spark.kryo.registrator": "org.apache.spark.HoodieSparkKryoRegistrar",
    "spark.sql.catalogImplementation": "in-memory",
    "spark.sql.extensions": ENGINES["spark.sql.extensions"]
    + ",org.apache.spark.sql.hudi.HoodieSparkSessionExtension"
    + ",org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
}
LIKE_DATABRICKS = {
    "spark.sql.ansi.enabled": "true",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.sources.default": "delta",
    "spark.sql.legacy.createHiveTableByDefault": "false",
    "spark.sql.warehouse.dir": "dbfs:/user/hive/warehouse",
    "spark.hadoop.hive.exec.dynamic.partition.mode": "nonstrict",
    "spark.hadoop.hive.warehouse.subdir.inherit.perms": "false",
    # Unity Catalog finds a Parquet table's partitions by listing its folder.
    "spark.sql.hive.manageFilesourcePartitions": "false",
    "spark.sql.filesourceTableRelationCacheSize": "0",
    "spark.databricks.delta.convert.useCatalogPartitions": "false",
}
HIVE_SESSION = {
    "spark.sql.hive.manageFilesourcePartitions": "true",
    "spark.databricks.delta.convert.useCatalogPartitions": "true",
    "spark.sql.maxPlanStringLength": "1000000",
    "fs.defaultFS": "dbfs:/",
}
LOW_LATENCY = {
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.ui.retainedJobs": "10",
    "spark.ui.retainedStages": "10",
    "spark.sql.ui.retainedExecutions": "10",
    "spark.sql.ui.explainMode": "simple",
    "spark.default.parallelism": "1",
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.sources.parallelPartitionDiscovery.threshold": "100000",
    "spark.sql.sources.parallelPartitionDiscovery.parallelism": "1",
    "spark.sql.maxPlanStringLength": "200",
    "spark.locality.wait": "0",
    "spark.delta.logStore.file.impl": "io.delta.storage.LocalLogStore",
    "spark.databricks.delta.snapshotCache.storageLevel": "MEMORY_ONLY",
    "spark.databricks.delta.snapshotPartitions": "1",
    "spark.databricks.delta.merge.materializeSource": "none",
    "spark.broadcast.compress": "false",
    "spark.shuffle.compress": "false",
}
TYPE_NAMES = {"integer": "INT", "void": "NULL", "timestamp_ntz": "TIMESTAMP", "varchar": "STRING"}
AS_TEXT = {
    "array": "to_json({})",
    "map": "to_json({})",
    "struct": "to_json({})",
    "binary": r"replace(base64({}), '\r\n')",
    "timestamp": "date_format({}, \"yyyy-MM-dd'T'HH:mm:ss.SSSXXX\")",
    "timestamp_ntz": "date_format({}, \"yyyy-MM-dd'T'HH:mm:ss.SSS\")",
}


class MissingToolError(Exception):
    pass


def cached_jars(pins: list[str], folder_name: str, script: str) -> list[Path]:
    """The jars of a list's lines, in the folder of the cache that `script` fetches them into."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = cache / "lakeshift" / folder_name
    jars = [folder / line.rpartition("/")[2] for line in pins]
    if missing := [jar.name for jar in jars if not jar.is_file()]:
        raise MissingToolError(f"{folder} lacks {', '.join(missing)}. {script} fetches them.")
    return jars


def find_jars(with_hudi: bool) -> list[Path]:
    pins = [line for line in JAR_SUMS.read_text().splitlines() if with_hudi or "/hudi/" not in line]
    return cached_jars(pins, "jars", "scripts/warehouse")


def require_java() -> None:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which(Path(home, "bin", "java") if home else "java"):
        raise MissingToolError("Spark needs Java 17, and there is no java. scripts/warehouse installs it.")


class Spark:
    def __init__(self, folder: Path, with_hudi: bool = False, settings: dict = LIKE_DATABRICKS) -> None:
        """A setting of None restores Spark's default."""
        require_java()
        classes = folder / "classes"
        classes.mkdir()
        places = file_systems.options(folder / "storage") | {
            "spark.driver.extraClassPath": os.pathsep.join(map(str, [*find_jars(with_hudi), classes])),
            "spark.driver.extraJavaOptions": " ".join(
                (*JVM_OPTIONS, f'"-Dderby.system.home={folder}"', f'"-Djava.io.tmpdir={folder}"')
            ),
            "spark.hadoop.hive.exec.scratchdir": str(folder / "scratch"),
            f"spark.sql.catalog.{ICEBERG_CATALOG}.warehouse": f"file:{folder}/managed",
        }
        for name in ("SPARK_HOME", "SPARK_CONF_DIR", "SPARK_REMOTE", "HADOOP_CONF_DIR"):
            os.environ.pop(name, None)
        os.environ.update(
            SPARK_LOCAL_IP="127.0.0.1",
            PYSPARK_PYTHON=sys.executable,
            PYSPARK_DRIVER_PYTHON=sys.executable,
            AWS_EC2_METADATA_DISABLED="true",
            # The JVM encodes file names by the locale.
            LC_ALL="en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
        )
        options = ENGINES | LOW_LATENCY | places | (HUDI if with_hudi else {}) | settings
        options = {key: value for key, value in options.items() if value is not None}
        # The file system's class must exist before the session does.
        SparkContext._ensure_initialized(conf=SparkConf().setAll(options.items()))
        file_systems.compile_into(SparkContext._jvm, classes)
        self.session = SparkSession.builder.config(map=options).getOrCreate()
        self.jvm, self.java_session = self.session._jvm, self.session._jsparkSession
        self._mapper = self.jvm.org.apache.spark.sql.delta.util.JsonUtils.mapper()
        # Each Python thread has its own JVM thread and connection, so a few are kept and reused.
        self._threads = ThreadPoolExecutor(16)
        self.managed_root = f"file:{folder}/managed/{DATABASE}.db"
        self.session.sql(f"CREATE DATABASE {DATABASE} LOCATION '{self.managed_root}'")
        self.external_catalog = self.java_session.sharedState().externalCatalog()
        self.hive_session = lru_cache(maxsize=32)(self._new_hive_session)

    def call(self, work: Callable[[], Value], job_group: str = "catalog") -> Value:
        """Runs work that uses Spark, so that `cancel` can stop its jobs."""

        def run() -> Value:
            self.session.sparkContext.setJobGroup(job_group, job_group, interruptOnCancel=True)
            try:
                return work()
            except CapturedException as error:
                raise self._translate(error._origin) from error
            except Py4JJavaError as error:
                raise self._translate(error.java_exception) from error

        return self._threads.submit(run).result()

    def cancel(self, job_group: str) -> None:
        self.session.sparkContext.cancelJobGroup(job_group)

    def running_jobs(self) -> int:
        return len(self.session.sparkContext.statusTracker().getActiveJobsIds())

    def local_path(self, url: str) -> Path:
        """As in Hadoop, a percent sign in a URL is an ordinary character."""
        if url.partition(":")[0] in file_systems.SCHEMES:
            path = self.jvm.org.apache.hadoop.fs.Path(url)
            file_system = path.getFileSystem(self.session._jsc.hadoopConfiguration())
            return Path(file_system.pathToFile(path).getPath())
        if not url.removeprefix("file:").startswith("/"):
            raise rejected("NO_PARENT_EXTERNAL_LOCATION_FOR_PATH", f"No external location covers '{url}'.")
        return Path("/", url.removeprefix("file:").lstrip("/"))

    def sql(self, text: str, session: SparkSession | None = None) -> Result:
        frame = (session or self.session).sql(text)
        fields = frame.schema.fields
        if not fields:
            return Result()
        if any(field.dataType != StringType() for field in fields):
            names = [f"c{position}" for position in range(len(fields))]
            casts = [AS_TEXT.get(field.dataType.typeName(), "string({})") for field in fields]
            frame = frame.toDF(*names).selectExpr(*map(str.format, casts, names))
        columns = [
            Column(field.name, type_name(field.dataType), type_text(field.dataType)) for field in fields
        ]
        return Result(columns, [list(row) for row in frame.collect()])

    def to_python(self, value: JavaObject) -> Any:
        """Copies a Scala or Java value in one call, where walking it would take one for each member."""
        return json.loads(self._mapper.writeValueAsString(value))

    def stop(self) -> None:
        """Nothing in the JVM outlives the server, so there is nothing to shut down gently."""
        process = SparkContext._gateway.proc
        process.kill()
        process.wait()

    def _new_hive_session(self, schema: str) -> SparkSession:
        """The current schema belongs to a session, and statements run side by side."""
        session = self.session.newSession()
        for key, value in HIVE_SESSION.items():
            session.conf.set(key, value)
        session.sql(f"USE {quote_name([schema])}")
        return session

    def _translate(self, exception: JavaObject) -> SqlError:
        """Picks the innermost cause that has an error class, and leaves out its plan and stack."""
        is_instance = self.jvm.py4j.reflection.TypeUtil.isInstanceOf
        error = None
        while exception is not None:
            analysis = is_instance("org.apache.spark.sql.AnalysisException", exception)
            message = (exception.getSimpleMessage() if analysis else exception.getMessage()) or str(exception)
            if error is None or message.startswith("["):
                has_state = is_instance("org.apache.spark.SparkThrowable", exception)
                error = SqlError(
                    POSITION.sub("", message), (has_state and exception.getSqlState()) or "42000"
                )
            exception = exception.getCause()
        return error


def type_name(data_type: DataType) -> str:
    name = data_type.typeName()
    return "INTERVAL" if "interval" in name else TYPE_NAMES.get(name, name.upper())


def type_text(data_type: DataType) -> str:
    """The type as SQL, with its fields' names quoted where they need it."""
    java_type = SparkContext._jvm.org.apache.spark.sql.types.DataType.fromJson
    if data_type.typeName() in ("array", "map", "struct"):
        return java_type(data_type.json()).sql()
    return data_type.simpleString().upper()
