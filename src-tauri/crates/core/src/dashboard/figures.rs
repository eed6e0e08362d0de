//! The dashboard's figures. Each can be opened as rows, by the [`super::ObjectFilter`] that its comment names.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Dimension, GrantFate, ObjectFilter, Place, Stage};
use crate::inspect::HealthTally;
use crate::inventory::{CrawlState, ObjectKind};
use crate::{Strategy, TableFormat};

/// Objects are tables, views, functions and clusters.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Dashboard {
    /// The name of the workspace or the group, or "All workspaces".
    pub title: String,
    pub made_at: DateTime<Utc>,
    /// Whether a crawl or a run is at work, in any process, so that the figures are moving.
    pub is_live: bool,
    pub workspaces: Vec<WorkspaceProgress>,
    /// Filter by `stages`.
    pub progress: Tally,
    /// The most pressing first.
    pub next_steps: Vec<NextStep>,
    /// Those that hold back the most first.
    pub obstacles: Vec<Obstacle>,
    /// One for each of [`Dimension::BREAKDOWNS`].
    pub breakdowns: Vec<Breakdown>,
    /// Oldest first. The last is the present.
    pub timeline: Vec<Moment>,
    /// The tables whose route copies data: `copy` is `left` or `done`.
    pub left_to_copy: Amount,
    pub copied: Amount,
    /// Among the upgraded: `flag` is `drifted` or `lacking`.
    pub drifted: u64,
    pub lacking_access: u64,
    /// One for each fate.
    pub grants: Vec<GrantCount>,
    /// The schemas and objects whose grants have not been read: `flag` is `unknown_grants`.
    pub unknown_grants: u64,
    /// Those that stand: an undone conversion is not counted. The most frequent first.
    pub conversions: Vec<ConversionCount>,
    /// The folders that these workspaces share with each other or with any other.
    pub shared: SharedCount,
    /// Of the tables that have been scanned or inspected, as they were then.
    #[serde(default)]
    pub health: HealthTally,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Amount {
    pub objects: u64,
    /// Of the tables among them whose size is known, and how many have none: `flag` is `unknown_size`.
    pub bytes: u64,
    pub unknown_sizes: u64,
}

/// The last six are the [`Stage`]s, which add up to `total`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Tally {
    pub total: Amount,
    /// The verified and the unverified.
    pub upgraded: Amount,
    pub verified: Amount,
    pub unverified: Amount,
    pub pending: Amount,
    pub blocked: Amount,
    pub failed: Amount,
    pub skipped: Amount,
}

/// Filter by `workspace`, with its connection.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct WorkspaceProgress {
    pub connection: String,
    pub group: Option<String>,
    /// False for a folder of tables, which has only conversions.
    pub has_catalog: bool,
    /// Both are absent before the first crawl. The time is its end, or its start while it has none.
    pub crawl_state: Option<CrawlState>,
    pub crawled_at: Option<DateTime<Utc>>,
    pub progress: Tally,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct NextStep {
    /// Such as "Upgrade 71 pending objects".
    pub title: String,
    pub detail: String,
    pub place: Place,
    /// The workspace in which to take it first.
    pub connection: Option<String>,
    /// The objects that it concerns, if it concerns some.
    pub filter: Option<ObjectFilter>,
}

/// A cause of failures or blockers. Filter by `cause` for all that it holds back, or by `own_cause` or `inherited_cause`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Obstacle {
    /// `blocked:` and a [`crate::assessment::BlockerCause`], or `failed:` and a [`crate::ErrorCode`].
    pub cause: String,
    pub label: String,
    pub is_failure: bool,
    /// `objects` have the cause themselves, and `dependants` use one of those, directly or not.
    pub holds_back: Amount,
    pub objects: u64,
    pub dependants: u64,
    /// One of its objects, and what is said of it.
    pub example: String,
    /// The most frequent among its objects.
    pub remedy: String,
    pub place: Place,
    /// The workspace in which it holds back the most.
    pub connection: String,
}

/// Filter by its dimension, with a slice's key.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Breakdown {
    pub dimension: Dimension,
    pub label: String,
    /// The most objects first. Formats and storage count only tables.
    pub slices: Vec<Slice>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Slice {
    /// Empty for the objects that have no value.
    pub key: String,
    pub label: String,
    pub progress: Tally,
}

/// How things stood after a crawl or a run. Filter by `at` and `stages`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Moment {
    pub at: DateTime<Utc>,
    /// Such as "Crawl", "Upgrade" or "Now".
    pub event: String,
    pub progress: Tally,
}

/// Hive's grants on schemas and objects, without ownership. Filter by `grants`, with the fate.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct GrantCount {
    pub fate: GrantFate,
    pub label: String,
    pub grants: u64,
    /// The schemas and objects that they are on.
    pub securables: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ConversionKind {
    pub from: TableFormat,
    pub to: TableFormat,
    pub strategy: Strategy,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ConversionCount {
    pub kind: ConversionKind,
    pub conversions: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SharedCount {
    pub total: u64,
    pub unresolved: u64,
}

impl Amount {
    pub(super) fn of_one(kind: ObjectKind, bytes: Option<u64>) -> Self {
        Self {
            objects: 1,
            bytes: bytes.unwrap_or(0),
            unknown_sizes: u64::from(kind == ObjectKind::Table && bytes.is_none()),
        }
    }

    pub(super) fn add(&mut self, other: Self) {
        self.objects += other.objects;
        self.bytes = self.bytes.saturating_add(other.bytes);
        self.unknown_sizes += other.unknown_sizes;
    }
}

impl Tally {
    pub fn of(&self, stage: Stage) -> Amount {
        let mut copy = *self;
        *copy.part(stage)
    }

    pub(super) fn count(&mut self, stage: Stage, amount: Amount) {
        self.total.add(amount);
        self.part(stage).add(amount);
        if stage.is_upgraded() {
            self.upgraded.add(amount);
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        Stage::ALL.iter().for_each(|stage| self.count(*stage, other.of(*stage)));
    }

    fn part(&mut self, stage: Stage) -> &mut Amount {
        match stage {
            Stage::Verified => &mut self.verified,
            Stage::Unverified => &mut self.unverified,
            Stage::Pending => &mut self.pending,
            Stage::Blocked => &mut self.blocked,
            Stage::Failed => &mut self.failed,
            Stage::Skipped => &mut self.skipped,
        }
    }
}
