//! Chooses a table's route and writes its statements. The cheapest route that works is taken.

mod copy;
mod copy_findings;
mod follow_up;
mod in_place;
mod path;
mod twin;

pub use follow_up::{follow_up, way_back_steps};
use lakeshift_core::{ConvertTarget, ErrorCode, Finding, Problem, TableFormat, Task, Verdict};
pub use path::{check_storage_url, url_in};

use crate::Databricks;
use crate::observe::{Definition, Sharing, convertible_format, folder};
use crate::sql::Name;

/// The one spelling of a table's name or URL. Text that is neither stays as it is, and fails in its own task.
pub fn canonical_name(table: &str) -> String {
    path::url_in(table)
        .map(|(url, _)| url)
        .or_else(|| Name::parse(table).ok().map(|name| name.to_string()))
        .unwrap_or_else(|| table.into())
}

pub fn conversion(engine: &Databricks, target: &ConvertTarget) -> Task {
    let fqn = canonical_name(&target.table);
    let mut task = Task { name: fqn.clone(), destination_format: Some(target.to), ..Task::new(fqn) };
    let planned = match path::url_in(&target.table) {
        _ if target.to == TableFormat::Hudi => Err(no_hudi()),
        Some((url, stated)) => path::plan(&engine.client, &url, stated, target, &mut task),
        None => plan_named(engine, target, &mut task),
    };
    match planned.and_then(|()| refuse_variables(&task)) {
        Ok(()) => task.refuse_losses(target.options.accept_loss),
        Err(problem) => task.verdict = problem.into(),
    }
    task
}

fn plan_named(engine: &Databricks, target: &ConvertTarget, task: &mut Task) -> Result<(), Problem> {
    let (client, name) = (&engine.client, Name::parse(&target.table)?);
    if name.catalog == "hive_metastore" {
        let message = format!(
            "{name} is in the Hive metastore, and only Unity Catalog tables can be converted by name"
        );
        return Err(Problem::new(ErrorCode::Unsupported, message, "Upgrade it to Unity Catalog first."));
    }
    let info = client.table(&name)?.filter(|info| !info.table_id.is_empty());
    let info = info.ok_or_else(|| {
        Problem::new(
            ErrorCode::NotFound,
            format!("{name} does not exist"),
            "Check the name, and that you may see it.",
        )
    })?;
    let reported = convertible_format(&name, &info)?;
    task.source_format = Some(reported);
    // Without its kind, a table that reports Delta may be Iceberg.
    let is_certain = reported != TableFormat::Delta || info.kind().is_some();
    if is_certain && is_settled(reported, target, task)? {
        return Ok(());
    }
    let source = Definition::read(client, &name, info)?;
    if is_settled(source.format, target, task)? {
        return Ok(());
    }
    let is_empty = source.format == TableFormat::Parquet && inspect_folder(engine, &source, task)?;
    let (options, sharing) = (&target.options, Sharing::of(client, &source)?);
    // CONVERT TO DELTA fails on an empty folder, and cannot turn on the column mapping that some names need.
    let needs_copy =
        options.rewrite || options.location.is_some() || is_empty || source.needs_column_mapping();
    match (source.format, target.to) {
        (TableFormat::Parquet, TableFormat::Delta) if !needs_copy => {
            in_place::convert_to_delta(&source, &sharing, options, task)
        }
        (TableFormat::Delta, TableFormat::Iceberg) if !options.iceberg_physical => {
            in_place::uniform(&source, &sharing, options, task)
        }
        _ => copy::plan(engine, &source, &sharing, target, task),
    }
}

/// Records the format, and says whether there is nothing to do.
fn is_settled(format: TableFormat, target: &ConvertTarget, task: &mut Task) -> Result<bool, Problem> {
    task.source_format = Some(format);
    target.options.insist_on_source(&task.fqn, format)?;
    if format == target.to {
        task.verdict = Verdict::Already { reason: format!("It is already {format}.") };
    }
    Ok(format == target.to)
}

/// Says whether a Parquet table's folder is empty, and refuses one of another format, whose superseded files would become rows.
fn inspect_folder(engine: &Databricks, source: &Definition, task: &mut Task) -> Result<bool, Problem> {
    let url = source.info.storage_location.as_deref().unwrap_or_default();
    match folder::names(&engine.client, url).map(|names| (folder::format_of(&names), names)) {
        Ok((TableFormat::Parquet, names)) => {
            Ok(names.iter().all(|name| name.starts_with(['_', '.']) && !name.contains('=')))
        }
        Ok((TableFormat::Hudi, _)) => Err(no_hudi()),
        Ok((format, _)) => Err(Problem::new(
            ErrorCode::UnsafeLocation,
            format!("{} is registered as Parquet, but {url} holds {format} metadata", source.name),
            "Register the folder under its real format.",
        )),
        Err(problem) if problem.is_disconnection() => Err(problem),
        Err(problem) => {
            task.findings.push(Finding::warning(format!(
                "Its folder could not be listed, so make sure that it is not a Hudi table: {}",
                problem.message
            )));
            Ok(false)
        }
    }
}

/// Literals escape it, but nothing can in a name.
fn refuse_variables(task: &Task) -> Result<(), Problem> {
    if task.steps.iter().filter_map(|step| step.sql.as_ref()).any(|sql| sql.contains("${")) {
        let message =
            format!("A name in {} holds `${{`, which the warehouse would replace by a variable", task.fqn);
        return Err(Problem::new(ErrorCode::Unsupported, message, "Rename it first."));
    }
    Ok(())
}

fn no_hudi() -> Problem {
    Problem::new(
        ErrorCode::Unsupported,
        "A SQL warehouse can neither read nor write Hudi",
        "Convert it by path instead: add its bucket as a connection, and give the table's URL without --connection.",
    )
}
