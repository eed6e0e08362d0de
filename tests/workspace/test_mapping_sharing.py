"""`mapping upload` and `download`, against the workspace file that colleagues and UCX also write."""

import pytest

from interop.support.cli import finish

PATH = "/Applications/ucx/mapping.csv"
HEADER = "workspace_name,catalog_name,src_schema,dst_schema,src_table,dst_table"


def csv(first, second):
    """The file that maps the two tables to these names."""
    rows = [
        f"acme,acme,acme_sales,acme_sales,t0000{number},{name}" for number, name in enumerate([first, second])
    ]
    return "".join(f"{line}\r\n" for line in [HEADER, *rows])


def theirs(estate):
    return estate.plain(estate.warehouse.read_workspace_file(PATH, estate.user.name).decode())


def ours(estate):
    return [target.split(".")[2] for target in estate.column("target").values()]


def set_theirs(estate, text):
    estate.warehouse.write_workspace_file(PATH, estate.own(text), estate.user.name)


def set_ours(estate, text):
    file = estate.lakeshift.home / "edited.csv"
    file.write_text(estate.own(text))
    estate("mapping", "import", str(file)).expect(0)


@pytest.fixture
def crawled(estate):
    estate.add_tables(2)
    estate.crawl("--quick")
    return estate


@pytest.fixture
def shared(crawled):
    set_theirs(crawled, csv("a", "b"))
    crawled("mapping", "download").expect(0)
    return crawled


def test_the_first_upload_creates_ucx_s_file_and_needs_consent(crawled):
    assert "There is no /Applications/ucx/mapping.csv" in crawled.text("mapping", "download").stderr
    assert "Add --yes" in crawled.text("mapping", "upload").stderr
    crawled.set("--read-only")
    assert "read-only" in crawled.text("mapping", "upload", "--yes").stderr
    assert crawled.warehouse.requests("workspace/(import|mkdirs)", crawled.user.name) == []
    crawled.set("--read-only", "false")

    crawled("mapping", "upload", "--yes").expect(0)

    assert theirs(crawled) == csv("t00000", "t00001")


def test_a_colleague_s_change_to_another_row_is_merged(shared):
    assert ours(shared) == ["a", "b"]
    set_ours(shared, csv("mine", "b"))
    set_theirs(shared, csv("a", "hers"))

    shared("mapping", "upload", "--yes").expect(0)

    assert (theirs(shared), ours(shared)) == (csv("mine", "hers"), ["mine", "hers"])


@pytest.mark.parametrize(("side", "winner"), [("ours", "mine"), ("theirs", "hers")])
def test_changes_to_one_row_conflict_until_a_side_is_preferred(shared, side, winner):
    set_ours(shared, csv("mine", "b"))
    set_theirs(shared, csv("hers", "b"))

    conflicts = shared("mapping", "upload", "--yes").expect(1).json["conflicts"]
    assert [conflict["source"] for conflict in conflicts] == ["acme_sales.t00000"]
    assert (theirs(shared), ours(shared)) == (csv("hers", "b"), ["mine", "b"])

    shared("mapping", "upload", "--yes", "--prefer", side).expect(0)
    assert (theirs(shared), ours(shared)) == (csv(winner, "b"), [winner, "b"])


@pytest.mark.parametrize("reads_before", [0, 1], ids=["after the preview", "just before the write"])
def test_a_change_after_the_preview_is_not_overwritten(shared, reads_before):
    set_ours(shared, csv("mine", "b"))
    hold = shared.warehouse.hold_reply(path="workspace/export", user=shared.user.name, skip=reads_before)

    with shared.start("mapping", "upload", "--yes") as process:
        hold.wait()
        set_theirs(shared, csv("a", "hers"))
        hold.release()
        answer = finish(process)

    assert (answer.code > 0, "changed after the preview" in answer.stdout + answer.stderr) == (True, True)
    assert (theirs(shared), ours(shared)) == (csv("a", "hers"), ["mine", "b"])


def test_a_file_that_is_no_mapping_is_neither_imported_nor_overwritten(shared):
    set_theirs(shared, "notes,only\r\n1,2\r\n")

    assert shared("mapping", "download").code > 0
    assert shared("mapping", "upload", "--yes").code > 0

    assert (theirs(shared), ours(shared)) == ("notes,only\r\n1,2\r\n", ["a", "b"])


def test_a_mapping_past_the_workspace_s_limit_is_not_uploaded(crawled):
    names = (f"t{number:0200}" for number in range(26_000))
    set_ours(
        crawled, "\n".join([HEADER, *(f"acme,acme,acme_sales,acme_sales,{name},{name}" for name in names)])
    )

    refusal = crawled.text("mapping", "upload", "--yes").stderr

    assert "larger than the 10 MB" in refusal
    assert "Export it" in refusal
    assert crawled.warehouse.requests("workspace/(import|mkdirs)", crawled.user.name) == []
