//! Tables on storage: a reader and a writer per format around one [`Snapshot`] model.
//!
//! - `storage` is the only code that touches the file system or an object store.
//! - `file` reads, checks and rewrites one Parquet data file.
//! - `table` reads and writes each format's metadata.
//! - `conversion` decides what happens to each file, stages the result and verifies it.
//! - `inspection` finds out a table's versions, files and health.
//! - `declared` reads, sums and copies a table as a catalog declares it, and `text` reads its CSV or JSON.

mod conversion;
mod declared;
mod error;
mod file;
mod hive;
mod inspection;
mod limits;
mod schema;
mod shape;
mod snapshot;
mod storage;
mod table;
mod text;
mod value;
mod work;

pub use conversion::{Assessment, Before, Conversion, Cutover, Expected, Staging};
pub use declared::{
    Declared, Definition, FileKind, NewCopy, Partition, hive_type, is_copy, is_untouched, spark_field,
};
pub use error::{Error, Result};
pub use hive::NULL as NULL_PARTITION;
pub use inspection::{Depth, Inspector};
pub use snapshot::{ReadOptions, Snapshot};
pub use storage::{
    AwsSignIn, Bucket, Change, Entry, Folder, Listing, Observer, RelPath, StoreUrl, Versioned, WORK_FOLDER,
};
pub use table::hudi::META_COLUMNS as HUDI_META_COLUMNS;
pub use table::{Summary, Table, discover, is_inside_table, metadata_folder};
pub use work::catch_panic;

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
