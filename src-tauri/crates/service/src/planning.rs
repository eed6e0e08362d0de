//! Turns requests into plans. Nothing here writes to a table.

use std::collections::{HashMap, HashSet};

use chrono::Utc;
use lakeshift_core::plan_file::PlanFile;
use lakeshift_core::{
    Backup, ConvertOptions, ConvertRequest, ConvertTarget, ErrorCode, HistoryFilter, OperationKind, Outcome,
    PastRun, Plan, Problem, Review, Run, RunSelection, Task, Verdict, Warehouse,
};

use crate::connections::name_in;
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
        let connections = self.connections()?;
        let mut planned: HashMap<String, &ConvertTarget> = HashMap::new();
        let mut tasks = Vec::new();
        for target in &request.targets {
            let table = self.find_table(&target.table, request.connection.as_deref())?;
            match planned.insert(table.clone(), target) {
                Some(first) if (first.to, &first.options) == (target.to, &target.options) => {}
                Some(_) => {
                    return Err(invalid(
                        &format!("{table} is named twice, with different targets or options"),
                        "Name it once.",
                    ));
                }
                None => {
                    let task = self.engine.plan_conversion(&ConvertTarget { table, ..target.clone() });
                    tasks.push(Task {
                        name: name_in(&connections, &task.fqn).unwrap_or(task.name.clone()),
                        ..task
                    });
                }
            }
        }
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
                Outcome::Converted | Outcome::Interrupted => {
                    self.engine.plan_undo(&self.past_run(run)?, run.outcome == Outcome::Converted)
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
        // Each table's newest run comes first, and covers its earlier ones.
        let newest = self
            .select(selection)?
            .into_iter()
            .filter(|run| run.can_clean_up && seen.insert(run.fqn.clone()));
        let tasks = newest
            .map(|run| Ok(self.engine.plan_cleanup(&self.past_run(&run)?)))
            .collect::<Result<_, Problem>>()?;
        self.review_tasks(OperationKind::Cleanup, tasks)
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
            if let Some(problem) = self.sharing_problem(task)? {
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
            let by_path = matches(&|run| run.fqn == path || run.fqn == *table);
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

    fn past_run(&self, run: &Run) -> Result<PastRun, Problem> {
        Ok(PastRun { identity: identity_of(run), task: self.run_detail(&run.run_id)?.task })
    }
}

pub(crate) fn invalid(message: &str, next_step: &str) -> Problem {
    Problem::new(ErrorCode::InvalidInput, message, next_step)
}
