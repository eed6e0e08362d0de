//! Which external locations the tables need.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::inventory::Mount;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct LocationReport {
    /// The missing ones first.
    pub locations: Vec<NeededLocation>,
    /// False if Unity Catalog's own could not be listed, so that a "missing" one may exist.
    pub existing_are_known: bool,
    /// Crawled and imported ones together.
    pub mounts: Vec<MountUse>,
    /// Mount points that tables use and no list holds. Their tables are in no location above.
    pub unknown_mounts: Vec<TableCount>,
    /// The addresses of JDBC tables, which need a connection and not a location.
    pub databases: Vec<TableCount>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct NeededLocation {
    /// Its name in Unity Catalog, or the proposed one.
    pub name: String,
    pub url: String,
    pub exists: bool,
    pub tables: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct MountUse {
    pub mount: Mount,
    pub is_imported: bool,
    pub tables: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct TableCount {
    pub name: String,
    pub tables: u64,
}
