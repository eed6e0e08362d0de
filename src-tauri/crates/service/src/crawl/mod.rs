//! Crawling: definitions in bulk, then the surroundings, then each object's details.
//!
//! It only reads. Everything is stored as it arrives, so a crawl can stop at any moment and go on later.

mod details;
mod estimate;
mod listing;
mod several;
mod surroundings;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use chrono::Utc;
use lakeshift_core::assessment::ObjectSelection;
use lakeshift_core::inventory::{CrawlPhase, CrawlProgress, CrawlRequest, CrawlSummary, Metastore};
use lakeshift_core::{Connection, ErrorCode, Monitor, Problem, Progress, concurrently};
use uuid::Uuid;

use crate::planning::invalid;
use crate::store::{CrawlRecord, Store};
use crate::under_way::Work;
use crate::{Service, locked, logs};

const REQUESTS_AT_ONCE: usize = 6;

pub type Report<'a> = &'a (dyn Fn(CrawlProgress) + Sync);

/// Cancelled by [`Service::cancel_crawl`], or by a problem that ends the crawl.
pub(crate) struct Stop<'a> {
    service: &'a Service,
    key: String,
    flag: Arc<AtomicBool>,
    /// That of the crawl of several workspaces which this one is part of.
    of_several: Option<&'a Stop<'a>>,
}

struct Crawler<'a> {
    store: &'a Store,
    estate: i64,
    metastore: &'a dyn Metastore,
    stop: &'a Stop<'a>,
    report: Report<'a>,
}

impl Service {
    /// A cancelled crawl is no error: its summary says that it is unfinished.
    pub fn crawl(
        &self,
        connection: Option<&str>,
        request: &CrawlRequest,
        report: Report,
    ) -> Result<CrawlSummary, Problem> {
        self.crawl_within(None, connection, request, report)
    }

    fn crawl_within(
        &self,
        of_several: Option<&Stop>,
        connection: Option<&str>,
        request: &CrawlRequest,
        report: Report,
    ) -> Result<CrawlSummary, Problem> {
        let connection = self.connection(connection)?;
        let _working = self.begin(Work::Crawl);
        let CrawlRequest { quick, resume, .. } = request;
        log::info!("Crawl of {} begins (quick: {quick}, resumed: {resume})", connection.name);
        let ended = self.crawl_connection(of_several, &connection, request, report);
        logs::crawl_ended(&connection.name, &ended);
        ended
    }

    fn crawl_connection(
        &self,
        of_several: Option<&Stop>,
        connection: &Connection,
        request: &CrawlRequest,
        report: Report,
    ) -> Result<CrawlSummary, Problem> {
        let name = Some(connection.name.as_str());
        let estate = self.estate_row(connection)?.id;
        let stop = Stop::under_key(self, &Stop::prefix(estate), of_several);
        let metastore = self.metastore(connection, &stop)?;
        let running = self.hold_crawl(estate, &connection.name)?;
        self.store.rename_unused_estate(estate, &connection.name)?;
        let crawler = Crawler { store: &self.store, estate, metastore: &*metastore, stop: &stop, report };
        let last = self.estate_row(connection)?.crawl;
        let ended = self.run_crawl(name, &crawler, request, last);
        if ended.is_ok() {
            self.note_moment(connection, "Crawl", Utc::now());
        }
        drop(running);
        self.summary_after(name, ended)
    }

    /// Reads the grants and sizes of a selection now, whatever its routes.
    pub fn read_details(
        &self,
        connection: Option<&str>,
        selection: &ObjectSelection,
        report: Report,
    ) -> Result<CrawlSummary, Problem> {
        let (estate, known, assessment) = self.with_assessed_estate(connection, |estate| {
            estate.require_crawl()?;
            Ok((estate.row.id, estate.connection.clone(), estate.assessment()))
        })?;
        let _working = self.begin(Work::Crawl);
        let stop = Stop::under_key(self, &Stop::prefix(estate), None);
        let metastore = self.metastore(&known, &stop)?;
        let crawler = Crawler { store: &self.store, estate, metastore: &*metastore, stop: &stop, report };
        let ended = details::of_selection(&crawler, &assessment, selection);
        self.summary_after(connection, ended)
    }

    /// Stops this process's crawl of the connection, and any reading of details.
    pub fn cancel_crawl(&self, connection: Option<&str>) -> Result<(), Problem> {
        self.cancel_all(&Stop::prefix(self.estate_row(&self.connection(connection)?)?.id));
        Ok(())
    }

    fn run_crawl(
        &self,
        connection: Option<&str>,
        crawler: &Crawler,
        request: &CrawlRequest,
        last: Option<CrawlRecord>,
    ) -> Result<(), Problem> {
        let Crawler { store, estate, metastore, .. } = *crawler;
        let mut crawl = match (request.resume, last) {
            (true, Some(last)) if last.finished_at.is_none() => last,
            (true, _) => return Err(invalid("There is no unfinished crawl to resume", "Start a new one.")),
            (false, last) => CrawlRecord {
                number: last.as_ref().map_or(1, |last| last.number + 1),
                schemas: request.schemas.clone(),
                quick: request.quick,
                baselines: last.map(CrawlRecord::into_baselines).unwrap_or_default(),
                started_at: Utc::now(),
                ..CrawlRecord::default()
            },
        };
        if !crawl.is_listed {
            // A workspace out of reach, or a mistyped filter, leaves the last crawl's results as they are.
            let schemas = listing::schemas(crawler, &crawl)?;
            if !request.resume {
                store.begin_crawl(estate, &crawl)?;
            }
            let ended =
                listing::read(crawler, &crawl, &schemas).and_then(|()| surroundings::read(crawler, &crawl));
            crawl.is_listed = ended.is_ok();
            crawl.listing_statements += metastore.statements();
            store.put_crawl(estate, &crawl).and(ended)?;
        }
        let mut ended = Ok(());
        if !crawl.quick && !request.quick {
            let before = metastore.statements();
            self.with_steady_estate(connection, |estate| {
                estate.expect_change();
                estate.refresh_inventory()?;
                Ok(estate.assessment())
            })
            .map(|assessment| ended = details::of_crawl(crawler, &assessment, crawl.number))?;
            crawl.detail_statements += metastore.statements() - before;
        }
        crawl.finished_at = ended.is_ok().then(Utc::now);
        store.put_crawl(estate, &crawl).and(ended)
    }

    fn summary_after(
        &self,
        connection: Option<&str>,
        ended: Result<(), Problem>,
    ) -> Result<CrawlSummary, Problem> {
        match ended {
            Err(problem) if problem.code != ErrorCode::Cancelled => Err(problem),
            _ => {
                let summary = self.with_steady_estate(connection, |estate| {
                    estate.expect_change();
                    estate.refresh_inventory()?;
                    estate.crawl_summary()
                })?;
                summary.ok_or_else(cancelled)
            }
        }
    }
}

impl Crawler<'_> {
    /// Works through a phase. `weight` is how much of its progress an item stands for.
    fn each<T: Sync, R: Send>(
        &self,
        phase: CrawlPhase,
        items: &[T],
        weight: impl Fn(&T) -> usize + Sync,
        work: impl Fn(&T) -> Result<R, Problem> + Sync,
    ) -> Result<Vec<R>, Problem> {
        let (done, total) = (AtomicU64::new(0), items.iter().map(&weight).sum::<usize>() as u64);
        let cause = std::sync::OnceLock::new();
        if total > 0 {
            log::info!("Crawl phase {phase:?}: {total} to read");
            (self.report)(CrawlProgress { phase, done: 0, total });
        }
        let results = concurrently(REQUESTS_AT_ONCE, items, |item| {
            let result = self.go_on().and_then(|()| work(item)).inspect_err(|problem| {
                // The others then end as cancelled, which must not hide this.
                cause.get_or_init(|| problem.clone());
                self.stop.flag.store(true, Ordering::Relaxed);
            })?;
            let weight = weight(item) as u64;
            (self.report)(CrawlProgress {
                phase,
                done: done.fetch_add(weight, Ordering::Relaxed) + weight,
                total,
            });
            Ok(result)
        });
        results.map_err(|problem| cause.into_inner().unwrap_or(problem))
    }

    fn go_on(&self) -> Result<(), Problem> {
        if self.stop.is_cancelled() { Err(cancelled()) } else { Ok(()) }
    }
}

impl<'a> Stop<'a> {
    pub(crate) fn under_key(service: &'a Service, prefix: &str, of_several: Option<&'a Stop<'a>>) -> Self {
        let stop =
            Self { service, key: format!("{prefix}{}", Uuid::new_v4()), flag: Arc::default(), of_several };
        locked(&service.cancel_flags).insert(stop.key.clone(), stop.flag.clone());
        stop
    }

    fn prefix(estate: i64) -> String {
        format!("crawl/{estate}/")
    }
}

impl Monitor for Stop<'_> {
    fn progress(&self, _: Progress) {}

    fn is_cancelled(&self) -> bool {
        self.flag.load(Ordering::Relaxed) || self.of_several.is_some_and(Stop::is_cancelled)
    }
}

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        locked(&self.service.cancel_flags).remove(&self.key);
    }
}

fn cancelled() -> Problem {
    Problem::new(ErrorCode::Cancelled, "The crawl was cancelled", "Crawl again when you are ready.")
}
