//! An estate's own row: its revisions, its newest crawl, and what surrounds its objects.

use chrono::{DateTime, Utc};
use lakeshift_core::Problem;
use lakeshift_core::inventory::{Mount, SchemaFilter, Surroundings};
use rusqlite::{OptionalExtension, Row, Transaction, params};
use serde::{Deserialize, Serialize};

use super::Store;
use super::columns::{Stored, stored};

#[derive(Debug, Clone)]
pub struct EstateRow {
    pub id: i64,
    pub name: String,
    pub group: Option<String>,
    /// Databricks' id, as the newest crawl heard it.
    pub workspace_id: Option<String>,
    pub inventory_revision: i64,
    pub mapping_revision: i64,
    pub crawl: Option<CrawlRecord>,
    pub imported_mounts: Vec<Mount>,
}

/// It is stored as JSON, so its fields are a file format.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CrawlRecord {
    pub number: i64,
    pub schemas: SchemaFilter,
    pub quick: bool,
    /// The filters of the earlier crawls that listed all that they were to. Within them, a new object is news.
    pub baselines: Vec<SchemaFilter>,
    pub is_listed: bool,
    pub started_at: DateTime<Utc>,
    pub finished_at: Option<DateTime<Utc>>,
    pub listing_statements: u64,
    pub detail_statements: u64,
}

impl CrawlRecord {
    /// Clusters have no schema, and every crawl lists them.
    pub fn has_baseline(&self, schema: &str) -> bool {
        self.baselines.iter().any(|filter| schema.is_empty() || filter.admits(schema))
    }

    pub fn into_baselines(mut self) -> Vec<SchemaFilter> {
        if self.is_listed && !self.baselines.contains(&self.schemas) {
            self.baselines.push(self.schemas);
        }
        self.baselines
    }
}

impl Store {
    /// A site that is new gets `name`.
    pub fn estate(&self, site: &str, name: &str) -> Result<EstateRow, Problem> {
        let find =
            |db: &Transaction| db.query_row("SELECT * FROM estates WHERE site = ?1", [site], estate_of);
        if let Some(estate) = self.read(|db| find(db).optional())? {
            return Ok(estate);
        }
        self.write(|db| {
            db.execute("INSERT OR IGNORE INTO estates (site, name) VALUES (?1, ?2)", [site, name])?;
            find(db)
        })
    }

    /// Forgets what earlier crawls changed in the schemas that this one reads.
    pub fn begin_crawl(&self, estate: i64, crawl: &CrawlRecord) -> Result<(), Problem> {
        let schemas = self.schema_names(estate)?.into_iter().filter(|name| crawl.schemas.admits(name));
        let forget = [
            "DELETE FROM objects WHERE estate = ?1 AND schema = ?2 AND change = 'removed'",
            "UPDATE definitions SET previous = NULL WHERE estate = ?1 AND schema = ?2 AND (name, kind) IN \
             (SELECT name, kind FROM objects WHERE estate = ?1 AND schema = ?2 AND change NOT NULL)",
            "UPDATE objects SET change = NULL WHERE estate = ?1 AND schema = ?2 AND change NOT NULL",
        ];
        self.change_inventory(estate, |db| {
            for schema in schemas.chain([String::new()]) {
                forget
                    .iter()
                    .try_for_each(|sql| db.prepare_cached(sql)?.execute(params![estate, schema]).map(drop))?;
            }
            put_crawl(db, estate, crawl)
        })
    }

    pub fn put_crawl(&self, estate: i64, crawl: &CrawlRecord) -> Result<(), Problem> {
        self.write(|db| put_crawl(db, estate, crawl))
    }

    pub fn surroundings(&self, estate: i64) -> Result<Surroundings, Problem> {
        let find = "SELECT surroundings FROM surroundings WHERE estate = ?1";
        self.read(|db| {
            db.query_row(find, [estate], |row| stored(row, "surroundings"))
                .optional()
                .map(Option::unwrap_or_default)
        })
    }

    pub fn put_imported_mounts(&self, estate: i64, mounts: &[Mount]) -> Result<(), Problem> {
        let put = "UPDATE estates SET imported_mounts = ?2 WHERE id = ?1";
        self.change_inventory(estate, |db| db.execute(put, params![estate, Stored(mounts)]).map(drop))
    }

    /// Merely listing the workspaces makes their rows, so a name only counts once a crawl or a mapping has used it.
    pub fn rename_unused_estate(&self, estate: i64, name: &str) -> Result<(), Problem> {
        let rename = "UPDATE estates SET name = ?2, inventory_revision = inventory_revision + 1 \
                      WHERE id = ?1 AND name != ?2 AND crawl IS NULL AND mapping_revision = 0";
        self.write(|db| db.execute(rename, params![estate, name]).map(drop))
    }

    pub fn put_group(&self, estates: &[i64], group: Option<&str>) -> Result<(), Problem> {
        let put = "UPDATE estates SET group_name = ?2 WHERE id IN (SELECT value FROM json_each(?1))";
        self.write(|db| db.execute(put, params![Stored(estates), group]).map(drop))
    }

    pub(super) fn change_inventory(
        &self,
        estate: i64,
        work: impl FnOnce(&Transaction) -> rusqlite::Result<()>,
    ) -> Result<(), Problem> {
        self.write(|db| {
            db.execute(
                "UPDATE estates SET inventory_revision = inventory_revision + 1 WHERE id = ?1",
                [estate],
            )?;
            work(db)
        })
    }
}

fn put_crawl(db: &Transaction, estate: i64, crawl: &CrawlRecord) -> rusqlite::Result<()> {
    db.execute("UPDATE estates SET crawl = ?2 WHERE id = ?1", params![estate, Stored(crawl)]).map(drop)
}

fn estate_of(row: &Row) -> rusqlite::Result<EstateRow> {
    Ok(EstateRow {
        id: row.get("id")?,
        name: row.get("name")?,
        group: row.get("group_name")?,
        workspace_id: row.get("workspace_id")?,
        inventory_revision: row.get("inventory_revision")?,
        mapping_revision: row.get("mapping_revision")?,
        crawl: stored(row, "crawl")?,
        imported_mounts: stored(row, "imported_mounts")?,
    })
}
