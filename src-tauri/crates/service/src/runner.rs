//! Runs the tasks of any plan, a few at a time. One task's failure never stops another.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use lakeshift_core::{
    Confirmation, Operation, Problem, RunDetail, RunEvent, RunMode, RunRequest, concurrently,
};
use uuid::Uuid;

use crate::TABLES_AT_ONCE;
use crate::liveness::Running;
use crate::planning::invalid;
use crate::store::NewOperation;
use crate::task_run::{Attempt, TaskRun};
use crate::{Service, current_user, locked};

impl Service {
    /// Runs a reviewed plan, or records a dry run of it. Failures of single tables are in the result.
    pub fn run(
        &self,
        request: &RunRequest,
        events: &(dyn Fn(RunEvent) + Sync),
    ) -> Result<Operation, Problem> {
        let reviewed = self.reviewed(&request.digest)?;
        let plan = reviewed.file.plan();
        let attempt = match (request.mode, Confirmation::of(plan)) {
            _ if plan.tasks.is_empty() => {
                return Err(invalid("The plan is empty", "There is nothing to do."));
            }
            (RunMode::DryRun, _) => Attempt::DryRun { recheck: reviewed.was_saved },
            (RunMode::Apply, Some(confirmation)) => {
                confirmation.check(request.approval.as_ref()).map(|()| Attempt::First)?
            }
            (RunMode::Apply, None) => Attempt::First,
        };

        let operation = NewOperation {
            id: &Uuid::new_v4().to_string(),
            kind: plan.kind,
            dry_run: request.mode == RunMode::DryRun,
            run_by: &current_user(),
            approved_by: unless_blank(&request.approved_by),
            note: unless_blank(&request.note),
            plan_digest: reviewed.file.digest(),
        };
        let run_ids: Vec<String> = plan.tasks.iter().map(|_| Uuid::new_v4().to_string()).collect();
        let running = self.hold_operation(operation.id)?;
        self.store.begin_operation(
            &operation,
            &run_ids.iter().map(String::as_str).zip(&plan.tasks).collect::<Vec<_>>(),
        )?;
        let runs = self.store.operation_runs(operation.id)?.into_iter().enumerate().collect::<Vec<_>>();
        self.work_through(operation.id, running, &runs, attempt, events)
    }

    /// Carries on with an operation's interrupted runs; without an id, those of the newest such operation.
    pub fn resume(
        &self,
        operation_id: Option<&str>,
        events: &(dyn Fn(RunEvent) + Sync),
    ) -> Result<Operation, Problem> {
        let nothing = || invalid("No operation was interrupted", "There is nothing to resume.");
        let operation_id = self.operation_to_resume(operation_id)?.ok_or_else(nothing)?.operation_id;
        let running = self.hold_operation(&operation_id)?;
        let runs = self.store.operation_runs(&operation_id)?.into_iter().enumerate();
        let runs: Vec<_> = runs.filter(|(_, detail)| detail.run.can_resume).collect();
        self.store.requeue_interrupted(&operation_id)?;
        // A dry run that was killed stays a dry run.
        let is_dry_run = runs.iter().any(|(_, detail)| detail.run.dry_run);
        let attempt = if is_dry_run { Attempt::DryRun { recheck: true } } else { Attempt::Resumed };
        self.work_through(&operation_id, running, &runs, attempt, events)
    }

    /// Tables that have not begun are skipped. Those in flight are turned back, or finished if already verified.
    pub fn cancel(&self, operation_id: &str) {
        if let Some(flag) = locked(&self.cancel_flags).get(operation_id) {
            flag.store(true, Ordering::Relaxed);
        }
    }

    fn work_through(
        &self,
        operation_id: &str,
        running: Running,
        runs: &[(usize, RunDetail)],
        attempt: Attempt,
        events: &(dyn Fn(RunEvent) + Sync),
    ) -> Result<Operation, Problem> {
        let cancelled = Arc::new(AtomicBool::new(false));
        locked(&self.cancel_flags).insert(operation_id.into(), cancelled.clone());
        events(RunEvent::Started { operation_id: operation_id.into() });

        let recorded = concurrently(TABLES_AT_ONCE, runs, |(position, detail)| {
            TaskRun::new(self, *position, detail, &cancelled, events).run(attempt)
        });

        locked(&self.cancel_flags).remove(operation_id);
        drop(running);
        recorded?;
        self.operation(operation_id)
    }
}

fn unless_blank(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}
