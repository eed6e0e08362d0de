//! What the user has decided. Defaults are computed, so only decisions are stored.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::by_schema::BySchema;
use super::values::{NO, YES};
use super::{Layout, MappingDefaults};
use crate::inventory::Source;

/// A row for a table, a view or a schema, in which an empty cell inherits.
///
/// Cells are text, so that a wrong one can be kept and shown. It is stored as JSON, so its fields are a file format.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rule {
    /// Its place in the file that it came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<u64>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub workspace: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub catalog: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub schema: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub table: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub skip: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub location: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub method: String,
    /// The cells that are not empty in the user's own columns.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub extras: BTreeMap<String, String>,
    /// It only skips a table that is not mapped, and does not map it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_unlisted: bool,
}

/// It is stored as JSON, so its fields are a file format.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub defaults: MappingDefaults,
    /// The user's own columns.
    pub table_columns: Vec<String>,
    pub schema_columns: Vec<String>,
    /// The workspace's file when it was last downloaded or uploaded, from which a merge tells who changed what.
    pub shared: Option<Arc<str>>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Mapping {
    pub settings: Settings,
    rules: HashMap<Source, Arc<Rule>>,
    by_schema: BySchema,
}

/// Settings and rules to put in place. A source is in it once at most, and `None` removes its rule.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Patch {
    pub settings: Option<Settings>,
    pub rules: Vec<(Source, Option<Arc<Rule>>)>,
}

impl Patch {
    pub fn is_empty(&self) -> bool {
        self.settings.is_none() && self.rules.is_empty()
    }
}

impl Rule {
    /// Here, so that they are built with this crate's optimisation. So are those of [`Mapping`].
    pub fn from_json(json: &str) -> serde_json::Result<Self> {
        serde_json::from_str(json)
    }

    pub fn to_json(&self) -> serde_json::Result<String> {
        serde_json::to_string(self)
    }
}

impl Settings {
    pub fn extra_columns(&self, layout: Layout) -> &[String] {
        match layout {
            Layout::Tables => &self.table_columns,
            Layout::Schemas => &self.schema_columns,
        }
    }
}

impl Layout {
    pub fn of(source: &Source) -> Self {
        if source.is_schema() { Self::Schemas } else { Self::Tables }
    }
}

impl Mapping {
    pub fn new(settings: Settings, rules: impl IntoIterator<Item = (Source, Arc<Rule>)>) -> Self {
        let (rules, mut by_schema) = (HashMap::from_iter(rules), BySchema::default());
        rules.iter().for_each(|(source, rule)| by_schema.replace(source, None, Some(rule)));
        Self { settings, rules, by_schema }
    }

    pub fn rules(&self) -> &HashMap<Source, Arc<Rule>> {
        &self.rules
    }

    pub(super) fn by_schema(&self) -> &BySchema {
        &self.by_schema
    }

    pub fn from_json(json: &str) -> serde_json::Result<Self> {
        let Patch { settings, rules } = serde_json::from_str(json)?;
        Ok(Self::new(
            settings.unwrap_or_default(),
            rules.into_iter().filter_map(|(source, rule)| Some((source, rule?))),
        ))
    }

    pub fn to_json(&self) -> serde_json::Result<String> {
        let rules = self.rules.iter().map(|(source, rule)| (source.clone(), Some(rule.clone()))).collect();
        serde_json::to_string(&Patch { settings: Some(self.settings.clone()), rules })
    }

    /// Gives the patch that leads back, which holds only what really changed.
    pub fn apply(&mut self, patch: Patch) -> Patch {
        let settings = patch.settings.filter(|settings| *settings != self.settings);
        let settings = settings.map(|settings| std::mem::replace(&mut self.settings, settings));
        let put = |(source, rule): (Source, Option<Arc<Rule>>)| {
            let before = match &rule {
                Some(rule) => self.rules.insert(source.clone(), rule.clone()),
                None => self.rules.remove(&source),
            };
            self.by_schema.replace(&source, before.as_ref(), rule.as_ref());
            (before != rule).then_some((source, before))
        };
        Patch { settings, rules: patch.rules.into_iter().filter_map(put).collect() }
    }

    pub fn patched(&self, patch: Patch) -> Self {
        let mut mapping = self.clone();
        mapping.apply(patch);
        mapping
    }

    /// The entry of a patch that changes one rule. A rule that says nothing stays only where it lists its source.
    pub fn changed(&self, source: &Source, change: impl FnOnce(&mut Rule)) -> (Source, Option<Arc<Rule>>) {
        let mut rule = self.rules.get(source).map(|rule| Rule::clone(rule)).unwrap_or_default();
        rule.is_unlisted = false;
        change(&mut rule);
        let is_needed =
            rule != Rule::default() || (self.settings.defaults.only_listed && !source.is_schema());
        (source.clone(), is_needed.then(|| Arc::new(rule)))
    }

    /// Unskipping a table in a skipped schema makes it an exception.
    pub fn skipping(&self, sources: &[&Source], skip: bool) -> Patch {
        let named: foldhash::HashSet<_> = sources.iter().copied().collect();
        let change = |source: &&Source| {
            let schema = Source::new(&source.schema, "");
            let stays_skipped =
                !named.contains(&schema) && self.rules.get(&schema).is_some_and(|rule| rule.skip == YES);
            let value = if skip {
                YES
            } else if stays_skipped {
                NO
            } else {
                ""
            };
            let is_unlisted = self.rules.get(*source).is_none_or(|rule| rule.is_unlisted);
            if is_unlisted && self.settings.defaults.only_listed && !source.is_schema() {
                let rule = Rule { skip: YES.into(), is_unlisted, ..Rule::default() };
                return Some(((*source).clone(), skip.then(|| rule.into())));
            }
            let says_something = !value.is_empty() || self.rules.contains_key(*source);
            says_something.then(|| self.changed(source, |rule| rule.skip = value.into()))
        };
        Patch { settings: None, rules: named.iter().filter_map(change).collect() }
    }
}
