//! Any run can be killed at any moment, and then resumed or undone.
//!
//! The table and the store are copied before each change. Each copy is what a kill at that moment leaves.

use std::fs::{self, File};
use std::sync::{Arc, Mutex};

use lakeshift_core::{ErrorCode, HistoryFilter, OperationKind, Outcome, Run, TableFormat, Verdict};
use lakeshift_service::Service;

use crate::support::{Lake, Route, Tree, cleanup, for_each_route, only, undo};

/// Lets `work` run to its end, and then puts the lake back to each moment of it in turn.
pub fn after_each_kill(lake: &Lake, work: impl FnOnce(&Service), mut recover: impl FnMut(&str)) {
    let moments = Arc::new(Mutex::new(Vec::new()));
    let (root, seen) = (lake.root.clone(), moments.clone());
    work(&lake.observed(move |change| {
        let moment = format!("killed before it could {} {}", change.action, change.path.display());
        seen.lock().unwrap().push((moment, Tree::at_rest(&root, &["home/lakeshift.db-shm"])));
        Ok(())
    }));
    let moments = moments.lock().unwrap();
    assert!(moments.len() > 5);
    for (moment, state) in moments.iter() {
        state.put_back(&lake.root);
        recover(moment);
    }
}

fn newest_run(service: &Service) -> Run {
    service.history(&HistoryFilter::default()).unwrap().rows.remove(0)
}

#[track_caller]
fn resume(service: &Service, expected: Outcome, moment: &str) -> Run {
    let run = only(service.resume(None, &drop).unwrap());
    assert_eq!(run.outcome, expected, "{moment}: {:?}", run.error);
    run
}

#[track_caller]
fn assert_undone(lake: &Lake, service: &Service, run: &Run, before: &Tree, moment: &str) {
    let undone = undo(service, run);
    assert_eq!(undone.outcome, Outcome::Restored, "{moment}: {:?}", undone.error);
    lake.contents().assert_same(before, moment);
}

#[test]
fn a_killed_run_is_noticed_while_someone_else_looks_at_it() {
    let lake = Lake::with(TableFormat::Parquet);

    let convert = |service: &Service| drop(lake.convert(service, TableFormat::Delta));
    after_each_kill(&lake, convert, |moment| {
        let mut files = fs::read_dir(lake.root.join("home")).unwrap().map(|entry| entry.unwrap().path());
        let lock = files.find(|path| path.extension().is_some_and(|ending| ending == "lock")).unwrap();
        let looker = File::open(lock).unwrap();
        looker.try_lock_shared().unwrap();

        assert_eq!(newest_run(&lake.service()).outcome, Outcome::Interrupted, "{moment}");
    });
}

for_each_route!(a_killed_conversion_is_resumed);
fn a_killed_conversion_is_resumed(route: &Route) {
    let lake = route.lake();
    let before = lake.contents();
    // The names of Hudi's files hold the time at which the run got to them.
    let data_files =
        || lake.contents().without(&[".lakeshift", "_delta_log", "metadata", ".hoodie"]).timeless();
    let uninterrupted = Mutex::new(None);

    let convert = |service: &Service| {
        route.run(&lake, service);
        *uninterrupted.lock().unwrap() = Some(data_files());
    };
    after_each_kill(&lake, convert, |moment| {
        let service = lake.service();
        assert_eq!(newest_run(&service).outcome, Outcome::Interrupted, "{moment}");

        let run = resume(&service, Outcome::Converted, moment);

        route.assert_converted(&lake, moment);
        data_files().assert_same(uninterrupted.lock().unwrap().as_ref().unwrap(), moment);
        if route.options.no_backup {
            assert!(!lake.table.join(".lakeshift").exists(), "{moment}");
        } else {
            assert_undone(&lake, &service, &run, &before, moment);
        }
    });
}

for_each_route!(a_killed_conversion_is_undone);
fn a_killed_conversion_is_undone(route: &Route) {
    let lake = route.lake();
    let before = lake.contents();

    after_each_kill(
        &lake,
        |service| drop(route.run(&lake, service)),
        |moment| {
            route.assert_shows_no_part(&lake, moment);
            let service = lake.service();
            let undone = undo(&service, &newest_run(&service));

            if route.options.no_backup && undone.outcome == Outcome::Refused {
                // Only a verified table has lost its backup.
                route.assert_converted(&lake, moment);
            } else {
                assert_eq!(undone.outcome, Outcome::Restored, "{moment}: {:?}", undone.error);
                lake.contents().assert_same(&before, moment);
            }
        },
    );
}

for_each_route!(another_machine_finishes_a_killed_conversion);
fn another_machine_finishes_a_killed_conversion(route: &Route) {
    let lake = route.lake();
    let mut adopted = 0;

    after_each_kill(
        &lake,
        |service| drop(route.run(&lake, service)),
        |moment| {
            let other = lake.machine("other");
            match &route.plan(&lake, &other).plan.tasks[0].verdict {
                Verdict::Refused { problem } => {
                    assert_eq!(problem.code, ErrorCode::Unfinished, "{moment}");
                    adopted += 1;
                    resume(&other, Outcome::Converted, moment);
                }
                // It was killed before its first write, or after its last.
                _ => assert!(route.run(&lake, &other).outcome.is_success(), "{moment}"),
            }
            route.assert_converted(&lake, moment);
        },
    );

    assert!(adopted > 5);
}

for_each_route!(a_killed_undo_is_resumed);
fn a_killed_undo_is_resumed(route: &Route) {
    let lake = route.lake();
    let before = lake.contents();
    let mut options = route.options.clone();
    options.no_backup = false;
    let run = Route { options, ..*route }.run(&lake, &lake.service());

    after_each_kill(
        &lake,
        |service| drop(undo(service, &run)),
        |moment| {
            resume(&lake.service(), Outcome::Restored, moment);
            lake.contents().assert_same(&before, moment);
        },
    );
}

#[test]
fn a_killed_cleanup_is_resumed_and_never_touches_the_live_table() {
    let lake = Lake::with(TableFormat::Iceberg);
    lake.convert(&lake.service(), TableFormat::Delta);
    let run = lake.convert(&lake.service(), TableFormat::Parquet);
    let live = lake.contents().without(&[".lakeshift"]);

    after_each_kill(
        &lake,
        |service| drop(cleanup(service, &run)),
        |moment| {
            assert_eq!(resume(&lake.service(), Outcome::Cleaned, moment).kind, OperationKind::Cleanup);
            lake.contents().assert_same(&live, moment);
        },
    );
}

#[test]
fn a_run_that_is_killed_while_turning_back_can_still_go_either_way() {
    let lake = Lake::with(TableFormat::Iceberg);
    let before = lake.contents();
    let mut is_resumed = false;

    let cancel_after_publishing = |service: &Service| {
        let review = lake.plan(service, TableFormat::Parquet, Default::default());
        service.run(&crate::support::confirmed(&review), &|event| {
            if matches!(&event, lakeshift_core::RunEvent::StepStarted { label, .. } if label.starts_with("Verify")) {
                service.cancel(&newest_run(service).operation_id);
            }
        }).unwrap();
    };
    after_each_kill(&lake, cancel_after_publishing, |moment| {
        let service = lake.service();
        is_resumed = !is_resumed;
        let run =
            if is_resumed { resume(&service, Outcome::Converted, moment) } else { newest_run(&service) };
        assert_undone(&lake, &service, &run, &before, moment);
    });
}
