"""What Databricks keeps about Hive objects and Spark does not: owners, grants and SQL functions."""

import threading
from dataclasses import dataclass, field

from warehouse.sql.tokens import Token

CATALOG = "hive_metastore"
WORKSPACE_WIDE = ("CATALOG$", "ANY_FILE", "ANONYMOUS_FUNCTION")


@dataclass(frozen=True)
class HiveObject:
    type: str
    """As SHOW GRANTS spells it. A view is a TABLE."""
    name: tuple[str, ...] = ()
    """Without the catalog."""


@dataclass
class Access:
    owner: str | None = None
    actions: frozenset[tuple[str, str]] = frozenset()
    """Pairs of a principal and an action, such as SELECT or DENIED_SELECT."""


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    default: str | None = None
    comment: str | None = None


@dataclass(frozen=True)
class SqlFunction:
    parameters: list[Parameter]
    returns: str | list[Parameter]
    """A type, or a table function's columns."""
    body: list[Token]
    comment: str | None = None
    deterministic: bool = True
    reads_data: bool = False
    created: str = ""


@dataclass
class Metastore:
    functions: dict[tuple[str, ...], SqlFunction] = field(default_factory=dict)
    _access: dict[tuple[HiveObject, str | None], Access] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def access(self, target: HiveObject, user: str) -> Access:
        """Each user has their own grants on what no schema holds, so that tests do not see each other's."""
        return self._access.setdefault((target, user if target.type in WORKSPACE_WIDE else None), Access())

    def rename(self, old: HiveObject, new: HiveObject) -> None:
        self._access[new, None] = self._access.pop((old, None), Access())

    def forget(self, target: HiveObject) -> None:
        self._access.pop((target, None), None)
        if target.type == "FUNCTION":
            self.functions.pop(target.name, None)
        elif target.type == "DATABASE":
            for child, _ in list(self._access):
                if child.name[:-1] == target.name:
                    self.forget(child)
