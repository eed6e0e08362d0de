//! Merges a colleague's changes to the workspace's file, row by row.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use super::{
    Layout, Mapping, MappingDiff, MappingFile, Patch, Resolver, RowDiff, Rule, Side, UploadRequest, export,
};
use crate::inventory::{Inventory, Source};

pub struct Merge {
    /// Our file before the merge.
    pub ours: MappingFile,
    /// The mapping with their changes, which also remembers `text` as the shared file.
    pub mapping: Mapping,
    /// What the workspace's file becomes.
    pub text: Arc<str>,
    pub file: MappingFile,
    pub incoming: MappingDiff,
    pub outgoing: MappingDiff,
    /// Those that the request does not settle. Meanwhile they keep our row.
    pub conflicts: Vec<RowDiff>,
    pub notes: Vec<String>,
}

type Rows<'a> = HashMap<&'a Source, &'a Rule>;

/// A row that only one side changed since the last download or upload is taken from that side.
pub fn merge(
    mapping: &Mapping,
    inventory: &Inventory,
    theirs: Option<&MappingFile>,
    request: &UploadRequest,
) -> Merge {
    let ours = export(&Resolver::new(mapping, inventory), Layout::Tables).0;
    let shared = mapping.settings.shared.as_ref().filter(|_| theirs.is_some());
    let base = shared.and_then(|text| MappingFile::read(text.as_bytes()).ok());
    let [our_rows, their_rows, base_rows] = [Some(&ours), theirs, base.as_ref()].map(rows);

    let (mut taken, mut incoming, mut conflicts) = (Vec::new(), MappingDiff::default(), Vec::new());
    for source in our_rows.keys().chain(their_rows.keys()).copied().collect::<BTreeSet<_>>() {
        let [our, their, base] = [&our_rows, &their_rows, &base_rows].map(|rows| rows.get(source).copied());
        let choice = || request.choices.get(&source.to_string()).copied().or(request.prefer);
        let winner = match () {
            () if is_same(our, their) || is_same(their, base) => continue,
            () if is_same(our, base) => Some(Side::Theirs),
            () => choice(),
        };
        let [before, after] = [our, their].map(|rule| rule.map(Rule::in_short));
        match winner {
            None => conflicts.push(RowDiff { source: source.to_string(), before, after }),
            Some(Side::Ours) => {}
            Some(Side::Theirs) => {
                incoming.note(source, before, after);
                taken.push((source, their));
            }
        }
    }

    let mut mapping = mapping.patched(taking(mapping, &ours, &taken));
    let new_columns: Vec<_> = theirs.iter().flat_map(|file| &file.extra_columns).cloned().collect();
    for column in new_columns {
        if !mapping.settings.table_columns.contains(&column) {
            mapping.settings.table_columns.push(column);
        }
    }
    let (mut file, notes) = export(&Resolver::new(&mapping, inventory), Layout::Tables);
    // Their order stays, so that the file changes as little as it can.
    file.rows
        .sort_by_key(|(source, _)| their_rows.get(source).and_then(|rule| rule.position).unwrap_or(u64::MAX));
    let merged_rows = rows(Some(&file));
    let mut outgoing = MappingDiff::default();
    for source in their_rows.keys().chain(merged_rows.keys()).copied().collect::<BTreeSet<_>>() {
        let [before, after] =
            [&their_rows, &merged_rows].map(|rows| rows.get(source).map(|rule| rule.in_short()));
        outgoing.note(source, before, after);
    }
    let text: Arc<str> = file.to_csv().into();
    mapping.settings.shared = Some(text.clone());
    Merge { ours, mapping, text, file, incoming, outgoing, conflicts, notes }
}

fn taking(mapping: &Mapping, ours: &MappingFile, taken: &[(&Source, Option<&Rule>)]) -> Patch {
    let (mut settings, mut rules) = (mapping.settings.clone(), HashMap::default());
    // A row can only be left out once every other is listed.
    if taken.iter().any(|(_, rule)| rule.is_none()) {
        settings.defaults.only_listed = true;
        let unlisted = ours
            .rows
            .iter()
            .filter(|(source, _)| mapping.rules().get(source).is_none_or(|rule| rule.is_unlisted));
        rules.extend(unlisted.map(|(source, _)| {
            (source.clone(), Some(mapping.changed(source, |_| {}).1.unwrap_or_default()))
        }));
    }
    for (source, rule) in taken {
        let position = mapping.rules().get(source).and_then(|rule| rule.position);
        rules.insert((*source).clone(), rule.map(|rule| Arc::new(Rule { position, ..rule.clone() })));
    }
    Patch { settings: Some(settings), rules: rules.into_iter().collect() }
}

fn rows(file: Option<&MappingFile>) -> Rows<'_> {
    file.into_iter().flat_map(|file| &file.rows).map(|(source, rule)| (source, &**rule)).collect()
}

fn is_same(one: Option<&Rule>, other: Option<&Rule>) -> bool {
    one.zip(other).map_or(one.is_none() && other.is_none(), |(one, other)| one.says_the_same(other))
}
