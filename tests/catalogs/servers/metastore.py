"""The Hive Metastore 2.3 of pyspark's jars, with its database in memory."""

from contextlib import contextmanager
from xml.sax.saxutils import escape

from hive_metastore.ttypes import Database, FieldSchema, Partition, SerDeInfo, StorageDescriptor, Table

from catalogs.metastore import Metastore
from catalogs.servers import java
from warehouse import file_systems

SETTINGS = {
    "javax.jdo.option.ConnectionURL": "jdbc:derby:memory:metastore;create=true",
    "hive.metastore.schema.verification": "false",
    "datanucleus.schema.autoCreateAll": "true",
    # Hadoop would run ls and chmod for each folder.
    "hive.warehouse.subdir.inherit.perms": "false",
}


@contextmanager
def running(folder, storage):
    """Gives the address as soon as the port is open. `storage` holds what s3:// and its like name."""
    storage_settings = {
        key.removeprefix("spark.hadoop."): value
        for key, value in file_systems.options(storage).items()
        if key.startswith("spark.hadoop.fs.")
    }
    warehouse = folder / "warehouse"
    settings = SETTINGS | storage_settings | {"hive.metastore.warehouse.dir": f"file:{warehouse}"}
    properties = "".join(
        f"<property><name>{key}</name><value>{escape(value)}</value></property>"
        for key, value in settings.items()
    )
    (folder / "hive-site.xml").write_text(f"<configuration>{properties}</configuration>")
    with java.serving("LoopbackMetastore", [folder, java.SPARK_JARS / "*"], folder) as port:
        yield {"uri": f"thrift://127.0.0.1:{port}", "warehouse": str(warehouse), "storage": str(storage)}


def wait_for(address):
    """Hive creates its own tables on first use, which is not safe once clients work side by side."""
    name = "first_use"
    descriptor = StorageDescriptor([FieldSchema("id", "int")], serdeInfo=SerDeInfo())
    with Metastore(**address).connect() as client:
        client.create_database(Database(name))
        client.create_table(Table(name, name, sd=descriptor, partitionKeys=[FieldSchema("part", "int")]))
        client.add_partition(Partition(["1"], name, name, sd=descriptor))
        client.drop_database(name, deleteData=True, cascade=True)
