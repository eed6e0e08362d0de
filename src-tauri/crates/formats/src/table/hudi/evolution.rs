//! Schema on read. Hudi then knows each column by an id, and a file holds the names of the time when it was written.

use serde_json::Value as Json;

use super::Timeline;
use crate::Result;
use crate::file::StoredField;
use crate::table::Table;

/// Each version of the schema with the instant from which it held, oldest first.
#[derive(Default)]
pub struct History(Vec<(u64, Json)>);

impl History {
    pub fn of(table: &Table, timeline: &Timeline) -> Result<Self> {
        let files = table.listing.files_under(".hoodie/.schema");
        let Some(path) = files.filter(|path| path.name().ends_with(".schemacommit")).last() else {
            return Ok(Self::default());
        };
        let bytes = table.folder.read(path)?;
        let mut json: Json = table.folder.decode(path, || serde_json::from_slice(&bytes))?;
        let newest = number(timeline.newest_instant().unwrap_or_default());
        let schemas =
            json.get_mut("schemas").and_then(Json::as_array_mut).map(std::mem::take).unwrap_or_default();
        let dated = schemas.into_iter().map(|schema| (schema["version_id"].as_u64().unwrap_or(0), schema));
        let mut versions: Vec<_> = dated.filter(|(since, _)| *since <= newest).collect();
        versions.sort_by_key(|(since, _)| *since);
        Ok(Self(versions))
    }

    /// Gives the fields of a file from that instant today's names. Returns whether any changed.
    pub fn rename(&self, fields: &mut [StoredField], instant: &str) -> bool {
        self.then_and_now(instant).is_some_and(|(then, now)| rename_members(fields, then, now))
    }

    /// Whether a name has come to mean another column since, or a column to have another name.
    pub fn has_renames_since(&self, instant: &str) -> bool {
        let later = self.0.iter().filter(|(since, _)| *since > number(instant)).map(|(_, schema)| schema);
        self.then_and_now(instant)
            .is_some_and(|(then, now)| later.chain([then]).any(|then| differs(then, now)))
    }

    fn then_and_now(&self, instant: &str) -> Option<(&Json, &Json)> {
        let then = self.0.iter().rfind(|(since, _)| *since <= number(instant)).or(self.0.first())?;
        Some((&then.1, &self.0.last()?.1))
    }
}

fn number(instant: &str) -> u64 {
    instant.parse().unwrap_or(0)
}

fn member<'a>(record: &'a Json, key: &str, value: &Json) -> Option<&'a Json> {
    record["fields"].as_array()?.iter().find(|member| member[key] == *value)
}

fn rename_members(fields: &mut [StoredField], then: &Json, now: &Json) -> bool {
    let mut is_changed = false;
    for field in fields {
        let name = Json::from(field.name.as_str());
        let Some(old) = member(then, "name", &name) else { continue };
        let today = match member(now, "id", &old["id"]) {
            Some(new) => {
                is_changed |= rename_inside(field, &old["type"], &new["type"]);
                new["name"].as_str().unwrap_or_default().to_owned()
            }
            // No Avro name has a space, so no column is taken for this one.
            None if member(now, "name", &name).is_some() => format!("{} (dropped)", field.name),
            None => continue,
        };
        is_changed |= today != field.name;
        field.name = today;
    }
    is_changed
}

fn rename_inside(field: &mut StoredField, then: &Json, now: &Json) -> bool {
    match (then["type"].as_str(), &mut field.children[..]) {
        (Some("record"), members) => rename_members(members, then, now),
        (Some("array"), [element]) => rename_inside(element, &then["element"], &now["element"]),
        (Some("map"), [_, value]) => rename_inside(value, &then["value"], &now["value"]),
        _ => false,
    }
}

fn differs(then: &Json, now: &Json) -> bool {
    let is_other = |old: &Json| match member(now, "id", &old["id"]) {
        Some(new) => new["name"] != old["name"] || differs(&old["type"], &new["type"]),
        None => member(now, "name", &old["name"]).is_some(),
    };
    then["fields"].as_array().is_some_and(|members| members.iter().any(is_other))
        || ["element", "value"].iter().any(|part| then[part].is_object() && differs(&then[part], &now[part]))
}
