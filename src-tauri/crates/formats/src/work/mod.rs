//! Where the work runs: threads for files, and a runtime for the libraries that are async.

mod ahead;
mod writers;

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, Scope, ScopedJoinHandle};

pub(crate) use ahead::{ahead_if_large, rows_ahead_if_large};
use lakeshift_core::{Monitor, Progress};
use rayon::prelude::*;
use tokio::runtime::{Builder, Runtime};
pub(crate) use writers::encode_and_store;

use crate::{Error, Result};

/// Decoders recurse through a schema before its depth can be checked.
const STACK_BYTES: usize = 64 << 20;

/// The items are shared out in at least so many portions for each thread, so that none is left to finish alone.
const PORTIONS_PER_THREAD: usize = 256;

static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));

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

pub(crate) fn cores() -> usize {
    *CORES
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
    let portion = items.len().div_ceil(pool.current_num_threads() * PORTIONS_PER_THREAD).max(1);
    let results: Vec<_> =
        pool.install(|| items.par_iter().with_max_len(portion).enumerate().map(attempt).collect());
    results.into_iter().flatten().collect()
}

/// Changes each item, given with its position. It uses every core, unless a pool's other jobs already do.
pub(crate) fn change_in_parallel<T: Send, E: Send>(
    items: &mut [T],
    change: impl Fn(usize, &mut T) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let change = |(position, item)| change(position, item);
    match POOL.as_ref().ok().filter(|_| !is_in_a_pool()) {
        Some(pool) => pool.install(|| items.par_iter_mut().with_max_len(1).enumerate().try_for_each(change)),
        None => items.iter_mut().enumerate().try_for_each(change),
    }
}

/// Does `side` on a thread of its own while `main` runs, so that a core which `main` leaves idle is used.
pub(crate) fn beside<M, S: Send>(
    main: impl FnOnce() -> M,
    side: impl FnOnce() -> S + Send,
) -> Result<(M, S)> {
    // `side` may need the pool, whose every thread could be waiting here.
    if is_in_a_pool() {
        return Ok((main(), side()));
    }
    thread::scope(|scope| {
        let side = spawn(scope, side)?;
        Ok((main(), side.join().unwrap_or_else(|panic| resume_unwind(panic))))
    })
}

fn is_in_a_pool() -> bool {
    rayon::current_thread_index().is_some()
}

fn spawn<'scope, R: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> R + Send + 'scope,
) -> Result<ScopedJoinHandle<'scope, R>> {
    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).map_err(Error::internal)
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
    fn work_beside_a_pools_job_may_use_that_pool() {
        let inner = |item: &usize| beside(|| 1, || in_parallel(&[*item], |item| Ok(*item)))?.1;
        let items = Vec::from_iter(0..4 * cores());
        assert_eq!(in_parallel(&items, inner).unwrap().concat(), items);
    }
}
