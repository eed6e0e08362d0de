"""Spark with Delta, Iceberg and Hudi, whose catalog is the metastore."""

import os
import secrets
import threading
from contextlib import contextmanager
from pathlib import Path

from engines import spark as engines
from warehouse.spark import DATABASE, Spark


def settings(metastore):
    """Spark's own defaults hold otherwise, not those of Databricks."""
    return {
        "spark.sql.catalogImplementation": "hive",
        "spark.sql.warehouse.dir": f"file:{metastore['warehouse']}",
        "spark.sql.session.timeZone": "UTC",
        "spark.hadoop.hive.metastore.uris": metastore["uri"],
        "spark.hadoop.hive.exec.dynamic.partition.mode": "nonstrict",
        "spark.hadoop.fs.folder.root": metastore["storage"],
        # Each call chooses its own.
        "spark.sql.catalog.spark_catalog": None,
        "spark.sql.catalog.spark_catalog.type": "hive",
        "spark.sql.catalog.spark_catalog.uri": metastore["uri"],
        "spark.sql.catalog.spark_catalog.cache-enabled": "false",
        # Hudi would otherwise try Hive's usual ports.
        "hoodie.datasource.hive_sync.mode": "hms",
        "hoodie.datasource.hive_sync.metastore.uris": metastore["uri"],
    }


@contextmanager
def running(folder, metastore):
    os.environ["HUDI_CONF_DIR"] = str(Path(engines.__file__).parent)
    spark = Spark(folder, with_hudi=True, settings=settings(metastore))
    try:
        # Only the test warehouse needs it.
        spark.session.sql(f"DROP DATABASE {DATABASE}")
        key = secrets.token_hex()
        engines.Manager.register("engine", lambda: engines.Engine(spark))
        server = engines.Manager(("127.0.0.1", 0), key.encode()).get_server()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield {"port": server.address[1], "key": key}
    finally:
        spark.stop()
