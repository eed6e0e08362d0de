"""Reaches the Hive Metastore with Thrift's generated client and with pyiceberg."""

from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from hive_metastore.ThriftHiveMetastore import Client
from pyiceberg.catalog.hive import HiveCatalog
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.transport.TSocket import TSocket
from thrift.transport.TTransport import TBufferedTransport

TIMEOUT_SECONDS = 300


@dataclass
class Metastore:
    uri: str
    # The folder of managed tables.
    warehouse: str
    # The folder that stands in for cloud storage, for the metastore and for Spark.
    storage: str

    @property
    def port(self):
        return urlsplit(self.uri).port

    @contextmanager
    def connect(self):
        socket = TSocket("127.0.0.1", self.port)
        socket.setTimeout(TIMEOUT_SECONDS * 1000)
        with closing(TBufferedTransport(socket)) as transport:
            transport.open()
            yield Client(TBinaryProtocol(transport))

    def table(self, name):
        """The raw entry of `schema.table`."""
        with self.connect() as client:
            return client.get_table(*name.split("."))

    def partitions(self, name):
        with self.connect() as client:
            return client.get_partitions(*name.split("."), -1)

    def iceberg(self):
        return HiveCatalog("hive", uri=self.uri, **{"hive.hive2-compatible": "true"})

    def bucket(self, name):
        """The folder behind s3://name."""
        return Path(self.storage, "s3", name)
