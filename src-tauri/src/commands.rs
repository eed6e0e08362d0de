//! Commands that forward to the service method of the same name.

use std::path::PathBuf;

use lakeshift_core::{
    Connection, ConvertRequest, HistoryFilter, HistoryPage, Operation, Problem, Review, RunDetail, RunEvent,
    RunRequest, RunSelection, TableListing,
};
use tauri::State;
use tauri::ipc::Channel;

use crate::backend::Backend;

#[tauri::command]
pub async fn connections(backend: State<'_, Backend>) -> Result<Vec<Connection>, Problem> {
    backend.call(|service| service.connections()).await
}

#[tauri::command]
pub async fn open_folder(backend: State<'_, Backend>, path: PathBuf) -> Result<Connection, Problem> {
    backend.call(move |service| service.open_folder(&path)).await
}

#[tauri::command]
pub async fn forget_connection(backend: State<'_, Backend>, name: String) -> Result<(), Problem> {
    backend.call(move |service| service.forget_connection(&name)).await
}

#[tauri::command]
pub async fn default_sample_folder(backend: State<'_, Backend>) -> Result<PathBuf, Problem> {
    backend.call(|service| Ok(service.default_sample_folder())).await
}

#[tauri::command]
pub async fn create_sample(backend: State<'_, Backend>, path: PathBuf) -> Result<Connection, Problem> {
    backend.call(move |service| service.create_sample(&path)).await
}

#[tauri::command]
pub async fn list_tables(backend: State<'_, Backend>, connection: String) -> Result<TableListing, Problem> {
    backend.call(move |service| service.list_tables(Some(&connection), None)).await
}

#[tauri::command]
pub async fn plan_convert(backend: State<'_, Backend>, request: ConvertRequest) -> Result<Review, Problem> {
    backend.call(move |service| service.plan_convert(&request)).await
}

#[tauri::command]
pub async fn plan_undo(backend: State<'_, Backend>, selection: RunSelection) -> Result<Review, Problem> {
    backend.call(move |service| service.plan_undo(&selection)).await
}

#[tauri::command]
pub async fn plan_cleanup(backend: State<'_, Backend>, selection: RunSelection) -> Result<Review, Problem> {
    backend.call(move |service| service.plan_cleanup(&selection)).await
}

#[tauri::command]
pub async fn run(
    backend: State<'_, Backend>,
    request: RunRequest,
    events: Channel<RunEvent>,
) -> Result<Operation, Problem> {
    backend.call(move |service| service.run(&request, &report_to(events))).await
}

#[tauri::command]
pub async fn resume(
    backend: State<'_, Backend>,
    operation_id: String,
    events: Channel<RunEvent>,
) -> Result<Operation, Problem> {
    backend.call(move |service| service.resume(Some(&operation_id), &report_to(events))).await
}

#[tauri::command]
pub async fn cancel(backend: State<'_, Backend>, operation_id: String) -> Result<(), Problem> {
    backend
        .call(move |service| {
            service.cancel(&operation_id);
            Ok(())
        })
        .await
}

#[tauri::command]
pub async fn history(backend: State<'_, Backend>, filter: HistoryFilter) -> Result<HistoryPage, Problem> {
    backend.call(move |service| service.history(&filter)).await
}

#[tauri::command]
pub async fn run_detail(backend: State<'_, Backend>, run_id: String) -> Result<RunDetail, Problem> {
    backend.call(move |service| service.run_detail(&run_id)).await
}

#[tauri::command]
pub async fn operation(backend: State<'_, Backend>, operation_id: String) -> Result<Operation, Problem> {
    backend.call(move |service| service.operation(&operation_id)).await
}

/// A web view that has stopped listening must not abort a run: history keeps its result.
fn report_to(events: Channel<RunEvent>) -> impl Fn(RunEvent) + Sync {
    move |event| drop(events.send(event))
}
