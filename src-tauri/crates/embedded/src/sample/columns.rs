//! Plausible columns that are the same on every machine.

use std::ops::Range;
use std::sync::Arc;

use arrow::array::*;
use arrow::datatypes::DataType;

/// 2025-01-01, in days from 1970.
const FIRST_DAY: i64 = 20_089;
const MICROS_PER_DAY: i64 = 86_400_000_000;

/// The rows of one file, by their numbers in the table.
pub struct Rows(Range<i64>);

impl Rows {
    pub fn of_file(file: usize, rows_per_file: i64) -> Self {
        Self(file as i64 * rows_per_file..(file as i64 + 1) * rows_per_file)
    }

    pub fn ids(&self) -> ArrayRef {
        Arc::new(Int64Array::from_iter_values(self.0.clone().map(|row| row + 1)))
    }

    pub fn longs(&self, seed: u64, range: Range<i64>) -> ArrayRef {
        Arc::new(Int64Array::from_iter_values(self.draw(seed, range)))
    }

    pub fn ints(&self, seed: u64, range: Range<i64>) -> ArrayRef {
        Arc::new(Int32Array::from_iter_values(self.draw(seed, range).map(|value| value as i32)))
    }

    pub fn ratios(&self, seed: u64) -> ArrayRef {
        Arc::new(Float64Array::from_iter_values(
            self.draw(seed, 5000..15_000).map(|value| value as f64 / 10_000.0),
        ))
    }

    pub fn money(&self, seed: u64, cents: Range<i64>) -> ArrayRef {
        let amounts = Decimal128Array::from_iter_values(self.draw(seed, cents).map(i128::from));
        Arc::new(amounts.with_data_type(DataType::Decimal128(12, 2)))
    }

    /// An empty choice stands for null.
    pub fn one_of(&self, seed: u64, choices: &[&str]) -> ArrayRef {
        let picks = self.draw(seed, 0..choices.len() as i64).map(|index| choices[index as usize]);
        Arc::new(picks.map(|pick| (!pick.is_empty()).then_some(pick)).collect::<StringArray>())
    }

    pub fn some_of(&self, seed: u64, choices: &[&str]) -> ArrayRef {
        let mut lists = ListBuilder::new(StringBuilder::new()).with_field(arrow::datatypes::Field::new(
            "element",
            DataType::Utf8,
            true,
        ));
        for bits in self.draw(seed, 0..1 << choices.len()) {
            lists.append_value(
                choices
                    .iter()
                    .enumerate()
                    .filter(|(index, _)| bits >> index & 1 == 1)
                    .map(|(_, choice)| Some(*choice)),
            );
        }
        Arc::new(lists.finish())
    }

    /// `days` count from the start of 2025, here and below.
    pub fn dates(&self, seed: u64, days: Range<i64>) -> ArrayRef {
        Arc::new(Date32Array::from_iter_values(self.draw(seed, days).map(|day| (FIRST_DAY + day) as i32)))
    }

    pub fn instants(&self, seed: u64, days: Range<i64>) -> ArrayRef {
        Arc::new(TimestampMicrosecondArray::from_iter_values(self.micros(seed, days)).with_timezone("UTC"))
    }

    /// As pandas writes them.
    pub fn nanosecond_instants(&self, seed: u64, days: Range<i64>) -> ArrayRef {
        Arc::new(
            TimestampNanosecondArray::from_iter_values(self.micros(seed, days).map(|micros| micros * 1000))
                .with_timezone("UTC"),
        )
    }

    fn micros(&self, seed: u64, days: Range<i64>) -> impl Iterator<Item = i64> {
        self.draw(seed, (FIRST_DAY + days.start) * MICROS_PER_DAY..(FIRST_DAY + days.end) * MICROS_PER_DAY)
    }

    fn draw(&self, seed: u64, range: Range<i64>) -> impl Iterator<Item = i64> {
        self.0.clone().map(move |row| {
            let stir = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let bits = stir(stir(stir(row.unsigned_abs() + (seed << 40)))) >> 8;
            range.start + (bits % range.end.abs_diff(range.start)).cast_signed()
        })
    }
}
