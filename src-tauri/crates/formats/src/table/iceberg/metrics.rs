//! A data file's column metrics, as the items of a manifest entry's arrays.

use iceberg::spec::Schema;

use super::avro::{push_bytes, push_number};
use super::literal::to_datum;
use crate::conversion::MeasuredColumn;
use crate::file::Footer;

/// Each with its number of items. NaN counts are left out: a footer has none, and a guessed zero would lose rows.
#[derive(Default)]
pub struct Metrics([(usize, Vec<u8>); 5]);

impl Metrics {
    pub fn of(footer: &Footer, columns: &[MeasuredColumn], schema: &Schema) -> Self {
        let mut metrics = Self::default();
        let [sizes, values, nulls, lower, upper] = &mut metrics.0;
        for MeasuredColumn { field, column, .. } in columns {
            let (Some(id), stats) = (field.id, footer.columns.of(*column)) else { continue };
            push_number(item(sizes, id), stats.compressed_bytes.cast_signed());
            push_number(item(values, id), footer.rows.cast_signed());
            if let Some(count) = stats.nulls {
                push_number(item(nulls, id), count.cast_signed());
            }
            let data_type = schema.field_by_id(id).and_then(|field| field.field_type.as_primitive_type());
            let bytes = |value| to_datum(value, data_type?)?.to_bytes().ok();
            if let Some((min, max)) = stats.bounds.as_ref().and_then(|(min, max)| bytes(min).zip(bytes(max)))
            {
                push_bytes(item(lower, id), &min);
                push_bytes(item(upper, id), &max);
            }
        }
        metrics
    }

    /// Appends the items of the metric of this name, and says how many they are.
    pub fn append(&self, name: &str, items: &mut Vec<u8>) -> usize {
        let [sizes, values, nulls, lower, upper] = &self.0;
        let (count, bytes) = match name {
            "column_sizes" => sizes,
            "value_counts" => values,
            "null_value_counts" => nulls,
            "lower_bounds" => lower,
            "upper_bounds" => upper,
            _ => return 0,
        };
        items.extend(bytes);
        *count
    }
}

/// Begins an item with its column's id.
fn item((count, bytes): &mut (usize, Vec<u8>), id: i32) -> &mut Vec<u8> {
    *count += 1;
    push_number(bytes, id.into());
    bytes
}
