//! Commands for the inspector, table health and the choice of a format. Each only forwards.

use lakeshift_core::account::WorkspaceScope;
use lakeshift_core::inspect::{
    self, AdviceRequest, EngineChoice, FormatAdvice, HealthScan, InspectRequest, Inspection,
    MaintenanceRequest, RowSample, ScanRequest, Term,
};
use lakeshift_core::{Problem, Progress, Review};
use tauri::State;
use tauri::ipc::Channel;

use crate::backend::Backend;
use crate::batches::in_batches;

#[tauri::command]
pub async fn inspect_table(
    backend: State<'_, Backend>,
    request: InspectRequest,
) -> Result<Inspection, Problem> {
    backend.call(move |service| service.inspect(&request)).await
}

#[tauri::command]
pub async fn sample_rows(
    backend: State<'_, Backend>,
    request: InspectRequest,
    limit: u32,
) -> Result<RowSample, Problem> {
    backend.call(move |service| service.sample_rows(&request, limit)).await
}

#[tauri::command]
pub async fn scan_health(
    backend: State<'_, Backend>,
    request: ScanRequest,
    events: Channel<Vec<Progress>>,
) -> Result<HealthScan, Problem> {
    backend.call(move |service| in_batches(&events, |report| service.scan_health(&request, report))).await
}

#[tauri::command]
pub async fn cancel_health_scan(backend: State<'_, Backend>) -> Result<(), Problem> {
    backend
        .call(|service| {
            service.cancel_health_scan();
            Ok(())
        })
        .await
}

#[tauri::command]
pub async fn known_health(backend: State<'_, Backend>, scope: WorkspaceScope) -> Result<HealthScan, Problem> {
    backend.call(move |service| service.known_health(&scope)).await
}

#[tauri::command]
pub async fn plan_maintenance(
    backend: State<'_, Backend>,
    request: MaintenanceRequest,
) -> Result<Review, Problem> {
    backend.call(move |service| service.plan_maintenance(&request)).await
}

#[tauri::command]
pub fn advise_format(request: AdviceRequest) -> Result<FormatAdvice, Problem> {
    inspect::advise(&request)
}

#[tauri::command]
pub fn engine_choices() -> Vec<EngineChoice> {
    inspect::engine_choices()
}

#[tauri::command]
pub fn glossary() -> Vec<Term> {
    inspect::glossary()
}
