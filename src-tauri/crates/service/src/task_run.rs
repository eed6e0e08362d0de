//! One task's way through its steps.
//!
//! - Each step is journalled before it begins.
//! - On resuming, a step is looked up before it is run again.
//! - After a failure the task is turned back. If that fails too, it is left resumable.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use lakeshift_core::{
    Claim, ErrorCode, Journal, Monitor, Notes, OperationKind, Outcome, Problem, Progress, Receipt, Run,
    RunDetail, RunEvent, RunIdentity, Step, StepState, Verdict,
};

use crate::audit::audit_catalog;
use crate::engines::Engine;
use crate::runner::Stop;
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
    pub service: &'a Service,
    position: usize,
    pub detail: &'a RunDetail,
    stop: &'a Stop,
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
        stop: &'a Stop,
        events: &'a (dyn Fn(RunEvent) + Sync),
    ) -> Self {
        Self { service, position, detail, stop, events, last_progress: Mutex::new(Instant::now()) }
    }

    /// `held` is how it ends without running, because of what it waits for. Fails only if the ending could not be recorded.
    pub fn run(&self, attempt: Attempt, held: Option<Ending>) -> Result<Run, Problem> {
        let RunDetail { run, task, .. } = self.detail;
        let start = Instant::now();
        let without_running = match &task.verdict {
            Verdict::Already { .. } => Some(Ending::of(Outcome::Already, None)),
            Verdict::Refused { problem } => Some(Ending::of(Outcome::Refused, Some(problem.clone()))),
            Verdict::Failed { problem } => Some(Ending::of(Outcome::Failed, Some(problem.clone()))),
            Verdict::Ready => held,
        };
        if run.kind.is_of_catalogs() {
            let ending = without_running.unwrap_or_else(|| self.run_on_catalogs(attempt));
            self.record_upgrade(&ending)?;
            self.service.store.finish_run(&run.run_id, task, &ending, start.elapsed())?;
        } else {
            let engine = self.service.engine_for_task(task);
            let mut ending = without_running.unwrap_or_else(|| self.run_on_table(engine.as_ref(), attempt));
            let workspace = match &engine {
                Ok(Engine::Workspace(workspace))
                    if !workspace.0.read_only && run.kind != OperationKind::Maintain =>
                {
                    Some(workspace)
                }
                _ => None,
            };
            if task.is_ready() && !run.dry_run && run.kind != OperationKind::Cleanup {
                self.service.forget_health(run)?;
            }
            ending.audit_catalog =
                workspace.and_then(|workspace| audit_catalog(&workspace.0)).map(Into::into);
            self.service.store.finish_run(&run.run_id, task, &ending, start.elapsed())?;
            // A row that does not arrive stays queued, which the run then shows.
            drop(workspace.map(|workspace| self.service.send_queued(&workspace.0, &workspace.1)));
        }
        let run = self.service.run_detail(&run.run_id)?.run;
        (self.events)(RunEvent::TaskFinished { task: self.position, run: run.clone().into() });
        Ok(run)
    }

    fn run_on_table(&self, engine: Result<&Engine, &Problem>, attempt: Attempt) -> Ending {
        let (RunDetail { run, task, .. }, engine) = (self.detail, engine.map_err(Problem::clone));
        if let Attempt::DryRun { recheck } = attempt {
            return dry_run(if recheck {
                engine.and_then(|engine| engine.warehouse().recheck(task))
            } else {
                Ok(())
            });
        }
        let identity = identity_of(run);
        let claimed = engine.and_then(|engine| {
            self.may_begin(engine)?;
            let site = task.site.as_ref().filter(|_| run.kind != OperationKind::Cleanup);
            let held = site.map(|site| self.service.hold_table(site, &task.fqn)).transpose()?;
            Ok((held, engine.warehouse().claim(&identity, task, self.steps_started(), self, self)?))
        });
        match claimed {
            Ok((_held, mut claim)) => self.run_steps(claim.as_mut(), attempt),
            Err(problem) => self.not_begun(problem),
        }
    }

    fn steps_started(&self) -> usize {
        self.detail.steps.iter().rposition(|step| step.state != StepState::NotRun).map_or(0, |last| last + 1)
    }

    pub fn not_begun(&self, problem: Problem) -> Ending {
        match self.steps_started() {
            0 => ending_of(problem, self.detail.task.steps.first()),
            _ => Ending::of(Outcome::Interrupted, Some(problem)),
        }
    }

    pub fn refuse_if_stopped(&self) -> Result<(), Problem> {
        self.stop.problem().map_or(Ok(()), Err)
    }

    pub fn run_steps(&self, claim: &mut dyn Claim, attempt: Attempt) -> Ending {
        let RunDetail { run, task, .. } = self.detail;
        let mut unapplied = Vec::new();
        for (index, step) in task.steps.iter().enumerate() {
            match self.run_step(claim, index, step, attempt) {
                Ok(receipt) => unapplied.extend(receipt.unapplied),
                // Turning back needs the workspace too, and would throw away a copy that may have taken hours.
                Err(problem)
                    if problem.is_disconnection()
                        && (index + self.steps_started() > 0 || run.kind.is_of_catalogs()) =>
                {
                    return Ending {
                        failed_step: Some(step.label.clone()),
                        ..Ending::of(Outcome::Interrupted, Some(resumable(problem)))
                    };
                }
                Err(problem) => return self.turn_back(claim, problem, step),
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
        self.refuse_if_stopped()?;
        // A saved plan was made without what this machine knows of other tables.
        let task = &self.detail.task;
        self.service
            .read_only_problem(engine, task)?
            .or(self.service.borrowing_problem(task)?)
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
            return store.finish_step(run_id, index, None, (StepState::Done, &receipt)).map(|()| receipt);
        }
        store.start_step(run_id, index)?;
        (self.events)(RunEvent::StepStarted { task: self.position, step: index, label: step.label.clone() });
        let start = Instant::now();
        let receipt = claim.apply(step)?;
        let has_failed = self.detail.run.kind.is_of_catalogs() && !receipt.unapplied.is_empty();
        let state = if has_failed { StepState::Failed } else { StepState::Done };
        store.finish_step(run_id, index, Some(start.elapsed()), (state, &receipt)).map(|()| receipt)
    }

    fn turn_back(&self, claim: &mut dyn Claim, problem: Problem, step: &Step) -> Ending {
        (self.events)(RunEvent::RollingBack { task: self.position });
        let Err(obstacle) = claim.roll_back() else {
            return Ending {
                is_rolled_back: self.detail.run.kind.is_undoable(),
                ..ending_of(problem, Some(step))
            };
        };
        let (outcome, next_step) = match obstacle.code {
            ErrorCode::LateWrite | ErrorCode::CannotUndo => (Outcome::Failed, obstacle.next_step),
            _ if self.detail.run.kind.is_undoable() => {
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

pub(crate) fn dry_run(checked: Result<(), Problem>) -> Ending {
    checked.map_or_else(|problem| ending_of(problem, None), |()| Ending::of(Outcome::DryRun, None))
}

/// How a task ends that left its table as it was.
fn ending_of(problem: Problem, step: Option<&Step>) -> Ending {
    let outcome = match problem.code {
        ErrorCode::Cancelled => Outcome::Cancelled,
        ErrorCode::StalePlan => Outcome::Stale,
        ErrorCode::NothingToCompare => Outcome::Already,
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
        self.stop.problem().is_some()
    }
}
