//! The missing external locations, for Databricks' Terraform provider.

use super::LocationReport;
use crate::text::count;

const HEADER: &str = r#"# External locations proposed by Lakeshift.

variable "storage_credential_name" {
  description = "The storage credential through which the external locations reach their storage."
  type        = string
}
"#;

pub fn terraform(report: &LocationReport) -> String {
    let mut text = HEADER.to_owned();
    for location in report.locations.iter().filter(|location| !location.exists) {
        text += &format!(
            "\n# For {}.\nresource \"databricks_external_location\" {name} {{\n  name            = {name}\n  \
             url             = {}\n  credential_name = var.storage_credential_name\n}}\n",
            count(location.tables, "table"),
            quoted(&location.url),
            name = quoted(&location.name),
        );
    }
    text
}

fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        // `${` and `%{` would start a template.
        let starts_template =
            matches!(character, '$' | '%') && matches!(characters.peek(), Some('{' | '$' | '%'));
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            _ if character.is_control() || starts_template => {
                quoted += &format!("\\u{:04X}", u32::from(character))
            }
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}
