//! Small estates for tests.

use std::sync::Arc;

use lakeshift_core::assessment::{Assessment, InventoryRow};
use lakeshift_core::inventory::*;
use lakeshift_core::mapping::{Mapping, MappingFile};

pub const UCX_HEADER: &str = "workspace_name,catalog_name,src_schema,dst_schema,src_table,dst_table";

#[derive(Default, Clone)]
pub struct Estate {
    pub objects: Vec<HiveObject>,
    pub surroundings: Surroundings,
}

pub fn object(kind: ObjectKind, name: &str) -> HiveObject {
    let (schema, name) = name.split_once('.').unwrap_or((name, ""));
    HiveObject { grants: Some(Vec::new()), ..HiveObject::new(kind, schema, name) }
}

pub fn table(name: &str, format: &str, location: &str) -> HiveObject {
    HiveObject {
        format: Some(format.into()),
        location: Some(location.into()),
        ..object(ObjectKind::Table, name)
    }
}

pub fn view(name: &str, text: &str) -> HiveObject {
    let view = Some(ViewDefinition { text: text.into(), ..ViewDefinition::default() });
    HiveObject { view, ..object(ObjectKind::View, name) }
}

/// The mapping after importing each file in turn.
pub fn imported(files: &[&str]) -> Mapping {
    let import = |mapping: Mapping, text: &&str| {
        mapping.patched(MappingFile::read(text.as_bytes()).unwrap().replacing(&mapping))
    };
    files.iter().fold(Mapping::default(), import)
}

impl Estate {
    /// With their schemas. Unity Catalog is empty, and one external location covers `s3://lake`.
    pub fn of(objects: impl IntoIterator<Item = HiveObject>) -> Self {
        let mut objects = Vec::from_iter(objects);
        for schema in objects.iter().map(|object| object.source.schema.clone()).collect::<Vec<_>>() {
            if !schema.is_empty() && !objects.iter().any(|object| object.source == Source::new(&schema, "")) {
                objects.push(object(ObjectKind::Schema, &schema));
            }
        }
        let surroundings = Surroundings { targets: Some(Targets::default()), ..Surroundings::default() };
        Self { objects, surroundings }.covering(&["s3://lake"])
    }

    /// External Delta tables.
    pub fn named(names: &[&str]) -> Self {
        Self::of(names.iter().map(|name| table(name, "DELTA", &format!("s3://lake/{name}"))))
    }

    pub fn covering(mut self, urls: &[&str]) -> Self {
        let location = |(number, url): (usize, &&str)| ExternalLocation {
            name: format!("existing_{number}"),
            url: (*url).into(),
        };
        self.surroundings.external_locations = Some(urls.iter().enumerate().map(location).collect());
        self
    }

    pub fn mounting(mut self, name: &str, source: &str) -> Self {
        self.surroundings
            .mounts
            .get_or_insert_default()
            .push(Mount { name: name.into(), source: source.into() });
        self
    }

    pub fn with_target(mut self, name: &str, properties: &[(&str, &str)]) -> Self {
        let parts: Vec<_> = name.split('.').collect();
        let properties = properties.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect();
        let targets = self.surroundings.targets.get_or_insert_default();
        targets.catalogs.push(parts[0].into());
        targets.tables.push(Target::new(parts[0], parts[1], parts[2], &properties));
        self
    }

    pub fn inventory(&self) -> Arc<Inventory> {
        let items = self.objects.iter().map(|object| Item::new(Outline::of(object), None, true)).collect();
        Arc::new(Inventory::new("ws".into(), items, self.surroundings.clone(), Vec::new()))
    }

    pub fn row(&self, mapping: &Mapping, name: &str) -> InventoryRow {
        let rows =
            Assessment::new(self.inventory(), mapping).page(&Default::default(), 0, usize::MAX, None).rows;
        rows.into_iter().find(|row| row.name == name).unwrap()
    }
}
