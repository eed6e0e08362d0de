//! What costs a statement for one table: its size, and the truth about its properties.

use lakeshift_core::Problem;
use lakeshift_core::inventory::{HiveObject, Properties};

use super::{Hive, description, full_name, listing};
use crate::sql::identifier;

pub fn inspect(hive: &Hive, object: &mut HiveObject, needs_size: bool) -> Result<(), Problem> {
    if object.is_sketch || object.is_delta() {
        object.error = Problem::unless_fatal(settle(hive, object))?.err();
    }
    if object.error.is_none() && object.columns.is_none() {
        listing::read_columns(hive, &mut [object])?;
    }
    if object.error.is_none() && object.columns.is_none() {
        let rows = Problem::unless_fatal(describe(hive, object))?.unwrap_or_default();
        object.columns = description::table(&object.source, &rows).columns.filter(|_| !rows.is_empty());
    }
    if object.error.is_some() {
        object.bytes = None;
    } else if needs_size && !object.is_delta() {
        let size = Problem::unless_fatal(measure(hive, object))?;
        (object.bytes, object.why_no_size) = (size.clone().ok(), size.err().map(|problem| problem.message));
    }
    Ok(())
}

/// A Delta table's log holds its properties, comment and partitioning, and its size comes with them.
pub fn settle(hive: &Hive, object: &mut HiveObject) -> Result<(), Problem> {
    let name = full_name(&object.source);
    if object.is_delta() {
        let rows = hive.query(&format!("DESCRIBE DETAIL {name}"))?;
        let cells = rows.texts(["description", "partitionColumns", "sizeInBytes", "properties"])?;
        let [comment, partitions, size, properties] = cells.into_iter().next().unwrap_or_default();
        object.comment = Some(comment).filter(|comment| !comment.is_empty());
        object.partitioned_by = serde_json::from_str(&partitions).unwrap_or_default();
        object.bytes = size.parse().ok();
        if let Ok(properties) = serde_json::from_str(&properties) {
            (object.properties, object.is_sketch) = (properties, false);
            return Ok(());
        }
    }
    let rows = hive.query(&format!("SHOW TBLPROPERTIES {name}"))?.leading();
    let own = rows.into_iter().filter(|[key, _]| !key.starts_with("option."));
    (object.properties, object.is_sketch) =
        (own.map(|[key, value]| (key, value)).collect::<Properties>(), false);
    Ok(())
}

/// Adds up the folder's listing, which opens no file. `ANALYZE` would write to the metastore.
fn measure(hive: &Hive, object: &HiveObject) -> Result<u64, Problem> {
    let location = object.location.as_deref().unwrap_or_default();
    let escape = |c: char| "*?[]{}\\".contains(c).then_some('\\').into_iter().chain([c]);
    let folder = identifier(&location.chars().flat_map(escape).collect::<String>());
    match Problem::unless_fatal(
        hive.query(&format!("SELECT coalesce(sum(length), 0) FROM binaryFile.{folder}")),
    )? {
        Ok(rows) => {
            let size = rows.leading().first().and_then(|[size]| size.parse().ok());
            size.ok_or_else(|| Problem::internal("The folder's size is not a number"))
        }
        // Listing a path takes the ANY FILE privilege.
        Err(problem) if problem.code == lakeshift_core::ErrorCode::PermissionDenied => {
            description::recorded_bytes(&describe(hive, object)?).ok_or(problem)
        }
        Err(problem) => Err(problem),
    }
}

fn describe(hive: &Hive, object: &HiveObject) -> Result<Vec<[String; 2]>, Problem> {
    Ok(hive.query(&format!("DESCRIBE TABLE EXTENDED {}", full_name(&object.source)))?.leading())
}
