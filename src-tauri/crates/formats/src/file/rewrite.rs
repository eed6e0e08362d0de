use std::io;
use std::sync::Arc;

use arrow::array::RecordBatch;
use arrow::datatypes::Schema;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::ArrowWriterOptions;
use parquet::basic::{Compression, ZstdLevel};
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;

use crate::schema::Field;
use crate::{Folder, RelPath, Result};

/// A row group is held in memory until it is this large, which bounds each thread's memory.
const ROW_GROUP_BYTES: usize = 64 << 20;

/// Writes some columns of `batches`, each given by its position and its field.
pub fn write_rows(
    folder: &Folder,
    path: &RelPath,
    fields: &[(usize, &Field)],
    zstd: bool,
    batches: impl Iterator<Item = Result<RecordBatch>>,
) -> Result<()> {
    let failure = |error: ParquetError| folder.failure("write", path)(io_cause(error));
    let schema = Schema::new(fields.iter().map(|(_, field)| field.to_arrow()).collect::<Vec<_>>());
    let positions: Vec<usize> = fields.iter().map(|(position, _)| *position).collect();
    let compression = if zstd { Compression::ZSTD(ZstdLevel::default()) } else { Compression::SNAPPY };
    let properties = WriterProperties::builder().set_compression(compression).build();
    let options = ArrowWriterOptions::new().with_properties(properties).with_skip_arrow_metadata(true);
    folder.write_with(path, |file| {
        let mut writer =
            ArrowWriter::try_new_with_options(file, Arc::new(schema), options).map_err(failure)?;
        for batch in batches {
            let batch = batch?.project(&positions).map_err(crate::Error::internal)?;
            writer.write(&batch).map_err(failure)?;
            if writer.memory_size() > ROW_GROUP_BYTES {
                writer.flush().map_err(failure)?;
            }
        }
        writer.close().map(drop).map_err(failure)
    })
}

/// Keeps the kind of a wrapped I/O error, so that a full disk is reported as one.
fn io_cause(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => {
            cause.downcast::<io::Error>().map_or_else(io::Error::other, |cause| *cause)
        }
        other => io::Error::other(other),
    }
}
