"""Functions in `hive_metastore`."""

UPPER = "org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper"


def test_functions_of_both_kinds_are_listed_and_described(user, hive, db):
    hive.rows(
        f"CREATE FUNCTION {db}.shout AS '{UPPER}'",
        f"CREATE FUNCTION {db}.net(gross decimal(9, 2) COMMENT 'With tax', rate DOUBLE DEFAULT 0.2) "
        "RETURNS DOUBLE COMMENT 'Without tax' RETURN gross /\n  (1 + rate)",
    )

    listed = hive.rows(f"SHOW USER FUNCTIONS FROM hive_metastore.{db}")
    lines = [line for [line] in hive.rows(f"DESCRIBE FUNCTION EXTENDED hive_metastore.{db}.net")]

    assert listed[:2] == [[f"hive_metastore.{db}.net"], [f"hive_metastore.{db}.shout"]]
    assert lines[:8] == [
        f"Function:      hive_metastore.{db}.net",
        "Type:          SCALAR",
        "Input:         gross DECIMAL(9,2) 'With tax'",
        "               rate  DOUBLE       DEFAULT 0.2",
        "Returns:       DOUBLE",
        "Comment:       Without tax",
        "Deterministic: true",
        "Data Access:   CONTAINS SQL",
    ]
    assert lines[-1] == "Body:          gross /\n  (1 + rate)"
    assert [f"Class: {UPPER}"] in hive.rows(f"DESCRIBE FUNCTION EXTENDED {db}.shout")
    assert [user.name, "OWN", "FUNCTION", f"`{db}`.`net`"] in hive.rows(f"SHOW GRANTS ON FUNCTION {db}.net")
    assert "ROUTINE_ALREADY_EXISTS" in hive.error(f"CREATE FUNCTION {db}.shout() RETURNS INT RETURN 1")
    assert hive.rows(f"DROP FUNCTION {db}.net", f"SHOW USER FUNCTIONS FROM {db} LIKE 'n*'") == []


def test_a_view_can_call_functions(hive, db):
    query = f"SELECT twice(hive_metastore.{db}.twice(id)) AS n, shout('a') AS s FROM {db}.upto(2)"
    hive.rows(
        f"CREATE FUNCTION shout AS '{UPPER}'",
        "CREATE FUNCTION twice(x INT) RETURNS INT RETURN x * 2",
        "CREATE FUNCTION upto(n INT) RETURNS TABLE (id INT) RETURN SELECT id FROM range(1, 9) WHERE id <= n",
        f"CREATE VIEW v AS {query}",
        schema=db,
    )

    assert hive.rows(f"SELECT * FROM {db}.v ORDER BY n") == [["4", "A"], ["8", "A"]]
    assert hive.details(f"{db}.v")["View Text"] == query
    assert hive.rows(f"DESCRIBE FUNCTION {db}.upto")[1:] == [
        ["Type:     TABLE"],
        ["Input:    n INT"],
        ["Returns:  id INT"],
    ]
