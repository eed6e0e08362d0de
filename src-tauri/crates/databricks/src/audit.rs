//! The team's record of operations, in `<audit catalog>.logs`.
//!
//! `convert_operations` has the columns that Clone-Xs gives it, so both tools can share one.

use chrono::{DateTime, Utc};
use lakeshift_core::{OperationKind, Problem};
use serde_json::json;

use crate::Databricks;
use crate::api::unity::TableInfo;
use crate::sql::{Name, identifier, identifiers, literal};

const SCHEMA: &str = "logs";
const ROWS_PER_STATEMENT: usize = 200;
/// `strategy_used` is added last, so that a migration that was cut off is noticed and finished.
const COLUMNS: [(&str, &str); 15] = [
    ("operation_id", "STRING"),
    ("fqn", "STRING"),
    ("source_format", "STRING"),
    ("status", "STRING"),
    ("started_at", "TIMESTAMP"),
    ("completed_at", "TIMESTAMP"),
    ("duration_ms", "BIGINT"),
    ("user_name", "STRING"),
    ("host", "STRING"),
    ("dry_run", "BOOLEAN"),
    ("trigger", "STRING"),
    ("error_message", "STRING"),
    ("recorded_at", "TIMESTAMP"),
    ("destination_format", "STRING"),
    ("strategy_used", "STRING"),
];

/// Formats, strategy and status are text, since another tool's rows may hold any.
#[derive(Debug, Clone, PartialEq)]
pub struct AuditRow {
    pub kind: OperationKind,
    pub operation_id: String,
    pub fqn: String,
    pub source_format: Option<String>,
    pub destination_format: Option<String>,
    pub strategy_used: Option<String>,
    pub status: String,
    pub started_at: DateTime<Utc>,
    pub duration_ms: u64,
    pub dry_run: bool,
    pub error_message: Option<String>,
    /// Only in rows that were pulled: it is the signed-in user who writes a row.
    pub user_name: Option<String>,
    /// Likewise, by the workspace's clock.
    pub recorded_at_ms: Option<i64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Log {
    Conversions,
    Others,
}

impl Log {
    fn of(row: &AuditRow) -> Self {
        if row.kind == OperationKind::Convert { Self::Conversions } else { Self::Others }
    }

    fn name(self, catalog: &str) -> Name {
        let table = if self == Self::Conversions { "convert_operations" } else { "lakeshift_operations" };
        Name { catalog: catalog.into(), schema: SCHEMA.into(), table: table.into() }
    }

    fn columns(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        COLUMNS.into_iter().chain((self == Self::Others).then_some(("kind", "STRING")))
    }
}

impl Databricks {
    /// A row that is already there is not added again, so this can be repeated after any failure.
    pub fn append_to_audit(&self, catalog: &str, rows: &[AuditRow]) -> Result<(), Problem> {
        let user = self.client.me()?.name;
        for log in [Log::Conversions, Log::Others] {
            let rows: Vec<&AuditRow> = rows.iter().filter(|row| Log::of(row) == log).collect();
            if !rows.is_empty() {
                self.prepare_log(log, catalog)?;
            }
            rows.chunks(ROWS_PER_STATEMENT)
                .try_for_each(|rows| self.execute(&self.merge(log, catalog, rows, &user)))?;
        }
        Ok(())
    }

    /// The rows recorded since then, oldest first. It creates and changes nothing.
    pub fn read_audit(&self, catalog: &str, since_ms: i64) -> Result<Vec<AuditRow>, Problem> {
        let mut found = Vec::new();
        for log in [Log::Conversions, Log::Others] {
            let name = log.name(catalog);
            let Some(info) = self.client.table(&name)? else { continue };
            let select = |(column, data_type): (&str, &str)| match identifier(column) {
                quoted if lacks(&info, column) => format!("NULL AS {quoted}"),
                quoted if data_type == "TIMESTAMP" => format!("unix_millis({quoted}) AS {quoted}"),
                quoted => quoted,
            };
            let columns = Log::Others.columns().map(select).collect::<Vec<_>>().join(", ");
            let sql = format!(
                "SELECT {columns} FROM {} WHERE `recorded_at` IS NULL OR `recorded_at` >= timestamp_millis({since_ms})",
                name.sql()
            );
            let rows = self.client.query_large(&sql)?.texts([
                "kind",
                "operation_id",
                "fqn",
                "source_format",
                "destination_format",
                "strategy_used",
                "status",
                "started_at",
                "duration_ms",
                "dry_run",
                "error_message",
                "user_name",
                "recorded_at",
            ])?;
            found.extend(rows.into_iter().filter_map(|cells| row_of(log, cells)));
        }
        found.sort_by_key(|row| row.recorded_at_ms);
        Ok(found)
    }

    fn prepare_log(&self, log: Log, catalog: &str) -> Result<(), Problem> {
        let (name, define) = (log.name(catalog), |(column, data_type): (&str, &str)| {
            format!("{} {data_type}", identifier(column))
        });
        let table = name.sql();
        let Some(info) = self.client.table(&name)? else {
            // Even with IF NOT EXISTS, creating needs a privilege that most users of the schema lack.
            if self.client.schema(&format!("{catalog}.{SCHEMA}"))?.is_none() {
                self.execute(&format!(
                    "CREATE SCHEMA IF NOT EXISTS {}.{}",
                    identifier(catalog),
                    identifier(SCHEMA)
                ))?;
            }
            return self.execute(&format!(
                "CREATE TABLE IF NOT EXISTS {table} ({}) USING DELTA",
                log.columns().map(define).collect::<Vec<_>>().join(", ")
            ));
        };
        let missing: Vec<_> = log.columns().filter(|(column, _)| lacks(&info, column)).collect();
        let backfill = || {
            self.execute(&format!(
                "UPDATE {table} SET `destination_format` = 'DELTA' WHERE `destination_format` IS NULL"
            ))
        };
        for column in &missing {
            if column.0 == "strategy_used" {
                backfill()?;
            }
            self.execute(&format!("ALTER TABLE {table} ADD COLUMNS ({})", define(*column)))?;
        }
        if missing.last().is_some_and(|(column, _)| *column == "destination_format") {
            backfill()
        } else {
            Ok(())
        }
    }

    fn merge(&self, log: Log, catalog: &str, rows: &[&AuditRow], user: &str) -> String {
        let text = |value: &Option<String>| value.as_deref().map_or("NULL".into(), literal);
        let cell = |row: &AuditRow, column: &str| {
            let start = row.started_at.timestamp_millis();
            match column {
                "operation_id" => literal(&row.operation_id),
                "fqn" => literal(&row.fqn),
                "source_format" => text(&row.source_format),
                "destination_format" => text(&row.destination_format),
                "strategy_used" => text(&row.strategy_used),
                "status" => literal(&row.status),
                "started_at" => start.to_string(),
                "completed_at" => start.saturating_add_unsigned(row.duration_ms).to_string(),
                "duration_ms" => row.duration_ms.to_string(),
                "user_name" => literal(user),
                "host" => literal(&self.client.host.origin()),
                "dry_run" => row.dry_run.to_string(),
                "trigger" => literal("lakeshift"),
                "error_message" => text(&row.error_message),
                "kind" => literal(json!(row.kind).as_str().unwrap_or_default()),
                _ => "NULL".into(),
            }
        };
        let list = |spell: &dyn Fn(&str, &str) -> String| {
            log.columns().map(|(column, data_type)| spell(column, data_type)).collect::<Vec<_>>().join(", ")
        };
        let values: Vec<String> =
            rows.iter().map(|row| format!("({})", list(&|column, _| cell(row, column)))).collect();
        let typed = list(&|column, data_type| match (identifier(column), data_type) {
            (quoted, _) if column == "recorded_at" => format!("current_timestamp() AS {quoted}"),
            (quoted, "TIMESTAMP") => format!("timestamp_millis({quoted}) AS {quoted}"),
            (quoted, _) => format!("CAST({quoted} AS {data_type}) AS {quoted}"),
        });
        let names = identifiers(log.columns().map(|(column, _)| column));
        format!(
            "MERGE INTO {} AS a USING (SELECT {typed} FROM VALUES {} AS v({names})) AS b \
             ON a.`operation_id` = b.`operation_id` AND a.`fqn` = b.`fqn` AND a.`status` = b.`status` \
             WHEN NOT MATCHED THEN INSERT ({names}) VALUES ({})",
            log.name(catalog).sql(),
            values.join(", "),
            list(&|column, _| format!("b.{}", identifier(column))),
        )
    }
}

fn lacks(table: &TableInfo, column: &str) -> bool {
    !table.columns.iter().any(|has| has.name.eq_ignore_ascii_case(column))
}

/// A row of a kind that this version does not know is left out.
fn row_of(log: Log, cells: [String; 13]) -> Option<AuditRow> {
    let [
        kind,
        operation_id,
        fqn,
        source,
        destination,
        strategy,
        status,
        started,
        duration,
        dry_run,
        error,
        user,
        recorded,
    ] = cells;
    let present = |text: String| (!text.is_empty()).then_some(text);
    let is_conversion = log == Log::Conversions;
    let recorded_at_ms = recorded.parse().ok();
    Some(AuditRow {
        kind: if is_conversion {
            OperationKind::Convert
        } else {
            serde_json::from_value(json!(kind)).ok()?
        },
        operation_id: present(operation_id)?,
        fqn: present(fqn)?,
        source_format: present(source),
        destination_format: present(destination).or(is_conversion.then(|| "DELTA".into())),
        strategy_used: present(strategy),
        status,
        started_at: DateTime::from_timestamp_millis(started.parse().ok().or(recorded_at_ms)?)?,
        duration_ms: duration.parse().unwrap_or(0),
        dry_run: dry_run == "true",
        error_message: present(error),
        user_name: present(user),
        recorded_at_ms,
    })
}
