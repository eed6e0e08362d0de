//! Searching, filtering, counting and sorting an assessment.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::{
    Assessment, BlockerCause, Facet, FacetCounts, FacetValue, InventoryPage, InventoryQuery, InventorySort,
    ObjectClass, ObjectSelection, Readiness, Route, StorageKind,
};
use crate::inventory::{Change, CrawlSummary, ObjectKind};
use crate::upgrade::UpgradeState;
use crate::{ErrorCode, Problem};

const KINDS: [(&str, &str); 5] = [
    ("schema", "Schema"),
    ("table", "Table"),
    ("view", "View"),
    ("function", "Function"),
    ("cluster", "Cluster"),
];
const CHANGES: [(&str, &str); 3] = [("added", "Added"), ("changed", "Changed"), ("removed", "Removed")];
const UPGRADE_STATES: [(&str, &str); 5] = [
    ("verified", "Verified"),
    ("unverified", "Not verified"),
    ("drifted", "Drifted"),
    ("lacking", "Lacks a grant, owner or marker"),
    ("failed", "Failed"),
];

impl Facet {
    /// Each value with its label, in order. Empty for a facet whose values come from the estate.
    pub fn fixed_values(self) -> Vec<(&'static str, &'static str)> {
        macro_rules! of {
            ($terms:ident) => {
                $terms::ALL.iter().map(|term| (term.key(), term.label())).collect()
            };
        }
        match self {
            Self::Status => of!(Readiness),
            Self::Class => of!(ObjectClass),
            Self::Route => of!(Route),
            Self::Blocker => of!(BlockerCause),
            Self::Storage => of!(StorageKind),
            Self::Kind => KINDS.into(),
            Self::Change => CHANGES.into(),
            Self::Upgrade => UPGRADE_STATES.into(),
            Self::Format | Self::Schema | Self::Owner => Vec::new(),
        }
    }

    /// A value as a person typed it, in the spelling of [`InventoryQuery::filters`].
    pub fn value(self, typed: &str) -> Result<String, Problem> {
        let (known, typed) = (self.fixed_values(), typed.trim());
        let key = typed.to_lowercase().replace(['-', ' '], "_");
        match self {
            Self::Format => Ok(typed.to_uppercase()),
            Self::Schema => Ok(typed.to_lowercase()),
            Self::Owner => Ok(typed.into()),
            _ if known.iter().any(|(value, _)| *value == key) => Ok(key),
            _ => {
                let values: Vec<_> = known.into_iter().map(|(value, _)| value).collect();
                let message = format!("`{typed}` is not a known {}", self.key());
                Err(Problem::new(
                    ErrorCode::InvalidInput,
                    message,
                    format!("Choose among: {}.", values.join(", ")),
                ))
            }
        }
    }
}

impl Assessment {
    pub fn page(
        &self,
        query: &InventoryQuery,
        offset: usize,
        limit: usize,
        crawl: Option<CrawlSummary>,
    ) -> InventoryPage {
        let mut counts = vec![HashMap::default(); Facet::ALL.len()];
        let matches = self.scan(query, |facet, value| *counts[facet as usize].entry(value).or_default() += 1);
        let items = &self.inventory.items;
        let tables = matches
            .iter()
            .map(|index| &items[*index].outline)
            .filter(|outline| outline.kind == ObjectKind::Table);
        let (bytes, unknown_sizes) = tables.fold((0_u64, 0), |(bytes, unknown), table| {
            (bytes.saturating_add(table.bytes.unwrap_or(0)), unknown + u64::from(table.bytes.is_none()))
        });
        InventoryPage {
            crawl,
            total: items.iter().filter(|item| !item.is_removed()).count() as u64,
            matches: matches.len() as u64,
            bytes,
            unknown_sizes,
            facets: Facet::ALL
                .iter()
                .zip(counts)
                .map(|(facet, counts)| listed(*facet, counts, query))
                .collect(),
            wide_grants: self.inventory.surroundings.wide_grants.clone(),
            rows: matches.into_iter().skip(offset).take(limit).map(|index| self.row(index)).collect(),
        }
    }

    /// Positions in the inventory's items.
    pub fn select(&self, selection: &ObjectSelection) -> Vec<usize> {
        let (candidates, ids, is_wanted) = match selection {
            ObjectSelection::Ids { ids } => ((0..self.verdicts.len()).collect(), ids, true),
            ObjectSelection::Query { query, except } => (self.scan(query, |_, _| {}), except, false),
        };
        let ids: HashSet<&String> = ids.iter().collect();
        let is_listed =
            |index: &usize| !ids.is_empty() && ids.contains(&self.inventory.items[*index].outline.id());
        candidates.into_iter().filter(|index| is_listed(index) == is_wanted).collect()
    }

    /// The matches in order. `count` gets each value of an object that passes every other facet's filter.
    fn scan<'a>(&'a self, query: &InventoryQuery, mut count: impl FnMut(Facet, &'a str)) -> Vec<usize> {
        let search = query.search.to_lowercase();
        let words: Vec<&str> = search.split_whitespace().collect();
        let filters: Vec<_> = query.filters.iter().filter(|(_, values)| !values.is_empty()).collect();
        let wants_removed = filters.iter().any(|(facet, values)| {
            matches!(facet, Facet::Change | Facet::Status) && values.iter().any(|value| value == "removed")
        });
        let mut matches = Vec::new();
        for (index, verdict) in self.verdicts.iter().enumerate() {
            if !words.iter().all(|word| mentions(&verdict.search_text, word)) {
                continue;
            }
            let mut failed = filters.iter().filter_map(|(facet, chosen)| {
                let mut is_chosen = false;
                self.each_value(index, **facet, |value| is_chosen |= chosen.iter().any(|one| one == value));
                (!is_chosen).then_some(**facet)
            });
            let is_hidden = verdict.status == Readiness::Removed && !wants_removed;
            match (failed.next(), failed.next()) {
                (None | Some(Facet::Change), None) if is_hidden => count(Facet::Change, "removed"),
                _ if is_hidden => {}
                (None, _) => {
                    for facet in Facet::ALL {
                        self.each_value(index, *facet, |value| count(*facet, value));
                    }
                    matches.push(index);
                }
                (Some(facet), None) => self.each_value(index, facet, |value| count(facet, value)),
                _ => {}
            }
        }
        self.sort(&mut matches, query);
        matches
    }

    fn each_value<'a>(&'a self, index: usize, facet: Facet, mut visit: impl FnMut(&'a str)) {
        let (item, verdict) = (&self.inventory.items[index], &self.verdicts[index]);
        let value = match facet {
            Facet::Status => Some(verdict.status.key()),
            Facet::Kind => Some(item.outline.kind.word()),
            Facet::Class => Some(item.class.key()),
            Facet::Route => Some(verdict.route.key()),
            Facet::Format => item.outline.format.as_deref(),
            Facet::Storage => item.storage.as_ref().map(|storage| storage.kind.key()),
            Facet::Schema => Some(item.outline.source.schema.as_str()).filter(|name| !name.is_empty()),
            Facet::Owner => item.outline.owner.as_deref(),
            Facet::Change => item.change.map(Change::word),
            Facet::Upgrade => {
                let state = self.inventory.record(&item.outline).map(|record| &record.state);
                let has = |test: fn(&UpgradeState) -> bool| state.is_some_and(test);
                let is_upgraded =
                    verdict.status == Readiness::Upgraded && item.outline.kind != ObjectKind::Schema;
                let holds = [
                    is_upgraded && has(|state| state.verified_at.is_some()),
                    is_upgraded && !has(|state| state.verified_at.is_some()),
                    is_upgraded && has(|state| state.drift.is_some()),
                    is_upgraded && has(|state| !state.lacks.is_empty()),
                    verdict.status == Readiness::Ready && has(UpgradeState::has_failed),
                ];
                UPGRADE_STATES
                    .iter()
                    .zip(holds)
                    .filter(|(_, holds)| *holds)
                    .for_each(|((key, _), _)| visit(key));
                None
            }
            Facet::Blocker => {
                // A skipped object that could not be read is still among the crawl's failures.
                let is_unreadable = item.outline.error.is_some().then_some(BlockerCause::Unreadable);
                let mut last = None;
                for cause in
                    is_unreadable.into_iter().chain(verdict.blockers.iter().map(|blocker| blocker.cause))
                {
                    if last.replace(cause) != Some(cause) {
                        visit(cause.key());
                    }
                }
                None
            }
        };
        value.into_iter().for_each(visit);
    }

    /// Stable, so that equal objects stay in order of name. What has no value comes last.
    fn sort(&self, matches: &mut [usize], query: &InventoryQuery) {
        let key = |index: usize| {
            let (item, verdict) = (&self.inventory.items[index], &self.verdicts[index]);
            let text = match query.sort {
                InventorySort::Name => return Some((index as u64, "")),
                InventorySort::Size => return Some((item.outline.bytes?, "")),
                InventorySort::Kind => item.outline.kind.word(),
                InventorySort::Status => verdict.status.label(),
                InventorySort::Class => item.class.label(),
                InventorySort::Route => verdict.route.label(),
                InventorySort::Format => item.outline.format.as_deref()?,
                InventorySort::Storage => item.storage.as_ref()?.kind.label(),
                InventorySort::Location => item.outline.location.as_deref()?,
                InventorySort::Owner => item.outline.owner.as_deref()?,
            };
            Some((0, text))
        };
        if query.sort == InventorySort::Name && !query.descending {
            return;
        }
        // Most columns have few values, of which a stable sort makes short work. `sort_by_cached_key` does not.
        let mut keyed: Vec<_> = matches.iter().map(|index| (key(*index), *index)).collect();
        match query.descending {
            true => keyed.sort_by_key(|(key, _)| Reverse(*key)),
            false => keyed.sort_by_key(|(key, _)| key.ok_or(())),
        }
        for (place, (_, index)) in matches.iter_mut().zip(keyed) {
            *place = index;
        }
    }
}

/// A path or URL that is whole, as `/mnt/raw/`, matches its own folder too, but never `/mnt/raw2`.
pub(crate) fn mentions(text: &str, word: &str) -> bool {
    match word.strip_suffix('/').filter(|folder| !folder.is_empty()) {
        Some(folder) => {
            text.match_indices(folder).any(|(at, _)| text[at + folder.len()..].starts_with(['/', '\n']))
        }
        None => text.contains(word),
    }
}

fn listed<'a>(facet: Facet, mut counts: HashMap<&'a str, u64>, query: &'a InventoryQuery) -> FacetCounts {
    for chosen in query.filters.get(&facet).into_iter().flatten() {
        counts.entry(chosen).or_default();
    }
    let fixed = facet.fixed_values();
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(value, _)| (fixed.iter().position(|(key, _)| key == value), *value));
    let value = |(value, count): (&str, u64)| {
        let label = fixed.iter().find(|(key, _)| *key == value).map_or(value, |(_, label)| label);
        FacetValue { value: value.into(), label: label.into(), count }
    };
    FacetCounts { facet, label: facet.label().into(), values: counts.into_iter().map(value).collect() }
}
