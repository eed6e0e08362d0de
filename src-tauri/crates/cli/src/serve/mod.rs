//! `lakeshift serve`: the HTTP API, on loopback and behind a bearer token. Its routes are Clone-Xs's.

mod convert;
mod history;

use std::net::Ipv4Addr;
use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::StatusCode;
use axum::http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use lakeshift_core::{ErrorCode, Problem};
use lakeshift_service::Service;
use serde_json::{Value, json};
use subtle::ConstantTimeEq;
use uuid::Uuid;

use crate::output::Output;

const MAX_BODY_BYTES: usize = 8_000_000;

struct Api {
    service: Arc<Service>,
    connection: Option<String>,
    token: String,
}

struct Refusal(StatusCode, Problem);

pub fn run(
    service: Arc<Service>,
    output: Output,
    connection: Option<String>,
    port: u16,
) -> Result<(), Problem> {
    if connection.is_some() {
        service.connection(connection.as_deref())?;
    }
    let stated = std::env::var("LAKESHIFT_API_TOKEN")
        .ok()
        .map(|token| token.trim().to_owned())
        .filter(|token| !token.is_empty());
    let generated =
        stated.is_none().then(|| format!("{}{}", Uuid::new_v4().simple(), Uuid::new_v4().simple()));
    let api = Arc::new(Api { service, connection, token: stated.or(generated.clone()).unwrap_or_default() });
    let routes = Router::new()
        .route("/api/convert-to-delta", post(convert::handle))
        .route("/api/convert-to-delta/history", get(history::handle))
        .fallback(async || {
            Refusal(
                StatusCode::NOT_FOUND,
                Problem::new(ErrorCode::NotFound, "There is no such route", "Check the path."),
            )
        })
        .method_not_allowed_fallback(async || {
            let next_step = "POST a conversion, or GET its history.";
            let problem =
                Problem::new(ErrorCode::InvalidInput, "This route does not take that method", next_step);
            Refusal(StatusCode::METHOD_NOT_ALLOWED, problem)
        })
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn_with_state(api.clone(), authorise))
        .with_state(api.clone());

    let serve = async {
        let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let url = format!("http://{}", listener.local_addr()?);
        output.result(&json!({ "url": url, "token": generated }), || {
            format!(
                "Listening on {url}\nBearer token: {}",
                generated.as_deref().unwrap_or("the value of LAKESHIFT_API_TOKEN")
            )
        });
        axum::serve(listener, routes).await
    };
    let served = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .and_then(|runtime| runtime.block_on(serve));
    served.map_err(|error| {
        Problem::new(
            ErrorCode::Io,
            format!("Cannot serve on port {port}: {error}"),
            "Choose another (--port N).",
        )
    })
}

async fn authorise(State(api): State<Arc<Api>>, request: Request, next: Next) -> Response {
    let given = request
        .headers()
        .get(AUTHORIZATION)
        .and_then(|value| str::from_utf8(value.as_bytes()).ok()?.split_once(' '));
    if given.is_some_and(|(scheme, token)| {
        scheme.eq_ignore_ascii_case("bearer") && token.trim().as_bytes().ct_eq(api.token.as_bytes()).into()
    }) {
        return next.run(request).await;
    }
    let problem = Problem::new(
        ErrorCode::NotSignedIn,
        "The bearer token is missing or wrong",
        "Send the header `Authorization: Bearer TOKEN`.",
    );
    ([(WWW_AUTHENTICATE, "Bearer")], Refusal(StatusCode::UNAUTHORIZED, problem)).into_response()
}

/// The work goes on if the caller hangs up, and history keeps its result.
async fn blocking(
    work: impl FnOnce() -> Result<Value, Problem> + Send + 'static,
) -> Result<Json<Value>, Refusal> {
    let answer = tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(|error| Err(Problem::internal(error.to_string())));
    answer.map(Json).map_err(|problem| match problem.code {
        ErrorCode::InvalidInput | ErrorCode::ConfirmationRequired => {
            Refusal(StatusCode::BAD_REQUEST, problem)
        }
        _ => Refusal(StatusCode::INTERNAL_SERVER_ERROR, problem),
    })
}

fn unprocessable(cause: impl Into<String>) -> Refusal {
    Refusal(
        StatusCode::UNPROCESSABLE_ENTITY,
        Problem::new(ErrorCode::InvalidInput, cause, "Correct the request. Nothing ran."),
    )
}

impl IntoResponse for Refusal {
    /// `detail` is where Clone-Xs's callers look.
    fn into_response(self) -> Response {
        lakeshift_service::logs::problem(&self.1);
        (self.0, Json(json!({ "detail": self.1.to_string(), "error": self.1 }))).into_response()
    }
}
