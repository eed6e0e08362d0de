use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use arrow::array::{ArrayRef, Int64Array, RecordBatch};
use lakeshift_core::{
    Approval, ConvertOptions, ConvertRequest, ConvertTarget, Operation, Outcome, Review, Run, RunMode,
    RunRequest, RunSelection, TableFormat,
};
use lakeshift_embedded::{Change, Embedded};
use lakeshift_service::Service;
use parquet::arrow::ArrowWriter;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::Tree;

/// One table of three files, and the homes of the machines that work on it.
pub struct Lake {
    _folder: TempDir,
    pub root: PathBuf,
    pub table: PathBuf,
}

impl Lake {
    pub const ROWS: u64 = 6;

    pub fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        Self { table: root.join("orders"), root, _folder: folder }
    }

    pub fn with(format: TableFormat) -> Self {
        Self::with_north(&[1, 2]).converted_to(format)
    }

    /// Its files hold one more row, which is marked as deleted.
    pub fn with_deletes(format: TableFormat) -> Self {
        let lake = Self::with_north(&[1, 2, 99]).converted_to(TableFormat::Delta);
        let log = lake.table.join(format!("_delta_log/{:020}.json", 0));
        let actions = fs::read_to_string(&log).unwrap();
        let actions = actions.lines().map(|line| {
            let (mut action, features): (Value, _) = (serde_json::from_str(line).unwrap(), ["deletionVectors"]);
            if action["protocol"].is_object() {
                action["protocol"] = json!({ "minReaderVersion": 3, "minWriterVersion": 7, "readerFeatures": features, "writerFeatures": features });
            } else if action["add"]["partitionValues"]["region"] == "north" {
                action["add"]["deletionVector"] = json!({"storageType": "i", "pathOrInlineDv": "^Bg9^0rr910000000000iXQKl0rr91000005c8Xg0SSi2", "sizeInBytes": 34, "cardinality": 1});
            }
            format!("{action}\n")
        });
        fs::write(log, actions.collect::<String>()).unwrap();
        if format == TableFormat::Delta { lake } else { lake.converted_to(format) }
    }

    /// Hudi can adopt its files as they are.
    pub fn unpartitioned(format: TableFormat) -> Self {
        let lake = Self::empty();
        write_ids(&lake.table.join("part-0.parquet"), &[1, 2, 3]);
        write_ids(&lake.table.join("part-1.parquet"), &[4, 5, 6]);
        lake.converted_to(format)
    }

    /// Two of its rows came from the old writer after the conversion.
    pub fn with_late_file(format: TableFormat) -> Self {
        let lake = Self::with_north(&[]).converted_to(format);
        write_ids(&lake.table.join("region=west/part-0.parquet"), &[1, 2]);
        lake
    }

    fn with_north(ids: &[i64]) -> Self {
        let lake = Self::empty();
        // The last is not spelled as Hive would, so a plain Parquet target moves its file.
        for (ids, region) in [(ids, "north"), (&[3, 4], "south"), (&[5, 6], "%C3%B6st")] {
            write_ids(&lake.table.join(format!("region={region}/part-0.parquet")), ids);
        }
        lake
    }

    fn converted_to(self, format: TableFormat) -> Self {
        if format != TableFormat::Parquet {
            let service = self.machine("setup");
            let options = ConvertOptions { no_backup: true, iceberg_physical: true, ..Default::default() };
            assert_eq!(
                only(apply(&service, &self.plan(&service, format, options))).outcome,
                Outcome::Converted
            );
            fs::remove_dir_all(self.root.join("setup")).unwrap();
        }
        self
    }

    pub fn service(&self) -> Service {
        self.machine("home")
    }

    pub fn machine(&self, name: &str) -> Service {
        Service::open(&self.root.join(name), Embedded::default()).unwrap()
    }

    /// `observe` sees each change before it is made, one at a time, and can make it fail.
    pub fn observed(&self, observe: impl FnMut(Change) -> io::Result<()> + Send + 'static) -> Service {
        let observe = Mutex::new(observe);
        let engine = Embedded::observed_by(Arc::new(move |change| {
            observe.lock().unwrap_or_else(|poisoned| poisoned.into_inner())(change)
        }));
        Service::open(&self.root.join("home"), engine).unwrap()
    }

    pub fn plan(&self, service: &Service, to: TableFormat, options: ConvertOptions) -> Review {
        let target = ConvertTarget { table: self.table.to_string_lossy().into(), to, options };
        service.plan_convert(&ConvertRequest { targets: vec![target], ..Default::default() }).unwrap()
    }

    pub fn convert(&self, service: &Service, to: TableFormat) -> Run {
        only(apply(service, &self.plan(service, to, ConvertOptions::default())))
    }

    pub fn contents(&self) -> Tree {
        Tree::of(&self.table)
    }

    /// Calls `attempt` with 0, 1, 2… on the lake as it is now, until it says that the run had no such change.
    pub fn for_each_change(&self, mut attempt: impl FnMut(usize) -> bool) {
        let start = Tree::of(&self.root);
        let changes = (0..).take_while(|number| {
            start.put_back(&self.root);
            attempt(*number)
        });
        assert!(changes.count() > 5, "the run made too few changes to have been observed");
    }
}

/// An observer that calls `act` at one change, and a way to ask whether the run got that far.
pub fn at_change(
    number: usize,
    mut act: impl FnMut(Change) -> io::Result<()> + Send + 'static,
) -> (impl FnMut(Change) -> io::Result<()> + Send + 'static, impl Fn() -> bool) {
    let seen = Arc::new(AtomicUsize::new(0));
    let counted = seen.clone();
    let observe = move |change: Change| {
        if counted.fetch_add(1, Ordering::SeqCst) == number { act(change) } else { Ok(()) }
    };
    (observe, move || seen.load(Ordering::SeqCst) > number)
}

pub fn write_ids(path: &Path, ids: &[i64]) {
    let column: ArrayRef = Arc::new(Int64Array::from(ids.to_vec()));
    let batch = RecordBatch::try_from_iter([("id", column)]).unwrap();
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut writer = ArrowWriter::try_new(File::create(path).unwrap(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    writer.close().unwrap();
}

/// The request of someone who confirms whatever the review asks.
pub fn confirmed(review: &Review) -> RunRequest {
    let phrase = review.confirmation.as_ref().and_then(|confirmation| confirmation.phrase.clone());
    RunRequest {
        digest: review.digest.clone(),
        mode: RunMode::Apply,
        approval: Some(Approval { phrase }),
        note: None,
        approved_by: None,
    }
}

pub fn apply(service: &Service, review: &Review) -> Operation {
    service.run(&confirmed(review), &drop).unwrap()
}

pub fn undo(service: &Service, run: &Run) -> Run {
    only(apply(service, &service.plan_undo(&selection(run)).unwrap()))
}

pub fn cleanup(service: &Service, run: &Run) -> Run {
    only(apply(service, &service.plan_cleanup(&selection(run)).unwrap()))
}

fn selection(run: &Run) -> RunSelection {
    RunSelection { operation_id: Some(run.operation_id.clone()), tables: Vec::new() }
}

pub fn only(operation: Operation) -> Run {
    let [detail] = operation.runs.try_into().unwrap();
    detail.run
}
