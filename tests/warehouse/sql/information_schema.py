"""The views of `information_schema`, as inline tables that Spark then queries."""

from collections.abc import Iterator

from warehouse.sql.tokens import quote_text
from warehouse.unity import Table, Unity, not_found

Rows = Iterator[tuple[str, ...]]


def _table_tags(table: Table) -> Rows:
    yield from table.tags.items()


def _column_tags(table: Table) -> Rows:
    for column, tags in table.column_tags.items():
        yield from ((column, *tag) for tag in tags.items())


VIEWS = {
    "table_tags": (_table_tags, ("tag_name", "tag_value")),
    "column_tags": (_column_tags, ("column_name", "tag_name", "tag_value")),
}


def subquery(unity: Unity, catalog: str, view: str) -> str:
    if view not in VIEWS or not (catalog == "system" or unity.find((catalog,))):
        raise not_found((catalog, "information_schema", view))
    read, own_columns = VIEWS[view]
    columns = ("catalog_name", "schema_name", "table_name", *own_columns)
    tables = [table for table in unity.tables() if catalog in ("system", table.name[0])]
    rows = [(*table.name, *row) for table in tables for row in read(table)]
    values = ", ".join(f"({', '.join(map(quote_text, row))})" for row in rows or [columns])
    return f"(SELECT * FROM VALUES {values} AS {view}({', '.join(columns)}) LIMIT {len(rows)})"
