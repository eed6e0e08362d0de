//! Tokens from the Azure and Databricks command lines, which keep their own sign-ins.

use std::io::ErrorKind;
use std::process::{Command, Stdio};
use std::time::Duration;

use lakeshift_core::{ErrorCode, Problem, Secret};
use serde_json::Value as Json;

use super::AccessToken;
use super::oauth::AZURE_RESOURCE;
use crate::Host;

/// Both tools cache and renew their tokens, so asking again is cheaper than parsing their local times.
const ASSUMED_LIFE: Duration = Duration::from_secs(480);
/// Homebrew's folders too, for an app whose login shell did not give it a `PATH`.
const FOLDERS: [&str; 3] = ["", "/opt/homebrew/bin/", "/usr/local/bin/"];
/// Without it, each token would flash a console over the app.
#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub(super) fn azure(tenant_id: Option<&str>) -> Result<AccessToken, Problem> {
    let mut arguments = ["account", "get-access-token", "--output", "json", "--resource", AZURE_RESOURCE]
        .map(String::from)
        .to_vec();
    arguments.extend(tenant_id.map(|id| format!("--tenant={id}")));
    token_from(if cfg!(windows) { "az.cmd" } else { "az" }, &arguments, "accessToken", "az login")
}

pub(super) fn databricks(host: &Host, profile: Option<&str>) -> Result<AccessToken, Problem> {
    let mut which = vec![
        profile.map_or_else(|| format!("--host={}", host.origin()), |profile| format!("--profile={profile}")),
    ];
    which.extend(host.account_id.iter().filter(|_| profile.is_none()).map(|id| format!("--account-id={id}")));
    let login = format!("databricks auth login {}", which.join(" "));
    token_from("databricks", &[vec!["auth".into(), "token".into()], which].concat(), "access_token", &login)
}

fn token_from(program: &str, arguments: &[String], key: &str, login: &str) -> Result<AccessToken, Problem> {
    let failed = |cause: &str| {
        Problem::new(
            ErrorCode::NotSignedIn,
            format!("`{program}` gave no token: {cause}"),
            format!("Run `{login}`, and try again."),
        )
    };
    let run = |folder: &str| {
        let mut command = Command::new(format!("{folder}{program}"));
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        command.args(arguments).stdin(Stdio::null()).output()
    };
    let output = FOLDERS
        .into_iter()
        .map(run)
        .find(|output| !output.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound));
    let output = output
        .ok_or_else(|| failed("it is not installed, or not on the PATH"))?
        .map_err(|error| failed(&error.to_string()))?;
    let json: Json = serde_json::from_slice(&output.stdout).unwrap_or_default();
    match json[key].as_str().filter(|_| output.status.success()) {
        Some(token) => Ok(AccessToken::lasting(Secret::new(token), ASSUMED_LIFE)),
        None => Err(failed(
            String::from_utf8_lossy(&output.stderr).trim().lines().next().unwrap_or("it printed none"),
        )),
    }
}
