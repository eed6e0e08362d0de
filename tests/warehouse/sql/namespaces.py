"""Catalogs and schemas."""

from warehouse.errors import rejected
from warehouse.sql import tables
from warehouse.sql.context import Context
from warehouse.sql.tokens import Cursor
from warehouse.unity import Securable, Table


def create(length: int, context: Context, cursor: Cursor) -> None:
    may_exist = cursor.accept("IF NOT EXISTS")
    name = context.qualify(cursor.name(), length)
    comment = cursor.string() if cursor.accept("COMMENT") else None
    cursor.expect_end()
    owner = context.statement.user
    created = context.unity.add(Securable(name, owner, comment), may_exist)
    if created and length == 1:
        context.unity.add(Securable((*name, "default"), owner))


def drop(length: int, context: Context, cursor: Cursor) -> None:
    may_be_missing = cursor.accept("IF EXISTS")
    name = context.qualify(cursor.name(), length)
    cascade = cursor.accept("CASCADE")
    cursor.accept("RESTRICT")
    cursor.expect_end()
    if may_be_missing and not context.unity.find(name):
        return
    securable = context.unity.get(name)
    if context.unity.children(name) and not cascade:
        raise rejected(f"{securable.kind}_NOT_EMPTY", f"{securable.full_name} is not empty.", "2BP01")
    _remove(context, securable)


def _remove(context: Context, securable: Securable) -> None:
    if isinstance(securable, Table):
        tables.remove(context, securable)
        return
    for child in context.unity.children(securable.name):
        _remove(context, child)
    context.unity.remove(securable)
