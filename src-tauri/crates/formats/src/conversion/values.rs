//! The checks that need a file's values, because its schema cannot settle them.

use std::ops::RangeInclusive;
use std::slice;

use lakeshift_core::TableFormat;

use super::target::Target;
use crate::file::{Binding, BoundLeaf, Encoding, StoredField, can_read, read_rows, scan_times};
use crate::schema::{Field, Type};
use crate::snapshot::DataFile;
use crate::value::{MICROS_PER_DAY, Value};
use crate::{Error, Folder, Result, Snapshot};

/// The years 1678 to 2261, in days from 1970. Readers that take INT96 as nanoseconds wrap outside them.
const NANOSECOND_DAYS: RangeInclusive<i128> = -106_650..=106_650;
/// Spark's legacy calendar shifts dates before 1582-10-15, and timestamps before 1900.
const FIRST_GREGORIAN_DAY: i128 = -141_427;
const FIRST_DAY_OF_1900: i128 = -25_567;

/// Compares partition values with the file's own copy of those columns. Returns a reason to rewrite.
pub fn check_constants(
    folder: &Folder,
    source: &Snapshot,
    file: &DataFile,
    bindings: &[Option<Binding>],
) -> Result<Option<String>> {
    for (field, binding) in source.schema.iter().zip(bindings) {
        let (Some(value), Some(bound)) = (file.constant(&field.name), binding) else { continue };
        let stored = &file.footer.layout.fields[bound.position];
        if can_read(stored, field.data_type) && holds_only(folder, file, field, stored, binding, value)? {
            continue;
        }
        // Delta's log is the truth; elsewhere, readers disagree on which copy wins.
        return match source.format {
            TableFormat::Delta => {
                Ok(Some(format!("`{}` differs in the file from its partition value", field.name)))
            }
            _ => Err(Error::Inexact {
                column: field.name.clone(),
                path: folder.resolve(&file.path),
                cause: "the values in the file differ from its partition value".into(),
            }),
        };
    }
    Ok(None)
}

pub fn holds_only(
    folder: &Folder,
    file: &DataFile,
    field: &Field,
    stored: &StoredField,
    binding: &Option<Binding>,
    value: Option<&Value>,
) -> Result<bool> {
    let stats = file.footer.columns.of(stored.column);
    let is_proven = match (value, &stats.bounds) {
        (None, _) => stats.nulls == Some(file.footer.rows),
        (Some(Value::Float(_)), _) | (_, None) => false,
        (Some(value), Some((min, max))) => {
            stored.data_type == field.data_type && stats.nulls == Some(0) && min == value && max == value
        }
    };
    if is_proven {
        return Ok(true);
    }
    let physical = DataFile { constants: Vec::new(), deleted: Default::default(), ..file.clone() };
    let field = Field { nullable: true, ..field.clone() };
    for batch in read_rows(folder, &physical, slice::from_ref(&field), slice::from_ref(binding))? {
        let batch = batch?;
        if batch.column(0) != &Value::repeat(value, &field, batch.num_rows()).map_err(Error::internal)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Refuses times that the result would change. Returns a reason to rewrite a file that could otherwise stay.
pub fn check_times(
    folder: &Folder,
    source: &Snapshot,
    target: &Target,
    file: &DataFile,
    leaves: &[BoundLeaf],
    is_rewritten: bool,
) -> Result<Option<String>> {
    let footer = &file.footer;
    let to_iceberg = target.format == TableFormat::Iceberg;
    // Otherwise the file stays as it is, under readers that treat it as before.
    let is_reinterpreted = is_rewritten || to_iceberg;
    let mut reason = None;
    for (column, _, stored) in leaves {
        let refuse = |cause: &str| {
            Err(Error::Inexact {
                column: column.clone(),
                path: folder.resolve(&file.path),
                cause: cause.into(),
            })
        };
        let is_int96 = stored.encoding == Encoding::Int96;
        let may_lose_digits = match stored.encoding {
            Encoding::Nanos => is_rewritten,
            Encoding::Int96 => {
                is_reinterpreted || (source.format == TableFormat::Parquet && !footer.written_by_spark)
            }
            _ => false,
        };
        let first_safe_day = match stored.data_type {
            _ if !is_reinterpreted => None,
            _ if is_int96 => footer.has_legacy_int96.then_some(FIRST_DAY_OF_1900),
            Type::Date => footer.has_legacy_dates.then_some(FIRST_GREGORIAN_DAY),
            Type::Timestamp => footer.has_legacy_dates.then_some(FIRST_DAY_OF_1900),
            _ => None,
        };
        let may_shift =
            first_safe_day.is_some_and(|safe| first_day(file, stored).is_none_or(|first| first < safe));
        if !may_lose_digits && !may_shift {
            continue;
        }
        let range = scan_times(folder, file, stored)?;
        if may_lose_digits && range.has_nanoseconds {
            return refuse("it has nanosecond digits, and the result holds microseconds");
        }
        if first_safe_day.is_some_and(|safe| range.first_day < safe) {
            return refuse(
                "Spark wrote its oldest dates in the Julian calendar, so other readers would shift them",
            );
        }
        if is_int96
            && to_iceberg
            && (range.first_day < *NANOSECOND_DAYS.start() || range.last_day > *NANOSECOND_DAYS.end())
        {
            reason = Some(format!(
                "`{column}` is INT96 with years outside 1678 to 2261, which some Iceberg readers wrap around"
            ));
        }
    }
    Ok(reason)
}

fn first_day(file: &DataFile, stored: &StoredField) -> Option<i128> {
    match file.footer.columns.of(stored.column).bounds?.0 {
        Value::Integer(days) if stored.data_type == Type::Date => Some(days.into()),
        Value::Integer(micros) => Some(micros.div_euclid(MICROS_PER_DAY).into()),
        _ => None,
    }
}
