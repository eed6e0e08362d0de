//! What the last check of each table found. `workspace` is empty for a table in a folder.

use chrono::{DateTime, Utc};
use lakeshift_core::Problem;
use lakeshift_core::inspect::TableHealth;
use rusqlite::params;

use super::Store;
use super::columns::Stored;

impl Store {
    /// Without those that another release stored in another shape.
    pub fn health(&self, workspace: &str) -> Result<Vec<TableHealth>, Problem> {
        let sql = "SELECT report FROM health WHERE workspace = ?1 AND report NOT NULL";
        let reports: Vec<String> =
            self.read(|db| db.prepare(sql)?.query_map([workspace], |row| row.get(0))?.collect())?;
        Ok(reports.iter().filter_map(|report| serde_json::from_str(report).ok()).collect())
    }

    /// `None` says that nothing is known of the table as of that time. A later entry stays.
    pub fn put_health(
        &self,
        workspace: &str,
        at: DateTime<Utc>,
        tables: &[(&str, Option<&TableHealth>)],
    ) -> Result<(), Problem> {
        let sql = "INSERT INTO health VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET at = ?3, report = ?4 WHERE at <= ?3";
        self.write(|db| {
            let mut put = db.prepare(sql)?;
            tables.iter().try_for_each(|(fqn, report)| {
                put.execute(params![workspace, fqn, at.timestamp_micros(), Stored(report)]).map(drop)
            })
        })
    }
}
