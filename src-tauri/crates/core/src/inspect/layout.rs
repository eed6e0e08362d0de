//! How a table's bytes are spread over files and partitions.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(super) const SMALL_BYTES: u64 = 32_000_000;
pub(super) const GOOD_BYTES: u64 = 128_000_000;
const BUCKETS: [(u64, &str); 8] = [
    (0, "Under 100 kB"),
    (100_000, "100 kB to 1 MB"),
    (1_000_000, "1 to 8 MB"),
    (8_000_000, "8 to 32 MB"),
    (SMALL_BYTES, "32 to 128 MB"),
    (GOOD_BYTES, "128 to 512 MB"),
    (512_000_000, "512 MB to 1 GB"),
    (1_000_000_000, "1 GB or more"),
];

pub struct SizedFile<'a> {
    pub partition: &'a str,
    pub bytes: u64,
    pub rows: Option<u64>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct FileLayout {
    /// Every bucket, the smallest files first.
    pub histogram: Vec<SizeBucket>,
    pub median_file_bytes: u64,
    /// Files under 32 MB, and how many fewer files the table would have with those of each partition merged.
    pub small_files: u64,
    pub spare_files: u64,
    /// The largest, in order. Empty without partitions.
    pub partitions: Vec<PartitionSize>,
    pub partition_count: u64,
    pub median_partition_bytes: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SizeBucket {
    pub label: String,
    pub from_bytes: u64,
    pub is_small: bool,
    pub files: u64,
    pub bytes: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct PartitionSize {
    pub name: String,
    pub files: u64,
    pub bytes: u64,
    /// Those that its files store, deleted or not.
    pub rows: Option<u64>,
}

impl FileLayout {
    /// Lists at most `listed` partitions, and always the largest.
    pub fn of<'a>(files: impl Iterator<Item = SizedFile<'a>>, listed: usize) -> Self {
        let mut histogram = Vec::from(BUCKETS.map(|(from_bytes, label)| SizeBucket {
            label: label.into(),
            from_bytes,
            is_small: from_bytes < SMALL_BYTES,
            files: 0,
            bytes: 0,
        }));
        let (mut sizes, mut partitions) = (Vec::new(), HashMap::<&str, (PartitionSize, [u64; 2])>::new());
        for file in files {
            let bucket = &mut histogram[BUCKETS.partition_point(|(from, _)| *from <= file.bytes) - 1];
            (bucket.files, bucket.bytes) = (bucket.files + 1, bucket.bytes.saturating_add(file.bytes));
            sizes.push(file.bytes);
            let (partition, small) = partitions.entry(file.partition).or_insert_with(|| {
                (PartitionSize { name: file.partition.into(), rows: Some(0), ..Default::default() }, [0; 2])
            });
            partition.files += 1;
            partition.bytes = partition.bytes.saturating_add(file.bytes);
            partition.rows = partition.rows.zip(file.rows).map(|(sum, rows)| sum.saturating_add(rows));
            if file.bytes < SMALL_BYTES {
                *small = [small[0] + 1, small[1] + file.bytes];
            }
        }
        let small = || partitions.values().map(|(_, small)| *small).filter(|[files, _]| *files > 0);
        let small_files = small().map(|[files, _]| files).sum();
        let spare_files = small().map(|[files, bytes]| files - bytes.div_ceil(GOOD_BYTES).max(1)).sum();

        let mut partitions = Vec::from_iter(partitions.into_values().map(|(partition, _)| partition));
        if partitions.iter().all(|partition| partition.name.is_empty()) {
            partitions.clear();
        }
        partitions.sort_by(|a, b| b.bytes.cmp(&a.bytes).then_with(|| a.name.cmp(&b.name)));
        let (partition_count, median_partition_bytes) =
            (partitions.len() as u64, median(partitions.iter().map(|partition| partition.bytes).collect()));
        partitions.truncate(listed.max(1));
        Self {
            histogram,
            median_file_bytes: median(sizes),
            small_files,
            spare_files,
            partitions,
            partition_count,
            median_partition_bytes,
        }
    }
}

/// The lower of two in the middle.
fn median(mut values: Vec<u64>) -> u64 {
    let middle = values.len().saturating_sub(1) / 2;
    if values.is_empty() { 0 } else { *values.select_nth_unstable(middle).1 }
}
