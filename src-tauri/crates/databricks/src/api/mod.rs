//! Databricks' HTTP APIs, with no knowledge of conversions.

mod client;
mod query_history;
mod statements;
mod transport;
pub mod unity;
mod warehouses;
mod writes;

pub use client::Client;
pub use transport::{Failure, Repeat, Transport};
pub use writes::{Write, Writer};
