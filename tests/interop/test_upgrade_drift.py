"""A source that changes after its upgrade is noticed, and synced again unless its target was written to."""

import pytest
from deltalake import DeltaTable

from support.company import by_name, columns_of, outcomes, succeeded
from support.files import write_file
from support.in_duckdb import in_duckdb
from support.samples import ALL_ORDERS, LATER_ORDERS, ORDERS, rows_of, together
from support.table import WITHOUT_HUDI, assert_problem, unchanged
from support.writers import APPEND, append_delta, append_parquet


@pytest.mark.parametrize("source", WITHOUT_HUDI)
def test_a_copy_drifts_and_is_synced_again_with_its_grants(company, source):
    folder = company.table("shop.orders", source)
    company.grant("table:shop.orders", "auditors", "SELECT")
    company.grant("table:shop.orders", "etl", "OWN")
    with_id = lambda entry: (entry["id"], entry["owner"], entry["properties"])  # noqa: E731
    company.crawl_and_upgrade().expect(0)
    before, old_folder = with_id(company.entry("shop.orders")), company.folder("shop.orders")
    APPEND[source](folder, LATER_ORDERS)

    with unchanged(company.root):
        assert_problem(
            by_name(company.lakeshift("verify").expect(1))["shop.orders"], "drifted", ["--sync-again"]
        )
        assert (company.status()["drifted"], company.status()["verified"]) == (1, 0)
        assert succeeded(company.upgrade()) == set()
    assert succeeded(company.upgrade("--sync-again").expect(0)) == {"shop.orders"}

    company.assert_holds("shop.orders", ALL_ORDERS)
    assert with_id(company.entry("shop.orders")) == before
    assert company.grants("table:shop.orders") == {("auditors", "SELECT")}
    assert not old_folder.exists()
    assert (company.status()["drifted"], company.status()["verified"]) == (0, 1)
    company.revert("--delete-managed").expect(0)


def test_a_changed_value_is_drift_though_the_count_is_the_same(company):
    path = write_file(company.declare("shop.orders", columns=columns_of(ORDERS)) / "part-0", ORDERS)
    company.crawl_and_upgrade().expect(0)
    write_file(path, ORDERS.set_column(2, "amount", [[10, 30, 20, 40]]))

    for options in ([], ["--verify", "full"]):
        assert_problem(by_name(company.lakeshift("verify", *options).expect(1))["shop.orders"], "drifted")


def test_a_compaction_or_a_new_property_is_no_write(company):
    folder = company.table("shop.orders", "delta")
    company.crawl_and_upgrade().expect(0)
    for table in (DeltaTable(folder), DeltaTable(company.folder("shop.orders"))):
        assert table.optimize.compact()["numFilesRemoved"] == 2
        table.alter.set_table_properties({"delta.logRetentionDuration": "interval 60 days"})

    assert outcomes(company.lakeshift("verify").expect(0)) == {"shop.orders": "verified"}
    company.revert("--delete-managed").expect(0)


def test_a_target_that_was_written_to_is_never_replaced(company):
    folder = company.table("shop.orders")
    company.crawl_and_upgrade().expect(0)
    append_parquet(folder, LATER_ORDERS)
    append_delta(company.folder("shop.orders"), rows_of(id=[9], region=["east"], amount=[90]))

    with unchanged(company.root):
        answer = company.upgrade("--sync-again").expect(1)

    assert_problem(by_name(answer)["shop.orders"], naming=["written"])


def test_a_registration_and_a_view_follow_their_new_definitions(company):
    folder = company.table("shop.orders", home="lake")
    company.view("shop.recent", "SELECT id FROM orders WHERE id > 3")
    company.grant("view:shop.recent", "auditors", "SELECT")
    company.crawl_and_upgrade().expect(0)
    later = LATER_ORDERS.append_column("note", [["a", "b"]])
    append_parquet(folder, later)
    company.lakeshift("verify").expect(0)
    company.declare(
        "shop.orders", "lake", columns=columns_of(later), properties={"upgraded_to": "new.shop.orders"}
    )
    company.view(
        "shop.recent", "SELECT id FROM orders WHERE note = 'b'", properties={"upgraded_to": "new.shop.recent"}
    )

    assert succeeded(company.crawl_and_upgrade("--sync-again").expect(0)) == {"shop.orders", "shop.recent"}

    assert company.entry("shop.orders")["columns"] == columns_of(together(ORDERS, later))
    assert in_duckdb(company, "new").sql("from new.shop.recent").fetchall() == [(6,)]
    assert company.grants("view:shop.recent") == {("auditors", "SELECT")}
