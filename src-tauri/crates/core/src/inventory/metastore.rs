//! The seam between a crawl and the engine that reads the metastore.

use std::collections::BTreeSet;

use super::{ExternalLocation, Grant, HiveObject, Mount, Targets, WideSecurable};
use crate::Problem;

/// Every call blocks, and may come from several threads. Only the last two write.
///
/// Trouble with one object goes into that object. An `Err` is about everything that the call was to read.
pub trait Metastore: Sync {
    fn is_local(&self) -> bool;

    /// Whether the target registers a table only under an external location.
    fn needs_external_locations(&self) -> bool {
        true
    }

    /// How many SQL statements have been sent.
    fn statements(&self) -> u64;

    fn schema_names(&self) -> Result<Vec<String>, Problem>;

    fn schema(&self, name: &str) -> Result<HiveObject, Problem>;

    fn functions(&self, schema: &str) -> Result<Vec<HiveObject>, Problem>;

    /// A schema's tables and views. It may leave out those that are `already_read`.
    fn relations(&self, schema: &str, already_read: &BTreeSet<String>) -> Result<Relations, Problem>;

    fn batch(&self, batch: &Batch) -> Result<Vec<HiveObject>, Problem>;

    /// Reads what costs a request for this table or view alone: its size, and what a bulk listing leaves unsure.
    fn inspect(&self, object: &mut HiveObject, needs_size: bool) -> Result<(), Problem>;

    /// Only the grants on the object itself.
    fn grants(&self, object: &HiveObject) -> Result<Vec<Grant>, Problem>;

    fn wide_grants(&self, on: WideSecurable) -> Result<Vec<Grant>, Problem>;

    fn workspace_id(&self) -> Option<String>;

    /// Absent if the connection has no way to list them.
    fn mounts(&self) -> Result<Option<Vec<Mount>>, Problem>;

    /// Those that cannot reach Unity Catalog.
    fn rejected_clusters(&self) -> Result<Vec<HiveObject>, Problem>;

    fn external_locations(&self) -> Result<Vec<ExternalLocation>, Problem>;

    fn targets(&self) -> Result<Targets, Problem>;

    /// The statement that [`Self::set_skip_marker`] would send, if it sends one.
    fn skip_marker_sql(&self, object: &HiveObject, skip: bool) -> Option<String>;

    /// Where the mapping is shared with colleagues, and with UCX.
    fn mapping_path(&self) -> String;

    fn read_mapping(&self) -> Result<Option<Vec<u8>>, Problem>;

    fn write_mapping(&self, contents: &[u8]) -> Result<(), Problem>;

    /// Sets or clears UCX's marker, and then reads the object's properties back. Repeating it does no harm.
    fn set_skip_marker(&self, object: &mut HiveObject, skip: bool) -> Result<(), Problem>;
}

pub enum Relations {
    Read(Vec<HiveObject>),
    /// The schema is too large for one request, or one of its tables spoils the request for all.
    Batches(Vec<Batch>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Batch {
    pub schema: String,
    /// In order.
    pub names: Vec<String>,
    /// The schema's names just before and after these.
    pub neighbours: [Option<String>; 2],
}
