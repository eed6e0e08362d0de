//! Two runs cannot take one table, and a killed run never locks it for good.

use std::fs::{self, File};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use lakeshift_core::{ConvertOptions, ErrorCode, Outcome, TableFormat};
use serde_json::json;

use crate::support::{Lake, apply, only};

fn lock_from_another_host(table: &std::path::Path, silent_for: Duration) {
    let path = table.join(".lakeshift/lock");
    fs::create_dir_all(table.join(".lakeshift")).unwrap();
    let holder = json!({ "host": "elsewhere", "run_by": "etl@elsewhere", "operation_id": "1234" });
    fs::write(&path, holder.to_string()).unwrap();
    File::options().write(true).open(path).unwrap().set_modified(SystemTime::now() - silent_for).unwrap();
}

#[test]
fn a_plan_that_was_ready_is_kept_out_at_every_moment_of_another_run() {
    let lake = Lake::with(TableFormat::Parquet);
    let rival = lake.machine("rival");
    let review = lake.plan(&rival, TableFormat::Iceberg, ConvertOptions::default());
    let refusals = Arc::new(Mutex::new(Vec::new()));
    let seen = refusals.clone();
    let service = lake.observed(move |change| {
        // Before the lock is made and after it is gone, the table is free.
        if !change.path.ends_with("lock") && !change.path.ends_with(".lakeshift") {
            seen.lock().unwrap().push(only(apply(&rival, &review)).problem.map(|problem| problem.code));
        }
        Ok(())
    });

    assert_eq!(lake.convert(&service, TableFormat::Delta).outcome, Outcome::Converted);

    let mut refusals = refusals.lock().unwrap();
    refusals.dedup();
    assert_eq!(*refusals, [Some(ErrorCode::Locked)]);
}

#[test]
fn the_lock_of_another_host_holds_while_its_heart_beats_and_then_lapses() {
    let lake = Lake::with(TableFormat::Parquet);

    lock_from_another_host(&lake.table, Duration::from_secs(20));
    let problem = lake.convert(&lake.service(), TableFormat::Delta).problem.unwrap();
    assert_eq!(problem.code, ErrorCode::Locked);
    assert!(problem.message.contains("etl@elsewhere"), "{problem}");

    lock_from_another_host(&lake.table, Duration::from_secs(600));
    assert_eq!(lake.convert(&lake.service(), TableFormat::Delta).outcome, Outcome::Converted);
}

#[test]
fn a_run_whose_lock_was_taken_over_stops_and_leaves_the_table_to_its_new_holder() {
    let lake = Lake::with(TableFormat::Parquet);
    let table = lake.table.clone();
    let service = lake.observed(move |change| {
        if change.path.ends_with("moves.json") {
            fs::remove_file(table.join(".lakeshift/lock"))?;
            lock_from_another_host(&table, Duration::ZERO);
        }
        Ok(())
    });

    assert_eq!(lake.convert(&service, TableFormat::Delta).outcome, Outcome::Interrupted);

    assert!(!lake.table.join("_delta_log").exists());
    assert!(fs::read_to_string(lake.table.join(".lakeshift/lock")).unwrap().contains("elsewhere"));
}
