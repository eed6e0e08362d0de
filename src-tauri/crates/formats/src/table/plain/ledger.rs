//! A folder of Parquet files, which has one version: what lies in it now.

use std::collections::{BTreeMap, HashMap};

use lakeshift_core::inspect::{FileRole, PartitionField, TableState, TrackingLayer, TrackingNode};
use lakeshift_core::text::{bytes, count, number};

use super::{committed, data_paths};
use crate::inspection::{Depth, Drawing, Ledger, MAX_FOOTERS, Tracked, Version, columns_of};
use crate::table::{Table, View};
use crate::{Error, ReadOptions, RelPath, Result, hive};

pub fn ledger(table: &Table, wanted: Option<&str>, depth: Depth) -> Result<Ledger> {
    if let Some(version) = wanted {
        return Err(table.no_such_version(version));
    }
    let ((paths, mut unfinished), replaced) = (data_paths(table)?, committed::replaced_files(table)?);
    unfinished.retain(|path| !replaced.contains(path.as_str()));
    let has_stream_log = table.listing.files_under("_spark_metadata").next().is_some();
    let unfit_for_spark = (!has_stream_log
        && (!unfinished.is_empty()
            || replaced.iter().any(|path| table.listing.files.contains_key(path.as_str()))))
    .then(|| "Spark would copy the rows of files that Databricks has replaced or not committed".into());
    let unknown = if has_stream_log { std::mem::take(&mut unfinished) } else { Vec::new() };
    let levels = paths.last().and_then(|path| hive::parse(path.folder_prefix())).unwrap_or_default();
    let partitioning =
        levels.into_iter().filter_map(|level| Some(PartitionField { column: level.key?, transform: None }));
    let mut description = TableState { partitioning: partitioning.collect(), ..TableState::default() };
    let (mut gaps, mut rows) = (Vec::new(), HashMap::new());

    // Even a scan opens one file, to know that it is Parquet.
    let max_files = if depth == Depth::Health { 1 } else { MAX_FOOTERS };
    match table.seen_as(View { version: None, max_files: Some(max_files) }).snapshot(&ReadOptions::default())
    {
        Ok(snapshot) => {
            description.columns = columns_of(&snapshot.schema, &snapshot.variants, "");
            rows.extend(snapshot.files.into_iter().map(|file| (file.path, file.footer.rows)));
        }
        Err(error @ Error::Io { .. }) => return Err(error),
        Err(error)
            if paths.iter().take(8).all(|path| !crate::file::starts_like_parquet(&table.folder, path)) =>
        {
            return Err(error);
        }
        Err(error) => {
            gaps.push(format!("Its columns are not known. {}.", error.to_string().trim_end_matches('.')))
        }
    }
    if depth == Depth::Everything && paths.len() > max_files {
        description
            .notes
            .push(format!("The columns are those of its first {} files.", number(max_files as u64)));
    }
    let track = |path: &RelPath| Tracked {
        partition: hive::readable(path.folder_prefix().trim_end_matches('/')),
        ..Tracked::new(
            Ok(path.clone()),
            FileRole::Data,
            table.listing.files.get(path).map_or(0, |entry| entry.size),
            rows.get(path).copied(),
        )
    };
    let current = Version { description, files: paths.iter().map(track).collect() };
    Ok(Ledger {
        tracking: draw(table, &current),
        current,
        unfinished,
        unknown,
        unfit_for_spark,
        gaps,
        ..Ledger::default()
    })
}

fn draw(table: &Table, state: &Version) -> Vec<TrackingLayer> {
    let (mut drawing, mut folders) = (Drawing::of(table), BTreeMap::<&str, Vec<&Tracked>>::new());
    state.files.iter().for_each(|file| folders.entry(&file.partition).or_default().push(file));
    let nodes = Vec::from_iter(folders.iter().take(Drawing::NODES).map(|(name, files)| {
        let detail = format!(
            "{}, {}",
            count(files.len() as u64, "file"),
            bytes(files.iter().map(|file| file.bytes).sum())
        );
        let label = if name.is_empty() { table.folder.name() } else { name }.into();
        TrackingNode {
            label,
            is_missing: false,
            ..drawing.node(&format!("{name}/"), detail, files.iter().map(|file| file.path.as_str()))
        }
    }));
    let explanation = match table.listing.files_under("_spark_metadata").next() {
        Some(_) => "Spark takes the files from its streaming log. Every other reader lists the folders.",
        None => "Nothing tracks the files: a reader lists the folders, whose names are the partition values.",
    };
    drawing.layer("Folders", explanation, folders.len(), nodes);
    drawing.finish(
        "Data files",
        "Every file that is not hidden is part of the table, whoever put it there.",
        &state.files,
    )
}
