//! Findings as text.

use comfy_table::Color;
use lakeshift_core::inspect::{Cure, HealthFinding, HealthScan, Inspection, Severity, TableHealth};
use lakeshift_core::text::{bytes, count, number, shell_word, some_of};

use super::{Facts, with_terms};
use crate::output::{cell, optional_cell, table};

pub fn findings(inspection: &Inspection) -> String {
    let mut text: String = inspection.health.iter().map(|found| finding(found, &inspection.fqn)).collect();
    if text.is_empty() {
        text += "  Nothing was found.\n";
    }
    let mut gaps = Facts::default();
    inspection.gaps.iter().for_each(|gap| gaps.add("Not known", gap));
    text + &gaps.0
}

fn finding(finding: &HealthFinding, fqn: &str) -> String {
    let (mut facts, table) = (Facts::default(), shell_word(fqn));
    facts.add(finding.severity.label(), &format!("{}. {}", finding.title, finding.summary));
    if !finding.examples.is_empty() {
        facts.add("", &some_of(&finding.examples[..finding.examples.len().min(3)]));
    }
    facts.add("Why", &finding.why);
    facts.add("Remedy", &finding.remedy);
    for cure in &finding.cures {
        let command = match cure {
            Cure::ConvertCompacting => format!("convert {table} --to FORMAT --compact"),
            Cure::ConvertRewriting => format!("convert {table} --to FORMAT --rewrite"),
            Cure::Refresh => format!("refresh {table}"),
            Cure::Resume => "resume".into(),
            Cure::Maintain { action } => format!("maintain {table} --{}", action.key().replace('_', "-")),
        };
        facts.add("Here", &format!("lakeshift {command}"));
    }
    finding.statement.iter().for_each(|statement| facts.add_statement("In Spark", statement));
    finding.cautions.iter().for_each(|caution| facts.add("Caution", caution));
    facts.0 + "\n"
}

pub fn ranking(HealthScan { tables, tally, .. }: &HealthScan) -> String {
    if tables.is_empty() {
        return "No table was found there.".into();
    }
    let row = |health: &TableHealth| {
        let state = match (health.severity(), &health.problem) {
            (_, Some(_)) => cell("unreadable").fg(Color::Red),
            (Some(Severity::Danger), _) => cell("danger").fg(Color::Red),
            (Some(Severity::Warning), _) => cell("warning").fg(Color::Yellow),
            (None, _) => cell("healthy").fg(Color::Green),
        };
        let titles =
            || Vec::from_iter(health.findings.iter().map(|finding| finding.title.as_str())).join("; ");
        let found = health.problem.as_ref().map_or_else(titles, |problem| problem.message.clone());
        let (files, size) = (optional_cell(health.files.map(number)), optional_cell(health.bytes.map(bytes)));
        vec![cell(&health.name), optional_cell(health.format), files, size, state, cell(found)]
    };
    with_terms(format!(
        "{}\n\n{}: {} in danger, {} with warnings, {} unreadable, {} healthy. `lakeshift inspect TABLE` gives the details.",
        table(&["TABLE", "FORMAT", ">FILES", ">SIZE", "HEALTH", "FINDINGS"], tables.iter().map(row)),
        count(tally.checked, "table"),
        tally.in_danger,
        tally.with_warnings,
        tally.unreadable,
        tally.healthy
    ))
}
