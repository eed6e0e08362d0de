//! The seam between what is to be done and the engine that does it.
//!
//! Every call blocks. Planning only reads; only a [`Claim`] writes.

use std::collections::BTreeMap;
use std::sync::PoisonError;

use serde::{Deserialize, Serialize};

use crate::{ConvertTarget, Problem, Progress, Step, TableSummary, Task, Verification};

pub trait Warehouse: Send + Sync {
    /// `location` is a folder, or a schema's full name.
    fn list_tables(&self, location: &str) -> Result<Vec<TableSummary>, Problem>;

    /// Trouble with the table becomes the task's verdict, so that one table never stops a batch.
    fn plan_conversion(&self, target: &ConvertTarget) -> Task;

    /// `finished` is false for a run that was interrupted.
    fn plan_undo(&self, run: &PastRun, finished: bool) -> Task;

    fn plan_cleanup(&self, run: &PastRun) -> Task;

    /// Fails if the state that a task assumed no longer holds. Running the task checks this too.
    fn recheck(&self, task: &Task) -> Result<(), Problem>;

    /// Takes the task's object for this run alone, until the claim is dropped.
    ///
    /// `steps_started` is how many steps the journal says were begun by earlier attempts.
    fn claim<'a>(
        &'a self,
        identity: &'a RunIdentity,
        task: &'a Task,
        steps_started: usize,
        monitor: &'a dyn Monitor,
        journal: &'a dyn Journal,
    ) -> Result<Box<dyn Claim + 'a>, Problem>;
}

pub trait Claim {
    /// Looks up whether an earlier attempt completed the step.
    fn probe(&mut self, step: &Step) -> Result<Option<Receipt>, Problem>;

    /// Runs the step, finishing whatever an earlier attempt left of it.
    fn apply(&mut self, step: &Step) -> Result<Receipt, Problem>;

    /// Returns the object to its state before the task.
    ///
    /// [`crate::ErrorCode::LateWrite`] means that doing so would discard someone's write, so both versions
    /// were kept, and [`crate::ErrorCode::CannotUndo`] that there is no way back. Either ends the run.
    /// After any other error the run can be resumed.
    fn roll_back(&mut self) -> Result<(), Problem>;
}

pub trait Monitor: Sync {
    fn progress(&self, progress: Progress);

    /// Engines ask at the points where stopping is safe.
    fn is_cancelled(&self) -> bool;
}

/// What an engine has written down during one run, by key.
pub type Notes = BTreeMap<String, String>;

/// For an engine that cannot keep its record beside the table.
pub trait Journal: Sync {
    fn notes(&self) -> Result<Notes, Problem>;

    /// When this returns, the note survives a crash.
    fn note(&self, key: &str, value: &str) -> Result<(), Problem>;
}

/// A journal for work that nobody will resume.
impl Journal for std::sync::Mutex<Notes> {
    fn notes(&self) -> Result<Notes, Problem> {
        Ok(self.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }

    fn note(&self, key: &str, value: &str) -> Result<(), Problem> {
        self.lock().unwrap_or_else(PoisonError::into_inner).insert(key.into(), value.into());
        Ok(())
    }
}

/// A monitor for work that nobody watches.
impl Monitor for () {
    fn progress(&self, _: Progress) {}

    fn is_cancelled(&self) -> bool {
        false
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    pub verification: Option<Verification>,
    /// See [`crate::Run::unapplied`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unapplied: Vec<String>,
}

impl From<Verification> for Receipt {
    fn from(verification: Verification) -> Self {
        Self { verification: Some(verification), ..Self::default() }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunIdentity {
    pub run_id: String,
    pub operation_id: String,
    pub run_by: String,
    pub plan_digest: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PastRun {
    pub identity: RunIdentity,
    pub task: Task,
    #[serde(default, skip_serializing_if = "Notes::is_empty")]
    pub notes: Notes,
}
