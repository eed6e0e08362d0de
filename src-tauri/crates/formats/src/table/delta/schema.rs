//! Delta's schema JSON, both ways.

use lakeshift_core::upgrade::Column;
use serde_json::{Value as Json, json};

use crate::schema::{Field, Type, dotted};

const LIMITED_TYPE: &str = "__CHAR_VARCHAR_TYPE_STRING";

#[derive(Default)]
pub struct Columns {
    pub fields: Vec<Field>,
    pub rules: Vec<String>,
    pub variants: Vec<String>,
    is_mapped: bool,
}

/// The error says what cannot be read.
pub fn parse(text: &str, is_mapped: bool) -> Result<Columns, String> {
    let schema: Json = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let mut columns = Columns { is_mapped, ..Columns::default() };
    columns.fields = columns.members(&schema, "")?;
    Ok(columns)
}

impl Columns {
    fn members(&mut self, json: &Json, parent: &str) -> Result<Vec<Field>, String> {
        let members = json["fields"].as_array().ok_or("a struct has no fields")?;
        members.iter().map(|member| self.member(member, parent)).collect()
    }

    fn member(&mut self, json: &Json, parent: &str) -> Result<Field, String> {
        let name = json["name"].as_str().ok_or("a column has no name")?;
        let metadata = &json["metadata"];
        let mut field = self.typed(name, &json["type"], &json["nullable"], parent)?;
        field.comment = metadata["comment"].as_str().map(str::to_owned);
        if self.is_mapped {
            field.id = as_id(&metadata["delta.columnMapping.id"]);
            let physical = metadata["delta.columnMapping.physicalName"].as_str().unwrap_or(name);
            field.stored_names = vec![physical.to_owned()];
            name_parts(&mut field, physical, &metadata["delta.columnMapping.nested.ids"]);
        }
        self.note_rules(&dotted(parent, name), metadata);
        Ok(field)
    }

    fn typed(&mut self, name: &str, json: &Json, nullable: &Json, parent: &str) -> Result<Field, String> {
        let column = dotted(parent, name);
        let mut part = |name, kind: &str, nullable: &Json| self.typed(name, &json[kind], nullable, &column);
        let (data_type, children) = match json.as_str().or(json["type"].as_str()) {
            Some("array") => (Type::List, vec![part("element", "elementType", &json["containsNull"])?]),
            Some("map") => {
                let key = part("key", "keyType", &Json::Bool(false))?;
                (Type::Map, vec![key, part("value", "valueType", &json["valueContainsNull"])?])
            }
            Some("struct") => (Type::Struct, self.members(json, &column)?),
            Some("variant") => {
                self.variants.push(column);
                (Type::Struct, ["metadata", "value"].map(|part| Field::new(part, Type::Binary)).into())
            }
            other => {
                let unknown = || format!("column `{column}` has the type {json}");
                (other.and_then(|text| text.parse().ok()).ok_or_else(unknown)?, Vec::new())
            }
        };
        Ok(Field { children, nullable: nullable != false, ..Field::new(name, data_type) })
    }

    fn note_rules(&mut self, column: &str, metadata: &Json) {
        let text = |key: &str| metadata[key].as_str();
        let has = |key: &str| !metadata[key].is_null();
        let rules = [
            text("delta.generationExpression")
                .map(|sql| format!("Generated column `{column}` ({sql}) becomes an ordinary column.")),
            has("delta.identity.start")
                .then(|| format!("Identity column `{column}` becomes an ordinary column.")),
            has("delta.invariants").then(|| format!("The invariant on `{column}` is no longer enforced.")),
            text("CURRENT_DEFAULT")
                .map(|sql| format!("The default value of `{column}` ({sql}) is not kept.")),
            text(LIMITED_TYPE)
                .map(|sql| format!("The length limit of `{column}` ({sql}) is no longer enforced.")),
            has("__COLLATIONS").then(|| format!("The collation of `{column}` is not kept.")),
        ];
        self.rules.extend(rules.into_iter().flatten());
    }
}

/// Under IcebergCompat, a column's metadata also holds the ids of its list and map parts.
fn name_parts(field: &mut Field, path: &str, ids: &Json) {
    if field.data_type != Type::Struct {
        for part in &mut field.children {
            let path = dotted(path, &part.name);
            part.id = as_id(&ids[&path]);
            name_parts(part, &path, ids);
        }
    }
}

fn as_id(json: &Json) -> Option<i32> {
    json.as_i64()?.try_into().ok()
}

pub fn with_comments(text: &str, columns: &[Column]) -> serde_json::Result<String> {
    let mut schema: Json = serde_json::from_str(text)?;
    for field in schema.get_mut("fields").and_then(Json::as_array_mut).into_iter().flatten() {
        let name = field["name"].as_str().unwrap_or_default().to_lowercase();
        let comment = columns
            .iter()
            .find(|column| column.name.to_lowercase() == name)
            .and_then(|column| column.comment.as_ref());
        if let (Some(comment), Some(Json::Object(metadata))) = (comment, field.get_mut("metadata")) {
            metadata.insert("comment".into(), json!(comment));
        }
    }
    Ok(schema.to_string())
}

pub fn to_json(fields: &[Field], is_mapped: bool) -> Json {
    let member = |field: &Field| {
        let entries = [("comment", &field.comment), (LIMITED_TYPE, &field.limited_type)];
        let mut metadata: Json =
            entries.into_iter().filter_map(|(key, text)| Some((key, text.clone()?))).collect();
        if is_mapped {
            metadata["delta.columnMapping.id"] = json!(field.id);
            metadata["delta.columnMapping.physicalName"] = json!(field.physical_name());
        }
        if let changes @ [_, ..] = &type_changes(field, "")[..] {
            metadata["delta.typeChanges"] = json!(changes);
        }
        json!({ "name": field.name, "type": type_json(field, is_mapped), "nullable": field.nullable, "metadata": metadata })
    };
    json!({ "type": "struct", "fields": fields.iter().map(member).collect::<Vec<_>>() })
}

/// A list's or a map's parts have no metadata of their own, so their changes stand with the member that holds them.
fn type_changes(field: &Field, path: &str) -> Vec<Json> {
    let change = |earlier: &Type| {
        let mut change = json!({ "fromType": type_json(&Field::new("", *earlier), false), "toType": type_json(field, false) });
        if !path.is_empty() {
            change["fieldPath"] = json!(path);
        }
        change
    };
    let parts = field.children.iter().filter(|_| field.data_type != Type::Struct);
    let inner = parts.flat_map(|part| type_changes(part, &dotted(path, &part.name)));
    field.earlier_types.iter().map(change).chain(inner).collect()
}

fn type_json(field: &Field, is_mapped: bool) -> Json {
    match (field.data_type, field.children.as_slice()) {
        _ if field.is_variant => json!("variant"),
        (Type::Struct, members) => to_json(members, is_mapped),
        (Type::List, [element]) => {
            json!({ "type": "array", "elementType": type_json(element, is_mapped), "containsNull": element.nullable })
        }
        (Type::Map, [key, value]) => {
            json!({ "type": "map", "keyType": type_json(key, is_mapped), "valueType": type_json(value, is_mapped), "valueContainsNull": value.nullable })
        }
        (Type::Int, _) => json!("integer"),
        (primitive, _) => json!(primitive.to_string()),
    }
}
