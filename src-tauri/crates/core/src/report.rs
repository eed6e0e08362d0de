//! A plan as lines of text: what the terminal shows, and what a saved plan carries for its approver.

use crate::assessment::Route;
use crate::text::{bytes, count, printable};
use crate::upgrade::{AccessChange, AccessEffect, UpgradeFacts};
use crate::{ErrorCode, FindingKind, Impact, OperationKind, Plan, Task, Verdict};

pub fn lines(plan: &Plan) -> Vec<String> {
    let verb = match plan.kind {
        OperationKind::Convert if plan.is_refresh() => "refresh",
        OperationKind::Convert => "convert",
        OperationKind::Undo => "restore",
        OperationKind::Cleanup => "clean up",
        OperationKind::Retry => "retry",
        OperationKind::Upgrade => "upgrade",
        OperationKind::Verify => "verify",
        OperationKind::Revert => "revert",
        OperationKind::Move => "move",
        OperationKind::Alias => "alias",
        OperationKind::Maintain => "maintain",
        OperationKind::Register => "register",
    };
    let mut lines = Vec::new();
    if let Some(site) =
        plan.tasks.first().and_then(|task| task.site.as_ref()).filter(|_| plan.kind.is_of_catalogs())
    {
        lines.extend([format!("In {}", site.workspace()), String::new()]);
    }
    for task in &plan.tasks {
        describe_task(task, &mut lines);
        lines.push(String::new());
    }
    if !plan.remarks.is_empty() {
        lines.extend(plan.remarks.iter().cloned().chain([String::new()]));
    }
    let (containers, objects): (Vec<_>, Vec<_>) = plan.tasks.iter().partition(|task| task.is_of_container());
    if !containers.is_empty() {
        lines.push(format!("Locations, catalogs and schemas: {}", tally(&containers, "change")));
    }
    if !objects.is_empty() || containers.is_empty() {
        lines.push(tally(&objects, verb));
    }
    lines.iter().map(|line| printable(line)).collect()
}

/// What a reader of a long plan must not miss: the refusals, the losses, and who gains or loses access.
pub fn recap(plan: &Plan) -> Vec<String> {
    let mut lines = Vec::new();
    for task in &plan.tasks {
        let mut add = |text: String| lines.push(printable(&format!("  {}: {text}", task.name)));
        if let Verdict::Refused { problem } | Verdict::Failed { problem } = &task.verdict {
            add(format!("Left out. {problem}"));
        } else if task.is_ready() {
            task.findings_of(FindingKind::Loss).for_each(|loss| add(format!("Lost. {loss}")));
            for AccessChange { effect, principal, privilege, .. } in
                task.upgrade.iter().flat_map(|facts| &facts.access)
            {
                match effect {
                    AccessEffect::Gained | AccessEffect::Added => {
                        add(format!("{principal} gains {privilege}."))
                    }
                    AccessEffect::Lost => add(format!("{principal} loses {privilege}.")),
                    AccessEffect::Kept => {}
                }
            }
        }
    }
    lines
}

fn tally(tasks: &[&Task], verb: &str) -> String {
    let with = |test: fn(&Verdict) -> bool| tasks.iter().filter(|task| test(&task.verdict)).count();
    format!(
        "{} to {verb}, {} with nothing to do, {} refused, {} unreadable",
        with(|verdict| matches!(verdict, Verdict::Ready)),
        with(|verdict| matches!(verdict, Verdict::Already { .. })),
        with(|verdict| matches!(verdict, Verdict::Refused { .. })),
        with(|verdict| matches!(verdict, Verdict::Failed { .. })),
    )
}

fn describe_task(task: &Task, lines: &mut Vec<String>) {
    let mark = match task.verdict {
        Verdict::Ready => '+',
        Verdict::Already { .. } => '=',
        Verdict::Refused { .. } | Verdict::Failed { .. } => '!',
    };
    let route = match (task.source_format, task.destination_format) {
        (Some(from), Some(to)) => format!("  {from} -> {to}"),
        (Some(format), None) => format!("  {format}"),
        (None, Some(format)) if task.is_ready() && task.upgrade.is_none() => format!("  {format}"),
        (None, _) => String::new(),
    };
    let strategy = task.strategy.map(|strategy| format!(" ({strategy})")).unwrap_or_default();
    let facts = task.upgrade.as_deref();
    let target = facts
        .filter(|facts| !facts.target.is_empty() && facts.target != task.fqn)
        .map(|facts| format!(" -> {}", facts.target));
    let action = facts
        .filter(|facts| !facts.action.is_empty())
        .map(|facts| format!(" ({}: {})", facts.kind.word(), facts.action.to_lowercase()));
    lines.push(format!(
        "{mark} {}{route}{strategy}{}{}",
        task.fqn,
        target.unwrap_or_default(),
        action.unwrap_or_default()
    ));

    let mut add = |label: &str, text: &str| lines.push(format!("    {label:<11} {text}"));
    if let Some(site) = task.site.as_ref().filter(|_| facts.is_none()) {
        add("Workspace", &site.workspace());
    }
    match &task.verdict {
        Verdict::Ready => {}
        Verdict::Already { reason } => add("Skipped", reason),
        // The losses themselves follow below.
        Verdict::Refused { problem } if problem.code == ErrorCode::LossNotAccepted => {
            add("Refused", &format!("Something would be lost. {}", problem.next_step));
        }
        Verdict::Refused { problem } => add("Refused", &problem.to_string()),
        Verdict::Failed { problem } => add("Failed", &problem.to_string()),
    }
    if let Some(impact) = &task.impact {
        describe_impact(impact, &mut add);
    }
    facts.into_iter().for_each(|facts| describe_facts(facts, &mut add));
    for (kind, label) in [
        (FindingKind::Loss, "Lost"),
        (FindingKind::Readers, "Readers"),
        (FindingKind::Warning, "Warning"),
        (FindingKind::Note, "Note"),
    ] {
        task.findings_of(kind).for_each(|message| add(label, message));
    }
    for (index, path) in task.maintenance.iter().flat_map(|facts| &facts.to_delete).enumerate() {
        add(if index == 0 { "Deletes" } else { "" }, path);
    }
    for (index, step) in task.steps.iter().enumerate() {
        add(if index == 0 { "Steps" } else { "" }, &format!("{}. {}", index + 1, step.label));
        step.sql.iter().flat_map(|sql| sql.split('\n')).for_each(|line| add("", &format!("     {line}")));
    }
    if !task.way_back.is_empty() {
        add("Undo", &task.way_back);
    }
}

fn describe_facts(facts: &UpgradeFacts, add: &mut impl FnMut(&str, &str)) {
    if facts.route.is_some_and(Route::copies_data) {
        add("To copy", &facts.bytes_to_copy.map_or("unknown".into(), bytes));
    }
    // The steps show the SQL as it will be, and each grant that is kept.
    for (index, line) in facts.sql_before.iter().flat_map(|sql| sql.lines()).enumerate() {
        add(if index == 0 { "SQL before" } else { "" }, line);
    }
    for AccessChange { effect, principal, privilege, reason } in &facts.access {
        match effect {
            AccessEffect::Gained | AccessEffect::Added => {
                add("Gains", &format!("{principal}: {privilege}. {reason}"))
            }
            AccessEffect::Lost => add("Loses", &format!("{principal}: {privilege}. {reason}")),
            AccessEffect::Kept => {}
        }
    }
}

fn describe_impact(impact: &Impact, add: &mut impl FnMut(&str, &str)) {
    let Impact { files_kept, files_moved, files_rewritten, .. } = impact;
    let size = format!("{}, {}", count(impact.rows, "row"), bytes(impact.bytes));
    add(
        "Data",
        &format!("{size}; files: {files_kept} kept, {files_moved} moved, {files_rewritten} rewritten"),
    );
    if !impact.partitions.is_empty() {
        let columns: Vec<String> =
            impact.partitions.iter().map(|column| format!("{}:{}", column.name, column.data_type)).collect();
        let origin = if impact.inferred_partitions.is_empty() {
            ""
        } else {
            " (from folder names; correct with --partition NAME:TYPE)"
        };
        add("Partitions", &format!("{}{origin}", columns.join(", ")));
    }
    for (index, (key, value)) in impact.writer_options.iter().enumerate() {
        add(if index == 0 { "Write with" } else { "" }, &format!("{key}={value}"));
    }
    for group in &impact.rewrites {
        add("Rewrite", &format!("{}, {}: {}", count(group.files, "file"), bytes(group.bytes), group.reason));
        let shown = &group.paths[..group.paths.len().min(3)];
        let more = if group.files > shown.len() as u64 { ", ..." } else { "" };
        add("", &format!("{}{more}", shown.join(", ")));
    }
}
