//! Terms of the trade, each explained in one line.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Term {
    /// Whole words in any case, each of which may also end in `s`. The first is its name.
    pub spellings: Vec<String>,
    pub explanation: String,
}

const TERMS: [(&[&str], &str); 40] = [
    (&["base file"], "A Parquet file of a Hudi table: one file group's rows as of one instant."),
    (
        &["change data feed", "changeDataFeed"],
        "Delta's record of the rows that each commit inserted, updated or deleted.",
    ),
    (
        &["checkpoint"],
        "A summary of a Delta log up to one version, so that readers need not replay all of it.",
    ),
    (&["cleaner"], "Hudi's service that deletes the files which recent commits no longer use."),
    (
        &["column mapping", "columnMapping"],
        "Delta finds columns by an id or a fixed name, so they can be renamed or dropped without a rewrite.",
    ),
    (&["compaction"], "Rewriting many small files, or files and their changes, as a few large ones."),
    (&["copy-on-write"], "An update or delete rewrites the whole file: slower to write, quick to read."),
    (&["delete file"], "An Iceberg file that says which rows of the data files are deleted."),
    (
        &["deletion vector", "deletionVectors"],
        "A bitmap of a file's deleted rows, which spares rewriting the file.",
    ),
    (&["equality delete"], "An Iceberg delete that names rows by their values, such as id = 7."),
    (&["expiry"], "Dropping old versions, and deleting the files that only they use."),
    (&["file group"], "In Hudi, the successive base files and logs that hold one set of record keys."),
    (
        &["hidden partitioning", "hidden transform"],
        "Partitions derived from a column, such as its day, so that queries filter on the column itself.",
    ),
    (&["identity column", "identityColumns"], "A column whose values the table numbers itself."),
    (
        &["in-commit timestamp", "inCommitTimestamp"],
        "Delta records each commit's time in the commit, and not by its file's date.",
    ),
    (
        &["incremental consumer", "incremental reader"],
        "A job that reads only the rows that changed since its last run.",
    ),
    (&["instant"], "One action on a Hudi timeline, named by the time at which it began."),
    (&["liquid clustering"], "Delta keeps rows with similar values together, in place of fixed partitions."),
    (&["manifest"], "An Iceberg file that lists data or delete files, with their partitions and statistics."),
    (&["manifest list"], "The Iceberg file that names the manifests of one snapshot."),
    (
        &["merge-on-read"],
        "An update or delete is written apart and applied by each query: quick to write, slower to read.",
    ),
    (&["metadata table"], "Hudi's own index of a table's files, which spares listing its folders."),
    (&["ordering field"], "The column whose greater value wins when Hudi gets two rows with one key."),
    (&["orphan file"], "A file in an Iceberg table's folder that no snapshot names."),
    (&["physical Iceberg"], "A table that Iceberg alone owns, so that Iceberg writers can commit to it."),
    (&["position delete"], "An Iceberg delete that names a row by its file and its number there."),
    (&["protocol"], "The versions and features that an engine must support to read or write the table."),
    (
        &["read-optimised query", "read-optimised queries"],
        "A Hudi query that reads only base files, and so misses whatever is still in logs.",
    ),
    (&["record key"], "The columns by which Hudi finds a row to update or delete."),
    (&["retention"], "How long the files of earlier versions are kept before a cleanup may delete them."),
    (&["row tracking", "rowTracking"], "Delta gives each row an id that survives updates."),
    (&["skew"], "Much more data in one partition than in the others."),
    (&["snapshot"], "The complete state of a table at one commit."),
    (
        &["snapshot query", "snapshot queries"],
        "A Hudi query that merges base files and logs, and so sees every change.",
    ),
    (&["time travel"], "Querying a table as it was at an earlier version."),
    (&["timestampNtz"], "A timestamp without a time zone."),
    (&["type widening", "typeWidening"], "A column's type can grow, as from int to long, without a rewrite."),
    (&["UniForm"], "Iceberg metadata beside a Delta log, so that Iceberg readers can read the same files."),
    (&["upsert"], "A write that updates a row if its key exists, and inserts it otherwise."),
    (&["vacuum"], "Delta's cleanup, which deletes the files that no version within the retention uses."),
];

pub fn glossary() -> Vec<Term> {
    TERMS.iter().map(term).collect()
}

/// Those that appear in a text.
pub fn terms_in(text: &str) -> Vec<Term> {
    let text = text.to_lowercase();
    let appears = |spelling: &&str| {
        text.match_indices(&spelling.to_lowercase()).any(|(at, found)| {
            let rest = &text[at + found.len()..];
            !text[..at].ends_with(is_in_word)
                && !rest.strip_prefix('s').unwrap_or(rest).starts_with(is_in_word)
        })
    };
    TERMS.iter().filter(|(spellings, _)| spellings.iter().any(appears)).map(term).collect()
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn term((spellings, explanation): &(&[&str], &str)) -> Term {
    Term {
        spellings: spellings.iter().map(|text| (*text).into()).collect(),
        explanation: (*explanation).into(),
    }
}
