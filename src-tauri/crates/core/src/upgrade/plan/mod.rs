//! Turns an assessment and a survey into an ordered upgrade plan. Equal inputs give equal plans.
//!
//! - Every selected object becomes a task, or is counted as upgraded or left out.
//! - A task follows all that it needs, and is refused if any of that is.
//! - A catalog, schema or external location is only created for what can be upgraded, or for an empty schema.

mod containers;
mod duplicate;
mod hand_over;
mod locations;
mod object;
mod query;
mod schema;
mod summary;
mod table;
mod upgraded;

use foldhash::{HashMap, HashSet};
use locations::Locations;
pub use summary::Planned;
pub(super) use table::carried;

use super::access::{AccessRules, Proposals};
use super::order::{Waits, into_tasks};
use super::{Catalogs, Scope, Survey, UpgradeRequest, UpgradeSettings};
use crate::assessment::{Assessment, Route};
use crate::inventory::{HiveObject, Inventory, ObjectKind, Source};
use crate::mapping::{Mapping, Resolver};
use crate::{FullName, Problem, concurrently};

const OBJECTS_PER_TURN: usize = 500;

#[derive(Clone, Copy)]
pub struct Planner<'a> {
    pub catalogs: &'a dyn Catalogs,
    pub assessment: &'a Assessment,
    pub mapping: &'a Mapping,
    /// By position in the inventory's items: those that [`Self::needed_definitions`] names.
    pub definitions: &'a HashMap<usize, HiveObject>,
    pub survey: &'a Survey,
    pub settings: &'a UpgradeSettings,
    pub request: &'a UpgradeRequest,
}

/// A planner, with what it works out once for all objects.
struct Context<'a> {
    planner: Planner<'a>,
    inventory: &'a Inventory,
    resolver: Resolver<'a>,
    access: AccessRules<'a>,
    proposals: Proposals<'a>,
    locations: Locations<'a>,
    functions: HashMap<&'a Source, usize>,
    is_selected: Vec<bool>,
    accepted: HashSet<&'a str>,
}

impl<'a> std::ops::Deref for Context<'a> {
    type Target = Planner<'a>;

    fn deref(&self) -> &Planner<'a> {
        &self.planner
    }
}

impl Planner<'_> {
    /// The scope, all that lies below it, and every schema.
    pub fn needed_definitions(assessment: &Assessment, scope: &Scope) -> Vec<usize> {
        let items = &assessment.inventory.items;
        let mut is_needed: Vec<_> =
            items.iter().map(|item| item.outline.kind == ObjectKind::Schema).collect();
        let mut next = scope.0.clone();
        while let Some(index) = next.pop() {
            if !std::mem::replace(&mut is_needed[index], true) {
                next.extend(assessment.uses(index));
            }
        }
        (0..items.len()).filter(|index| is_needed[*index] && !items[*index].is_removed()).collect()
    }

    pub fn plan(self, scope: &Scope) -> Result<Planned, Problem> {
        let context = Context::new(self, scope)?;
        let turns: Vec<_> = scope.0.chunks(OBJECTS_PER_TURN).collect();
        let width = std::thread::available_parallelism().map_or(1, usize::from);
        let drafted = concurrently(width, &turns, |turn| {
            Ok(turn.iter().map(|index| context.object(*index)).collect::<Vec<_>>())
        })?;
        // A draft is large, so their list is allocated once, with room for the containers' too.
        let room = scope.0.len() + 4 * scope.schemas(self.assessment).len();
        let mut both = (Vec::with_capacity(room), Vec::with_capacity(room));
        both.extend(drafted.into_iter().flatten().flatten());
        let (mut drafts, needs) = both;

        // Which objects could run decides what is provided for them, which can then hold them back in turn.
        let needs: Vec<_> = needs.into_iter().zip(Waits::among(&drafts).runnable(&drafts)).collect();
        let (containers, provided) = context.containers(scope, &needs);
        let first_object = containers.len();
        drafts.splice(..0, containers);
        let can_run = Waits::among(&drafts).runnable(&drafts);
        let running =
            drafts.iter().zip(can_run).skip(first_object).zip(&needs).filter(|((_, can_run), _)| *can_run);
        let running: Vec<_> =
            running.map(|((draft, _), (needs, _))| (needs, draft.facts.id.as_str())).collect();
        let hand_overs = context.hand_overs(&provided, &running);
        drafts.extend(hand_overs);
        Ok(context.summary(scope, into_tasks(drafts, "Unblock that first."), &provided))
    }
}

impl<'a> Context<'a> {
    fn new(planner: Planner<'a>, scope: &Scope) -> Result<Self, Problem> {
        let Planner { assessment, mapping, definitions, survey, settings, request, .. } = planner;
        let inventory = &*assessment.inventory;
        let resolver = Resolver::new(mapping, inventory);
        let of_kind = |kind| {
            inventory
                .items
                .iter()
                .enumerate()
                .filter(move |(_, item)| item.outline.kind == kind && !item.is_removed())
        };
        let schemas = of_kind(ObjectKind::Schema).filter_map(|(index, item)| {
            let placement = resolver.place_item(item);
            let target =
                placement.is_active().then(|| FullName::new(placement.catalog, placement.schema, ""));
            Some((definitions.get(&index)?, target))
        });
        let mut is_selected = vec![false; inventory.items.len()];
        scope.0.iter().for_each(|index| is_selected[*index] = true);
        Ok(Self {
            access: AccessRules::new(assessment, definitions, &schemas.collect::<Vec<_>>(), survey, settings),
            proposals: Proposals::new(settings, &request.grant_proposed),
            locations: Locations::new(assessment, survey, request)?,
            functions: of_kind(ObjectKind::Function)
                .map(|(index, item)| (&item.outline.source, index))
                .collect(),
            accepted: request.accepted.iter().map(String::as_str).collect(),
            planner,
            inventory,
            resolver,
            is_selected,
        })
    }

    /// Where it is, or where the mapping sends it.
    fn target_of(&self, index: usize) -> FullName {
        self.assessment.verdicts[index].upgraded_to.as_deref().cloned().unwrap_or_else(|| {
            let placement = self.resolver.place_item(&self.inventory.items[index]);
            FullName::new(placement.catalog, placement.schema, placement.table)
        })
    }

    /// The one that it took, or else the mapping's.
    fn route_of(&self, index: usize) -> Route {
        let record = self.inventory.record(&self.inventory.items[index].outline);
        record.and_then(|record| record.route).unwrap_or(self.assessment.route(index))
    }

    /// As fresh as it is known.
    fn definition(&self, index: usize) -> Option<&'a HiveObject> {
        self.planner
            .survey
            .entries
            .get(&index)
            .map(|entry| &entry.object)
            .or(self.planner.definitions.get(&index))
    }
}
