//! Exchanges history with the audit tables of the connections that have one.

use lakeshift_core::{Connection, HistorySync, Problem, Run};
use lakeshift_databricks::{AuditRow, Databricks};
use serde::Serialize;
use serde_json::json;

use crate::engines::site_of;
use crate::{Service, locked};

/// A row's time is when its statement began, so one can appear after a later one was pulled.
const PULL_OVERLAP_MS: i64 = 60 * 60 * 1000;

impl Service {
    /// Sends queued rows and pulls colleagues' ones. Trouble is in the result, and history itself works without this.
    ///
    /// Starting a warehouse costs money, so a stopped one is passed over unless `may_start` is set.
    pub fn sync_history(&self, may_start: bool) -> Result<HistorySync, Problem> {
        let mut sync = HistorySync::default();
        for connection in self.connections()? {
            let Some(catalog) = audit_catalog(&connection) else { continue };
            sync.connections.push(connection.name.clone());
            let mut exchange = || {
                let engine = self.databricks(&connection)?;
                if !may_start && !engine.is_warehouse_running()? {
                    sync.asleep.push(connection.name.clone());
                    return Ok(());
                }
                let sent = self.send_queued(&connection, &engine);
                let site = site_of(&connection, None);
                let since = self
                    .store
                    .last_pulled_ms(&site.workspace(), catalog)?
                    .map_or(0, |last| last.saturating_sub(PULL_OVERLAP_MS));
                sync.pulled += self.store.add_pulled(&site, catalog, &engine.read_audit(catalog, since)?)?;
                sent
            };
            if let Err(problem) = exchange() {
                let message = format!(
                    "The audit tables of `{}` were not reached: {}",
                    connection.name, problem.message
                );
                sync.problems.push(Problem { message, ..problem });
            }
        }
        sync.queued = self.store.queued_count()?;
        Ok(sync)
    }

    /// Whatever fails to arrive stays queued.
    pub(crate) fn send_queued(&self, connection: &Connection, engine: &Databricks) -> Result<(), Problem> {
        let Some(catalog) = audit_catalog(connection).filter(|_| !connection.read_only) else {
            return Ok(());
        };
        // Two merges into one Delta table would conflict.
        let _one_at_a_time = locked(&self.auditing);
        let (workspace, known) = (site_of(connection, None).workspace(), self.connections()?);
        // Rows that wait for a catalog that no connection names any more, such as a mistyped one, go here too.
        let elsewhere: Vec<&str> = (known.iter())
            .filter(|other| site_of(other, None).workspace() == workspace)
            .filter_map(audit_catalog)
            .filter(|other| *other != catalog)
            .collect();
        let runs = self.store.queued_runs(&workspace, &elsewhere)?;
        if !runs.is_empty() {
            engine.append_to_audit(catalog, &runs.iter().map(row_of).collect::<Vec<_>>())?;
        }
        self.store.mark_audited(&runs)
    }
}

pub(crate) fn audit_catalog(connection: &Connection) -> Option<&str> {
    connection.databricks.as_ref()?.audit_catalog.as_deref()
}

fn row_of(run: &Run) -> AuditRow {
    fn name(value: impl Serialize) -> Option<String> {
        json!(value).as_str().map(str::to_owned)
    }

    AuditRow {
        kind: run.kind,
        operation_id: run.operation_id.clone(),
        fqn: run.fqn.clone(),
        source_format: name(run.source_format),
        destination_format: name(run.destination_format),
        strategy_used: name(run.strategy_used),
        status: name(run.status).unwrap_or_default(),
        started_at: run.started_at,
        duration_ms: run.duration_ms,
        dry_run: run.dry_run,
        error_message: run.error.clone(),
        user_name: None,
        recorded_at_ms: None,
    }
}
