//! Runs a maintenance task. Its one write commits whole or not at all, so there is nothing to turn back.

use std::collections::HashSet;

use lakeshift_core::text::{count, some_of};
use lakeshift_core::{Claim, ErrorCode, Journal, Monitor, Problem, Receipt, Step, Task};

use super::{Action, Assumed, VERSION, preview, retention_of};
use crate::api::{Client, Write, Writer};
use crate::inspect::{Detail, commits};
use crate::observe::{rows, stale};

/// Names the write in the journal.
const KEY: &str = "maintain";
const RECENT_COMMITS: usize = 200;

pub struct Run<'a> {
    client: Client,
    task: &'a Task,
    assumed: Assumed,
    monitor: &'a dyn Monitor,
    journal: &'a dyn Journal,
}

impl<'a> Run<'a> {
    pub fn new(
        client: Client,
        task: &'a Task,
        monitor: &'a dyn Monitor,
        journal: &'a dyn Journal,
    ) -> Result<Self, Problem> {
        Ok(Self { client, task, assumed: Assumed::of(task)?, monitor, journal })
    }

    /// Fails if the state that the task assumed no longer holds. It only reads.
    pub fn check(&self) -> Result<(), Problem> {
        let (fqn, detail) = (&self.task.fqn, Detail::read(&self.client, &self.assumed.table)?);
        if detail.id != self.assumed.table_id {
            return Err(stale(fqn, "another table has taken its name"));
        }
        let depends_on_retention = self.task.destructive || self.assumed.new_retention.is_some();
        if depends_on_retention && retention_of(&detail).num_seconds() != self.assumed.retention_seconds {
            return Err(stale(fqn, "its retention is no longer the same"));
        }
        if self.task.maintenance.as_ref().is_some_and(|facts| facts.deletes_more) {
            let version =
                commits(&self.client, &self.assumed.table, 1)?.first().map_or(0, |commit| commit.version);
            return self
                .assumed
                .why_outdated(chrono::Utc::now(), version)
                .map_or(Ok(()), |how| Err(stale(fqn, how)));
        }
        match self.deletable()?.1.as_slice() {
            [] => Ok(()),
            others => Err(stale(fqn, &format!("a vacuum would now also delete {}", some_of(others)))),
        }
    }

    /// What a vacuum would delete now: the paths that were reviewed, and the others.
    fn deletable(&self) -> Result<(Vec<String>, Vec<String>), Problem> {
        let Some(dry_run) = self.task.steps.first().and_then(|check| check.sql.as_deref()) else {
            return Ok(Default::default());
        };
        let reviewed: HashSet<&String> =
            self.task.maintenance.iter().flat_map(|facts| &facts.to_delete).collect();
        Ok(preview(&self.client, dry_run)?.into_iter().partition(|path| reviewed.contains(path)))
    }

    fn has_new_retention(&self) -> Result<bool, Problem> {
        let Some(hours) = self.assumed.new_retention else { return Ok(false) };
        Ok(retention_of(&Detail::read(&self.client, &self.assumed.table)?).num_seconds()
            == i64::from(hours) * 3600)
    }

    fn verify(&self) -> Result<Receipt, Problem> {
        let fault = match self.assumed.new_retention {
            Some(_) => (!self.has_new_retention()?).then(|| "does not have the new retention".to_owned()),
            None if self.task.destructive => {
                let left = self.deletable()?.0;
                (!left.is_empty()).then(|| {
                    format!(
                        "still has {} that the vacuum was to delete: {}",
                        count(left.len() as u64, "path"),
                        some_of(&left)
                    )
                })
            }
            None => return self.compare_rows(),
        };
        fault.map_or(Ok(Receipt::default()), |fault| {
            Err(Problem::new(
                ErrorCode::VerificationFailed,
                format!("{} {fault}", self.task.fqn),
                "Look at its history, and plan again.",
            ))
        })
    }

    /// Across the rewrite's own commits, so that other writers may go on.
    fn compare_rows(&self) -> Result<Receipt, Problem> {
        let (table, is_rewrite) =
            (&self.assumed.table, |operation: &str| ["OPTIMIZE", "REORG"].contains(&operation));
        let recent = commits(&self.client, table, RECENT_COMMITS)?
            .into_iter()
            .filter(|commit| commit.version > self.assumed.version);
        let own = recent
            .skip_while(|commit| !is_rewrite(&commit.operation))
            .take_while(|commit| is_rewrite(&commit.operation));
        let versions: Vec<u64> = own.map(|commit| commit.version).collect();
        let (Some(last), Some(first)) = (versions.first(), versions.last()) else {
            return Ok(Receipt::default());
        };
        let relations = [first - 1, *last].map(|version| format!("{table} VERSION AS OF {version}"));
        let [before, after] = rows::read(&self.client, &rows::sql(&relations, &[]), &())?;
        after.insist_on(&before, &format!("version {last} of {}", self.task.fqn))?;
        Ok(after.verification(rows::column_names(&self.client, table)?.len() as u64).into())
    }
}

impl Claim for Run<'_> {
    /// The write looks itself up, and the verification can be repeated.
    fn probe(&mut self, step: &Step) -> Result<Option<Receipt>, Problem> {
        let is_check = step.action.decode::<Action>(VERSION)? == Action::Check;
        Ok((is_check && Writer::may_have_run(&self.journal.notes()?, KEY)).then(Receipt::default))
    }

    fn apply(&mut self, step: &Step) -> Result<Receipt, Problem> {
        match (step.action.decode(VERSION)?, &step.sql) {
            (Action::Check, _) => self.check().map(|()| Receipt::default()),
            (Action::Verify, _) => self.verify(),
            (Action::Write, None) => {
                Err(Problem::internal(format!("The step \"{}\" has no statement", step.label)))
            }
            (Action::Write, Some(sql)) => {
                // Days may have passed since the check, if an earlier attempt sent the statement and it was lost.
                let is_repeated = || self.journal.notes().map(|notes| Writer::may_have_run(&notes, KEY));
                let precondition = || match self.monitor.is_cancelled() {
                    true => Err(crate::api::cancelled()),
                    false if is_repeated()? => self.check(),
                    false => Ok(()),
                };
                let happened = || self.has_new_retention();
                let write = Write {
                    key: KEY,
                    sql,
                    happened: &happened,
                    precondition: &precondition,
                    monitor: Some(self.monitor),
                };
                Writer { client: &self.client, journal: self.journal }
                    .write(&write)
                    .map(|()| Receipt::default())
            }
        }
    }

    fn roll_back(&mut self) -> Result<(), Problem> {
        Writer { client: &self.client, journal: self.journal }.settle(&self.journal.notes()?)
    }
}
