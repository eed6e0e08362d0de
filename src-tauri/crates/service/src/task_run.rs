//! One task's way through its steps.
//!
//! - Each step is journalled before it begins.
//! - On resuming, a step is looked up before it is run again.
//! - After a failure the task is turned back. If that fails too, it is left resumable.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use lakeshift_core::{
    Claim, ErrorCode, Journal, Monitor, Notes, OperationKind, Outcome, Problem, Progress, Receipt, Run,
    RunDetail, RunEvent, RunIdentity, Step, StepState, Verdict,
};

use crate::audit::audit_catalog;
use crate::engines::Engine;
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
        let engine = self.service.engine_for_task(task);
        let mut ending = match (&task.verdict, attempt) {
            (Verdict::Already { .. }, _) => Ending::of(Outcome::Already, None),
            (Verdict::Refused { problem }, _) => Ending::of(Outcome::Refused, Some(problem.clone())),
            (Verdict::Failed { problem }, _) => Ending::of(Outcome::Failed, Some(problem.clone())),
            (Verdict::Ready, Attempt::DryRun { recheck }) => {
                let engine = engine.as_ref().map_err(Problem::clone);
                let checked =
                    if recheck { engine.and_then(|engine| engine.warehouse().recheck(task)) } else { Ok(()) };
                checked
                    .map_or_else(|problem| ending_of(problem, None), |()| Ending::of(Outcome::DryRun, None))
            }
            (Verdict::Ready, Attempt::First | Attempt::Resumed) => self.run_steps(engine.as_ref(), attempt),
        };
        let workspace = match &engine {
            Ok(Engine::Workspace(workspace)) if !workspace.0.read_only => Some(workspace),
            _ => None,
        };
        ending.audit_catalog = workspace.and_then(|workspace| audit_catalog(&workspace.0)).map(Into::into);
        self.service.store.finish_run(&run.run_id, task, &ending, start.elapsed())?;
        // A row that does not arrive stays queued, which the run then shows.
        drop(workspace.map(|workspace| self.service.send_queued(&workspace.0, &workspace.1)));
        let run = Box::new(self.service.run_detail(&run.run_id)?.run);
        (self.events)(RunEvent::TaskFinished { task: self.position, run });
        Ok(())
    }

    fn run_steps(&self, engine: Result<&Engine, &Problem>, attempt: Attempt) -> Ending {
        let RunDetail { run, task, steps } = self.detail;
        let steps_started =
            steps.iter().rposition(|step| step.state != StepState::NotRun).map_or(0, |last| last + 1);
        let identity = identity_of(run);
        let claimed = engine.map_err(Problem::clone).and_then(|engine| {
            self.may_begin(engine)?;
            let site = task.site.as_ref().filter(|_| run.kind != OperationKind::Cleanup);
            let held = site.map(|site| self.service.hold_table(site, &task.fqn)).transpose()?;
            Ok((held, engine.warehouse().claim(&identity, task, steps_started, self, self)?))
        });
        let (_held, mut claim) = match claimed {
            Ok(claimed) => claimed,
            Err(problem) if steps_started > 0 => return Ending::of(Outcome::Interrupted, Some(problem)),
            Err(problem) => return ending_of(problem, task.steps.first()),
        };
        let mut unapplied = Vec::new();
        for (index, step) in task.steps.iter().enumerate() {
            match self.run_step(claim.as_mut(), index, step, attempt) {
                Ok(receipt) => unapplied.extend(receipt.unapplied),
                // Turning back needs the workspace too, and would throw away a copy that may have taken hours.
                Err(problem) if problem.is_disconnection() && index + steps_started > 0 => {
                    return Ending {
                        failed_step: Some(step.label.clone()),
                        ..Ending::of(Outcome::Interrupted, Some(resumable(problem)))
                    };
                }
                Err(problem) => return self.turn_back(claim.as_mut(), problem, step),
            }
        }
        if run.kind == OperationKind::Retry && !unapplied.is_empty() {
            return Ending::of(
                Outcome::Failed,
                Some(Problem::new(
                    ErrorCode::Rejected,
                    unapplied.join(" "),
                    "Remove the cause, and retry again.",
                )),
            );
        }
        Ending::of(run.kind.success(), None)
    }

    fn may_begin(&self, engine: &Engine) -> Result<(), Problem> {
        if self.is_cancelled() {
            return Err(Problem::new(
                ErrorCode::Cancelled,
                "The run was cancelled before this table's turn",
                "Plan again when you are ready.",
            ));
        }
        // A saved plan was made without what this machine knows of other tables.
        let task = &self.detail.task;
        self.service
            .read_only_problem(engine, task)?
            .or(self.service.sharing_problem(task)?)
            .map_or(Ok(()), Err)
    }

    fn run_step(
        &self,
        claim: &mut dyn Claim,
        index: usize,
        step: &Step,
        attempt: Attempt,
    ) -> Result<Receipt, Problem> {
        let (store, run_id) = (&self.service.store, &self.detail.run.run_id);
        if attempt == Attempt::Resumed
            && let Some(receipt) = claim.probe(step)?
        {
            return store.finish_step(run_id, index, None, &receipt).map(|()| receipt);
        }
        store.start_step(run_id, index)?;
        (self.events)(RunEvent::StepStarted { task: self.position, step: index, label: step.label.clone() });
        let start = Instant::now();
        let receipt = claim.apply(step)?;
        store.finish_step(run_id, index, Some(start.elapsed()), &receipt).map(|()| receipt)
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
            ErrorCode::LateWrite | ErrorCode::CannotUndo => (Outcome::Failed, obstacle.next_step),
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

fn resumable(problem: Problem) -> Problem {
    match problem.code {
        ErrorCode::OutcomeUnknown => problem,
        _ => Problem { next_step: format!("{} Then resume the operation.", problem.next_step), ..problem },
    }
}

impl Journal for TaskRun<'_> {
    fn notes(&self) -> Result<Notes, Problem> {
        self.service.store.notes(&self.detail.run.run_id)
    }

    fn note(&self, key: &str, value: &str) -> Result<(), Problem> {
        self.service.store.note(&self.detail.run.run_id, key, value)
    }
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
