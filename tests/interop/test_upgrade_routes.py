"""Each route gives a target in which another reader finds the source's rows and definition."""

import json

import pyarrow as pa
import pytest
from deltalake import DeltaTable
from pyiceberg.transforms import BucketTransform, IdentityTransform

from support import delta_by_hand as delta
from support.company import HIVE, by_name, columns_of, serde, typed
from support.estate import TABLE_HEADER
from support.files import write_file
from support.iceberg_by_hand import HandMadeIceberg
from support.readers import delta_actions
from support.samples import ALL_ORDERS, ALL_TYPES, LATER_ORDERS, ORDERS, rows_of, together, without_ids
from support.table import WITHOUT_HUDI, assert_problem, contents, unchanged
from support.writers import append_delta, create_iceberg

DESCRIBED = {
    "comment": "It's all `here`",
    "column_comments": {"text": "Any\ntext"},
    "properties": {"quality": "gold 'ish'"},
}


def map_to(company, *rows):
    """Each row is a table of `shop`, its method and its location."""
    lines = [f"sample,new,shop,shop,{name},{name},{method},{location}" for name, method, location in rows]
    company.crawl()
    company.import_lines(f"{TABLE_HEADER},method,target_location", *lines)


def assert_refused(company, name, *naming):
    assert_problem(by_name(company.crawl_and_upgrade().expect(1))[name], naming=naming)
    assert name not in company.names()
    assert not (company.root / "managed-tables").exists()


@pytest.mark.parametrize("source", WITHOUT_HUDI)
def test_a_managed_copy_keeps_every_value_its_partitioning_comments_and_properties(company, source):
    folder = company.table("shop.all", source, ALL_TYPES, partitioned_by=["region"], **DESCRIBED)

    with unchanged(folder):
        company.crawl_and_upgrade("--verify", "full").expect(0)

    company.assert_holds("shop.all", ALL_TYPES)
    entry, table = company.entry("shop.all"), DeltaTable(company.folder("shop.all"))
    assert (entry["is_managed"], entry["location"]) == (True, "managed-tables/new/shop/all")
    assert (entry["comment"], entry["column_comments"]) == (
        DESCRIBED["comment"],
        DESCRIBED["column_comments"],
    )
    assert (
        entry["properties"].items() >= {"quality": "gold 'ish'", "upgraded_from": f"{HIVE}.shop.all"}.items()
    )
    assert company.entry("shop.all", HIVE)["properties"]["upgraded_to"] == "new.shop.all"
    metadata = table.metadata()
    assert (table.version(), metadata.partition_columns) == (0, ["region"])
    assert (metadata.description, metadata.configuration) == (DESCRIBED["comment"], DESCRIBED["properties"])
    comments = {field.name: field.metadata.get("comment") for field in table.schema().fields}
    assert comments["text"] == "Any\ntext"


def test_external_tables_are_registered_over_their_own_files(company):
    folders = {
        "shop.delta": company.table("shop.delta", "delta", home="lake", partitioned_by=["region"]),
        "shop.plain": company.table("shop.plain", home="lake", partitioned_by=["region"], **DESCRIBED),
        "shop.serde": company.table("shop.serde", home="lake"),
    }
    company.declare("shop.serde", "lake", columns=columns_of(ORDERS), **serde("parquet"))
    company.sql("insert into mounts values ('/mnt/old', 'lake')")
    company.sql("update objects set location = 'dbfs:/mnt/old/shop.plain' where name = 'plain'")

    with unchanged(company.root / "lake"):
        company.crawl_and_upgrade("--verify", "full").expect(0)

    for name, folder in folders.items():
        entry = company.entry(name)
        assert (entry["is_managed"], entry["location"]) == (False, f"lake/{folder.name}")
        company.assert_holds(name, ORDERS)
    plain = company.entry("shop.plain")
    assert (plain["comment"], plain["partitioned_by"]) == (DESCRIBED["comment"], ["region"])
    assert plain["properties"]["quality"] == DESCRIBED["properties"]["quality"]
    assert not (company.root / "managed-tables").exists()


def test_the_mapping_chooses_a_method_and_a_location(company):
    company.table("shop.copied", "delta", home="lake")
    company.table("shop.placed", "delta")
    shared = company.table("shop.shared", home="lake", is_managed=True)
    place = company.root / "lake/new/placed"
    map_to(company, ("copied", "copy", ""), ("placed", "", place.as_uri()), ("shared", "as_external", ""))

    company.upgrade().expect(0)

    names = ["shop.copied", "shop.placed", "shop.shared"]
    assert [company.entry(name)["is_managed"] for name in names] == [True, False, False]
    assert [company.folder(name) for name in names[1:]] == [place, shared]
    for name in names:
        company.assert_holds(name, ORDERS)


def test_a_copy_never_goes_into_a_folder_that_holds_something(company):
    company.table("shop.orders")
    taken = write_file(company.root / "lake/taken/theirs.parquet", LATER_ORDERS).parent
    map_to(company, ("orders", "", taken.as_uri()))

    with unchanged(company.root / "lake"):
        result = by_name(company.upgrade().expect(1))["shop.orders"]

    assert_problem(result, "unsafe_location", ["lake/taken"])


def test_a_clone_takes_only_live_files_and_keeps_its_rules(company):
    folder = company.table("shop.orders", "delta")
    source = DeltaTable(folder)
    source.delete("id = 1")
    source.alter.add_constraint({"positive": "amount > 0"})
    source.alter.set_table_properties({"delta.appendOnly": "true"})
    source.create_checkpoint()

    company.crawl_and_upgrade().expect(0)

    clone = company.folder("shop.orders")
    company.assert_holds("shop.orders", without_ids(ORDERS, 1))
    assert len(list(clone.glob("*.parquet"))) == len(source.file_uris())
    assert DeltaTable(clone).metadata().configuration == source.metadata().configuration
    assert DeltaTable(clone).metadata().id != source.metadata().id
    with pytest.raises(Exception, match=r"(?i)failed validation|constraint"):
        append_delta(clone, rows_of(id=[9], region=["west"], amount=[-1]))
    with unchanged(folder):
        append_delta(clone, LATER_ORDERS)


def test_a_clone_keeps_deletion_vectors_column_mapping_and_generated_columns(company):
    folder = company.declare("shop.orders", table_format="DELTA", columns=typed(id="bigint", twice="bigint"))
    columns = [delta.mapped("id", "long", 1, "col-a"), delta.mapped("twice", "long", 2, "col-b")]
    columns[1]["metadata"]["delta.generationExpression"] = "id * 2"
    vectors = {1: delta.inline_vector([0]), 3: delta.vector_file(folder, [1])}
    files = [
        delta.add(
            folder,
            f"ab/{n} %.parquet",
            pa.table({"col-a": [n, n + 1], "col-b": [2 * n, 2 * n + 2]}),
            deletionVector=vector,
        )
        for n, vector in vectors.items()
    ]
    protocol = delta.protocol("columnMapping", "deletionVectors", "generatedColumns")
    delta.commit(folder, protocol, delta.metadata(columns, [], delta.column_mapping("name", 2)), *files)

    company.crawl_and_upgrade("--verify", "full").expect(0)

    company.assert_holds("shop.orders", rows_of(id=[2, 3], twice=[4, 6]))
    clone = company.folder("shop.orders")
    assert delta_actions(clone, "protocol") == [protocol["protocol"]]
    assert json.loads(delta_actions(clone, "metaData")[0]["schemaString"])["fields"] == columns
    assert contents(clone).keys() == contents(folder).keys()


def test_a_clone_refuses_a_feature_that_it_does_not_know(company):
    folder = company.declare("shop.orders", table_format="DELTA", columns=columns_of(ORDERS))
    added = delta.add(folder, "part-0.parquet", ORDERS)
    delta.commit(folder, delta.protocol("futureRule"), delta.metadata(delta.ORDER_COLUMNS), added)

    assert_refused(company, "shop.orders", "futureRule")


def test_iceberg_is_copied_without_its_deleted_rows_and_in_its_present_partitions(company):
    stated = {"table_format": "ICEBERG", "columns": columns_of(ORDERS)}
    deleting = HandMadeIceberg(company.declare("shop.deleting", **stated), ORDERS)
    file = deleting.data(ORDERS)
    deleting.commit(file)
    deleting.commit(deleting.position_deletes((file, [0])), deleting.equality_deletes(rows_of(id=[4])))
    folder = company.declare("shop.evolved", partitioned_by=["region"], **stated)
    evolved = create_iceberg(folder, ORDERS, {"id": BucketTransform(1)})
    with evolved.update_spec() as spec:
        spec.add_field("region", IdentityTransform())
    evolved.append(LATER_ORDERS)

    company.crawl_and_upgrade("--verify", "full").expect(0)

    company.assert_holds("shop.deleting", without_ids(ORDERS, 1, 4))
    company.assert_holds("shop.evolved", ALL_ORDERS)
    added = delta_actions(company.folder("shop.evolved"), "add")
    assert {action["partitionValues"]["region"] for action in added} == {"north", "south", "west"}


def test_parquet_files_are_read_with_the_catalogs_names_and_types(company):
    columns = typed(id="bigint", Code="varchar(3)", added="string", month="string")
    bucketing = {"buckets": 2, "columns": ["id"], "sorted_by": []}
    folder = company.declare(
        "shop.old", "lake", columns=columns, partitioned_by=["month"], bucketing=bucketing, **serde("parquet")
    )
    write_file(
        folder / "month=01/000000_0",
        pa.table({"ID": pa.array([1], pa.int32()), "code": [b"abc"], "gone": [0]}),
    )
    write_file(folder / "month=2/000001_0", rows_of(id=[2], added=[""]))

    company.crawl_and_upgrade("--verify", "full").expect(0)

    company.assert_holds("shop.old", rows_of(Code=["abc", None], added=[None, ""], month=["01", "2"]))
    assert company.entry("shop.old")["columns"] == columns


@pytest.mark.parametrize(
    ("data_type", "path", "values", "naming"),
    [
        ("int", "part-0", [2**31], ["`cell`", "part-0"]),
        ("timestamp", "part-0", pa.array([1], pa.timestamp("ns", "UTC")), ["`cell`", "nanosecond"]),
        ("date", "part-0", ["2024-01-01"], ["`cell`", "string"]),
        ("bigint", "stray/part-0", [1], ["stray/part-0"]),
    ],
    ids=["too large", "nanoseconds", "another type", "in a subfolder"],
)
def test_parquet_values_that_the_catalogs_type_would_change_are_refused(
    company, data_type, path, values, naming
):
    write_file(
        company.declare("shop.odd", columns=typed(id="bigint", cell=data_type)) / path, rows_of(cell=values)
    )

    assert_refused(company, "shop.odd", *naming)


def test_awkward_partition_values_are_kept_and_an_empty_one_is_refused(company):
    rows = rows_of(region=["a/b", "100%", "ø +=", "..", "x" * 300, None])
    for name, kept in {
        "shop.awkward": rows,
        "shop.empty": together(rows, rows_of(id=[7], region=[""])),
    }.items():
        folder = company.declare(
            name, table_format="ICEBERG", columns=columns_of(rows), partitioned_by=["region"]
        )
        iceberg = HandMadeIceberg(folder, rows, ["region"])
        iceberg.commit(
            *(iceberg.data(kept.slice(n, 1), [value]) for n, value in enumerate(kept["region"].to_pylist()))
        )

    results = by_name(company.crawl_and_upgrade().expect(1))

    company.assert_holds("shop.awkward", rows)
    assert_problem(results["shop.empty"], "would_change_values", ["`region`", "null"])


def test_awkward_names_get_folders_of_their_own_and_are_recognised_by_their_markers(company):
    names = [f"größe.{name}" for name in ("a-b", "a_b", "a`b", "_delta_log")]
    for name in names:
        company.table(name)

    with company.restored():
        company.crawl_and_upgrade().expect(0)
        assert len({company.folder(name) for name in names}) == len(names)
        for name in names:
            company.assert_holds(name, ORDERS)
        with unchanged(company.root):
            company.crawl_and_upgrade().expect(0)
        company.revert("--delete-managed").expect(0)


def test_parquet_files_tell_the_columns_that_an_entry_lacks(company):
    company.table("shop.orders", columns=None, partitioned_by=["region"])

    company.crawl_and_upgrade("--verify", "full").expect(0)

    company.assert_holds("shop.orders", ORDERS)


def test_an_export_is_refused_inside_a_new_table(company):
    company.table("shop.orders")
    company.crawl_and_upgrade().expect(0)

    with unchanged(company.folder("shop.orders")):
        answer = company.mapping("export", company.folder("shop.orders") / "mapping.csv")

    assert answer.code != 0
    assert "managed-tables" in answer.stdout
