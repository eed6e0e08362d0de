//! The schema and partitioning of the result.

use std::collections::HashMap;

use chrono_tz::Tz;
use lakeshift_core::{Finding, TableFormat};

use super::field_ids;
use crate::file::{Bindings, Layout, Matching, bind};
use crate::schema::{Field, Type, dotted, for_each_mut, walk};
use crate::snapshot::DataFile;
use crate::table::iceberg::{self, Lineage};
use crate::table::{Table, hudi};
use crate::value::Value;
use crate::{Error, RelPath, Result, Snapshot, hive};

#[derive(Clone)]
pub struct Target {
    pub format: TableFormat,
    pub is_uniform: bool,
    /// Field for field the shape of the source's schema, so that the source's bindings fit it.
    pub schema: Vec<Field>,
    pub partition_columns: Vec<String>,
    /// Iceberg only: columns that files hold and the table does not.
    pub reserved: Vec<Field>,
    pub last_column_id: i32,
    /// Delta only: how its column mapping finds columns, if it has one.
    pub column_mapping: Option<Matching>,
    /// Delta only: whether a file may hold a column in a narrower type.
    pub may_widen: bool,
    pub iceberg_version: u8,
    pub hudi_keys: hudi::Keys,
    pub zone: Tz,
    pub findings: Vec<Finding>,
}

impl Target {
    pub fn of(
        source: &Snapshot,
        format: TableFormat,
        is_uniform: bool,
        zone: Tz,
        lineage: Option<&Lineage>,
    ) -> Result<Self> {
        let iceberg_version = lineage.map_or(2, Lineage::format_version);
        let mut target =
            Self { is_uniform, iceberg_version, ..Self::with_schema(format, &source.schema, zone) };
        target.check_columns(source)?;
        for_each_mut(&mut target.schema, &mut |field| {
            field.data_type = match (format, field.data_type) {
                (TableFormat::Delta | TableFormat::Hudi, Type::Uuid | Type::Fixed(_)) => Type::Binary,
                (TableFormat::Iceberg | TableFormat::Hudi, Type::Byte | Type::Short) => Type::Int,
                (TableFormat::Hudi, Type::Time) => Type::Long,
                (_, same) => same,
            };
            if format != TableFormat::Iceberg {
                (field.id, field.stored_names) = (None, vec![field.name.clone()]);
            }
        });
        if format == TableFormat::Iceberg {
            (target.reserved, target.last_column_id) = field_ids::assign(source, &mut target.schema, lineage);
        }
        if !target.is_listed() {
            mark_variants(&mut target.schema, "", &source.variants)?;
        }
        if target.has_variant() && format == TableFormat::Iceberg {
            target.iceberg_version = 3;
        }
        for name in &source.partition_columns {
            match target.why_not_a_partition(source, name) {
                Some(cause) => target
                    .findings
                    .push(Finding::loss(format!("Partitioning by `{name}` is not kept, because {cause}."))),
                None => target.partition_columns.push(name.clone()),
            }
        }
        Ok(target)
    }

    /// A table as it is, for files that are appended to it.
    pub fn of_existing(table: &Table, existing: &Snapshot, zone: Tz) -> Result<Self> {
        let is_mapped =
            existing.format == TableFormat::Delta && existing.schema.iter().any(|field| field.id.is_some());
        Ok(Self {
            partition_columns: existing.partition_columns.clone(),
            column_mapping: is_mapped.then_some(existing.matching),
            iceberg_version: if existing.format == TableFormat::Iceberg {
                iceberg::format_version(table)?
            } else {
                2
            },
            ..Self::with_schema(existing.format, &existing.schema, zone)
        })
    }

    fn with_schema(format: TableFormat, schema: &[Field], zone: Tz) -> Self {
        Self {
            format,
            is_uniform: false,
            schema: schema.into(),
            partition_columns: Vec::new(),
            reserved: Vec::new(),
            last_column_id: 0,
            column_mapping: None,
            may_widen: false,
            iceberg_version: 2,
            hudi_keys: hudi::Keys::default(),
            zone,
            findings: Vec::new(),
        }
    }

    pub fn has_variant(&self) -> bool {
        walk(&self.schema).iter().any(|(_, field)| field.is_variant)
    }

    pub fn is_widened(&self) -> bool {
        walk(&self.schema).iter().any(|(_, field)| !field.earlier_types.is_empty())
    }

    /// Whether its readers find files by listing folders, so that every leftover is a row.
    pub fn is_listed(&self) -> bool {
        matches!(self.format, TableFormat::Hudi | TableFormat::Parquet)
    }

    /// Where the target's readers find each column in a file.
    pub fn bindings(&self, layout: &Layout) -> Bindings {
        bind(&self.schema, &layout.fields, self.matching())
    }

    pub fn matching(&self) -> Matching {
        if self.format == TableFormat::Iceberg {
            Matching::ById
        } else {
            self.column_mapping.unwrap_or(Matching::ByName)
        }
    }

    /// The schema under the names that new data files hold.
    pub fn stored_schema(&self) -> Vec<Field> {
        let mut schema = self.schema.clone();
        if self.column_mapping.is_some() {
            for_each_mut(&mut schema, &mut |field| field.name = field.physical_name().into());
        }
        schema
    }

    pub fn partition_fields(&self) -> Vec<&Field> {
        self.partition_columns
            .iter()
            .filter_map(|name| self.schema.iter().find(|field| field.name == *name))
            .collect()
    }

    /// The Hive-style folder of a file's partition, with its final slash.
    pub fn partition_folder(&self, file: &DataFile) -> String {
        let level = |field: &Field| {
            let text =
                file.partition_value(&field.name).and_then(|value| value.spell(field.data_type, self.zone));
            hive::folder_name(&field.name, text.as_deref()) + "/"
        };
        self.partition_fields().into_iter().map(level).collect()
    }

    /// Whether a file lies in a folder that is inside a partition's, and so would hide that partition from hudi-rs.
    pub fn is_below_partitions(&self, path: &RelPath) -> bool {
        let mut folders = path.folder_prefix().split_terminator('/');
        let is_level =
            |name: &String| folders.next().is_some_and(|folder| folder.starts_with(&format!("{name}=")));
        !self.partition_columns.is_empty()
            && self.partition_columns.iter().all(is_level)
            && folders.next().is_some()
    }

    pub fn writes_local_times(&self) -> bool {
        self.format == TableFormat::Parquet
            && self.partition_fields().iter().any(|field| field.data_type == Type::Timestamp)
    }

    fn check_columns(&mut self, source: &Snapshot) -> Result<()> {
        for column in &source.variants {
            match self.format {
                TableFormat::Parquet => self.findings.push(Finding::loss(format!(
                    "Variant column `{column}` becomes a struct of its two binary parts."
                ))),
                TableFormat::Hudi => {
                    return Err(Error::NoSuchType {
                        column: column.clone(),
                        data_type: "variant".into(),
                        target: "Hudi",
                    });
                }
                TableFormat::Delta | TableFormat::Iceberg => {}
            }
        }
        let (format, fields) = (self.format, walk(&source.schema));
        match format {
            TableFormat::Iceberg | TableFormat::Parquet => return Ok(()),
            TableFormat::Hudi => check_for_avro(&fields)?,
            TableFormat::Delta => {}
        }
        for (column, field) in &fields {
            match field.data_type {
                Type::Time if format == TableFormat::Hudi => self.findings.push(Finding::loss(format!(
                    "Spark has no time type, so `{column}` becomes its count of microseconds since midnight."
                ))),
                Type::Time => {
                    return Err(Error::NoSuchType {
                        column: column.clone(),
                        data_type: "time".into(),
                        target: "Delta",
                    });
                }
                Type::Uuid | Type::Fixed(_) => {
                    let message = format!(
                        "{format} has no {} type: `{column}` becomes binary, with the same bytes.",
                        field.data_type
                    );
                    self.findings.push(Finding::warning(message));
                }
                _ => {}
            }
        }
        for siblings in fields.iter().map(|(_, field)| &field.children).chain([&source.schema]) {
            let mut seen = HashMap::new();
            if let Some((a, b)) = siblings
                .iter()
                .find_map(|field| Some((seen.insert(field.name.to_lowercase(), &field.name)?, &field.name)))
            {
                let what = format!("Columns `{a}` and `{b}` differ only by case, which {format} forbids");
                return Err(Error::unsupported(what, "Rename one of them first."));
            }
        }
        Ok(())
    }

    pub fn why_not_a_partition(&self, source: &Snapshot, name: &str) -> Option<String> {
        let data_type = source.schema.iter().find(|field| field.name == name)?.data_type;
        if data_type.is_bytes() || data_type == Type::Time {
            return Some(format!("readers disagree on how to spell a {data_type} partition value"));
        }
        let holds_partitions = matches!(self.format, TableFormat::Iceberg | TableFormat::Hudi);
        let others = self.partition_columns.iter().filter(|other| *other != name).count();
        if others + 1 == source.schema.len() && !holds_partitions {
            return Some("data files need at least one column".into());
        }
        let has_null = || source.files.iter().any(|file| file.partition_value(name).is_none());
        let is_plain = data_type.integer_bits().is_some() || matches!(data_type, Type::String | Type::Date);
        if self.format == TableFormat::Hudi && !is_plain && (data_type != Type::Boolean || has_null()) {
            return Some(format!("Hudi misreads such a {data_type} in a folder's name"));
        }
        let is_in_folders = self.is_listed();
        if is_in_folders && name.starts_with('.') {
            return Some("its folders would be hidden".into());
        }
        let zone = if is_in_folders { self.zone } else { Tz::UTC };
        let trouble = |value: &Value| match value.spell(data_type, zone) {
            _ if self.format == TableFormat::Iceberg => None,
            Some(text) if text.is_empty() || text == hive::NULL => {
                Some(format!("{} would read the value \"{text}\" as null", self.format))
            }
            Some(text)
                if is_in_folders
                    && hive::folder_name(name, Some(&text)).len() > hive::MAX_FOLDER_NAME_BYTES =>
            {
                Some("a value is too long for a folder name".into())
            }
            Some(text) if Value::parse(&text, data_type, zone).as_ref() == Some(value) => None,
            _ => Some("a value has no exact spelling as text".into()),
        };
        source.files.iter().filter_map(|file| file.partition_value(name)).find_map(trouble)
    }
}

/// A variant's parts are no columns of their own, so they have no ids.
fn mark_variants(fields: &mut [Field], parent: &str, variants: &[String]) -> Result<()> {
    for field in fields {
        let column = dotted(parent, &field.name);
        if !variants.contains(&column) {
            mark_variants(&mut field.children, &column, variants)?;
        } else if field.type_text() == "struct<metadata:binary,value:binary>" {
            field.is_variant = true;
            field.children.iter_mut().for_each(|part| (part.id, part.nullable) = (None, false));
        } else {
            return Err(Error::NoSuchType {
                column,
                data_type: "shredded variant".into(),
                target: "a table written by Lakeshift",
            });
        }
    }
    Ok(())
}

fn check_for_avro(fields: &[(String, &Field)]) -> Result<()> {
    for (column, field) in fields {
        let refuse = |cause: &str| {
            Err(Error::unsupported(
                format!("Hudi cannot hold column `{column}`: {cause}"),
                "Rename it first.",
            ))
        };
        match &field.children[..] {
            _ if !hudi::is_avro_name(&field.name) => {
                return refuse(
                    "a name there has only the letters A to Z, digits and underscores, and begins with no digit",
                );
            }
            _ if hudi::is_meta_column(column) => return refuse("it has one of that name itself"),
            _ if column == "_hoodie_is_deleted" => {
                return refuse("its writers would delete the rows in which that is true");
            }
            [key, _] if field.data_type == Type::Map && key.data_type != Type::String => {
                let data_type = format!("map with {} keys", key.data_type);
                return Err(Error::NoSuchType { column: column.clone(), data_type, target: "Hudi" });
            }
            _ => {}
        }
    }
    Ok(())
}
