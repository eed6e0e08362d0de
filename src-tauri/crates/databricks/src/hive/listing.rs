//! Tables and views in bulk.
//!
//! A schema is first asked for whole. One that takes too long, or fails, is asked for in batches of names, and
//! a batch that fails is halved until the table at fault stands alone.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use lakeshift_core::inventory::{Batch, HiveObject, ObjectKind, Relations, Source};
use lakeshift_core::{ErrorCode, Monitor, Problem, Progress};

use super::patterns::{self, MAX_PATTERN_CHARS};
use super::{Hive, description, full_name, information, types};
use crate::api::Rows;
use crate::sql::{identifier, literal};

const WHOLE_SCHEMA_WAIT: Duration = Duration::from_secs(15);
const BATCH_TABLES: usize = 500;
const COLUMN_BATCH_TABLES: usize = 250;

struct Impatient<'a> {
    monitor: &'a dyn Monitor,
    start: Instant,
}

impl Monitor for Impatient<'_> {
    fn progress(&self, _: Progress) {}

    fn is_cancelled(&self) -> bool {
        self.monitor.is_cancelled() || self.start.elapsed() > WHOLE_SCHEMA_WAIT
    }
}

pub fn whole_schema(
    hive: &Hive,
    schema: &str,
    already_read: &BTreeSet<String>,
) -> Result<Relations, Problem> {
    if already_read.is_empty() {
        let impatient = Impatient { monitor: hive.monitor, start: Instant::now() };
        match hive.query_watched(&listing_sql(schema, "*"), &impatient) {
            Ok(rows) if rows.cells.len() <= BATCH_TABLES => {
                return objects(hive, schema, &rows, |_| true)
                    .and_then(|found| with_columns(hive, found))
                    .map(Relations::Read);
            }
            // Where columns must follow, batches share that work among threads and let it be resumed.
            Ok(rows) => {
                let found = objects(hive, schema, &rows, |_| true)?;
                if found.iter().filter(|object| lacks_columns(object)).count() <= BATCH_TABLES {
                    return with_columns(hive, found).map(Relations::Read);
                }
            }
            Err(problem) if problem.is_disconnection() => return Err(problem),
            Err(_) => {}
        }
    }
    let rows =
        hive.query(&format!("SHOW TABLES IN {}", identifier(schema)))?.texts(["tableName", "isTemporary"])?;
    let lasting = rows.into_iter().filter(|[_, is_temporary]| is_temporary != "true");
    let names = Vec::from_iter(lasting.map(|[name, _]| name.to_lowercase()).collect::<BTreeSet<_>>());
    Ok(Relations::Batches(patterns::batches(schema, &names, BATCH_TABLES, |name| {
        !already_read.contains(name)
    })))
}

pub fn batch(hive: &Hive, batch: &Batch) -> Result<Vec<HiveObject>, Problem> {
    with_columns(hive, read_or_halve(hive, batch)?)
}

fn read_or_halve(hive: &Hive, batch: &Batch) -> Result<Vec<HiveObject>, Problem> {
    let pattern = patterns::pattern(batch);
    if pattern.len() <= MAX_PATTERN_CHARS || batch.names.len() < 2 {
        let is_wanted = |name: &String| batch.names.binary_search(name).is_ok();
        match (Problem::unless_fatal(hive.query(&listing_sql(&batch.schema, &pattern)))?, &batch.names[..]) {
            (Ok(rows), _) => return objects(hive, &batch.schema, &rows, is_wanted),
            (Err(_), [name]) => return Ok(vec![described(hive, &Source::new(&batch.schema, name))?]),
            (Err(problem), []) => return Err(problem),
            (Err(_), _) => {}
        }
    }
    let [first, second] = patterns::halves(batch);
    Ok([read_or_halve(hive, &first)?, read_or_halve(hive, &second)?].concat())
}

fn listing_sql(schema: &str, pattern: &str) -> String {
    format!("SHOW TABLE EXTENDED IN {} LIKE {}", identifier(schema), literal(pattern))
}

fn objects(
    hive: &Hive,
    schema: &str,
    rows: &Rows,
    is_wanted: impl Fn(&String) -> bool,
) -> Result<Vec<HiveObject>, Problem> {
    let mut found = Vec::new();
    for [name, is_temporary, text] in rows.texts(["tableName", "isTemporary", "information"])? {
        let source = Source::new(schema, &name);
        if is_temporary == "true" || !is_wanted(&source.name) {
            continue;
        }
        let mut object = match information::fields(&text) {
            Some(fields) => description::relation(&source, &fields),
            None => described(hive, &source)?,
        };
        // For a Delta table the metastore may hold only a placeholder.
        let is_placeholder = |columns: &Vec<_>| object.is_delta() && types::is_placeholder(columns);
        let listed = information::columns(&text).filter(|columns| !is_placeholder(columns));
        object.columns = listed.or(object.columns);
        found.push(object);
    }
    Ok(found)
}

/// `DESCRIBE` gives each field a cell of its own, so no comment can imitate another.
fn described(hive: &Hive, source: &Source) -> Result<HiveObject, Problem> {
    let rows = Problem::unless_fatal(hive.query(&format!("DESCRIBE TABLE EXTENDED {}", full_name(source))))?;
    Ok(match rows {
        Ok(rows) => description::table(source, &rows.leading()),
        Err(problem) => HiveObject::new(ObjectKind::Table, &source.schema, &source.name).failed(problem),
    })
}

fn lacks_columns(object: &HiveObject) -> bool {
    object.columns.is_none() && object.error.is_none()
}

fn with_columns(hive: &Hive, mut objects: Vec<HiveObject>) -> Result<Vec<HiveObject>, Problem> {
    let mut lacking: Vec<_> = objects.iter_mut().filter(|object| lacks_columns(object)).collect();
    lacking.chunks_mut(COLUMN_BATCH_TABLES).try_for_each(|tables| read_columns(hive, tables))?;
    Ok(objects)
}

/// Asks for no rows of many tables at once, and reads their columns off the result's types, which are never shortened.
pub fn read_columns(hive: &Hive, tables: &mut [&mut HiveObject]) -> Result<(), Problem> {
    let cell = |(index, table): (usize, &&mut HiveObject)| {
        format!("(SELECT struct(*) FROM {} LIMIT 0) AS t{index}", full_name(&table.source))
    };
    let sql = format!("SELECT {}", tables.iter().enumerate().map(cell).collect::<Vec<_>>().join(", "));
    match (Problem::unless_fatal(hive.query(&sql))?, &mut *tables) {
        (Ok(rows), _) => {
            tables
                .iter_mut()
                .zip(&rows.types)
                .for_each(|(table, text)| table.columns = types::struct_fields(text));
        }
        // One may read metadata and not rows. Reading details then describes each table.
        (Err(problem), _) if problem.code == ErrorCode::PermissionDenied => {}
        (Err(problem), [table]) => table.error = Some(problem),
        (Err(problem), _) => {
            let is_named =
                |table: &&mut HiveObject| problem.message.contains(&identifier(&table.source.name));
            let culprit = tables.iter().position(is_named);
            tables.swap(0, culprit.unwrap_or(0));
            let (first, second) = tables.split_at_mut(if culprit.is_some() { 1 } else { tables.len() / 2 });
            read_columns(hive, first)?;
            read_columns(hive, second)?;
        }
    }
    Ok(())
}
