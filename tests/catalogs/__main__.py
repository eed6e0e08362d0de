"""Serves until a signal ends it or its standard input closes. Its only output is one line of JSON."""

import json
import os
import signal
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

from catalogs.servers import glue, metastore, spark, unity
from warehouse.spark import MissingToolError


def start(root, stack):
    """Starts the servers side by side. Spark needs the main thread."""
    for name in ("metastore", "spark", "unity"):
        (root / name).mkdir()
    with ThreadPoolExecutor(3) as pool:
        starting = {
            "unity": pool.submit(stack.enter_context, unity.running(root / "unity")),
            "glue": pool.submit(stack.enter_context, glue.running()),
        }
        hive = stack.enter_context(metastore.running(root / "metastore", root / "storage"))
        ready = pool.submit(metastore.wait_for, hive)
        addresses = {"metastore": hive, "spark": stack.enter_context(spark.running(root / "spark", hive))}
        ready.result()
        return addresses | {name: server.result() for name, server in starting.items()}


def main():
    # Spark's JVM inherits standard output, which is kept for the one line.
    output = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        tempfile.TemporaryDirectory(prefix="lakeshift-catalogs-", ignore_cleanup_errors=True) as folder,
        ExitStack() as stack,
    ):
        root = Path(folder).resolve()
        try:
            addresses = start(root, stack)
        except MissingToolError as error:
            sys.exit(f"error: {error}")
        # pyspark's own handler would call the JVM, which the same Ctrl-C ends.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        print(json.dumps(addresses | {"folder": str(root), "pid": os.getpid()}), file=output, flush=True)
        sys.stdin.buffer.read()
    # pyspark's exit hooks would try to reach the JVM.
    os._exit(0)


if __name__ == "__main__":
    main()
