//! The grants, tags, keys and owner that belong to a table, and the steps that give them to its copy.

use std::collections::{BTreeMap, BTreeSet};

use lakeshift_core::{Problem, Step};
use serde_json::{Value as Json, json};

use super::Fingerprint;
use crate::action::Action;
use crate::api::Client;
use crate::api::unity::TableInfo;
use crate::sql::{Name, identifier, identifiers, pairs};

type Grants = BTreeMap<String, BTreeSet<String>>;
/// By column; the table's own are under the empty name.
type Tags = BTreeMap<String, BTreeMap<String, String>>;

pub struct Access {
    of: Name,
    grants: Result<Grants, Problem>,
    tags: Result<Tags, Problem>,
    constraints: Vec<Json>,
    owner: Option<String>,
}

impl Access {
    /// What cannot be read becomes a warning, unless the workspace is out of reach.
    pub fn capture(client: &Client, name: &Name, info: &TableInfo) -> Result<Self, Problem> {
        Ok(Self {
            of: name.clone(),
            grants: unless_disconnected(grants(client, name))?,
            tags: unless_disconnected(tags(client, name))?,
            constraints: info.table_constraints.clone(),
            owner: info.owner.clone(),
        })
    }

    pub fn add_to(&self, fingerprint: &mut Fingerprint) {
        self.grants.iter().for_each(|grants| fingerprint.add("grants", grants));
        self.tags.iter().for_each(|tags| fingerprint.add("tags", tags));
    }

    /// A warning for each kind of item that could not be read, under the prefix that its items have.
    pub fn uncaptured(&self) -> BTreeMap<String, String> {
        let failures =
            [("grant/", "grants", self.grants.as_ref().err()), ("tags/", "tags", self.tags.as_ref().err())];
        let warning = |(prefix, what, failure): (&str, &str, Option<&Problem>)| {
            Some((
                prefix.to_owned(),
                format!("The {what} could not be read, so the copy lacks them: {}", failure?.message),
            ))
        };
        failures.into_iter().filter_map(warning).collect()
    }

    /// The names of its primary and foreign keys.
    pub fn key_names(&self) -> Vec<&str> {
        self.keys().filter_map(|key| key["name"].as_str()).collect()
    }

    /// Everything but the owner. Keys are left out without a `key_suffix`: the source keeps their names, which are unique in a schema.
    pub fn steps(&self, table: &Name, key_suffix: Option<&str>) -> Result<Vec<Step>, Problem> {
        let (table, mut steps) = (table.sql(), Vec::new());
        let mut add =
            |item: String, label: String, sql: String| steps.push(Action::Replay { item }.step(label, sql));
        for (key, suffix) in self.keys().filter_map(|key| Some((key, key_suffix?))) {
            let name = key["name"].as_str().unwrap_or_default();
            let sql = format!(
                "ALTER TABLE {table} ADD CONSTRAINT {} {}",
                identifier(&format!("{name}_{suffix}")),
                key_clause(key, &self.of, &table)
            );
            add(format!("key/{name}"), format!("Add the constraint {name}"), sql);
        }
        for (column, tags) in self.tags.iter().flatten() {
            let (label, clause) = match column.as_str() {
                "" => ("Set the table's tags".to_owned(), String::new()),
                _ => (format!("Set the tags of {column}"), format!(" ALTER COLUMN {}", identifier(column))),
            };
            add(
                format!("tags/{column}"),
                label,
                format!("ALTER TABLE {table}{clause} SET TAGS ({})", pairs(tags)),
            );
        }
        for (principal, privileges) in self.grants.iter().flatten() {
            let privileges = privileges.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
            let sql = format!("GRANT {privileges} ON TABLE {table} TO {}", identifier(principal));
            add(format!("grant/{principal}"), format!("Grant {privileges} to {principal}"), sql);
        }
        steps.into_iter().collect()
    }

    pub fn owner_step(&self, table: &Name) -> Result<Option<Step>, Problem> {
        let step = |owner: &String| {
            let sql = format!("ALTER TABLE {} OWNER TO {}", table.sql(), identifier(owner));
            Action::Replay { item: "owner".into() }.step(format!("Make {owner} the owner"), sql)
        };
        self.owner.as_ref().map(step).transpose()
    }

    /// Primary keys first, since a foreign key may refer to its own table.
    fn keys(&self) -> impl Iterator<Item = &Json> {
        let of_kind = |kind: &'static str| {
            self.constraints
                .iter()
                .filter_map(move |constraint| constraint.get(kind).filter(|key| key.is_object()))
        };
        of_kind("primary_key_constraint").chain(of_kind("foreign_key_constraint"))
    }
}

/// A foreign key from `source` to itself must lead from the copy to the copy.
fn key_clause(key: &Json, source: &Name, copy: &str) -> String {
    let names =
        |list: &str| key[list].as_array().into_iter().flatten().filter_map(Json::as_str).collect::<Vec<_>>();
    let column = |name: &str| {
        identifier(name) + if names("timeseries_columns").contains(&name) { " TIMESERIES" } else { "" }
    };
    let columns = names("child_columns").into_iter().map(column).collect::<Vec<_>>().join(", ");
    let rely = if key["rely"] == true { " RELY" } else { "" };
    match key["parent_table"].as_str() {
        Some(parent) => {
            let parent = if parent == source.dotted() {
                copy.into()
            } else {
                parent.split('.').map(identifier).collect::<Vec<_>>().join(".")
            };
            format!(
                "FOREIGN KEY ({columns}) REFERENCES {parent} ({}){rely}",
                identifiers(names("parent_columns"))
            )
        }
        None => format!("PRIMARY KEY ({columns}){rely}"),
    }
}

fn grants(client: &Client, name: &Name) -> Result<Grants, Problem> {
    // A privilege is keywords, which cannot be quoted.
    let keywords =
        |privilege: &str| privilege.split(|c: char| !c.is_ascii_alphabetic()).collect::<Vec<_>>().join(" ");
    let mut grants = Grants::new();
    for assignment in client.direct_grants(name)? {
        grants.entry(assignment.principal.clone()).or_default().extend(assignment.privileges().map(keywords));
    }
    grants.retain(|_, privileges| !privileges.is_empty());
    Ok(grants)
}

fn tags(client: &Client, name: &Name) -> Result<Tags, Problem> {
    let parameters = json!({ "parameters": [{ "name": "schema", "value": name.schema }, { "name": "table", "value": name.table }] });
    let read = |columns: &str, view: &str| {
        let sql = format!(
            "SELECT {columns} FROM {}.information_schema.{view} WHERE schema_name = :schema AND table_name = :table",
            identifier(&name.catalog)
        );
        client.query_with(&sql, parameters.clone(), &())
    };
    let own = read("tag_name, tag_value", "table_tags")?.texts(["tag_name", "tag_value"])?;
    let of_columns = read("column_name, tag_name, tag_value", "column_tags")?.texts([
        "column_name",
        "tag_name",
        "tag_value",
    ])?;
    let mut tags = Tags::new();
    for [column, key, value] in
        own.into_iter().map(|[key, value]| [String::new(), key, value]).chain(of_columns)
    {
        tags.entry(column).or_default().insert(key, value);
    }
    Ok(tags)
}

fn unless_disconnected<T>(read: Result<T, Problem>) -> Result<Result<T, Problem>, Problem> {
    match read {
        Err(problem) if problem.is_disconnection() => Err(problem),
        read => Ok(read),
    }
}
