"""Reads a table with its format's own library: deltalake, pyiceberg, hudi-rs, or DuckDB for Parquet.

Rows are compared as Python values in the order of their `id` column, which every test table has.
"""

import json
import math
import operator
from decimal import Decimal
from functools import cache

import duckdb
import pyarrow as pa
from deltalake import DeltaTable, QueryBuilder
from hudi import HudiReadOptions, HudiTable
from pyiceberg.expressions import EqualTo, GreaterThan, IsNull, LessThan
from pyiceberg.table import StaticTable

COMPARISONS = {"=": (operator.eq, EqualTo), "<": (operator.lt, LessThan), ">": (operator.gt, GreaterThan)}
HUDI_META_COLUMNS = [
    "_hoodie_commit_time",
    "_hoodie_commit_seqno",
    "_hoodie_record_key",
    "_hoodie_partition_path",
    "_hoodie_file_name",
]


def quoted(text, mark):
    return mark + str(text).replace(mark, mark * 2) + mark


class DeltaReader:
    def __init__(self, folder, _schema=None):
        self.query = QueryBuilder().register("t", DeltaTable(folder))
        self.schema = self._run("select * from t limit 0").schema

    def read(self):
        return self._run("select * from t")

    def ids_where(self, column, sign, value):
        test = "is null" if value is None else f"{sign} {self._literal(column, value)}"
        return self._run(f"select id from t where {quoted(column, chr(34))} {test}")["id"].to_pylist()

    def _literal(self, column, value):
        kind = self.schema.field(column).type
        if isinstance(value, bytes):
            return f"X'{value.hex()}'"
        if pa.types.is_decimal(kind):
            return f"cast('{value:f}' as decimal({kind.precision}, {kind.scale}))"
        if pa.types.is_timestamp(kind):
            zone = f'Some("{kind.tz}")' if kind.tz else "None"
            return f"arrow_cast('{value.isoformat()}', 'Timestamp(Microsecond, {zone})')"
        if pa.types.is_floating(kind):
            return f"arrow_cast('{value!r}', 'Float{kind.bit_width}')"
        return str(value) if isinstance(value, int) else quoted(value, "'")

    def _run(self, sql):
        return pa.table(self.query.execute(sql).read_all())


class IcebergReader:
    def __init__(self, folder, _schema=None):
        self.table = open_iceberg(folder)

    def read(self):
        return self.table.scan().to_arrow()

    def ids_where(self, column, sign, value):
        test = IsNull(column) if value is None else COMPARISONS[sign][1](column, value)
        return self.table.scan(test).to_arrow()["id"].to_pylist()


class HudiReader:
    def __init__(self, folder, _schema=None):
        self.table = HudiTable(str(folder))

    def read(self):
        rows = self.read_with_meta_columns()
        return rows.drop_columns([name for name in HUDI_META_COLUMNS if name in rows.column_names])

    def read_with_meta_columns(self, *filters):
        batches = self.table.read(HudiReadOptions(list(filters)))
        parts = [pa.table(batch) for batch in batches if batch.num_rows]
        empty = [] if parts else [self.table.get_schema().empty_table()]
        return pa.concat_tables(parts + empty, promote_options="permissive")

    def ids_where(self, column, sign, value):
        if value is None or isinstance(value, bytes):  # Its filters take only text.
            rows = self.read().select([column, "id"]).to_pylist()
            return [row["id"] for row in rows if matches(row[column], sign, value)]
        text = f"{value:f}" if isinstance(value, Decimal) else str(value)
        return self.read_with_meta_columns((column, sign, text))["id"].to_pylist()


class ParquetReader:
    """Takes every `*.parquet` below the folder, hidden or not, as a careless reader would."""

    def __init__(self, folder, schema):
        keys = {path.name.split("=")[0] for path in folder.rglob("*=*") if ".lakeshift" not in path.parts}
        self.connection = duckdb_connection()
        empty = self.connection.from_arrow(schema.empty_table())
        types = {
            name: str(kind) for name, kind in zip(empty.columns, empty.types, strict=True) if name in keys
        }
        hive = f"hive_partitioning = true, hive_types = {types}" if types else "hive_partitioning = false"
        self.source = (
            f"read_parquet({quoted(folder / '**/*.parquet', chr(39))}, union_by_name = true, {hive})"
        )

    def read(self):
        return self.connection.sql(f"from {self.source}").to_arrow_table()

    def ids_where(self, column, sign, value):
        test, values = ("is null", []) if value is None else (f"{sign} ?", [value])
        sql = f"select id from {self.source} where {quoted(column, chr(34))} {test}"
        return [row[0] for row in self.connection.execute(sql, values).fetchall()]


READERS = {"delta": DeltaReader, "iceberg": IcebergReader, "hudi": HudiReader, "parquet": ParquetReader}


@cache
def duckdb_connection():
    connection = duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1})
    connection.execute("set TimeZone = 'UTC'")
    # Tests reuse a path for different bytes within one clock tick.
    connection.execute("set enable_external_file_cache = false")
    return connection


def iceberg_metadata_file(folder):
    hint = folder / "metadata" / "version-hint.text"
    if hint.exists():
        return folder / "metadata" / f"v{hint.read_text()}.metadata.json"
    return max(folder.glob("metadata/*.metadata.json"))


def open_iceberg(folder):
    # Given the folder, pyiceberg finds the table through its version hint, as a user's would.
    hinted = (folder / "metadata" / "version-hint.text").exists()
    return StaticTable.from_metadata(str(folder if hinted else iceberg_metadata_file(folder)))


def iceberg_files(folder):
    return [task.file for task in open_iceberg(folder).scan().plan_files()]


def delta_actions(folder, kind):
    commits = sorted(folder.glob("_delta_log/*.json"))
    actions = [json.loads(line) for commit in commits for line in commit.read_bytes().splitlines()]
    return [action[kind] for action in actions if kind in action]


def hudi_properties(folder):
    lines = (folder / ".hoodie/hoodie.properties").read_text("ascii").splitlines()
    return dict(line.replace("\\:", ":").split("=", 1) for line in lines)


def hudi_commit(folder):
    """The instant and the contents of the newest commit."""
    newest = max(folder.glob(".hoodie/*.commit"))
    return newest.stem, json.loads(newest.read_text())


def live_formats(folder):
    markers = {
        "delta": "_delta_log/*.json",
        "iceberg": "metadata/*.metadata.json",
        "hudi": ".hoodie/hoodie.properties",
    }
    return {name for name, marker in markers.items() if any(folder.glob(marker))} or {"parquet"}


def comparable(value):
    if isinstance(value, float):
        return repr(value)  # NaN equals itself, and -0.0 differs from 0.0.
    if isinstance(value, dict):
        return {name: comparable(member) for name, member in value.items()}
    if isinstance(value, list | tuple):
        return [comparable(item) for item in value]
    return value


def records(rows):
    return sorted(comparable(rows.to_pylist()), key=lambda row: row["id"])


def filters_for(values):
    """Asks for each end of the range and the values between, where a wrong bound would drop a row."""
    if any(isinstance(value, float) and math.isnan(value) for value in values):
        return []  # The readers disagree on how NaN compares.
    present = sorted({value for value in values if value is not None})
    probes = present if len(present) <= 8 else [present[0], present[len(present) // 2], present[-1]]
    filters = [("=", value) for value in probes] + [("=", None)] * (None in values)
    if len(present) > 1 and not isinstance(present[0], bool | float):
        filters += [(">", present[-2]), ("<", present[1])]
    return filters


def assert_reads(folder, table_format, rows):
    """The reader sees exactly `rows`, in a full scan and under filters on each plain column."""
    reader = READERS[table_format](folder, rows.schema)
    found = reader.read()
    assert sorted(found.column_names) == sorted(rows.column_names)
    assert records(found) == records(rows)

    ids = rows["id"].to_pylist()
    for column in rows.schema:
        if pa.types.is_nested(column.type):
            continue
        values = rows[column.name].to_pylist()
        for sign, probe in filters_for(values):
            wanted = [id_ for id_, value in zip(ids, values, strict=True) if matches(value, sign, probe)]
            kept = reader.ids_where(column.name, sign, probe)
            assert sorted(kept) == sorted(wanted), f"filter {column.name} {sign} {probe!r}"


def matches(value, sign, probe):
    if value is None or probe is None:
        return value is probe
    return COMPARISONS[sign][0](value, probe)
