//! Groups of samples, where a test must stop at an exact moment or look into an old store.

use std::fs;

use lakeshift_core::account::{CrawlOutcome, ScopeCrawlEvent, WorkspaceScope};
use lakeshift_core::inventory::{CrawlRequest, SchemaFilter};
use lakeshift_core::{Connection, ConnectionDraft, ErrorCode};
use lakeshift_embedded::{Embedded, sample};
use lakeshift_service::Service;

use crate::support::Lake;

fn samples(names: &[&str]) -> (Lake, Service) {
    let lake = Lake::empty();
    let service = lake.service();
    for name in names {
        sample::create(&lake.root.join(name)).unwrap();
        service.open_folder(&lake.root.join(name)).unwrap();
    }
    (lake, service)
}

fn group(service: &Service, names: &[&str], group: Option<&str>) -> Result<(), ErrorCode> {
    let names: Vec<_> = names.iter().map(|name| name.to_string()).collect();
    service.set_group(&names, group).map_err(|problem| problem.code)
}

fn listed(service: &Service) -> Vec<String> {
    let workspaces = service.list_workspaces().unwrap().workspaces.into_iter();
    workspaces.map(|one| format!("{} in {}", one.connection.name, one.group.unwrap_or_default())).collect()
}

#[test]
fn a_group_is_matched_without_case_and_outlasts_a_rename_with_the_inventory() {
    let (lake, service) = samples(&["a", "B"]);
    fs::create_dir(lake.root.join("plain")).unwrap();
    service.open_folder(&lake.root.join("plain")).unwrap();
    let tables = service.crawl(Some("a"), &CrawlRequest::default(), &drop).unwrap().counts.tables;

    group(&service, &["a"], Some(" Émea ")).unwrap();
    group(&service, &["B"], Some("éMEA")).unwrap();
    for (names, name) in
        [(["a", "plain"], "x"), (["a", "none"], "x"), (["a", "B"], " "), (["a", "B"], "x\ny")]
    {
        assert_eq!(group(&service, &names, Some(name)), Err(ErrorCode::InvalidInput));
    }
    assert_eq!(listed(&service), ["a in Émea", "B in Émea"]);

    let connection = Connection { name: "c".into(), ..service.connection(Some("a")).unwrap() };
    service
        .save_connection(ConnectionDraft { connection, replaces: Some("a".into()), ..Default::default() })
        .unwrap();
    group(&service, &["B"], None).unwrap();

    assert_eq!(listed(&service), ["B in ", "c in Émea"]);
    assert_eq!(
        service.inventory(Some("c"), &Default::default(), 0, 0).unwrap().crawl.unwrap().counts.tables,
        tables
    );
    let unknown = WorkspaceScope::Group { name: "apac".into() };
    let problem = service.crawl_workspaces(&unknown, &CrawlRequest::default(), &drop).unwrap_err();
    assert_eq!(problem.next_step, "Choose one of: Émea.");
}

#[test]
fn a_cancel_reaches_those_that_wait_and_a_resume_crawls_them_under_the_same_filter() {
    let (_lake, service) = samples(&["a", "b", "c", "d"]);
    let schemas = SchemaFilter { include: vec!["sales, only_elsewhere".into()], exclude: Vec::new() };
    let crawl = |request: &CrawlRequest, cancels: bool| {
        let report = |event| {
            if cancels && matches!(event, ScopeCrawlEvent::Progress { .. }) {
                service.cancel_workspace_crawls();
            }
        };
        service.crawl_workspaces(&WorkspaceScope::Account, request, &report).unwrap()
    };
    let resume = CrawlRequest { resume: true, ..CrawlRequest::default() };

    let cancelled = crawl(&CrawlRequest { schemas, ..CrawlRequest::default() }, true);
    let (resumed, again) = (crawl(&resume, false), crawl(&resume, false));

    assert!(cancelled.iter().all(|one| one.outcome == CrawlOutcome::Cancelled));
    assert_eq!(cancelled[3].summary, None);
    for (resumed, again) in resumed.into_iter().zip(again) {
        assert_eq!((resumed.outcome, again.outcome), (CrawlOutcome::Crawled, CrawlOutcome::AlreadyFinished));
        assert_eq!(resumed.summary.unwrap().counts.schemas, 1);
    }
}

#[test]
fn two_addresses_in_a_version_4_store_are_one_workspace() {
    let lake = Lake::empty();
    let schema = [
        include_str!("../../src/store/migrations/0001_history.sql"),
        include_str!("../../src/store/migrations/0002_workspaces.sql"),
        include_str!("../../src/store/migrations/0003_inventory.sql"),
        include_str!("../../src/store/migrations/0004_upgrades.sql"),
        r#"INSERT INTO connections VALUES
               ('plain', 'https://dbc-1.example.com', '2026-01-31 09:00:00+00:00', NULL, 0, '{}', 's1'),
               ('looking', 'https://dbc-1.example.com', '2026-01-31 09:00:00+00:00', NULL, 1, '{}', 's2'),
               ('by-id', 'https://dbc-1.example.com', '2026-01-31 09:00:00+00:00', NULL, 0, '{"workspace_id":"7"}', 's3');
           INSERT INTO estates (id, site, name, crawl) VALUES (1, 'https://dbc-1.example.com', 'plain', '{"number":1}');
           INSERT INTO surroundings VALUES (1, '{"workspace_id":"7"}');
           PRAGMA user_version = 4;"#,
    ];
    rusqlite::Connection::open(lake.root.join("lakeshift.db"))
        .unwrap()
        .execute_batch(&schema.concat())
        .unwrap();

    let service = Service::open(&lake.root, Embedded::default()).unwrap();
    group(&service, &["by-id"], Some("emea")).unwrap();

    assert_eq!(listed(&service), ["plain in emea"]);
    assert_eq!(service.list_workspaces().unwrap().workspaces[0].other_connections, ["looking", "by-id"]);
}
