//! Plans one table's maintenance. A vacuum's dry run is part of planning.

use chrono::TimeDelta;
use lakeshift_core::inspect::{
    MaintenanceAction, MaintenanceFacts, MaintenanceRequest, Retention, SAFE_RETENTION, duration_text,
};
use lakeshift_core::inventory::HIVE_CATALOG;
use lakeshift_core::text::{bytes, count, number};
use lakeshift_core::{ErrorCode, Finding, Problem, TableFormat, Task, Verdict, Versioned};

use super::{Action, Assumed, PREVIEWED, VERSION, preview, retention_of, statement};
use crate::api::Client;
use crate::inspect::{Described, Detail, commits};
use crate::observe::{Definition, Sharing};
use crate::{Databricks, canonical_name};

impl Databricks {
    /// Trouble with the table becomes the task's verdict.
    pub fn plan_maintenance(&self, table: &str, request: &MaintenanceRequest) -> Task {
        let (fqn, action) = (canonical_name(table), request.action);
        let facts = MaintenanceFacts {
            action,
            label: action.label().into(),
            to_delete: Vec::new(),
            deletes_more: false,
        };
        let mut task = Task { name: fqn.clone(), maintenance: Some(Box::new(facts)), ..Task::new(fqn) };
        if let Err(problem) = plan(&self.client, table, request, &mut task) {
            task.verdict = problem.into();
        }
        task
    }
}

fn plan(client: &Client, table: &str, request: &MaintenanceRequest, task: &mut Task) -> Result<(), Problem> {
    let table = Described::read(client, table)?;
    task.source_format = Some(table.format);
    if table.format != TableFormat::Delta {
        let next_step = match table.format {
            TableFormat::Iceberg => {
                "Predictive optimization maintains Databricks' own Iceberg tables, and another catalog's engine the rest."
            }
            _ => "Convert it to Delta first.",
        };
        let message = format!("{} is {}, and only Delta tables are maintained here", task.fqn, table.format);
        return Err(Problem::new(ErrorCode::Unsupported, message, next_step));
    }
    let detail = Detail::read(client, &table.sql)?;
    let (own, asked) =
        (retention_of(&detail), request.retain_hours.map(|hours| TimeDelta::hours(hours.into())));
    let version = commits(client, &table.sql, 1)?.first().map_or(0, |commit| commit.version);
    let mut assumed = Assumed {
        table: table.sql.clone(),
        table_id: detail.id.clone(),
        version,
        retention_seconds: own.num_seconds(),
        new_retention: None,
        planned_at: chrono::Utc::now(),
    };
    if request.action != MaintenanceAction::SetRetention {
        refuse_twin(client, &table, task)?;
        task.disturbs = Some(detail.location.clone());
    }
    match request.action {
        MaintenanceAction::Optimize | MaintenanceAction::Purge => {
            rewrite(request.action, &detail, &assumed, task)?
        }
        MaintenanceAction::Vacuum => {
            if let Some(text) = Retention::unreadable(&detail.properties) {
                let message = format!("The retention of {}, `{text}`, is not understood", task.fqn);
                return Err(Problem::new(
                    ErrorCode::NeedsRetention,
                    message,
                    "Set it anew (--set-retention).",
                ));
            }
            let kept = asked.unwrap_or(own);
            insist_on_consent(kept, request, task)?;
            if kept < own {
                let message = format!(
                    "{} keeps old files for {}, and a warehouse vacuums with no less",
                    task.fqn,
                    duration_text(own)
                );
                let next_step = format!(
                    "Lower its retention first (--set-retention --retain-hours {}).",
                    kept.num_hours()
                );
                return Err(Problem::new(ErrorCode::NeedsRetention, message, next_step));
            }
            vacuum(
                client,
                statement(request.action, &table.sql, asked.filter(|asked| *asked > own)),
                kept,
                task,
            )?;
        }
        MaintenanceAction::SetRetention => {
            let kept = asked.unwrap_or(SAFE_RETENTION);
            assumed.new_retention = kept.num_hours().try_into().ok();
            if kept == own && Retention::unreadable(&detail.properties).is_none() {
                let reason = format!("`{}` is already {}.", Retention::DELTA_PROPERTY, duration_text(own));
                task.verdict = Verdict::Already { reason };
            } else {
                set_retention(&table.sql, own, kept, request, task)?;
            }
        }
    }
    task.assumes = Some(Versioned::encode(VERSION, &assumed)?);
    Ok(())
}

fn insist_on_consent(kept: TimeDelta, request: &MaintenanceRequest, task: &mut Task) -> Result<(), Problem> {
    let risk = "can delete the files of a query or a write that is still running, which corrupts the table";
    match kept {
        _ if kept >= SAFE_RETENTION => {}
        _ if request.accept_short_retention => {
            task.findings.push(Finding::warning(format!(
                "With a retention of {}, a vacuum {risk}.",
                duration_text(kept)
            )));
        }
        _ => {
            let message = format!(
                "With a retention of {}, which is under 7 days, a vacuum of {} {risk}",
                duration_text(kept),
                task.fqn
            );
            let next_step = "Keep 7 days or more. Or stop its writers and readers, and accept the risk (--accept-short-retention).";
            return Err(Problem::new(ErrorCode::ShortRetention, message, next_step));
        }
    }
    Ok(())
}

/// A Hive table that lists the same folder would count rewritten rows twice, or lose deleted files.
fn refuse_twin(client: &Client, table: &Described, task: &mut Task) -> Result<(), Problem> {
    let Some(name) = table.name.as_ref().filter(|name| name.catalog != HIVE_CATALOG) else { return Ok(()) };
    let Some(info) = client.table(name)? else { return Ok(()) };
    match Sharing::of(client, &Definition::read(client, name, info)?)? {
        Sharing::Twin(twin) if !twin.object.is_delta() => {
            let message = format!("{} reads the folder of {name} without its Delta log, and would then get wrong rows", twin.name);
            return Err(Problem::new(ErrorCode::UnsafeLocation, message, "Convert that table to Delta too, or retire it."));
        }
        Sharing::Unknown { name, cause } => task.findings.push(Finding::warning(format!(
            "It was upgraded from {name}, which could not be checked: {}. If that reads this folder as Parquet, it will get wrong rows.",
            cause.trim_end_matches('.')
        ))),
        Sharing::Twin(_) | Sharing::None => {}
    }
    Ok(())
}

fn rewrite(
    action: MaintenanceAction,
    detail: &Detail,
    assumed: &Assumed,
    task: &mut Task,
) -> Result<(), Problem> {
    if let (Some(files), Some(size)) = (detail.files, detail.bytes) {
        let note = format!(
            "It has {} of {} in all, and the warehouse chooses which to rewrite.",
            count(files, "file"),
            bytes(size)
        );
        task.findings.push(Finding::note(note));
    }
    task.steps = vec![
        Action::Check.step("Check that it is the same table", None)?,
        Action::Write.step(action.label(), Some(statement(action, &assumed.table, None)))?,
        Action::Verify.step("Compare its row count before and after", None)?,
    ];
    task.way_back = format!(
        "There is nothing to undo, since no row changes. The files of version {} stay until a vacuum.",
        assumed.version
    );
    Ok(())
}

fn vacuum(client: &Client, sql: String, kept: TimeDelta, task: &mut Task) -> Result<(), Problem> {
    let (dry_run, kept) = (format!("{sql} DRY RUN"), duration_text(kept));
    let paths = preview(client, &dry_run)?;
    if paths.is_empty() {
        task.verdict = Verdict::Already { reason: format!("No file has been out of use for {kept}.") };
        return Ok(());
    }
    let deletes_more = paths.len() >= PREVIEWED;
    task.findings.extend([
        Finding::warning(format!("A version that has been out of date for more than {kept} can no longer be read or restored.")),
        Finding::warning("It also deletes old files that the table does not know, and a shallow clone in Hive can lose its files."),
        Finding::note(match deletes_more {
            true => format!("It deletes at least {} files. The warehouse lists no more, so the run cannot be held to this list, and the plan holds for an hour.", number(PREVIEWED as u64)),
            false => format!("It deletes the {} listed here, and stops beforehand if it would delete any other.", count(paths.len() as u64, "path")),
        }),
    ]);
    task.maintenance
        .iter_mut()
        .for_each(|facts| (facts.to_delete, facts.deletes_more) = (paths.clone(), deletes_more));
    task.steps = vec![
        Action::Check.step("Check that it would delete nothing else", Some(dry_run.clone()))?,
        Action::Write.step("Delete the files", Some(sql))?,
        Action::Verify.step("Check that they are gone", Some(dry_run))?,
    ];
    (task.destructive, task.way_back) = (true, "It cannot be undone: the files are deleted for good.".into());
    Ok(())
}

fn set_retention(
    table: &str,
    own: TimeDelta,
    kept: TimeDelta,
    request: &MaintenanceRequest,
    task: &mut Task,
) -> Result<(), Problem> {
    insist_on_consent(kept, request, task)?;
    if kept < own {
        task.findings.push(Finding::warning(
            "Every later vacuum uses it, and predictive optimization may run one at any time.",
        ));
    }
    task.steps = vec![
        Action::Check.step("Check that it is the same table", None)?,
        Action::Write.step(request.action.label(), Some(statement(request.action, table, Some(kept))))?,
        Action::Verify.step("Read the retention back", None)?,
    ];
    task.way_back = format!(
        "Set it back to {}. Files that a vacuum has deleted by then stay deleted.",
        duration_text(own)
    );
    Ok(())
}
