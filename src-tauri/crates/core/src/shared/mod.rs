//! Tables that several workspaces have in one folder, and how each comes to be upgraded once.
//!
//! A choice is stored nowhere but in the duplicates' rows of their mappings, so the two cannot disagree.

mod conversions;
mod exceptions;
mod facts;
mod list;
mod metastores;
mod overlaps;
mod resolve;
mod shares;

pub use exceptions::*;
pub use list::{Definitions, ExceptionList};
pub use overlaps::{Party, Sharing};
pub(crate) use shares::Share;
pub use shares::Shares;
