"""Primary and foreign keys, which Unity Catalog records. CHECK constraints are Delta's own."""

from warehouse.errors import rejected
from warehouse.result import Result
from warehouse.sql import names
from warehouse.sql.context import Context
from warehouse.sql.tokens import Cursor
from warehouse.unity import Key, Table

OPTIONS = ("NOT ENFORCED", "DEFERRABLE", "INITIALLY DEFERRED", "NORELY", "ENABLE NOVALIDATE")


def add(context: Context, table: Table, cursor: Cursor) -> Result | None:
    name = cursor.identifier().lower()
    if table.provider != "delta" and context.strict:
        message = f"Constraints need a Delta table, but {table.full_name} is {table.provider}."
        raise rejected("UNSUPPORTED_FEATURE.TABLE_OPERATION", message, "0A000")
    if cursor.accept("PRIMARY KEY"):
        key = _primary_key(context, table, name, cursor)
    elif cursor.accept("FOREIGN KEY"):
        key = _foreign_key(context, table, name, cursor)
    else:
        return names.run(context, cursor.tokens)
    for sibling in context.unity.children(table.name[:2]):
        if any(other.name == name for other in sibling.keys):
            message = f"Constraint '{name}' already exists in the schema, on {sibling.full_name}."
            raise rejected("CONSTRAINT_ALREADY_EXISTS_IN_SCHEMA", message, "42710")
    table.keys = [*table.keys, key]
    return None


def drop(context: Context, table: Table, cursor: Cursor) -> Result | None:
    cursor.accept("IF EXISTS")
    name = cursor.identifier().lower()
    if all(key.name != name for key in table.keys):
        return names.run(context, cursor.tokens)
    table.keys = [key for key in table.keys if key.name != name]
    return None


def _primary_key(context: Context, table: Table, name: str, cursor: Cursor) -> Key:
    shape = context.shape(table)
    fields = [shape.field(column) for column in cursor.identifiers()]
    if nullable := [field["name"] for field in fields if field["nullable"]]:
        message = (
            f"Cannot create the primary key `{name}` because its child column(s) {nullable} are nullable."
        )
        raise rejected("INVALID_PARAMETER_VALUE", message)
    if _primary_columns(table):
        raise rejected("INVALID_PARAMETER_VALUE", f"{table.full_name} already has a primary key.")
    return Key(name, [field["name"] for field in fields], _rely(cursor))


def _foreign_key(context: Context, table: Table, name: str, cursor: Cursor) -> Key:
    shape = context.shape(table)
    columns = [shape.field(column)["name"] for column in cursor.identifiers()]
    cursor.expect("REFERENCES")
    parent = context.table(cursor.name())
    primary = _primary_columns(parent)
    referenced = cursor.identifiers() if cursor.at("(") else primary
    if sorted(map(str.lower, referenced)) != sorted(map(str.lower, primary)) or len(primary) != len(columns):
        message = f"The foreign key `{name}` does not match the primary key of {parent.full_name}."
        raise rejected("INVALID_PARAMETER_VALUE", message)
    return Key(name, columns, _rely(cursor), parent, referenced)


def _primary_columns(table: Table) -> list[str]:
    return next((key.columns for key in table.keys if key.parent is None), [])


def _rely(cursor: Cursor) -> bool:
    rely = False
    while cursor:
        if not any(map(cursor.accept, OPTIONS)):
            cursor.expect("RELY")
            rely = True
    return rely
