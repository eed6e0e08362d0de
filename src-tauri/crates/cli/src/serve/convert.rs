//! `POST /api/convert-to-delta`.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::extract::rejection::BytesRejection;
use axum::http::StatusCode;
use lakeshift_core::text::unless_blank;
use lakeshift_core::{
    Approval, ConvertOptions, ConvertRequest, ConvertTarget, ErrorCode, Problem, RunMode, RunRequest,
    TableFormat, text,
};
use serde::Deserialize;
use serde_json::Value;

use super::{Api, MAX_BODY_BYTES, Refusal, blocking, unprocessable};
use crate::results;

#[derive(Deserialize)]
struct Body {
    targets: Vec<Target>,
    warehouse_id: Option<String>,
    confirm_destructive: Option<bool>,
    iceberg_physical: Option<bool>,
    keep_backup: Option<bool>,
    dry_run: Option<bool>,
    accept_loss: Option<bool>,
}

#[derive(Deserialize)]
struct Target {
    fqn: String,
    source_format: Option<String>,
    target_format: Option<String>,
    location: Option<String>,
}

pub(super) async fn handle(
    State(api): State<Arc<Api>>,
    body: Result<Bytes, BytesRejection>,
) -> Result<Json<Value>, Refusal> {
    let body = body.map_err(unread)?;
    let body: Body = serde_json::from_str(&text::decode(&body))
        .map_err(|error| unprocessable(format!("The body is not a valid request: {error}")))?;
    if body.targets.is_empty() {
        return Err(unprocessable("`targets` is empty"));
    }
    if let Some(index) = body.targets.iter().position(|target| target.fqn.trim().is_empty()) {
        return Err(unprocessable(format!("`targets[{index}].fqn` is empty")));
    }
    let (mut targets, mut impossible) = (Vec::new(), Vec::new());
    for target in &body.targets {
        match convert_target(&api, target, &body) {
            Ok(target) => targets.push(target),
            Err(cause) => impossible.push(format!("{} ({cause})", target.fqn)),
        }
    }
    if !impossible.is_empty() {
        return Err(unprocessable(format!("These targets cannot be converted: {}", impossible.join("; "))));
    }
    let (is_dry_run, is_confirmed) = (body.dry_run == Some(true), body.confirm_destructive == Some(true));
    if !is_dry_run && !is_confirmed {
        let problem = Problem::new(
            ErrorCode::ConfirmationRequired,
            "This changes tables, so nothing ran",
            "Set `confirm_destructive` to true, or `dry_run`.",
        );
        return Err(Refusal(StatusCode::BAD_REQUEST, problem));
    }

    let warehouse_id = unless_blank(&body.warehouse_id).map(str::to_owned);
    let request = ConvertRequest { connection: api.connection.clone(), warehouse_id, targets };
    blocking(move || {
        let review = api.service.plan_convert(&request)?;
        let approval = review
            .confirmation
            .filter(|_| is_confirmed)
            .map(|confirmation| Approval { phrase: confirmation.phrase });
        let mode = if is_dry_run { RunMode::DryRun } else { RunMode::Apply };
        let operation = api.service.run(
            &RunRequest { digest: review.digest, mode, approval, note: None, approved_by: None },
            &drop,
        )?;
        Ok(results::document(Some(&operation.operation_id), operation.kind, &operation.runs))
    })
    .await
}

/// The error says why the pair is impossible.
fn convert_target(api: &Api, target: &Target, body: &Body) -> Result<ConvertTarget, String> {
    let format = |text: &Option<String>| text.as_deref().map(str::parse::<TableFormat>).transpose();
    let (from, to) =
        (format(&target.source_format)?, format(&target.target_format)?.unwrap_or(TableFormat::Delta));
    if let Some(cause) = api.service.impossible_for(&target.fqn, api.connection.as_deref(), from, to) {
        return Err(cause);
    }
    let options = ConvertOptions {
        source_format: from,
        accept_loss: body.accept_loss == Some(true),
        iceberg_physical: body.iceberg_physical == Some(true),
        no_backup: body.keep_backup == Some(false),
        location: unless_blank(&target.location).map(str::to_owned),
        ..ConvertOptions::default()
    };
    Ok(ConvertTarget { table: target.fqn.clone(), to, options })
}

fn unread(rejection: BytesRejection) -> Refusal {
    let (message, next_step) = match rejection.status() {
        StatusCode::PAYLOAD_TOO_LARGE => (
            format!("The body is larger than {}", text::bytes(MAX_BODY_BYTES as u64)),
            "Send fewer targets at a time.",
        ),
        _ => (rejection.body_text(), "Send the request again."),
    };
    Refusal(rejection.status(), Problem::new(ErrorCode::InvalidInput, message, next_step))
}
