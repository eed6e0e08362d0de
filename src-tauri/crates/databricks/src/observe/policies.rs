use lakeshift_core::text::some_of;
use lakeshift_core::{ErrorCode, Problem};
use serde_json::Value as Json;

use crate::api::Client;
use crate::api::unity::TableInfo;
use crate::sql::Name;
use crate::sql::ddl::Ddl;

/// A copy would hold only what this user may see, and would pass every comparison.
pub fn refuse_policies(
    client: &Client,
    name: &Name,
    info: &TableInfo,
    ddl: Option<&Ddl>,
) -> Result<(), Problem> {
    let masked = info.columns.iter().filter(|column| column.mask.is_some());
    let mut found: Vec<String> = masked.map(|column| format!("a mask on `{}`", column.name)).collect();
    found.extend(info.row_filter.as_ref().map(|_| "a row filter".to_owned()));
    if found.is_empty() && ddl.is_some_and(|ddl| ddl.has_policy) {
        found.push("a row filter or column mask".into());
    }
    if found.is_empty() {
        let policies = client.policies(name).map_err(|cause| {
            if cause.is_disconnection() {
                return cause;
            }
            let message = format!(
                "The policies on {name} could not be looked up, so it is not copied: {}",
                cause.message
            );
            Problem::new(
                ErrorCode::ProtectedByPolicy,
                message,
                "Have someone who may list its policies run the conversion.",
            )
        })?;
        let hides_data = |policy: &&Json| {
            !["POLICY_TYPE_DENY", "POLICY_TYPE_GRANT", "POLICY_TYPE_SERVICE"]
                .iter()
                .any(|harmless| policy["policy_type"] == *harmless)
        };
        found.extend(
            policies
                .iter()
                .filter(hides_data)
                .map(|policy| format!("the policy `{}`", policy["name"].as_str().unwrap_or_default())),
        );
    }
    if found.is_empty() {
        return Ok(());
    }
    Err(Problem::new(
        ErrorCode::ProtectedByPolicy,
        format!(
            "{name} is protected by {}, so a copy would hold only the rows and values that you may see",
            some_of(&found)
        ),
        "Keep the present format, or have its owner lift the protection for the conversion.",
    ))
}
