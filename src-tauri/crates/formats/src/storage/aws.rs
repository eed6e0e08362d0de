//! Signs in to an AWS service as the AWS command line would.

use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use aws_config::profile::ProfileFileCredentialsProvider;
use aws_config::provider_config::ProviderConfig;
use aws_config::{BehaviorVersion, Region};
use aws_credential_types::Credentials;
use aws_credential_types::provider::{ProvideCredentials, SharedCredentialsProvider};
use aws_types::service_config::ServiceConfigKey;

use crate::work::runtime;

/// Credentials are renewed this long before they expire, and read again this often if they name no end.
pub(super) const RENEWAL: Duration = Duration::from_secs(300);

/// Without any, a debug build of AWS's own client panics. One without TLS still serves keys, and plain HTTP.
static LACKS_ROOT_CERTIFICATES: LazyLock<bool> =
    LazyLock::new(|| rustls_native_certs::load_native_certs().certs.is_empty());

#[derive(Debug)]
pub struct AwsSignIn {
    pub region: Option<String>,
    /// What the variables or the profile put in the place of the service's own.
    pub endpoint: Option<String>,
    pub(super) source: Option<SharedCredentialsProvider>,
    /// With the time at which to renew them.
    current: Mutex<Option<(Credentials, SystemTime)>>,
}

impl AwsSignIn {
    /// `service` is its id in AWS's configuration, such as `Glue`.
    pub fn to(service: &str, profile: Option<&str>, region: Option<&str>) -> Result<Self, String> {
        let runtime = runtime().map_err(|error| error.to_string())?;
        crate::catch_panic(|| runtime.block_on(Self::load(service, profile, region)))
    }

    pub(super) async fn load(service: &str, profile: Option<&str>, region: Option<&str>) -> Self {
        let mut loader = aws_config::defaults(BehaviorVersion::latest());
        let plain = LACKS_ROOT_CERTIFICATES.then(|| aws_smithy_http_client::Builder::new().build_http());
        if let Some(client) = plain.clone() {
            loader = loader.http_client(client);
        }
        if let Some(stated) = region {
            loader = loader.region(Region::new(stated.to_owned()));
        }
        if let Some(name) = profile {
            loader = loader.profile_name(name);
        }
        let config = loader.load().await;
        // The usual chain would prefer keys in the environment to the profile that was named.
        let named = profile.map(|name| {
            let region = config.region().cloned().unwrap_or(Region::from_static("us-east-1"));
            let surroundings = ProviderConfig::without_region().with_region(Some(region));
            let surroundings = plain.into_iter().fold(surroundings, ProviderConfig::with_http_client);
            let provider = ProfileFileCredentialsProvider::builder().configure(&surroundings);
            SharedCredentialsProvider::new(provider.profile_name(name).build())
        });
        let key = ServiceConfigKey::builder()
            .service_id(service)
            .env("AWS_ENDPOINT_URL")
            .profile("endpoint_url")
            .build();
        let own = config.service_config().zip(key.ok()).and_then(|(services, key)| services.load_config(key));
        Self {
            region: config.region().map(ToString::to_string),
            endpoint: own.or(config.endpoint_url().map(Into::into)),
            source: named.or(config.credentials_provider()),
            current: Mutex::default(),
        }
    }

    pub fn credentials(&self) -> Result<Credentials, String> {
        let (mut current, now) =
            (self.current.lock().unwrap_or_else(PoisonError::into_inner), SystemTime::now());
        if let Some((credentials, _)) = current.as_ref().filter(|(_, renewal)| now < *renewal) {
            return Ok(credentials.clone());
        }
        let (source, runtime) =
            (self.source.as_ref().ok_or("none are set up")?, runtime().map_err(|error| error.to_string())?);
        let found = runtime.block_on(source.provide_credentials()).map_err(|error| {
            let causes =
                std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
            causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
        })?;
        let renewal = found.expiry().and_then(|end| end.checked_sub(RENEWAL)).unwrap_or(now + RENEWAL);
        Ok(current.insert((found, renewal)).0.clone())
    }
}
