"""Plain HTTP, for what the SDK would retry or hide."""

import time
from dataclasses import dataclass

import requests

from warehouse.client import TIMEOUT_SECONDS, Warehouse

STATEMENTS = "/api/2.0/sql/statements"
CATALOG = "/api/2.1/unity-catalog"


def eventually(read):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (value := read()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return value


@dataclass
class Caller:
    warehouse: Warehouse
    token: str

    def request(self, method, path, **options):
        headers = {"Authorization": f"Bearer {self.token}"}
        url = self.warehouse.address + path
        return requests.request(method, url, headers=headers, timeout=TIMEOUT_SECONDS, **options)

    def get(self, path, **query):
        return self.request("GET", path, params=query)

    def submit(self, text, **fields):
        defaults = {"statement": text, "warehouse_id": self.warehouse.warehouse_id, "wait_timeout": "0s"}
        return self.request("POST", STATEMENTS, json=defaults | fields)

    def start(self, text, **fields):
        return self.submit(text, **fields).json()["statement_id"]

    def state(self, statement_id):
        return self.get(f"{STATEMENTS}/{statement_id}").json()["status"]["state"]

    def outcome(self, statement_id):
        eventually(lambda: self.state(statement_id) not in ("PENDING", "RUNNING"))
        return self.get(f"{STATEMENTS}/{statement_id}").json()

    def sql(self, *texts, **fields):
        for text in texts:
            answer = self.outcome(self.start(text, **fields))
            assert answer["status"]["state"] == "SUCCEEDED", (text, answer["status"])
        return answer["result"].get("data_array", [])

    def error(self, text, **fields):
        status = self.outcome(self.start(text, **fields))["status"]
        assert status["state"] == "FAILED", text
        return status["error"]["message"]
