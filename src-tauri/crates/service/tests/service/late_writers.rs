//! A writer of the old format that gets in at any moment never loses its write.

use std::fs;
use std::path::Path;

use lakeshift_core::{ConvertOptions, ErrorCode, Outcome, TableFormat};
use lakeshift_formats::{Folder, ReadOptions, Table};
use serde_json::json;

use crate::support::{Lake, Route, apply, at_change, cleanup, for_each_route, only, write_ids};

const LATE_FILE: &str = "region=north/late.parquet";

/// What a writer does that read the table before the run began. Returns the file that commits its write.
fn write_late(
    table: &Path,
    format: TableFormat,
    is_partitioned: bool,
    iceberg_metadata: &[u8],
) -> &'static str {
    let put = |name: &'static str, bytes: &[u8]| {
        fs::create_dir_all(table.join(name).parent().unwrap()).unwrap();
        fs::write(table.join(name), bytes).unwrap();
        name
    };
    if format == TableFormat::Iceberg {
        return put("metadata/v2.metadata.json", iceberg_metadata);
    }
    if format == TableFormat::Hudi {
        return put(".hoodie/21000101000000000.commit", b"{}");
    }
    if format == TableFormat::Parquet && !is_partitioned {
        write_ids(&table.join("late.parquet"), &[99]);
        return "late.parquet";
    }
    write_ids(&table.join(LATE_FILE), &[99]);
    if format == TableFormat::Parquet {
        return LATE_FILE;
    }
    let size = fs::metadata(table.join(LATE_FILE)).unwrap().len();
    let add = json!({ "add": {
        "path": LATE_FILE, "partitionValues": { "region": "north" }, "size": size, "modificationTime": 0, "dataChange": true,
    }});
    put("_delta_log/00000000000000000001.json", add.to_string().as_bytes())
}

for_each_route!(without_appends: a_late_write_is_kept);
fn a_late_write_is_kept(route: &Route) {
    let (lake, from) = (route.lake(), route.from);
    let metadata = fs::read(lake.table.join("metadata/v1.metadata.json")).unwrap_or_default();
    let is_partitioned = lake.table.join("region=north").exists();
    let rows = Lake::ROWS + u64::from(matches!(from, TableFormat::Delta | TableFormat::Parquet));
    let assert_old_table_has_the_write = |context: &str| {
        let table = Table::open(Folder::open(&lake.table).unwrap()).unwrap();
        assert_eq!(table.format(), from, "{context}");
        assert_eq!(table.snapshot(&ReadOptions::default()).unwrap().verification().rows, rows, "{context}");
    };

    lake.for_each_change(|number| {
        let (table, metadata) = (lake.table.clone(), metadata.clone());
        let commit = std::sync::Arc::new(std::sync::OnceLock::new());
        let written = commit.clone();
        let (observe, _) = at_change(number, move |_| {
            written.set(write_late(&table, from, is_partitioned, &metadata)).unwrap();
            Ok(())
        });
        let service = lake.observed(observe);
        let run = route.run(&lake, &service);
        let Some(commit) = commit.get() else { return false };

        let context = format!("change {number}: {:?}", run.error);
        assert!(lake.table.join(commit).exists(), "{context}");
        match (run.outcome, run.problem.as_ref().map(|problem| problem.code)) {
            (Outcome::Converted, _) if route.is_uniform() => assert_old_table_has_the_write(&context),
            // The write came after the last look, and the backup was given up.
            (Outcome::Converted, _) if route.options.no_backup => {}
            (Outcome::Converted, _) => {
                let refused = cleanup(&service, &run).problem.map(|problem| problem.code);
                assert_eq!(refused, Some(ErrorCode::LateWrite), "{context}");
            }
            (Outcome::Stale, _) | (Outcome::Failed, Some(ErrorCode::LateWrite)) => {
                assert_old_table_has_the_write(&context)
            }
            other => panic!("{context}: {other:?}"),
        }
        true
    });
}

#[test]
fn when_both_formats_were_written_to_both_are_kept() {
    let lake = Lake::with(TableFormat::Iceberg);
    let (table, metadata) =
        (lake.table.clone(), fs::read(lake.table.join("metadata/v1.metadata.json")).unwrap());
    let service = lake.observed(move |change| {
        if change.path.ends_with("retired.done") {
            write_late(&table, TableFormat::Iceberg, true, &metadata);
            write_late(&table, TableFormat::Delta, true, &[]);
        }
        Ok(())
    });

    let run = lake.convert(&service, TableFormat::Delta);

    assert_eq!(run.outcome, Outcome::Failed);
    assert!(run.error.unwrap().contains("both versions were kept"));
    let parked = format!(".lakeshift/{}/parked/metadata/v1.metadata.json.parked", run.run_id);
    for kept in ["metadata/v2.metadata.json", "_delta_log/00000000000000000001.json", LATE_FILE, &parked] {
        assert!(lake.table.join(kept).exists(), "{kept}");
    }
}

#[test]
fn a_commit_that_races_with_an_append_is_kept() {
    let lake = Lake::with_late_file(TableFormat::Delta);
    let mut outcomes = Vec::new();

    lake.for_each_change(|number| {
        let log = lake.table.join("_delta_log");
        let (observe, was_reached) = at_change(number, move |_| {
            let mut commits = (1..).map(|version| log.join(format!("{version:020}.json")));
            fs::write(
                commits.find(|commit| !commit.exists()).unwrap(),
                r#"{"commitInfo":{"operation":"THEIRS"}}"#,
            )
        });
        let service = lake.observed(observe);
        let options = ConvertOptions { refresh: true, ..Default::default() };
        let run = only(apply(&service, &lake.plan(&service, TableFormat::Delta, options)));
        if !was_reached() {
            return false;
        }

        let context = format!("change {number}: {:?}", run.error);
        let mut commits = fs::read_dir(lake.table.join("_delta_log"))
            .unwrap()
            .map(|file| fs::read_to_string(file.unwrap().path()));
        assert!(commits.any(|commit| commit.unwrap().contains("THEIRS")), "{context}");
        let table = Table::open(Folder::open(&lake.table).unwrap()).unwrap();
        let rows = table.snapshot(&ReadOptions::default()).unwrap().verification().rows;
        match (run.outcome, run.problem.map(|problem| problem.code)) {
            (Outcome::Converted, _) => assert_eq!(rows, Lake::ROWS, "{context}"),
            (Outcome::Stale, _) | (Outcome::Failed, Some(ErrorCode::LateWrite)) => {
                assert_eq!(rows, Lake::ROWS - 2, "{context}")
            }
            other => panic!("{context}: {other:?}"),
        }
        outcomes.push(run.outcome);
        true
    });

    outcomes.dedup();
    assert_eq!(outcomes, [Outcome::Stale, Outcome::Failed, Outcome::Converted]);
}
