mod aws;
mod bucket;
mod chunks;
mod credentials;
mod disk;
mod folder;
mod listing;
mod path;
mod stamp;
mod url;
mod write_back;

pub use aws::AwsSignIn;
pub use bucket::{Bucket, Versioned};
pub(crate) use chunks::Chunks;
pub(crate) use folder::Draft;
pub use folder::{Change, Folder, Observer};
pub use listing::{Entry, Listing};
pub use path::RelPath;
pub(crate) use path::is_hidden_name;
pub(crate) use stamp::Stamp;
pub use url::StoreUrl;

/// The folder, inside a table's own, that holds the lock, staged files and backups.
pub const WORK_FOLDER: &str = ".lakeshift";
