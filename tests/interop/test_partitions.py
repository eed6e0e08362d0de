"""Partition values: inferred from folders, corrected by the user, and spelled by each format."""

from datetime import date, datetime

import pyarrow as pa
import pytest
from pyiceberg.transforms import IdentityTransform

from support import delta_by_hand as delta
from support.files import HIVE_NULL, write_file
from support.iceberg_by_hand import HandMadeIceberg
from support.readers import delta_actions, iceberg_files, open_iceberg
from support.samples import ALL_ORDERS, INSTANT, LATER_ORDERS, ORDERS, decimals, rows_of, utc
from support.table import PAIRS
from support.writers import APPEND, append_delta, append_parquet, create_iceberg, identity, write_table

TARGETS = pytest.mark.parametrize("to", ["delta", "iceberg"])
SPECIAL_TEXT = ["1:2", "2023/05/30", "a=b", "100%", "%3A", "a b+c", "größe", "#?*[x]", "it's", "..", None]
TYPED_PARTITIONS = rows_of(
    amount=[1, 2, 3],
    flag=[True, False, None],
    small=pa.array([-1, 0, None], pa.int32()),
    large=[2**40, 0, None],
    day=[date(1969, 12, 31), date(2024, 2, 29), None],
    price=decimals(7, 2, "-1.50", "12.00", None),
    instant=pa.array([utc(1969, 12, 31, 23, 0, 0, 1), utc(2024, 6, 1, 13), None], INSTANT),
    wall_clock=[datetime(2024, 3, 31, 2, 30, 0, 500), datetime(1950, 1, 1), None],
)


def write_folders(table, *folders):
    """One row in each folder, with ids counting from 1."""
    for id_, folder in enumerate(folders, 1):
        write_file(table / folder / "part-0.parquet", rows_of(id=[id_]))


@TARGETS
@pytest.mark.parametrize(
    ("texts", "inferred", "values"),
    [
        (["2023", "-4", HIVE_NULL], "int", [2023, -4, None]),
        (["1", "3000000000"], "long", [1, 3000000000]),
        (["2024-02-29", "1969-12-31"], "date", [date(2024, 2, 29), date(1969, 12, 31)]),
        (["true", "false"], "boolean", [True, False]),
        *(
            (texts, "string", texts)
            for texts in (
                ["007", "8"],
                ["+1"],
                ["-0"],
                ["1.50"],
                ["2024-2-9"],
                ["TRUE"],
                ["9" * 20],
                ["1", "x"],
            )
        ),
    ],
    ids=str,
)
def test_a_type_is_inferred_only_when_the_text_comes_back_the_same(table, texts, inferred, values, to):
    write_folders(table, *(f"key={text}" for text in texts))

    assert table.preview(to)["impact"]["inferred_partitions"] == [{"name": "key", "data_type": inferred}]
    table.assert_carried(to, rows_of(key=values))


@TARGETS
def test_an_inferred_type_can_be_corrected_by_name(table, to):
    write_folders(table, "zip=1234/rate=1.50/year=2024")
    rows = rows_of(zip=["1234"], rate=decimals(4, 2, "1.50"), year=[2024])

    table.assert_carried(to, rows, "--partition", "zip:string", "--partition", "rate:decimal(4,2)")


@pytest.mark.parametrize(
    ("text", "correction", "naming"),
    [
        ("north", "key:int", "north"),
        ("3000000000", "key:int", "3000000000"),
        ("1.255", "key:decimal(4,2)", "1.255"),
        ("2023-02-30", "key:date", "2023-02-30"),
        ("1", "kee:int", "kee"),
    ],
)
def test_a_correction_that_does_not_fit_is_rejected(table, text, correction, naming):
    write_folders(table, f"key={text}")

    table.assert_rejected("delta", "--partition", correction, naming=[naming])


@TARGETS
def test_folders_without_keys_have_to_be_named(table, to):
    write_folders(table, "2000/north", "2001/south")

    table.assert_refused(to, code="needs_partitions", naming=["--partition"])
    rows = rows_of(year=[2000, 2001], region=["north", "south"])
    table.assert_carried(to, rows, "--partition", "year:int", "--partition", "region:string")


@pytest.mark.parametrize(
    "folders", [("a=1", "b=1"), ("a=1/b=1", "b=2/a=2"), ("a=1", "a=2/b=2"), ("a=1", ".")], ids=" and ".join
)
def test_mixed_layouts_are_rejected(table, folders):
    write_folders(table, *folders)

    table.assert_rejected("delta", naming=["part-0.parquet"])


@TARGETS
@pytest.mark.parametrize(("options", "hour"), [((), 13), (("--time-zone", "Europe/Oslo"), 12)])
def test_a_timestamp_folder_is_read_in_the_stated_zone(table, options, hour, to):
    write_folders(table, "loaded=2025-02-19 13%3A00%3A00")
    rows = rows_of(loaded=pa.array([utc(2025, 2, 19, hour)], INSTANT))

    with table.converted(to, rows, "--partition", "loaded:timestamp", *options):
        if to == "delta":
            (added,) = delta_actions(table.path, "add")
            assert added["partitionValues"]["loaded"].endswith("Z")


@pytest.mark.parametrize(("source", "to"), PAIRS)
def test_special_characters_in_a_value_are_escaped_exactly_once(table, source, to):
    rows = rows_of(key=SPECIAL_TEXT)
    write_table(table.path, source, rows, ["key"])

    table.assert_carried(to, rows)


@pytest.mark.parametrize("to", ["hudi", "parquet"])
def test_folders_are_named_as_hive_names_them(table, to):
    append_delta(table.path, rows_of(key=["a b+größe", "1:2/3=4%", None]), ["key"])

    table.convert(to)

    folders = {path.parent.name for path in table.path.rglob("*.parquet")}
    assert folders == {"key=a b+größe", "key=1%3A2%2F3%3D4%25", f"key={HIVE_NULL}"}


@TARGETS
@pytest.mark.parametrize("name", ["special@col", "_day", "two words"])
def test_a_partition_columns_name_is_opaque(table, name, to):
    rows = rows_of(**{name: ["a", "b"]})
    append_parquet(table.path, rows, [name])

    table.assert_carried(to, rows)


@pytest.mark.parametrize(
    ("source", "to"), [pair for pair in PAIRS if pair[0] != "parquet" and pair[1] != "hudi"]
)
def test_partition_columns_of_many_types_are_carried(table, source, to):
    partition_by = TYPED_PARTITIONS.column_names[2:]
    if source == "delta":
        # deltalake cannot spell a negative decimal as a partition value.
        rows = TYPED_PARTITIONS.set_column(6, "price", decimals(7, 2, "1.50", "12.00", None))
        append_delta(table.path, rows, partition_by)
    else:
        rows = TYPED_PARTITIONS
        APPEND[source](table.path, rows, partition_by)

    table.assert_carried(to, rows, "--accept-loss")


def test_hudi_keeps_only_the_partition_columns_whose_folders_it_reads_back(table):
    rows = TYPED_PARTITIONS.drop_columns("wall_clock")
    create_iceberg(table.path, rows, identity(*rows.column_names[2:]))

    table.assert_refused("hudi", code="loss_not_accepted", naming=["flag"])
    result = table.assert_carried("hudi", rows, "--accept-loss")

    assert [partition["name"] for partition in result["impact"]["partitions"]] == ["small", "large", "day"]


def test_iceberg_gets_one_spec_and_real_nulls(table):
    write_folders(table, "key=a", f"key={HIVE_NULL}")

    table.convert("iceberg")

    iceberg = open_iceberg(table.path)
    assert list(iceberg.specs()) == [0]
    assert {file.partition[0] for file in iceberg_files(table.path)} == {"a", None}
    assert len(iceberg.scan("key is null").plan_files()) == 1


@TARGETS
def test_a_column_in_both_file_and_folder_must_agree(table, to):
    rows = rows_of(region=["north", "north"])
    write_file(table / "region=north/part-0.parquet", rows)
    table.assert_carried(to, rows)

    write_file(table / "region=south/part-1.parquet", rows_of(id=[3, 4], region=["south", "west"]))
    table.assert_values_refused(to, naming=["region", "part-1.parquet"])


@pytest.mark.parametrize(
    ("value", "to"),
    [("", "delta"), ("", "hudi"), ("", "parquet"), (HIVE_NULL, "hudi"), (HIVE_NULL, "parquet")],
    ids=lambda text: text or "empty",
)
def test_text_that_the_target_would_read_as_null_is_never_merged_with_null(table, value, to):
    rows = rows_of(region=["north", value, None])
    create_iceberg(table.path, rows, identity("region"))

    table.assert_carried_or_refused(to, rows, naming=["region"])


@pytest.mark.parametrize("to", ["iceberg", "parquet"])
def test_delta_partition_values_come_from_the_log_and_are_not_decoded(table, to):
    logged = [{"key": "a%20b"}, {"key": None}, {"key": ""}, {}]
    files = [
        delta.add(table.path, f"key=wrong/{id_}.parquet", rows_of(id=[id_]), partitionValues=values)
        for id_, values in enumerate(logged, 1)
    ]
    delta.commit(
        table.path,
        delta.protocol(),
        delta.metadata([delta.ID, delta.column("key", "string")], ["key"]),
        *files,
    )

    table.assert_carried(to, rows_of(key=["a%20b", None, None, None]))


@pytest.mark.parametrize("to", ["delta", "parquet"])
def test_an_identity_value_that_only_the_manifest_holds_is_supplied(table, to):
    rows = rows_of(region=["north", None])
    iceberg = HandMadeIceberg(table.path, rows, ["region"])
    iceberg.commit(iceberg.data(rows_of(id=[1]), ["north"]), iceberg.data(rows_of(id=[2]), [None]))

    table.assert_carried(to, rows)


@pytest.mark.parametrize("to", ["delta", "parquet"])
@pytest.mark.parametrize("change", ["added", "removed"])
def test_each_manifest_is_decoded_with_its_own_spec(table, change, to):
    iceberg = create_iceberg(table.path, ORDERS, identity("region") if change == "removed" else {})
    with iceberg.update_spec() as spec:
        if change == "removed":
            spec.remove_field("region")
        spec.add_field("amount", IdentityTransform())
    iceberg.append(LATER_ORDERS)

    table.assert_carried(to, ALL_ORDERS, "--accept-loss")
