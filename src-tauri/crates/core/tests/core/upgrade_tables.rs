use lakeshift_core::assessment::BlockerCause::*;
use lakeshift_core::inventory::*;
use lakeshift_core::upgrade::{Change, Registration, TableCopy};
use lakeshift_core::{ErrorCode, FindingKind, FullName, OperationKind, Plan, Problem, report};

use crate::estate::{UCX_HEADER, imported, object, table, view};
use crate::unity::{Upgrade, granting};

fn properties(pairs: &[(&str, &str)]) -> Properties {
    pairs.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect()
}

fn orders() -> HiveObject {
    table("sales.orders", "DELTA", "s3://lake/orders")
}

fn serde_table(library: &str, stem: &str) -> HiveObject {
    let [library, input_format, output_format] =
        [library, &format!("{stem}InputFormat"), &format!("{stem}OutputFormat")]
            .map(|class| format!("org.apache.hadoop.hive.{class}"));
    HiveObject {
        serde: Some(SerdeClasses { library, input_format, output_format }),
        ..table("sales.old", "HIVE", "s3a://lake/old")
    }
}

fn copy_in(changes: Vec<Change>) -> TableCopy {
    changes
        .into_iter()
        .find_map(
            |change| if let Change::Copy(copy) | Change::Clone(copy) = change { Some(copy) } else { None },
        )
        .unwrap()
}

#[test]
fn the_report_of_a_small_estate_shows_routes_access_and_the_way_back() {
    let stores =
        HiveObject { bytes: Some(2_500_000), ..table("sales.stores", "DELTA", "dbfs:/user/hive/stores") };
    let orders = granting(orders(), &[("analysts", "SELECT"), ("analysts", "READ_METADATA"), ("etl", "OWN")]);
    let planned = Upgrade::of([view("sales.big", "SELECT id FROM orders"), orders, stores]).plan();
    let mut plan = Plan {
        kind: OperationKind::Upgrade,
        created_at: Default::default(),
        created_by: String::new(),
        tasks: planned.tasks,
        remarks: planned.remarks,
    };
    plan.tasks.iter_mut().flat_map(|task| &mut task.steps).for_each(|step| step.sql = None);

    insta::assert_snapshot!(report::lines(&plan).join("\n"), @r"
    + ws (catalog: create)
        Steps       1. Create the catalog
        Undo        Reverting all that was upgraded into it drops it, if it holds nothing else.

    + ws.sales (schema: create)
        Steps       1. Check that the grants around it have not changed
                    2. Create the schema
        Undo        Reverting all that was upgraded into it drops it, if it holds nothing else.

    + hive_metastore.sales.orders -> ws.sales.orders (table: sync in place)
        Loses       analysts: READ_METADATA. Unity Catalog has that only for a whole catalog, as BROWSE (--grant-browse).
        Steps       1. Check that nothing has changed
                    2. Register its files with SYNC
                    3. Mark the target with its source
                    4. Compare columns and row counts
                    5. Mark the source as upgraded
                    6. Grant SELECT to analysts
                    7. Make etl the owner
        Undo        A revert drops the target and unsets the marker. No file is touched.

    + hive_metastore.sales.big -> ws.sales.big (view: recreate)
        SQL before  SELECT id FROM orders
        Steps       1. Check that nothing has changed
                    2. Create the view
                    3. Compare columns
                    4. Mark the source as upgraded
        Undo        A revert drops the new view.

    + hive_metastore.sales.stores -> ws.sales.stores (table: deep clone)
        To copy     2.5 MB
        Readers     The copy is a managed table. It loses the source's history, and does not follow later writes to it.
        Steps       1. Check that nothing has changed
                    2. Clone it
                    3. Compare columns and row counts
                    4. Mark the source as upgraded
        Undo        A revert deletes the copy, given consent, unless it was written to or its source is gone.

    To copy from sales: 2.5 MB.

    Locations, catalogs and schemas: 2 to change, 0 with nothing to do, 0 refused, 0 unreadable
    3 to upgrade, 0 with nothing to do, 0 refused, 0 unreadable
    ");
}

#[test]
fn a_copy_keeps_partitioning_comment_and_the_users_properties_but_no_secret_or_bookkeeping() {
    let source = HiveObject {
        partitioned_by: vec!["day".into()],
        comment: Some("Clicks".into()),
        columns: Some(vec![HiveColumn { name: "a b".into(), data_type: "int".into() }]),
        properties: properties(&[
            ("team", "web"),
            ("numFiles", "3"),
            ("bucketing_version", "2"),
            ("api.token", redact::REDACTED),
        ]),
        ..table("sales.clicks", "ORC", "dbfs:/user/hive/clicks")
    };
    let mut upgrade = Upgrade::of([source]);
    upgrade.estate.surroundings.workspace_id = Some("7".into());

    let copy = copy_in(upgrade.changes("sales.clicks"));

    assert_eq!(
        (copy.partitioned_by, copy.comment, copy.location),
        (vec!["day".to_owned()], Some("Clicks".into()), None)
    );
    let expected = [
        ("delta.columnMapping.mode", "name"),
        ("team", "web"),
        (UPGRADED_FROM, "hive_metastore.sales.clicks"),
        (UPGRADED_FROM_WORKSPACE, "7"),
    ];
    assert_eq!(copy.properties, properties(&expected));
    let task = upgrade.task("sales.clicks");
    assert!(task.findings_of(FindingKind::Warning).any(|warning| warning.contains("api.token")));
    assert!(
        task.findings_of(FindingKind::Readers).any(|finding| finding.contains("loses the source's history"))
    );
}

#[test]
fn a_copy_goes_to_the_mappings_location_which_an_external_location_must_cover() {
    let mut upgrade = Upgrade::of([table("sales.stores", "DELTA", "dbfs:/user/hive/stores")]);
    upgrade.mapping =
        imported(&[&format!("{UCX_HEADER},location\nws,ws,sales,sales,stores,stores,s3://other/stores\n")]);
    assert_eq!(upgrade.causes("sales.stores"), [NoExternalLocation]);

    upgrade.request.storage_credential = Some("role".into());

    assert_eq!(upgrade.ready(), ["other", "ws", "ws.sales", "sales.stores"]);
    assert_eq!(upgrade.task("sales.stores").waits_for, [0, 2]);
    assert_eq!(copy_in(upgrade.changes("sales.stores")).location.as_deref(), Some("s3://other/stores"));
}

#[test]
fn a_plain_serde_is_defined_in_place_and_any_other_needs_a_cluster() {
    let orc = Upgrade::of([serde_table("ql.io.orc.OrcSerde", "ql.io.orc.Orc")]).changes("sales.old");
    assert!(
        matches!(&orc[0], Change::Register(Registration { format, url, .. }) if format == "ORC" && url == "s3://lake/old")
    );

    let mut text = Upgrade::of([serde_table("serde2.OpenCSVSerde", "Text")]);
    assert!(copy_in(text.changes("sales.old")).needs_cluster);
    text.ground.no_cluster = Some(Problem::new(ErrorCode::NotFound, "There is none", "Name one."));
    assert_eq!(text.causes("sales.old"), [Cluster]);
}

#[test]
fn stray_partitions_block_only_a_table_that_would_go_in_place() {
    let partitioned = |name, format| HiveObject {
        partitioned_by: vec!["day".into()],
        ..table(name, format, &format!("s3://lake/{name}"))
    };
    let mut upgrade = Upgrade::of([
        partitioned("sales.plain", "PARQUET"),
        partitioned("sales.delta", "DELTA"),
        partitioned("sales.ice", "ICEBERG"),
    ]);
    upgrade.strays.elsewhere = vec!["day=1".into()];

    assert!(upgrade.refusal("sales.plain").contains("day=1"));
    assert_eq!(upgrade.ready(), ["ws", "ws.sales", "sales.delta", "sales.ice"]);
}

#[test]
fn without_root_storage_nothing_is_created_until_there_is_a_managed_location() {
    let mut upgrade = Upgrade::of([orders()]);
    upgrade.ground.has_root_storage = false;
    assert_eq!((upgrade.causes("ws"), upgrade.ready()), (vec![ManagedLocation], vec![]));
    assert!(upgrade.refusal("sales.orders").contains("ws needs a managed location"));

    upgrade.request.managed_location = Some("s3a://lake/unity/".into());
    let managed_location = Some("s3://lake/unity/ws".into());
    assert_eq!(
        upgrade.changes("ws"),
        [Change::CreateCatalog { name: FullName::new("ws", "", ""), managed_location }]
    );

    let in_old_catalog = upgrade.holding("ws", &[], vec![]).changes("ws.sales");
    assert!(
        matches!(&in_old_catalog[0], Change::CreateSchema { managed_location: Some(url), .. } if url == "s3://lake/unity/ws.sales")
    );
}

#[test]
fn a_missing_privilege_blocks_what_needs_it_unless_the_check_is_skipped() {
    let mut upgrade = Upgrade::of([orders(), table("sales.stores", "DELTA", "dbfs:/user/hive/stores")]);
    upgrade.lacking = vec!["CREATE EXTERNAL TABLE"];
    assert_eq!(
        upgrade.refusal("sales.orders"),
        "You lack CREATE EXTERNAL TABLE on the external location existing_0."
    );
    assert_eq!(upgrade.ready(), ["ws", "ws.sales", "sales.stores"]);

    upgrade.request.skip_privilege_check = true;
    assert!(upgrade.task("sales.orders").is_ready());
}

#[test]
fn a_target_is_ours_only_by_its_marker_and_workspace() {
    let with = |pairs: &[(&str, &str)]| {
        let target =
            HiveObject { properties: properties(pairs), ..object(ObjectKind::Table, "sales.orders") };
        let mut upgrade = Upgrade::of([orders()]).holding("ws.sales", &[], vec![target]);
        upgrade.estate.surroundings.workspace_id = Some("7".into());
        upgrade
            .plan()
            .schemas
            .into_iter()
            .map(|tally| (tally.upgraded, tally.blocked, tally.ready))
            .collect::<Vec<_>>()
    };
    let from = (UPGRADED_FROM, "hive_metastore.sales.orders");

    // The source has no marker yet, so the upgrade is finished.
    assert_eq!(with(&[from, (UPGRADED_FROM_WORKSPACE, "7")]), [(0, 0, 1)]);
    for foreign in
        [&[][..], &[from, (UPGRADED_FROM_WORKSPACE, "8")], &[(UPGRADED_FROM, "hive_metastore.sales.other")]]
    {
        assert_eq!(with(foreign), [(0, 1, 0)], "{foreign:?}");
    }
}

#[test]
fn an_unmarked_target_is_an_upgrade_only_in_the_sources_own_folder() {
    let upgraded_with = |location: &str| {
        let source = HiveObject { properties: properties(&[(UPGRADED_TO, "ws.sales.orders")]), ..orders() };
        Upgrade::of([source])
            .holding("ws.sales", &[], vec![table("sales.orders", "DELTA", location)])
            .plan()
            .schemas[0]
            .upgraded
    };

    assert_eq!(["s3a://lake/orders/", "s3://lake/other"].map(upgraded_with), [1, 0]);
}

#[test]
fn an_upgrade_whose_marker_spark_hides_is_found_by_its_target() {
    let source = HiveObject { properties: properties(&[(UPGRADED_TO, redact::REDACTED)]), ..orders() };
    let mut upgrade = Upgrade::of([source]);
    upgrade.estate =
        upgrade.estate.with_target("gold.sales.hourly", &[(UPGRADED_FROM, "hive_metastore.sales.orders")]);

    assert_eq!(
        upgrade.estate.row(&upgrade.mapping, "sales.orders").target.as_deref(),
        Some("gold.sales.hourly")
    );
}

#[test]
fn a_marker_that_names_a_missing_table_is_unset_before_the_sync() {
    let source = HiveObject { properties: properties(&[(UPGRADED_TO, "old.sales.orders")]), ..orders() };

    let changes = Upgrade::of([source]).changes("sales.orders");

    assert!(
        matches!(&changes[..2], [Change::UnsetProperties { name, .. }, Change::Sync { .. }] if name.is_hive())
    );
}

#[test]
fn a_table_above_the_size_threshold_is_left_out_and_its_bytes_are_not_counted() {
    let sized = |name, bytes| HiveObject { bytes, ..table(name, "DELTA", &format!("dbfs:/user/{name}")) };
    let mut upgrade = Upgrade::of([
        sized("a.small", Some(5)),
        sized("a.large", Some(5000)),
        sized("a.unknown", None),
        sized("b.other", Some(7)),
    ]);
    upgrade.mapping.settings.defaults.max_copy_size = "1 kB".into();

    let tallies = upgrade
        .plan()
        .schemas
        .into_iter()
        .map(|tally| (tally.schema, tally.bytes_to_copy, tally.unknown_sizes, tally.skipped));

    assert_eq!(Vec::from_iter(tallies), [("a".into(), 5, 1, 1), ("b".into(), 7, 0, 0)]);
}
