//! Plans what comes after a conversion in history: its undo, its cleanup or a retry.

use std::collections::HashSet;

use lakeshift_core::{
    Backup, ErrorCode, HistoryFilter, OperationKind, Outcome, PastRun, Problem, Review, Run, RunSelection,
    Task, Verdict, concurrently,
};
use lakeshift_databricks::canonical_name;

use crate::Service;
use crate::TABLES_AT_ONCE;
use crate::engines::Engine;
use crate::planning::invalid;
use crate::task_run::identity_of;

impl Service {
    pub fn plan_undo(&self, selection: &RunSelection) -> Result<Review, Problem> {
        self.plan_undo_deleting(selection, false)
    }

    /// `delete_managed` is the consent that the undo of an upgrade needs to delete managed copies.
    pub fn plan_undo_deleting(
        &self,
        selection: &RunSelection,
        delete_managed: bool,
    ) -> Result<Review, Problem> {
        let Some(operation_id) = &selection.operation_id else {
            return Err(invalid("No operation was named", "Find its id in history."));
        };
        let runs = self.select(selection)?;
        if runs.iter().any(|run| !run.kind.is_undoable()) {
            return Err(invalid(
                &format!(
                    "Operation {operation_id} is not a conversion, a registration, an upgrade, a move or an alias"
                ),
                "Only those can be undone.",
            ));
        }
        if runs.iter().any(|run| run.kind.is_of_catalogs()) {
            return self.plan_catalog_undo(&runs, delete_managed);
        }
        if let Some(run) = runs.iter().find(|run| run.is_pulled) {
            let message = format!("Operation {operation_id} was run on another machine, by {}", run.run_by);
            return Err(invalid(&message, "Undo it there, or have its undo saved as a plan (--save-plan)."));
        }
        let changed_table = |run: &Run| {
            matches!(
                run.outcome,
                Outcome::Converted
                    | Outcome::Registered
                    | Outcome::Interrupted
                    | Outcome::Waiting
                    | Outcome::Running
            )
        };
        let any_changed = runs.iter().any(changed_table);
        let mut tasks = Vec::new();
        for run in runs.iter().filter(|run| changed_table(run) || !any_changed) {
            let without_steps = |verdict| Task { name: run.name.clone(), verdict, ..Task::new(&run.fqn) };
            tasks.push(match run.outcome {
                _ if run.backup == Some(Backup::Restored) => {
                    without_steps(Verdict::Already { reason: "It has already been restored.".into() })
                }
                // A folder's own records tell this, and also name the later operation.
                Outcome::Converted
                    if run.workspace.is_some()
                        && !run.can_undo
                        && matches!(run.backup, Some(Backup::Kept | Backup::Needless)) =>
                {
                    let message = format!("{} cannot be restored: it was converted again", run.fqn);
                    without_steps(
                        Problem::new(ErrorCode::CannotUndo, message, "Undo the later operation first.")
                            .into(),
                    )
                }
                Outcome::Converted if let Some(problem) = self.registered_since(run)? => {
                    without_steps(problem.into())
                }
                Outcome::Converted | Outcome::Registered | Outcome::Interrupted => {
                    self.follow_up(run, |engine, past| Task {
                        undoes_refresh: run.is_refresh,
                        ..engine.warehouse().plan_undo(past, run.outcome == Outcome::Converted)
                    })?
                }
                Outcome::Waiting | Outcome::Running => {
                    without_steps(crate::liveness::still_running(&run.operation_id).into())
                }
                _ => without_steps(Verdict::Already { reason: "This operation did not convert it.".into() }),
            });
        }
        self.review_tasks(OperationKind::Undo, tasks)
    }

    /// The plan is empty if no backup is left.
    pub fn plan_cleanup(&self, selection: &RunSelection) -> Result<Review, Problem> {
        let mut seen = HashSet::new();
        let mut runs = self.select(selection)?;
        // A folder's newest run comes first, and covers its earlier ones.
        runs.retain(|run| run.can_clean_up && (run.workspace.is_some() || seen.insert(run.fqn.clone())));
        let tasks = concurrently(TABLES_AT_ONCE, &runs, |run| {
            self.follow_up(run, |engine, past| engine.warehouse().plan_cleanup(past))
        })?;
        self.review_tasks(OperationKind::Cleanup, tasks)
    }

    /// The plan is empty if no copy lacks anything.
    pub fn plan_retry(&self, selection: &RunSelection) -> Result<Review, Problem> {
        let mut runs = self.select(selection)?;
        runs.retain(|run| run.can_retry);
        if runs.is_empty() && *selection == RunSelection::default() {
            runs = self
                .history(&HistoryFilter { outcome: Some(Outcome::Upgraded), ..HistoryFilter::default() })?
                .rows;
            runs.retain(|run| run.can_retry);
        }
        if runs.iter().any(|run| run.kind == OperationKind::Upgrade) {
            return self.plan_upgrade_retry(&runs);
        }
        let retry = |engine: &Engine, past: &PastRun| match engine {
            Engine::Workspace(workspace) => workspace.1.plan_retry(past),
            Engine::Folder(_) => Task {
                verdict: Problem::internal("A folder has nothing to retry").into(),
                ..Task::new(&past.task.fqn)
            },
        };
        self.review_tasks(
            OperationKind::Retry,
            concurrently(TABLES_AT_ONCE, &runs, |run| self.follow_up(run, retry))?,
        )
    }

    fn select(&self, selection: &RunSelection) -> Result<Vec<Run>, Problem> {
        let operation_id =
            selection.operation_id.as_deref().map(|prefix| self.full_operation_id(prefix)).transpose()?;
        let outcome = operation_id.is_none().then_some(Outcome::Converted);
        let mut runs =
            self.history(&HistoryFilter { operation_id, outcome, ..HistoryFilter::default() })?.rows;
        let (mut chosen, key) = (HashSet::new(), |run: &Run| (run.workspace.clone(), run.fqn.clone()));
        for table in &selection.tables {
            let path = self.find_table(table, None).flatten().unwrap_or_else(|_| table.clone());
            let matches = |by: &dyn Fn(&Run) -> bool| {
                runs.iter().filter(|run| by(run)).map(key).collect::<HashSet<_>>()
            };
            let by_path = matches(&|run| {
                run.run_id == *table || [&path, table, &canonical_name(table)].contains(&&run.fqn)
            });
            let found = if by_path.is_empty() { matches(&|run| run.name == *table) } else { by_path };
            match found.len() {
                0 => {
                    return Err(invalid(
                        &format!("No such run is recorded for `{table}`"),
                        "Check the table's name in history.",
                    ));
                }
                1 => chosen.extend(found),
                _ => {
                    return Err(invalid(
                        &format!("Several tables are named `{table}`"),
                        "Give its path, or its name as history shows it.",
                    ));
                }
            }
        }
        runs.retain(|run| selection.tables.is_empty() || chosen.contains(&key(run)));
        Ok(runs)
    }

    /// Plans what comes after a run, with the engine that ran it.
    fn follow_up(&self, run: &Run, plan: impl FnOnce(&Engine, &PastRun) -> Task) -> Result<Task, Problem> {
        let past = PastRun {
            identity: identity_of(run),
            task: self.run_detail(&run.run_id)?.task,
            notes: self.store.notes(&run.run_id)?,
        };
        let task = match self.engine_for_task(&past.task) {
            Ok(engine) => plan(&engine, &past),
            Err(problem) => Task { name: run.name.clone(), verdict: problem.into(), ..Task::new(&run.fqn) },
        };
        Ok(Task { site: past.task.site, ..task })
    }
}
