//! The commands that add a connection, change it, or sign it in.

use std::io::{self, BufRead, Read};

use lakeshift_core::{
    BucketSettings, Connection, ConnectionDraft, DatabricksSettings, ErrorCode, Problem, Secret, SecretPlace,
    SignIn,
};
use lakeshift_service::Service;

use super::args::{BucketArgs, Method, ServerArgs, Settings};
use crate::output::{Output, can_ask};

const MAX_SECRET_BYTES: u64 = 100_000;

pub fn add(
    service: &Service,
    output: Output,
    name: String,
    profile: Option<String>,
    settings: Settings,
) -> Result<Connection, Problem> {
    let blank = || {
        if settings.store.bucket.is_some() {
            return Ok(Connection { bucket: Some(BucketSettings::default()), ..Connection::default() });
        }
        if let Some((kind, _)) = settings.server.address() {
            return Ok(Connection { catalog: Some(kind.into()), ..Connection::default() });
        }
        let databricks = DatabricksSettings {
            sign_in: SignIn::Browser { client_id: None },
            ..DatabricksSettings::default()
        };
        Ok(Connection { databricks: Some(databricks), ..Connection::default() })
    };
    let connection =
        Connection { name, ..profile.as_deref().map_or_else(blank, |profile| service.profile(profile))? };
    let connection = save(
        service,
        ConnectionDraft { connection: changed(connection, settings)?, profile, ..ConnectionDraft::default() },
    )?;
    if is_browser(&connection) {
        // A second try would otherwise find the name taken.
        open_browser(service, output, &connection)
            .inspect_err(|_| drop(service.forget_connection(&connection.name)))?;
    }
    Ok(connection)
}

pub fn set(
    service: &Service,
    name: String,
    rename: Option<String>,
    settings: Settings,
) -> Result<Connection, Problem> {
    let connection = Connection {
        name: rename.unwrap_or(name.clone()),
        ..changed(service.connection(Some(&name))?, settings)?
    };
    save(service, ConnectionDraft { connection, replaces: Some(name), ..ConnectionDraft::default() })
}

pub fn sign_in(service: &Service, output: Output, connection: Connection) -> Result<Connection, Problem> {
    if is_browser(&connection) {
        return open_browser(service, output, &connection).map(|()| connection);
    }
    let is_stored =
        connection.databricks.as_ref().is_none_or(|settings| settings.secrets == SecretPlace::Keyring);
    let Some(what) = secret_name(service, &connection).filter(|_| is_stored) else {
        let message = format!("`{}` keeps no secret in the keyring", connection.name);
        return Err(Problem::new(
            ErrorCode::InvalidInput,
            message,
            "Sign in with its own command line, or set its variable.",
        ));
    };
    let secret = Some(read_secret(what)?);
    service.save_connection(ConnectionDraft {
        replaces: Some(connection.name.clone()),
        connection,
        secret,
        profile: None,
    })
}

/// Asks for the secret only once the service has said that it needs one.
fn save(service: &Service, draft: ConnectionDraft) -> Result<Connection, Problem> {
    match (service.save_connection(draft.clone()), secret_name(service, &draft.connection)) {
        (Err(problem), Some(what)) if problem.code == ErrorCode::NeedsSecret => {
            service.save_connection(ConnectionDraft { secret: Some(read_secret(what)?), ..draft })
        }
        (saved, _) => saved,
    }
}

fn secret_name(service: &Service, connection: &Connection) -> Option<&'static str> {
    let typed = connection.databricks.as_ref().and_then(|settings| settings.sign_in.typed_secret());
    typed.map(|(what, _)| what).or_else(|| service.bucket_secret_name(connection))
}

fn change_bucket(connection: &mut Connection, given: BucketArgs) -> Result<(), Problem> {
    let Some(settings) = &mut connection.bucket else {
        let refusal = Problem::new(
            ErrorCode::InvalidInput,
            format!("`{}` is not a bucket", connection.name),
            "Leave out the options for buckets.",
        );
        return if given == BucketArgs::default() { Ok(()) } else { Err(refusal) };
    };
    let implied =
        given.key_id.as_ref().map(|id| !id.is_empty()).or(given.aws_profile.as_ref().map(|_| false));
    settings.has_keys = given.keys.or(implied).unwrap_or(settings.has_keys);
    settings.key_id = given.key_id.or(settings.key_id.take());
    settings.profile = given.aws_profile.or(settings.profile.take());
    settings.endpoint = given.endpoint.or(settings.endpoint.take());
    settings.region = given.region.or(settings.region.take());
    given.bucket.into_iter().for_each(|url| connection.location = url);
    Ok(())
}

/// Takes the options that a catalog shares with buckets and workspaces.
fn change_catalog(connection: &mut Connection, given: &mut Settings) -> Result<(), Problem> {
    let Some(settings) = &mut connection.catalog else {
        let message = format!("`{}` is not a Hive Metastore, Glue or Unity Catalog", connection.name);
        let refusal = Problem::new(ErrorCode::InvalidInput, message, "Leave out the options for those.");
        return if given.server == ServerArgs::default() { Ok(()) } else { Err(refusal) };
    };
    if let Some((kind, address)) = given.server.address() {
        (settings.kind, connection.location) = (kind, address.into());
    }
    settings.target = given.server.target.take().or(settings.target.take());
    settings.storage_root = given.server.storage_root.take().or(settings.storage_root.take());
    settings.profile = given.store.aws_profile.take().or(settings.profile.take());
    settings.endpoint = given.store.endpoint.take().or(settings.endpoint.take());
    let has_token = given.auth.take_if(|auth| *auth == Method::Token).map(|_| SecretPlace::Keyring);
    settings.token = given.secrets.take().map(Into::into).or(settings.token).or(has_token);
    Ok(())
}

fn changed(mut connection: Connection, mut given: Settings) -> Result<Connection, Problem> {
    connection.read_only = given.read_only.unwrap_or(connection.read_only);
    connection.colour = given.colour.map_or(connection.colour, Into::into);
    change_catalog(&mut connection, &mut given)?;
    change_bucket(&mut connection, given.store)?;
    let Some(settings) = &mut connection.databricks else {
        let texts = [
            &given.host,
            &given.client_id,
            &given.tenant_id,
            &given.warehouse,
            &given.cluster,
            &given.audit_catalog,
            &given.parquet_root,
        ];
        if texts.iter().any(|text| text.is_some()) || given.auth.is_some() || given.secrets.is_some() {
            return Err(Problem::new(
                ErrorCode::InvalidInput,
                format!(
                    "`{}` is {}",
                    connection.name,
                    connection.catalog.as_ref().map_or("a folder", |settings| settings.kind.noun())
                ),
                if connection.bucket.is_some() || connection.catalog.is_some() {
                    "Leave out the options for workspaces."
                } else {
                    "Set only its name, colour or --read-only."
                },
            ));
        }
        return Ok(connection);
    };
    if let Some(host) = given.host {
        (connection.location, settings.workspace_id) = (host, None);
    }
    settings.sign_in =
        changed_sign_in(settings.sign_in.clone(), given.auth, given.client_id, given.tenant_id);
    settings.secrets = given.secrets.map_or(settings.secrets, Into::into);
    settings.warehouse_id = given.warehouse.or(settings.warehouse_id.take());
    settings.cluster_id = given.cluster.or(settings.cluster_id.take());
    settings.audit_catalog = given.audit_catalog.or(settings.audit_catalog.take());
    settings.parquet_root = given.parquet_root.or(settings.parquet_root.take());
    Ok(connection)
}

pub fn changed_sign_in(
    old: SignIn,
    auth: Option<Method>,
    given_client: Option<String>,
    given_tenant: Option<String>,
) -> SignIn {
    let (method, client_id, tenant_id, profile) = match old {
        SignIn::Browser { client_id } => (Method::Browser, client_id, None, None),
        SignIn::Token => (Method::Token, None, None, None),
        SignIn::ServicePrincipal { client_id } => (Method::ServicePrincipal, Some(client_id), None, None),
        SignIn::Entra { tenant_id, client_id } => (Method::Entra, Some(client_id), Some(tenant_id), None),
        SignIn::AzureCli { tenant_id } => (Method::AzureCli, None, tenant_id, None),
        SignIn::DatabricksCli { profile } => (Method::DatabricksCli, None, None, profile),
    };
    let (client_id, tenant_id) = (
        given_client.or(client_id.filter(|_| auth.is_none_or(|auth| auth == method))),
        given_tenant.or(tenant_id),
    );
    match auth.unwrap_or(method) {
        Method::Browser => SignIn::Browser { client_id },
        Method::Token => SignIn::Token,
        Method::ServicePrincipal => SignIn::ServicePrincipal { client_id: client_id.unwrap_or_default() },
        Method::Entra => SignIn::Entra {
            tenant_id: tenant_id.unwrap_or_default(),
            client_id: client_id.unwrap_or_default(),
        },
        Method::AzureCli => SignIn::AzureCli { tenant_id },
        Method::DatabricksCli => SignIn::DatabricksCli { profile },
    }
}

fn is_browser(connection: &Connection) -> bool {
    connection.databricks.as_ref().is_some_and(|settings| matches!(settings.sign_in, SignIn::Browser { .. }))
}

fn open_browser(service: &Service, output: Output, connection: &Connection) -> Result<(), Problem> {
    service.sign_in(&connection.name, &|url| show_sign_in_address(output, url))
}

pub fn show_sign_in_address(output: Output, url: &str) {
    output.remark(&format!("Sign in in your browser. If none opens, go to {url}"));
}

pub fn read_secret(what: &str) -> Result<Secret, Problem> {
    let piped = || {
        let (mut input, mut text) = (io::stdin().lock().take(MAX_SECRET_BYTES), String::new());
        input.read_line(&mut text)?;
        // A service account's key is a JSON file of several lines.
        if text.trim_start_matches('\u{feff}').trim() == "{" {
            input.read_to_string(&mut text)?;
        }
        Ok(text.trim_start_matches('\u{feff}').to_owned())
    };
    let text = if can_ask() { rpassword::prompt_password(format!("Paste the {what}: ")) } else { piped() };
    let secret = text.ok().map(Secret::new).filter(|secret| !secret.expose().is_empty());
    secret.ok_or_else(|| {
        Problem::new(
            ErrorCode::InvalidInput,
            format!("No {what} was given"),
            "Paste it when asked, or pass it on standard input.",
        )
    })
}
