//! A timeline from `DESCRIBE HISTORY`, whose metrics have other names for each operation.

use chrono::{DateTime, NaiveDateTime, Utc};
use lakeshift_core::Problem;
use lakeshift_core::inspect::TableVersion;
use lakeshift_core::text::number;
use serde_json::Value as Json;

use crate::api::Client;

pub(super) const LISTED: usize = 1000;

pub struct Commit {
    pub version: u64,
    pub operation: String,
    at: Option<DateTime<Utc>>,
    user: String,
    metrics: Json,
}

/// Newest first.
pub fn commits(client: &Client, table: &str, limit: usize) -> Result<Vec<Commit>, Problem> {
    let rows = client.query_large(&format!("DESCRIBE HISTORY {table} LIMIT {limit}"))?;
    let commit = |[version, at, user, operation, metrics]: [String; 5]| {
        let without_zone =
            || Some(NaiveDateTime::parse_from_str(&at, "%Y-%m-%d %H:%M:%S%.f").ok()?.and_utc());
        let (at, metrics) =
            (at.parse().ok().or_else(without_zone), serde_json::from_str(&metrics).unwrap_or_default());
        Some(Commit { version: version.parse().ok()?, operation, at, user, metrics })
    };
    Ok(rows
        .texts(["version", "timestamp", "userName", "operation", "operationMetrics"])?
        .into_iter()
        .filter_map(commit)
        .collect())
}

pub(super) fn timeline(commits: &[Commit]) -> Vec<TableVersion> {
    let entry = |(position, commit): (usize, &Commit)| {
        let first = |keys: &[&str]| keys.iter().find_map(|key| figure(&commit.metrics[key]));
        let sum = |keys: &[&str]| {
            keys.iter().filter_map(|key| figure(&commit.metrics[key])).reduce(u64::saturating_add)
        };
        let rewritten = ["numCopiedRows", "numUpdatedRows", "numTargetRowsCopied", "numTargetRowsUpdated"];
        TableVersion {
            id: commit.version.to_string(),
            at: commit.at,
            operation: commit.operation.clone(),
            writer: Some(commit.user.clone()).filter(|user| !user.is_empty()),
            files_added: first(&[
                "numAddedFiles",
                "numTargetFilesAdded",
                "numFiles",
                "numConvertedFiles",
                "numRestoredFiles",
            ]),
            files_removed: first(&["numRemovedFiles", "numTargetFilesRemoved"]),
            rows_added: first(&["numOutputRows"]).or(sum(&rewritten)),
            rows_removed: sum(&[&rewritten[..], &["numDeletedRows", "numTargetRowsDeleted"]].concat()),
            change_files_added: first(&["numDeletionVectorsAdded", "numTargetDeletionVectorsAdded"]),
            is_current: position == 0,
            can_open: true,
            ..TableVersion::default()
        }
    };
    commits.iter().enumerate().map(entry).collect()
}

pub(super) fn note(commits: &[Commit]) -> Option<String> {
    let oldest = commits.last().map(|commit| commit.version).filter(|version| *version > 0)?;
    Some(match commits.len() {
        LISTED => format!("Only the newest {} commits are listed.", number(LISTED as u64)),
        _ => format!("The commits before version {oldest} have been cleaned from the log."),
    })
}

/// The API spells a number inside a map as text.
pub(super) fn figure(json: &Json) -> Option<u64> {
    json.as_u64().or_else(|| json.as_str()?.parse().ok())
}
