//! Recognises workspaces that use one external metastore, and so see the very same entries.
//!
//! A workspace does not tell its metastore's address. But a metastore stamps each entry with the second of its last change.

use foldhash::{HashMap, HashSet};

use super::ExceptionList;
use super::overlaps::{Member, Overlap};

const STAMP: &str = "transient_lastDdlTime";
/// One equal stamp can be chance.
const LEAST_EQUAL: u64 = 2;

impl ExceptionList {
    /// Most of the stamps suffice, since a table can change between two crawls.
    pub(super) fn find_joined(&self) -> HashSet<(usize, usize)> {
        let stamp = |table: &Member| self.definition(table)?.properties.get(STAMP);
        let mut tallies = HashMap::<_, (u64, u64)>::default();
        for (one, other) in self.sharing.overlaps.iter().flat_map(|overlap| self.namesakes(overlap)) {
            if let Some((ours, theirs)) = stamp(one).zip(stamp(other)) {
                let (equal, unequal) = tallies.entry((one.workspace, other.workspace)).or_default();
                *(if ours == theirs { equal } else { unequal }) += 1;
            }
        }
        let joined =
            tallies.into_iter().filter(|(_, (equal, unequal))| *equal >= LEAST_EQUAL && equal > unequal);
        joined.map(|(pair, _)| pair).collect()
    }

    pub(super) fn has_one_entry(&self, overlap: &Overlap) -> bool {
        self.namesakes(overlap).any(|(one, other)| self.joined.contains(&(one.workspace, other.workspace)))
    }

    /// Whether another workspace has this very entry.
    pub(super) fn is_entry_shared(&self, table: &Member) -> bool {
        let location = |party: usize| self.sharing.parties.get(party)?.inventory.item(&table.source)?.url();
        self.joined.iter().any(|(one, other)| *one == table.workspace && location(*other) == Some(&table.url))
    }

    fn namesakes<'a>(&'a self, overlap: &'a Overlap) -> impl Iterator<Item = (&'a Member, &'a Member)> {
        let pairs = self
            .sharing
            .tables(overlap)
            .flat_map(|one| self.sharing.others(overlap, one).map(move |other| (one, other)));
        pairs.filter(|(one, other)| one.source == other.source && one.url == other.url)
    }
}
