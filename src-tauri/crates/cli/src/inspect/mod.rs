//! `inspect`, `health`, `maintain` and `advise`.

mod args;
mod health;
mod table;

use std::sync::Arc;

pub use args::InspectCommand;
use args::{AdviseArgs, FailOn, HealthArgs, InspectArgs, MaintainArgs};
use lakeshift_core::Problem;
use lakeshift_core::inspect::{
    AdviceRequest, InspectRequest, Inspection, MaintenanceAction, MaintenanceRequest, RowSample, ScanRequest,
    Severity, advise, terms_in,
};
use lakeshift_core::text::printable;
use lakeshift_service::Service;
use serde::Serialize;

use crate::change::carry_out;
use crate::output::Output;
use crate::progress::while_spinning;

const PRINTED: u32 = 10;

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    inspection: &'a Inspection,
    sample: Option<&'a RowSample>,
}

pub fn run(
    service: &Arc<Service>,
    output: Output,
    connection: Option<String>,
    command: InspectCommand,
) -> Result<bool, Problem> {
    match command {
        InspectCommand::Inspect(args) => inspect(service, output, connection, args).map(|()| true),
        InspectCommand::Health(args) => scan(service, output, connection, args),
        InspectCommand::Maintain(args) => maintain(service, output, connection, args),
        InspectCommand::Advise(args) => recommend(service, output, connection, args).map(|()| true),
    }
}

fn inspect(
    service: &Service,
    output: Output,
    connection: Option<String>,
    args: InspectArgs,
) -> Result<(), Problem> {
    let limit = args.limit.or((!output.json).then_some(PRINTED));
    let request = InspectRequest {
        table: args.table.clone(),
        connection,
        workspace: None,
        version: args.version.clone(),
        format: args.format.map(Into::into),
        iceberg_metadata: args.iceberg_metadata.clone(),
        measure: Some(args.measure),
        list_limit: limit,
    };
    let (mut inspection, sample) = while_spinning("Reading", || {
        Ok::<_, Problem>((
            service.inspect(&request)?,
            args.rows.map(|rows| service.sample_rows(&request, rows)).transpose()?,
        ))
    })?;
    let versions = inspection.timeline.len();
    inspection.timeline.truncate(limit.map_or(versions, |limit| limit as usize));
    let document = Document { inspection: &inspection, sample: sample.as_ref() };
    output.result(&document, || table::text(&inspection, versions, sample.as_ref(), &args));
    Ok(())
}

fn scan(
    service: &Service,
    output: Output,
    connection: Option<String>,
    args: HealthArgs,
) -> Result<bool, Problem> {
    let request = ScanRequest { connection, place: args.place, tables: Vec::new() };
    let scan = while_spinning("Checking", || service.scan_health(&request, &|_| ()))?;
    output.result(&scan, || health::ranking(&scan));
    let fails = |severity| match args.fail_on {
        Some(FailOn::Danger) => severity == Severity::Danger,
        stated => stated.is_some(),
    };
    Ok(scan.tally.unreadable == 0 && !scan.tally.findings.iter().any(|found| fails(found.severity)))
}

fn maintain(
    service: &Arc<Service>,
    output: Output,
    connection: Option<String>,
    args: MaintainArgs,
) -> Result<bool, Problem> {
    let action = match (args.optimize, args.purge, args.vacuum) {
        (true, ..) => MaintenanceAction::Optimize,
        (_, true, _) => MaintenanceAction::Purge,
        (.., true) => MaintenanceAction::Vacuum,
        _ => MaintenanceAction::SetRetention,
    };
    let MaintainArgs { tables, retain_hours, accept_short_retention, run, .. } = args;
    let request = MaintenanceRequest { connection, tables, action, retain_hours, accept_short_retention };
    carry_out(service, output, run, || service.plan_maintenance(&request))
}

fn recommend(
    service: &Service,
    output: Output,
    connection: Option<String>,
    args: AdviseArgs,
) -> Result<(), Problem> {
    let request =
        InspectRequest { table: args.table, connection, list_limit: Some(0), ..InspectRequest::default() };
    let table = while_spinning("Reading", || service.inspect(&request))?;
    let advice = advise(&AdviceRequest {
        source: table.format,
        is_uniform: table.uniform,
        is_on_databricks: table.connection.is_some(),
        readers: args.read_by,
        writers: args.written_by,
        has_frequent_upserts: args.upserts,
        has_incremental_consumers: args.incremental,
        needs_physical_iceberg: args.needs_physical_iceberg,
    })?;
    output.result(&advice, || {
        let mut facts = Facts::default();
        advice.not_in_place.iter().chain(&advice.reasons).for_each(|text| facts.add("Why", text));
        advice
            .strategy
            .iter()
            .zip(&advice.cost)
            .for_each(|(strategy, cost)| facts.add("Cost", &format!("{cost} ({strategy})")));
        advice.cautions.iter().for_each(|text| facts.add("Caution", text));
        if let Some(to) = advice.to {
            let flags = [
                (advice.iceberg_physical, " --iceberg-physical"),
                (advice.needs_record_key, " --record-key COLUMN"),
            ];
            let flags: String =
                flags.into_iter().filter(|(is_needed, _)| *is_needed).map(|(_, flag)| flag).collect();
            let (table, to) = (lakeshift_core::text::shell_word(&table.fqn), to.to_string().to_lowercase());
            facts.add("Next", &format!("lakeshift convert {table} --to {to}{flags} --dry-run"));
        }
        with_terms(format!("{}\n{}", advice.headline, facts.0))
    });
    Ok(())
}

/// Labelled lines.
#[derive(Default)]
struct Facts(String);

impl Facts {
    fn add(&mut self, label: &str, text: &str) {
        self.0 += &format!("  {label:<11} {}\n", printable(text));
    }

    /// Only here is a line break Lakeshift's own.
    fn add_statement(&mut self, label: &str, statement: &str) {
        for (index, line) in statement.split('\n').enumerate() {
            self.add(if index == 0 { label } else { "" }, line);
        }
    }
}

fn with_terms(text: String) -> String {
    let lines =
        terms_in(&text).into_iter().map(|term| format!("  {}: {}\n", term.spellings[0], term.explanation));
    match lines.collect::<String>() {
        terms if terms.is_empty() => text,
        terms => format!("{}\n\nTerms\n{terms}", text.trim_end()),
    }
}
