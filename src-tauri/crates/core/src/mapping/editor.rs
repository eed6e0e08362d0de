//! The saved mapping, the draft on top of it, and the steps between them.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashSet;

use super::columns::Column;
use super::grid::View;
use super::{Duplicates, Layout, Mapping, MappingSummary, Patch, Resolver, Rule, Settings, SheetCounts};
use crate::inventory::{Inventory, Source};

const UNDO_STEPS: usize = 200;

#[derive(Default)]
pub struct Editor {
    pub(super) inventory: Arc<Inventory>,
    saved: Mapping,
    pub(super) draft: Mapping,
    /// The sources whose rules differ between the two.
    pub(super) edited: HashSet<Source>,
    undo: VecDeque<(&'static str, Patch)>,
    redo: Vec<(&'static str, Patch)>,
    pub(super) view: View,
    /// What checking the whole draft found, until anything changes.
    checked: Option<Checked>,
}

pub(super) struct Checked {
    pub duplicates: Arc<Duplicates>,
    errors: u64,
    warnings: u64,
    tables: SheetCounts,
    schemas: SheetCounts,
}

impl Editor {
    pub fn saved(&self) -> &Mapping {
        &self.saved
    }

    pub fn draft(&self) -> &Mapping {
        &self.draft
    }

    pub fn set_inventory(&mut self, inventory: Arc<Inventory>) {
        fn rows(inventory: &Inventory) -> impl Iterator<Item = &Source> {
            inventory.items.iter().filter(|item| item.is_mappable()).map(|item| &item.outline.source)
        }
        self.view.is_outdated |= !rows(&self.inventory).eq(rows(&inventory));
        (self.inventory, self.checked) = (inventory, None);
    }

    /// Starts over from what was stored. The view stays.
    pub fn load(&mut self, saved: Mapping, unsaved: Patch) {
        (self.draft, self.saved) = (saved.clone(), saved);
        self.view.is_outdated = true;
        self.edited.clear();
        self.undo.clear();
        self.redo.clear();
        self.apply(unsaved);
    }

    /// What leads from the saved mapping to the draft.
    pub fn unsaved(&self) -> Patch {
        self.towards(&self.draft)
    }

    pub fn unsaved_count(&self) -> u64 {
        self.edited.len() as u64 + u64::from(self.has_edited_settings())
    }

    pub fn is_edited(&self, source: &Source) -> bool {
        self.edited.contains(source)
    }

    pub fn has_edited_settings(&self) -> bool {
        self.saved.settings != self.draft.settings
    }

    pub fn save(&mut self) {
        self.saved.apply(self.unsaved());
        self.edited.clear();
        self.checked = None;
    }

    /// Replaces the saved mapping from outside the editor. Unsaved cells stay unsaved on top of it.
    pub fn rebase(&mut self, saved: Mapping) {
        let rebased = |source: &Source| {
            let [base, ours, theirs] =
                [&self.saved, &self.draft, &saved].map(|mapping| mapping.rules.get(source));
            let rule = match (ours, theirs) {
                (Some(ours), Some(theirs)) => {
                    Some(Arc::new(rebased_rule(base.map_or(&Rule::default(), |base| base), ours, theirs)))
                }
                _ => ours.cloned(),
            };
            (source.clone(), rule)
        };
        let rules = self.edited.iter().map(rebased).collect();
        let settings = rebased_settings(&self.saved.settings, &self.draft.settings, &saved.settings);
        self.load(saved, Patch { settings: Some(settings), rules });
    }

    /// Applies a patch as one step of undo, and gives the patch that leads back.
    pub fn step(&mut self, label: &'static str, patch: Patch) -> Patch {
        let back = self.apply(patch);
        if !back.is_empty() {
            self.redo.clear();
            self.undo.push_back((label, back.clone()));
            if self.undo.len() > UNDO_STEPS {
                self.undo.pop_front();
            }
        }
        back
    }

    pub(super) fn undo(&mut self) -> Patch {
        let Some((label, patch)) = self.undo.pop_back() else { return Patch::default() };
        let back = self.apply(patch);
        self.redo.push((label, back.clone()));
        back
    }

    pub(super) fn redo(&mut self) -> Patch {
        let Some((label, patch)) = self.redo.pop() else { return Patch::default() };
        let back = self.apply(patch);
        self.undo.push_back((label, back.clone()));
        back
    }

    pub(super) fn discard(&mut self) -> Patch {
        self.step("Discard", self.towards(&self.saved))
    }

    pub fn summary(&mut self) -> MappingSummary {
        let Checked { errors, warnings, tables, schemas, .. } = self.checked();
        let (errors, warnings, tables, schemas) = (*errors, *warnings, tables.clone(), schemas.clone());
        let defaults = &self.draft.settings.defaults;
        MappingSummary {
            is_crawled: !self.inventory.is_empty(),
            workspace_name: defaults.workspace(&self.inventory).into(),
            default_catalog: defaults.default_catalog(&self.inventory),
            defaults: defaults.clone(),
            unsaved: self.unsaved_count(),
            errors,
            warnings,
            tables,
            schemas,
            undo: self.undo.back().map(|(label, _)| (*label).into()),
            redo: self.redo.last().map(|(label, _)| (*label).into()),
        }
    }

    pub(super) fn resolver(&self) -> Resolver<'_> {
        Resolver::new(&self.draft, &self.inventory)
    }

    pub(super) fn checked(&mut self) -> &Checked {
        let checked = self.checked.take().unwrap_or_else(|| self.check());
        self.checked.insert(checked)
    }

    fn check(&self) -> Checked {
        let resolver = self.resolver();
        let placements = resolver.placements();
        let duplicates = Duplicates::among(&placements);
        let (mut errors, mut warnings) = (0, 0);
        let (mut tables, mut schemas) = (SheetCounts::default(), SheetCounts::default());
        for placement in &placements {
            let faults = resolver.faults(placement, &duplicates);
            for fault in &faults {
                *if fault.is_error() { &mut errors } else { &mut warnings } += 1;
            }
            let counts =
                if Layout::of(placement.source) == Layout::Tables { &mut tables } else { &mut schemas };
            counts.all += 1;
            counts.problems += u64::from(!faults.is_empty());
            counts.edited += u64::from(self.edited.contains(placement.source));
            counts.unmapped += u64::from(!placement.is_mapped);
            counts.skipped += u64::from(placement.skip().is_some());
        }
        Checked { duplicates: Arc::new(duplicates), errors, warnings, tables, schemas }
    }

    fn apply(&mut self, patch: Patch) -> Patch {
        let back = self.draft.apply(patch);
        for (source, _) in &back.rules {
            if self.draft.rules.get(source) == self.saved.rules.get(source) {
                self.edited.remove(source);
            } else {
                self.edited.insert(source.clone());
            }
        }
        self.checked = None;
        back
    }

    /// What `side` says wherever the two differ.
    fn towards(&self, side: &Mapping) -> Patch {
        Patch {
            settings: self.has_edited_settings().then(|| side.settings.clone()),
            rules: self
                .edited
                .iter()
                .map(|source| (source.clone(), side.rules.get(source).cloned()))
                .collect(),
        }
    }
}

fn newer<T: PartialEq + Clone>(base: &T, ours: &T, theirs: &T) -> T {
    if ours == base { theirs } else { ours }.clone()
}

fn rebased_rule(base: &Rule, ours: &Rule, theirs: &Rule) -> Rule {
    let mut rule = theirs.clone();
    let extras = base.extras.keys().chain(ours.extras.keys()).cloned().map(Column::Extra);
    for column in
        [Column::Catalog, Column::Schema, Column::Table].into_iter().chain(Column::OPTIONAL).chain(extras)
    {
        column.set(&mut rule, newer(&column.of(base), &column.of(ours), &column.of(theirs)).into());
    }
    rule
}

fn rebased_settings(base: &Settings, ours: &Settings, theirs: &Settings) -> Settings {
    let mut defaults = newer(&base.defaults, &ours.defaults, &theirs.defaults);
    defaults.only_listed =
        newer(&base.defaults.only_listed, &ours.defaults.only_listed, &theirs.defaults.only_listed);
    Settings {
        defaults,
        table_columns: newer(&base.table_columns, &ours.table_columns, &theirs.table_columns),
        schema_columns: newer(&base.schema_columns, &ours.schema_columns, &theirs.schema_columns),
        shared: newer(&base.shared, &ours.shared, &theirs.shared),
    }
}
