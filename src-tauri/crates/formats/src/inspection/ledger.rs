//! What a format's metadata says of a table's versions and files.

use std::collections::HashMap;

use lakeshift_core::inspect::{
    FileLayout, FileRole, InspectedColumn, ListedFile, SizedFile, TableState, TableVersion, TrackingLayer,
};
use lakeshift_core::text::count;

use crate::schema::{Field, dotted};
use crate::{RelPath, StoreUrl, Table};

/// In [`Ledger::released`], for a file of the current version.
pub const IN_USE: i64 = i64::MAX;
pub const UNREADABLE: &str = "some of its metadata cannot be read";
/// Past this many, footers are read only on request.
pub const MAX_FOOTERS: usize = 2000;

#[derive(Default)]
pub struct Ledger {
    pub current: Version,
    /// The version that was asked for, unless that is the current one.
    pub earlier: Option<Version>,
    /// Oldest first.
    pub timeline: Vec<TableVersion>,
    pub timeline_note: Option<String>,
    /// Of the version that was asked for.
    pub tracking: Vec<TrackingLayer>,
    /// Each file that some version names, and when the table last needed it, on a scale of the format's choosing.
    pub released: HashMap<String, i64>,
    /// On that scale, the edge of the retention.
    pub expired_before: i64,
    /// A file that was modified before this may belong to a version that is forgotten.
    pub forgotten_before_ms: u64,
    /// Why `released` lacks files that are the table's, as a clause.
    pub names_too_few: Option<&'static str>,
    /// Why Spark's statements would do harm, or work on something else, as a clause.
    pub unfit_for_spark: Option<String>,
    /// Files that are known to be none of the table's.
    pub unknown: Vec<RelPath>,
    /// Of the current version.
    pub missing_metadata: Vec<String>,
    pub unfinished: Vec<RelPath>,
    pub most_logs: u64,
    pub gaps: Vec<String>,
}

#[derive(Default)]
pub struct Version {
    /// Without whatever is counted from the files. Its `missing_files` are metadata files, which leave `files` incomplete.
    pub description: TableState,
    pub files: Vec<Tracked>,
}

#[derive(Debug, Clone)]
pub struct Tracked {
    pub path: String,
    /// Only then does the listing tell whether it exists.
    pub is_inside: bool,
    pub role: FileRole,
    pub bytes: u64,
    pub rows: Option<u64>,
    pub partition: String,
}

impl Tracked {
    /// `place` holds a path outside the folder as its error.
    pub fn new(place: Result<RelPath, String>, role: FileRole, bytes: u64, rows: Option<u64>) -> Self {
        let is_inside = place.is_ok();
        let path = place.map_or_else(|outside| StoreUrl::without_secrets(&outside), |path| path.to_string());
        Self { path, is_inside, role, bytes, rows, partition: String::new() }
    }

    pub fn is_data(&self) -> bool {
        self.role == FileRole::Data
    }

    pub fn is_missing(&self, table: &Table) -> bool {
        self.is_inside && !table.listing.files.contains_key(self.path.as_str())
    }
}

impl Version {
    pub fn data(&self) -> impl Iterator<Item = &Tracked> {
        self.files.iter().filter(|file| file.is_data())
    }

    pub fn changes(&self) -> impl Iterator<Item = &Tracked> {
        self.files.iter().filter(|file| !file.is_data())
    }

    pub fn bytes(&self) -> u64 {
        self.data().map(|file| file.bytes).fold(0, u64::saturating_add)
    }

    pub fn stored_rows(&self) -> Option<u64> {
        self.data().try_fold(0, |sum: u64, file| sum.checked_add(file.rows?))
    }

    /// The records of its equality deletes, or else of its other deletes.
    pub fn deleted(&self, by_key: bool) -> u64 {
        let files = self.changes().filter(|file| (file.role == FileRole::EqualityDeletes) == by_key);
        files.filter_map(|file| file.rows).fold(0, u64::saturating_add)
    }

    pub fn layout(&self, listed: usize) -> FileLayout {
        let files = self.data().map(|file| SizedFile {
            partition: &file.partition,
            bytes: file.bytes,
            rows: file.rows,
        });
        FileLayout::of(files, listed)
    }

    pub(super) fn state(&self, table: &Table, listed: usize) -> TableState {
        let mut files: Vec<(bool, &Tracked)> =
            self.files.iter().map(|file| (!file.is_missing(table), file)).collect();
        files.sort_by(|a, b| (a.0, &a.1.path).cmp(&(b.0, &b.1.path)));
        // Other deletes may name one row twice, or a row that is already gone.
        let is_exact = self.changes().all(|file| file.role == FileRole::DeletionVector);
        let is_whole = self.description.missing_files.is_none();
        let list = |(is_there, file): &(bool, &Tracked)| ListedFile {
            path: file.path.clone(),
            role: file.role,
            bytes: file.bytes,
            rows: file.rows,
            partition: file.partition.clone(),
            is_missing: !is_there,
        };
        let mut state = TableState {
            files: is_whole.then(|| self.data().count() as u64),
            bytes: is_whole.then(|| self.bytes()),
            rows: self
                .stored_rows()
                .filter(|_| is_exact && is_whole)
                .map(|rows| rows.saturating_sub(self.deleted(false))),
            change_files: is_whole.then(|| self.changes().count() as u64),
            missing_files: Some(
                files.partition_point(|(is_there, _)| !is_there) as u64
                    + self.description.missing_files.unwrap_or(0),
            ),
            layout: Some(self.layout(listed)),
            listed_files: files.iter().take(listed).map(list).collect(),
            ..self.description.clone()
        };
        if let outside @ 1.. = self.data().filter(|file| !file.is_inside).count() {
            let files = count(outside as u64, "data file");
            state.notes.push(format!("It reads {files} outside its folder, which were not looked for."));
        }
        state
    }
}

/// `variants` are dotted names.
pub fn columns_of(fields: &[Field], variants: &[String], parent: &str) -> Vec<InspectedColumn> {
    let column = |field: &Field| {
        let name = dotted(parent, &field.name);
        let is_variant = variants.contains(&name);
        InspectedColumn {
            name: field.name.clone(),
            data_type: if is_variant { "variant".into() } else { field.data_type.to_string() },
            nullable: field.nullable,
            comment: field.comment.clone(),
            children: if is_variant { Vec::new() } else { columns_of(&field.children, variants, &name) },
        }
    };
    fields.iter().map(column).collect()
}
