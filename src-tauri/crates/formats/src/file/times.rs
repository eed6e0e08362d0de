//! Scans a time column for what its footer cannot say.

use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{DataType, Int96};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};

use super::{Encoding, StoredField};
use crate::schema::Type;
use crate::snapshot::DataFile;
use crate::value::MICROS_PER_DAY;
use crate::{Folder, Result};

const JULIAN_DAY_OF_EPOCH: i128 = 2_440_588;
const NANOS_PER_DAY: i128 = MICROS_PER_DAY as i128 * 1000;

/// Days are counted from 1970. With no values, the first is after the last.
#[derive(Debug, Clone, Copy)]
pub struct TimeRange {
    pub first_day: i128,
    pub last_day: i128,
    pub has_nanoseconds: bool,
}

pub fn scan_times(folder: &Folder, file: &DataFile, field: &StoredField) -> Result<TimeRange> {
    let mut range = TimeRange { first_day: i128::MAX, last_day: i128::MIN, has_nanoseconds: false };
    let mut note = |nanos: i128| {
        range.first_day = range.first_day.min(nanos.div_euclid(NANOS_PER_DAY));
        range.last_day = range.last_day.max(nanos.div_euclid(NANOS_PER_DAY));
        range.has_nanoseconds |= nanos % 1000 != 0;
    };
    let unit = match (field.data_type, field.encoding) {
        (Type::Date, _) => NANOS_PER_DAY,
        (_, Encoding::Millis | Encoding::Bare { is_millis: true }) => 1_000_000,
        (_, Encoding::Nanos) => 1,
        _ => 1000,
    };
    let chunks = file.open(folder)?;
    chunks.decode(|| {
        let reader = SerializedFileReader::new(chunks.clone())?;
        for group in 0..reader.num_row_groups() {
            match reader.get_row_group(group)?.get_column_reader(field.column)? {
                ColumnReader::Int96ColumnReader(column) => {
                    for_each(column, |value| note(int96_nanos(value)))?
                }
                ColumnReader::Int64ColumnReader(column) => {
                    for_each(column, |value| note(i128::from(*value) * unit))?
                }
                ColumnReader::Int32ColumnReader(column) => {
                    for_each(column, |value| note(i128::from(*value) * unit))?
                }
                _ => return Err(ParquetError::General(format!("column `{}` holds no times", field.name))),
            }
        }
        Ok(())
    })?;
    Ok(range)
}

fn for_each<T: DataType>(
    mut column: ColumnReaderImpl<T>,
    mut visit: impl FnMut(&T::T),
) -> Result<(), ParquetError> {
    let (mut definitions, mut repetitions, mut values) = (Vec::new(), Vec::new(), Vec::new());
    while column.read_records(4096, Some(&mut definitions), Some(&mut repetitions), &mut values)?.2 > 0 {
        values.drain(..).for_each(|value| visit(&value));
        definitions.clear();
        repetitions.clear();
    }
    Ok(())
}

fn int96_nanos(value: &Int96) -> i128 {
    let &[low, high, julian_day] = value.data() else { return 0 };
    let nanos_of_day = (u64::from(high) << 32 | u64::from(low)).cast_signed();
    (i128::from(julian_day.cast_signed()) - JULIAN_DAY_OF_EPOCH) * NANOS_PER_DAY + i128::from(nanos_of_day)
}
