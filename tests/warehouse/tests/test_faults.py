"""Each fault strikes where it was aimed, as often as it was told to."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from warehouse.client import ControlError, Warehouse
from warehouse.tests.caller import CATALOG, STATEMENTS, eventually


@pytest.fixture
def write(schema):
    """A quick statement that `happened` can see the effect of."""
    return f"CREATE SCHEMA {schema}_new"


@pytest.fixture
def happened(api, schema):
    return lambda: api.get(f"{CATALOG}/schemas/{schema}_new").ok


def test_the_sdk_waits_out_throttling(warehouse, user, sdk):
    fault = warehouse.answer(429, retry_after=1, path="/Me$", user=user.name)

    assert sdk.current_user.me().user_name == user.name
    assert [request["status"] for request in warehouse.requests("/Me$", user.name)] == [429, 200]
    assert fault.fired == 1


def test_a_fault_strikes_only_the_chosen_matches(warehouse, api, schema):
    warehouse.answer(502, body="<html>", retry_after=7, statement=schema, skip=1, times=2)

    answers = [api.submit(text) for text in ["SELECT 1", *[f"SELECT '{schema}'"] * 4]]

    assert [answer.status_code for answer in answers] == [200, 200, 502, 502, 200]
    assert (answers[2].text, answers[2].headers["Retry-After"]) == ("<html>", "7")


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("action", ["503", "drop"])
def test_a_lost_reply_may_or_may_not_hide_a_write(warehouse, api, write, happened, action, when):
    if action == "drop":
        warehouse.drop(when, statement=write)
        with pytest.raises(requests.ConnectionError):
            api.submit(write)
    else:
        warehouse.answer(503, when, statement=write)
        assert api.submit(write).status_code == 503

    outcomes = [api.outcome(accepted["id"])["status"]["state"] for accepted in warehouse.statements(write)]
    assert (outcomes, happened()) == ((["SUCCEEDED"], True) if when == "after" else ([], False))


def test_a_poll_can_be_struck_by_its_statement(warehouse, api, write):
    warehouse.answer(503, method="GET", statement=write)
    statement = api.start(write)

    assert [api.get(f"{STATEMENTS}/{statement}").status_code for _ in range(2)] == [503, 200]


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_statement_fails(warehouse, api, write, happened, when):
    warehouse.fail(when, statement=write, message="[PERMISSION_DENIED] No.")

    assert api.error(write) == "[PERMISSION_DENIED] No."
    assert happened() == warehouse.statements(write)[0]["executed"] == (when == "after")


@pytest.mark.parametrize(("when", "held"), [("before", ("PENDING", False)), ("after", ("RUNNING", True))])
def test_a_statement_is_held_until_released(warehouse, user, api, write, happened, when, held):
    hold = warehouse.hold(when, statement=write)
    statement = api.start(write, query_tags=[{"key": "step", "value": "s1"}])

    hold.wait()
    assert (api.state(statement), happened()) == held
    hold.release()

    assert (api.outcome(statement)["status"]["state"], happened()) == ("SUCCEEDED", True)
    (logged,) = warehouse.statements(write)
    assert (logged["user"], logged["tags"], logged["executed"]) == (user.name, {"step": "s1"}, True)


def test_a_held_statement_that_is_cancelled_never_runs(warehouse, api, write, happened):
    warehouse.hold(statement=write)
    statement = api.start(write)

    api.request("POST", f"{STATEMENTS}/{statement}/cancel")

    assert (api.outcome(statement)["status"]["state"], happened()) == ("CANCELED", False)


def test_a_reply_is_held_after_the_write(warehouse, api, write, happened):
    hold = warehouse.hold_reply(statement=write)
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(api.start, write)
        hold.wait()
        held = (reply.done(), happened())
        hold.release()

    assert held == (False, True)
    assert api.state(reply.result()) == "SUCCEEDED"


def test_reset_releases_holds_and_spares_other_clients(warehouse, api, write, happened):
    other = Warehouse(warehouse.address)
    other.hold(statement=write)
    warehouse.answer(500, statement=f"SELECT '{write}'")
    api.start(write)

    other.reset()

    eventually(happened)
    assert api.submit(f"SELECT '{write}'").status_code == 500


def test_a_misspelt_order_is_an_error(warehouse):
    with pytest.raises(ControlError, match="statment"):
        warehouse.drop(statment="x")
    with pytest.raises(ControlError, match="no_such"):
        warehouse.configure(no_such=1)
