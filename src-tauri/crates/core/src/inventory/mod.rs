//! The objects of a Hive metastore, and how they are crawled.

mod crawl;
mod object;
mod surroundings;

pub use crawl::*;
pub use object::*;
pub use surroundings::*;
