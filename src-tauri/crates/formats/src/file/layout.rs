//! A file's own schema, as engines that ignore Arrow's hints read it.

use std::sync::Arc;

use arrow::datatypes::{DataType, Field as ArrowField, TimeUnit};
use parquet::arrow::{PARQUET_FIELD_ID_META_KEY, parquet_to_arrow_schema};
use parquet::basic::{ConvertedType, LogicalType, Repetition, Type as Physical};
use parquet::schema::types::{ColumnDescriptor, SchemaDescriptor, Type as Node};
use serde::{Deserialize, Serialize};

use crate::limits::MAX_NESTING;
use crate::schema::{Type, dotted};

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Layout {
    pub fields: Vec<StoredField>,
    /// Whether some list predates the standard three-level form.
    pub has_legacy_list: bool,
    pub variants: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StoredField {
    pub name: String,
    pub id: Option<i32>,
    /// The narrowest table type that holds its values.
    pub data_type: Type,
    pub encoding: Encoding,
    /// For a decimal that is held as bytes of one length, that length.
    pub decimal_bytes: Option<i32>,
    /// The number of its column in the file, if it has no children.
    pub column: usize,
    pub children: Vec<StoredField>,
}

/// How a stored field departs from the usual form of its type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Encoding {
    Usual,
    Unsigned,
    Millis,
    Nanos,
    Int96,
    /// A column with no type, whose every value is null.
    Untyped,
    /// A form that Delta and Iceberg readers do not share.
    #[serde(skip)]
    Foreign(Form),
    /// A timestamp that the file holds as a plain integer, and whose unit only the table's schema tells.
    Bare {
        is_millis: bool,
    },
}

/// A name for it, so that serde does not take the text for something to borrow.
type Form = &'static str;

impl Layout {
    /// The error says what is unsupported.
    pub fn of(schema: &SchemaDescriptor) -> Result<Self, String> {
        let too_deep = || format!("its columns nest deeper than {MAX_NESTING} levels");
        // A list or map takes two levels of a column's path.
        if schema.columns().iter().any(|column| column.path().parts().len() > 2 * MAX_NESTING) {
            return Err(too_deep());
        }
        let arrow = parquet_to_arrow_schema(schema, None).map_err(|error| error.to_string())?;
        let mut next_column = 0;
        let fields = arrow.fields().iter().map(|field| stored(field, field.name(), schema, &mut next_column));
        let fields = fields.collect::<Result<_, _>>()?;
        let mut layout = Self { fields, has_legacy_list: false, variants: Vec::new() };
        layout.note_groups(schema.root_schema(), "");
        Ok(layout)
    }

    /// Every field at every depth.
    pub fn all_fields(&self) -> Vec<&StoredField> {
        let mut found: Vec<&StoredField> = self.fields.iter().collect();
        let mut next = 0;
        while let Some(&field) = found.get(next) {
            found.extend(&field.children);
            next += 1;
        }
        found
    }

    fn note_groups(&mut self, group: &Node, path: &str) {
        let container = group.get_basic_info().converted_type();
        for child in group.get_fields() {
            let info = child.get_basic_info();
            if info.has_repetition() && info.repetition() == Repetition::REPEATED {
                let is_entry = matches!(container, ConvertedType::MAP | ConvertedType::MAP_KEY_VALUE);
                let is_standard = container == ConvertedType::LIST
                    && child.name() == "list"
                    && child.is_group()
                    && child.get_fields().len() == 1;
                self.has_legacy_list |= !is_entry && !is_standard;
            }
            if child.is_group() {
                let path = dotted(path, child.name());
                if matches!(info.logical_type_ref(), Some(LogicalType::Variant { .. })) {
                    self.variants.push(path.clone());
                }
                self.note_groups(child, &path);
            }
        }
    }
}

fn stored(
    field: &ArrowField,
    name: &str,
    schema: &SchemaDescriptor,
    next: &mut usize,
) -> Result<StoredField, String> {
    let column = *next;
    let mut child = |field: &ArrowField, name: &str| stored(field, name, schema, next);
    let (data_type, encoding, children) = match field.data_type() {
        DataType::Struct(members) => {
            let members = members.iter().map(|member| child(member, member.name()));
            (Type::Struct, Encoding::Usual, members.collect::<Result<_, _>>()?)
        }
        DataType::List(element) => (Type::List, Encoding::Usual, vec![child(element, "element")?]),
        DataType::Map(entries, _) => match entries.data_type() {
            DataType::Struct(pair) if pair.len() == 2 => {
                (Type::Map, Encoding::Usual, vec![child(&pair[0], "key")?, child(&pair[1], "value")?])
            }
            _ => return Err(format!("map `{name}` has no key and value")),
        },
        primitive => {
            *next += 1;
            let descriptor =
                schema.columns().get(column).ok_or("its schema names more columns than it has")?;
            let unknown = || {
                format!(
                    "column `{}` has a type that no table format holds ({primitive})",
                    descriptor.path().string()
                )
            };
            let (data_type, encoding) = leaf_type(primitive, descriptor).ok_or_else(unknown)?;
            (data_type, encoding, Vec::new())
        }
    };
    let id =
        field.metadata().get(PARQUET_FIELD_ID_META_KEY).and_then(|id| id.parse().ok()).filter(|id| *id >= 0);
    let is_fixed_decimal = |column: &&Arc<ColumnDescriptor>| {
        matches!(data_type, Type::Decimal { .. }) && column.physical_type() == Physical::FIXED_LEN_BYTE_ARRAY
    };
    let decimal_bytes =
        schema.columns().get(column).filter(is_fixed_decimal).map(|column| column.type_length());
    Ok(StoredField { name: name.to_owned(), id, data_type, encoding, decimal_bytes, column, children })
}

fn leaf_type(arrow: &DataType, column: &ColumnDescriptor) -> Option<(Type, Encoding)> {
    use Encoding::*;
    let unit_of = |unit: &TimeUnit| match unit {
        TimeUnit::Nanosecond => Nanos,
        TimeUnit::Microsecond => Usual,
        TimeUnit::Millisecond | TimeUnit::Second => Millis,
    };
    Some(match (arrow, column.logical_type_ref()) {
        (_, Some(LogicalType::Geometry { .. } | LogicalType::Geography { .. })) => return None,
        _ if column.physical_type() == Physical::INT96 => (Type::Timestamp, Int96),
        _ if column.converted_type() == ConvertedType::ENUM => (Type::String, Foreign("an enum")),
        (DataType::Null, _) => (Type::String, Untyped),
        (DataType::Boolean, _) => (Type::Boolean, Usual),
        (DataType::Int8, _) => (Type::Byte, Usual),
        (DataType::Int16, _) => (Type::Short, Usual),
        (DataType::Int32, _) => (Type::Int, Usual),
        (DataType::Int64, _) => (Type::Long, Usual),
        (DataType::UInt8, _) => (Type::Short, Unsigned),
        (DataType::UInt16, _) => (Type::Int, Unsigned),
        (DataType::UInt32, _) => (Type::Long, Unsigned),
        (DataType::UInt64, _) => (Type::decimal(20, 0)?, Foreign("an unsigned 64-bit integer")),
        (DataType::Float16, _) => (Type::Float, Foreign("a 16-bit float")),
        (DataType::Float32, _) => (Type::Float, Usual),
        (DataType::Float64, _) => (Type::Double, Usual),
        (DataType::Decimal128(precision, scale), _) => (Type::decimal(*precision, *scale)?, Usual),
        (DataType::Decimal256(precision, scale), _) => {
            (Type::decimal(*precision, *scale)?, Foreign("an oversized decimal"))
        }
        (DataType::Date32, _) => (Type::Date, Usual),
        (DataType::Time32(unit) | DataType::Time64(unit), _) => (Type::Time, unit_of(unit)),
        (DataType::Timestamp(unit, Some(_)), _) => (Type::Timestamp, unit_of(unit)),
        (DataType::Timestamp(unit, None), _) => (Type::TimestampNtz, unit_of(unit)),
        (DataType::Utf8, Some(LogicalType::Json)) => (Type::String, Foreign("JSON")),
        (DataType::Utf8, _) => (Type::String, Usual),
        (DataType::Binary, _) => (Type::Binary, Usual),
        (DataType::FixedSizeBinary(16), Some(LogicalType::Uuid)) => (Type::Uuid, Usual),
        (DataType::FixedSizeBinary(length), _) => (Type::Fixed(*length), Usual),
        _ => return None,
    })
}
