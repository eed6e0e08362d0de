//! One data file of a sample table.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use arrow::array::RecordBatch;
use arrow::util::display::array_value_to_string;
use lakeshift_core::sheet::{self, LineEnd};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;
use serde_json::Value as Json;

use super::tables::Encoding;

pub fn write(folder: &Path, number: usize, rows: &RecordBatch, encoding: Encoding) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let path = |extension: &str| folder.join(format!("part-{number:05}.{extension}"));
    let names = || rows.schema_ref().fields().iter().map(|field| field.name().clone());
    match encoding {
        Encoding::Csv => fs::write(
            path("csv"),
            sheet::to_csv([names().collect()].into_iter().chain(texts(rows)?), LineEnd::Lf),
        ),
        Encoding::HiveCsv => fs::write(path("csv"), sheet::to_csv(texts(rows)?.into_iter(), LineEnd::Lf)),
        Encoding::Json => {
            let value = |text: String| text.parse::<i64>().map_or(Json::String(text), Json::from);
            let line =
                |row: Vec<String>| format!("{}\n", names().zip(row.into_iter().map(value)).collect::<Json>());
            fs::write(path("json"), texts(rows)?.into_iter().map(line).collect::<String>())
        }
        Encoding::Table(_) | Encoding::HiveParquet | Encoding::HiveBuckets => {
            let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
            let mut writer =
                ArrowWriter::try_new(File::create(path("snappy.parquet"))?, rows.schema(), Some(properties))?;
            writer.write(rows)?;
            Ok(writer.close().map(drop)?)
        }
    }
}

fn texts(rows: &RecordBatch) -> io::Result<Vec<Vec<String>>> {
    let row = |index| rows.columns().iter().map(|column| array_value_to_string(column, index)).collect();
    (0..rows.num_rows()).map(row).collect::<Result<_, _>>().map_err(io::Error::other)
}
