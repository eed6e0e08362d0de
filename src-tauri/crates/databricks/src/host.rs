//! A workspace's address, from whatever a person pasted.

use lakeshift_core::{ErrorCode, Problem};
use url::Url;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Host {
    url: Url,
    pub workspace_id: Option<String>,
}

impl Host {
    pub fn parse(pasted: &str) -> Result<Self, Problem> {
        let text = pasted.trim().trim_matches(['"', '\'', '<', '>']);
        // A JDBC URL names the host too.
        let text =
            text.strip_prefix("jdbc:databricks://").and_then(|rest| rest.split(';').next()).unwrap_or(text);
        let invalid = |cause: &str| {
            let next_step = "Paste the workspace's address, such as https://dbc-1234.cloud.databricks.com.";
            Problem::new(ErrorCode::InvalidInput, format!("The host {cause}"), next_step)
        };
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
        if name.starts_with("accounts.") || name.starts_with("accounts-") {
            return Err(invalid(&format!("{name} is an account console, not a workspace")));
        }
        let is_id =
            |value: &str| !value.is_empty() && value.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        let id = full.query_pairs().find(|(key, value)| (key == "o" || key == "w") && is_id(value));
        let workspace_id = id.map(|(_, value)| value.into_owned());
        let url =
            Url::parse(&full.origin().ascii_serialization()).map_err(|error| invalid(&error.to_string()))?;
        Ok(Self { url, workspace_id })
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
    match url.host() {
        Some(url::Host::Domain(name)) => name == "localhost",
        Some(url::Host::Ipv4(address)) => address.is_loopback(),
        Some(url::Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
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
