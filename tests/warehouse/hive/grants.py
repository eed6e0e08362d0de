"""Table access control: GRANT, DENY, REVOKE, owners and SHOW GRANTS. Nothing is enforced."""

from warehouse.errors import SqlError, rejected
from warehouse.hive.metastore import Access, HiveObject
from warehouse.hive.subject import check_exists
from warehouse.result import Column, Result, Row
from warehouse.sql.context import Context
from warehouse.sql.governance import read_privileges
from warehouse.sql.tokens import Cursor, quote_name

PRIVILEGES = {
    *("USAGE", "SELECT", "CREATE", "MODIFY", "READ_METADATA"),
    *("CREATE_NAMED_FUNCTION", "MODIFY_CLASSPATH"),
}
COLUMNS = [Column("Principal"), Column("ActionType"), Column("ObjectType"), Column("ObjectKey")]


def change(context: Context, target: HiveObject, cursor: Cursor) -> None:
    head = Cursor(cursor.tokens)
    verb, privileges = head.next().keyword, read_privileges(head)
    cursor.expect("FROM" if verb == "REVOKE" else "TO")
    principal = cursor.identifier()
    cursor.expect_end()
    if privileges == {"ALL_PRIVILEGES"}:
        privileges = PRIVILEGES
    if unknown := privileges - PRIVILEGES:
        message = f"Privilege {min(unknown)} is not applicable in the Hive metastore."
        raise rejected("PRIVILEGE_NOT_APPLICABLE_TO_ENTITY", message)
    granted = {(principal, privilege) for privilege in privileges}
    denied = {(principal, f"DENIED_{privilege}") for privilege in privileges}
    access = _access(context, target)
    with context.metastore.lock:
        if verb == "REVOKE":
            access.actions -= granted | denied
        else:
            access.actions |= denied if verb == "DENY" else granted


def set_owner(context: Context, target: HiveObject, cursor: Cursor) -> None:
    owner = cursor.identifier()
    cursor.expect_end()
    _access(context, target).owner = owner


def show(context: Context, target: HiveObject, cursor: Cursor) -> Result:
    cursor.expect_end()
    asked = cursor.tokens[2]
    principal = None if asked.keyword == "ON" else asked.value
    rows = _rows(target, _access(context, target))
    for ancestor in _ancestors(target):
        rows += _rows(ancestor, context.metastore.access(ancestor, context.statement.user))
    return Result(COLUMNS, [row for row in rows if principal in (None, row[0])])


def _access(context: Context, target: HiveObject) -> Access:
    if not context.statement.settings.table_access_control:
        raise SqlError("Table Access Control is not enabled on this cluster.")
    check_exists(context, target)
    return context.metastore.access(target, context.statement.user)


def _ancestors(target: HiveObject) -> list[HiveObject]:
    return [HiveObject("DATABASE", target.name[:1]), HiveObject("CATALOG$")][2 - len(target.name) :]


def _rows(target: HiveObject, access: Access) -> list[Row]:
    key = target.name[0] if target.type == "DATABASE" else quote_name(target.name) or None
    owned = [(access.owner, "OWN")] if access.owner else []
    return [[principal, action, target.type, key] for principal, action in sorted(access.actions) + owned]
