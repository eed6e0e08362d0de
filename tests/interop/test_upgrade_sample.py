"""The sample from `demo` to Unity Catalog, and back."""

from support.company import HIVE, Company, succeeded
from support.in_duckdb import in_duckdb
from support.table import contents

BLOCKED = {
    *("hr.salaries", "legacy.all_orders", "legacy.orders_2019", "legacy.orders_2020", "legacy.store_targets"),
    *("marketing.weather_sample", "sales.crm_accounts", "sales.partner_orders", "supply.partner_stock"),
    "web.parse_user_agent",
}
FREED = {"hr.salaries", "legacy.all_orders", "legacy.orders_2019", "legacy.orders_2020"}
FREED |= {"sales.partner_orders", "supply.partner_stock"}


def rows(db, name):
    return db.sql(f"from {name} order by all").to_arrow_table()


def test_the_sample_is_upgraded_in_two_runs_and_reverted_to_where_it_began(lakeshift, tmp_path):
    sample = Company(lakeshift, tmp_path / "sample").connect()
    sample.crawl()
    ready = sample.names(HIVE) - BLOCKED - {"legacy.scratch_export"}
    sources = in_duckdb(sample, HIVE)

    with sample.restored():
        assert succeeded(sample.upgrade("--verify", "full").expect(1)) == ready == sample.names("sample")
        status = sample.status()
        counts = {"upgraded": len(ready), "failed": 0, "blocked": len(BLOCKED), "skipped": 1, "pending": 0}
        assert (status["objects"], status["verified"]) == ({"total": 82} | counts, len(ready))

        before = contents(sample.root)
        assert succeeded(sample.upgrade().expect(1)) == set()
        assert contents(sample.root) == before

        lakeshift("locations", "--mounts", sample.root / "mounts.csv").expect(0)
        assert (
            succeeded(sample.upgrade("--accept-widening", "--create-locations", "local").expect(1)) == FREED
        )

        targets = in_duckdb(sample, "sample")
        for name in sorted(ready | FREED):
            source, target = sample.entry(name, HIVE), sample.entry(name, "sample")
            assert (target["comment"], target["owner"]) == (source["comment"], source["owner"]), name
            assert target["column_comments"] == source.get("column_comments", {}), name
            if target["kind"] != "function":
                assert rows(targets, f"sample.{name}").equals(rows(sources, f"{HIVE}.{name}")), name
                assert source["properties"].pop("upgraded_to") == f"sample.{name}"
                assert target["properties"] == source["properties"] | {"upgraded_from": f"{HIVE}.{name}"}
                assert target["format"] == "DELTA" or not target["is_managed"], name

        sample.crawl()
        assert sample.status()["objects"]["upgraded"] == len(ready | FREED)
        assert succeeded(sample.revert("--delete-managed").expect(0)) == ready | FREED

    assert sample.status()["objects"]["upgraded"] == 0


def test_a_long_plan_ends_with_its_objects_totals_and_what_must_not_be_missed(lakeshift, tmp_path):
    Company(lakeshift, tmp_path / "sample").connect().crawl()

    text = lakeshift.text("upgrade", "--dry-run", "--accept-widening").expect(1).stdout

    plan, recap = text.split("Of note in this plan:\n")
    recap = recap.split("\n\n")[0].splitlines()
    assert plan.endswith("\n72 to upgrade, 0 with nothing to do, 9 refused, 0 unreadable\n\n")
    assert {line.split(":")[0].strip() for line in recap if "Left out" in line} == BLOCKED - {"hr.salaries"}
    assert "  hr.salaries: managers gains SELECT." in recap
    assert ": 72 dry run, 9 refused." in text
