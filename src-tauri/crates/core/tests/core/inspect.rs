use lakeshift_core::TableFormat::{self, Delta, Hudi, Iceberg, Parquet};
use lakeshift_core::inspect::QueryEngine::*;
use lakeshift_core::inspect::*;
use lakeshift_core::{ErrorCode, Strategy as Way};
use proptest::prelude::*;

const MB: u64 = 1_000_000;

fn used_by(source: TableFormat, writers: &[QueryEngine], readers: &[QueryEngine]) -> AdviceRequest {
    AdviceRequest {
        source,
        is_uniform: false,
        is_on_databricks: false,
        readers: readers.into(),
        writers: writers.into(),
        has_frequent_upserts: false,
        has_incremental_consumers: false,
        needs_physical_iceberg: false,
    }
}

#[test]
fn each_kind_of_use_gets_its_format() {
    let on_databricks = |request| AdviceRequest { is_on_databricks: true, ..request };
    let streamed =
        |request| AdviceRequest { has_frequent_upserts: true, has_incremental_consumers: true, ..request };
    let insisting = |request| AdviceRequest { needs_physical_iceberg: true, ..request };
    let cases = [
        (
            on_databricks(used_by(Parquet, &[Databricks], &[Databricks])),
            "Convert to Delta",
            Some(Way::ConvertToDelta),
        ),
        (used_by(Parquet, &[Databricks], &[Trino]), "Convert to Delta", Some(Way::Metadata)),
        (used_by(Delta, &[Databricks], &[Snowflake]), "Stay Delta, and add UniForm", Some(Way::Uniform)),
        (
            AdviceRequest { is_uniform: true, ..used_by(Delta, &[Spark], &[Snowflake]) },
            "Keep Delta with UniForm",
            None,
        ),
        (
            used_by(Parquet, &[Databricks], &[Snowflake]),
            "Convert to Delta, then add UniForm",
            Some(Way::Metadata),
        ),
        (used_by(Delta, &[Databricks, Snowflake], &[]), "Convert to physical Iceberg", Some(Way::Metadata)),
        (
            used_by(Delta, &[Databricks, Spark, Trino], &[]),
            "Convert to physical Iceberg",
            Some(Way::Metadata),
        ),
        (
            insisting(on_databricks(used_by(Delta, &[Databricks], &[Snowflake]))),
            "Convert to physical Iceberg",
            Some(Way::CtasIceberg),
        ),
        (streamed(used_by(Parquet, &[Spark], &[Trino, Flink])), "Convert to Hudi", Some(Way::Rewrite)),
        (streamed(used_by(Parquet, &[Databricks], &[Trino])), "Convert to Delta", Some(Way::Metadata)),
        (used_by(Iceberg, &[Spark], &[Databricks, Snowflake]), "Keep Iceberg", None),
        (used_by(Hudi, &[Spark], &[Trino]), "Keep Hudi", None),
        (used_by(Delta, &[Spark], &[Legacy]), "Convert to plain Parquet", Some(Way::Metadata)),
        (used_by(Parquet, &[Legacy], &[Legacy]), "Keep Parquet", None),
        (used_by(Parquet, &[Databricks], &[Legacy]), "Do not convert in place yet", None),
        (used_by(Parquet, &[Legacy], &[Databricks]), "Do not convert in place yet", None),
        (streamed(used_by(Delta, &[Spark], &[Legacy])), "Do not convert in place yet", None),
    ];
    for (request, headline, strategy) in cases {
        let advice = advise(&request).unwrap();
        assert_eq!((advice.headline.as_str(), advice.strategy), (headline, strategy), "{request:?}");
    }
    assert_eq!(advise(&used_by(Delta, &[], &[])).unwrap_err().code, ErrorCode::InvalidInput);
}

/// Each partition as its number of files and their size.
fn laid_out(partitions: &[(usize, u64)]) -> Evidence {
    let names = Vec::from_iter((0..partitions.len()).map(|index| format!("p={index}")));
    let files =
        || names.iter().zip(partitions).flat_map(|(name, (files, bytes))| vec![(name, *bytes); *files]);
    let sized = files().map(|(partition, bytes)| SizedFile { partition, bytes, rows: None });
    Evidence {
        files: files().count() as u64,
        bytes: files().map(|(_, bytes)| bytes).sum(),
        layout: Some(FileLayout::of(sized, 1)),
        ..Evidence::of(Delta)
    }
}

#[test]
fn each_finding_begins_at_its_threshold() {
    use HealthKind::*;
    let large = || laid_out(&[(200, 128 * MB)]);
    let changed = |format, files, bytes| Evidence {
        format,
        changes: FileSet { files, bytes, examples: vec![] },
        ..large()
    };
    let amassed = |versions, bytes, expired_bytes| Evidence {
        earlier: Amassed { versions, files: 1, bytes, expired_bytes },
        ..laid_out(&[(1, 100 * MB)])
    };
    let pairs = [
        (SmallFiles, laid_out(&[(16, MB)]), laid_out(&[(17, MB)])),
        (SmallFiles, laid_out(&[(99, 32 * MB)]), laid_out(&[(99, 32 * MB - 1)])),
        (
            SmallFiles,
            Evidence { layout: None, ..laid_out(&[(99, 32 * MB)]) },
            Evidence { layout: None, ..laid_out(&[(99, MB)]) },
        ),
        (OverPartitioned, laid_out(&[(1, MB); 49]), laid_out(&[(1, MB); 50])),
        (OverPartitioned, laid_out(&[(1, 32 * MB); 500]), laid_out(&[(1, 31 * MB); 500])),
        (
            Skew,
            laid_out(&[(1, 2 * MB), (1, 2 * MB), (1, 2 * MB), (1, 19 * MB)]),
            laid_out(&[(1, 2 * MB), (1, 2 * MB), (1, 2 * MB), (1, 20 * MB)]),
        ),
        (DeleteBuildUp, changed(Iceberg, 19, 0), changed(Iceberg, 20, 0)),
        (
            DeleteBuildUp,
            Evidence { stored_rows: Some(1000), deleted_rows: 99, ..changed(Delta, 1, 0) },
            Evidence { stored_rows: Some(1000), deleted_rows: 100, ..changed(Delta, 1, 0) },
        ),
        (
            LogBuildUp,
            Evidence { most_logs: 4, ..changed(Hudi, 50, MB) },
            Evidence { most_logs: 5, ..changed(Hudi, 50, MB) },
        ),
        (LogBuildUp, changed(Hudi, 1, 6399 * MB), changed(Hudi, 1, 6400 * MB)),
        (SnapshotBuildUp, amassed(10, 199 * MB, 0), amassed(10, 200 * MB, 0)),
        (SnapshotBuildUp, amassed(9, 200 * MB, 0), amassed(2, 1000 * MB, 0)),
        (SnapshotBuildUp, amassed(10, 60 * MB, 50 * MB), amassed(10, 60 * MB, 51 * MB)),
        (SnapshotBuildUp, amassed(100, 0, 0), Evidence { format: Iceberg, ..amassed(100, 0, 0) }),
    ];
    let kinds =
        |evidence: &Evidence| Vec::from_iter(assess(evidence, &[]).iter().map(|finding| finding.kind));
    for (kind, healthy, ailing) in pairs {
        assert_eq!((kinds(&healthy), kinds(&ailing)), (vec![], vec![kind]), "{ailing:?}");
    }
}

#[test]
fn a_term_is_found_only_as_a_whole_word() {
    let names = |text| Vec::from_iter(terms_in(text).into_iter().map(|term| term.spellings[0].clone()));
    assert_eq!(
        names("Deletion Vectors, and read-optimised queries."),
        ["deletion vector", "read-optimised query"]
    );
    assert!(names("instantly skewed: expire_snapshots").is_empty());
}

fn engines() -> impl Strategy<Value = Vec<QueryEngine>> {
    proptest::sample::subsequence(QueryEngine::ALL, 0..4)
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_advised_format_suits_every_engine(
        source in proptest::sample::select(&TableFormat::ALL[..]),
        (writers, readers) in (engines(), engines()),
        [has_frequent_upserts, has_incremental_consumers, needs_physical_iceberg, is_on_databricks] in any::<[bool; 4]>(),
    ) {
        prop_assume!(!readers.is_empty() || !writers.is_empty());
        let request = AdviceRequest {
            has_frequent_upserts,
            has_incremental_consumers,
            needs_physical_iceberg,
            is_on_databricks: is_on_databricks && source != Hudi,
            ..used_by(source, &writers, &readers)
        };
        let advice = advise(&request).unwrap();

        prop_assert!(!advice.reasons.is_empty() && advice.to != Some(source));
        prop_assert!(!(request.is_on_databricks && advice.to == Some(Hudi)));
        if advice.not_in_place.is_some() {
            prop_assert_eq!(advice.to, None);
        } else {
            let is_uniform = advice.headline.contains("UniForm");
            let owner = if is_uniform { Delta } else { advice.to.unwrap_or(source) };
            prop_assert!(writers.iter().all(|engine| engine.writes().contains(&owner)));
            let read_as = if is_uniform { Iceberg } else { owner };
            prop_assert!(readers.iter().all(|engine| engine.reads().contains(&read_as)));
            prop_assert!(owner != Parquet || readers.contains(&Legacy) || writers.contains(&Legacy));
        }
    }

    #[test]
    fn a_layout_accounts_for_every_file(files in prop::collection::vec(("[abc]", 0..1500 * MB, 0..4u32), 0..60)) {
        let sizes = || files.iter().map(|(_, bytes, scale)| bytes / 100u64.pow(*scale));
        let sized = files.iter().zip(sizes()).map(|((partition, ..), bytes)| SizedFile { partition, bytes, rows: Some(1) });
        let layout = FileLayout::of(sized, 3);

        let expected = (files.len() as u64, sizes().sum::<u64>());
        let add = |sum: (u64, u64), part: (u64, u64)| (sum.0 + part.0, sum.1 + part.1);
        prop_assert_eq!(layout.histogram.iter().map(|one| (one.files, one.bytes)).fold((0, 0), add), expected);
        prop_assert_eq!(layout.partitions.iter().map(|one| (one.files, one.bytes)).fold((0, 0), add), expected);
        prop_assert_eq!(layout.small_files, layout.histogram.iter().filter(|one| one.is_small).map(|one| one.files).sum::<u64>());
        prop_assert!(layout.spare_files < layout.small_files.max(1));
        prop_assert!(layout.partitions.is_sorted_by(|a, b| a.bytes >= b.bytes));
    }
}
