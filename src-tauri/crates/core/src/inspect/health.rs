//! The rules that turn evidence into findings. `docs/inspecting.md` states their thresholds.

use super::layout::{GOOD_BYTES, SMALL_BYTES};
use super::{
    Cure, Evidence, Figure, FileSet, HealthFinding, HealthKind, MaintenanceAction, MaintenanceOption,
    Retention, duration_text, version_word,
};
use crate::TableFormat::{Delta, Hudi, Iceberg, Parquet};
use crate::text::{bytes, count, number};

const SPARE_FILES: u64 = 16;
const MANY_PARTITIONS: u64 = 50;
const SKEW_FACTOR: u64 = 10;
const SKEW_BYTES: u64 = 10_000_000;
const MANY_DELETE_FILES: u64 = 10;
/// Hudi's own default for a compaction.
const MANY_LOGS: u64 = 5;
const MANY_SNAPSHOTS: u64 = 100;
const SOME_VERSIONS: u64 = 10;
const MUCH_BYTES: u64 = 1_000_000_000;

type Rule = fn(&Evidence) -> Option<Draft>;

/// The gravest first.
pub fn assess(evidence: &Evidence, maintenance: &[MaintenanceOption]) -> Vec<HealthFinding> {
    let rules: [(HealthKind, Rule); 11] = [
        (HealthKind::MissingFiles, missing_files),
        (HealthKind::TwoFormats, two_formats),
        (HealthKind::UnknownFiles, unknown_files),
        (HealthKind::ShortRetention, short_retention),
        (HealthKind::UnfinishedWrites, unfinished_writes),
        (HealthKind::SmallFiles, small_files),
        (HealthKind::OverPartitioned, over_partitioned),
        (HealthKind::DeleteBuildUp, delete_build_up),
        (HealthKind::LogBuildUp, log_build_up),
        (HealthKind::SnapshotBuildUp, snapshot_build_up),
        (HealthKind::Skew, skew),
    ];
    rules.into_iter().filter_map(|(kind, rule)| Some(rule(evidence)?.finish(kind, maintenance))).collect()
}

#[derive(Default)]
struct Draft {
    summary: String,
    why: &'static str,
    remedy: String,
    /// Keys, labels and values.
    figures: Vec<(&'static str, &'static str, u64)>,
    examples: Vec<String>,
    action: Option<MaintenanceAction>,
    /// Offered unless Lakeshift can run the action.
    cure: Option<Cure>,
}

impl Draft {
    fn about(files: &FileSet) -> Self {
        let figures = vec![("files", "Files", files.files), ("bytes", "Size", files.bytes)];
        Self { figures, examples: files.examples.clone(), ..Self::default() }
    }

    fn finish(self, kind: HealthKind, maintenance: &[MaintenanceOption]) -> HealthFinding {
        let option = maintenance.iter().find(|option| Some(option.action) == self.action);
        let runnable =
            option.filter(|option| option.can_run).map(|option| Cure::Maintain { action: option.action });
        let shown = option.filter(|option| !option.can_run);
        let figure = |(key, label, value): (&str, &str, u64)| Figure {
            key: key.into(),
            label: label.into(),
            value,
            text: if key.ends_with("bytes") { bytes(value) } else { number(value) },
        };
        HealthFinding {
            kind,
            severity: kind.severity(),
            title: kind.label().into(),
            summary: self.summary,
            why: self.why.into(),
            remedy: self.remedy,
            figures: self.figures.into_iter().map(figure).collect(),
            examples: self.examples,
            cures: runnable.or(self.cure).into_iter().collect(),
            statement: shown.map(|option| option.statement.clone()),
            cautions: shown.map(|option| option.cautions.clone()).unwrap_or_default(),
        }
    }
}

fn sized(files: &FileSet) -> String {
    format!("{} ({})", count(files.files, "file"), bytes(files.bytes))
}

fn percent(part: u64, whole: u64) -> u128 {
    u128::from(part) * 100 / u128::from(whole.max(1))
}

fn missing_files(table: &Evidence) -> Option<Draft> {
    let (gone, cut) = (&table.missing, &table.cut_short);
    let sentences = [
        (gone.files > 0).then(|| format!("The table names {} that its folder lacks.", sized(gone))),
        (cut.files > 0).then(|| format!("The folder holds only part of {}, or nothing of it.", sized(cut))),
    ];
    let all = FileSet {
        files: gone.files + cut.files,
        bytes: gone.bytes.saturating_add(cut.bytes),
        examples: [&gone.examples[..], &cut.examples].concat(),
    };
    (all.files > 0).then(|| Draft {
        summary: Vec::from_iter(sentences.into_iter().flatten()).join(" "),
        why: match table.format {
            Hudi => "Hudi's readers pass over a file that is gone, so queries return old rows or too few, with no error.",
            _ => "Every query that reaches one of them fails, and so does a conversion.",
        },
        remedy: "Restore them from a backup or from the bucket's versions. Failing that, roll the table back to a version whose files are all there.".into(),
        ..Draft::about(&all)
    })
}

fn two_formats(table: &Evidence) -> Option<Draft> {
    let describe = |rival: &super::Rival| {
        let when = rival.last_written.map(|at| format!(", last written {}", at.format("%Y-%m-%d %H:%M UTC")));
        format!("{} ({}{})", rival.format, count(rival.metadata_files, "file"), when.unwrap_or_default())
    };
    let others: Vec<String> = table.rivals.iter().map(describe).collect();
    (!others.is_empty()).then(|| Draft {
        summary: format!("Beside {}'s metadata, the folder holds that of {}.", table.format, others.join(" and ")),
        why: "Neither format sees the other's commits, so their readers disagree, and the cleanup of one deletes files that the other needs.",
        remedy: "Run no cleanup. Decide which format is current, stop the other's writers, and move its metadata folder out of the table.".into(),
        figures: vec![("formats", "Formats", others.len() as u64 + 1)],
        ..Draft::default()
    })
}

fn unknown_files(table: &Evidence) -> Option<Draft> {
    (table.unknown.files > 0).then(|| Draft {
        summary: format!(
            "The folder holds {} that no {} names: the work of a plain Parquet writer, or of a job that has not committed.",
            sized(&table.unknown),
            if table.format == Parquet { "batch of Spark's streaming log" } else { version_word(table.format) }
        ),
        why: match table.format {
            Delta => "Their rows are in no query's result, and a vacuum would delete them for good.",
            Parquet => "Spark does not see their rows, and every other reader does.",
            Hudi => "Their rows are not the table's, and some of Hudi's readers fail on them or count them in.",
            _ => "Their rows are in no query's result, and removing orphan files would delete them for good.",
        },
        remedy: if table.can_adopt {
            "Refresh the table to adopt them, and make their writer write the table's format.".into()
        } else if table.has_lost_history {
            "Find their writer. The table's history is not whole, so they may be copies of an old version's files, with rows that were deleted on purpose. Insert only rows that you know are wanted, before any cleanup.".into()
        } else {
            "Find their writer. If the rows are wanted, insert them through the table before any cleanup; if not, delete the files.".into()
        },
        cure: table.can_adopt.then_some(Cure::Refresh),
        ..Draft::about(&table.unknown)
    })
}

fn short_retention(table: &Evidence) -> Option<Draft> {
    let retention = table.retention.filter(|retention| retention.is_short())?;
    let (kept, safe, figure) = match retention {
        Retention::Time { kept, safe, .. } => (
            duration_text(kept),
            duration_text(safe),
            ("hours", "Hours kept", kept.num_hours().max(0).unsigned_abs()),
        ),
        Retention::Commits { kept, safe, .. } => {
            (count(kept, "commit"), count(safe, "commit"), ("commits", "Commits kept", kept))
        }
    };
    let is_of_files = table.format != Delta || retention.property() == Retention::DELTA_PROPERTY;
    Some(Draft {
        summary: format!("`{}` is {kept}, and anything under {safe} is unsafe.", retention.property()),
        why: match table.format {
            Delta if is_of_files => {
                "A vacuum can then delete the files of a query or a write that is still running, which corrupts the table, and time travel cannot undo a mistake."
            }
            _ => {
                "A cleanup can then delete what a running query or a lagging stream still needs, and time travel cannot undo a mistake."
            }
        },
        remedy: format!("Set it to `{}` or more.", retention.safe_value()),
        figures: vec![figure],
        action: Some(MaintenanceAction::SetRetention),
        ..Draft::default()
    })
}

fn unfinished_writes(table: &Evidence) -> Option<Draft> {
    if let Some(id) = &table.unfinished_operation {
        return Some(Draft {
            summary: format!("Lakeshift's operation {id} on this table has not finished."),
            why: "Until it has, files may lie under their new names or be parked, and readers may see either version or none.",
            remedy: "If it is no longer running, resume or undo it in History.".into(),
            figures: vec![("operations", "Operations", 1)],
            cure: Some(Cure::Resume),
            ..Draft::default()
        });
    }
    (table.unfinished.files > 0).then(|| Draft {
        summary: format!("A write began and has not committed. It has left {}.", sized(&table.unfinished)),
        why: match table.format {
            Parquet => "Either it is still running, or it failed. Readers that list the folder can count its rows in, and the table may hold half of its output.",
            _ => "Either it is still running, or it failed and its rows never arrived. Its files take up space, and a conversion must wait for it.",
        },
        remedy: match table.format {
            Hudi => "Let it finish. If it has failed, Hudi's next write or clean rolls it back.".into(),
            _ => "Let it finish. If it has failed, delete its files and run the job again.".into(),
        },
        ..Draft::about(&table.unfinished)
    })
}

fn small_files(table: &Evidence) -> Option<Draft> {
    let total = number(table.files);
    let (spare, summary, figures) = match &table.layout {
        Some(layout) => (
            layout.spare_files,
            format!(
                "{} of {total} files are under 32 MB, and the median is {}.",
                number(layout.small_files),
                bytes(layout.median_file_bytes)
            ),
            [
                ("small_files", "Small files", layout.small_files),
                ("median_bytes", "Median size", layout.median_file_bytes),
            ]
            .to_vec(),
        ),
        None => {
            let mean = table.bytes.checked_div(table.files).filter(|mean| *mean < SMALL_BYTES)?;
            let spare = table.files - table.bytes.div_ceil(GOOD_BYTES).max(1);
            (
                spare,
                format!("Its {total} files have a mean size of {}.", bytes(mean)),
                vec![("mean_bytes", "Mean size", mean)],
            )
        }
    };
    let merged = table.files.saturating_sub(spare);
    // Each partition needs a file, and without a layout their number is unknown.
    let is_exact = table.layout.is_some() || !table.is_partitioned;
    let outcome =
        if is_exact { format!(" Merged, they would be {}.", number(merged)) } else { String::new() };
    (spare >= SPARE_FILES && spare >= table.files / 4).then(|| Draft {
        summary: summary + &outcome,
        why: "Each file costs every query a request and a task, so most of the time goes to opening files.",
        remedy:
            "Compact the table, now or as part of a conversion, and have its writers commit larger batches."
                .into(),
        figures: [("files", "Files", table.files)]
            .into_iter()
            .chain(figures)
            .chain(is_exact.then_some(("files_after", "After compaction", merged)))
            .collect(),
        action: Some(MaintenanceAction::Optimize),
        cure: Some(Cure::ConvertCompacting),
        ..Draft::default()
    })
}

fn over_partitioned(table: &Evidence) -> Option<Draft> {
    let layout = table.layout.as_ref()?;
    let (partitions, median) = (layout.partition_count, layout.median_partition_bytes);
    (partitions >= MANY_PARTITIONS && median < SMALL_BYTES).then(|| Draft {
        summary: format!("{} are spread over {} partitions, and the median one holds {}.", bytes(table.bytes), number(partitions), bytes(median)),
        why: "Files are never merged across partitions, so they stay small whatever is compacted, and planning a query grows slow.",
        remedy: match table.format {
            Delta => "Write the table again with coarser partitions of about 1 GB each, or with liquid clustering instead.",
            Iceberg => "Change the partitioning to a coarser transform, such as month for day, and then rewrite the data files.",
            _ => "Write the table again with coarser partitions of about 1 GB each, or with none.",
        }
        .into(),
        figures: vec![("partitions", "Partitions", partitions), ("median_bytes", "Median partition", median)],
        ..Draft::default()
    })
}

fn skew(table: &Evidence) -> Option<Draft> {
    let layout = table.layout.as_ref()?;
    let (largest, median) = (layout.partitions.first()?, layout.median_partition_bytes);
    let is_skewed = layout.partition_count >= 4
        && largest.bytes >= SKEW_BYTES.max(median.saturating_mul(SKEW_FACTOR))
        && largest.bytes >= table.bytes / 4;
    is_skewed.then(|| Draft {
        summary: format!(
            "`{}` holds {}, which is {}% of the table. The median of its {} partitions holds {}.",
            largest.name,
            bytes(largest.bytes),
            percent(largest.bytes, table.bytes),
            number(layout.partition_count),
            bytes(median)
        ),
        why: "A filter on that partition skips little, and a job that works by partition waits for it.",
        remedy: "Check whether its value is a null or a default. If not, partition by a column whose values are spread more evenly.".into(),
        figures: vec![("largest_bytes", "Largest partition", largest.bytes), ("median_bytes", "Median partition", median)],
        examples: vec![largest.name.clone()],
        ..Draft::default()
    })
}

fn delete_build_up(table: &Evidence) -> Option<Draft> {
    let (changes, rows, keys) = (table.changes.files, table.deleted_rows, table.deleted_keys);
    let share = table.stored_rows.map(|stored| percent(rows.saturating_add(keys), stored).min(100));
    let are_many = changes >= MANY_DELETE_FILES.max(table.files / 10);
    let noun = if table.format == Delta { "deletion vector" } else { "delete file" };
    let deleted = match (rows, keys, share) {
        (_, 0, Some(share)) => format!("{}: {share}% of those stored", count(rows, "row")),
        (_, 0, None) => count(rows, "row"),
        (0, ..) => count(keys, "key"),
        _ => format!("{} and {}", count(rows, "row"), count(keys, "key")),
    };
    (table.format != Hudi && changes > 0 && (are_many || share >= Some(10))).then(|| Draft {
        summary: format!(
            "It has {} beside {}, for {deleted}.",
            count(changes, noun),
            count(table.files, "data file")
        ),
        why: "Every query reads the deleted rows and then drops them, and their values stay on storage.",
        remedy: "Rewrite the affected files, which folds the deletes in.".into(),
        figures: [
            ("change_files", "Delete files or vectors", changes),
            ("deleted_rows", "Deleted rows", rows),
            ("deleted_keys", "Deleted keys", keys),
        ]
        .into_iter()
        .filter(|(.., value)| *value > 0)
        .collect(),
        action: Some(MaintenanceAction::Purge),
        cure: Some(Cure::ConvertRewriting),
        ..Draft::default()
    })
}

fn log_build_up(table: &Evidence) -> Option<Draft> {
    let logs = &table.changes;
    let is_much = table.most_logs >= MANY_LOGS || logs.bytes >= table.bytes / 4;
    (table.format == Hudi && logs.files > 0 && is_much).then(|| Draft {
        summary: format!(
            "Beside {} of base files lie {} of {}, up to {} in one file group.",
            bytes(table.bytes),
            count(logs.files, "log"),
            bytes(logs.bytes),
            number(table.most_logs)
        ),
        why: "Snapshot queries merge them on every read. Read-optimised queries miss them, and so return old and deleted rows.",
        remedy: "Run a compaction, and have the writer schedule them.".into(),
        figures: vec![
            ("change_files", "Logs", logs.files),
            ("bytes", "Size of the logs", logs.bytes),
            ("most_logs", "Most in one file group", table.most_logs),
        ],
        action: Some(MaintenanceAction::Purge),
        cure: Some(Cure::ConvertRewriting),
        ..Draft::default()
    })
}

fn snapshot_build_up(table: &Evidence) -> Option<Draft> {
    let earlier = table.earlier;
    let is_notable = earlier.files > 0 && (earlier.versions >= SOME_VERSIONS || earlier.bytes >= MUCH_BYTES);
    let is_heavy = earlier.bytes / 2 >= table.bytes || earlier.expired_bytes > table.bytes / 2;
    // Only Iceberg lists every snapshot in a file that each reader parses.
    let is_long = table.format == Iceberg && earlier.versions >= MANY_SNAPSHOTS;
    (is_long || (is_notable && is_heavy)).then(|| Draft {
        summary: format!(
            "It keeps {}. The earlier ones alone hold {}, against {} of current data. Expiry would free {} now, and the rest once it is past the retention.",
            count(earlier.versions, version_word(table.format)),
            bytes(earlier.bytes),
            bytes(table.bytes),
            bytes(earlier.expired_bytes)
        ),
        why: "Files that only time travel reads still cost storage, and a long history slows down listing and planning.",
        remedy: "Expire the versions that nobody needs, and schedule that. Time travel to them ends.".into(),
        figures: vec![
            ("versions", "Versions", earlier.versions),
            ("earlier_bytes", "Held by earlier versions", earlier.bytes),
            ("expired_bytes", "Freed by expiry now", earlier.expired_bytes),
        ],
        action: Some(MaintenanceAction::Vacuum),
        ..Draft::default()
    })
}
