//! Listing an account's workspaces, and adding them as connections.

use std::collections::HashSet;

use lakeshift_core::account::{
    AccountConsole, ListedWorkspace, WorkspaceChoice, WorkspaceImport, WorkspaceSetup,
};
use lakeshift_core::{
    Connection, ConnectionDraft, DatabricksSettings, Problem, Secret, SecretPlace, SignIn, concurrently,
};
use lakeshift_databricks::Vault;

use super::settings_of;
use crate::Service;
use crate::connection_settings::{MAX_NAME_CHARS, tidy_name};
use crate::groups::{Workspace, group_name, workspace_id};
use crate::planning::invalid;

const SETUPS_AT_ONCE: usize = 6;

impl Service {
    /// In order of name. `account` may be left out when there is only one.
    pub fn account_workspaces(&self, account: Option<&str>) -> Result<Vec<ListedWorkspace>, Problem> {
        let mut listed = self.console(account)?.workspaces()?;
        let known = self.known_workspaces()?;
        let mut taken: HashSet<_> = self.connections()?.into_iter().map(|known| known.name).collect();
        let urls: Vec<_> = listed.iter().map(|one| one.url.clone()).collect();
        for one in &mut listed {
            let has_own_host = urls.iter().filter(|url| **url == one.url).count() == 1;
            let found = known.iter().find(|known| leads_to(known, one, has_own_host));
            one.connection = found.map(|known| known.connection.name.clone());
            // The connection that the variables make is not saved, and would be gone once another is.
            one.connection.take_if(|name| !taken.contains(name));
            one.suggested_name = one.connection.clone().unwrap_or_else(|| free_name(one, &taken));
            taken.insert(one.suggested_name.clone());
        }
        Ok(listed)
    }

    /// Adds the workspaces that no connection leads to, and then groups and sets up all that were chosen.
    ///
    /// A wrong choice changes nothing. Trouble with one workspace is in its own result.
    pub fn import_workspaces(&self, request: &WorkspaceImport) -> Result<Vec<WorkspaceSetup>, Problem> {
        let group = request.group.as_deref().map(group_name).transpose()?;
        let (account, secret_id) = self.stored_account(request.account.as_deref())?;
        let listed = self.account_workspaces(Some(&account.name))?;
        let chosen = self.checked_choices(&request.workspaces, &listed)?;
        // A browser's refresh token may work only once, so it cannot be shared.
        let is_shared =
            account.sign_in.typed_secret().is_some() && account.secrets != SecretPlace::Environment;
        let secret = if is_shared { self.account_slot(&account, &secret_id).read()? } else { None };

        for (choice, is_new) in &chosen {
            let draft = match is_new {
                true => Some(new_connection(&account, choice, request.read_only)),
                false => self.renewal(&account, choice, secret.as_ref())?,
            };
            draft
                .map(|draft| self.save_connection(ConnectionDraft { secret: secret.clone(), ..draft }))
                .transpose()?;
        }
        if group.is_some() {
            let names: Vec<_> = chosen.iter().map(|(choice, _)| choice.name.clone()).collect();
            self.set_group(&names, group)?;
        }
        concurrently(SETUPS_AT_ONCE, &chosen, |(choice, is_new)| {
            let setup = self.set_up_workspace(&choice.name, request.warehouse.as_deref())?;
            Ok(WorkspaceSetup { is_new: *is_new, ..setup })
        })
    }

    /// Each under the name of its connection, with whether that is yet to be made.
    fn checked_choices(
        &self,
        choices: &[WorkspaceChoice],
        listed: &[ListedWorkspace],
    ) -> Result<Vec<(WorkspaceChoice, bool)>, Problem> {
        if choices.is_empty() {
            return Err(invalid("No workspace is chosen", "Choose at least one."));
        }
        let mut taken: HashSet<_> = self.connections()?.into_iter().map(|known| known.name).collect();
        let mut seen = HashSet::new();
        let check = |choice: &WorkspaceChoice| {
            let found =
                listed.iter().find(|one| one.id == choice.id && one.url.as_ref() == Some(&choice.url));
            let one = found.ok_or_else(|| {
                let message =
                    format!("The account no longer lists workspace {} at {}", choice.id, choice.url);
                invalid(&message, "List its workspaces again.")
            })?;
            one.problem.clone().map_or(Ok(()), Err)?;
            let name = one.connection.clone().map_or_else(|| tidy_name(&choice.name, "A workspace"), Ok)?;
            if one.connection.is_none() && !taken.insert(name.clone()) {
                return Err(invalid(&format!("The name `{name}` is taken"), "Give each workspace its own."));
            }
            Ok((WorkspaceChoice { name, ..choice.clone() }, one.connection.is_none()))
        };
        choices.iter().filter(|choice| seen.insert(&choice.id)).map(check).collect()
    }

    /// A connection that signs in as the account does gets its secret again, which may have been replaced since.
    fn renewal(
        &self,
        account: &AccountConsole,
        choice: &WorkspaceChoice,
        secret: Option<&Secret>,
    ) -> Result<Option<ConnectionDraft>, Problem> {
        let connection = self.connection(Some(&choice.name))?;
        let is_alike =
            |ours: &DatabricksSettings| ours.sign_in == account.sign_in && ours.secrets == account.secrets;
        let applies = secret.is_some()
            && connection.location == choice.url
            && connection.databricks.as_ref().is_some_and(is_alike);
        let replaces = Some(connection.name.clone());
        Ok(applies.then(|| ConnectionDraft { connection, replaces, ..ConnectionDraft::default() }))
    }
}

fn new_connection(account: &AccountConsole, choice: &WorkspaceChoice, read_only: bool) -> ConnectionDraft {
    let mut settings = DatabricksSettings { workspace_id: Some(choice.id.clone()), ..settings_of(account) };
    if let SignIn::DatabricksCli { profile } = &mut settings.sign_in {
        // The profile holds the account's token.
        *profile = None;
    }
    let connection = Connection {
        bucket: None,
        catalog: None,
        name: choice.name.clone(),
        location: choice.url.clone(),
        colour: None,
        read_only,
        databricks: Some(settings),
    };
    ConnectionDraft { connection, ..ConnectionDraft::default() }
}

/// An address without an id only tells where the host serves one workspace.
fn leads_to(known: &Workspace, listed: &ListedWorkspace, has_own_host: bool) -> bool {
    match workspace_id(&known.connection, &known.estate) {
        Some(id) => id == listed.id,
        None => has_own_host && listed.url.as_ref() == Some(&known.connection.location),
    }
}

fn free_name(listed: &ListedWorkspace, taken: &HashSet<String>) -> String {
    let printable = listed.name.chars().filter(|character| !character.is_control());
    // Room is left for a number.
    let own: String = printable.take(MAX_NAME_CHARS - 6).collect();
    let own = if own.trim().is_empty() { &listed.id } else { own.trim() };
    let mut names = std::iter::once(own.to_owned()).chain((2..).map(|number| format!("{own}-{number}")));
    names.find(|name| !taken.contains(name)).unwrap_or_default()
}
