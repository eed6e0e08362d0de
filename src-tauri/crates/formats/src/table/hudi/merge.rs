//! A base file's rows as its logs leave them. They are merged into a temporary Parquet file whenever they are
//! needed, so that the disk holds one slice for each core and never the whole table.

use std::fmt;
use std::fs::{self, File};
use std::hash::Hasher;
use std::sync::Arc;

use futures::TryStreamExt;
use hudi_core::file_group::reader::FileGroupReader;
use hudi_core::table::ReadOptions;
use parquet::arrow::ArrowWriter;
use twox_hash::XxHash3_64;

use super::Timeline;
use super::schema::Columns;
use super::slices::Slice;
use super::timeline::{Library, copy_into, guarded};
use crate::file::{Encoding, Footer, FooterReader};
use crate::schema::{Type, walk};
use crate::snapshot::DataFile;
use crate::storage::Chunks;
use crate::table::Table;
use crate::work::runtime;
use crate::{Error, Folder, Result};

const ROW_GROUP_BYTES: usize = 64 << 20;
/// The rules for two versions of a row that hudi-core follows.
const PAYLOADS: [&str; 3] =
    [".OverwriteWithLatestAvroPayload", ".DefaultHoodieRecordPayload", ".EventTimeAvroPayload"];

#[derive(Clone)]
pub struct Merger {
    library: Arc<Library>,
    reader: FileGroupReader,
}

pub struct Merge {
    merger: Merger,
    slice: Slice,
}

impl Merger {
    pub fn new(table: &Table, timeline: &Timeline, columns: &Columns) -> Result<Self> {
        let payload = ["hoodie.compaction.payload.class", "hoodie.table.legacy.payload.class"]
            .map(|key| timeline.setting(key));
        let is_custom =
            payload.iter().flatten().any(|class| !PAYLOADS.iter().any(|known| class.ends_with(known)))
                || timeline.setting("hoodie.record.merge.mode") == Some("CUSTOM")
                || timeline.setting("hoodie.table.partial.update.mode").is_some_and(|mode| mode != "NONE")
                || timeline.has_setting_under("hoodie.record.merge.property.");
        let fields = walk(&columns.fields);
        let obstacle = match fields.iter().find(|(_, field)| field.data_type == Type::TimestampNtz) {
            _ if is_custom => "it merges rows by a rule of its own".into(),
            _ if !timeline.has_meta_columns() => "its rows have no stored keys".into(),
            _ if columns.has_references => "hudi-core cannot read a schema that uses one type twice".into(),
            Some((column, _)) => format!("hudi-core cannot read `{column}`, a timestamp without a zone"),
            None => {
                let (library, runtime) = (timeline.library.clone(), runtime()?);
                let no_options = std::iter::empty::<(&str, &str)>();
                let as_of = table.version().map(|instant| ReadOptions::new().with_as_of_timestamp(instant));
                match guarded(|| {
                    runtime.block_on(
                        library.table.create_file_group_reader_with_options(as_of.as_ref(), no_options),
                    )
                }) {
                    Ok(reader) => return Ok(Self { library, reader }),
                    Err(cause) => cause,
                }
            }
        };
        Err(unmergeable(&table.folder, &obstacle))
    }

    /// `None` if no row is left.
    pub fn file_of(&self, table: &Table, footers: &FooterReader, slice: Slice) -> Result<Option<DataFile>> {
        let path = slice.paths[0].clone();
        let base = slice.slice.base_file.is_some().then(|| footers.read(&path)).transpose()?;
        if base
            .iter()
            .flat_map(|base| base.layout.all_fields())
            .any(|field| field.encoding == Encoding::Int96)
        {
            return Err(unmergeable(&table.folder, &format!("{path} holds INT96 timestamps")));
        }
        // The order of the merged rows may differ from one reading to the next, so their footer cannot identify them.
        let (mut digest, mut size) = (XxHash3_64::new(), 0);
        for path in &slice.paths {
            let bytes = table.listing.files.get(path).map_or(0, |entry| entry.size);
            digest.write(format!("{path} {bytes}\n").as_bytes());
            size += bytes;
        }
        let merge = Merge { merger: self.clone(), slice };
        let Some(merged) = merge.write(&table.folder)? else { return Ok(None) };
        let footer = Footer {
            size,
            digest: digest.finish(),
            is_zstd: base.as_ref().is_some_and(|base| base.is_zstd),
            has_legacy_dates: base.as_ref().is_some_and(|base| base.has_legacy_dates),
            ..footers.read_from(&path, &Chunks::over(&table.folder, &path, merged)?)?
        };
        let (unfit, logs) = (Some("logs change its rows"), Some(Arc::new(merge)));
        Ok(Some(DataFile { unfit, logs, ..DataFile::new(path, footer, Vec::new()) }))
    }
}

impl Merge {
    pub fn merged(&self, folder: &Folder) -> Result<Chunks> {
        let path = &self.slice.paths[0];
        let file =
            self.write(folder)?.ok_or_else(|| folder.corrupt(path, "its logs changed while it was read"))?;
        Chunks::over(folder, path, file)
    }

    fn write(&self, folder: &Folder) -> Result<Option<File>> {
        let (Slice { slice, paths }, runtime) = (&self.slice, runtime()?);
        let copies = self.merger.library.copies.as_ref().map(|copies| copies.path());
        copies
            .iter()
            .try_for_each(|copies| paths.iter().try_for_each(|path| copy_into(copies, folder, path)))?;
        let file = tempfile::tempfile().map_err(folder.failure("merge the logs of", &paths[0]))?;
        let merge = async {
            let mut batches =
                self.merger.reader.read_file_slice_stream(slice, &ReadOptions::default()).await?;
            let mut writer = None;
            while let Some(batch) = batches.try_next().await? {
                let writer = match &mut writer {
                    _ if batch.num_rows() == 0 => continue,
                    Some(writer) => writer,
                    none => none.insert(ArrowWriter::try_new(&file, batch.schema(), None)?),
                };
                writer.write(&batch)?;
                if writer.memory_size() > ROW_GROUP_BYTES {
                    writer.flush()?;
                }
            }
            Ok(writer.map(ArrowWriter::close).transpose()?.is_some())
        };
        let has_rows = guarded(|| runtime.block_on(merge));
        copies.iter().for_each(|copies| {
            paths.iter().for_each(|path| drop(fs::remove_file(copies.join(path.as_str()))))
        });
        let has_rows = has_rows.map_err(|cause| unmergeable(folder, &format!("{}: {cause}", paths[0])))?;
        Ok(has_rows.then_some(file))
    }
}

impl fmt::Debug for Merge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.slice.paths.fmt(f)
    }
}

pub fn unmergeable(folder: &Folder, cause: &str) -> Error {
    Error::unsupported(
        format!("The logs of the Hudi table {} cannot be merged here: {cause}", folder.location()),
        "Have Hudi compact the table, which folds the logs into its base files, and plan again.",
    )
}
