//! Gives stored arrays a table's names and types, or fails. It never rounds or nulls a value.

use std::sync::Arc;

use arrow::array::{Array, ArrayRef, AsArray, ListArray, MapArray, StructArray};
use arrow::compute::{CastOptions, cast_with_options};
use arrow::datatypes::{DataType, Fields, TimeUnit};
use arrow::error::ArrowError;

use super::{Binding, Encoding, StoredField};
use crate::schema::{Field, Type};
use crate::value::Value;

type Result<T> = std::result::Result<T, ArrowError>;

/// Whether a stored field can mean a value of this type without a guess.
pub fn can_read(stored: &StoredField, data_type: Type) -> bool {
    let is_integer = |data_type: Type| data_type.integer_bits().is_some();
    let is_bytes_or_text = |data_type: Type| data_type.is_bytes() || data_type == Type::String;
    match (stored.data_type, data_type) {
        (from, to) if from == to || stored.encoding == Encoding::Untyped => true,
        (from, Type::Double | Type::Decimal { .. }) if is_integer(from) => true,
        (Type::Float, Type::Double) | (Type::Decimal { .. }, Type::Decimal { .. }) => true,
        (Type::Date, Type::TimestampNtz) => true,
        (from, to) => {
            (is_integer(from) && is_integer(to))
                || (from.is_timestamp() && to.is_timestamp())
                || (is_bytes_or_text(from) && is_bytes_or_text(to))
        }
    }
}

/// The field's column, from the stored array if the file has one.
pub fn conform(field: &Field, stored: Option<(&ArrayRef, &Binding)>, rows: usize) -> Result<ArrayRef> {
    let Some((array, binding)) = stored else {
        return Value::repeat(field.initial_default.as_ref(), field, rows);
    };
    let arrow = field.to_arrow();
    let mismatch = || ArrowError::CastError(format!("the file holds {}", array.data_type()));
    Ok(match (arrow.data_type(), array.data_type()) {
        (_, DataType::Null) => Value::repeat(None, field, rows)?,
        (DataType::Struct(members), _) => {
            Arc::new(conform_struct(field, members, array.as_struct_opt().ok_or_else(mismatch)?, binding)?)
        }
        (DataType::List(element), _) => {
            let list = array.as_list_opt::<i32>().ok_or_else(mismatch)?;
            let values =
                conform_children(field, std::slice::from_ref(list.values()), binding, list.values().len())?;
            let values = values.into_iter().next().ok_or_else(mismatch)?;
            Arc::new(ListArray::try_new(
                element.clone(),
                list.offsets().clone(),
                values,
                list.nulls().cloned(),
            )?)
        }
        (DataType::Map(entry, _), _) => {
            let (Some(map), DataType::Struct(pair)) = (array.as_map_opt(), entry.data_type()) else {
                return Err(mismatch());
            };
            let entries = conform_struct(field, pair, map.entries(), binding)?;
            Arc::new(MapArray::try_new(
                entry.clone(),
                map.offsets().clone(),
                entries,
                map.nulls().cloned(),
                false,
            )?)
        }
        (wanted, stored) if wanted == stored => array.clone(),
        // The count must be of microseconds, whatever the file's unit.
        (DataType::Int64, DataType::Time32(_) | DataType::Time64(_)) => {
            cast_exactly(&cast_exactly(array, &DataType::Time64(TimeUnit::Microsecond))?, &DataType::Int64)?
        }
        (wanted, _) => cast_exactly(array, wanted)?,
    })
}

fn conform_struct(
    field: &Field,
    members: &Fields,
    stored: &StructArray,
    binding: &Binding,
) -> Result<StructArray> {
    let columns = conform_children(field, stored.columns(), binding, stored.len())?;
    StructArray::try_new_with_length(members.clone(), columns, stored.nulls().cloned(), stored.len())
}

fn conform_children(
    field: &Field,
    stored: &[ArrayRef],
    binding: &Binding,
    rows: usize,
) -> Result<Vec<ArrayRef>> {
    let child = |(child, binding): (&Field, &Option<Binding>)| {
        conform(
            child,
            binding.as_ref().and_then(|binding| Some((stored.get(binding.position)?, binding))),
            rows,
        )
    };
    field.children.iter().zip(&binding.children).map(child).collect()
}

/// Casts, and proves that nothing changed by casting back.
fn cast_exactly(array: &ArrayRef, wanted: &DataType) -> Result<ArrayRef> {
    let strict = CastOptions { safe: false, ..CastOptions::default() };
    let result = cast_with_options(array, wanted, &strict)?;
    // A float only ever widens, and a NaN's bits need not survive the way back.
    if array.data_type().is_floating() || &cast_with_options(&result, array.data_type(), &strict)? == array {
        Ok(result)
    } else {
        Err(ArrowError::CastError(format!("some {} values change as {wanted}", array.data_type())))
    }
}
