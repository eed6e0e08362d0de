//! The steps whose failure is a warning, and does not fail the table.

use std::collections::BTreeMap;

use lakeshift_core::{ErrorCode, Notes, Problem, Receipt};

use super::{Move, Run};

const UNAPPLIED: &str = "unapplied/";

/// Each item that a copy could not take over, with its warning.
pub fn unapplied(notes: &Notes) -> BTreeMap<String, String> {
    notes
        .iter()
        .filter_map(|(key, warning)| Some((key.strip_prefix(UNAPPLIED)?.to_owned(), warning.clone())))
        .collect()
}

pub(super) fn or_warn(
    run: &Run,
    item: &str,
    step: &Move,
    written: Result<Receipt, Problem>,
) -> Result<Receipt, Problem> {
    match written {
        Err(problem) if !problem.is_disconnection() && problem.code != ErrorCode::Store => {
            warn(run, [(item, format!("\"{}\" failed: {}", step.step.label, problem.message))])
        }
        written => written,
    }
}

pub(super) fn warn<'w>(
    run: &Run,
    warnings: impl IntoIterator<Item = (&'w str, String)>,
) -> Result<Receipt, Problem> {
    let record = |(item, warning): (&str, String)| {
        run.journal.note(&format!("{UNAPPLIED}{item}"), &warning).map(|()| warning)
    };
    Ok(Receipt {
        unapplied: warnings.into_iter().map(record).collect::<Result<_, _>>()?,
        ..Receipt::default()
    })
}
