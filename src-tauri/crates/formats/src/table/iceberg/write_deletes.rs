//! Stages what marks the deleted rows of kept files: position deletes in version 2, and deletion vectors in version 3.
//!
//! They go into the metadata folder, which under `uniform` is the only one that is Iceberg's.

use std::collections::HashMap;
use std::sync::Arc;

use arrow::array::{ArrayRef, Int64Array, RecordBatch, StringArray};
use iceberg::spec::{DataContentType, DataFile, DataFileBuilder, DataFileFormat, Datum};
use roaring::RoaringTreemap;
use serde_json::json;

use super::write::Writer;
use crate::conversion::NewFile;
use crate::file::{Style, draft_rows, vector};
use crate::schema::{Field, Type};
use crate::{Error, RelPath, Result};

const PATH_ID: i32 = 2_147_483_546;
const POSITION_ID: i32 = 2_147_483_545;
const ROW_POSITION_ID: i32 = 2_147_483_645;
const PUFFIN_MAGIC: &[u8] = b"PFA1";
const BATCH_ROWS: usize = 8192;

/// The staged files, and the entries of their manifest.
pub type Deletes = (Vec<RelPath>, Vec<DataFile>);

impl Writer<'_> {
    /// `stem` begins the name of each staged file.
    pub fn deletes(&self, stem: &str, files: &[NewFile]) -> Result<Deletes> {
        let files: Vec<_> = files.iter().filter_map(|file| Some((file, file.deleted?))).collect();
        if self.is_version_3() && !files.is_empty() {
            return self.deletion_vectors(RelPath::new(format!("{stem}-deletes.puffin"))?, &files);
        }
        let one = |(index, (file, deleted))| {
            let path = RelPath::new(format!("{stem}-{index}-deletes.parquet"))?;
            self.position_deletes(&path, file, deleted).map(|entry| (path, entry))
        };
        files.into_iter().enumerate().map(one).collect()
    }

    fn position_deletes(&self, path: &RelPath, file: &NewFile, deleted: &RoaringTreemap) -> Result<DataFile> {
        let column =
            |name, data_type, id| Field { id: Some(id), nullable: false, ..Field::new(name, data_type) };
        let fields = [column("file_path", Type::String, PATH_ID), column("pos", Type::Long, POSITION_ID)];
        let (data_file, mut positions) = (self.absolute(&file.path), deleted.iter().map(u64::cast_signed));
        let batches = std::iter::from_fn(|| {
            let positions = Int64Array::from_iter_values(positions.by_ref().take(BATCH_ROWS));
            let (rows, positions): (_, ArrayRef) = (positions.len(), Arc::new(positions));
            let paths: ArrayRef =
                Arc::new(StringArray::from_iter_values(std::iter::repeat_n(&data_file, rows)));
            (rows > 0).then(|| {
                RecordBatch::try_from_iter([("file_path", paths), ("pos", positions)])
                    .map_err(Error::internal)
            })
        });
        let (folder, staged) = (self.table.folder, self.staging.path_of(path)?);
        let fields = Vec::from_iter(fields.iter().enumerate());
        draft_rows(folder, &staged, &fields, Style::zstd_if(true), batches)?.store()?;

        // Readers match it to its data file by these, so they must not be cut short.
        let bounds = HashMap::from([(PATH_ID, Datum::string(data_file))]);
        self.delete_entry(path, file, deleted)?
            .file_format(DataFileFormat::Parquet)
            .file_size_in_bytes(folder.entry(&staged)?.map_or(0, |entry| entry.size))
            .lower_bounds(bounds.clone())
            .upper_bounds(bounds)
            .build()
            .map_err(Error::internal)
    }

    fn deletion_vectors(&self, path: RelPath, files: &[(&NewFile, &RoaringTreemap)]) -> Result<Deletes> {
        let (mut bytes, mut blobs, mut entries) = (PUFFIN_MAGIC.to_vec(), Vec::new(), Vec::new());
        for (file, deleted) in files {
            let (offset, framed) = (bytes.len() as i64, vector::encode(deleted)?);
            blobs.push(json!({
                "type": "deletion-vector-v1",
                "fields": [ROW_POSITION_ID],
                "snapshot-id": -1,
                "sequence-number": -1,
                "offset": offset,
                "length": framed.len(),
                "properties": { "referenced-data-file": self.absolute(&file.path), "cardinality": deleted.len().to_string() },
            }));
            let mut entry = self.delete_entry(&path, file, deleted)?;
            entry
                .file_format(DataFileFormat::Puffin)
                .content_offset(Some(offset))
                .content_size_in_bytes(Some(framed.len() as i64));
            entries.push(entry);
            bytes.extend(framed);
        }
        let footer = json!({ "blobs": blobs }).to_string();
        let (length, no_flags) =
            (i32::try_from(footer.len()).map_err(Error::internal)?.to_le_bytes(), [0; 4]);
        bytes.extend([PUFFIN_MAGIC, footer.as_bytes(), &length, &no_flags, PUFFIN_MAGIC].concat());
        self.stage(&path, &bytes)?;
        let built = entries.iter_mut().map(|entry| entry.file_size_in_bytes(bytes.len() as u64).build());
        Ok((vec![path], built.collect::<Result<_, _>>().map_err(Error::internal)?))
    }

    fn delete_entry(
        &self,
        path: &RelPath,
        file: &NewFile,
        deleted: &RoaringTreemap,
    ) -> Result<DataFileBuilder> {
        let mut entry = DataFileBuilder::default();
        entry
            .content(DataContentType::PositionDeletes)
            .file_path(self.absolute(path))
            .partition(self.partition(file)?)
            .record_count(deleted.len())
            .referenced_data_file(Some(self.absolute(&file.path)));
        Ok(entry)
    }
}
