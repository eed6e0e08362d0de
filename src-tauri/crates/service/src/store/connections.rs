//! The folders that the user has opened, and which tables read files in which others.

use chrono::Utc;
use lakeshift_core::{Connection, Problem};
use rusqlite::{OptionalExtension, params};

use super::Store;

impl Store {
    /// Most recently opened first.
    pub fn connections(&self) -> Result<Vec<Connection>, Problem> {
        self.read(|db| {
            let mut query = db.prepare("SELECT name, location FROM connections ORDER BY opened_at DESC")?;
            query.query_map([], |row| Ok(Connection { name: row.get(0)?, location: row.get(1)? }))?.collect()
        })
    }

    /// A folder that is already known keeps its name. A new one gets `name`, numbered if that is taken.
    pub fn open_connection(&self, name: &str, location: &str) -> Result<Connection, Problem> {
        self.write(|db| {
            let reopen = "UPDATE connections SET opened_at = ?2 WHERE location = ?1 RETURNING name";
            let mut found: Option<String> =
                db.query_row(reopen, params![location, Utc::now()], |row| row.get(0)).optional()?;
            let mut number = 1;
            loop {
                if let Some(name) = found {
                    return Ok(Connection { name, location: location.into() });
                }
                let name = if number == 1 { name.to_owned() } else { format!("{name}-{number}") };
                let added = db.execute(
                    "INSERT OR IGNORE INTO connections VALUES (?1, ?2, ?3)",
                    params![name, location, Utc::now()],
                )?;
                found = (added > 0).then_some(name);
                number += 1;
            }
        })
    }

    /// Takes the name, and the folder, from any other connection.
    pub fn replace_connection(&self, connection: &Connection) -> Result<(), Problem> {
        let values = params![connection.name, connection.location, Utc::now()];
        self.write(|db| {
            db.execute("INSERT OR REPLACE INTO connections VALUES (?1, ?2, ?3)", values).map(drop)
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
