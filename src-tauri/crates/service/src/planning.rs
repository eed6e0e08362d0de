//! Turns requests into plans. Nothing here writes to a table.

use std::collections::{HashMap, HashSet};

use chrono::Utc;
use lakeshift_core::plan_file::PlanFile;
use lakeshift_core::{
    Backup, ConvertOptions, ConvertRequest, ConvertTarget, ErrorCode, Finding, HistoryFilter, OperationKind,
    Outcome, PastRun, Plan, Problem, Review, Run, RunSelection, Site, Task, Verdict,
};
use lakeshift_databricks::canonical_name;

use crate::concurrency::for_each_table;
use crate::connections::name_in;
use crate::engines::Engine;
use crate::task_run::identity_of;
use crate::{Service, current_user};

impl Service {
    /// Refuses options that could suit no table. Planning reports the same for each table that has them.
    pub fn check_options(&self, options: &ConvertOptions) -> Result<(), Problem> {
        self.engine.check_options(options)
    }

    /// A table that is named twice is planned once.
    pub fn plan_convert(&self, request: &ConvertRequest) -> Result<Review, Problem> {
        if request.targets.is_empty() {
            return Err(invalid("No table was named", "Name at least one table."));
        }
        if request.connection.is_some() {
            self.connection(request.connection.as_deref())?;
        }
        let (connection, warehouse_id) = (request.connection.as_deref(), request.warehouse_id.as_deref());
        let mut named: HashMap<String, &ConvertTarget> = HashMap::new();
        let mut targets = Vec::new();
        for target in &request.targets {
            let engine = self.engine_for_table(&target.table, connection, warehouse_id)?;
            let (fqn, table) = match engine {
                Engine::Folder(_) => {
                    self.find_table(&target.table, connection).map(|path| (path.clone(), path))?
                }
                Engine::Workspace(_) => (canonical_name(&target.table), target.table.clone()),
            };
            match named.insert(fqn.clone(), target) {
                Some(first) if (first.to, &first.options) == (target.to, &target.options) => {}
                Some(_) => {
                    return Err(invalid(
                        &format!("{fqn} is named twice, with different targets or options"),
                        "Name it once.",
                    ));
                }
                None => targets.push((engine, ConvertTarget { table, ..target.clone() })),
            }
        }
        let connections = self.connections()?;
        let tasks = for_each_table(&targets, |(engine, target)| {
            let task = engine.warehouse().plan_conversion(target);
            Ok(Task {
                name: name_in(&connections, &task.fqn).unwrap_or(task.name.clone()),
                site: engine.site(warehouse_id),
                ..task
            })
        })?;
        self.review_tasks(OperationKind::Convert, tasks)
    }

    pub fn plan_undo(&self, selection: &RunSelection) -> Result<Review, Problem> {
        let Some(operation_id) = &selection.operation_id else {
            return Err(invalid("No operation was named", "Find its id in history."));
        };
        let runs = self.select(selection)?;
        if runs.iter().any(|run| run.kind != OperationKind::Convert) {
            return Err(invalid(
                &format!("Operation {operation_id} is not a conversion"),
                "Only a conversion can be undone.",
            ));
        }
        if let Some(run) = runs.iter().find(|run| run.is_pulled) {
            let message = format!("Operation {operation_id} was run on another machine, by {}", run.run_by);
            return Err(invalid(&message, "Undo it there, or have its undo saved as a plan (--save-plan)."));
        }
        let changed_table = |run: &Run| {
            matches!(
                run.outcome,
                Outcome::Converted | Outcome::Interrupted | Outcome::Waiting | Outcome::Running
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
                Outcome::Converted | Outcome::Interrupted => self.follow_up(run, |engine, past| {
                    engine.warehouse().plan_undo(past, run.outcome == Outcome::Converted)
                })?,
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
        let tasks = for_each_table(&runs, |run| {
            self.follow_up(run, |engine, past| engine.warehouse().plan_cleanup(past))
        })?;
        self.review_tasks(OperationKind::Cleanup, tasks)
    }

    /// The plan is empty if no copy lacks anything.
    pub fn plan_retry(&self, selection: &RunSelection) -> Result<Review, Problem> {
        let mut runs = self.select(selection)?;
        runs.retain(|run| run.can_retry);
        let retry = |engine: &Engine, past: &PastRun| match engine {
            Engine::Workspace(workspace) => workspace.1.plan_retry(past),
            Engine::Folder(_) => Task {
                verdict: Problem::internal("A folder has nothing to retry").into(),
                ..Task::new(&past.task.fqn)
            },
        };
        self.review_tasks(OperationKind::Retry, for_each_table(&runs, |run| self.follow_up(run, retry))?)
    }

    /// If the problem is an unfinished run, makes sure that history has it, and names its operation.
    pub(crate) fn offer_recovery(&self, fqn: &str, problem: &mut Problem) -> Result<(), Problem> {
        let Some(abandoned) =
            (problem.code == ErrorCode::Unfinished).then(|| self.engine.abandoned_run(fqn)).flatten()
        else {
            return Ok(());
        };
        let interrupted = self
            .history(&HistoryFilter { outcome: Some(Outcome::Interrupted), ..HistoryFilter::default() })?
            .rows;
        let is_its_undo = |run: &&Run| run.fqn == fqn && run.kind == OperationKind::Undo;
        problem.next_step = match interrupted.iter().find(is_its_undo) {
            Some(undo) => format!(
                "Its undo was interrupted. Finish that first, in History or with `lakeshift resume {}`.",
                undo.operation_id
            ),
            None => {
                self.store.adopt(&abandoned)?;
                let id = abandoned.identity.operation_id;
                format!(
                    "Resume or undo it first, in History or with `lakeshift resume {id}` or `lakeshift undo {id}`."
                )
            }
        };
        Ok(())
    }

    fn review_tasks(&self, kind: OperationKind, mut tasks: Vec<Task>) -> Result<Review, Problem> {
        tasks.iter().try_for_each(|task| self.remember_borrowing(&task.fqn, &task.borrows_from))?;
        for task in &mut tasks {
            if let Ok(engine) = self.engine_for_task(task)
                && let Some(problem) = self.read_only_problem(&engine, task)?
            {
                task.findings.push(Finding::warning(format!(
                    "{}, so this plan can be saved or tried as a dry run, but not run here.",
                    problem.message
                )));
            }
            let unfinished =
                if kind == OperationKind::Convert { self.unfinished_problem(task)? } else { None };
            if let Some(problem) = self.sharing_problem(task)?.or(unfinished) {
                task.verdict = problem.into();
            } else if let Verdict::Refused { problem } = &mut task.verdict {
                self.offer_recovery(&task.fqn, problem)?;
            }
        }
        Ok(self.review(
            PlanFile::new(Plan { kind, created_at: Utc::now(), created_by: current_user(), tasks }),
            false,
        ))
    }

    fn select(&self, selection: &RunSelection) -> Result<Vec<Run>, Problem> {
        let operation_id =
            selection.operation_id.as_deref().map(|prefix| self.full_operation_id(prefix)).transpose()?;
        let outcome = operation_id.is_none().then_some(Outcome::Converted);
        let mut runs =
            self.history(&HistoryFilter { operation_id, outcome, ..HistoryFilter::default() })?.rows;
        let mut chosen = HashSet::new();
        for table in &selection.tables {
            let path = self.find_table(table, None).unwrap_or_else(|_| table.clone());
            let matches = |by: &dyn Fn(&Run) -> bool| {
                runs.iter().filter(|run| by(run)).map(|run| run.fqn.clone()).collect::<HashSet<_>>()
            };
            let by_path = matches(&|run| [&path, table, &canonical_name(table)].contains(&&run.fqn));
            let found = if by_path.is_empty() { matches(&|run| run.name == *table) } else { by_path };
            match found.len() {
                0 => {
                    return Err(invalid(
                        &format!("No such run is recorded for `{table}`"),
                        "Check the table's name in history.",
                    ));
                }
                1 => chosen.extend(found),
                _ => return Err(invalid(&format!("Several tables are named `{table}`"), "Give its path.")),
            }
        }
        runs.retain(|run| selection.tables.is_empty() || chosen.contains(&run.fqn));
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

    /// A workspace's tables hold no record of a run, so only history knows of one that is unfinished.
    fn unfinished_problem(&self, task: &Task) -> Result<Option<Problem>, Problem> {
        let Some(workspace) = task.site.as_ref().map(Site::workspace) else { return Ok(None) };
        let filter = HistoryFilter {
            name: Some(task.fqn.clone()),
            outcome: Some(Outcome::Interrupted),
            dry_run: Some(false),
            ..HistoryFilter::default()
        };
        let run = self
            .history(&filter)?
            .rows
            .into_iter()
            .find(|run| run.fqn == task.fqn && run.workspace.as_ref() == Some(&workspace));
        Ok(run.map(|Run { operation_id: id, .. }| {
            let next_step = format!("Resume or undo it first, in History or with `lakeshift resume {id}` or `lakeshift undo {id}`.");
            Problem::new(ErrorCode::Unfinished, format!("{} has an unfinished operation", task.fqn), next_step)
        }))
    }
}

pub(crate) fn invalid(message: &str, next_step: &str) -> Problem {
    Problem::new(ErrorCode::InvalidInput, message, next_step)
}
