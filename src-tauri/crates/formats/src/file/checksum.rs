//! A checksum of rows that ignores the order of rows, columns and struct members, and an integer's
//! width. It tells null from empty, and notices a value that moves to another row or column.

use arrow::array::{Array, ArrayRef, AsArray, RecordBatch};
use arrow::buffer::OffsetBuffer;
use arrow::compute::cast;
use arrow::datatypes::{DataType, Decimal128Type, Fields, Float64Type, Int64Type};
use arrow::error::ArrowError;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use crate::{Error, Result};

const NULL: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checksum {
    pub rows: u64,
    sum: u64,
}

impl Checksum {
    pub fn add(&mut self, batch: &RecordBatch) -> Result<()> {
        let hashes = hash_members(batch.schema_ref().fields(), batch.columns(), batch.num_rows());
        self.sum = hashes.map_err(Error::internal)?.into_iter().fold(self.sum, u64::wrapping_add);
        self.rows += batch.num_rows() as u64;
        Ok(())
    }

    pub fn plus(self, other: Self) -> Self {
        Self { rows: self.rows + other.rows, sum: self.sum.wrapping_add(other.sum) }
    }

    pub fn digest(self) -> String {
        format!("{:016x}", self.sum)
    }
}

pub(super) fn hash_values(array: &dyn Array) -> Result<Vec<u64>, ArrowError> {
    let hash = |bytes: Option<&[u8]>| XxHash3_64::oneshot(bytes.unwrap_or_default());
    let mut hashes: Vec<u64> = match array.data_type() {
        DataType::Struct(members) => hash_members(members, array.as_struct().columns(), array.len())?,
        DataType::List(_) => hash_runs(array.as_list::<i32>().offsets(), array.as_list::<i32>().values())?,
        DataType::Map(..) => hash_runs(array.as_map().offsets(), array.as_map().entries())?,
        DataType::Utf8 | DataType::Binary | DataType::FixedSizeBinary(_) => {
            cast(array, &DataType::Binary)?.as_binary::<i32>().iter().map(hash).collect()
        }
        DataType::Decimal128(..) => {
            let values = array.as_primitive::<Decimal128Type>().values().iter();
            values.map(|value| hash(Some(&value.to_le_bytes()))).collect()
        }
        DataType::Float32 | DataType::Float64 => {
            let bits = |value: &f64| if value.is_nan() { f64::NAN.to_bits() } else { value.to_bits() };
            let wide = cast(array, &DataType::Float64)?;
            wide.as_primitive::<Float64Type>().values().iter().map(|value| mix(bits(value), 1)).collect()
        }
        _ => {
            let wide = cast(array, &DataType::Int64)?;
            wide.as_primitive::<Int64Type>()
                .values()
                .iter()
                .map(|value| mix(value.cast_unsigned(), 2))
                .collect()
        }
    };
    if let Some(nulls) = array.nulls() {
        hashes.iter_mut().zip(nulls).filter(|(_, is_valid)| !is_valid).for_each(|(hash, _)| *hash = NULL);
    }
    Ok(hashes)
}

fn hash_members(fields: &Fields, columns: &[ArrayRef], rows: usize) -> Result<Vec<u64>, ArrowError> {
    let mut sums = vec![0_u64; rows];
    for (field, column) in fields.iter().zip(columns) {
        let name = XxHash3_64::oneshot(field.name().as_bytes());
        sums.iter_mut()
            .zip(hash_values(column)?)
            .for_each(|(sum, value)| *sum = sum.wrapping_add(mix(value, name)));
    }
    Ok(sums.into_iter().map(|sum| mix(sum, 3)).collect())
}

fn hash_runs(offsets: &OffsetBuffer<i32>, items: &dyn Array) -> Result<Vec<u64>, ArrowError> {
    let items = hash_values(items)?;
    let run = |ends: &[i32]| {
        items[ends[0] as usize..ends[1] as usize].iter().fold(4, |hash, item| mix(*item, hash))
    };
    Ok(offsets.windows(2).map(run).collect())
}

fn mix(value: u64, seed: u64) -> u64 {
    XxHash3_64::oneshot(&(u128::from(seed) << 64 | u128::from(value)).to_le_bytes())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arrow::array::{Decimal128Array, Float64Array, Int8Array, Int64Array, ListArray, StringArray};

    use super::*;

    fn checksum(columns: Vec<(&str, ArrayRef)>) -> Checksum {
        let mut checksum = Checksum::default();
        checksum.add(&RecordBatch::try_from_iter(columns).unwrap()).unwrap();
        checksum
    }

    fn texts(values: &[Option<&str>]) -> ArrayRef {
        Arc::new(StringArray::from(values.to_vec()))
    }

    #[test]
    fn order_and_integer_width_do_not_count() {
        let first = vec![("n", Arc::new(Int8Array::from(vec![1, 2])) as _), ("t", texts(&[Some("a"), None]))];
        let second =
            vec![("t", texts(&[None, Some("a")])), ("n", Arc::new(Int64Array::from(vec![2, 1])) as _)];
        assert_eq!(checksum(first), checksum(second));
    }

    #[test]
    fn null_differs_from_empty() {
        assert_ne!(checksum(vec![("t", texts(&[None]))]), checksum(vec![("t", texts(&[Some("")]))]));
        let lists = [None, Some(vec![]), Some(vec![None]), Some(vec![Some(0)])].map(|list| {
            checksum(vec![("l", Arc::new(ListArray::from_iter_primitive::<Int64Type, _, _>([list])))]).sum
        });
        assert_eq!(std::collections::HashSet::from(lists).len(), 4);
    }

    #[test]
    fn no_number_stands_for_null() {
        let [null, lookalike] = [None, Some(NULL.cast_signed())]
            .map(|value| checksum(vec![("n", Arc::new(Int64Array::from(vec![value])))]));
        assert_ne!(null, lookalike);
    }

    /// An interrupted run holds its sums, and a later release may resume it.
    #[test]
    fn the_sum_of_the_same_rows_never_changes() {
        let columns: Vec<(&str, ArrayRef)> = vec![
            ("n", Arc::new(Int64Array::from(vec![Some(-5), None]))),
            ("x", Arc::new(Float64Array::from(vec![0.5, f64::NAN]))),
            ("d", Arc::new(Decimal128Array::from(vec![1, -1]))),
            ("t", texts(&[Some("a"), Some("")])),
            ("l", Arc::new(ListArray::from_iter_primitive::<Int64Type, _, _>([Some([Some(1), None]), None]))),
        ];
        assert_eq!(checksum(columns).digest(), "27adfadee3119f52");
    }

    #[test]
    fn a_value_in_another_row_or_column_counts() {
        let (ab, ba) = (texts(&[Some("a"), Some("b")]), texts(&[Some("b"), Some("a")]));
        assert_ne!(
            checksum(vec![("x", ab.clone()), ("y", ab.clone())]),
            checksum(vec![("x", ab.clone()), ("y", ba)])
        );
        assert_ne!(checksum(vec![("x", ab.clone())]), checksum(vec![("y", ab)]));
    }
}
