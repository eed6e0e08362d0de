//! The commands that change tables: each shows a plan, asks, and runs it.

pub mod args;

use std::io::{self, Write};
use std::sync::{Arc, OnceLock};

use lakeshift_core::{
    Approval, CatalogName, Confirmation, ConvertOptions, ConvertRequest, ConvertTarget, ErrorCode, Operation,
    OperationKind, Problem, RegisterRequest, Review, RunEvent, RunMode, RunRequest, RunSelection,
    TableFormat, Task, Verdict, report, text,
};
use lakeshift_service::Service;
use serde_json::json;

use self::args::{
    ApplyArgs, CleanupArgs, ConvertArgs, RefreshArgs, RegisterArgs, ResumeArgs, RunArgs, UndoArgs,
};
use crate::output::{Output, ask, can_ask};
use crate::progress::{Bars, while_spinning};
use crate::results;

const TASKS_READ_AT_A_GLANCE: usize = 10;

pub fn convert(
    service: &Arc<Service>,
    output: Output,
    connection: Option<String>,
    args: ConvertArgs,
) -> Result<bool, Problem> {
    if args.register.is_some() && args.tables.len() > 1 {
        return Err(Problem::new(
            ErrorCode::InvalidInput,
            "--register names one table, and several were given",
            "Convert them one at a time.",
        ));
    }
    let options = ConvertOptions {
        register: args.register.map(|name| entry_in(service, connection.as_deref(), name)).transpose()?,
        accept_loss: args.accept_loss,
        iceberg_physical: args.iceberg_physical,
        no_backup: args.no_backup,
        rewrite: args.rewrite,
        compact: args.compact,
        basic: args.basic,
        map_by_id: args.map_by_id,
        widen_types: args.widen_types,
        record_key: args.record_key,
        ordering_field: args.ordering_field,
        refresh: false,
        iceberg_version: args.iceberg_version,
        verify: args.verify.into(),
        partitions: args.partitions,
        time_zone: args.time_zone,
        iceberg_metadata: args.iceberg_metadata,
        location: args.location,
        source_format: None,
    };
    service.check_options(&options)?;
    let targets = args.tables.into_iter().map(|table| ConvertTarget {
        table,
        to: args.to.into(),
        options: options.clone(),
    });
    let request = ConvertRequest { connection, warehouse_id: args.warehouse, targets: targets.collect() };
    carry_out(service, output, args.run, || service.plan_convert(&request))
}

pub fn refresh(
    service: &Arc<Service>,
    output: Output,
    connection: Option<String>,
    args: RefreshArgs,
) -> Result<bool, Problem> {
    let RefreshArgs { tables, no_backup, verify, time_zone, run } = args;
    let options = ConvertOptions {
        refresh: true,
        no_backup,
        verify: verify.into(),
        time_zone,
        ..ConvertOptions::default()
    };
    service.check_options(&options)?;
    // A refresh takes no notice of the format.
    let target = |table| ConvertTarget { table, to: TableFormat::Iceberg, options: options.clone() };
    let request =
        ConvertRequest { connection, warehouse_id: None, targets: tables.into_iter().map(target).collect() };
    carry_out(service, output, run, || service.plan_convert(&request))
}

pub fn register(
    service: &Arc<Service>,
    output: Output,
    connection: Option<String>,
    args: RegisterArgs,
) -> Result<bool, Problem> {
    let RegisterArgs { table, name, format, accept_loss, partitions, iceberg_metadata, run } = args;
    let options = ConvertOptions { accept_loss, partitions, iceberg_metadata, ..ConvertOptions::default() };
    let request = RegisterRequest {
        table,
        entry: entry_in(service, connection.as_deref(), name)?,
        format: format.map(Into::into),
        options,
    };
    carry_out(service, output, run, || service.plan_register(&request))
}

fn entry_in(service: &Service, connection: Option<&str>, name: String) -> Result<CatalogName, Problem> {
    Ok(CatalogName { connection: service.connection(connection)?.name, name })
}

pub fn apply(service: &Arc<Service>, output: Output, args: ApplyArgs) -> Result<bool, Problem> {
    carry_out(service, output, args.run, || service.load_approved_plan(&args.file, args.digest.as_deref()))
}

pub fn undo(service: &Arc<Service>, output: Output, args: UndoArgs) -> Result<bool, Problem> {
    let selection = RunSelection { operation_id: Some(args.operation), tables: args.tables };
    carry_out(service, output, args.run, || service.plan_undo_deleting(&selection, args.delete_managed))
}

pub fn cleanup(service: &Arc<Service>, output: Output, args: CleanupArgs) -> Result<bool, Problem> {
    let selection = RunSelection { operation_id: args.operation, tables: args.tables };
    carry_out(service, output, args.run, || service.plan_cleanup(&selection))
}

pub fn retry(service: &Arc<Service>, output: Output, args: CleanupArgs) -> Result<bool, Problem> {
    let selection = RunSelection { operation_id: args.operation, tables: args.tables };
    carry_out(service, output, args.run, || service.plan_retry(&selection))
}

pub fn resume(service: &Arc<Service>, output: Output, args: ResumeArgs) -> Result<bool, Problem> {
    let Some(operation) = service.operation_to_resume(args.operation.as_deref())? else {
        results::print_nothing(output, OperationKind::Convert, "No operation was interrupted.");
        return Ok(true);
    };
    let interrupted: Vec<_> = operation.runs.iter().filter(|detail| detail.run.can_resume).collect();
    interrupted.iter().for_each(|detail| output.aside(&results::steps_text(detail)));
    if interrupted.is_empty() || args.dry_run {
        results::print(output, &operation);
        return Ok(args.dry_run || operation.is_success());
    }
    if !args.yes {
        refuse_without_terminal()?;
        if !agrees(&format!("Resume operation {}?", operation.operation_id)) {
            return Err(declined());
        }
    }
    let tasks: Vec<Task> = operation.runs.iter().map(|detail| detail.task.clone()).collect();
    let resumed = watch(service, Bars::new(&tasks, interrupted.len()), |events| {
        service.resume_until(Some(&operation.operation_id), args.stop_at, events)
    })?;
    results::print(output, &resumed);
    Ok(resumed.is_success())
}

pub fn carry_out(
    service: &Arc<Service>,
    output: Output,
    args: RunArgs,
    plan: impl FnOnce() -> Result<Review, Problem>,
) -> Result<bool, Problem> {
    if !args.yes && !args.dry_run && args.save_plan.is_none() && args.save_sql.is_none() {
        refuse_without_terminal()?;
    }
    let Review { digest, plan, confirmation } = while_spinning("Planning", plan)?;
    if plan.tasks.is_empty() {
        plan.remarks.iter().for_each(|remark| output.aside(&text::printable(remark)));
        results::print_nothing(output, plan.kind, "There is nothing to do.");
        return Ok(true);
    }
    if plan.kind != OperationKind::Verify {
        output.aside(&(report::lines(&plan).join("\n") + "\n"));
        let recap = if plan.tasks.len() > TASKS_READ_AT_A_GLANCE { report::recap(&plan) } else { Vec::new() };
        if !recap.is_empty() {
            output.aside(&format!("Of note in this plan:\n{}\n", recap.join("\n")));
        }
    }
    args.save_sql.iter().try_for_each(|file| service.save_sql(&digest, file))?;
    args.save_plan.iter().try_for_each(|file| service.save_plan(&digest, file))?;
    if let Some(file) = args.save_plan.as_ref().or(args.save_sql.as_ref().filter(|_| !args.dry_run)) {
        let text = || format!("Saved to {}; nothing ran.\nDigest: {digest}", file.display());
        output.result(&json!({ "file": file.to_string_lossy(), "digest": digest, "plan": plan }), text);
        return Ok(plan
            .tasks
            .iter()
            .all(|task| matches!(task.verdict, Verdict::Ready | Verdict::Already { .. })));
    }

    let approval = match confirmation.filter(|_| !args.dry_run) {
        Some(confirmation) if args.yes => Some(Approval { phrase: confirmation.phrase }),
        Some(confirmation) => Some(confirm(&confirmation)?),
        None => None,
    };
    let mode = if args.dry_run { RunMode::DryRun } else { RunMode::Apply };
    let request = RunRequest { digest, mode, approval, note: args.note, approved_by: args.approved_by };
    let operation = watch(service, Bars::new(&plan.tasks, plan.tasks.len()), |events| {
        service.run_until(&request, args.stop_at, events)
    })?;
    results::print(output, &operation);
    Ok(operation.is_success())
}

fn refuse_without_terminal() -> Result<(), Problem> {
    let next_step = "Add --yes to run it, or --dry-run to see the plan.";
    if can_ask() {
        Ok(())
    } else {
        Err(Problem::new(
            ErrorCode::ConfirmationRequired,
            "There is no terminal to ask on, so nothing ran",
            next_step,
        ))
    }
}

fn confirm(
    Confirmation { question, reminder, phrase, without_undo }: &Confirmation,
) -> Result<Approval, Problem> {
    let reminder = match without_undo.as_slice() {
        [] => reminder.clone(),
        tables => format!("There is no undo for {}. {reminder}", text::some_of(tables)),
    };
    let typed = phrase.as_ref().map(|phrase| {
        ask(&format!("{reminder} {question} This deletes data for good; type \"{phrase}\" to go on:"))
    });
    let is_agreed =
        if phrase.is_some() { typed == *phrase } else { agrees(&format!("{reminder} {question}")) };
    if is_agreed { Ok(Approval { phrase: typed }) } else { Err(declined()) }
}

fn agrees(question: &str) -> bool {
    matches!(ask(&format!("{question} [y/N]")).to_lowercase().as_str(), "y" | "yes")
}

fn declined() -> Problem {
    Problem::new(ErrorCode::Cancelled, "The plan was not confirmed", "Nothing was changed.")
}

/// Shows a run's progress. The first Ctrl+C cancels it cleanly; the second leaves it to `resume`.
fn watch(
    service: &Arc<Service>,
    bars: Bars,
    run: impl FnOnce(&(dyn Fn(RunEvent) + Sync)) -> Result<Operation, Problem>,
) -> Result<Operation, Problem> {
    let started: Arc<OnceLock<String>> = Arc::default();
    let (service, operation_id, mut was_asked) = (service.clone(), started.clone(), false);
    // Without a handler, Ctrl+C is a kill, which a run also survives.
    drop(ctrlc::set_handler(move || match operation_id.get() {
        Some(operation_id) if !was_asked => {
            was_asked = true;
            service.cancel(operation_id);
            drop(writeln!(
                io::stderr(),
                "\nCancelling. Press Ctrl+C again to stop at once, and resume or undo later."
            ));
        }
        _ => std::process::exit(130),
    }));
    run(&|event| {
        if let RunEvent::Started { operation_id } = &event {
            started.get_or_init(|| operation_id.clone());
        }
        bars.show(&event);
    })
}
