//! Compares what a table's metadata names with what its folder holds.

use lakeshift_core::TableFormat;
use lakeshift_core::inspect::{Amassed, Evidence, FileSet, Retention, Rival};
use lakeshift_core::text::{bytes, count, some_of};

use super::{IN_USE, Ledger, MAX_FOOTERS, Tracked, Version};
use crate::file::FooterReader;
use crate::{Error, RelPath, Table};

pub fn gather(table: &Table, ledger: &mut Ledger, rivals: &[Rival]) -> Evidence {
    let size = |path: &RelPath| table.listing.files.get(path).map_or(0, |entry| entry.size);
    let sized = |paths: &[&RelPath]| FileSet::from_iter(paths.iter().map(|path| (path.as_str(), size(path))));
    let mut unfinished: Vec<&RelPath> = table.listing.files.keys().filter(|path| is_scratch(path)).collect();
    unfinished.extend(&ledger.unfinished);
    unfinished.sort();
    unfinished.dedup();

    // Beside a rival, the files that this format does not name are the other's.
    let why_unchecked =
        (!rivals.is_empty()).then_some("another format's lie among them").or(ledger.names_too_few);
    let is_checked = why_unchecked.is_none() && table.format != TableFormat::Parquet;
    let is_unnamed = |path: &&RelPath| {
        may_be_data(path)
            && size(path) > 0
            && !ledger.released.contains_key(path.as_str())
            && unfinished.binary_search(path).is_err()
    };
    let unnamed = table.listing.files.keys().filter(|_| is_checked).filter(is_unnamed);
    let (forgotten, mut unknown): (Vec<&RelPath>, Vec<&RelPath>) =
        unnamed.partition(|path| table.listing.files[*path].modified_ms < ledger.forgotten_before_ms);
    unknown.extend(&ledger.unknown);

    let versions = ledger.timeline.iter().filter(|version| version.can_open).count() as u64;
    let mut earlier = Amassed { versions, ..Amassed::default() };
    let released = ledger.released.iter().filter(|(_, at)| **at != IN_USE);
    let held = released.filter_map(|(path, at)| {
        Some((table.listing.files.get(path.as_str())?.size, *at < ledger.expired_before))
    });
    let is_vacuumed = table.format == TableFormat::Delta;
    for (size, is_expired) in held.chain(forgotten.iter().map(|path| (size(path), is_vacuumed))) {
        (earlier.files, earlier.bytes) = (earlier.files + 1, earlier.bytes + size);
        earlier.expired_bytes += if is_expired { size } else { 0 };
    }

    let current = &ledger.current;
    let mut missing: Vec<_> = current
        .files
        .iter()
        .filter(|file| file.is_missing(table))
        .map(|file| (file.path.as_str(), file.bytes))
        .collect();
    missing.extend(ledger.missing_metadata.iter().map(|path| (path.as_str(), 0)));
    missing.sort_unstable();
    // Many deletion vectors share one file.
    missing.dedup_by_key(|(path, _)| *path);
    let evidence = Evidence {
        cut_short: cut_short(table, current),
        forgotten: sized(&forgotten),
        has_lost_history: ledger.forgotten_before_ms > 0,
        is_unfit_for_spark: ledger.unfit_for_spark.is_some(),
        files: current.data().count() as u64,
        bytes: current.bytes(),
        is_partitioned: !current.description.partitioning.is_empty(),
        layout: Some(current.layout(1)),
        changes: current.changes().map(|file| (file.path.as_str(), file.bytes)).collect(),
        stored_rows: current.stored_rows(),
        deleted_rows: current.deleted(false),
        deleted_keys: current.deleted(true),
        most_logs: ledger.most_logs,
        earlier,
        retention: Retention::riskiest(table.format, &current.description.properties),
        unknown: sized(&unknown),
        missing: missing.into_iter().collect(),
        unfinished: sized(&unfinished),
        ..Evidence::of(table.format)
    };
    let forgotten = &evidence.forgotten;
    ledger.gaps.extend(
        ledger.unfit_for_spark.iter().map(|cause| format!("No Spark statement is offered, since {cause}.")),
    );
    if let Some(cause) = why_unchecked {
        ledger.gaps.push(format!("Files that the table does not know were not looked for, since {cause}."));
    } else if forgotten.files > 0 {
        ledger.gaps.push(format!(
            "No version names {} ({}) from before the table's history begins: {}. That is counted among the files of earlier versions.",
            count(forgotten.files, "file"),
            bytes(forgotten.bytes),
            some_of(&forgotten.examples[..forgotten.examples.len().min(3)])
        ));
    }
    evidence
}

/// Some writers record a wrong size, so a file that is smaller than that is opened, to be sure.
fn cut_short(table: &Table, current: &Version) -> FileSet {
    let suspect = |file: &Tracked| {
        let (path, entry) =
            table.listing.files.get_key_value(file.path.as_str()).filter(|_| file.is_inside)?;
        (entry.size < file.bytes && (entry.size == 0 || file.path.ends_with(".parquet")))
            .then_some((path, file.bytes))
    };
    let (suspects, footers) = (
        Vec::from_iter(current.data().filter_map(suspect).take(MAX_FOOTERS)),
        FooterReader::new(&table.folder),
    );
    let is_broken = |(path, _): &(&RelPath, u64)| {
        Ok(footers.read(path).is_err_and(|error| !matches!(error, Error::Io { .. })))
    };
    let verdicts = table.folder.read_each(&suspects, is_broken).unwrap_or_default();
    suspects
        .into_iter()
        .zip(verdicts)
        .filter(|(_, is_broken)| *is_broken)
        .map(|((path, bytes), _)| (path.as_str(), bytes))
        .collect()
}

/// Spark leaves a deletion vector that nothing names whenever a delete empties a file.
fn may_be_data(path: &RelPath) -> bool {
    !path.name().starts_with("deletion_vector_")
        && !path.is_hidden()
        && !path.is_litter()
        && !path.is_metadata()
}

/// Where Hadoop's, Spark's and Hive's committers keep a job's files until it ends.
fn is_scratch(path: &RelPath) -> bool {
    let is_staging = |folder: &str| {
        folder == "_temporary"
            || [".spark-staging-", ".hive-staging"].iter().any(|start| folder.starts_with(start))
    };
    !path.is_litter() && path.folder_prefix().split('/').any(is_staging)
}
