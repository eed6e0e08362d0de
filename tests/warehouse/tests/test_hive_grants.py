"""Table access control in `hive_metastore`."""

from warehouse.credentials import ENGINEER


def test_grants_are_shown_with_those_of_ancestors(user, hive, db):
    hive.rows(
        f"CREATE VIEW {db}.v AS SELECT 1 AS id",
        f"GRANT SELECT, READ_METADATA, MODIFY ON VIEW hive_metastore.{db}.v TO `data team`",
        f"REVOKE MODIFY ON {db}.v FROM `data team`",
        f"DENY SELECT ON TABLE {db}.v TO interns",
        f"GRANT USAGE ON DATABASE {db} TO users",
        "GRANT USAGE, CREATE ON CATALOG hive_metastore TO admins",
        "REVOKE USAGE ON CATALOG FROM admins",
    )
    text, key = f"SHOW GRANTS ON VIEW `hive_metastore`.`{db}`.`v`", f"`{db}`.`v`"

    assert hive.columns(text) == ["Principal", "ActionType", "ObjectType", "ObjectKey"]
    assert hive.rows(text, catalog=None) == [
        ["data team", "READ_METADATA", "TABLE", key],
        ["data team", "SELECT", "TABLE", key],
        ["interns", "DENIED_SELECT", "TABLE", key],
        [user.name, "OWN", "TABLE", key],
        ["users", "USAGE", "DATABASE", db],
        [ENGINEER, "OWN", "DATABASE", db],
        ["admins", "CREATE", "CATALOG$", None],
    ]


def test_grants_follow_a_rename_and_end_with_a_drop(hive, db):
    create = f"CREATE TABLE {db}.a (id INT) USING PARQUET"
    hive.rows(create, f"ALTER TABLE {db}.a OWNER TO finance", f"ALTER TABLE {db}.a RENAME TO {db}.b")

    assert hive.rows(f"SHOW GRANTS finance ON TABLE {db}.b") == [["finance", "OWN", "TABLE", f"`{db}`.`b`"]]
    assert hive.error(f"SHOW GRANTS ON TABLE {db}.a").startswith("[TABLE_OR_VIEW_NOT_FOUND]")
    hive.rows(f"DROP SCHEMA {db} CASCADE", f"CREATE SCHEMA {db}", create.replace(".a ", ".b "))
    assert hive.rows(f"SHOW GRANTS finance ON TABLE {db}.b") == []


def test_grants_outside_schemas_are_each_users_own(warehouse, user, hive):
    grants = ("GRANT MODIFY ON ANY FILE TO loaders", "DENY SELECT ON ANONYMOUS FUNCTION TO interns")
    warehouse.sql(*grants, user=user.name)

    assert hive.rows("SHOW GRANTS ON ANY FILE", catalog=None) == [["loaders", "MODIFY", "ANY_FILE", None]]
    assert hive.rows("SHOW GRANTS ON ANONYMOUS FUNCTION") == [
        ["interns", "DENIED_SELECT", "ANONYMOUS_FUNCTION", None]
    ]
    assert warehouse.sql("SHOW GRANTS ON ANY FILE", user=warehouse.new_user().name) == []


def test_table_access_control_can_be_off(warehouse, user, hive):
    warehouse.configure(user.name, table_access_control=False)

    assert "Table Access Control is not enabled" in hive.error("SHOW GRANTS ON SCHEMA default")
