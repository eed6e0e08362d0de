"""What a crawl makes of an estate that Spark created. All tests read one crawl's results."""

import fcntl
import os
import pickle
import re

import pytest

from warehouse.client import Warehouse
from workspace import company
from workspace.estate import SKIP_MARKER, Estate, causes, columns, grants
from workspace.support import Machine

ROOT = "dbfs:/user/hive/warehouse/acme_sales.db"
HIVE = "org.apache.hadoop.hive"


@pytest.fixture(scope="module")
def crawled(binary, warehouse_address, tmp_path_factory):
    """The first xdist worker to ask builds and crawls it."""
    folder = tmp_path_factory.getbasetemp()
    folder = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    note = folder / "company.pickle"
    with (folder / "company.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not note.exists():
            warehouse = Warehouse(warehouse_address)
            estate = Estate.new(Machine(binary, folder / "company"), warehouse, warehouse.new_user())
            company.build(estate)
            assert estate.crawl()["gaps"] == []
            note.write_bytes(pickle.dumps(estate))
    return pickle.loads(note.read_bytes())


def test_every_object_has_its_class_route_and_blockers(crawled):
    found = {name: (row["class"], row["route"], *causes(row)) for name, row in crawled.rows().items()}

    assert found == {
        "acme_lake": ("schema", "recreate"),
        "acme_lake.elsewhere": ("view", "recreate"),
        "acme_lake.managed": ("managed_outside_root", "copy"),
        "acme_odd": ("schema", "recreate"),
        "acme_odd.commas": ("view", "recreate"),
        "acme_odd.delta": ("external_sync", "sync"),
        "acme_odd.denied": ("dbfs_root_other", "copy", "denial"),
        "acme_odd.marked": ("dbfs_root_other", "copy"),
        "acme_odd.parquet": ("dbfs_root_other", "copy"),
        "acme_odd.unnamed": ("dbfs_root_other", "copy", "empty_column_name"),
        "acme_odd.wide_impostor": ("dbfs_root_other", "copy"),
        "acme_old": ("schema", "recreate"),
        "acme_old.notes": ("dbfs_root_other", "copy"),
        "acme_sales": ("schema", "recreate"),
        "acme_sales.above": ("function", "recreate"),
        "acme_sales.adl": ("unsupported_storage", "copy"),
        "acme_sales.bucketed": ("bucketed", "copy"),
        "acme_sales.by_length": ("dbfs_root_other", "copy"),
        "acme_sales.csv": ("external_sync", "sync"),
        "acme_sales.dataset": ("databricks_dataset", "none", "dataset"),
        "acme_sales.empty": ("dbfs_root_other", "copy"),
        "acme_sales.images": ("external_other", "copy"),
        "acme_sales.jdbc": ("jdbc", "none", "jdbc"),
        "acme_sales.json": ("external_sync", "sync"),
        "acme_sales.net": ("function", "recreate"),
        "acme_sales.orc": ("external_sync", "sync"),
        "acme_sales.parquet": ("external_sync", "sync"),
        "acme_sales.recent": ("view", "recreate"),
        "acme_sales.root_delta": ("dbfs_root_delta", "clone"),
        "acme_sales.root_parquet": ("dbfs_root_other", "copy"),
        "acme_sales.serde_orc": ("external_serde", "in_place"),
        "acme_sales.serde_text": ("external_serde", "copy"),
        "acme_sales.shout": ("function", "none", "jar_function"),
        "acme_sales.text": ("external_sync", "sync"),
        "acme_sales.wasbs": ("unsupported_storage", "copy"),
    }


def test_tables_have_their_type_format_and_location(crawled):
    rows = crawled.rows("--kind", "table", "--schema", "acme_sales,acme_lake")
    found = {
        name.split(".")[1]: (row["is_managed"], row["format"], row["location"]) for name, row in rows.items()
    }

    assert found == {
        "adl": (False, "JSON", "adl://acme.azuredatalakestore.net/t"),
        "bucketed": (False, "PARQUET", "s3://acme/sales/bucketed"),
        "by_length": (True, "PARQUET", f"{ROOT}/by_length"),
        "csv": (False, "CSV", "s3a://acme/sales/csv"),
        "dataset": (False, "CSV", "dbfs:/databricks-datasets/acme"),
        "empty": (True, "PARQUET", f"{ROOT}/empty"),
        "images": (False, "BINARYFILE", "s3://acme/sales/größe 100%"),
        "jdbc": (True, "JDBC", f"{ROOT}/jdbc"),
        "json": (False, "JSON", "abfss://raw@acme.dfs.core.windows.net/json"),
        "managed": (True, "PARQUET", "s3://acme/lake/managed"),
        "orc": (False, "ORC", "gs://acme/orc"),
        "parquet": (False, "PARQUET", "s3://acme/sales/parquet"),
        "root_delta": (True, "DELTA", f"{ROOT}/root_delta"),
        "root_parquet": (True, "PARQUET", f"{ROOT}/root_parquet"),
        "serde_orc": (False, "HIVE", "s3://acme/sales/serde_orc"),
        "serde_text": (False, "HIVE", "s3://acme/sales/serde_text"),
        "text": (False, "TEXT", "dbfs:/mnt/acme/text"),
        "wasbs": (False, "JSON", "wasbs://old@acme.blob.core.windows.net/t"),
    }
    assert rows["acme_sales.text"]["url"] == "s3://acme/mounted/text"


def test_serde_classes_and_options_are_kept(crawled):
    assert crawled.object("acme_sales.serde_orc")["serde"] == {
        "library": f"{HIVE}.ql.io.orc.OrcSerde",
        "input_format": f"{HIVE}.ql.io.orc.OrcInputFormat",
        "output_format": f"{HIVE}.ql.io.orc.OrcOutputFormat",
    }
    text, csv = crawled.object("acme_sales.serde_text"), crawled.object("acme_sales.csv")
    assert text["serde"]["library"] == f"{HIVE}.serde2.lazy.LazySimpleSerDe"
    assert text["options"] == {"field.delim": "|", "serialization.format": "|"}
    assert (csv["serde"], csv["options"]) == (None, {"header": "true", "sep": ";"})


@pytest.mark.parametrize("table", ["parquet", "delta"])
def test_odd_nested_and_wide_columns_arrive_whole(crawled, table):
    assert columns(crawled.object(f"acme_odd.{table}")) == [
        ("10.0", "double"),
        ("Location", "string"),
        ("größe: cm", "decimal(12,2)"),
        ("a`b", "timestamp"),
        ("tags", "map<string,array<struct<`x y`:bigint,z:binary>>>"),
        ("wide", company.WIDE),
    ]


def test_a_table_that_must_be_described_keeps_its_wide_type(crawled):
    assert columns(crawled.object("acme_odd.wide_impostor")) == [("wide", company.WIDE)]


def test_partitioning_and_bucketing_are_recorded(crawled):
    expected = {"root_delta": ["region"], "parquet": ["region"], "serde_orc": ["day"], "csv": []}

    assert {name: crawled.object(f"acme_sales.{name}")["partitioned_by"] for name in expected} == expected
    assert columns(crawled.object("acme_sales.serde_orc")) == [("id", "int"), ("day", "date")]
    bucketing = crawled.object("acme_sales.bucketed")["bucketing"]
    assert bucketing == {"buckets": 4, "columns": ["id"], "sorted_by": ["region"]}


def test_comments_and_properties_are_exact(crawled):
    expected = {
        "acme_sales": ("Sales", {"team": "a, b", "tier": "1"}),
        "acme_sales.root_delta": ("Orders", {"team": "a, b=c"}),
        "acme_sales.root_parquet": (None, {"team": "a, b=c"}),
        "acme_odd.marked": ("Old", {"a": "b", SKIP_MARKER: "true"}),
    }
    found = {name: crawled.object(name) for name in expected}

    assert {name: (each["comment"], each["properties"]) for name, each in found.items()} == expected
    assert crawled.object("acme_lake")["location"] == "s3://acme/lake"


def test_markers_count_on_tables_delta_logs_and_schemas(crawled):
    skipped = crawled.rows("--status", "skipped")

    assert list(skipped) == ["acme_odd.delta", "acme_odd.marked", "acme_old", "acme_old.notes"]
    assert crawled.object("acme_odd.delta")["properties"]["upgraded_to"] == "gone.odd.delta"


def test_a_view_has_its_text_column_list_and_binding_schema(crawled):
    recent = crawled.object("acme_sales.recent")

    assert (recent["comment"], columns(recent)) == ("New", [("number", "int"), ("area", "string")])
    assert recent["view"] == {
        "text": "SELECT id, region FROM root_parquet WHERE id > 1",
        "binds_in": "hive_metastore.acme_sales",
        "query_columns": ["id", "region"],
    }
    assert crawled.object("acme_lake.elsewhere")["view"]["binds_in"] == "hive_metastore.acme_sales"
    assert crawled.object("acme_odd.commas")["view"]["query_columns"] == ["a, b", "c"]


def test_functions_have_their_definitions(crawled):
    net, above, shout = (crawled.object(f"acme_sales.{name}") for name in ("net", "above", "shout"))

    def signature(found):
        function = found["function"]
        inputs = [text.split() for text in function["inputs"]]
        return inputs, function["returns_table"], function["returns"], function["body"]

    assert signature(net) == ([["gross", "DOUBLE"], ["rate", "DOUBLE"]], False, ["DOUBLE"], "gross / rate")
    assert signature(above) == (
        [["low", "INT"]],
        True,
        ["id INT"],
        "SELECT id FROM root_parquet WHERE id > low",
    )
    assert net["comment"] == "Less tax"
    assert shout["function"]["class"] == f"{HIVE}.ql.udf.generic.GenericUDFUpper"


def test_each_object_has_its_own_grants_and_not_its_ancestors(crawled):
    own = (crawled.user.name, "OWN")
    expected = {
        "acme_sales": [("engineers", "CREATE"), ("engineers", "USAGE"), own],
        "acme_sales.root_delta": [("analysts", "MODIFY"), ("analysts", "SELECT"), ("ann@example.com", "OWN")],
        "acme_sales.recent": [("analysts", "SELECT"), own],
        "acme_sales.net": [("analysts", "SELECT"), own],
        "acme_sales.csv": [own],
        "acme_odd.denied": [("interns", "DENY SELECT"), own],
    }

    assert {name: grants(crawled.object(name)["grants"]) for name in expected} == expected
    assert list(crawled.rows("--owner", "ann@example.com")) == ["acme_sales.root_delta"]
    inherited = [grants(each["grants"]) for each in crawled.detail("acme_sales.csv")["inherited_grants"]]
    assert inherited == [expected["acme_sales"], [("users", "USAGE")]]


def test_grants_on_the_catalog_any_file_and_anonymous_functions_are_read(crawled):
    assert {each["on"]: grants(each["grants"]) for each in crawled("inventory").json["wide_grants"]} == {
        "catalog": [("users", "USAGE")],
        "any_file": [("loaders", "SELECT")],
        "anonymous_function": [("coders", "SELECT")],
    }


def test_what_would_be_copied_has_the_size_of_its_files(crawled):
    copied = crawled.rows("--route", "copy,clone")

    found = {name: row["bytes"] for name, row in copied.items()}
    assert found == {name: crawled.bytes_at(row["location"]) for name, row in copied.items()}
    assert [found[f"acme_sales.{name}"] for name in ("images", "serde_text", "empty")] == [8, 6, 0]
    assert crawled.column("bytes")["parquet"] is None


def test_the_crawl_only_reads(crawled):
    sent = crawled.sent()
    changes = {
        each["path"] for each in crawled.warehouse.requests(user=crawled.user.name) if each["method"] != "GET"
    }

    assert {text.split()[0] for text in sent} == {"SHOW", "DESCRIBE", "SELECT"}
    assert {re.sub(r"^/api/[\d.]+/", "", path) for path in changes if not path.endswith("/cancel")} == {
        "sql/statements",
        "contexts/create",
        "commands/execute",
        "contexts/destroy",
    }
