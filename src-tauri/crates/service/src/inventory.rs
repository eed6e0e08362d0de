//! Reading the inventory, which needs no network.

use std::path::Path;
use std::sync::Arc;

use lakeshift_core::assessment::{
    Assessment, InventoryPage, InventoryQuery, InventoryRow, ObjectDetail, ObjectSelection,
};
use lakeshift_core::inventory::{CrawlSummary, ObjectKind, Source};
use lakeshift_core::{ErrorCode, ExportFormat, FullName, Problem, sheet};

use crate::output_file::OutputFile;
use crate::planning::invalid;
use crate::shared::Freshness;
use crate::{Service, locked};

const COLUMNS: [&str; 18] = [
    "object_id",
    "type",
    "name",
    "status",
    "class",
    "route",
    "reason",
    "blockers",
    "remedies",
    "format",
    "managed",
    "storage",
    "location",
    "url",
    "bytes",
    "owner",
    "target",
    "change",
];

pub(crate) type Reading = (Arc<Assessment>, Option<CrawlSummary>);

impl Service {
    pub fn inventory(
        &self,
        connection: Option<&str>,
        query: &InventoryQuery,
        offset: usize,
        limit: usize,
    ) -> Result<InventoryPage, Problem> {
        let (assessment, crawl) = self
            .with_assessed_estate(connection, |estate| Ok((estate.assessment(), estate.crawl_summary()?)))?;
        // The one that this replaces takes a while to free, so it outlives the lock.
        let _replaced = connection.and_then(|name| {
            locked(&self.last_read).insert(name.into(), (assessment.clone(), crawl.clone()))
        });
        Ok(assessment.page(query, offset, limit, crawl))
    }

    /// Answers from what [`Self::inventory`] last read. While a crawl or a run keeps changing a large
    /// estate, a search then need not wait for it to be read again.
    pub fn inventory_as_last_read(
        &self,
        connection: &str,
        query: &InventoryQuery,
        offset: usize,
        limit: usize,
    ) -> Result<InventoryPage, Problem> {
        let last = locked(&self.last_read).get(connection).cloned();
        match last {
            Some((assessment, crawl)) => Ok(assessment.page(query, offset, limit, crawl)),
            None => self.inventory(Some(connection), query, offset, limit),
        }
    }

    /// Reads what most screens need, so that a window can have it done while it opens.
    pub fn read_ahead(&self) -> Result<(), Problem> {
        // Of several workspaces, only the window knows which it will show.
        if let [only] = &self.sharing(None, Freshness::Paced)?.parties[..] {
            self.with_estate(Some(&only.connection), |estate| Ok(estate.assessment()))?;
        }
        Ok(())
    }

    pub fn object_detail(&self, connection: Option<&str>, id: &str) -> Result<ObjectDetail, Problem> {
        let (estate, assessment) =
            self.with_assessed_estate(connection, |estate| Ok((estate.row.id, estate.assessment())))?;
        let absent = || {
            Problem::new(ErrorCode::NotFound, format!("The inventory has no {id}"), "Choose another object.")
        };
        let index = assessment.position(id).ok_or_else(absent)?;
        let outline = &assessment.inventory.items[index].outline;
        let stored = self.store.object(estate, outline.kind, &outline.source)?.ok_or_else(absent)?;
        let schema =
            self.store.object(estate, ObjectKind::Schema, &Source::new(&outline.source.schema, ""))?;
        let (object, before) = (stored.object.clone(), stored.before_the_crawl());
        Ok(assessment.detail(index, object, before, schema.map(|schema| schema.object)))
    }

    /// The ids of names as people type them, such as `sales` or `hive_metastore.sales.orders`. An id stands for itself.
    pub fn object_ids(&self, connection: Option<&str>, names: &[String]) -> Result<Vec<String>, Problem> {
        let inventory = self.with_estate(connection, |estate| {
            estate.require_crawl().map(|()| estate.loaded.inventory.clone())
        })?;
        let id = |typed: &String| {
            let name = FullName::unquoted(typed.trim());
            let name = name.strip_prefix("hive_metastore.").unwrap_or(&name);
            let (schema, table) = name.split_once('.').unwrap_or((name, ""));
            let item = inventory.item(&Source::new(schema, table)).or_else(|| {
                inventory
                    .items
                    .iter()
                    .find(|item| item.outline.id() == name || item.outline.name().to_lowercase() == name)
            });
            let absent = || {
                invalid(
                    &format!("The inventory has no `{typed}`"),
                    "Name a schema or SCHEMA.TABLE, or crawl again.",
                )
            };
            item.map(|item| item.outline.id()).ok_or_else(absent)
        };
        names.iter().map(id).collect()
    }

    /// Returns the number of rows.
    pub fn export_inventory(
        &self,
        connection: Option<&str>,
        selection: &ObjectSelection,
        format: ExportFormat,
        path: &Path,
    ) -> Result<u64, Problem> {
        let (assessment, tables) = self.with_assessed_estate(connection, |estate| {
            estate.require_crawl().map(|()| (estate.assessment(), estate.table_folders()))
        })?;
        let rows: Vec<_> =
            assessment.select(selection).into_iter().map(|index| assessment.row(index)).collect();
        let output =
            OutputFile { path, kind: "an export of the inventory", marks: &["object_id,", "\"objects\": ["] };
        output.write(tables.iter().map(String::as_str), |file| match format {
            ExportFormat::Csv => {
                let header = COLUMNS.map(String::from).into();
                file.write_all(&sheet::to_csv(
                    std::iter::once(header).chain(rows.iter().map(cells)),
                    sheet::LineEnd::Lf,
                ))
            }
            ExportFormat::Json => {
                Ok(serde_json::to_writer_pretty(file, &serde_json::json!({ "objects": rows }))?)
            }
        })?;
        Ok(rows.len() as u64)
    }
}

fn cells(row: &InventoryRow) -> Vec<String> {
    let text = |value: &Option<String>| value.clone().unwrap_or_default();
    let is_table = row.kind == ObjectKind::Table;
    let blockers: Vec<_> = row.blockers.iter().map(|blocker| blocker.message.as_str()).collect();
    let remedies: Vec<_> = row.blockers.iter().map(|blocker| blocker.remedy.as_str()).collect();
    vec![
        row.id.clone(),
        row.kind.word().into(),
        row.name.clone(),
        row.status.key().into(),
        row.class_label.clone(),
        row.route_label.clone(),
        row.reason.clone(),
        blockers.join(" "),
        remedies.join(" "),
        text(&row.format),
        if is_table { row.is_managed.to_string() } else { String::new() },
        text(&row.storage_label),
        text(&row.location),
        text(&row.url),
        row.bytes.map_or_else(|| if is_table { "unknown" } else { "" }.into(), |bytes| bytes.to_string()),
        text(&row.owner),
        text(&row.target),
        row.change.map_or("", |change| change.word()).into(),
    ]
}
