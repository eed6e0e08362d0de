//! Writes batches as Parquet, encoding the columns side by side so that one file keeps every core busy.

use std::io::Write;

use arrow::array::RecordBatch;
use arrow::datatypes::SchemaRef;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{
    ArrowColumnWriter, ArrowRowGroupWriterFactory, ArrowWriterOptions, compute_leaves,
};
use parquet::errors::Result;
use parquet::file::writer::SerializedFileWriter;

use crate::work::change_in_parallel;

/// A row group is held in memory until it is this large, which bounds each file's memory.
const ROW_GROUP_BYTES: usize = 48 << 20;
const ROW_GROUP_ROWS: usize = 1 << 20;
/// A column is encoded for many batches in a row, while its dictionary is in the processor's cache.
const GATHERED_BYTES: usize = 8 << 20;

pub struct Encoder<W: Write + Send> {
    file: SerializedFileWriter<W>,
    factory: ArrowRowGroupWriterFactory,
    schema: SchemaRef,
    /// For each field, the writers of its leaves in the present row group.
    columns: Vec<Vec<ArrowColumnWriter>>,
    gathered: Vec<RecordBatch>,
    gathered_bytes: usize,
    /// In the present row group, encoded or gathered.
    rows: usize,
}

impl<W: Write + Send> Encoder<W> {
    pub fn new(file: W, schema: SchemaRef, options: ArrowWriterOptions) -> Result<Self> {
        let writer = ArrowWriter::try_new_with_options(file, schema.clone(), options)?;
        let (file, factory) = writer.into_serialized_writer()?;
        Ok(Self {
            file,
            factory,
            schema,
            columns: Vec::new(),
            gathered: Vec::new(),
            gathered_bytes: 0,
            rows: 0,
        })
    }

    pub fn write(&mut self, batch: RecordBatch) -> Result<()> {
        if batch.num_rows() == 0 {
            return Ok(());
        }
        self.rows += batch.num_rows();
        self.gathered_bytes += batch.get_array_memory_size();
        self.gathered.push(batch);
        if self.rows >= ROW_GROUP_ROWS {
            return self.end_row_group();
        }
        if self.gathered_bytes >= GATHERED_BYTES {
            self.encode_gathered()?;
            let held: usize = self.columns.iter().flatten().map(ArrowColumnWriter::memory_size).sum();
            if held > ROW_GROUP_BYTES {
                self.end_row_group()?;
            }
        }
        Ok(())
    }

    pub fn close(mut self) -> Result<()> {
        if self.rows > 0 {
            self.end_row_group()?;
        }
        self.file.close().map(drop)
    }

    fn begin_row_group(&mut self) -> Result<()> {
        self.columns.resize_with(self.schema.fields().len(), Vec::new);
        let writers = self.factory.create_column_writers(self.file.flushed_row_groups().len())?;
        for (leaf, writer) in writers.into_iter().enumerate() {
            self.columns[self.file.schema_descr().get_column_root_idx(leaf)].push(writer);
        }
        Ok(())
    }

    fn encode_gathered(&mut self) -> Result<()> {
        if self.columns.is_empty() {
            self.begin_row_group()?;
        }
        let (batches, fields) = (std::mem::take(&mut self.gathered), self.schema.fields());
        self.gathered_bytes = 0;
        change_in_parallel(&mut self.columns, |position, writers| {
            batches.iter().try_for_each(|batch| {
                let leaves = compute_leaves(&fields[position], batch.column(position))?;
                writers.iter_mut().zip(&leaves).try_for_each(|(writer, leaf)| writer.write(leaf))
            })
        })
    }

    fn end_row_group(&mut self) -> Result<()> {
        self.encode_gathered()?;
        self.rows = 0;
        // Closing a column compresses its dictionary and its last page.
        let mut columns = Vec::from_iter(self.columns.drain(..).map(|writers| (writers, Vec::new())));
        change_in_parallel(&mut columns, |_, (writers, chunks)| {
            writers.drain(..).try_for_each(|writer| writer.close().map(|chunk| chunks.push(chunk)))
        })?;
        let mut group = self.file.next_row_group()?;
        for chunk in columns.into_iter().flat_map(|(_, chunks)| chunks) {
            chunk.append_to_row_group(&mut group)?;
        }
        group.close().map(drop)
    }
}
