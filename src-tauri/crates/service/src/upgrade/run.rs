//! Runs a task that works on a catalog's objects, and records what became of its object.

use chrono::Utc;
use lakeshift_core::inventory::{HiveObject, ObjectKind};
use lakeshift_core::upgrade::{Ended, Job, Origin, follow_markers, record_after};
use lakeshift_core::{Connection, ErrorCode, OperationKind, Outcome, Problem, RunDetail};

use crate::engines::{read_only, site_of};
use crate::store::Ending;
use crate::task_run::{Attempt, TaskRun, dry_run};

impl TaskRun<'_> {
    pub fn run_on_catalogs(&self, attempt: Attempt) -> Ending {
        let RunDetail { run, task, steps } = self.detail;
        let ended = || {
            if attempt == (Attempt::DryRun { recheck: false }) {
                return Ok(dry_run(Ok(())));
            }
            let connection = self.connection()?;
            if task.site.as_ref().is_some_and(|site| site.target != site_of(&connection, None).target) {
                let message = format!("`{}` has had another target since the plan was made", connection.name);
                return Err(Problem::new(
                    ErrorCode::StalePlan,
                    message,
                    "Plan again, and review the new plan.",
                ));
            }
            let catalogs = self.service.catalogs(&connection, true)?;
            let mut job =
                Job::new(&*catalogs, task, steps.iter().map(|step| step.state).collect(), self, self)?;
            if matches!(attempt, Attempt::DryRun { .. }) {
                return Ok(dry_run(job.check()));
            }
            self.refuse_if_stopped()?;
            let mut written = [Some(connection.clone()), self.service.target_connection(&connection)?]
                .into_iter()
                .flatten();
            if let Some(guard) =
                written.find(|written| written.read_only && run.kind != OperationKind::Verify)
            {
                return Err(read_only(&guard));
            }
            let _held =
                task.site.as_ref().map(|site| self.service.hold_table(site, &task.fqn)).transpose()?;
            if !run.unapplied.is_empty() {
                self.service.store.forget_unapplied(&run.run_id)?;
            }
            Ok(self.run_steps(&mut job, attempt))
        };
        ended().unwrap_or_else(|problem| self.not_begun(problem))
    }

    /// Comes before the run's own ending, so that a kill between the two only repeats it.
    pub fn record_upgrade(&self, ending: &Ending) -> Result<(), Problem> {
        let (store, run) = (&self.service.store, &self.detail.run);
        let is_someone_elses = ending
            .problem
            .as_ref()
            .is_some_and(|problem| [ErrorCode::Locked, ErrorCode::ReadOnly].contains(&problem.code));
        let is_news = !run.dry_run
            && !is_someone_elses
            && !matches!(ending.outcome, Outcome::Interrupted | Outcome::Cancelled);
        let Some(connection) = is_news.then(|| self.connection().ok()).flatten() else { return Ok(()) };
        let estate = self.service.estate_row(&connection)?.id;
        let (RunDetail { run, task, steps }, notes) =
            (self.service.run_detail(&run.run_id)?, store.notes(&run.run_id)?);
        let ended = Ended {
            kind: run.kind,
            task: &task,
            outcome: ending.outcome,
            is_rolled_back: ending.is_rolled_back,
            problem: ending.problem.as_ref(),
            steps: &steps,
            unapplied: &run.unapplied,
            notes: &notes,
            at: Utc::now(),
        };
        let Some(mut record) = record_after(&ended, &|id| store.upgrade_record(estate, id))? else {
            return Ok(());
        };
        let kind = [ObjectKind::Table, ObjectKind::View]
            .into_iter()
            .find(|kind| record.source.id(*kind) == record.id);
        let stored = kind.map(|kind| store.object(estate, kind, &record.source)).transpose()?.flatten();
        if let Some(HiveObject { owner, format, bytes, .. }) = stored.as_ref().map(|stored| &stored.object) {
            record.origin = Origin { owner: owner.clone(), format: format.clone(), bytes: *bytes };
        }
        store.put_upgrade_record(estate, &record)?;
        let Some(stored) = stored else { return Ok(()) };
        let mut object = stored.object.clone();
        follow_markers(&task, &steps, &mut object)?;
        if object == stored.object { Ok(()) } else { store.put_changed(estate, object) }
    }

    fn connection(&self) -> Result<Connection, Problem> {
        let task = &self.detail.task;
        let nowhere = || Problem::internal(format!("The task for {} names no workspace", task.fqn));
        self.service.connection_to(task.site.as_ref().ok_or_else(nowhere)?, &task.fqn)
    }
}
