"""Each finding on a table that an outside library wrote, which had none before."""

import json
import os
import random
import shutil

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from support.files import write_file
from support.writers import APPEND, append_delta, append_parquet, create_iceberg, write_table

FORMATS = ["delta", "iceberg", "hudi", "parquet"]
TRACKED = FORMATS[:3]
LONG_AGO = (0, 0)


def orders(count, regions=1):
    return pa.table({"id": list(range(count)), "region": [f"r{id % regions}" for id in range(count)]})


def only(table, kind):
    findings = table.findings()
    assert list(findings) == [kind]
    assert all(findings[kind][part].endswith(".") for part in ("summary", "why", "remedy"))
    return findings[kind]


def data_files(table):
    return [file for file in table.path.rglob("*.parquet") if "_delta_log" not in file.parts]


@pytest.mark.parametrize(("source", "to"), [("parquet", "delta"), ("delta", "parquet"), ("iceberg", "delta")])
def test_small_files_until_a_conversion_compacts_them(table, source, to):
    for _ in range(8):
        APPEND[source](table.path, orders(2, regions=2), ["region"])
    assert table.findings() == {}
    APPEND[source](table.path, orders(2, regions=2), ["region"])

    found = only(table, "small_files")

    assert (found["small_files"], found["files_after"]) == (18, 2)
    assert found["cures"] == [{"cure": "convert_compacting"}]
    table.convert(to, "--compact")
    assert (table.findings(), table.inspect()["state"]["files"]) == ({}, 2)


@pytest.mark.parametrize("table_format", FORMATS)
def test_too_many_partitions(table, neighbour, table_format):
    APPEND[table_format](table.path, orders(60, regions=60), ["region"])
    APPEND[table_format](neighbour.path, orders(60, regions=6), ["region"])

    assert only(table, "over_partitioned")["partitions"] == 60
    assert neighbour.findings() == {}


@pytest.mark.parametrize("table_format", ["delta", "iceberg", "parquet"])
def test_one_partition_holds_nearly_everything(table, neighbour, table_format):
    noise = [random.Random(seed).randbytes(1_000_000) for seed in range(14)]
    skewed, even = ["a", "b", "c", *[None] * 11], list("abcdefg") * 2
    APPEND[table_format](table.path, pa.table({"noise": noise, "region": skewed}), ["region"])
    APPEND[table_format](neighbour.path, pa.table({"noise": noise, "region": even}), ["region"])

    found = only(table, "skew")

    assert found["examples"] == ["region=null"]
    assert found["largest_bytes"] == max(file.stat().st_size for file in data_files(table))
    assert neighbour.findings() == {}


def test_old_delta_versions_and_what_a_vacuum_frees(table):
    for _ in range(9):
        write_deltalake(table.path, orders(50), mode="overwrite")
    assert table.findings() == {}
    write_deltalake(table.path, orders(50), mode="overwrite")
    assert only(table, "snapshot_build_up")["expired_bytes"] == 0

    DeltaTable(table.path).alter.set_table_properties(
        {"delta.deletedFileRetentionDuration": "interval 0 days"}
    )
    found = table.findings()["snapshot_build_up"]

    freed = [(table / path).stat().st_size for path in DeltaTable(table.path).vacuum(dry_run=True)]
    assert (found["earlier_bytes"], found["expired_bytes"], len(freed)) == (sum(freed), sum(freed), 9)
    DeltaTable(table.path).vacuum(dry_run=False)
    assert list(table.findings()) == ["short_retention"]


def test_expiry_spares_the_files_of_a_tag(table):
    iceberg = create_iceberg(table.path, orders(50), properties={"history.expire.max-snapshot-age-ms": "1"})
    (tagged,) = data_files(table)
    iceberg.manage_snapshots().create_tag(iceberg.current_snapshot().snapshot_id, "kept").commit()
    for _ in range(5):
        iceberg.overwrite(orders(50))

    found = table.findings()["snapshot_build_up"]

    size = tagged.stat().st_size
    assert (found["versions"], found["earlier_bytes"], found["expired_bytes"]) == (11, 5 * size, 4 * size)


@pytest.mark.parametrize("table_format", TRACKED)
def test_files_from_a_plain_parquet_writer(table, table_format):
    write_table(table.path, table_format, orders(4, regions=2), ["region"])
    for litter in ("_SUCCESS", ".DS_Store"):
        (table / litter).write_text("x")
    assert table.findings() == {}
    write_file(table / "region=r0/part-9.parquet", orders(1))

    found = only(table, "unknown_files")

    assert (found["severity"], found["examples"], found["cures"]) == (
        "danger",
        ["region=r0/part-9.parquet"],
        [],
    )
    assert found["bytes"] == (table / "region=r0/part-9.parquet").stat().st_size
    if table_format == "delta":
        doomed = DeltaTable(table.path).vacuum(0, enforce_retention_duration=False, full=True)
        assert found["examples"][0] in doomed


def test_a_refresh_is_offered_for_files_added_after_a_conversion(table):
    append_parquet(table.path, orders(2))
    table.convert("delta")
    append_parquet(table.path, orders(3))

    assert only(table, "unknown_files")["cures"] == [{"cure": "refresh"}]
    table.refresh().expect(0)
    assert table.findings() == {}


@pytest.mark.parametrize(
    ("source", "to"),
    [
        ("delta", "iceberg"),
        ("delta", "iceberg --iceberg-physical"),
        ("iceberg", "delta"),
        ("iceberg", "hudi"),
    ],
)
def test_a_conversion_leaves_nothing_that_passes_for_a_finding(table, source, to):
    if source == "delta":
        append_delta(table.path, orders(2))
        write_deltalake(table.path, orders(3), mode="overwrite")
    else:
        create_iceberg(table.path, orders(2)).overwrite(orders(3))
    table.lakeshift("convert", table.path, "--yes", "--to", *to.split()).expect(0)
    assert table.findings() == {}

    table.lakeshift("cleanup", "--yes").expect(0)
    assert table.findings() == {}


@pytest.mark.parametrize("table_format", TRACKED)
def test_files_that_the_table_names_are_gone(table, table_format):
    write_table(table.path, table_format, orders(4))
    lost = data_files(table)[0]
    size = lost.stat().st_size
    lost.unlink()

    found = only(table, "missing_files")

    assert (found["examples"], found["bytes"]) == ([str(lost.relative_to(table.path))], size)
    assert [file["is_missing"] for file in table.inspect()["state"]["listed_files"]] == [True, False]


def test_a_lost_manifest_leaves_the_size_unknown(table):
    write_table(table.path, "iceberg", orders(4))
    lost = next(table.path.glob("metadata/*-m0.avro"))
    lost.unlink()

    assert only(table, "missing_files")["examples"] == [f"metadata/{lost.name}"]
    assert (table.inspect()["state"]["files"], table.inspect()["state"]["rows"]) == (None, None)


@pytest.mark.parametrize(
    ("key", "safe", "short", "hours"),
    [
        ("delta.deletedFileRetentionDuration", "interval 1 week", "interval 167 hours", 167),
        ("delta.logRetentionDuration", "interval 30 days", "interval 2 days", 48),
        ("history.expire.max-snapshot-age-ms", "86400000", "3600000", 1),
    ],
)
def test_a_short_retention(table, neighbour, key, safe, short, hours):
    for folder, value in ((table.path, short), (neighbour.path, safe)):
        if key.startswith("delta."):
            append_delta(folder, orders(2), configuration={key: value})
        else:
            create_iceberg(folder, orders(2), properties={key: value})

    found = only(table, "short_retention")

    assert (found["hours"], key in found["statement"]) == (hours, True)
    assert neighbour.findings() == {}


def test_an_iceberg_commit_that_never_happened(table):
    iceberg = create_iceberg(table.path, orders(2))
    for file in table.path.rglob("*"):
        os.utime(file, LONG_AGO)
    iceberg.transaction().append(orders(2))

    findings = table.findings()

    assert list(findings) == ["unknown_files", "unfinished_writes"]
    assert findings["unfinished_writes"]["examples"][0].startswith("metadata/snap-")


def test_two_formats_write_to_one_folder(table):
    append_delta(table.path, orders(2))
    for file in table.path.rglob("*"):
        os.utime(file, LONG_AGO)
    create_iceberg(table.path, orders(3))

    assert "Delta (1 file, last written 1970" in only(table, "two_formats")["summary"]
    views = [table.inspect(), table.inspect("--format", "delta")]
    assert [(one["format"], one["other_formats"], one["state"]["rows"]) for one in views] == [
        ("ICEBERG", ["DELTA"], 3),
        ("DELTA", ["ICEBERG"], 2),
    ]
    table.lakeshift("inspect", table.path, "--format", "hudi").expect(2)


def test_a_scan_ranks_tables_and_reaches_the_dashboard(lakeshift, tmp_path):
    lake = tmp_path / "lake"
    for name in ("a/healthy", "a/stray", "b/damaged", "b/lost"):
        append_delta(lake / name, orders(2))
    for _ in range(20):
        append_parquet(lake / "a/small", orders(1))
    append_parquet(lake / "a/stray", orders(1))
    next((lake / "b/lost").glob("*.parquet")).unlink()
    next((lake / "b/damaged").glob("_delta_log/*.json")).write_text("{")
    lakeshift("tables", lake).expect(0)

    def ranked(*arguments, status):
        tables = lakeshift("health", *arguments).expect(status).json["tables"]
        return [(one["name"], [found["kind"] for found in one["findings"]]) for one in tables]

    def on_dashboard():
        lakeshift("report", tmp_path / "report.json").expect(0)
        dashboard = json.loads((tmp_path / "report.json").read_text())["dashboard"]
        keys = ("checked", "in_danger", "with_warnings", "unreadable", "healthy")
        return [dashboard["health"][key] for key in keys], [step["title"] for step in dashboard["next_steps"]]

    assert ranked(status=1) == [
        ("b.lost", ["missing_files"]),
        ("a.stray", ["unknown_files"]),
        ("b.damaged", []),
        ("a.small", ["small_files"]),
        ("a.healthy", []),
    ]
    assert ranked("a", status=0) == ranked(lake / "a", "--fail-on", "danger", status=1)
    assert on_dashboard() == ([5, 2, 1, 1, 1], ["Look at 2 tables in danger"])
    lakeshift("report", tmp_path / "report.html").expect(0)
    assert "Missing files" in (tmp_path / "report.html").read_text()

    lakeshift("convert", "a.small", "--to", "delta", "--compact", "--yes").expect(0)
    assert on_dashboard()[0] == [4, 2, 0, 1, 1]
    shutil.rmtree(lake / "b")
    ranked(status=0)
    assert on_dashboard()[0] == [3, 1, 0, 0, 2]


def test_maintenance_of_a_folder_is_left_to_spark(table):
    append_delta(table.path, orders(2))

    refusal = table.lakeshift("maintain", table.path, "--vacuum", "--yes").expect(1).result

    assert (refusal["outcome"], "Spark statement" in refusal["error"]) == ("refused", True)


def statements(seen):
    return [option["statement"] for option in seen["maintenance"]]


def test_no_statement_is_offered_that_would_change_the_original_of_a_copy(table, neighbour):
    create_iceberg(neighbour.path, orders(2))
    shutil.copytree(neighbour.path, table.path)

    assert statements(neighbour.inspect())
    assert not statements(table.inspect())
    assert str(neighbour.path) in " ".join(table.inspect()["gaps"])


def test_a_view_that_lags_behind_the_folder_finds_no_unknown_files(table, neighbour):
    append_delta(table.path, orders(2))
    table.lakeshift("convert", table.path, "--to", "iceberg", "--yes").expect(0)
    append_delta(table.path, orders(2))
    iceberg = create_iceberg(neighbour.path, orders(2))
    older = iceberg.metadata_location
    iceberg.append(orders(2))

    for seen in (table.inspect("--format", "iceberg"), neighbour.inspect("--iceberg-metadata", older)):
        assert (seen["state"]["rows"], seen["health"], statements(seen)) == (2, [], [])
        assert "not looked for" in " ".join(seen["gaps"])


def test_the_files_that_an_expiry_left_behind_are_no_danger(table):
    iceberg = create_iceberg(table.path, orders(2))
    (replaced,), first = data_files(table), iceberg.current_snapshot().snapshot_id
    os.utime(replaced, LONG_AGO)
    iceberg.overwrite(orders(3))
    iceberg.maintenance.expire_snapshots().by_id(first).commit()

    assert table.findings() == {}
    assert replaced.name in " ".join(table.inspect()["gaps"])
    write_file(table / "data/late.parquet", orders(1))
    assert "deleted on purpose" in only(table, "unknown_files")["remedy"]


def test_expiry_spares_the_least_number_of_snapshots(table):
    properties = {"history.expire.max-snapshot-age-ms": "0", "history.expire.min-snapshots-to-keep": "99"}
    iceberg = create_iceberg(table.path, orders(2), properties=properties)
    for _ in range(5):
        iceberg.overwrite(orders(2))

    assert table.findings()["snapshot_build_up"]["expired_bytes"] == 0


def test_a_vacuum_is_cautioned_against_a_stray_from_before_the_log(table):
    for _ in range(3):
        append_delta(table.path, orders(2))
    DeltaTable(table.path).create_checkpoint()
    (table / f"_delta_log/{0:020}.json").unlink()
    os.utime(write_file(table / "stray.parquet", orders(1)), LONG_AGO)

    (vacuum,) = (option for option in table.inspect()["maintenance"] if option["action"] == "vacuum")

    assert "does not know" in " ".join(vacuum["cautions"])


def test_a_damaged_commit_before_the_checkpoint_only_shortens_the_history(table):
    for _ in range(3):
        append_delta(table.path, orders(2))
    DeltaTable(table.path).create_checkpoint()
    append_delta(table.path, orders(2))
    (table / f"_delta_log/{1:020}.json").write_text("{")

    seen = table.inspect()

    assert (seen["state"]["rows"], seen["health"], f"{1:020}.json" in seen["timeline_note"]) == (8, [], True)


@pytest.mark.parametrize(("version", "kinds"), [(0, []), (1, ["unfinished_writes"])])
def test_a_staged_commit_counts_until_its_version_exists(table, version, kinds):
    append_delta(table.path, orders(2))
    (table / f"_delta_log/.{version:020}.json.5f1c.tmp").write_text("{}")

    assert list(table.findings()) == kinds


@pytest.mark.parametrize("table_format", TRACKED)
def test_a_data_file_that_was_cut_short(table, table_format):
    write_table(table.path, table_format, orders(4))
    os.truncate(damaged := data_files(table)[0], 10)

    assert only(table, "missing_files")["examples"] == [str(damaged.relative_to(table.path))]


def test_a_whole_file_whose_size_was_recorded_wrongly(table):
    append_delta(table.path, orders(2))
    log = table / f"_delta_log/{0:020}.json"
    log.write_text(log.read_text().replace('"size":', '"size":9'))

    assert table.findings() == {}


def test_a_file_that_sparks_streaming_log_lacks(table):
    listed = write_file(table / "part-0.parquet", orders(2))
    write_file(table / "by-hand.parquet", orders(2))
    (table / "_spark_metadata").mkdir()
    (table / "_spark_metadata/0").write_text(f"v1\n{json.dumps({'path': listed.as_uri()})}")

    assert only(table, "unknown_files")["examples"] == ["by-hand.parquet"]


def test_parquet_is_not_compacted_by_a_statement_that_would_read_other_files(table, neighbour):
    for name in ("old", "new"):
        write_file(table / f"{name}.parquet", orders(2))
    assert statements(table.inspect())
    (table / "_committed_1").write_text(json.dumps({"added": ["new.parquet"], "removed": ["old.parquet"]}))
    neighbour.path = neighbour.path.with_name("orders[12]")
    write_file(neighbour / "part.parquet", orders(2))

    assert statements(table.inspect()) == statements(neighbour.inspect()) == []


def test_a_files_name_cannot_add_a_line_to_the_report(table):
    append_delta(table.path, orders(2))
    write_file(table / "x\nDROP TABLE orders;.parquet", orders(1))

    lines = table.lakeshift.text("inspect", table.path).expect(0).stdout.splitlines()

    assert any("DROP" in line for line in lines)
    assert not any(line.strip().startswith("DROP") for line in lines)


def test_a_short_retention_in_hudis_own_properties(table):
    write_table(table.path, "hudi", orders(2))
    with (table / ".hoodie/hoodie.properties").open("a") as properties:
        properties.write("\nhoodie.clean.commits.retained=1\n")

    assert only(table, "short_retention")["commits"] == 1
