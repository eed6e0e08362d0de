//! Crawling and editing on the sample, where a test must stop at an exact moment or hold two services.

use lakeshift_core::ErrorCode;
use lakeshift_core::assessment::{InventoryRow, ObjectSelection, Readiness, SkipRequest};
use lakeshift_core::inventory::{CrawlPhase, CrawlRequest, CrawlState, SchemaFilter};
use lakeshift_core::mapping::{CellRange, MappingEdit, MappingQuery};
use lakeshift_service::Service;

use crate::support::Lake;

fn sample() -> (Lake, Service) {
    let lake = Lake::empty();
    let service = lake.service();
    service.create_sample(&lake.root.join("sample")).unwrap();
    (lake, service)
}

fn rows(service: &Service) -> Vec<InventoryRow> {
    service.inventory(None, &Default::default(), 0, usize::MAX).unwrap().rows
}

fn target_of(service: &Service, name: &str) -> String {
    rows(service).into_iter().find(|row| row.name == name).unwrap().target.unwrap()
}

#[test]
fn a_crawl_cancelled_again_and_again_ends_as_an_unbroken_one() {
    let (lake, service) = sample();
    let unbroken = Service::open(&lake.root.join("other"), Default::default()).unwrap();
    unbroken.create_sample(&lake.root.join("sample")).unwrap();
    unbroken.crawl(None, &CrawlRequest::default(), &drop).unwrap();

    let mut attempts = 0;
    while {
        let cancel = |progress: lakeshift_core::inventory::CrawlProgress| {
            if progress.phase != CrawlPhase::Surroundings && progress.done > 0 {
                service.cancel_crawl(None).unwrap();
            }
        };
        let request = CrawlRequest { resume: attempts > 0, ..CrawlRequest::default() };
        service.crawl(None, &request, &cancel).unwrap().state == CrawlState::Unfinished
    } {
        attempts += 1;
        assert!(attempts < 200);
    }

    assert!(attempts > 2);
    assert_eq!(rows(&service), rows(&unbroken));
}

#[test]
fn a_filtered_crawl_neither_invents_changes_nor_erases_other_schemas() {
    let (lake, service) = sample();
    let crawl = |schemas: &[&str], quick| {
        let schemas =
            SchemaFilter { include: schemas.iter().map(ToString::to_string).collect(), exclude: Vec::new() };
        let counts =
            service.crawl(None, &CrawlRequest { schemas, quick, resume: false }, &drop).unwrap().counts;
        (counts.added, counts.removed)
    };
    crawl(&["hr"], false);
    assert_eq!(crawl(&[], false), (0, 0));

    let catalog = rusqlite::Connection::open(lake.root.join("sample/lakeshift-catalog.db")).unwrap();
    catalog.execute("UPDATE objects SET name = 'targets' WHERE name = 'quotas'", []).unwrap();

    assert_eq!([crawl(&[], false), crawl(&["hr"], true)], [(1, 1); 2]);
    let warnings = |id| service.object_detail(None, id).unwrap().row.warnings;
    assert_eq!(warnings("table:hr.leave"), ["Its grants and size are those of an earlier crawl."]);
    assert_eq!(warnings("table:sales.stores"), [""; 0]);
}

#[test]
fn a_running_crawl_is_seen_and_not_doubled_by_another_process() {
    let (lake, service) = sample();
    let (other, seen) = (lake.service(), std::sync::Mutex::new(None));
    let look = |progress: lakeshift_core::inventory::CrawlProgress| {
        if progress.phase == CrawlPhase::Details && progress.done == 0 {
            let page = other.inventory(None, &Default::default(), 0, 0).unwrap();
            let second = other.crawl(None, &CrawlRequest::default(), &drop).unwrap_err();
            *seen.lock().unwrap() = Some((page.crawl.unwrap().state, page.total, second.code));
        }
    };

    service.crawl(None, &CrawlRequest::default(), &look).unwrap();

    assert_eq!(seen.into_inner().unwrap(), Some((CrawlState::Running, 89, ErrorCode::Locked)));
}

#[test]
fn unsaved_edits_outlive_the_process_and_another_ones_skip_and_count_once_saved() {
    let (lake, app) = sample();
    app.crawl(None, &CrawlRequest::default(), &drop).unwrap();
    let query = MappingQuery { search: "sales.returns".into(), ..MappingQuery::default() };
    let edit =
        MappingEdit::Set { range: CellRange { top: 0, left: 3, bottom: 0, right: 3 }, text: "main".into() };
    let view = app.open_mapping(None, &query).unwrap().id;
    app.edit_mapping(None, view, &edit).unwrap();

    let selection = ObjectSelection::Ids { ids: vec!["table:sales.returns".into()] };
    lake.service()
        .skip(None, &SkipRequest { selection, skip: true, write_marker: false, dry_run: false })
        .unwrap();
    assert!(app.mapping_status(None, view).unwrap().is_view_outdated);
    assert_eq!(target_of(&app, "sales.returns"), "sample.sales.returns");

    let restarted = lake.service();
    let view = restarted.open_mapping(None, &query).unwrap();
    assert_eq!(view.summary.unsaved, 1);
    assert_eq!(
        restarted.edit_mapping(None, view.id + 1, &MappingEdit::Save).unwrap_err().code,
        ErrorCode::StalePlan
    );
    restarted.edit_mapping(None, view.id, &MappingEdit::Save).unwrap();

    let row = rows(&app).into_iter().find(|row| row.name == "sales.returns").unwrap();
    assert_eq!((row.status, row.target.as_deref()), (Readiness::Skipped, Some("main.sales.returns")));
}
