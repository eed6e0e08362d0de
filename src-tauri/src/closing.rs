//! Closing the window or quitting. During a run or a crawl, the interface asks first.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use lakeshift_core::{Problem, UnderWay};
use lakeshift_service::logs;
use tauri::menu::{Menu, MenuEvent, MenuItem};
use tauri::{AppHandle, Emitter, Manager, State, Window, WindowEvent, Wry};

use crate::backend::Backend;

const CLOSE_REQUESTED: &str = "close-requested";
const QUIT: &str = "quit";
/// An interface that has not reacted by then is hung, and must not hold the window open against a second try.
const PATIENCE: Duration = Duration::from_secs(5);

/// When the interface was told to ask, until it shows that it has heard.
#[derive(Default)]
pub struct Unheard(Mutex<Option<Instant>>);

impl Unheard {
    fn since(&self) -> MutexGuard<'_, Option<Instant>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn on_window_event(window: &Window, event: &WindowEvent) {
    if let WindowEvent::CloseRequested { api, .. } = event
        && ask_first(window.app_handle())
    {
        api.prevent_close();
    }
}

/// macOS's usual menu, but for its Quit, which would end the process without telling it.
pub fn menu(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let menu = Menu::default(app)?;
    if let Some(first) = menu.items()?.first().and_then(|item| item.as_submenu()) {
        first.remove_at(first.items()?.len().saturating_sub(1))?;
        first.append(&MenuItem::with_id(app, QUIT, "Quit Lakeshift", true, Some("CmdOrCtrl+Q"))?)?;
    }
    Ok(menu)
}

pub fn on_menu_event(app: &AppHandle, event: MenuEvent) {
    if event.id() == QUIT && !ask_first(app) {
        app.exit(0);
    }
}

/// Returns whether the question is now with the person.
fn ask_first(app: &AppHandle) -> bool {
    let Some(work) = app.state::<Backend>().under_way() else { return false };
    if app.state::<Unheard>().since().get_or_insert_with(Instant::now).elapsed() > PATIENCE {
        logs::note("Closing with work under way: the interface does not answer");
        return false;
    }
    for window in app.webview_windows().values() {
        drop(window.unminimize().and_then(|()| window.set_focus()));
    }
    app.emit(CLOSE_REQUESTED, work).is_ok()
}

#[tauri::command]
pub fn under_way(backend: State<'_, Backend>, unheard: State<'_, Unheard>) -> Option<UnderWay> {
    *unheard.since() = None;
    backend.under_way()
}

#[tauri::command]
pub async fn stop_everything(backend: State<'_, Backend>) -> Result<(), Problem> {
    backend
        .call(|service| {
            service.stop_everything();
            Ok(())
        })
        .await
}

#[tauri::command]
pub fn quit(app: AppHandle, backend: State<'_, Backend>) {
    if backend.under_way().is_some() {
        logs::note("Closing with work under way, as asked");
    }
    app.exit(0);
}
