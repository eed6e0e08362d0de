//! `OPTIMIZE`, `REORG`, `VACUUM` and a table's retention, as reviewed plans.

mod plan;
mod run;

use chrono::TimeDelta;
use lakeshift_core::inspect::{
    MaintenanceAction, MaintenanceOption, Retention, SAFE_RETENTION, TableState, duration_text,
};
use lakeshift_core::{Problem, Step, TableFormat, Task, Versioned};
pub use run::Run;
use serde::{Deserialize, Serialize};

use crate::api::Client;
use crate::inspect::Detail;
use crate::sql::pairs;

const VERSION: u32 = 1;
/// A dry run lists no more files than this.
const PREVIEWED: usize = 1000;

/// Saved plans and journals hold this and [`Action`], so their spelling is a file format.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Assumed {
    /// As SQL.
    table: String,
    table_id: String,
    version: u64,
    retention_seconds: i64,
    /// The retention that the plan sets, in hours.
    new_retention: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "maintain", rename_all = "snake_case")]
enum Action {
    Check,
    Write,
    Verify,
}

impl Assumed {
    fn of(task: &Task) -> Result<Self, Problem> {
        let nothing = || Problem::internal(format!("The task for {} assumes nothing", task.fqn));
        task.assumes.as_ref().ok_or_else(nothing)?.decode(VERSION)
    }
}

impl Action {
    fn step(self, label: &str, sql: Option<String>) -> Result<Step, Problem> {
        Ok(Step { label: label.into(), sql, action: Versioned::encode(VERSION, &self)? })
    }
}

pub fn options(table: &str, state: &TableState) -> Vec<MaintenanceOption> {
    let has_vectors = state.features.iter().any(|feature| feature == "deletionVectors");
    let actions =
        MaintenanceAction::ALL.iter().filter(|action| has_vectors || **action != MaintenanceAction::Purge);
    let option = |action: &MaintenanceAction| MaintenanceOption {
        can_run: true,
        ..MaintenanceOption::new(TableFormat::Delta, *action, statement(*action, table, None) + ";")
    };
    actions.map(option).collect()
}

fn statement(action: MaintenanceAction, table: &str, retention: Option<TimeDelta>) -> String {
    match (action, retention) {
        (MaintenanceAction::Optimize, _) => format!("OPTIMIZE {table}"),
        (MaintenanceAction::Purge, _) => format!("REORG TABLE {table} APPLY (PURGE)"),
        (MaintenanceAction::Vacuum, None) => format!("VACUUM {table}"),
        (MaintenanceAction::Vacuum, Some(kept)) => {
            format!("VACUUM {table} RETAIN {} HOURS", kept.num_hours())
        }
        (MaintenanceAction::SetRetention, kept) => {
            let interval =
                format!("interval {}", duration_text(kept.unwrap_or(SAFE_RETENTION)).replace(',', ""));
            format!(
                "ALTER TABLE {table} SET TBLPROPERTIES ({})",
                pairs([(Retention::DELTA_PROPERTY, interval)])
            )
        }
    }
}

fn retention_of(detail: &Detail) -> TimeDelta {
    Retention::of_files(TableFormat::Delta, &detail.properties)
        .and_then(Retention::time)
        .unwrap_or(SAFE_RETENTION)
}

/// The paths that a dry run lists, in order.
fn preview(client: &Client, dry_run: &str) -> Result<Vec<String>, Problem> {
    let mut paths = client.query(dry_run)?.leading::<1>().concat();
    paths.sort();
    Ok(paths)
}
