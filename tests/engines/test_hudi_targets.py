"""Spark goes on writing to a Hudi target with the options that Lakeshift shows."""

import pytest

from engines.orders import FILTERS, fill_with_deletes, orders
from engines.table import OPERATION

NATIVE = ("--record-key", "id")
MODES = pytest.mark.parametrize("mode", [(), NATIVE], ids=["adopt", "native"])
MANY_TYPES = """
    SELECT id, concat('n', id) AS note, id % 2 = 0 AS flag, float(id / 4) AS ratio,
        CAST(id - 3.25 AS DECIMAL(9, 2)) AS small, CAST(id * 1000.125 AS DECIMAL(18, 3)) AS medium,
        CAST(-id AS DECIMAL(38, 10)) AS large, date'1969-12-29' + int(id) AS day,
        timestamp'2024-03-01 10:11:12.123456' + make_dt_interval(id) AS instant,
        timestamp_ntz'1969-12-29 10:11:12.123456' + make_dt_interval(id) AS wall_clock,
        unhex(concat('ff0', id)) AS bytes, array(id, nullif(id, 2)) AS list,
        array(named_struct('price', CAST(id AS DECIMAL(5, 1)))) AS items,
        map('a', nullif(id, 3), 'b', -id) AS counts,
        if(id = 4, NULL, named_struct('x', id, 'tags', array('t'))) AS point
    FROM range(1, 7)
"""
TYPE_FILTERS = (
    "small = -1.25",
    "medium > 3000.375",
    "large < -4",
    "day < date'1970-01-01'",
    "instant >= timestamp'2024-03-04 10:11:12.123456'",
    "wall_clock < timestamp_ntz'1970-01-01 00:00:00'",
    "bytes = x'ff02'",
    "point.x = 5",
)


def data_folders(table):
    return {file.parent for file in table.path.glob("[!.]*/**/*.parquet")}


@pytest.mark.parametrize(
    ("source", "mode"),
    [("parquet", ()), ("iceberg", ()), ("iceberg", NATIVE)],
    ids=["int96", "adopt", "native"],
)
def test_every_type_is_read_and_outlasts_a_write_to_its_file(table, source, mode):
    table.create_as(source, MANY_TYPES)

    table.assert_converts("hudi", *mode, filters=TYPE_FILTERS)

    table.assert_takes_writes()


def test_decimals_outlast_hudi_s_default_merge(table):
    """It takes a decimal that is stored as an integer for a whole number. Lists need another merger."""
    table.create_as("iceberg", f"SELECT id, note, small, medium, large, items[0] AS item FROM ({MANY_TYPES})")

    table.assert_converts("hudi", *NATIVE)

    table.assert_takes_writes()


@MODES
def test_the_writer_finds_the_folders_of_two_partition_columns(table, mode):
    cities = "array('a b+c', 'a/b:c', '50%', 'é語', 'default', NULL)"
    query = f"SELECT id, 'n' AS note, {cities}[id % 6] AS city, date'2024-03-01' AS day FROM range(1, 13)"
    table.create_as("iceberg", query, ["city", "day"])
    filters = ["city = 'a/b:c'", "city IN ('50%', 'é語')", "city IS NULL", "day = date'2024-03-01'"]
    table.assert_converts("hudi", *mode, filters=filters)
    folders, rows = data_folders(table), table.rows()

    table.write("SELECT * FROM {t}")

    assert len(folders) == 6
    assert data_folders(table) == folders
    assert table.rows() == (rows if mode else [row for row in rows for _ in range(2)])


def test_adopted_files_take_appends_with_the_shown_options_alone_and_no_upsert(table):
    table.create_as("iceberg", orders(1, 30), ["region"])
    assert table.assert_converts("hudi", filters=FILTERS)["strategy_used"] != "rewrite"
    table.hudi_settings = {}
    table.assert_takes_writes()
    answers = table.answers(*FILTERS)

    with pytest.raises(RuntimeError, match="Failed to upsert"):
        table.write(orders(1, 2), **{OPERATION: "upsert"})

    assert table.answers(*FILTERS) == answers


def test_upserts_match_a_key_of_several_types_and_obey_the_ordering_field(table):
    def rows(note, version):
        return (
            "SELECT id, concat('a:b,', id) AS code, date'2024-03-01' AS day, "
            f"id > 1 AS flag, '{note}' AS note, {version} AS version FROM range(-1, 3)"
        )

    table.create_as("parquet", rows("first", "5"))
    key = [word for name in ("id", "code", "day", "flag") for word in ("--record-key", name)]
    table.assert_converts("hudi", *key, "--ordering-field", "version")

    table.write(rows("second", "if(id = 0, 4, 6)"))

    assert [row["note"] for row in table.rows()] == ["second", "first", "second", "second"]


def test_no_stale_row_returns_after_a_trip_through_delta(table):
    fill_with_deletes(table, "hudi")
    table.assert_converts("delta", "--accept-loss", filters=FILTERS)
    table.sql("UPDATE {t} SET note = 'in delta' WHERE id = 8", "DELETE FROM {t} WHERE id = 3")

    table.assert_converts("hudi", *NATIVE, filters=FILTERS)

    # With its defaults, Hudi now lists the folder into a metadata table, and reads from that.
    table.hudi_settings = {}
    table.sql("UPDATE {t} SET note = 'in hudi' WHERE id = 5", "DELETE FROM {t} WHERE id = 4")
    notes = table.read("SELECT id, note FROM {t} WHERE id < 9 ORDER BY id")
    assert notes == [(5, "in hudi"), (6, "n6"), (7, "new"), (8, "in delta")]
    listed = f"SELECT explode(map_keys(filesystemMetadata)) FROM hudi_metadata('{table.path}') WHERE type = 1"
    assert sorted(table.sql(listed)) == [("region=r0",), ("region=r1",)]
    table.assert_converts("delta", "--accept-loss", filters=FILTERS)
