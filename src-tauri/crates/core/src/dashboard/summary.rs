//! Adds workspaces up to a dashboard.

use std::cmp::Reverse;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use foldhash::HashMap;

use super::next_steps::next_steps;
use super::obstacles::obstacles;
use super::timeline::timeline;
use super::{
    Amount, Breakdown, Census, ConversionCount, ConversionKind, Dashboard, Dimension, GrantCount, GrantFate,
    Moment, SharedCount, Slice, Tally, WorkspaceProgress,
};
use crate::inspect::HealthTally;
use crate::inventory::CrawlState;

/// One workspace, with what the store knows of it.
pub struct Part {
    pub connection: String,
    pub group: Option<String>,
    pub has_catalog: bool,
    pub crawl: Option<(CrawlState, DateTime<Utc>)>,
    pub census: Arc<Census>,
    /// Oldest first.
    pub moments: Vec<Moment>,
    pub conversions: Vec<ConversionKind>,
    pub is_running: bool,
    /// Whether an operation on its catalogs waits to be resumed or undone.
    pub is_interrupted: bool,
}

pub fn summarise(title: String, parts: &[Part], shared: SharedCount, now: DateTime<Utc>) -> Dashboard {
    let workspaces: Vec<_> = parts.iter().map(workspace).collect();
    let mut progress = Tally::default();
    workspaces.iter().for_each(|workspace| progress.add(&workspace.progress));
    let (all, objects) = (
        || parts.iter().flat_map(|part| part.census.all()),
        || parts.iter().flat_map(|part| part.census.objects()),
    );
    let copies = |is_copied: bool| {
        let mut amount = Amount::default();
        objects()
            .filter(|one| one.entry.is_copied() == Some(is_copied))
            .for_each(|one| amount.add(one.entry.amount()));
        amount
    };
    let grants = |fate: &GrantFate| {
        let counts =
            all().map(|one| u64::from(one.entry.grants[*fate as usize])).filter(|grants| *grants > 0);
        let (grants, securables) =
            counts.fold((0, 0), |(grants, securables), own| (grants + own, securables + 1));
        GrantCount { fate: *fate, label: fate.label().into(), grants, securables }
    };
    let mut dashboard = Dashboard {
        title,
        made_at: now,
        is_live: parts
            .iter()
            .any(|part| part.is_running || part.crawl.is_some_and(|(state, _)| state == CrawlState::Running)),
        workspaces,
        progress,
        next_steps: Vec::new(),
        obstacles: obstacles(parts),
        breakdowns: Dimension::BREAKDOWNS.into_iter().map(|dimension| breakdown(parts, dimension)).collect(),
        timeline: timeline(parts, progress, now),
        left_to_copy: copies(false),
        copied: copies(true),
        drifted: objects().filter(|one| one.entry.has_drifted).count() as u64,
        lacking_access: objects().filter(|one| one.entry.lacks_access).count() as u64,
        grants: GrantFate::ALL.iter().map(grants).collect(),
        unknown_grants: all().filter(|one| one.has_unknown_grants()).count() as u64,
        conversions: conversions(parts),
        shared,
        health: HealthTally::default(),
    };
    dashboard.next_steps = next_steps(&dashboard, parts);
    dashboard
}

impl Census {
    pub fn progress(&self) -> Tally {
        let mut progress = Tally::default();
        self.objects().for_each(|one| progress.count(one.entry.stage, one.entry.amount()));
        progress
    }
}

fn workspace(part: &Part) -> WorkspaceProgress {
    let (crawl_state, crawled_at) = part.crawl.unzip();
    WorkspaceProgress {
        connection: part.connection.clone(),
        group: part.group.clone(),
        has_catalog: part.has_catalog,
        crawl_state,
        crawled_at,
        progress: part.census.progress(),
    }
}

fn breakdown(parts: &[Part], dimension: Dimension) -> Breakdown {
    let mut tallies = HashMap::<&str, Tally>::default();
    for one in parts.iter().flat_map(|part| part.census.objects()) {
        if let Some(key) = one.key(dimension) {
            tallies.entry(key).or_default().count(one.entry.stage, one.entry.amount());
        }
    }
    let mut tallies = Vec::from_iter(tallies);
    tallies.sort_by_key(|(key, progress)| (Reverse(progress.total.objects), *key));
    let slice =
        |(key, progress): (&str, Tally)| Slice { key: key.into(), label: dimension.label_of(key), progress };
    Breakdown { dimension, label: dimension.label().into(), slices: tallies.into_iter().map(slice).collect() }
}

fn conversions(parts: &[Part]) -> Vec<ConversionCount> {
    let mut counts = Vec::<ConversionCount>::new();
    for kind in parts.iter().flat_map(|part| &part.conversions) {
        match counts.iter_mut().find(|count| count.kind == *kind) {
            Some(count) => count.conversions += 1,
            None => counts.push(ConversionCount { kind: *kind, conversions: 1 }),
        }
    }
    counts.sort_by_key(|count| Reverse(count.conversions));
    counts
}
