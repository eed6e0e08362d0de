//! `lakeshift status`.

use lakeshift_core::Problem;
use lakeshift_core::account::WorkspaceScope;
use lakeshift_core::dashboard::{Amount, Dashboard, Obstacle, WorkspaceProgress};
use lakeshift_core::text::{bytes, count, number, printable, shell_word};
use lakeshift_core::upgrade::{ObjectCounts, UpgradeStatus};
use lakeshift_service::Service;
use serde::Serialize;

use crate::output::{Output, cell, table};

/// More would not be read, and `status --json` has them all.
const NAMES_IN_OFFER: usize = 20;
const OBSTACLES_SHOWN: usize = 5;

#[derive(Serialize)]
struct Summary {
    #[serde(flatten)]
    status: UpgradeStatus,
    dashboard: Dashboard,
}

pub fn print(service: &Service, output: Output, scope: &WorkspaceScope) -> Result<bool, Problem> {
    let summary = Summary { status: service.upgrade_status_of(scope)?, dashboard: service.dashboard(scope)? };
    let Summary { status, dashboard } = &summary;
    output.result(&summary, || {
        let steps =
            dashboard.next_steps.iter().map(|step| printable(&format!("  {}. {}", step.title, step.detail)));
        let offer = conversion_offer(status).filter(|_| matches!(scope, WorkspaceScope::Workspace { .. }));
        let sections = [
            counts(status).into_iter().chain(sizes(dashboard)).collect(),
            workspaces(&dashboard.workspaces),
            titled("In the way:", obstacles(&dashboard.obstacles)),
            titled("Next:", steps.collect()),
            Vec::from_iter(offer),
        ];
        Vec::from_iter(sections.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n")))
            .join("\n\n")
    });
    Ok(true)
}

fn titled(title: &str, lines: Vec<String>) -> Vec<String> {
    (!lines.is_empty()).then(|| title.into()).into_iter().chain(lines).collect()
}

fn counts(status: &UpgradeStatus) -> Vec<String> {
    let ObjectCounts { total, upgraded, failed, blocked, skipped, pending } = status.objects;
    let parts = [
        (upgraded, "upgraded"),
        (failed, "failed"),
        (blocked, "blocked"),
        (skipped, "skipped"),
        (pending, "pending"),
    ];
    let parts = parts.map(|(objects, state)| format!("{} {state}", number(objects)));
    let details = [
        (upgraded, status.verified, "verified (lakeshift verify)"),
        (status.drifted, status.drifted, "drifted (lakeshift upgrade --sync-again)"),
        (
            status.lacking_access,
            status.lacking_access,
            "without a grant, owner or marker (lakeshift upgrade)",
        ),
    ];
    let details = details.into_iter().filter(|(relevant, ..)| *relevant > 0);
    let details = details.map(|(_, objects, state)| format!("Of the upgraded, {} {state}.", number(objects)));
    [format!("{}: {}.", count(total, "object"), parts.join(", "))].into_iter().chain(details).collect()
}

fn sizes(Dashboard { progress, left_to_copy, .. }: &Dashboard) -> Vec<String> {
    let size = |amount: &Amount| match amount.unknown_sizes {
        0 => bytes(amount.bytes),
        unknown => {
            format!("{}, not counting {} of unknown size", bytes(amount.bytes), count(unknown, "table"))
        }
    };
    vec![
        format!("Upgraded: {} of {}.", bytes(progress.upgraded.bytes), size(&progress.total)),
        format!("Still to copy: {}.", size(left_to_copy)),
    ]
}

fn workspaces(all: &[WorkspaceProgress]) -> Vec<String> {
    let crawled = |one: &WorkspaceProgress| {
        one.crawled_at.map_or("never".into(), |at| at.format("%Y-%m-%d %H:%M UTC").to_string())
    };
    if let [only] = all {
        return vec![format!("Crawled: {}.", crawled(only))];
    }
    let row = |one: &WorkspaceProgress| {
        let tally = one.progress;
        let figures =
            [tally.total, tally.upgraded, tally.failed, tally.blocked, tally.skipped, tally.pending];
        let figures = figures.map(|amount| cell(number(amount.objects)));
        [cell(&one.connection)].into_iter().chain(figures).chain([cell(crawled(one))]).collect()
    };
    let headings =
        ["Workspace", ">Objects", ">Upgraded", ">Failed", ">Blocked", ">Skipped", ">Pending", "Crawled"];
    vec![table(&headings, all.iter().map(row))]
}

fn obstacles(all: &[Obstacle]) -> Vec<String> {
    let line = |one: &Obstacle| {
        let behind = if one.dependants > 0 {
            format!(" ({} included)", count(one.dependants, "dependant"))
        } else {
            String::new()
        };
        printable(&format!(
            "  {}: {}{behind}. {}",
            one.label,
            count(one.holds_back.objects, "object"),
            one.remedy
        ))
    };
    let more = all.len().checked_sub(OBSTACLES_SHOWN).filter(|more| *more > 0);
    let more = more.map(|more| format!("  And {} (lakeshift report).", count(more as u64, "more cause")));
    all.iter().take(OBSTACLES_SHOWN).map(line).chain(more).collect()
}

pub fn conversion_offer(status: &UpgradeStatus) -> Option<String> {
    let tables: Vec<_> = status.not_delta.iter().filter(|table| table.converts_from.is_some()).collect();
    let names: Vec<_> = tables.iter().take(NAMES_IN_OFFER).map(|table| shell_word(&table.table)).collect();
    let which =
        if names.len() < tables.len() { format!("the first {NAMES_IN_OFFER}") } else { "them".into() };
    let offer = format!(
        "Upgraded and still Parquet: {}. To convert {which}: lakeshift convert --to delta {}",
        count(tables.len() as u64, "table"),
        names.join(" ")
    );
    (!tables.is_empty()).then(|| printable(&offer))
}
