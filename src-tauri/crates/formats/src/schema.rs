//! A table's columns, in terms that every format shares.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use arrow::datatypes::{DataType, Field as ArrowField, TimeUnit};
use parquet::arrow::PARQUET_FIELD_ID_META_KEY;
use serde::{Deserialize, Serialize};

use crate::value::Value;

/// Times and timestamps count microseconds. A nested type's parts are its field's children.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type {
    Boolean,
    Byte,
    Short,
    Int,
    Long,
    Float,
    Double,
    Decimal {
        precision: u8,
        scale: u8,
    },
    Date,
    Time,
    Timestamp,
    TimestampNtz,
    String,
    Binary,
    Uuid,
    Fixed(i32),
    Struct,
    /// One child: the element.
    List,
    /// Two children: the key and the value.
    Map,
}

pub const MAX_PRECISION: u8 = 38;

impl Type {
    pub fn decimal(precision: impl TryInto<u8>, scale: impl TryInto<u8>) -> Option<Self> {
        let (precision, scale) = (precision.try_into().ok()?, scale.try_into().ok()?);
        ((1..=MAX_PRECISION).contains(&precision) && scale <= precision)
            .then_some(Self::Decimal { precision, scale })
    }

    pub fn is_nested(self) -> bool {
        matches!(self, Self::Struct | Self::List | Self::Map)
    }

    pub fn is_timestamp(self) -> bool {
        matches!(self, Self::Timestamp | Self::TimestampNtz)
    }

    pub fn is_bytes(self) -> bool {
        matches!(self, Self::Binary | Self::Uuid | Self::Fixed(_))
    }

    pub fn integer_bits(self) -> Option<u32> {
        match self {
            Self::Byte => Some(8),
            Self::Short => Some(16),
            Self::Int => Some(32),
            Self::Long => Some(64),
            _ => None,
        }
    }

    /// The fewest bytes that hold every value, if it is a decimal.
    pub fn decimal_bytes(self) -> Option<i32> {
        let Self::Decimal { precision, .. } = self else { return None };
        (1..=16).find(|bytes| 10_u128.pow(precision.into()) <= 1 << (8 * bytes - 1))
    }

    /// Whether Iceberg reads values of this type as `wanted`.
    pub fn promotes_in_iceberg_to(self, wanted: Self) -> bool {
        match (self, wanted) {
            (Self::Decimal { precision: narrow, scale }, Self::Decimal { precision, scale: same }) => {
                scale == same && narrow <= precision
            }
            _ => self.widest(wanted) == Some(wanted),
        }
    }

    /// The narrowest type that holds every value of both.
    pub fn widest(self, other: Self) -> Option<Self> {
        match (self, other) {
            _ if self == other => Some(self),
            (Self::Float, Self::Double) | (Self::Double, Self::Float) => Some(Self::Double),
            (Self::Decimal { precision: p1, scale: s1 }, Self::Decimal { precision: p2, scale: s2 }) => {
                Self::decimal((p1 - s1).max(p2 - s2) + s1.max(s2), s1.max(s2))
            }
            _ => Some(if self.integer_bits()? > other.integer_bits()? { self } else { other }),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Decimal { precision, scale } => return write!(f, "decimal({precision},{scale})"),
            Self::Fixed(length) => return write!(f, "fixed[{length}]"),
            Self::Boolean => "boolean",
            Self::Byte => "byte",
            Self::Short => "short",
            Self::Int => "int",
            Self::Long => "long",
            Self::Float => "float",
            Self::Double => "double",
            Self::Date => "date",
            Self::Time => "time",
            Self::Timestamp => "timestamp",
            Self::TimestampNtz => "timestamp_ntz",
            Self::String => "string",
            Self::Binary => "binary",
            Self::Uuid => "uuid",
            Self::Struct => "struct",
            Self::List => "list",
            Self::Map => "map",
        })
    }
}

/// Parses the primitive types as Delta and SQL spell them.
impl FromStr for Type {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let text = text.to_ascii_lowercase().replace(' ', "");
        Ok(match text.as_str() {
            "boolean" | "bool" => Self::Boolean,
            "byte" | "tinyint" => Self::Byte,
            "short" | "smallint" => Self::Short,
            "int" | "integer" => Self::Int,
            "long" | "bigint" => Self::Long,
            "float" => Self::Float,
            "double" => Self::Double,
            "date" => Self::Date,
            "timestamp" => Self::Timestamp,
            "timestamp_ntz" => Self::TimestampNtz,
            "string" | "varchar" => Self::String,
            "binary" => Self::Binary,
            other => {
                let arguments =
                    other.strip_prefix("decimal(").and_then(|rest| rest.strip_suffix(')')).ok_or(())?;
                let (precision, scale) = arguments.split_once(',').unwrap_or((arguments, "0"));
                let number = |digits: &str| digits.parse::<u8>().map_err(drop);
                Self::decimal(number(precision)?, number(scale)?).ok_or(())?
            }
        })
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    pub name: String,
    pub data_type: Type,
    pub children: Vec<Field>,
    pub nullable: bool,
    pub id: Option<i32>,
    /// The names under which data files hold this field.
    pub stored_names: Vec<String>,
    pub comment: Option<String>,
    /// The value in files that lack the field, if it is not null.
    pub initial_default: Option<Value>,
    /// Its type as SQL, if that holds a `char(n)` or `varchar(n)`.
    pub limited_type: Option<String>,
    /// The narrower types in which some files hold it, where Delta has to be told of them.
    pub earlier_types: Vec<Type>,
    /// In a result: whether this struct is the two binary parts of a variant.
    pub is_variant: bool,
}

impl Field {
    /// A nullable field that files hold under its own name.
    pub fn new(name: impl Into<String>, data_type: Type) -> Self {
        let name = name.into();
        Self {
            stored_names: vec![name.clone()],
            name,
            data_type,
            children: Vec::new(),
            nullable: true,
            id: None,
            comment: None,
            initial_default: None,
            limited_type: None,
            earlier_types: Vec::new(),
            is_variant: false,
        }
    }

    /// In a Delta table, which has one for each field.
    pub fn physical_name(&self) -> &str {
        self.stored_names.first().unwrap_or(&self.name)
    }

    /// The whole type, with struct members in name order so that equal types read alike.
    pub fn type_text(&self) -> String {
        if !self.data_type.is_nested() {
            return self.data_type.to_string();
        }
        let mut parts: Vec<String> =
            self.children.iter().map(|child| format!("{}:{}", child.name, child.type_text())).collect();
        parts.sort();
        format!("{}<{}>", self.data_type, parts.join(","))
    }

    pub fn to_arrow(&self) -> ArrowField {
        let children = || self.children.iter().map(Self::to_arrow);
        let data_type = match self.data_type {
            Type::Boolean => DataType::Boolean,
            Type::Byte => DataType::Int8,
            Type::Short => DataType::Int16,
            Type::Int => DataType::Int32,
            Type::Long => DataType::Int64,
            Type::Float => DataType::Float32,
            Type::Double => DataType::Float64,
            Type::Decimal { precision, scale } => DataType::Decimal128(precision, scale.cast_signed()),
            Type::Date => DataType::Date32,
            Type::Time => DataType::Time64(TimeUnit::Microsecond),
            Type::Timestamp => DataType::Timestamp(TimeUnit::Microsecond, Some("+00:00".into())),
            Type::TimestampNtz => DataType::Timestamp(TimeUnit::Microsecond, None),
            Type::String => DataType::Utf8,
            Type::Binary => DataType::Binary,
            Type::Uuid => DataType::FixedSizeBinary(16),
            Type::Fixed(length) => DataType::FixedSizeBinary(length),
            Type::Struct => DataType::Struct(children().collect()),
            Type::List => {
                children().next().map_or(DataType::Null, |element| DataType::List(Arc::new(element)))
            }
            Type::Map => {
                let entries = ArrowField::new("key_value", DataType::Struct(children().collect()), false);
                DataType::Map(Arc::new(entries), false)
            }
        };
        let id = self.id.map(|id| (PARQUET_FIELD_ID_META_KEY.to_owned(), id.to_string()));
        let uuid = (self.data_type == Type::Uuid)
            .then(|| ("ARROW:extension:name".to_owned(), "arrow.uuid".to_owned()));
        let metadata: HashMap<String, String> = id.into_iter().chain(uuid).collect();
        ArrowField::new(&self.name, data_type, self.nullable).with_metadata(metadata)
    }
}

/// Every field at every depth, with its dotted name, parents first.
pub fn walk(fields: &[Field]) -> Vec<(String, &Field)> {
    let mut found = Vec::new();
    for field in fields {
        found.push((field.name.clone(), field));
        found.extend(
            walk(&field.children).into_iter().map(|(name, child)| (dotted(&field.name, &name), child)),
        );
    }
    found
}

pub fn for_each_mut(fields: &mut [Field], change: &mut impl FnMut(&mut Field)) {
    for field in fields {
        change(field);
        for_each_mut(&mut field.children, change);
    }
}

pub fn dotted(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") }
}

pub fn depth(fields: &[Field]) -> usize {
    fields.iter().map(|field| 1 + depth(&field.children)).max().unwrap_or(0)
}
