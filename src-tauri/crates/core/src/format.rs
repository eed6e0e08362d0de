use std::fmt;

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
