//! Makes items on one thread while another uses them.

use std::panic::resume_unwind;
use std::sync::mpsc;
use std::thread;

use arrow::array::RecordBatch;

use super::spawn;
use crate::Result;

/// Smaller files keep the cores busy by their number.
const READ_AHEAD_BYTES: u64 = 4 << 20;
const ITEMS_AHEAD: usize = 2;
const BUNDLE_BYTES: usize = 4 << 20;
const BUNDLE_BATCHES: usize = 64;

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
        let maker =
            spawn(scope, move || items.map(|item| sender.send(item)).take_while(Result::is_ok).count())?;
        let result = consume(&mut receiver.into_iter());
        // To the consumer, a panic looks like the end of the items.
        maker.join().map_or_else(|panic| resume_unwind(panic), |_| result)
    })
}

/// The same for rows. Batches travel several at a time, so that reading goes on while as many are encoded.
pub(crate) fn rows_ahead_if_large<R>(
    bytes: u64,
    mut batches: impl Iterator<Item = Result<RecordBatch>> + Send,
    consume: impl FnOnce(&mut dyn Iterator<Item = Result<RecordBatch>>) -> Result<R>,
) -> Result<R> {
    let bundles = std::iter::from_fn(move || {
        let (mut bundle, mut room) = (Vec::new(), BUNDLE_BYTES);
        while room > 0
            && bundle.len() < BUNDLE_BATCHES
            && let Some(batch) = batches.next()
        {
            room = batch.as_ref().map_or(0, |batch| room.saturating_sub(batch.get_array_memory_size()));
            bundle.push(batch);
        }
        (!bundle.is_empty()).then_some(bundle)
    });
    ahead_if_large(bytes, bundles.fuse(), |bundles| consume(&mut bundles.flatten()))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arrow::array::Int64Array;

    use super::*;
    use crate::{Error, catch_panic};

    fn batch(rows: usize) -> Result<RecordBatch> {
        Ok(RecordBatch::try_from_iter([("n", Arc::new(Int64Array::from(vec![0; rows])) as _)]).unwrap())
    }

    #[test]
    fn rows_arrive_whole_and_in_order_whatever_their_batches_weigh() {
        let sizes = Vec::from_iter((0..300).map(|index| if index % 100 == 7 { BUNDLE_BYTES } else { index }));
        for bytes in [0, u64::MAX] {
            let arrived = rows_ahead_if_large(bytes, sizes.iter().copied().map(batch), |batches| {
                batches.map(|batch| Ok(batch?.num_rows())).collect::<Result<Vec<_>>>()
            });
            assert_eq!(arrived.unwrap(), sizes);
        }
    }

    #[test]
    fn a_reader_that_keeps_failing_ends_with_its_first_error() {
        let failures = (0..).map(|index: u64| Err(Error::Mismatch(index.to_string())));
        let batches = [batch(1)].into_iter().chain(failures);
        let failed = rows_ahead_if_large(u64::MAX, batches, |batches| batches.collect::<Result<Vec<_>>>());
        assert!(matches!(failed, Err(Error::Mismatch(first)) if first == "0"));
    }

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
