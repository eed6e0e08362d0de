//! What to do next, the most pressing first.

use chrono::TimeDelta;

use super::census::Counted;
use super::{Dashboard, Dimension, NextStep, ObjectFilter, Part, Place, Stage};
use crate::inspect::{HealthTally, Severity};
use crate::inventory::CrawlState;
use crate::text::{bytes, count, some_of};

const CRAWL_IS_OLD_AFTER: TimeDelta = TimeDelta::days(7);

pub(super) fn next_steps(dashboard: &Dashboard, parts: &[Part]) -> Vec<NextStep> {
    let in_workspaces = |test: &dyn Fn(&Part) -> bool, verb: &str, detail: &str, place| {
        let names: Vec<_> =
            parts.iter().filter(|part| test(part)).map(|part| part.connection.clone()).collect();
        let (title, connection) = (format!("{verb} {}", some_of(&names)), names.first().cloned());
        connection.is_some().then(|| NextStep {
            title,
            detail: detail.into(),
            place,
            connection,
            filter: None,
        })
    };
    // It leads to the workspace that has the most of them.
    let on_objects = |test: &dyn Fn(Counted) -> bool, (verb, noun): (&str, &str), detail: String, filter| {
        let counts: Vec<_> = parts
            .iter()
            .map(|part| (part.census.objects().filter(|one| test(*one)).count() as u64, &part.connection))
            .collect();
        let (total, most) = (
            counts.iter().map(|(objects, _)| objects).sum(),
            counts.iter().rev().max_by_key(|(objects, _)| *objects)?.1,
        );
        let title = format!("{verb} {}", count(total, noun));
        (total > 0).then(|| NextStep {
            title,
            detail,
            place: Place::Upgrade,
            connection: Some(most.clone()),
            filter: Some(filter),
        })
    };
    let at_stage = |stage: Stage, words, detail| {
        on_objects(
            &|one| one.entry.stage == stage,
            words,
            detail,
            ObjectFilter { stages: vec![stage], ..ObjectFilter::default() },
        )
    };
    let only = |dimension, key: &str| ObjectFilter {
        by: [(dimension, key.to_owned())].into(),
        ..ObjectFilter::default()
    };
    let is_old = |part: &Part| {
        part.crawl.is_some_and(|(state, at)| {
            state == CrawlState::Finished && dashboard.made_at - at > CRAWL_IS_OLD_AFTER
        })
    };
    let shared = (dashboard.shared.unresolved > 0).then(|| NextStep {
        title: format!("Resolve {}", count(dashboard.shared.unresolved, "shared folder")),
        detail: "Their tables are blocked in every workspace until one is the master.".into(),
        place: Place::Shared,
        connection: None,
        filter: None,
    });
    let obstacle = dashboard.obstacles.iter().find(|one| !one.is_failure && one.place != Place::Shared).map(
        |obstacle| NextStep {
            title: format!("Unblock {}: {}", count(obstacle.holds_back.objects, "object"), obstacle.label),
            detail: obstacle.remedy.clone(),
            place: obstacle.place,
            connection: Some(obstacle.connection.clone()),
            filter: Some(only(Dimension::Cause, &obstacle.cause)),
        },
    );
    let steps = [
        in_workspaces(
            &|part| part.is_interrupted,
            "Resume or undo the interrupted run in",
            "Its objects wait until you do.",
            Place::History,
        ),
        in_workspaces(
            &|part| part.has_catalog && part.crawl.is_none(),
            "Crawl",
            "A crawl only reads.",
            Place::Inventory,
        ),
        in_workspaces(
            &|part| part.crawl.is_some_and(|(state, _)| state == CrawlState::Unfinished),
            "Finish the crawl of",
            "Until then, objects may be missing here.",
            Place::Inventory,
        ),
        at_stage(Stage::Failed, ("Retry", "failed object"), "Remove each cause first.".into()),
        shared,
        at_stage(Stage::Pending, ("Upgrade", "pending object"), pending_copies(parts)),
        on_objects(
            &|one| one.entry.has_drifted,
            ("Sync", "drifted object"),
            "Their sources have changed since.".into(),
            only(Dimension::Flag, "drifted"),
        ),
        on_objects(
            &|one| one.entry.lacks_access,
            ("Finish", "upgraded object"),
            "A grant, an owner or a marker could not be applied.".into(),
            only(Dimension::Flag, "lacking"),
        ),
        obstacle,
        at_stage(
            Stage::Unverified,
            ("Verify", "upgraded object"),
            "That compares columns and row counts, and changes nothing.".into(),
        ),
        in_workspaces(&is_old, "Refresh the crawl of", "It is more than a week old.", Place::Inventory),
    ];
    steps.into_iter().flatten().collect()
}

impl Dashboard {
    /// A table in danger comes before any other step.
    pub fn with_health(mut self, health: HealthTally) -> Self {
        let dangers = health.findings.iter().filter(|found| found.severity == Severity::Danger);
        let step = (health.in_danger > 0).then(|| NextStep {
            title: format!("Look at {} in danger", count(health.in_danger, "table")),
            detail: dangers.map(|found| format!("{}.", found.label)).collect::<Vec<_>>().join(" "),
            place: Place::Health,
            connection: None,
            filter: None,
        });
        self.next_steps.splice(..0, step);
        Self { health, ..self }
    }
}

fn pending_copies(parts: &[Part]) -> String {
    let objects = parts.iter().flat_map(|part| part.census.objects());
    let sizes = objects
        .filter(|one| one.entry.stage == Stage::Pending && one.entry.route.copies_data())
        .map(|one| one.entry.bytes);
    let sizes: Vec<_> = sizes.collect();
    let (known, tables) = (
        bytes(sizes.iter().flatten().fold(0, |sum: u64, size| sum.saturating_add(*size))),
        count(sizes.len() as u64, "table"),
    );
    match sizes.iter().flatten().count() {
        _ if sizes.is_empty() => "No data has to be copied.".into(),
        0 => format!("That copies {tables} of unknown size."),
        sized if sized < sizes.len() => format!("That copies at least {known} in {tables}."),
        _ => format!("That copies {known} in {tables}."),
    }
}
