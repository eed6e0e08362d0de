//! Finds the names in a view's or a function's SQL.
//!
//! It follows only the grammar that decides where a name is a relation, so syntax that it does not know passes through.

mod scanner;
mod tokens;

use serde::{Deserialize, Serialize};

use crate::inventory::{HIVE_CATALOG, Source};

/// What a query uses. It is stored as JSON, so its fields are a file format.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct References {
    /// Tables and views of the Hive metastore, in order. Those of other catalogs are left out.
    pub relations: Vec<Source>,
    /// Functions that are named with their schema.
    pub functions: Vec<Source>,
    /// Calls without a schema. Most are to built-in functions.
    pub bare_calls: Vec<Source>,
    /// Such as `dbfs:/mnt/raw` in ``delta.`dbfs:/mnt/raw` ``.
    pub paths: Vec<String>,
    /// Whether it has an `IDENTIFIER(…)`.
    pub has_dynamic_name: bool,
    /// Why the text could not be followed, with the place.
    pub error: Option<String>,
}

impl References {
    /// `binds_in` is the `catalog.schema` of its unqualified names.
    pub fn of(sql: &str, binds_in: &str) -> Self {
        let (catalog, schema) = binds_in.split_once('.').unwrap_or((HIVE_CATALOG, binds_in));
        let names = match tokens::tokens(sql).and_then(|tokens| scanner::scan(&tokens)) {
            Ok(names) => names,
            Err(flaw) => return Self { error: Some(flaw.describe(sql)), ..Self::default() },
        };
        let is_hive =
            |catalog: &str| [HIVE_CATALOG, "spark_catalog"].contains(&catalog.to_lowercase().as_str());
        let source = |parts: &Vec<String>| match &parts[..] {
            [name] if is_hive(catalog) => Some(Source::new(schema.trim_matches('`'), name)),
            [schema, name] if is_hive(catalog) => Some(Source::new(schema, name)),
            [catalog, schema, name] if is_hive(catalog) => Some(Source::new(schema, name)),
            _ => None,
        };
        let sources = |names: Vec<Vec<String>>| {
            Vec::from_iter(names.iter().filter_map(source).collect::<std::collections::BTreeSet<_>>())
        };
        let is_path = |parts: &Vec<String>| matches!(&parts[..], [_, place] if place.contains(['/', ':']));
        let (paths, relations): (Vec<_>, _) = names.relations.into_iter().partition(is_path);
        let (bare_calls, functions) = names.calls.into_iter().partition(|parts| parts.len() == 1);
        Self {
            relations: sources(relations),
            functions: sources(functions),
            bare_calls: sources(bare_calls),
            paths: paths
                .iter()
                .filter_map(|parts| parts.last())
                .map(|path| crate::inventory::redact::without_login(path))
                .collect(),
            has_dynamic_name: names.has_dynamic_name,
            error: None,
        }
    }
}
