//! A Hive Metastore, of version 2.3 or later.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use lakeshift_core::inventory::{FunctionDefinition, Grant, HiveObject, ObjectKind};
use lakeshift_core::{CatalogKind, ErrorCode, FullName, Problem, concurrently};
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::thrift::Client;
use super::thrift::shapes::*;
use super::{Catalog, Listed, PartitionEntry, Recorded, TableEntry, absent, change_parameters, unexpected};

const TABLES_PER_CALL: usize = 100;
const PARTITIONS_PER_CALL: usize = 300;
const CALLS_AT_ONCE: usize = 2;
/// Hive 3 refuses to list a schema with such a table to a client that does not claim to know them.
const INSERT_ONLY_TABLES: i32 = 2;
const WRITING: [&str; 3] = ["INSERT", "UPDATE", "DELETE"];

pub struct Hive(Client);

impl Hive {
    /// Sends nothing yet.
    pub fn new(address: &str, patience: Duration) -> Self {
        Self(Client::new(address, patience))
    }

    fn read<T: DeserializeOwned + Default>(&self, method: &Method, arguments: Json) -> Result<T, Problem> {
        self.0.read(method, arguments)?.map_or(Ok(T::default()), |answer| self.parsed(answer))
    }

    fn parsed<T: DeserializeOwned>(&self, answer: Json) -> Result<T, Problem> {
        serde_json::from_value(answer).map_err(|error| unexpected(self.address(), error))
    }

    fn write(&self, method: &Method, arguments: Json) -> Result<(), Problem> {
        self.0.write(method, arguments)?.map(drop).map_err(|thrown| self.0.refusal(thrown))
    }

    fn named(&self, schema: &str, names: &[String]) -> Result<Vec<TableEntry>, Problem> {
        let request =
            json!({ "schema": schema, "names": names, "capabilities": { "values": [INSERT_ONLY_TABLES] } });
        let answer = self.0.read(&GET_TABLES, json!({ "request": request }))?;
        answer.map_or(Ok(Vec::new()), |mut answer| self.parsed(answer["tables"].take()))
    }

    /// One table that the server cannot or may not give spoils the call for all, so the call is halved.
    fn batch(&self, schema: &str, names: &[String]) -> Result<Vec<Listed>, Problem> {
        Ok(match (Problem::unless_fatal(self.named(schema, names))?, names) {
            (Ok(tables), _) => tables.into_iter().map(Ok).collect(),
            (Err(problem), _) if problem.code == ErrorCode::Unsupported => return Err(problem),
            (Err(problem), [only]) => vec![Err((only.clone(), problem))],
            (Err(_), _) => {
                let (first, second) = names.split_at(names.len() / 2);
                [self.batch(schema, first)?, self.batch(schema, second)?].concat()
            }
        })
    }

    fn alteration(name: &FullName, table: &TableEntry, now: &TableEntry) -> Json {
        let mut properties = json!({ "DO_NOT_UPDATE_STATS": "true" });
        // Newer servers then refuse if an Iceberg commit came in between.
        if let Some(pointer) = now.parameter(super::describe::POINTER) {
            properties["expected_parameter_key"] = json!(super::describe::POINTER);
            properties["expected_parameter_value"] = json!(pointer);
        }
        json!({ "schema": name.schema, "name": name.name, "table": placed(name, table), "context": { "properties": properties } })
    }
}

impl Catalog for Hive {
    fn kind(&self) -> CatalogKind {
        CatalogKind::Hive
    }

    fn address(&self) -> &str {
        &self.0.address
    }

    fn schema_names(&self, _: &str) -> Result<Vec<String>, Problem> {
        self.read(&GET_DATABASES, json!({}))
    }

    fn schema(&self, name: &FullName) -> Result<Option<HiveObject>, Problem> {
        Ok(self
            .0
            .read(&GET_DATABASE, json!({ "schema": name.schema }))?
            .map(|database| schema_of(&name.schema, &database)))
    }

    fn tables(&self, schema: &FullName) -> Result<Vec<Listed>, Problem> {
        let names: Vec<String> = self.read(&GET_TABLE_NAMES, json!({ "schema": schema.schema }))?;
        let batches = Vec::from_iter(names.chunks(TABLES_PER_CALL));
        Ok(concurrently(CALLS_AT_ONCE, &batches, |names| self.batch(&schema.schema, names))?.concat())
    }

    fn table(&self, name: &FullName) -> Result<Option<TableEntry>, Problem> {
        Ok(self.named(&name.schema, std::slice::from_ref(&name.name))?.pop())
    }

    fn partitions(&self, table: &FullName) -> Result<Option<Vec<PartitionEntry>>, Problem> {
        let (schema, name) = (&table.schema, &table.name);
        let names: Vec<String> =
            self.read(&GET_PARTITION_NAMES, json!({ "schema": schema, "name": name }))?;
        let batches =
            concurrently(CALLS_AT_ONCE, &Vec::from_iter(names.chunks(PARTITIONS_PER_CALL)), |names| {
                self.read::<Vec<PartitionEntry>>(
                    &GET_PARTITIONS,
                    json!({ "schema": schema, "name": name, "names": names }),
                )
            })?;
        Ok(Some(batches.concat()))
    }

    fn functions(&self, schema: &FullName) -> Result<Vec<HiveObject>, Problem> {
        let names: Vec<String> =
            self.read(&GET_FUNCTION_NAMES, json!({ "schema": schema.schema, "pattern": "*" }))?;
        let read = |name: &String| {
            let function = self.read(&GET_FUNCTION, json!({ "schema": schema.schema, "name": name }))?;
            Ok(function_of(&schema.schema, name, &function))
        };
        names.iter().map(read).collect()
    }

    /// Unity Catalog has one privilege for all writing, so it stands only for all three of Hive's.
    fn grants(&self, name: &FullName) -> Result<Vec<Grant>, Problem> {
        let mut held = BTreeMap::<String, BTreeSet<String>>::new();
        for grant in self.own_grants(name)? {
            let text = |json: &Json| json.as_str().unwrap_or_default().to_owned();
            held.entry(text(&grant["Principal"]))
                .or_default()
                .insert(text(&grant["Grant"]["Privilege"]).to_uppercase());
        }
        let mut grants = Vec::new();
        for (principal, mut actions) in held {
            if actions.remove("ALL") {
                let on_schema = name.name.is_empty().then_some("CREATE");
                actions.extend(WRITING.into_iter().chain(["SELECT"]).chain(on_schema).map(str::to_owned));
            }
            // Any grant on a schema implies it here.
            actions.extend(name.name.is_empty().then(|| "USAGE".into()));
            if WRITING.iter().all(|action| actions.contains(*action)) {
                actions.retain(|action| !WRITING.contains(&action.as_str()));
                actions.insert("MODIFY".into());
            }
            grants.extend(actions.iter().map(|action| Grant::new(&principal, action)));
        }
        Ok(grants)
    }

    fn set_parameters(&self, name: &FullName, changes: &[(String, Option<String>)]) -> Result<(), Problem> {
        if name.name.is_empty() {
            let mut database = self
                .0
                .read(&GET_DATABASE, json!({ "schema": name.schema }))?
                .ok_or_else(|| absent(self, name))?;
            let mut parameters = schema_of(&name.schema, &database).properties;
            change_parameters(&mut parameters, changes);
            database["Parameters"] = json!(parameters);
            return self.write(&ALTER_DATABASE, json!({ "schema": name.schema, "database": database }));
        }
        let mut table = self.table(name)?.ok_or_else(|| absent(self, name))?;
        change_parameters(&mut table.parameters, changes);
        self.write(&ALTER_TABLE, Self::alteration(name, &table, &table))
    }

    fn create(&self, name: &FullName, table: &TableEntry) -> Result<(), Problem> {
        let mut table = placed(name, table);
        // The id that Hive 4 gave the old entry, with which it refuses a new one.
        table.as_object_mut().map(|fields| fields.remove("#25"));
        self.write(&CREATE_TABLE, json!({ "table": table }))
    }

    fn remove(&self, name: &FullName) -> Result<(), Problem> {
        self.write(&DROP_TABLE, json!({ "schema": name.schema, "name": name.name, "deletes_data": false }))
    }

    fn alter(&self, name: &FullName, now: &Recorded, new: &TableEntry) -> Result<bool, Problem> {
        if !now.table.partition_keys.is_empty() || !new.partition_keys.is_empty() {
            return Ok(false);
        }
        match self.0.write(&ALTER_TABLE, Self::alteration(name, new, &now.table))? {
            // It compares the columns' types by position.
            Err(thrown) if thrown.message.contains("types incompatible") => Ok(false),
            altered => altered.map(|_| true).map_err(|thrown| self.0.refusal(thrown)),
        }
    }

    fn add_partitions(&self, table: &FullName, partitions: &[&PartitionEntry]) -> Result<(), Problem> {
        let placed = |partition: &&PartitionEntry| {
            let mut partition = json!(partition);
            (partition["DatabaseName"], partition["TableName"]) = (json!(table.schema), json!(table.name));
            partition
        };
        let add = |batch: &[&PartitionEntry]| {
            self.write(&ADD_PARTITIONS, json!({ "partitions": Json::from_iter(batch.iter().map(placed)) }))
        };
        partitions.chunks(PARTITIONS_PER_CALL).try_for_each(add)
    }

    fn own_grants(&self, name: &FullName) -> Result<Vec<Json>, Problem> {
        let object = match name.name.as_str() {
            "" => json!({ "Kind": 2, "DatabaseName": name.schema }),
            table => json!({ "Kind": 3, "DatabaseName": name.schema, "Name": table }),
        };
        self.read(&LIST_PRIVILEGES, json!({ "object": object }))
    }

    fn extras(&self, name: &FullName, table: &TableEntry) -> Result<Vec<&'static str>, Problem> {
        let (request, mut extras) =
            (json!({ "request": { "schema": name.schema, "name": name.name } }), Vec::new());
        for (method, words) in [(&GET_PRIMARY_KEYS, "primary key"), (&GET_FOREIGN_KEYS, "foreign keys")] {
            // Some metastores keep no keys, and refuse the question.
            let answer =
                Problem::unless_fatal(self.read::<Json>(method, request.clone()))?.unwrap_or_default();
            extras.extend(answer["keys"].get(0).map(|_| words));
        }
        for column in table.storage_descriptor.columns.iter().chain(&table.partition_keys) {
            let object =
                json!({ "Kind": 5, "DatabaseName": name.schema, "Name": name.name, "Column": column.name });
            if !self.read::<Vec<Json>>(&LIST_PRIVILEGES, json!({ "object": object }))?.is_empty() {
                extras.push("grants on columns");
                break;
            }
        }
        Ok(extras)
    }

    /// The server refuses a grant that it already has.
    fn grant_again(&self, table: &FullName, grants: &[Json]) -> Result<(), Problem> {
        let key = |grant: &Json| {
            json!([grant["Principal"], grant["PrincipalKind"], grant["Grant"]["Privilege"]]).to_string()
        };
        let mut present = BTreeSet::from_iter(
            if grants.is_empty() { Vec::new() } else { self.own_grants(table)? }.iter().map(key),
        );
        let lacking = Vec::from_iter(grants.iter().filter(|grant| present.insert(key(grant))));
        if lacking.is_empty() {
            Ok(())
        } else {
            self.write(&GRANT_PRIVILEGES, json!({ "bag": { "privileges": lacking } }))
        }
    }
}

fn placed(name: &FullName, table: &TableEntry) -> Json {
    let mut table = json!(table);
    (table["DatabaseName"], table["Name"]) = (json!(name.schema), json!(name.name));
    table
}

/// Glue's has the same fields.
pub(super) fn schema_of(name: &str, database: &Json) -> HiveObject {
    let text = |key: &str| database[key].as_str().filter(|text| !text.is_empty()).map(str::to_owned);
    HiveObject {
        owner: text("Owner"),
        comment: text("Description"),
        location: text("LocationUri"),
        properties: serde_json::from_value(database["Parameters"].clone()).unwrap_or_default(),
        ..HiveObject::new(ObjectKind::Schema, name, "")
    }
}

pub(super) fn function_of(schema: &str, name: &str, function: &Json) -> HiveObject {
    let text = |key: &str| function[key].as_str().map(str::to_owned);
    HiveObject {
        owner: text("OwnerName"),
        function: Some(FunctionDefinition {
            class: Some(text("ClassName").unwrap_or_default()),
            ..FunctionDefinition::default()
        }),
        ..HiveObject::new(ObjectKind::Function, schema, name)
    }
}
