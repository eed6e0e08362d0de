//! Iceberg without a catalog: metadata and manifests go through the iceberg crate.

mod append;
mod avro;
mod deletes;
mod head;
mod history;
mod ledger;
mod lineage;
mod literal;
mod manifests;
mod metrics;
mod read;
mod schema;
mod snapshots;
mod write;
mod write_deletes;

pub use append::{append, append_obstacle, format_version, provenance};
pub use head::{is_metadata_file, mirror};
pub use history::{changed_rows_after, heading};
pub use ledger::{has_path_based_head, ledger};
pub use lineage::Lineage;
pub use read::{outline, pointer, read};
pub use write::{Commit, location_of, write};
