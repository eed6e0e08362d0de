//! How far an estate's upgrade has come.

use super::{NotDelta, UpgradeState, UpgradeStatus};
use crate::TableFormat;
use crate::assessment::Assessment;
use crate::dashboard::Stage;
use crate::inventory::ObjectKind;

/// `is_converted` says whether a table, by its name in Unity Catalog or its URL, has been converted since the crawl.
pub fn status(assessment: &Assessment, is_converted: &dyn Fn(&str) -> bool) -> UpgradeStatus {
    let (inventory, mut status) = (&assessment.inventory, UpgradeStatus::default());
    let blank = UpgradeState::default();
    for (item, verdict) in inventory.items.iter().zip(&assessment.verdicts) {
        if item.outline.kind == ObjectKind::Schema || item.is_removed() {
            continue;
        }
        let record = inventory.record(&item.outline);
        let (state, objects) = (record.map_or(&blank, |record| &record.state), &mut status.objects);
        objects.total += 1;
        *match Stage::of(verdict.status, state) {
            Stage::Verified | Stage::Unverified => &mut objects.upgraded,
            Stage::Failed => &mut objects.failed,
            Stage::Pending => &mut objects.pending,
            Stage::Blocked => &mut objects.blocked,
            Stage::Skipped => &mut objects.skipped,
        } += 1;
        let Some(target) = &verdict.upgraded_to else { continue };
        status.add(state);
        if record.and_then(|record| record.route).unwrap_or(verdict.route).shares_files() {
            let format = record.and_then(|record| record.format.as_ref()).or(item.outline.format.as_ref());
            // A catalog server's table and its target do not follow each other through a conversion.
            let can_convert = !assessment.inventory.surroundings.needs_no_locations;
            let is_left = |table: &NotDelta| {
                !item.outline.is_delta()
                    && !is_converted(&table.table)
                    && !item.url().is_some_and(is_converted)
            };
            status.not_delta.extend(
                format.map(|format| not_delta(target.to_string(), format, can_convert)).filter(is_left),
            );
        }
    }
    // An upgrade outlives its source.
    for (source, _) in inventory.all_retired() {
        if let Some(record) = inventory.retired_record(source) {
            status.objects.total += 1;
            status.objects.upgraded += 1;
            status.add(&record.state);
        }
    }
    status
}

impl UpgradeStatus {
    /// Adds another workspace's.
    pub fn include(&mut self, other: Self) {
        let (own, theirs) = (&mut self.objects, other.objects);
        own.total += theirs.total;
        own.upgraded += theirs.upgraded;
        own.failed += theirs.failed;
        own.blocked += theirs.blocked;
        own.skipped += theirs.skipped;
        own.pending += theirs.pending;
        self.verified += other.verified;
        self.drifted += other.drifted;
        self.lacking_access += other.lacking_access;
        self.not_delta.extend(other.not_delta);
    }

    fn add(&mut self, state: &UpgradeState) {
        self.verified += u64::from(state.verified_at.is_some());
        self.drifted += u64::from(state.drift.is_some());
        self.lacking_access += u64::from(!state.lacks.is_empty());
    }
}

fn not_delta(table: String, format: &str, can_convert: bool) -> NotDelta {
    NotDelta {
        table,
        format: format.into(),
        converts_from: (can_convert && format == "PARQUET").then_some(TableFormat::Parquet),
    }
}
