//! The definitions of schemas, tables, views and functions.
//!
//! A schema's own object is stored after all that it holds, so it tells a resumed crawl that the schema is done.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use lakeshift_core::inventory::{Batch, CrawlPhase, HiveObject, ObjectKind, Relations};
use lakeshift_core::text::{number, some_of};
use lakeshift_core::{ErrorCode, Problem};

use super::Crawler;
use crate::planning::invalid;
use crate::store::CrawlRecord;

const IN_A_SCHEMA: [ObjectKind; 4] =
    [ObjectKind::Schema, ObjectKind::Table, ObjectKind::View, ObjectKind::Function];

/// As many as a mapping can have rows. The inventory is assessed in memory.
const MAX_OBJECTS: usize = 1_000_000;

/// A schema whose batches are yet to be read.
struct Opened {
    schema: HiveObject,
    /// The kinds of which nothing will have been missed.
    complete: Vec<ObjectKind>,
    batches: Vec<Batch>,
}

/// The schemas that the crawl's filter admits.
pub fn schemas(crawler: &Crawler, crawl: &CrawlRecord) -> Result<Vec<String>, Problem> {
    let mut names = crawler.metastore.schema_names()?;
    // Naming a schema that was dropped is how it leaves the inventory.
    let known: Vec<_> = names.iter().cloned().chain(crawler.store.schema_names(crawler.estate)?).collect();
    // Of a filter for several workspaces, each need only have some.
    let is_enough = crawler.stop.of_several.is_some() && known.iter().any(|name| crawl.schemas.admits(name));
    if let Some(pattern) = crawl.schemas.unmatched(&known).first().filter(|_| !is_enough) {
        return Err(invalid(
            &format!("No schema matches `{pattern}`"),
            &format!("The metastore has: {}.", some_of(&names)),
        ));
    }
    names.retain(|name| crawl.schemas.admits(name));
    Ok(names)
}

pub fn read(crawler: &Crawler, crawl: &CrawlRecord, schemas: &[String]) -> Result<(), Problem> {
    let Crawler { store, estate, metastore, .. } = *crawler;
    let (mut done, mut already_read) = (BTreeSet::new(), BTreeMap::<String, BTreeSet<String>>::new());
    for (kind, source, _) in store.listed_in(estate, crawl.number)? {
        if kind == ObjectKind::Schema {
            done.insert(source.schema);
        } else if kind.is_relation() {
            already_read.entry(source.schema).or_default().insert(source.name);
        }
    }
    let close = |Opened { schema, complete, .. }: &Opened, objects: Vec<HiveObject>| {
        let complete: Vec<_> = complete.iter().map(|kind| (schema.source.schema.as_str(), *kind)).collect();
        store.put_listed(estate, crawl, objects.into_iter().chain([schema.clone()]).collect(), &complete)
    };

    let nothing = BTreeSet::new();
    let left: Vec<_> = schemas.iter().filter(|name| !done.contains(*name)).collect();
    let found = AtomicUsize::new(already_read.values().map(BTreeSet::len).sum());
    let large = crawler.each(
        CrawlPhase::Schemas,
        &left,
        |_| 1,
        |name| {
            let read_before = already_read.get(*name).unwrap_or(&nothing);
            let (opened, objects) = open(crawler, name, read_before)?;
            let is_new = |object: &&HiveObject| !read_before.contains(&object.source.name);
            let named = opened.batches.iter().map(|batch| batch.names.len()).sum::<usize>();
            tally(&found, named + objects.iter().filter(is_new).count())?;
            match opened.batches.is_empty() {
                true => close(&opened, objects).map(|()| None),
                false => store.put_listed(estate, crawl, objects, &[]).map(|()| Some(opened)),
            }
        },
    )?;
    let batches: Vec<_> = large.iter().flatten().flat_map(|opened| &opened.batches).collect();
    crawler.each(
        CrawlPhase::Tables,
        &batches,
        |batch| batch.names.len(),
        |batch| {
            let failed = |problem: Problem| {
                let table = |name: &String| {
                    HiveObject::new(ObjectKind::Table, &batch.schema, name).failed(problem.clone())
                };
                batch.names.iter().map(table).collect()
            };
            store.put_listed(
                estate,
                crawl,
                Problem::unless_fatal(metastore.batch(batch))?.unwrap_or_else(failed),
                &[],
            )
        },
    )?;
    large.iter().flatten().try_for_each(|opened| close(opened, Vec::new()))?;

    let (stored, present) = (store.schema_names(estate)?, BTreeSet::from_iter(schemas));
    let dropped = stored.iter().filter(|name| crawl.schemas.admits(name) && !present.contains(name));
    let gone: Vec<_> = dropped.flat_map(|name| IN_A_SCHEMA.map(|kind| (name.as_str(), kind))).collect();
    store.put_listed(estate, crawl, Vec::new(), &gone)
}

fn tally(found: &AtomicUsize, more: usize) -> Result<(), Problem> {
    if found.fetch_add(more, Ordering::Relaxed) + more <= MAX_OBJECTS {
        return Ok(());
    }
    Err(Problem::new(
        ErrorCode::Unsupported,
        format!("The metastore has more than {} tables, views and functions", number(MAX_OBJECTS as u64)),
        "Crawl and upgrade some of its schemas at a time (--schema).",
    ))
}

/// What cannot be listed is the schema's error, and stays in the inventory as it was.
fn open(
    crawler: &Crawler,
    name: &str,
    already_read: &BTreeSet<String>,
) -> Result<(Opened, Vec<HiveObject>), Problem> {
    let metastore = crawler.metastore;
    let unread = |problem| HiveObject::new(ObjectKind::Schema, name, "").failed(problem);
    let schema = Problem::unless_fatal(metastore.schema(name))?.unwrap_or_else(unread);
    let (mut opened, mut objects) =
        (Opened { schema, complete: Vec::new(), batches: Vec::new() }, Vec::new());
    let unlisted = |what: &str, problem: Problem| Problem {
        message: format!("Its {what} could not be listed: {}", problem.message),
        ..problem
    };
    match Problem::unless_fatal(metastore.functions(name))? {
        Ok(functions) => (objects, opened.complete) = (functions, vec![ObjectKind::Function]),
        Err(problem) => opened.schema.error = Some(unlisted("functions", problem)),
    }
    match Problem::unless_fatal(metastore.relations(name, already_read))? {
        Ok(relations) => {
            opened.complete.extend([ObjectKind::Table, ObjectKind::View]);
            match relations {
                Relations::Read(relations) => objects.extend(relations),
                Relations::Batches(batches) => opened.batches = batches,
            }
        }
        Err(problem) => opened.schema.error = Some(unlisted("tables", problem)),
    }
    Ok((opened, objects))
}
