//! A Hudi table's Avro schema, both ways. hudi-core's own translation panics on several valid types.

use std::collections::{HashMap, HashSet};

use serde_json::{Value as Json, json};

use super::is_meta_column;
use crate::limits::MAX_NESTING;
use crate::schema::{Field, Type, dotted};

/// A few named types can stand for billions of columns.
const MAX_FIELDS: usize = 1_000_000;

#[derive(Default)]
pub struct Columns {
    pub fields: Vec<Field>,
    /// The timestamps that count milliseconds, by their dotted names.
    pub in_millis: HashSet<String>,
    /// Whether some type is given by the name of an earlier one.
    pub has_references: bool,
}

/// Leaves out the meta columns. The error says what cannot be read.
pub fn parse(text: &str) -> Result<Columns, String> {
    let json: Json =
        serde_json::from_str(text).map_err(|error| format!("its schema is not JSON ({error})"))?;
    let mut parser = Parser::default();
    let mut fields = parser.typed("", &json, "", 0)?.children;
    fields.retain(|field| !is_meta_column(&field.name));
    if fields.is_empty() {
        Err("its schema has no columns".into())
    } else {
        Ok(Columns { fields, ..parser.columns })
    }
}

#[derive(Default)]
struct Parser<'a> {
    columns: Columns,
    /// By their full names, and by their own.
    named: HashMap<String, &'a Json>,
    fields_seen: usize,
}

impl<'a> Parser<'a> {
    fn typed(&mut self, name: &str, json: &'a Json, parent: &str, depth: usize) -> Result<Field, String> {
        let column = dotted(parent, name);
        self.fields_seen += 1;
        if depth > MAX_NESTING || self.fields_seen > MAX_FIELDS {
            return Err(format!(
                "its columns nest deeper than {MAX_NESTING} levels, or number over {MAX_FIELDS}"
            ));
        }
        let unknown = || format!("column `{column}` has the type {json}");
        let choices = json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice);
        let [only] = choices.iter().filter(|choice| **choice != "null").collect::<Vec<_>>()[..] else {
            return Err(unknown());
        };
        let json = self.definition(only);
        let kind = json.as_str().or(json["type"].as_str()).ok_or_else(unknown)?;
        let mut part = |name: &str, json: &'a Json| self.typed(name, json, &column, depth + 1);
        let (data_type, children) = match kind {
            "array" => (Type::List, vec![part("element", &json["items"])?]),
            "map" => {
                let key = Field { nullable: false, ..Field::new("key", Type::String) };
                (Type::Map, vec![key, part("value", &json["values"])?])
            }
            "record" => {
                let member = |member: &'a Json| {
                    let field = part(member["name"].as_str().ok_or_else(unknown)?, &member["type"])?;
                    let comment = member["doc"].as_str().filter(|doc| !doc.is_empty()).map(Into::into);
                    Ok::<_, String>(Field { comment, ..field })
                };
                let members = json["fields"].as_array().ok_or_else(unknown)?;
                (Type::Struct, members.iter().map(member).collect::<Result<_, _>>()?)
            }
            _ => (primitive(kind, json).ok_or_else(unknown)?, Vec::new()),
        };
        if data_type.is_timestamp()
            && json["logicalType"].as_str().is_some_and(|name| name.ends_with("-millis"))
        {
            self.columns.in_millis.insert(column);
        }
        Ok(Field { children, nullable: choices.len() > 1, ..Field::new(name, data_type) })
    }

    /// Remembers a type that has a name, and looks up one that is given by its name.
    fn definition(&mut self, json: &'a Json) -> &'a Json {
        if let Some(name) = json["name"].as_str() {
            self.named.insert(dotted(json["namespace"].as_str().unwrap_or_default(), name), json);
            self.named.insert(name.into(), json);
        }
        let find = |name: &str| self.named.get(name).or_else(|| self.named.get(name.rsplit_once('.')?.1));
        let earlier = json.as_str().filter(|name| primitive(name, json).is_none()).and_then(find).copied();
        self.columns.has_references |= earlier.is_some();
        earlier.unwrap_or(json)
    }
}

fn primitive(kind: &str, json: &Json) -> Option<Type> {
    Some(match (kind, json["logicalType"].as_str().unwrap_or_default()) {
        ("fixed" | "bytes", "decimal") => {
            Type::decimal(json["precision"].as_u64()?, json["scale"].as_u64().unwrap_or(0))?
        }
        ("int", "date") => Type::Date,
        ("int", "time-millis") | ("long", "time-micros") => Type::Time,
        ("long", "timestamp-millis" | "timestamp-micros" | "timestamp-nanos") => Type::Timestamp,
        ("long", "local-timestamp-millis" | "local-timestamp-micros") => Type::TimestampNtz,
        ("boolean", _) => Type::Boolean,
        ("int", _) => Type::Int,
        ("long", "") => Type::Long,
        ("float", _) => Type::Float,
        ("double", _) => Type::Double,
        ("string" | "enum", _) => Type::String,
        ("bytes", _) => Type::Binary,
        ("fixed", _) => Type::Fixed(json["size"].as_i64().filter(|size| *size > 0)?.try_into().ok()?),
        _ => return None,
    })
}

pub fn is_avro_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// With the names that Spark gives its records.
pub fn to_json(table: &str, fields: &[Field]) -> Json {
    record(&format!("{table}_record"), &format!("hoodie.{table}"), fields)
}

fn record(name: &str, namespace: &str, fields: &[Field]) -> Json {
    let inner = dotted(namespace, name);
    let member = |field: &Field| {
        let mut member = json!({ "name": field.name, "type": type_json(field, &field.name, &inner) });
        if field.nullable {
            member["default"] = Json::Null;
        }
        if let Some(comment) = &field.comment {
            member["doc"] = json!(comment);
        }
        member
    };
    json!({ "type": "record", "name": name, "namespace": namespace, "fields": Vec::from_iter(fields.iter().map(member)) })
}

fn type_json(field: &Field, name: &str, namespace: &str) -> Json {
    let logical = |kind, logical| json!({ "type": kind, "logicalType": logical });
    let json = match (field.data_type, field.children.as_slice()) {
        // Avro forbids a record to have a primitive type's name.
        (Type::Struct, members) if name == "null" || primitive(name, &Json::Null).is_some() => {
            record(&format!("{name}_record"), &dotted(namespace, name), members)
        }
        (Type::Struct, members) => record(name, namespace, members),
        (Type::List, [element]) => json!({ "type": "array", "items": type_json(element, name, namespace) }),
        (Type::Map, [_, value]) => json!({ "type": "map", "values": type_json(value, name, namespace) }),
        (decimal @ Type::Decimal { precision, scale }, _) => json!({
            "type": "fixed", "name": "fixed", "namespace": dotted(namespace, name), "size": decimal.decimal_bytes(),
            "logicalType": "decimal", "precision": precision, "scale": scale,
        }),
        (Type::Date, _) => logical("int", "date"),
        (Type::Timestamp, _) => logical("long", "timestamp-micros"),
        (Type::TimestampNtz, _) => logical("long", "local-timestamp-micros"),
        (Type::Binary, _) => json!("bytes"),
        (primitive, _) => json!(primitive.to_string()),
    };
    if field.nullable { json!(["null", json]) } else { json }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn field(name: &'static str) -> impl Strategy<Value = Field> {
        use Type::*;
        let decimal = (1..=38_u8).prop_map(|precision| Decimal { precision, scale: precision / 2 });
        let plain = prop::sample::select(vec![
            Boolean,
            Int,
            Long,
            Float,
            Double,
            Date,
            Timestamp,
            TimestampNtz,
            String,
            Binary,
        ]);
        let leaf = prop_oneof![plain, decimal].prop_map(move |data_type| Field::new(name, data_type));
        leaf.prop_recursive(4, 12, 2, move |inner| {
            (0..3, inner.clone(), inner, any::<bool>()).prop_map(move |(kind, first, second, nullable)| {
                let named = |name: &str, field: Field| Field {
                    name: name.into(),
                    stored_names: vec![name.into()],
                    ..field
                };
                let (data_type, children) = match kind {
                    0 => (List, vec![named("element", first)]),
                    1 => (
                        Map,
                        vec![Field { nullable: false, ..Field::new("key", String) }, named("value", first)],
                    ),
                    _ => (Struct, vec![named("long", first), named("a", second)]),
                };
                Field { children, nullable, ..Field::new(name, data_type) }
            })
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_schema_is_read_back_as_it_was_written(first in field("a"), second in field("b")) {
            let fields = vec![first, second];
            prop_assert_eq!(parse(&to_json("t", &fields).to_string()).unwrap().fields, fields);
        }
    }

    #[test]
    fn a_type_may_be_given_by_name_but_not_hold_itself() {
        let table = |second: &str| {
            let point =
                json!({ "type": "record", "name": "point", "fields": [{ "name": "x", "type": "int" }] });
            let fields = json!([{ "name": "a", "type": point }, { "name": "b", "type": ["null", second] }]);
            parse(&json!({ "type": "record", "name": "row", "namespace": "n", "fields": fields }).to_string())
        };
        assert_eq!(table("n.point").unwrap().fields[1].type_text(), "struct<x:int>");
        assert!(table("row").err().unwrap().contains("nest deeper"));
    }
}
