//! Each figure opens exactly its rows, at any moment. `tests/interop` counts the figures themselves.

use std::sync::Mutex;

use lakeshift_core::account::WorkspaceScope;
use lakeshift_core::assessment::{InventoryQuery, ObjectSelection};
use lakeshift_core::dashboard::{
    Amount, Dashboard, Dimension, GrantFate, ObjectFilter, RowPage, Stage, Tally,
};
use lakeshift_core::inventory::CrawlRequest;
use lakeshift_core::shared::{Resolution, ResolveRequest, SharedQuery, SharedSelection};
use lakeshift_core::upgrade::UpgradeRequest;
use lakeshift_core::{Review, RunEvent};
use lakeshift_service::Service;

use crate::kills::after_each_kill;
use crate::support::{Lake, TinyCatalog, apply, confirmed};

const ACCOUNT: &WorkspaceScope = &WorkspaceScope::Account;

fn two_samples(lake: &Lake) -> Service {
    let (service, root) = (lake.service(), lake.root.join("estate"));
    service.create_sample(&root).unwrap();
    service.add_second_sample(&root).unwrap();
    for name in ["sample", "sample-emea"] {
        service.crawl(Some(name), &CrawlRequest::default(), &drop).unwrap();
    }
    service
}

fn plan_matching(service: &Service, search: &str) -> Review {
    let query = InventoryQuery { search: search.into(), ..InventoryQuery::default() };
    let selection = Some(ObjectSelection::Query { query, except: Vec::new() });
    service
        .plan_group_upgrade(ACCOUNT, &UpgradeRequest { selection, ..UpgradeRequest::default() })
        .unwrap()
        .review
}

fn crawled_tiny() -> (TinyCatalog, Service) {
    let tiny = TinyCatalog::new();
    let service = tiny.lake.service();
    service.create_sample(&tiny.root).unwrap();
    service.crawl(None, &CrawlRequest::default(), &drop).unwrap();
    (tiny, service)
}

fn only(dimension: Dimension, key: &str) -> ObjectFilter {
    ObjectFilter { by: [(dimension, key.into())].into(), ..ObjectFilter::default() }
}

fn assert_opens_its_rows(service: &Service, dashboard: &Dashboard) {
    let page = |filter: &ObjectFilter| -> RowPage {
        service.dashboard_rows(ACCOUNT, filter, 0, usize::MAX).unwrap()
    };
    let opens = |filter: ObjectFilter, amount: Amount| {
        let RowPage { matches, rows, .. } = page(&filter);
        let bytes: u64 = rows.iter().filter_map(|row| row.bytes).sum();
        assert_eq!((matches, rows.len() as u64, bytes), (amount, amount.objects, amount.bytes), "{filter:?}");
        assert!(rows.iter().all(|row| filter.stages.is_empty() || filter.stages.contains(&row.stage)));
    };
    let opens_each = |filter: ObjectFilter, tally: &Tally| {
        Stage::ALL.iter().for_each(|stage| {
            opens(ObjectFilter { stages: vec![*stage], ..filter.clone() }, tally.of(*stage))
        });
        let mut sizeless = filter.clone();
        sizeless.by.insert(Dimension::Flag, "unknown_size".into());
        assert_eq!(page(&sizeless).matches.objects, tally.total.unknown_sizes);
        opens(filter, tally.total);
    };
    opens_each(ObjectFilter::default(), &dashboard.progress);
    dashboard
        .workspaces
        .iter()
        .for_each(|one| opens_each(only(Dimension::Workspace, &one.connection), &one.progress));
    for breakdown in &dashboard.breakdowns {
        breakdown
            .slices
            .iter()
            .for_each(|slice| opens_each(only(breakdown.dimension, &slice.key), &slice.progress));
    }
    for moment in &dashboard.timeline {
        opens_each(ObjectFilter { at: Some(moment.at), ..ObjectFilter::default() }, &moment.progress);
    }
    for obstacle in &dashboard.obstacles {
        opens(only(Dimension::Cause, &obstacle.cause), obstacle.holds_back);
        let [own, behind] =
            [Dimension::OwnCause, Dimension::InheritedCause].map(|by| page(&only(by, &obstacle.cause)).rows);
        assert_eq!((own.len() as u64, behind.len() as u64), (obstacle.objects, obstacle.dependants));
        assert!(own.iter().all(|row| !row.failures.is_empty()));
    }
    opens(only(Dimension::Copy, "left"), dashboard.left_to_copy);
    opens(only(Dimension::Copy, "done"), dashboard.copied);
    for count in &dashboard.grants {
        let rows = page(&only(Dimension::Grants, count.fate.key())).rows;
        let grants = rows.iter().flat_map(|row| &row.grants).filter(|grant| grant.fate == count.fate).count();
        assert_eq!((rows.len() as u64, grants as u64), (count.securables, count.grants));
    }
    for step in &dashboard.next_steps {
        let objects = step.filter.as_ref().map(|filter| format!(" {} ", page(filter).matches.objects));
        assert!(objects.is_none_or(|objects| step.title.contains(&objects)), "{step:?}");
    }
}

#[test]
fn every_figure_of_the_account_opens_its_rows() {
    let lake = Lake::empty();
    let service = two_samples(&lake);
    std::fs::remove_dir_all(lake.root.join("estate/sales/orders")).unwrap();
    apply(&service, &plan_matching(&service, "sales"));
    let everything = SharedSelection::Query { query: SharedQuery::default(), except: Vec::new() };
    let master = Some("sample".into());
    service
        .resolve_shared(&ResolveRequest {
            selection: everything,
            resolution: Some(Resolution::Skip),
            master,
            dry_run: false,
        })
        .unwrap();

    let dashboard = service.dashboard(ACCOUNT).unwrap();

    let events: Vec<_> = dashboard.timeline.iter().map(|moment| moment.event.as_str()).collect();
    assert_eq!((events, dashboard.progress.failed.objects), (vec!["Crawl", "Crawl", "Upgrade", "Now"], 1));
    assert_opens_its_rows(&service, &dashboard);
    let window = service.dashboard_rows(ACCOUNT, &ObjectFilter::default(), 80, 5).unwrap().rows;
    assert_eq!(window, service.dashboard_rows(ACCOUNT, &ObjectFilter::default(), 0, 85).unwrap().rows[80..]);
}

#[test]
fn another_process_sees_the_figures_move_during_a_run() {
    let (tiny, service) = crawled_tiny();
    let (watcher, seen) = (tiny.lake.service(), Mutex::new(Vec::new()));
    let review = service.plan_upgrade(None, &UpgradeRequest::default()).unwrap().review;

    let watch = |event| {
        if matches!(event, RunEvent::TaskFinished { .. }) {
            let mut seen = seen.lock().unwrap();
            seen.push(
                watcher.dashboard(ACCOUNT).map(|now| (now.is_live, now.progress.upgraded.objects)).unwrap(),
            );
        }
    };
    service.run(&confirmed(&review), &watch).unwrap();

    let seen = seen.into_inner().unwrap();
    assert_eq!(seen[0], (true, 0));
    assert!(seen.iter().any(|(is_live, upgraded)| *is_live && (1..4).contains(upgraded)), "{seen:?}");
    let after = watcher.dashboard(ACCOUNT).unwrap();
    assert_eq!((after.is_live, after.progress.verified.objects), (false, 4));
}

#[test]
fn a_killed_upgrade_of_two_workspaces_resumes_with_the_view_after_its_master() {
    let lake = Lake::empty();
    let service = two_samples(&lake);
    let query = SharedQuery { search: "sales.returns".into(), ..SharedQuery::default() };
    let selection = SharedSelection::Query { query, except: Vec::new() };
    let master = Some("sample".into());
    service
        .resolve_shared(&ResolveRequest {
            selection,
            resolution: Some(Resolution::View),
            master,
            dry_run: false,
        })
        .unwrap();
    drop(service);

    after_each_kill(
        &lake,
        |service| drop(apply(service, &plan_matching(service, "sales.returns"))),
        |moment| {
            let service = lake.service();
            assert!(
                service.dashboard(ACCOUNT).unwrap().next_steps[0].title.starts_with("Resume or undo"),
                "{moment}"
            );

            assert!(service.resume(None, &drop).unwrap().is_success(), "{moment}");

            assert_eq!(service.dashboard(ACCOUNT).unwrap().progress.verified.objects, 2, "{moment}");
        },
    );
}

#[test]
fn the_grants_of_a_version_5_store_are_counted_without_a_new_crawl() {
    let (tiny, service) = crawled_tiny();
    let expected = service.dashboard(ACCOUNT).unwrap().grants;
    drop(service);
    let back = "ALTER TABLE connections DROP COLUMN bucket; ALTER TABLE runs DROP COLUMN is_refresh; DROP TABLE health; ALTER TABLE connections DROP COLUMN catalog; DROP TABLE moments; DROP TABLE dashboards; UPDATE objects SET outline = json_remove(outline, '$.access'); PRAGMA user_version = 5;";
    rusqlite::Connection::open(tiny.lake.root.join("home/lakeshift.db"))
        .unwrap()
        .execute_batch(back)
        .unwrap();

    let dashboard = tiny.lake.service().dashboard(ACCOUNT).unwrap();

    assert_eq!((&dashboard.grants, expected[GrantFate::Waiting as usize].grants), (&expected, 2));
    assert_eq!(dashboard.timeline[0].event, "Now");
}

#[test]
fn the_last_figures_are_those_after_the_newest_crawl_or_run_in_any_process() {
    let (tiny, service) = crawled_tiny();
    let scope = WorkspaceScope::Workspace { connection: None };
    let last = || tiny.lake.service().last_dashboard(&scope).unwrap().unwrap().progress;
    assert_eq!(service.last_dashboard(ACCOUNT).unwrap(), None);
    assert!(last().pending.objects > 0);

    apply(&service, &plan_matching(&service, ""));

    assert!(last().verified.objects > 0);
    assert_eq!(last(), service.dashboard(&scope).unwrap().progress);
}
