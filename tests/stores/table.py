"""A table in an object store, which each format's own library reads and, if it can, writes there."""

import random
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path

from deltalake import DeltaTable, QueryBuilder
from hudi import HudiTable
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.table import StaticTable

from stores.buckets import Bucket, Container
from support.cli import Convertible
from support.hudi_by_hand import append_hudi
from support.readers import DeltaReader, HudiReader, IcebergReader, ParquetReader, records
from support.samples import rows_of
from support.table import assert_problem
from support.writers import append_delta, append_parquet, iceberg_schema, identity, partition_spec, write_file
from workspace.support import Machine

MARKERS = {
    "delta": "_delta_log/*.json",
    "iceberg": "metadata/*.metadata.json",
    "hudi": ".hoodie/hoodie.properties",
}


class StoredDelta(DeltaReader):
    def __init__(self, table):
        stored = DeltaTable(table.url, storage_options=table.bucket.storage_options)
        self.query = QueryBuilder().register("t", stored)
        self.schema = self._run("select * from t limit 0").schema


class StoredIceberg(IcebergReader):
    def __init__(self, table):
        is_hinted = table.names("metadata/version-hint.text")
        start = table.url if is_hinted else f"{table.url}/{max(table.names(MARKERS['iceberg']))}"
        self.table = StaticTable.from_metadata(start, table.bucket.iceberg_properties)


class StoredHudi(HudiReader):
    def __init__(self, table):
        self.table = HudiTable(table.url, table.bucket.storage_options)


READERS = {"delta": StoredDelta, "iceberg": StoredIceberg, "hudi": StoredHudi}


@dataclass
class StoredTable(Convertible):
    lakeshift: Machine
    bucket: Bucket | Container
    prefix: str = "sales/orders"

    @property
    def url(self):
        return f"{self.bucket.url}/{self.prefix}"

    argument = url

    def on(self, machine):
        return replace(self, lakeshift=machine)

    def at(self, prefix):
        return replace(self, prefix=prefix)

    def names(self, pattern="*"):
        names = [key.removeprefix(f"{self.prefix}/") for key in self.bucket.keys(f"{self.prefix}/")]
        return [name for name in names if fnmatch(name, pattern)]

    def get(self, name):
        return self.bucket.get(f"{self.prefix}/{name}")

    def put(self, name, content):
        self.bucket.put(f"{self.prefix}/{name}", content)

    @contextmanager
    def uploading(self):
        """A local folder, whose files are then added to the table."""
        with tempfile.TemporaryDirectory() as name:
            yield (folder := Path(name))
            for path in filter(Path.is_file, folder.rglob("*")):
                self.put(path.relative_to(folder).as_posix(), path.read_bytes())

    def write(self, table_format, rows, partition_by=()):
        """Creates the table. For Delta and Parquet, it also appends."""
        if table_format == "delta":
            append_delta(self.url, rows, partition_by, storage_options=self.bucket.storage_options)
        elif table_format == "iceberg":
            catalog = SqlCatalog("tests", uri="sqlite://", **self.bucket.iceberg_properties)
            catalog.create_namespace("lake")
            schema = iceberg_schema(rows)
            spec = partition_spec(schema, identity(*partition_by))
            catalog.create_table("lake.t", schema, self.url, spec).append(rows)
        else:
            with self.uploading() as folder:
                {"hudi": append_hudi, "parquet": append_parquet}[table_format](folder, rows, partition_by)
        return self

    def write_large(self):
        """One Parquet file of 20 MB that does not compress. Returns its rows."""
        noise = random.Random(7)
        rows = rows_of(region=["north"] * 200, blob=[noise.randbytes(100_000) for _ in range(200)])
        with self.uploading() as folder:
            write_file(folder / "large.parquet", rows, row_group_size=50, write_statistics=False)
        return rows

    def formats(self):
        return {name for name, marker in MARKERS.items() if self.names(marker)} or {"parquet"}

    @contextmanager
    def reader(self, table_format, schema):
        if table_format != "parquet":
            yield READERS[table_format](self)
            return
        # DuckDB would download an extension to reach a store.
        with tempfile.TemporaryDirectory() as folder:
            for name in self.names("*[!/]"):
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_bytes(self.get(name))
            yield ParquetReader(Path(folder), schema)

    def assert_reads(self, table_format, rows):
        """In a full scan, and in each region alone."""
        with self.reader(table_format, rows.schema) as reader:
            assert records(reader.read()) == records(rows)
            for region in set(rows["region"].to_pylist()):
                wanted = [row["id"] for row in records(rows) if row["region"] == region]
                assert sorted(reader.ids_where("region", "=", region)) == wanted, region

    def assert_is(self, table_format, rows):
        assert self.formats() == {table_format}
        self.assert_reads(table_format, rows)

    @contextmanager
    def unchanged(self):
        """Covers the whole bucket."""
        before = self.bucket.contents()
        yield
        assert self.bucket.contents() == before

    @contextmanager
    def converted(self, to, rows, *options):
        """Inside the block, `to`'s own reader sees `rows`. After it, undo must restore every byte."""
        with self.unchanged():
            answer = self.convert(to, *options)
            self.assert_is(to, rows)
            assert answer.result["verification"]["rows"] == rows.num_rows
            assert not self.names(".lakeshift/lock")
            yield answer.result
            self.lakeshift.undo(answer.operation).expect(0)

    def assert_carried(self, to, rows, *options):
        with self.converted(to, rows, *options) as result:
            return result

    def assert_untouched(self, to, *options, code, naming=()):
        with self.unchanged():
            answer = self.attempt(to, *options).expect(1)
        assert_problem(answer.result, code, naming)
        return answer
