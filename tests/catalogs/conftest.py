import json
import os
import subprocess
import sys
import tempfile
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from catalogs.glue import Glue
from catalogs.metastore import Metastore
from catalogs.spark import Spark
from catalogs.unity import Unity

RUNNING = "LAKESHIFT_TEST_CATALOGS"


@contextmanager
def started():
    """The servers stop when their input closes, so also if pytest dies."""
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(
            [sys.executable, "-m", "catalogs"],
            cwd=Path(__file__).parents[1],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        ) as process,
    ):
        if not (line := process.stdout.readline()):
            log.seek(0)
            pytest.exit(f"The catalogs did not start:\n{log.read()}", pytest.ExitCode.TESTS_FAILED)
        yield line


def pytest_configure(config):
    """This precedes the workers, which inherit the variable and so share the servers."""
    if os.environ.get(RUNNING) or config.option.collectonly or config.option.help:
        return
    stack = ExitStack()
    config.add_cleanup(stack.close)
    os.environ[RUNNING] = stack.enter_context(started())


@pytest.fixture(scope="session")
def addresses():
    return json.loads(os.environ[RUNNING])


@pytest.fixture(scope="session")
def metastore(addresses):
    return Metastore(**addresses["metastore"])


@pytest.fixture(scope="session")
def spark(addresses):
    return Spark(**addresses["spark"])


@pytest.fixture(scope="session")
def glue(addresses):
    return Glue(**addresses["glue"])


@pytest.fixture(scope="session")
def unity(addresses):
    return Unity(**addresses["unity"])


@pytest.fixture
def name():
    """For a schema or catalog of the test's own, since all tests share the servers."""
    return f"t{uuid.uuid4().hex[:12]}"
