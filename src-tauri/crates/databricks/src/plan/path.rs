//! A table that is named by its URL. The warehouse can only convert it to Delta, in place.

use lakeshift_core::{
    ConvertTarget, ErrorCode, Finding, PartitionColumn, Problem, Strategy, TableFormat, Task,
};
use serde_json::json;

use super::in_place::{NO_UNDO, convert_findings, convert_step, first_version};
use super::{is_settled, no_hudi};
use crate::action::{Action, Assumed, InPlace, Subject};
use crate::api::Client;
use crate::observe::{folder, rows};
use crate::sql::{identifier, types};

/// The URL in `s3://lake/orders` or ``parquet.`s3://lake/orders` ``, and the format if one is stated.
pub fn url_in(table: &str) -> Option<(String, Option<TableFormat>)> {
    let table = table.trim();
    let with_format = table
        .strip_suffix('`')
        .and_then(|rest| rest.split_once(".`"))
        .and_then(|(prefix, url)| Some((url.replace("``", "`"), Some(prefix.parse().ok()?))));
    let (url, format) = with_format.unwrap_or((table.into(), None));
    check_storage_url(&url).ok().map(|url| (url, format))
}

/// The URL without a final slash.
pub fn check_storage_url(url: &str) -> Result<String, Problem> {
    let url = url.trim().trim_end_matches('/');
    match url.split_once(":/") {
        Some((scheme, rest))
            if scheme.len() > 1 && scheme.chars().all(|c| c.is_ascii_alphanumeric()) && !rest.is_empty() =>
        {
            Ok(url.into())
        }
        _ => Err(Problem::new(
            ErrorCode::InvalidInput,
            format!("`{url}` is not a storage URL"),
            "Give one such as s3://bucket/folder.",
        )),
    }
}

pub fn plan(
    client: &Client,
    url: &str,
    stated: Option<TableFormat>,
    target: &ConvertTarget,
    task: &mut Task,
) -> Result<(), Problem> {
    let names = folder::names(client, url)?;
    if names.is_empty() {
        return Err(Problem::new(
            ErrorCode::NotFound,
            format!("{url} is empty or does not exist"),
            "Check the URL.",
        ));
    }
    let format = folder::format_of(&names);
    let mut target = target.clone();
    target.options.source_format = stated.or(target.options.source_format);
    if format == TableFormat::Hudi {
        return Err(no_hudi());
    } else if is_settled(format, &target, task)? {
        return Ok(());
    } else if target.to != TableFormat::Delta || target.options.rewrite || target.options.location.is_some() {
        let message =
            format!("{url} has no name for a copy to take, so it can only be converted to Delta, in place");
        return Err(Problem::new(
            ErrorCode::Unsupported,
            message,
            "Register it as an external table, and convert that.",
        ));
    }

    let relation = |format: TableFormat| format!("{}.{}", format.to_string().to_lowercase(), identifier(url));
    task.steps = vec![Action::Check.step("Check that the folder is as planned", None)?];
    let mut partitions = Vec::new();
    if format == TableFormat::Parquet {
        partitions = typed(folder::partition_keys(client, url)?, &target.options.partitions)?;
        task.steps.push(Action::Measure.step("Count the rows", rows::sql(&[relation(format)], &[]))?);
        let described = |(name, data_type): &(String, String)| {
            Finding::note(format!(
                "Partition column `{name}` is {data_type}; correct it with --partition NAME:TYPE."
            ))
        };
        task.findings.extend(partitions.iter().map(described));
    } else {
        task.findings.push(Finding::loss("The warehouse cannot inspect an Iceberg table at a path. Its history and any hidden partitioning are not kept, and its rows cannot be counted beforehand."));
    }
    task.steps.push(convert_step(&relation(format), &partitions)?);
    task.steps.push(Action::Verify.step(
        "Verify that it reads as Delta, and count the rows",
        rows::sql(&[first_version(&relation(TableFormat::Delta))], &[]),
    )?);
    task.findings.extend(convert_findings(format));
    task.strategy = Some(Strategy::ConvertToDelta);
    task.way_back = NO_UNDO.into();
    task.assumes = Assumed::converting(Subject::InPlace(InPlace::Path { url: url.into(), format }))?;
    Ok(())
}

/// Only one folder of each level is seen, so a column is a string unless its type is stated.
fn typed(keys: Vec<String>, stated: &[PartitionColumn]) -> Result<Vec<(String, String)>, Problem> {
    let problem = |message: String| {
        Problem::new(
            ErrorCode::NeedsPartitions,
            message,
            "Correct the partition columns (--partition NAME:TYPE).",
        )
    };
    if let Some(stray) =
        stated.iter().find(|column| !keys.iter().any(|key| key.eq_ignore_ascii_case(&column.name)))
    {
        return Err(problem(format!("No folder level is `{}`", stray.name)));
    }
    let column = |key: String| {
        let text = stated
            .iter()
            .find(|column| column.name.eq_ignore_ascii_case(&key))
            .map_or("string", |column| &column.data_type);
        let data_type = types::spell(&json!(text), TableFormat::Delta)
            .map_err(|name| problem(format!("`{name}` is not a partition type")))?;
        Ok((key, data_type))
    };
    keys.into_iter().map(column).collect()
}
