//! What a table's earlier runs tell its refresh.

use std::collections::HashSet;

use lakeshift_core::text::some_of;
use lakeshift_core::{Finding, Strategy, TableFormat};
use lakeshift_formats::{Conversion, Cutover, Folder, Listing, RelPath, Result};

use crate::action::Assumed;
use crate::record::{Mark, Record};

/// The files that stayed in place through the conversion that gave the table its format, if that was from Parquet.
pub fn listing_before(folder: &Folder) -> Result<Option<Listing>> {
    Ok(from_parquet(folder)?.pop().filter(|cutover| !cutover.is_append).map(|cutover| {
        let mut listing = cutover.original.clone();
        for gone in displaced(&cutover) {
            listing.files.remove(gone);
        }
        listing
    }))
}

/// The zone that was last stated for the table's partition values. Another would give its files other values.
pub fn stated_zone(folder: &Folder) -> Result<Option<String>> {
    Ok(Record::all(folder)?.into_iter().rev().find_map(|(_, header)| match Assumed::of(&header.run.task) {
        Ok(Assumed::Conversion(conversion)) => conversion.options.time_zone,
        _ => None,
    }))
}

/// A Parquet writer that overwrites a partition often gives its files the names that they had, and even the sizes.
pub fn refuse_overwritten(folder: &Folder) -> Result<()> {
    let cutovers = from_parquet(folder)?;
    let now = if cutovers.is_empty() { Listing::default() } else { folder.list()? };
    for cutover in cutovers {
        let is_touched = |path: &RelPath| {
            cutover.original.files.get(path).is_some_and(|then| now.files.get(path) != Some(then))
        };
        if let Some(path) = cutover.expected.overwritten_file(folder, is_touched)? {
            return Err(folder.corrupt(path, "it has been overwritten since the table took it in"));
        }
    }
    Ok(())
}

/// A writer may have meant such a file to replace the earlier one, whose rows the table keeps.
pub fn reused_names(folder: &Folder, append: &Conversion) -> Result<Option<Finding>> {
    let cutovers = from_parquet(folder)?;
    let earlier: HashSet<&RelPath> = cutovers.iter().flat_map(displaced).collect();
    let names: Vec<&str> =
        append.source_paths().filter(|path| earlier.contains(path)).map(RelPath::as_str).collect();
    Ok((!names.is_empty()).then(|| {
        Finding::warning(format!(
            "The table already has the rows of earlier files with these names: {}. If the writer meant to replace them, this would count those rows twice.",
            some_of(&names)
        ))
    }))
}

/// The appends since the table got its format, and that conversion if it was from Parquet.
fn from_parquet(folder: &Folder) -> Result<Vec<Cutover>> {
    let mut cutovers = Vec::new();
    for (record, header) in Record::all(folder)?.into_iter().rev() {
        let task = header.run.task;
        if task.strategy != Some(Strategy::Uniform) && record.has(Mark::Finished)? {
            cutovers.extend(
                (task.source_format == Some(TableFormat::Parquet))
                    .then(|| record.cutover())
                    .transpose()?
                    .flatten(),
            );
            if task.strategy != Some(Strategy::Append) {
                break;
            }
        }
    }
    Ok(cutovers)
}

/// The files that left their places.
fn displaced(cutover: &Cutover) -> impl Iterator<Item = &RelPath> {
    cutover.parked().chain(cutover.relocated.iter().map(|(from, _)| from))
}
