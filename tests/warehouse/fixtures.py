"""pytest fixtures. `tests/conftest.py` offers them to every folder."""

import fcntl
import json
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from warehouse.client import Warehouse

STOP_SECONDS = 30


@contextmanager
def started(log):
    """Runs a warehouse, and gives its address. Should this process die, the closed pipe stops it."""
    command, pipe = [sys.executable, "-m", "warehouse"], subprocess.PIPE
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command, cwd=Path(__file__).parents[1], stdin=pipe, stdout=pipe, stderr=errors
        ) as server,
    ):
        line = server.stdout.readline()
        if not line:
            pytest.fail(f"The test warehouse did not start:\n{log.read_text()}", pytrace=False)
        yield json.loads(line)["address"]
        server.stdin.close()
        assert server.wait(STOP_SECONDS) == 0, log.read_text()


@pytest.fixture(scope="session")
def warehouse_address(tmp_path_factory):
    """The first xdist worker to ask starts the warehouse, and stops it once the others are done with it."""
    if address := os.environ.get("LAKESHIFT_TEST_WAREHOUSE"):
        yield address
        return
    folder = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        folder = folder.parent
    note = folder / "warehouse.address"
    with (folder / "warehouse.users").open("w") as users, ExitStack() as owned:
        fcntl.flock(users, fcntl.LOCK_SH)
        with (folder / "warehouse.start").open("w") as starting:
            fcntl.flock(starting, fcntl.LOCK_EX)
            if not note.exists():
                note.write_text(owned.enter_context(started(folder / "warehouse.log")))
                owned.callback(note.unlink)
                owned.callback(fcntl.flock, users, fcntl.LOCK_EX)
        yield note.read_text()


@pytest.fixture
def warehouse(warehouse_address):
    client = Warehouse(warehouse_address)
    yield client
    client.reset()
