//! A run takes over what its plan read, but never from a file that has changed since.

use std::fs::{self, File};
use std::path::Path;
use std::thread;
use std::time::Duration;

use lakeshift_core::{ConvertOptions, ErrorCode, Outcome, TableFormat};

use crate::support::{Lake, apply, only, write_ids};

const FILE: &str = "region=north/part-0.parquet";

/// Only a file that has rested this long is trusted to be as it was read.
fn settle() {
    thread::sleep(Duration::from_millis(100));
}

/// Gives it other rows, and leaves its size and its time as they were.
fn overwrite_in_disguise(path: &Path) {
    let before = fs::metadata(path).unwrap();
    write_ids(path, &[7, 8]);
    File::options().write(true).open(path).unwrap().set_modified(before.modified().unwrap()).unwrap();
    assert_eq!(fs::metadata(path).unwrap().len(), before.len());
    settle();
}

#[test]
fn a_file_overwritten_after_the_review_makes_the_plan_stale() {
    let lake = Lake::with(TableFormat::Parquet);
    let service = lake.service();
    settle();
    let review = lake.plan(&service, TableFormat::Delta, ConvertOptions::default());

    overwrite_in_disguise(&lake.table.join(FILE));

    assert_eq!(only(apply(&service, &review)).problem.unwrap().code, ErrorCode::StalePlan);
}

#[test]
fn a_file_overwritten_during_the_run_fails_its_verification() {
    let lake = Lake::with(TableFormat::Parquet);
    let file = lake.table.join(FILE);
    let service = lake.observed(move |change| {
        if change.action == "write" && change.path.ends_with("published.done") {
            overwrite_in_disguise(&file);
        }
        Ok(())
    });
    settle();

    let problem = lake.convert(&service, TableFormat::Iceberg).problem.unwrap();

    assert_eq!(problem.code, ErrorCode::VerificationFailed);
    assert!(problem.message.contains(&format!("{FILE} has changed")), "{problem}");
}

#[test]
fn an_earlier_review_runs_as_reviewed_after_the_table_was_planned_otherwise() {
    let lake = Lake::with(TableFormat::Parquet);
    let service = lake.service();
    settle();
    let first = lake.plan(&service, TableFormat::Delta, ConvertOptions::default());
    lake.plan(&service, TableFormat::Iceberg, ConvertOptions::default());

    assert_eq!(only(apply(&service, &first)).outcome, Outcome::Converted);

    assert!(lake.table.join("_delta_log").exists() && !lake.table.join("metadata").exists());
}
