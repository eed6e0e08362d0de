//! Streams a file's rows as its table sees them.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use arrow::array::{BooleanArray, RecordBatch, RecordBatchOptions};
use arrow::compute::filter_record_batch;
use arrow::datatypes::{DataType, Field as ArrowField, FieldRef, Schema, TimeUnit};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};
use parquet::errors::ParquetError;

use super::conform::conform;
use super::{Binding, Encoding, StoredField};
use crate::schema::Field;
use crate::snapshot::DataFile;
use crate::storage::Chunks;
use crate::value::Value;
use crate::{Error, Folder, Result};

const BATCH_BYTES: u64 = 8 << 20;
const MAX_BATCH_ROWS: u64 = 4096;

/// Yields batches with the given fields: constants and defaults filled in, deleted rows left out.
pub fn read_rows<'a>(
    folder: &'a Folder,
    file: &'a DataFile,
    fields: &'a [Field],
    bindings: &'a [Option<Binding>],
) -> Result<impl Iterator<Item = Result<RecordBatch>> + 'a> {
    read_share(folder, file, file.open(folder)?, Share { index: 0, of: 1 }, fields, bindings)
}

/// One of some even shares of a file's row groups.
#[derive(Clone, Copy)]
pub struct Share {
    pub index: usize,
    pub of: usize,
}

/// The same for a share of the opened file.
pub fn read_share<'a>(
    folder: &'a Folder,
    file: &'a DataFile,
    chunks: Chunks,
    share: Share,
    fields: &'a [Field],
    bindings: &'a [Option<Binding>],
) -> Result<impl Iterator<Item = Result<RecordBatch>> + 'a> {
    let from_file = fields.iter().zip(bindings).filter(|(field, _)| file.constant(&field.name).is_none());
    let projected: BTreeSet<usize> =
        from_file.filter_map(|(_, binding)| Some(binding.as_ref()?.position)).collect();
    let projected: Vec<usize> = projected.into_iter().collect();
    let (mut reader, Range { start: mut position, end }) =
        chunks.decode(|| open(chunks.clone(), file, share, &projected))?;
    let schema = Arc::new(Schema::new(fields.iter().map(Field::to_arrow).collect::<Vec<_>>()));

    let mut next_batch = move || -> Result<Option<RecordBatch>> {
        let Some(stored) = chunks.decode(|| reader.next().transpose())? else {
            return if position == end {
                Ok(None)
            } else {
                Err(folder
                    .corrupt(&file.path, format!("it holds {position} of its {} rows", file.footer.rows)))
            };
        };
        let positions = position..position + stored.num_rows() as u64;
        position = positions.end;
        let stored = if file.deleted.is_empty() {
            stored
        } else {
            let live: BooleanArray = positions.map(|row| Some(!file.deleted.contains(row))).collect();
            filter_record_batch(&stored, &live).map_err(Error::internal)?
        };
        let rows = stored.num_rows();
        let column = |(field, binding): (&Field, &Option<Binding>)| {
            let array = binding.as_ref().and_then(|binding| {
                Some((stored.columns().get(projected.binary_search(&binding.position).ok()?)?, binding))
            });
            let column = match file.constant(&field.name) {
                Some(value) => Value::repeat(value, field, rows),
                None => conform(field, array, rows),
            };
            column.map_err(|error| Error::Inexact {
                column: field.name.clone(),
                path: folder.resolve(&file.path),
                cause: error.to_string(),
            })
        };
        let columns = fields.iter().zip(bindings).map(column).collect::<Result<_>>()?;
        let options = RecordBatchOptions::new().with_row_count(Some(rows));
        folder
            .decode(&file.path, || RecordBatch::try_new_with_options(schema.clone(), columns, &options))
            .map(Some)
    };
    Ok(std::iter::from_fn(move || next_batch().transpose()))
}

/// Also the positions of the rows that it must give.
fn open(
    handle: Chunks,
    file: &DataFile,
    share: Share,
    projected: &[usize],
) -> Result<(ParquetRecordBatchReader, Range<u64>), ParquetError> {
    let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
    let mut metadata = ArrowReaderMetadata::load(&handle, options.clone())?;
    let layout = &file.footer.layout;
    if layout
        .all_fields()
        .iter()
        .any(|field| matches!(field.encoding, Encoding::Int96 | Encoding::Bare { .. }))
    {
        let schema = Schema::new(with_time_units(metadata.schema().fields(), &layout.fields));
        metadata =
            ArrowReaderMetadata::try_new(metadata.metadata().clone(), options.with_schema(Arc::new(schema)))?;
    }
    let groups = metadata.metadata().row_groups();
    let [first, past] = [share.index, share.index + 1].map(|index| index * groups.len() / share.of);
    let rows_before = |index| {
        groups
            .iter()
            .take(index)
            .fold(0, |rows: u64, group| rows.saturating_add(group.num_rows().unsigned_abs()))
    };
    let is_last = share.index + 1 == share.of;
    let positions = rows_before(first)..if is_last { file.footer.rows } else { rows_before(past) };
    let row_bytes = groups
        .iter()
        .map(|group| group.total_byte_size().unsigned_abs() / group.num_rows().unsigned_abs().max(1));
    let batch_rows = (BATCH_BYTES / row_bytes.max().unwrap_or(0).max(1)).clamp(1, MAX_BATCH_ROWS);
    let mask = ProjectionMask::roots(metadata.parquet_schema(), projected.iter().copied());
    let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(handle, metadata);
    let builder = builder.with_projection(mask).with_row_groups((first..past).collect());
    Ok((builder.with_batch_size(batch_rows as usize).build()?, positions))
}

/// Arrow reads INT96 as nanoseconds, which wrap around outside the years 1677 to 2262, and a bare timestamp as a number.
fn with_time_units(fields: &[FieldRef], stored: &[StoredField]) -> Vec<FieldRef> {
    let retyped = |field: &FieldRef, data_type| Arc::new(ArrowField::clone(field).with_data_type(data_type));
    let convert = |(field, stored): (&FieldRef, &StoredField)| {
        let data_type = match field.data_type() {
            _ if stored.encoding == (Encoding::Bare { is_millis: true }) => {
                DataType::Timestamp(TimeUnit::Millisecond, None)
            }
            _ if matches!(stored.encoding, Encoding::Int96 | Encoding::Bare { .. }) => {
                DataType::Timestamp(TimeUnit::Microsecond, None)
            }
            DataType::Struct(members) => DataType::Struct(with_time_units(members, &stored.children).into()),
            DataType::List(element) => {
                let converted = with_time_units(std::slice::from_ref(element), &stored.children);
                DataType::List(converted.into_iter().next().unwrap_or_else(|| element.clone()))
            }
            DataType::Map(entry, sorted) => match entry.data_type() {
                DataType::Struct(pair) => {
                    let pair = DataType::Struct(with_time_units(pair, &stored.children).into());
                    DataType::Map(retyped(entry, pair), *sorted)
                }
                _ => field.data_type().clone(),
            },
            other => other.clone(),
        };
        retyped(field, data_type)
    };
    fields.iter().zip(stored).map(convert).collect()
}
