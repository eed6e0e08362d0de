//! Requests to a catalog's JSON API, with back-off. A write whose answer is lost is never sent again.

use std::thread;
use std::time::{Duration, Instant};

use lakeshift_core::{ErrorCode, Problem, is_loopback};
use reqwest::blocking::{Client, RequestBuilder};
use reqwest::{Url, redirect};
use serde_json::Value as Json;

use super::{CONNECT_TIMEOUT, FIRST_PAUSE, READ_ATTEMPTS, unexpected, unreachable};

const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// Past this, a server that keeps giving a next page is taken for broken.
const MAX_PAGES: usize = 100_000;

pub struct Http {
    pub address: String,
    client: Client,
    patience: Duration,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    Read,
    Write,
}

/// An answer other than success.
pub struct Refusal {
    pub status: u16,
    /// Such as `EntityNotFoundException` or `NOT_FOUND`.
    pub kind: String,
    pub message: String,
}

impl Http {
    /// Errors name the `address`, and requests go to the `endpoint`.
    pub fn new(address: &str, endpoint: &str, patience: Duration) -> Result<Self, Problem> {
        let is_near = Url::parse(endpoint).is_ok_and(|url| url.host_str().is_some_and(is_loopback));
        let client = if is_near { Client::builder().no_proxy() } else { Client::builder() }
            // A redirect could take a token elsewhere.
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(patience.max(Duration::from_secs(1)))
            .build();
        Ok(Self {
            address: address.into(),
            client: client.map_err(|error| unreachable(address, &causes(&error), false))?,
            patience,
        })
    }

    /// `request` is called for each attempt, since a signature holds its time.
    pub fn send(
        &self,
        intent: Intent,
        request: &dyn Fn(&Client) -> Result<RequestBuilder, Problem>,
    ) -> Result<Result<Json, Refusal>, Problem> {
        let (start, mut pause, mut failures) = (Instant::now(), FIRST_PAUSE, 0);
        loop {
            let (cause, may_have_arrived) = match self.attempt(request(&self.client)?) {
                Ok(Err(refusal)) if refusal.is_throttling() && start.elapsed() < self.patience => {
                    (None, false)
                }
                Ok(Err(refusal)) if refusal.is_throttling() => {
                    return Err(unreachable(&self.address, "it keeps asking for fewer requests", false));
                }
                Ok(Err(refusal))
                    if matches!(refusal.status, 502..=504) || refusal.kind == "InternalServiceException" =>
                {
                    (Some(format!("it answered with status {}", refusal.status)), true)
                }
                Ok(Ok(Json::Null)) if intent == Intent::Read => {
                    return Err(unexpected(&self.address, "it is not JSON"));
                }
                Ok(answer) => return Ok(answer),
                Err(error) if error.is_timeout() && !error.is_connect() => {
                    return Err(unreachable(
                        &self.address,
                        &format!("it was silent for {} s", self.patience.as_secs()),
                        intent == Intent::Write,
                    ));
                }
                Err(error) => (Some(causes(&error)), !error.is_connect()),
            };
            failures += u32::from(cause.is_some());
            let is_unknown = may_have_arrived && intent == Intent::Write;
            if let Some(cause) = cause.filter(|_| is_unknown || failures >= READ_ATTEMPTS) {
                return Err(unreachable(&self.address, &cause, is_unknown));
            }
            thread::sleep(pause);
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }

    /// `page` gives one page for a token, which is null for the first. A page may be empty and still have a next.
    pub fn all(
        &self,
        items: &str,
        next: &str,
        page: impl Fn(Option<&str>) -> Result<Json, Problem>,
    ) -> Result<Vec<Json>, Problem> {
        let (mut all, mut token) = (Vec::new(), None::<String>);
        for _ in 0..MAX_PAGES {
            let mut answer = page(token.as_deref())?;
            all.extend(
                answer.get_mut(items).and_then(Json::as_array_mut).map(std::mem::take).unwrap_or_default(),
            );
            match answer[next].as_str().filter(|next| !next.is_empty()) {
                None => return Ok(all),
                Some(same) if Some(same) == token.as_deref() => break,
                Some(next) => token = Some(next.into()),
            }
        }
        Err(unexpected(&self.address, "its pages do not end"))
    }

    pub fn problem(&self, refusal: Refusal, sign_in: &str) -> Problem {
        let is_about = |words: &[&str]| words.iter().any(|word| refusal.kind.contains(word));
        let (code, next_step) = match refusal.status {
            _ if refusal.is_absence() => (ErrorCode::NotFound, "Check the name."),
            status
                if status == 401 || is_about(&["UnrecognizedClient", "InvalidSignature", "ExpiredToken"]) =>
            {
                (ErrorCode::NotSignedIn, sign_in)
            }
            status if status == 403 || is_about(&["AccessDenied"]) => {
                (ErrorCode::PermissionDenied, "Ask the catalog's owner for that right.")
            }
            _ if is_about(&["ConcurrentModification", "VersionMismatch"]) => {
                (ErrorCode::StalePlan, "Plan again, and review the new plan.")
            }
            _ => (ErrorCode::Rejected, "Remove the cause, and try again."),
        };
        Problem::new(code, format!("{} refused: {}", self.address, refusal.message), next_step)
    }

    fn attempt(&self, request: RequestBuilder) -> reqwest::Result<Result<Json, Refusal>> {
        let response = request.send()?;
        let status = response.status();
        let body: Json = serde_json::from_slice(&response.bytes()?).unwrap_or_default();
        let text = |keys: [&str; 2]| keys.into_iter().find_map(|key| body[key].as_str()).map(str::to_owned);
        let kind = text(["__type", "error_code"]).unwrap_or_default();
        let message =
            text(["message", "Message"]).unwrap_or_else(|| format!("{status} {kind}").trim_end().into());
        Ok(if status.is_success() {
            Ok(body)
        } else {
            Err(Refusal { status: status.as_u16(), kind, message })
        })
    }
}

impl Refusal {
    /// A 404 without a kind is of a route, and so says nothing about an object.
    pub fn is_absence(&self) -> bool {
        self.kind.contains("EntityNotFound") || self.kind.ends_with("NOT_FOUND")
    }

    fn is_throttling(&self) -> bool {
        self.status == 429 || self.kind.contains("Throttling")
    }
}

fn causes(error: &reqwest::Error) -> String {
    let chain = std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source());
    chain.last().map(ToString::to_string).unwrap_or_default()
}
