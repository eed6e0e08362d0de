//! The window's size and place, which are kept in the home.

use lakeshift_service::default_home;
use tauri::plugin::TauriPlugin;
use tauri::{App, Manager, Wry};
use tauri_plugin_window_state::{Builder, StateFlags};

pub fn remembered() -> TauriPlugin<Wry> {
    let mut plugin =
        Builder::new().with_state_flags(StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED);
    // The plugin joins the name to a folder of its own, which an absolute path replaces.
    if let Some(home) = default_home().ok().and_then(|home| std::path::absolute(home).ok()) {
        plugin = plugin.with_filename(home.join("window.json").to_string_lossy());
    }
    plugin.build()
}

/// It is created hidden, so that it does not jump to its place.
pub fn show(app: &App) -> tauri::Result<()> {
    app.webview_windows().values().try_for_each(|window| window.show())
}
