use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "UPPERCASE")]
pub enum TableFormat {
    Delta,
    Iceberg,
    Hudi,
    Parquet,
}

impl TableFormat {
    pub const ALL: [Self; 4] = [Self::Delta, Self::Iceberg, Self::Hudi, Self::Parquet];
}

impl FromStr for TableFormat {
    type Err = String;

    /// In any case.
    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|format| format.to_string().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| format!("`{text}` is not DELTA, ICEBERG, HUDI or PARQUET"))
    }
}

impl fmt::Display for TableFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Delta => "Delta",
            Self::Iceberg => "Iceberg",
            Self::Hudi => "Hudi",
            Self::Parquet => "Parquet",
        })
    }
}
