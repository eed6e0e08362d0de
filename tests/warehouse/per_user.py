"""Things that a workspace has once, kept apart so that tests with their own users do not disturb others."""

from typing import Generic, TypeVar

Value = TypeVar("Value")


class PerUser(Generic[Value]):
    """Values by key. Everyone sees those of the user None."""

    def __init__(self) -> None:
        self._values: dict[str | None, dict[str, Value]] = {}

    def of(self, user: str | None) -> dict[str, Value]:
        return self._values.get(None, {}) | self._values.get(user, {})

    def put(self, user: str | None, key: str, value: Value) -> None:
        self._values.setdefault(user, {})[key] = value

    def remove(self, user: str | None, key: str) -> None:
        self._values.get(user, {}).pop(key, None)
