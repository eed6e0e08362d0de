//! The commands that list things.

use std::path::{Path, PathBuf};

use chrono::Local;
use lakeshift_core::text::{bytes, count, number, printable};
use lakeshift_core::{
    Backup, ErrorCode, ExportFormat, HistoryFilter, HistoryPage, HistorySync, Problem, Refresh, Run,
    TableListing, TableSummary,
};
use lakeshift_service::Service;
use serde_json::{Value, json};

use crate::args::HistoryArgs;
use crate::output::{Output, cell, optional_cell, table, words};
use crate::progress::while_spinning;
use crate::results::{self, outcome_cell, route_cell, short_id, steps_text};

const DEFAULT_LIMIT: u32 = 50;

pub fn history(service: &Service, output: Output, args: HistoryArgs) -> Result<(), Problem> {
    let mut filter = HistoryFilter {
        name: args.name,
        format: args.format.map(Into::into),
        dry_run: args.dry_run,
        operation_id: args.operation,
        limit: args.limit.or(args.export.is_none().then_some(DEFAULT_LIMIT)),
        ..HistoryFilter::default()
    };
    if let Some(text) = args.status {
        let name = json!(text.to_lowercase().replace(['-', ' '], "_"));
        filter.status = serde_json::from_value(name.clone()).ok();
        if filter.status.is_none() {
            let unknown = |_| {
                Problem::new(
                    ErrorCode::InvalidInput,
                    format!("`{text}` is not a status"),
                    "See `lakeshift history --help`.",
                )
            };
            filter.outcome = serde_json::from_value(name).map_err(unknown)?;
        }
    }
    let sync = (!args.offline)
        .then(|| while_spinning("Reading the audit tables", || service.sync_history(args.refresh)))
        .transpose()?;
    sync.iter().flat_map(sync_remarks).for_each(|remark| output.remark(&remark));
    if let Some(file) = args.export {
        let rows = service.export_history(&filter, export_format(&file), &file)?;
        output.result(&json!({ "file": file.to_string_lossy(), "count": rows }), || {
            format!("Wrote {} to {}.", count(rows, "row"), file.display())
        });
        return Ok(());
    }

    let page = service.history(&filter)?;
    let mut document = json!(page);
    if let Some(sync) = sync.filter(|sync| !sync.connections.is_empty()) {
        document["audit"] = json!(sync);
    }
    let mut details = Vec::new();
    if args.steps {
        details = page.rows.iter().map(|run| service.run_detail(&run.run_id)).collect::<Result<_, _>>()?;
        document["rows"] = details.iter().map(results::result).collect::<Value>();
    }
    output.result(&document, || {
        details.iter().fold(history_text(&page), |text, detail| text + "\n" + &steps_text(detail))
    });
    Ok(())
}

pub fn export_format(file: &Path) -> ExportFormat {
    let is_json = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    if is_json { ExportFormat::Json } else { ExportFormat::Csv }
}

fn sync_remarks(sync: &HistorySync) -> Vec<String> {
    let asleep = sync.asleep.iter().map(|name| {
        format!("The warehouse of `{name}` is not running; --refresh starts it and reads colleagues' runs.")
    });
    let queued =
        (sync.queued > 0).then(|| format!("Queued for an audit table: {}.", count(sync.queued, "row")));
    sync.problems.iter().map(Problem::to_string).chain(asleep).chain(queued).collect()
}

fn history_text(page: &HistoryPage) -> String {
    if page.rows.is_empty() {
        return "No runs match.".into();
    }
    let row = |run: &Run| {
        vec![
            cell(run.started_at.with_timezone(&Local).format("%Y-%m-%d %H:%M")),
            cell(short_id(&run.operation_id)),
            cell(&run.name),
            route_cell(run),
            outcome_cell(run),
            optional_cell(run.backup.filter(|backup| *backup != Backup::Needless).map(words)),
            cell(&run.run_by),
            optional_cell(run.note.as_ref()),
        ]
    };
    let rows = table(
        &["WHEN", "OPERATION", "TABLE", "FORMAT", "RESULT", "BACKUP", "BY", "NOTE"],
        page.rows.iter().map(row),
    );
    let more = (page.total > page.count)
        .then(|| format!("\nShowing {} of {}; raise --limit for more.\n", page.count, number(page.total)));
    format!("{rows}\n{}", more.unwrap_or_default())
}

pub fn tables(
    service: &Service,
    output: Output,
    connection: Option<String>,
    place: Option<PathBuf>,
) -> Result<(), Problem> {
    let is_workspace = service
        .connection(connection.as_deref())
        .is_ok_and(|connection| connection.databricks.is_some() || connection.catalog.is_some());
    let (connection, within) = match place {
        Some(name)
            if is_workspace && name.components().count() == 1 && (connection.is_some() || !name.is_dir()) =>
        {
            (connection, Some(name.to_string_lossy().into_owned()))
        }
        Some(folder) => (Some(service.open_folder(&folder)?.name), None),
        None => (connection, None),
    };
    let listing = while_spinning("Looking for tables", || {
        service.list_tables(connection.as_deref(), within.as_deref())
    })?;
    output.result(&listing, || tables_text(&listing));
    Ok(())
}

pub fn demo(service: &Service, output: Output, folder: &Path) -> Result<(), Problem> {
    let connection = while_spinning("Writing the sample", || service.create_sample(folder))?;
    let listing = service.list_tables(Some(&connection.name), None)?;
    let flag = if service.connections()?.len() > 1 { " --connection sample" } else { "" };
    output.result(&listing, || {
        format!(
            "{}\nNext: lakeshift crawl{flag}\n  or: lakeshift convert sales.orders --to delta{flag}",
            tables_text(&listing)
        )
    });
    Ok(())
}

pub fn second_demo(service: &Service, output: Output, folder: &Path) -> Result<(), Problem> {
    let connection = while_spinning("Writing the sample", || service.add_second_sample(folder))?;
    let listing = service.list_tables(Some(&connection.name), None)?;
    output.result(&listing, || {
        let remark = "It overlaps the first workspace on purpose, for `lakeshift shared` to find.";
        format!("{}\n{remark}\nNext: lakeshift crawl --all-workspaces", tables_text(&listing))
    });
    Ok(())
}

fn tables_text(TableListing { connection, namespaces, tables }: &TableListing) -> String {
    if !namespaces.is_empty() {
        return namespaces.iter().map(|name| printable(name) + "\n").collect();
    }
    let heading = printable(&format!(
        "Connection `{}`: {} in {}",
        connection.name,
        count(tables.len() as u64, "table"),
        connection.location
    ));
    if tables.is_empty() {
        return heading;
    }
    let row = |summary: &TableSummary| {
        let format = summary
            .format
            .map(|format| format!("{format}{}", if summary.uniform { " (uniform)" } else { "" }));
        let partitions = (!summary.partitioned_by.is_empty()).then(|| summary.partitioned_by.join(", "));
        vec![
            cell(&summary.name),
            optional_cell(format),
            optional_cell(summary.files.map(number)),
            optional_cell(summary.bytes.map(bytes)),
            optional_cell(partitions),
        ]
    };
    let problems = tables.iter().filter_map(|summary| {
        let lag = summary.due_refresh.map(|due| match due {
            Refresh::IcebergMetadata => {
                "Iceberg readers do not see its newest Delta commits. Run `lakeshift refresh`.".into()
            }
            Refresh::NewFiles => {
                "It lacks the files that a Parquet writer has added. Run `lakeshift refresh`.".into()
            }
        });
        Some(
            printable(&format!(
                "{}: {}",
                summary.name,
                summary.problem.as_ref().map(Problem::to_string).or(lag)?
            )) + "\n",
        )
    });
    let rows = table(&["TABLE", "FORMAT", ">FILES", ">SIZE", "PARTITIONED BY"], tables.iter().map(row));
    format!("{heading}\n\n{rows}\n{}", problems.collect::<String>())
}
