//! Which format owns a folder, and whether another table overlaps it.

use std::path::Path;

use lakeshift_core::TableFormat;
use lakeshift_core::inspect::Rival;

use super::iceberg;
use crate::{Error, Folder, Listing, RelPath, Result, hive};

/// Iceberg metadata that describes a Delta table, whose log still owns every write.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Mirror {
    /// Written by Lakeshift's `uniform`.
    Ours(iceberg::Lineage),
    /// Written by Delta's own UniForm.
    Foreign,
}

/// The folder in which a format keeps its list of files. For Parquet, only streaming output has one.
pub fn metadata_folder(format: TableFormat) -> &'static str {
    match format {
        TableFormat::Delta => "_delta_log",
        TableFormat::Iceberg => "metadata",
        TableFormat::Hudi => ".hoodie",
        TableFormat::Parquet => "_spark_metadata",
    }
}

/// The format that a file called `name` proves, if it lies directly in a folder called `folder`.
fn marked_format(folder: &str, name: &str) -> Option<TableFormat> {
    let is_log_entry = name.starts_with(|c: char| c.is_ascii_digit())
        && (name.ends_with(".json") || name.ends_with(".parquet"));
    match folder {
        "_delta_log" if is_log_entry => Some(TableFormat::Delta),
        "metadata" if iceberg::is_metadata_file(name) => Some(TableFormat::Iceberg),
        ".hoodie" if name == "hoodie.properties" => Some(TableFormat::Hudi),
        _ => None,
    }
}

const WITH_METADATA: [TableFormat; 3] = [TableFormat::Delta, TableFormat::Iceberg, TableFormat::Hudi];

pub(super) fn may_hold_metadata(folder_name: &str) -> bool {
    WITH_METADATA.map(metadata_folder).contains(&folder_name)
}

/// A folder that cannot be read has none: above a table, few people may list a bucket.
pub(super) fn has_table_metadata(folder: &Folder) -> bool {
    WITH_METADATA.map(metadata_folder).into_iter().any(|inner| {
        let (_, files) = folder.child(inner).children().unwrap_or_default();
        files.iter().any(|name| marked_format(inner, name).is_some())
    })
}

/// The path need not exist.
pub fn is_inside_table(path: &Path) -> bool {
    path.ancestors().skip(1).any(|outer| has_table_metadata(&Folder::unchecked(outer.into())))
}

pub(super) fn refuse_enclosing_table(folder: &Folder) -> Result<()> {
    let above = || std::iter::successors(folder.parent(), Folder::parent);
    let is_partition = |folder: &Folder| hive::is_partition_folder(folder.name());
    // A table with its own metadata may sit in a folder such as `env=prod`.
    let hive_root = || {
        let is_plain_partition = is_partition(folder) && !has_table_metadata(folder);
        above().find(|outer| !is_partition(outer)).filter(|_| is_plain_partition)
    };
    match above().find(has_table_metadata).or_else(hive_root) {
        Some(outer) => Err(Error::InsideTable { inner: folder.root().into(), outer: outer.root().into() }),
        None => Ok(()),
    }
}

/// The folder of the table that this file marks, with its final slash, and that table's format.
fn marker(path: &RelPath) -> Option<(&str, TableFormat)> {
    let folders = path.folder_prefix().strip_suffix('/')?;
    let inner = folders.rsplit('/').next()?;
    Some((&folders[..folders.len() - inner.len()], marked_format(inner, path.name())?))
}

pub(super) fn refuse_nested_tables(folder: &Folder, listing: &Listing) -> Result<()> {
    // Hudi keeps a table of its own inside `.hoodie`.
    let mut tables = listing.files.keys().filter(|path| !path.is_under(".hoodie")).filter_map(marker);
    let converted =
        || listing.folders.iter().find(|path| path.name() == crate::WORK_FOLDER).map(RelPath::folder_prefix);
    match tables.find(|(root, _)| !root.is_empty()).map(|(root, _)| root).or_else(converted) {
        Some(inner) => Err(Error::ContainsTable {
            outer: folder.root().into(),
            inner: folder.root().join(inner.trim_end_matches('/')),
        }),
        None => Ok(()),
    }
}

pub(super) fn two_owners(folder: &Folder, cause: &str) -> Error {
    Error::unsupported(
        format!("Converting {} could discard commits: {cause}", folder.location()),
        "Decide which format is current, and move the other's metadata folder out of the table.",
    )
}

/// The formats whose metadata the folder holds, the one that was written last first.
pub(super) fn claims(listing: &Listing) -> Vec<Rival> {
    let claim = |format| {
        let files = || listing.files_under(metadata_folder(format)).filter(|path| !path.is_litter());
        let written = files().filter_map(|path| listing.files.get(path)).map(|entry| entry.modified_ms).max();
        files().any(|path| marker(path) == Some(("", format))).then(|| Rival {
            format,
            metadata_files: files().count() as u64,
            last_written: written.and_then(|at| chrono::DateTime::from_timestamp_millis(at.cast_signed())),
        })
    };
    let mut claims: Vec<Rival> = WITH_METADATA.into_iter().filter_map(claim).collect();
    claims.sort_by_key(|claim| std::cmp::Reverse(claim.last_written));
    claims
}

pub(super) fn format_of(folder: &Folder, listing: &Listing) -> Result<(TableFormat, Option<Mirror>)> {
    let has =
        |format| listing.files_under(metadata_folder(format)).any(|path| marker(path) == Some(("", format)));
    match (has(TableFormat::Delta), has(TableFormat::Iceberg)) {
        (false, false) if has(TableFormat::Hudi) => Ok((TableFormat::Hudi, None)),
        (has_delta, _) if has(TableFormat::Hudi) => {
            let other = if has_delta { "a Delta log" } else { "Iceberg metadata" };
            Err(two_owners(
                folder,
                &format!("it holds a Hudi timeline and {other}, and either may have the newest rows"),
            ))
        }
        (true, true) => Ok((TableFormat::Delta, Some(iceberg::mirror(folder, listing)?))),
        (true, false) => Ok((TableFormat::Delta, None)),
        (false, true) => Ok((TableFormat::Iceberg, None)),
        (false, false) => {
            // Read as plain Parquet, such a folder would bring back deleted and overwritten rows.
            let is_remnant = |path: &&RelPath| {
                !path.is_litter()
                    && (path.is_under("_delta_log")
                        || path.is_under(".hoodie")
                        || path.is_version_pointer()
                        || (path.is_under("metadata") && path.name().ends_with(".avro")))
            };
            match listing.files.keys().find(is_remnant) {
                Some(path) => Err(folder.corrupt(path, "the table metadata that it belongs to is missing")),
                None => Ok((TableFormat::Parquet, None)),
            }
        }
    }
}
