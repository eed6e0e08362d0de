//! The engines that people read and write tables with, and the formats that each handles without a workaround.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::TableFormat::{self, Delta, Hudi, Iceberg, Parquet};
use crate::terms::terms;

terms! {
    QueryEngine {
        Databricks "databricks" "Databricks",
        Spark "spark" "Spark",
        Trino "trino" "Trino",
        Athena "athena" "Athena",
        Snowflake "snowflake" "Snowflake",
        Bigquery "bigquery" "BigQuery",
        Redshift "redshift" "Redshift",
        Flink "flink" "Flink",
        Duckdb "duckdb" "DuckDB",
        Hive "hive" "Hive or Impala",
        Legacy "legacy" "A tool that knows only Parquet",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct EngineChoice {
    pub engine: QueryEngine,
    pub label: String,
    pub reads: Vec<TableFormat>,
    pub writes: Vec<TableFormat>,
}

pub fn engine_choices() -> Vec<EngineChoice> {
    let choice = |engine: &QueryEngine| EngineChoice {
        engine: *engine,
        label: engine.label().into(),
        reads: engine.reads().into(),
        writes: engine.writes().into(),
    };
    QueryEngine::ALL.iter().map(choice).collect()
}

impl QueryEngine {
    pub fn reads(self) -> &'static [TableFormat] {
        match self {
            Self::Spark | Self::Trino | Self::Athena => &[Delta, Iceberg, Hudi, Parquet],
            Self::Databricks | Self::Bigquery | Self::Duckdb => &[Delta, Iceberg, Parquet],
            Self::Redshift | Self::Flink | Self::Hive => &[Iceberg, Hudi, Parquet],
            Self::Snowflake => &[Iceberg, Parquet],
            Self::Legacy => &[Parquet],
        }
    }

    pub fn writes(self) -> &'static [TableFormat] {
        match self {
            Self::Spark => &[Delta, Iceberg, Hudi, Parquet],
            Self::Databricks | Self::Trino => &[Delta, Iceberg, Parquet],
            Self::Flink => &[Iceberg, Hudi, Parquet],
            Self::Athena | Self::Snowflake | Self::Bigquery | Self::Redshift | Self::Duckdb | Self::Hive => {
                &[Iceberg, Parquet]
            }
            Self::Legacy => &[Parquet],
        }
    }
}

impl std::str::FromStr for QueryEngine {
    type Err = String;

    /// In any case.
    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.iter().find(|engine| engine.key().eq_ignore_ascii_case(text.trim()));
        let known = || Vec::from_iter(Self::ALL.iter().map(|engine| engine.key())).join(", ");
        found.copied().ok_or_else(|| format!("`{text}` is not one of {}", known()))
    }
}
