//! Where the work runs: threads for files, and a runtime for the libraries that are async.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, mpsc};
use std::thread;

use lakeshift_core::{Monitor, Progress};
use rayon::prelude::*;
use tokio::runtime::{Builder, Runtime};

use crate::{Error, Result};

/// Decoders recurse through a schema before its depth can be checked.
const STACK_BYTES: usize = 64 << 20;

/// Smaller files keep the cores busy by their number.
const READ_AHEAD_BYTES: u64 = 4 << 20;
const ITEMS_AHEAD: usize = 2;

static POOL: LazyLock<Result<rayon::ThreadPool, rayon::ThreadPoolBuildError>> =
    LazyLock::new(|| rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build());

/// How many requests wait for an object store at a time.
pub(crate) const REQUESTS_AT_ONCE: usize = 32;

static WAITING_POOL: LazyLock<Result<rayon::ThreadPool, rayon::ThreadPoolBuildError>> = LazyLock::new(|| {
    rayon::ThreadPoolBuilder::new().num_threads(REQUESTS_AT_ONCE).stack_size(STACK_BYTES).build()
});

static RUNTIME: LazyLock<std::io::Result<Runtime>> =
    LazyLock::new(|| Builder::new_multi_thread().enable_all().build());

pub(crate) fn runtime() -> Result<&'static Runtime> {
    RUNTIME.as_ref().map_err(Error::internal)
}

/// Maps items on every core. The results keep their order, and the first item's error wins.
pub(crate) fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    map_in(POOL.as_ref().map_err(Error::internal)?, items, work)
}

/// The same on more threads than there are cores, for work that waits for the network.
pub(crate) fn waiting_in_parallel<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    map_in(WAITING_POOL.as_ref().map_err(Error::internal)?, items, work)
}

fn map_in<T: Sync, R: Send>(
    pool: &rayon::ThreadPool,
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let first_failure = AtomicU64::new(u64::MAX);
    let attempt = |(index, item): (usize, &T)| {
        let index = index as u64;
        (index < first_failure.load(Ordering::Relaxed)).then(|| {
            work(item).inspect_err(|_| {
                first_failure.fetch_min(index, Ordering::Relaxed);
            })
        })
    };
    let results: Vec<_> = pool.install(|| items.par_iter().enumerate().map(attempt).collect());
    results.into_iter().flatten().collect()
}

/// Reads this many `bytes` on a thread of their own while `consume` uses them, so that one file keeps two cores busy.
pub(crate) fn ahead_if_large<T: Send, R>(
    bytes: u64,
    mut items: impl Iterator<Item = T> + Send,
    consume: impl FnOnce(&mut dyn Iterator<Item = T>) -> Result<R>,
) -> Result<R> {
    if bytes < READ_AHEAD_BYTES {
        return consume(&mut items);
    }
    let (sender, receiver) = mpsc::sync_channel(ITEMS_AHEAD);
    thread::scope(|scope| {
        let make = move || items.map(|item| sender.send(item)).take_while(Result::is_ok).count();
        let maker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, make);
        let maker = maker.map_err(Error::internal)?;
        let result = consume(&mut receiver.into_iter());
        // To the consumer, a panic looks like the end of the items.
        maker.join().map_or_else(|panic| resume_unwind(panic), |_| result)
    })
}

/// Turns a library's panic on malformed input into its message.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        message.unwrap_or("a library stopped without a message").to_owned()
    })
}

/// Counts rows as threads get through them, and stops the threads on request.
pub(crate) struct Meter<'a> {
    monitor: &'a dyn Monitor,
    done: AtomicU64,
    total: u64,
}

impl<'a> Meter<'a> {
    pub fn new(monitor: &'a dyn Monitor, total: u64) -> Self {
        Self { monitor, done: AtomicU64::new(0), total }
    }

    pub fn advance(&self, rows: u64) -> Result<()> {
        let done = self.done.fetch_add(rows, Ordering::Relaxed) + rows;
        self.monitor.progress(Progress { done, total: self.total });
        if self.monitor.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reading_ahead_stops_when_its_consumer_fails() {
        let stopped = ahead_if_large(u64::MAX, 0.., |items| {
            items.nth(5).map_or(Ok(()), |_: u64| Err(Error::Cancelled))
        });
        assert!(matches!(stopped, Err(Error::Cancelled)));
    }

    #[test]
    fn a_panic_while_reading_ahead_is_not_taken_for_the_end() {
        let items = (0..5).inspect(|item| assert!(*item < 3, "damaged"));
        assert_eq!(
            catch_panic(|| ahead_if_large(u64::MAX, items, |items| Ok(items.count()))).unwrap_err(),
            "damaged"
        );
    }
}
