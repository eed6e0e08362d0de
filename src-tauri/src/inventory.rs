//! Commands for crawling, the inventory and external locations. Each forwards to the service.

use lakeshift_core::Problem;
use lakeshift_core::assessment::{
    InventoryPage, InventoryQuery, ObjectDetail, ObjectSelection, SkipOutcome, SkipRequest,
};
use lakeshift_core::inventory::{CrawlProgress, CrawlRequest, CrawlSummary};
use lakeshift_core::storage::LocationReport;
use tauri::State;
use tauri::ipc::Channel;

use crate::backend::Backend;
use crate::batches::in_batches;

#[tauri::command]
pub async fn crawl(
    backend: State<'_, Backend>,
    connection: String,
    request: CrawlRequest,
    events: Channel<Vec<CrawlProgress>>,
) -> Result<CrawlSummary, Problem> {
    backend
        .call(move |service| in_batches(&events, |report| service.crawl(Some(&connection), &request, report)))
        .await
}

#[tauri::command]
pub async fn read_details(
    backend: State<'_, Backend>,
    connection: String,
    selection: ObjectSelection,
    events: Channel<Vec<CrawlProgress>>,
) -> Result<CrawlSummary, Problem> {
    backend
        .call(move |service| {
            in_batches(&events, |report| service.read_details(Some(&connection), &selection, report))
        })
        .await
}

#[tauri::command]
pub async fn cancel_crawl(backend: State<'_, Backend>, connection: String) -> Result<(), Problem> {
    backend.call(move |service| service.cancel_crawl(Some(&connection))).await
}

#[tauri::command]
pub async fn inventory(
    backend: State<'_, Backend>,
    connection: String,
    query: InventoryQuery,
    offset: usize,
    limit: usize,
    as_last_read: bool,
) -> Result<InventoryPage, Problem> {
    backend
        .call(move |service| match as_last_read {
            true => service.inventory_as_last_read(&connection, &query, offset, limit),
            false => service.inventory(Some(&connection), &query, offset, limit),
        })
        .await
}

#[tauri::command]
pub async fn object_detail(
    backend: State<'_, Backend>,
    connection: String,
    id: String,
) -> Result<ObjectDetail, Problem> {
    backend.call(move |service| service.object_detail(Some(&connection), &id)).await
}

#[tauri::command]
pub async fn skip(
    backend: State<'_, Backend>,
    connection: String,
    request: SkipRequest,
) -> Result<SkipOutcome, Problem> {
    backend.call(move |service| service.skip(Some(&connection), &request)).await
}

#[tauri::command]
pub async fn locations(backend: State<'_, Backend>, connection: String) -> Result<LocationReport, Problem> {
    backend.call(move |service| service.locations(Some(&connection))).await
}

#[tauri::command]
pub async fn terraform(backend: State<'_, Backend>, connection: String) -> Result<String, Problem> {
    backend.call(move |service| service.terraform(Some(&connection))).await
}

#[tauri::command]
pub async fn paste_mounts(
    backend: State<'_, Backend>,
    connection: String,
    text: String,
) -> Result<u64, Problem> {
    backend.call(move |service| service.add_mounts(Some(&connection), text.as_bytes(), false)).await
}

#[tauri::command]
pub async fn forget_imported_mounts(backend: State<'_, Backend>, connection: String) -> Result<(), Problem> {
    backend.call(move |service| service.forget_imported_mounts(Some(&connection))).await
}
