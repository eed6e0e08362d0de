//! Signed-in requests to one workspace.

use std::collections::HashSet;
use std::sync::Arc;

use lakeshift_core::{ErrorCode, Problem};
use reqwest::Method;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use url::Url;

use super::{Failure, Repeat, Transport};
use crate::Host;
use crate::auth::Tokens;

#[derive(Clone)]
pub struct Client {
    pub host: Host,
    pub transport: Transport,
    pub tokens: Arc<Tokens>,
    pub warehouse_id: Option<String>,
}

impl Client {
    /// For a run, which should ride out a dropped VPN.
    pub fn patient(&self) -> Self {
        let mut client = self.clone();
        client.transport.outlasts_outages = true;
        client
    }

    pub fn warehouse_id(&self) -> Result<&str, Problem> {
        self.warehouse_id.as_deref().ok_or_else(|| {
            let next_step =
                "Pick one in Connections, or with `lakeshift connection set NAME --warehouse ID`.";
            Problem::new(ErrorCode::InvalidInput, "The connection has no SQL warehouse", next_step)
        })
    }

    /// A request whose token was refused did nothing, so it is sent once more with a new one.
    pub fn send(
        &self,
        method: Method,
        url: &Url,
        body: Option<&Json>,
        repeat: Repeat,
    ) -> Result<Json, Failure> {
        let attempt = || {
            let token = self.tokens.current(&self.host, &self.transport).map_err(Failure::NotSent)?;
            let answer = self.transport.send(repeat, |http| {
                let mut request = http.request(method.clone(), url.clone()).bearer_auth(token.expose());
                if let Some(id) = &self.host.workspace_id {
                    request = request.header("X-Databricks-Workspace-Id", id);
                }
                if let Some(body) = body { request.json(body) } else { request }
            });
            answer.inspect_err(|failure| {
                if failure.is_bad_token() {
                    self.tokens.discard(&token);
                }
            })
        };
        attempt().or_else(|failure| if failure.is_bad_token() { attempt() } else { Err(failure) })
    }

    pub fn get<T: DeserializeOwned>(&self, url: &Url) -> Result<T, Failure> {
        decode(self.send(Method::GET, url, None, Repeat::Freely)?).map_err(Failure::Unanswered)
    }

    pub fn get_if_present<T: DeserializeOwned>(&self, url: &Url) -> Result<Option<T>, Problem> {
        match self.get(url) {
            Err(failure) if failure.is_not_found() => Ok(None),
            answer => Ok(Some(answer?)),
        }
    }

    /// The items under `key` on every page. An empty page may still lead to another.
    pub fn list<T: DeserializeOwned>(
        &self,
        mut url: Url,
        query: &[(&str, &str)],
        key: &str,
    ) -> Result<Vec<T>, Failure> {
        url.query_pairs_mut().extend_pairs(query);
        let (mut items, mut next, mut seen) = (Vec::new(), url.clone(), HashSet::new());
        loop {
            let mut page: Json = self.get(&next)?;
            let found = page.get_mut(key).map(Json::take).unwrap_or_default();
            items.extend(decode::<Option<Vec<T>>>(found).map_err(Failure::Unanswered)?.unwrap_or_default());
            match page["next_page_token"]
                .as_str()
                .filter(|token| !token.is_empty() && page["has_next_page"] != false)
            {
                None => return Ok(items),
                Some(token) if !seen.insert(token.to_owned()) => {
                    return Err(Failure::Unanswered(unexpected("its pages go in a circle")));
                }
                Some(token) => {
                    next = url.clone();
                    next.query_pairs_mut().append_pair("page_token", token);
                }
            }
        }
    }
}

pub fn decode<T: DeserializeOwned>(json: Json) -> Result<T, Problem> {
    serde_json::from_value(json).map_err(|error| unexpected(&error.to_string()))
}

pub fn unexpected(cause: &str) -> Problem {
    let next_step = "Check that the host is a Databricks workspace. If it is, please report this.";
    Problem::new(
        ErrorCode::Rejected,
        format!("The workspace's answer was not understood: {cause}"),
        next_step,
    )
}
