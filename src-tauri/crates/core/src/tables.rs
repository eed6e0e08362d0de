//! The tables of a connection, as a browser shows them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Connection, Problem, TableFormat};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TableListing {
    pub connection: Connection,
    /// On Databricks, the full names of the catalogs, or of the schemas in the catalog that was asked for.
    pub namespaces: Vec<String>,
    pub tables: Vec<TableSummary>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct TableSummary {
    pub fqn: String,
    /// The name within the connection, such as `sales.orders`.
    pub name: String,
    pub format: Option<TableFormat>,
    /// Whether this is a Delta table with Iceberg metadata beside it.
    pub uniform: bool,
    /// Present if it lags behind a writer of its old format.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub due_refresh: Option<Refresh>,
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

/// What a converted table lacks until it is refreshed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Refresh {
    /// Under `uniform`, Delta has commits that Iceberg readers do not see.
    IcebergMetadata,
    /// A Parquet writer has added files to its folder.
    NewFiles,
}
