//! Values in columns, spelled as they are in JSON.

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// An enum as its bare name, a struct as JSON text, and `None` as null.
pub struct Stored<T>(pub T);

impl<T: Serialize> ToSql for Stored<T> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        let json = serde_json::to_value(&self.0).map_err(unwritable)?;
        match json {
            serde_json::Value::Null => column.assign_null(),
            serde_json::Value::String(name) => name.to_sql(column),
            other => other.to_string().to_sql(column),
        }
    }
}

impl<T: DeserializeOwned> FromSql for Stored<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let parsed = match value.as_str_or_null()? {
            Some(text) if text.starts_with(['{', '[']) => serde_json::from_str(text),
            name => serde_json::from_value(name.into()),
        };
        parsed.map(Self).map_err(|error| FromSqlError::Other(error.into()))
    }
}

pub fn stored<T: DeserializeOwned>(row: &rusqlite::Row, column: &str) -> rusqlite::Result<T> {
    Ok(row.get::<_, Stored<T>>(column)?.0)
}

/// For a type with a parser of its own.
pub fn parsed<T>(
    row: &rusqlite::Row,
    index: usize,
    parse: fn(&str) -> serde_json::Result<T>,
) -> rusqlite::Result<T> {
    parse(row.get_ref(index)?.as_str()?).map_err(unreadable)
}

pub fn unreadable(error: serde_json::Error) -> rusqlite::Error {
    FromSqlError::Other(error.into()).into()
}

pub fn unwritable(error: serde_json::Error) -> rusqlite::Error {
    rusqlite::Error::ToSqlConversionFailure(error.into())
}
