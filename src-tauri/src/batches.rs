//! Passes events to the window a few times a second.
//!
//! Each message runs a script on the window's thread, and a large crawl or run reports thousands of events a second.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{mem, thread};

use serde::Serialize;
use tauri::ipc::Channel;

const PAUSE: Duration = Duration::from_millis(50);

/// Every event that `work` reports is sent, in order, before this returns.
pub fn in_batches<E: Serialize + Send + Sync, T>(
    channel: &Channel<Vec<E>>,
    work: impl FnOnce(&(dyn Fn(E) + Sync)) -> T,
) -> T {
    let unsent = Mutex::new(Vec::new());
    let held = || unsent.lock().unwrap_or_else(PoisonError::into_inner);
    thread::scope(|scope| {
        let (_working, end) = mpsc::channel::<()>();
        scope.spawn(move || {
            loop {
                let goes_on = end.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout);
                let batch = mem::take(&mut *held());
                if !batch.is_empty() {
                    // A web view that has stopped listening must not abort the work.
                    drop(channel.send(batch));
                }
                if !goes_on {
                    break;
                }
            }
        });
        work(&|event| held().push(event))
    })
}
