//! A Hive Metastore or Glue as a crawl reads it, with the catalog that it is upgraded into.

use std::collections::BTreeSet;

use lakeshift_core::inventory::{
    Batch, ExternalLocation, Grant, HIVE_CATALOG, HiveObject, Metastore, Mount, ObjectKind, Relations,
    SKIP_MARKER, Target as Listed, Targets, WideSecurable,
};
use lakeshift_core::upgrade::{Catalogs, Entry};
use lakeshift_core::{ErrorCode, FullName, Problem};
use uuid::Uuid;

use super::side::{drop_meta_columns, folder_path};
use super::{Catalog, Crossing, Recorded, Target, absent};
use crate::guarded;

impl Crossing {
    fn listed(&self, schema: &str) -> Result<Vec<HiveObject>, Problem> {
        let tables = self.source.catalog.tables(&FullName::new(HIVE_CATALOG, schema, ""))?.into_iter();
        let object = |table: Result<super::TableEntry, (String, Problem)>| match table {
            Ok(table) => as_listed(table.described(schema).object),
            Err((name, problem)) => HiveObject::new(ObjectKind::Table, schema, &name).failed(problem),
        };
        Ok(tables.map(object).collect())
    }

    /// Only the files that its readers see count, wherever its partitions lie.
    fn measure(&self, name: &FullName, recorded: &Recorded, entry: &mut Entry) -> Result<u64, Problem> {
        self.source.adopt_definition(name, entry)?;
        let (partitions, elsewhere) = super::reading::registered(recorded);
        let own = self.source.files(name, entry, partitions)?;
        let mut bytes = guarded(&name.to_string(), || Ok(own.bytes()?))?;
        for location in elsewhere {
            let files = self.source.folder(name, Some(&location))?.list()?.files;
            bytes +=
                files.iter().filter(|(path, _)| !path.is_hidden()).map(|(_, file)| file.size).sum::<u64>();
        }
        Ok(bytes)
    }

    fn no_shared_mapping(&self) -> Problem {
        let message = format!("{} has no place for a mapping file", self.source.catalog.address());
        Problem::new(ErrorCode::Unsupported, message, "Export the mapping, and share that file.")
    }
}

/// A Delta or Iceberg table's own definition is only read with its details, and must then not pass for a change.
fn as_listed(mut object: HiveObject) -> HiveObject {
    match object.format.as_deref() {
        Some("DELTA" | "ICEBERG") => {
            let stated = serde_json::json!([object.properties, object.comment]).to_string();
            object.listing_digest = Some(Uuid::new_v5(&Uuid::NAMESPACE_OID, stated.as_bytes()).to_string());
            (object.columns, object.is_sketch) = (None, true);
        }
        _ => drop_meta_columns(&mut object),
    }
    object
}

impl Metastore for Crossing {
    fn is_local(&self) -> bool {
        true
    }

    fn needs_external_locations(&self) -> bool {
        false
    }

    fn statements(&self) -> u64 {
        0
    }

    fn schema_names(&self) -> Result<Vec<String>, Problem> {
        self.source.catalog.schema_names(HIVE_CATALOG)
    }

    fn schema(&self, name: &str) -> Result<HiveObject, Problem> {
        let name = FullName::new(HIVE_CATALOG, name, "");
        self.source.catalog.schema(&name)?.ok_or_else(|| absent(&*self.source.catalog, &name))
    }

    fn functions(&self, schema: &str) -> Result<Vec<HiveObject>, Problem> {
        self.source.catalog.functions(&FullName::new(HIVE_CATALOG, schema, ""))
    }

    fn relations(&self, schema: &str, _: &BTreeSet<String>) -> Result<Relations, Problem> {
        self.listed(schema).map(Relations::Read)
    }

    fn batch(&self, batch: &Batch) -> Result<Vec<HiveObject>, Problem> {
        let mut objects = self.listed(&batch.schema)?;
        objects.retain(|object| batch.names.binary_search(&object.source.name).is_ok());
        Ok(objects)
    }

    fn inspect(&self, object: &mut HiveObject, _: bool) -> Result<(), Problem> {
        let (name, catalog) = (FullName::in_hive(&object.source), &*self.source.catalog);
        if object.kind != ObjectKind::Table {
            return Ok(());
        }
        // The listing was exact, so only partitions, or an earlier failure, need another request.
        let mut entry = Entry { object: object.clone(), ..Entry::default() };
        let recorded = match object.error.is_some() || !object.partitioned_by.is_empty() {
            true => Problem::unless_fatal(
                Recorded::read(catalog, &name).and_then(|found| found.ok_or_else(|| absent(catalog, &name))),
            )?
            .inspect(|recorded| entry = recorded.table.described(&name.schema)),
            false => Ok(Recorded::default()),
        };
        let recorded = match recorded {
            Ok(recorded) => recorded,
            Err(problem) => {
                object.error = Some(problem);
                return Ok(());
            }
        };
        entry.object.partitions = recorded
            .partitions
            .as_ref()
            .filter(|_| recorded.table.lists_partitions())
            .map(|all| all.len() as u64);
        match entry.object.location.clone().filter(|location| folder_path(location).is_some()) {
            None => {
                entry.object.why_no_size =
                    Some("Its files are not in a folder that Lakeshift can list".into())
            }
            Some(_) => match self.measure(&name, &recorded, &mut entry) {
                Ok(bytes) => (entry.object.bytes, entry.object.why_no_size) = (Some(bytes), None),
                // A store that is closed to this machine says nothing about the table.
                Err(problem)
                    if matches!(problem.code, ErrorCode::PermissionDenied | ErrorCode::Io)
                        || problem.is_fatal() =>
                {
                    entry.object.why_no_size = Some(problem.message);
                }
                Err(problem) => entry.object.error = Some(problem),
            },
        }
        *object = HiveObject { grants: object.grants.take(), is_sketch: false, ..entry.object };
        Ok(())
    }

    fn grants(&self, object: &HiveObject) -> Result<Vec<Grant>, Problem> {
        if object.kind == ObjectKind::Function {
            Ok(Vec::new())
        } else {
            self.source.grants(&FullName::in_hive(&object.source), object.owner.as_deref())
        }
    }

    fn wide_grants(&self, _: WideSecurable) -> Result<Vec<Grant>, Problem> {
        Ok(Vec::new())
    }

    fn workspace_id(&self) -> Option<String> {
        self.present_workspace_id()
    }

    fn mounts(&self) -> Result<Option<Vec<Mount>>, Problem> {
        Ok(Some(Vec::new()))
    }

    fn rejected_clusters(&self) -> Result<Vec<HiveObject>, Problem> {
        Ok(Vec::new())
    }

    fn external_locations(&self) -> Result<Vec<ExternalLocation>, Problem> {
        Ok(Vec::new())
    }

    fn targets(&self) -> Result<Targets, Problem> {
        let unity = match &self.target {
            Target::Local(catalog) => return catalog.targets(),
            Target::Unity(unity) => unity,
        };
        // The metastore can be assessed while its target is down, so that is a gap and no end to the crawl.
        let as_gap = |problem: Problem| Problem { code: ErrorCode::Rejected, ..problem };
        let mut targets = Targets { catalogs: unity.catalog_names().map_err(as_gap)?, ..Targets::default() };
        for catalog in &targets.catalogs {
            let Ok(schemas) = unity.schema_names(catalog) else {
                targets.unlisted.push(catalog.clone());
                continue;
            };
            for schema in schemas {
                let (name, contents) =
                    (format!("{catalog}.{schema}"), self.contents(&FullName::new(catalog, &schema, "")));
                targets.unlisted.extend(contents.is_err().then(|| name.clone()));
                targets.schemas.push(name);
                let relations = contents.iter().flatten().filter(|object| object.kind.is_relation());
                targets.tables.extend(relations.map(|object| Listed::of(catalog, object)));
            }
        }
        Ok(targets)
    }

    fn skip_marker_sql(&self, _: &HiveObject, _: bool) -> Option<String> {
        None
    }

    fn mapping_path(&self) -> String {
        self.source.catalog.address().into()
    }

    fn read_mapping(&self) -> Result<Option<Vec<u8>>, Problem> {
        Err(self.no_shared_mapping())
    }

    fn write_mapping(&self, _: &[u8]) -> Result<(), Problem> {
        Err(self.no_shared_mapping())
    }

    fn set_skip_marker(&self, object: &mut HiveObject, skip: bool) -> Result<(), Problem> {
        let (name, catalog) = (FullName::in_hive(&object.source), &*self.source.catalog);
        catalog.set_parameters(&name, &[(SKIP_MARKER.into(), skip.then(|| "true".into()))])?;
        let now = match object.kind {
            ObjectKind::Schema => catalog.schema(&name)?,
            _ => catalog.table(&name)?.map(|table| table.described(&name.schema).object),
        };
        object.properties = now.ok_or_else(|| absent(catalog, &name))?.properties;
        Ok(())
    }
}
