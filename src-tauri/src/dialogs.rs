//! Commands that ask for a path in a native dialog, and give `None` if it is dismissed.
//!
//! The dialogs open from here, so the web view needs no dialog or file permission.

use std::path::PathBuf;

use lakeshift_core::account::WorkspaceScope;
use lakeshift_core::assessment::ObjectSelection;
use lakeshift_core::dashboard::{ObjectFilter, ReportFormat};
use lakeshift_core::mapping::{ImportPreview, Layout, MappingExport};
use lakeshift_core::shared::SharedQuery;
use lakeshift_core::upgrade::{AccessList, UpgradeSettings};
use lakeshift_core::{ExportFormat, HistoryFilter, Problem, Review};
use lakeshift_service::{Version, logs};
use tauri::{Manager, State, Window, Wry};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder, FilePath};

use crate::backend::{Backend, blocking};

#[tauri::command]
pub async fn choose_folder(window: Window) -> Result<Option<PathBuf>, Problem> {
    let mut dialog = dialog(&window, "Choose a folder");
    // GTK would start in Recent, where it accepts no typed path.
    if let Ok(home) = window.path().home_dir() {
        dialog = dialog.set_directory(home);
    }
    blocking(move || with_path(dialog.blocking_pick_folder(), Ok)).await
}

#[tauri::command]
pub async fn save_plan(
    window: Window,
    backend: State<'_, Backend>,
    digest: String,
) -> Result<Option<PathBuf>, Problem> {
    let dialog = plan_dialog(&window, "Save the plan").set_file_name("lakeshift-plan.json");
    backend
        .call(move |service| {
            with_path(dialog.blocking_save_file(), |path| service.save_plan(&digest, &path).map(|()| path))
        })
        .await
}

#[tauri::command]
pub async fn save_sql(
    window: Window,
    backend: State<'_, Backend>,
    digest: String,
) -> Result<Option<PathBuf>, Problem> {
    let dialog = dialog(&window, "Export the statements")
        .add_filter("SQL", &["sql"])
        .set_file_name("lakeshift-plan.sql");
    backend
        .call(move |service| {
            with_path(dialog.blocking_save_file(), |path| service.save_sql(&digest, &path).map(|()| path))
        })
        .await
}

#[tauri::command]
pub async fn load_plan(window: Window, backend: State<'_, Backend>) -> Result<Option<Review>, Problem> {
    let dialog = plan_dialog(&window, "Open a saved plan");
    backend.call(move |service| with_path(dialog.blocking_pick_file(), |path| service.load_plan(&path))).await
}

#[tauri::command]
pub async fn export_history(
    window: Window,
    backend: State<'_, Backend>,
    filter: HistoryFilter,
    format: ExportFormat,
) -> Result<Option<u64>, Problem> {
    let dialog = export_dialog(&window, "history", format);
    backend
        .call(move |service| {
            with_path(dialog.blocking_save_file(), |path| service.export_history(&filter, format, &path))
        })
        .await
}

#[tauri::command]
pub async fn export_inventory(
    window: Window,
    backend: State<'_, Backend>,
    connection: String,
    selection: ObjectSelection,
    format: ExportFormat,
) -> Result<Option<u64>, Problem> {
    let dialog = export_dialog(&window, "inventory", format);
    backend
        .call(move |service| {
            with_path(dialog.blocking_save_file(), |path| {
                service.export_inventory(Some(&connection), &selection, format, &path)
            })
        })
        .await
}

#[tauri::command]
pub async fn export_shared(
    window: Window,
    backend: State<'_, Backend>,
    query: SharedQuery,
    format: ExportFormat,
) -> Result<Option<u64>, Problem> {
    let dialog = export_dialog(&window, "exceptions", format);
    backend
        .call(move |service| {
            with_path(dialog.blocking_save_file(), |path| service.export_shared(&query, format, &path))
        })
        .await
}

#[tauri::command]
pub async fn export_report(
    window: Window,
    backend: State<'_, Backend>,
    scope: WorkspaceScope,
    filter: ObjectFilter,
    format: ReportFormat,
) -> Result<Option<u64>, Problem> {
    let dialog = save_dialog(&window, "report", format.extension());
    backend
        .call(move |service| {
            with_path(dialog.blocking_save_file(), |path| {
                service.export_report(&scope, &filter, format, &path)
            })
        })
        .await
}

#[tauri::command]
pub async fn export_terraform(
    window: Window,
    backend: State<'_, Backend>,
    connection: String,
) -> Result<Option<PathBuf>, Problem> {
    let dialog = dialog(&window, "Export Terraform")
        .add_filter("Terraform", &["tf"])
        .set_file_name("external_locations.tf");
    backend
        .call(move |service| {
            with_path(dialog.blocking_save_file(), |path| {
                service.export_terraform(Some(&connection), &path).map(|()| path)
            })
        })
        .await
}

#[tauri::command]
pub async fn import_mounts(
    window: Window,
    backend: State<'_, Backend>,
    connection: String,
) -> Result<Option<u64>, Problem> {
    let dialog = dialog(&window, "Import mounts");
    backend
        .call(move |service| {
            with_path(dialog.blocking_pick_file(), |path| {
                service.import_mounts(Some(&connection), &path, false)
            })
        })
        .await
}

#[tauri::command]
pub async fn import_access_list(
    window: Window,
    backend: State<'_, Backend>,
    connection: String,
    list: AccessList,
) -> Result<Option<UpgradeSettings>, Problem> {
    let title = match list {
        AccessList::Groups => "Import groups",
        AccessList::StorageAccess => "Import storage access",
    };
    let dialog = dialog(&window, title);
    backend
        .call(move |service| {
            with_path(dialog.blocking_pick_file(), |path| {
                service.import_access_list(Some(&connection), list, &path)
            })
        })
        .await
}

#[tauri::command]
pub async fn preview_mapping_file(
    window: Window,
    backend: State<'_, Backend>,
    connection: String,
) -> Result<Option<ImportPreview>, Problem> {
    let dialog = dialog(&window, "Import a mapping")
        .add_filter("CSV or Excel", &["csv", "CSV", "tsv", "txt", "xlsx", "XLSX"]);
    backend
        .call(move |service| {
            with_path(dialog.blocking_pick_file(), |path| {
                service.preview_mapping_file(Some(&connection), &path, Version::Draft)
            })
        })
        .await
}

#[tauri::command]
pub async fn export_mapping(
    window: Window,
    backend: State<'_, Backend>,
    connection: String,
    layout: Layout,
) -> Result<Option<MappingExport>, Problem> {
    let name = if layout == Layout::Tables { "mapping.csv" } else { "schema-mapping.csv" };
    let dialog = dialog(&window, "Export the mapping").add_filter("CSV", &["csv"]).set_file_name(name);
    backend
        .call(move |service| {
            with_path(dialog.blocking_save_file(), |path| {
                service.export_mapping(Some(&connection), layout, Version::Draft, &path)
            })
        })
        .await
}

#[tauri::command]
pub async fn export_log(window: Window) -> Result<Option<PathBuf>, Problem> {
    let dialog = save_dialog(&window, "log", "txt");
    blocking(move || with_path(dialog.blocking_save_file(), |path| logs::export(&path).map(|()| path))).await
}

fn export_dialog(window: &Window, subject: &str, format: ExportFormat) -> FileDialogBuilder<Wry> {
    let extension = match format {
        ExportFormat::Csv => "csv",
        ExportFormat::Json => "json",
    };
    save_dialog(window, subject, extension)
}

fn save_dialog(window: &Window, subject: &str, extension: &str) -> FileDialogBuilder<Wry> {
    dialog(window, &format!("Export {subject}"))
        .add_filter(extension.to_uppercase(), &[extension])
        .set_file_name(format!("lakeshift-{subject}.{extension}"))
}

fn dialog(window: &Window, title: &str) -> FileDialogBuilder<Wry> {
    window.dialog().file().set_parent(window).set_title(title)
}

fn plan_dialog(window: &Window, title: &str) -> FileDialogBuilder<Wry> {
    dialog(window, title).add_filter("Lakeshift plan", &["json"])
}

fn with_path<T>(
    choice: Option<FilePath>,
    work: impl FnOnce(PathBuf) -> Result<T, Problem>,
) -> Result<Option<T>, Problem> {
    choice
        .map(|file| work(file.into_path().map_err(|error| Problem::internal(error.to_string()))?))
        .transpose()
}
