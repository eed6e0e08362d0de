//! Merges a colleague's changes to the workspace's file, row by row.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use super::columns::Column;
use super::values::{METHODS, NO, YES};
use super::{
    Layout, Mapping, MappingDiff, MappingFile, Patch, Resolver, RowDiff, Rule, Side, UploadRequest, export,
};
use crate::assessment::routes;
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
///
/// Before the first of those, our defaults stand in for that file, so that they never overrule a colleague.
pub fn merge(
    mapping: &Mapping,
    inventory: &Inventory,
    theirs: Option<&MappingFile>,
    request: &UploadRequest,
) -> Merge {
    let exported = |mapping: &Mapping| export(&Resolver::new(mapping, inventory), Layout::Tables);
    let ours = exported(mapping).0;
    let shared = mapping.settings.shared.as_ref().and_then(|text| MappingFile::read(text.as_bytes()).ok());
    let is_first = shared.is_none();
    let base = theirs.map(|_| shared.unwrap_or_else(|| exported(&only_defaults(mapping)).0));
    let is_known = |column: &String| {
        [Some(&ours), base.as_ref()].into_iter().flatten().any(|file| file.extra_columns.contains(column))
    };
    let new_columns: Vec<_> =
        theirs.iter().flat_map(|file| &file.extra_columns).filter(|column| !is_known(column)).collect();
    let [our_rows, their_rows, base_rows] = [Some(&ours), theirs, base.as_ref()].map(rows);

    let (mut taken, mut conflicts, mut unsettled) = (Vec::new(), Vec::new(), BTreeSet::new());
    for source in sources(&our_rows, &their_rows) {
        let [our, their, base] = [&our_rows, &their_rows, &base_rows].map(|rows| rows.get(source).copied());
        // A column that only they have is taken whole, so it makes no row a conflict.
        let mut compared = their.cloned();
        compared.iter_mut().for_each(|rule| rule.extras.retain(|column, _| !new_columns.contains(&column)));
        let was_left_out = is_first && our.is_none() && base.is_some();
        let winner = match () {
            () if is_same(our, compared.as_ref()) => continue,
            () if is_same(compared.as_ref(), base) && !was_left_out => continue,
            () if is_same(our, base) => Some(Side::Theirs),
            () => request.choices.get(&source.to_string()).copied().or(request.prefer),
        };
        match winner {
            None => {
                let [before, after] = [our, their].map(|rule| rule.map(Rule::in_short));
                conflicts.push(RowDiff { source: source.to_string(), before, after });
                unsettled.insert(source);
            }
            Some(Side::Ours) => {}
            Some(Side::Theirs) => taken.push((source, their)),
        }
    }

    let mut merged = mapping.patched(taking(&Resolver::new(mapping, inventory), &ours, &taken));
    merged.apply(taking_columns(&merged, theirs, &new_columns));
    let (mut file, mut notes) = exported(&merged);
    if merged.settings.defaults.only_listed && !mapping.settings.defaults.only_listed {
        notes.push("The workspace's file leaves tables out, so tables that are crawled later stay out until you add them.".into());
    }
    // Their order stays, so that the file changes as little as it can.
    file.rows
        .sort_by_key(|(source, _)| their_rows.get(source).and_then(|rule| rule.position).unwrap_or(u64::MAX));
    let merged_rows = rows(Some(&file));
    let [incoming, outgoing] = [&our_rows, &their_rows].map(|side| {
        let mut diff = MappingDiff::default();
        for source in sources(side, &merged_rows).difference(&unsettled) {
            let [before, after] =
                [side, &merged_rows].map(|rows| rows.get(source).map(|rule| rule.in_short()));
            diff.note(source, before, after);
        }
        diff
    });
    let text: Arc<str> = file.to_csv().into();
    merged.settings.shared = Some(text.clone());
    Merge { ours, mapping: merged, text, file, incoming, outgoing, conflicts, notes }
}

fn only_defaults(mapping: &Mapping) -> Mapping {
    let mut settings = mapping.settings.clone();
    settings.defaults.only_listed = false;
    Mapping::new(settings, [])
}

fn taking(resolver: &Resolver, ours: &MappingFile, taken: &[(&Source, Option<&Rule>)]) -> Patch {
    let mapping = resolver.mapping;
    let (mut settings, mut rules) = (mapping.settings.clone(), HashMap::default());
    // A row can only be left out once every other is listed.
    if taken.iter().any(|(_, rule)| rule.is_none()) {
        settings.defaults.only_listed = true;
        let listed = |source: &Source| mapping.changed(source, |_| {}).1.unwrap_or_default();
        rules.extend(ours.rows.iter().map(|(source, _)| (source.clone(), Some(listed(source)))));
    }
    for (source, theirs) in taken {
        let placement = resolver.place(source);
        let own = |theirs: &Rule| {
            let mut rule = Rule { position: placement.rule.and_then(|rule| rule.position), ..theirs.clone() };
            // A cell that they emptied would otherwise come back from our schema's row.
            if rule.skip.is_empty() && placement.inherited(&Column::Skip) == Some(YES) {
                rule.skip = NO.into();
            }
            let default =
                placement.item.and_then(|item| routes(item).first()).filter(|route| METHODS.contains(route));
            if let Some(route) =
                default.filter(|_| rule.method.is_empty() && placement.inherited(&Column::Method).is_some())
            {
                rule.method = route.key().into();
            }
            Arc::new(rule)
        };
        rules.insert((*source).clone(), theirs.map(own));
    }
    Patch { settings: Some(settings), rules: rules.into_iter().collect() }
}

fn taking_columns(mapping: &Mapping, theirs: Option<&MappingFile>, new_columns: &[&String]) -> Patch {
    let mut settings = mapping.settings.clone();
    let is_used = |column: &String| {
        new_columns.contains(&column) || mapping.rules().values().any(|rule| rule.extras.contains_key(column))
    };
    let lacking = theirs
        .iter()
        .flat_map(|file| &file.extra_columns)
        .filter(|column| !mapping.settings.table_columns.contains(column));
    settings.table_columns.extend(lacking.filter(|column| is_used(column)).cloned());
    let filled = |(source, theirs): &(Source, Arc<Rule>)| {
        let cells: Vec<_> =
            theirs.extras.clone().into_iter().filter(|(column, _)| new_columns.contains(&column)).collect();
        let is_mapped = !settings.defaults.only_listed
            || mapping.rules().get(source).is_some_and(|rule| !rule.is_unlisted);
        (is_mapped && !cells.is_empty()).then(|| mapping.changed(source, |rule| rule.extras.extend(cells)))
    };
    let rules = theirs.iter().flat_map(|file| &file.rows).filter_map(filled).collect();
    Patch { settings: Some(settings), rules }
}

fn sources<'a>(one: &Rows<'a>, other: &Rows<'a>) -> BTreeSet<&'a Source> {
    one.keys().chain(other.keys()).copied().collect()
}

fn rows(file: Option<&MappingFile>) -> Rows<'_> {
    file.into_iter().flat_map(|file| &file.rows).map(|(source, rule)| (source, &**rule)).collect()
}

fn is_same(one: Option<&Rule>, other: Option<&Rule>) -> bool {
    one.zip(other).map_or(one.is_none() && other.is_none(), |(one, other)| one.says_the_same(other))
}
