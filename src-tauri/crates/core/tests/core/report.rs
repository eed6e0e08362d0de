//! The report of a very large estate. A browser and other readers judge real ones in `tests/app` and `tests/interop`.

use chrono::{DateTime, Duration};
use lakeshift_core::dashboard::*;
use lakeshift_core::inventory::ObjectKind;

const OBJECTS: u64 = 100_000;

fn tally(verified: u64) -> Tally {
    let amount = |objects| Amount { objects, bytes: objects * 1000, unknown_sizes: 0 };
    let (done, pending) = (amount(verified), amount(OBJECTS - verified - 1));
    Tally {
        total: amount(OBJECTS),
        upgraded: done,
        verified: done,
        pending,
        failed: amount(1),
        ..Tally::default()
    }
}

fn row(number: u64) -> ObjectRow {
    let (name, has_failed) = (format!("s.t{number}"), number == OBJECTS);
    let failure =
        Failure { message: "å".repeat(1_000_000 * usize::from(has_failed)), remedy: String::new() };
    ObjectRow {
        connection: "prod".into(),
        id: format!("table:{name}"),
        kind: ObjectKind::Table,
        name,
        is_in_inventory: true,
        stage: if has_failed { Stage::Failed } else { Stage::Pending },
        stage_label: String::new(),
        is_migrated: false,
        target: None,
        owner: None,
        format: None,
        route_label: String::new(),
        bytes: None,
        failures: has_failed.then_some(failure).into_iter().collect(),
        grants: Vec::new(),
    }
}

fn large() -> Report {
    let slice =
        |number| Slice { key: format!("s{number}"), label: format!("s{number}"), progress: tally(number) };
    let moment = |day: u16| Moment {
        at: DateTime::UNIX_EPOCH + Duration::days(day.into()),
        event: format!("Run {day}"),
        progress: tally(day.into()),
    };
    let schemas = Breakdown {
        dimension: Dimension::Schema,
        label: "Schema".into(),
        slices: (0..5000).map(slice).collect(),
    };
    let dashboard = Dashboard {
        health: Default::default(),
        title: "prod".into(),
        made_at: DateTime::UNIX_EPOCH,
        is_live: false,
        workspaces: Vec::new(),
        progress: tally(0),
        next_steps: Vec::new(),
        obstacles: Vec::new(),
        breakdowns: vec![schemas],
        timeline: (1..=400).map(moment).collect(),
        left_to_copy: Amount::default(),
        copied: Amount::default(),
        drifted: 0,
        lacking_access: 0,
        grants: Vec::new(),
        unknown_grants: 0,
        conversions: Vec::new(),
        shared: SharedCount::default(),
    };
    let rows = (1..=OBJECTS).map(row).collect();
    let objects = RowPage { matches: tally(0).total, labels: Default::default(), rows };
    Report { dashboard, filter: ObjectFilter::default(), objects, conversions: Vec::new() }
}

fn written(report: &Report, format: ReportFormat) -> String {
    let mut file = Vec::new();
    report.write(format, &mut file).unwrap();
    String::from_utf8(file).unwrap()
}

#[test]
fn the_page_stays_small_says_what_it_leaves_out_and_keeps_the_failures() {
    let report = large();

    let page = written(&report, ReportFormat::Html);

    assert!(page.len() < 1_000_000, "{}", page.len());
    for words in [
        "The first 1,000 of 100,000 rows are shown. The CSV report has them all.",
        "The first 25 of 5,000 schemas are shown.",
        "10 of 400 moments",
        ">Run 1<",
        ">Run 400<",
        ">s.t100000<",
    ] {
        assert!(page.contains(words), "{words}");
    }
    assert!(!page.contains("filtered"));
    assert_eq!(written(&report, ReportFormat::Csv).lines().count() as u64, OBJECTS + 1);
}

#[test]
fn the_page_names_its_filter() {
    let mut report = large();
    report.filter = ObjectFilter { stages: vec![Stage::Blocked, Stage::Failed], ..ObjectFilter::default() };
    report.objects.labels.insert(Dimension::Owner, "Owner: <growth>".into());

    let page = written(&report, ReportFormat::Html);

    for words in
        ["filtered, and the figures above are not", "Stage: Blocked or Failed", "Owner: &lt;growth&gt;"]
    {
        assert!(page.contains(words), "{words}");
    }
}
