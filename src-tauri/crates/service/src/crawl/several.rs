//! Crawling the workspaces of a scope, a few at a time. Trouble with one stops no other.

use std::sync::atomic::Ordering;

use lakeshift_core::account::{CrawlOutcome, ScopeCrawlEvent, WorkspaceCrawl, WorkspaceScope};
use lakeshift_core::assessment::{Facet, InventoryQuery};
use lakeshift_core::inventory::{CrawlRequest, CrawlState};
use lakeshift_core::{Connection, ErrorCode, Monitor, Problem, concurrently};

use super::Stop;
use crate::planning::invalid;
use crate::store::EstateRow;
use crate::under_way::Work;
use crate::{Service, locked};

pub(super) const WORKSPACES_AT_ONCE: usize = 3;
const CANCEL_KEY: &str = "crawl/several/";

/// A workspace, and what it is to be asked. Nothing, if it has no crawl to resume.
pub(super) type Turn = (Connection, Option<CrawlRequest>);

impl Service {
    /// In order of name. With `resume`, unfinished crawls go on, and a workspace that has none yet is crawled as the
    /// newest one was.
    pub fn crawl_workspaces(
        &self,
        scope: &WorkspaceScope,
        request: &CrawlRequest,
        report: &(dyn Fn(ScopeCrawlEvent) + Sync),
    ) -> Result<Vec<WorkspaceCrawl>, Problem> {
        let turns = self.turns(scope, request)?;
        let _working = self.begin(Work::Crawl);
        let stop = Stop::under_key(self, CANCEL_KEY, None);
        let workspaces = turns.iter().map(|(connection, _)| connection.name.clone()).collect();
        report(ScopeCrawlEvent::Queued { workspaces });
        concurrently(WORKSPACES_AT_ONCE, &turns, |turn| {
            let ended = self.take_turn(turn, &stop, report).unwrap_or_else(|problem| {
                let is_cancelled = problem.code == ErrorCode::Cancelled;
                let outcome = if is_cancelled { CrawlOutcome::Cancelled } else { CrawlOutcome::Failed };
                WorkspaceCrawl { problem: (!is_cancelled).then_some(problem), ..bare(&turn.0, outcome) }
            });
            report(ScopeCrawlEvent::Ended { crawl: Box::new(ended.clone()) });
            Ok(ended)
        })
    }

    /// Stops what [`Self::crawl_workspaces`] has begun in this process, and what it has yet to begin.
    pub fn cancel_workspace_crawls(&self) {
        self.cancel_all(CANCEL_KEY);
    }

    pub(crate) fn cancel_all(&self, prefix: &str) {
        let flags = locked(&self.cancel_flags);
        let ours = flags.iter().filter(|(key, _)| key.starts_with(prefix));
        ours.for_each(|(_, flag)| flag.store(true, Ordering::Relaxed));
    }

    pub(super) fn turns(&self, scope: &WorkspaceScope, request: &CrawlRequest) -> Result<Vec<Turn>, Problem> {
        let workspaces = self.workspaces_in(scope)?;
        if workspaces.is_empty() {
            let next_step = "Add one with `lakeshift connection add`, or `lakeshift account import`.";
            return Err(invalid("There is no workspace", next_step));
        }
        let crawls = workspaces.iter().filter_map(|(_, estate)| estate.crawl.as_ref());
        let newest = crawls.max_by_key(|crawl| crawl.started_at).cloned();
        if request.resume && newest.is_none() {
            return Err(invalid("There is no unfinished crawl to resume", "Start a new one."));
        }
        let newest = newest.unwrap_or_default();
        let turn = |(connection, estate): (Connection, EstateRow)| {
            let asked = match estate.crawl {
                _ if !request.resume => Some(request.clone()),
                Some(crawl) => crawl.finished_at.is_none().then(|| request.clone()),
                None => Some(CrawlRequest {
                    schemas: newest.schemas.clone(),
                    quick: newest.quick || request.quick,
                    resume: false,
                }),
            };
            (connection, asked)
        };
        Ok(workspaces.into_iter().map(turn).collect())
    }

    fn take_turn(
        &self,
        (connection, request): &Turn,
        stop: &Stop,
        report: &(dyn Fn(ScopeCrawlEvent) + Sync),
    ) -> Result<WorkspaceCrawl, Problem> {
        let name = Some(connection.name.as_str());
        let (outcome, summary) = match request {
            None => (CrawlOutcome::AlreadyFinished, self.with_estate(name, |estate| estate.crawl_summary())?),
            Some(_) if stop.is_cancelled() => return Ok(bare(connection, CrawlOutcome::Cancelled)),
            Some(request) => {
                let workspace = || connection.name.clone();
                report(ScopeCrawlEvent::Started { workspace: workspace() });
                let progress =
                    |progress| report(ScopeCrawlEvent::Progress { workspace: workspace(), progress });
                let number =
                    || Ok::<_, Problem>(self.estate_row(connection)?.crawl.map(|crawl| crawl.number));
                let before = number()?;
                let summary = self.crawl_within(Some(stop), name, request, &progress)?;
                // A crawl that is cancelled at once leaves the summary of the one before.
                let is_done =
                    summary.state == CrawlState::Finished && (request.resume || number()? != before);
                (if is_done { CrawlOutcome::Crawled } else { CrawlOutcome::Cancelled }, Some(summary))
            }
        };
        let filters = [(Facet::Blocker, vec!["unreadable".into()])].into();
        let failed =
            self.inventory(name, &InventoryQuery { filters, ..InventoryQuery::default() }, 0, usize::MAX)?;
        // One that the user has skipped is dealt with.
        let unreadable = failed.rows.iter().filter(|row| !row.blockers.is_empty()).count() as u64;
        Ok(WorkspaceCrawl { summary, unreadable, ..bare(connection, outcome) })
    }
}

fn bare(connection: &Connection, outcome: CrawlOutcome) -> WorkspaceCrawl {
    WorkspaceCrawl {
        workspace: connection.name.clone(),
        outcome,
        summary: None,
        unreadable: 0,
        problem: None,
    }
}
