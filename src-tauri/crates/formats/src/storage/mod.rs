mod folder;
mod listing;
mod path;

pub use folder::{Change, Folder, Observer};
pub use listing::{Entry, Listing};
pub use path::RelPath;
pub(crate) use path::is_hidden_name;

/// The folder, inside a table's own, that holds the lock, staged files and backups.
pub const WORK_FOLDER: &str = ".lakeshift";
