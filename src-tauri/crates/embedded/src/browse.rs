//! The tables in a folder, as the table browser shows them. No data file is opened.

use std::collections::HashMap;
use std::path::PathBuf;

use lakeshift_core::{ErrorCode, Problem, TableFormat, TableSummary, Task, concurrently};
use lakeshift_formats::{Folder, Table, discover};

use crate::record::Record;
use crate::{Embedded, LocalCatalog, guarded, lock, refresh};

/// In a bucket, where describing one mostly waits.
const TABLES_AT_ONCE: usize = 8;

pub fn list(engine: &Embedded, folder: &Folder) -> Result<Vec<TableSummary>, Problem> {
    let at_once = if folder.is_remote() { TABLES_AT_ONCE } else { 1 };
    concurrently(at_once, &find(engine, folder)?, |(fqn, name)| {
        Ok(TableSummary { name: name.clone(), ..describe(engine, fqn) })
    })
}

/// Each table's path and name.
pub fn find(engine: &Embedded, folder: &Folder) -> Result<Vec<(String, String)>, Problem> {
    let catalog = engine.catalog(folder.root())?;
    let named = catalog.as_ref().map(LocalCatalog::local_entries).transpose()?;
    // A folder that both sides share goes by its Hive name.
    let names: HashMap<_, _> = named
        .iter()
        .flatten()
        .rev()
        .filter_map(|entry| Some((entry.folder.as_deref().ok()?, entry)))
        .collect();
    let with_name = |path: &PathBuf| {
        let (fqn, relative) = (path.to_string_lossy().into_owned(), folder.relative(path));
        let name = names.get(path.as_path()).map(|entry| entry.short_name());
        let name = name
            .or(relative.map(|relative| relative.as_str().replace('/', ".")))
            .unwrap_or(Task::new(&fqn).name);
        (fqn, name)
    };
    let mut paths = discover(folder)?;
    let other_roots = catalog.map(|catalog| catalog.other_roots()).unwrap_or_default();
    if !other_roots.is_empty() {
        // One workspace's folder can hold another's, and its tables can lie in either.
        let inner_roots = Vec::from_iter(other_roots.iter().filter(|root| root.starts_with(folder.root())));
        paths.retain(|path| !inner_roots.iter().any(|root| path.starts_with(root)));
        let own = names.iter().filter(|(path, entry)| {
            entry.other_workspace.is_none() && entry.refusal().is_none() && path.is_dir()
        });
        paths.extend(own.map(|(path, _)| path.to_path_buf()));
        paths.sort();
        paths.dedup();
    }
    let mut tables: Vec<_> = paths.iter().map(with_name).collect();
    if !names.is_empty() {
        tables.sort_by(|a, b| a.1.cmp(&b.1));
    }
    Ok(tables)
}

pub fn describe(engine: &Embedded, fqn: &str) -> TableSummary {
    let mut summary = TableSummary { fqn: fqn.into(), name: Task::new(fqn).name, ..TableSummary::default() };
    summary.problem = guarded(fqn, || fill(engine.folder(fqn)?, &mut summary)).err();
    // Naming the metadata file is a choice that the review offers.
    if summary.problem.as_ref().is_none_or(|problem| problem.code == ErrorCode::NeedsMetadataFile) {
        summary.targets =
            TableFormat::ALL.into_iter().filter(|format| Some(*format) != summary.format).collect();
        summary.problem = None;
    }
    summary
}

fn fill(folder: Folder, summary: &mut TableSummary) -> Result<(), Problem> {
    lock::refuse_if_held(&folder)?;
    Record::refuse_if_unfinished(&folder)?;
    let outline = Table::open(folder.clone()).and_then(|table| {
        (summary.format, summary.uniform) = (Some(table.format()), table.is_uniform());
        // Planning the refresh reports whatever keeps this from being known.
        summary.due_refresh = table.due_refresh(&|| refresh::listing_before(&folder)).ok().flatten();
        table.summary()
    });
    let outline = outline.inspect_err(|error| summary.borrows_from = error.borrowed_folders())?;
    (summary.files, summary.bytes, summary.partitioned_by) =
        (Some(outline.files), Some(outline.bytes), outline.partitioned_by);
    Ok(())
}
