//! Hive's grants. `SHOW GRANTS` also lists those on an object's schema and catalog, which are left out here.

use lakeshift_core::Problem;
use lakeshift_core::inventory::{Grant, HIVE_CATALOG, HiveObject, ObjectKind, WideSecurable};

use super::{Hive, full_name};
use crate::sql::identifier;

pub fn on_object(hive: &Hive, object: &HiveObject) -> Result<Vec<Grant>, Problem> {
    let (keyword, types): (_, &[_]) = match object.kind {
        ObjectKind::Schema => ("DATABASE", &["DATABASE", "SCHEMA"]),
        ObjectKind::Table => ("TABLE", &["TABLE"]),
        ObjectKind::View => ("VIEW", &["TABLE", "VIEW"]),
        ObjectKind::Function => ("FUNCTION", &["FUNCTION"]),
        ObjectKind::Cluster => return Ok(Vec::new()),
    };
    grants(hive, &format!("{keyword} {}", full_name(&object.source)), types)
}

pub fn on_wide(hive: &Hive, on: WideSecurable) -> Result<Vec<Grant>, Problem> {
    match on {
        WideSecurable::Catalog => {
            grants(hive, &format!("CATALOG {}", identifier(HIVE_CATALOG)), &["CATALOG"])
        }
        WideSecurable::AnyFile => grants(hive, "ANY FILE", &["ANY_FILE"]),
        WideSecurable::AnonymousFunction => grants(hive, "ANONYMOUS FUNCTION", &["ANONYMOUS_FUNCTION"]),
    }
}

fn grants(hive: &Hive, securable: &str, types: &[&str]) -> Result<Vec<Grant>, Problem> {
    let rows = hive.query(&format!("SHOW GRANTS ON {securable}"))?.leading();
    let is_own =
        |kind: &str| types.contains(&kind.trim_end_matches('$').to_uppercase().replace(' ', "_").as_str());
    let own = rows.into_iter().filter(|[_, _, kind]| is_own(kind));
    Ok(own.map(|[principal, action, _]| Grant::new(&principal, &action)).collect())
}
