//! History as a file.

use std::io::{self, Write};
use std::path::Path;

use lakeshift_core::sheet::{self, LineEnd};
use lakeshift_core::{ExportFormat, HistoryFilter, HistoryPage, Problem};
use serde_json::{Value, json};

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

fn write_csv(page: &HistoryPage, file: &mut dyn Write) -> io::Result<()> {
    let header = COLUMNS.map(|column| column.rsplit('/').next().unwrap_or(column).to_owned());
    let row = |run| {
        let run = json!(run);
        COLUMNS.map(|column| match run.pointer(column) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => text.clone(),
            Some(other) => other.to_string(),
        })
    };
    file.write_all(&sheet::to_csv(
        std::iter::once(header).chain(page.rows.iter().map(row)).map(Vec::from),
        LineEnd::Lf,
    ))
}
