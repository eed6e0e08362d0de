//! What `DESCRIBE DETAIL` says of a Delta table.

use std::collections::BTreeMap;

use lakeshift_core::Problem;
use lakeshift_core::inspect::{PartitionField, TableState, WriteMode};

use crate::action::DELETION_VECTORS;
use crate::api::{Client, Rows};

#[derive(Debug, Default, PartialEq)]
pub struct Detail {
    pub id: String,
    pub location: String,
    pub files: Option<u64>,
    pub bytes: Option<u64>,
    pub properties: BTreeMap<String, String>,
    /// How many deletion vectors there are, and the rows that they delete. Only newer warehouses say.
    pub vectors: Option<(u64, u64)>,
    partitioned_by: Vec<String>,
    clustered_by: Vec<String>,
    protocol: [String; 2],
    features: Vec<String>,
}

impl Detail {
    pub fn read(client: &Client, table: &str) -> Result<Self, Problem> {
        client.query(&format!("DESCRIBE DETAIL {table}")).map(|rows| Self::of(&rows))
    }

    fn of(rows: &Rows) -> Self {
        let cell = |name| rows.texts([name]).ok().and_then(|rows| rows.concat().pop()).unwrap_or_default();
        let list = |name| serde_json::from_str(&cell(name)).unwrap_or_default();
        let statistics: serde_json::Value = serde_json::from_str(&cell("statistics")).unwrap_or_default();
        let figure = |key: &str| super::history::figure(&statistics[key]);
        Self {
            id: cell("id"),
            location: cell("location"),
            files: cell("numFiles").parse().ok(),
            bytes: cell("sizeInBytes").parse().ok(),
            properties: serde_json::from_str(&cell("properties")).unwrap_or_default(),
            vectors: figure("numDeletionVectors").zip(figure("numRowsDeletedByDeletionVectors")),
            partitioned_by: list("partitionColumns"),
            clustered_by: list("clusteringColumns"),
            protocol: ["minReaderVersion", "minWriterVersion"].map(cell),
            features: list("tableFeatures"),
        }
    }

    pub fn describe(&self, state: &mut TableState) {
        let [reader, writer] = &self.protocol;
        let has_vectors =
            self.properties.get(DELETION_VECTORS).is_some_and(|text| text.eq_ignore_ascii_case("true"));
        state.partitioning = self
            .partitioned_by
            .iter()
            .map(|column| PartitionField { column: column.clone(), transform: None })
            .collect();
        state.properties.clone_from(&self.properties);
        state.protocol = Some(format!("Reader {reader}, writer {writer}"));
        state.features.clone_from(&self.features);
        state.write_mode = Some(if has_vectors { WriteMode::MergeOnRead } else { WriteMode::CopyOnWrite });
        (state.files, state.bytes, state.change_files) =
            (self.files, self.bytes, self.vectors.map(|(vectors, _)| vectors));
        if !self.clustered_by.is_empty() {
            state.notes.push(format!("It has liquid clustering by {}.", self.clustered_by.join(", ")));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deletion_vectors_are_counted_only_where_the_warehouse_reports_them() {
        let detail = |column: &str, cell: &str| {
            Detail::of(&Rows {
                columns: vec![column.into()],
                cells: vec![vec![Some(cell.into())]],
                ..Rows::default()
            })
        };
        let reported = r#"{"numRowsDeletedByDeletionVectors":"70","numDeletionVectors":"12"}"#;
        assert_eq!(detail("statistics", reported).vectors, Some((12, 70)));
        assert_eq!(detail("numFiles", "3"), Detail { files: Some(3), ..Detail::default() });
    }
}
