//! The connections, and which tables read files in which others.

use chrono::Utc;
use lakeshift_core::storage::is_url;
use lakeshift_core::{BucketSettings, Connection, Problem};
use rusqlite::{OptionalExtension, Row, params};

use super::Store;
use super::columns::{Stored, stored};

impl Store {
    /// Most recently opened first.
    pub fn connections(&self) -> Result<Vec<Connection>, Problem> {
        self.read(|db| {
            db.prepare("SELECT * FROM connections ORDER BY opened_at DESC")?
                .query_map([], connection_of)?
                .collect()
        })
    }

    pub fn secret_id(&self, name: &str) -> Result<Option<String>, Problem> {
        let find = "SELECT secret_id FROM connections WHERE name = ?1";
        self.read(|db| db.query_row(find, [name], |row| row.get(0)).optional().map(Option::flatten))
    }

    /// A folder that is already known keeps its name. A new one gets `name`, numbered if that is taken.
    pub fn open_connection(&self, name: &str, location: &str) -> Result<Connection, Problem> {
        self.write(|db| {
            let reopen = "UPDATE connections SET opened_at = ?2 WHERE location = ?1 RETURNING *";
            let add = "INSERT OR IGNORE INTO connections (name, location, opened_at, bucket) VALUES (?1, ?2, ?3, ?4)";
            let bucket = is_url(location).then(BucketSettings::default);
            let mut number = 1;
            loop {
                if let Some(connection) =
                    db.query_row(reopen, params![location, Utc::now()], connection_of).optional()?
                {
                    return Ok(connection);
                }
                let name = if number == 1 { name.to_owned() } else { format!("{name}-{number}") };
                db.execute(add, params![name, location, Utc::now(), Stored(&bucket)])?;
                number += 1;
            }
        })
    }

    /// Takes the place of `replaced`, and of any connection with the same name or folder.
    pub fn put_connection(
        &self,
        connection: &Connection,
        replaced: Option<&str>,
        secret_id: Option<&str>,
    ) -> Result<(), Problem> {
        let Connection { name, location, colour, read_only, databricks, bucket, catalog } = connection;
        self.write(|db| {
            db.execute("DELETE FROM connections WHERE name = ?1", [replaced])?;
            let values = params![
                name,
                location,
                Utc::now(),
                Stored(colour),
                read_only,
                Stored(databricks),
                secret_id,
                Stored(bucket),
                Stored(catalog)
            ];
            db.execute(
                "INSERT OR REPLACE INTO connections VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)",
                values,
            )
            .map(drop)
        })
    }

    pub fn remove_connection(&self, name: &str) -> Result<(), Problem> {
        self.write(|db| db.execute("DELETE FROM connections WHERE name = ?1", [name]).map(drop))
    }

    pub fn set_borrowed_folders(&self, fqn: &str, folders: &[String]) -> Result<(), Problem> {
        self.write(|db| {
            db.execute("DELETE FROM borrowed_folders WHERE fqn = ?1", [fqn])?;
            folders.iter().try_for_each(|folder| {
                db.execute("INSERT OR IGNORE INTO borrowed_folders VALUES (?1, ?2)", [fqn, folder]).map(drop)
            })
        })
    }

    /// Pairs of a table and a folder that it reads.
    pub fn borrowed_folders(&self) -> Result<Vec<(String, String)>, Problem> {
        self.read(|db| {
            db.prepare("SELECT fqn, folder FROM borrowed_folders")?
                .query_map([], |row| row.try_into())?
                .collect()
        })
    }
}

fn connection_of(row: &Row) -> rusqlite::Result<Connection> {
    Ok(Connection {
        name: row.get("name")?,
        location: row.get("location")?,
        colour: stored(row, "colour")?,
        read_only: row.get("read_only")?,
        databricks: stored(row, "databricks")?,
        bucket: stored(row, "bucket")?,
        catalog: stored(row, "catalog")?,
    })
}
