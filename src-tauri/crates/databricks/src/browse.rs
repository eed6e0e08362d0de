//! Catalogs, schemas and tables as the browser shows them. It needs no warehouse.

use lakeshift_core::{Problem, TableFormat, TableSummary};

use crate::Databricks;
use crate::action::UNIFORM_FORMATS;
use crate::api::Client;
use crate::api::unity::TableInfo;
use crate::observe::{convertible_format, lists_iceberg};
use crate::sql::{Name, split_name};

impl Databricks {
    /// The catalogs, or the full names of one catalog's schemas.
    pub fn namespaces(&self, catalog: Option<&str>) -> Result<Vec<String>, Problem> {
        let mut names: Vec<String> = match catalog {
            None => self.client.catalogs()?.into_iter().map(|catalog| catalog.name).collect(),
            Some(catalog) => {
                let [catalog] = split_name(catalog, "catalog")?;
                let schemas = self
                    .client
                    .schemas(&catalog)?
                    .into_iter()
                    .filter(|schema| schema.name != "information_schema");
                schemas.map(|schema| format!("{catalog}.{}", schema.name)).collect()
            }
        };
        names.sort();
        Ok(names)
    }
}

pub fn tables(client: &Client, schema: &str) -> Result<Vec<TableSummary>, Problem> {
    let [catalog, schema] = split_name(schema, "catalog.schema")?;
    let name = |info: &TableInfo| Name {
        catalog: catalog.clone(),
        schema: schema.clone(),
        table: info.name.clone(),
    };
    let mut tables: Vec<_> =
        client.tables(&catalog, &schema)?.iter().map(|info| summary(&name(info), info)).collect();
    tables.sort_by(|a, b| a.fqn.cmp(&b.fqn));
    Ok(tables)
}

fn summary(name: &Name, info: &TableInfo) -> TableSummary {
    let format = convertible_format(name, info);
    let others = |format: &TableFormat| {
        [TableFormat::Delta, TableFormat::Iceberg, TableFormat::Parquet]
            .into_iter()
            .filter(|other| other != format)
            .collect()
    };
    let statistic = |key: &str| info.properties.get(&format!("spark.sql.statistics.{key}"))?.parse().ok();
    TableSummary {
        due_refresh: None,
        fqn: name.to_string(),
        name: name.to_string(),
        format: info.format(),
        uniform: info.format() == Some(TableFormat::Delta)
            && lists_iceberg(info.properties.get(UNIFORM_FORMATS)),
        files: statistic("numFiles"),
        bytes: statistic("totalSize"),
        partitioned_by: info.partition_columns(),
        targets: format.as_ref().map(others).unwrap_or_default(),
        problem: format.err(),
        borrows_from: Vec::new(),
    }
}
