//! What a run writes as it goes.

use std::time::Duration;

use chrono::Utc;
use lakeshift_core::{Backup, OperationKind, Outcome, PastRun, Problem, StepState, Task, Verification};
use rusqlite::{Transaction, params};

use super::Store;
use super::columns::Stored;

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
}

impl Ending {
    pub fn of(outcome: Outcome, problem: Option<Problem>) -> Self {
        Self { outcome, problem, failed_step: None, is_rolled_back: false }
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
    pub fn adopt(&self, PastRun { identity, task }: &PastRun) -> Result<(), Problem> {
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
        verification: Option<Verification>,
    ) -> Result<(), Problem> {
        self.write(|db| {
            db.execute(
                "INSERT INTO steps VALUES (?1, ?2, ?3, ?4)
                 ON CONFLICT DO UPDATE SET state = ?3, duration_ms = coalesce(?4, duration_ms)",
                params![run_id, position as i64, Stored(StepState::Done), took.map(milliseconds)],
            )?;
            db.execute(
                "UPDATE runs SET verification = coalesce(?2, verification) WHERE id = ?1",
                params![run_id, Stored(verification)],
            )
            .map(drop)
        })
    }

    /// Also settles the backups of the runs that a successful undo or cleanup acted on.
    pub fn finish_run(
        &self,
        run_id: &str,
        task: &Task,
        ending: &Ending,
        took: Duration,
    ) -> Result<(), Problem> {
        let own_backup = (ending.outcome == Outcome::Converted).then_some(if task.destructive {
            Backup::Deleted
        } else {
            Backup::Kept
        });
        self.write(|db| {
            db.execute(
                "UPDATE runs SET outcome = ?2, problem = ?3, failed_step = ?4, backup = ?5, duration_ms = duration_ms + ?6,
                                 verification = CASE WHEN ?7 THEN NULL ELSE verification END
                 WHERE id = ?1",
                params![run_id, Stored(ending.outcome), Stored(&ending.problem), ending.failed_step, Stored(own_backup), milliseconds(took), ending.is_rolled_back],
            )?;
            let restate = |from: StepState, to: StepState| {
                db.execute("UPDATE steps SET state = ?3 WHERE run_id = ?1 AND state = ?2", params![run_id, Stored(from), Stored(to)])
            };
            restate(StepState::Started, if ending.outcome == Outcome::Cancelled { StepState::RolledBack } else { StepState::Failed })?;
            if ending.is_rolled_back {
                restate(StepState::Done, StepState::RolledBack)?;
            }
            let backup = match ending.outcome {
                Outcome::Restored => Backup::Restored,
                Outcome::Cleaned => Backup::Deleted,
                _ => return Ok(()),
            };
            let settle = "UPDATE runs SET backup = ?2, outcome = CASE outcome WHEN ?3 THEN ?4 ELSE outcome END WHERE id = ?1";
            let (interrupted, cancelled) = (Stored(Outcome::Interrupted), Stored(Outcome::Cancelled));
            task.acts_on.iter().try_for_each(|id| db.execute(settle, params![id, Stored(backup), interrupted, cancelled]).map(drop))
        })
    }

    fn change_outcomes(&self, operation_id: &str, from: [Outcome; 2], to: Outcome) -> Result<(), Problem> {
        let change = "UPDATE runs SET outcome = ?4 WHERE outcome IN (?2, ?3) AND operation = (SELECT seq FROM operations WHERE id = ?1)";
        self.write(|db| {
            db.execute(change, params![operation_id, Stored(from[0]), Stored(from[1]), Stored(to)]).map(drop)
        })
    }
}

fn add_operation(db: &Transaction, new: &NewOperation) -> rusqlite::Result<()> {
    db.execute(
        "INSERT INTO operations (id, kind, dry_run, run_by, approved_by, note, plan_digest)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO NOTHING",
        params![
            new.id,
            Stored(new.kind),
            new.dry_run,
            new.run_by,
            new.approved_by,
            new.note,
            new.plan_digest
        ],
    )
    .map(drop)
}

fn add_run(db: &Transaction, operation_id: &str, run_id: &str, task: &Task) -> rusqlite::Result<()> {
    db.execute(
        "INSERT INTO runs (id, operation, position, fqn, name, search_text, source_format, destination_format, strategy, outcome, started_at)
         SELECT ?1, seq, (SELECT coalesce(max(position) + 1, 0) FROM runs WHERE operation = seq), ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10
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
        ],
    )?;
    db.execute("INSERT OR REPLACE INTO tasks VALUES (?1, ?2)", params![run_id, Stored(task)]).map(drop)
}

fn milliseconds(duration: Duration) -> i64 {
    duration.as_millis().try_into().unwrap_or(i64::MAX)
}
