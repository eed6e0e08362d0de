//! The dashboard of a workspace, a group or the account. It needs no network.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use lakeshift_core::account::WorkspaceScope;
use lakeshift_core::dashboard::{
    self, Census, ConversionKind, ConversionRow, Dashboard, Moment, ObjectFilter, Part, RowPage, Snapshot,
};
use lakeshift_core::{Backup, Connection, HistoryFilter, Operation, Outcome, Problem, Run};
use lakeshift_embedded::LocalCatalog;

use crate::Service;
use crate::engines::site_of;
use crate::shared::Freshness;
use crate::store::EstateRow;

impl Service {
    pub fn dashboard(&self, scope: &WorkspaceScope) -> Result<Dashboard, Problem> {
        self.notice_interruptions()?;
        let (workspaces, standing) = (self.workspaces_in(scope)?, self.standing_conversions()?);
        let only = workspaces
            .first()
            .map(|(connection, _)| connection)
            .filter(|_| matches!(scope, WorkspaceScope::Workspace { .. }));
        let sharing = self.sharing(only, Freshness::Paced)?;
        let mut parts = Vec::new();
        for (connection, estate) in &workspaces {
            let (is_running, is_interrupted) = self.store.activity(&site_of(connection, None).workspace())?;
            let crawl = self.with_steady_estate(Some(&connection.name), |estate| estate.crawl_summary())?;
            parts.push(Part {
                connection: connection.name.clone(),
                group: estate.group.clone(),
                has_catalog: crate::groups::is_workspace(connection, estate),
                crawl: crawl.map(|crawl| (crawl.state, crawl.finished_at.unwrap_or(crawl.started_at))),
                census: self.census(connection)?,
                moments: self.store.moments(estate.id)?,
                conversions: self
                    .conversions_in(connection, &standing)?
                    .into_iter()
                    .map(|row| row.kind)
                    .collect(),
                is_running,
                is_interrupted,
            });
        }
        let title = match (scope, only) {
            (_, Some(connection)) => connection.name.clone(),
            (WorkspaceScope::Group { name }, _) => {
                parts.iter().find_map(|part| part.group.clone()).unwrap_or(name.clone())
            }
            _ => "All workspaces".into(),
        };
        let shared = sharing.count(&Vec::from_iter(parts.iter().map(|part| part.connection.as_str())));
        let figures = dashboard::summarise(title, &parts, shared, Utc::now())
            .with_health(self.known_health(scope)?.tally);
        if !figures.is_live {
            // They are only a cache, so a full disk must not keep them from being shown.
            drop(self.keep(&key_of(scope, &workspaces), &figures));
        }
        Ok(figures)
    }

    /// What [`Self::dashboard`] last gave at rest, in any process. It reads no inventory, so it is quick at any size.
    pub fn last_dashboard(&self, scope: &WorkspaceScope) -> Result<Option<Dashboard>, Problem> {
        self.store.dashboard(&key_of(scope, &self.workspaces_in(scope)?))
    }

    fn keep(&self, key: &str, figures: &Dashboard) -> Result<(), Problem> {
        let is_same = |last: Dashboard| {
            last.timeline.len() == figures.timeline.len()
                && Dashboard { made_at: figures.made_at, timeline: figures.timeline.clone(), ..last }
                    == *figures
        };
        if self.store.dashboard(key)?.is_some_and(is_same) {
            Ok(())
        } else {
            self.store.put_dashboard(key, figures)
        }
    }

    pub fn dashboard_rows(
        &self,
        scope: &WorkspaceScope,
        filter: &ObjectFilter,
        offset: usize,
        limit: usize,
    ) -> Result<RowPage, Problem> {
        let workspaces = self.workspaces_in(scope)?;
        let only = workspaces
            .first()
            .map(|(connection, _)| connection)
            .filter(|_| matches!(scope, WorkspaceScope::Workspace { .. }));
        self.sharing(only, Freshness::Paced)?;
        let mut newest = None;
        for (_, estate) in workspaces.iter().filter(|_| filter.at.is_some()) {
            newest = newest.max(self.store.moments(estate.id)?.last().map(|moment| moment.at));
        }
        // Whatever comes after the last moment is the present.
        let past = filter.at.filter(|at| Some(*at) <= newest);
        let censuses = workspaces
            .iter()
            .map(|(connection, _)| self.census(connection))
            .collect::<Result<Vec<_>, _>>()?;
        let parts = workspaces.iter().zip(&censuses).map(|((connection, estate), census)| {
            Ok((
                connection.name.as_str(),
                &**census,
                past.map(|at| self.store.snapshot(estate.id, at)).transpose()?,
            ))
        });
        Ok(dashboard::rows(&parts.collect::<Result<Vec<_>, Problem>>()?, filter, offset, limit))
    }

    /// Those that stand, newest first within each workspace.
    pub fn dashboard_conversions(
        &self,
        scope: &WorkspaceScope,
        kind: Option<ConversionKind>,
    ) -> Result<Vec<ConversionRow>, Problem> {
        let (standing, mut rows) = (self.standing_conversions()?, Vec::new());
        for (connection, _) in self.workspaces_in(scope)? {
            rows.extend(self.conversions_in(&connection, &standing)?);
        }
        rows.retain(|row| kind.is_none_or(|kind| kind == row.kind));
        Ok(rows)
    }

    pub(crate) fn standing_conversions(&self) -> Result<Vec<Run>, Problem> {
        let filter = HistoryFilter { outcome: Some(Outcome::Converted), ..HistoryFilter::default() };
        Ok(self
            .store
            .history(&filter)?
            .rows
            .into_iter()
            .filter(|run| run.backup != Some(Backup::Restored))
            .collect())
    }

    /// A table in a folder counts for the innermost connection that holds it.
    fn conversions_in(
        &self,
        connection: &Connection,
        standing: &[Run],
    ) -> Result<Vec<ConversionRow>, Problem> {
        let (site, known) = (site_of(connection, None).workspace(), self.connections()?);
        let inner: Vec<_> = known
            .iter()
            .map(|other| Path::new(&other.location))
            .filter(|other| {
                other.starts_with(&connection.location)
                    && *other != Path::new(&connection.location)
                    && matches!(LocalCatalog::open(other), Ok(Some(_)))
            })
            .collect();
        let is_its = |run: &&Run| match (&run.workspace, Path::new(&run.fqn)) {
            (Some(workspace), _) => *workspace == site,
            (None, table) => {
                table.starts_with(&connection.location) && !inner.iter().any(|other| table.starts_with(other))
            }
        };
        let row = |run: &Run| {
            Some(ConversionRow {
                connection: connection.name.clone(),
                name: run.name.clone(),
                kind: ConversionKind {
                    from: run.source_format?,
                    to: run.destination_format?,
                    strategy: run.strategy_used?,
                },
                converted_at: run.started_at,
                run_id: run.run_id.clone(),
                operation_id: run.operation_id.clone(),
            })
        };
        Ok(standing.iter().filter(is_its).filter_map(row).collect())
    }

    /// Under what [`Self::sharing`] last found.
    fn census(&self, connection: &Connection) -> Result<Arc<Census>, Problem> {
        self.with_estate(Some(&connection.name), |estate| {
            let (assessment, settings) = (estate.assessment(), self.store.upgrade_settings(estate.row.id)?);
            let known = estate.loaded.census.take().filter(|census| census.is_of(&assessment, &settings));
            Ok(estate
                .loaded
                .census
                .insert(known.unwrap_or_else(|| Arc::new(Census::new(assessment, settings))))
                .clone())
        })
    }

    /// Adds to the timeline. A point that is lost is no reason to fail what has just ended.
    pub(crate) fn note_moment(&self, connection: &Connection, event: &str, at: DateTime<Utc>) {
        let note = || {
            self.sharing(Some(connection), Freshness::Latest)?;
            let (estate, census) = (self.estate_row(connection)?, self.census(connection)?);
            let moment = Moment { at, event: event.into(), progress: census.progress() };
            estate.crawl.map_or(Ok(()), |_| {
                self.store.put_moment(estate.id, &moment, &Snapshot::of(&census))?;
                // The app's next start then has these figures at hand.
                self.dashboard(&WorkspaceScope::Workspace { connection: Some(connection.name.clone()) })
                    .map(drop)
            })
        };
        drop::<Result<(), Problem>>(note());
    }

    pub(crate) fn note_operation(&self, operation: &Operation) {
        let for_real =
            operation.runs.iter().filter(|detail| operation.kind.is_of_catalogs() && !detail.run.dry_run);
        let (mut seen, now) = (BTreeSet::new(), Utc::now());
        for site in for_real
            .filter_map(|detail| detail.task.site.as_ref())
            .filter(|site| seen.insert(site.workspace()))
        {
            if let Ok(connection) = self.connection_to(site, "") {
                self.note_moment(&connection, &format!("{:?}", operation.kind), now);
            }
        }
    }
}

/// By estate, since a connection's name can come to mean another workspace.
fn key_of(scope: &WorkspaceScope, workspaces: &[(Connection, EstateRow)]) -> String {
    let kind = if matches!(scope, WorkspaceScope::Workspace { .. }) { "workspace" } else { "roll-up" };
    format!("{kind} {:?}", Vec::from_iter(workspaces.iter().map(|(_, estate)| estate.id)))
}
