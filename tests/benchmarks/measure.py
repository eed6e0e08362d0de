"""Times the command line as a whole process, and gathers the figures beside their targets."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

# A process inherits its parent's peak memory when it starts, so a small one stands between.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as figures:
    print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=figures)
sys.exit(os.waitstatus_to_exitcode(status))
"""
BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024
NO_CLOUD = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ENDPOINT_URL": "http://127.0.0.1:9",
    "AWS_ACCESS_KEY_ID": "dummy",
    "AWS_SECRET_ACCESS_KEY": "dummy",
    "DBUS_SYSTEM_BUS_ADDRESS": "unix:path=/nonexistent",
}


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    answer: dict

    def step_seconds(self, label_start: str) -> float:
        steps = self.answer["results"][0]["steps"]
        (step,) = (step for step in steps if step["label"].startswith(label_start))
        return step["duration_ms"] / 1000


@dataclass
class Lakeshift:
    """The `lakeshift` that LAKESHIFT_BIN names, with a history of its own."""

    home: Path
    env: Mapping[str, str] = field(default_factory=dict)

    def __call__(self, *arguments: object) -> Run:
        env = NO_CLOUD | {"HOME": str(self.home), "LAKESHIFT_HOME": str(self.home)} | dict(self.env)
        command = [os.environ["LAKESHIFT_BIN"], *map(str, arguments), "--yes", "--json"]
        with tempfile.NamedTemporaryFile("r") as figures:
            launcher = [sys.executable, "-I", "-S", "-c", LAUNCHER, figures.name]
            ended = subprocess.run([*launcher, *command], env=env, capture_output=True, text=True)
            if ended.returncode != 0:
                sys.exit(f"{' '.join(command)} failed:\n{ended.stdout}{ended.stderr}")
            seconds, cpu_seconds, rss = map(float, figures.read().split())
        return Run(seconds, cpu_seconds, rss * BYTES_PER_RSS_UNIT / 1e6, json.loads(ended.stdout))

    def converts(
        self,
        table: object,
        *options: str,
        check: Callable[[], object],
        rounds: int = 5,
        before_each: Callable[[], object] = lambda: None,
    ) -> Run:
        """The round of median time. Each is undone, the last after `check` has read the result."""
        runs = []
        for number in range(rounds):
            before_each()
            settle()
            runs.append(self("convert", table, *options))
            if number == rounds - 1:
                check()
            self("undo", runs[-1].answer["operation_id"])
        return median_run(runs)

    def converts_beside(
        self,
        peer: Callable[[], float],
        table: object,
        *options: str,
        check: Callable[[], object],
        rounds: int,
    ) -> tuple[Run, float]:
        """Also the peer's median time. They take turns, so that a slow minute of the machine slows both."""
        theirs: list[float] = []
        ours = self.converts(
            table, *options, check=check, rounds=rounds, before_each=lambda: theirs.append(peer())
        )
        return ours, median(theirs)


def median_run(runs: list[Run]) -> Run:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def settle() -> None:
    """Writes out what an earlier round left in the page cache, so that the next does not pay for it."""
    os.sync()


def timed(work: Callable[[], object]) -> float:
    settle()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def expect(found: object, expected: object, what: str) -> None:
    if found != expected:
        sys.exit(f"{what} is {found}, not {expected}")


@dataclass(frozen=True)
class Figure:
    work: str
    ours: str
    beside: str
    target: str
    is_met: bool

    HEADING = "| Work | Lakeshift | Beside | Target | Met |\n|---|---|---|---|---|"

    def __str__(self) -> str:
        cells = [self.work, self.ours, self.beside, self.target, "yes" if self.is_met else "**no**"]
        return f"| {' | '.join(cells)} |"


def faster(work: str, ours: float, peer: str, theirs: float, times: float) -> Figure:
    beside = f"{peer}: {theirs:.2f} s, {theirs / ours:.1f} times as long"
    return Figure(work, f"{ours:.2f} s", beside, f"{times:g} times", theirs / ours >= times)
