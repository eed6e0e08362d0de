//! A column's type for a `CREATE TABLE`, from the JSON that Unity Catalog holds.
//!
//! The type's text will not do: it leaves the names of struct members unquoted.

use lakeshift_core::TableFormat;
use serde_json::Value as Json;

use super::{identifier, literal};

/// The error is the type that `target` cannot hold. Nested `NOT NULL` is left out.
pub fn spell(json: &Json, target: TableFormat) -> Result<String, String> {
    let inner = |key: &str| spell(&json[key], target);
    let member = |field: &Json| {
        let comment = field["metadata"]["comment"].as_str().map(|text| format!(" COMMENT {}", literal(text)));
        let name = identifier(field["name"].as_str().unwrap_or_default());
        Ok(format!("{name}: {}{}", spell(&field["type"], target)?, comment.unwrap_or_default()))
    };
    match (json.as_str(), json["type"].as_str()) {
        (Some(name), _) => primitive(name, target),
        (_, Some("array")) => Ok(format!("ARRAY<{}>", inner("elementType")?)),
        (_, Some("map")) => Ok(format!("MAP<{}, {}>", inner("keyType")?, inner("valueType")?)),
        (_, Some("struct")) => {
            let members = json["fields"].as_array().into_iter().flatten().map(member);
            Ok(format!("STRUCT<{}>", members.collect::<Result<Vec<_>, String>>()?.join(", ")))
        }
        (_, other) => Err(other.unwrap_or("unknown").into()),
    }
}

fn primitive(name: &str, target: TableFormat) -> Result<String, String> {
    let name = name.to_lowercase();
    let (base, rest) = name.split_at(name.find(['(', ' ']).unwrap_or(name.len()));
    let is_size = |text: &str| {
        let inner = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        inner.is_some_and(|digits| digits.chars().all(|c| c.is_ascii_digit() || c == ',' || c == ' '))
    };
    let to_iceberg = target == TableFormat::Iceberg;
    Ok(match base {
        "byte" | "tinyint" | "short" | "smallint" if to_iceberg => "INT".into(),
        "byte" | "tinyint" => "TINYINT".into(),
        "short" | "smallint" => "SMALLINT".into(),
        "integer" | "int" => "INT".into(),
        "long" | "bigint" => "BIGINT".into(),
        "char" | "varchar" if to_iceberg => "STRING".into(),
        "char" | "varchar" | "decimal" if is_size(rest) => name.to_uppercase(),
        "variant" if target == TableFormat::Delta => "VARIANT".into(),
        "boolean" | "float" | "double" | "string" | "binary" | "date" | "timestamp" | "timestamp_ntz" => {
            base.to_uppercase()
        }
        _ => return Err(name),
    })
}

/// Whether `test` holds for the type or for anything inside it.
pub fn any_part(json: &Json, test: &dyn Fn(&Json) -> bool) -> bool {
    let members = json["fields"].as_array().into_iter().flatten();
    let mut parts = ["type", "elementType", "keyType", "valueType"]
        .into_iter()
        .filter_map(|key| json.get(key))
        .chain(members);
    test(json) || parts.any(|part| any_part(part, test))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn nested_names_are_quoted_and_small_integers_widen_for_iceberg() {
        let member = json!({ "name": "a: b`>", "type": "short", "metadata": { "comment": "it's" } });
        let json = json!({ "type": "map", "keyType": "decimal(10,2)", "valueType": {
            "type": "array", "elementType": { "type": "struct", "fields": [member] } } });

        let spelled = [TableFormat::Delta, TableFormat::Iceberg].map(|target| spell(&json, target).unwrap());

        assert_eq!(
            spelled,
            ["SMALLINT", "INT"]
                .map(|int| format!(r"MAP<DECIMAL(10,2), ARRAY<STRUCT<`a: b``>`: {int} COMMENT 'it\'s'>>>"))
        );
    }

    #[test]
    fn an_unknown_type_never_reaches_a_statement() {
        for name in ["void", "variant", "interval day", "decimal(1); drop table t"] {
            assert_eq!(spell(&json!(name), TableFormat::Parquet), Err(name.into()));
        }
    }
}
