"""Reads and writes the metastore's tables by name, through each format's own library."""

from engines.spark import Manager

CATALOGS = {
    "delta": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "iceberg": "org.apache.iceberg.spark.SparkSessionCatalog",
    "hudi": "org.apache.spark.sql.hudi.catalog.HoodieCatalog",
}
# Hudi's metadata table triples the time of a write.
QUICK_HUDI = {"hoodie.metadata.enable": "false"}


class Spark:
    def __init__(self, port, key):
        Manager.register("engine")
        manager = Manager(("127.0.0.1", port), key.encode())
        manager.connect()
        self.engine = manager.engine()

    def sql(self, *statements, through="hive", settings=()):
        """Gives the last statement's rows. Each call has a new session, which has cached no table."""
        catalog = {}
        if through not in ("hive", "parquet"):
            catalog = {"spark.sql.catalog.spark_catalog": CATALOGS[through]}
        return self.engine.sql(statements, {}, catalog | QUICK_HUDI | dict(settings))
