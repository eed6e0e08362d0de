//! Work that keeps a table in its format and changes none of its rows.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::TableFormat;
use crate::terms::terms;

terms! {
    MaintenanceAction {
        Optimize "optimize" "Merge small files",
        Purge "purge" "Fold deletes into the data files",
        Vacuum "vacuum" "Delete old files",
        SetRetention "set_retention" "Set the retention",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct MaintenanceOption {
    pub action: MaintenanceAction,
    pub label: String,
    /// Whole sentences.
    pub explanation: String,
    /// One or more statements, each ending in a semicolon.
    pub statement: String,
    /// Whether Lakeshift can plan and run it, which it can on Databricks.
    pub can_run: bool,
    /// What to know before running it, in whole sentences.
    pub cautions: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct MaintenanceRequest {
    pub connection: Option<String>,
    pub tables: Vec<String>,
    pub action: MaintenanceAction,
    /// For a vacuum, the table's own retention if absent. For `set_retention`, seven days if absent.
    pub retain_hours: Option<u32>,
    /// The further consent that a retention under seven days needs. Without it the refusal is `short_retention`.
    pub accept_short_retention: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct MaintenanceFacts {
    pub action: MaintenanceAction,
    pub label: String,
    /// What a vacuum would delete, as the warehouse lists it.
    pub to_delete: Vec<String>,
    /// The warehouse lists only the first 1,000.
    pub deletes_more: bool,
}

impl MaintenanceOption {
    pub fn new(format: TableFormat, action: MaintenanceAction, statement: String) -> Self {
        use {MaintenanceAction::*, TableFormat::*};
        let explanation = match (action, format) {
            (Optimize, Parquet) => {
                "Writes a copy with large files beside the table. Plain Parquet cannot replace its files safely, so point its readers at the copy."
            }
            (Optimize, _) => "Rewrites small files as large ones. No row changes, and readers go on.",
            (Purge, Hudi) => "Runs a compaction, which merges each file group's logs into a new base file.",
            (Purge, _) => "Rewrites the files that have deleted rows, without those rows.",
            (Vacuum, Delta) => {
                "Deletes the files that no version within the retention uses, and old files that the table does not know. Time travel ends there."
            }
            (Vacuum, Hudi) => {
                "Runs the cleaner, which deletes the files that the last 10 commits do not use. Time travel ends there."
            }
            (Vacuum, _) => {
                "Expires the snapshots that are older than the retention, and deletes the files that only they use. Time travel ends there."
            }
            (SetRetention, _) => "Sets how long the files of earlier versions are kept.",
        };
        let label =
            if (action, format) == (Purge, Hudi) { "Fold logs into the base files" } else { action.label() };
        Self {
            action,
            label: label.into(),
            explanation: explanation.into(),
            statement,
            can_run: false,
            cautions: Vec::new(),
        }
    }
}
