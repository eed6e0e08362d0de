"""A copy gets what its source had. What it cannot get is a warning that can be retried."""

import uuid

import pytest

BACKUP = "orders_pre_convert_<utc>"
COLUMNS = "id BIGINT NOT NULL COMMENT 'the key', note STRING, region STRING"


def tags(table):
    where = f"WHERE schema_name = '{table.schema.split('.')[1]}' AND table_name = '{table.name}'"
    own = table.sql(f"SELECT tag_name, tag_value FROM main.information_schema.table_tags {where}")
    return own + table.sql(f"SELECT column_name, tag_name FROM main.information_schema.column_tags {where}")


@pytest.mark.parametrize(
    ("source", "to"), [("iceberg", "delta"), ("delta", "iceberg"), ("iceberg", "parquet")]
)
def test_comments_properties_tags_direct_grants_and_the_owner_are_kept(table, source, to):
    table.create(source, COLUMNS, clauses="COMMENT 'all orders' TBLPROPERTIES ('team' = 'a, b=c]')")
    table.sql(
        f"GRANT MODIFY ON SCHEMA {table.schema} TO `engineers`",
        "GRANT SELECT, APPLY TAG ON TABLE {t} TO `analysts`",
        "ALTER TABLE {t} SET TAGS ('tier' = 'gold')",
        "ALTER TABLE {t} ALTER COLUMN note SET TAGS ('pii' = '')",
        "ALTER TABLE {t} OWNER TO `analyst@example.com`",
    )

    assert table.convert(to).result["unapplied"] == []

    info = table.info()
    assert (info["comment"], info["owner"]) == ("all orders", "analyst@example.com")
    assert (info["columns"][0]["comment"], info["columns"][0]["nullable"]) == ("the key", to == "parquet")
    assert table.properties()["team"] == "a, b=c]"
    assert tags(table) == [["tier", "gold"], ["note", "pii"]]
    assert table.grants() == {"analysts": ["APPLY_TAG", "SELECT"]}
    assert "OWNER TO" in table.writes()[-1]


def test_a_key_is_added_to_a_delta_copy_under_a_name_of_its_own(table):
    table.create("iceberg", COLUMNS).sql("ALTER TABLE {t} ADD CONSTRAINT orders_key PRIMARY KEY (id) RELY")

    assert table.convert("delta").result["unapplied"] == []

    (key,) = [constraint["primary_key_constraint"] for constraint in table.info()["table_constraints"]]
    assert (key["name"][:11], key["child_columns"], key["rely"]) == ("orders_key_", ["id"], True)


def test_a_foreign_key_to_its_own_table_leads_to_the_copy(table):
    table.create("iceberg", "id BIGINT NOT NULL, parent BIGINT", "(1, NULL)", "").sql(
        "ALTER TABLE {t} ADD CONSTRAINT node PRIMARY KEY (id)",
        "ALTER TABLE {t} ADD CONSTRAINT edge FOREIGN KEY (parent) REFERENCES {t} (id)",
    )

    table.convert("delta")

    assert table.info()["table_constraints"][1]["foreign_key_constraint"]["parent_table"] == table.fqn


def test_a_property_that_is_left_behind_is_named(table):
    table.create("parquet", clauses="TBLPROPERTIES ('read.by' = 'finance')")

    assert any("read.by" in warning for warning in table.attempt("iceberg", "--dry-run").result["warnings"])


def test_a_grant_that_fails_is_a_warning_that_keeps_the_backup_and_can_be_retried(table, warehouse):
    leaver = f"{uuid.uuid4().hex}@example.com"
    warehouse.add_principal(leaver)
    table.create("parquet").sql(
        *[f"GRANT SELECT ON TABLE {{t}} TO `{name}`" for name in (leaver, "analysts")]
    )
    warehouse.remove_principal(leaver)

    answer = table.convert("iceberg", "--no-backup")

    assert leaver in answer.result["unapplied"][0]
    assert answer.result["unapplied"][0] in answer.result["warnings"]
    assert (answer.result["backup"], table.neighbours()) == ("kept", ["orders", BACKUP])
    assert table.lakeshift("retry", answer.operation, "--yes").expect(1).outcomes == ["failed"]

    warehouse.add_principal(leaver)
    table.sql("REVOKE SELECT ON TABLE {t} FROM `analysts`")
    assert table.lakeshift("retry", answer.operation, "--yes").expect(0).outcomes == ["retried"]

    assert table.grants() == {leaver: ["SELECT"]}
    (conversion,) = table.lakeshift.history("--operation", answer.operation)
    assert (conversion["unapplied"], conversion["can_retry"]) == ([], False)


def test_grants_and_tags_that_could_not_be_read_are_retried_from_the_backup(table, warehouse, user):
    table.create("parquet").sql(
        "GRANT SELECT ON TABLE {t} TO `analysts`", "ALTER TABLE {t} SET TAGS ('a' = 'b')"
    )
    warehouse.answer(403, path="/permissions/", user=user.name, times=None)
    warehouse.fail(statement="table_tags", user=user.name, times=None)

    assert len(table.convert("iceberg").result["unapplied"]) == 2

    assert (table.grants(), tags(table)) == ({}, [])
    table.lakeshift("retry", "--yes").expect(1)
    warehouse.reset()
    table.lakeshift("retry", "--yes").expect(0)
    assert (table.grants(), tags(table)) == ({"analysts": ["SELECT"]}, [["a", "b"]])
