"""A tree of workspace files."""

import itertools
import threading
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from warehouse.errors import ApiError, invalid
from warehouse.statements import now_ms

_ids = itertools.count(4_000_000_000_000_001)


@dataclass(frozen=True)
class Entry:
    content: bytes | None = None
    """None for a folder."""
    id: int = field(default_factory=lambda: next(_ids))
    created_ms: int = field(default_factory=now_ms)
    modified_ms: int = field(default_factory=now_ms)


class Files:
    def __init__(self, user: str) -> None:
        self._lock, self._entries = threading.RLock(), {}
        for folder in ("/Shared", f"/Users/{user}"):
            self.make_folders(folder)

    def get(self, path: str) -> Entry:
        if entry := self._entries.get(_key(path)):
            return entry
        raise ApiError(404, "RESOURCE_DOES_NOT_EXIST", f"Path ({path}) doesn't exist.")

    def make_folders(self, path: str) -> None:
        with self._lock:
            for folder in (*reversed(_key(path).parents), _key(path)):
                if self._entries.setdefault(folder, Entry()).content is not None:
                    raise _exists(str(folder))

    def write(self, path: str, content: bytes, overwrite: bool) -> None:
        key = _key(path)
        with self._lock:
            parent, old = self._entries.get(key.parent), self._entries.get(key)
            if parent is None or parent.content is not None:
                message = f"The parent folder ({key.parent}) does not exist."
                raise ApiError(404, "RESOURCE_DOES_NOT_EXIST", message)
            if old and (old.content is None or not overwrite):
                raise _exists(path)
            self._entries[key] = replace(old or Entry(), content=content, modified_ms=now_ms())


def _key(path: str) -> PurePosixPath:
    """`/Workspace/x` is another name for `/x`."""
    if not path.startswith("/"):
        raise invalid(f"Path ({path}) doesn't start with '/'")
    parts = PurePosixPath(path).parts[1:]
    return PurePosixPath("/", *parts[parts[:1] == ("Workspace",) :])


def _exists(path: str) -> ApiError:
    return ApiError(400, "RESOURCE_ALREADY_EXISTS", f"Path ({path}) already exists.")
