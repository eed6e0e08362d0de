//! Any table survives any chain of conversions, and undo retraces the chain exactly.

use std::fs::File;
use std::path::Path;

use arrow::array::AsArray;
use arrow::datatypes::Int64Type;
use lakeshift_core::{ConvertOptions, Outcome, TableFormat, VerifyLevel};
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use walkdir::WalkDir;

use crate::support::{Lake, apply, only, undo, write_ids};

/// The rows that a reader finds by listing the folder, each with the name of its partition.
fn plain_rows(table: &Path) -> Vec<(String, i64)> {
    let mut rows = Vec::new();
    let files = WalkDir::new(table).into_iter().flatten().map(|entry| entry.into_path());
    for path in files.filter(|path| path.extension().is_some_and(|extension| extension == "parquet")) {
        let folder = path.parent().unwrap().strip_prefix(table).unwrap().to_str().unwrap();
        let folder = percent_decode_str(folder).decode_utf8().unwrap();
        for batch in
            ParquetRecordBatchReaderBuilder::try_new(File::open(&path).unwrap()).unwrap().build().unwrap()
        {
            let ids = batch.unwrap()["id"].as_primitive::<Int64Type>().clone();
            rows.extend(ids.values().iter().map(|id| (folder.to_string(), *id)));
        }
    }
    rows.sort();
    rows
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn rows_survive_and_undo_retraces_the_chain(
        files in vec(("k[ -~äß雪]{0,6}", vec(any::<i64>(), 0..4)), 1..5),
        chain in vec((prop::sample::select(&TableFormat::ALL[..]), any::<bool>()), 1..4),
    ) {
        let lake = Lake::empty();
        for (index, (key, ids)) in files.iter().enumerate() {
            let key = utf8_percent_encode(key, NON_ALPHANUMERIC);
            write_ids(&lake.table.join(format!("key={key}/part-{index}.parquet")), ids);
        }
        let (service, rows) = (lake.service(), plain_rows(&lake.table));

        let mut way_back = Vec::new();
        for (to, rewrite) in chain.into_iter().chain([(TableFormat::Parquet, false)]) {
            let options = ConvertOptions { rewrite, iceberg_physical: true, verify: VerifyLevel::Full, ..Default::default() };
            let before = lake.contents();
            let run = only(apply(&service, &lake.plan(&service, to, options)));
            prop_assert!(run.outcome.is_success(), "{:?}", run.error);
            way_back.extend((run.outcome == Outcome::Converted).then_some((run, before)));
        }

        prop_assert_eq!(plain_rows(&lake.table), rows);
        for (run, before) in way_back.iter().rev() {
            prop_assert_eq!(undo(&service, run).error, None);
            lake.contents().assert_same(before, "undo");
        }
    }
}
