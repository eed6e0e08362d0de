//! `OPTIMIZE`, `REORG`, `VACUUM` and a table's retention, as reviewed plans.

mod plan;
mod run;

use chrono::{DateTime, TimeDelta, Utc};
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
/// How long a vacuum's plan holds when it cannot be held to its list.
const UNLISTED_LIFE: TimeDelta = TimeDelta::hours(1);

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
    #[serde(default)]
    planned_at: DateTime<Utc>,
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

    /// Why a vacuum whose list is incomplete may by now delete much that was not reviewed.
    fn why_outdated(&self, now: DateTime<Utc>, version: u64) -> Option<&'static str> {
        if now - self.planned_at > UNLISTED_LIFE {
            return Some("more of its files may have expired in the hour or more since the preview");
        }
        // With a safe retention, what a new commit replaces is kept for days.
        let is_short = self.retention_seconds < SAFE_RETENTION.num_seconds();
        (is_short && version != self.version).then_some("it has been written to since the preview")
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_incomplete_preview_holds_for_an_hour_and_under_a_short_retention_for_one_version() {
        let is_outdated = |hours_kept: i64, minutes_later, version| {
            let assumed = Assumed {
                table: String::new(),
                table_id: String::new(),
                version: 4,
                retention_seconds: hours_kept * 3600,
                new_retention: None,
                planned_at: DateTime::UNIX_EPOCH,
            };
            assumed.why_outdated(DateTime::UNIX_EPOCH + TimeDelta::minutes(minutes_later), version).is_some()
        };
        let found =
            [is_outdated(168, 59, 9), is_outdated(168, 61, 4), is_outdated(0, 1, 4), is_outdated(0, 1, 5)];
        assert_eq!(found, [false, true, false, true]);
    }
}
