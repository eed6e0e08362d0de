//! Folders in object stores: which connection signs in to a URL, and what such a connection must state.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use lakeshift_core::{BucketSettings, Check, Connection, ErrorCode, Problem, RunIdentity, Secret};
use lakeshift_embedded::{Bucket, Buckets, StoreUrl};
use url::Url;

use crate::connection_settings::MAX_SECRET_CHARS;
use crate::planning::invalid;
use crate::secrets::{check_keyring, read_from_keyring};
use crate::store::Store;
use crate::{Service, current_user, locked};

/// A URL is reached through the innermost connection that holds it, or else as the cloud's own tools would.
pub fn reached_through(store: Arc<Store>) -> Buckets {
    // Kept for their open connections and temporary credentials. A new secret always has a new id.
    let known = Mutex::new(HashMap::<_, Bucket>::new());
    Arc::new(move |url| {
        let connection = innermost(store.connections()?, url).unwrap_or_default();
        let settings = connection.bucket.unwrap_or_default();
        let secret_id = settings.has_keys.then(|| store.secret_id(&connection.name)).transpose()?.flatten();
        let (mut known, key) = (locked(&known), (url.origin(), settings.clone(), secret_id.clone()));
        if let Some(bucket) = known.get(&key) {
            return Ok(bucket.clone());
        }
        let secret = secret_id.map(|id| read_from_keyring(&id)).transpose()?.flatten();
        if settings.has_keys && secret.is_none() {
            let message =
                format!("The keyring no longer has the {} of `{}`", url.secret_name(), connection.name);
            return Err(Problem::new(
                ErrorCode::NotSignedIn,
                message,
                "Enter it again (lakeshift connection sign-in).",
            ));
        }
        Ok(known.entry(key).or_insert(Bucket::connect(url, &settings, secret.as_ref())?).clone())
    })
}

pub fn innermost(connections: Vec<Connection>, url: &StoreUrl) -> Option<Connection> {
    let holding = connections.into_iter().filter(|connection| holds(connection, url));
    holding.max_by_key(|connection| connection.location.split('/').count())
}

pub fn holds(connection: &Connection, url: &StoreUrl) -> bool {
    connection.databricks.is_none()
        && connection.catalog.is_none()
        && StoreUrl::parse(&connection.location).is_ok_and(|own| own.contains(url))
}

pub fn tidy(url: &StoreUrl, settings: BucketSettings) -> Result<BucketSettings, Problem> {
    let optional =
        |text: Option<String>| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
    let [key_id, profile, endpoint, region] =
        [settings.key_id, settings.profile, settings.endpoint, settings.region].map(optional);
    let is_plain = |url: Url| {
        matches!(url.scheme(), "http" | "https") && url.password().is_none() && url.query().is_none()
    };
    if endpoint.as_ref().is_some_and(|endpoint| !Url::parse(endpoint).is_ok_and(is_plain)) {
        return Err(invalid(
            "The endpoint is not an http or https URL without keys",
            "Write it like https://minio.example.com:9000.",
        ));
    } else if region
        .as_ref()
        .is_some_and(|region| region.contains(|c: char| !c.is_ascii_alphanumeric() && c != '-'))
    {
        return Err(invalid("The region has characters that none has", "Write it like eu-north-1."));
    } else if settings.has_keys && url.needs_key_id() && key_id.is_none() {
        return Err(invalid("The access key id is missing", "Fill it in."));
    } else if !url.needs_key_id() && (profile.is_some() || region.is_some() || key_id.is_some()) {
        return Err(invalid("Only S3 has profiles, regions and key ids", "Leave those out."));
    }
    Ok(BucketSettings {
        key_id: key_id.filter(|_| settings.has_keys),
        profile: profile.filter(|_| !settings.has_keys),
        endpoint: endpoint.map(|endpoint| endpoint.trim_end_matches('/').into()),
        region,
        ..settings
    })
}

/// `has_one` says that the keyring already has a secret for this place.
pub fn secret_to_store(
    connection: &Connection,
    typed: Option<Secret>,
    has_one: bool,
) -> Result<Option<Secret>, Problem> {
    if !connection.bucket.as_ref().is_some_and(|settings| settings.has_keys) {
        return Ok(None);
    } else if !has_one {
        check_keyring()?;
    }
    let what = StoreUrl::parse(&connection.location)?.secret_name();
    match typed.filter(|secret| !secret.expose().is_empty()) {
        None if !has_one => Err(Problem::new(
            ErrorCode::NeedsSecret,
            format!("The {what} is missing"),
            "Enter it. A stored one is not used for another bucket, endpoint or key id.",
        )),
        Some(secret) if secret.expose().len() > MAX_SECRET_CHARS => {
            Err(invalid(&format!("The {what} is too long"), "Copy it again."))
        }
        secret => Ok(secret),
    }
}

impl Service {
    /// What a bucket's or a catalog's secret is called, if it keeps one.
    pub fn bucket_secret_name(&self, connection: &Connection) -> Option<&'static str> {
        if connection
            .catalog
            .as_ref()
            .is_some_and(|settings| settings.token == Some(lakeshift_core::SecretPlace::Keyring))
        {
            return Some("token");
        }
        let url = StoreUrl::parse(&connection.location).ok();
        url.filter(|_| connection.bucket.as_ref().is_some_and(|settings| settings.has_keys))
            .map(|url| url.secret_name())
    }

    /// It writes and deletes one object, the lock.
    pub(crate) fn check_conditional_puts(&self, connection: &Connection) -> Check {
        const NAME: &str = "Conditional puts";
        if connection.read_only {
            return Check::not_run(NAME, "The connection is read-only.", None);
        }
        let identity = RunIdentity {
            operation_id: "connection test".into(),
            run_by: current_user(),
            ..RunIdentity::default()
        };
        let tried = self.engine.try_locking(&connection.location, &identity);
        Check::of(NAME, tried.map(|()| "The store refuses to overwrite, so commits are safe.".into()))
    }
}
