//! The mapping editor's commands. Each forwards to the service.

use lakeshift_core::Problem;
use lakeshift_core::mapping::{
    CellProblem, CellRange, EditOutcome, Editor, ImportPreview, MappingDefaults, MappingDiff, MappingEdit,
    MappingProblem, MappingQuery, MappingRow, MappingView, Replace, UploadOutcome, UploadRequest,
};
use lakeshift_service::Version;
use tauri::State;

use crate::backend::Backend;

#[tauri::command]
pub async fn open_mapping(
    backend: State<'_, Backend>,
    connection: String,
    query: MappingQuery,
) -> Result<MappingView, Problem> {
    backend.call(move |service| service.open_mapping(Some(&connection), &query)).await
}

#[tauri::command]
pub async fn mapping_status(
    backend: State<'_, Backend>,
    connection: String,
    view: u32,
) -> Result<EditOutcome, Problem> {
    backend.call(move |service| service.mapping_status(Some(&connection), view)).await
}

#[tauri::command]
pub async fn find_mapping_row(
    backend: State<'_, Backend>,
    connection: String,
    view: u32,
    source: String,
) -> Result<Option<usize>, Problem> {
    read(&backend, connection, view, move |editor| editor.find_row(&source)).await
}

#[tauri::command]
pub async fn mapping_rows(
    backend: State<'_, Backend>,
    connection: String,
    view: u32,
    offset: usize,
    limit: usize,
) -> Result<Vec<MappingRow>, Problem> {
    read(&backend, connection, view, move |editor| editor.rows(offset, limit)).await
}

#[tauri::command]
pub async fn mapping_problems(
    backend: State<'_, Backend>,
    connection: String,
    view: u32,
    offset: usize,
    limit: usize,
) -> Result<Vec<MappingProblem>, Problem> {
    read(&backend, connection, view, move |editor| editor.problems(offset, limit)).await
}

#[tauri::command]
pub async fn next_mapping_problem(
    backend: State<'_, Backend>,
    connection: String,
    view: u32,
    row: usize,
    column: usize,
) -> Result<Option<MappingProblem>, Problem> {
    read(&backend, connection, view, move |editor| editor.next_problem(row, column)).await
}

#[tauri::command]
pub async fn edit_mapping(
    backend: State<'_, Backend>,
    connection: String,
    view: u32,
    edit: MappingEdit,
) -> Result<EditOutcome, Problem> {
    backend.call(move |service| service.edit_mapping(Some(&connection), view, &edit)).await
}

#[tauri::command]
pub async fn check_mapping_cell(
    backend: State<'_, Backend>,
    connection: String,
    view: u32,
    row: usize,
    column: usize,
    text: String,
) -> Result<Option<CellProblem>, Problem> {
    read(&backend, connection, view, move |editor| editor.check_cell(row, column, &text)).await
}

#[tauri::command]
pub async fn complete_mapping_cell(
    backend: State<'_, Backend>,
    connection: String,
    view: u32,
    row: usize,
    column: usize,
    text: String,
) -> Result<Vec<String>, Problem> {
    read(&backend, connection, view, move |editor| editor.complete(row, column, &text)).await
}

#[tauri::command]
pub async fn copy_mapping_cells(
    backend: State<'_, Backend>,
    connection: String,
    view: u32,
    range: CellRange,
) -> Result<String, Problem> {
    read(&backend, connection, view, move |editor| editor.copy(range)).await
}

#[tauri::command]
pub async fn preview_mapping_replace(
    backend: State<'_, Backend>,
    connection: String,
    view: u32,
    replace: Replace,
) -> Result<MappingDiff, Problem> {
    read(&backend, connection, view, move |editor| editor.preview_replace(&replace)).await?
}

#[tauri::command]
pub async fn preview_mapping_defaults(
    backend: State<'_, Backend>,
    connection: String,
    defaults: MappingDefaults,
) -> Result<String, Problem> {
    backend.call(move |service| service.preview_mapping_defaults(Some(&connection), &defaults)).await
}

#[tauri::command]
pub async fn preview_mapping_download(
    backend: State<'_, Backend>,
    connection: String,
) -> Result<ImportPreview, Problem> {
    backend.call(move |service| service.preview_mapping_download(Some(&connection), Version::Draft)).await
}

#[tauri::command]
pub async fn upload_mapping(
    backend: State<'_, Backend>,
    connection: String,
    request: UploadRequest,
) -> Result<UploadOutcome, Problem> {
    backend.call(move |service| service.upload_mapping(Some(&connection), &request)).await
}

async fn read<T: Send + 'static>(
    backend: &Backend,
    connection: String,
    view: u32,
    read: impl FnOnce(&mut Editor) -> T + Send + 'static,
) -> Result<T, Problem> {
    backend.call(move |service| service.read_mapping_view(Some(&connection), view, read)).await
}
