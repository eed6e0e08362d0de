//! Delta: read through delta_kernel; the first commit is written here, since the kernel only
//! creates tables at the newest protocol.

mod actions;
mod append;
mod clone;
mod history;
mod ledger;
mod log;
mod read;
mod replay;
mod rules;
mod schema;
mod stats;
mod vectors;
mod write;

pub use append::{append, append_obstacle, provenance};
pub use clone::clone;
pub use history::{changed_rows_after, first_commit_id, heading};
pub use ledger::ledger;
pub use log::check_commits;
pub use read::{check_names, outline, read};
pub use schema::to_json as schema_json;
pub use write::{write, write_copy};
