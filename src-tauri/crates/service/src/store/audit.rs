//! The rows that wait for an audit table, and those that came from one.

use chrono::Utc;
use lakeshift_core::{ErrorCode, Outcome, Problem, Run, Site, Task};
use lakeshift_databricks::AuditRow;
use rusqlite::{OptionalExtension, Transaction, params};
use serde::de::DeserializeOwned;
use serde_json::json;
use uuid::Uuid;

use super::columns::Stored;
use super::history::{RUNS, run_of};
use super::journal::{add_operation, add_run};
use super::{NewOperation, Store};

impl Store {
    pub fn queued_runs(&self, workspace: &str, except_for: &[&str]) -> Result<Vec<Run>, Problem> {
        let queued = format!(
            "{RUNS} WHERE workspace = ?1 AND queued_for IS NOT NULL AND queued_for NOT IN (SELECT value FROM json_each(?2))
             AND outcome NOT IN ('waiting', 'running') ORDER BY runs.operation"
        );
        let catalogs = json!(except_for).to_string();
        self.read(|db| db.prepare(&queued)?.query_map([workspace, &catalogs], run_of)?.collect())
    }

    pub fn queued_count(&self) -> Result<u64, Problem> {
        let count = "SELECT count(*) FROM runs WHERE queued_for IS NOT NULL";
        self.read(|db| db.query_row(count, [], |row| row.get(0)).map(i64::unsigned_abs))
    }

    /// A run that has ended anew in the meantime stays queued.
    pub fn mark_audited(&self, runs: &[Run]) -> Result<(), Problem> {
        let mark = "UPDATE runs SET queued_for = NULL WHERE id = ?1 AND outcome = ?2";
        self.write(|db| {
            runs.iter()
                .try_for_each(|run| db.execute(mark, params![run.run_id, Stored(run.outcome)]).map(drop))
        })
    }

    pub fn last_pulled_ms(&self, workspace: &str, catalog: &str) -> Result<Option<i64>, Problem> {
        let find = "SELECT recorded_at_ms FROM audit_pulls WHERE workspace = ?1 AND catalog = ?2";
        self.read(|db| db.query_row(find, [workspace, catalog], |row| row.get(0)).optional())
    }

    /// Takes rows oldest first, and returns how many runs are new here.
    pub fn add_pulled(&self, site: &Site, catalog: &str, rows: &[AuditRow]) -> Result<u64, Problem> {
        self.write(|db| {
            let added = rows
                .iter()
                .map(|row| add_pulled_row(db, site, row).map(u64::from))
                .sum::<rusqlite::Result<u64>>()?;
            if let Some(newest) = rows.iter().filter_map(|row| row.recorded_at_ms).max() {
                // A row from a clock that runs ahead must not hide those that follow it.
                let newest = newest.min(Utc::now().timestamp_millis());
                db.execute(
                    "INSERT OR REPLACE INTO audit_pulls VALUES (?1, ?2, ?3)",
                    params![site.workspace(), catalog, newest],
                )?;
            }
            Ok(added)
        })
    }
}

fn add_pulled_row(db: &Transaction, site: &Site, row: &AuditRow) -> rusqlite::Result<bool> {
    let exists = |sql: &str, id: &str| db.prepare_cached(sql)?.exists([id]);
    let operation_id = row.operation_id.to_lowercase();
    if exists("SELECT 1 FROM operations WHERE id = ?1 AND NOT is_pulled", &operation_id)? {
        return Ok(false);
    }
    let run_id =
        Uuid::new_v5(&Uuid::NAMESPACE_OID, json!([operation_id, row.fqn]).to_string().as_bytes()).to_string();
    let is_new = !exists("SELECT 1 FROM runs WHERE id = ?1", &run_id)?;
    let operation = NewOperation {
        id: &operation_id,
        kind: row.kind,
        dry_run: row.dry_run,
        run_by: row.user_name.as_deref().unwrap_or("unknown"),
        approved_by: None,
        note: None,
        plan_digest: "",
    };
    let task = Task {
        name: row.fqn.clone(),
        site: Some(site.clone()),
        source_format: known(row.source_format.as_deref().map(str::to_uppercase)),
        destination_format: known(row.destination_format.as_deref().map(str::to_uppercase)),
        strategy: known(row.strategy_used.clone()),
        ..Task::new(&row.fqn)
    };
    add_operation(db, &operation)?;
    add_run(db, &operation_id, &run_id, &task)?;

    let outcome = match row.status.to_lowercase().as_str() {
        "failed" => Outcome::Failed,
        "skipped" if row.dry_run && row.error_message.is_none() => Outcome::DryRun,
        "skipped" if row.error_message.is_some() => Outcome::Refused,
        "skipped" => Outcome::Already,
        _ if row.dry_run => Outcome::DryRun,
        status => known(Some(status.into()))
            .filter(|outcome| *outcome == row.kind.success())
            .unwrap_or(Outcome::Failed),
    };
    let problem = row.error_message.as_ref().map(|message| Problem::new(ErrorCode::Rejected, message, ""));
    db.execute(
        "UPDATE operations SET is_pulled = 1, began_at = ?2 WHERE id = ?1",
        params![operation_id, row.started_at],
    )?;
    db.execute(
        "UPDATE runs SET outcome = ?2, started_at = ?3, duration_ms = ?4, problem = ?5 WHERE id = ?1",
        params![
            run_id,
            Stored(outcome),
            row.started_at,
            i64::try_from(row.duration_ms).unwrap_or(0),
            Stored(problem)
        ],
    )?;
    Ok(is_new)
}

fn known<T: DeserializeOwned>(text: Option<String>) -> Option<T> {
    serde_json::from_value(json!(text?)).ok()
}
