//! A table in the inspector, as far as a SQL warehouse describes it. Only `measure` and a sample read its rows.

mod detail;
mod files;
mod history;

pub use detail::Detail;
pub use history::commits;
use lakeshift_core::inspect::{
    Evidence, InspectRequest, InspectedColumn, Inspection, Observation, PartitionField, Retention, RowSample,
    TableState, no_such_version,
};
use lakeshift_core::inventory::{HIVE_CATALOG, HiveObject, ObjectKind, Source};
use lakeshift_core::{ErrorCode, Problem, TableFormat};

use crate::api::Client;
use crate::hive::description;
use crate::sql::{Name, identifier, split_name, without_variables};
use crate::{Databricks, canonical_name, maintain, plan};

/// A table by name, or a Delta table by URL.
pub struct Described {
    pub fqn: String,
    /// Absent for a URL.
    pub name: Option<Name>,
    pub sql: String,
    pub format: TableFormat,
    object: HiveObject,
    rows: Vec<[String; 3]>,
}

impl Described {
    pub fn read(client: &Client, table: &str) -> Result<Self, Problem> {
        let (name, sql) = match plan::url_in(table) {
            Some((url, _)) => (None, format!("delta.{}", identifier(&url))),
            None => Name::parse(table).map(|name| (Some(name.clone()), name.sql()))?,
        };
        let (fqn, sql) = (canonical_name(table), without_variables(sql)?);
        let rows = client.query(&format!("DESCRIBE TABLE EXTENDED {sql}")).map_err(|problem| match &name {
            None if !problem.is_fatal() => Problem {
                next_step: "By URL, a warehouse describes only Delta tables. For any other, add its bucket as a connection.".into(),
                ..problem
            },
            _ => problem,
        });
        let rows: Vec<[String; 3]> = rows?.leading();
        let pairs: Vec<[String; 2]> =
            rows.iter().map(|[key, value, _]| [key.clone(), value.clone()]).collect();
        let object = description::table(&Source::default(), &pairs);
        let is_parquet =
            object.serde.as_ref().is_some_and(|serde| serde.library.ends_with(".ParquetHiveSerDe"));
        let stated = object.format.as_deref().unwrap_or_default();
        let format = stated.parse().ok().or(is_parquet.then_some(TableFormat::Parquet)).ok_or_else(|| {
            let what =
                if object.kind == ObjectKind::View { "a view".into() } else { format!("stored as {stated}") };
            Problem::new(
                ErrorCode::NotATable,
                format!("{fqn} is {what}"),
                "Choose a Delta, Iceberg, Hudi or Parquet table.",
            )
        })?;
        Ok(Self { fqn, name, sql, format, object, rows })
    }

    /// What a query reads for that version.
    fn at(&self, version: Option<&str>) -> Result<String, Problem> {
        let Some(text) = version.map(str::trim) else { return Ok(self.sql.clone()) };
        let number = text.parse::<u64>().ok().filter(|_| self.format != TableFormat::Parquet);
        let number = number.ok_or_else(|| no_such_version(&self.fqn, self.format, text))?;
        Ok(format!("{} VERSION AS OF {number}", self.sql))
    }
}

impl Databricks {
    pub fn inspect(&self, request: &InspectRequest, with_history: bool) -> Result<Inspection, Problem> {
        let (client, mut gaps) = (&self.client, Vec::new());
        let table = Described::read(client, &request.table)?;
        let mut attempt = |what: &str, problem: Problem| {
            gaps.push(format!("{what} could not be read: {}.", problem.message.trim_end_matches('.')))
        };
        let is_delta = table.format == TableFormat::Delta;
        let detail = is_delta.then(|| Detail::read(client, &table.sql)).transpose()?;
        let history = (with_history && table.format != TableFormat::Parquet)
            .then(|| commits(client, &table.sql, history::LISTED));
        let history = Problem::unless_fatal(history.transpose())?.unwrap_or_else(|problem| {
            attempt("Its history", problem);
            None
        });
        let history = history.unwrap_or_default();

        let level = |column: &String| PartitionField { column: column.clone(), transform: None };
        let mut current = TableState {
            version: history.first().map(|commit| commit.version.to_string()),
            is_current: true,
            columns: columns(&table.rows),
            partitioning: table.object.partitioned_by.iter().map(level).collect(),
            properties: table.object.properties.clone(),
            ..TableState::default()
        };
        detail.iter().for_each(|detail| detail.describe(&mut current));
        let wanted = request
            .version
            .as_deref()
            .map(str::trim)
            .filter(|wanted| Some(*wanted) != current.version.as_deref());
        let mut earlier = wanted.map(|wanted| earlier_state(client, &table, wanted, &current)).transpose()?;
        if request.measures() {
            let state = earlier.as_mut().unwrap_or(&mut current);
            let measured = files::measure(client, &table.at(wanted)?, state, request.listed());
            Problem::unless_fatal(measured)?
                .unwrap_or_else(|problem| files::explain(problem, state, &mut attempt));
        } else if let Some(location) =
            table.object.location.as_deref().filter(|_| table.format == TableFormat::Parquet)
        {
            let listed = files::list(client, location, &mut current, request.listed());
            Problem::unless_fatal(listed)?.unwrap_or_else(|problem| attempt("Its folder", problem));
        }

        let mut evidence = Evidence {
            files: current.files.unwrap_or(0),
            bytes: current.bytes.unwrap_or(0),
            is_partitioned: !current.partitioning.is_empty(),
            layout: current.layout.clone(),
            retention: Retention::riskiest(table.format, &current.properties),
            ..Evidence::of(table.format)
        };
        if let Some((vectors, rows)) = detail.as_ref().and_then(|detail| detail.vectors) {
            (evidence.changes.files, evidence.deleted_rows) = (vectors, rows);
            evidence.stored_rows = current.rows.map(|live| live.saturating_add(rows));
        }
        if current.layout.is_none() {
            gaps.push(
                "Partitions and skew are judged only once its files are measured, which scans the table."
                    .into(),
            );
        }
        gaps.push("A warehouse does not show unknown or missing files, unfinished writes, another format's metadata or the size of old versions. For those, inspect its URL through a bucket connection.".into());
        let maintenance = if is_delta { maintain::options(&table.sql, &current) } else { Vec::new() };
        let seen = Observation {
            location: table.object.location.clone(),
            uniform: is_delta
                && crate::observe::lists_iceberg(current.properties.get(crate::action::UNIFORM_FORMATS)),
            timeline_note: history::note(&history),
            timeline: history::timeline(&history),
            state: earlier.unwrap_or(current),
            tracking: Vec::new(),
            evidence,
            gaps,
        };
        Ok(Inspection::of(table.fqn.clone(), table.fqn, seen, maintenance))
    }

    pub fn sample_rows(&self, request: &InspectRequest, limit: usize) -> Result<RowSample, Problem> {
        let relation = Described::read(&self.client, &request.table)?.at(request.version.as_deref())?;
        let rows = self.client.query_large(&format!("SELECT * FROM {relation} LIMIT {limit}"))?;
        let row =
            |cells: Vec<Option<String>>| cells.into_iter().map(|cell| cell.map(RowSample::cell)).collect();
        Ok(RowSample { columns: rows.columns, rows: rows.cells.into_iter().map(row).collect() })
    }

    /// The tables of a schema, of a catalog, or of every catalog but Databricks' own. In Hive, views are among them.
    pub fn find_tables(&self, place: Option<&str>) -> Result<Vec<String>, Problem> {
        let in_hive = |sql: String, column| -> Result<Vec<String>, Problem> {
            Ok(self
                .client
                .query_large(&without_variables(sql)?)?
                .cells
                .into_iter()
                .filter_map(|row| row.into_iter().nth(column)?)
                .collect())
        };
        let inner = match place {
            Some(schema) if schema.contains('.') => {
                let [catalog, name] = split_name(schema, "catalog.schema")?;
                if catalog != HIVE_CATALOG {
                    let tables = crate::browse::tables(&self.client, schema)?.into_iter();
                    return Ok(tables
                        .filter(|table| table.format.is_some())
                        .map(|table| table.fqn)
                        .collect());
                }
                let tables = in_hive(format!("SHOW TABLES IN {HIVE_CATALOG}.{}", identifier(&name)), 1)?;
                return Ok(tables
                    .into_iter()
                    .map(|table| format!("{HIVE_CATALOG}.{name}.{table}"))
                    .collect());
            }
            Some(catalog) if catalog.trim().eq_ignore_ascii_case(HIVE_CATALOG) => {
                let schemas = in_hive(format!("SHOW SCHEMAS IN {HIVE_CATALOG}"), 0)?;
                schemas.into_iter().map(|schema| format!("{HIVE_CATALOG}.{schema}")).collect()
            }
            Some(catalog) => self.namespaces(Some(catalog))?,
            None => self
                .namespaces(None)?
                .into_iter()
                .filter(|name| !["system", "samples"].contains(&name.as_str()))
                .collect(),
        };
        Ok(inner.iter().map(|inner| self.find_tables(Some(inner))).collect::<Result<Vec<_>, _>>()?.concat())
    }
}

fn columns(rows: &[[String; 3]]) -> Vec<InspectedColumn> {
    let listed = rows
        .iter()
        .take_while(|[name, data_type, _]| !description::is_heading(&[name.clone(), data_type.clone()]));
    let column = |[name, data_type, comment]: &[String; 3]| InspectedColumn {
        name: name.clone(),
        data_type: data_type.clone(),
        nullable: true,
        comment: Some(comment.clone()).filter(|comment| !comment.is_empty()),
        children: Vec::new(),
    };
    listed.map(column).collect()
}

fn earlier_state(
    client: &Client,
    table: &Described,
    version: &str,
    current: &TableState,
) -> Result<TableState, Problem> {
    let described = client.query(&format!("DESCRIBE QUERY SELECT * FROM {}", table.at(Some(version))?));
    let rows = described.map_err(|problem| match problem.code {
        ErrorCode::Rejected | ErrorCode::NotFound => {
            let unknown = no_such_version(&table.fqn, table.format, version);
            Problem { message: format!("{}: {}", unknown.message, problem.message), ..unknown }
        }
        _ => problem,
    })?;
    let columns = columns(&rows.leading());
    let mut partitioning = current.partitioning.clone();
    partitioning.retain(|field| columns.iter().any(|column| column.name == field.column));
    Ok(TableState {
        version: Some(version.into()),
        columns,
        partitioning,
        notes: vec!["A warehouse does not give an earlier version's properties, and the partitioning shown is today's. Measure it to see whether its files are still there.".into()],
        ..TableState::default()
    })
}
