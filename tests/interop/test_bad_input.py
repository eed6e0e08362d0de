"""Each fault is reported with the file and the cause, and leaves the table as it was."""

import os
import random
import resource
import shutil
import signal
import tempfile
from pathlib import Path

import pytest

from support.cli import Lakeshift
from support.files import write_file
from support.samples import LATER_ORDERS, ORDERS, rows_of, utc
from support.table import Table, assert_problem, unchanged
from support.writers import write_table

NOBODY = 65534


def halve(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def test_a_missing_folder(table):
    table.assert_fails("delta", code="not_found", naming=[str(table.path)])

    assert not table.path.exists()


def test_an_empty_folder(table):
    table.path.mkdir(parents=True)

    table.assert_fails("delta", code="not_a_table", naming=[str(table.path)])


def test_a_file_in_place_of_a_folder(table):
    write_file(table.path, ORDERS)

    with unchanged(table.path.parent):
        table.assert_fails("delta", naming=[str(table.path), "folder"])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("b.parquet", b"id,amount\n1,10\n", "not a Parquet"),
        ("b.csv", b"id\n1\n", "not a Parquet"),
        ("b.parquet", b"", "empty"),
    ],
)
def test_a_file_that_is_not_parquet(table, name, content, cause):
    write_file(table / "a.parquet", ORDERS)
    (table / name).write_bytes(content)

    table.assert_fails("delta", naming=[name, cause])


@pytest.mark.parametrize(
    ("source", "pattern"),
    [
        ("parquet", "*.parquet"),
        ("delta", "*.parquet"),
        ("delta", "_delta_log/*.json"),
        ("iceberg", "data/*.parquet"),
        ("iceberg", "metadata/*.metadata.json"),
        ("iceberg", "metadata/*-m0.avro"),
        ("hudi", "*.parquet"),
        ("hudi", ".hoodie/*.commit"),
    ],
)
def test_a_truncated_file(table, source, pattern):
    write_table(table.path, source, ORDERS)
    damaged = max(table.path.glob(pattern))
    halve(damaged)

    table.assert_fails("iceberg" if source == "delta" else "delta", code="corrupt", naming=[damaged.name])


@pytest.mark.parametrize("source", ["delta", "iceberg", "hudi"])
def test_a_missing_data_file(table, source):
    write_table(table.path, source, ORDERS)
    lost = min(table.path.rglob("*.parquet"))
    lost.unlink()

    table.assert_fails("parquet", naming=[lost.name])


def test_a_gap_in_the_delta_log(table):
    write_table(table.path, "delta", ORDERS)
    write_table(table.path, "delta", LATER_ORDERS)
    (table / f"_delta_log/{1:020}.json").unlink()

    table.assert_fails("parquet", code="corrupt", naming=["_delta_log"])


def test_damaged_pages_fail_the_step_that_reads_them(table):
    write_file(table / "a.parquet", LATER_ORDERS)
    path = write_file(table / "b.parquet", ORDERS)
    data = path.read_bytes()
    path.write_bytes(data[:4] + b"\xff" * 40 + data[44:])

    result = table.assert_fails("delta", "--rewrite", naming=["b.parquet"])

    assert result["failed_step"] in [step["label"] for step in result["steps"]]
    assert result["failed_step"] in result["error"]


@pytest.mark.parametrize(
    ("first", "second"),
    [(1, "one"), (2**53 + 1, 0.5), ([1], {"x": 1}), (utc(2024, 1, 1), utc(2024, 1, 1).replace(tzinfo=None))],
    ids=["number and text", "long and double", "list and struct", "instant and wall clock"],
)
def test_schemas_that_cannot_be_merged(table, first, second):
    write_file(table / "first.parquet", rows_of(amount=[first]))
    write_file(table / "second.parquet", rows_of(id=[2], amount=[second]))

    table.assert_rejected("delta", naming=["amount", "second.parquet"])


@pytest.fixture
def open_to_all():
    """Unlike pytest's own folders, one that another user can enter."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o777)
        yield Path(folder).resolve()


@pytest.mark.parametrize("read_only", [".", "data"], ids=["table", "subfolder"])
def test_a_read_only_folder(binary, open_to_all, read_only):
    user = {}
    if os.geteuid() == 0:  # Root may write anywhere.
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        binary = shutil.copy(binary, open_to_all)
    table = Table(Lakeshift(binary, open_to_all / "home"), open_to_all / "orders")
    write_table(table.path, "iceberg", ORDERS)
    for path in [table.path, *table.path.rglob("*")]:
        path.chmod(0o777)
    (table / read_only).chmod(0o555)

    with unchanged(table.path):
        result = table.lakeshift(*table.command("parquet", "--yes"), **user).expect(1).result

    assert_problem(result, "permission_denied", [str(table / read_only)])


def test_a_full_disk(table):
    """A limit on file size fails a write partway as a full disk does, and needs no privilege."""
    megabyte = 2**20

    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (megabyte, megabyte))

    noise = random.Random(0).randbytes
    write_file(table / "a.parquet", rows_of(id=[0], noise=[b""]))
    write_file(table / "b.parquet", rows_of(noise=[noise(megabyte // 8) for _ in range(16)]))

    with unchanged(table.path):
        answer = table.lakeshift(*table.command("delta", "--yes", "--rewrite"), preexec_fn=limit_file_size)

    assert answer.expect(1).outcomes == ["failed"]
    assert_problem(answer.result, "disk_full", [str(table.path)])
    assert answer.result["failed_step"]
    table.convert("delta", "--rewrite")
