//! What the engine puts into plans. Saved plans and journals hold these, so their spelling is a file format.

use lakeshift_core::{ConvertOptions, Problem, Step, TableFormat, Task, Versioned};
use serde::{Deserialize, Serialize};

use crate::switch::{Named, Switch};
use crate::twins::KnownCatalog;

const VERSION: u32 = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Check,
    Rewrite,
    Stage,
    Publish,
    Verify,
    Retire,
    /// Updates the entries of a local catalog.
    Register,
    Finish,
    /// Replaces the entry in a catalog on a server. In a conversion it also finishes.
    Switch,
    Restore,
    /// Deletes a run's record with everything that it staged or parked.
    Discard,
}

impl Action {
    pub fn of(step: &Step) -> Result<Self, Problem> {
        step.action.decode(VERSION)
    }

    pub fn step(self, label: impl Into<String>) -> Result<Step, Problem> {
        Ok(Step { label: label.into(), sql: None, action: Versioned::encode(VERSION, &self)? })
    }

    pub fn misplaced(self) -> Problem {
        Problem::internal(format!("The step {self:?} does not belong in this kind of task"))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "task", rename_all = "snake_case")]
pub enum Assumed {
    Conversion(AssumedSource),
    Undo(AssumedRun),
    Cleanup { run_id: String },
    Registration(crate::register::Registering),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AssumedSource {
    pub to: TableFormat,
    pub options: ConvertOptions,
    pub fingerprint: String,
    /// False in the plans of releases that always rewrote what [`ConvertOptions::basic`] does.
    #[serde(default)]
    pub knows_features: bool,
    /// See [`crate::twins::Twins::catalog`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub catalog: Option<KnownCatalog>,
    /// The entry on a server that follows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub switch: Option<Box<Switch>>,
    /// The entry that says what the source is, with its digest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub declared_by: Option<(Named, String)>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AssumedRun {
    pub run_id: String,
    /// False if the run was killed before it wrote anything.
    pub has_record: bool,
    /// How to read the old table again.
    pub options: ConvertOptions,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub catalog: Option<KnownCatalog>,
    /// The entry on a server that the conversion switched.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<Named>,
}

impl Assumed {
    /// The entry on a server that the task writes.
    pub fn entry(&self) -> Option<&Named> {
        match self {
            Self::Conversion(assumed) => assumed.switch.as_ref().map(|switch| &switch.named),
            Self::Undo(assumed) => assumed.entry.as_ref(),
            Self::Registration(registering) => Some(registering.named()),
            Self::Cleanup { .. } => None,
        }
    }

    pub fn of(task: &Task) -> Result<Self, Problem> {
        let assumes = task.assumes.as_ref();
        assumes
            .ok_or_else(|| Problem::internal(format!("The task for {} assumes nothing", task.fqn)))?
            .decode(VERSION)
    }

    pub fn encode(&self) -> Result<Option<Versioned>, Problem> {
        Versioned::encode(VERSION, self).map(Some)
    }
}
