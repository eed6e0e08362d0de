#![allow(clippy::unwrap_used, clippy::panic)]

mod access_lists;
mod assessment;
mod dashboard;
mod editor;
mod estate;
mod inspect;
mod locations;
mod mapping_files;
mod merging;
mod plans;
mod queries;
mod report;
mod rewriting;
mod shared;
mod typescript;
mod unity;
mod upgrade_access;
mod upgrade_tables;
mod upgrade_views;

fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
