use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::Problem;

/// Works on every item, `width` at a time, and gives the results in the items' order.
pub fn concurrently<T: Sync, R: Send>(
    width: usize,
    items: &[T],
    work: impl Fn(&T) -> Result<R, Problem> + Sync,
) -> Result<Vec<R>, Problem> {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        turns.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let ended = thread::scope(|scope| {
        let workers: Vec<_> = (0..width.min(items.len())).map(|_| scope.spawn(take_turns)).collect();
        workers.into_iter().map(|worker| worker.join()).collect::<Vec<_>>()
    });
    let ended = ended
        .into_iter()
        .collect::<Result<Vec<_>, _>>()
        .map_err(|_| Problem::internal("Work on a table stopped unexpectedly"))?;
    let mut results: Vec<_> = ended.into_iter().flatten().collect();
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
