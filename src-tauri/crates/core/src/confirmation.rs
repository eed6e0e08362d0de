//! What a person is shown before a plan runs, and what they must answer.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::text::count;
use crate::{Backup, ErrorCode, OperationKind, Plan, Problem, Task};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Review {
    /// The SHA-256 of the plan and its report. It is also the handle by which the plan is run or saved.
    pub digest: String,
    pub plan: Plan,
    /// Absent when the plan would change nothing.
    pub confirmation: Option<Confirmation>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Confirmation {
    pub question: String,
    pub reminder: String,
    /// The text to type, when the plan deletes something for good.
    pub phrase: Option<String>,
    /// The full names of the tables whose conversion cannot be undone.
    pub without_undo: Vec<String>,
}

impl Confirmation {
    pub fn of(plan: &Plan) -> Option<Self> {
        let tasks: Vec<&Task> = plan.ready_tasks().collect();
        let noun = if plan.kind.is_of_catalogs() { "object" } else { "table" };
        let objects: Vec<&Task> = tasks.iter().copied().filter(|task| !task.is_of_container()).collect();
        let subject = match if objects.is_empty() { &tasks[..] } else { &objects[..] } {
            [] => return None,
            [only] => only.name.clone(),
            several => count(several.len() as u64, noun),
        };
        let stop_writers = "Stop every job that writes to these tables first.";
        let (question, reminder) = match plan.kind {
            OperationKind::Convert if plan.is_refresh() => {
                (format!("Refresh {subject}?"), "Let any write that is running finish first.")
            }
            OperationKind::Convert => (format!("Convert {subject}?"), stop_writers),
            OperationKind::Undo if tasks.iter().all(|task| task.undoes_refresh) => {
                (format!("Undo the refresh of {subject}?"), stop_writers)
            }
            OperationKind::Undo
                if plan.ready_tasks().all(|task| task.entry.is_some() && task.steps.len() == 1) =>
            {
                (format!("Undo the registration of {subject}?"), "No file is changed.")
            }
            OperationKind::Undo => (format!("Undo the conversion of {subject}?"), stop_writers),
            OperationKind::Retry => (format!("Apply what {subject} still lacks?"), "No row is changed."),
            OperationKind::Verify => return None,
            OperationKind::Upgrade => {
                (format!("Upgrade {subject}?"), "Stop every job that writes to a table that is copied.")
            }
            OperationKind::Revert => {
                (format!("Revert {subject}?"), "Whatever reads the targets stops working.")
            }
            OperationKind::Move => (format!("Move {subject}?"), "Whatever uses the old names stops working."),
            OperationKind::Alias => (format!("Create an alias of {subject}?"), "No table is changed."),
            OperationKind::Maintain if tasks.iter().any(|task| task.destructive) => {
                (format!("Vacuum {subject}?"), "Time travel to the versions that used these files ends.")
            }
            OperationKind::Maintain => (format!("Maintain {subject}?"), "No row is changed."),
            OperationKind::Register => (format!("Register {subject}?"), "No file is changed."),
            OperationKind::Cleanup => (
                format!("Delete the backups of {subject}?"),
                "These conversions can then no longer be undone.",
            ),
        };
        let phrase = tasks.iter().any(|task| task.destructive).then_some(subject);
        let lacks_undo = |task: &&&Task| {
            plan.kind == OperationKind::Convert
                && !matches!(task.backup, Some(Backup::Kept | Backup::Needless))
        };
        let without_undo = tasks.iter().filter(lacks_undo).map(|task| task.fqn.clone()).collect();
        Some(Self { question, reminder: reminder.into(), phrase, without_undo })
    }

    pub fn check(&self, approval: Option<&Approval>) -> Result<(), Problem> {
        let typed = approval.map(|approval| approval.phrase.as_deref().map(str::trim));
        let next_step = match (&self.phrase, typed) {
            (_, None) => "Review the plan and confirm it (--yes), or make a dry run (--dry-run).".to_owned(),
            (Some(phrase), Some(typed)) if typed != Some(phrase.trim()) => {
                format!("It deletes data for good: type \"{phrase}\" to confirm it.")
            }
            _ => return Ok(()),
        };
        Err(Problem::new(
            ErrorCode::ConfirmationRequired,
            "The plan was not confirmed, so nothing ran",
            next_step,
        ))
    }
}

/// A person's answer to a [`Confirmation`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Approval {
    pub phrase: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunMode {
    /// Records the plan in history and touches no table.
    DryRun,
    Apply,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RunRequest {
    /// The digest of the [`Review`] that the person saw.
    pub digest: String,
    pub mode: RunMode,
    pub approval: Option<Approval>,
    /// A ticket or note for history.
    pub note: Option<String>,
    /// Who approved the plan, if not the person who runs it.
    pub approved_by: Option<String>,
}
