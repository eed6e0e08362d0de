//! Single values, to and from the iceberg crate's types.

use iceberg::spec::{Datum, Literal, PrimitiveLiteral, PrimitiveType};

use crate::schema::Type;
use crate::value::{MICROS_PER_DAY, Value};

/// A literal that was written as `written`, in a column that is now `data_type`. `None` if it does not fit.
pub fn to_value(literal: &Literal, written: &iceberg::spec::Type, data_type: Type) -> Option<Value> {
    let is_nanos =
        matches!(written.as_primitive_type()?, PrimitiveType::TimestampNs | PrimitiveType::TimestamptzNs);
    Some(match literal.as_primitive_literal()? {
        PrimitiveLiteral::Boolean(value) => Value::Boolean(value),
        PrimitiveLiteral::Int(days) if data_type.is_timestamp() => {
            Value::Integer(i64::from(days).checked_mul(MICROS_PER_DAY)?)
        }
        PrimitiveLiteral::Int(value) => Value::Integer(value.into()),
        PrimitiveLiteral::Long(nanos) if is_nanos => {
            Value::Integer((nanos % 1000 == 0).then_some(nanos / 1000)?)
        }
        PrimitiveLiteral::Long(value) => Value::Integer(value),
        PrimitiveLiteral::Float(value) => Value::Float(value.0.into()),
        PrimitiveLiteral::Double(value) => Value::Float(value.0),
        PrimitiveLiteral::String(text) => Value::Text(text),
        PrimitiveLiteral::Binary(bytes) => Value::Bytes(bytes),
        PrimitiveLiteral::Int128(unscaled) => Value::Decimal(unscaled),
        PrimitiveLiteral::UInt128(uuid) => Value::Bytes(uuid.to_be_bytes().into()),
        PrimitiveLiteral::AboveMax | PrimitiveLiteral::BelowMin => return None,
    })
}

/// Goes through the specification's single-value bytes, from which the crate builds every type.
pub fn to_datum(value: &Value, data_type: &PrimitiveType) -> Option<Datum> {
    let bytes: Vec<u8> = match (value, data_type) {
        (Value::Boolean(value), _) => vec![u8::from(*value)],
        (Value::Integer(value), PrimitiveType::Int | PrimitiveType::Date) => {
            i32::try_from(*value).ok()?.to_le_bytes().into()
        }
        (Value::Integer(value), _) => value.to_le_bytes().into(),
        (Value::Float(value), PrimitiveType::Float) => (*value as f32).to_le_bytes().into(),
        (Value::Float(value), _) => value.to_le_bytes().into(),
        (Value::Decimal(unscaled), _) => unscaled.to_be_bytes().into(),
        (Value::Text(text), _) => text.as_bytes().into(),
        (Value::Bytes(bytes), _) => bytes.clone(),
    };
    Datum::try_from_bytes(&bytes, data_type.clone()).ok()
}
