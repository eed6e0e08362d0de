//! Keeps the machine from going to sleep by itself. The display may still turn off.

use std::sync::mpsc::{self, Sender};
use std::thread;

/// Dropping it lets the machine sleep again.
pub(crate) struct Awake {
    _release: Sender<()>,
}

impl Awake {
    /// It asks on a thread of its own: no work waits for the answer, and Windows ties the request to a thread.
    pub fn because(reason: &'static str) -> Self {
        let (release, released) = mpsc::channel();
        drop(thread::Builder::new().name("awake".into()).spawn(move || {
            let ask = |sleep: bool| {
                keepawake::Builder::default()
                    .idle(true)
                    .sleep(sleep)
                    .app_name("Lakeshift")
                    .reason(reason)
                    .create()
            };
            // Linux desktops suspend an idle machine unless sleep itself is blocked, which not every user may do.
            match ask(cfg!(target_os = "linux")).or_else(|_| ask(false)) {
                Ok(_held) => released.iter().for_each(drop),
                Err(error) => log::info!("The machine cannot be kept awake: {error}"),
            }
        }));
        Self { _release: release }
    }
}
