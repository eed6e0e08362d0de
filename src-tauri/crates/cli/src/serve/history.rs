//! `GET /api/convert-to-delta/history`.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, State};
use chrono::{DateTime, TimeDelta, Utc};
use lakeshift_core::{HistoryFilter, OperationKind, Run};
use serde_json::{Value, json};

use super::{Api, Refusal, blocking, unprocessable};

const DEFAULT_LIMIT: u64 = 50;
const MAX_LIMIT: u64 = 1000;

pub(super) async fn handle(
    State(api): State<Arc<Api>>,
    Query(query): Query<HashMap<String, String>>,
) -> Result<Json<Value>, Refusal> {
    let filter = filter_of(&query)?;
    blocking(move || {
        api.service.sync_history(false)?;
        let rows: Vec<Value> = api.service.history(&filter)?.rows.iter().map(row_of).collect();
        Ok(json!({ "count": rows.len(), "rows": rows }))
    })
    .await
}

fn filter_of(query: &HashMap<String, String>) -> Result<HistoryFilter, Refusal> {
    fn parsed<T>(
        query: &HashMap<String, String>,
        key: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Refusal> {
        let text = query.get(key).filter(|text| !text.is_empty());
        text.map(|text| parse(text).ok_or_else(|| unprocessable(format!("`{text}` is not a valid {key}"))))
            .transpose()
    }

    let limit =
        parsed(query, "limit", |text| text.parse::<u64>().ok())?.unwrap_or(DEFAULT_LIMIT).min(MAX_LIMIT);
    let truth = |text: &str| match text.to_lowercase().as_str() {
        "true" | "1" | "yes" | "on" => Some(true),
        "false" | "0" | "no" | "off" => Some(false),
        _ => None,
    };
    Ok(HistoryFilter {
        kind: Some(OperationKind::Convert),
        limit: limit.try_into().ok(),
        status: parsed(query, "status", |text| serde_json::from_value(json!(text.to_lowercase())).ok())?,
        fqn_like: parsed(query, "fqn_like", |text| Some(text.into()))?,
        dry_run: parsed(query, "dry_run", truth)?,
        operation_id: parsed(query, "operation_id", |text| Some(text.into()))?,
        destination_format: parsed(query, "destination_format", |text| text.parse().ok())?,
        ..HistoryFilter::default()
    })
}

/// A run, with the audit table's names and time format as well.
fn row_of(run: &Run) -> Value {
    let spell = |time: DateTime<Utc>| json!(time.format("%Y-%m-%d %H:%M:%S").to_string());
    let took = TimeDelta::try_milliseconds(run.duration_ms.cast_signed()).unwrap_or_default();
    let completed = spell(run.started_at.checked_add_signed(took).unwrap_or(run.started_at));
    let mut row = json!(run);
    row["started_at"] = spell(run.started_at);
    (row["completed_at"], row["recorded_at"]) = (completed.clone(), completed);
    (row["user_name"], row["host"], row["error_message"]) =
        (json!(run.run_by), json!(run.workspace), json!(run.error));
    row
}
