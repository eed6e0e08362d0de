//! What a run writes as it goes.

use std::time::Duration;

use chrono::Utc;
use lakeshift_core::{
    Backup, Notes, OperationKind, Outcome, PastRun, Problem, Receipt, Site, StepState, Task,
};
use rusqlite::{Transaction, named_params, params};

use super::Store;
use super::columns::{Stored, stored};

pub struct NewOperation<'a> {
    pub id: &'a str,
    pub kind: OperationKind,
    pub dry_run: bool,
    pub run_by: &'a str,
    pub approved_by: Option<&'a str>,
    pub note: Option<&'a str>,
    pub plan_digest: &'a str,
}

pub struct Ending {
    pub outcome: Outcome,
    pub problem: Option<Problem>,
    pub failed_step: Option<String>,
    pub is_rolled_back: bool,
    /// The catalog whose audit table must get this result.
    pub audit_catalog: Option<String>,
}

impl Ending {
    pub fn of(outcome: Outcome, problem: Option<Problem>) -> Self {
        Self { outcome, problem, failed_step: None, is_rolled_back: false, audit_catalog: None }
    }
}

impl Store {
    /// Records every task as waiting, each under its run id.
    pub fn begin_operation(&self, operation: &NewOperation, runs: &[(&str, &Task)]) -> Result<(), Problem> {
        self.write(|db| {
            add_operation(db, operation)?;
            runs.iter().try_for_each(|(run_id, task)| add_run(db, operation.id, run_id, task))
        })
    }

    /// Enters a run that a table's own record shows to be unfinished, whatever history said of it.
    pub fn adopt(&self, PastRun { identity, task, .. }: &PastRun) -> Result<(), Problem> {
        let operation = NewOperation {
            id: &identity.operation_id,
            kind: OperationKind::Convert,
            dry_run: false,
            run_by: &identity.run_by,
            approved_by: None,
            note: None,
            plan_digest: &identity.plan_digest,
        };
        self.write(|db| {
            add_operation(db, &operation)?;
            add_run(db, operation.id, &identity.run_id, task)?;
            // The record exists, so the first step at least has run.
            db.execute(
                "INSERT OR IGNORE INTO steps VALUES (?1, 0, ?2, NULL)",
                params![identity.run_id, Stored(StepState::Done)],
            )?;
            let reopen = "UPDATE runs SET outcome = ?2, backup = NULL WHERE id = ?1";
            db.execute(reopen, params![identity.run_id, Stored(Outcome::Interrupted)]).map(drop)
        })
    }

    pub fn requeue_interrupted(&self, operation_id: &str) -> Result<(), Problem> {
        self.change_outcomes(operation_id, [Outcome::Interrupted; 2], Outcome::Waiting)
    }

    pub fn interrupt_unfinished(&self, operation_id: &str) -> Result<(), Problem> {
        self.change_outcomes(operation_id, [Outcome::Waiting, Outcome::Running], Outcome::Interrupted)
    }

    pub fn start_step(&self, run_id: &str, position: usize) -> Result<(), Problem> {
        self.write(|db| {
            let running = "UPDATE runs SET outcome = ?2, problem = NULL, failed_step = NULL WHERE id = ?1";
            db.execute(running, params![run_id, Stored(Outcome::Running)])?;
            db.execute(
                "INSERT OR REPLACE INTO steps VALUES (?1, ?2, ?3, NULL)",
                params![run_id, position as i64, Stored(StepState::Started)],
            )
            .map(drop)
        })
    }

    /// `took` is absent for a step that an earlier attempt turned out to have completed.
    pub fn finish_step(
        &self,
        run_id: &str,
        position: usize,
        took: Option<Duration>,
        (state, receipt): (StepState, &Receipt),
    ) -> Result<(), Problem> {
        self.write(|db| {
            db.execute(
                "INSERT INTO steps VALUES (?1, ?2, ?3, ?4)
                 ON CONFLICT DO UPDATE SET state = ?3, duration_ms = coalesce(?4, duration_ms)",
                params![run_id, position as i64, Stored(state), took.map(milliseconds)],
            )?;
            let mut unapplied = unapplied_of(db, run_id)?;
            let new: Vec<String> =
                receipt.unapplied.iter().filter(|warning| !unapplied.contains(warning)).cloned().collect();
            unapplied.extend(new);
            db.execute(
                "UPDATE runs SET verification = coalesce(?2, verification), unapplied = ?3 WHERE id = ?1",
                params![run_id, Stored(&receipt.verification), Stored(unapplied)],
            )
            .map(drop)
        })
    }

    /// For a resumed run, which tries again what had failed.
    pub fn forget_unapplied(&self, run_id: &str) -> Result<(), Problem> {
        self.write(|db| db.execute("UPDATE runs SET unapplied = '[]' WHERE id = ?1", [run_id]).map(drop))
    }

    pub fn notes(&self, run_id: &str) -> Result<Notes, Problem> {
        self.read(|db| {
            db.prepare("SELECT key, value FROM notes WHERE run_id = ?1")?
                .query_map([run_id], |row| row.try_into())?
                .collect()
        })
    }

    pub fn note(&self, run_id: &str, key: &str, value: &str) -> Result<(), Problem> {
        self.write(|db| {
            db.execute("INSERT OR REPLACE INTO notes VALUES (?1, ?2, ?3)", [run_id, key, value]).map(drop)
        })
    }

    /// Also settles the runs that an undo, a cleanup or a retry acted on.
    pub fn finish_run(
        &self,
        run_id: &str,
        task: &Task,
        ending: &Ending,
        took: Duration,
    ) -> Result<(), Problem> {
        self.write(|db| {
            let unapplied = if ending.is_rolled_back { Vec::new() } else { unapplied_of(db, run_id)? };
            // A copy that lacks something keeps its backup, whatever was asked.
            let own_backup = match task.backup { Some(Backup::Deleted) if !unapplied.is_empty() => Some(Backup::Kept), planned => planned };
            db.execute(
                "UPDATE runs SET outcome = :outcome, problem = :problem, failed_step = :failed_step, backup = :backup,
                                 duration_ms = duration_ms + :took, unapplied = :unapplied, queued_for = :audit,
                                 verification = CASE WHEN :is_rolled_back THEN NULL ELSE verification END
                 WHERE id = :id",
                named_params! {
                    ":id": run_id,
                    ":outcome": Stored(ending.outcome),
                    ":problem": Stored(&ending.problem),
                    ":failed_step": ending.failed_step,
                    ":backup": Stored(own_backup.filter(|_| matches!(ending.outcome, Outcome::Converted | Outcome::Upgraded | Outcome::Moved | Outcome::Aliased | Outcome::Registered))),
                    ":took": milliseconds(took),
                    ":unapplied": Stored(unapplied),
                    ":audit": ending.audit_catalog,
                    ":is_rolled_back": ending.is_rolled_back,
                },
            )?;
            let restate = |from: StepState, to: StepState| {
                db.execute("UPDATE steps SET state = ?3 WHERE run_id = ?1 AND state = ?2", params![run_id, Stored(from), Stored(to)])
            };
            restate(StepState::Started, if ending.outcome == Outcome::Cancelled { StepState::RolledBack } else { StepState::Failed })?;
            if ending.is_rolled_back {
                restate(StepState::Done, StepState::RolledBack)?;
            }
            task.acts_on.iter().try_for_each(|earlier| settle(db, earlier, ending.outcome))
        })
    }

    fn change_outcomes(&self, operation_id: &str, from: [Outcome; 2], to: Outcome) -> Result<(), Problem> {
        let change = "UPDATE runs SET outcome = ?4 WHERE outcome IN (?2, ?3) AND operation = (SELECT seq FROM operations WHERE id = ?1)";
        self.write(|db| {
            db.execute(change, params![operation_id, Stored(from[0]), Stored(from[1]), Stored(to)]).map(drop)
        })
    }
}

fn settle(db: &Transaction, run_id: &str, by: Outcome) -> rusqlite::Result<()> {
    let change = match by {
        Outcome::Restored | Outcome::Reverted | Outcome::Moved => {
            "backup = 'restored', unapplied = '[]', outcome = CASE outcome WHEN 'interrupted' THEN 'cancelled' ELSE outcome END"
        }
        Outcome::Cleaned => "backup = 'deleted'",
        Outcome::Retried => "unapplied = '[]'",
        _ => return Ok(()),
    };
    db.execute(&format!("UPDATE runs SET {change} WHERE id = ?1"), [run_id]).map(drop)
}

fn unapplied_of(db: &Transaction, run_id: &str) -> rusqlite::Result<Vec<String>> {
    db.query_row("SELECT unapplied FROM runs WHERE id = ?1", [run_id], |row| stored(row, "unapplied"))
}

pub(super) fn add_operation(db: &Transaction, new: &NewOperation) -> rusqlite::Result<()> {
    db.execute(
        "INSERT INTO operations (id, kind, dry_run, run_by, approved_by, note, plan_digest, began_at)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO NOTHING",
        params![
            new.id,
            Stored(new.kind),
            new.dry_run,
            new.run_by,
            new.approved_by,
            new.note,
            new.plan_digest,
            Utc::now()
        ],
    )
    .map(drop)
}

pub(super) fn add_run(
    db: &Transaction,
    operation_id: &str,
    run_id: &str,
    task: &Task,
) -> rusqlite::Result<()> {
    db.execute(
        "INSERT INTO runs (id, operation, position, fqn, name, search_text, source_format, destination_format, strategy, outcome, started_at, workspace, is_refresh)
         SELECT ?1, seq, (SELECT coalesce(max(position) + 1, 0) FROM runs WHERE operation = seq), ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12
         FROM operations WHERE id = ?2
         ON CONFLICT DO UPDATE SET fqn = excluded.fqn, search_text = excluded.search_text",
        params![
            run_id,
            operation_id,
            task.fqn,
            task.name,
            format!("{}\n{}", task.fqn, task.name).to_lowercase(),
            Stored(task.source_format),
            Stored(task.destination_format),
            Stored(task.strategy),
            Stored(Outcome::Waiting),
            Utc::now(),
            task.site.as_ref().map(Site::workspace),
            task.is_refresh(),
        ],
    )?;
    db.execute("INSERT OR REPLACE INTO tasks VALUES (?1, ?2)", params![run_id, Stored(task)]).map(drop)
}

fn milliseconds(duration: Duration) -> i64 {
    duration.as_millis().try_into().unwrap_or(i64::MAX)
}
