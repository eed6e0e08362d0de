"""What an entry says beyond its files is honoured, or stops the conversion."""

import pytest
from hive_metastore import ttypes as hms

from catalogs.schemas import KEYS, ORC
from support.files import write_file
from support.samples import ORDERS, rows_of
from support.table import assert_problem, unchanged
from support.writers import append_parquet

ROW = rows_of(amount=[1])


def assert_refused(table, *naming):
    before = table.entry()
    with unchanged(table.path):
        assert_problem(table.attempt("hudi", "--no-backup").expect(1).result, naming=naming)
    assert table.entry() == before


def test_sparks_tables_whose_rows_are_not_just_their_files(hive, spark):
    for name in ("filtered/keep.parquet", "discovered/p=1/a.parquet", "defaulted/a.parquet"):
        write_file(hive.root / name, ROW)
    create = "CREATE TABLE {0} (id BIGINT, amount BIGINT) USING parquet {1} LOCATION '{2}/{0}'"
    spark.sql(
        f"USE {hive.name}",
        create.format("filtered", "OPTIONS (pathGlobFilter 'keep*')", hive.location()),
        create.format("discovered", "", hive.location()),
        create.format("defaulted", "", hive.location()),
        "ALTER TABLE defaulted ADD COLUMN added STRING DEFAULT 'x'",
    )

    assert_refused(hive["filtered"], "pathGlobFilter")
    assert_refused(hive["discovered"], "p=1/a.parquet")
    assert_refused(hive["defaulted"], "default", "added")


@pytest.mark.parametrize(
    ("parameters", "word"),
    [
        ({"parquet.column.index.access": "true"}, "index.access"),
        ({"projection.enabled": "true"}, "projection"),
        ({"projection.enabled": "true", "storage.location.template": "s3://other/${region}"}, "s3://other"),
    ],
)
def test_a_parameter_that_changes_what_is_read(glued, parameters, word):
    assert_refused(glued.orders(parameters=parameters), word)


def test_files_in_a_partitions_subfolder(glued):
    table = glued.orders()
    write_file(table.path / "region=north/HIVE_UNION_SUBDIR_1/a.parquet", ROW)

    assert_refused(table, "HIVE_UNION_SUBDIR_1")


def test_a_column_that_only_the_files_have(glued):
    assert_refused(glued.orders(columns={"id": "bigint"}), "amount")


def test_a_partition_in_another_format(hive):
    table = hive.orders()
    with hive.server.connect() as client:
        partition = client.get_partition(hive.name, "orders", ["south"])
        partition.sd.serdeInfo.serializationLib = ORC[2]
        client.alter_partition(hive.name, "orders", partition)

    assert_refused(table, "another format", "south")


def test_keys_and_column_grants_that_a_new_entry_would_lack(hive):
    table = hive.orders()
    column = hms.HiveObjectRef(hms.HiveObjectType.COLUMN, hive.name, "orders", columnName="amount")
    select = hms.PrivilegeGrantInfo("SELECT", 0, "admin", hms.PrincipalType.USER, False)
    key = hms.SQLPrimaryKey(hive.name, "orders", "id", 1, f"{hive.name}_key", False, False, False)
    with hive.server.connect() as client:
        grant = hms.HiveObjectPrivilege(column, "ana", hms.PrincipalType.USER, select)
        client.grant_privileges(hms.PrivilegeBag([grant]))
        client.add_primary_key(hms.AddPrimaryKeyRequest([key]))

    assert_refused(table, "primary key", "grants on columns")


def test_a_new_owner_is_not_overwritten_by_a_plan_or_an_undo(hive, tmp_path):
    def hand_to(owner):
        with hive.server.connect() as client:
            entry = client.get_table(hive.name, "orders")
            entry.owner = owner
            client.alter_table(hive.name, "orders", entry)

    table, plan = hive.orders(), tmp_path / "plan.json"
    hive.run(*table.command("delta", "--save-plan", plan)).expect(0)
    hand_to("ana")
    assert_problem(hive.lakeshift("apply", plan, "--yes").expect(1).result, "stale_plan")

    operation = table.convert("delta").operation
    hand_to("bo")
    assert_problem(hive.lakeshift.undo(operation).expect(1).result, "cannot_undo", ["owner"])


def test_glues_parameters_on_columns_are_kept(glued):
    table = glued.orders()
    entry = glued.server.table(table.argument)
    entry["StorageDescriptor"]["Columns"][1]["Parameters"] = {"pii": "yes"}
    kept = {key: entry[key] for key in ("Name", "TableType", "PartitionKeys", "StorageDescriptor")}
    glued.client.update_table(DatabaseName=glued.name, TableInput=kept)

    table.convert("iceberg")

    assert table.entry()["storage"]["Columns"][1]["Parameters"] == {"pii": "yes"}


def test_registering_over_an_entry_does_not_bypass_its_partitions(glued):
    table = glued.orders(regions=["north"])
    conversion = ["convert", table.path, "--to", "delta", "--yes"]

    assert "region=south" in glued.run(*conversion, "--register", table.argument).expect(1).result["error"]
    glued.lakeshift(*conversion).expect(0)
    assert (
        "region=south" in glued.run("register", table.path, table.argument, "--yes").expect(1).result["error"]
    )


def test_an_upgrade_does_not_copy_a_table_without_its_nested_files(hive, tmp_path):
    append_parquet(hive.root / "orders", ORDERS, ["region"])
    write_file(hive.root / "orders/region=north/HIVE_UNION_SUBDIR_1/a.parquet", ROW)
    hive.declare("orders", keys=KEYS, parameters={"EXTERNAL": "FALSE"})
    hive.add_partitions("orders", {"north": "region=north"})
    hive.run("crawl", "--schema", hive.name).expect(0)

    assert "HIVE_UNION_SUBDIR_1" in hive.run("upgrade", "--yes").expect(1).stdout
    assert "upgraded_to" not in hive.entry("orders")["parameters"]
