"""Text that looks like the metastore's own fields, and secrets."""

import pytest

from workspace.estate import SKIP_MARKER, columns

MARKER = f"{SKIP_MARKER}=true"
IMITATIONS = {
    "location": "x\nLocation: s3://fake/t",
    "type": "x\nType: VIEW\nProvider: jdbc",
    "view": "x\nView Text: SELECT 1",
    "properties": f"x\nTable Properties: [{MARKER}]",
    "marker": f"x, {MARKER}",
    "tree": "x]\nSchema: root\n |-- fake: string (nullable = true)",
}
REDACTED = "*********(redacted)"


@pytest.mark.parametrize("options", [["--quick"], []], ids=["quick", "full"])
def test_comments_properties_and_view_text_fool_nothing(estate, options):
    for name, text in IMITATIONS.items():
        estate.sql(
            f"CREATE TABLE comment_{name} (id INT) USING parquet COMMENT '{text}'",
            f"CREATE TABLE value_{name} (id INT) USING parquet TBLPROPERTIES ('a' = '{text}')",
            f"CREATE VIEW text_{name} AS SELECT 1 AS id /* {text}\n*/ WHERE true",
        )

    estate.crawl(*options)

    assert set(estate.column("status").values()) == {"ready"}
    for name, text in IMITATIONS.items():
        commented, valued, view = (
            estate.object(f"acme_sales.{kind}_{name}") for kind in ("comment", "value", "text")
        )
        for table in (commented, valued):
            folder = f"dbfs:/user/hive/warehouse/acme_sales.db/{table['source']['name']}"
            assert (table["kind"], table["format"], table["location"]) == ("table", "PARQUET", folder)
        assert columns(commented) == columns(valued) == columns(view) == [("id", "int")]
        assert (commented["comment"], commented["properties"]) == (text, {})
        assert valued["properties"] == {"a": text} or (options and valued["is_sketch"])
        assert (view["view"]["text"], view["location"]) == (f"SELECT 1 AS id /* {text}\n*/ WHERE true", None)


def test_a_delta_table_s_comment_fools_nothing(estate):
    comment = "\n".join(IMITATIONS.values())
    estate.sql(f"CREATE TABLE t (id INT) USING delta COMMENT '{comment}'")

    estate.crawl()

    found = estate.object("acme_sales.t")
    assert (found["format"], found["location"]) == ("DELTA", "dbfs:/user/hive/warehouse/acme_sales.db/t")
    assert (found["comment"], found["properties"], columns(found)) == (comment, {}, [("id", "int")])


@pytest.mark.parametrize("options", [["--quick"], []], ids=["quick", "full"])
def test_no_secret_is_stored_shown_or_exported(estate, tmp_path, options):
    warehouse, user = estate.warehouse, estate.user.name
    properties = """'a' = '1', 'api.token' = 'hush1', 'db.pwd' = 'hush2, x=hush3',
        'conn' = 'postgresql://ann:hush4@db/x', 'dsn' = 'Server=db;Password=hush5;Port=1'"""
    estate.add_schema("acme_keys", f"WITH DBPROPERTIES ({properties})")
    estate.sql(
        """CREATE TABLE jdbc USING jdbc OPTIONS (url 'jdbc:derby:memory:crm;create=true;password=hush6',
            `db.pwd` 'hush7, y=hush8', dbtable 'SYSIBM.SYSDUMMY1', user 'app', password 'hush9')""",
        f"CREATE TABLE delta (id INT) USING delta TBLPROPERTIES ({properties})",
        f"CREATE TABLE parquet (id INT) USING parquet TBLPROPERTIES ({properties})",
        f"CREATE VIEW view TBLPROPERTIES ({properties}) AS SELECT 1 AS id",
        "CREATE TABLE login (id INT) USING parquet LOCATION 's3a://KEY:hush10@acme/t'",
    )
    warehouse.add_mount(estate.tag, estate.own("s3a://KEY:hush11@acme/raw"), user)
    estate.set("--cluster", warehouse.add_cluster(user=user, spark_conf={"fs.s3a.secret.key": "hush12"}))
    estate.fail("SHOW GRANTS ON (ANY FILE|VIEW)", "Cannot reach jdbc:mysql://hms/db?user=a&password=hush13")

    commands = [
        ["crawl", "--schema", "acme*", *options],
        ["inventory"],
        ["locations"],
        ["inventory", "acme_keys"],
    ]
    commands += [
        ["inventory", f"acme_sales.{name}"] for name in ("jdbc", "delta", "parquet", "view", "login")
    ]
    answers = [run(*command).expect(0) for command in commands for run in (estate, estate.text)]
    for name in ("inventory.csv", "inventory.json"):
        estate("inventory", "--export", str(tmp_path / name)).expect(0)
    estate("locations", "--terraform", str(tmp_path / "locations.tf")).expect(0)

    assert [answer for answer in answers if "hush" in answer.stdout + answer.stderr] == []
    files = {path.name: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert [name for name, content in files.items() if b"hush" in content] == []
    assert sum(b"SYSIBM.SYSDUMMY1" in content for content in files.values()) > 0
    assert estate.object("acme_sales.jdbc")["options"] == {
        "dbtable": "SYSIBM.SYSDUMMY1",
        "user": "app",
        **dict.fromkeys(["url", "db.pwd", "password"], REDACTED),
    }
