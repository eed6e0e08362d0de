//! The seam between what is to be done and the engine that does it.
//!
//! Every call blocks. Planning only reads; only a [`Claim`] writes.

use serde::{Deserialize, Serialize};

use crate::{ConvertTarget, Problem, Progress, Step, TableSummary, Task, Verification};

pub trait Warehouse: Send + Sync {
    fn list_tables(&self, location: &str) -> Result<Vec<TableSummary>, Problem>;

    fn describe_table(&self, fqn: &str) -> TableSummary;

    /// Trouble with the table becomes the task's verdict, so that one table never stops a batch.
    fn plan_conversion(&self, target: &ConvertTarget) -> Task;

    /// `finished` is false for a run that was interrupted.
    fn plan_undo(&self, run: &PastRun, finished: bool) -> Task;

    fn plan_cleanup(&self, run: &PastRun) -> Task;

    /// Fails if the state that a task assumed no longer holds. Running the task checks this too.
    fn recheck(&self, task: &Task) -> Result<(), Problem>;

    /// The run that was left unfinished on a table, whichever machine started it.
    fn abandoned_run(&self, fqn: &str) -> Option<PastRun>;

    /// Takes the task's object for this run alone, until the claim is dropped.
    ///
    /// `steps_started` is how many steps the journal says were begun by earlier attempts.
    fn claim<'a>(
        &'a self,
        identity: &'a RunIdentity,
        task: &'a Task,
        steps_started: usize,
        monitor: &'a dyn Monitor,
    ) -> Result<Box<dyn Claim + 'a>, Problem>;
}

pub trait Claim {
    /// Looks up whether an earlier attempt completed the step.
    fn probe(&mut self, step: &Step) -> Result<Option<Receipt>, Problem>;

    /// Runs the step, finishing whatever an earlier attempt left of it.
    fn apply(&mut self, step: &Step) -> Result<Receipt, Problem>;

    /// Returns the object to its state before the task.
    ///
    /// [`crate::ErrorCode::LateWrite`] means that doing so would discard someone's write: both versions
    /// were kept and the run is over. After any other error the run can be resumed.
    fn roll_back(&mut self) -> Result<(), Problem>;
}

pub trait Monitor: Sync {
    fn progress(&self, progress: Progress);

    /// Engines ask at the points where stopping is safe.
    fn is_cancelled(&self) -> bool;
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    pub verification: Option<Verification>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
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
}
