//! What runs and crawls say in the log: names, steps, outcomes and problems, and no statement.

use std::collections::BTreeMap;

use lakeshift_core::inventory::CrawlSummary;
use lakeshift_core::{Operation, Problem, RunDetail, RunEvent};
use log::{Level, info, log, warn};
use serde::Serialize;
use serde_json::json;

pub fn run_event(runs: &[RunDetail], event: &RunEvent) {
    let subject = |task: &usize| runs.get(*task).map_or("", |detail| detail.run.fqn.as_str());
    match event {
        RunEvent::Started { operation_id } => {
            let Some(RunDetail { run, .. }) = runs.first() else { return };
            let how = if run.dry_run { ", dry run" } else { "" };
            let verb = if runs.iter().any(|detail| detail.run.can_resume) { "resumes" } else { "begins" };
            info!("Operation {operation_id} {verb}: {}{how}, tasks: {}", word(run.kind), runs.len());
        }
        RunEvent::StepStarted { task, step, label } => info!("{}: step {}: {label}", subject(task), step + 1),
        RunEvent::StepProgress { .. } => {}
        RunEvent::RollingBack { task } => warn!("{}: turning back", subject(task)),
        RunEvent::TaskFinished { run, .. } => {
            let level =
                if run.outcome.is_success() && run.unapplied.is_empty() { Level::Info } else { Level::Warn };
            let route =
                run.strategy_used.map(|strategy| format!(" ({})", word(strategy))).unwrap_or_default();
            let causes = run.problem.iter().map(described).chain(run.unapplied.iter().cloned());
            let causes: String = causes.map(|cause| format!("\n{cause}")).collect();
            log!(level, "{}: {}{route} in {} ms{causes}", run.fqn, word(run.outcome), run.duration_ms);
        }
    }
}

pub fn operation_ended(operation: &Operation) {
    let mut outcomes = BTreeMap::<String, usize>::new();
    for detail in &operation.runs {
        *outcomes.entry(word(detail.run.outcome)).or_default() += 1;
    }
    let outcomes: Vec<_> = outcomes.iter().map(|(outcome, count)| format!("{count} {outcome}")).collect();
    info!("Operation {} ended: {}", operation.operation_id, outcomes.join(", "));
}

pub fn crawl_ended(connection: &str, ended: &Result<CrawlSummary, Problem>) {
    match ended {
        Ok(summary) => info!("Crawl of {connection} ended: {}", word(summary.state)),
        Err(problem) => warn!("Crawl of {connection} stopped: {}", described(problem)),
    }
}

pub fn described(problem: &Problem) -> String {
    format!("Problem {}: {}", word(problem.code), problem.message)
}

/// As JSON spells it.
fn word(value: impl Serialize) -> String {
    json!(value).as_str().unwrap_or_default().into()
}
