//! What the inspector shows of one table.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{FileLayout, HealthFinding, MaintenanceOption};
use crate::{Problem, TableFormat};

/// The newest versions that a timeline holds.
pub const MAX_VERSIONS: usize = 5000;
pub const MAX_SAMPLE_ROWS: u32 = 10_000;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields = nullable)]
pub struct InspectRequest {
    /// A path, a URL, or a name within the connection.
    pub table: String,
    pub connection: Option<String>,
    /// Finds the connection by the workspace that history records, if none is named.
    pub workspace: Option<String>,
    /// The id of a [`TableVersion`]. The current one if absent.
    pub version: Option<String>,
    /// Which to read, in a folder that holds the metadata of two formats.
    pub format: Option<TableFormat>,
    /// The name of an Iceberg table's current metadata file.
    pub iceberg_metadata: Option<String>,
    /// Also reads the data files: for an exact row count, and on Databricks for each file's size.
    pub measure: Option<bool>,
    /// How many files and partitions to list. 200 if absent.
    pub list_limit: Option<u32>,
}

impl InspectRequest {
    pub fn measures(&self) -> bool {
        self.measure == Some(true)
    }

    pub fn listed(&self) -> usize {
        self.list_limit.unwrap_or(200) as usize
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Inspection {
    /// For a table in a folder, its absolute path.
    pub fqn: String,
    pub name: String,
    /// The Databricks connection that read it; absent for a table in a folder.
    pub connection: Option<String>,
    pub location: Option<String>,
    pub format: TableFormat,
    /// Whether this is a Delta table with Iceberg metadata beside it.
    pub uniform: bool,
    /// Other formats whose metadata competes for the folder. A request can ask for one of them.
    pub other_formats: Vec<TableFormat>,
    /// The version that was asked for.
    pub state: TableState,
    /// Newest first. Empty for plain Parquet, which has no versions.
    pub timeline: Vec<TableVersion>,
    /// What this format calls a version: "commit", "snapshot" or "instant".
    pub version_word: String,
    /// Why the timeline does not reach back to the table's creation, if it does not.
    pub timeline_note: Option<String>,
    /// From the entry point down to the data files, for the version that was asked for. Empty on Databricks.
    pub tracking: Vec<TrackingLayer>,
    /// Of the current version, the gravest first.
    pub health: Vec<HealthFinding>,
    /// What could not be read or checked, and why, in whole sentences.
    pub gaps: Vec<String>,
    pub maintenance: Vec<MaintenanceOption>,
    pub inspected_at: DateTime<Utc>,
}

/// A table at one version.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct TableState {
    /// Absent for plain Parquet, and for a table that nothing was committed to.
    pub version: Option<String>,
    pub is_current: bool,
    pub columns: Vec<InspectedColumn>,
    pub partitioning: Vec<PartitionField>,
    /// Secrets are redacted.
    pub properties: BTreeMap<String, String>,
    /// Such as "Reader 3, writer 7" or "Format version 2".
    pub protocol: Option<String>,
    /// What a reader or writer has to support, as the format names it.
    pub features: Vec<String>,
    /// Absent for plain Parquet, whose rows cannot be changed.
    pub write_mode: Option<WriteMode>,
    /// Data files. A figure that is absent is unknown.
    pub files: Option<u64>,
    pub bytes: Option<u64>,
    /// Absent where metadata does not tell; `measure` then counts them.
    pub rows: Option<u64>,
    /// Delete files, deletion vectors and Hudi logs.
    pub change_files: Option<u64>,
    /// Files of this version that are gone, so that its rows cannot be read.
    pub missing_files: Option<u64>,
    /// Absent on Databricks without `measure`.
    pub layout: Option<FileLayout>,
    /// Data files and change files: the missing first, then by path.
    pub listed_files: Vec<ListedFile>,
    /// Whole sentences.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct InspectedColumn {
    pub name: String,
    /// For a nested column just `struct`, `list` or `map`, if its parts are in `children`.
    pub data_type: String,
    pub nullable: bool,
    pub comment: Option<String>,
    pub children: Vec<InspectedColumn>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct PartitionField {
    pub column: String,
    /// How the partition's value is derived from the column, such as `day` or `bucket[16]`. Absent if it is the column's own.
    pub transform: Option<String>,
}

impl std::fmt::Display for PartitionField {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.transform {
            Some(transform) => write!(f, "{transform}({})", self.column),
            None => f.write_str(&self.column),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum WriteMode {
    CopyOnWrite,
    MergeOnRead,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FileRole {
    Data,
    DeletionVector,
    PositionDeletes,
    EqualityDeletes,
    Log,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ListedFile {
    /// Within the table's folder, unless it lies outside.
    pub path: String,
    pub role: FileRole,
    pub bytes: u64,
    /// Those that a data file stores, or that a change file deletes.
    pub rows: Option<u64>,
    /// Such as `day=2026-01-31`; empty without partitions.
    pub partition: String,
    pub is_missing: bool,
}

/// A Delta commit, an Iceberg snapshot or a Hudi instant. A figure that is absent is not recorded.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct TableVersion {
    pub id: String,
    pub at: Option<DateTime<Utc>>,
    /// As its writer named it.
    pub operation: String,
    pub writer: Option<String>,
    pub files_added: Option<u64>,
    pub files_removed: Option<u64>,
    /// A row that is copied into a new file counts in both. One that is marked as deleted counts as removed.
    pub rows_added: Option<u64>,
    pub rows_removed: Option<u64>,
    pub change_files_added: Option<u64>,
    /// The table's data files and rows at this version.
    pub files: Option<u64>,
    pub rows: Option<u64>,
    pub missing_files: Option<u64>,
    pub is_current: bool,
    /// False if the metadata from which it would be rebuilt is gone.
    pub can_open: bool,
    /// Branches and tags that point at it, and remarks such as "checkpoint".
    pub marks: Vec<String>,
}

/// One kind of file in the chain from a table's entry point to its data.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct TrackingLayer {
    pub title: String,
    /// One line.
    pub explanation: String,
    /// A few of them.
    pub nodes: Vec<TrackingNode>,
    /// How many are not drawn.
    pub more: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct TrackingNode {
    /// Unique in the drawing: a path, where it is a file.
    pub id: String,
    pub label: String,
    /// Such as "4 files, 1.2 MB".
    pub detail: String,
    /// Whether a reader of this version uses it.
    pub is_used: bool,
    pub is_missing: bool,
    /// The drawn nodes of later layers that it points at.
    pub links: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RowSample {
    pub columns: Vec<String>,
    /// Each value as text, cut after 1,000 characters; null stays null.
    pub rows: Vec<Vec<Option<String>>>,
}

impl RowSample {
    pub fn cell(text: String) -> String {
        match text.char_indices().nth(1000) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text,
        }
    }
}

/// What an engine finds out about a table, before it is judged.
#[derive(Debug, Clone)]
pub struct Observation {
    pub location: Option<String>,
    pub uniform: bool,
    pub state: TableState,
    pub timeline: Vec<TableVersion>,
    pub timeline_note: Option<String>,
    pub tracking: Vec<TrackingLayer>,
    pub evidence: super::Evidence,
    pub gaps: Vec<String>,
}

impl Inspection {
    /// `maintenance` is what can be done to it, from which each finding takes its statement.
    pub fn of(fqn: String, name: String, seen: Observation, maintenance: Vec<MaintenanceOption>) -> Self {
        let Observation { location, uniform, mut state, timeline, timeline_note, tracking, evidence, gaps } =
            seen;
        crate::inventory::redact::properties(&mut state.properties);
        Self {
            fqn,
            name,
            connection: None,
            location,
            format: evidence.format,
            uniform,
            other_formats: evidence.rivals.iter().map(|rival| rival.format).collect(),
            state,
            timeline,
            version_word: version_word(evidence.format).into(),
            timeline_note,
            tracking,
            health: super::assess(&evidence, &maintenance),
            gaps,
            maintenance,
            inspected_at: Utc::now(),
        }
    }
}

pub fn version_word(format: TableFormat) -> &'static str {
    match format {
        TableFormat::Delta => "commit",
        TableFormat::Iceberg => "snapshot",
        TableFormat::Hudi => "instant",
        TableFormat::Parquet => "version",
    }
}

/// The refusal of a version that the table does not have.
pub fn no_such_version(table: &str, format: TableFormat, version: &str) -> Problem {
    let (message, next_step) = match format {
        TableFormat::Parquet => {
            (format!("{table} is plain Parquet, which has no versions"), "Leave the version out.")
        }
        _ => (
            format!("{table} has no {} `{version}` that can still be opened", version_word(format)),
            "Take an id from its timeline.",
        ),
    };
    Problem::new(crate::ErrorCode::InvalidInput, message, next_step)
}
