use lakeshift_core::storage::location_report;
use proptest::prelude::*;

use crate::estate::{Estate, table};

fn proposals(urls: &[impl AsRef<str>], existing: &[&str]) -> Vec<(String, String)> {
    let tables =
        urls.iter().enumerate().map(|(number, url)| table(&format!("s.t{number}"), "DELTA", url.as_ref()));
    let report = location_report(&Estate::of(tables).covering(existing).inventory(), &[]);
    report
        .locations
        .into_iter()
        .filter(|location| !location.exists)
        .map(|location| (location.url, location.name))
        .collect()
}

#[test]
fn a_proposal_is_the_first_fork_that_overlaps_nothing() {
    let cases: [(&[&str], &[&str], &[&str]); 8] = [
        (&["s3://b/x/t1"], &[], &["s3://b/x"]),
        (&["s3://b/x/t1", "s3a://b/y/t2"], &[], &["s3://b"]),
        (&["s3://b/x/y/t1", "s3://b/x/y/t2", "gs://b/z/t"], &[], &["gs://b/z", "s3://b/x/y"]),
        (&["s3://b"], &[], &["s3://b"]),
        (&["s3://b/x/y/z/t"], &["s3a://b/"], &[]),
        (&["s3://b/xy/t"], &["s3://b/x"], &["s3://b/xy"]),
        (&["s3://b/x/t", "s3://b/y/t", "s3://b/t"], &["s3://b/z"], &["s3://b/t", "s3://b/x", "s3://b/y"]),
        (
            &["wasbs://c@a.blob.core.windows.net/x/t", "adl://a/x/t", "dbfs:/t"],
            &[],
            &["abfss://c@a.dfs.core.windows.net/x"],
        ),
    ];
    for (urls, existing, expected) in cases {
        let proposed: Vec<_> = proposals(urls, existing).into_iter().map(|(url, _)| url).collect();
        assert_eq!(proposed, expected, "{urls:?}");
    }
}

#[test]
fn names_are_legal_and_unique() {
    let urls = [
        "s3://data.example/x/t",
        "s3://data-example/x/t",
        "s3://9lives/t",
        "s3://existing/0/t",
        "abfss://c@a.dfs.core.windows.net/p/t",
    ];
    let names: Vec<_> = proposals(&urls, &["s3://other"]).into_iter().map(|(_, name)| name).collect();
    assert_eq!(names, ["c_a_p", "location_9lives", "data_example_x", "data_example_x_2", "existing_0_2"]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn every_table_ends_up_in_exactly_one_location(
        urls in proptest::collection::vec("s3://[bc](/(a|ab|b)){0,3}/t", 1..8),
        existing in proptest::option::of("s3://[bc](/(a|ab|b)){1,2}"),
    ) {
        let existing = Vec::from_iter(existing.as_deref());
        let all: Vec<_> = proposals(&urls, &existing).into_iter().map(|(url, _)| url).chain(existing.iter().map(ToString::to_string)).collect();

        let around = |url: &String| all.iter().filter(|folder| format!("{url}/").starts_with(&format!("{folder}/"))).count();
        prop_assert!(urls.iter().chain(&all).all(|url| around(url) == 1), "{:?}", all);
    }
}
