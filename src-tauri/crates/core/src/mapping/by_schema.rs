//! What a mapping's rows say about each schema, kept up to date so that no edit has to read them all.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::Rule;
use crate::inventory::Source;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct BySchema(HashMap<String, SchemaRules>);

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct SchemaRules {
    pub own: Option<Arc<Rule>>,
    pub table_rows: usize,
    /// How many of those name each target catalog and schema. An empty catalog is the inherited one.
    places: BTreeMap<(String, String), usize>,
}

impl BySchema {
    pub fn get(&self, schema: &str) -> Option<&SchemaRules> {
        self.0.get(schema)
    }

    pub fn replace(&mut self, source: &Source, before: Option<&Arc<Rule>>, after: Option<&Arc<Rule>>) {
        let [before, after] = [before, after].map(|rule| rule.filter(|rule| !rule.is_unlisted));
        let rules = self.0.entry(source.schema.clone()).or_default();
        let place = |rule: &Arc<Rule>| {
            let schema = if rule.schema.is_empty() { &source.schema } else { &rule.schema };
            (rule.catalog.clone(), schema.clone())
        };
        if source.is_schema() {
            rules.own = after.cloned();
        } else {
            rules.table_rows =
                rules.table_rows + usize::from(after.is_some()) - usize::from(before.is_some());
            if let Some(place) = after.map(place) {
                *rules.places.entry(place).or_default() += 1;
            }
            if let Some((place, count)) =
                before.map(place).and_then(|place| rules.places.remove_entry(&place))
            {
                rules.places.extend((count > 1).then(|| (place, count - 1)));
            }
        }
        if *rules == SchemaRules::default() {
            self.0.remove(&source.schema);
        }
    }

    /// Every target catalog and schema that a row names. Either may be empty.
    pub fn places(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.values().flat_map(|rules| {
            let of_tables = rules.places.keys().map(|(catalog, schema)| (catalog.as_str(), schema.as_str()));
            of_tables.chain(rules.own.iter().map(|rule| (rule.catalog.as_str(), rule.schema.as_str())))
        })
    }
}

impl SchemaRules {
    /// Where most of its tables' rows send them, unless those name no catalog.
    pub fn home(&self) -> Option<(&str, &str)> {
        let ((catalog, schema), _) = self.places.iter().rev().max_by_key(|(_, count)| **count)?;
        (!catalog.is_empty()).then_some((catalog, schema))
    }
}
