//! How a new reading of an object relates to an older one.

use std::collections::{BTreeMap, BTreeSet};

use super::{Difference, HiveObject};

/// The metastore changes these at every write.
const RESTLESS_PROPERTIES: [&str; 11] = [
    "transient_lastDdlTime",
    "delta.lastCommitTimestamp",
    "delta.lastUpdateVersion",
    "metadata_location",
    "previous_metadata_location",
    "current-snapshot-id",
    "current-snapshot-summary",
    "current-snapshot-timestamp-ms",
    "snapshot-count",
    "last_commit_time_sync",
    "last_commit_completion_time_sync",
];

impl HiveObject {
    /// Keeps the details that an earlier crawl read, until they are read again.
    pub fn keep_details_of(&mut self, old: &Self) {
        let holds_nothing = |object: &Self| {
            *object
                == Self {
                    kind: object.kind,
                    source: object.source.clone(),
                    error: object.error.clone(),
                    ..Self::default()
                }
        };
        if self.error.is_some() && holds_nothing(self) {
            *self = Self { error: self.error.take(), has_earlier_error: false, ..old.clone() };
            return;
        }
        if self.grants.is_none() {
            (self.grants, self.why_no_grants) = (old.grants.clone(), old.why_no_grants.clone());
        }
        if (&self.location, &self.format) != (&old.location, &old.format) {
            return;
        }
        self.bytes = self.bytes.or(old.bytes);
        // A listing does not notice that a folder or a log is gone.
        if self.error.is_none() && old.error.is_some() && self.kind.is_relation() && self.view == old.view {
            (self.error, self.has_earlier_error) = (old.error.clone(), true);
        }
        if self.is_sketch && !old.is_sketch && self.listing_digest == old.listing_digest {
            (self.properties, self.is_sketch) = (old.properties.clone(), false);
            self.comment.clone_from(&old.comment);
            if self.is_delta() || self.format.as_deref() == Some("ICEBERG") {
                self.partitioned_by.clone_from(&old.partitioned_by);
            }
        }
    }
}

/// What is known on both sides, and differs. Sizes are left out: they change with every write.
pub fn differences(before: &HiveObject, after: &HiveObject) -> Vec<Difference> {
    let mut found = Vec::new();
    let mut compare = |describe: &dyn Fn(&HiveObject) -> Option<BTreeMap<String, String>>| {
        let Some((before, after)) = describe(before).zip(describe(after)) else { return };
        for what in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
            let [before, after] = [&before, &after].map(|facts| facts.get(what).cloned().unwrap_or_default());
            if before != after {
                found.push(Difference { what: what.clone(), before, after });
            }
        }
    };
    compare(&definition);
    compare(&|object| {
        let columns = object.columns.as_ref()?.iter();
        Some(columns.map(|column| (format!("Column {}", column.name), column.data_type.clone())).collect())
    });
    compare(&|object| (!object.is_sketch && object.error.is_none()).then(|| properties(object)));
    compare(&|object| {
        let grants: Vec<_> = object.grants.as_ref()?.iter().map(ToString::to_string).collect();
        // The owner is one of the grants.
        Some(
            [
                ("Grants".into(), grants.join(", ")),
                ("Owner".into(), object.owner.clone().unwrap_or_default()),
            ]
            .into(),
        )
    });
    found
}

fn definition(object: &HiveObject) -> Option<BTreeMap<String, String>> {
    let text = |value: Option<&String>| value.cloned().unwrap_or_default();
    let bucketing =
        object.bucketing.as_ref().map(|by| format!("{} by {}", by.buckets, by.columns.join(", ")));
    let signature = object
        .function
        .as_ref()
        .map(|function| format!("({}) returns {}", function.inputs.join(", "), function.returns.join(", ")));
    let body =
        object.function.as_ref().and_then(|function| function.body.as_ref().or(function.class.as_ref()));
    let facts = [
        ("Type", if object.is_managed { "managed" } else { "external" }.to_owned()),
        ("Format", text(object.format.as_ref())),
        ("Location", text(object.location.as_ref())),
        ("SerDe", text(object.serde.as_ref().map(|serde| &serde.library))),
        ("Bucketing", bucketing.unwrap_or_default()),
        ("View text", text(object.view.as_ref().map(|view| &view.text))),
        ("Signature", signature.unwrap_or_default()),
        ("Body", text(body)),
        ("Access mode", text(object.cluster.as_ref().map(|cluster| &cluster.mode))),
    ];
    let options = object.options.iter().map(|(key, value)| (format!("Option {key}"), value.clone()));
    let was_read = object.error.is_none() || object.format.is_some();
    was_read.then(|| facts.into_iter().map(|(what, value)| (what.to_owned(), value)).chain(options).collect())
}

/// With the comment and the partitioning, which Delta also keeps in its log.
fn properties(object: &HiveObject) -> BTreeMap<String, String> {
    let lasting = object.properties.iter().filter(|(key, _)| !RESTLESS_PROPERTIES.contains(&key.as_str()));
    lasting
        .map(|(key, value)| (format!("Property {key}"), value.clone()))
        .chain([
            ("Comment".into(), object.comment.clone().unwrap_or_default()),
            ("Partitioning".into(), object.partitioned_by.join(", ")),
        ])
        .collect()
}
