//! The one value that review, dry run, saved plan, journal and history all show.

use chrono::{DateTime, Utc};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::inspect::MaintenanceFacts;
use crate::upgrade::UpgradeFacts;
use crate::{Backup, ErrorCode, Impact, Outcome, Problem, Strategy, TableFormat};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum OperationKind {
    Convert,
    Undo,
    Cleanup,
    /// Applies the grants, tags, constraints or owner that a copy could not take over.
    Retry,
    Upgrade,
    /// Compares upgraded objects with their sources, and changes nothing.
    Verify,
    Revert,
    Move,
    Alias,
    /// Compacts or vacuums a table, or sets its retention.
    Maintain,
    /// Enters a table in a catalog.
    Register,
}

impl OperationKind {
    /// How a task of this kind ends when all its steps are done.
    pub fn success(self) -> Outcome {
        match self {
            Self::Convert => Outcome::Converted,
            Self::Undo => Outcome::Restored,
            Self::Cleanup => Outcome::Cleaned,
            Self::Retry => Outcome::Retried,
            Self::Upgrade => Outcome::Upgraded,
            Self::Verify => Outcome::Verified,
            Self::Revert => Outcome::Reverted,
            Self::Move => Outcome::Moved,
            Self::Alias => Outcome::Aliased,
            Self::Maintain => Outcome::Maintained,
            Self::Register => Outcome::Registered,
        }
    }

    /// Whether a run that fails is turned back, and one that ends can be undone.
    pub fn is_undoable(self) -> bool {
        matches!(self, Self::Convert | Self::Upgrade | Self::Move | Self::Alias | Self::Register)
    }

    /// Whether it works on a catalog's objects, and not on one table's format.
    pub fn is_of_catalogs(self) -> bool {
        !matches!(
            self,
            Self::Convert | Self::Undo | Self::Cleanup | Self::Retry | Self::Maintain | Self::Register
        )
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Plan {
    pub kind: OperationKind,
    pub created_at: DateTime<Utc>,
    pub created_by: String,
    pub tasks: Vec<Task>,
    /// What concerns no one task, in whole sentences.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub remarks: Vec<String>,
}

impl Plan {
    /// Whether it only brings converted tables up to date.
    pub fn is_refresh(&self) -> bool {
        self.ready_tasks().next().is_some() && self.ready_tasks().all(Task::is_refresh)
    }

    pub fn ready_tasks(&self) -> impl Iterator<Item = &Task> {
        self.tasks.iter().filter(|task| task.is_ready())
    }
}

/// Everything that will be done to one object.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Task {
    /// The object's full name; for a table in a folder, its absolute path.
    pub fqn: String,
    /// A short name to show.
    pub name: String,
    /// Absent for a table in a folder.
    pub site: Option<Site>,
    pub source_format: Option<TableFormat>,
    pub destination_format: Option<TableFormat>,
    pub strategy: Option<Strategy>,
    pub verdict: Verdict,
    pub impact: Option<Impact>,
    pub findings: Vec<Finding>,
    /// Present for a refused task too, when the user can lift the refusal by accepting a loss.
    pub steps: Vec<Step>,
    /// How to undo the task, or why that is impossible.
    pub way_back: String,
    /// What a conversion leaves for its undo; absent if it has none to give up.
    pub backup: Option<Backup>,
    /// Whether the task deletes something for good.
    pub destructive: bool,
    /// The location under which data files are moved or deleted, which would break another table that reads them.
    pub disturbs: Option<String>,
    /// Folders outside the table that hold some of its files.
    pub borrows_from: Vec<String>,
    /// The ids of the runs that this task undoes or cleans up.
    pub acts_on: Vec<String>,
    /// The state that the plan assumed.
    pub assumes: Option<Versioned>,
    /// The positions of earlier tasks that must succeed first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub waits_for: Vec<usize>,
    /// Present in an operation that [`OperationKind::is_of_catalogs`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub upgrade: Option<Box<UpgradeFacts>>,
    /// Present in [`OperationKind::Maintain`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub maintenance: Option<Box<MaintenanceFacts>>,
    /// The entry on a catalog server that it switches or creates.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub entry: Option<Box<crate::CatalogName>>,
    /// Whether the run that it undoes was a refresh.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<_>", optional)]
    pub undoes_refresh: bool,
}

/// The workspace that a task runs in. Another machine finds its own connection by the host.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Site {
    pub connection: String,
    pub host: String,
    pub workspace_id: Option<String>,
    /// Overrides the connection's warehouse.
    pub warehouse_id: Option<String>,
    /// What a Hive Metastore or Glue is upgraded into, unless that is its default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub target: Option<String>,
}

impl Site {
    /// Tells this workspace from every other.
    pub fn workspace(&self) -> String {
        self.workspace_id.as_ref().map_or_else(|| self.host.clone(), |id| format!("{}?o={id}", self.host))
    }
}

impl Task {
    /// A task that has no steps yet.
    pub fn new(fqn: impl Into<String>) -> Self {
        let fqn = fqn.into();
        let name = fqn.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(&fqn).to_owned();
        Self {
            fqn,
            name,
            site: None,
            source_format: None,
            destination_format: None,
            strategy: None,
            verdict: Verdict::Ready,
            impact: None,
            findings: Vec::new(),
            steps: Vec::new(),
            way_back: String::new(),
            backup: None,
            destructive: false,
            disturbs: None,
            borrows_from: Vec::new(),
            acts_on: Vec::new(),
            assumes: None,
            waits_for: Vec::new(),
            upgrade: None,
            maintenance: None,
            entry: None,
            undoes_refresh: false,
        }
    }

    /// Whether it is about an external location, a catalog or a schema, which totals count apart from objects.
    pub fn is_of_container(&self) -> bool {
        self.upgrade.as_ref().is_some_and(|facts| facts.kind.is_container())
    }

    pub fn is_ready(&self) -> bool {
        self.verdict == Verdict::Ready
    }

    pub fn is_refresh(&self) -> bool {
        self.impact.as_ref().is_some_and(|impact| impact.is_refresh)
    }

    pub fn findings_of(&self, kind: FindingKind) -> impl Iterator<Item = &str> {
        self.findings
            .iter()
            .filter(move |finding| finding.kind == kind)
            .map(|finding| finding.message.as_str())
    }

    /// Refuses a task that would lose a rule or layout, unless the user accepted that.
    pub fn refuse_losses(&mut self, accepted: bool) {
        let losses: Vec<&str> = self.findings_of(FindingKind::Loss).collect();
        if self.is_ready() && !accepted && !losses.is_empty() {
            self.verdict = Verdict::Refused {
                problem: Problem::new(
                    ErrorCode::LossNotAccepted,
                    losses.join(" "),
                    "No value would change. To convert anyway, accept the loss (--accept-loss).",
                ),
            };
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Verdict {
    Ready,
    /// There is nothing to do.
    Already {
        reason: String,
    },
    Refused {
        problem: Problem,
    },
    /// The object could not be read.
    Failed {
        problem: Problem,
    },
}

impl From<Problem> for Verdict {
    fn from(problem: Problem) -> Self {
        // A late write fails a run, but in planning nothing has been tried yet.
        if problem.is_refusal() || problem.code == ErrorCode::LateWrite {
            Self::Refused { problem }
        } else {
            Self::Failed { problem }
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Finding {
    pub kind: FindingKind,
    /// Whole sentences.
    pub message: String,
}

impl Finding {
    pub fn loss(message: impl Into<String>) -> Self {
        Self { kind: FindingKind::Loss, message: message.into() }
    }

    pub fn readers(message: impl Into<String>) -> Self {
        Self { kind: FindingKind::Readers, message: message.into() }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { kind: FindingKind::Warning, message: message.into() }
    }

    pub fn note(message: impl Into<String>) -> Self {
        Self { kind: FindingKind::Note, message: message.into() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    /// A rule or layout that the result lacks. The user must accept it.
    Loss,
    /// Which readers and writers stop working.
    Readers,
    Warning,
    Note,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Step {
    pub label: String,
    pub sql: Option<String>,
    pub action: Versioned,
}

/// A value that only the engine that made it reads.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Versioned {
    pub version: u32,
    #[ts(type = "unknown")]
    pub body: serde_json::Value,
}

impl Versioned {
    pub fn encode(version: u32, body: &impl Serialize) -> Result<Self, Problem> {
        let body = serde_json::to_value(body).map_err(|error| Problem::internal(error.to_string()))?;
        Ok(Self { version, body })
    }

    /// Holds the value as JSON text with no spare capacity, which takes a tenth of a tree's memory in a plan of 100,000 tasks.
    pub fn encode_text(version: u32, body: &impl Serialize) -> Result<Self, Problem> {
        let text = serde_json::to_string(body).map_err(|error| Problem::internal(error.to_string()))?;
        Ok(Self { version, body: text.as_str().into() })
    }

    pub fn decode<T: DeserializeOwned>(&self, newest_known: u32) -> Result<T, Problem> {
        self.read(newest_known, || T::deserialize(&self.body))
    }

    pub fn decode_text<T: DeserializeOwned>(&self, newest_known: u32) -> Result<T, Problem> {
        self.read(newest_known, || serde_json::from_str(self.body.as_str().unwrap_or_default()))
    }

    fn read<T>(
        &self,
        newest_known: u32,
        parse: impl FnOnce() -> serde_json::Result<T>,
    ) -> Result<T, Problem> {
        let unreadable = |cause: String| {
            Problem::new(
                ErrorCode::Unsupported,
                format!("This version of Lakeshift cannot run the plan: {cause}"),
                "Update Lakeshift, or plan again with this version.",
            )
        };
        if self.version > newest_known {
            return Err(unreadable(format!("it holds a version {} action", self.version)));
        }
        parse().map_err(|error| unreadable(error.to_string()))
    }
}
