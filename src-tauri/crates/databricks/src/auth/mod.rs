//! Access tokens. They live only in memory; what earns them lives in a [`Vault`].

mod browser;
mod command;
mod oauth;

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use lakeshift_core::{ErrorCode, Problem, Secret, SignIn};
pub use oauth::discover;

use crate::Host;
use crate::api::Transport;

const EARLY_REFRESH: Duration = Duration::from_secs(300);

/// Where one connection's secret is kept.
pub trait Vault: Send + Sync {
    fn read(&self) -> Result<Option<Secret>, Problem>;

    fn write(&self, secret: &Secret) -> Result<(), Problem>;

    /// Runs `work` while no other process does, for this secret.
    fn exclusively(&self, work: &mut dyn FnMut() -> Result<(), Problem>) -> Result<(), Problem>;
}

pub struct Tokens {
    sign_in: SignIn,
    vault: Box<dyn Vault>,
    current: Mutex<Option<AccessToken>>,
}

#[derive(Clone)]
struct AccessToken {
    secret: Secret,
    /// By the wall clock, which goes on while a laptop sleeps.
    renew_at: Option<SystemTime>,
}

impl AccessToken {
    fn lasting(secret: Secret, life: Duration) -> Self {
        Self { secret, renew_at: SystemTime::now().checked_add(life - EARLY_REFRESH.min(life / 2)) }
    }
}

impl Tokens {
    pub fn new(sign_in: SignIn, vault: Box<dyn Vault>) -> Self {
        Self { sign_in, vault, current: Mutex::default() }
    }

    pub fn current(&self, host: &Host, transport: &Transport) -> Result<Secret, Problem> {
        let mut current = self.current.lock().unwrap_or_else(PoisonError::into_inner);
        let is_fresh = |token: &AccessToken| token.renew_at.is_none_or(|at| SystemTime::now() < at);
        let token = current.take().filter(is_fresh).map_or_else(|| self.obtain(host, transport), Ok)?;
        Ok(current.insert(token).secret.clone())
    }

    /// Another thread may already have replaced it.
    pub fn discard(&self, refused: &Secret) {
        self.current.lock().unwrap_or_else(PoisonError::into_inner).take_if(|token| token.secret == *refused);
    }

    /// Has the user approve the sign-in at the address that is given to `show`.
    pub fn sign_in_with_browser(
        &self,
        host: &Host,
        transport: &Transport,
        show: &dyn Fn(&str),
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<(), Problem> {
        let SignIn::Browser { client_id } = &self.sign_in else {
            return Err(Problem::new(
                ErrorCode::InvalidInput,
                "This connection does not sign in with a browser",
                "Give it its secret instead.",
            ));
        };
        let grant = browser::sign_in(host, transport, client_id.as_deref(), show, is_cancelled)?;
        let no_refresh = || {
            not_signed_in("The workspace gave no refresh token; its OAuth app needs the offline_access scope")
        };
        let refresh_token = grant.refresh_token.as_ref().ok_or_else(no_refresh)?;
        self.vault.exclusively(&mut || self.vault.write(refresh_token))?;
        *self.current.lock().unwrap_or_else(PoisonError::into_inner) = Some(grant.access_token());
        Ok(())
    }

    fn obtain(&self, host: &Host, transport: &Transport) -> Result<AccessToken, Problem> {
        let grant = match &self.sign_in {
            SignIn::Token => return Ok(AccessToken { secret: self.stored()?, renew_at: None }),
            SignIn::AzureCli { tenant_id } => return command::azure(tenant_id.as_deref()),
            SignIn::DatabricksCli { profile } => return command::databricks(host, profile.as_deref()),
            SignIn::ServicePrincipal { client_id } => {
                oauth::client_credentials(host, transport, client_id, &self.stored()?)?
            }
            SignIn::Entra { tenant_id, client_id } => {
                oauth::entra(host, transport, tenant_id, client_id, &self.stored()?)?
            }
            SignIn::Browser { client_id } => self.refresh(host, transport, client_id.as_deref())?,
        };
        Ok(grant.access_token())
    }

    /// A refresh token may work only once, so it is read, spent and replaced under the lock.
    fn refresh(
        &self,
        host: &Host,
        transport: &Transport,
        client_id: Option<&str>,
    ) -> Result<oauth::Grant, Problem> {
        let mut granted = None;
        self.vault.exclusively(&mut || {
            let grant = granted.insert(oauth::refresh(host, transport, client_id, &self.stored()?)?);
            grant.refresh_token.iter().try_for_each(|replacement| self.vault.write(replacement))
        })?;
        granted.ok_or_else(|| Problem::internal("The token was not refreshed"))
    }

    fn stored(&self) -> Result<Secret, Problem> {
        let missing = || match self.sign_in.typed_secret() {
            Some((secret, _)) => not_signed_in(&format!("The connection has no {secret}")),
            None => not_signed_in("The connection is not signed in"),
        };
        self.vault.read()?.ok_or_else(missing)
    }
}

fn not_signed_in(message: &str) -> Problem {
    Problem::new(
        ErrorCode::NotSignedIn,
        message,
        "Sign in from Connections, or with `lakeshift connection sign-in NAME`.",
    )
}
