//! A file's column statistics in a quarter of their size: those of all a table's files are in memory at once.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::ColumnStats;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "Vec<ColumnStats>", into = "Vec<ColumnStats>")]
pub struct PackedStats {
    starts: Arc<[u32]>,
    bytes: Arc<[u8]>,
}

impl PackedStats {
    /// By [`super::StoredField::column`].
    pub fn of(&self, column: usize) -> ColumnStats {
        let packed = self.starts.get(column).and_then(|start| self.bytes.get(*start as usize..));
        packed.and_then(|packed| postcard::from_bytes(packed).ok()).unwrap_or_default()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.starts) + self.bytes.len()
    }
}

impl From<Vec<ColumnStats>> for PackedStats {
    fn from(columns: Vec<ColumnStats>) -> Self {
        let mut bytes = Vec::with_capacity(columns.len() * 32);
        let pack = |stats: &ColumnStats| {
            let start = bytes.len();
            // Statistics that could not be packed read back as unknown.
            postcard::to_io(stats, &mut bytes).ok().and_then(|_| start.try_into().ok()).unwrap_or(u32::MAX)
        };
        Self { starts: columns.iter().map(pack).collect(), bytes: bytes.into() }
    }
}

impl From<PackedStats> for Vec<ColumnStats> {
    fn from(packed: PackedStats) -> Self {
        (0..packed.starts.len()).map(|column| packed.of(column)).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::value::Value;

    fn values() -> impl Strategy<Value = Value> {
        prop_oneof![
            any::<bool>().prop_map(Value::Boolean),
            any::<i64>().prop_map(Value::Integer),
            any::<u64>().prop_map(|bits| Value::Float(f64::from_bits(bits))),
            any::<i128>().prop_map(Value::Decimal),
            ".{0,8}".prop_map(Value::Text),
            any::<Vec<u8>>().prop_map(Value::Bytes),
        ]
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_column_reads_back(
            columns in prop::collection::vec((any::<(u64, Option<u64>, bool)>(), prop::option::of((values(), values()))), 0..6),
        ) {
            let stats = |((compressed_bytes, nulls, has_plain_pages), bounds)| ColumnStats { compressed_bytes, nulls, bounds, has_plain_pages };
            let columns = Vec::from_iter(columns.into_iter().map(stats));
            prop_assert_eq!(Vec::from(PackedStats::from(columns.clone())), columns);
        }
    }
}
