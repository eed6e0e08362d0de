//! Adding, changing and removing connections, and importing them from Databricks' own configuration.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::{env, fs};

use lakeshift_core::storage::is_url;
use lakeshift_core::{
    Connection, ConnectionDraft, DatabricksSettings, ErrorCode, Problem, Profile, Secret, SecretPlace,
    SignIn, text,
};
use lakeshift_databricks::profiles::{self, Importable};
use lakeshift_databricks::{Host, Vault, check_storage_url, split_name};
use lakeshift_embedded::StoreUrl;
use uuid::Uuid;

use crate::planning::invalid;
use crate::secrets::check_keyring;
use crate::{Service, buckets, file_problem, locked, server_settings};

pub(crate) const MAX_NAME_CHARS: usize = 64;
pub(crate) const MAX_SECRET_CHARS: usize = 16_000;

impl Service {
    /// Fails, with the alternatives, if this machine has no keyring.
    pub fn check_keyring(&self) -> Result<(), Problem> {
        check_keyring()
    }

    /// The profiles that could be imported. Their secrets stay here.
    pub fn profiles(&self) -> Result<Vec<Profile>, Problem> {
        Ok(importables()?.into_iter().map(|found| found.profile).collect())
    }

    pub fn profile(&self, name: &str) -> Result<Connection, Problem> {
        importable(name).map(|(connection, _)| connection)
    }

    /// Sends nothing to the workspace. A stored secret is never carried over to another host or sign-in.
    pub fn save_connection(&self, draft: ConnectionDraft) -> Result<Connection, Problem> {
        let mut connection = self.tidy(draft.connection)?;
        let known = self.connections()?;
        let old = draft.replaces.as_deref().map(|name| self.stored_connection(name)).transpose()?;
        let imported = draft.profile.as_deref().map(importable).transpose()?;
        let source = imported.as_ref().map(|(source, _)| source).or(old.as_ref());
        source.iter().for_each(|source| leave_profile_behind(&mut connection, source));
        let is_other = |other: &&Connection| old.as_ref() != Some(*other);
        let is_same_folder =
            |other: &Connection| other.databricks.is_none() && other.location == connection.location;
        if let Some(other) =
            known.iter().filter(is_other).find(|other| other.name == connection.name || is_same_folder(other))
        {
            let (there, next_step) = match other.name == connection.name {
                true => (String::new(), "Choose another name, or change that one."),
                false => (format!(" to {}", other.location), "Use that one, or change it."),
            };
            return Err(invalid(
                &format!("There is already the connection `{}`{there}", other.name),
                next_step,
            ));
        }

        let old_id = old.as_ref().map(|old| self.store.secret_id(&old.name)).transpose()?.flatten();
        let is_for_same =
            |old: &Connection| identity(old) == identity(&connection) && key_of(old) == key_of(&connection);
        let kept_id = old_id.clone().filter(|_| old.as_ref().is_some_and(is_for_same));
        let secret = match (&connection.bucket, &connection.catalog) {
            (Some(_), _) => buckets::secret_to_store(&connection, draft.secret, kept_id.is_some())?,
            (_, Some(settings)) => {
                server_settings::secret_to_store(settings, draft.secret, kept_id.is_some())?
            }
            _ => secret_to_store(&connection, draft.secret, imported, kept_id.is_some())?,
        };
        let kept_id = kept_id.filter(|_| connection.databricks.is_some() || secret.is_none());
        let id = kept_id.clone().unwrap_or_else(|| Uuid::new_v4().to_string());
        let has_id = connection.databricks.is_some()
            || connection.bucket.as_ref().is_some_and(|bucket| bucket.has_keys)
            || connection
                .catalog
                .as_ref()
                .is_some_and(|settings| settings.token == Some(SecretPlace::Keyring));
        secret.iter().try_for_each(|secret| self.secret_slot(&connection, &id).write(secret))?;
        self.store.put_connection(&connection, draft.replaces.as_deref(), has_id.then_some(id.as_str()))?;
        locked(&self.workspaces).remove(&id);
        if let Some((old, old_id)) = old.zip(old_id).filter(|_| kept_id.is_none()) {
            // This is how one leaves a keyring that is out of reach.
            drop(self.secret_slot(&old, &old_id).delete());
        }
        Ok(connection)
    }

    /// Its secret is deleted. The tables and their history stay as they are.
    pub fn forget_connection(&self, name: &str) -> Result<(), Problem> {
        let connection = self.stored_connection(name)?;
        if let Some(id) = self.store.secret_id(name)? {
            self.secret_slot(&connection, &id).delete().map_err(|problem| Problem {
                next_step: "Unlock it, so that the secret can be deleted. If it is gone for good, first have the connection use --secrets environment.".into(),
                ..problem
            })?;
            locked(&self.workspaces).remove(&id);
        }
        self.store.remove_connection(name)
    }

    /// The connection that the `DATABRICKS_*` variables describe.
    pub(crate) fn environment_connection(&self) -> Option<Connection> {
        from_variables()?.profile.connection
    }

    fn stored_connection(&self, name: &str) -> Result<Connection, Problem> {
        let found = self.connections()?.into_iter().find(|connection| connection.name == name);
        found.ok_or_else(|| {
            invalid(&format!("There is no connection named `{name}`"), "See `lakeshift connection list`.")
        })
    }

    fn tidy(&self, connection: Connection) -> Result<Connection, Problem> {
        let name = tidy_name(&connection.name, "A connection")?;
        if let Some(settings) = connection.catalog.clone() {
            let (location, mut settings) = server_settings::tidy(&connection.location, settings)?;
            let connection = Connection { name, location, databricks: None, bucket: None, ..connection };
            settings.target = self.settled_target(&connection, settings.target.as_deref())?;
            return Ok(Connection { catalog: Some(settings), ..connection });
        }
        let Some(settings) = connection.databricks.clone() else {
            let location = self.engine.locate(&connection.location)?;
            let bucket = match (is_url(&location), connection.bucket.clone()) {
                (true, settings) => {
                    Some(buckets::tidy(&StoreUrl::parse(&location)?, settings.unwrap_or_default())?)
                }
                (false, None) => None,
                (false, Some(_)) => {
                    return Err(invalid(
                        &format!("{location} is not a bucket's URL"),
                        "Write it like s3://bucket/folder.",
                    ));
                }
            };
            return Ok(Connection { name, location, bucket, ..connection });
        };
        let host = Host::parse(&connection.location)?;
        Ok(Connection {
            name,
            location: host.origin(),
            databricks: Some(tidy_settings(settings, host)?),
            bucket: None,
            ..connection
        })
    }
}

pub(crate) fn tidy_name(typed: &str, of: &str) -> Result<String, Problem> {
    let name = typed.trim();
    if name.is_empty() || name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control) {
        let message = format!("{of}'s name is 1 to {MAX_NAME_CHARS} printable characters");
        return Err(invalid(&message, "Choose another name."));
    }
    Ok(name.into())
}

pub(crate) fn tidy_settings(settings: DatabricksSettings, host: Host) -> Result<DatabricksSettings, Problem> {
    let optional =
        |text: Option<String>| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
    let required = |text: String, what: &str| {
        optional(Some(text)).ok_or_else(|| invalid(&format!("The {what} is missing"), "Fill it in."))
    };
    let sign_in = match settings.sign_in {
        SignIn::Token => SignIn::Token,
        SignIn::Browser { client_id } => SignIn::Browser { client_id: optional(client_id) },
        SignIn::ServicePrincipal { client_id } => {
            SignIn::ServicePrincipal { client_id: required(client_id, "client id")? }
        }
        SignIn::Entra { tenant_id, client_id } => SignIn::Entra {
            tenant_id: required(tenant_id, "tenant id")?,
            client_id: required(client_id, "client id")?,
        },
        SignIn::AzureCli { tenant_id } => SignIn::AzureCli { tenant_id: optional(tenant_id) },
        SignIn::DatabricksCli { profile } => SignIn::DatabricksCli { profile: optional(profile) },
    };
    if matches!(sign_in, SignIn::Browser { .. }) && settings.secrets == SecretPlace::Environment {
        return Err(invalid(
            "A browser sign-in cannot be kept in a variable",
            "Use a token or a service principal, or keep it in the app's memory.",
        ));
    }
    // People paste the HTTP path, `/sql/1.0/warehouses/<id>`, or the address of its page.
    let [warehouse_id, cluster_id] = [settings.warehouse_id, settings.cluster_id].map(|id| {
        optional(id)?
            .split(['?', '#', ';'])
            .next()?
            .rsplit('/')
            .find(|part| !part.is_empty())
            .map(str::to_owned)
    });
    Ok(DatabricksSettings {
        sign_in,
        workspace_id: host.workspace_id.or(optional(settings.workspace_id)),
        warehouse_id,
        cluster_id,
        audit_catalog: optional(settings.audit_catalog)
            .map(|name| split_name(&name, "catalog").map(|[name]| name))
            .transpose()?,
        parquet_root: optional(settings.parquet_root).as_deref().map(check_storage_url).transpose()?,
        ..settings
    })
}

/// The Databricks command line would answer with the token of the profile's own host.
fn leave_profile_behind(connection: &mut Connection, source: &Connection) {
    if let (Some(ours), Some(theirs)) = (&mut connection.databricks, &source.databricks)
        && connection.location != source.location
        && ours.sign_in == theirs.sign_in
        && let SignIn::DatabricksCli { profile } = &mut ours.sign_in
    {
        *profile = None;
    }
}

/// What a secret was given for.
pub(crate) fn identity(connection: &Connection) -> (&str, Option<(&SignIn, SecretPlace)>) {
    (
        &connection.location,
        connection.databricks.as_ref().map(|settings| (&settings.sign_in, settings.secrets)),
    )
}

/// The rest of what a bucket's secret was given for.
fn key_of(connection: &Connection) -> Option<(bool, Option<&str>, Option<&str>)> {
    connection
        .bucket
        .as_ref()
        .map(|bucket| (bucket.has_keys, bucket.key_id.as_deref(), bucket.endpoint.as_deref()))
}

pub(crate) fn secret_to_store(
    connection: &Connection,
    typed: Option<Secret>,
    imported: Option<(Connection, Option<Secret>)>,
    has_one: bool,
) -> Result<Option<Secret>, Problem> {
    let Some(settings) =
        connection.databricks.as_ref().filter(|settings| settings.secrets != SecretPlace::Environment)
    else {
        return Ok(None);
    };
    if settings.secrets == SecretPlace::Keyring && settings.sign_in.has_secret() && !has_one {
        check_keyring()?;
    }
    let Some((what, _)) = settings.sign_in.typed_secret() else { return Ok(None) };
    let imported = imported.filter(|(source, _)| {
        source.location == connection.location
            && source.databricks.as_ref().is_some_and(|theirs| theirs.sign_in == settings.sign_in)
    });
    match typed.filter(|secret| !secret.expose().is_empty()).or(imported.and_then(|(_, secret)| secret)) {
        None if !has_one => Err(Problem::new(
            ErrorCode::NeedsSecret,
            format!("The {what} is missing"),
            "Enter it. A stored one is not used for another host or sign-in.",
        )),
        Some(secret)
            if secret.expose().len() > MAX_SECRET_CHARS
                || secret.expose().contains(|c: char| !c.is_ascii_graphic()) =>
        {
            Err(invalid(
                &format!("The {what} holds spaces or other characters that none has, or is too long"),
                "Copy it again.",
            ))
        }
        secret => Ok(secret),
    }
}

fn importable(name: &str) -> Result<(Connection, Option<Secret>), Problem> {
    // The variables do not depend on the file being sound.
    let found = match from_variables().filter(|found| found.profile.name == name) {
        None => importables()?.into_iter().find(|found| found.profile.name == name),
        variables => variables,
    };
    let Importable { profile, secret } = found.ok_or_else(|| {
        invalid(&format!("There is no profile named `{name}`"), "See `lakeshift connection profiles`.")
    })?;
    let problem = profile.problem.unwrap_or_else(|| Problem::internal("A profile has no connection"));
    Ok((profile.connection.ok_or(problem)?, secret))
}

/// The variables come first, as they do for Databricks' tools.
fn importables() -> Result<Vec<Importable>, Problem> {
    let selected = env::var("DATABRICKS_CONFIG_PROFILE").ok();
    let mut in_file = configuration(|text| profiles::from_file(text, selected.as_deref()))?;
    let variables = from_variables();
    in_file.iter_mut().for_each(|found| found.profile.is_default &= variables.is_none());
    Ok(variables.into_iter().chain(in_file).collect())
}

/// What `parse` finds in `~/.databrickscfg`.
pub(crate) fn configuration<T>(parse: impl FnOnce(&str) -> Result<T, String>) -> Result<T, Problem> {
    let stated = env::var_os("DATABRICKS_CONFIG_FILE").filter(|path| !path.is_empty()).map(PathBuf::from);
    let home = dirs::home_dir().unwrap_or_default();
    let path = match &stated {
        Some(path) => path.strip_prefix("~").map_or_else(|_| path.clone(), |rest| home.join(rest)),
        None => home.join(".databrickscfg"),
    };
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound && stated.is_none() => Vec::new(),
        read => read.map_err(|error| file_problem(ErrorCode::InvalidInput, "read", &path, &error))?,
    };
    parse(&text::decode(&bytes))
        .map_err(|cause| invalid(&format!("Cannot read {}: {cause}", path.display()), "Correct that line."))
}

fn from_variables() -> Option<Importable> {
    profiles::from_variables(|name| env::var(name).ok())
}
