//! The sample's larger tables. Several show something that a conversion's review has to point out.

use std::sync::Arc;

use arrow::array::{ArrayRef, RecordBatch, StructArray};
use arrow::compute::cast;
use arrow::datatypes::DataType;
use arrow::error::ArrowError;
use lakeshift_core::TableFormat::{self, Delta, Iceberg, Parquet};

use super::columns::Rows;

pub struct SampleTable {
    pub schema: &'static str,
    pub name: &'static str,
    pub encoding: Encoding,
    pub home: Home,
    pub extra: Extra,
    /// Each file's partition folder and rows.
    pub files: Vec<(String, RecordBatch)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Table(TableFormat),
    Csv,
    Json,
    HiveParquet,
    HiveBuckets,
    HiveCsv,
}

/// Where a table lies, and whether Hive manages it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    External,
    /// External, and reached through its schema's mount.
    Mounted,
    /// External, in a folder that partners fill.
    Shared,
    Managed,
    DbfsRoot,
    Dataset,
}

impl SampleTable {
    /// Relative to the sample's folder.
    pub fn folder(&self) -> String {
        let Self { schema, name, .. } = self;
        match self.home {
            Home::External | Home::Mounted | Home::Managed => format!("{schema}/{name}"),
            Home::Shared => format!("partners/{name}"),
            Home::DbfsRoot => format!("dbfs/user/hive/warehouse/{schema}.db/{name}"),
            Home::Dataset => format!("dbfs/databricks-datasets/{name}"),
        }
    }

    /// As the catalog records it.
    pub fn location(&self) -> String {
        match self.home {
            Home::Mounted => format!("dbfs:/mnt/{}", self.folder()),
            Home::DbfsRoot | Home::Dataset => self.folder().replacen("dbfs/", "dbfs:/", 1),
            Home::External | Home::Shared | Home::Managed => self.folder(),
        }
    }
}

pub enum Extra {
    None,
    Uniform,
    Generated { column: &'static str, expression: &'static str },
    PartitionedByDay { column: &'static str },
}

type Columns = Vec<(&'static str, ArrayRef)>;
type Result<T> = std::result::Result<T, ArrowError>;

pub fn all() -> Result<Vec<SampleTable>> {
    let folders =
        |key: &str, values: &[&str]| values.iter().map(|value| format!("{key}={value}")).collect::<Vec<_>>();
    let files = |count: usize| vec![String::new(); count];
    let days = (1..=14).map(|day| format!("order_date=2025-01-{day:02}")).collect();
    let months = (1..=6).map(|month| format!("year=2025/month={month:02}")).collect();
    let generated = Extra::Generated { column: "due_on", expression: "date_add(issued_on, 30)" };
    Ok(vec![
        table(("sales", "orders"), Parquet, days, 2500, orders)?,
        table(("sales", "customers"), Parquet, files(2), 4000, customers)?,
        table(("sales", "returns"), Delta, files(3), 900, returns)?,
        SampleTable { extra: generated, ..table(("sales", "invoices"), Delta, files(4), 2000, invoices)? },
        table(
            ("web", "page_views"),
            Iceberg,
            folders("country", &["BR", "DE", "IN", "JP", "NO", "US"]),
            6000,
            page_views,
        )?,
        SampleTable {
            extra: Extra::PartitionedByDay { column: "clicked_at" },
            ..table(("web", "clicks"), Iceberg, files(5), 4000, clicks)?
        },
        table(("web", "searches"), Parquet, files(4), 5000, searches)?,
        table(
            ("supply", "inventory"),
            Delta,
            folders("warehouse", &["east", "north", "south", "west"]),
            1200,
            inventory,
        )?,
        table(("supply", "shipments"), Parquet, files(5), 1500, shipments)?,
        table(("supply", "products"), Iceberg, files(1), 1200, products)?,
        SampleTable {
            extra: Extra::Uniform,
            ..table(("finance", "ledger"), Delta, folders("quarter", &["1", "2"]), 8000, ledger)?
        },
        table(("finance", "exchange_rates"), Parquet, months, 150, exchange_rates)?,
    ])
}

fn table(
    (schema, name): (&'static str, &'static str),
    format: TableFormat,
    folders: Vec<String>,
    rows_per_file: i64,
    columns: fn(&Rows, i64) -> Result<Columns>,
) -> Result<SampleTable> {
    let file = |(index, folder)| {
        Ok((
            folder,
            RecordBatch::try_from_iter(columns(&Rows::of_file(index, rows_per_file), index as i64)?)?,
        ))
    };
    Ok(SampleTable {
        schema,
        name,
        encoding: Encoding::Table(format),
        home: if schema == "web" { Home::Mounted } else { Home::External },
        extra: Extra::None,
        files: folders.into_iter().enumerate().map(file).collect::<Result<_>>()?,
    })
}

fn orders(rows: &Rows, day: i64) -> Result<Columns> {
    Ok(vec![
        ("order_id", rows.ids()),
        ("customer_id", rows.longs(1, 1..8001)),
        ("placed_at", rows.instants(2, day..day + 1)),
        ("channel", rows.one_of(3, &["web", "app", "store", "phone"])),
        ("total", rows.money(4, 499..120_000)),
    ])
}

fn customers(rows: &Rows, _: i64) -> Result<Columns> {
    let segments = ["consumer", "business", "education", ""];
    Ok(vec![
        ("customer_id", rows.ids()),
        ("segment", rows.one_of(1, &segments)),
        ("joined_on", rows.dates(2, -1500..0)),
    ])
}

fn returns(rows: &Rows, _: i64) -> Result<Columns> {
    let reasons = ["damaged", "wrong size", "late", ""];
    Ok(vec![
        ("order_id", rows.longs(1, 1..35_001)),
        ("reason", rows.one_of(2, &reasons)),
        ("refund", rows.money(3, 499..40_000)),
    ])
}

fn invoices(rows: &Rows, week: i64) -> Result<Columns> {
    let first = week * 7;
    Ok(vec![
        ("invoice_id", rows.ids()),
        ("issued_on", rows.dates(1, first..first + 7)),
        ("due_on", rows.dates(1, first + 30..first + 37)),
        ("amount", rows.money(2, 1000..900_000)),
    ])
}

fn page_views(rows: &Rows, _: i64) -> Result<Columns> {
    let pages = ["/", "/search", "/cart", "/checkout", "/help"];
    Ok(vec![
        ("view_id", rows.ids()),
        ("viewed_at", rows.instants(1, 0..14)),
        ("page", rows.one_of(2, &pages)),
        ("load_ms", rows.ints(3, 40..3000)),
    ])
}

fn clicks(rows: &Rows, day: i64) -> Result<Columns> {
    let elements = ["banner", "buy", "menu", "filter"];
    Ok(vec![
        ("view_id", rows.longs(1, 1..36_001)),
        ("clicked_at", rows.instants(2, day..day + 1)),
        ("element", rows.one_of(3, &elements)),
    ])
}

/// Its nanosecond timestamps have to be rewritten.
fn searches(rows: &Rows, day: i64) -> Result<Columns> {
    let terms = ["rain jacket", "tent", "wool socks", "kayak", "head torch"];
    Ok(vec![
        ("searched_at", rows.nanosecond_instants(1, day..day + 1)),
        ("term", rows.one_of(2, &terms)),
        ("hits", rows.ints(3, 0..400)),
    ])
}

fn inventory(rows: &Rows, _: i64) -> Result<Columns> {
    Ok(vec![
        ("product_id", rows.longs(1, 1..1201)),
        ("on_hand", rows.ints(2, 0..900)),
        ("counted_on", rows.dates(3, 0..14)),
    ])
}

/// Its two oldest files hold a narrower integer.
fn shipments(rows: &Rows, file: i64) -> Result<Columns> {
    let weight =
        cast(&rows.longs(1, 80..30_000), if file < 2 { &DataType::Int32 } else { &DataType::Int64 })?;
    Ok(vec![
        ("shipment_id", rows.ids()),
        ("weight_grams", weight),
        ("service", rows.one_of(2, &["standard", "express", "freight"])),
    ])
}

fn products(rows: &Rows, _: i64) -> Result<Columns> {
    let size = StructArray::try_from(vec![
        ("width_mm", rows.ints(1, 10..2000)),
        ("height_mm", rows.ints(2, 10..2000)),
    ])?;
    let tags = rows.some_of(3, &["outdoor", "sale", "recycled", "new"]);
    Ok(vec![
        ("product_id", rows.ids()),
        ("size", Arc::new(size)),
        ("tags", tags),
        ("price", rows.money(4, 299..90_000)),
    ])
}

fn ledger(rows: &Rows, quarter: i64) -> Result<Columns> {
    Ok(vec![
        ("entry_id", rows.ids()),
        ("booked_on", rows.dates(1, quarter * 90..quarter * 90 + 90)),
        ("account", rows.one_of(2, &["revenue", "refunds", "freight", "payroll"])),
        ("amount", rows.money(3, -500_000..500_000)),
    ])
}

/// Its `month=01` is inferred as a string, and can be corrected.
fn exchange_rates(rows: &Rows, _: i64) -> Result<Columns> {
    Ok(vec![
        ("day", rows.ints(1, 1..29)),
        ("currency", rows.one_of(2, &["EUR", "GBP", "CHF", "CAD"])),
        ("rate", rows.ratios(3)),
    ])
}
