"""Two people, each with a store of their own, and the one `mapping.csv` beside the catalog."""

import pytest

from support.estate import TABLE_HEADER, Estate, crlf

STAFF, ORDERS, RETURNS = (
    "w,main,hr,hr,staff,staff",
    "w,main,sales,sales,orders,orders",
    "w,main,sales,sales,returns,returns",
)


@pytest.fixture
def shared(shop):
    shop.import_lines(TABLE_HEADER, STAFF, ORDERS)
    shop.mapping("upload", "--yes").expect(0)
    return shop.root / "mapping.csv"


def test_nothing_is_uploaded_unasked(shop):
    assert shop.mapping("download").expect(1).json["error"]["code"] == "not_found"
    assert shop.mapping("upload").expect(2).json["error"]["code"] == "confirmation_required"
    assert shop.mapping("upload", "--dry-run").expect(0).json["outgoing"]["added"] == 3

    assert not (shop.root / "mapping.csv").exists()


def test_changes_to_different_rows_merge(shop, shared, other_machine):
    colleague = Estate(other_machine, shop.root).connect()
    colleague.crawl()
    colleague.mapping("download").expect(0)
    assert colleague.export() == shared.read_bytes() == crlf(TABLE_HEADER, STAFF, ORDERS)
    colleague.import_lines(TABLE_HEADER, f"{STAFF}_theirs", ORDERS, RETURNS)
    colleague.mapping("upload", "--yes").expect(0)
    shop.import_lines(TABLE_HEADER, STAFF, f"{ORDERS}_ours")

    shop.mapping("upload", "--yes").expect(0)

    merged = crlf(TABLE_HEADER, f"{STAFF}_theirs", f"{ORDERS}_ours", RETURNS)
    assert shared.read_bytes() == shop.export() == merged


def test_a_removal_and_a_new_column_made_in_a_spreadsheet_are_taken_in(shop, shared):
    shared.write_bytes(f"{TABLE_HEADER},note\n{ORDERS},Zoë\n".replace(",", ";").encode("cp1252"))
    shop.import_lines(TABLE_HEADER, STAFF, ORDERS, RETURNS)

    shop.mapping("upload", "--yes").expect(0)

    assert shared.read_bytes() == crlf(f"{TABLE_HEADER},note", f"{ORDERS},Zoë", f"{RETURNS},")
    assert shop.tables("status")["hr.staff"] == "unmapped"


@pytest.mark.parametrize("side", ["ours", "theirs"])
def test_a_row_that_both_changed_waits_for_a_choice(shop, shared, side):
    theirs = crlf(TABLE_HEADER, f"{STAFF}_theirs", f"{ORDERS}_v2")
    shared.write_bytes(theirs)
    shop.import_lines(TABLE_HEADER, f"{STAFF}_ours", ORDERS)

    (conflict,) = shop.mapping("upload", "--yes").expect(1).json["conflicts"]
    assert conflict == {"source": "hr.staff", "before": "main.hr.staff_ours", "after": "main.hr.staff_theirs"}
    assert shared.read_bytes() == theirs

    shop.mapping("upload", "--yes", "--prefer", side).expect(0)
    assert shared.read_bytes() == shop.export() == crlf(TABLE_HEADER, f"{STAFF}_{side}", f"{ORDERS}_v2")


@pytest.mark.parametrize(
    ("row", "message"),
    [("w,main,sales", "Line 4"), ("w,main,sales,sales,returns,orders_v2", "also goes to")],
    ids=["unreadable", "merge gives one target twice"],
)
def test_a_file_that_cannot_be_merged_with_is_left_alone(shop, shared, row, message):
    theirs = crlf(TABLE_HEADER, STAFF, ORDERS, row)
    shared.write_bytes(theirs)
    shop.import_lines(TABLE_HEADER, STAFF, f"{ORDERS}_v2")

    assert message in shop.mapping("upload", "--yes", "--prefer", "ours").expect(2).json["error"]["message"]
    assert shared.read_bytes() == theirs
    assert shop.export() == crlf(TABLE_HEADER, STAFF, f"{ORDERS}_v2")
