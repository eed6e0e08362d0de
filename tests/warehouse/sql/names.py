"""Finds the table names in a statement, and replaces them with those that Spark knows."""

from dataclasses import dataclass

from warehouse.result import Result
from warehouse.spark import PATH_CATALOG
from warehouse.sql import information_schema
from warehouse.sql.context import Context
from warehouse.sql.tokens import Cursor, Token, quote_name, render, tokenise
from warehouse.unity import Name, Table

PATH_FORMATS = {"delta", "parquet", "iceberg", "csv", "json", "orc", "text", "binaryfile"}
BEFORE_TABLE = {"FROM", "JOIN", "INTO", "TABLE", "OVERWRITE", "USING"}
BEFORE_TABLE_AT_START = {"UPDATE", "OPTIMIZE", "VACUUM", "RESTORE"}
NOT_A_TABLE = {"TABLE", "VALUES", "LATERAL", "SELECT"}
AFTER_FROM_LIST = {
    *("WHERE", "GROUP", "HAVING", "ORDER", "SORT", "CLUSTER", "DISTRIBUTE", "LIMIT", "WINDOW"),
    *("SELECT", "VALUES", "VIEW"),
}
FUNCTIONS_WITH_FROM = {"EXTRACT", "TRIM", "SUBSTRING", "SUBSTR", "OVERLAY"}


@dataclass
class Scope:
    """One level of parentheses."""

    function: str | None = None
    in_from_list: bool = False


def is_path(name: Name) -> bool:
    return len(name) == 2 and name[0].lower() in PATH_FORMATS and "/" in name[1]


def run(context: Context, tokens: list[Token]) -> Result:
    return context.spark.sql(rewrite(context, tokens))


def rewrite(context: Context, tokens: list[Token]) -> str:
    cursor, scopes, output = Cursor(tokens), [Scope()], []
    local_names = _common_table_names(tokens)
    while cursor:
        start = cursor.position
        if _at_table(cursor, scopes[-1]):
            name = cursor.name()
            is_function = len(name) == 1 and cursor.at("(") and tokens[start - 1].keyword != "INTO"
            if not (is_function or (len(name) == 1 and name[0].lower() in local_names)):
                output.append(f"{tokens[start].lead} {_relation(context, name)} ")
                continue
        else:
            _follow(cursor, scopes)
        output.append(render(tokens[start : cursor.position]))
    return "".join(output)


def physical(context: Context, table: Table) -> str:
    """A view is defined anew at each use, because it follows names and not the tables that once had them."""
    if table.view_text is not None:
        query = rewrite(context.within(table.name[:2]), tokenise(table.view_text))
        context.spark.sql(f"ALTER VIEW {table.physical} AS {query}")
    return table.physical


def at_path(context: Context, name: Name) -> str:
    path = context.spark.local_path(name[1])
    if name[0].lower() == "iceberg" and not context.strict:
        return quote_name((PATH_CATALOG, *path.parts[1:]))
    return quote_name(name)


def _relation(context: Context, name: Name) -> str:
    if is_path(name):
        return at_path(context, name)
    catalog, schema, table = context.qualify(name)
    if schema == "information_schema":
        return information_schema.subquery(context.unity, catalog, table)
    return physical(context, context.table(name))


def _at_table(cursor: Cursor, scope: Scope) -> bool:
    previous = cursor.peek(-1).keyword
    if not cursor.peek().is_name or cursor.peek().keyword in NOT_A_TABLE or cursor.peek(-2).keyword == ".":
        return False
    if previous == "FROM":
        return scope.in_from_list
    return (
        previous in BEFORE_TABLE
        or (previous == "," and scope.in_from_list)
        or (previous in BEFORE_TABLE_AT_START and cursor.position == 1)
    )


def _follow(cursor: Cursor, scopes: list[Scope]) -> None:
    previous, keyword = cursor.peek(-1).keyword, cursor.next().keyword
    if keyword == "(":
        scopes.append(Scope(previous))
    elif keyword == ")" and len(scopes) > 1:
        scopes.pop()
    elif keyword == "FROM":
        scopes[-1].in_from_list = previous != "DISTINCT" and scopes[-1].function not in FUNCTIONS_WITH_FROM
    elif keyword in AFTER_FROM_LIST:
        scopes[-1].in_from_list = False


def _common_table_names(tokens: list[Token]) -> set[str]:
    cursor, names = Cursor(tokens), set()
    while cursor:
        if cursor.next().keyword in ("WITH", ",") and cursor.peek().is_name:
            ahead = Cursor(cursor.rest())
            name = ahead.identifier()
            if ahead.at("("):
                ahead.skip()
            if ahead.at("AS ("):
                names.add(name.lower())
    return names
