//! One value of a column: a partition value, a default or a bound.

use std::cmp::Ordering;
use std::iter::repeat_n;
use std::sync::Arc;

use arrow::array::*;
use arrow::compute::cast;
use arrow::datatypes::DataType;
use arrow::error::ArrowError;
use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, TimeZone, Timelike};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use crate::schema::{Field, Type};

/// Its meaning comes from its column's [`Type`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Value {
    Boolean(bool),
    /// Also days for a date, and microseconds for a time or timestamp.
    Integer(i64),
    Float(#[serde(with = "bits")] f64),
    /// Unscaled.
    Decimal(i128),
    Text(String),
    Bytes(Vec<u8>),
}

/// JSON has no infinity, and a bound must come back exactly.
mod bits {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(value.to_bits())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
        u64::deserialize(deserializer).map(f64::from_bits)
    }
}

pub const MICROS_PER_DAY: i64 = 86_400_000_000;

impl Value {
    /// Reads a partition value. Text that the type cannot hold exactly gives `None`.
    ///
    /// `zone` applies to a timestamp that states no offset.
    pub fn parse(text: &str, data_type: Type, zone: Tz) -> Option<Self> {
        Some(match data_type {
            Type::Boolean => Self::Boolean(text.to_ascii_lowercase().parse().ok()?),
            Type::Byte => Self::Integer(text.parse::<i8>().ok()?.into()),
            Type::Short => Self::Integer(text.parse::<i16>().ok()?.into()),
            Type::Int => Self::Integer(text.parse::<i32>().ok()?.into()),
            Type::Long => Self::Integer(text.parse().ok()?),
            Type::Float => Self::Float(text.parse::<f32>().ok()?.into()),
            Type::Double => Self::Float(text.parse().ok()?),
            Type::Decimal { precision, scale } => Self::Decimal(parse_decimal(text, precision, scale)?),
            Type::Date => Self::Integer(text.parse::<NaiveDate>().ok()?.to_epoch_days().into()),
            Type::Timestamp => {
                let instant = match parse_local(text) {
                    Some(local) => zone.from_local_datetime(&local).earliest()?.naive_utc(),
                    None => DateTime::parse_from_rfc3339(text).ok()?.naive_utc(),
                };
                Self::Integer(exact_micros(instant)?)
            }
            Type::TimestampNtz => Self::Integer(exact_micros(parse_local(text)?)?),
            Type::String => Self::Text(text.to_owned()),
            Type::Binary => Self::Bytes(text.into()),
            Type::Time | Type::Uuid | Type::Fixed(_) | Type::Struct | Type::List | Type::Map => return None,
        })
    }

    /// The text of a partition value as Hive and Spark write it, a timestamp in `zone`.
    pub fn spell(&self, data_type: Type, zone: Tz) -> Option<String> {
        Some(match (self, data_type) {
            (Self::Boolean(value), _) => value.to_string(),
            (Self::Integer(days), Type::Date) => {
                NaiveDate::from_epoch_days((*days).try_into().ok()?)?.to_string()
            }
            (Self::Integer(micros), Type::Timestamp | Type::TimestampNtz) => {
                let zone = if data_type == Type::Timestamp { zone } else { Tz::UTC };
                let local = DateTime::from_timestamp_micros(*micros)?.with_timezone(&zone);
                local.format("%Y-%m-%d %H:%M:%S%.f").to_string()
            }
            (Self::Integer(value), _) => value.to_string(),
            (Self::Float(value), _) if value.is_infinite() => format!("{value}").replace("inf", "Infinity"),
            (Self::Float(value), Type::Float) => format!("{:?}", *value as f32),
            (Self::Float(value), _) => format!("{value:?}"),
            (Self::Decimal(unscaled), Type::Decimal { scale, .. }) => spell_decimal(*unscaled, scale),
            (Self::Text(text), _) => text.clone(),
            (Self::Decimal(_) | Self::Bytes(_), _) => return None,
        })
    }

    /// A column that holds `value`, or null, in every row.
    pub fn repeat(value: Option<&Self>, field: &Field, rows: usize) -> Result<ArrayRef, ArrowError> {
        let data_type = field.to_arrow().data_type().clone();
        let array: ArrayRef = match value {
            None => return Ok(new_null_array(&data_type, rows)),
            Some(Self::Boolean(value)) => Arc::new(BooleanArray::from(vec![*value; rows])),
            Some(Self::Integer(value)) => Arc::new(Int64Array::from_value(*value, rows)),
            Some(Self::Float(value)) => Arc::new(Float64Array::from_value(*value, rows)),
            Some(Self::Decimal(value)) if matches!(data_type, DataType::Decimal128(..)) => {
                Arc::new(Decimal128Array::from_value(*value, rows).with_data_type(data_type.clone()))
            }
            Some(Self::Decimal(_)) => return Err(ArrowError::CastError("its value is a decimal".into())),
            Some(Self::Text(text)) => Arc::new(StringArray::from_iter_values(repeat_n(text, rows))),
            Some(Self::Bytes(bytes)) => Arc::new(BinaryArray::from_iter_values(repeat_n(bytes, rows))),
        };
        cast(&array, &data_type)
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(match (self, other) {
            (Self::Boolean(a), Self::Boolean(b)) => a.cmp(b),
            (Self::Integer(a), Self::Integer(b)) => a.cmp(b),
            (Self::Float(a), Self::Float(b)) if a.is_nan() && b.is_nan() => Ordering::Equal,
            (Self::Float(a), Self::Float(b)) => a.total_cmp(b),
            (Self::Decimal(a), Self::Decimal(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::Bytes(a), Self::Bytes(b)) => a.cmp(b),
            _ => return None,
        })
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

/// Whether a timestamp's text leaves its zone to the reader.
pub fn lacks_zone(text: &str) -> bool {
    parse_local(text).is_some()
}

fn parse_local(text: &str) -> Option<NaiveDateTime> {
    let midnight = || Some(text.parse::<NaiveDate>().ok()?.and_time(NaiveTime::MIN));
    text.replacen(' ', "T", 1).parse().ok().or_else(midnight)
}

fn exact_micros(time: NaiveDateTime) -> Option<i64> {
    time.nanosecond().is_multiple_of(1000).then(|| time.and_utc().timestamp_micros())
}

fn parse_decimal(text: &str, precision: u8, scale: u8) -> Option<i128> {
    let (mantissa, exponent) = match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<i16>().ok()?),
        None => (text, 0),
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let fraction = fraction.trim_end_matches('0');
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let shift = i64::from(scale) + i64::from(exponent) - i64::try_from(fraction.len()).ok()?;
    let factor = 10_i128.checked_pow(shift.unsigned_abs().try_into().ok()?)?;
    let unscaled = if shift >= 0 {
        digits.checked_mul(factor)?
    } else {
        (digits % factor == 0).then(|| digits / factor)?
    };
    (unscaled.unsigned_abs() < 10_u128.pow(precision.into())).then_some(unscaled)
}

fn spell_decimal(unscaled: i128, scale: u8) -> String {
    let scale = usize::from(scale);
    let digits = format!("{:0>width$}", unscaled.unsigned_abs(), width = scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    format!("{}{whole}{}{fraction}", if unscaled < 0 { "-" } else { "" }, if scale > 0 { "." } else { "" })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const MONEY: Type = Type::Decimal { precision: 7, scale: 2 };

    #[test]
    fn text_is_read_exactly_or_not_at_all() {
        let cases = [
            ("-0.05", MONEY, Some(Value::Decimal(-5))),
            ("1.5E+2", MONEY, Some(Value::Decimal(15_000))),
            ("1.500", MONEY, Some(Value::Decimal(150))),
            ("1.505", MONEY, None),
            ("100000", MONEY, None),
            ("128", Type::Byte, None),
            ("TRUE", Type::Boolean, Some(Value::Boolean(true))),
            ("1969-12-31", Type::Date, Some(Value::Integer(-1))),
            ("1970-01-01 01:00:00", Type::Timestamp, Some(Value::Integer(0))),
            ("1970-01-01T00:00:00.000001Z", Type::Timestamp, Some(Value::Integer(1))),
            ("1970-01-01 01:00:00", Type::TimestampNtz, Some(Value::Integer(3_600_000_000))),
            ("1970-01-01 00:00:00.0000001", Type::Timestamp, None),
        ];
        for (text, data_type, expected) in cases {
            assert_eq!(Value::parse(text, data_type, Tz::Europe__Oslo), expected, "{text} as {data_type}");
        }
    }

    fn typed_values() -> impl Strategy<Value = (Value, Type)> {
        let widest = 10_i128.pow(38);
        prop_oneof![
            any::<i64>().prop_map(|value| (Value::Integer(value), Type::Long)),
            any::<u64>().prop_map(|bits| (Value::Float(f64::from_bits(bits)), Type::Double)),
            any::<u32>().prop_map(|bits| (Value::Float(f32::from_bits(bits).into()), Type::Float)),
            (-719_162..2_932_896_i64).prop_map(|days| (Value::Integer(days), Type::Date)),
            (-(1_i64 << 55)..1 << 57).prop_map(|micros| (Value::Integer(micros), Type::Timestamp)),
            (1 - widest..widest, 0..=38_u8)
                .prop_map(|(value, scale)| (Value::Decimal(value), Type::Decimal { precision: 38, scale })),
        ]
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_spelled_value_reads_back((value, data_type) in typed_values()) {
            let text = value.spell(data_type, Tz::UTC).unwrap();
            prop_assert_eq!(Value::parse(&text, data_type, Tz::UTC), Some(value));
        }

        #[test]
        fn an_accepted_decimal_is_the_number_written(text in "[-+]?[0-9]{0,6}\\.?[0-9]{0,4}([eE][-+]?[0-9]{1,3})?") {
            if let Some(Value::Decimal(unscaled)) = Value::parse(&text, MONEY, Tz::UTC) {
                prop_assert_eq!(text.parse::<f64>().unwrap(), unscaled as f64 / 100.0);
            }
        }
    }
}
