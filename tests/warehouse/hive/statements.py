"""Sends each statement about the Hive metastore to its handler. Most go to Spark as they are."""

from collections.abc import Callable
from dataclasses import replace

from warehouse.errors import rejected
from warehouse.hive import functions, grants, listings, passage
from warehouse.hive.metastore import CATALOG, HiveObject
from warehouse.hive.subject import Subject, check_exists, check_visible
from warehouse.result import Result
from warehouse.sql.context import Context
from warehouse.sql.describe import create_statement
from warehouse.sql.tokens import Cursor, Token, quote_name, tokenise
from warehouse.unity import Table


def execute(context: Context, tokens: list[Token], subject: Subject | None) -> Result | None:
    """A handler's cursor stands after the subject's name."""
    if subject:
        check_visible(subject.target.name)
        cursor = Cursor(tokens)
        for keywords, handler in HANDLERS.items():
            if cursor.at(keywords):
                cursor.position = subject.end
                return handler(context, subject.target, cursor)
    return passage.run(context, tokens)


def _create(context: Context, target: HiveObject, cursor: Cursor) -> None:
    if cursor.peek(-1).keyword in ("TEMP", "TEMPORARY", "GLOBAL"):
        raise rejected("UNSUPPORTED_FEATURE", "Statements share no temporary objects.", "0A000")
    if target.type == "FUNCTION":
        functions.create(context, target, cursor)
    else:
        passage.run(context, cursor.tokens)
    access = context.metastore.access(target, context.statement.user)
    access.owner = access.owner or context.statement.user


def _drop(context: Context, target: HiveObject, cursor: Cursor) -> None:
    if target.type != "FUNCTION" or target.name not in context.metastore.functions:
        passage.run(context, cursor.tokens)
    context.metastore.forget(target)


def _alter(context: Context, target: HiveObject, cursor: Cursor) -> None:
    if cursor.accept("OWNER TO") or cursor.accept("SET OWNER TO"):
        grants.set_owner(context, target, cursor)
        return
    passage.run(context, cursor.tokens)
    if cursor.accept("RENAME TO"):
        renamed = HiveObject(target.type, (target.name[0], cursor.name()[-1].lower()))
        context.metastore.rename(target, renamed)


def _describe(context: Context, target: HiveObject, cursor: Cursor) -> Result:
    if target.type == "FUNCTION":
        return functions.describe(context, target, cursor)
    result = passage.run(context, cursor.tokens)
    if target.type == "DATABASE":
        return listings.renamed(result, "database_description_item", "database_description_value")
    return result


def _show_create(context: Context, target: HiveObject, cursor: Cursor) -> Result:
    """Spark refuses this for Delta, and Databricks does not."""
    check_exists(context, target)
    spark = context.spark
    entry = spark.external_catalog.getTable(*target.name)
    if (spark.to_python(entry.provider()) or "").lower() != "delta":
        return passage.run(context, cursor.tokens)
    cursor.expect_end()
    name = (CATALOG, *target.name)
    redacted = passage.run(context, tokenise(f"SHOW TBLPROPERTIES {quote_name(name)}")).rows
    location = spark.jvm.org.apache.hadoop.fs.Path(entry.location()).toString()
    table = Table(name, entry.owner(), external=entry.tableType().name() == "EXTERNAL", location=location)
    return create_statement(table, replace(context.shape(table), properties=dict(redacted)))


def _use(context: Context, target: HiveObject, cursor: Cursor) -> None:
    """Each statement of the API has a session of its own, so this changes nothing."""
    if not context.strict:
        raise rejected("UNSUPPORTED_FEATURE", "USE would not last. Pass `schema` instead.", "0A000")
    check_exists(context, target)


HANDLERS: dict[str, Callable[[Context, HiveObject, Cursor], Result | None]] = {
    "ALTER": _alter,
    "CREATE": _create,
    "DENY": grants.change,
    "DESC": _describe,
    "DESCRIBE": _describe,
    "DROP": _drop,
    "GRANT": grants.change,
    "REVOKE": grants.change,
    "SHOW ALL FUNCTIONS": listings.functions,
    "SHOW CREATE TABLE": _show_create,
    "SHOW DATABASES": listings.schemas,
    "SHOW FUNCTIONS": listings.functions,
    "SHOW GRANT": grants.show,
    "SHOW GRANTS": grants.show,
    "SHOW SCHEMAS": listings.schemas,
    "SHOW TABLE EXTENDED": listings.table_details,
    "SHOW TABLES": listings.tables,
    "SHOW USER FUNCTIONS": listings.functions,
    "SHOW VIEWS": listings.views,
    "USE": _use,
}
