//! An open-source Unity Catalog server's REST API.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use lakeshift_core::inventory::{HiveObject, ObjectKind};
use lakeshift_core::upgrade::{Column, Securable};
use lakeshift_core::{CatalogKind, ErrorCode, FullName, Problem, Secret, TableFormat};
use lakeshift_formats::Definition;
use reqwest::{Method, Url};
use serde_json::{Value as Json, json};

use super::http::{Http, Intent};
use super::{Catalog, Listed, PartitionEntry, Recorded, TableEntry, unity_tables};

const API: [&str; 3] = ["api", "2.1", "unity-catalog"];
const SCIM: [&str; 4] = ["api", "1.0", "unity-control", "scim2"];
const SIGN_IN: &str = "Give the connection a valid token (lakeshift connection sign-in).";

/// Gives the token at each use, so that a new one is taken up.
pub type Token = Box<dyn Fn() -> Result<Option<Secret>, Problem> + Send + Sync>;

pub struct Unity {
    http: Http,
    token: Token,
    /// The URL under which copies go that have no location of their own.
    pub(super) storage_root: Option<String>,
    /// Whether each name that was asked about is known not to be a user's.
    strangers: Mutex<HashMap<String, bool>>,
}

impl Unity {
    /// Sends nothing yet.
    pub fn new(
        address: &str,
        storage_root: Option<String>,
        token: Token,
        patience: Duration,
    ) -> Result<Self, Problem> {
        Ok(Self {
            http: Http::new(address, address, patience)?,
            token,
            storage_root,
            strangers: Mutex::default(),
        })
    }

    /// `None` if there is no such object.
    pub(super) fn get(&self, kind: Securable, name: &FullName) -> Result<Option<Json>, Problem> {
        self.call(Method::GET, &[&API[..], &[collection(kind), &dotted(name)]].concat(), &[], None)
    }

    /// What a catalog or a schema holds of this kind, or the catalogs.
    pub(super) fn list(&self, kind: Securable, within: &FullName) -> Result<Vec<Json>, Problem> {
        self.http.all(collection(kind), "next_page_token", |token| {
            let query = [
                ("catalog_name", &*within.catalog),
                ("schema_name", &within.schema),
                ("page_token", token.unwrap_or_default()),
            ];
            Ok(self
                .call(Method::GET, &[&API[..], &[collection(kind)]].concat(), &query, None)?
                .unwrap_or_default())
        })
    }

    pub(super) fn post(&self, kind: Securable, body: Json) -> Result<(), Problem> {
        let location = body["storage_location"].as_str().map(str::to_owned);
        match (self.call(Method::POST, &[&API[..], &[collection(kind)]].concat(), &[], Some(body)), location)
        {
            // The server gives the same answer for both causes.
            (Err(problem), Some(location)) if problem.code == ErrorCode::PermissionDenied => {
                let next_step = format!(
                    "Ask for CREATE TABLE, and check that no other table there lies at, in or around {location}."
                );
                Err(Problem { next_step, ..problem })
            }
            (answer, _) => answer.map(drop),
        }
    }

    pub(super) fn set_owner(&self, kind: Securable, name: &FullName, owner: &str) -> Result<(), Problem> {
        let body = Some(json!({ "owner": owner }));
        self.call(Method::PATCH, &[&API[..], &[collection(kind), &dotted(name)]].concat(), &[], body)
            .map(drop)
    }

    /// False too if the server does not tell.
    pub(super) fn lacks_user(&self, name: &str) -> bool {
        let mut strangers = self.strangers.lock().unwrap_or_else(PoisonError::into_inner);
        *strangers.entry(name.into()).or_insert_with(|| {
            let filter = format!("userName eq {}", json!(name));
            let answer =
                self.call(Method::GET, &[&SCIM[..], &["Users"]].concat(), &[("filter", &filter)], None);
            answer.ok().flatten().is_some_and(|answer| answer["totalResults"] == 0)
        })
    }

    pub(super) fn delete(&self, kind: Securable, name: &FullName) -> Result<(), Problem> {
        self.call(Method::DELETE, &[&API[..], &[collection(kind), &dotted(name)]].concat(), &[], None)
            .map(drop)
    }

    /// Each as `{"principal", "privileges"}`.
    pub(super) fn assignments(&self, kind: Securable, name: &FullName) -> Result<Vec<Json>, Problem> {
        let answer = self.call(
            Method::GET,
            &[&API[..], &["permissions", securable(kind), &dotted(name)]].concat(),
            &[],
            None,
        )?;
        Ok(answer.and_then(|answer| answer["privilege_assignments"].as_array().cloned()).unwrap_or_default())
    }

    /// Each change as `{"principal", "add", "remove"}`.
    pub(super) fn change_grants(
        &self,
        kind: Securable,
        name: &FullName,
        changes: Vec<Json>,
    ) -> Result<(), Problem> {
        let body = Some(json!({ "changes": changes }));
        self.call(
            Method::PATCH,
            &[&API[..], &["permissions", securable(kind), &dotted(name)]].concat(),
            &[],
            body,
        )
        .map(drop)
    }

    /// Absent on a server that asks nobody to sign in.
    pub(super) fn user(&self) -> Result<Option<String>, Problem> {
        if (self.token)()?.is_none() {
            return Ok(None);
        }
        let me = Problem::unless_fatal(self.call(Method::GET, &[&SCIM[..], &["Me"]].concat(), &[], None))?;
        Ok(me
            .ok()
            .flatten()
            .and_then(|me| me["emails"][0]["value"].as_str().or(me["userName"].as_str()).map(Into::into)))
    }

    fn call(
        &self,
        method: Method,
        path: &[&str],
        query: &[(&str, &str)],
        body: Option<Json>,
    ) -> Result<Option<Json>, Problem> {
        let mut url = Url::parse(self.address()).map_err(|error| Problem::internal(error.to_string()))?;
        url.path_segments_mut().into_iter().for_each(|mut segments| _ = segments.pop_if_empty().extend(path));
        let (query, token) =
            (Vec::from_iter(query.iter().filter(|(_, value)| !value.is_empty())), (self.token)()?);
        let intent = if method == Method::GET { Intent::Read } else { Intent::Write };
        let answer = self.http.send(intent, &|client| {
            let request = client.request(method.clone(), url.clone()).query(&query);
            let request = token.iter().fold(request, |request, token| request.bearer_auth(token.expose()));
            Ok(body.iter().fold(request, |request, body| request.json(body)))
        })?;
        match answer {
            Err(refusal) if refusal.is_absence() && [Method::GET, Method::DELETE].contains(&method) => {
                Ok(None)
            }
            answer => answer.map(Some).map_err(|refusal| self.http.problem(refusal, SIGN_IN)),
        }
    }

    fn names(&self, kind: Securable, within: &FullName) -> Result<Vec<String>, Problem> {
        Ok(self.list(kind, within)?.iter().filter_map(|item| item["name"].as_str().map(Into::into)).collect())
    }

    pub(super) fn cannot(&self, what: &str, next_step: &str) -> Problem {
        Problem::new(
            ErrorCode::Unsupported,
            format!("The Unity Catalog server at {} cannot {what}", self.address()),
            next_step,
        )
    }
}

impl Catalog for Unity {
    fn kind(&self) -> CatalogKind {
        CatalogKind::Unity
    }

    fn address(&self) -> &str {
        &self.http.address
    }

    fn catalog_names(&self) -> Result<Vec<String>, Problem> {
        self.names(Securable::Catalog, &FullName::default())
    }

    fn schema_names(&self, catalog: &str) -> Result<Vec<String>, Problem> {
        self.names(Securable::Schema, &FullName::new(catalog, "", ""))
    }

    fn schema(&self, name: &FullName) -> Result<Option<HiveObject>, Problem> {
        Ok(self.get(Securable::Schema, name)?.map(|_| HiveObject::new(ObjectKind::Schema, &name.schema, "")))
    }

    fn tables(&self, schema: &FullName) -> Result<Vec<Listed>, Problem> {
        Ok(self
            .list(Securable::Table, schema)?
            .into_iter()
            .map(|info| Ok(unity_tables::entry_of(info)))
            .collect())
    }

    fn table(&self, name: &FullName) -> Result<Option<TableEntry>, Problem> {
        Ok(self.get(Securable::Table, name)?.map(unity_tables::entry_of))
    }

    fn partitions(&self, _: &FullName) -> Result<Option<Vec<PartitionEntry>>, Problem> {
        Ok(None)
    }

    fn functions(&self, schema: &FullName) -> Result<Vec<HiveObject>, Problem> {
        let names = self.names(Securable::Function, schema)?;
        Ok(names.iter().map(|name| HiveObject::new(ObjectKind::Function, &schema.schema, name)).collect())
    }

    fn set_parameters(&self, name: &FullName, _: &[(String, Option<String>)]) -> Result<(), Problem> {
        Err(self.cannot(&format!("change the properties of {name}"), "Revert it, and upgrade it again."))
    }

    fn as_stored(
        &self,
        name: &FullName,
        mut table: TableEntry,
        definition: &Definition,
    ) -> Result<TableEntry, Problem> {
        if table.table_type.as_deref() == Some("MANAGED_TABLE") {
            return Err(self.cannot(
                &format!("redefine the managed table {name} and keep its files"),
                "Make an external copy, and convert that.",
            ));
        }
        table.rest.clear();
        let mut entry = table.described(&name.schema);
        // Hive's entry for a Delta table has neither its partitioning nor its exact names and types.
        if definition.format == TableFormat::Delta {
            let comment = |column: &Column| entry.column_comments.get(&column.name.to_lowercase()).cloned();
            let columns = definition.columns.iter().map(|column| Column {
                comment: column.comment.clone().or(comment(column)),
                ..column.clone()
            });
            entry.set_columns(columns.collect());
            entry.object.partitioned_by.clone_from(&definition.partitioned_by);
        }
        let info = unity_tables::info_of(name, &entry);
        Ok(unity_tables::entry_of(
            info.map_err(|what| self.cannot(&what, "Choose another format, or another catalog."))?,
        ))
    }

    fn create(&self, _: &FullName, table: &TableEntry) -> Result<(), Problem> {
        self.post(Securable::Table, unity_tables::request_for(table))
    }

    fn remove(&self, name: &FullName) -> Result<(), Problem> {
        self.delete(Securable::Table, name)
    }

    fn alter(&self, _: &FullName, _: &Recorded, _: &TableEntry) -> Result<bool, Problem> {
        Ok(false)
    }

    fn add_partitions(&self, _: &FullName, _: &[&PartitionEntry]) -> Result<(), Problem> {
        Ok(())
    }

    fn own_grants(&self, table: &FullName) -> Result<Vec<Json>, Problem> {
        let owner = self.get(Securable::Table, table)?.map(|info| json!({ "owner": info["owner"] }));
        Ok(self.assignments(Securable::Table, table)?.into_iter().chain(owner).collect())
    }

    fn grant_again(&self, table: &FullName, grants: &[Json]) -> Result<(), Problem> {
        let held = grants.iter().filter(|grant| grant["privileges"].get(0).is_some());
        let change = |grant: &Json| json!({ "principal": grant["principal"], "add": grant["privileges"], "remove": [] });
        let changes = Vec::from_iter(held.map(change));
        if !changes.is_empty() {
            self.change_grants(Securable::Table, table, changes)?;
        }
        // Last, since only its owner may grant.
        match grants.iter().find_map(|grant| grant["owner"].as_str()) {
            Some(owner) if self.get(Securable::Table, table)?.is_some_and(|now| now["owner"] != owner) => {
                self.set_owner(Securable::Table, table, owner)
            }
            _ => Ok(()),
        }
    }
}

fn securable(kind: Securable) -> &'static str {
    collection(kind).trim_end_matches('s')
}

fn collection(kind: Securable) -> &'static str {
    match kind {
        Securable::Location => "external-locations",
        Securable::Catalog => "catalogs",
        Securable::Schema => "schemas",
        Securable::Table | Securable::View => "tables",
        Securable::Function => "functions",
    }
}

fn dotted(name: &FullName) -> String {
    Vec::from_iter([&*name.catalog, &name.schema, &name.name].into_iter().filter(|part| !part.is_empty()))
        .join(".")
}
