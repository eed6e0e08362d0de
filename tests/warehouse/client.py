"""The control API, for tests."""

import re
import uuid
from dataclasses import dataclass
from pathlib import Path

import requests

from warehouse import credentials

TIMEOUT_SECONDS = 180


class ControlError(Exception):
    pass


@dataclass(frozen=True)
class User:
    """Signs in with `token`, or as a service principal with `name` and `secret`."""

    name: str
    token: str
    secret: str


@dataclass(frozen=True)
class Fault:
    warehouse: "Warehouse"
    id: str

    @property
    def fired(self):
        return self.warehouse.call("GET", f"faults/{self.id}")["fired"]

    def wait(self, seconds=120):
        """Returns once the fault has struck: for a hold, once the statement stands at the chosen point."""
        if not self.warehouse.call("GET", f"faults/{self.id}?wait_seconds={seconds}")["reached"]:
            raise TimeoutError(f"Nothing reached the fault in {seconds} s.")

    def release(self):
        self.warehouse.call("POST", f"faults/{self.id}/release")


class Warehouse:
    """Remembers its own faults and settings, so that `reset` leaves those of other tests alone.

    Every fault takes these filters, all of which must match:

    - `statement`: a regular expression, searched in the SQL. Alone it strikes submissions only; with
      `method` or `path` it can strike the polls of that statement.
    - `method`, `path` (a regular expression), `user`.
    - `skip`: how many matches to let pass first. `times`: how many to strike; 1 by default, None for all.
    """

    warehouse_id = credentials.RUNNING_WAREHOUSE
    token = credentials.ENGINEER_TOKEN

    def __init__(self, address):
        self.address = address.rstrip("/")
        self._faults, self._configured = [], set()

    def call(self, http_method, endpoint, /, **fields):
        with requests.Session() as session:
            session.trust_env = False
            url = f"{self.address}/_test/{endpoint}"
            response = session.request(http_method, url, json=fields, timeout=TIMEOUT_SECONDS)
        if not response.ok:
            raise ControlError(response.json()["message"])
        return response.json()

    def sql(self, *statements, user=None):
        """Runs SQL past faults, the log and Databricks' refusals. Returns the last one's rows, as text."""
        return [self.call("POST", "sql", statement=text, user=user)["rows"] for text in statements][-1]

    def new_schema(self, catalog="main", user=None):
        name = f"{catalog}.s{uuid.uuid4().hex[:10]}"
        self.sql(f"CREATE CATALOG IF NOT EXISTS {catalog}", f"CREATE SCHEMA {name}", user=user)
        return name

    def new_location(self):
        """The URL of a folder that does not exist yet, within the external location `lake`."""
        return f"file:{Path(self.call('GET', 'status')['external_root'], uuid.uuid4().hex[:10])}"

    def new_user(self, groups=()):
        key = uuid.uuid4().hex
        user = User(f"tester-{key[:10]}@example.com", f"dapi{key}", f"secret-{key}")
        secrets = {"client_secret": user.secret, "entra_secret": user.secret}
        self.add_principal(user.name, token=user.token, groups=list(groups), **secrets)
        return user

    def new_warehouse(self, name="Spare"):
        """The id of a stopped SQL warehouse that no other test will start."""
        return self.call("POST", "warehouses", name=name)["id"]

    def add_principal(self, name, **fields):
        self.call("POST", "principals", name=name, **fields)

    def remove_principal(self, name):
        """Its grants remain, and can no longer be replayed."""
        self.call("DELETE", "principals", name=name)

    def add_policy(self, on, name="policy", policy_type="POLICY_TYPE_ROW_FILTER", **fields):
        """`on` is the unquoted full name of a catalog, schema or table; `fields` are PolicyInfo's."""
        defaults = {"for_securable_type": "TABLE", "to_principals": ["account users"]}
        self.call("POST", "policies", on=on, name=name, policy_type=policy_type, **defaults | fields)

    def add_external_location(self, name, url):
        self.call("POST", "external-locations", name=name, url=url)

    def statements(self, pattern="", user=None):
        """Those accepted, oldest first. `executed` says that one took effect, whatever its `state`."""
        return [
            statement
            for statement in self.call("GET", "statements")
            if re.search(pattern, statement["text"], re.DOTALL) and user in (None, statement["user"])
        ]

    def requests(self, path="", user=None):
        """Those received, refused ones included: `method`, `path`, `user`, `statement` and `status`."""
        return [
            request
            for request in self.call("GET", "requests")
            if re.search(path, request["path"]) and user in (None, request["user"])
        ]

    def running_jobs(self):
        return self.call("GET", "status")["running_jobs"]

    def close_statement(self, statement_id):
        """Its result is gone, as after an hour: it reports CLOSED."""
        self.call("POST", f"statements/{statement_id}/close")

    def forget_statement(self, statement_id):
        """Its id answers 404, as after twelve hours. The query history still has it."""
        self.call("POST", f"statements/{statement_id}/forget")

    def issued_tokens(self, user=None):
        """What the token endpoints gave: `user`, `grant_type`, `access_token`, perhaps `refresh_token`."""
        return [tokens for tokens in self.call("GET", "tokens") if user in (None, tokens["user"])]

    def expire_tokens(self, user=None):
        """Expires OAuth access tokens. Personal access tokens and refresh tokens stay valid."""
        self.call("POST", "tokens/expire", user=user)

    def revoke_refresh_tokens(self, user=None):
        self.call("POST", "tokens/revoke", user=user)

    def configure(self, user=None, **settings):
        """Changes fields of `warehouse.settings.Settings`, for one user or for all."""
        self.call("PATCH", "settings", user=user, **settings)
        self._configured.add(user)

    def answer(self, status, when="before", retry_after=None, body=None, **filters):
        """Answers with a status, before or after the request takes effect. `body` replaces the JSON error."""
        return self._inject("status", when, status=status, retry_after=retry_after, body=body, **filters)

    def drop(self, when="before", **filters):
        """Closes the connection without an answer, before or after the request takes effect."""
        return self._inject("drop", when, **filters)

    def fail(self, when="before", **filters):
        """Ends a statement as FAILED, with `message` if given, before or after it executes."""
        return self._inject("fail", when, **filters)

    def hold(self, when="before", **filters):
        """Keeps a statement PENDING before it executes, or RUNNING after. The client learns its id."""
        return self._inject("hold", when, **filters)

    def hold_reply(self, **filters):
        """Lets a request, and its statement, finish, but keeps back the answer and so the id."""
        return self._inject("hold_reply", "after", **filters)

    def reset(self):
        """Removes this client's faults and settings, and releases what it holds."""
        while self._faults:
            self.call("DELETE", f"faults?id={self._faults.pop()}")
        while self._configured:
            self.call("DELETE", "settings", user=self._configured.pop())

    def _inject(self, action, when, **fields):
        self._faults.append(self.call("POST", "faults", action=action, when=when, **fields)["id"])
        return Fault(self, self._faults[-1])
