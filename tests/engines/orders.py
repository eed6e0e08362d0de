"""The table that most tests start from."""

COLUMNS = "id BIGINT, note STRING, point STRUCT<x: INT, y: INT>, region STRING"
FILTERS = ("id = 1", "id > 28", "note = 'n7'", "note IS NULL", "point.x < 5", "region = 'r1'")
BY_REGION = "PARTITIONED BY (region)"


def orders(first, last):
    return (
        "SELECT id, nullif(concat('n', id), 'n9') AS note, named_struct('x', int(id), 'y', int(-id)) "
        f"AS point, concat('r', id % 2) AS region FROM range({first}, {last + 1})"
    )


def insert(first, last):
    return f"INSERT INTO {{t}} {orders(first, last)}"


def fill_with_deletes(table, source, **properties):
    table.create(source, COLUMNS, BY_REGION, **properties)
    table.sql(
        insert(1, 30), "DELETE FROM {t} WHERE id IN (1, 2, 30)", "UPDATE {t} SET note = 'new' WHERE id = 7"
    )
