import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("interop.support", "workspace.support")

from workspace.support import Machine, Table  # noqa: E402


@pytest.fixture
def user(warehouse):
    """Faults and settings aimed at this user reach no other test."""
    return warehouse.new_user(groups=["engineers"])


@pytest.fixture
def new_machine(tmp_path):
    """Makes a laptop with a home and a history of its own, no keyring and no connection."""
    binary = Path(os.environ.get("LAKESHIFT_BIN", ""))
    if not binary.is_file():
        pytest.fail("Set LAKESHIFT_BIN to the built `lakeshift`, or run scripts/test.", pytrace=False)
    return lambda name: Machine(binary.resolve(), tmp_path / name)


@pytest.fixture
def lakeshift(new_machine, warehouse, user):
    """A laptop whose one connection, `ws`, leads to the test warehouse."""
    machine = new_machine("laptop")
    machine.connect(warehouse, user, "--parquet-root", warehouse.new_location())
    return machine


@pytest.fixture
def schema(warehouse, user):
    return warehouse.new_schema(user=user.name)


@pytest.fixture
def table(lakeshift, warehouse, user, schema):
    """Not yet created."""
    return Table(lakeshift, warehouse, user, schema, "orders")
