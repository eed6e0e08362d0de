//! Places that hold tables, and the tables found there.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Problem, TableFormat};

/// A folder of tables that the user has opened.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Connection {
    pub name: String,
    pub location: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TableListing {
    pub connection: Connection,
    pub tables: Vec<TableSummary>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TableSummary {
    pub fqn: String,
    /// The name within the connection, such as `sales.orders`.
    pub name: String,
    pub format: Option<TableFormat>,
    /// Whether this is a Delta table with Iceberg metadata beside it.
    pub uniform: bool,
    /// Live data files and their size; absent when unknown.
    pub files: Option<u64>,
    pub bytes: Option<u64>,
    pub partitioned_by: Vec<String>,
    /// The formats that the table can be converted to, the suggested one first. Empty if it is ineligible.
    pub targets: Vec<TableFormat>,
    /// Why it is ineligible.
    pub problem: Option<Problem>,
    /// Folders outside the table that hold some of its files.
    pub borrows_from: Vec<String>,
}
