//! What blocks an object, and what should be known before it is upgraded.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::class::is_file_format;
use super::{Blocker, BlockerCause, ObjectClass, Route};
use crate::inventory::{Inventory, Item, ObjectKind, Source, WideSecurable};
use crate::mapping::{Duplicates, Placement, Resolver};
use crate::shared::{Share, Shares};
use crate::storage::{Coverage, ancestors};
use crate::text::some_of;
use crate::{ErrorCode, Problem};

pub(crate) const STRAY_PARTITIONS: &str =
    "Unity Catalog finds partitions by listing the folder, so it misses any that Hive keeps elsewhere.";

/// What the findings on one object need to know about the others.
pub(super) struct Context<'a> {
    resolver: &'a Resolver<'a>,
    shares: &'a Shares,
    duplicates: Duplicates,
    coverage: Option<Coverage<'a>>,
    /// For a table that is to be external, another such table in, at or around its folder.
    overlaps: HashMap<&'a Source, &'a Source>,
    twin_functions: HashMap<&'a Source, &'a Source>,
    /// The principals that are denied something, by schema; under the empty name, on the catalog.
    denied: HashMap<&'a str, Vec<&'a str>>,
    /// Without their schemas.
    retired_names: HashSet<&'a str>,
}

impl<'a> Context<'a> {
    pub fn new(resolver: &'a Resolver<'a>, placements: &[Placement<'a>], shares: &'a Shares) -> Self {
        let inventory = resolver.inventory;
        let schemas = inventory.items.iter().filter(|item| item.outline.kind == ObjectKind::Schema);
        let mut denied: HashMap<_, Vec<_>> = schemas
            .map(|item| {
                (
                    item.outline.source.schema.as_str(),
                    item.outline.denied.iter().map(String::as_str).collect(),
                )
            })
            .collect();
        let on_catalog =
            inventory.surroundings.wide_grants.iter().filter(|wide| wide.on == WideSecurable::Catalog);
        let denials =
            on_catalog.flat_map(|wide| wide.grants.iter().flatten()).filter(|grant| grant.is_denial);
        denied.insert("", denials.map(|grant| grant.principal.as_str()).collect());
        Self {
            resolver,
            shares,
            duplicates: Duplicates::among(&resolver.placements()),
            coverage: Coverage::of(inventory),
            overlaps: overlaps(placements),
            twin_functions: twin_functions(placements),
            denied,
            retired_names: inventory.all_retired().map(|(source, _)| source.name.as_str()).collect(),
        }
    }

    /// A view stops working in Hive when a table is dropped there, even one that lives on in Unity Catalog.
    fn awaits_only_its_upgrade(&self, item: &Item) -> bool {
        let is_unresolved =
            |problem: &&Problem| problem.code == ErrorCode::NotFound && item.outline.kind == ObjectKind::View;
        let Some(problem) = item.outline.error.as_deref().filter(is_unresolved) else { return false };
        // The error names the table even when another view lies between.
        let words: Vec<_> = problem
            .message
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .map(str::to_lowercase)
            .collect();
        words.iter().any(|word| self.retired_names.contains(word.as_str()))
    }

    pub fn share(&self, item: &Item) -> Option<&'a Share> {
        self.shares.of(&item.outline.source).filter(|_| item.outline.kind == ObjectKind::Table)
    }

    pub fn blockers(&self, item: &Item, placement: &Placement) -> Vec<Blocker> {
        let (outline, route) = (&item.outline, placement.route());
        let mut blockers = Vec::from_iter(own_blocker(item).filter(|_| !self.awaits_only_its_upgrade(item)));
        let share = self.share(item);
        blockers.extend(share.and_then(|share| share.blocker.clone()));
        let mut block = |cause, message: String, remedy: &str| {
            blockers.push(Blocker { cause, message, remedy: remedy.into() });
        };
        if route == Route::None {
            return blockers;
        }
        if route == Route::View && share.is_none_or(|share| share.master.is_none()) {
            let message = "It is to become a view, and no other workspace has a master table in its folder.";
            let remedy =
                "Choose a master (lakeshift shared), crawl that workspace, or give it another method.";
            block(BlockerCause::Duplicate, message.into(), remedy);
        }
        if outline.has_unnamed_column {
            let message = "One of its columns has an empty name, which Unity Catalog does not allow.";
            block(
                BlockerCause::EmptyColumnName,
                message.into(),
                "Rename that column in Hive, and crawl again.",
            );
        }
        let references = outline.references.as_deref();
        if let Some(flaw) = references.and_then(|references| references.error.as_ref()) {
            block(BlockerCause::Sql, format!("In its SQL, {flaw}."), "Redefine it, and crawl again.");
        }
        if references.is_some_and(|references| references.has_dynamic_name) {
            let message = "Its SQL names something with IDENTIFIER(…), which cannot be pointed at a target.";
            block(BlockerCause::Sql, message.into(), "Redefine it with the name itself, and crawl again.");
        }
        let unknown_mount = item.storage.as_ref().and_then(|storage| storage.unknown_mount.as_ref());
        if let Some(mount) = unknown_mount.filter(|_| route.shares_files()) {
            let remedy = "Import the list of mounts, or give the connection a cluster that can list them.";
            block(BlockerCause::UnknownMount, format!("It is not known where {mount} leads."), remedy);
        }
        let copy_location = placement.location();
        let needed = if route.shares_files() { item.url() } else { copy_location.as_deref() };
        if let Some(url) =
            needed.filter(|url| self.coverage.as_ref().is_some_and(|all| all.around(url).is_none()))
        {
            let remedy = "Create the proposed external location, and crawl again.";
            block(BlockerCause::NoExternalLocation, format!("No external location covers {url}."), remedy);
        }
        if let Some(other) = self.overlaps.get(&outline.source).filter(|_| outline.kind == ObjectKind::Table)
        {
            let message = format!("Its folder overlaps that of {other}, which Unity Catalog forbids.");
            block(
                BlockerCause::SharedLocation,
                message,
                "Skip one of the two, or copy it to a place of its own.",
            );
        } else if share.is_none_or(|share| share.blocker.is_none())
            && let Some(target) = needed.and_then(|url| self.resolver.inventory.target_overlapping(url))
            && target.full_name().to_string() != placement.target()
        {
            let origin = target.upgraded_from.as_ref().map(|from| match &target.from_workspace {
                Some(id) => format!(", the upgrade of {from} in workspace {id}"),
                None => format!(", the upgrade of {from}"),
            });
            block(
                BlockerCause::SharedLocation,
                format!(
                    "Its folder overlaps that of {}{}. Unity Catalog forbids that.",
                    target.full_name(),
                    origin.unwrap_or_default()
                ),
                "Skip it and read that table, or copy it to a place of its own.",
            );
        }
        if let Some(other) =
            self.twin_functions.get(&outline.source).filter(|_| outline.kind == ObjectKind::Function)
        {
            let message = format!("{other} also goes to {}.", placement.target());
            block(BlockerCause::Mapping, message, "Map their schemas apart, or rename one function.");
        }
        let inherited =
            ["", outline.source.schema.as_str()].into_iter().filter_map(|name| self.denied.get(name));
        let mut denied: Vec<&str> =
            inherited.flatten().copied().chain(outline.denied.iter().map(String::as_str)).collect();
        denied.sort_unstable();
        denied.dedup();
        if !denied.is_empty() {
            let message = format!("Unity Catalog has no DENY, so {} could gain access.", some_of(&denied));
            block(
                BlockerCause::Denial,
                message,
                "Replace the denial with narrower grants and crawl again, or accept that in the upgrade (--accept-widening).",
            );
        }
        for fault in self.resolver.faults(placement, &self.duplicates).iter().filter(|fault| fault.is_error())
        {
            block(BlockerCause::Mapping, fault.message(placement), "Correct its row in the mapping.");
        }
        blockers
    }
}

fn own_blocker(item: &Item) -> Option<Blocker> {
    let relies_on = item.outline.relies_on.as_deref();
    let (cause, message, remedy) = match (&item.outline.error, item.class) {
        (Some(problem), _) => (BlockerCause::Unreadable, problem.message.clone(), problem.next_step.as_str()),
        (_, ObjectClass::DatabricksDataset) => (
            BlockerCause::Dataset,
            "Databricks' own datasets are never upgraded.".into(),
            "Skip it, and read the `samples` catalog instead.",
        ),
        (_, ObjectClass::Jdbc) => (
            BlockerCause::Jdbc,
            "A copy would freeze the rows of a live database.".into(),
            "Reach that database through Lakehouse Federation, and skip this table.",
        ),
        (_, ObjectClass::Function) => (
            BlockerCause::JarFunction,
            format!("It runs {} from a JAR, which Unity Catalog cannot register.", relies_on?),
            "Write it again in SQL or Python.",
        ),
        (_, ObjectClass::Cluster) => (
            BlockerCause::ClusterMode,
            format!("It uses {}, which Unity Catalog rejects.", relies_on?),
            "Give it the standard or the dedicated access mode.",
        ),
        _ => return None,
    };
    Some(Blocker { cause, message, remedy: remedy.into() })
}

fn overlaps<'a>(placements: &[Placement<'a>]) -> HashMap<&'a Source, &'a Source> {
    let folder = |placement: &Placement<'a>| {
        let in_place = placement.item?.url().filter(|_| placement.route().shares_files());
        Some((in_place.map(Cow::from).or_else(|| placement.location().map(Cow::from))?, placement.source))
    };
    let tables: Vec<_> = active(placements).filter_map(folder).collect();
    let by_url: HashMap<&str, &Source> = tables.iter().rev().map(|(url, source)| (&**url, *source)).collect();
    let mut overlaps = HashMap::default();
    for (url, source) in &tables {
        for other in ancestors(url).filter_map(|folder| by_url.get(folder)).filter(|other| *other != source) {
            overlaps.entry(*source).or_insert(*other);
            overlaps.entry(*other).or_insert(*source);
        }
    }
    overlaps
}

/// For a function that shares its target, another that does.
fn twin_functions<'a>(placements: &[Placement<'a>]) -> HashMap<&'a Source, &'a Source> {
    let (mut firsts, mut twins) = (HashMap::default(), HashMap::default());
    for placement in active(placements)
        .filter(|placement| placement.item.is_some_and(|item| item.class == ObjectClass::Function))
    {
        let first = *firsts.entry(placement.target()).or_insert(placement.source);
        if first != placement.source {
            twins.extend([(placement.source, first), (first, placement.source)]);
        }
    }
    twins
}

fn active<'p, 'a>(placements: &'p [Placement<'a>]) -> impl Iterator<Item = &'p Placement<'a>> {
    placements
        .iter()
        .filter(|placement| placement.is_active() && placement.item.is_some_and(|item| !item.is_removed()))
}

pub(super) fn warnings(
    inventory: &Inventory,
    item: &Item,
    placement: &Placement,
    share: Option<&Share>,
) -> Vec<String> {
    let (outline, route) = (&item.outline, placement.route());
    let is_unsized = route.copies_data() && outline.bytes.is_none() && placement.has_size_limit();
    let is_relation = outline.kind.is_relation();
    let schema = inventory
        .item(&Source::new(&outline.source.schema, ""))
        .filter(|_| outline.kind != ObjectKind::Schema);
    let is_catalog_unknown = inventory
        .surroundings
        .wide_grants
        .iter()
        .any(|wide| wide.on == WideSecurable::Catalog && wide.grants.is_none());
    let inherits_unknown = is_catalog_unknown || schema.is_some_and(|schema| schema.outline.grants.is_none());
    let is_unfamiliar = outline.format.as_deref().is_some_and(|format| !is_file_format(format));
    let fixed = [
        (
            schema.is_some_and(|schema| schema.outline.error.is_some()),
            "Its schema could not be read in full.",
        ),
        (
            is_unfamiliar && route.copies_data(),
            "Its format is not a known file format. If it reads another system, a copy would freeze its rows.",
        ),
        (
            outline.grants.is_some() && inherits_unknown,
            "The grants on its schema or the catalog are unknown, so a DENY may be missed.",
        ),
        (item.has_old_details, "Its grants and size are those of an earlier crawl."),
        (route == Route::AsExternal, "Dropping the Hive table afterwards deletes the files of both tables."),
        (outline.is_bucketed && route.copies_data(), "The copy is not bucketed."),
        (outline.is_partitioned && !outline.is_delta() && route.shares_files(), STRAY_PARTITIONS),
        (is_unsized, "Its size is unknown, so the size threshold cannot be applied."),
        (
            outline.is_sketch && outline.is_delta(),
            "Its Delta log has not been read, so a marker there may be missed.",
        ),
        (outline.grants.is_none() && route != Route::None, "Its grants are unknown."),
        (
            is_relation && placement.is_mapped && !inventory.has_listed(placement.catalog, placement.schema),
            "Its target's schema could not be listed, so the name may be taken.",
        ),
        (
            route.shares_files()
                && inventory.surroundings.external_locations.is_none()
                && !inventory.surroundings.needs_no_locations,
            "The external locations could not be listed, so none may cover it.",
        ),
    ];
    let stale_marker = outline
        .upgraded_to
        .as_ref()
        .filter(|_| !(outline.is_delta() && share.is_some()))
        .map(|target| format!("It is marked as upgraded to {target}, where no upgrade of it was found."));
    let paths = outline.references.iter().filter(|references| !references.paths.is_empty());
    let paths = paths.map(|references| {
        format!("It reads {} by path, which no mapping changes.", some_of(&references.paths))
    });
    fixed
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, text)| text.into())
        .chain(stale_marker)
        .chain(paths)
        .chain(share.into_iter().flat_map(|share| share.notes.iter().cloned()))
        .collect()
}
