//! Signs in to an object store, with stated keys or as the cloud's own tools would.

use std::env;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use aws_credential_types::provider::{ProvideCredentials, SharedCredentialsProvider};
use futures::lock::Mutex;
use lakeshift_core::{BucketSettings, Secret, is_loopback};
use object_store::aws::{AmazonS3Builder, AwsCredential, resolve_bucket_region};
use object_store::azure::{AzureConfigKey, MicrosoftAzureBuilder};
use object_store::gcp::GoogleCloudStorageBuilder;
use object_store::{ClientOptions, CredentialProvider, ObjectStore, RetryConfig};
use url::Url;

use super::StoreUrl;
use super::aws::{AwsSignIn, RENEWAL};
use super::url::Cloud;

/// Long enough for the store to copy its largest object.
const REQUEST_TIME: Duration = Duration::from_secs(300);
const RETRIES: usize = 6;
pub(super) const CREDENTIALS: &str = "credentials";

type Connected = object_store::Result<Arc<dyn ObjectStore>>;

pub(super) async fn connect(url: &StoreUrl, settings: &BucketSettings, secret: Option<&Secret>) -> Connected {
    let secret = secret.map(Secret::expose);
    match url.cloud {
        Cloud::S3 => s3(url, settings, secret).await,
        Cloud::Azure => azure(url, settings, secret),
        Cloud::Google => google(url, settings, secret),
    }
}

async fn s3(url: &StoreUrl, settings: &BucketSettings, secret: Option<&str>) -> Connected {
    let mut builder = AmazonS3Builder::new().with_bucket_name(&url.authority).with_retry(retries());
    let (mut endpoint, mut region) = (settings.endpoint.clone(), None);
    if let Some(secret) = secret {
        let id = settings.key_id.clone().unwrap_or_default();
        builder = builder.with_access_key_id(id).with_secret_access_key(secret);
    } else {
        let sign_in = AwsSignIn::load("S3", settings.profile.as_deref(), settings.region.as_deref()).await;
        let source = sign_in.source.ok_or_else(|| refusal("none are set up"))?;
        builder = builder.with_credentials(Arc::new(Renewing { source, current: Mutex::default() }));
        (endpoint, region) = (endpoint.or(sign_in.endpoint), sign_in.region);
    }
    if endpoint.is_none() && settings.region.is_none() {
        region = resolve_bucket_region(&url.authority, &ClientOptions::new()).await.ok().or(region);
    }
    if let Some(region) = settings.region.clone().or(region) {
        builder = builder.with_region(region);
    }
    builder = builder.with_client_options(client(endpoint.as_deref()));
    Ok(Arc::new(endpoint.into_iter().fold(builder, AmazonS3Builder::with_endpoint).build()?))
}

fn azure(url: &StoreUrl, settings: &BucketSettings, secret: Option<&str>) -> Connected {
    let mut builder = match secret {
        Some(token) if token.contains("sig=") => {
            MicrosoftAzureBuilder::new().with_config(AzureConfigKey::SasKey, token)
        }
        Some(key) => MicrosoftAzureBuilder::new().with_access_key(key),
        // The last resort would otherwise be a virtual machine's identity, which no laptop has.
        None => MicrosoftAzureBuilder::from_env().with_use_azure_cli(variable("IDENTITY_ENDPOINT").is_none()),
    };
    let mut endpoint = settings.endpoint.clone().or(builder.get_config_value(&AzureConfigKey::Endpoint));
    match url.authority.split_once('@') {
        Some((container, host)) => {
            let account = host.split('.').next().unwrap_or(host);
            builder = builder.with_container_name(container).with_account(account);
            // The credentials go to this host, so a URL alone cannot name one outside Azure.
            let clouds = [
                ".core.windows.net",
                ".core.usgovcloudapi.net",
                ".core.chinacloudapi.cn",
                ".fabric.microsoft.com",
            ];
            if endpoint.is_none() && !clouds.iter().any(|cloud| host.ends_with(cloud)) {
                return Err(refusal(
                    "its host is not Azure's, so it needs a connection that states the endpoint",
                ));
            }
            endpoint = endpoint.or(Some(format!("https://{}", host.replacen(".dfs.", ".blob.", 1))));
        }
        None => builder = builder.with_container_name(&url.authority),
    }
    builder = builder.with_retry(retries()).with_client_options(client(endpoint.as_deref()));
    Ok(Arc::new(endpoint.into_iter().fold(builder, MicrosoftAzureBuilder::with_endpoint).build()?))
}

fn google(url: &StoreUrl, settings: &BucketSettings, secret: Option<&str>) -> Connected {
    let builder = match secret {
        Some(key) => GoogleCloudStorageBuilder::new().with_service_account_key(key),
        None => GoogleCloudStorageBuilder::from_env(),
    };
    let endpoint = settings.endpoint.as_deref();
    let builder =
        builder.with_bucket_name(&url.authority).with_retry(retries()).with_client_options(client(endpoint));
    Ok(Arc::new(endpoint.into_iter().fold(builder, GoogleCloudStorageBuilder::with_base_url).build()?))
}

fn client(endpoint: Option<&str>) -> ClientOptions {
    let plain = endpoint.filter(|endpoint| endpoint.starts_with("http://"));
    let options = ClientOptions::new().with_timeout(REQUEST_TIME).with_allow_http(plain.is_some());
    let near = plain.and_then(|endpoint| Url::parse(endpoint).ok()?.host_str().map(str::to_owned));
    let setting = |name: &str| variable(name).or_else(|| variable(&name.to_lowercase()));
    let Some((host, proxy)) =
        near.filter(|host| is_loopback(host)).zip(setting("HTTP_PROXY").or_else(|| setting("ALL_PROXY")))
    else {
        return options;
    };
    // object_store exempts a host only from a proxy that it is given. Signing in may still need that proxy.
    let exempt = format!("{},{}", host.trim_matches(['[', ']']), setting("NO_PROXY").unwrap_or_default());
    options.with_proxy_url(setting("HTTPS_PROXY").unwrap_or(proxy)).with_proxy_excludes(exempt)
}

fn retries() -> RetryConfig {
    RetryConfig { max_retries: RETRIES, ..RetryConfig::default() }
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|text| !text.is_empty())
}

fn refusal(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> object_store::Error {
    object_store::Error::Generic { store: CREDENTIALS, source: cause.into() }
}

/// Credentials from single sign-on or an assumed role last for an hour or less, and a run may take longer.
#[derive(Debug)]
struct Renewing {
    source: SharedCredentialsProvider,
    /// With the time at which to renew them.
    current: Mutex<Option<(Arc<AwsCredential>, SystemTime)>>,
}

#[async_trait::async_trait]
impl CredentialProvider for Renewing {
    type Credential = AwsCredential;

    async fn get_credential(&self) -> object_store::Result<Arc<AwsCredential>> {
        let (mut current, now) = (self.current.lock().await, SystemTime::now());
        if let Some((credential, _)) = current.as_ref().filter(|(_, renewal)| now < *renewal) {
            return Ok(credential.clone());
        }
        let given = self.source.provide_credentials().await.map_err(refusal)?;
        let credential = Arc::new(AwsCredential {
            key_id: given.access_key_id().into(),
            secret_key: given.secret_access_key().into(),
            token: given.session_token().map(Into::into),
        });
        let lifetime = given.expiry().map(|end| end.duration_since(now).unwrap_or_default());
        let good_for = lifetime.map_or(RENEWAL, |lifetime| lifetime - RENEWAL.min(lifetime / 2));
        *current = Some((credential.clone(), now + good_for));
        Ok(credential)
    }
}
