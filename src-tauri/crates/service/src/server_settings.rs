//! Checks the settings of a connection to a catalog server, as people type them.

use lakeshift_core::storage::is_url;
use lakeshift_core::{CatalogKind, CatalogSettings, ErrorCode, Problem, Secret, SecretPlace};
use url::Url;

use crate::connections::as_path;
use crate::planning::invalid;
use crate::secrets::check_keyring;

const HIVE_PORT: u16 = 9083;

/// The one spelling of an address as people paste it, and settings that suit its kind.
pub fn tidy(location: &str, settings: CatalogSettings) -> Result<(String, CatalogSettings), Problem> {
    let optional = |text: Option<String>| {
        text.map(|text| text.trim().trim_end_matches('/').to_owned()).filter(|text| !text.is_empty())
    };
    let [profile, endpoint, storage_root, target] =
        [settings.profile, settings.endpoint, settings.storage_root, settings.target].map(optional);
    let (kind, typed) = (settings.kind, location.trim());
    let (scheme, example) = match kind {
        CatalogKind::Hive => ("thrift", "thrift://metastore.example.com:9083"),
        CatalogKind::Glue => ("glue", "eu-north-1, or eu-north-1/123456789012 for another account's"),
        CatalogKind::Unity => ("https", "https://unity.example.com"),
    };
    let wrong = || {
        invalid(&format!("That is not the address of {}", kind.noun()), &format!("Write it like {example}."))
    };
    // `hive.metastore.uris` may list several instances of one metastore.
    let first = typed.split(',').next().unwrap_or_default().trim();
    let url = Url::parse(&if is_url(first) { first.into() } else { format!("{scheme}://{first}") })
        .map_err(|_| wrong())?;
    let host = url
        .host_str()
        .filter(|_| url.username().is_empty() && url.password().is_none())
        .ok_or_else(wrong)?
        .to_lowercase();
    let path = url.path().trim_end_matches('/');
    let is_region = host.contains('-') && host.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    let address = match (kind, url.scheme()) {
        (CatalogKind::Hive, "thrift") if path.is_empty() => {
            format!("thrift://{host}:{}", url.port().unwrap_or(HIVE_PORT))
        }
        (CatalogKind::Glue, "glue") if is_region && path.chars().skip(1).all(|c| c.is_ascii_digit()) => {
            format!("glue://{host}{path}")
        }
        (CatalogKind::Unity, "http" | "https") => {
            url.origin().ascii_serialization() + path.split("/api/").next().unwrap_or_default()
        }
        _ => return Err(wrong()),
    };

    let is_plain = |url: Url| {
        matches!(url.scheme(), "http" | "https") && url.password().is_none() && url.query().is_none()
    };
    let faults = [
        (
            kind != CatalogKind::Glue && (profile.is_some() || endpoint.is_some()),
            "Only Glue has an AWS profile or an endpoint",
            "Leave those out.",
        ),
        (
            kind != CatalogKind::Unity && (settings.token.is_some() || storage_root.is_some()),
            "Only Unity Catalog has a token or a storage root",
            "Leave those out.",
        ),
        (
            kind == CatalogKind::Unity && target.is_some(),
            "Unity Catalog is not upgraded into anything",
            "Leave the target out.",
        ),
        (
            settings.token == Some(SecretPlace::Memory),
            "A catalog's token is kept in the keyring or a variable",
            "Choose one of those.",
        ),
        (
            settings.token.is_some() && url.scheme() == "http" && !lakeshift_core::is_loopback(&host),
            "The token would cross the network unencrypted",
            "Use https, or a tunnel on this machine.",
        ),
        (
            endpoint.as_ref().is_some_and(|text| !Url::parse(text).is_ok_and(is_plain)),
            "The endpoint is not an http or https URL without keys",
            "Write it like https://glue.example.com.",
        ),
    ];
    if let Some((_, message, next_step)) = faults.into_iter().find(|(applies, ..)| *applies) {
        return Err(invalid(message, next_step));
    }
    let root = |root: String| match as_path(&root) {
        url if is_url(&url) => Ok(lakeshift_embedded::StoreUrl::parse(&url)?.to_string()),
        path => std::path::absolute(&path)
            .map(|path| path.to_string_lossy().into())
            .map_err(|error| invalid(&error.to_string(), "Give a folder or a URL.")),
    };
    Ok((
        address,
        CatalogSettings {
            profile,
            endpoint,
            storage_root: storage_root.map(root).transpose()?,
            target,
            ..settings
        },
    ))
}

/// `has_one` says that the keyring already has a token for this server.
pub fn secret_to_store(
    settings: &CatalogSettings,
    typed: Option<Secret>,
    has_one: bool,
) -> Result<Option<Secret>, Problem> {
    if settings.token != Some(SecretPlace::Keyring) {
        return Ok(None);
    } else if !has_one {
        check_keyring()?;
    }
    match typed.filter(|secret| !secret.expose().is_empty()) {
        None if !has_one => Err(Problem::new(
            ErrorCode::NeedsSecret,
            "The token is missing",
            "Enter it. A stored one is not used for another server.",
        )),
        Some(secret) if secret.expose().contains(|c: char| !c.is_ascii_graphic()) => {
            Err(invalid("The token holds spaces or other characters that none has", "Copy it again."))
        }
        secret => Ok(secret),
    }
}
