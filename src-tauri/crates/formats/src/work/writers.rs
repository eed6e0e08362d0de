//! Keeps the cores encoding while finished files wait for the disk or the network.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;

use super::{cores, spawn};
use crate::Result;

/// For all tables together. A file that is encoded holds a row group in memory, and one that is uploaded some parts.
static SHARED: Stages = Stages { encoding: Seats::new(), storing: Seats::new() };

struct Stages {
    encoding: Seats,
    storing: Seats,
}

/// One for each core.
struct Seats {
    taken: Mutex<usize>,
    freed: Condvar,
}

struct Seat<'a>(&'a Seats);

impl Seats {
    const fn new() -> Self {
        Self { taken: Mutex::new(0), freed: Condvar::new() }
    }

    fn take(&self) -> Seat<'_> {
        let taken = self.taken.lock().unwrap_or_else(PoisonError::into_inner);
        *self.freed.wait_while(taken, |taken| *taken >= cores()).unwrap_or_else(PoisonError::into_inner) += 1;
        Seat(self)
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        *self.0.taken.lock().unwrap_or_else(PoisonError::into_inner) -= 1;
        self.0.freed.notify_one();
    }
}

/// Encodes as many items at once as there are cores, and stores each while the next is encoded.
///
/// The results keep their order, and the first item's error wins. It must not be called from a pool.
pub(crate) fn encode_and_store<T: Sync, E, R: Send>(
    items: &[T],
    encode: impl Fn(&T) -> Result<E> + Sync,
    store: impl Fn(E) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    pass_through(&SHARED, items, encode, store)
}

fn pass_through<T: Sync, E, R: Send>(
    stages: &Stages,
    items: &[T],
    encode: impl Fn(&T) -> Result<E> + Sync,
    store: impl Fn(E) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let (next, first_failure) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
    let one = || {
        let index = next.fetch_add(1, Ordering::Relaxed);
        let (item, seat) = (items.get(index)?, stages.encoding.take());
        let note_failure = |_: &_| _ = first_failure.fetch_min(index, Ordering::Relaxed);
        let is_wanted = index < first_failure.load(Ordering::Relaxed);
        let encoded = is_wanted.then(|| encode(item).inspect_err(note_failure))?;
        let _storing = stages.storing.take();
        drop(seat);
        Some((index, encoded.and_then(&store).inspect_err(note_failure)))
    };
    // These are no pool's threads: one that waited for its columns there would begin another file meanwhile.
    let mut results: Vec<_> = thread::scope(|scope| {
        let start = |_| spawn(scope, || Vec::from_iter(std::iter::from_fn(one)));
        let writers = (0..items.len().min(2 * cores())).map(start).collect::<Result<Vec<_>>>()?;
        let ended =
            writers.into_iter().map(|writer| writer.join().unwrap_or_else(|panic| resume_unwind(panic)));
        Ok::<_, crate::Error>(ended.flatten().collect())
    })?;
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;
    use crate::{Error, catch_panic};

    #[test]
    fn results_keep_their_order_and_the_first_error_wins() {
        let items = Vec::from_iter(0..100);
        assert_eq!(encode_and_store(&items, |item| Ok(*item), Ok).unwrap(), items);

        let store = |item: i32| if item < 40 { Ok(()) } else { Err(Error::Mismatch(item.to_string())) };
        let failed = encode_and_store(&items, |item| Ok(*item), store);
        assert!(matches!(failed, Err(Error::Mismatch(first)) if first == "40"));
    }

    #[test]
    fn items_that_are_being_stored_hold_up_no_encoding() {
        let (encoded, heard) = mpsc::channel();
        let heard = Mutex::new(heard);
        let encode = |item: &usize| {
            (0..cores()).filter(|_| *item == cores()).for_each(|_| encoded.send(()).unwrap());
            Ok(*item)
        };
        let wait_for_the_last = || heard.lock().unwrap().recv_timeout(Duration::from_secs(60)).is_ok();
        let stages = Stages { encoding: Seats::new(), storing: Seats::new() };
        let stored = pass_through(&stages, &Vec::from_iter(0..=cores()), encode, |item| {
            Ok(item == cores() || wait_for_the_last())
        });
        assert_eq!(stored.unwrap(), vec![true; cores() + 1]);
    }

    #[test]
    fn several_tables_together_store_no_more_files_at_once_than_there_are_cores() {
        let (storing, most) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let store = |()| {
            most.fetch_max(storing.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
            thread::sleep(Duration::from_millis(5));
            Ok(storing.fetch_sub(1, Ordering::SeqCst))
        };
        let table = || encode_and_store(&vec![(); 4 * cores()], |()| Ok(()), store).unwrap();
        thread::scope(|scope| drop([scope.spawn(table), scope.spawn(table)]));
        assert!((1..=cores()).contains(&most.into_inner()));
    }

    #[test]
    fn a_panic_is_passed_on_and_frees_its_seat() {
        let items = vec![(); 2 * cores()];
        let panicked = catch_panic(|| encode_and_store(&items, |()| -> Result<()> { panic!("damaged") }, Ok));
        assert_eq!(panicked.unwrap_err(), "damaged");
        assert_eq!(encode_and_store(&items, |()| Ok(()), Ok).unwrap(), items);
    }
}
