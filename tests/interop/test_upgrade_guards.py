"""What changes in either catalog after a plan or an upgrade is neither overwritten nor exposed."""

import shutil

import pytest

from support.company import HIVE, by_name, columns_of, succeeded
from support.files import write_file
from support.samples import ALL_ORDERS, LATER_ORDERS, ORDERS
from support.table import assert_problem, unchanged
from support.writers import append_delta


def deny_in_hive(company):
    company.sql("delete from grants where principal = 'analysts'")
    company.grant("schema:shop", "analysts", "DENIED_SELECT")


def open_the_catalog(company):
    company.grant("catalog", "everyone", "SELECT", catalog="new")


def take_the_schema(company):
    company.add("shop.secret", catalog="new")


@pytest.mark.parametrize("change", [deny_in_hive, open_the_catalog, take_the_schema])
def test_a_saved_plan_is_stale_once_the_access_around_it_changes(company, tmp_path, change):
    company.table("shop.orders", home="lake")
    company.grant("schema:shop", "analysts", "USAGE", "SELECT")
    company.sql("insert into catalogs values ('new')")
    company.crawl()
    company.lakeshift("upgrade", "--save-plan", tmp_path / "plan.json").expect(0)
    change(company)

    answer = company.lakeshift("apply", tmp_path / "plan.json", "--yes").expect(1)

    assert_problem(by_name(answer)["new.shop"], "stale_plan")
    assert "shop.orders" not in company.names()
    assert company.grants("schema:shop") == set()


def test_a_copy_outlives_a_source_that_now_holds_other_values(company):
    path = write_file(company.declare("shop.orders", columns=columns_of(ORDERS)) / "part-0", ORDERS)
    company.crawl_and_upgrade().expect(0)
    write_file(path, ORDERS.set_column(2, "amount", [[0, 0, 0, 0]]))

    answer = company.revert("--delete-managed").expect(1)

    assert_problem(by_name(answer)["shop.orders"], naming=["other values"])
    company.assert_holds("shop.orders", ORDERS)


def test_syncing_again_loses_rows_only_when_that_is_accepted(company):
    path = write_file(company.declare("shop.orders", columns=columns_of(ORDERS)) / "part-0", ORDERS)
    company.crawl_and_upgrade().expect(0)
    write_file(path, ORDERS.slice(0, 1))

    answer = company.upgrade("--sync-again").expect(1)

    assert_problem(by_name(answer)["shop.orders"], naming=["--accept-fewer-rows"])
    company.assert_holds("shop.orders", ORDERS)
    company.upgrade("--sync-again", "--accept-fewer-rows").expect(0)
    company.assert_holds("shop.orders", ORDERS.slice(0, 1))


def test_a_view_that_was_edited_in_unity_catalog_is_not_reverted(company):
    company.table("shop.orders", home="lake")
    company.view("shop.recent", "SELECT id FROM orders")
    company.crawl_and_upgrade().expect(0)
    edited = "json_set(definition, '$.view.text', 'SELECT id FROM new.shop.orders WHERE id > 1')"
    company.sql(f"update objects set definition = {edited} where catalog = 'new' and name = 'recent'")

    with unchanged(company.root):
        answer = company.revert("shop.recent").expect(1)

    assert_problem(by_name(answer)["shop.recent"], naming=["redefined"])


def test_a_table_in_place_does_not_follow_its_source_to_an_older_folder(company):
    folder = company.table("shop.orders", "delta", home="lake")
    company.crawl_and_upgrade().expect(0)
    shutil.copytree(folder, company.root / "lake/frozen")
    company.sql("update objects set location = 'lake/frozen' where catalog = ? and name = 'orders'", HIVE)
    append_delta(folder, LATER_ORDERS)

    answer = company.crawl_and_upgrade("--sync-again").expect(1)

    assert_problem(by_name(answer)["shop.orders"], naming=["no longer lies"])
    company.assert_holds("shop.orders", ALL_ORDERS)


def replace_the_table(company):
    company.sql(
        "update objects set definition = json_set(definition, '$.id', 'other') where schema = 'store'"
    )


def open_the_old_schema(company):
    company.grant("schema:shop", "everyone", "SELECT", catalog="new")


@pytest.mark.parametrize(
    ("change", "naming"), [(replace_the_table, "no longer"), (open_the_old_schema, "everyone")]
)
def test_undoing_a_move_takes_back_only_what_the_move_did(company, change, naming):
    company.table("shop.orders", home="lake")
    company.crawl_and_upgrade().expect(0)
    moved = company.lakeshift("move", "new.shop", "new.store", "--yes").expect(0)
    change(company)

    answer = company.lakeshift.undo(moved.operation).expect(1)

    assert_problem(by_name(answer)["new.store.orders"], "cannot_undo", [naming])
    assert (succeeded(answer), company.names()) == (set(), {"store.orders"})
