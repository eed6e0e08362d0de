//! Sends one request, and repeats it only where that cannot do a thing twice.

use std::error::Error;
use std::thread;
use std::time::{Duration, Instant};

use lakeshift_core::{ErrorCode, Problem};
use reqwest::blocking::{Client, RequestBuilder, Response};
use reqwest::header::{LOCATION, RETRY_AFTER};
use reqwest::{Certificate, StatusCode, redirect};
use serde_json::Value as Json;

use crate::Host;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(90);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// Someone is waiting for the answer, and would rather hear that the network is down.
const ATTEMPTS_WHEN_WATCHED: u32 = 3;
const TITLE_CHARS: usize = 200;

#[derive(Clone)]
pub struct Transport {
    http: Client,
    /// How long to go on through throttling and, during a run, through an outage.
    pub patience: Duration,
    pub outlasts_outages: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Repeat {
    Freely,
    /// Only after a sign that the server did not act on it.
    IfUnheard,
}

#[derive(Debug)]
pub enum Failure {
    /// The server said no.
    Rejected {
        status: StatusCode,
        code: String,
        message: String,
    },
    NotSent(Problem),
    /// The server may have acted.
    Unanswered(Problem),
}

impl Transport {
    pub fn new(host: &Host, patience: Duration) -> Result<Self, Problem> {
        let builder = Client::builder()
            .user_agent(concat!("lakeshift/", env!("CARGO_PKG_VERSION")))
            // A redirect could take a token elsewhere, or turn a POST into a GET.
            .redirect(redirect::Policy::none())
            .retry(reqwest::retry::never())
            .tls_certs_merge(stated_authorities())
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(REQUEST_TIMEOUT);
        // Loopback may be plain HTTP, which a proxy could read.
        let http =
            if host.is_loopback() { builder.no_proxy() } else { builder }.build().map_err(|error| {
                let next_step = "Check HTTPS_PROXY and the system's certificates.";
                Problem::new(
                    ErrorCode::Unreachable,
                    format!("Cannot set up HTTPS: {}", root_cause(error)),
                    next_step,
                )
            })?;
        Ok(Self { http, patience, outlasts_outages: false })
    }

    /// An empty answer is null.
    pub fn send(&self, repeat: Repeat, request: impl Fn(&Client) -> RequestBuilder) -> Result<Json, Failure> {
        let (start, mut pause) = (Instant::now(), FIRST_PAUSE);
        for attempt in 1.. {
            let (failure, asked_pause) = match self.send_once(request(&self.http)) {
                Ok(answer) => return Ok(answer),
                Err(failed) => failed,
            };
            let may_repeat = match failure {
                Failure::Rejected { .. } => false,
                Failure::NotSent(_) => true,
                Failure::Unanswered(_) => repeat == Repeat::Freely,
            };
            let is_worth_it =
                asked_pause.is_some() || self.outlasts_outages || attempt < ATTEMPTS_WHEN_WATCHED;
            let wait = asked_pause.map_or(pause, |asked| asked.max(pause));
            if !may_repeat || !is_worth_it || start.elapsed().saturating_add(wait) > self.patience {
                return Err(failure);
            }
            thread::sleep(wait);
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
        Err(Failure::NotSent(Problem::internal("A request was repeated without end")))
    }

    /// A failure comes with the pause that a busy server asked for.
    fn send_once(&self, request: RequestBuilder) -> Result<Json, (Failure, Option<Duration>)> {
        let unusable = |error| {
            let message = format!("A request could not be made: {}", root_cause(error));
            (Failure::Rejected { status: StatusCode::BAD_REQUEST, code: String::new(), message }, None)
        };
        let request = request.build().map_err(unusable)?;
        // Only the host is ever named: a result link's query is a secret.
        let host = request.url().host_str().unwrap_or_default().to_owned();
        let broken = |error: reqwest::Error| {
            let kind = if error.is_connect() { Failure::NotSent } else { Failure::Unanswered };
            (kind(unreachable(&host, &root_cause(error))), None)
        };
        let response = self.http.execute(request).map_err(broken)?;
        let (status, pause) = (response.status(), retry_after(&response));
        let is_private_link =
            header(&response, LOCATION).is_some_and(|to| to.contains("private-link-validation-error"));
        let body = response.bytes().map_err(broken)?;
        let json =
            if body.trim_ascii().is_empty() { Some(Json::Null) } else { serde_json::from_slice(&body).ok() };

        let text =
            |keys: [&str; 3]| keys.iter().find_map(|key| json.as_ref()?[key].as_str()).map(str::to_owned);
        let message =
            text(["message", "error_description", "detail"]).unwrap_or_else(|| match page_title(&body) {
                Some(title) => format!("{host} answered {status} ({title})"),
                None => format!("{host} answered {status}"),
            });
        let code = text(["error_code", "error", "scimType"]).unwrap_or_default();
        let rejected = |message| Err((Failure::Rejected { status, code, message }, None));
        let busy = || {
            Problem::new(
                ErrorCode::Unreachable,
                format!("{host} is busy or down: {message}"),
                "Try again later.",
            )
        };
        match (status.as_u16(), &json) {
            (200..300, Some(_)) => Ok(json.unwrap_or_default()),
            (200..300, None) => {
                Err((Failure::Unanswered(unreachable(&host, "it answered with a page, not with JSON")), None))
            }
            _ if is_private_link => rejected(format!(
                "{host} only accepts requests through its private link; connect to that network"
            )),
            (300..400, _) => {
                rejected(format!("{host} redirected the request, as a sign-in page or a proxy does"))
            }
            (429, _) => Err((Failure::NotSent(busy()), Some(pause))),
            (503, _) => Err((Failure::Unanswered(busy()), Some(pause))),
            (408 | 500.., _) => Err((Failure::Unanswered(busy()), None)),
            _ => rejected(message.clone()),
        }
    }
}

impl Failure {
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Rejected { status: StatusCode::NOT_FOUND, .. })
    }

    /// Some workspaces answer 403 for a token that has expired.
    pub fn is_bad_token(&self) -> bool {
        let Self::Rejected { status, message, .. } = self else { return false };
        let message = message.to_lowercase();
        let names_token = ["invalid token", "invalid access token", "token is expired", "token expired"];
        *status == StatusCode::UNAUTHORIZED
            || (*status == StatusCode::FORBIDDEN && names_token.iter().any(|text| message.contains(text)))
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        let is_bad_token = failure.is_bad_token();
        let (status, message) = match failure {
            Failure::NotSent(problem) | Failure::Unanswered(problem) => return problem,
            Failure::Rejected { status, message, .. } => (status.as_u16(), message),
        };
        match status {
            _ if is_bad_token => Self::new(
                ErrorCode::NotSignedIn,
                format!("The workspace did not accept the credentials: {message}"),
                "Sign in again, or give the connection a new secret (lakeshift connection sign-in NAME).",
            ),
            300..400 => {
                Self::new(ErrorCode::Unreachable, message, "Check the host, your VPN and your proxy.")
            }
            403 => Self::new(
                ErrorCode::PermissionDenied,
                message,
                "Ask the object's owner or a workspace admin for access.",
            ),
            404 => Self::new(ErrorCode::NotFound, message, "Check the name, and that you may see it."),
            _ => Self::new(ErrorCode::Rejected, message, "Remove the cause, and try again."),
        }
    }
}

/// The trust stores of macOS and Windows ignore `SSL_CERT_FILE`. Linux's has already read it.
fn stated_authorities() -> Vec<Certificate> {
    let file = std::env::var_os("SSL_CERT_FILE").filter(|_| cfg!(any(target_os = "macos", windows)));
    file.and_then(|file| Certificate::from_pem_bundle(&std::fs::read(file).ok()?).ok()).unwrap_or_default()
}

fn unreachable(host: &str, cause: &str) -> Problem {
    let next_step = if cause.contains("certificate") {
        "If a proxy inspects your traffic, add its certificate to the system's trust store."
    } else {
        "Check the host, your network or VPN, and HTTPS_PROXY."
    };
    Problem::new(ErrorCode::Unreachable, format!("Cannot reach {host}: {cause}"), next_step)
}

/// An error page gives its cause there, such as `Error 403 Invalid access token.`
fn page_title(body: &[u8]) -> Option<String> {
    let page = String::from_utf8_lossy(body);
    let title = page.split_once("<title>")?.1.split_once('<')?.0;
    let words: Vec<&str> = title.split_whitespace().collect();
    (!words.is_empty()).then(|| words.join(" ").chars().take(TITLE_CHARS).collect())
}

fn header(response: &Response, name: reqwest::header::HeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

fn retry_after(response: &Response) -> Duration {
    let text = header(response, RETRY_AFTER).unwrap_or_default().trim();
    let until =
        || (chrono::DateTime::parse_from_rfc2822(text).ok()?.to_utc() - chrono::Utc::now()).to_std().ok();
    text.parse().ok().map(Duration::from_secs).or_else(until).unwrap_or(Duration::from_secs(1))
}

fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}
