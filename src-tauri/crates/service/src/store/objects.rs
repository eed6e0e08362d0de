//! The crawled objects, and what each crawl changed about them.

use lakeshift_core::Problem;
use lakeshift_core::inventory::{Change, HiveObject, Item, ObjectKind, Outline, Source, differences};
use rusqlite::{OptionalExtension, Row, Transaction, params};

use super::columns::{Stored, parsed, stored};
use super::{CrawlRecord, Store};

const THIS: &str = "estate = ?1 AND schema = ?2 AND name = ?3 AND kind = ?4";

pub struct StoredObject {
    pub object: HiveObject,
    /// As it was before the newest crawl, if that changed it. With no `change`, as it was before a conversion since.
    previous: Option<HiveObject>,
    change: Option<Change>,
    listed_in: i64,
    detailed_in: Option<i64>,
}

impl Store {
    pub fn items(&self, estate: i64) -> Result<Vec<Item>, Problem> {
        let item = |row: &Row| {
            let change = row.get_ref(1)?.as_str_or_null()?.map(|_| stored(row, "change")).transpose()?;
            let is_old: Option<bool> = row.get(2)?;
            let item = Item::new(parsed(row, 0, Outline::from_json)?, change, is_old.is_some());
            Ok(Item { has_old_details: is_old == Some(true), ..item })
        };
        let sql = "SELECT outline, change, detailed_in < listed_in FROM objects WHERE estate = ?1";
        self.read(|db| db.prepare(sql)?.query_map([estate], item)?.collect())
    }

    pub fn schema_names(&self, estate: i64) -> Result<Vec<String>, Problem> {
        let sql = "SELECT DISTINCT schema FROM objects WHERE estate = ?1 AND schema != ''";
        self.read(|db| db.prepare(sql)?.query_map([estate], |row| row.get(0))?.collect())
    }

    pub fn count_relations(&self, estate: i64) -> Result<u64, Problem> {
        let sql = "SELECT count(*) FROM objects WHERE estate = ?1 AND kind IN ('table', 'view') AND change IS NOT 'removed'";
        self.read(|db| db.query_row(sql, [estate], |row| row.get::<_, i64>(0))).map(i64::unsigned_abs)
    }

    pub fn object(
        &self,
        estate: i64,
        kind: ObjectKind,
        source: &Source,
    ) -> Result<Option<StoredObject>, Problem> {
        self.read(|db| find(db, estate, kind, source))
    }

    /// In the outlines' order. One that a crawl has just deleted is absent.
    pub fn definitions(
        &self,
        estate: i64,
        outlines: &[&Outline],
    ) -> Result<Vec<Option<HiveObject>>, Problem> {
        self.read(|db| {
            let mut find = db.prepare(&format!("SELECT object FROM definitions WHERE {THIS}"))?;
            let one = |&Outline { kind, ref source, .. }: &Outline| {
                find.query_row(params![estate, source.schema, source.name, kind.word()], |row| {
                    parsed(row, 0, HiveObject::from_json)
                })
                .optional()
            };
            outlines.iter().copied().map(one).collect()
        })
    }

    /// What a crawl has listed, each with whether it has read its details too.
    pub fn listed_in(&self, estate: i64, crawl: i64) -> Result<Vec<(ObjectKind, Source, bool)>, Problem> {
        let sql =
            "SELECT kind, schema, name, detailed_in IS ?2 FROM objects WHERE estate = ?1 AND listed_in = ?2";
        let entry = |row: &Row| {
            Ok((stored(row, "kind")?, Source { schema: row.get(1)?, name: row.get(2)? }, row.get(3)?))
        };
        self.read(|db| db.prepare(sql)?.query_map([estate, crawl], entry)?.collect())
    }

    /// Stores what a crawl listed. Then the objects of a schema and kind in `complete` that it did not list are removed.
    pub fn put_listed(
        &self,
        estate: i64,
        crawl: &CrawlRecord,
        objects: Vec<HiveObject>,
        complete: &[(&str, ObjectKind)],
    ) -> Result<(), Problem> {
        self.change_inventory(estate, |db| {
            for mut object in objects {
                let mut entry = match find(db, estate, object.kind, &object.source)? {
                    Some(old) => {
                        object.keep_details_of(&old.object);
                        old.updated(object)
                    }
                    None => {
                        object.tidy();
                        let change = crawl.has_baseline(&object.source.schema).then_some(Change::Added);
                        StoredObject { object, previous: None, change, listed_in: 0, detailed_in: None }
                    }
                };
                entry.listed_in = crawl.number;
                put(db, estate, &entry)?;
            }
            let remove = "UPDATE objects SET change = 'removed' WHERE estate = ?1 AND schema = ?2 AND kind = ?3 AND listed_in != ?4";
            complete.iter().try_for_each(|(schema, kind)| {
                db.execute(remove, params![estate, schema, kind.word(), crawl.number]).map(drop)
            })
        })
    }

    /// Each pair is an object as it was taken from the store, and as it is now. One that a crawl has replaced since stays.
    pub fn put_details(&self, estate: i64, objects: Vec<(StoredObject, HiveObject)>) -> Result<(), Problem> {
        self.change_inventory(estate, |db| {
            for (taken, object) in objects {
                let current = find(db, estate, object.kind, &object.source)?;
                if let Some(current) = current.filter(|current| current.listed_in == taken.listed_in) {
                    let detailed_in = Some(current.listed_in);
                    put(db, estate, &StoredObject { detailed_in, ..current.detailed(object) })?;
                }
            }
            Ok(())
        })
    }

    /// For a change that Lakeshift itself made, which is no news.
    pub fn put_changed(&self, estate: i64, mut object: HiveObject) -> Result<(), Problem> {
        object.tidy();
        self.change_inventory(estate, |db| match find(db, estate, object.kind, &object.source)? {
            Some(entry) => put(db, estate, &StoredObject { object, ..entry }),
            None => Ok(()),
        })
    }

    /// For a conversion, which shows at once and is still news to the next crawl.
    pub fn put_converted(&self, estate: i64, mut object: HiveObject) -> Result<(), Problem> {
        object.tidy();
        self.change_inventory(estate, |db| {
            let entry = find(db, estate, object.kind, &object.source)?;
            let Some(entry) = entry.filter(|entry| entry.change != Some(Change::Removed)) else {
                return Ok(());
            };
            let crawled = entry.previous.filter(|_| entry.change.is_none()).unwrap_or(entry.object);
            let previous = (!differences(&crawled, &object).is_empty()).then_some(crawled);
            put(db, estate, &StoredObject { object, previous, change: None, ..entry })
        })
    }
}

impl StoredObject {
    /// As it was before the newest crawl, if that changed it.
    pub fn before_the_crawl(&self) -> Option<&HiveObject> {
        self.change.and(self.previous.as_ref())
    }

    /// Only a crawl's listing marks a conversion.
    fn detailed(self, mut object: HiveObject) -> Self {
        if self.change.is_some() || self.previous.is_none() {
            return self.updated(object);
        }
        object.tidy();
        Self { object, ..self }
    }

    fn updated(self, mut object: HiveObject) -> Self {
        object.tidy();
        if matches!(self.change, Some(Change::Added)) {
            return Self { object, ..self };
        }
        let before = self.previous.unwrap_or(self.object);
        let previous = (before != object && !differences(&before, &object).is_empty()).then_some(before);
        Self { change: previous.as_ref().map(|_| Change::Changed), object, previous, ..self }
    }
}

fn find(
    db: &Transaction,
    estate: i64,
    kind: ObjectKind,
    source: &Source,
) -> rusqlite::Result<Option<StoredObject>> {
    let sql = format!(
        "SELECT object, previous, change, listed_in, detailed_in FROM objects JOIN definitions USING (estate, schema, name, kind) WHERE {THIS}"
    );
    let entry = |row: &Row| {
        Ok(StoredObject {
            object: parsed(row, 0, HiveObject::from_json)?,
            previous: stored(row, "previous")?,
            change: stored(row, "change")?,
            listed_in: row.get(3)?,
            detailed_in: row.get(4)?,
        })
    };
    db.prepare_cached(&sql)?
        .query_row(params![estate, source.schema, source.name, kind.word()], entry)
        .optional()
}

fn put(db: &Transaction, estate: i64, entry: &StoredObject) -> rusqlite::Result<()> {
    let (Source { schema, name }, kind) = (&entry.object.source, entry.object.kind.word());
    let [object, outline] = entry.object.to_json().map_err(super::columns::unwritable)?;
    let head = "INSERT INTO objects VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) \
                ON CONFLICT DO UPDATE SET outline = ?5, change = ?6, listed_in = ?7, detailed_in = ?8";
    db.prepare_cached(head)?.execute(params![
        estate,
        schema,
        name,
        kind,
        outline,
        Stored(entry.change),
        entry.listed_in,
        entry.detailed_in
    ])?;
    let rest = "INSERT INTO definitions VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE SET object = ?5, previous = ?6";
    db.prepare_cached(rest)?
        .execute(params![estate, schema, name, kind, object, Stored(&entry.previous)])
        .map(drop)
}
