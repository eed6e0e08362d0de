"""Starts MinIO and Azurite on loopback. scripts/stores.sh installs them."""

import base64
import os
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests

LOOPBACK = "127.0.0.1"
NOWHERE = f"http://{LOOPBACK}:9"
KEY_ID, SECRET_KEY = "testkey", "dummy-7c1f0b5e92d84a36b0e1-secret-key"
ACCOUNT, ACCOUNT_KEY = "testacct", base64.b64encode(b"dummy-4e9a17c3d05b48f2-account-key").decode()
START_SECONDS = 120

http = requests.Session()
http.trust_env = False


def free_port():
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


def installed(variable):
    path = Path(os.environ.get(variable, ""))
    if not path.is_file():
        pytest.fail(
            f"Set {variable} to the program that scripts/stores.sh installs, or run scripts/test.",
            pytrace=False,
        )
    return path


def answers(url):
    try:
        return http.get(url, timeout=START_SECONDS).status_code < 500
    except requests.ConnectionError:
        return False


@contextmanager
def running(command, env, folder, probe):
    env = {"PATH": os.environ["PATH"], "HOME": str(folder)} | env
    log, deadline = folder / "log", time.monotonic() + START_SECONDS
    with (
        log.open("w") as output,
        subprocess.Popen(
            command, env=env, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        ) as process,
    ):
        try:
            while not answers(probe):
                assert process.poll() is None, f"{command[0]} ended:\n{log.read_text()}"
                assert time.monotonic() < deadline, f"{command[0]} did not start:\n{log.read_text()}"
                time.sleep(0.05)
            yield
        finally:
            process.kill()


@contextmanager
def minio(folder):
    address = f"{LOOPBACK}:{free_port()}"
    command = [installed("LAKESHIFT_TEST_MINIO"), "server", "--quiet", "--address", address, folder / "data"]
    env = {
        "MINIO_ROOT_USER": KEY_ID,
        "MINIO_ROOT_PASSWORD": SECRET_KEY,
        "MINIO_UPDATE": "off",
        "MINIO_BROWSER": "off",
        "MINIO_CALLHOME_ENABLE": "off",
        "MINIO_SCANNER_SPEED": "slowest",
    }
    with running(command, env, folder, f"http://{address}/minio/health/cluster"):
        yield f"http://{address}"


@contextmanager
def azurite(folder):
    port = free_port()
    command = [installed("LAKESHIFT_TEST_AZURITE"), "--blobHost", LOOPBACK, "--blobPort", str(port)]
    command += ["--inMemoryPersistence", "--disableTelemetry", "--skipApiVersionCheck", "--silent"]
    address = f"http://{LOOPBACK}:{port}"
    with running(command, {"AZURITE_ACCOUNTS": f"{ACCOUNT}:{ACCOUNT_KEY}"}, folder, address):
        yield address
