use std::{fs, thread};

use lakeshift_core::{ErrorCode, HistoryFilter, Outcome, RunMode, RunRequest, TableFormat};
use lakeshift_embedded::Embedded;
use lakeshift_service::Service;

use crate::support::{Lake, confirmed, only};

#[test]
fn many_users_can_create_and_write_one_store_at_once() {
    let lake = Lake::with(TableFormat::Parquet);
    let dry_runs = || {
        let service = lake.service();
        let review = lake.plan(&service, TableFormat::Delta, Default::default());
        for _ in 0..5 {
            let request = RunRequest { mode: RunMode::DryRun, ..confirmed(&review) };
            assert_eq!(only(service.run(&request, &drop).unwrap()).outcome, Outcome::DryRun);
        }
    };

    thread::scope(|scope| (0..6).for_each(|_| drop(scope.spawn(dry_runs))));

    let filter = HistoryFilter { outcome: Some(Outcome::DryRun), ..Default::default() };
    assert_eq!(lake.service().history(&filter).unwrap().total, 30);
}

#[test]
fn a_second_user_of_the_store_sees_a_live_run_as_running_and_cannot_resume_it() {
    let lake = Lake::with(TableFormat::Parquet);
    let (watcher, (seen, sightings)) = (lake.service(), std::sync::mpsc::channel());
    let service = lake.observed(move |change| {
        if change.path.ends_with("moves.json") {
            let run = watcher.history(&HistoryFilter::default()).unwrap().rows.remove(0);
            let refusal = watcher.resume(Some(&run.operation_id), &drop).unwrap_err();
            seen.send((run.outcome, refusal.code)).unwrap();
        }
        Ok(())
    });

    lake.convert(&service, TableFormat::Delta);

    assert_eq!(sightings.try_recv(), Ok((Outcome::Running, ErrorCode::Locked)));
}

#[test]
fn a_newer_or_damaged_store_is_refused_and_left_as_it_is() {
    let lake = Lake::empty();
    let path = lake.root.join("lakeshift.db");
    let assert_refused = |naming: &str| {
        let before = fs::read(&path).unwrap();
        let problem = Service::open(&lake.root, Embedded::default()).err().unwrap();
        assert_eq!(problem.code, ErrorCode::Store);
        assert!(problem.message.contains(naming) && problem.message.contains("lakeshift.db"), "{problem}");
        assert_eq!(fs::read(&path).unwrap(), before);
    };

    rusqlite::Connection::open(&path).unwrap().pragma_update(None, "user_version", 999).unwrap();
    assert_refused("newer Lakeshift");

    fs::write(
        &path,
        "these are not the pages of a database, though there are enough bytes for a header".repeat(9),
    )
    .unwrap();
    assert_refused("not a database");
}

#[test]
fn a_version_1_store_opens_with_its_history_and_folders() {
    let lake = Lake::empty();
    let rows = "
        INSERT INTO operations VALUES (1, 'op-1', 'convert', 0, 'etl@laptop', NULL, 'CHG-1', 'digest');
        INSERT INTO runs (id, operation, position, fqn, name, search_text, outcome, started_at, backup, verification)
        VALUES ('run-1', 1, 0, '/data/orders', 'orders', '/data/orders', 'converted', '2026-01-31 09:30:00+00:00', 'kept',
                json_object('reader', 'delta_kernel', 'columns', 2, 'files', 3, 'rows', 6, 'rows_checksummed', 0));
        INSERT INTO connections VALUES ('data', '/data', '2026-01-31 09:00:00+00:00');
        PRAGMA user_version = 1;";
    let schema = include_str!("../../src/store/migrations/0001_history.sql");
    rusqlite::Connection::open(lake.root.join("lakeshift.db"))
        .unwrap()
        .execute_batch(&format!("{schema}{rows}"))
        .unwrap();

    let service = Service::open(&lake.root, Embedded::default()).unwrap();

    let run = service.history(&HistoryFilter::default()).unwrap().rows.remove(0);
    assert_eq!(
        (run.note.as_deref(), run.can_undo, run.verification.unwrap().files),
        (Some("CHG-1"), true, Some(3))
    );
    let folder = service.connections().unwrap().remove(0);
    assert_eq!((folder.location.as_str(), folder.read_only, folder.databricks), ("/data", false, None));
}

#[test]
fn a_version_2_store_opens_with_its_workspaces_and_an_empty_inventory() {
    let lake = Lake::empty();
    let schema = [
        include_str!("../../src/store/migrations/0001_history.sql"),
        include_str!("../../src/store/migrations/0002_workspaces.sql"),
        r#"INSERT INTO connections VALUES ('prod', 'https://dbc-1.example.com', '2026-01-31 09:00:00+00:00', 'red', 1,
               '{"sign_in":{"method":"token"},"secrets":"keyring","warehouse_id":"w1"}', 'secret-1');
           PRAGMA user_version = 2;"#,
    ];
    rusqlite::Connection::open(lake.root.join("lakeshift.db"))
        .unwrap()
        .execute_batch(&schema.concat())
        .unwrap();

    let service = Service::open(&lake.root, Embedded::default()).unwrap();

    let settings = service.connection(None).unwrap().databricks.unwrap();
    assert_eq!((settings.warehouse_id.as_deref(), settings.cluster_id), (Some("w1"), None));
    assert_eq!(service.inventory(None, &Default::default(), 0, 9).unwrap().crawl, None);
}
