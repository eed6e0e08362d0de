//! The window. Its commands only forward to the service, which holds every rule.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod backend;
mod commands;
mod dialogs;

fn main() -> tauri::Result<()> {
    tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .manage(backend::Backend::default())
        .invoke_handler(tauri::generate_handler![
            commands::connections,
            commands::open_folder,
            commands::forget_connection,
            commands::default_sample_folder,
            commands::create_sample,
            commands::list_tables,
            commands::plan_convert,
            commands::plan_undo,
            commands::plan_cleanup,
            commands::run,
            commands::resume,
            commands::cancel,
            commands::history,
            commands::run_detail,
            commands::operation,
            dialogs::choose_folder,
            dialogs::save_plan,
            dialogs::load_plan,
            dialogs::export_history,
        ])
        .run(tauri::generate_context!())
}
