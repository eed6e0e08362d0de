//! A task while it is being planned.

use std::collections::{BTreeMap, HashMap};

use super::action::{Action, VERSION, Work};
use super::{Catalogs, Change, Privilege, Securable, UpgradeFacts, unity_id};
use crate::assessment::{Blocker, BlockerCause};
use crate::inventory::Source;
use crate::{Backup, ErrorCode, Finding, FullName, Problem, Step, Task, Verdict, Versioned};

pub(super) struct Draft<'a> {
    catalogs: &'a dyn Catalogs,
    pub task: Task,
    pub facts: Box<UpgradeFacts>,
    /// The ids of the drafts that must succeed first, if the plan has them.
    pub after: Vec<String>,
}

/// What history and locks call an object of the Hive metastore. A function can have a table's name.
pub fn task_name(kind: Securable, name: &FullName) -> String {
    if kind == Securable::Function { format!("{name}()") } else { name.to_string() }
}

pub(super) fn blocker(cause: BlockerCause, message: impl Into<String>, remedy: impl Into<String>) -> Blocker {
    Blocker { cause, message: message.into(), remedy: remedy.into() }
}

impl<'a> Draft<'a> {
    pub fn in_hive(
        catalogs: &'a dyn Catalogs,
        id: String,
        kind: Securable,
        source: &Source,
        target: &FullName,
    ) -> Self {
        let mut draft = Self::new(catalogs, id, kind, &FullName::in_hive(source), target);
        draft.task.name = source.to_string();
        draft
    }

    pub fn in_unity(catalogs: &'a dyn Catalogs, kind: Securable, name: &FullName) -> Self {
        Self::new(catalogs, unity_id(kind, name), kind, name, name)
    }

    fn new(
        catalogs: &'a dyn Catalogs,
        id: String,
        kind: Securable,
        name: &FullName,
        target: &FullName,
    ) -> Self {
        let facts = UpgradeFacts { id, kind, target: target.to_string(), ..UpgradeFacts::default() };
        Self { catalogs, task: Task::new(task_name(kind, name)), facts: facts.into(), after: Vec::new() }
    }

    pub fn is_ready(&self) -> bool {
        self.facts.blockers.is_empty() && self.task.is_ready()
    }

    pub fn block(&mut self, cause: BlockerCause, message: impl Into<String>, remedy: impl Into<String>) {
        self.facts.blockers.push(blocker(cause, message, remedy));
    }

    /// For what a look at the catalog, or a guard, found.
    pub fn block_by(&mut self, cause: BlockerCause, problem: &Problem) {
        self.block(cause, format!("{}.", problem.message.trim_end_matches('.')), &problem.next_step);
    }

    /// See [`super::Survey::unfinished`].
    pub fn block_if_unfinished(&mut self, unfinished: &HashMap<String, String>) -> bool {
        let Some(id) = unfinished.get(&self.task.fqn) else { return false };
        let remedy = format!(
            "Resume or undo it first, in History or with `lakeshift resume {id}` or `lakeshift undo {id}`."
        );
        self.block(BlockerCause::Unfinished, "An operation on it was interrupted.", remedy);
        true
    }

    pub fn warn(&mut self, message: impl Into<String>) {
        self.task.findings.push(Finding::warning(message));
    }

    pub fn note(&mut self, message: impl Into<String>) {
        self.task.findings.push(Finding::note(message));
    }

    pub fn assume(&mut self, work: &Work) {
        let is_undoable = matches!(work, Work::Upgrade(_) | Work::Move(_) | Work::Alias(_))
            || (matches!(work, Work::Provide { .. }) && self.facts.action == "Create");
        self.task.backup = is_undoable.then_some(Backup::Needless);
        self.task.assumes = self.unless_flawed(Versioned::encode_text(VERSION, work));
    }

    pub fn unreadable_format(&self, table: &crate::inventory::HiveObject) -> Option<String> {
        self.catalogs.unreadable_format(table)
    }

    pub fn step(&mut self, label: impl Into<String>, action: Action) {
        if let Some(reason) = action.change().and_then(|change| self.catalogs.left_out(change)) {
            return self.warn(reason);
        }
        let sql = action.change().map_or(Ok(None), |change| self.catalogs.statement(change));
        let step = sql.and_then(|sql| {
            // A copy has no spare capacity.
            Ok(Step {
                label: label.into(),
                sql: sql.as_deref().map(Into::into),
                action: Versioned::encode_text(VERSION, &action)?,
            })
        });
        let step = self.unless_flawed(step);
        self.task.steps.extend(step);
    }

    /// One step for each principal, so that each has its own status.
    pub fn grant<'p>(
        &mut self,
        (kind, name): (Securable, &FullName),
        privileges: impl IntoIterator<Item = &'p Privilege>,
        action: fn(Change) -> Action,
    ) {
        for (principal, privileges) in by_principal(privileges) {
            let label = format!("Grant {} to {principal}", privileges.join(", "));
            self.step(label, action(Change::Grant { kind, name: name.clone(), principal, privileges }));
        }
    }

    pub fn hand_over(&mut self, kind: Securable, name: &FullName, owner: &str) {
        let change = Change::SetOwner { kind, name: name.clone(), owner: owner.into() };
        self.step(format!("Make {owner} the owner"), Action::Touch(change));
    }

    pub fn finish(self) -> Task {
        let Self { mut task, mut facts, .. } = self;
        facts.access.sort();
        if !facts.blockers.is_empty() {
            let joined = |part: fn(&Blocker) -> &str| {
                let mut parts: Vec<_> = facts.blockers.iter().map(part).collect();
                parts.dedup();
                parts.join(" ")
            };
            let problem =
                Problem::new(ErrorCode::Blocked, joined(|one| &one.message), joined(|one| &one.remedy));
            (task.verdict, task.destructive) = (Verdict::Refused { problem }, false);
            // What only waits for a yes is shown in full, since that is what the yes is to.
            if !facts.blockers.iter().all(|one| one.cause.is_lifted_by_consent()) {
                (task.steps, task.assumes, task.way_back) = (Vec::new(), None, String::new());
                task.waits_for.clear();
            }
        }
        Task { upgrade: Some(facts), ..task }
    }

    fn unless_flawed<T>(&mut self, made: Result<T, Problem>) -> Option<T> {
        made.map_err(|problem| self.block_by(BlockerCause::Sql, &problem)).ok()
    }
}

pub(super) fn by_principal<'p>(
    privileges: impl IntoIterator<Item = &'p Privilege>,
) -> BTreeMap<String, Vec<String>> {
    let mut grouped = BTreeMap::<String, Vec<String>>::new();
    for (principal, privilege) in privileges {
        grouped.entry(principal.clone()).or_default().push(privilege.clone());
    }
    grouped
}

impl BlockerCause {
    fn is_lifted_by_consent(self) -> bool {
        matches!(self, Self::Denial | Self::Widening | Self::Consent | Self::Loss)
    }
}
