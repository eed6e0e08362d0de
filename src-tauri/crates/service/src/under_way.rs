//! The runs and crawls of this process. They keep the machine awake, and a window asks before it cuts them short.

use std::thread;
use std::time::Duration;

use lakeshift_core::UnderWay;

use crate::awake::Awake;
use crate::{Service, locked};

const STOP_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Work {
    Run,
    Crawl,
}

/// Counts as under way until it is dropped.
pub(crate) struct Working<'a> {
    service: &'a Service,
    work: Work,
    _awake: Awake,
}

impl Service {
    /// Nothing, if this process can end without cutting work short.
    pub fn under_way(&self) -> Option<UnderWay> {
        let works = locked(&self.works);
        (!works.is_empty())
            .then(|| UnderWay { run: works.contains(&Work::Run), crawl: works.contains(&Work::Crawl) })
    }

    /// Cancels every run and crawl, and returns once they have ended.
    pub fn stop_everything(&self) {
        log::info!("Stopping all that is under way");
        // Again and again, since work that has only just begun has no flag to set yet.
        while self.under_way().is_some() {
            self.cancel_all("");
            thread::sleep(STOP_INTERVAL);
        }
    }

    pub(crate) fn begin(&self, work: Work) -> Working<'_> {
        locked(&self.works).push(work);
        let reason = match work {
            Work::Run => "A run is under way",
            Work::Crawl => "A crawl is under way",
        };
        Working { service: self, work, _awake: Awake::because(reason) }
    }
}

impl Drop for Working<'_> {
    fn drop(&mut self) {
        let mut works = locked(&self.service.works);
        if let Some(position) = works.iter().position(|work| *work == self.work) {
            works.swap_remove(position);
        }
    }
}
