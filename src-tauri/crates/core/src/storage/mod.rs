//! Where tables lie: mounts, storage URLs, and the external locations that cover them.

mod address;
mod local;
pub mod mount_list;
mod proposal;
mod report;
mod terraform;

pub use address::{Mounts, Storage, ancestors, canonical, dbfs_path, is_governable};
pub use local::{file_location, file_path, is_url, url_of, with_slashes};
pub use proposal::{Coverage, location_report};
pub use report::*;
pub use terraform::terraform;
