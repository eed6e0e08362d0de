//! The window. Its commands only forward to the service, which holds every rule.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

fn main() -> tauri::Result<()> {
    tauri::Builder::default().plugin(tauri_plugin_dialog::init()).run(tauri::generate_context!())
}
