"""What the endpoints share: the caller, the request's body, and paging."""

import base64
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from flask import current_app, g, request

from warehouse.errors import ApiError, invalid
from warehouse.settings import Settings
from warehouse.workspace import Workspace

Json = dict[str, Any]
Item = TypeVar("Item")

# A client that does not URL-encode a page token damages this.
TOKEN_PREFIX = "+/&="


def workspace() -> Workspace:
    return current_app.config["WORKSPACE"]


def settings() -> Settings:
    return workspace().settings.of(g.user)


def body() -> Json:
    document = request.get_json(force=True, silent=True) if request.data else {}
    if not isinstance(document, dict):
        raise ApiError(400, "MALFORMED_REQUEST", "The body is not a JSON object.")
    return document


def required(name: str) -> str:
    if not request.args.get(name):
        raise invalid(f"Missing required field: {name}")
    return request.args[name]


def number(name: str, default: int = 0) -> int:
    try:
        return int(request.args.get(name, default))
    except ValueError as error:
        raise invalid(f"{name} must be a number.") from error


def present(document: Json) -> Json:
    """Databricks leaves out null fields and empty arrays."""
    return {key: value for key, value in document.items() if value is not None and value != []}


def page(items: Iterable[Item], key: Callable[[Item], str], limit: int) -> tuple[list[Item], str | None]:
    """One small page in the order of `key`, and the next one's token. The second page is always empty.

    A token holds the last key served, so that concurrent changes neither repeat nor hide other items.
    """
    if limit < 0:
        raise invalid("The page size must not be negative.")
    index, last = _read_token(request.args.get("page_token"))
    if index == 1:
        return [], _token(2, last)
    remaining = sorted((item for item in items if key(item) > last), key=key)
    size = min(limit or settings().page_size, settings().page_size)
    more = len(remaining) > size
    return remaining[:size], _token(index + 1, key(remaining[size - 1])) if more else None


def _token(index: int, last: str) -> str:
    return TOKEN_PREFIX + base64.b64encode(f"{index}:{last}".encode()).decode()


def _read_token(token: str | None) -> tuple[int, str]:
    if not token:
        return 0, ""
    try:
        index, last = base64.b64decode(token.removeprefix(TOKEN_PREFIX), validate=True).decode().split(":", 1)
        return int(index), last
    except ValueError as error:
        raise invalid("Invalid page token.") from error
