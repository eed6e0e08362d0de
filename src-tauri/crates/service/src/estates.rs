//! An estate's inventory and mapping in memory, kept in step with the store.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use lakeshift_core::assessment::Assessment;
use lakeshift_core::dashboard::Census;
use lakeshift_core::inventory::{CrawlState, CrawlSummary, Inventory, Metastore};
use lakeshift_core::mapping::{Editor, Mapping, MappingFile};
use lakeshift_core::shared::Shares;
use lakeshift_core::upgrade::Entry;
use lakeshift_core::{Connection, ErrorCode, Monitor, Problem};
use lakeshift_embedded::LocalCatalog;

use crate::engines::site_of;
use crate::store::{CrawlRecord, EstateRow};
use crate::{Service, locked};

/// While a crawl or a run writes, reading the inventory again takes at most one part in this many of the time.
const RELOAD_SHARE: u32 = 4;

#[derive(Default)]
pub(crate) struct Loaded {
    pub inventory: Arc<Inventory>,
    inventory_revision: Option<i64>,
    reload_after: Option<Instant>,
    pub editor: Editor,
    pub mapping_revision: Option<i64>,
    pub shares: Arc<Shares>,
    /// Under the saved mapping.
    assessment: Option<Arc<Assessment>>,
    pub census: Option<Arc<Census>>,
    pub import: Option<PendingImport>,
    /// What planning has read of single objects, by id, and the number of the crawl since which it did.
    pub entries: (i64, HashMap<String, Entry>),
}

/// A file that was previewed.
pub(crate) struct PendingImport {
    pub digest: String,
    pub file: MappingFile,
    /// Set if it is the workspace's own.
    pub shared: Option<Arc<str>>,
}

pub(crate) struct Estate<'a> {
    pub service: &'a Service,
    pub connection: Connection,
    pub row: EstateRow,
    pub loaded: &'a mut Loaded,
}

impl Service {
    pub(crate) fn estate_row(&self, connection: &Connection) -> Result<EstateRow, Problem> {
        self.store.estate(&site_of(connection, None).workspace(), &connection.name)
    }

    pub(crate) fn with_estate<T>(
        &self,
        connection: Option<&str>,
        work: impl FnOnce(&mut Estate) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        self.with_steady_estate(connection, |estate| {
            estate.refresh_inventory()?;
            work(estate)
        })
    }

    /// Keeps the inventory that is in memory, so that a crawl in the background does not slow the editor.
    pub(crate) fn with_steady_estate<T>(
        &self,
        connection: Option<&str>,
        work: impl FnOnce(&mut Estate) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let connection = self.connection(connection)?;
        let mut estates = locked(&self.estates);
        let row = self.estate_row(&connection)?;
        let mut estate =
            Estate { service: self, connection, loaded: estates.entry(row.id).or_default(), row };
        let (id, is_stale) =
            (estate.row.id, estate.loaded.mapping_revision != Some(estate.row.mapping_revision));
        // Each takes a while to read for a large estate.
        let mapping = thread::scope(|scope| {
            let reader = is_stale.then(|| scope.spawn(|| self.store.mapping(id)));
            if estate.loaded.inventory_revision.is_none() {
                estate.refresh_inventory()?;
            }
            let ended = reader.map(|reader| {
                reader.join().unwrap_or_else(|_| Err(Problem::internal("The mapping could not be read")))
            });
            ended.transpose()
        })?;
        if let Some((saved, unsaved, revision)) = mapping {
            estate.loaded.editor.load(saved, unsaved);
            (estate.loaded.mapping_revision, estate.loaded.assessment) = (Some(revision), None);
        }
        work(&mut estate)
    }

    pub(crate) fn crawl_state(&self, estate: i64, crawl: &CrawlRecord) -> Result<CrawlState, Problem> {
        Ok(match crawl.finished_at {
            Some(_) => CrawlState::Finished,
            None if self.is_crawling(estate)? => CrawlState::Running,
            None => CrawlState::Unfinished,
        })
    }

    pub(crate) fn metastore<'a>(
        &self,
        connection: &Connection,
        monitor: &'a dyn Monitor,
    ) -> Result<Box<dyn Metastore + 'a>, Problem> {
        if connection.databricks.is_some() {
            return Ok(self.databricks(connection)?.metastore(monitor));
        }
        match &connection.catalog {
            Some(settings) => Ok(Box::new(self.crossing(connection, settings)?)),
            None => Ok(Box::new(self.local_catalog(connection)?)),
        }
    }

    pub(crate) fn local_catalog(&self, connection: &Connection) -> Result<LocalCatalog, Problem> {
        let catalog = self.engine.catalog(Path::new(&self.engine.locate(&connection.location)?))?;
        let message = format!("`{}` is a folder of tables, and has no catalog", connection.name);
        let absent =
            Problem::new(ErrorCode::Unsupported, message, "Choose a Databricks workspace, or the sample.");
        catalog.ok_or(absent)
    }
}

impl Estate<'_> {
    /// See [`Service::with_assessed_estate`].
    pub fn assessment(&mut self) -> Arc<Assessment> {
        let Loaded { assessment, inventory, editor, shares, .. } = &mut *self.loaded;
        let assess = || Arc::new(Assessment::sharing(inventory.clone(), editor.saved(), shares.clone()));
        assessment.get_or_insert_with(assess).clone()
    }

    pub fn share(&mut self, shares: Shares) {
        if *self.loaded.shares != shares {
            (self.loaded.shares, self.loaded.assessment) = (Arc::new(shares), None);
        }
    }

    /// The folders on this machine that no export may go into.
    pub fn table_folders(&self) -> Vec<String> {
        let catalog = LocalCatalog::open(Path::new(&self.connection.location)).ok().flatten();
        let catalog = catalog.map(|catalog| catalog.with_mounts(&self.row.imported_mounts));
        let tables = catalog.and_then(|catalog| catalog.all_table_folders().ok());
        tables.into_iter().flatten().map(|(_, folder)| folder.to_string_lossy().into_owned()).collect()
    }

    pub fn require_crawl(&self) -> Result<(), Problem> {
        let message = format!("`{}` has not been crawled", self.connection.name);
        self.row
            .crawl
            .as_ref()
            .map(drop)
            .ok_or_else(|| Problem::new(ErrorCode::NotFound, message, "Crawl it first (lakeshift crawl)."))
    }

    pub fn crawl_summary(&self) -> Result<Option<CrawlSummary>, Problem> {
        let Some(crawl) = &self.row.crawl else { return Ok(None) };
        Ok(Some(CrawlSummary {
            state: self.service.crawl_state(self.row.id, crawl)?,
            started_at: crawl.started_at,
            finished_at: crawl.finished_at,
            schemas: crawl.schemas.clone(),
            counts: self.loaded.inventory.counts(),
            listing_statements: crawl.listing_statements,
            detail_statements: crawl.detail_statements,
            gaps: self.loaded.inventory.surroundings.gaps.clone(),
        }))
    }

    /// Replaces the saved mapping. The editor's unsaved edits stay on top of it.
    pub fn commit(&mut self, saved: Mapping) -> Result<(), Problem> {
        self.loaded.editor.rebase(saved);
        self.store_mapping()
    }

    pub fn store_mapping(&mut self) -> Result<(), Problem> {
        self.loaded.assessment = None;
        self.storing(|estate, revision| {
            estate.service.store.put_mapping(estate.row.id, revision, &estate.loaded.editor)
        })
    }

    /// If `store` fails, the next call reads the mapping again, so that memory never holds what the store lacks.
    pub fn storing(&mut self, store: impl FnOnce(&Self, i64) -> Result<(), Problem>) -> Result<(), Problem> {
        let revision = self.loaded.mapping_revision.take().unwrap_or(self.row.mapping_revision);
        store(self, revision)?;
        self.loaded.mapping_revision = Some(revision + 1);
        Ok(())
    }

    pub fn refresh_inventory(&mut self) -> Result<(), Problem> {
        let EstateRow { id, name, inventory_revision, imported_mounts, .. } = &self.row;
        let is_too_soon = self.loaded.reload_after.is_some_and(|moment| Instant::now() < moment);
        if self.loaded.inventory_revision == Some(*inventory_revision)
            || (is_too_soon
                && (!locked(&self.service.cancel_flags).is_empty() || self.service.is_crawling(*id)?))
        {
            return Ok(());
        }
        let (store, start) = (&self.service.store, Instant::now());
        let inventory = Inventory::new(
            name.clone(),
            store.items(*id)?,
            store.surroundings(*id)?,
            imported_mounts.clone(),
        )
        .with_records(store.upgrade_records(*id)?);
        let loaded = &mut *self.loaded;
        (loaded.inventory, loaded.inventory_revision, loaded.assessment) =
            (Arc::new(inventory), Some(*inventory_revision), None);
        loaded.editor.set_inventory(loaded.inventory.clone());
        let spent = start.elapsed();
        loaded.reload_after =
            (spent > Duration::from_millis(100)).then(|| Instant::now() + spent * RELOAD_SHARE);
        Ok(())
    }

    /// Has the next call read the inventory, even during a crawl.
    pub fn expect_change(&mut self) {
        self.loaded.reload_after = None;
    }
}
