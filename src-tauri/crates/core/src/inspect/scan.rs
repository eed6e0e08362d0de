//! The health of many tables, ranked.

use std::cmp::Reverse;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{HealthFinding, HealthKind, Inspection, Severity};
use crate::{Problem, TableFormat};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ScanRequest {
    pub connection: Option<String>,
    /// A folder, a bucket's URL, a schema, or on Databricks a catalog. The whole connection if absent.
    pub place: Option<String>,
    /// Checks only these, if there are any.
    pub tables: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct TableHealth {
    pub fqn: String,
    pub name: String,
    /// The Databricks connection that read it; absent for a table in a folder.
    pub connection: Option<String>,
    pub format: Option<TableFormat>,
    pub files: Option<u64>,
    pub bytes: Option<u64>,
    /// The gravest first.
    pub findings: Vec<HealthFinding>,
    /// What could not be checked.
    pub gaps: Vec<String>,
    /// Why it could not be read, which leaves its health unknown.
    pub problem: Option<Problem>,
    pub checked_at: DateTime<Utc>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct HealthScan {
    /// Those in danger, the unreadable, those with warnings, then the healthy. Among equals, the most files first.
    pub tables: Vec<TableHealth>,
    pub tally: HealthTally,
    /// The tables that a cancelled scan did not reach.
    pub not_reached: u64,
}

/// The last four add up to `checked`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct HealthTally {
    /// The kinds that were found, the gravest first.
    pub findings: Vec<HealthCount>,
    /// When the table that was checked longest ago was checked.
    pub oldest_check: Option<DateTime<Utc>>,
    pub checked: u64,
    pub in_danger: u64,
    pub with_warnings: u64,
    pub unreadable: u64,
    pub healthy: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct HealthCount {
    pub kind: HealthKind,
    pub label: String,
    pub severity: Severity,
    pub tables: u64,
}

impl TableHealth {
    pub fn unreadable(fqn: String, name: String, problem: Problem) -> Self {
        Self {
            fqn,
            name,
            connection: None,
            format: None,
            files: None,
            bytes: None,
            findings: Vec::new(),
            gaps: Vec::new(),
            problem: Some(problem),
            checked_at: Utc::now(),
        }
    }

    pub fn severity(&self) -> Option<Severity> {
        self.findings.iter().map(|finding| finding.severity).min()
    }

    fn tier(&self) -> usize {
        match (self.severity(), &self.problem) {
            (Some(Severity::Danger), _) => 0,
            (_, Some(_)) => 1,
            (Some(Severity::Warning), None) => 2,
            (None, None) => 3,
        }
    }
}

impl From<&Inspection> for TableHealth {
    fn from(inspection: &Inspection) -> Self {
        Self {
            fqn: inspection.fqn.clone(),
            name: inspection.name.clone(),
            connection: inspection.connection.clone(),
            format: Some(inspection.format),
            files: inspection.state.files,
            bytes: inspection.state.bytes,
            findings: inspection.health.clone(),
            gaps: inspection.gaps.clone(),
            problem: None,
            checked_at: inspection.inspected_at,
        }
    }
}

impl HealthScan {
    pub fn ranking(mut tables: Vec<TableHealth>) -> Self {
        tables.sort_by_cached_key(|table| {
            let danger = table.findings.first().map(|finding| finding.kind).filter(|_| table.tier() == 0);
            (table.tier(), danger, Reverse((table.findings.len(), table.files)), table.name.clone())
        });
        let in_tier = |tier| tables.iter().filter(|table| table.tier() == tier).count() as u64;
        let count = |kind: &HealthKind| {
            let has = |table: &&TableHealth| table.findings.iter().any(|finding| finding.kind == *kind);
            let tables = tables.iter().filter(has).count() as u64;
            HealthCount { kind: *kind, label: kind.label().into(), severity: kind.severity(), tables }
        };
        let tally = HealthTally {
            findings: HealthKind::ALL.iter().map(count).filter(|count| count.tables > 0).collect(),
            oldest_check: tables.iter().map(|table| table.checked_at).min(),
            checked: tables.len() as u64,
            in_danger: in_tier(0),
            unreadable: in_tier(1),
            with_warnings: in_tier(2),
            healthy: in_tier(3),
        };
        Self { tables, tally, not_reached: 0 }
    }
}
