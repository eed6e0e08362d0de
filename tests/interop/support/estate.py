"""A local catalog that a test fills by hand, and the mapping files that go with it."""

import csv
import io
import json
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from support.cli import Lakeshift

CATALOG_FILE = "lakeshift-catalog.db"
SCHEMA_SQL = Path(__file__).parents[3] / "src-tauri/crates/embedded/src/catalog/schema.sql"
TABLE_HEADER = "workspace_name,catalog_name,src_schema,dst_schema,src_table,dst_table"
SCHEMA_HEADER = "Source Database,Target Catalog,Target Database"


def crlf(*lines):
    return "".join(f"{line}\r\n" for line in lines).encode()


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


@dataclass
class Estate:
    lakeshift: Lakeshift
    root: Path

    @classmethod
    def empty(cls, lakeshift, root):
        root.mkdir()
        # `demo` connects to a folder that has this file and a catalog, and adds nothing to it.
        (root / ".lakeshift-sample").touch()
        with closing(sqlite3.connect(root / CATALOG_FILE)) as db:
            db.executescript(f"pragma synchronous = off; {SCHEMA_SQL.read_text()}")
        return cls(lakeshift, root).connect()

    def connect(self):
        self.lakeshift("demo", self.root).expect(0)
        return self

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.root / CATALOG_FILE)) as db, db:
            db.execute("pragma synchronous = off")
            return db.execute(statement, values).fetchall()

    def add(self, name, location=None, *, catalog="hive_metastore", table_format="PARQUET", **definition):
        """Without a location, the table is in a bucket, which nothing reads."""
        schema, table = name.split(".", 1)
        definition = {"columns": [{"name": "id", "data_type": "int"}], **definition}
        location = location or f"s3://lake/{schema}/{table}"
        self.sql("insert or ignore into catalogs values (?)", catalog)
        row = catalog, schema, table, table_format, location, json.dumps(definition)
        self.sql("insert or replace into objects values (?, ?, ?, 'table', ?, ?, ?)", *row)

    def add_in_dbfs_root(self, name, size):
        folder = self.root / "dbfs" / name
        folder.mkdir(parents=True)
        (folder / "part-0.csv").write_bytes(b"\n" * size)
        self.add(name, f"dbfs:/{name}", table_format="CSV", is_managed=True)

    def cover(self, name, url):
        self.sql("insert into external_locations values (?, ?)", name, url)

    def crawl(self, *options):
        return self.lakeshift("crawl", *options).expect(0).json

    def rows(self, *filters):
        return {row["name"]: row for row in self.lakeshift("inventory", *filters).expect(0).json["rows"]}

    def tables(self, field):
        return {name: row[field] for name, row in self.rows("--kind", "table").items()}

    def mapping(self, *arguments):
        return self.lakeshift("mapping", *arguments)

    def attempt_import(self, *lines, options=()):
        path = self.lakeshift.home / "imported.csv"
        path.write_bytes(crlf(*lines))
        return self.mapping("import", path, *options)

    def import_lines(self, *lines):
        return self.attempt_import(*lines).expect(0).json

    def export(self, *options):
        path = self.lakeshift.home / "exported.csv"
        self.mapping("export", path, *options).expect(0)
        return path.read_bytes()
