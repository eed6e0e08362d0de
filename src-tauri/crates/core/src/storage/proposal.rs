//! The smallest sensible set of external locations.
//!
//! - A proposal is the first folder under a bucket at which its tables part ways, or a lone table's parent.
//! - Unity Catalog forbids overlaps, so a proposal never holds an existing location or another proposal.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::address::ancestors;
use super::{
    LocationReport, MountUse, Mounts, NeededLocation, TableCount, canonical, dbfs_path, is_governable,
};
use crate::assessment::ObjectClass;
use crate::inventory::{Inventory, Mount};

const MAX_NAME_CHARS: usize = 200;

/// The existing external locations, by canonical URL.
pub struct Coverage<'a>(BTreeMap<String, &'a str>);

impl<'a> Coverage<'a> {
    pub fn of(inventory: &'a Inventory) -> Option<Self> {
        let existing = inventory.surroundings.external_locations.as_ref()?.iter();
        Some(Self(existing.map(|location| (canonical(&location.url), location.name.as_str())).collect()))
    }

    /// The location that holds a canonical URL.
    pub fn around<'u>(&self, url: &'u str) -> Option<&'u str> {
        ancestors(url).find(|folder| self.0.contains_key(*folder))
    }

    fn is_below(&self, url: &str) -> bool {
        let folder = format!("{url}/");
        self.0.range(folder.clone()..).next().is_some_and(|(other, _)| other.starts_with(&folder))
    }
}

/// `copies_to` are the URLs at which the mapping puts copies.
pub fn location_report(inventory: &Inventory, copies_to: &[String]) -> LocationReport {
    let known = Coverage::of(inventory);
    let existing_are_known = known.is_some();
    let coverage = known.unwrap_or(Coverage(BTreeMap::new()));
    let items = || inventory.items.iter().filter(|item| !item.is_removed());
    let urls = items().filter_map(|item| item.url()).chain(copies_to.iter().map(String::as_str));

    let mut covered: BTreeMap<&str, u64> = coverage.0.keys().map(|url| (url.as_str(), 0)).collect();
    let mut by_bucket = BTreeMap::<&str, Vec<&str>>::new();
    for url in urls.filter(|url| is_governable(url, inventory.surroundings.is_local)) {
        match coverage.around(url) {
            Some(location) => *covered.entry(location).or_default() += 1,
            None => by_bucket.entry(ancestors(url).last().unwrap_or(url)).or_default().push(url),
        }
    }
    let mut names: HashSet<String> = coverage.0.values().map(|name| name.to_lowercase()).collect();
    let missing = propose(by_bucket.into_values().collect(), &coverage).into_iter().map(|(url, tables)| {
        NeededLocation { name: free_name(url, &mut names), url: url.into(), exists: false, tables }
    });
    let existing = covered.into_iter().map(|(url, tables)| NeededLocation {
        name: coverage.0.get(url).copied().unwrap_or_default().into(),
        url: url.into(),
        exists: true,
        tables,
    });
    let databases = items().filter(|item| item.class == ObjectClass::Jdbc);
    LocationReport {
        locations: missing.chain(existing).collect(),
        existing_are_known,
        mounts: mount_uses(inventory),
        unknown_mounts: counted(items().filter_map(|item| item.storage.as_ref()?.unknown_mount.as_deref())),
        databases: counted(
            databases.map(|item| item.outline.relies_on.as_deref().unwrap_or("unknown address")),
        ),
    }
}

/// Each group holds URLs under one bucket.
fn propose<'u>(mut groups: Vec<Vec<&'u str>>, coverage: &Coverage) -> BTreeMap<&'u str, u64> {
    let mut proposals = BTreeMap::new();
    while let Some(urls) = groups.pop() {
        let Some(&first) = urls.first() else { continue };
        let fork = urls
            .iter()
            .fold(first, |fork, url| ancestors(fork).find(|folder| holds(folder, url)).unwrap_or(fork));
        let is_a_table = urls.contains(&fork);
        let parent = ancestors(fork).nth(1).filter(|parent| is_a_table && !coverage.is_below(parent));
        if is_a_table || !coverage.is_below(fork) {
            proposals.insert(parent.unwrap_or(fork), urls.len() as u64);
            continue;
        }
        let mut by_child = BTreeMap::<&str, Vec<&str>>::new();
        for url in urls {
            let child = ancestors(url).take_while(|folder| folder.len() > fork.len()).last();
            by_child.entry(child.unwrap_or(url)).or_default().push(url);
        }
        groups.extend(by_child.into_values());
    }
    proposals
}

fn holds(folder: &str, url: &str) -> bool {
    url.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Legal in both Unity Catalog and Terraform.
fn free_name(url: &str, taken: &mut HashSet<String>) -> String {
    let place = url.split_once("://").map_or(url, |(_, place)| place).replace(".dfs.core.windows.net", "");
    let words = place.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut stem = words.collect::<Vec<_>>().join("_").to_lowercase();
    if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
        stem.insert_str(0, "location_");
    }
    stem.truncate(MAX_NAME_CHARS);
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    std::iter::once(stem.clone()).chain(numbered).find(|name| taken.insert(name.clone())).unwrap_or(stem)
}

fn mount_uses(inventory: &Inventory) -> Vec<MountUse> {
    let crawled: Vec<&Mount> = inventory.surroundings.mounts.iter().flatten().collect();
    let crawled_names: BTreeSet<&str> = crawled.iter().map(|mount| mount.name.as_str()).collect();
    let imported =
        inventory.imported_mounts.iter().filter(|mount| !crawled_names.contains(mount.name.as_str()));
    let all: BTreeSet<&Mount> = crawled.into_iter().chain(imported).collect();
    let mounts = Mounts::new(all.iter().copied());
    let mut tables = BTreeMap::<String, u64>::new();
    for item in inventory.items.iter().filter(|item| !item.is_removed() && item.storage.is_some()) {
        let path = item.outline.location.as_deref().and_then(dbfs_path).unwrap_or_default();
        if let Some((name, _)) = mounts.resolve(&path) {
            *tables.entry(name.into()).or_default() += 1;
        }
    }
    let used = |mount: &Mount| MountUse {
        mount: mount.clone(),
        is_imported: !crawled_names.contains(mount.name.as_str()),
        tables: tables.get(&mount.name).copied().unwrap_or_default(),
    };
    let mut uses: Vec<_> = all.into_iter().map(used).collect();
    // Databricks' own folders, which lead to no URL, come last.
    uses.sort_by_key(|used| !used.mount.source.contains(":/"));
    uses
}

fn counted<'a>(names: impl Iterator<Item = &'a str>) -> Vec<TableCount> {
    let mut counts = BTreeMap::<&str, u64>::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    counts.into_iter().map(|(name, tables)| TableCount { name: name.into(), tables }).collect()
}
