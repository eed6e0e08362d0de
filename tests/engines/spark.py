"""One Spark with Delta, Iceberg and Hudi, in a process that all of pytest's workers share."""

import fcntl
import json
import os
import secrets
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from multiprocessing.managers import BaseManager
from pathlib import Path

import pytest

from warehouse.errors import SqlError
from warehouse.spark import MissingToolError, Spark

HERE = Path(__file__).parent
USERS, ADDRESS = "spark.users", "spark.address"


class Engine:
    """Each call has a session of its own, so none sees a listing that an earlier one cached.

    `views` maps a name to the format and path of a table, which is read without Hudi's meta columns.
    """

    def __init__(self, spark):
        self._spark = spark

    def sql(self, statements, views, settings):
        """Gives the last statement's rows."""

        def run(session):
            for statement in statements:
                frame = session.sql(statement)
            return frame.collect()

        return self._in_session(run, views, settings)

    def write(self, query, views, table_format, path, partitions, options):
        """Appends with the DataFrame writer. The query is run first, so it may read the same table."""

        def run(session):
            writer = session.sql(query).localCheckpoint().write.format(table_format).options(**options)
            (writer.partitionBy(*partitions) if partitions else writer).mode("append").save(path)

        self._in_session(run, views, {})

    def _in_session(self, work, views, settings):
        def run():
            session = self._spark.session.newSession()
            for key, value in settings.items():
                session.conf.set(key, value)
            # Hudi and Delta take settings from the thread's active session.
            self._spark.jvm.SparkSession.setActiveSession(session._jsparkSession)
            for name, (table_format, path) in views.items():
                frame = session.read.format(table_format).load(path)
                if table_format == "hudi":
                    frame = frame.drop(*(column for column in frame.columns if column.startswith("_hoodie_")))
                frame.createTempView(name)
            return work(session)

        try:
            return self._spark.call(run)
        except SqlError as error:
            # The cause holds the JVM's stack, but cannot be sent to another process.
            raise RuntimeError(f"{error}\n{error.__cause__}") from None


class Manager(BaseManager):
    pass


@contextmanager
def shared_engine(folder):
    """The first caller with this folder starts Spark, which stops once the last has left or died."""
    with (folder / USERS).open("w") as users:
        fcntl.flock(users, fcntl.LOCK_SH)
        with (folder / "spark.start").open("w") as starting:
            fcntl.flock(starting, fcntl.LOCK_EX)
            if not (folder / ADDRESS).exists():
                start(folder)
        port, key = json.loads((folder / ADDRESS).read_text())
        Manager.register("engine")
        manager = Manager(("127.0.0.1", port), key.encode())
        manager.connect()
        yield manager.engine()


def start(folder):
    log = folder / "spark.log"
    with log.open("w") as errors:
        command = [sys.executable, "-m", __name__, folder]
        server = subprocess.Popen(
            command, cwd=HERE.parent, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors
        )
    with server.stdout:
        if not server.stdout.readline():
            pytest.fail(f"Spark did not start:\n{log.read_text()}", pytrace=False)


def serve(folder):
    # The JVM inherits standard output, which is kept for the one line that says that Spark is ready.
    output = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    os.environ["HUDI_CONF_DIR"] = str(HERE)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with tempfile.TemporaryDirectory(prefix="lakeshift-engines-", ignore_cleanup_errors=True) as scratch:
        try:
            spark = Spark(Path(scratch).resolve(), with_hudi=True)
        except MissingToolError as error:
            sys.exit(f"error: {error}")
        try:
            key = secrets.token_hex()
            Manager.register("engine", lambda: Engine(spark))
            server = Manager(("127.0.0.1", 0), key.encode()).get_server()
            threading.Thread(target=server.serve_forever, daemon=True).start()
            (folder / ADDRESS).write_text(json.dumps([server.address[1], key]))
            print("ready", file=output, flush=True)
            with (folder / USERS).open("w") as users:
                fcntl.flock(users, fcntl.LOCK_EX)
                (folder / ADDRESS).unlink()
        finally:
            spark.stop()
    # pyspark's exit hooks would try to reach the JVM.
    os._exit(0)


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
