//! Reads a folder of Parquet files, with or without Hive-style partitions.

mod committed;
mod ledger;
mod merge;
mod partitions;

use lakeshift_core::text::{count, some_of};
use lakeshift_core::{Finding, TableFormat};

pub use ledger::ledger;

use super::Table;
use crate::file::{FooterReader, Matching, duration_columns};
use crate::schema::Field;
use crate::snapshot::DataFile;
use crate::{Error, ReadOptions, RelPath, Result, Snapshot, hive};

pub fn outline(table: &Table) -> Result<(Vec<RelPath>, Vec<String>)> {
    let (paths, _) = data_paths(table)?;
    let levels = paths.first().and_then(|path| hive::parse(path.folder_prefix())).unwrap_or_default();
    Ok((paths, levels.into_iter().filter_map(|level| level.key).collect()))
}

pub fn read(table: &Table, options: &ReadOptions) -> Result<Snapshot> {
    if let Some(version) = table.version() {
        return Err(table.no_such_version(version));
    }
    if let Some(declared) = table.declared.as_ref().filter(|declared| !declared.columns.is_empty()) {
        return declared.parquet_snapshot(table, options.zone);
    }
    let (mut paths, uncommitted) = data_paths(table)?;
    table.narrow(&mut paths);
    let footers = FooterReader::new(&table.folder).having_seen(&options.seen, &table.listing);
    let mut files = table
        .folder
        .read_each(&paths, |path| Ok(DataFile::new(path.clone(), footers.read(path)?, Vec::new())))?;
    // Spark leaves a file without rows at the root when its first write is empty.
    if files.iter().any(|file| file.footer.rows > 0 && !file.path.folder_prefix().is_empty()) {
        files.retain(|file| file.footer.rows > 0 || !file.path.folder_prefix().is_empty());
    }

    let mut snapshot = Snapshot::new(TableFormat::Parquet, Vec::new(), Matching::ByName);
    let inferred = partitions::Levels::of(&table.folder, &files, options)?;
    let merged = merge::merge(&table.folder, &files)?;
    snapshot.schema = merged.schema;
    for file in merged.examples {
        snapshot.variants.extend(file.footer.layout.variants.iter().cloned());
        for column in duration_columns(&table.folder, &file.path)? {
            let rule = format!(
                "Column `{column}` is a duration only to Arrow: it becomes a plain integer, without its unit."
            );
            snapshot.rules.extend((!snapshot.rules.contains(&rule)).then_some(rule));
        }
    }
    for column in merged.untyped {
        snapshot.findings.push(Finding::warning(format!(
            "Column `{column}` has no type and only nulls. It becomes a string."
        )));
    }
    if !uncommitted.is_empty() {
        let names: Vec<&str> = uncommitted.iter().map(RelPath::as_str).collect();
        let files = count(names.len() as u64, "file");
        snapshot.findings.push(Finding::warning(format!(
            "Left out: {files} that no writer committed ({}).",
            some_of(&names)
        )));
    }
    snapshot.files = files;
    inferred.apply(&table.folder, &mut snapshot, options)?;
    Ok(snapshot)
}

/// Reads files that were added to the folder of a table with this schema. `options` state its partition columns.
pub fn read_added(
    table: &Table,
    paths: Vec<RelPath>,
    schema: &[Field],
    options: &ReadOptions,
) -> Result<Snapshot> {
    let (folder, footers) = (&table.folder, FooterReader::new(&table.folder));
    let (paths, _) = committed::split(table, paths)?;
    let mut snapshot = Snapshot::new(TableFormat::Parquet, schema.into(), Matching::ByName);
    snapshot.files =
        folder.read_each(&paths, |path| Ok(DataFile::new(path.clone(), footers.read(path)?, Vec::new())))?;
    snapshot.files.retain(|file| file.footer.rows > 0);
    partitions::Levels::of(folder, &snapshot.files, options)?.apply(folder, &mut snapshot, options)?;
    if let Some(unknown) = snapshot.schema.get(schema.len()) {
        let what = format!(
            "The new files of {} lie in folders of `{}`, which is none of its columns",
            folder.location(),
            unknown.name
        );
        return Err(Error::unsupported(what, "Move them out of its folder."));
    }
    // Reading the folders leaves the partition columns with nothing but their names and types.
    snapshot.schema = schema.into();
    table.check(&snapshot).map(|()| snapshot)
}

/// The files that hold the table's rows, and those that a writer left uncommitted.
pub fn listed_paths(table: &Table) -> Result<(Vec<RelPath>, Vec<RelPath>)> {
    committed::split(table, visible_paths(table))
}

pub fn visible_paths(table: &Table) -> Vec<RelPath> {
    let visible = table.listing.files.iter().filter(|(path, entry)| {
        // Hive and object-store tools leave empty markers. An empty `.parquet` file is a failed write.
        !path.is_hidden() && !path.is_litter() && (entry.size > 0 || path.name().ends_with(".parquet"))
    });
    visible.map(|(path, _)| path.clone()).collect()
}

/// Without a catalog, only a file can tell the columns.
fn data_paths(table: &Table) -> Result<(Vec<RelPath>, Vec<RelPath>)> {
    let (paths, uncommitted) = listed_paths(table)?;
    if paths.is_empty() {
        let reason = if table.listing.files.is_empty() {
            "is empty"
        } else {
            "holds no table metadata and no Parquet files"
        };
        return Err(Error::NotATable { path: table.folder.root().into(), reason });
    }
    Ok((paths, uncommitted))
}
