//! The editor as a screen sees it. Rows and columns are numbered from 0 within a view.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The two layouts of a mapping file, which are also the editor's two sheets.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    /// UCX's `mapping.csv`.
    #[default]
    Tables,
    Schemas,
}

/// What applies where no row says otherwise. It is stored as JSON, so its fields are a file format.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct MappingDefaults {
    /// Empty for the name of the workspace's first connection.
    pub workspace_name: String,
    pub prefix: String,
    /// Empty for `<prefix>_<workspace name>`.
    pub catalog: String,
    /// A size such as `500 GB`, above which copies are skipped. Empty for none.
    pub max_copy_size: String,
    /// Tables and views without a row are left out, as they are after importing a UCX file.
    pub only_listed: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct MappingQuery {
    pub sheet: Layout,
    /// Words that must all be somewhere in the row.
    pub search: String,
    pub show: RowFilter,
    /// Only this source schema.
    pub schema: Option<String>,
    /// A column's number. Absent for the file's order, followed by the rows that no file had.
    pub sort: Option<usize>,
    pub descending: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RowFilter {
    #[default]
    All,
    Problems,
    Edited,
    Unmapped,
    Skipped,
}

/// The rows that matched a query. They keep their places through edits, until the next view is opened.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct MappingView {
    /// Only the newest view of a connection is valid. Any other gives `stale_plan`.
    pub id: u32,
    pub rows: usize,
    pub columns: Vec<MappingColumn>,
    /// Every source schema, for the filter.
    pub schemas: Vec<String>,
    pub summary: MappingSummary,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct MappingColumn {
    /// `source_schema`, `source_table`, `class`, `tables`, `catalog`, `schema`, `table`, `skip`, `location`,
    /// `method`, or `extra` for a column of the user's own.
    pub key: String,
    pub title: String,
    pub is_editable: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct MappingSummary {
    pub is_crawled: bool,
    pub defaults: MappingDefaults,
    /// What the defaults come to.
    pub workspace_name: String,
    pub default_catalog: String,
    /// Rows that differ from the saved mapping; changed defaults count as one.
    pub unsaved: u64,
    pub errors: u64,
    pub warnings: u64,
    pub tables: SheetCounts,
    pub schemas: SheetCounts,
    /// What undo and redo would do, such as `Paste`.
    pub undo: Option<String>,
    pub redo: Option<String>,
}

/// How many rows each [`RowFilter`] has.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SheetCounts {
    pub all: u64,
    pub problems: u64,
    pub edited: u64,
    pub unmapped: u64,
    pub skipped: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct MappingRow {
    pub source: String,
    pub is_unmapped: bool,
    /// Why it is skipped, if it is.
    pub skipped: Option<String>,
    pub cells: Vec<MappingCell>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct MappingCell {
    pub text: String,
    /// The text comes from the schema's row or the defaults. Emptying a cell brings it back.
    pub is_inherited: bool,
    /// It differs from the saved mapping.
    pub is_edited: bool,
    pub problem: Option<CellProblem>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct CellProblem {
    pub kind: MappingProblemKind,
    /// An error blocks the object. Anything else is a warning.
    pub is_error: bool,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum MappingProblemKind {
    IllegalName,
    DuplicateTarget,
    /// The target exists, and was not upgraded from this source.
    TargetTaken,
    /// The skip, location or method cell cannot be used.
    BadValue,
    UnknownSource,
    Unmapped,
}

/// One line of the problem list. Errors come first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct MappingProblem {
    pub sheet: Layout,
    pub source: String,
    /// Absent if the view does not hold that row.
    pub row: Option<usize>,
    /// Within `sheet`.
    pub column: usize,
    pub problem: CellProblem,
}

/// Both ends are included.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct CellRange {
    pub top: usize,
    pub left: usize,
    pub bottom: usize,
    pub right: usize,
}

/// Each is one step of undo. Cells that cannot be edited are passed over.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum MappingEdit {
    /// Typing, clearing, and bulk edits.
    Set {
        range: CellRange,
        text: String,
    },
    /// The clipboard's text, from the range's first cell. A range that is a multiple of it is tiled.
    Paste {
        range: CellRange,
        text: String,
    },
    /// Repeats the rows of `from` over the rows of `to`. To fill down, `from` is the first row of `to`.
    Fill {
        from: CellRange,
        to: CellRange,
    },
    Replace {
        replace: Replace,
    },
    /// Maps the unmapped rows of the range, by their defaults.
    Add {
        range: CellRange,
    },
    /// Forgets what the rows say. They go back to the defaults, or out of the mapping if it is `only_listed`.
    Remove {
        range: CellRange,
    },
    Defaults {
        defaults: MappingDefaults,
    },
    /// Applies the file that was previewed last.
    Import {
        digest: String,
    },
    Undo,
    Redo,
    /// Goes back to the saved mapping.
    Discard,
    /// Leaves undo as it is.
    Save,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Replace {
    pub range: CellRange,
    /// Plain text, in any case.
    pub find: String,
    pub with: String,
    pub whole_cell: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct EditOutcome {
    pub rows_changed: u64,
    /// Around the view's cells that changed.
    pub range: Option<CellRange>,
    /// Rows or columns came or went, so a new view should be opened.
    pub is_view_outdated: bool,
    pub summary: MappingSummary,
}

/// What a replacement, an import or a merge would change.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct MappingDiff {
    /// Counted in rows.
    pub added: u64,
    pub changed: u64,
    pub removed: u64,
    /// The first 500: changed ones, then added, then removed.
    pub rows: Vec<RowDiff>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RowDiff {
    pub source: String,
    /// The row in short, such as `main.sales.orders, skip`. Absent where the source is not mapped.
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct LineProblem {
    /// 0 stands for the whole file.
    pub line: u64,
    pub message: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ImportPreview {
    /// The file's path.
    pub origin: String,
    /// Absent if the file cannot be imported; `problems` then says why.
    pub digest: Option<String>,
    pub layout: Option<Layout>,
    pub rows: u64,
    pub diff: MappingDiff,
    /// With a digest, these are illegal names and the like, which the editor can fix. The first 500.
    pub problems: Vec<LineProblem>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct MappingExport {
    pub file: String,
    pub rows: u64,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct UploadRequest {
    /// Absent for a preview, which writes nothing. Otherwise the preview's digest.
    pub digest: Option<String>,
    /// Whose row wins in a conflict, by source.
    pub choices: std::collections::BTreeMap<String, Side>,
    /// Whose row wins in the other conflicts.
    pub prefer: Option<Side>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Ours,
    Theirs,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct UploadOutcome {
    /// The file in the workspace.
    pub file: String,
    /// Stands for both mappings as they were read.
    pub digest: String,
    pub is_uploaded: bool,
    /// What changes in the workspace's file, and what a colleague's changes do to this mapping.
    pub outgoing: MappingDiff,
    pub incoming: MappingDiff,
    /// Rows that both changed, for which the request has no choice: `before` is ours, and `after` theirs.
    pub conflicts: Vec<RowDiff>,
    pub notes: Vec<String>,
}
