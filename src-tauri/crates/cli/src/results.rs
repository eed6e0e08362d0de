//! An operation's result, for scripts and for people.

use comfy_table::{Cell, Color};
use lakeshift_core::text::{count, number, printable};
use lakeshift_core::{
    EngineStatement, FindingKind, Operation, OperationKind, Outcome, Run, RunDetail, Status, StepState,
};
use serde_json::{Value, json};

use crate::output::{Output, cell, optional_cell, table, words};

pub fn print(output: Output, operation: &Operation) {
    output.result(&document(Some(&operation.operation_id), operation.kind, &operation.runs), || {
        text(operation)
    });
}

/// The same document with no results, so that scripts need no special case.
pub fn print_nothing(output: Output, kind: OperationKind, reason: &str) {
    output.result(&document(None, kind, &[]), || reason.into());
}

pub fn document(operation_id: Option<&str>, kind: OperationKind, runs: &[RunDetail]) -> Value {
    let with = |status: Status| runs.iter().filter(|detail| detail.run.status == status).count();
    json!({
        "operation_id": operation_id,
        "total": runs.len(),
        words(kind.success().status()): with(kind.success().status()),
        "failed": with(Status::Failed),
        "skipped": with(Status::Skipped),
        "results": runs.iter().map(result).collect::<Vec<_>>(),
    })
}

pub fn result(RunDetail { run, task, steps }: &RunDetail) -> Value {
    let warnings = task
        .findings
        .iter()
        .filter(|finding| finding.kind != FindingKind::Note)
        .map(|finding| &finding.message)
        .chain(&run.unapplied);
    let mut result = json!(run);
    result["steps"] = json!(steps);
    result["warnings"] = json!(warnings.collect::<Vec<_>>());
    result["findings"] = json!(task.findings);
    result["impact"] = json!(task.impact);
    result["way_back"] = json!(task.way_back);
    if let Some(impact) = task.impact.as_ref().filter(|impact| !impact.writer_options.is_empty()) {
        result["writer_options"] = json!(impact.writer_options);
    }
    if let Some(facts) = &task.upgrade {
        result["object"] = json!(facts);
    }
    result
}

fn text(operation: &Operation) -> String {
    let runs = || operation.runs.iter().map(|detail| &detail.run);
    let row = |RunDetail { run, task, .. }: &RunDetail| {
        let verified = run.verification.as_ref().map(|checked| {
            let summed = match checked.rows_checksummed {
                0 => String::new(),
                rows => format!(", {} checksummed", number(rows)),
            };
            let files =
                checked.files.map(|files| format!(" in {}", count(files, "file"))).unwrap_or_default();
            if checked.is_definition_only {
                "its definition".into()
            } else {
                format!("{}{files}{summed}", count(checked.rows, "row"))
            }
        });
        let [place, way] = match &task.upgrade {
            Some(facts) => [
                optional_cell(Some(&facts.target).filter(|target| **target != run.name)),
                cell(&facts.action),
            ],
            None => [route_cell(run), optional_cell(run.strategy_used)],
        };
        vec![
            cell(&run.name),
            place,
            way,
            outcome_cell(run),
            duration_cell(run.duration_ms),
            optional_cell(verified),
        ]
    };
    let [name, place, way] = if operation.kind.is_of_catalogs() {
        ["OBJECT", "TARGET", "ACTION"]
    } else {
        ["TABLE", "FORMAT", "STRATEGY"]
    };
    let mut lines = vec![
        table(&[name, place, way, "RESULT", ">TIME", "VERIFIED"], operation.runs.iter().map(row)),
        String::new(),
    ];
    for run in runs() {
        let location = run.verification.as_ref().and_then(|checked| checked.metadata_location.as_ref());
        let remark =
            run.error.clone().or(location.map(|location| format!("Iceberg metadata is at {location}")));
        lines.extend(remark.map(|remark| printable(&format!("{}: {remark}", run.name))));
        lines.extend(
            run.unapplied
                .iter()
                .filter(|_| run.error.is_none())
                .map(|warning| printable(&format!("{}: warning: {warning}", run.name))),
        );
    }
    for RunDetail { run, task, .. } in
        operation.runs.iter().filter(|detail| detail.run.outcome == Outcome::Converted)
    {
        let options = task.impact.iter().flat_map(|impact| &impact.writer_options);
        let options: Vec<_> = options.map(|(key, value)| printable(&format!("    {key}={value}"))).collect();
        lines.extend(
            (!options.is_empty())
                .then(|| printable(&format!("{}: write to it with these options:", run.name))),
        );
        lines.extend(options);
    }
    // The statements of many tables would bury the results; the JSON has them all.
    if let [RunDetail { run, .. }] = operation.runs.as_slice() {
        for EngineStatement { engine, statement, note } in &run.register_with {
            lines.extend(
                [format!("To register it in {engine}. {note}"), format!("    {statement}")]
                    .map(|line| printable(&line)),
            );
        }
    }
    let (containers, objects): (Vec<_>, Vec<_>) =
        operation.runs.iter().partition(|detail| detail.task.is_of_container());
    if !containers.is_empty() && !objects.is_empty() {
        lines.push(format!("Locations, catalogs and schemas: {}.", tally(&containers)));
    }
    let counted = if objects.is_empty() { &containers } else { &objects };
    lines.push(format!("Operation {}: {}.", printable(&operation.operation_id), tally(counted)));
    if runs().any(|run| run.is_audit_queued) {
        lines.push("The audit table was not reached, and its rows are queued. To send them: lakeshift history --refresh".into());
    }
    if runs().any(|run| run.can_retry) {
        lines
            .push(format!("To apply what is missing: lakeshift retry {}", short_id(&operation.operation_id)));
    }
    if runs().any(|run| run.can_undo) {
        lines.push(format!("To go back: lakeshift undo {}", short_id(&operation.operation_id)));
    }
    lines.join("\n")
}

fn tally(runs: &[&RunDetail]) -> String {
    let part = |outcome: Outcome| {
        let times = runs.iter().filter(|detail| detail.run.outcome == outcome).count();
        (times > 0).then(|| format!("{times} {}", outcome_words(outcome)))
    };
    Vec::from_iter(Outcome::ALL.into_iter().filter_map(part)).join(", ")
}

pub fn steps_text(RunDetail { run, steps, .. }: &RunDetail) -> String {
    let mut lines = vec![format!(
        "{} ({}, operation {})",
        run.fqn,
        outcome_words(run.outcome),
        short_id(&run.operation_id)
    )];
    for (index, step) in steps.iter().enumerate() {
        let state = if step.state == StepState::NotRun { "-".into() } else { words(step.state) };
        lines.push(format!("    {state:<12}{}. {}", index + 1, step.label));
        lines.extend(step.sql.iter().flat_map(|sql| sql.split('\n')).map(|line| format!("{:21}{line}", "")));
    }
    lines.extend(run.error.iter().chain(&run.unapplied).map(|error| format!("    {error}")));
    lines.iter().map(|line| printable(line) + "\n").collect()
}

pub fn short_id(operation_id: &str) -> String {
    printable(&operation_id.chars().take(8).collect::<String>())
}

pub fn route_cell(run: &Run) -> Cell {
    optional_cell(
        run.source_format
            .map(|from| run.destination_format.map_or(from.to_string(), |to| format!("{from} -> {to}"))),
    )
}

pub fn outcome_cell(run: &Run) -> Cell {
    cell(outcome_words(run.outcome)).fg(match run.status {
        Status::Failed => Color::Red,
        Status::Running => Color::Blue,
        Status::Skipped if run.outcome.is_success() => Color::Reset,
        Status::Skipped => Color::Yellow,
        _ => Color::Green,
    })
}

fn outcome_words(outcome: Outcome) -> String {
    if outcome == Outcome::Already { "already so".into() } else { words(outcome) }
}

fn duration_cell(milliseconds: u64) -> Cell {
    cell(if milliseconds < 1000 {
        format!("{milliseconds} ms")
    } else {
        format!("{:.1} s", milliseconds as f64 / 1000.0)
    })
}
