//! The `stats` text of an add action. It is built as text because JSON numbers would round decimals.

use std::io::Write;

use chrono::{DateTime, Datelike, Timelike};
use chrono_tz::Tz;
use serde_json::json;

use crate::conversion::{MeasuredColumn, NewFile};
use crate::file::Footer;
use crate::schema::Type;
use crate::value::{MICROS_PER_DAY, Value};

/// A column, or a struct of them, under its key in JSON.
pub struct Member {
    key: String,
    content: Content,
}

enum Content {
    Column(Type, usize),
    Struct(Vec<Member>),
}

#[derive(Clone, Copy)]
enum Bound {
    Lower,
    Upper,
}

/// Nests columns, which come in schema order, by their paths from this depth on.
pub fn members(columns: &[MeasuredColumn], depth: usize) -> Vec<Member> {
    let member = |group: &[MeasuredColumn]| {
        let MeasuredColumn { path, field, column } = &group[0];
        let content = match path.len() - depth {
            1 => Content::Column(field.data_type, *column),
            _ => Content::Struct(members(group, depth + 1)),
        };
        Member { key: format!("{}:", json!(path[depth].physical_name())), content }
    };
    columns.chunk_by(|a, b| a.path[depth].name == b.path[depth].name).map(member).collect()
}

pub fn to_text(members: &[Member], file: &NewFile) -> String {
    let mut sections = [(); 3].map(|()| Vec::with_capacity(512));
    append(members, &file.footer, &mut sections);
    let [min, max, nulls] = sections.each_ref().map(|text| str::from_utf8(text).unwrap_or_default());
    format!(
        r#"{{"numRecords":{},"minValues":{{{min}}},"maxValues":{{{max}}},"nullCount":{{{nulls}}}{}}}"#,
        file.footer.rows,
        // The figures count deleted rows too, so a MIN or MAX must not be answered from them.
        if file.deleted.is_some() { r#","tightBounds":false"# } else { "" },
    )
}

/// Each member is begun in all three sections, and taken back from those in which it has nothing to say.
fn append(members: &[Member], footer: &Footer, sections: &mut [Vec<u8>; 3]) {
    for Member { key, content } in members {
        let starts = sections.each_ref().map(Vec::len);
        for text in sections.iter_mut() {
            text.extend(text.last().is_some_and(|last| *last != b'{').then_some(b','));
            text.extend(key.as_bytes());
        }
        let are_filled = match content {
            Content::Column(data_type, column) => {
                let ([min, max, nulls], stats) = (&mut *sections, footer.columns.of(*column));
                let bounds = stats.bounds.as_ref().and_then(|(lowest, highest)| {
                    append_bound(min, lowest, *data_type, Bound::Lower)?;
                    append_bound(max, highest, *data_type, Bound::Upper)
                });
                let count = stats.nulls.and_then(|count| serde_json::to_writer(nulls, &count).ok());
                [bounds, bounds, count].map(|written| written.is_some())
            }
            Content::Struct(members) => {
                sections.iter_mut().for_each(|text| text.push(b'{'));
                append(members, footer, sections);
                sections.iter_mut().for_each(|text| text.push(b'}'));
                sections.each_ref().map(|text| !text.ends_with(b"{}"))
            }
        };
        for ((text, start), _) in
            sections.iter_mut().zip(starts).zip(are_filled).filter(|(_, filled)| !filled)
        {
            text.truncate(start);
        }
    }
}

/// Floats have none: a footer hides NaN, which Spark orders above every number.
fn append_bound(text: &mut Vec<u8>, value: &Value, data_type: Type, bound: Bound) -> Option<()> {
    let time = |micros: i64| {
        let time = DateTime::from_timestamp_micros(micros)?.naive_utc();
        (1..=9999).contains(&time.year()).then_some(time)
    };
    match (data_type, value) {
        (Type::Byte | Type::Short | Type::Int | Type::Long, Value::Integer(number)) => {
            serde_json::to_writer(text, number).ok()
        }
        (Type::Decimal { .. }, _) => text.write_all(value.spell(data_type, Tz::UTC)?.as_bytes()).ok(),
        (Type::String, Value::Text(string)) => serde_json::to_writer(text, string).ok(),
        (Type::Date, Value::Integer(days)) => {
            write!(text, "\"{}\"", time(days.checked_mul(MICROS_PER_DAY)?)?.date()).ok()
        }
        (Type::Timestamp | Type::TimestampNtz, Value::Integer(micros)) => {
            // Delta keeps milliseconds, so the maximum is rounded up.
            let time = time(micros.checked_add(if matches!(bound, Bound::Upper) { 999 } else { 0 })?)?;
            let (date, hour, minute, second) = (time.date(), time.hour(), time.minute(), time.second());
            let (millis, zone) =
                (time.nanosecond() / 1_000_000, if data_type == Type::Timestamp { "Z" } else { "" });
            write!(text, "\"{date}T{hour:02}:{minute:02}:{second:02}.{millis:03}{zone}\"").ok()
        }
        _ => None,
    }
}
