//! The runner on real tables, with faults that only an in-process test can place exactly.
//!
//! `tests/interop` judges the results with other readers.

#![allow(clippy::expect_used, clippy::unwrap_used, clippy::panic)]

mod buckets;
mod confirmation;
mod dashboard;
mod estates;
mod faults;
mod groups;
mod kills;
mod late_writers;
mod local_catalog;
mod locks;
mod random_chains;
mod reading_once;
mod second_workspace;
mod store;
mod support;
mod upgrade_kills;
mod verification;
