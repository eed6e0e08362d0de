"""A run or a crawl keeps the machine awake. Only Linux can be given a stand-in that sees it."""

import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
import requests

from support.cli import finish, wait_until
from support.login1 import login_manager

__test__ = sys.platform == "linux"


@pytest.fixture
def manager():
    with login_manager() as manager:
        yield manager


@pytest.fixture
def orders(company):
    company.table("shop.orders", home="lake")
    return "shop.orders"


@contextmanager
def held_up(company, how):
    """The catalog's writers wait if `how` is IMMEDIATE, and its readers too if it is EXCLUSIVE."""
    with closing(sqlite3.connect(company.root / "lakeshift-catalog.db")) as catalog:
        catalog.execute(f"BEGIN {how}")
        yield


def inhibitors(work, *kinds):
    return {(kind, "Lakeshift", f"A {work} is under way", "block") for kind in kinds}


def test_a_run_holds_sleep_off_and_lets_go_while_its_process_lives_on(company, orders, manager, monkeypatch):
    monkeypatch.setenv("LAKESHIFT_API_TOKEN", "dummy")
    request = {"targets": [{"fqn": orders, "target_format": "DELTA"}], "confirm_destructive": True}
    with (
        company.lakeshift.start("serve", "--port", "0", system_bus=manager.address) as server,
        requests.Session() as client,
        ThreadPoolExecutor() as background,
    ):
        url = f"{server.stdout.readline().split()[-1]}/api/convert-to-delta"
        client.trust_env, client.headers["Authorization"] = False, "Bearer dummy"
        assert manager.granted == []

        with held_up(company, "IMMEDIATE"):
            answer = background.submit(client.post, url, json=request)
            wait_until(lambda: answer.done() or manager.held() == inhibitors("run", "idle", "sleep"))
            assert not answer.done()

        assert answer.result().json()["converted"] == 1
        wait_until(lambda: not manager.held())
        assert server.poll() is None


@pytest.mark.usefixtures("orders")
def test_a_crawl_holds_off_what_its_user_may(company, manager):
    manager.denied = ["sleep"]
    with (
        held_up(company, "EXCLUSIVE"),
        company.lakeshift.start("crawl", system_bus=manager.address) as crawl,
    ):
        # The first is given back when the second is denied.
        wait_until(lambda: crawl.poll() is not None or (len(manager.granted) == 2 and manager.held()))
        assert manager.held() == inhibitors("crawl", "idle")


def test_a_manager_that_never_answers_holds_no_run_up(company, orders, manager):
    manager.is_silent = True

    with company.lakeshift.start(
        "convert", orders, "--to", "delta", "--yes", system_bus=manager.address
    ) as run:
        run.wait(timeout=20)
        finish(run).expect(0)
