//! The problems and counts of a whole draft. An edit of a few rows checks only those, and their rivals.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashSet;

use super::{Duplicates, Patch, Placement, Resolver, SheetCounts};
use crate::inventory::Source;

/// Above this, starting over is as quick.
const MOST_ROWS_TO_UPDATE: usize = 5000;

pub(super) struct Tally {
    pub duplicates: Arc<Duplicates>,
    pub errors: u64,
    pub warnings: u64,
    pub tables: SheetCounts,
    pub schemas: SheetCounts,
    /// The rows of which there is anything to say. Schemas come first, since their tables repeat their mistakes.
    notable: BTreeMap<(bool, Source), Notes>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Notes {
    errors: u64,
    warnings: u64,
    /// It is a row only because the mapping names it.
    is_unknown: bool,
    is_edited: bool,
    is_unmapped: bool,
    is_skipped: bool,
}

impl Tally {
    pub fn of(resolver: &Resolver, edited: &HashSet<Source>) -> Self {
        let placements = resolver.placements();
        let mut tally = Self {
            duplicates: Arc::new(Duplicates::among(&placements)),
            errors: 0,
            warnings: 0,
            tables: SheetCounts::default(),
            schemas: SheetCounts::default(),
            notable: BTreeMap::new(),
        };
        let mut notable = Vec::new();
        for placement in &placements {
            tally.sheet(placement.source).all += u64::from(placement.item.is_some());
            let notes = tally.notes(resolver, placement, edited);
            if notes != Notes::default() {
                tally.count(placement.source, Notes::default(), notes);
                notable.push((key(placement.source), notes));
            }
        }
        Self { notable: notable.into_iter().collect(), ..tally }
    }

    /// The rows that a patch can change, unless those are too many. Their targets are given up until [`Self::update`].
    pub fn release(&mut self, resolver: &Resolver, patch: &Patch) -> Option<(BTreeSet<Source>, Vec<Source>)> {
        let keeps_settings =
            patch.settings.as_ref().is_none_or(|settings| *settings == resolver.mapping.settings);
        let mut rows = (keeps_settings && patch.rules.len() <= MOST_ROWS_TO_UPDATE).then(BTreeSet::new)?;
        for (source, _) in &patch.rules {
            let schema = Source::new(&source.schema, "");
            if source.is_schema() {
                let known =
                    resolver.inventory.in_schema(&source.schema).iter().filter(|item| item.is_mappable());
                let noted = self.notable.range((true, schema.clone())..).map(|((_, table), _)| table);
                rows.extend(
                    known
                        .map(|item| &item.outline.source)
                        .chain(noted.take_while(|table| table.schema == source.schema))
                        .cloned(),
                );
            }
            rows.extend([source.clone(), schema]);
            if rows.len() > MOST_ROWS_TO_UPDATE {
                return None;
            }
        }
        let duplicates = Arc::make_mut(&mut self.duplicates);
        let rivals = rows.iter().filter_map(|source| duplicates.remove(&resolver.place(source))).collect();
        Some((rows, rivals))
    }

    pub fn update(
        &mut self,
        resolver: &Resolver,
        edited: &HashSet<Source>,
        (rows, mut rivals): (BTreeSet<Source>, Vec<Source>),
    ) {
        let duplicates = Arc::make_mut(&mut self.duplicates);
        rivals.extend(rows.iter().filter_map(|source| duplicates.insert(&resolver.place(source))));
        for source in rows.iter().chain(&rivals) {
            let notes = self.notes(resolver, &resolver.place(source), edited);
            let before = match notes == Notes::default() {
                true => self.notable.remove(&key(source)),
                false => self.notable.insert(key(source), notes),
            };
            self.count(source, before.unwrap_or_default(), notes);
        }
    }

    /// For each problem, errors first: its row, whether it is an error, and its number among the row's of that kind.
    pub fn problems(&self) -> impl Iterator<Item = (&Source, bool, usize)> {
        [true, false].into_iter().flat_map(|is_error| {
            self.notable.iter().flat_map(move |((_, source), notes)| {
                (0..if is_error { notes.errors } else { notes.warnings })
                    .map(move |number| (source, is_error, number as usize))
            })
        })
    }

    fn notes(&self, resolver: &Resolver, placement: &Placement, edited: &HashSet<Source>) -> Notes {
        if placement.item.is_none() && placement.rule.is_none() {
            return Notes::default();
        }
        let faults = resolver.faults(placement, &self.duplicates);
        let errors = faults.iter().filter(|fault| fault.is_error()).count() as u64;
        Notes {
            errors,
            warnings: faults.len() as u64 - errors,
            is_unknown: placement.item.is_none(),
            is_edited: edited.contains(placement.source),
            is_unmapped: !placement.is_mapped,
            is_skipped: placement.skip().is_some(),
        }
    }

    fn count(&mut self, source: &Source, before: Notes, after: Notes) {
        let shift = |total: &mut u64, part: fn(Notes) -> u64| *total = *total + part(after) - part(before);
        shift(&mut self.errors, |notes| notes.errors);
        shift(&mut self.warnings, |notes| notes.warnings);
        let sheet = self.sheet(source);
        shift(&mut sheet.all, |notes| notes.is_unknown.into());
        shift(&mut sheet.problems, |notes| (notes.errors + notes.warnings).min(1));
        shift(&mut sheet.edited, |notes| notes.is_edited.into());
        shift(&mut sheet.unmapped, |notes| notes.is_unmapped.into());
        shift(&mut sheet.skipped, |notes| notes.is_skipped.into());
    }

    fn sheet(&mut self, source: &Source) -> &mut SheetCounts {
        if source.is_schema() { &mut self.schemas } else { &mut self.tables }
    }
}

fn key(source: &Source) -> (bool, Source) {
    (!source.is_schema(), source.clone())
}
