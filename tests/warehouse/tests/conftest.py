import os

import pytest
from databricks.sdk import WorkspaceClient

from warehouse.tests.caller import Caller
from warehouse.tests.hive import Hive


@pytest.fixture(autouse=True)
def no_real_account(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(("DATABRICKS_", "ARM_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DATABRICKS_CONFIG_FILE", str(tmp_path / "absent"))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1,localhost")


@pytest.fixture
def user(warehouse):
    return warehouse.new_user()


@pytest.fixture
def schema(warehouse):
    return warehouse.new_schema()


@pytest.fixture
def sdk(warehouse, user):
    return WorkspaceClient(host=warehouse.address, token=user.token, auth_type="pat")


@pytest.fixture
def api(warehouse, user):
    return Caller(warehouse, user.token)


@pytest.fixture
def hive(warehouse, user, sdk):
    warehouse.configure(user.name, chunk_rows=10_000)
    return Hive(sdk)


@pytest.fixture
def db(warehouse):
    """A Hive schema's name, without the catalog."""
    return warehouse.new_hive_schema().partition(".")[2]
