//! The words of the dashboard.

use crate::assessment::{Facet, Readiness};
use crate::terms::terms;
use crate::upgrade::UpgradeState;

terms! {
    /// Every object is at exactly one.
    Stage {
        Verified "verified" "Verified",
        Unverified "unverified" "Upgraded, not verified",
        Pending "pending" "Pending",
        Blocked "blocked" "Blocked",
        Failed "failed" "Failed",
        Skipped "skipped" "Skipped",
    }
}

terms! {
    /// What objects are counted and filtered by.
    Dimension {
        Workspace "workspace" "Workspace",
        Schema "schema" "Schema",
        Owner "owner" "Owner",
        Kind "kind" "Object type",
        Format "format" "Format",
        Storage "storage" "Storage",
        Route "route" "Route",
        Cause "cause" "Held back by",
        OwnCause "own_cause" "Cause",
        InheritedCause "inherited_cause" "Waits behind",
        Copy "copy" "Copy",
        Flag "flag" "Only",
        Grants "grants" "Grants",
    }
}

terms! {
    /// What became of one of Hive's grants.
    GrantFate {
        Carried "carried" "Carried over",
        Waiting "waiting" "Waiting for the upgrade",
        Missing "missing" "Not applied",
        NoEquivalent "no_equivalent" "No equivalent",
        Skipped "skipped" "On skipped objects",
        Untracked "untracked" "Upgraded elsewhere",
    }
}

terms! {
    /// The screen on which something is done. Its label is the button's.
    Place {
        Inventory "inventory" "Open inventory",
        Mapping "mapping" "Open mapping",
        Locations "locations" "Open locations",
        Upgrade "upgrade" "Open upgrade",
        Shared "shared" "Open shared tables",
        History "history" "Open history",
        Connections "connections" "Open connections",
        Health "health" "Open health",
    }
}

impl Stage {
    pub(crate) fn of(status: Readiness, state: &UpgradeState) -> Self {
        match status {
            Readiness::Upgraded if state.verified_at.is_some() => Self::Verified,
            Readiness::Upgraded => Self::Unverified,
            Readiness::Ready if state.has_failed() => Self::Failed,
            Readiness::Ready if state.failure.is_none() => Self::Pending,
            Readiness::Ready | Readiness::Blocked => Self::Blocked,
            Readiness::Skipped | Readiness::Unmapped | Readiness::Removed => Self::Skipped,
        }
    }

    pub fn is_upgraded(self) -> bool {
        matches!(self, Self::Verified | Self::Unverified)
    }

    /// Whether it is still to be upgraded.
    pub(super) fn is_open(self) -> bool {
        !self.is_upgraded() && self != Self::Skipped
    }
}

impl Dimension {
    pub const BREAKDOWNS: [Self; 6] =
        [Self::Schema, Self::Owner, Self::Kind, Self::Format, Self::Storage, Self::Route];

    pub(super) fn label_of(self, key: &str) -> String {
        let known = match self {
            Self::Schema => vec![("", "No schema")],
            Self::Owner | Self::Format => vec![("", "Unknown")],
            Self::Kind => Facet::Kind.fixed_values(),
            Self::Storage => [Facet::Storage.fixed_values(), vec![("", "No location")]].concat(),
            Self::Route => Facet::Route.fixed_values(),
            Self::Copy => vec![("left", "Still to copy"), ("done", "Copied")],
            Self::Flag => vec![
                ("drifted", "Drifted"),
                ("lacking", "Lacks a grant, owner or marker"),
                ("unknown_grants", "Grants unknown"),
                ("unknown_size", "Size unknown"),
            ],
            Self::Grants => GrantFate::ALL.iter().map(|fate| (fate.key(), fate.label())).collect(),
            Self::Workspace | Self::Cause | Self::OwnCause | Self::InheritedCause => Vec::new(),
        };
        known.into_iter().find(|(known, _)| *known == key).map_or(key, |(_, label)| label).into()
    }
}
