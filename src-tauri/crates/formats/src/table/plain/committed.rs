//! The two ways in which writers of plain Parquet say that a file does not count.

use std::collections::{BTreeMap, HashSet};

use percent_encoding::percent_decode_str;
use serde::Deserialize;

use crate::table::Table;
use crate::{Error, RelPath, Result};

/// Splits data files into those that readers see and those that they skip.
pub fn split(table: &Table, paths: Vec<RelPath>) -> Result<(Vec<RelPath>, Vec<RelPath>)> {
    let streamed = streamed_files(table)?;
    let replaced = replaced_files(table)?;
    let is_committed = |path: &RelPath| {
        streamed.as_ref().is_none_or(|listed| listed.contains(path))
            && !replaced.contains(path.as_str())
            && !is_pending(table, path)
    };
    Ok(paths.into_iter().partition(is_committed))
}

/// The files that Spark's streaming log lists, if there is such a log.
fn streamed_files(table: &Table) -> Result<Option<HashSet<RelPath>>> {
    #[derive(Deserialize)]
    struct Listed {
        path: String,
    }

    let mut batches = BTreeMap::new();
    for path in table.listing.files_under("_spark_metadata") {
        if let Ok(batch) = path.name().trim_end_matches(".compact").parse::<u64>() {
            batches.insert(batch, path);
        }
    }
    if batches.is_empty() {
        return Ok(None);
    }
    // A compacted batch repeats everything before it.
    let start = batches
        .iter()
        .rev()
        .find(|(_, path)| path.name().ends_with(".compact"))
        .map_or(0, |(batch, _)| *batch);
    let mut files = HashSet::new();
    for (expected, (batch, log)) in (start..=u64::MAX).zip(batches.range(start..)) {
        if *batch != expected {
            return Err(Error::Missing {
                path: table.folder.root().join(format!("_spark_metadata/{expected}")),
            });
        }
        let bytes = table.folder.read(log)?;
        // The first line is the log's version.
        for line in bytes.split(|byte| *byte == b'\n').skip(1).filter(|line| !line.trim_ascii().is_empty()) {
            let listed: Listed = table.folder.decode(log, || serde_json::from_slice(line))?;
            files.insert(find_here(table, &listed.path)?);
        }
    }
    Ok(Some(files))
}

/// The log holds absolute URIs from wherever the table was written, so the longest known tail wins.
fn find_here(table: &Table, uri: &str) -> Result<RelPath> {
    let decoded = percent_decode_str(uri).decode_utf8_lossy();
    let mut tails = [&*decoded, uri]
        .into_iter()
        .flat_map(|path| path.match_indices('/').map(|(slash, _)| &path[slash + 1..]));
    let found = tails.find_map(|tail| table.listing.files.get_key_value(tail));
    found.map(|(path, _)| path.clone()).ok_or_else(|| Error::Missing { path: decoded.as_ref().into() })
}

/// The files that a Databricks overwrite replaced, which stay on disk until a vacuum.
pub fn replaced_files(table: &Table) -> Result<HashSet<String>> {
    #[derive(Deserialize)]
    struct Marker {
        #[serde(default)]
        removed: Vec<String>,
    }

    let mut replaced = HashSet::new();
    let markers = table
        .listing
        .files
        .iter()
        .filter(|(path, entry)| path.name().starts_with("_committed_") && entry.size > 0);
    for (path, _) in markers {
        let bytes = table.folder.read(path)?;
        let marker: Marker = table.folder.decode(path, || serde_json::from_slice(&bytes))?;
        replaced.extend(marker.removed.iter().map(|name| format!("{}{name}", path.folder_prefix())));
    }
    Ok(replaced)
}

/// Whether the file belongs to a Databricks write that started and never committed.
fn is_pending(table: &Table, path: &RelPath) -> bool {
    let transaction = path.name().split_once("-tid-").and_then(|(_, rest)| rest.split('-').next());
    transaction.is_some_and(|id| {
        let has = |state: &str| {
            table.listing.files.contains_key(format!("{}_{state}_{id}", path.folder_prefix()).as_str())
        };
        has("started") && !has("committed")
    })
}
