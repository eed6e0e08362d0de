"""The statement, warehouse and history APIs."""

import pytest
import requests
from databricks.sdk.errors import PermissionDenied
from databricks.sdk.service import sql

from warehouse import credentials
from warehouse.tests.caller import STATEMENTS, eventually

NUMBERS = [[str(number)] for number in range(5)]


def execute(sdk, text, **options):
    answer = sdk.statement_execution.execute_statement(
        text, credentials.RUNNING_WAREHOUSE, wait_timeout="50s", **options
    )
    assert answer.status.state == sql.StatementState.SUCCEEDED, answer.status
    return answer


def test_parameters_arrive_as_values_and_cells_leave_as_text(sdk):
    awkward = "it's a \\ :n `é` -- /*"
    parameters = [
        sql.StatementParameterListItem("n", type="INT", value="7"),
        sql.StatementParameterListItem("text", value=awkward),
        sql.StatementParameterListItem("nothing"),
    ]
    text = "/* marker */ SELECT :n + 1, :text, :nothing, ':n', true, X'ff', TIMESTAMP'2024-01-02 03:04:05'"

    answer = execute(sdk, text, parameters=parameters)

    assert answer.result.data_array == [
        ["8", awkward, None, ":n", "true", "/w==", "2024-01-02T03:04:05.000Z"]
    ]
    assert answer.manifest.schema.columns[0].type_name == sql.ColumnInfoTypeName.INT


def test_a_wide_type_is_not_truncated(sdk):
    fields = ", ".join(f"{number} AS f{number}" for number in range(40))

    (column,) = execute(sdk, f"SELECT struct({fields}) AS s LIMIT 0").manifest.schema.columns

    assert column.type_text == f"STRUCT<{', '.join(f'f{number}: INT' for number in range(40))}>"


def test_inline_chunks_hold_every_row(warehouse, user, sdk):
    warehouse.configure(user.name, chunk_rows=2)
    answer = execute(sdk, "SELECT * FROM range(5)")

    chunks = [answer.result]
    while index := chunks[-1].next_chunk_index:
        chunks.append(sdk.statement_execution.get_statement_result_chunk_n(answer.statement_id, index))

    assert [chunk.data_array for chunk in chunks] == [NUMBERS[:2], NUMBERS[2:4], NUMBERS[4:]]
    assert execute(sdk, "SELECT * FROM range(5)", row_limit=1).manifest.truncated


def test_external_links_need_their_headers_and_refuse_a_token(warehouse, user, sdk):
    warehouse.configure(user.name, chunk_rows=3)
    answer = execute(sdk, "SELECT * FROM range(5)", disposition=sql.Disposition.EXTERNAL_LINKS)
    (first,) = answer.result.external_links
    chunk = sdk.statement_execution.get_statement_result_chunk_n(answer.statement_id, first.next_chunk_index)

    links = [first, *chunk.external_links]
    parts = [requests.get(link.external_link, headers=link.http_headers).json() for link in links]

    assert parts == [NUMBERS[:3], NUMBERS[3:]]
    assert requests.get(first.external_link).status_code == 403
    signed_twice = first.http_headers | {"Authorization": f"Bearer {user.token}"}
    assert requests.get(first.external_link, headers=signed_twice).status_code == 400


def test_external_links_can_be_disabled_and_inline_has_a_limit(warehouse, user, api):
    warehouse.configure(user.name, external_links=False, inline_limit_bytes=10)

    assert api.submit("SELECT 1", disposition="EXTERNAL_LINKS").status_code == 403
    assert "Inline byte limit exceeded" in api.error("SELECT repeat('x', 20)")


@pytest.mark.parametrize("wait_timeout", ["1s", "51s", "10", "-5s", 10])
def test_a_bad_wait_timeout_is_refused(warehouse, user, api, wait_timeout):
    assert api.submit("SELECT 1", wait_timeout=wait_timeout).status_code == 400
    assert warehouse.statements(user=user.name) == []


def test_a_sql_failure_is_http_200(api):
    answer = api.submit("SELECT * FROM main.default.absent", wait_timeout="50s")

    assert answer.status_code == 200
    assert answer.json()["status"]["sql_state"] == "42P01"


def test_cancel_stops_the_spark_job(warehouse, sdk, api):
    endless = api.start("SELECT max(xxhash64(id)) FROM range(1000000000000000)")
    eventually(lambda: api.state(endless) == "RUNNING" and warehouse.running_jobs())

    sdk.statement_execution.cancel_execution(endless)

    assert api.outcome(endless)["status"]["state"] == "CANCELED"
    eventually(lambda: warehouse.running_jobs() == 0)


def test_an_old_statement_closes_and_is_then_forgotten(warehouse, sdk, api):
    statement = execute(sdk, "SELECT 1").statement_id

    warehouse.close_statement(statement)
    assert api.state(statement) == "CLOSED"
    warehouse.forget_statement(statement)
    assert api.get(f"{STATEMENTS}/{statement}").status_code == 404


def test_a_statement_waits_for_its_warehouse_to_start(warehouse, user, sdk, api):
    spare = warehouse.new_warehouse()
    states = {listed.id: listed.state for listed in sdk.warehouses.list()}
    assert (states[warehouse.warehouse_id], states[spare]) == (sql.State.RUNNING, sql.State.STOPPED)

    warehouse.configure(user.name, warehouse_start_seconds=600)
    sdk.warehouses.start(spare)
    assert sdk.warehouses.get(spare).state == sql.State.STARTING
    sdk.warehouses.stop(spare)

    warehouse.configure(user.name, warehouse_start_seconds=0.1)
    assert api.sql("SELECT 1", warehouse_id=spare) == [["1"]]
    assert sdk.warehouses.get(spare).state == sql.State.RUNNING


def test_history_is_filtered_and_paged(warehouse, user, sdk, api):
    warehouse.configure(user.name, page_size=1)
    tags = [sql.QueryTag("step", "s1")]
    ids = [execute(sdk, f"SELECT {number}", query_tags=tags).statement_id for number in range(3)]
    mine = sql.QueryFilter(user_ids=[int(sdk.current_user.me().id)], warehouse_ids=[warehouse.warehouse_id])

    pages = [sdk.query_history.list(filter_by=mine)]
    while pages[-1].has_next_page:
        pages.append(sdk.query_history.list(filter_by=mine, page_token=pages[-1].next_page_token))

    assert [len(page.res or []) for page in pages] == [1, 0, 1, 1]
    queries = [query for page in pages for query in page.res or []]
    assert [query.query_id for query in queries] == ids[::-1]
    assert (queries[0].status, queries[0].query_tags) == (sql.QueryStatus.FINISHED, tags)
    mine.query_start_time_range = sql.TimeRange(start_time_ms=queries[0].query_start_time_ms + 1)
    assert not sdk.query_history.list(filter_by=mine).res
    assert api.get("/api/2.0/sql/history/queries", max_results=1001).status_code == 400


def test_history_can_lag_or_be_forbidden(warehouse, user, sdk):
    wanted = sql.QueryFilter(statement_ids=[execute(sdk, "SELECT 1").statement_id])
    assert len(sdk.query_history.list(filter_by=wanted).res) == 1

    warehouse.configure(user.name, history_lag_seconds=600)
    assert not sdk.query_history.list(filter_by=wanted).res
    warehouse.configure(user.name, history_forbidden=True)
    with pytest.raises(PermissionDenied):
        sdk.query_history.list()
