//! The steps that bring a table into Unity Catalog, by its route.

use super::super::action::Action;
use super::super::draft::Draft;
use super::super::markers::{DUPLICATE_BY, MARKERS, of_target};
use super::super::{Change, Column, Entry, Registration, Securable, TableCopy};
use super::Context;
use super::object::Subject;
use crate::Finding;
use crate::assessment::{BlockerCause, ObjectClass, Route};
use crate::inventory::redact::REDACTED;
use crate::inventory::{HiveColumn, HiveObject, Properties, PropertyKind};
use crate::text::some_of;

/// What Hive, its SerDes and Iceberg keep among a table's properties.
const HIVE_KEYS: &str = "bucketing_version COLUMN_STATS_ACCURATE metadata_location numFilesErasureCoded numPartitions \
    previous_metadata_location rawDataSize snapshot-count STATS_GENERATED_VIA_STATS_TASK storage_handler uuid";
const HIVE_PREFIXES: &str =
    "avro. current-schema default- engine.hive. orc. parquet. serialization. skip. view.";
/// Delta takes a column's name with one of these only with column mapping.
const AWKWARD: [char; 10] = [' ', ',', ';', '{', '}', '(', ')', '\n', '\t', '='];

impl Context<'_> {
    /// Gives the URL of an external location that is missing for it.
    pub(super) fn create_table(&self, draft: &mut Draft, subject: &Subject) -> Option<String> {
        let Subject { index, pair, replaces, .. } = subject;
        let (item, route) = (&self.inventory.items[*index], pair.route?);
        if let Some(problem) = self.survey.ground.no_cluster.as_ref().filter(|_| pair.needs_cluster) {
            let message =
                format!("A SQL warehouse cannot read its SerDe. {}.", problem.message.trim_end_matches('.'));
            draft.block(BlockerCause::Cluster, message, &problem.next_step);
        }
        match draft.unreadable_format(subject.object) {
            Some(format) if route.copies_data() => {
                let remedy = "Register it in place if its methods allow that, or write it as Parquet with its own engine.";
                draft.block(
                    BlockerCause::Unreadable,
                    format!("It is stored as {format}, which Lakeshift cannot read to copy it."),
                    remedy,
                );
            }
            Some(format) => draft.note(format!(
                "Lakeshift cannot read {format}, so only its definition is verified, and not its rows."
            )),
            None => {}
        }
        let location = match self.survey.drifts.get(index) {
            _ if route.shares_files() => None,
            Some(drift) => drift.location.clone(),
            None => self.resolver.place_item(item).location(),
        };
        if let Some(url) = &location
            && let Some(table) = self.survey.neighbour_overlapping(url)
        {
            let message = format!("Its copy's location, {url}, overlaps the folder of {table}.");
            draft.block(BlockerCause::Mapping, message, "Give it another location in the mapping.");
        }
        let url = if route.shares_files() { item.url() } else { location.as_deref() };
        let missing =
            url.filter(|_| !replaces).and_then(|url| self.need_location(draft, url, "CREATE EXTERNAL TABLE"));
        draft.task.way_back = match (route.copies_data(), &location) {
            (false, _) => "A revert drops the target and unsets the marker. No file is touched.",
            (true, None) => "A revert deletes the copy, given consent, unless it was written to or its source is gone.",
            (true, Some(_)) => "A revert drops the copy and leaves its files, unless it was written to or its source is gone.",
        }
        .into();
        let mut markers = of_target(&pair.source, pair.workspace_id.as_ref());
        markers.extend(
            self.assessment.verdicts[*index].is_duplicate.then(|| (DUPLICATE_BY.into(), route.key().into())),
        );
        match route {
            Route::Sync | Route::AsExternal => {
                let (source, target) = (pair.source.clone(), pair.target.clone());
                draft.step(
                    "Register its files with SYNC",
                    Action::Create(Change::Sync { source, target, as_external: route == Route::AsExternal }),
                );
                let change = Change::SetProperties {
                    kind: Securable::Table,
                    name: pair.target.clone(),
                    properties: markers,
                };
                draft.step("Mark the target with its source", Action::Write(change));
            }
            Route::InPlace => {
                define_in_place(draft, subject, url.unwrap_or_default(), self.columns(subject), markers)
            }
            Route::Clone | Route::Copy => {
                draft.facts.bytes_to_copy = item.outline.bytes;
                copy(draft, subject, location, markers);
                let could_stay = item.outline.is_delta() && item.class == ObjectClass::ManagedOutsideRoot;
                if could_stay && !replaces && self.survey.ground.runs_queries {
                    draft.note(format!(
                        "To keep its history, give it the method `as_external`, and later run ALTER TABLE {} SET MANAGED.",
                        pair.target.sql()
                    ));
                }
            }
            Route::View => self.create_view_on_master(draft, subject, markers),
            Route::Recreate | Route::None => {}
        }
        missing
    }

    /// With their comments, if the survey has read them.
    pub(super) fn columns(&self, subject: &Subject) -> Vec<Column> {
        self.survey
            .entries
            .get(&subject.index)
            .map_or_else(|| Entry::of(subject.object).columns(), Entry::columns)
    }
}

fn define_in_place(
    draft: &mut Draft,
    Subject { object, pair, replaces, .. }: &Subject,
    url: &str,
    columns: Vec<Column>,
    markers: Properties,
) {
    if *replaces {
        draft.step(
            "Drop the earlier definition",
            Action::Remove(Change::Drop { kind: Securable::Table, name: pair.target.clone() }),
        );
    }
    let library = object.serde.as_ref().map(|serde| serde.library.to_uppercase()).unwrap_or_default();
    let table = Registration {
        target: pair.target.clone(),
        format: ["ORC", "AVRO"]
            .into_iter()
            .find(|format| library.contains(&format!(".{format}.")))
            .unwrap_or("PARQUET")
            .into(),
        url: url.into(),
        columns,
        partitioned_by: object.partitioned_by.clone(),
        options: Properties::new(),
        comment: object.comment.clone(),
        properties: carried(draft, object).into_iter().chain(markers).collect(),
    };
    draft.step("Define it over the same files", Action::Create(Change::Register(table)));
}

fn copy(
    draft: &mut Draft,
    Subject { object, pair, replaces, .. }: &Subject,
    location: Option<String>,
    markers: Properties,
) {
    let place =
        location.as_ref().map_or("a managed table".into(), |url| format!("an external table at {url}"));
    let history = format!(
        "The copy is {place}. It loses the source's history, and does not follow later writes to it."
    );
    draft.task.findings.push(Finding::readers(history));
    let mut copy = TableCopy {
        source: pair.source.clone(),
        target: pair.target.clone(),
        location,
        partitioned_by: Vec::new(),
        comment: object.comment.clone(),
        properties: markers,
        replaces: *replaces,
        needs_cluster: pair.needs_cluster,
    };
    if pair.route == Some(Route::Clone) {
        return draft.step("Clone it", Action::Create(Change::Clone(copy)));
    }
    copy.partitioned_by.clone_from(&object.partitioned_by);
    copy.properties.extend(carried(draft, object));
    if object.columns.iter().flatten().any(needs_column_mapping) {
        copy.properties.insert("delta.columnMapping.mode".into(), "name".into());
        draft.note("Its columns' names need Delta's column mapping, which old readers lack.");
    }
    if object.is_delta() {
        draft.warn("Constraints, generated columns and Delta's settings are not copied. The method `clone` keeps them.");
    }
    if object.format.as_deref() == Some("ICEBERG") {
        draft.warn("Iceberg's hidden partitioning and sort order, if it has any, are not copied.");
    }
    draft.step(
        if pair.needs_cluster { "Copy its rows, on the cluster" } else { "Copy its rows" },
        Action::Create(Change::Copy(copy)),
    );
}

/// A type spells each such name of a struct's member in backticks.
fn needs_column_mapping(column: &HiveColumn) -> bool {
    let members = column.data_type.split('`').skip(1).step_by(2);
    members.chain([column.name.as_str()]).any(|name| name.contains(AWKWARD))
}

/// The user's own properties. A secret is never stored, so it cannot be in a plan.
pub(in super::super) fn carried(draft: &mut Draft, object: &HiveObject) -> Properties {
    let is_users = |key: &String| {
        PropertyKind::of(key) == PropertyKind::User
            && !MARKERS.contains(&key.as_str())
            && !HIVE_KEYS.split(' ').any(|known| known == key)
            && !HIVE_PREFIXES.split(' ').any(|prefix| key.starts_with(prefix))
    };
    let own = object
        .properties
        .iter()
        .filter(|(key, _)| is_users(key))
        .map(|(key, value)| (key.clone(), value.clone()));
    let (secret, plain): (Properties, Properties) = own.partition(|(_, value)| value.contains(REDACTED));
    if !secret.is_empty() {
        draft.warn(format!(
            "Properties that hold a secret are not carried over: {}.",
            some_of(&Vec::from_iter(secret.keys()))
        ));
    }
    plain
}
