//! Files in the workspace's own tree.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use lakeshift_core::{ErrorCode, Problem};
use reqwest::Method;
use serde_json::{Value as Json, json};

use super::client::unexpected;
use super::{Client, Repeat};

const WORKSPACE: &str = "/api/2.0/workspace";
const MAX_BYTES: usize = 10 * 1024 * 1024;

impl Client {
    pub fn read_file(&self, path: &str) -> Result<Option<Vec<u8>>, Problem> {
        let mut url = self.host.url(WORKSPACE, &["export"]);
        url.query_pairs_mut().extend_pairs([("path", path), ("format", "AUTO")]);
        let decode = |answer: Json| BASE64_STANDARD.decode(answer["content"].as_str().unwrap_or_default());
        self.get_if_present(&url)?.map(decode).transpose().map_err(|error| unexpected(&error.to_string()))
    }

    /// Creates its folder, and replaces any file that is there.
    pub fn write_file(&self, path: &str, contents: &[u8]) -> Result<(), Problem> {
        if contents.len() > MAX_BYTES {
            let message = format!("{path} would be larger than the 10 MB that the workspace's API takes");
            return Err(Problem::new(ErrorCode::Unsupported, message, "Export it, and upload it by hand."));
        }
        let post = |action, request: Json| {
            self.send(Method::POST, &self.host.url(WORKSPACE, &[action]), Some(&request), Repeat::Freely)
                .map(drop)
        };
        post("mkdirs", json!({ "path": path.rsplit_once('/').map_or("/", |(folder, _)| folder) }))?;
        let content = BASE64_STANDARD.encode(contents);
        Ok(post("import", json!({ "path": path, "content": content, "format": "AUTO", "overwrite": true }))?)
    }
}
