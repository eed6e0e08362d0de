//! The facts about a table's current version from which its health is judged.

use chrono::{DateTime, Utc};

use super::{FileLayout, Retention};
use crate::TableFormat;

const EXAMPLES: usize = 10;

/// What an engine cannot see, it leaves empty, and names among the inspection's gaps.
#[derive(Debug, Clone)]
pub struct Evidence {
    pub format: TableFormat,
    pub files: u64,
    pub bytes: u64,
    pub is_partitioned: bool,
    /// Without it, small files are told by the mean size.
    pub layout: Option<FileLayout>,
    /// Delete files, deletion vectors or logs.
    pub changes: FileSet,
    /// The rows that the data files store, and how many of them are marked as deleted.
    pub stored_rows: Option<u64>,
    pub deleted_rows: u64,
    /// Equality deletes, each of which may match any number of rows.
    pub deleted_keys: u64,
    /// The most logs that one of Hudi's file groups has.
    pub most_logs: u64,
    pub earlier: Amassed,
    pub retention: Option<Retention>,
    pub unknown: FileSet,
    /// Named by no version either, but from before the table's history begins.
    pub forgotten: FileSet,
    pub has_lost_history: bool,
    /// Whether a refresh would adopt the unknown files.
    pub can_adopt: bool,
    pub missing: FileSet,
    /// Data files that are smaller than the table recorded.
    pub cut_short: FileSet,
    pub unfinished: FileSet,
    /// The operation that Lakeshift left unfinished on it.
    pub unfinished_operation: Option<String>,
    pub rivals: Vec<Rival>,
    /// Whether Spark's statements would do harm, or work on something else. A gap says why.
    pub is_unfit_for_spark: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FileSet {
    pub files: u64,
    pub bytes: u64,
    pub examples: Vec<String>,
}

/// What the table keeps for its earlier versions alone.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Amassed {
    /// With the current one.
    pub versions: u64,
    pub files: u64,
    pub bytes: u64,
    /// The part that is past the retention, which expiry would free now.
    pub expired_bytes: u64,
}

/// Another format's metadata in the same folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rival {
    pub format: TableFormat,
    pub metadata_files: u64,
    pub last_written: Option<DateTime<Utc>>,
}

impl Evidence {
    pub fn of(format: TableFormat) -> Self {
        Self {
            format,
            files: 0,
            bytes: 0,
            is_partitioned: false,
            layout: None,
            changes: FileSet::default(),
            stored_rows: None,
            deleted_rows: 0,
            deleted_keys: 0,
            most_logs: 0,
            earlier: Amassed::default(),
            retention: None,
            unknown: FileSet::default(),
            forgotten: FileSet::default(),
            has_lost_history: false,
            can_adopt: false,
            cut_short: FileSet::default(),
            is_unfit_for_spark: false,
            missing: FileSet::default(),
            unfinished: FileSet::default(),
            unfinished_operation: None,
            rivals: Vec::new(),
        }
    }
}

impl<'a> FromIterator<(&'a str, u64)> for FileSet {
    fn from_iter<T: IntoIterator<Item = (&'a str, u64)>>(files: T) -> Self {
        let mut set = Self::default();
        for (path, bytes) in files {
            (set.files, set.bytes) = (set.files + 1, set.bytes.saturating_add(bytes));
            if set.examples.len() < EXAMPLES {
                set.examples.push(path.into());
            }
        }
        set
    }
}
