use std::sync::Arc;

use lakeshift_core::assessment::{Assessment, BlockerCause, InventoryRow, Readiness};
use lakeshift_core::inventory::*;
use lakeshift_core::mapping::Mapping;
use lakeshift_core::shared::*;
use proptest::prelude::*;

use crate::estate::{Estate, imported, object, table};

struct Account(Vec<(Estate, Mapping)>);

impl Account {
    /// The workspaces are `w0`, `w1` and so on, each with a catalog of its name.
    fn of(estates: impl IntoIterator<Item = Estate>) -> Self {
        let with_mapping = |(number, mut estate): (usize, Estate)| {
            let mut mapping = Mapping::default();
            mapping.settings.defaults.catalog = format!("w{number}");
            estate.surroundings.workspace_id = Some(number.to_string());
            (estate, mapping)
        };
        Self(estates.into_iter().enumerate().map(with_mapping).collect())
    }

    fn list(&self) -> ExceptionList {
        let party = |(number, (estate, mapping)): (usize, &(Estate, Mapping))| Party {
            connection: format!("w{number}"),
            inventory: estate.inventory(),
            mapping: mapping.clone(),
        };
        let by_source = |estate: &Estate| {
            estate.objects.iter().map(|object| (object.source.clone(), object.clone())).collect()
        };
        let definitions = self.0.iter().map(|(estate, _)| by_source(estate)).collect();
        ExceptionList::new(
            Arc::new(Sharing::among(self.0.iter().enumerate().map(party).collect())),
            definitions,
        )
    }

    fn page(&self) -> SharedPage {
        self.list().page(&SharedQuery::default(), 0, usize::MAX)
    }

    fn kinds(&self) -> Vec<Vec<SharedKind>> {
        self.page().exceptions.into_iter().map(|exception| exception.kinds).collect()
    }

    /// Each workspace's tables.
    fn rows(&self) -> Vec<Vec<InventoryRow>> {
        let sharing = self.list().sharing;
        let rows = |(party, shares): (&Party, Shares)| {
            let assessment = Assessment::sharing(party.inventory.clone(), &party.mapping, shares.into());
            let rows = assessment.page(&Default::default(), 0, usize::MAX, None).rows;
            rows.into_iter().filter(|row| row.kind == ObjectKind::Table).collect()
        };
        sharing.parties.iter().zip(sharing.shares()).map(rows).collect()
    }

    fn resolve(&mut self, resolution: Resolution, master: usize) -> ResolveOutcome {
        let query = SharedQuery { is_resolved: Some(false), ..SharedQuery::default() };
        let selection = SharedSelection::Query { query, except: Vec::new() };
        let request = ResolveRequest {
            selection,
            resolution: Some(resolution),
            master: Some(format!("w{master}")),
            dry_run: false,
        };
        let (outcome, patches) = self.list().resolve(&request).unwrap();
        self.0.iter_mut().zip(patches).for_each(|((_, mapping), patch)| drop(mapping.apply(patch)));
        outcome
    }
}

fn at(location: &str) -> Estate {
    Estate::of([table("a.t", "PARQUET", location)])
}

fn is_duplicate(row: &InventoryRow) -> bool {
    row.blockers.iter().any(|blocker| blocker.cause == BlockerCause::Duplicate)
}

#[test]
fn locations_are_compared_after_mounts_and_spellings() {
    use SharedKind::{Nested, SameLocation};
    let azure = "abfss://c@acct.dfs.core.windows.net/t";
    let cases = [
        ("s3://lake/t", "s3a://LAKE//t/", Some(SameLocation)),
        ("s3://lake/raw/t", "dbfs:/mnt/raw/t", Some(SameLocation)),
        ("s3://lake/raw/t", "/dbfs/mnt/raw/t/day=1", Some(Nested)),
        ("s3://lake", "s3n://lake/a/b/c", Some(Nested)),
        (azure, "wasbs://c@acct.blob.core.windows.net/t", Some(SameLocation)),
        ("gs://lake/t", "gcs://lake/t", Some(SameLocation)),
        ("s3://lake/t", "s3://lake/t2", None),
        ("s3://lake/t", "s3://lake/T", None),
        ("s3://lake/t", "gs://lake/t", None),
        // Each workspace has a DBFS root and mounts of its own.
        ("dbfs:/user/hive/warehouse/t", "dbfs:/user/hive/warehouse/t", None),
        ("dbfs:/mnt/raw/t", "dbfs:/mnt/raw/t", None),
    ];
    for (one, other, kind) in cases {
        let account = Account::of([
            at(one).mounting("/mnt/raw", "s3://other"),
            at(other).mounting("/mnt/raw", "s3a://lake/raw"),
        ]);
        assert_eq!(account.kinds(), Vec::from_iter(kind.map(|kind| vec![kind])), "{one} and {other}");
    }
    assert_eq!(Account::of([at("dbfs:/mnt/x/t"), at("dbfs:/mnt/x/t")]).page().unlocated, 2);
}

#[test]
fn each_difference_is_of_its_kind_and_what_is_unknown_is_none() {
    use SharedKind::{Grants, Metadata};
    fn columns(names: &[&str]) -> Option<Vec<HiveColumn>> {
        Some(
            names.iter().map(|name| HiveColumn { name: name.to_string(), data_type: "int".into() }).collect(),
        )
    }
    type Edit = fn(&mut HiveObject);
    let cases: [(Edit, Option<(&str, SharedKind)>); 12] = [
        (|table| table.columns = columns(&["ID", "n"]), None),
        (|table| table.columns = None, None),
        (|table| table.grants = None, None),
        (|table| drop(table.properties.insert("transient_lastDdlTime".into(), "1".into())), None),
        (|table| drop(table.properties.insert(UPGRADED_TO.into(), "a.b.c".into())), None),
        (|table| table.columns = columns(&["id"]), Some(("Column n", Metadata))),
        (|table| table.columns = columns(&["n", "id"]), Some(("Order of columns", Metadata))),
        (|table| table.format = Some("DELTA".into()), Some(("Format", Metadata))),
        (|table| table.partitioned_by = vec!["n".into()], Some(("Partitioning", Metadata))),
        (|table| drop(table.properties.insert("team".into(), "x".into())), Some(("Property team", Metadata))),
        (
            |table| table.grants = Some(vec![Grant::new("bi", "DENIED_SELECT")]),
            Some(("Grants to bi", Grants)),
        ),
        (|table| table.owner = Some("etl".into()), Some(("Owner", Grants))),
    ];
    let grants = Some(vec![Grant::new("bi", "SELECT")]);
    let first = HiveObject {
        columns: columns(&["id", "n"]),
        grants: grants.clone(),
        ..table("a.t", "PARQUET", "s3://lake/t")
    };
    for (edit, expected) in cases {
        let mut second = first.clone();
        edit(&mut second);
        let facts = Account::of([Estate::of([first.clone()]), Estate::of([second])])
            .page()
            .exceptions
            .remove(0)
            .facts;
        let differing: Vec<_> =
            facts.iter().filter_map(|fact| Some((fact.what.as_str(), fact.difference?))).collect();
        assert_eq!(differing, Vec::from_iter(expected));
    }

    let schema = HiveObject { grants, ..object(ObjectKind::Schema, "a") };
    let inheriting = Estate::of([HiveObject { grants: Some(Vec::new()), ..first.clone() }, schema]);
    assert_eq!(Account::of([Estate::of([first]), inheriting]).kinds(), [[SharedKind::SameLocation]]);
}

#[test]
fn a_view_whose_master_is_skipped_is_undecided_again() {
    let mut account = Account::of([at("s3://lake/t"), at("s3://lake/t")]);
    account.resolve(Resolution::View, 0);
    assert!(account.rows().iter().flatten().all(|row| row.status == Readiness::Ready));

    account.0[0].1 = imported(&["Source Database,Target Catalog,Target Database,Skip\na,w0,a,true"]);

    assert_eq!(account.page().unresolved, 1);
    assert!(is_duplicate(&account.rows()[1][0]));
}

#[test]
fn the_markers_of_a_shared_delta_log_do_not_make_the_duplicate_upgraded() {
    let properties = [(UPGRADED_TO, "w0.a.t"), (UPGRADED_FROM_WORKSPACE, "0")]
        .map(|(key, value)| (key.into(), value.into()));
    let marked = HiveObject { properties: properties.into(), ..table("a.t", "DELTA", "s3://lake/t") };
    // A listing can lag behind the log, and then shows the target without markers.
    let estate = Estate::of([marked]).with_target("w0.a.t", &[]);

    let rows = Account::of([estate.clone(), estate]).rows();

    assert_eq!([rows[0][0].status, rows[1][0].status], [Readiness::Upgraded, Readiness::Blocked]);
}

fn overlaps(one: &InventoryRow, other: &InventoryRow) -> bool {
    let [one, other] = [one, other].map(|row| format!("{}/", row.url.as_ref().unwrap()));
    one.starts_with(&other) || other.starts_with(&one)
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn shared_files_are_registered_by_one_workspace_at_most(
        folders in prop::collection::vec(prop::collection::vec("[ab]{1,2}(/[ab]){0,2}", 0..5), 2..5),
        choices in prop::collection::vec((prop::sample::select(Resolution::ALL), 0..4_usize), 0..4),
    ) {
        let estate = |folders: &Vec<String>| {
            let one = |(number, folder)| table(&format!("a.t{number}"), "PARQUET", &format!("s3://lake/{folder}"));
            Estate::of(folders.iter().enumerate().map(one))
        };
        let mut account = Account::of(folders.iter().map(estate));
        let check = |account: &Account| {
            let rows = account.rows();
            let claims = |row: &&InventoryRow| row.status != Readiness::Skipped && row.route.shares_files();
            for (workspace, own) in rows.iter().enumerate() {
                let others = || rows.iter().enumerate().filter(|(other, _)| *other != workspace).flat_map(|(_, rows)| rows);
                for row in own.iter().filter(claims) {
                    assert_eq!(is_duplicate(row), others().filter(claims).any(|other| overlaps(row, other)), "{row:?}");
                }
            }
            rows.iter().flatten().any(is_duplicate)
        };

        check(&account);
        for (resolution, master) in choices {
            account.resolve(resolution, master % folders.len());
            // A table that was skipped for a master which is gone is undecided too, but not blocked.
            let is_blocked = check(&account);
            let undecided = account.page().exceptions.into_iter().flat_map(|exception| exception.tables);
            let rows = account.rows();
            let mut undecided = undecided.filter(|table| table.role == SharedRole::Undecided).map(|table| {
                let own = &rows[table.workspace[1..].parse::<usize>().unwrap()];
                own.iter().find(|row| row.name == table.name).unwrap().status
            });
            prop_assert_eq!(is_blocked, undecided.any(|status| status != Readiness::Skipped));
        }
    }
}

#[test]
fn the_suggested_resolution_suits_the_kind_and_resolves_it() {
    let entry = || {
        Estate::of((0..4).map(|at| HiveObject {
            properties: [("transient_lastDdlTime".into(), "1".into())].into(),
            ..table(&format!("a.t{at}"), "PARQUET", &format!("s3://lake/t{at}"))
        }))
    };
    let cases = [
        ([at("s3://lake/t"), at("s3://lake/t")], SharedKind::SameLocation, Resolution::View),
        ([at("s3://lake/t"), at("s3://lake/t/day=1")], SharedKind::Nested, Resolution::Copy),
        ([entry(), entry()], SharedKind::Metastore, Resolution::Skip),
    ];
    for (estates, kind, expected) in cases {
        let mut account = Account::of(estates);
        let page = account.list().page(&SharedQuery { kind: Some(kind), ..SharedQuery::default() }, 0, 1);
        assert_eq!((page.suggested, page.exceptions[0].suggested), (expected, expected), "{kind:?}");

        account.resolve(expected, 0);
        assert_eq!(account.page().unresolved, 0, "{kind:?}");
    }
}

#[test]
fn workspaces_have_one_metastore_if_most_of_their_entries_bear_the_same_time() {
    let estate = |stamps: &[u32]| {
        Estate::of(stamps.iter().enumerate().map(|(at, stamp)| HiveObject {
            properties: [("transient_lastDdlTime".into(), stamp.to_string())].into(),
            ..table(&format!("a.t{at}"), "PARQUET", &format!("s3://lake/t{at}"))
        }))
    };
    let cases: [(&[u32], usize); 4] = [(&[1, 2, 3, 4], 4), (&[1, 2, 9], 3), (&[1, 2, 9, 9], 0), (&[1], 0)];
    for (stamps, expected) in cases {
        let mut account = Account::of([estate(&[1, 2, 3, 4]), estate(stamps)]);

        let found = account.kinds().iter().filter(|kinds| kinds.contains(&SharedKind::Metastore)).count();
        let warned = format!("{:?}", account.resolve(Resolution::Copy, 0)).matches("one metastore").count();

        assert_eq!((found, warned), (expected, expected), "{stamps:?}");
    }
}
