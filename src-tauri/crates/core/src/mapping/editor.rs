//! The saved mapping, the draft on top of it, and the steps between them.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashSet;

use super::columns::Column;
use super::grid::View;
use super::tally::Tally;
use super::{Mapping, MappingDefaults, MappingSummary, Patch, Resolver, Rule, Settings};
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
    /// Made when it is first needed.
    tally: Option<Tally>,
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
        (self.inventory, self.tally) = (inventory, None);
    }

    /// Starts over from what was stored. The view stays.
    pub fn load(&mut self, saved: Mapping, unsaved: Patch) {
        (self.draft, self.saved) = (saved.clone(), saved);
        (self.view.is_outdated, self.tally) = (true, None);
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
        self.tally = None;
    }

    /// Replaces the saved mapping from outside the editor. Unsaved cells stay unsaved on top of it.
    pub fn rebase(&mut self, saved: Mapping) {
        let rebased = |source: &Source| {
            let [base, ours, theirs] =
                [&self.saved, &self.draft, &saved].map(|mapping| mapping.rules().get(source));
            let rule = match (ours, theirs) {
                (Some(ours), Some(theirs)) => {
                    Some(Arc::new(rebased_rule(base.map_or(&Rule::default(), |base| base), ours, theirs)))
                }
                // We cleared the row, which does not cover the cells that they have changed since.
                (None, Some(theirs)) if base != Some(theirs) => {
                    let rule =
                        rebased_rule(base.map_or(&Rule::default(), |base| base), &Rule::default(), theirs);
                    let is_unlisted = self.draft.settings.defaults.only_listed && !source.is_schema();
                    (rule != Rule::default()).then(|| Arc::new(Rule { is_unlisted, ..rule }))
                }
                _ => ours.cloned(),
            };
            (source.clone(), rule)
        };
        let rules = self.edited.iter().map(rebased).collect();
        let settings = rebased_settings(&self.saved.settings, &self.draft.settings, &saved.settings);
        let keeps_history = self.undo.iter().chain(&self.redo).all(|(_, step)| {
            let is_untouched = |source: &Source| self.saved.rules().get(source) == saved.rules().get(source);
            (step.settings.is_none() || self.saved.settings == saved.settings)
                && step.rules.iter().all(|(source, _)| is_untouched(source))
        });
        let history = (std::mem::take(&mut self.undo), std::mem::take(&mut self.redo));
        self.load(saved, Patch { settings: Some(settings), rules });
        // A step over something that has changed would take that change back too.
        if keeps_history {
            (self.undo, self.redo) = history;
        }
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
        let Tally { errors, warnings, tables, schemas, .. } = self.tally();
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

    pub(super) fn tally(&mut self) -> &Tally {
        self.tally
            .get_or_insert_with(|| Tally::of(&Resolver::new(&self.draft, &self.inventory), &self.edited))
    }

    pub(super) fn apply(&mut self, patch: Patch) -> Patch {
        let released =
            self.tally.take().and_then(|mut tally| Some((tally.release(&self.resolver(), &patch)?, tally)));
        let back = self.draft.apply(patch);
        for (source, _) in &back.rules {
            if self.draft.rules().get(source) == self.saved.rules().get(source) {
                self.edited.remove(source);
            } else {
                self.edited.insert(source.clone());
            }
        }
        if let Some((rows, mut tally)) = released {
            tally.update(&self.resolver(), &self.edited, rows);
            self.tally = Some(tally);
        }
        back
    }

    /// What `side` says wherever the two differ.
    fn towards(&self, side: &Mapping) -> Patch {
        Patch {
            settings: self.has_edited_settings().then(|| side.settings.clone()),
            rules: self
                .edited
                .iter()
                .map(|source| (source.clone(), side.rules().get(source).cloned()))
                .collect(),
        }
    }
}

fn newer<T: PartialEq + Clone>(base: &T, ours: &T, theirs: &T) -> T {
    if ours == base { theirs } else { ours }.clone()
}

fn rebased_rule(base: &Rule, ours: &Rule, theirs: &Rule) -> Rule {
    let mut rule = Rule {
        position: newer(&base.position, &ours.position, &theirs.position),
        workspace: newer(&base.workspace, &ours.workspace, &theirs.workspace),
        is_unlisted: ours.is_unlisted && theirs.is_unlisted,
        ..theirs.clone()
    };
    let extras = base.extras.keys().chain(ours.extras.keys()).cloned().map(Column::Extra);
    for column in
        [Column::Catalog, Column::Schema, Column::Table].into_iter().chain(Column::OPTIONAL).chain(extras)
    {
        column.set(&mut rule, newer(&column.of(base), &column.of(ours), &column.of(theirs)).into());
    }
    rule
}

fn rebased_settings(base: &Settings, ours: &Settings, theirs: &Settings) -> Settings {
    let text = |field: fn(&MappingDefaults) -> &String| {
        newer(field(&base.defaults), field(&ours.defaults), field(&theirs.defaults))
    };
    let defaults = MappingDefaults {
        workspace_name: text(|defaults| &defaults.workspace_name),
        prefix: text(|defaults| &defaults.prefix),
        catalog: text(|defaults| &defaults.catalog),
        max_copy_size: text(|defaults| &defaults.max_copy_size),
        only_listed: newer(
            &base.defaults.only_listed,
            &ours.defaults.only_listed,
            &theirs.defaults.only_listed,
        ),
    };
    Settings {
        defaults,
        table_columns: newer(&base.table_columns, &ours.table_columns, &theirs.table_columns),
        schema_columns: newer(&base.schema_columns, &ours.schema_columns, &theirs.schema_columns),
        shared: newer(&base.shared, &ours.shared, &theirs.shared),
    }
}
