"""A table in a folder, which Spark with its format's own library writes and reads."""

import uuid
from dataclasses import dataclass, field
from pathlib import Path

from engines.spark import Engine
from interop.support.cli import Convertible, Lakeshift
from warehouse.sql.tokens import quote_name

FORMATS = ["delta", "iceberg", "hudi", "parquet"]
FEATURES = {
    "delta": {"delta.enableDeletionVectors": "true", "delta.columnMapping.mode": "name"},
    "iceberg": {"write.delete.mode": "merge-on-read", "write.update.mode": "merge-on-read"},
    "hudi": {"primaryKey": "id"},
}
HUDI_CATALOG = {"spark.sql.catalog.spark_catalog": "org.apache.spark.sql.hudi.catalog.HoodieCatalog"}
HUDI_VERSION = "hoodie.write.table.version"
OPERATION = "hoodie.datasource.write.operation"
# Hudi's metadata table triples the time of a write, so it is kept for the tests that are about it.
NO_METADATA_TABLE = {"hoodie.metadata.enable": "false"}


def as_sql(properties):
    return ", ".join(f"'{key}' = '{value}'" for key, value in properties.items())


def new_name():
    return f"t{uuid.uuid4().hex}"


@dataclass
class SparkTable(Convertible):
    lakeshift: Lakeshift
    engine: Engine
    path: Path
    format: str = ""
    # Hudi's SQL reaches a table only through the catalog.
    name: str = field(default_factory=new_name)
    # What Lakeshift showed for a Hudi target.
    writer_options: dict = field(default_factory=dict)
    # What the test adds to each of Hudi's reads and writes.
    hudi_settings: dict = field(default_factory=NO_METADATA_TABLE.copy)

    @property
    def argument(self):
        return self.path

    @property
    def hudi_properties(self):
        lines = (self.path / ".hoodie" / "hoodie.properties").read_text().splitlines()
        return dict(line.split("=", 1) for line in lines if not line.startswith("#"))

    @property
    def takes_only_appends(self):
        if self.format == "hudi":
            return self.hudi_properties.get("hoodie.populate.meta.fields") == "false"
        return self.format == "parquet"

    def sql(self, *statements):
        """`{t}` stands for the table. Gives the last statement's rows."""
        settings = {}
        if self.format == "hudi":
            settings = HUDI_CATALOG | self.writer_options | self.hudi_settings
            if (self.path / ".hoodie").exists():
                statements = (
                    f"CREATE TABLE IF NOT EXISTS {{t}} USING hudi LOCATION '{self.path}'",
                    *statements,
                )
        name = self._name_in(self.format)
        return self.engine.sql([text.replace("{t}", name) for text in statements], {}, settings)

    def read(self, query, through=None):
        """As `sql`, but by path alone, which leaves a Hudi table as it is, and hides its meta columns."""
        name, views = self._readable(through or self.format)
        return self.engine.sql([query.replace("{t}", name)], views, self.hudi_settings if views else {})

    def write(self, query, partitions=(), **options):
        """Appends through the DataFrame writer, with the options that Lakeshift showed."""
        name, views = self._readable(self.format) if "{t}" in query else ("", {})
        if self.format == "hudi":
            options = self.writer_options | self.hudi_settings | options
        self.engine.write(query.replace("{t}", name), views, self.format, str(self.path), partitions, options)

    def create(self, table_format, columns, clauses="", **properties):
        if table_format == "hudi":
            clauses, properties = f"{clauses} LOCATION '{self.path}'", self.hudi_settings | properties
        self.format, listed = table_format, as_sql(FEATURES[table_format] | properties)
        self.sql(f"CREATE TABLE {{t}} ({columns}) USING {table_format} {clauses} TBLPROPERTIES ({listed})")

    def create_as(self, table_format, query, partitions=(), **properties):
        if table_format == "parquet":
            self.format = table_format
            self.write(query, partitions)
            return
        described = self.engine.sql([f"DESCRIBE QUERY {query}"], {}, {})
        columns = ", ".join(f"{name} {data_type}" for name, data_type, _ in described)
        clauses = f"PARTITIONED BY ({', '.join(partitions)})" if partitions else ""
        self.create(table_format, columns, clauses, **properties)
        self.sql(f"INSERT INTO {{t}} {query}")

    def write_hudi_version(self, version):
        self.hudi_settings |= {HUDI_VERSION: version, "hoodie.write.auto.upgrade": "false"}

    def allow_changes(self):
        """Deletes then leave the files as they are, and columns can be renamed."""
        present = dict(self.sql("SHOW TBLPROPERTIES {t}"))
        if missing := {key: value for key, value in FEATURES[self.format].items() if key not in present}:
            self.sql(f"ALTER TABLE {{t}} SET TBLPROPERTIES ({as_sql(missing)})")

    def rows(self):
        return [row.asDict(recursive=True) for row in self.read("SELECT * FROM {t} ORDER BY id")]

    def answers(self, *filters, through=None):
        """The columns, every row, the rows under each filter, and what metadata alone may answer."""
        tests = ("true", *filters)
        rows = " UNION ALL ".join(f"SELECT {at}, * FROM {{t}} WHERE {test}" for at, test in enumerate(tests))
        return (
            [column[:2] for column in self.read("DESCRIBE QUERY SELECT * FROM {t}", through)],
            sorted(self.read(rows, through), key=lambda row: (row[0], row.id)),
            self.read("SELECT count(*), min(id), max(id) FROM {t}", through),
        )

    def assert_converts(self, to, *options, filters=()):
        """Spark's answers are the same in both formats. Gives the conversion's result."""
        if version := self.hudi_settings.get(HUDI_VERSION):
            assert self.hudi_properties["hoodie.table.version"] == version
        before = self.answers(*filters)
        result = self.convert(to, *options).result
        self.format, self.name = to, new_name()
        self.writer_options = result["writer_options"] if to == "hudi" else {}
        self.hudi_settings = NO_METADATA_TABLE.copy()
        assert self.answers(*filters) == before
        return result

    def assert_takes_writes(self):
        """Copies the first row. Where the format can, also updates the last and deletes the first."""
        first, *middle, last = self.rows()
        added = first | {"id": last["id"] + 1000}
        copy = self._select(first, id=f"{added['id']}L")
        if self.takes_only_appends:
            # A row that is there already must not be taken for an update.
            self.write(f"{copy} UNION ALL {self._select(last)}", self._partition_folders())
            assert self.rows() == [first, *middle, last, last, added]
        elif self.format == "hudi":
            self.write(f"{copy} UNION ALL " + self._select(last, note="concat('after ', id)"))
            self.write(self._select(first), **{OPERATION: "delete"})
            assert self.rows() == [*middle, last | {"note": f"after {last['id']}"}, added]
        else:
            renumbered = last | {"id": added["id"] + 1}
            self.sql(
                f"INSERT INTO {{t}} {copy}",
                f"UPDATE {{t}} SET id = {renumbered['id']} WHERE id = {last['id']}",
                f"DELETE FROM {{t}} WHERE id = {first['id']}",
            )
            assert self.rows() == [*middle, added, renumbered]

    def _select(self, row, **replaced):
        columns = ", ".join(f"{replaced.get(name, f'`{name}`')} AS `{name}`" for name in row)
        return f"(SELECT {columns} FROM {{t}} WHERE id = {row['id']} LIMIT 1)"

    def _partition_folders(self):
        """Plain Parquet records its partition columns nowhere else."""
        if self.format != "parquet":
            return []
        file = next(self.path.rglob("*.parquet")).relative_to(self.path)
        return [folder.partition("=")[0] for folder in file.parent.parts]

    def _name_in(self, table_format):
        if table_format == "iceberg":
            return quote_name(["iceberg_paths", *self.path.parts[1:]])
        return self.name if table_format == "hudi" else quote_name([table_format, str(self.path)])

    def _readable(self, table_format):
        if table_format == "hudi":
            return "by_path", {"by_path": (table_format, str(self.path))}
        return self._name_in(table_format), {}
