//! What has to be provided for the plan's objects, and the tasks for catalogs.

use std::collections::{BTreeMap, BTreeSet};

use super::super::access::{USE_CATALOG, USE_SCHEMA, change};
use super::super::action::{Action, Work};
use super::super::draft::Draft;
use super::super::{AccessEffect, Change, Privilege, Scope, Securable, UpgradeRecord, unity_id};
use super::Context;
use super::object::Needs;
use crate::FullName;
use crate::assessment::{BlockerCause, Readiness};
use crate::inventory::ObjectKind;

/// What the plan's objects and selected schemas ask of one target schema.
#[derive(Default)]
pub(super) struct Demand<'a> {
    /// The Hive schemas whose grants it is to get.
    pub sources: BTreeSet<&'a str>,
    /// The Hive schemas from which objects come.
    pub origins: BTreeSet<&'a str>,
    pub users: BTreeSet<String>,
    browsers: BTreeSet<String>,
    pub has_hand_over: bool,
}

#[derive(Default)]
pub(super) struct Provided {
    /// Those that exist, or whose task can run.
    pub schemas: Vec<FullName>,
    /// URLs of external locations.
    pub missing_locations: BTreeSet<String>,
    pub needs_managed_location: bool,
}

impl<'a> Context<'a> {
    /// `needs` has each object's, and whether it could run.
    pub(super) fn containers(&self, scope: &Scope, needs: &[(Needs, bool)]) -> (Vec<Draft<'a>>, Provided) {
        let missing_locations = needs.iter().filter_map(|(needs, _)| needs.location.clone()).collect();
        let mut provided = Provided { missing_locations, ..Provided::default() };
        let runnable = || needs.iter().filter(|(_, could_run)| *could_run).map(|(needs, _)| needs);
        let (mut schemas, mut on_catalogs) = (Vec::new(), BTreeMap::<FullName, BTreeSet<Privilege>>::new());
        for (name, demand) in self.demands(scope, runnable()) {
            let draft = self.schema(&name, &demand, &mut provided);
            if draft.as_ref().is_none_or(Draft::is_ready) {
                on_catalogs.entry(name.its_catalog()).or_default().extend(self.on_catalog(&demand));
                provided.schemas.push(name);
            }
            schemas.extend(draft);
        }
        let catalogs: Vec<_> = on_catalogs
            .into_iter()
            .filter_map(|(name, grants)| self.catalog(&name, grants, &mut provided))
            .collect();
        let managed = self.locations.managed_root.as_deref().filter(|_| provided.needs_managed_location);
        let managed = managed.and_then(|url| self.locations.around(url)).filter(|found| !found.exists);
        let urls: BTreeSet<_> = runnable()
            .filter_map(|needs| needs.location.as_ref())
            .chain(managed.map(|found| &found.url))
            .collect();
        let locations: Vec<_> = urls.into_iter().filter_map(|url| self.location_draft(url)).collect();
        let is_held = |catalog: &Draft| {
            !catalog.is_ready()
                || locations.iter().any(|one| !one.is_ready() && catalog.after.contains(&one.facts.id))
        };
        provided.schemas.retain(|name| {
            !catalogs.iter().any(|catalog| catalog.task.fqn == name.catalog && is_held(catalog))
        });
        (locations.into_iter().chain(catalogs).chain(schemas).collect(), provided)
    }

    fn demands<'n>(
        &self,
        scope: &Scope,
        needs: impl Iterator<Item = &'n Needs>,
    ) -> BTreeMap<FullName, Demand<'a>> {
        let (items, mut demands) = (&self.inventory.items, BTreeMap::<FullName, Demand>::new());
        for index in scope.0.iter().filter(|index| items[**index].outline.kind == ObjectKind::Schema) {
            let verdict = &self.assessment.verdicts[*index];
            let is_sound = verdict.blockers.iter().all(|blocker| blocker.cause == BlockerCause::Denial);
            // Its objects follow it in the inventory. Those that can run ask for it themselves.
            let held =
                *index + 1..*index + self.inventory.in_schema(&items[*index].outline.source.schema).len();
            let mut held = held.filter(|at| !items[*at].is_removed()).peekable();
            let is_wanted = match verdict.status {
                Readiness::Ready | Readiness::Blocked => {
                    held.peek().is_none() || held.any(|at| self.assessment.status(at) == Readiness::Upgraded)
                }
                status => status == Readiness::Upgraded,
            };
            if is_wanted && is_sound {
                demands
                    .entry(self.target_of(*index))
                    .or_default()
                    .sources
                    .insert(&items[*index].outline.source.schema);
            }
        }
        for Needs { index, schema, users, browsers, is_handed_over, .. } in needs {
            let (demand, source) =
                (demands.entry(schema.clone()).or_default(), &items[*index].outline.source.schema);
            demand.sources.extend(self.access.sources_of(schema).iter().find(|own| **own == source).copied());
            demand.has_hand_over |= *is_handed_over;
            demand.origins.insert(source);
            demand.users.extend(users.iter().cloned());
            demand.browsers.extend(browsers.iter().cloned());
        }
        demands
    }

    pub(super) fn record_of(&self, kind: Securable, name: &FullName) -> Option<&'a UpgradeRecord> {
        self.inventory.records.get(&unity_id(kind, name)).filter(|_| self.survey.holdings.contains_key(name))
    }

    /// What a schema's users need on its catalog.
    fn on_catalog(&self, demand: &Demand) -> Vec<Privilege> {
        let sources = || demand.sources.iter().filter_map(|source| self.access.of_schema(source));
        let granted =
            sources().flat_map(|access| &access.grants).filter(|(_, privilege)| privilege == USE_SCHEMA);
        let users =
            granted.map(|(user, _)| user).chain(&demand.users).map(|user| (user.clone(), USE_CATALOG.into()));
        let browsers = sources()
            .flat_map(|access| &access.browsers)
            .chain(&demand.browsers)
            .filter(|_| self.request.grant_browse);
        users.chain(browsers.map(|user| (user.clone(), "BROWSE".into()))).collect()
    }

    fn catalog(
        &self,
        name: &FullName,
        grants: BTreeSet<Privilege>,
        provided: &mut Provided,
    ) -> Option<Draft<'a>> {
        let kind = Securable::Catalog;
        let mut draft = self.container(kind, name);
        if !self.survey.holdings.contains_key(name) {
            self.need_privilege(&mut draft, || None, "CREATE CATALOG");
            let managed_location = self.managed_location(&mut draft, name, provided);
            draft.step(
                "Create the catalog",
                Action::Create(Change::CreateCatalog { name: name.clone(), managed_location }),
            );
        }
        for (principal, privilege) in self.grant_missing(&mut draft, name, grants) {
            let (effect, reason) = match privilege.as_str() {
                USE_CATALOG => (AccessEffect::Kept, "It needs this to reach its schemas."),
                _ => (AccessEffect::Added, "It had READ_METADATA on something inside."),
            };
            draft.facts.access.push(change(effect, &principal, &privilege, reason));
        }
        draft.assume(&Work::Provide { kind, name: name.clone(), carries: Vec::new(), place: None });
        (!draft.task.steps.is_empty() || !draft.is_ready()).then_some(draft)
    }

    pub(super) fn container(&self, kind: Securable, name: &FullName) -> Draft<'a> {
        let mut draft = Draft::in_unity(self.planner.catalogs, kind, name);
        let (action, way_back) = match self.survey.holdings.contains_key(name) {
            true => ("Grant", "Reverting all that was upgraded into it revokes these grants."),
            false => {
                ("Create", "Reverting all that was upgraded into it drops it, if it holds nothing else.")
            }
        };
        (draft.facts.action, draft.task.way_back) = (action.into(), way_back.into());
        if let Some(problem) =
            self.survey.unreadable.get(name).or(self.survey.unreadable.get(&name.its_catalog()))
        {
            draft.block_by(BlockerCause::Privilege, problem);
        }
        draft.block_if_unfinished(&self.survey.unfinished);
        draft
    }

    /// Gives those that it neither has nor was given before.
    pub(super) fn grant_missing(
        &self,
        draft: &mut Draft,
        name: &FullName,
        mut grants: BTreeSet<Privilege>,
    ) -> BTreeSet<Privilege> {
        let (kind, holding) = (draft.facts.kind, self.survey.holdings.get(name));
        for grant in holding.into_iter().flat_map(|holding| &holding.grants) {
            grants.remove(&(grant.principal.clone(), grant.action.clone()));
        }
        let record = self.record_of(kind, name);
        grants.retain(|grant| record.is_none_or(|record| !record.granted.contains(grant)));
        draft.grant((kind, name), &grants, Action::Touch);
        grants
    }

    pub(super) fn managed_location(
        &self,
        draft: &mut Draft,
        name: &FullName,
        provided: &mut Provided,
    ) -> Option<String> {
        let has_storage = self.survey.ground.has_root_storage;
        provided.needs_managed_location |= !has_storage || self.locations.managed_root.is_some();
        let Some(root) = &self.locations.managed_root else {
            if !has_storage {
                let message =
                    format!("The metastore has no root storage, so {name} needs a managed location.");
                draft.block(
                    BlockerCause::ManagedLocation,
                    message,
                    "Give a folder in cloud storage (--managed-location URL).",
                );
            }
            return None;
        };
        let url = format!("{root}/{name}");
        let own = self.inventory.table_overlapping(&url).map(ToString::to_string);
        if let Some(table) = own.or_else(|| self.survey.neighbour_overlapping(&url)) {
            draft.block(
                BlockerCause::ManagedLocation,
                format!("{url} overlaps the folder of {table}."),
                "Choose another managed location.",
            );
        }
        provided.missing_locations.extend(self.need_location(draft, &url, "CREATE MANAGED STORAGE"));
        Some(url)
    }
}
