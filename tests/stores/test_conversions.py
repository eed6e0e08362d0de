"""Conversions in MinIO and Azurite, read there by each format's own library and then undone."""

from collections import Counter
from itertools import permutations

import pytest

from support import delta_by_hand as delta
from support.samples import ALL_ORDERS, LATER_ORDERS, ORDERS, rows_of, together, without_ids
from support.table import assert_problem

AWKWARD = rows_of(region=["100% żółć 🦆", "12:30+a%20b"] * 2, amount=[10, 20, 30, 40])
MEGABYTE = 1 << 20


@pytest.mark.parametrize(("source", "to"), list(permutations(["delta", "iceberg", "hudi", "parquet"], 2)))
def test_every_pair_in_s3(table, source, to):
    table.write(source, AWKWARD, ["region"]).assert_carried(to, AWKWARD)


@pytest.mark.parametrize(
    ("source", "to"), [("delta", "iceberg"), ("iceberg", "parquet"), ("parquet", "hudi"), ("hudi", "delta")]
)
def test_every_format_in_azure(azure_table, source, to):
    azure_table.write(source, AWKWARD, ["region"]).assert_carried(to, AWKWARD)


def test_an_az_url_takes_its_account_from_the_environment(azure_table, container):
    container.url = f"az://{container.name}"

    azure_table.write("parquet", ORDERS).convert("delta")

    azure_table.assert_is("delta", ORDERS)


def test_iceberg_metadata_keeps_the_scheme_that_was_typed(table, bucket):
    table.write("parquet", ORDERS, ["region"])
    bucket.url = f"s3a://{bucket.name}"

    table.convert("iceberg")

    with table.reader("iceberg", ORDERS.schema) as reader:
        files = [task.file.file_path for task in reader.table.scan().plan_files()]
        assert sorted(files) == [f"{table.url}/{name}" for name in table.names("region=*")]


def test_a_table_whose_name_begins_alike_is_left_out(table):
    neighbour = table.at(f"{table.prefix}_old").write("parquet", LATER_ORDERS)

    with table.write("parquet", ORDERS).converted("delta", ORDERS):
        neighbour.assert_is("parquet", LATER_ORDERS)


@pytest.mark.parametrize(("source", "to"), [("parquet", "delta"), ("delta", "iceberg"), ("iceberg", "delta")])
def test_each_kept_file_costs_one_request(table, proxy, source, to):
    table.write(source, ORDERS, ["region"])
    files = [f"{table.prefix}/{name}" for name in table.names("*region=*.parquet")]

    table.convert(to)

    asked = Counter(request.key for request in proxy.seen if request.key in files)
    # One file of a plain folder is asked for its Arrow types too.
    assert (len(asked), asked.total()) == (len(files), len(files) + (source == "parquet"))


def test_a_dry_run_only_reads(table, proxy):
    table.write("delta", ORDERS, ["region"])

    table.lakeshift(*table.command("hudi", "--dry-run")).expect(0)

    assert {request.method for request in proxy.seen} <= {"GET", "HEAD"}


@pytest.mark.parametrize(("to", "rewritten"), [("iceberg", 0), ("parquet", 1)])
def test_deletion_vectors(table, to, rewritten):
    with table.uploading() as folder:
        first = delta.add(folder, "first.parquet", ORDERS, deletionVector=delta.vector_file(folder, [0, 3]))
        columns = delta.metadata(delta.ORDER_COLUMNS, [], {"delta.enableDeletionVectors": "true"})
        second = delta.add(folder, "second.parquet", LATER_ORDERS)
        delta.commit(folder, delta.protocol("deletionVectors"), columns, first, second)

    result = table.assert_carried(to, without_ids(ALL_ORDERS, 1, 4))

    assert result["impact"]["files_rewritten"] == rewritten


def test_a_large_file_is_read_by_range_and_written_in_parts(table, bucket, proxy):
    table.assert_carried("delta", table.write_large(), "--rewrite")

    reads = [len(request.reply.body) for request in proxy.seen if request.gets("large.parquet")]
    assert max(reads) <= 16 * MEGABYTE < sum(reads)
    assert len([request for request in proxy.seen if "partNumber" in request.query]) == 2
    assert bucket.open_uploads() == []


def test_a_large_file_is_rewritten_in_azure(azure_table):
    rows = azure_table.write_large()

    azure_table.convert("delta", "--rewrite")

    azure_table.assert_is("delta", rows)


@pytest.mark.parametrize(("source", "to"), [("delta", "iceberg"), ("parquet", "hudi")])
def test_folder_markers_are_not_files(table, source, to):
    table.write(source, ORDERS, ["region"])
    folders = {name.rpartition("/")[0] for name in table.names()}
    for marker in ["", "region=empty/", "region=north_$folder$", *(f"{folder}/" for folder in folders)]:
        table.put(marker, b"")

    assert table.assert_carried(to, ORDERS)["verification"]["files"] == 2


def test_deltalake_goes_on_writing_and_undo_then_refuses(table):
    operation = table.write("parquet", ORDERS, ["region"]).convert("delta").operation
    table.write("delta", LATER_ORDERS, ["region"])

    with table.unchanged():
        assert_problem(table.lakeshift.undo(operation).expect(1).result, naming=["_delta_log"])

    table.assert_is("delta", ALL_ORDERS)


def test_cleanup_deletes_the_backup(table):
    table.write("delta", ORDERS, ["region"]).convert("parquet")
    assert table.names(".lakeshift/*.parked")

    table.lakeshift("cleanup", "--table", table.url, "--yes").expect(0)

    assert table.names(".lakeshift/*") == []
    table.assert_is("parquet", ORDERS)


def test_refresh_opens_only_the_new_file(table, proxy):
    later = rows_of(id=[5], region=["west"], amount=[50])
    table.write("delta", ORDERS, ["region"])
    table.lakeshift("convert", table.url, "--to", "iceberg", "--yes").expect(0)
    table.write("delta", later, ["region"])
    table.assert_reads("iceberg", ORDERS)
    proxy.seen.clear()

    table.lakeshift("refresh", table.url, "--yes").expect(0)

    (new,) = table.names("region=west/*")
    assert {request.key for request in proxy.seen if request.gets(".parquet")} == {f"{table.prefix}/{new}"}
    table.assert_reads("iceberg", together(ORDERS, later))
    table.assert_reads("delta", together(ORDERS, later))


@pytest.mark.parametrize("table_format", ["delta", "iceberg", "hudi", "parquet"])
def test_a_table_is_inspected_and_its_bucket_scanned(table, bucket, table_format):
    table.write(table_format, ORDERS, ["region"])

    with table.unchanged():
        seen = table.inspect("--rows")

    assert (seen["format"], seen["health"]) == (table_format.upper(), [])
    assert seen["state"]["rows"] == len(seen["sample"]["rows"]) == ORDERS.num_rows
    assert "s3://" not in str([option["statement"] for option in seen["maintenance"]])
    table.put("region=x/stray.parquet", table.get(seen["state"]["listed_files"][0]["path"]))
    (scanned,) = table.lakeshift("health", bucket.url).expect(0).json["tables"]
    kinds = [found["kind"] for found in scanned["findings"]]
    assert (scanned["fqn"], kinds) == (table.url, [] if table_format == "parquet" else ["unknown_files"])
