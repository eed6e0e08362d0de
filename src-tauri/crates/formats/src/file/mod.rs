//! One Parquet data file: what it holds, its rows as the table sees them, and writing it again.

mod arrow_hint;
mod binding;
mod checksum;
mod conform;
mod encoder;
mod footer;
mod layout;
mod packed_stats;
mod remembered;
mod rewrite;
mod rows;
mod schemas;
mod seen;
mod stats;
mod times;
pub mod vector;

pub use binding::{Binding, Bindings, BoundLeaf, Matching, bind, bound_leaves};
pub use checksum::Checksum;
pub use conform::can_read;
pub use footer::{Footer, FooterReader, duration_columns, starts_like_parquet};
pub use layout::{Encoding, Layout, StoredField};
pub use remembered::Remembered;
pub use rewrite::{Style, draft_rows};
pub use rows::{Share, read_rows, read_share};
pub use seen::Seen;
pub use stats::ColumnStats;
pub use times::scan_times;
