//! Where a connection's secret is kept: the keyring, this process's memory, or a variable. Never a file.

mod keychain;

use std::collections::HashMap;
use std::env;
use std::fs::File;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub use keychain::{check_available as check_keyring, read as read_from_keyring};
use lakeshift_core::{Connection, DatabricksSettings, ErrorCode, Problem, Secret, SecretPlace};
use lakeshift_databricks::{Host, Vault};

use crate::{Service, file_problem, locked, logs};

pub type Remembered = Arc<Mutex<HashMap<String, Secret>>>;

pub struct SecretSlot {
    id: String,
    host: String,
    is_of_account: bool,
    settings: DatabricksSettings,
    memory: Remembered,
    /// An empty file, whose lock orders the processes that refresh one token.
    lock_path: PathBuf,
}

impl Service {
    pub(crate) fn secret_slot(&self, connection: &Connection, id: &str) -> SecretSlot {
        SecretSlot {
            id: id.into(),
            host: connection.location.clone(),
            is_of_account: false,
            settings: connection.databricks.clone().unwrap_or_default(),
            memory: self.secrets.clone(),
            lock_path: self.home.join(format!("secret-{id}.lock")),
        }
    }
}

impl SecretSlot {
    pub fn of_account(self) -> Self {
        Self { is_of_account: true, ..self }
    }

    pub fn delete(&self) -> Result<(), Problem> {
        locked(&self.memory).remove(&self.id);
        drop(std::fs::remove_file(&self.lock_path));
        let is_stored = self.settings.secrets == SecretPlace::Keyring && self.settings.sign_in.has_secret();
        if is_stored { keychain::delete(&self.id) } else { Ok(()) }
    }

    fn read_variable(&self) -> Result<Option<Secret>, Problem> {
        let Some((secret, variable)) = self.settings.sign_in.typed_secret() else { return Ok(None) };
        let refuse = |message: String| {
            Err(Problem::new(
                ErrorCode::NotSignedIn,
                message,
                format!("Set {variable} to the {secret} for {}.", self.host),
            ))
        };
        // An account's secret is also good for its workspaces, but not for another console.
        let meant_for = env::var("DATABRICKS_HOST")
            .ok()
            .and_then(|host| Host::origin_of(&host))
            .filter(|host| self.is_of_account || Host::parse(host).is_ok());
        match (meant_for, env::var(variable).ok().filter(|text| !text.trim().is_empty())) {
            (Some(other), _) if other != self.host => {
                refuse(format!("DATABRICKS_HOST says that {variable} is for {other}, so it was not sent"))
            }
            (_, None) => refuse(format!("{variable} is not set")),
            (_, Some(text)) => Ok(Some(Secret::new(text))),
        }
    }
}

impl Vault for SecretSlot {
    fn read(&self) -> Result<Option<Secret>, Problem> {
        match self.settings.secrets {
            SecretPlace::Keyring => keychain::read(&self.id),
            SecretPlace::Memory => Ok(locked(&self.memory).get(&self.id).cloned()),
            SecretPlace::Environment => self.read_variable(),
        }
    }

    fn write(&self, secret: &Secret) -> Result<(), Problem> {
        match self.settings.secrets {
            SecretPlace::Keyring => keychain::write(&self.id, secret),
            SecretPlace::Memory => {
                logs::keep_out(secret);
                locked(&self.memory).insert(self.id.clone(), secret.clone());
                Ok(())
            }
            SecretPlace::Environment => Err(Problem::new(
                ErrorCode::InvalidInput,
                "This connection reads its secret from the environment",
                "Change the variable instead.",
            )),
        }
    }

    fn exclusively(&self, work: &mut dyn FnMut() -> Result<(), Problem>) -> Result<(), Problem> {
        let file = File::options().write(true).create(true).truncate(false).open(&self.lock_path);
        let held = file.and_then(|file| file.lock().map(|()| file));
        let _held = held.map_err(|error| file_problem(ErrorCode::Store, "lock", &self.lock_path, &error))?;
        work()
    }
}
