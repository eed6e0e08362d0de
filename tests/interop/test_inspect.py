"""What the inspector says of a table agrees with the library that wrote it."""

import json
import random

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake
from pyiceberg.transforms import BucketTransform, DayTransform
from pyiceberg.types import StringType

from support.table import unchanged
from support.writers import append_delta, create_iceberg, write_table

FORMATS = ["delta", "iceberg", "hudi", "parquet"]
CHANGES = ["files_added", "files_removed", "rows_added", "rows_removed"]


def orders(first, last):
    ids = list(range(first, last + 1))
    return pa.table({"id": ids, "note": [f"n{id}" for id in ids], "region": [f"r{id % 2}" for id in ids]})


def ids_in(inspection):
    return sorted(int(row[0]) for row in inspection["sample"]["rows"])


def assert_changes(version, before, now):
    """`before` and `now` give each file's rows."""
    added = [now[path] for path in now.keys() - before]
    removed = [before[path] for path in before.keys() - now]
    assert [version[key] for key in CHANGES] == [len(added), len(removed), sum(added), sum(removed)]


def assert_version(table, version, rows, paths):
    seen = table.inspect("--version", version["id"], "--rows", "1000")
    state = seen["state"]
    assert (state["version"], state["is_current"]) == (version["id"], version["is_current"])
    assert [column["name"] for column in state["columns"]] == rows.column_names == seen["sample"]["columns"]
    assert sorted(str(table / file["path"]) for file in state["listed_files"]) == sorted(paths)
    assert (version["files"], version["rows"]) == (state["files"], state["rows"]) == (len(paths), len(rows))
    assert ids_in(seen) == sorted(rows["id"].to_pylist())


@pytest.mark.parametrize("table_format", FORMATS)
def test_every_format_is_described_alike_and_left_untouched(table, table_format):
    write_table(table.path, table_format, orders(1, 8), ["region"])

    with unchanged(table.path):
        seen = table.inspect("--rows", "3", "--measure")
        text = table.lakeshift.text("inspect", table.path, "--files", "--maintenance").expect(0).stdout

    state = seen["state"]
    assert seen["format"] == table_format.upper()
    assert [(column["name"], column["data_type"]) for column in state["columns"]] == [
        ("id", "long"),
        ("note", "string"),
        ("region", "string"),
    ]
    assert state["partitioning"] == [{"column": "region", "transform": None}]
    sizes = [file.stat().st_size for file in table.path.glob("**/region=*/*.parquet")]
    assert (state["files"], state["rows"], state["bytes"]) == (4, 8, sum(sizes))
    assert sorted((one["name"], one["files"], one["rows"]) for one in state["layout"]["partitions"]) == [
        ("region=r0", 2, 4),
        ("region=r1", 2, 4),
    ]
    assert [bucket["files"] for bucket in state["layout"]["histogram"]] == [4, *[0] * 7]
    assert [row[1:] for row in seen["sample"]["rows"]] == [
        [f"n{id}", f"r{int(id) % 2}"] for id, *_ in seen["sample"]["rows"]
    ]
    assert (len(seen["sample"]["rows"]), seen["health"], seen["gaps"]) == (3, [], [])
    assert "8 rows, 4 data files" in text

    *upper, data = seen["tracking"]
    assert {node["id"] for node in data["nodes"]} <= {file["path"] for file in state["listed_files"]}
    assert {node["id"] for node in data["nodes"]} == {
        link for node in upper[-1]["nodes"] for link in node["links"]
    }
    assert not any(node["is_missing"] for layer in seen["tracking"] for node in layer["nodes"])


@pytest.mark.parametrize("table_format", ["delta", "iceberg", "hudi"])
def test_no_data_file_is_opened_unless_rows_are_asked_for(table, table_format):
    write_table(table.path, table_format, orders(1, 8))
    for file in table.path.rglob("*.parquet"):
        file.write_bytes(bytes(file.stat().st_size))

    assert table.inspect()["state"]["rows"] == 8
    assert "not a Parquet file" in table.lakeshift("inspect", table.path, "--rows").expect(1).stderr


def change_delta(folder, rows, chance):
    changes = [
        lambda: append_delta(folder, rows, schema_mode="merge"),
        lambda: append_delta(folder, rows.append_column("more", rows["id"]), schema_mode="merge"),
        lambda: write_deltalake(folder, rows, mode="overwrite", schema_mode="merge"),
        lambda: DeltaTable(folder).delete(f"id % 3 = {chance.randrange(3)}"),
        DeltaTable(folder).optimize.compact,
    ]
    chance.choice(changes)()


@pytest.mark.parametrize("seed", range(3))
def test_each_version_of_a_random_delta_history(table, seed):
    chance = random.Random(seed)
    append_delta(table.path, orders(0, 9), ["region"])
    for step in range(1, 8):
        change_delta(table.path, orders(step * 10, step * 10 + chance.randrange(1, 9)), chance)
        if chance.random() < 0.3:
            DeltaTable(table.path).create_checkpoint()

    timeline, history = table.inspect()["timeline"], DeltaTable(table.path).history()
    assert [(one["id"], one["operation"]) for one in timeline] == [
        (str(one["version"]), one["operation"]) for one in history
    ]
    before = {}
    for version in reversed(timeline):
        then = DeltaTable(table.path, version=int(version["id"]))
        assert_version(table, version, then.to_pyarrow_dataset().to_table(), then.file_uris())
        now = {add["path"]: add["num_records"] for add in pa.table(then.get_add_actions()).to_pylist()}
        assert_changes(version, before, now)
        before = now


def test_each_snapshot_of_an_iceberg_history(table):
    iceberg = create_iceberg(table.path, orders(1, 6), {"id": BucketTransform(2)})
    with iceberg.update_schema() as update:
        update.add_column("more", StringType())
    iceberg.append(orders(7, 9))
    iceberg.manage_snapshots().create_tag(iceberg.current_snapshot().snapshot_id, "audited").commit()
    iceberg.delete("id < 3")
    iceberg.overwrite(orders(20, 21))

    timeline = table.inspect()["timeline"][::-1]

    assert [(one["id"], one["operation"]) for one in timeline] == [
        (str(one.snapshot_id), one.summary.operation.value) for one in iceberg.snapshots()
    ]
    assert [one["marks"] for one in timeline[:3]] == [[], ["tag audited"], []]
    before = {}
    for version in timeline:
        scan = iceberg.scan(snapshot_id=int(version["id"]))
        now = {task.file.file_path: task.file.record_count for task in scan.plan_files()}
        assert_version(table, version, scan.to_arrow(), list(now))
        assert_changes(version, before, now)
        before = now


def test_hidden_partitions_show_their_transforms_and_values(table):
    times = pa.array([0, 86_400_000_000 * 45], pa.timestamp("us"))
    create_iceberg(table.path, pa.table({"id": [1, 2], "at": times}), {"at": DayTransform()})

    state = table.inspect()["state"]

    assert state["partitioning"] == [{"column": "at", "transform": "day"}]
    assert sorted(one["name"] for one in state["layout"]["partitions"]) == [
        "at_0=1970-01-01",
        "at_0=1970-02-15",
    ]


def test_a_vacuumed_version_says_that_its_files_are_gone(table):
    append_delta(table.path, orders(1, 4), ["region"])
    write_deltalake(table.path, orders(5, 6), mode="overwrite")
    DeltaTable(table.path).vacuum(0, dry_run=False, enforce_retention_duration=False)

    seen = table.inspect("--version", "0")

    assert (seen["state"]["missing_files"], seen["timeline"][-1]["missing_files"], seen["health"]) == (
        2,
        2,
        [],
    )
    assert "cannot be read" in seen["state"]["notes"][0]
    assert "is missing" in table.lakeshift("inspect", table.path, "--version", "0", "--rows").expect(1).stderr


@pytest.mark.parametrize(("oldest", "can_open"), [(2, [4, 3]), (3, [4, 3]), (4, [4])])
def test_a_log_that_was_cleaned_goes_back_to_its_checkpoint(table, oldest, can_open):
    for version in range(5):
        write_deltalake(table.path, orders(0, version), mode="overwrite")
        if version == 3:
            DeltaTable(table.path).create_checkpoint()
    for version in range(oldest):
        (table / f"_delta_log/{version:020}.json").unlink()

    seen = table.inspect()

    assert [int(one["id"]) for one in seen["timeline"]] == list(range(4, oldest - 1, -1))
    assert [(int(one["id"]), one["rows"]) for one in seen["timeline"] if one["can_open"]] == [
        (version, version + 1) for version in can_open
    ]
    assert f"before version {oldest}" in seen["timeline_note"]
    assert seen["health"] == []
    assert ids_in(table.inspect("--version", "3", "--rows")) == [0, 1, 2, 3]
    assert "no commit `2`" in table.lakeshift("inspect", table.path, "--version", "2").expect(2).stderr


def test_a_feature_that_stops_a_conversion_is_shown(table):
    append_delta(table.path, orders(1, 2))
    features = {"readerFeatures": ["fromTheFuture"], "writerFeatures": ["fromTheFuture"]}
    protocol = {"protocol": {"minReaderVersion": 3, "minWriterVersion": 7} | features}
    (table / f"_delta_log/{1:020}.json").write_text(json.dumps(protocol))

    state = table.inspect()["state"]

    assert (state["protocol"], state["features"], state["rows"]) == (
        "Reader 3, writer 7",
        ["fromTheFuture"],
        2,
    )


@pytest.mark.parametrize("table_format", FORMATS)
@pytest.mark.parametrize("version", ["99", "-1", "latest"])
def test_a_version_that_it_lacks_is_wrong_input(table, table_format, version):
    write_table(table.path, table_format, orders(1, 2))

    assert "orders" in table.lakeshift("inspect", table.path, "--version", version).expect(2).stderr


def test_values_stay_text_and_secrets_are_hidden(table):
    rows = pa.table({"\x1b[2Jname": ["\x1b[31m", "", None, "x" * 5000]})
    create_iceberg(table.path, rows, properties={"s3.secret-access-key": "hunter2"})

    text = table.lakeshift.text("inspect", table.path, "--rows").expect(0).stdout

    assert "\x1b" not in text
    assert "hunter2" not in text
    assert table.inspect("--rows")["sample"]["rows"] == [["\x1b[31m"], [""], [None], ["x" * 1000 + "…"]]
    table.lakeshift("inspect", table.path, "--rows", "10001").expect(2)


def test_advice_starts_from_the_tables_own_format(table):
    append_delta(table.path, orders(1, 2))
    advise = ("advise", table.path, "--written-by", "Databricks", "--read-by", "snowflake,trino")

    advice = table.lakeshift(*advise).expect(0).json
    converted = table.lakeshift("convert", table.path, "--to", advice["to"], "--yes").expect(0)
    assert converted.result["strategy_used"] == advice["strategy"] == "uniform"

    assert table.lakeshift(*advise).expect(0).json["headline"] == "Keep Delta with UniForm"
    assert "UniForm: Iceberg metadata beside" in table.lakeshift.text(*advise).stdout
    assert "--read-by" in table.lakeshift("advise", table.path).expect(2).json["error"]["message"]


def test_a_hudi_version_whose_archived_file_was_cleaned_is_not_shown_as_whole(table):
    write_table(table.path, "hudi", orders(0, 3))
    _, last = sorted(table.path.glob(".hoodie/**/*.commit"))
    commit = json.loads(last.read_text())
    for written in commit["partitionToWriteStats"].values():
        written[0]["prevCommit"] = "20010101000000000"
    last.write_text(json.dumps(commit))

    newest, oldest = table.inspect()["timeline"]

    assert (newest["missing_files"], oldest["missing_files"], oldest["rows"]) == (0, 1, None)
    refused = table.lakeshift("inspect", table.path, "--version", oldest["id"], "--rows").expect(1)
    assert "is missing" in refused.stderr
