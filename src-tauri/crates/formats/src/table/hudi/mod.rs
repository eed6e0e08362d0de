//! Hudi: its timeline and logs are read through hudi-core. That library cannot write, so commits are written here.

mod evolution;
mod groups;
mod ledger;
mod merge;
mod names;
mod read;
mod schema;
mod slices;
mod timeline;
mod write;

pub use ledger::ledger;
pub use merge::Merge;
pub use names::{META_COLUMNS, base_file_name, is_base_file, is_meta_column, is_side_file};
pub use read::{outline, read};
pub use schema::is_avro_name;
pub use timeline::{PROPERTIES, Timeline};
pub use write::{Keys, next_instant, write, writer_options};

use super::Table;
use crate::Error;

fn unreadable(table: &Table, cause: &str, next_step: &'static str) -> Error {
    Error::unsupported(
        format!("Lakeshift cannot read the Hudi table {}: {cause}", table.folder.location()),
        next_step,
    )
}
