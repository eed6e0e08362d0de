"""Serves until a signal ends it or its standard input closes. Its only output is one line of JSON."""

import json
import logging
import os
import signal
import sys
import tempfile
import threading
from pathlib import Path

from werkzeug.serving import make_server

from warehouse import credentials
from warehouse.api.app import create_app
from warehouse.spark import MissingToolError, Spark
from warehouse.workspace import Workspace


def main() -> None:
    # The JVM inherits standard output, which is kept for the one line.
    output = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    logging.getLogger("werkzeug").setLevel(logging.ERROR)

    stopping = threading.Event()
    with tempfile.TemporaryDirectory(prefix="lakeshift-warehouse-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        signal.signal(signal.SIGTERM, lambda *_: stopping.set())
        threading.Thread(target=_watch_input, args=(stopping,), daemon=True).start()
        try:
            spark = Spark(folder)
        except MissingToolError as error:
            sys.exit(f"error: {error}")
        try:
            # pyspark installs a handler of its own for SIGINT.
            for number in (signal.SIGINT, signal.SIGHUP):
                signal.signal(number, lambda *_: stopping.set())
            server = make_server("127.0.0.1", 0, create_app(Workspace(spark, folder)), threaded=True)
            threading.Thread(target=server.serve_forever, daemon=True).start()
            announcement = {
                "address": f"http://127.0.0.1:{server.port}",
                "token": credentials.ENGINEER_TOKEN,
                "warehouse_id": credentials.RUNNING_WAREHOUSE,
                "pid": os.getpid(),
            }
            print(json.dumps(announcement), file=output, flush=True)
            stopping.wait()
        finally:
            spark.stop()
    # pyspark's exit hooks would try to reach the JVM.
    os._exit(0)


def _watch_input(stopping: threading.Event) -> None:
    while os.read(sys.stdin.fileno(), 4096):
        pass
    stopping.set()


if __name__ == "__main__":
    main()
