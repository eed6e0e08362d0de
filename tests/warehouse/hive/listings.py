"""The SHOW statements that list objects: Spark's rows, under Databricks' column names and limits."""

import re
from dataclasses import replace

from warehouse.errors import rejected
from warehouse.hive import passage
from warehouse.hive.metastore import CATALOG, HiveObject
from warehouse.hive.subject import CATALOG_NAMES
from warehouse.result import Result
from warehouse.spark import DATABASE
from warehouse.sql.context import Context
from warehouse.sql.tokens import Cursor, tokenise

MAX_PATTERN_LENGTH = 2048


def schemas(context: Context, target: HiveObject, cursor: Cursor) -> Result:
    result = passage.run(context, tokenise("SHOW SCHEMAS") + cursor.rest())
    result.rows = [row for row in result.rows if row != [DATABASE]]
    return renamed(result, "databaseName")


def tables(context: Context, target: HiveObject, cursor: Cursor) -> Result:
    return renamed(passage.run(context, cursor.tokens), "database")


def table_details(context: Context, target: HiveObject, cursor: Cursor) -> Result:
    _require_current(context)
    if cursor.accept("LIKE") and len(cursor.string()) > MAX_PATTERN_LENGTH and context.strict:
        message = f"The pattern is longer than {MAX_PATTERN_LENGTH} characters."
        raise rejected("INVALID_PARAMETER_VALUE", message, "22023")
    return tables(context, target, cursor)


def views(context: Context, target: HiveObject, cursor: Cursor) -> Result:
    _require_current(context)
    return passage.run(context, cursor.tokens)


def functions(context: Context, target: HiveObject, cursor: Cursor) -> Result:
    _require_current(context)
    result = passage.run(context, cursor.tokens)
    cursor.accept("LIKE")
    patterns = cursor.next().value.replace("*", ".*") if cursor else ".*"
    result.rows += [
        [".".join((CATALOG, *name))]
        for name in list(context.metastore.functions)
        if name[:1] == target.name and re.fullmatch(patterns, name[1], re.IGNORECASE)
    ]
    result.rows.sort()
    return result


def renamed(result: Result, *names: str) -> Result:
    """Gives the first columns these names."""
    for position, name in enumerate(names):
        result.columns[position] = replace(result.columns[position], name=name)
    return result


def _require_current(context: Context) -> None:
    if context.strict and context.namespace[0] not in CATALOG_NAMES:
        message = f"This command needs {CATALOG} to be the current catalog, which is {context.namespace[0]}."
        raise rejected("CROSS_CATALOG_SCHEMA_REFERENCE_NOT_SUPPORTED", message, "0AKUC")
