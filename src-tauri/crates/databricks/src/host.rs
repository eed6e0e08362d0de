//! A workspace's or an account console's address, from whatever a person pasted.

use lakeshift_core::{ErrorCode, Problem};
use url::Url;
use uuid::Uuid;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Host {
    url: Url,
    pub workspace_id: Option<String>,
    /// Set for an account console.
    pub account_id: Option<String>,
}

const PASTE_WORKSPACE: &str = "Paste the workspace's address, such as https://dbc-1234.cloud.databricks.com.";
const PASTE_CONSOLE: &str = "Paste the account console's address: accounts.cloud.databricks.com, accounts.azuredatabricks.net or accounts.gcp.databricks.com.";

impl Host {
    pub fn parse(pasted: &str) -> Result<Self, Problem> {
        let (host, full) = Self::parse_any(pasted, PASTE_WORKSPACE)?;
        if host.zone().is_some() {
            let message = format!("The host {} is an account console, not a workspace", host.name());
            let next_step = format!("{PASTE_WORKSPACE} Or add the account, and choose among its workspaces.");
            return Err(Problem::new(ErrorCode::InvalidInput, message, next_step));
        }
        let is_id =
            |value: &str| !value.is_empty() && value.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        let id = full.query_pairs().find(|(key, value)| (key == "o" || key == "w") && is_id(value));
        Ok(Self { workspace_id: id.map(|(_, value)| value.into_owned()), ..host })
    }

    /// An empty `account_id` is taken from the address, where the console's pages carry it.
    pub fn parse_account(pasted: &str, account_id: &str) -> Result<Self, Problem> {
        let (host, full) = Self::parse_any(pasted, PASTE_CONSOLE)?;
        let in_address = full.query_pairs().find(|(key, _)| key == "account_id").map(|(_, id)| id);
        let typed = Some(account_id.trim()).filter(|id| !id.is_empty()).or(in_address.as_deref());
        let id = typed.and_then(|id| Uuid::parse_str(id).ok()).ok_or_else(|| {
            let message = match typed {
                Some(_) => "The account id is not a UUID",
                None => "The account id is missing",
            };
            Problem::new(
                ErrorCode::InvalidInput,
                message,
                "Copy it from the user menu of the account console.",
            )
        })?;
        Ok(Self { account_id: Some(id.to_string()), ..host })
    }

    /// The origin of a workspace or of a console.
    pub fn origin_of(pasted: &str) -> Option<String> {
        Some(Self::parse_any(pasted, "").ok()?.0.origin())
    }

    /// With the whole address.
    fn parse_any(pasted: &str, next_step: &str) -> Result<(Self, Url), Problem> {
        let text = pasted.trim().trim_matches(['"', '\'', '<', '>']);
        // A JDBC URL names the host too.
        let text =
            text.strip_prefix("jdbc:databricks://").and_then(|rest| rest.split(';').next()).unwrap_or(text);
        let invalid =
            |cause: &str| Problem::new(ErrorCode::InvalidInput, format!("The host {cause}"), next_step);
        let with_scheme = if text.contains("://") { text.to_owned() } else { format!("https://{text}") };
        // The text is not repeated: it may be a token in the wrong field.
        let full =
            Url::parse(&with_scheme).map_err(|error| invalid(&format!("is not an address ({error})")))?;
        if !full.username().is_empty() || full.password().is_some() {
            return Err(invalid("holds a user name or password"));
        }
        if !is_protected(&full) {
            return Err(invalid(
                "must use https, since a token would otherwise cross the network in the clear",
            ));
        }
        let name = full.host_str().unwrap_or_default();
        if !name.contains('.') && !is_loopback(&full) {
            return Err(invalid("is not a full host name"));
        }
        let url =
            Url::parse(&full.origin().ascii_serialization()).map_err(|error| invalid(&error.to_string()))?;
        Ok((Self { url, workspace_id: None, account_id: None }, full))
    }

    /// For an account console, the domain that its workspaces lie in.
    fn zone(&self) -> Option<&str> {
        let (first, zone) = self.name().split_once('.')?;
        (first == "accounts" || first.starts_with("accounts-")).then_some(zone)
    }

    /// The origin of one of this console's workspaces. A host that is no `accounts.` serves them itself, by id.
    pub(crate) fn deployment(&self, name: &str) -> Option<String> {
        let Some(zone) = self.zone() else { return Some(self.origin()) };
        let is_label =
            |label: &str| !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        let host = name.split('.').all(is_label).then(|| Self::parse(&format!("https://{name}.{zone}")));
        Some(host?.ok()?.origin())
    }

    /// The scheme, host and port, with no final slash.
    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    pub(crate) fn name(&self) -> &str {
        self.url.host_str().unwrap_or_default()
    }

    pub(crate) fn is_loopback(&self) -> bool {
        is_loopback(&self.url)
    }

    /// `path` is ours and may hold slashes. Each of `names` is one segment, whatever it holds.
    pub(crate) fn url(&self, path: &str, names: &[&str]) -> Url {
        let mut url = self.url.clone();
        url.set_path(path);
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.extend(names);
        }
        url
    }
}

/// Whether a secret may be sent there.
pub(crate) fn is_protected(url: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url))
}

fn is_loopback(url: &Url) -> bool {
    url.host_str().is_some_and(lakeshift_core::is_loopback)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_is_understood_as_people_paste_it() {
        for (pasted, origin, id) in [
            ("dbc-1.cloud.databricks.com", "https://dbc-1.cloud.databricks.com", None),
            (" HTTPS://DBC-1.cloud.databricks.com:443/ \n", "https://dbc-1.cloud.databricks.com", None),
            (
                "https://adb-7.3.azuredatabricks.net/sql/editor?x=1&o=7#tab",
                "https://adb-7.3.azuredatabricks.net",
                Some("7"),
            ),
            ("\"lake.example.com:8443/?w=12\"", "https://lake.example.com:8443", Some("12")),
            ("jdbc:databricks://lake.example.com:443;httpPath=/sql/1", "https://lake.example.com", None),
            ("http://127.0.0.1:8000/x", "http://127.0.0.1:8000", None),
            ("http://[::1]:8000", "http://[::1]:8000", None),
        ] {
            let host = Host::parse(pasted).unwrap();
            assert_eq!((host.origin().as_str(), host.workspace_id.as_deref()), (origin, id));
        }
    }

    #[test]
    fn an_unusable_host_is_refused_with_its_cause_and_not_repeated() {
        for (pasted, cause) in [
            ("http://lake.example.com", "must use https"),
            ("http://localhost.example.com", "must use https"),
            ("ftp://localhost", "must use https"),
            ("accounts.cloud.databricks.com", "account console"),
            ("https://token:dapi0123@lake.example.com", "password"),
            ("dapi0123", "not a full host name"),
            ("", "not an address"),
        ] {
            let message = Host::parse(pasted).unwrap_err().message;
            assert!(message.contains(cause) && !message.contains("dapi"), "{pasted}: {message}");
        }
    }

    #[test]
    fn a_name_stays_one_path_segment() {
        let url = Host::parse("lake.example.com").unwrap().url("/api/tables", &["a/b\\c?d#e%f"]);
        assert_eq!(url.path(), "/api/tables/a%2Fb%5Cc%3Fd%23e%25f");
    }
}
