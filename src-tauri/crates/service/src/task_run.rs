//! One task's way through its steps.
//!
//! - Each step is journalled before it begins.
//! - On resuming, a step is looked up before it is run again.
//! - After a failure the task is turned back. If that fails too, it is left resumable.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use lakeshift_core::{
    Claim, ErrorCode, Monitor, OperationKind, Outcome, Problem, Progress, Run, RunDetail, RunEvent,
    RunIdentity, Step, StepState, Verdict, Warehouse,
};

use crate::store::Ending;
use crate::{Service, locked};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Attempt {
    DryRun { recheck: bool },
    First,
    Resumed,
}

pub(crate) struct TaskRun<'a> {
    service: &'a Service,
    position: usize,
    detail: &'a RunDetail,
    cancelled: &'a AtomicBool,
    events: &'a (dyn Fn(RunEvent) + Sync),
    last_progress: Mutex<Instant>,
}

pub(crate) fn identity_of(run: &Run) -> RunIdentity {
    RunIdentity {
        run_id: run.run_id.clone(),
        operation_id: run.operation_id.clone(),
        run_by: run.run_by.clone(),
        plan_digest: run.plan_digest.clone(),
    }
}

impl<'a> TaskRun<'a> {
    pub fn new(
        service: &'a Service,
        position: usize,
        detail: &'a RunDetail,
        cancelled: &'a AtomicBool,
        events: &'a (dyn Fn(RunEvent) + Sync),
    ) -> Self {
        Self { service, position, detail, cancelled, events, last_progress: Mutex::new(Instant::now()) }
    }

    /// Fails only if the ending could not be recorded.
    pub fn run(&self, attempt: Attempt) -> Result<(), Problem> {
        let RunDetail { run, task, .. } = self.detail;
        let start = Instant::now();
        let ending = match (&task.verdict, attempt) {
            (Verdict::Already { .. }, _) => Ending::of(Outcome::Already, None),
            (Verdict::Refused { problem }, _) => Ending::of(Outcome::Refused, Some(problem.clone())),
            (Verdict::Failed { problem }, _) => Ending::of(Outcome::Failed, Some(problem.clone())),
            (Verdict::Ready, Attempt::DryRun { recheck }) => {
                let checked = if recheck { self.service.engine.recheck(task) } else { Ok(()) };
                checked
                    .map_or_else(|problem| ending_of(problem, None), |()| Ending::of(Outcome::DryRun, None))
            }
            (Verdict::Ready, Attempt::First | Attempt::Resumed) => self.run_steps(attempt),
        };
        self.service.store.finish_run(&run.run_id, task, &ending, start.elapsed())?;
        let run = Box::new(self.service.run_detail(&run.run_id)?.run);
        (self.events)(RunEvent::TaskFinished { task: self.position, run });
        Ok(())
    }

    fn run_steps(&self, attempt: Attempt) -> Ending {
        let RunDetail { run, task, steps } = self.detail;
        let steps_started =
            steps.iter().rposition(|step| step.state != StepState::NotRun).map_or(0, |last| last + 1);
        let identity = identity_of(run);
        let claimed =
            self.may_begin().and_then(|()| self.service.engine.claim(&identity, task, steps_started, self));
        let mut claim = match claimed {
            Ok(claim) => claim,
            Err(problem) if steps_started > 0 => return Ending::of(Outcome::Interrupted, Some(problem)),
            Err(problem) => return ending_of(problem, task.steps.first()),
        };
        for (index, step) in task.steps.iter().enumerate() {
            if let Err(problem) = self.run_step(claim.as_mut(), index, step, attempt) {
                return self.turn_back(claim.as_mut(), problem, step);
            }
        }
        Ending::of(run.kind.success(), None)
    }

    fn may_begin(&self) -> Result<(), Problem> {
        if self.is_cancelled() {
            return Err(Problem::new(
                ErrorCode::Cancelled,
                "The run was cancelled before this table's turn",
                "Plan again when you are ready.",
            ));
        }
        // A saved plan was made without what this machine knows of other tables.
        self.service.sharing_problem(&self.detail.task)?.map_or(Ok(()), Err)
    }

    fn run_step(
        &self,
        claim: &mut dyn Claim,
        index: usize,
        step: &Step,
        attempt: Attempt,
    ) -> Result<(), Problem> {
        let (store, run_id) = (&self.service.store, &self.detail.run.run_id);
        if attempt == Attempt::Resumed
            && let Some(receipt) = claim.probe(step)?
        {
            return store.finish_step(run_id, index, None, receipt.verification);
        }
        store.start_step(run_id, index)?;
        (self.events)(RunEvent::StepStarted { task: self.position, step: index, label: step.label.clone() });
        let start = Instant::now();
        let receipt = claim.apply(step)?;
        store.finish_step(run_id, index, Some(start.elapsed()), receipt.verification)
    }

    fn turn_back(&self, claim: &mut dyn Claim, problem: Problem, step: &Step) -> Ending {
        (self.events)(RunEvent::RollingBack { task: self.position });
        let Err(obstacle) = claim.roll_back() else {
            return Ending {
                is_rolled_back: self.detail.run.kind == OperationKind::Convert,
                ..ending_of(problem, Some(step))
            };
        };
        let (outcome, next_step) = match obstacle.code {
            ErrorCode::LateWrite => (Outcome::Failed, obstacle.next_step),
            _ if self.detail.run.kind == OperationKind::Convert => {
                (Outcome::Interrupted, "Remove the cause, then resume or undo the operation.".into())
            }
            _ => (Outcome::Interrupted, "Remove the cause, then resume the operation.".into()),
        };
        let message = format!("{}. The run could not turn back: {}", problem.message, obstacle.message);
        Ending {
            failed_step: Some(step.label.clone()),
            ..Ending::of(outcome, Some(Problem::new(problem.code, message, next_step)))
        }
    }
}

/// How a task ends that left its table as it was.
fn ending_of(problem: Problem, step: Option<&Step>) -> Ending {
    let outcome = match problem.code {
        ErrorCode::Cancelled => Outcome::Cancelled,
        ErrorCode::StalePlan => Outcome::Stale,
        _ if problem.is_refusal() => Outcome::Refused,
        _ => Outcome::Failed,
    };
    let failed_step = step.filter(|_| outcome == Outcome::Failed).map(|step| step.label.clone());
    Ending { failed_step, ..Ending::of(outcome, Some(problem)) }
}

impl Monitor for TaskRun<'_> {
    fn progress(&self, progress: Progress) {
        let mut last = locked(&self.last_progress);
        if last.elapsed() >= PROGRESS_INTERVAL || progress.done == progress.total {
            *last = Instant::now();
            (self.events)(RunEvent::StepProgress { task: self.position, progress });
        }
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}
