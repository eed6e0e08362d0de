//! The exception list: every overlap with its kinds, searched and paged.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use sha2::{Digest, Sha256};

use super::facts::{Described, side_by_side};
use super::overlaps::{Member, Overlap};
use super::{
    Exception, KindCount, Resolution, SharedFact, SharedKind, SharedPage, SharedQuery, SharedSelection,
    SharedTable, Sharing,
};
use crate::inventory::{HiveObject, Outline, Source, WideSecurable};
use crate::{ErrorCode, Problem};

/// For each party, the objects that [`Sharing::needed_definitions`] names.
pub type Definitions = Vec<HashMap<Source, HiveObject>>;

pub struct ExceptionList {
    pub sharing: Arc<Sharing>,
    definitions: Definitions,
    /// The pairs of parties that use one external metastore, both ways round.
    pub(super) joined: HashSet<(usize, usize)>,
    /// One for each overlap.
    entries: Vec<Entry>,
}

struct Entry {
    id: String,
    kinds: Vec<SharedKind>,
    is_resolved: bool,
    search_text: String,
}

impl Sharing {
    /// A party's shared tables, and their schemas.
    pub fn needed_definitions(&self, party: usize) -> Vec<&Outline> {
        let inventory = &self.parties[party].inventory;
        let own = self.members.iter().filter(|table| table.workspace == party);
        let schema = |table: &Member| inventory.position(&Source::new(&table.source.schema, ""));
        let positions: BTreeSet<_> = own.flat_map(|table| [table.item, schema(table)]).flatten().collect();
        positions.into_iter().map(|index| &inventory.items[index].outline).collect()
    }
}

impl ExceptionList {
    pub fn new(sharing: Arc<Sharing>, definitions: Definitions) -> Self {
        let mut list = Self { sharing, definitions, joined: HashSet::default(), entries: Vec::new() };
        list.joined = list.find_joined();
        list.entries = list.sharing.overlaps.iter().map(|overlap| list.entry(overlap)).collect();
        list
    }

    fn entry(&self, overlap: &Overlap) -> Entry {
        let places = format!("{}\n{}", overlap.url, overlap.inner_url.as_deref().unwrap_or_default());
        let names: Vec<_> = self.sharing.tables(overlap).map(|table| self.sharing.name(table)).collect();
        let kinds: BTreeSet<_> = match overlap.inner_url {
            Some(_) => [SharedKind::Nested].into(),
            None => self
                .facts(overlap)
                .iter()
                .filter_map(|fact| fact.difference)
                .chain([SharedKind::SameLocation])
                .chain(self.has_one_entry(overlap).then_some(SharedKind::Metastore))
                .collect(),
        };
        Entry {
            id: hex::encode(&Sha256::digest(&places)[..6]),
            kinds: kinds.into_iter().collect(),
            is_resolved: self.sharing.is_resolved(overlap),
            search_text: format!("{places}\n{}", names.join("\n")).to_lowercase(),
        }
    }

    pub(super) fn definition(&self, table: &Member) -> Option<&HiveObject> {
        self.definitions.get(table.workspace)?.get(&table.source).filter(|_| table.item.is_some())
    }

    fn facts(&self, overlap: &Overlap) -> Vec<SharedFact> {
        let described = |member: &Member| {
            let table = self.definition(member)?;
            let schema = self.definitions[member.workspace].get(&Source::new(&table.source.schema, ""));
            let wide = &self.sharing.parties[member.workspace].inventory.surroundings.wide_grants;
            let on_catalog =
                wide.iter().filter(|wide| wide.on == WideSecurable::Catalog).map(|wide| &wide.grants);
            let inherited =
                on_catalog.chain(schema.map(|schema| &schema.grants)).flatten().flatten().collect();
            Some(Described { table, inherited })
        };
        side_by_side(
            &Vec::from_iter(self.sharing.tables(overlap).map(described)),
            overlap.inner_url.is_none(),
        )
    }

    /// `not_crawled` is left for the caller to fill.
    pub fn page(&self, query: &SharedQuery, offset: usize, limit: usize) -> SharedPage {
        let (sharing, of_any_kind) =
            (&self.sharing, self.matches(&SharedQuery { kind: None, ..query.clone() }));
        let of_kind = |kind: Option<SharedKind>| {
            of_any_kind
                .iter()
                .copied()
                .filter(move |at| kind.is_none_or(|kind| self.entries[*at].kinds.contains(&kind)))
        };
        let tables = of_kind(query.kind).flat_map(|at| sharing.tables(&sharing.overlaps[at]));
        let workspaces: BTreeSet<_> = tables.map(|table| table.workspace).collect();
        let count = |kind: &SharedKind| KindCount {
            kind: *kind,
            label: kind.label().into(),
            count: of_kind(Some(*kind)).count() as u64,
        };
        let items =
            sharing.parties.iter().flat_map(|party| &party.inventory.items).filter(|item| !item.is_removed());
        SharedPage {
            compared: sharing.parties.iter().map(|party| party.connection.clone()).collect(),
            not_crawled: Vec::new(),
            unlocated: items.filter_map(|item| item.storage.as_ref()?.unknown_mount.as_ref()).count() as u64,
            total: self.entries.len() as u64,
            unresolved: self.entries.iter().filter(|entry| !entry.is_resolved).count() as u64,
            kinds: SharedKind::ALL.iter().map(count).collect(),
            matches: of_kind(query.kind).count() as u64,
            workspaces: workspaces.into_iter().map(|at| sharing.workspaces[at].clone()).collect(),
            suggested: Resolution::suggested_for(query.kind.as_slice()),
            exceptions: of_kind(query.kind).skip(offset).take(limit).map(|at| self.exception(at)).collect(),
        }
    }

    /// Positions among the overlaps. A word can also be an id.
    fn matches(&self, query: &SharedQuery) -> Vec<usize> {
        let search = query.search.to_lowercase();
        let is_in = |overlap, name: &String| {
            self.sharing.tables(overlap).any(|table| self.sharing.workspaces[table.workspace] == *name)
        };
        let is_match = |at: &usize| {
            let entry = &self.entries[*at];
            search.split_whitespace().all(|word| entry.id == word || entry.search_text.contains(word))
                && query.kind.is_none_or(|kind| entry.kinds.contains(&kind))
                && query.is_resolved.is_none_or(|is_resolved| is_resolved == entry.is_resolved)
                && query.connection.as_ref().is_none_or(|name| is_in(&self.sharing.overlaps[*at], name))
        };
        (0..self.entries.len()).filter(is_match).collect()
    }

    pub(super) fn select(&self, selection: &SharedSelection) -> Result<Vec<usize>, Problem> {
        match selection {
            SharedSelection::Query { query, except } => {
                let except: HashSet<_> = except.iter().collect();
                Ok(self
                    .matches(query)
                    .into_iter()
                    .filter(|at| !except.contains(&self.entries[*at].id))
                    .collect())
            }
            SharedSelection::Ids { ids } => {
                let known: HashMap<_, _> =
                    self.entries.iter().enumerate().map(|(at, entry)| (&entry.id, at)).collect();
                let position = |id: &String| {
                    let message = format!("The list of shared tables has no `{id}`");
                    let absent = || {
                        Problem::new(
                            ErrorCode::InvalidInput,
                            message,
                            "Take an id from the list (lakeshift shared).",
                        )
                    };
                    known.get(&id.trim().to_lowercase()).copied().ok_or_else(absent)
                };
                Ok(ids.iter().map(position).collect::<Result<BTreeSet<_>, _>>()?.into_iter().collect())
            }
        }
    }

    pub(super) fn id(&self, at: usize) -> &str {
        &self.entries[at].id
    }

    fn exception(&self, at: usize) -> Exception {
        let (sharing, overlap, entry) = (&self.sharing, &self.sharing.overlaps[at], &self.entries[at]);
        let table = |table: &Member| {
            let role = sharing.role(overlap, table);
            SharedTable {
                workspace: sharing.workspaces[table.workspace].clone(),
                id: sharing.item(table).map(|item| item.outline.id()),
                name: table.source.to_string(),
                target: table.target.to_string(),
                is_upgraded: table.is_upgraded,
                role,
                role_label: role.label().into(),
            }
        };
        Exception {
            id: entry.id.clone(),
            url: overlap.url.clone(),
            inner_url: overlap.inner_url.clone(),
            kinds: entry.kinds.clone(),
            is_resolved: entry.is_resolved,
            suggested: Resolution::suggested_for(&entry.kinds),
            tables: sharing.tables(overlap).map(table).collect(),
            facts: self.facts(overlap),
        }
    }
}
