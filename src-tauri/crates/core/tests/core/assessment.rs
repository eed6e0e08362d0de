use lakeshift_core::assessment::{BlockerCause as Cause, ObjectClass as Class, *};
use lakeshift_core::inventory::*;
use lakeshift_core::mapping::Mapping;
use proptest::prelude::*;

use crate::estate::*;

fn causes(row: &InventoryRow) -> Vec<Cause> {
    row.blockers.iter().map(|blocker| blocker.cause).collect()
}

#[test]
fn a_table_is_classed_by_its_provider_storage_and_layout() {
    let hive = |class: &str| format!("org.apache.hadoop.hive.ql.io.orc.Orc{class}");
    let orc = |input_format: String| HiveObject {
        serde: Some(SerdeClasses {
            library: hive("Serde"),
            input_format,
            output_format: hive("OutputFormat"),
        }),
        ..table("s.t", "HIVE", "s3://lake/t")
    };
    let at = |format, location| table("s.t", format, location);
    let cases = [
        (at("DELTA", "dbfs:/user/hive/warehouse/t"), Class::DbfsRootDelta, Route::Clone),
        (at("DELTA", "/dbfs/mntx/t"), Class::DbfsRootDelta, Route::Clone),
        (at("CSV", "dbfs:/databricks-datasets-old/t"), Class::DbfsRootOther, Route::Copy),
        (at("CSV", "/dbfs/databricks-datasets/t"), Class::DatabricksDataset, Route::None),
        (at("PARQUET", "dbfs:/mnt/raw/t"), Class::ExternalSync, Route::Sync),
        (at("AVRO", "gs://lake/t"), Class::ExternalSync, Route::Sync),
        (at("ICEBERG", "s3a://lake/t"), Class::ExternalOther, Route::Copy),
        (at("DELTA", "wasbs://c@a.blob.core.windows.net/t"), Class::UnsupportedStorage, Route::Clone),
        (at("ORC", "dbfs:/mnt/old/t"), Class::UnsupportedStorage, Route::Copy),
        (at("ORC", "file:/data/t"), Class::UnsupportedStorage, Route::Copy),
        (at("NET.SNOWFLAKE.SPARK.SNOWFLAKE", "dbfs:/user/hive/warehouse/t"), Class::Jdbc, Route::None),
        (
            HiveObject { is_managed: true, ..at("DELTA", "s3://lake/t") },
            Class::ManagedOutsideRoot,
            Route::Clone,
        ),
        (
            HiveObject { bucketing: Some(Bucketing::default()), ..at("PARQUET", "s3://lake/t") },
            Class::Bucketed,
            Route::Copy,
        ),
        (orc(hive("InputFormat")), Class::ExternalSerde, Route::InPlace),
        (orc("com.example.Custom".into()), Class::ExternalSerde, Route::Copy),
    ];
    for (table, class, route) in cases {
        let estate = Estate::of([table.clone()])
            .mounting("/mnt/raw", "s3a://lake/raw")
            .mounting("/mnt/old", "adl://a.azuredatalakestore.net/");
        let row = estate.row(&Mapping::default(), "s.t");
        assert_eq!((row.class, row.route), (class, route), "{table:?}");
    }
}

#[test]
fn mounts_and_locations_match_by_whole_segments() {
    let tables = [
        ("s.a", "dbfs:/mnt/a/t"),
        ("s.ab", "dbfs:/mnt/ab/t"),
        ("s.deep", "/mnt/a/in/t/"),
        ("s.near", "s3://lake2/t"),
    ];
    let estate = Estate::of(tables.map(|(name, location)| table(name, "DELTA", location)))
        .mounting("/mnt/a", "s3n://Lake/x/")
        .mounting("/mnt/a/in", "s3://lake/y");

    let rows = tables.map(|(name, _)| estate.row(&Mapping::default(), name));

    assert_eq!(
        rows.each_ref().map(|row| row.url.as_deref()),
        [Some("s3://lake/x/t"), None, Some("s3://lake/y/t"), Some("s3://lake2/t")]
    );
    assert_eq!(
        rows.each_ref().map(causes),
        [vec![], vec![Cause::UnknownMount], vec![], vec![Cause::NoExternalLocation]]
    );
}

#[test]
fn a_search_for_a_folder_matches_whole_segments() {
    let estate = Estate::of(
        ["s3://lake/raw", "s3://lake/raw/t", "s3://lake/raw2"]
            .into_iter()
            .zip(["s.at", "s.in", "s.near"])
            .map(|(url, name)| table(name, "DELTA", url)),
    );
    let query = InventoryQuery { search: "S3://lake/raw/".into(), ..Default::default() };

    let rows = Assessment::new(estate.inventory(), &Mapping::default()).page(&query, 0, 9, None).rows;

    assert_eq!(rows.iter().map(|row| &row.name).collect::<Vec<_>>(), ["s.at", "s.in"]);
}

#[test]
fn tables_in_one_folder_block_each_other_until_one_is_copied() {
    let estate = Estate::of([
        table("s.a", "DELTA", "s3://lake/t"),
        table("s.b", "PARQUET", "s3a://lake/t/old"),
        table("s.c", "DELTA", "s3://lake/t2"),
    ]);
    let copying = imported(&[&format!("{UCX_HEADER},method\nw,c,s,s,a,a,\nw,c,s,s,b,b,copy\nw,c,s,s,c,c,")]);

    let blockers = |mapping: &Mapping| ["s.a", "s.b", "s.c"].map(|name| causes(&estate.row(mapping, name)));

    assert_eq!(
        blockers(&Mapping::default()),
        [vec![Cause::SharedLocation], vec![Cause::SharedLocation], vec![]]
    );
    assert!(blockers(&copying).iter().all(Vec::is_empty));
}

#[test]
fn a_copy_cannot_go_into_a_tables_folder_or_another_copys() {
    let copies = ["s.a", "s.b", "s.c", "s.d", "s.e"];
    let estate = Estate::of(copies.map(|name| table(name, "DELTA", "dbfs:/t")).into_iter().chain([table(
        "x.live",
        "DELTA",
        "s3://lake/x/live",
    )]));
    let rows = copies
        .iter()
        .zip(["x/live/in", "x", "both", "both", "x/live2"])
        .map(|(name, path)| format!("\nw,c,s,s,{0},{0},s3a://lake/{path}", &name[2..]));
    let mapping = imported(&[&format!("{UCX_HEADER},target_location{}", rows.collect::<String>())]);

    let reasons = copies.map(|name| {
        estate.row(&mapping, name).blockers.pop().map(|blocker| blocker.message).unwrap_or_default()
    });

    assert_eq!(
        reasons,
        [
            "The copy's folder would overlap that of x.live.",
            "The copy's folder would overlap that of x.live.",
            "Its folder overlaps that of s.d, which Unity Catalog forbids.",
            "Its folder overlaps that of s.c, which Unity Catalog forbids.",
            "Its folder overlaps that of s.b, which Unity Catalog forbids.",
        ]
    );
}

#[test]
fn two_functions_cannot_share_a_target() {
    let estate = Estate::of([
        object(ObjectKind::Function, "a.f"),
        object(ObjectKind::Function, "b.f"),
        view("a.f", "SELECT 1"),
    ]);
    let assessment = Assessment::new(
        estate.inventory(),
        &imported(&["src_schema,catalog_name,dst_schema\na,c,all\nb,c,all"]),
    );

    let rows = assessment.page(&Default::default(), 0, 9, None).rows;

    let blocked: Vec<_> =
        rows.into_iter().filter(|row| row.status == Readiness::Blocked).map(|row| row.id).collect();
    assert_eq!(blocked, ["function:a.f", "function:b.f"]);
}

#[test]
fn a_schema_that_cannot_be_read_keeps_its_marker_and_unknown_grants_on_it_are_a_warning() {
    let marked = HiveObject {
        properties: [(SKIP_MARKER.into(), "true".into())].into(),
        ..object(ObjectKind::Schema, "hr")
    };
    let mut unread =
        HiveObject::new(ObjectKind::Schema, "hr", "").failed(lakeshift_core::Problem::internal("Timed out"));
    unread.keep_details_of(&marked);
    let unknown = HiveObject { grants: None, ..object(ObjectKind::Schema, "web") };

    let estate = Estate::of([
        unread,
        unknown,
        table("hr.pay", "DELTA", "s3://lake/pay"),
        table("web.hits", "DELTA", "s3://lake/hits"),
    ]);

    assert_eq!(estate.row(&Mapping::default(), "hr.pay").status, Readiness::Skipped);
    assert!(estate.row(&Mapping::default(), "web.hits").warnings[0].contains("a DENY may be missed"));
}

#[test]
fn a_denial_on_a_schema_blocks_its_tables() {
    let schema = HiveObject {
        grants: Some(vec![Grant::new("interns", "denied_select")]),
        ..object(ObjectKind::Schema, "hr")
    };
    let estate = Estate::of([
        schema,
        table("hr.pay", "DELTA", "s3://lake/pay"),
        table("web.hits", "DELTA", "s3://lake/hits"),
    ]);

    assert_eq!(
        estate.row(&Mapping::default(), "hr.pay").reason,
        "Unity Catalog has no DENY, so interns could gain access."
    );
    assert_eq!(estate.row(&Mapping::default(), "web.hits").status, Readiness::Ready);
}

#[test]
fn a_target_is_this_tables_upgrade_only_if_a_marker_says_so() {
    let from = ("upgraded_from", "hive_metastore.s.t");
    let cases: [(Option<&str>, &str, &[_], Readiness); 7] = [
        (None, "ws.s.t", &[from, ("upgraded_from_workspace_id", "7")], Readiness::Upgraded),
        (None, "ws.s.t", &[from, ("upgraded_from_workspace_id", "8")], Readiness::Blocked),
        (None, "ws.s.t", &[("upgraded_from", "hive_metastore.s.other")], Readiness::Blocked),
        (None, "ws.s.t", &[], Readiness::Blocked),
        (Some("Main.S.T"), "main.s.t", &[], Readiness::Upgraded),
        (Some("main.s.t"), "main.s.t", &[("upgraded_from", "hive_metastore.s.other")], Readiness::Ready),
        (Some("main.s.gone"), "main.s.t", &[], Readiness::Ready),
    ];
    for (marker, target, properties, status) in cases {
        let mut source = table("s.t", "DELTA", "s3://lake/t");
        source.properties.extend(marker.map(|name| ("upgraded_to".into(), name.into())));
        let mut estate = Estate::of([source]).with_target(target, properties);
        estate.surroundings.workspace_id = Some("7".into());
        assert_eq!(estate.row(&Mapping::default(), "s.t").status, status, "{marker:?} {properties:?}");
    }
}

#[test]
fn the_threshold_skips_only_copies_of_a_known_size() {
    let sized = |name, location, bytes| HiveObject { bytes, ..table(name, "DELTA", location) };
    let estate = Estate::of([
        sized("s.at", "dbfs:/a", Some(1500)),
        sized("s.above", "dbfs:/b", Some(1501)),
        sized("s.synced", "s3://lake/c", Some(9999)),
        sized("s.unknown", "dbfs:/d", None),
    ]);
    let mut mapping = Mapping::default();
    mapping.settings.defaults.max_copy_size = "1.5 kB".into();

    let rows = ["s.at", "s.above", "s.synced", "s.unknown"].map(|name| estate.row(&mapping, name));

    assert_eq!(rows.each_ref().map(|row| row.status == Readiness::Skipped), [false, true, false, false]);
    assert_eq!(rows[3].warnings, ["Its size is unknown, so the size threshold cannot be applied."]);
}

#[test]
fn trouble_holds_back_only_what_depends_on_it() {
    let function =
        FunctionDefinition { body: Some("(SELECT max(id) FROM jdbc)".into()), ..Default::default() };
    let estate = Estate::of([
        table("a.t", "DELTA", "s3://lake/t"),
        table("a.jdbc", "JDBC", "dbfs:/j"),
        HiveObject { function: Some(function), ..object(ObjectKind::Function, "a.newest") },
        view("a.x", "SELECT count(*) FROM b.x"),
        view("b.x", "SELECT * FROM a.t, main.b.elsewhere"),
        view("a.calls", "SELECT newest()"),
        view("a.orphan", "SELECT * FROM gone"),
        view("a.hen", "SELECT * FROM egg"),
        view("a.egg", "SELECT * FROM hen, t"),
        view("a.farm", "SELECT * FROM egg"),
        view("a.torn", "SELECT 1\nFROM (t"),
    ]);

    let reasons = ["a.x", "a.calls", "a.orphan", "a.egg", "a.farm", "a.torn"]
        .map(|name| estate.row(&Mapping::default(), name).reason);

    assert_eq!(
        reasons,
        [
            "It is created again in Unity Catalog.",
            "It waits for a.newest (blocked).",
            "It uses a.gone, which the inventory does not have.",
            "It uses a.hen, which leads into a cycle.",
            "It uses a.egg, which leads into a cycle.",
            "In its SQL, a parenthesis is never closed at line 2, column 6.",
        ]
    );
}

#[test]
fn a_listing_does_not_clear_an_error_that_only_details_can_find() {
    let listed = table("s.t", "PARQUET", "s3://lake/a");
    let broken = listed.clone().failed(lakeshift_core::Problem::internal("The folder is gone"));

    let kept = [listed, table("s.t", "PARQUET", "s3://lake/moved")].map(|mut object| {
        object.keep_details_of(&broken);
        (object.error.is_some(), object.has_earlier_error)
    });

    assert_eq!(kept, [(true, true), (false, false)]);
}

#[test]
fn what_is_unknown_on_either_side_is_no_difference() {
    let before =
        HiveObject { grants: None, is_sketch: true, bytes: Some(1), ..table("s.t", "DELTA", "s3://lake/a") };
    let after = HiveObject {
        grants: Some(vec![Grant::new("ann", "OWN")]),
        owner: Some("ann".into()),
        properties: [("team".into(), "web".into())].into(),
        columns: Some(vec![HiveColumn::default()]),
        bytes: Some(2),
        ..table("s.t", "DELTA", "s3://lake/b")
    };

    let moved =
        Difference { what: "Location".into(), before: "s3://lake/a".into(), after: "s3://lake/b".into() };
    assert_eq!(differences(&before, &after), [moved]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn each_count_is_what_choosing_that_value_would_match(
        tables in proptest::collection::vec((0..3_usize, 0..3_usize, 0..3_usize), 0..12),
        chosen in proptest::sample::subsequence(vec![(Facet::Schema, "s0"), (Facet::Format, "CSV"), (Facet::Status, "blocked")], 0..3),
    ) {
        let estate = Estate::of(tables.iter().enumerate().map(|(number, (schema, format, place))| {
            let location = format!("{}/{number}", ["dbfs:", "s3://lake", "s3://other"][*place]);
            table(&format!("s{schema}.t{number}"), ["DELTA", "CSV", "JDBC"][*format], &location)
        }));
        let assessment = Assessment::new(estate.inventory(), &Mapping::default());
        let filters = chosen.iter().map(|(facet, value)| (*facet, vec![value.to_string()])).collect();
        let query = InventoryQuery { filters, ..InventoryQuery::default() };

        for counts in assessment.page(&query, 0, 0, None).facets {
            for FacetValue { value, count, .. } in counts.values {
                let mut narrowed = query.clone();
                narrowed.filters.insert(counts.facet, vec![value]);
                prop_assert_eq!(assessment.page(&narrowed, 0, usize::MAX, None).rows.len() as u64, count);
            }
        }
    }

    #[test]
    fn no_text_makes_redaction_panic_or_keep_a_password(before in "[a:/@=;&?{}' å]{0,8}", after in "[a:/@=;&?{}' å]{0,8}") {
        let safe = redact::text(&format!("x{};password=hush{after}", before.replace('=', "")));
        prop_assert!(!safe.contains("hush"), "{}", safe);
        redact::without_login(&redact::text(&format!("{before}://{after}")));
    }
}
