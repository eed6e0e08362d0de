//! Turns requests into plans. Nothing here writes to a table.

use std::collections::HashMap;

use chrono::Utc;
use lakeshift_core::plan_file::PlanFile;
use lakeshift_core::{
    ConvertOptions, ConvertRequest, ConvertTarget, ErrorCode, Finding, FullName, HistoryFilter,
    OperationKind, Outcome, Plan, Problem, Review, Run, Site, Task, Verdict, concurrently,
};
use lakeshift_databricks::canonical_name;
use lakeshift_embedded::StoreUrl;

use crate::TABLES_AT_ONCE;
use crate::connections::name_in;
use crate::engines::Engine;
use crate::shared::Freshness;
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
            if StoreUrl::without_secrets(&target.table) != target.table {
                self.engine.locate(&target.table)?;
            }
            let entry = self.named_on_server(&target.table, connection)?;
            let engine = self.engine_for_table(&target.table, connection, warehouse_id)?;
            let (fqn, table, refusal) = match engine {
                _ if let Some(entry) = &entry => (entry.name.to_string(), target.table.clone(), None),
                Engine::Folder(_) => match self.find_table(&target.table, connection)? {
                    Ok(path) => (path.clone(), path, None),
                    Err(refusal) => (target.table.clone(), target.table.clone(), Some(refusal)),
                },
                Engine::Workspace(_) => (canonical_name(&target.table), target.table.clone(), None),
            };
            match named.insert(fqn.clone(), target) {
                Some(first) if (first.to, &first.options) == (target.to, &target.options) => {}
                Some(_) => {
                    return Err(invalid(
                        &format!("{fqn} is named twice, with different targets or options"),
                        "Name it once.",
                    ));
                }
                None => targets.push((
                    engine,
                    ConvertTarget { table, ..target.clone() },
                    refusal,
                    &target.table,
                    entry,
                )),
            }
        }
        let (connections, embedded) = (self.connections()?, self.engine_with_catalogs()?);
        let tasks = concurrently(TABLES_AT_ONCE, &targets, |(engine, target, refusal, typed, entry)| {
            let on_warehouse = || {
                target
                    .options
                    .refuse_on_warehouse(&target.table)
                    .filter(|_| matches!(engine, Engine::Workspace(_)))
            };
            let mut task = match (refusal.clone().or_else(on_warehouse), engine) {
                (Some(problem), _) => Task {
                    destination_format: target.destination(),
                    verdict: problem.into(),
                    ..Task::new(&target.table)
                },
                (None, Engine::Folder(_)) => self.plan_with_entry(&embedded, target, entry.as_ref())?,
                (None, _) => engine.warehouse().plan_conversion(target),
            };
            if let Engine::Workspace(workspace) = engine {
                let sharing = self.sharing(Some(&workspace.0), Freshness::Paced)?;
                task.findings.extend(sharing.finding_on_conversion(&workspace.0.name, &task));
                task.refuse_losses(target.options.accept_loss);
            }
            if entry.is_some() {
                return Ok(task);
            }
            Ok(Task {
                // A folder can have a name in Hive and one in Unity Catalog.
                name: FullName::parse(typed, "catalog.schema.table")
                    .ok()
                    .filter(|name| !name.is_hive() && **typed != task.fqn && task.fqn.contains(['/', '\\']))
                    .map(|name| name.to_string())
                    .or_else(|| name_in(&connections, &task.fqn))
                    .unwrap_or(task.name.clone()),
                site: engine.site(warehouse_id),
                ..task
            })
        })?;
        let mut folders = std::collections::HashSet::new();
        if let Some(twice) = tasks.iter().find(|task| task.is_ready() && !folders.insert(&task.fqn)) {
            return Err(invalid(
                &format!("{} is the folder of two of these tables", twice.fqn),
                "Name only one of them.",
            ));
        }
        self.review_tasks(OperationKind::Convert, tasks)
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

    pub(crate) fn review_tasks(&self, kind: OperationKind, mut tasks: Vec<Task>) -> Result<Review, Problem> {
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
            let unfinished = if kind == OperationKind::Undo { None } else { self.unfinished_problem(task)? };
            if let Some(problem) = self.borrowing_problem(task)?.or(unfinished) {
                task.verdict = problem.into();
            } else if let Verdict::Refused { problem } = &mut task.verdict {
                self.offer_recovery(&task.fqn, problem)?;
            }
        }
        Ok(self.review(
            PlanFile::new(Plan {
                kind,
                created_at: Utc::now(),
                created_by: current_user(),
                tasks,
                remarks: Vec::new(),
            }),
            false,
        ))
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
