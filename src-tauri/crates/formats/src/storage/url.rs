//! The URL of a folder in an object store. As in Hadoop, its path is literal: a percent sign is no escape.

use std::fmt;

use super::RelPath;
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cloud {
    S3,
    Azure,
    Google,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StoreUrl {
    pub(super) cloud: Cloud,
    /// As it was typed, since Iceberg's metadata repeats it and engines know different ones.
    scheme: String,
    /// The bucket, or `container@host`.
    pub(super) authority: String,
    /// Without a slash at either end.
    pub(super) prefix: String,
}

impl StoreUrl {
    pub fn parse(text: &str) -> Result<Self> {
        let invalid =
            |cause: &str| Error::InvalidOption(format!("`{}` {cause}", Self::without_secrets(text)));
        let (scheme, rest) = text.trim().split_once("://").ok_or_else(|| invalid("is not a URL"))?;
        let scheme = scheme.to_ascii_lowercase();
        let cloud = match scheme.as_str() {
            "s3" | "s3a" | "s3n" => Cloud::S3,
            "abfs" | "abfss" | "wasb" | "wasbs" | "az" | "azure" => Cloud::Azure,
            "gs" => Cloud::Google,
            _ => {
                return Err(Error::unsupported(
                    format!(
                        "{} is in {scheme} storage, which Lakeshift cannot reach",
                        Self::without_secrets(text)
                    ),
                    "Give a local folder, an s3://, abfss:// or gs:// URL, or a Databricks connection (--connection NAME).",
                ));
            }
        };
        let (authority, prefix) = rest.split_once('/').unwrap_or((rest, ""));
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_' | '$');
        let is_name = |name: &str| !name.is_empty() && name.chars().all(is_in_name);
        let parts = if cloud == Cloud::Azure { 2 } else { 1 };
        if Self::without_secrets(text) != text {
            return Err(invalid("holds a key or a signature, which belongs in a bucket connection"));
        } else if !authority.splitn(parts, '@').all(is_name) {
            return Err(invalid("does not name a bucket or a container"));
        }
        let prefix = prefix.split('/').filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/");
        if !prefix.is_empty() && (RelPath::new(&prefix).is_err() || prefix.contains(char::is_control)) {
            return Err(invalid("has a part such as `..`, which object stores do not resolve"));
        }
        Ok(Self { cloud, scheme, authority: authority.into(), prefix })
    }

    /// People paste `s3://id:key@bucket` and signed URLs, and a table's name goes into history.
    pub fn without_secrets(text: &str) -> String {
        let Some((scheme, _)) = text.split_once("://") else { return text.into() };
        let is_signed =
            |query: &str| ["sig=", "signature="].iter().any(|key| query.to_lowercase().contains(key));
        let text = text.split_once('?').filter(|(_, query)| is_signed(query)).map_or(text, |(url, _)| url);
        let rest = text.get(scheme.len() + 3..).unwrap_or_default();
        let has_password = rest.split('/').next().is_some_and(|authority| authority.contains(':'));
        match rest.rsplit_once('@') {
            Some((_, host)) if has_password => format!("{scheme}://{host}"),
            _ => text.into(),
        }
    }

    /// The URL of the bucket itself.
    pub fn origin(&self) -> String {
        format!("{}://{}", self.scheme, self.authority)
    }

    /// Whether `other` is this folder or lies in it, whichever of the cloud's schemes each has.
    pub fn contains(&self, other: &Self) -> bool {
        self.path_to(other).is_some()
    }

    /// Only S3 pairs its secret with an id.
    pub fn needs_key_id(&self) -> bool {
        self.cloud == Cloud::S3
    }

    /// What the cloud calls the secret that opens it.
    pub fn secret_name(&self) -> &'static str {
        match self.cloud {
            Cloud::S3 => "secret access key",
            Cloud::Azure => "account key or SAS token",
            Cloud::Google => "service account's JSON key",
        }
    }

    pub(super) fn path_to<'a>(&self, other: &'a Self) -> Option<&'a str> {
        let host = |url: &Self| url.authority.replace(".dfs.", ".blob.");
        let rest = other.prefix.strip_prefix(&self.prefix)?;
        let rest = if self.prefix.is_empty() || rest.is_empty() { rest } else { rest.strip_prefix('/')? };
        (self.cloud == other.cloud && host(self) == host(other)).then_some(rest)
    }

    pub(super) fn child(&self, path: &str) -> Self {
        Self { prefix: format!("{}/{path}", self.prefix).trim_matches('/').into(), ..self.clone() }
    }

    pub(super) fn parent(&self) -> Option<Self> {
        let prefix = self.prefix.rsplit_once('/').map_or("", |(above, _)| above).into();
        (!self.prefix.is_empty()).then(|| Self { prefix, ..self.clone() })
    }
}

impl fmt::Display for StoreUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.origin(), if self.prefix.is_empty() { "" } else { "/" }, self.prefix)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn url(text: &str) -> StoreUrl {
        StoreUrl::parse(text).unwrap()
    }

    #[test]
    fn one_folder_has_one_spelling() {
        assert_eq!(url(" S3A://lake//sales/p=1%3A2/ ").to_string(), "s3a://lake/sales/p=1%3A2");
        assert_eq!(url("gs://lake/").to_string(), "gs://lake");
    }

    #[test]
    fn a_folder_contains_what_lies_in_it_under_any_scheme_of_its_cloud() {
        assert!(url("s3://lake").contains(&url("s3a://lake/a")));
        assert!(
            url("abfss://c@a.dfs.core.windows.net/x").contains(&url("wasbs://c@a.blob.core.windows.net/x"))
        );
        for other in ["s3://lake/ab", "s3://lake", "s3://pond/a", "gs://lake/a"] {
            assert!(!url("s3://lake/a").contains(&url(other)), "{other}");
        }
    }

    #[test]
    fn a_secret_in_a_url_is_refused_and_not_repeated() {
        for text in [
            "s3://id:hun/ter2@lake/a",
            "s3://id:hun@ter2@lake/a",
            "abfss://c@a.dfs.core.windows.net/x?sv=1&sig=hunter2",
        ] {
            let message = StoreUrl::parse(text).unwrap_err().to_string();
            assert!(message.contains("bucket connection") && !message.contains("ter2"), "{message}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

        #[test]
        fn what_parses_is_spelled_back_as_itself(text in "(s3|gs|az)://[a-z.@:/%=?é-]{0,16}") {
            if let Ok(parsed) = StoreUrl::parse(&text) {
                prop_assert_eq!(url(&parsed.to_string()), parsed);
            }
        }
    }
}
