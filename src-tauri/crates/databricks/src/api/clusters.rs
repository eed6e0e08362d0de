//! All-purpose clusters, and running Python on one through the command execution API.

use std::collections::BTreeMap;
use std::thread;
use std::time::{Duration, Instant};

use lakeshift_core::{ErrorCode, Monitor, Problem};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::client::unexpected;
use super::statements::{cancelled, sql_failure};
use super::{Client, Repeat};

const CLUSTERS: &str = "/api/2.1/clusters";
const COMMANDS: &str = "/api/1.2";
const POLL: Duration = Duration::from_millis(300);
const LONGEST_WAIT: Duration = Duration::from_secs(300);

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Cluster {
    pub cluster_id: String,
    pub cluster_name: String,
    pub cluster_source: Option<String>,
    pub creator_user_name: Option<String>,
    pub data_security_mode: Option<String>,
    pub spark_conf: Option<BTreeMap<String, String>>,
    pub spark_version: Option<String>,
    state: String,
}

impl Client {
    pub fn clusters(&self) -> Result<Vec<Cluster>, Problem> {
        Ok(self.list(self.host.url(CLUSTERS, &["list"]), &[("page_size", "100")], "clusters")?)
    }

    /// What the code printed. A stopped cluster is not started: that costs money.
    pub fn run_python(&self, cluster_id: &str, code: &str, monitor: &dyn Monitor) -> Result<String, Problem> {
        let mut url = self.host.url(CLUSTERS, &["get"]);
        url.query_pairs_mut().append_pair("cluster_id", cluster_id);
        let cluster: Cluster = self.get(&url)?;
        if !["RUNNING", "RESIZING"].contains(&cluster.state.as_str()) {
            let message = format!("The cluster {} is not running", cluster.cluster_name);
            return Err(Problem::new(ErrorCode::Rejected, message, "Start it, and try again."));
        }
        let context_id =
            self.start("contexts/create", json!({ "clusterId": cluster_id, "language": "python" }))?;
        let context = [("clusterId", cluster_id), ("contextId", &context_id)];
        let mut request = json!({ "clusterId": cluster_id, "contextId": context_id });
        let ended = self.poll("contexts/status", &context, &["Pending"], monitor).and_then(|_| {
            (request["language"], request["command"]) = (json!("python"), json!(code));
            let command_id = self.start("commands/execute", request.clone())?;
            let command = [context[0], context[1], ("commandId", &command_id)];
            self.poll("commands/status", &command, &["Queued", "Running", "Cancelling"], monitor)
        });
        // The cluster evicts an idle context by itself.
        drop(self.start("contexts/destroy", json!({ "clusterId": cluster_id, "contextId": context_id })));
        let results = &ended?["results"];
        match (results["resultType"].as_str(), results["data"].as_str()) {
            (Some("text"), Some(text)) => Ok(text.into()),
            _ => Err(sql_failure(&without_tags(results["summary"].as_str().unwrap_or("The command failed")))),
        }
    }

    fn start(&self, path: &str, request: Json) -> Result<String, Problem> {
        let url = self.host.url(&format!("{COMMANDS}/{path}"), &[]);
        let answer = self.send(Method::POST, &url, Some(&request), Repeat::Freely)?;
        Ok(answer["id"].as_str().ok_or_else(|| unexpected("it holds no id"))?.into())
    }

    fn poll(
        &self,
        path: &str,
        query: &[(&str, &str)],
        busy: &[&str],
        monitor: &dyn Monitor,
    ) -> Result<Json, Problem> {
        let (mut url, start) = (self.host.url(&format!("{COMMANDS}/{path}"), &[]), Instant::now());
        url.query_pairs_mut().extend_pairs(query);
        while start.elapsed() < LONGEST_WAIT {
            let answer: Json = self.get(&url)?;
            if !busy.iter().any(|status| answer["status"] == *status) {
                return Ok(answer);
            }
            if monitor.is_cancelled() {
                return Err(cancelled());
            }
            thread::sleep(POLL);
        }
        Err(Problem::new(
            ErrorCode::Rejected,
            "The cluster did not answer within 5 minutes",
            "Try again later.",
        ))
    }
}

/// A failure's summary is a fragment of HTML.
fn without_tags(html: &str) -> String {
    let mut parts = html.split('<');
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| text + part.split_once('>').map_or(part, |(_, after)| after))
}
