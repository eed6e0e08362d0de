"""A warehouse that cannot start is a failure, never a skip."""

import pytest

from warehouse.fixtures import started


@pytest.mark.parametrize(
    ("variable", "missing"), [("JAVA_HOME", "Java 17"), ("XDG_CACHE_HOME", "delta-spark")]
)
def test_a_missing_tool_is_named(monkeypatch, tmp_path, variable, missing):
    monkeypatch.setenv(variable, str(tmp_path))

    with pytest.raises(pytest.fail.Exception, match=missing), started(tmp_path / "log"):
        pass
