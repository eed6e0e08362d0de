import os
import shutil
import sys
from pathlib import Path

import pytest

# The modules of interop's `support` import each other by that name.
sys.path.append(str(Path(__file__).parents[1] / "interop"))
pytest.register_assert_rewrite("support", "stores.table", "stores.proxy", "workspace.desktop")

from stores import servers  # noqa: E402
from stores.buckets import Bucket, Container  # noqa: E402
from stores.proxy import proxy_to  # noqa: E402
from stores.table import StoredTable  # noqa: E402
from workspace.support import Machine  # noqa: E402

# The clouds are reached by HTTPS, so the dead proxy stops even a request that ignores its endpoint.
NO_CLOUD = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ENDPOINT_URL": servers.NOWHERE,
    "AWS_REGION": "us-east-1",
    "AWS_ACCESS_KEY_ID": "dummy",
    "AWS_SECRET_ACCESS_KEY": "dummy",
    "AZURE_STORAGE_ENDPOINT": servers.NOWHERE,
    "AZURE_STORAGE_ACCOUNT_KEY": "ZHVtbXk=",
    "HTTPS_PROXY": servers.NOWHERE,
}


@pytest.fixture(scope="session", autouse=True)
def no_cloud(tmp_path_factory):
    """The readers run in this process, and must not find the developer's accounts or proxy."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.upper().startswith(("AWS_", "AZURE_")) or name.upper().endswith("_PROXY"):
                patch.delenv(name)
        for name, value in (NO_CLOUD | {"HOME": str(tmp_path_factory.mktemp("home"))}).items():
            patch.setenv(name, value)
        yield


@pytest.fixture(scope="session")
def minio(tmp_path_factory):
    folder = tmp_path_factory.mktemp("minio")
    with servers.minio(folder) as address:
        yield address
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def azurite(tmp_path_factory):
    with servers.azurite(tmp_path_factory.mktemp("azurite")) as address:
        yield address


@pytest.fixture
def bucket(minio):
    return Bucket(minio)


@pytest.fixture
def container(azurite):
    return Container(azurite)


@pytest.fixture
def new_machine(binary, tmp_path):
    """Makes a laptop with a history and a temporary folder of its own, and with `env` as its only way in."""

    def make(name, env=()):
        temporary = tmp_path / name / "tmp"
        temporary.mkdir(parents=True)
        return Machine(binary, tmp_path / name, NO_CLOUD | {"TMPDIR": str(temporary)} | dict(env))

    return make


@pytest.fixture
def lakeshift(new_machine, bucket):
    return new_machine("laptop", bucket.env)


@pytest.fixture
def other_machine(new_machine, bucket):
    return new_machine("other", bucket.env)


@pytest.fixture
def table(lakeshift, bucket):
    """Not yet written."""
    return StoredTable(lakeshift, bucket)


@pytest.fixture
def azure_table(new_machine, container):
    """Not yet written."""
    return StoredTable(new_machine("azure-laptop", container.env), container)


@pytest.fixture
def proxy(lakeshift, minio):
    """Only `lakeshift` goes through it: not the readers, nor the other machine."""
    with proxy_to(minio) as proxy:
        lakeshift.env["AWS_ENDPOINT_URL"] = proxy.address
        yield proxy
