"""Input past a stated limit is refused with that limit, and changes nothing."""

import gzip
import struct

import pyarrow as pa
import pytest

from support.files import write_file
from support.readers import iceberg_metadata_file
from support.samples import ORDERS
from support.writers import create_iceberg, write_table


def nested(levels):
    value = 1
    for _ in range(levels - 1):
        value = {"inner": value}
    return pa.table({"id": [1], "deep": [value]})


def sparse(path, size, start=b"", end=b""):
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size - len(end))
        file.seek(size - len(end))
        file.write(end)


@pytest.mark.parametrize("levels", [33, 65])
def test_columns_that_nest_too_deep(table, levels):
    write_file(table.path / "deep.parquet", nested(levels))

    table.assert_refused("delta", naming=["deeper than 32 levels"])


def test_a_footer_that_is_too_large_is_not_read(table):
    write_table(table.path, "parquet", ORDERS)
    length = 256_000_001
    sparse(table.path / "large.parquet", length + 12, b"PAR1", struct.pack("<I", length) + b"PAR1")

    result = table.attempt("delta").expect(1).result

    assert "large.parquet is larger than 256.0 MB" in result["error"]
    assert not (table.path / "_delta_log").exists()


def test_iceberg_metadata_that_unpacks_to_too_much(table):
    create_iceberg(table.path, ORDERS)
    plain = iceberg_metadata_file(table.path)
    plain.with_name(plain.name.replace(".metadata", ".gz.metadata")).write_bytes(
        gzip.compress(b" " * (2**30 + 1), compresslevel=1)
    )
    plain.unlink()

    table.assert_refused("delta", naming=["gz.metadata.json", "more than 1 GiB"])


def test_a_plan_file_that_is_too_large(lakeshift, tmp_path):
    sparse(tmp_path / "plan.json", 512_000_001)

    error = lakeshift("apply", tmp_path / "plan.json", "--yes").expect(2).json["error"]

    assert "512.0 MB" in error["message"]


def test_sql_for_a_view_that_is_too_long(company, tmp_path):
    company.table("shop.orders")
    company.view("shop.recent", "SELECT id FROM orders")
    company.lakeshift("crawl").expect(0)
    (tmp_path / "view.sql").write_text("SELECT id FROM orders -- " + "x" * 8_000_000)

    error = company.lakeshift("view-sql", "shop.recent", tmp_path / "view.sql").expect(2).json["error"]

    assert "longer than 8.0 MB" in error["message"]
