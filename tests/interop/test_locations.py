"""Converting one table never harms what lies around it, inside it or behind a link."""

import pytest

from support import delta_by_hand as delta
from support.company import Company
from support.files import write_file
from support.samples import LATER_ORDERS, ORDERS
from support.table import Table, unchanged
from support.writers import write_table


def point_at(table, file, path):
    """Makes `table` a Delta table whose only data file is recorded as `path`."""
    added = delta.add(file.parent, file.name, ORDERS, path=path)
    delta.commit(table.path, delta.protocol(), delta.metadata(delta.ORDER_COLUMNS), added)


@pytest.mark.parametrize(
    ("source", "inner"),
    [("delta", "region=north"), ("iceberg", "data/region=north"), ("hudi", "region=north")],
)
def test_a_folder_inside_a_table_is_refused(lakeshift, table, source, inner):
    write_table(table.path, source, ORDERS, ["region"])

    Table(lakeshift, table / inner).assert_refused(
        "iceberg", code="unsafe_location", naming=[str(table.path)]
    )


@pytest.mark.parametrize(("source", "to"), [("parquet", "delta"), ("delta", "parquet")])
@pytest.mark.parametrize("inner", ["delta", "iceberg", "hudi"])
def test_a_folder_that_contains_a_table_is_refused(table, inner, source, to):
    write_table(table.path, source, ORDERS)
    write_table(table / "archive", inner, LATER_ORDERS)

    table.assert_refused(to, code="unsafe_location", naming=["archive"])


@pytest.mark.parametrize("path", ["../customers/shared.parquet", "file://{}"], ids=["relative", "absolute"])
def test_a_file_outside_the_table_is_never_moved(table, neighbour, path):
    shared = neighbour / "shared.parquet"
    point_at(table, shared, path.format(shared))

    with unchanged(neighbour.path):
        table.assert_refused("parquet", "--no-backup", code="unsafe_location", naming=["customers"])


def test_files_that_another_table_of_the_batch_reads_stay_in_place(lakeshift, table, neighbour):
    point_at(table, neighbour / "shared.parquet", (neighbour / "shared.parquet").as_uri())

    with unchanged(neighbour.path):
        answer = lakeshift("convert", table.path, neighbour.path, "--to", "delta", "--rewrite", "--yes")

    assert answer.expect(1).outcomes[1] == "refused"


@pytest.mark.parametrize("linked", ["data", "metadata", ".lakeshift"])
def test_nothing_is_moved_or_written_through_a_link(table, tmp_path, linked):
    write_table(table.path, "iceberg", ORDERS)
    (table / linked).mkdir(exist_ok=True)
    outside = (table / linked).rename(tmp_path / "outside")
    (table / linked).symlink_to(outside)

    with unchanged(outside):
        table.assert_refused("parquet", code="unsafe_location", naming=[linked])


def test_a_link_to_the_table_itself_is_followed(lakeshift, table, tmp_path):
    write_file(table / "part-0.parquet", ORDERS)
    (tmp_path / "shortcut").symlink_to(table.path)

    Table(lakeshift, tmp_path / "shortcut").convert("iceberg")

    (tmp_path / "shortcut").unlink()
    table.assert_is("iceberg", ORDERS)


def test_a_folder_name_that_delta_readers_reject_is_refused_beforehand(table):
    table.path = table.path.with_name("orders\tnew")
    write_file(table / "part-0.parquet", ORDERS)

    table.assert_refused("delta", naming=["orders"])


def test_a_local_table_that_names_a_bucket_causes_no_network_traffic(table, tmp_path, cloud_endpoint):
    point_at(table, tmp_path / "remote.parquet", "s3://bucket/remote.parquet")

    table.assert_rejected("iceberg", naming=["s3://bucket"])

    with pytest.raises(BlockingIOError):
        cloud_endpoint.accept()


@pytest.mark.parametrize(("name", "cause"), [("old%20orders", "%20"), ("old\\orders", "backslash")])
def test_a_folder_that_delta_readers_would_mistake_for_another_is_refused(table, name, cause):
    table.path = table.path.with_name(name)
    write_table(table.path, "parquet", ORDERS)

    table.assert_refused("delta", code="unsupported", naming=[cause])


def test_a_backslash_in_a_folder_name_is_no_separator_here(lakeshift, tmp_path):
    company = Company.founded(lakeshift, tmp_path / "a\\b")
    folder = company.table("shop.orders", home="lake")

    company.crawl_and_upgrade()

    assert company.folder("shop.orders").samefile(folder)
    assert company.status()["verified"] == 1
