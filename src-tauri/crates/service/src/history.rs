use lakeshift_core::{HistoryFilter, HistoryPage, Operation, Outcome, Problem, RunDetail};

use crate::Service;
use crate::planning::invalid;

impl Service {
    pub fn history(&self, filter: &HistoryFilter) -> Result<HistoryPage, Problem> {
        self.notice_interruptions()?;
        self.store.history(filter)
    }

    pub fn run_detail(&self, run_id: &str) -> Result<RunDetail, Problem> {
        self.store
            .run_detail(run_id)?
            .ok_or_else(|| invalid(&format!("No run has the id `{run_id}`"), "Find it in history."))
    }

    /// `operation_id` may be the beginning of an id.
    pub fn operation(&self, operation_id: &str) -> Result<Operation, Problem> {
        self.notice_interruptions()?;
        let operation_id = self.full_operation_id(operation_id)?;
        let runs = self.store.operation_runs(&operation_id)?;
        let kind = runs.first().ok_or_else(|| unknown_operation(&operation_id))?.run.kind;
        Ok(Operation { operation_id, kind, runs })
    }

    /// The operation that `resume` takes: the named one, or else the newest that was interrupted.
    pub fn operation_to_resume(&self, operation_id: Option<&str>) -> Result<Option<Operation>, Problem> {
        let interrupted =
            HistoryFilter { outcome: Some(Outcome::Interrupted), limit: Some(1), ..HistoryFilter::default() };
        let operation_id = match operation_id {
            Some(id) => Some(id.to_owned()),
            None => self.history(&interrupted)?.rows.pop().map(|run| run.operation_id),
        };
        operation_id.map(|id| self.operation(&id)).transpose()
    }

    pub(crate) fn full_operation_id(&self, prefix: &str) -> Result<String, Problem> {
        let prefix = prefix.trim().to_lowercase();
        match self.store.operation_ids_starting(&prefix)?.as_slice() {
            [id] if !prefix.is_empty() => Ok(id.clone()),
            [_, _] if !prefix.is_empty() => {
                Err(invalid(&format!("Several operations start with `{prefix}`"), "Give more of the id."))
            }
            _ => Err(unknown_operation(&prefix)),
        }
    }
}

fn unknown_operation(id: &str) -> Problem {
    invalid(&format!("No operation has the id `{id}`"), "Find it in History, or with `lakeshift history`.")
}
