use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use bytes::Bytes;
use lakeshift_core::text;
use parquet::basic::Compression;
use parquet::file::metadata::{
    FileMetaData, FooterTail, ParquetMetaData, ParquetMetaDataOptions, ParquetMetaDataReader,
    ParquetStatisticsPolicy,
};
use parquet::file::reader::{ChunkReader, Length};
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::arrow_hint::{self, Obstacle};
use super::packed_stats::PackedStats;
use super::schemas::Schemas;
use super::{ColumnStats, Layout, Remembered, Seen};
use crate::limits::MAX_FOOTER_BYTES;
use crate::storage::Chunks;
use crate::{Error, Folder, Listing, RelPath, Result, catch_panic};

const MAGIC: [u8; 4] = *b"PAR1";
const ENCRYPTED_MAGIC: [u8; 4] = *b"PARE";
/// The first read takes in most footers whole. A second one costs far more in an object store.
const LOCAL_TAIL_BYTES: u64 = 8 << 10;
const REMOTE_TAIL_BYTES: u64 = 64 << 10;
/// A schema is learned once this many files have it.
const FILES_WORTH_LEARNING: usize = 8;

/// What planning needs from a file's footer.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Footer {
    pub size: u64,
    pub rows: u64,
    #[serde(skip)]
    pub layout: Arc<Layout>,
    pub columns: PackedStats,
    pub row_group_offsets: Vec<i64>,
    /// Tells this file from another of the same name and size.
    pub digest: u64,
    pub is_zstd: bool,
    pub written_by_spark: bool,
    /// Whether Spark reads its old dates in the Julian calendar.
    pub has_legacy_dates: bool,
    pub has_legacy_int96: bool,
    /// What in the footer's Arrow schema stops pyiceberg.
    pub hint_obstacle: Option<Obstacle>,
    /// Whether it comes from [`super::Remembered`], so that the file has passed every check before.
    #[serde(skip)]
    pub is_remembered: bool,
}

impl Footer {
    /// Whether the file at the path has this footer now.
    pub fn is_still_in(&self, folder: &Folder, path: &RelPath) -> Result<bool> {
        footer_bytes(folder, path).map(|(size, bytes)| self.is_of(size, &bytes))
    }

    fn is_of(&self, size: u64, bytes: &[u8]) -> bool {
        (self.size, self.digest) == (size, XxHash3_64::oneshot(bytes))
    }
}

/// Reads footers from many threads, keeping one copy of each distinct layout.
pub struct FooterReader<'a> {
    folder: &'a Folder,
    schemas: Schemas,
    /// By the hint's digest: most files of a table share one, and decoding it is slow.
    hint_obstacles: Mutex<HashMap<u64, Option<Obstacle>>>,
    remembered: Remembered,
    /// With the folder's listing as it is now.
    seen: Option<(&'a Seen, &'a Listing)>,
}

impl<'a> FooterReader<'a> {
    pub fn new(folder: &'a Folder) -> Self {
        Self::remembering(folder, Remembered::default())
    }

    pub fn remembering(folder: &'a Folder, remembered: Remembered) -> Self {
        Self { folder, schemas: Schemas::default(), hint_obstacles: Mutex::default(), remembered, seen: None }
    }

    pub fn having_seen(self, seen: &'a Seen, now: &'a Listing) -> Self {
        Self { seen: Some((seen, now)), ..self }
    }

    pub fn read(&self, path: &RelPath) -> Result<Footer> {
        let seen = self.seen.and_then(|(seen, now)| seen.get(path, now));
        let unchanged = seen.filter(|(_, has_its_stamp)| *has_its_stamp);
        if let Some(footer) = unchanged.map(|(footer, _)| footer).or_else(|| self.remembered.get(path)) {
            return Ok(footer.clone());
        }
        let (size, bytes) = footer_bytes(self.folder, path)?;
        match seen.filter(|(footer, _)| footer.is_of(size, &bytes)) {
            Some((footer, _)) => Ok(footer.clone()),
            None => self.decode(path, size, &bytes),
        }
    }

    /// The footer of a temporary file that stands for the one at the path.
    pub fn read_from(&self, path: &RelPath, file: &Chunks) -> Result<Footer> {
        let end = file.len().saturating_sub(8);
        let bytes = file.decode(|| {
            let length = FooterTail::try_from(&file.get_bytes(end, 8)?[..])?.metadata_length();
            file.get_bytes(end.saturating_sub(length as u64), length)
        })?;
        self.decode(path, file.len(), &bytes)
    }

    fn decode(&self, path: &RelPath, size: u64, bytes: &[u8]) -> Result<Footer> {
        let folder = self.folder;
        let known = self.schemas.recognise(bytes);
        let mut options = ParquetMetaDataOptions::new()
            .with_encoding_stats_as_mask(true)
            .with_size_stats_policy(ParquetStatisticsPolicy::SkipAll);
        known.inspect(|known| options.set_schema(known.schema.clone()));
        let metadata = folder.decode(path, || {
            ParquetMetaDataReader::decode_metadata_with_options(bytes, Some(&options))
                .map_err(|error| format!("its footer is unreadable ({error})"))
        })?;
        let layout = match known {
            Some(known) => known.layout.clone(),
            None => self.new_layout(path, bytes, metadata.file_metadata())?,
        };
        let rows = folder.decode(path, || row_count(&metadata, size))?;

        let mut columns = vec![ColumnStats::default(); metadata.file_metadata().schema_descr().num_columns()];
        for field in layout.all_fields().into_iter().filter(|field| !field.data_type.is_nested()) {
            columns[field.column] =
                folder.decode(path, || Ok::<_, String>(ColumnStats::of(&metadata, field)))?;
        }
        let first_chunks = || metadata.row_groups().iter().filter_map(|group| group.columns().first());
        let key = |name: &str| {
            let pairs = metadata.file_metadata().key_value_metadata()?;
            pairs.iter().find(|pair| pair.key.strip_prefix("org.apache.spark.") == Some(name))
        };
        let spark_version = key("version").and_then(|pair| pair.value.as_deref());
        let written_by_spark = spark_version.is_some() || key("sql.parquet.row.metadata").is_some();
        let spark_before =
            |release: &str| written_by_spark && spark_version.is_none_or(|version| version < release);
        Ok(Footer {
            size,
            rows,
            layout,
            columns: columns.into(),
            row_group_offsets: first_chunks().map(|chunk| chunk.byte_range().0.cast_signed()).collect(),
            digest: XxHash3_64::oneshot(bytes),
            is_zstd: first_chunks().any(|chunk| matches!(chunk.compression(), Compression::ZSTD(_))),
            written_by_spark,
            has_legacy_dates: spark_before("3.0") || key("legacyDateTime").is_some(),
            has_legacy_int96: spark_before("3.1") || key("legacyINT96").is_some(),
            hint_obstacle: self.hint_obstacle(metadata.file_metadata()),
            is_remembered: false,
        })
    }

    fn hint_obstacle(&self, metadata: &FileMetaData) -> Option<Obstacle> {
        let digest = XxHash3_64::oneshot(arrow_hint::text_of(metadata)?.as_bytes());
        let mut known = self.hint_obstacles.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry(digest).or_insert_with(|| catch_panic(|| arrow_hint::obstacle(metadata)).ok().flatten())
    }

    fn new_layout(&self, path: &RelPath, bytes: &[u8], metadata: &FileMetaData) -> Result<Arc<Layout>> {
        let layout = self.share(Layout::of(metadata.schema_descr()).map_err(|cause| {
            let what = format!("{} cannot be converted: {cause}", self.folder.resolve(path).display());
            Error::unsupported(what, "Change or drop the column in the source table first.")
        })?);
        if Arc::strong_count(&layout) > FILES_WORTH_LEARNING {
            self.schemas.learn(bytes, metadata.schema_descr_ptr(), layout.clone());
        }
        Ok(layout)
    }

    pub fn share(&self, layout: Layout) -> Arc<Layout> {
        self.schemas.share(layout)
    }
}

/// The columns that only Arrow's hint marks as durations: to Parquet they are plain integers.
pub fn duration_columns(folder: &Folder, path: &RelPath) -> Result<Vec<String>> {
    let (_, bytes) = footer_bytes(folder, path)?;
    let metadata = folder.decode(path, || ParquetMetaDataReader::decode_metadata(&bytes))?;
    Ok(arrow_hint::durations(metadata.file_metadata()))
}

pub fn starts_like_parquet(folder: &Folder, path: &RelPath) -> bool {
    folder.read_range(path, 0..MAGIC.len() as u64).is_ok_and(|start| start == MAGIC)
}

fn footer_bytes(folder: &Folder, path: &RelPath) -> Result<(u64, Bytes)> {
    let (size, tail) =
        folder.read_tail(path, if folder.is_remote() { REMOTE_TAIL_BYTES } else { LOCAL_TAIL_BYTES })?;
    let (body, [a, b, c, d, magic @ ..]) = tail
        .split_last_chunk::<8>()
        .filter(|_| size >= 12)
        .map_or((&[][..], [0; 8]), |(body, end)| (body, *end));
    let length = u64::from(u32::from_le_bytes([a, b, c, d]));
    let name = || folder.resolve(path).display().to_string();
    if magic == ENCRYPTED_MAGIC {
        return Err(Error::unsupported(format!("{} is encrypted", name()), "Convert a decrypted copy."));
    } else if size == 0 {
        return Err(folder.corrupt(path, "it is empty"));
    } else if magic != MAGIC && !starts_like_parquet(folder, path) {
        return Err(Error::NotParquet { path: folder.resolve(path) });
    } else if magic != MAGIC || length + 12 > size {
        return Err(folder.corrupt(path, "its Parquet footer is missing or truncated"));
    } else if length > MAX_FOOTER_BYTES {
        let what = format!("The footer of {} is larger than {}", name(), text::bytes(MAX_FOOTER_BYTES));
        return Err(Error::unsupported(what, "Write the file again with fewer row groups."));
    }
    match body.len().checked_sub(length as usize) {
        Some(start) => Ok((size, Bytes::from(tail).slice(start..start + length as usize))),
        None => Ok((size, folder.read_range(path, size - 8 - length..size - 8)?.into())),
    }
}

/// Readers count rows by row group, and some old writers leave the file's own total at zero.
fn row_count(metadata: &ParquetMetaData, size: u64) -> Result<u64, &'static str> {
    let mut chunks = metadata.row_groups().iter().flat_map(|group| group.columns());
    if chunks.any(|chunk| chunk.byte_range().0.saturating_add(chunk.byte_range().1) > size) {
        return Err("its footer names data beyond the end of the file");
    }
    let add = |total: i64, rows: i64| total.checked_add(rows).filter(|_| rows >= 0);
    let total = metadata.row_groups().iter().map(|group| group.num_rows()).try_fold(0, add);
    total.map(i64::unsigned_abs).ok_or("its row count is impossible")
}
