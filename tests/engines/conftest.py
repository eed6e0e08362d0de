import os

import pytest

pytest.register_assert_rewrite("engines.table", "interop.support")

from engines.spark import shared_engine  # noqa: E402
from engines.table import SparkTable  # noqa: E402
from workspace.support import Machine  # noqa: E402


@pytest.fixture(scope="session")
def engine(tmp_path_factory):
    folder = tmp_path_factory.getbasetemp()
    with shared_engine(folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder) as engine:
        yield engine


@pytest.fixture
def table(binary, engine, tmp_path):
    """Not yet created."""
    return SparkTable(Machine(binary, tmp_path / "laptop"), engine, tmp_path / "orders")
