import json
import os
import subprocess
import sys
import tempfile
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

# The modules of interop's `support` import each other by that name.
sys.path.append(str(Path(__file__).parents[1] / "interop"))
pytest.register_assert_rewrite("support", "catalogs.schemas")

from catalogs.glue import Glue  # noqa: E402
from catalogs.metastore import Metastore  # noqa: E402
from catalogs.schemas import GlueSchema, HiveSchema  # noqa: E402
from catalogs.spark import Spark  # noqa: E402
from catalogs.unity import Unity  # noqa: E402
from workspace.support import Machine  # noqa: E402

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


@pytest.fixture
def lakeshift(binary, tmp_path):
    return Machine(binary, tmp_path / "home", {"LAKESHIFT_PATIENCE_SECONDS": "120"})


@pytest.fixture
def hive(lakeshift, metastore, name, tmp_path):
    """A schema of the test's own in the metastore, which is the connection `source`."""
    return HiveSchema(lakeshift, metastore, name, tmp_path / name)


@pytest.fixture
def glued(lakeshift, glue, name, tmp_path):
    """The same in Glue."""
    return GlueSchema(lakeshift, glue, name, tmp_path / name)


@pytest.fixture(params=["hive", "glued"])
def schema(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def target(lakeshift, unity, name, tmp_path):
    """The connection `unity`."""
    lakeshift.env["LAKESHIFT_UNITY_TOKEN"] = unity.token
    options = ["--auth", "token", "--secrets", "environment", "--storage-root", tmp_path / f"{name}-copies"]
    lakeshift("connection", "add", "unity", "--unity", unity.url, *options).expect(0)
    return unity
