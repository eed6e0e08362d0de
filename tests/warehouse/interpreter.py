"""The process behind an execution context. For each line of JSON it runs a command, and prints its result."""

import io
import json
import signal
import sys
import traceback
from contextlib import redirect_stdout
from types import SimpleNamespace
from typing import Any, NamedTuple

NOT_WHITELISTED = (
    "An error occurred while calling o412.mounts. Trace:\n"
    "py4j.security.Py4JSecurityException: Method public com.databricks.backend.daemon.dbutils."
    "DBUtilsCore$Result com.databricks.backend.daemon.dbutils.DBUtilsCore.mounts() is not whitelisted "
    "on class class com.databricks.backend.daemon.dbutils.DBUtilsCore"
)


class Py4JError(Exception):
    pass


class MountInfo(NamedTuple):
    mountPoint: str
    source: str
    encryptionType: str = ""


def dbutils(sources: dict[str, str] | None) -> SimpleNamespace:
    def mounts() -> list[MountInfo]:
        if sources is None:
            raise Py4JError(NOT_WHITELISTED)
        return [MountInfo(point, source) for point, source in sources.items()]

    return SimpleNamespace(fs=SimpleNamespace(mounts=mounts))


def run(code: str, variables: dict[str, Any]) -> dict[str, str]:
    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        print("started", flush=True)
        with redirect_stdout(io.StringIO()) as printed:
            exec(compile(code, "<command>", "exec"), variables)
        return {"resultType": "text", "data": printed.getvalue().rstrip("\n")}
    except BaseException as error:
        summary = f"<span class='ansi-red-fg'>{type(error).__name__}</span>: {error}"
        return {"resultType": "error", "summary": summary, "cause": traceback.format_exc()}
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    variables: dict[str, Any] = {}
    for command in map(json.loads, sys.stdin):
        variables["dbutils"] = dbutils(command["mounts"])
        print(json.dumps(run(command["code"], variables)), flush=True)


if __name__ == "__main__":
    main()
