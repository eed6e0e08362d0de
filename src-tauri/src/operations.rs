//! Commands that plan, run and recall operations. Each forwards to the service.

use chrono::{DateTime, Utc};
use lakeshift_core::{
    ConvertRequest, HistoryFilter, HistoryPage, HistorySync, Operation, Problem, RegisterRequest, Review,
    RunDetail, RunEvent, RunRequest, RunSelection,
};
use tauri::State;
use tauri::ipc::Channel;

use crate::backend::Backend;
use crate::batches::in_batches;

#[tauri::command]
pub async fn plan_convert(backend: State<'_, Backend>, request: ConvertRequest) -> Result<Review, Problem> {
    backend.call(move |service| service.plan_convert(&request)).await
}

#[tauri::command]
pub async fn plan_register(backend: State<'_, Backend>, request: RegisterRequest) -> Result<Review, Problem> {
    backend.call(move |service| service.plan_register(&request)).await
}

#[tauri::command]
pub async fn plan_undo(
    backend: State<'_, Backend>,
    selection: RunSelection,
    delete_managed: bool,
) -> Result<Review, Problem> {
    backend.call(move |service| service.plan_undo_deleting(&selection, delete_managed)).await
}

#[tauri::command]
pub async fn plan_cleanup(backend: State<'_, Backend>, selection: RunSelection) -> Result<Review, Problem> {
    backend.call(move |service| service.plan_cleanup(&selection)).await
}

#[tauri::command]
pub async fn plan_retry(backend: State<'_, Backend>, selection: RunSelection) -> Result<Review, Problem> {
    backend.call(move |service| service.plan_retry(&selection)).await
}

#[tauri::command]
pub async fn plan_sql(backend: State<'_, Backend>, digest: String) -> Result<String, Problem> {
    backend.call(move |service| service.plan_sql(&digest)).await
}

#[tauri::command]
pub async fn run(
    backend: State<'_, Backend>,
    request: RunRequest,
    stop_at: Option<DateTime<Utc>>,
    events: Channel<Vec<RunEvent>>,
) -> Result<Operation, Problem> {
    backend
        .call(move |service| in_batches(&events, |report| service.run_until(&request, stop_at, report)))
        .await
}

#[tauri::command]
pub async fn resume(
    backend: State<'_, Backend>,
    operation_id: String,
    stop_at: Option<DateTime<Utc>>,
    events: Channel<Vec<RunEvent>>,
) -> Result<Operation, Problem> {
    backend
        .call(move |service| {
            in_batches(&events, |report| service.resume_until(Some(&operation_id), stop_at, report))
        })
        .await
}

#[tauri::command]
pub fn stop_time(text: &str) -> Result<DateTime<Utc>, Problem> {
    lakeshift_service::stop_time(text)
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
pub async fn sync_history(backend: State<'_, Backend>, may_start: bool) -> Result<HistorySync, Problem> {
    backend.call(move |service| service.sync_history(may_start)).await
}

#[tauri::command]
pub async fn run_detail(backend: State<'_, Backend>, run_id: String) -> Result<RunDetail, Problem> {
    backend.call(move |service| service.run_detail(&run_id)).await
}

#[tauri::command]
pub async fn operation(backend: State<'_, Backend>, operation_id: String) -> Result<Operation, Problem> {
    backend.call(move |service| service.operation(&operation_id)).await
}
