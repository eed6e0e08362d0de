"""Runs the `lakeshift` binary as a script would."""

import json
import os
import signal
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

# It only ends a hang. The deep test takes minutes while it shares Spark on a slow machine.
TIMEOUT_SECONDS = 600
# A run asks the system's bus to keep the machine awake, and no test may reach the real one.
NO_BUS = "unix:path=/nonexistent/no-system-bus"


@dataclass
class Answer:
    code: int
    stdout: str
    stderr: str

    def expect(self, code):
        assert self.code == code, f"exit status {self.code}\n{self.stderr}\n{self.stdout}"
        return self

    @property
    def json(self):
        """Fails unless standard output is exactly one JSON document."""
        return json.loads(self.stdout)

    @property
    def operation(self):
        return self.json["operation_id"]

    @property
    def result(self):
        (only,) = self.json["results"]
        return only

    @property
    def outcomes(self):
        return [result["outcome"] for result in self.json["results"]]


@dataclass
class Lakeshift:
    binary: Path
    home: Path

    @contextmanager
    def start(self, *arguments, system_bus=NO_BUS, **options):
        defaults = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            # A zone far from UTC shows any result that depends on the machine's own.
            "env": os.environ | {"LAKESHIFT_HOME": str(self.home), "TZ": "Asia/Kathmandu"},
            "encoding": "utf-8",
        }
        options = defaults | options
        options["env"] = options["env"] | {"DBUS_SYSTEM_BUS_ADDRESS": system_bus}
        with subprocess.Popen([self.binary, *arguments], **options) as process:
            try:
                yield process
            finally:
                process.kill()

    def text(self, *arguments, **options):
        with self.start(*arguments, **options) as process:
            return finish(process)

    def __call__(self, *arguments, **options):
        return self.text(*arguments, "--json", **options)

    def undo(self, operation, *options):
        return self("undo", operation, "--yes", *options)

    def history(self, *filters):
        return self("history", *filters).expect(0).json["rows"]


class Convertible:
    """For a table that has a `lakeshift`, and an `argument` that names it to that command."""

    def command(self, to, *options):
        """The arguments that make `to` the table's only format."""
        cutover = ["--iceberg-physical"] if to == "iceberg" else []
        return ["convert", self.argument, "--to", to, *cutover, *options]

    def inspect(self, *options):
        return self.lakeshift("inspect", self.argument, *options).expect(0).json

    def findings(self):
        """By kind, each with its figures by key."""
        return {
            found["kind"]: found | {figure["key"]: figure["value"] for figure in found["figures"]}
            for found in self.inspect()["health"]
        }

    def attempt(self, to, *options):
        return self.lakeshift(*self.command(to, "--yes", *options))

    def convert(self, to, *options):
        answer = self.attempt(to, *options).expect(0)
        assert answer.result["status"] == "converted"
        return answer


def finish(process):
    stdout, stderr = process.communicate(timeout=TIMEOUT_SECONDS)
    assert "panicked at" not in (stderr or "")
    return Answer(process.returncode, stdout, stderr)


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline, f"timed out waiting for {condition.__name__}"
        time.sleep(0.001)


@contextmanager
def frozen(lakeshift, arguments, condition):
    """Runs a command in short slices, and holds it still after the first that makes `condition` true."""
    with lakeshift.start(*arguments) as process:

        def reached():
            os.kill(process.pid, signal.SIGCONT)
            time.sleep(0.001)
            os.kill(process.pid, signal.SIGSTOP)
            _, status = os.waitpid(process.pid, os.WUNTRACED)
            assert os.WIFSTOPPED(status), f"it ended before it could be caught: {process.stdout.read()}"
            return condition()

        wait_until(reached)
        yield process
