//! Runs the tasks of any plan, a few at a time. A failure stops only the tasks that wait for that one.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use chrono::{DateTime, Utc};
use lakeshift_core::text::unless_blank;
use lakeshift_core::{
    Confirmation, ErrorCode, Operation, OperationKind, Outcome, Problem, RunEvent, RunMode, RunRequest,
};
use uuid::Uuid;

use crate::TABLES_AT_ONCE;
use crate::liveness::Running;
use crate::planning::invalid;
use crate::schedule::Schedule;
use crate::store::{Ending, NewOperation};
use crate::task_run::{Attempt, TaskRun};
use crate::under_way::Work;
use crate::{Service, current_user, locked, logs};

/// What ends a run early.
pub(crate) struct Stop {
    is_cancelled: Arc<AtomicBool>,
    at: Option<DateTime<Utc>>,
}

impl Stop {
    /// Why a task may not begin.
    pub fn problem(&self) -> Option<Problem> {
        let message = match self.at {
            _ if self.is_cancelled.load(Ordering::Relaxed) => {
                "The run was cancelled before this table's turn"
            }
            Some(at) if Utc::now() >= at => "The stop time came before its turn",
            _ => return None,
        };
        Some(Problem::new(ErrorCode::Cancelled, message, "Plan again when you are ready."))
    }
}

impl Service {
    /// Runs a reviewed plan, or records a dry run of it. Failures of single tables are in the result.
    pub fn run(
        &self,
        request: &RunRequest,
        events: &(dyn Fn(RunEvent) + Sync),
    ) -> Result<Operation, Problem> {
        self.run_until(request, None, events)
    }

    /// At `stop_at`, the run is cancelled.
    pub fn run_until(
        &self,
        request: &RunRequest,
        stop_at: Option<DateTime<Utc>>,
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
        let _working = self.begin(Work::Run);
        let running = self.hold_operation(operation.id)?;
        self.store.begin_operation(
            &operation,
            &run_ids.iter().map(String::as_str).zip(&plan.tasks).collect::<Vec<_>>(),
        )?;
        if plan.kind.is_of_catalogs() && plan.kind != OperationKind::Verify && !operation.dry_run {
            let mut by_site = BTreeMap::<_, Vec<_>>::new();
            for (task, site) in plan.ready_tasks().filter_map(|task| Some((task, task.site.as_ref()?))) {
                by_site.entry(site.workspace()).or_default().push(task.fqn.as_str());
            }
            by_site.iter().try_for_each(|(site, names)| self.store.supersede(site, names))?;
        }
        let runs = self.store.operation_runs(operation.id)?;
        self.work_through(running, Schedule::new(&runs, |_| true), attempt, stop_at, events)
    }

    /// Carries on with an operation's interrupted runs; without an id, those of the newest such operation.
    pub fn resume(
        &self,
        operation_id: Option<&str>,
        events: &(dyn Fn(RunEvent) + Sync),
    ) -> Result<Operation, Problem> {
        self.resume_until(operation_id, None, events)
    }

    pub fn resume_until(
        &self,
        operation_id: Option<&str>,
        stop_at: Option<DateTime<Utc>>,
        events: &(dyn Fn(RunEvent) + Sync),
    ) -> Result<Operation, Problem> {
        let nothing = || invalid("No operation was interrupted", "There is nothing to resume.");
        let operation_id = self.operation_to_resume(operation_id)?.ok_or_else(nothing)?.operation_id;
        let _working = self.begin(Work::Run);
        let running = self.hold_operation(&operation_id)?;
        let runs = self.store.operation_runs(&operation_id)?;
        self.store.requeue_interrupted(&operation_id)?;
        // A dry run that was killed stays a dry run.
        let is_dry_run = runs.iter().any(|detail| detail.run.dry_run);
        let attempt = if is_dry_run { Attempt::DryRun { recheck: true } } else { Attempt::Resumed };
        self.work_through(running, Schedule::new(&runs, |run| run.can_resume), attempt, stop_at, events)
    }

    /// Tables that have not begun are skipped. Those in flight are turned back, or finished if already verified.
    pub fn cancel(&self, operation_id: &str) {
        if let Some(flag) = locked(&self.cancel_flags).get(operation_id) {
            flag.store(true, Ordering::Relaxed);
        }
    }

    fn work_through(
        &self,
        running: Running,
        schedule: Schedule,
        attempt: Attempt,
        stop_at: Option<DateTime<Utc>>,
        events: &(dyn Fn(RunEvent) + Sync),
    ) -> Result<Operation, Problem> {
        let (operation_id, stop) =
            (schedule.operation_id(), Stop { is_cancelled: Arc::default(), at: stop_at });
        let events = &|event: RunEvent| {
            logs::run_event(schedule.runs, &event);
            events(event);
        };
        let overtaken = self.overtaken(schedule.runs)?;
        locked(&self.cancel_flags).insert(operation_id.into(), stop.is_cancelled.clone());
        events(RunEvent::Started { operation_id: operation_id.into() });

        let recorded = schedule.work(TABLES_AT_ONCE, |position, detail, held| {
            let stale =
                overtaken.get(&position).map(|problem| Ending::of(Outcome::Stale, Some(problem.clone())));
            TaskRun::new(self, position, detail, &stop, events).run(attempt, stale.or(held))
        });

        locked(&self.cancel_flags).remove(operation_id);
        drop(running);
        recorded?;
        self.operation(operation_id)
            .inspect(logs::operation_ended)
            .inspect(|operation| self.follow_conversions(operation))
            .inspect(|operation| self.note_operation(operation))
    }
}
