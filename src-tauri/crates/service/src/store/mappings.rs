//! The saved mapping, and the editor's unsaved edits.

use lakeshift_core::inventory::Source;
use lakeshift_core::mapping::{Editor, Mapping, Patch, Rule};
use lakeshift_core::{ErrorCode, Problem};
use rusqlite::{OptionalExtension, Row, Transaction, params};

use super::Store;
use super::columns::{Stored, parsed, stored, unreadable, unwritable};

impl Store {
    /// With the unsaved edits on top of it, and the revision that both have.
    pub fn mapping(&self, estate: i64) -> Result<(Mapping, Patch, i64), Problem> {
        let (saved, unsaved, revision) = self.read(|db| {
            let of_estate =
                |column: &str, table: &str| format!("SELECT {column} FROM {table} WHERE estate = ?1");
            let saved =
                db.query_row(&of_estate("mapping", "mappings"), [estate], |row| row.get::<_, String>(0));
            let settings = db.query_row(&of_estate("settings", "unsaved_settings"), [estate], |row| {
                stored(row, "settings")
            });
            let rule = |row: &Row| {
                let rule =
                    row.get_ref(2)?.as_str_or_null()?.map(|_| parsed(row, 2, Rule::from_json)).transpose()?;
                Ok((Source { schema: row.get(0)?, name: row.get(1)? }, rule.map(Into::into)))
            };
            let rules = db
                .prepare(&of_estate("schema, name, rule", "unsaved_rules"))?
                .query_map([estate], rule)?
                .collect::<Result<_, _>>()?;
            let revision =
                db.query_row("SELECT mapping_revision FROM estates WHERE id = ?1", [estate], |row| {
                    row.get(0)
                })?;
            Ok((saved.optional()?, Patch { settings: settings.optional()?, rules }, revision))
        })?;
        // Outside the store's lock, so that the inventory can be read meanwhile.
        let saved = saved
            .as_deref()
            .map(Mapping::from_json)
            .transpose()
            .map_err(|error| self.failure(unreadable(error)))?;
        Ok((saved.unwrap_or_default(), unsaved, revision))
    }

    /// Stores the editor's draft wherever `touched` names something.
    pub fn put_unsaved(
        &self,
        estate: i64,
        revision: i64,
        editor: &Editor,
        touched: &Patch,
    ) -> Result<(), Problem> {
        self.change_mapping(estate, revision, |db| put_unsaved(db, estate, editor, touched))
    }

    pub fn put_mapping(&self, estate: i64, revision: i64, editor: &Editor) -> Result<(), Problem> {
        self.change_mapping(estate, revision, |db| {
            let mapping = editor.saved().to_json().map_err(unwritable)?;
            db.execute("INSERT OR REPLACE INTO mappings VALUES (?1, ?2)", params![estate, mapping])?;
            db.execute("DELETE FROM unsaved_rules WHERE estate = ?1", [estate])?;
            db.execute("DELETE FROM unsaved_settings WHERE estate = ?1", [estate])?;
            put_unsaved(db, estate, editor, &editor.unsaved())
        })
    }

    /// Raises the revision by one, unless another process has changed the mapping since `revision`.
    fn change_mapping(
        &self,
        estate: i64,
        revision: i64,
        work: impl FnOnce(&Transaction) -> rusqlite::Result<()>,
    ) -> Result<(), Problem> {
        let raise = "UPDATE estates SET mapping_revision = ?2 + 1 WHERE id = ?1 AND mapping_revision = ?2";
        let done =
            self.write(|db| (db.execute(raise, [estate, revision])? == 1).then(|| work(db)).transpose())?;
        let message = "Another Lakeshift changed the mapping at the same moment, so this change was not kept";
        done.ok_or_else(|| Problem::new(ErrorCode::StalePlan, message, "Try again."))
    }
}

fn put_unsaved(db: &Transaction, estate: i64, editor: &Editor, touched: &Patch) -> rusqlite::Result<()> {
    let mut put = db.prepare_cached("INSERT OR REPLACE INTO unsaved_rules VALUES (?1, ?2, ?3, ?4)")?;
    let mut forget =
        db.prepare_cached("DELETE FROM unsaved_rules WHERE estate = ?1 AND schema = ?2 AND name = ?3")?;
    for (source, _) in &touched.rules {
        if editor.is_edited(source) {
            let rule = editor
                .draft()
                .rules()
                .get(source)
                .map(|rule| rule.to_json())
                .transpose()
                .map_err(unwritable)?;
            put.execute(params![estate, source.schema, source.name, rule])?;
        } else {
            forget.execute(params![estate, source.schema, source.name])?;
        }
    }
    if touched.settings.is_some() {
        db.execute("DELETE FROM unsaved_settings WHERE estate = ?1", [estate])?;
        if editor.has_edited_settings() {
            db.execute(
                "INSERT INTO unsaved_settings VALUES (?1, ?2)",
                params![estate, Stored(&editor.draft().settings)],
            )?;
        }
    }
    Ok(())
}
