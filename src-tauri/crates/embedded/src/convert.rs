//! Plans one table's conversion.

use lakeshift_core::text::{bytes, count};
use lakeshift_core::{
    Backup, ConvertOptions, ConvertTarget, ErrorCode, Finding, Impact, Problem, Refresh, Step, Strategy,
    TableFormat, Task, Verdict, VerifyLevel,
};
use lakeshift_formats::{Assessment, Conversion, Declared, Error, FileKind, Folder, Table};

use crate::action::{Action, Assumed, AssumedSource};
use crate::record::Record;
use crate::servers::define::HudiKind;
use crate::servers::swap::changed;
use crate::servers::{Recorded, Side};
use crate::switch::{Named, Switch};
use crate::twins::Twins;
use crate::{Embedded, late_write, lock, refresh, stale};

/// The entry on a server that is to follow a conversion.
pub struct Entry<'a> {
    pub named: &'a Named,
    pub side: Side,
    pub old: Option<Recorded>,
    /// Present if the table was given by that name.
    pub declared: Option<Declared>,
}

pub fn plan(
    engine: &Embedded,
    folder: Folder,
    target: &ConvertTarget,
    entry: Option<Entry>,
    task: &mut Task,
) -> Result<(), Problem> {
    let mut options = target.options.clone();
    *task = Task { destination_format: target.destination(), ..Task::new(folder.location()) };
    lock::refuse_if_held(&folder)?;
    Record::refuse_if_unfinished(&folder)?;
    if options.refresh {
        refresh::refuse_overwritten(&folder)?;
        options.time_zone = options.time_zone.or(refresh::stated_zone(&folder)?);
    } else {
        late_write::refuse(&folder)?;
    }
    if let Some(location) = &options.location {
        let message = format!("{} is converted in place, so it cannot be put at {location}", task.fqn);
        return Err(Problem::new(
            ErrorCode::Unsupported,
            message,
            "Leave out the location, or copy the folder there first.",
        ));
    }
    let twins = Twins::of(folder.root(), &engine.catalogs);
    let table = Table::open(folder.clone()).inspect_err(|error| task.borrows_from = error.borrowed_folders());
    let table = table.map_err(|error| twins.refusal().unwrap_or(error.into()))?;
    task.source_format = Some(table.format());
    let declared = entry.as_ref().and_then(|entry| entry.declared.clone());
    if let Some(declared) = &declared {
        refuse_other_format(&table, declared, &options)?;
    }
    let table = declared.clone().into_iter().fold(table, Table::declared_as);
    options.insist_on_source(&task.fqn, table.format())?;
    let due =
        (!options.refresh).then(|| table.due_refresh(&|| refresh::listing_before(&folder)).ok()).flatten();
    let mut assessed = assess(&folder, table, target.to, &options);
    if let Ok(Assessment::Ready(conversion)) = &assessed {
        let corrections = twins.corrections(&conversion.impact().inferred_partitions, &options.partitions);
        if !corrections.is_empty() {
            options.partitions.extend(corrections);
            assessed = Conversion::assess(Table::open(folder.clone())?, target.to, &options);
        }
    }
    let assessed = assessed.inspect_err(|error| task.borrows_from = error.borrowed_folders());
    let conversion = match assessed.map_err(|error| twins.refusal().unwrap_or(error.into()))? {
        Assessment::Ready(conversion) => conversion,
        Assessment::Already(reason) => {
            task.verdict = Verdict::Already { reason };
            return Ok(());
        }
    };

    twins.refuse_inner(&task.fqn)?;

    let (impact, strategy) = (conversion.impact(), conversion.strategy());
    let (parked, displaces_data) = conversion.displacement();
    let (from, to) = conversion.formats();
    (task.source_format, task.destination_format) = (Some(from), Some(to));
    task.steps = steps(to, &options, &impact, parked, strategy)?;
    task.way_back = match strategy {
        _ if options.no_backup => "None: the backup is deleted as soon as the result is verified.",
        Strategy::Uniform => "Undo removes the new Iceberg metadata. The Delta table is never touched.",
        Strategy::Append => "Undo removes the new commit and leaves the files, until someone writes to the table or its backup is cleaned up.",
        _ => "Undo restores the folder byte for byte, until someone writes to the table or its backup is cleaned up.",
    }
    .into();
    task.strategy = Some(strategy);
    task.impact = Some(impact);
    task.findings = conversion.findings();
    task.findings.extend((due == Some(Some(Refresh::NewFiles))).then(|| {
        Finding::warning("Its folder has Parquet files that no version of the table names. If a Parquet writer added them, refresh it first: their rows are not converted.")
    }));
    if strategy == Strategy::Append {
        task.findings.extend(refresh::reused_names(&folder, &conversion)?);
    }
    twins.add_to(task, Action::Finish)?;
    let switch = entry
        .as_ref()
        .map(|entry| plan_switch(entry, &folder, &conversion, &options, task))
        .transpose()?
        .flatten();
    let declared_by = entry
        .filter(|_| declared.is_some())
        .and_then(|entry| Some((entry.named.clone(), entry.old?.digest())));
    task.backup = Some(if options.no_backup { Backup::Deleted } else { Backup::Kept });
    task.destructive = options.no_backup;
    task.disturbs = displaces_data.then(|| task.fqn.clone());
    let source = AssumedSource {
        to,
        options: options.clone(),
        fingerprint: conversion.fingerprint(),
        knows_features: true,
        catalog: twins.catalog,
        switch: switch.map(Box::new),
        declared_by,
    };
    task.assumes = Assumed::Conversion(source).encode()?;
    task.refuse_losses(options.accept_loss);
    engine.planned.keep(task, conversion);
    Ok(())
}

/// Read by its entry, a folder that has been converted by path would give other rows than it has.
fn refuse_other_format(table: &Table, declared: &Declared, options: &ConvertOptions) -> Result<(), Problem> {
    let location = declared.folder.location();
    match declared.kind {
        FileKind::Table(format) if format != table.format() => Err(Problem::new(
            ErrorCode::WrongFormat,
            format!("Its entry says {format}, but {location} is {}", table.format()),
            "Bring the entry up to date (lakeshift register), or convert the folder by its path.",
        )),
        _ if !options.partitions.is_empty() || options.iceberg_metadata.is_some() => Err(Problem::new(
            ErrorCode::Unsupported,
            format!("The catalog says what the partitions and the metadata file of {location} are"),
            "Leave those options out.",
        )),
        _ => Ok(()),
    }
}

/// `None` if the entry stays right as it is, as Delta's does under `uniform`.
fn plan_switch(
    entry: &Entry,
    folder: &Folder,
    conversion: &Conversion,
    options: &ConvertOptions,
    task: &mut Task,
) -> Result<Option<Switch>, Problem> {
    let stays = options.refresh || (conversion.strategy() == Strategy::Uniform && entry.old.is_some());
    if stays && entry.declared.is_some() {
        return Ok(None);
    } else if stays {
        let message = format!("{} keeps its format, so this conversion cannot switch an entry", task.fqn);
        return Err(Problem::new(
            ErrorCode::Unsupported,
            message,
            "Choose a name that is free, or register it afterwards.",
        ));
    }
    let (definition, has_meta_columns) = conversion.definition();
    let defined = (&definition, HudiKind { has_meta_columns, is_merge_on_read: false });
    let switch = Switch::plan(
        &entry.side,
        &entry.named.name,
        entry.old.as_ref(),
        folder,
        defined,
        &mut task.findings,
    )?;
    if let Some(finish) = task.steps.iter_mut().find(|step| Action::of(step) == Ok(Action::Finish)) {
        *finish = Action::Switch.step(switch.label())?;
    }
    if !options.no_backup {
        task.way_back +=
            if entry.old.is_some() { " It also restores the entry." } else { " It also removes the entry." };
    }
    Ok(Some(switch))
}

fn assess(
    folder: &Folder,
    table: Table,
    to: TableFormat,
    options: &ConvertOptions,
) -> Result<Assessment, Error> {
    match options.refresh {
        true => Conversion::assess_refresh(table, options, &|| refresh::listing_before(folder)),
        false => Conversion::assess(table, to, options),
    }
}

fn steps(
    to: TableFormat,
    options: &ConvertOptions,
    impact: &Impact,
    parked: u64,
    strategy: Strategy,
) -> Result<Vec<Step>, Problem> {
    let (is_full, is_listed) =
        (options.verify == VerifyLevel::Full, matches!(to, TableFormat::Hudi | TableFormat::Parquet));
    let rewritten = count(impact.files_rewritten, "file");
    let stage = match to {
        TableFormat::Delta if strategy == Strategy::Append => "write the next Delta commit, with statistics",
        TableFormat::Delta => "write the Delta log, with statistics",
        TableFormat::Iceberg => "write the Iceberg manifests, with statistics",
        TableFormat::Hudi => "write the Hudi commit, and list the moves",
        TableFormat::Parquet => "list the moves",
    };
    let stage = if is_full {
        format!("Checksum every row and {stage}")
    } else {
        stage[..1].to_uppercase() + &stage[1..]
    };
    let (old, moved) =
        (count(parked, "old file"), count(impact.files_moved + impact.files_rewritten, "data file"));
    let publish = match to {
        TableFormat::Parquet => format!("Park {old} and move {moved} into place"),
        TableFormat::Hudi => format!("Park {old}, move {moved} into place and publish the Hudi commit"),
        _ if impact.files_rewritten > 0 => format!("Publish the rewritten files and the {to} metadata"),
        _ => format!("Publish the {to} metadata"),
    };
    let compared = match (is_full, impact.files_rewritten) {
        (true, _) => "schema, files and the checksum of every row",
        (false, 0) => "schema, files and row counts",
        (false, _) => "schema, files, row counts and the checksum of rewritten rows",
    };
    let finish = match strategy {
        Strategy::Uniform if options.refresh => "Mark the refresh finished",
        Strategy::Uniform => "Mark the conversion finished",
        _ => "Check that no writer got in",
    };
    let steps = [
        Some((Action::Check, "Lock the table and check that it is as planned".to_owned())),
        (impact.files_rewritten > 0)
            .then(|| (Action::Rewrite, format!("Rewrite {rewritten} ({})", bytes(impact.bytes_to_rewrite)))),
        Some((Action::Stage, stage)),
        Some((Action::Publish, publish)),
        Some((Action::Verify, format!("Verify {compared}"))),
        (!is_listed && parked > 0).then(|| (Action::Retire, format!("Park {old}"))),
        Some((Action::Finish, finish.to_owned())),
        options.no_backup.then(|| (Action::Discard, "Delete the backup".to_owned())),
    ];
    steps.into_iter().flatten().map(|(action, label)| action.step(label)).collect()
}

/// Plans again unless no file has changed, and insists on the plan that was reviewed.
pub fn as_planned(
    engine: &Embedded,
    folder: &Folder,
    task: &Task,
    assumed: &AssumedSource,
) -> Result<Box<Conversion>, Problem> {
    let location = folder.location();
    let options =
        ConvertOptions { basic: assumed.options.basic || !assumed.knows_features, ..assumed.options.clone() };
    let mut declared = None;
    if let Some((Named { address, name }, digest)) = &assumed.declared_by {
        let side = engine.side(address)?;
        let now = Recorded::read(&*side.catalog, name)?.filter(|now| now.digest() == *digest);
        declared = Some(side.declared(
            name,
            &now.ok_or_else(|| {
                changed(&*side.catalog, name, "its definition or its partitions are no longer the same")
            })?,
        )?);
    } else if let Some(switch) = &assumed.switch {
        switch.reviewed(&engine.side(&switch.named.address)?)?;
    }
    let table = Table::open(folder.clone()).map(|table| declared.into_iter().fold(table, Table::declared_as));
    let table = match (table, engine.planned.take(task)) {
        (Ok(table), Some(planned)) => match planned.renewed(table) {
            Ok(conversion) => return Ok(conversion),
            Err(changed) => Ok(*changed),
        },
        (table, _) => table,
    };
    match table.and_then(|table| assess(folder, table, assumed.to, &options)) {
        Ok(Assessment::Ready(conversion)) if conversion.fingerprint() == assumed.fingerprint => {
            Ok(conversion)
        }
        Ok(Assessment::Ready(_)) => Err(stale(location, "its files are no longer the same")),
        Ok(Assessment::Already(_)) => Err(stale(location, "it has already been converted")),
        Err(error @ Error::Io { .. }) => Err(error.into()),
        Err(error) => Err(stale(location, &error.to_string())),
    }
}
