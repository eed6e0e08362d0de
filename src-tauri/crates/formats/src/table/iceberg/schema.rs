//! Iceberg schemas and name mappings, both ways.

use std::collections::HashMap;

use iceberg::spec::{MappedField, NestedField, NestedFieldRef, PrimitiveType, Type as IcebergType};
use serde_json::{Value as Json, json};

use super::literal::to_value;
use crate::schema::{Field, Type, dotted};

#[derive(Default)]
pub struct Columns {
    pub rules: Vec<String>,
    pub variants: Vec<String>,
    stored_names: HashMap<i32, Vec<String>>,
}

impl Columns {
    /// Takes the names under which files without ids hold each field.
    pub fn learn_names<'a>(&mut self, mapping: impl Iterator<Item = &'a MappedField>) {
        for field in mapping {
            self.stored_names.extend(field.field_id().map(|id| (id, field.names().to_vec())));
            self.learn_names(field.fields().iter().map(AsRef::as_ref).collect::<Vec<_>>().into_iter());
        }
    }

    /// The error says what cannot be read.
    pub fn fields(&mut self, fields: &[NestedFieldRef], parent: &str) -> Result<Vec<Field>, String> {
        fields.iter().map(|field| self.field(field, parent)).collect()
    }

    pub fn field(&mut self, field: &NestedField, parent: &str) -> Result<Field, String> {
        let column = dotted(parent, &field.name);
        let (data_type, children) = match field.field_type.as_ref() {
            IcebergType::Primitive(primitive) => (
                from_primitive(primitive)
                    .ok_or_else(|| format!("column `{column}` has the type {primitive}"))?,
                Vec::new(),
            ),
            IcebergType::Struct(members) => (Type::Struct, self.fields(members.fields(), &column)?),
            IcebergType::List(list) => (Type::List, vec![self.field(&list.element_field, &column)?]),
            IcebergType::Map(map) => (
                Type::Map,
                vec![self.field(&map.key_field, &column)?, self.field(&map.value_field, &column)?],
            ),
            IcebergType::Variant(_) => {
                self.variants.push(column.clone());
                (Type::Struct, ["metadata", "value"].map(|part| Field::new(part, Type::Binary)).into())
            }
        };
        if field.write_default.is_some() {
            self.rules.push(format!("The default value of `{column}` for new rows is not kept."));
        }
        let default = |literal| {
            to_value(literal, &field.field_type, data_type).ok_or_else(|| {
                format!("column `{column}` has a default that is nested or finer than microseconds")
            })
        };
        Ok(Field {
            children,
            nullable: !field.required,
            id: Some(field.id),
            stored_names: self.stored_names.get(&field.id).cloned().unwrap_or_default(),
            comment: field.doc.clone(),
            initial_default: field.initial_default.as_ref().map(default).transpose()?,
            ..Field::new(&field.name, data_type)
        })
    }
}

/// A column in a metadata file's schemas whose valid type the crate cannot parse, with that type.
pub fn unsupported_column<'a>(json: &'a Json, column: &'a str) -> Option<(&'a str, &'a str)> {
    match json {
        Json::String(name) => ["geometry", "geography", "unknown"]
            .iter()
            .any(|kind| name.starts_with(kind))
            .then_some((column, name)),
        Json::Array(items) => items.iter().find_map(|item| unsupported_column(item, column)),
        Json::Object(node) => {
            let column = node.get("name").and_then(Json::as_str).unwrap_or(column);
            ["fields", "type", "element", "key", "value"]
                .iter()
                .find_map(|key| unsupported_column(node.get(*key)?, column))
        }
        _ => None,
    }
}

fn from_primitive(primitive: &PrimitiveType) -> Option<Type> {
    Some(match primitive {
        PrimitiveType::Boolean => Type::Boolean,
        PrimitiveType::Int => Type::Int,
        PrimitiveType::Long => Type::Long,
        PrimitiveType::Float => Type::Float,
        PrimitiveType::Double => Type::Double,
        PrimitiveType::Decimal { precision, scale } => Type::decimal(*precision, *scale)?,
        PrimitiveType::Date => Type::Date,
        PrimitiveType::Time => Type::Time,
        PrimitiveType::Timestamp | PrimitiveType::TimestampNs => Type::TimestampNtz,
        PrimitiveType::Timestamptz | PrimitiveType::TimestamptzNs => Type::Timestamp,
        PrimitiveType::String => Type::String,
        PrimitiveType::Uuid => Type::Uuid,
        PrimitiveType::Fixed(length) => Type::Fixed((*length).try_into().ok()?),
        PrimitiveType::Binary => Type::Binary,
    })
}

/// Built as JSON because the crate's builders would renumber the ids that data files hold.
pub fn to_json(fields: &[Field]) -> Json {
    let member = |field: &Field| {
        let mut json = json!({ "id": field.id, "name": field.name, "required": !field.nullable, "type": type_json(field) });
        if let Some(comment) = &field.comment {
            json["doc"] = json!(comment);
        }
        json
    };
    json!({ "type": "struct", "fields": fields.iter().map(member).collect::<Vec<_>>() })
}

fn type_json(field: &Field) -> Json {
    match (field.data_type, field.children.as_slice()) {
        _ if field.is_variant => json!("variant"),
        (Type::Struct, members) => to_json(members),
        (Type::List, [element]) => {
            json!({ "type": "list", "element-id": element.id, "element": type_json(element), "element-required": !element.nullable })
        }
        (Type::Map, [key, value]) => json!({
            "type": "map",
            "key-id": key.id,
            "key": type_json(key),
            "value-id": value.id,
            "value": type_json(value),
            "value-required": !value.nullable,
        }),
        (Type::Timestamp, _) => json!("timestamptz"),
        (Type::TimestampNtz, _) => json!("timestamp"),
        (primitive, _) => json!(primitive.to_string()),
    }
}

pub fn name_mapping<'a>(fields: impl Iterator<Item = &'a Field>) -> Vec<MappedField> {
    let mapped = |field: &Field| {
        let children = if field.is_variant { Vec::new() } else { name_mapping(field.children.iter()) };
        MappedField::new(field.id, field.stored_names.clone(), children)
    };
    fields.map(mapped).collect()
}
