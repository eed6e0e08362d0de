use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use arrow::array::{ArrayRef, RecordBatch};
use arrow::datatypes::Schema;
use parquet::arrow::ArrowSchemaConverter;
use parquet::arrow::arrow_writer::ArrowWriterOptions;
use parquet::basic::{Compression, Type as Physical, ZstdLevel};
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::schema::types::{SchemaDescriptor, Type as Node, TypePtr};

use super::checksum::hash_values;
use super::encoder::Encoder;
use crate::schema::{Field, Type};
use crate::storage::Draft;
use crate::{Folder, RelPath, Result};

const WRITE_BYTES: usize = 1 << 20;
/// A page of this many values is compressed while it is still in the processor's cache.
const PAGE_ROWS: usize = 8192;
const MIN_SAMPLE_ROWS: usize = 2000;
/// In a sample of a few thousand rows, fewer repeats than this mean some 40,000 distinct values or more.
const ROWS_PER_REPEAT: usize = 20;
const GREGORIAN_SPARK: &str = "3.5.0";

#[derive(Debug, Clone, Default)]
pub struct Style {
    pub is_zstd: bool,
    /// Avro, through which Hudi reads a file to update it, has no decimal that is an integer.
    pub has_byte_decimals: bool,
    /// The columns that had no use for a dictionary in the source. Values can repeat too far apart for a sample to show.
    pub plain_in_source: HashSet<String>,
}

impl Style {
    pub fn zstd_if(is_zstd: bool) -> Self {
        Self { is_zstd, ..Self::default() }
    }
}

/// Writes some columns of `batches`, each given by its position and its field.
pub fn draft_rows<'a>(
    folder: &'a Folder,
    path: &RelPath,
    fields: &[(usize, &Field)],
    style: Style,
    batches: impl Iterator<Item = Result<RecordBatch>>,
) -> Result<Draft<'a>> {
    let mut batches = batches.peekable();
    let failure = |error: ParquetError| folder.failure("write", path)(io_cause(error));
    let schema = Schema::new(fields.iter().map(|(_, field)| field.to_arrow()).collect::<Vec<_>>());
    let positions: Vec<usize> = fields.iter().map(|(position, _)| *position).collect();
    let compression =
        if style.is_zstd { Compression::ZSTD(ZstdLevel::default()) } else { Compression::SNAPPY };
    // Without this, Spark cannot tell which calendar a date before 1582 is in, and refuses to read it.
    let calendar = KeyValue::new("org.apache.spark.version".into(), GREGORIAN_SPARK.to_owned());
    let mut properties = WriterProperties::builder()
        .set_compression(compression)
        .set_data_page_row_count_limit(PAGE_ROWS)
        .set_key_value_metadata(Some(vec![calendar]));
    if let Some(Ok(sample)) = batches.peek() {
        let plain = fields.iter().filter(|(_, field)| style.plain_in_source.contains(&field.name));
        for (_, field) in plain.filter(|(position, _)| hardly_repeats(sample.column(*position))) {
            properties = properties.set_column_dictionary_enabled(field.name.as_str().into(), false);
        }
    }
    let properties = properties.build();
    let mut options = ArrowWriterOptions::new().with_properties(properties).with_skip_arrow_metadata(true);
    if style.has_byte_decimals {
        let usual = ArrowSchemaConverter::new().convert(&schema).map_err(failure)?;
        let root = with_byte_decimals(&usual.root_schema_ptr()).map_err(failure)?;
        options = options.with_parquet_schema(SchemaDescriptor::new(root));
    }
    let draft = folder.draft(path)?;
    let mut file = BufWriter::with_capacity(WRITE_BYTES, draft.writer());
    let mut encoder = Encoder::new(&mut file, Arc::new(schema), options).map_err(failure)?;
    for batch in batches {
        encoder.write(batch?.project(&positions).map_err(crate::Error::internal)?).map_err(failure)?;
    }
    encoder.close().map_err(failure)?;
    file.flush().map_err(folder.failure("write", path))?;
    drop(file);
    Ok(draft)
}

/// A dictionary would save such a column little space, and take a fifth of the rewrite's time.
fn hardly_repeats(sample: &ArrayRef) -> bool {
    if sample.len() < MIN_SAMPLE_ROWS || sample.data_type().is_nested() {
        return false;
    }
    let mut hashes = hash_values(sample).unwrap_or_default();
    hashes.sort_unstable();
    hashes.dedup();
    hashes.len() > sample.len() - sample.len() / ROWS_PER_REPEAT
}

fn with_byte_decimals(node: &TypePtr) -> Result<TypePtr, ParquetError> {
    Ok(Arc::new(match &**node {
        Node::GroupType { basic_info, fields } => Node::GroupType {
            basic_info: basic_info.clone(),
            fields: fields.iter().map(with_byte_decimals).collect::<Result<_, _>>()?,
        },
        Node::PrimitiveType { basic_info, scale, precision, .. } => {
            let Some(type_length) = Type::decimal(*precision, *scale).and_then(Type::decimal_bytes) else {
                return Ok(node.clone());
            };
            let (basic_info, physical_type) = (basic_info.clone(), Physical::FIXED_LEN_BYTE_ARRAY);
            Node::PrimitiveType {
                basic_info,
                physical_type,
                type_length,
                scale: *scale,
                precision: *precision,
            }
        }
    }))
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
