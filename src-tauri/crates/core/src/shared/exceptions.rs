//! The exception list, as a screen or a script asks for it, and the request that resolves its entries.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::terms::terms;

terms! {
    /// An exception is of one of the first two kinds. One at the same location can be of the others as well.
    SharedKind {
        SameLocation "same_location" "Same location",
        Nested "nested" "Nested location",
        Metadata "metadata" "Different metadata",
        Grants "grants" "Different grants",
        Metastore "metastore" "One metastore",
    }
}

terms! {
    /// What becomes of the tables outside the master's workspace.
    Resolution {
        View "view" "Views on the master",
        Skip "skip" "Flag and skip the duplicates",
        Copy "copy" "Copy the data",
    }
}

impl Resolution {
    /// The one to offer first for these kinds.
    pub fn suggested_for(kinds: &[SharedKind]) -> Self {
        match kinds {
            _ if kinds.contains(&SharedKind::Metastore) => Self::Skip,
            // Nested folders allow no view, and a skip only under the outer master.
            _ if kinds.contains(&SharedKind::Nested) => Self::Copy,
            _ => Self::View,
        }
    }
}

terms! {
    /// What the mappings make of one table in an exception.
    SharedRole {
        Undecided "undecided" "Undecided",
        Master "master" "Master",
        View "view" "View on the master",
        Copy "copy" "Copy",
        Skipped "skipped" "Skipped",
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct SharedQuery {
    /// Words that must all be in a location, a workspace or a table's name.
    pub search: String,
    pub kind: Option<SharedKind>,
    pub is_resolved: Option<bool>,
    /// Only those that have a table in this workspace.
    pub connection: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SharedPage {
    /// The workspaces that were compared, and those that have not been crawled.
    pub compared: Vec<String>,
    pub not_crawled: Vec<String>,
    /// Tables behind an unknown mount, which could not be compared.
    pub unlocated: u64,
    /// Whatever the query.
    pub total: u64,
    pub unresolved: u64,
    /// One for each kind, under the rest of the query.
    pub kinds: Vec<KindCount>,
    pub matches: u64,
    /// The workspaces that have a table in any match, and so could be their master.
    pub workspaces: Vec<String>,
    /// The resolution to offer first for several at once.
    pub suggested: Resolution,
    /// In order of location.
    pub exceptions: Vec<Exception>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct KindCount {
    pub kind: SharedKind,
    pub label: String,
    pub count: u64,
}

/// Tables of several workspaces in one folder, or in a folder and in one inside it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Exception {
    /// Twelve characters that stay the same as long as its locations do.
    pub id: String,
    pub url: String,
    /// The folder inside, if it is nested.
    pub inner_url: Option<String>,
    pub kinds: Vec<SharedKind>,
    pub is_resolved: bool,
    /// The resolution to offer first.
    pub suggested: Resolution,
    pub tables: Vec<SharedTable>,
    /// Side by side, those that differ first.
    pub facts: Vec<SharedFact>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SharedTable {
    /// The connection's name. For an earlier upgrade whose source this machine does not know, such as "workspace 123".
    pub workspace: String,
    /// The inventory's. Absent for such an earlier upgrade.
    pub id: Option<String>,
    pub name: String,
    pub target: String,
    pub is_upgraded: bool,
    pub role: SharedRole,
    pub role_label: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SharedFact {
    /// Such as "Location", "Column amount" or "Grants to analysts".
    pub what: String,
    /// The kind of difference that it makes. Absent if the values agree, or if their difference is none of the kinds.
    pub difference: Option<SharedKind>,
    /// One for each table: empty where it has no such thing, and absent where that is unknown.
    pub values: Vec<Option<String>>,
}

impl SharedFact {
    /// Whether its known values differ, in whatever way.
    pub fn differs(&self) -> bool {
        let mut known = self.values.iter().flatten();
        known.next().is_some_and(|first| known.any(|value| value != first))
    }

    /// One table's value, for people.
    pub fn shown(&self, table: usize) -> &str {
        match self.values.get(table).and_then(Option::as_deref) {
            None => "(unknown)",
            Some("") => "(none)",
            Some(value) => value,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "by", rename_all = "snake_case")]
pub enum SharedSelection {
    Ids {
        ids: Vec<String>,
    },
    /// Every match, apart from some.
    Query {
        query: SharedQuery,
        except: Vec<String>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ResolveRequest {
    pub selection: SharedSelection,
    /// Absent to take an earlier choice back.
    pub resolution: Option<Resolution>,
    /// The workspace whose table is the master. It may be left out where one is upgraded or chosen already.
    pub master: Option<String>,
    /// Changes nothing, and only says what would be done.
    pub dry_run: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ResolveOutcome {
    /// One for each selected exception.
    pub exceptions: Vec<Resolved>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Resolved {
    pub id: String,
    pub url: String,
    /// A sentence for each row of a mapping that changes. None if it already is as asked.
    pub changes: Vec<String>,
    /// What follows from the choice, such as writes that a view cannot take.
    pub warnings: Vec<String>,
    /// Why it stays as it is.
    pub problem: Option<crate::Problem>,
}
