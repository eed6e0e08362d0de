"""A store that is slow, fails, loses answers or lacks conditional puts, and writers that get in first."""

import hashlib
import random
import threading
from contextlib import suppress
from itertools import count
from urllib.parse import unquote

import pytest

from stores.buckets import signed_for_aws
from stores.proxy import SILENCE, Reply, error
from support.cli import finish
from support.samples import ALL_ORDERS, LATER_ORDERS, ORDERS, rows_of
from support.table import assert_problem
from workspace.desktop import checks

FIRST_COMMIT = "_delta_log/00000000000000000000.json"


def kind_of(request):
    if request.deleted:
        return "delete"
    if "prefix" in request.query:
        return "list"
    marks = {"x-amz-copy-source": "copy", "If-None-Match": "create", "Range": "range"}
    return next((kind for header, kind in marks.items() if header in request.headers), request.method)


def test_server_errors_are_retried(table, proxy):
    kinds = ["GET", "HEAD", "PUT", "copy", "create", "delete", "list", "range"]
    errors = {kind: [error(500, "InternalError"), error(503, "SlowDown")] for kind in kinds}

    def fail_each_kind_twice(request):
        with suppress(IndexError):
            return errors[kind_of(request)].pop()

    proxy.rule = fail_each_kind_twice

    table.write("delta", ORDERS, ["region"]).assert_carried("iceberg", ORDERS)

    assert not any(errors.values())


@pytest.mark.parametrize("answer", [SILENCE, error(500, "InternalError")], ids=["dropped", "500"])
def test_a_conditional_put_whose_answer_is_lost_still_counts(table, proxy, answer):
    lost = {}

    def lose_first_answer(request):
        if request.is_conditional_put and request.key not in lost:
            lost[request.key] = request.forward().status
            return answer

    proxy.rule = lose_first_answer

    table.write("parquet", ORDERS).assert_carried("delta", ORDERS)

    assert lost == {f"{table.prefix}/{name}": 200 for name in (".lakeshift/lock", FIRST_COMMIT)}


def ignore_conditions(request):
    if not request.is_conditional_put:
        return None
    # The condition is among the signed headers, so the put is signed anew.
    signed_for_aws("PUT", request.store, unquote(request.target), body=request.body)
    return Reply(200, headers={"ETag": f'"{hashlib.md5(request.body).hexdigest()}"'})


def refuse_conditions(request):
    return error(501, "NotImplemented") if request.is_conditional_put else None


@pytest.mark.parametrize("rule", [ignore_conditions, refuse_conditions])
def test_a_store_without_conditional_puts_is_refused(table, bucket, proxy, rule):
    table.write("parquet", ORDERS, ["region"])
    proxy.rule = rule

    table.assert_untouched("delta", code="unsupported", naming=["conditional puts"])

    table.lakeshift("connection", "add", "lake", "--bucket", bucket.url).expect(0)
    with table.unchanged():
        found = checks(table.lakeshift, "lake")
    assert [check["state"] for check in found.values()] == ["passed", "failed"]
    assert "no conditional puts" in str(found["Conditional puts"])


def test_a_write_that_is_denied_midway_turns_the_run_back(table, proxy):
    table.write("delta", ORDERS, ["region"])
    proxy.rule = lambda request: error(403, "AccessDenied") if request.puts(".metadata.json") else None

    table.assert_untouched("iceberg", code="permission_denied", naming=["AccessDenied"])


def test_a_failed_upload_leaves_no_parts_to_pay_for(table, bucket, proxy):
    table.write_large()
    proxy.rule = lambda request: (
        error(403, "AccessDenied") if request.query.get("partNumber") == ["2"] else None
    )

    table.assert_untouched("delta", "--rewrite", code="permission_denied")

    assert any("partNumber" in request.query for request in proxy.seen)
    assert bucket.open_uploads() == []


def test_only_footers_are_read(table, proxy):
    noise = random.Random(7)
    rows = rows_of(region=["north", "south"] * 200, blob=[noise.randbytes(5_000) for _ in range(400)])
    table.write("parquet", rows, ["region"])

    table.convert("delta")

    reads = [request for request in proxy.seen if request.gets(".parquet")]
    assert {request.reply.status for request in reads} == {206}
    assert all(request.headers["Range"] == f"bytes=-{64 << 10}" for request in reads)


def test_listings_footer_reads_and_copies_overlap(table, proxy):
    table.write("parquet", rows_of(region=list("abcdefgh")), ["region"])
    gates, met = {kind: threading.Barrier(4, timeout=30) for kind in ("list", "range", "copy")}, set()
    turns = {kind: count() for kind in gates}

    def answer_the_first_four_together(request):
        kind = kind_of(request)
        if kind in gates and "region=" in unquote(request.target) and next(turns[kind]) < 4:
            with suppress(threading.BrokenBarrierError):
                gates[kind].wait()
                met.add(kind)

    proxy.rule = answer_the_first_four_together

    table.convert("hudi")

    assert met == gates.keys()


def test_a_commit_that_another_writer_makes_first_is_not_overwritten(table, proxy):
    table.write("parquet", ORDERS, ["region"])
    with (
        proxy.holding(lambda request: request.puts(FIRST_COMMIT)) as hold,
        table.lakeshift.start(*table.command("delta", "--yes", "--json")) as process,
    ):
        hold.wait(process)
        theirs = table.write("delta", LATER_ORDERS, ["region"]).get(FIRST_COMMIT)
        hold.release()

        assert_problem(finish(process).expect(1).result, "late_write")

    assert table.get(FIRST_COMMIT) == theirs
    table.assert_is("delta", LATER_ORDERS)
    assert len(table.names("region=*.parquet")) == 4


@pytest.mark.parametrize("moment", ["moves.json", ".metadata.json", ".json.parked"])
def test_a_writer_that_commits_during_the_run_keeps_its_rows(table, proxy, moment):
    table.write("delta", ORDERS, ["region"])
    with (
        proxy.holding(lambda request: request.puts(moment)) as hold,
        table.lakeshift.start(*table.command("iceberg", "--yes", "--json")) as process,
    ):
        hold.wait(process)
        table.write("delta", LATER_ORDERS, ["region"])
        hold.release()

        assert_problem(finish(process).expect(1).result, "late_write")

    table.assert_is("delta", ALL_ORDERS)
