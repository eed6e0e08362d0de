"""Converting a local table whose folder a Hive table shares, as after an upgrade in place."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from support.cli import Answer, Lakeshift, wait_until
from support.estate import CATALOG_FILE, Estate
from support.readers import READERS
from support.samples import rows_of
from support.table import SOME_PAIRS, Table, assert_problem, unchanged
from support.writers import write_table

ROWS = rows_of(region=["north", "south", "north"])
HIVE, TARGET = "hive_metastore.sales.orders", "uc.shop.facts"


def twins(estate: Estate, table_format: str = "parquet", folder: Path | None = None) -> Table:
    table = Table(estate.lakeshift, folder or estate.root / "files" / "o1")
    write_table(table.path, table_format, ROWS)
    location = table.path.as_uri() if folder else "files/o1"
    estate.add("sales.orders", location, table_format=table_format.upper())
    estate.add("shop.facts", table.path.as_uri(), catalog="uc", table_format=table_format.upper())
    return table


def formats(estate: Estate) -> list[str]:
    return [row[0] for row in estate.sql("select format from objects where kind = 'table' order by catalog")]


def convert(estate: Estate, name: str = TARGET, to: str = "delta", *options: str) -> Answer:
    return estate.lakeshift("convert", name, "--to", to, "--yes", *options)


@pytest.mark.parametrize(("source", "to"), SOME_PAIRS)
def test_both_entries_follow_a_conversion_and_its_undo(estate: Estate, source: str, to: str) -> None:
    table = twins(estate, source)

    with unchanged(table.path):
        answer = convert(estate, TARGET, to, *["--iceberg-physical"] * (to == "iceberg")).expect(0)
        table.assert_is(to, ROWS)
        assert formats(estate) == [to.upper()] * 2
        estate.lakeshift.undo(answer.operation, "--table", TARGET).expect(0)

    assert formats(estate) == [source.upper()] * 2


@pytest.mark.parametrize("name", ["UC.shop.`Facts`", HIVE, "sales.orders"])
def test_the_plan_names_who_shares_the_files(estate: Estate, name: str) -> None:
    table = twins(estate)

    text = estate.lakeshift.text("convert", name, "--to", "delta", "--dry-run").expect(0).stdout

    assert f"{HIVE} and {TARGET} share these files" in " ".join(text.split())
    assert f"Record the format of {HIVE} and {TARGET}" in text
    table.assert_is("parquet", ROWS)
    assert formats(estate) == ["PARQUET"] * 2


@pytest.mark.parametrize("location", ["files/o1", "dbfs:/user/hive/warehouse/orders"])
def test_the_inventory_follows_a_conversion_and_its_undo(estate: Estate, location: str) -> None:
    write_table(estate.root / location.replace("dbfs:", "dbfs"), "parquet", ROWS)
    estate.add("sales.orders", location)
    estate.crawl()
    crawled = estate.rows()

    answer = convert(estate, "sales.orders", "iceberg").expect(0)

    notes = [finding["message"] for finding in answer.result["findings"]]
    assert f"The catalog's entry for {HIVE} follows the change of format." in notes
    assert estate.tables("format") == {"sales.orders": "ICEBERG"}
    estate.lakeshift.undo(answer.operation).expect(0)
    assert estate.rows() == crawled


def test_a_conversion_is_news_to_the_next_crawl_although_an_upgrade_read_its_details(estate: Estate) -> None:
    write_table(estate.root / "files/o1", "parquet", ROWS)
    estate.add("sales.orders", "files/o1")
    estate.crawl("--quick")
    convert(estate, "sales.orders", "iceberg").expect(0)
    estate.lakeshift("upgrade", "--dry-run")
    assert estate.rows("--changed") == {}

    estate.crawl()

    assert list(estate.rows("--changed")) == ["sales.orders"]


def test_a_folder_outside_the_catalogs_own_is_covered(estate: Estate, tmp_path: Path) -> None:
    table = twins(estate, folder=tmp_path / "far" / "orders")

    operation = table.convert("delta").operation
    assert formats(estate) == ["DELTA"] * 2

    estate.lakeshift.undo(operation).expect(0)
    assert formats(estate) == ["PARQUET"] * 2


def test_a_twin_under_an_imported_mount_is_covered(estate: Estate, tmp_path: Path) -> None:
    twins(estate)
    estate.add("sales.orders", "dbfs:/mnt/old/o1")
    (tmp_path / "mounts.csv").write_text(f"mountPoint,source\n/mnt/old,{(estate.root / 'files').as_uri()}\n")
    estate.crawl()
    estate.lakeshift("locations", "--mounts", tmp_path / "mounts.csv").expect(0)

    operation = convert(estate, "sales.orders").expect(0).operation
    assert formats(estate) == ["DELTA"] * 2

    estate.lakeshift.undo(operation).expect(0)
    assert formats(estate) == ["PARQUET"] * 2


@pytest.mark.parametrize(("declared", "values"), [("string", ["1", "12"]), ("bigint", [1, 12])])
def test_a_partition_column_keeps_its_declared_type(
    estate: Estate, declared: str, values: list[object]
) -> None:
    rows = rows_of(month=values)
    write_table(estate.root / "t", "parquet", rows, ["month"])
    columns = [{"name": "id", "data_type": "bigint"}, {"name": "month", "data_type": declared}]
    estate.add("shop.facts", "t", catalog="uc", columns=columns, partitioned_by=["month"])

    convert(estate).expect(0)

    found = READERS["delta"](estate.root / "t").read()["month"]
    assert (str(found.type).removesuffix("_view"), sorted(found.to_pylist())) == (
        str(rows["month"].type),
        values,
    )


def test_a_serde_twin_is_one_again_after_the_undo(estate: Estate) -> None:
    twins(estate)
    serde = dict.fromkeys(["library", "input_format", "output_format"], "org.apache.ParquetHiveSerDe")
    estate.add("sales.orders", "files/o1", table_format="HIVE", serde=serde)

    operation = convert(estate).expect(0).operation
    assert formats(estate) == ["DELTA"] * 2

    estate.lakeshift.undo(operation).expect(0)
    assert formats(estate) == ["HIVE", "PARQUET"]


def test_a_catalog_that_cannot_be_updated_turns_the_conversion_back(estate: Estate) -> None:
    table = twins(estate)
    refusal = "when old.catalog = 'uc' begin select raise(abort, 'no room'); end"
    estate.sql(f"create trigger refuse before update on objects {refusal}")

    table.assert_fails("delta", naming=["no room"])

    assert formats(estate) == ["PARQUET"] * 2


@pytest.mark.parametrize(("recovery", "ending"), [("resume", "delta"), ("undo", "parquet")])
def test_a_kill_before_the_entries_are_updated(estate: Estate, recovery: str, ending: str) -> None:
    table = twins(estate)

    def is_verified() -> bool:
        return any(table.path.glob(".lakeshift/*/verified*"))

    with closing(sqlite3.connect(estate.root / CATALOG_FILE)) as writer:
        writer.execute("begin immediate")
        with estate.lakeshift.start("convert", TARGET, "--to", "delta", "--yes"):
            wait_until(is_verified)
    (run,) = estate.lakeshift.history()
    assert (run["outcome"], formats(estate)) == ("interrupted", ["PARQUET"] * 2)

    estate.lakeshift(recovery, run["operation_id"], "--yes").expect(0)

    table.assert_is(ending, ROWS)
    assert formats(estate) == [ending.upper()] * 2


def test_upgraded_tables_still_verify_after_their_conversion(lakeshift: Lakeshift, tmp_path: Path) -> None:
    sample = Estate(lakeshift, tmp_path / "sample").connect()
    sample.crawl()
    names = ["marketing.ad_spend", "web.searches"]
    lakeshift("upgrade", *names, "--yes").expect(0)

    lakeshift("convert", *[f"sample.{name}" for name in names], "--to", "delta", "--yes").expect(0)

    assert lakeshift("verify", "--verify", "full").expect(0).outcomes == ["verified"] * 2
    assert sample.sql("select format from objects where name in ('ad_spend', 'searches')") == [("DELTA",)] * 4


def test_a_copy_is_listed_by_its_name_in_unity_catalog(estate: Estate) -> None:
    twins(estate)
    write_table(estate.root / "files" / "c2", "delta", ROWS)
    estate.add("shop.copy", "files/c2", catalog="uc", table_format="DELTA")

    listed = estate.lakeshift("tables").expect(0).json["tables"]

    assert [table["name"] for table in listed] == ["sales.orders", "uc.shop.copy"]


def test_an_entry_that_cannot_be_converted_is_refused_for_what_it_is(
    lakeshift: Lakeshift, tmp_path: Path
) -> None:
    Estate(lakeshift, tmp_path / "sample").connect()
    causes = {
        "main.reference.currencies": "is a view",
        "finance.account_totals": "is a view",
        "sales.crm_accounts": "is stored as JDBC",
        "hive_metastore.finance.tax_rates": "is stored as CSV",
        "sales.quotas": "is stored as CSV",
        "web.raw_events": "is stored as JSON",
        "finance.bank_statements": "OpenCSVSerde",
    }

    *refused, converted = (
        lakeshift("convert", *causes, "finance.cost_centres", "--to", "delta", "--yes")
        .expect(1)
        .json["results"]
    )

    assert converted["outcome"] == "converted"
    for result, cause in zip(refused, causes.values(), strict=True):
        assert result["outcome"] == "refused"
        assert_problem(result, "unsupported", [cause])
