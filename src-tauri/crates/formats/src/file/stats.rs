//! Column statistics from a footer. A wrong bound makes filters lose rows, so any doubt omits it.

use parquet::basic::{ColumnOrder, Encoding as PageEncoding};
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData};
use parquet::file::statistics::Statistics;
use serde::{Deserialize, Serialize};

use super::{Encoding, StoredField};
use crate::schema::Type;
use crate::value::Value;

/// Longer strings are cut to bounds of this many characters, and binary values to this many bytes.
const BOUND_LENGTH: usize = 32;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ColumnStats {
    pub compressed_bytes: u64,
    pub nulls: Option<u64>,
    /// No value is below the first or above the second, NaN aside.
    pub bounds: Option<(Value, Value)>,
    /// Whether its writer did without a dictionary for some of its values.
    #[serde(default)]
    pub has_plain_pages: bool,
}

impl ColumnStats {
    pub fn of(metadata: &ParquetMetaData, field: &StoredField) -> Self {
        let has_order =
            matches!(metadata.file_metadata().column_order(field.column), ColumnOrder::TYPE_DEFINED_ORDER(_));
        let mut total = Self { nulls: Some(0), ..Self::default() };
        let mut is_bounded = true;
        for chunk in metadata.row_groups().iter().map(|group| group.column(field.column)) {
            let values = chunk.num_values().unsigned_abs();
            total.compressed_bytes += chunk.compressed_size().unsigned_abs();
            total.has_plain_pages |= has_plain_pages(chunk);
            if values == 0 {
                continue;
            }
            let nulls =
                chunk.statistics().and_then(Statistics::null_count_opt).filter(|nulls| *nulls <= values);
            total.nulls = total.nulls.zip(nulls).map(|(sum, nulls)| sum + nulls);
            if nulls == Some(values) {
                continue;
            }
            match (chunk.statistics().and_then(|stats| bounds(stats, field, has_order)), &mut total.bounds) {
                (None, _) => is_bounded = false,
                (first, known @ None) => *known = first,
                (Some((min, max)), Some((lowest, highest))) => {
                    if min < *lowest {
                        *lowest = min;
                    }
                    if max > *highest {
                        *highest = max;
                    }
                }
            }
        }
        Self { bounds: total.bounds.filter(|_| is_bounded), ..total }
    }
}

fn has_plain_pages(chunk: &ColumnChunkMetaData) -> bool {
    let by_dictionary = [PageEncoding::RLE_DICTIONARY, PageEncoding::PLAIN_DICTIONARY];
    match chunk.page_encoding_stats_mask() {
        Some(of_data_pages) => !by_dictionary.iter().any(|encoding| of_data_pages.is_only(*encoding)),
        None => !by_dictionary.iter().any(|encoding| chunk.encodings_mask().is_set(*encoding)),
    }
}

fn bounds(stats: &Statistics, field: &StoredField, has_order: bool) -> Option<(Value, Value)> {
    // Without a declared order, and in the deprecated fields, writers compared everything as signed.
    let is_sorted_by_type = has_order && !stats.is_min_max_deprecated();
    let (min, max) = match (stats, field.encoding) {
        (_, Encoding::Int96 | Encoding::Untyped | Encoding::Foreign(_)) => return None,
        (Statistics::Boolean(s), _) => (Value::Boolean(*s.min_opt()?), Value::Boolean(*s.max_opt()?)),
        (Statistics::Int32(s), Encoding::Unsigned) if is_sorted_by_type => {
            integers(s.min_opt()?.cast_unsigned().into(), s.max_opt()?.cast_unsigned().into(), field)?
        }
        (_, Encoding::Unsigned) => return None,
        (Statistics::Int32(s), _) => integers((*s.min_opt()?).into(), (*s.max_opt()?).into(), field)?,
        (Statistics::Int64(s), _) => integers(*s.min_opt()?, *s.max_opt()?, field)?,
        _ if !is_sorted_by_type => return None,
        (Statistics::Float(s), _) => floats((*s.min_opt()?).into(), (*s.max_opt()?).into())?,
        (Statistics::Double(s), _) => floats(*s.min_opt()?, *s.max_opt()?)?,
        _ => bytes(stats.min_bytes_opt()?, stats.max_bytes_opt()?, field.data_type, stats)?,
    };
    (min <= max).then_some((min, max))
}

fn integers(min: i64, max: i64, field: &StoredField) -> Option<(Value, Value)> {
    let (min, max) = match (field.data_type, field.encoding) {
        (Type::Decimal { .. }, _) => return Some((Value::Decimal(min.into()), Value::Decimal(max.into()))),
        (_, Encoding::Millis) => (min.checked_mul(1000)?, max.checked_mul(1000)?),
        (_, Encoding::Nanos) => (min.div_euclid(1000), max.checked_add(999)?.div_euclid(1000)),
        _ => (min, max),
    };
    Some((Value::Integer(min), Value::Integer(max)))
}

fn floats(min: f64, max: f64) -> Option<(Value, Value)> {
    // Writers do not tell the two zeros apart, while Iceberg does.
    let (min, max) = (if min == 0.0 { -0.0 } else { min }, if max == 0.0 { 0.0 } else { max });
    (!min.is_nan() && !max.is_nan()).then_some((Value::Float(min), Value::Float(max)))
}

fn bytes(min: &[u8], max: &[u8], data_type: Type, stats: &Statistics) -> Option<(Value, Value)> {
    let has_length = |length: usize| min.len() == length && max.len() == length;
    match data_type {
        Type::String => {
            let (min, max) = (str::from_utf8(min).ok()?, str::from_utf8(max).ok()?);
            Some((Value::Text(min.chars().take(BOUND_LENGTH).collect()), Value::Text(text_ceiling(max)?)))
        }
        Type::Binary => {
            Some((Value::Bytes(min[..min.len().min(BOUND_LENGTH)].into()), Value::Bytes(bytes_ceiling(max)?)))
        }
        Type::Decimal { .. } => {
            // Writers of variable-length decimals have compared them as bytes.
            let is_fixed = matches!(stats, Statistics::FixedLenByteArray(_)) && has_length(min.len());
            is_fixed.then_some((Value::Decimal(unscaled(min)?), Value::Decimal(unscaled(max)?)))
        }
        Type::Fixed(length) if has_length(length.try_into().ok()?) => {
            Some((Value::Bytes(min.into()), Value::Bytes(max.into())))
        }
        // Iceberg's Java readers order UUIDs as signed numbers, and Parquet as bytes.
        _ => None,
    }
}

fn unscaled(big_endian: &[u8]) -> Option<i128> {
    let mut wide = [if *big_endian.first()? >= 0x80 { 0xff } else { 0 }; 16];
    wide.get_mut(16_usize.checked_sub(big_endian.len())?..)?.copy_from_slice(big_endian);
    Some(i128::from_be_bytes(wide))
}

/// A short text that is not below `text`: merely cutting it would be.
fn text_ceiling(text: &str) -> Option<String> {
    let Some((cut, _)) = text.char_indices().nth(BOUND_LENGTH) else { return Some(text.to_owned()) };
    text[..cut].char_indices().rev().find_map(|(position, last)| {
        let next = (last..=char::MAX).nth(1)?;
        Some(format!("{}{next}", &text[..position]))
    })
}

fn bytes_ceiling(bytes: &[u8]) -> Option<Vec<u8>> {
    if bytes.len() <= BOUND_LENGTH {
        return Some(bytes.into());
    }
    let position = bytes[..BOUND_LENGTH].iter().rposition(|byte| *byte < u8::MAX)?;
    Some([&bytes[..position], &[bytes[position] + 1]].concat())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn stored(data_type: Type, encoding: Encoding) -> StoredField {
        StoredField {
            name: "c".into(),
            id: None,
            data_type,
            encoding,
            decimal_bytes: None,
            column: 0,
            children: Vec::new(),
        }
    }

    #[test]
    fn deprecated_bounds_count_only_for_signed_numbers() {
        let text = Statistics::byte_array(Some("é".into()), Some("z".into()), None, Some(0), true);
        let number = Statistics::int32(Some(-1), Some(1), None, Some(0), true);

        assert_eq!(bounds(&text, &stored(Type::String, Encoding::Usual), true), None);
        assert_eq!(bounds(&number, &stored(Type::Long, Encoding::Unsigned), true), None);
        let signed = bounds(&number, &stored(Type::Int, Encoding::Usual), false);
        assert_eq!(signed, Some((Value::Integer(-1), Value::Integer(1))));
    }

    #[test]
    fn nanoseconds_round_outwards() {
        let stats = Statistics::int64(Some(-1), Some(1), None, Some(0), false);
        let rounded = bounds(&stats, &stored(Type::Timestamp, Encoding::Nanos), true);
        assert_eq!(rounded, Some((Value::Integer(-1), Value::Integer(1))));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_cut_upper_bound_is_never_below_its_value(
            text in "[a\u{d7ff}\u{10ffff}é]{0,40}",
            bytes in prop::collection::vec(prop_oneof![Just(255_u8), any::<u8>()], 0..40),
        ) {
            let ceiling = text_ceiling(&text).unwrap();
            prop_assert!(ceiling >= text && ceiling.chars().count() <= BOUND_LENGTH);
            let ceiling = bytes_ceiling(&bytes).unwrap();
            prop_assert!(ceiling >= bytes && ceiling.len() <= BOUND_LENGTH);
        }
    }
}
