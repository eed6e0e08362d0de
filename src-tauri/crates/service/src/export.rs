//! History as a file.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use lakeshift_core::{ExportFormat, HistoryFilter, HistoryPage, Problem};
use serde_json::Value;

use crate::Service;
use crate::output_file::OutputFile;

/// Each is a path into a run's JSON; the last part is the column's name.
const COLUMNS: [&str; 21] = [
    "/started_at",
    "/operation_id",
    "/run_id",
    "/kind",
    "/name",
    "/fqn",
    "/source_format",
    "/destination_format",
    "/strategy_used",
    "/status",
    "/outcome",
    "/dry_run",
    "/duration_ms",
    "/verification/rows",
    "/backup",
    "/error",
    "/run_by",
    "/approved_by",
    "/note",
    "/plan_digest",
    "/workspace",
];

impl Service {
    /// Writes the rows that match, and returns their number.
    pub fn export_history(
        &self,
        filter: &HistoryFilter,
        format: ExportFormat,
        path: &Path,
    ) -> Result<u64, Problem> {
        let page = self.history(filter)?;
        let output =
            OutputFile { path, kind: "an export of history", marks: &["operation_id", "\"rows\": ["] };
        output.write(page.rows.iter().map(|run| run.fqn.as_str()), |file| match format {
            ExportFormat::Csv => write_csv(&page, file),
            ExportFormat::Json => Ok(serde_json::to_writer_pretty(file, &page)?),
        })?;
        Ok(page.count)
    }
}

fn write_csv(page: &HistoryPage, file: impl Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(file);
    csv.write_record(COLUMNS.map(|column| column.rsplit('/').next().unwrap_or(column)))?;
    for run in &page.rows {
        let run = serde_json::to_value(run)?;
        csv.write_record(COLUMNS.map(|column| match run.pointer(column) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => as_text(text).into_owned(),
            Some(other) => other.to_string(),
        }))?;
    }
    csv.flush()
}

/// A spreadsheet would run a cell that starts like a formula.
fn as_text(cell: &str) -> Cow<'_, str> {
    if cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']) {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}
