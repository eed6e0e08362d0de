//! Keeps the inventory true to a conversion or its undo, which change the Hive entries that have the table's folder.

use std::collections::{BTreeSet, HashSet};

use lakeshift_core::inventory::{Batch, ObjectKind, Source};
use lakeshift_core::storage::url_of;
use lakeshift_core::{Connection, Operation, Outcome, Problem};

use crate::Service;

impl Service {
    /// The run has ended by now, so a failure here leaves the rows to the next crawl.
    pub(crate) fn follow_conversions(&self, operation: &Operation) {
        let changed = operation.runs.iter().filter(|detail| {
            matches!(detail.run.outcome, Outcome::Converted | Outcome::Restored) && detail.task.site.is_none()
        });
        let folders: HashSet<String> = changed.map(|detail| url_of(&detail.task.fqn)).collect();
        if folders.is_empty() {
            return;
        }
        // A conversion by path changes no entry on Databricks.
        for connection in self.connections().iter().flatten().filter(|known| known.databricks.is_none()) {
            if let Err(problem) = self.read_again(connection, &folders) {
                log::warn!(
                    "The inventory of {} lags behind a conversion ({:?})",
                    connection.name,
                    problem.code
                );
            }
        }
    }

    fn read_again(&self, connection: &Connection, folders: &HashSet<String>) -> Result<(), Problem> {
        let sources = self.crawled_tables_at(connection, folders)?;
        if sources.is_empty() {
            return Ok(());
        }
        let (estate, metastore) = (self.estate_row(connection)?.id, self.metastore(connection, &())?);
        for tables in Vec::from_iter(sources).chunk_by(|one, other| one.schema == other.schema) {
            let names = tables.iter().map(|table| table.name.clone()).collect();
            let batch = Batch { schema: tables[0].schema.clone(), names, neighbours: [None, None] };
            for mut object in metastore.batch(&batch)? {
                let Some(stored) = self.store.object(estate, ObjectKind::Table, &object.source)? else {
                    continue;
                };
                object.keep_details_of(&stored.object);
                metastore.inspect(&mut object, stored.object.bytes.is_some())?;
                self.store.put_converted(estate, object)?;
            }
        }
        Ok(())
    }

    fn crawled_tables_at(
        &self,
        connection: &Connection,
        folders: &HashSet<String>,
    ) -> Result<BTreeSet<Source>, Problem> {
        let local = connection.catalog.is_none().then(|| self.local_catalog(connection).ok()).flatten();
        if (local.is_none() && connection.catalog.is_none()) || self.estate_row(connection)?.crawl.is_none() {
            return Ok(BTreeSet::new());
        }
        let inventory =
            self.with_estate(Some(&connection.name), |estate| Ok(estate.loaded.inventory.clone()))?;
        let by_url =
            inventory.items.iter().filter(|item| item.url().is_some_and(|url| folders.contains(url)));
        let mut sources: BTreeSet<Source> = by_url.map(|item| item.outline.source.clone()).collect();
        // A table on the DBFS root has no URL.
        for (source, folder) in local.map(|local| local.table_folders()).transpose()?.into_iter().flatten() {
            sources.extend(folders.contains(&url_of(&folder.to_string_lossy())).then_some(source));
        }
        Ok(sources)
    }
}
