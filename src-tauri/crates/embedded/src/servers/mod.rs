//! Catalogs on servers: a Hive Metastore, AWS Glue, and open-source Unity Catalog.
//!
//! - `entry` is the one shape of their entries, `describe` reads it and `define` writes it.
//! - `swap` replaces an entry unless it has changed, and can be repeated after a kill.
//! - `side` joins an entry to its files, and `crawl` and `crossing` are what a crawl and an upgrade work on.

mod crawl;
mod crossing;
pub(crate) mod define;
mod describe;
mod entry;
mod glue;
mod hive;
mod http;
mod reading;
mod side;
pub(crate) mod swap;
mod thrift;
mod unity;
mod unity_copies;
mod unity_tables;
mod unity_target;

use std::sync::Arc;
use std::time::Duration;

pub use crossing::{Crossing, Target};
pub use entry::{PartitionEntry, Recorded, TableEntry};
pub use glue::Glue;
pub use hive::Hive;
use lakeshift_core::inventory::{Grant, HIVE_CATALOG, HiveObject, Properties};
use lakeshift_core::{CatalogKind, ErrorCode, FullName, Problem};
use lakeshift_formats::Definition;
use serde_json::Value as Json;
pub use side::Side;
pub(crate) use side::{convertible, folder_path, location_of};
pub use unity::Unity;

/// Gives the catalog at an address, signed in.
pub type Servers = Arc<dyn Fn(&str) -> Result<Arc<dyn Catalog>, Problem> + Send + Sync>;

/// An entry, or the name of one that cannot be read, with its problem.
pub type Listed = Result<TableEntry, (String, Problem)>;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// A read that got no answer is sent this often in all. A write is never sent again.
const READ_ATTEMPTS: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(200);

/// Every call blocks, and may come from several threads. No call ever deletes a file.
///
/// In a Hive Metastore and in Glue, every name is in the catalog `hive_metastore`.
pub trait Catalog: Send + Sync {
    fn kind(&self) -> CatalogKind;

    fn address(&self) -> &str;

    fn catalog_names(&self) -> Result<Vec<String>, Problem> {
        Ok(vec![HIVE_CATALOG.into()])
    }

    fn schema_names(&self, catalog: &str) -> Result<Vec<String>, Problem>;

    fn schema(&self, name: &FullName) -> Result<Option<HiveObject>, Problem>;

    /// With its views.
    fn tables(&self, schema: &FullName) -> Result<Vec<Listed>, Problem>;

    fn table(&self, name: &FullName) -> Result<Option<TableEntry>, Problem>;

    /// `None` if it keeps no list of them.
    fn partitions(&self, table: &FullName) -> Result<Option<Vec<PartitionEntry>>, Problem>;

    fn functions(&self, schema: &FullName) -> Result<Vec<HiveObject>, Problem>;

    /// On a schema, a table or a view itself, in the words of Databricks' Hive metastore.
    fn grants(&self, _name: &FullName) -> Result<Vec<Grant>, Problem> {
        Ok(Vec::new())
    }

    /// Sets a schema's, a table's or a view's parameters, and removes those that are `None`.
    fn set_parameters(&self, name: &FullName, changes: &[(String, Option<String>)]) -> Result<(), Problem>;

    /// What it would give back for this entry, or why it cannot hold it. It sends nothing.
    fn as_stored(
        &self,
        _name: &FullName,
        table: TableEntry,
        _definition: &Definition,
    ) -> Result<TableEntry, Problem> {
        Ok(table)
    }

    /// Fails if the name is taken.
    fn create(&self, name: &FullName, table: &TableEntry) -> Result<(), Problem>;

    fn remove(&self, name: &FullName) -> Result<(), Problem>;

    /// Changes an entry where it stands, and leaves it without partitions. False if it has to be created anew.
    fn alter(&self, name: &FullName, now: &Recorded, new: &TableEntry) -> Result<bool, Problem>;

    fn add_partitions(&self, table: &FullName, partitions: &[&PartitionEntry]) -> Result<(), Problem>;

    /// The grants, and perhaps the owner, that removing a table would lose, in its own words.
    fn own_grants(&self, _table: &FullName) -> Result<Vec<Json>, Problem> {
        Ok(Vec::new())
    }

    /// What else it would lose, such as `primary key`.
    fn extras(&self, _name: &FullName, _table: &TableEntry) -> Result<Vec<&'static str>, Problem> {
        Ok(Vec::new())
    }

    fn grant_again(&self, _table: &FullName, _grants: &[Json]) -> Result<(), Problem> {
        Ok(())
    }
}

/// A table's name as it is typed for this kind of catalog.
pub fn parse_name(kind: CatalogKind, text: &str) -> Result<FullName, Problem> {
    let whole = FullName::parse(text, "catalog.schema.table");
    if kind == CatalogKind::Unity {
        return whole;
    }
    whole.ok().filter(FullName::is_hive).map_or_else(
        || {
            FullName::parse(text, "schema.table")
                .map(|short| FullName::new(HIVE_CATALOG, &short.catalog, &short.schema))
        },
        Ok,
    )
}

/// Without the catalog, in Hive.
pub fn short_name(name: &FullName) -> String {
    if name.is_hive() { name.source().to_string() } else { name.to_string() }
}

fn change_parameters(parameters: &mut Properties, changes: &[(String, Option<String>)]) {
    for (key, value) in changes {
        match value {
            Some(value) => drop(parameters.insert(key.clone(), value.clone())),
            None => drop(parameters.remove(key)),
        }
    }
}

fn absent(catalog: &dyn Catalog, name: &FullName) -> Problem {
    let message = format!("{} has no {}", catalog.address(), short_name(name));
    Problem::new(ErrorCode::NotFound, message, "Check the name, and that you may see it.")
}

fn unreachable(address: &str, cause: &str, was_write: bool) -> Problem {
    match was_write {
        true => Problem::new(
            ErrorCode::OutcomeUnknown,
            format!("{address} did not answer a change, which it may have made: {cause}"),
            "It was not sent again. Resume the operation once the server can be reached, which looks it up.",
        ),
        false => Problem::new(
            ErrorCode::Unreachable,
            format!("Cannot reach {address}: {cause}"),
            "Check the address, the network, and that the server is running.",
        ),
    }
}

fn unexpected(address: &str, cause: impl std::fmt::Display) -> Problem {
    let message = format!("{address} gave an answer that cannot be understood: {cause}");
    Problem::new(ErrorCode::Rejected, message, "Check that the address is that of the catalog's own API.")
}
