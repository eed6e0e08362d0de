"""Mounts, clusters, external locations, and what Unity Catalog already holds."""

import pytest

from warehouse.credentials import WORKSPACE_ID
from workspace.estate import causes, gaps


def use_cluster(estate, **fields):
    fields = {"data_security_mode": "SINGLE_USER"} | fields
    estate.set("--cluster", estate.warehouse.add_cluster("Jobs", estate.user.name, **fields))


def mount(estate, name, source):
    estate.warehouse.add_mount(estate.own(name), estate.own(source), estate.user.name)


def mounts(estate):
    listed = estate("locations").expect(0).json["mounts"]
    return [(each["mount"]["name"], each["mount"]["source"], each["tables"]) for each in listed]


def test_mounts_come_through_a_cluster_and_resolve_by_whole_segments(estate):
    mount(estate, "acme", "s3a://acme/raw/")
    mount(estate, "acme2", "s3a://acme/other")
    estate.sql("CREATE TABLE t (id INT) USING csv LOCATION '/mnt/acme2/t'")
    use_cluster(estate)

    assert gaps(estate.crawl("--quick")) == {}

    found = mounts(estate)
    assert [each for each in found if each[0].startswith("/mnt/")] == [
        ("/mnt/acme", "s3a://acme/raw", 0),
        ("/mnt/acme2", "s3a://acme/other", 1),
    ]
    assert [name for name, source, _ in found if "reserved" in source.lower()] == ["/Volume"]
    assert estate.column("url") == {"t": "s3://acme/other/t"}
    assert estate.warehouse.open_contexts(estate.user.name) == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"state": "TERMINATED"}, "is not running"),
        ({"data_security_mode": "USER_ISOLATION"}, "not whitelisted"),
    ],
    ids=["stopped", "shared"],
)
def test_a_cluster_that_cannot_list_mounts_is_a_gap_and_earlier_mounts_stay(estate, fields, cause):
    mount(estate, "acme", "s3://acme/raw")
    use_cluster(estate)
    estate.crawl("--quick")
    use_cluster(estate, **fields)

    summary = estate.crawl("--quick")

    assert cause in gaps(summary)["Mounts"]
    assert ("/mnt/acme", "s3://acme/raw", 0) in mounts(estate)
    assert estate.warehouse.open_contexts(estate.user.name) == []


def test_without_a_cluster_mounts_come_from_a_file(estate, tmp_path):
    mount(estate, "acme", "s3://acme/raw")
    estate.cover("s3://acme")
    estate.sql("CREATE TABLE t (id INT) USING csv LOCATION '/mnt/acme/t'")
    estate.crawl("--quick")
    assert causes(estate.rows()["acme_sales.t"]) == ["unknown_mount"]
    (tmp_path / "mounts.txt").write_text(estate.own("/mnt/acme, s3://acme/raw"))

    estate("locations", "--mounts", str(tmp_path / "mounts.txt")).expect(0)
    estate.crawl("--quick")

    assert (estate.column("status"), estate.column("url")) == ({"t": "ready"}, {"t": "s3://acme/raw/t"})


def test_clusters_that_unity_catalog_rejects_are_listed(estate):
    passthrough = {"spark.databricks.passthrough.enabled": "true"}
    for name, fields in {
        "dedicated": {"data_security_mode": "SINGLE_USER"},
        "standard": {"data_security_mode": "USER_ISOLATION"},
        "job": {"data_security_mode": "NONE", "cluster_source": "JOB"},
        "open": {"data_security_mode": "NONE"},
        "acl": {"data_security_mode": "LEGACY_TABLE_ACL"},
        "passthrough": {"data_security_mode": "LEGACY_PASSTHROUGH"},
        "by setting": {"data_security_mode": "SINGLE_USER", "spark_conf": passthrough},
    }.items():
        estate.warehouse.add_cluster(name, estate.user.name, **fields)

    estate.crawl()

    assert {name: row["reason"] for name, row in estate.rows("--kind", "cluster").items()} == {
        "acl": "It uses the access mode LEGACY_TABLE_ACL, which Unity Catalog rejects.",
        "by setting": "It uses credential passthrough, which Unity Catalog rejects.",
        "open": "It uses the access mode NONE, which Unity Catalog rejects.",
        "passthrough": "It uses credential passthrough, which Unity Catalog rejects.",
    }


def test_external_locations_cover_tables_by_whole_segments(estate):
    estate.cover("s3://acme/raw")
    estate.sql(
        "CREATE TABLE inside (id INT) USING csv LOCATION 's3a://acme/raw/a/b/t'",
        "CREATE TABLE beside (id INT) USING csv LOCATION 's3://acme/raw2/t'",
    )

    estate.crawl("--quick")

    assert estate.column("status") == {"beside": "blocked", "inside": "ready"}
    locations = estate("locations").expect(0).json["locations"]
    assert [(each["url"], each["exists"]) for each in locations if each["tables"]] == [
        ("s3://acme/raw2", False),
        ("s3://acme/raw", True),
    ]


def test_existing_targets_are_recognised_or_in_the_way(estate):
    def origin(name, workspace):
        source = f"hive_metastore.acme_sales.{name}"
        return f"'upgraded_from' = '{source}', 'upgraded_from_workspace_id' = '{workspace}'"

    targets = {"taken": "'a' = 'b'", "done": origin("done", WORKSPACE_ID), "theirs": origin("theirs", 42)}
    estate.sql("CREATE CATALOG acme", "CREATE SCHEMA acme.acme_sales", schema="main.default")
    for name, properties in targets.items():
        estate.sql(
            f"CREATE VIEW acme.acme_sales.{name} TBLPROPERTIES ({properties}) AS SELECT 1 AS id",
            schema="main.default",
        )
    for name in ("taken", "done", "theirs", "stale"):
        marker = f"TBLPROPERTIES ('upgraded_to' = 'acme.acme_sales.{name}')" * (name in ("done", "stale"))
        estate.sql(f"CREATE TABLE {name} (id INT) USING parquet {marker}")

    estate.crawl()

    assert estate.column("status") == {
        "done": "upgraded",
        "stale": "ready",
        "taken": "blocked",
        "theirs": "blocked",
    }
    assert estate.column("warnings")["stale"] == [
        "It is marked as upgraded to acme.acme_sales.stale, where no upgrade of it was found."
    ]
    estate.sql("DROP CATALOG acme CASCADE", schema="main.default")


def test_lists_that_are_refused_are_gaps_and_the_crawl_goes_on(estate):
    estate.sql("CREATE TABLE t (id INT) USING csv LOCATION 's3://acme/t'")
    refusal = {"error_code": "PERMISSION_DENIED", "message": "No entry"}
    estate.warehouse.answer(
        403,
        path="/(catalogs|external-locations|clusters/list)$",
        user=estate.user.name,
        body=refusal,
        times=None,
    )

    summary = estate.crawl()

    assert list(gaps(summary)) == ["External locations", "Unity Catalog", "Clusters"]
    assert estate.column("warnings")["t"] == [
        "Its target's schema could not be listed, so the name may be taken.",
        "The external locations could not be listed, so none may cover it.",
    ]
