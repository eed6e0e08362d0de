//! Commands about accounts, workspaces and their groups. Each forwards to the service method of the same name.

use lakeshift_core::Problem;
use lakeshift_core::account::{
    AccountConsole, AccountDraft, CrawlEstimate, ListedWorkspace, ScopeCrawlEvent, WorkspaceCrawl,
    WorkspaceImport, WorkspaceList, WorkspaceScope, WorkspaceSetup,
};
use lakeshift_core::inventory::CrawlRequest;
use tauri::State;
use tauri::ipc::Channel;

use crate::backend::Backend;
use crate::batches::in_batches;

#[tauri::command]
pub async fn list_workspaces(backend: State<'_, Backend>) -> Result<WorkspaceList, Problem> {
    backend.call(|service| service.list_workspaces()).await
}

#[tauri::command]
pub async fn set_group(
    backend: State<'_, Backend>,
    connections: Vec<String>,
    group: Option<String>,
) -> Result<(), Problem> {
    backend.call(move |service| service.set_group(&connections, group.as_deref())).await
}

#[tauri::command]
pub async fn set_up_workspace(backend: State<'_, Backend>, name: String) -> Result<WorkspaceSetup, Problem> {
    backend.call(move |service| service.set_up_workspace(&name, None)).await
}

#[tauri::command]
pub async fn estimate_crawl(
    backend: State<'_, Backend>,
    scope: WorkspaceScope,
    request: CrawlRequest,
    may_count: bool,
) -> Result<CrawlEstimate, Problem> {
    backend.call(move |service| service.estimate_crawl(&scope, &request, may_count)).await
}

#[tauri::command]
pub async fn crawl_workspaces(
    backend: State<'_, Backend>,
    scope: WorkspaceScope,
    request: CrawlRequest,
    events: Channel<Vec<ScopeCrawlEvent>>,
) -> Result<Vec<WorkspaceCrawl>, Problem> {
    backend
        .call(move |service| in_batches(&events, |report| service.crawl_workspaces(&scope, &request, report)))
        .await
}

#[tauri::command]
pub async fn cancel_workspace_crawls(backend: State<'_, Backend>) -> Result<(), Problem> {
    backend
        .call(|service| {
            service.cancel_workspace_crawls();
            Ok(())
        })
        .await
}

#[tauri::command]
pub async fn accounts(backend: State<'_, Backend>) -> Result<Vec<AccountConsole>, Problem> {
    backend.call(|service| service.accounts()).await
}

#[tauri::command]
pub async fn account_profiles(backend: State<'_, Backend>) -> Result<Vec<AccountConsole>, Problem> {
    backend.call(|service| service.account_profiles()).await
}

#[tauri::command]
pub async fn save_account(
    backend: State<'_, Backend>,
    draft: AccountDraft,
) -> Result<AccountConsole, Problem> {
    backend.call(move |service| service.save_account(draft)).await
}

#[tauri::command]
pub async fn forget_account(backend: State<'_, Backend>, name: String) -> Result<(), Problem> {
    backend.call(move |service| service.forget_account(&name)).await
}

#[tauri::command]
pub async fn sign_in_to_account(
    backend: State<'_, Backend>,
    name: String,
    address: Channel<String>,
) -> Result<(), Problem> {
    backend
        .call(move |service| service.sign_in_to_account(Some(&name), &|url| drop(address.send(url.into()))))
        .await
}

#[tauri::command]
pub async fn account_workspaces(
    backend: State<'_, Backend>,
    name: String,
) -> Result<Vec<ListedWorkspace>, Problem> {
    backend.call(move |service| service.account_workspaces(Some(&name))).await
}

#[tauri::command]
pub async fn import_workspaces(
    backend: State<'_, Backend>,
    request: WorkspaceImport,
) -> Result<Vec<WorkspaceSetup>, Problem> {
    backend.call(move |service| service.import_workspaces(&request)).await
}
