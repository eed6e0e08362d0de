//! Which sources share a target.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::Placement;
use crate::inventory::Source;

#[derive(Debug, Clone, Default)]
pub struct Duplicates {
    /// By the hash of their target.
    sources: HashMap<u64, Vec<Source>>,
    is_crawled: bool,
}

impl Duplicates {
    pub fn among(placements: &[Placement]) -> Self {
        let mut all = Self {
            is_crawled: placements.iter().any(|placement| placement.item.is_some()),
            ..Self::default()
        };
        all.sources.reserve(placements.len());
        placements.iter().for_each(|placement| drop(all.insert(placement)));
        all
    }

    /// Gives the source that was alone at the target until now.
    pub(super) fn insert(&mut self, placement: &Placement) -> Option<Source> {
        let sources = self.sources.entry(self.key(placement)?).or_insert_with(|| Vec::with_capacity(1));
        sources.push(placement.source.clone());
        (sources.len() == 2).then(|| sources[0].clone())
    }

    /// Gives the source that is alone at the target from now on.
    pub(super) fn remove(&mut self, placement: &Placement) -> Option<Source> {
        let sources = self.sources.get_mut(&self.key(placement)?)?;
        sources.remove(sources.iter().position(|source| source == placement.source)?);
        (sources.len() == 1).then(|| sources[0].clone())
    }

    pub(super) fn rival(&self, placement: &Placement) -> Option<&Source> {
        let sources = self.sources.get(&self.key(placement)?).filter(|sources| sources.len() > 1)?;
        sources.iter().find(|source| *source != placement.source)
    }

    /// A row for a table that is gone takes nothing. Before a crawl, every row counts.
    fn key(&self, placement: &Placement) -> Option<u64> {
        let exists = placement.item.is_some() || (!self.is_crawled && placement.rule.is_some());
        let competes = exists && !placement.source.is_schema() && placement.is_active();
        competes
            .then(|| FixedState::default().hash_one((placement.catalog, placement.schema, placement.table)))
    }
}
