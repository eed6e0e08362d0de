"""A table's folder, and the ways in which converting it may end."""

import hashlib
import re
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

from support.cli import Convertible, Lakeshift
from support.readers import assert_reads, live_formats

FORMATS = ["delta", "iceberg", "hudi", "parquet"]
PAIRS = list(permutations(FORMATS, 2))
WITHOUT_HUDI = [name for name in FORMATS if name != "hudi"]
PAIRS_WITHOUT_HUDI = list(permutations(WITHOUT_HUDI, 2))
# Hudi once on each side, for behaviour that depends little on the other format.
SOME_PAIRS = [*PAIRS_WITHOUT_HUDI, ("hudi", "iceberg"), ("delta", "hudi")]
TEST_FOLDER = re.compile(r"/test_\w+/")


def contents(folder):
    """Every file, link and folder below `folder`, with a digest of each file."""

    def describe(path):
        if path.is_symlink():
            return f"link to {path.readlink()}"
        return "folder" if path.is_dir() else hashlib.sha256(path.read_bytes()).hexdigest()

    return {path.relative_to(folder).as_posix(): describe(path) for path in folder.rglob("*")}


def data_digests(folder):
    return sorted(digest for name, digest in contents(folder).items() if name.endswith(".parquet"))


@contextmanager
def unchanged(folder):
    before = contents(folder)
    yield
    assert contents(folder) == before


def assert_problem(result, code=None, naming=()):
    problem = result["problem"]
    assert code in (None, problem["code"]), problem
    assert problem["next_step"]
    # pytest names each folder after its test, which could supply the very word that is looked for.
    said = TEST_FOLDER.sub("/", f"{problem['message']} {problem['next_step']}").lower()
    for word in naming:
        assert TEST_FOLDER.sub("/", word).lower() in said
    assert problem["message"].rstrip(".") in result["error"]


@dataclass
class Table(Convertible):
    lakeshift: Lakeshift
    path: Path

    def __truediv__(self, name):
        return self.path / name

    @property
    def argument(self):
        return self.path

    def preview(self, to, *options):
        with unchanged(self.path):
            return self.lakeshift(*self.command(to, "--dry-run", *options)).expect(0).result

    def refresh(self, *options):
        return self.lakeshift("refresh", self.path, "--yes", *options)

    def due_refresh(self):
        listed = self.lakeshift("tables", self.path.parent).expect(0).json["tables"]
        (entry,) = (entry for entry in listed if entry["name"] == self.path.name)
        return entry.get("due_refresh")

    def assert_is(self, table_format, rows):
        assert live_formats(self.path) == {table_format}
        assert_reads(self.path, table_format, rows)

    @contextmanager
    def converted(self, to, rows, *options):
        """Inside the block, `to`'s own reader sees `rows`. After it, undo must restore every byte."""
        with unchanged(self.path):
            answer = self.convert(to, *options)
            self.assert_is(to, rows)
            assert answer.result["verification"]["rows"] == rows.num_rows
            yield answer.result
            self.lakeshift.undo(answer.operation).expect(0)

    def assert_carried(self, to, rows, *options):
        with self.converted(to, rows, *options) as result:
            return result

    def assert_refused(self, to, *options, code=None, naming=()):
        return self._assert_untouched(to, options, {("skipped", "refused")}, code, naming)

    def assert_fails(self, to, *options, code=None, naming=()):
        return self._assert_untouched(to, options, {("failed", "failed")}, code, naming)

    def assert_rejected(self, to, *options, naming):
        """For a table that can fairly be called either unsupported or broken."""
        endings = {("skipped", "refused"), ("failed", "failed")}
        return self._assert_untouched(to, ("--accept-loss", *options), endings, None, naming)

    def assert_values_refused(self, to, *options, naming):
        result = self.assert_refused(to, "--accept-loss", *options, naming=naming)
        assert result["problem"]["code"] in ("would_change_values", "unsupported")

    def assert_carried_or_refused(self, to, rows, *, naming):
        """For a table that a target holds only by giving up its layout, if at all."""
        if self.lakeshift(*self.command(to, "--accept-loss", "--dry-run")).code == 0:
            self.assert_carried(to, rows, "--accept-loss")
        else:
            self.assert_values_refused(to, naming=naming)

    def _assert_untouched(self, to, options, endings, code, naming):
        with unchanged(self.path):
            result = self.attempt(to, *options).expect(1).result
        assert (result["status"], result["outcome"]) in endings, result["error"]
        assert_problem(result, code, naming)
        return result
