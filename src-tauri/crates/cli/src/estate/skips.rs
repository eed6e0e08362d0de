//! `lakeshift skip` and `unskip`.

use lakeshift_core::ErrorCode;
use lakeshift_core::Problem;
use lakeshift_core::assessment::{ObjectSelection, SkipRequest};
use lakeshift_core::text::{count, some_of};

use super::args::SkipArgs;
use super::{Context, about, lines};

pub fn run(
    Context { service, connection, output }: &Context,
    args: SkipArgs,
    skip: bool,
) -> Result<bool, Problem> {
    let selection = ObjectSelection::Ids { ids: service.object_ids(*connection, &args.names)? };
    let mut request = SkipRequest { selection, skip, write_marker: args.marker, dry_run: true };
    let mut outcome = service.skip(*connection, &request)?;
    if outcome.ignored > 0 {
        let message = "Only tables, views and schemas that still exist can be skipped";
        return Err(Problem::new(ErrorCode::InvalidInput, message, "A function follows its schema."));
    }
    let statements = lines(outcome.objects.iter().filter_map(|object| object.sql.as_ref()));
    if !statements.is_empty() {
        output.aside(&statements);
    }
    let question = format!("Write the marker of {}?", count(outcome.objects.len() as u64, "object"));
    request.dry_run = if args.marker { !args.consent.is_given(&question)? } else { args.consent.dry_run };
    if !request.dry_run {
        outcome = service.skip(*connection, &request)?;
    }

    let mut document = serde_json::json!(outcome);
    document["dry_run"] = request.dry_run.into();
    let (failed, done): (Vec<_>, Vec<_>) =
        outcome.objects.iter().partition(|object| object.problem.is_some());
    output.result(&document, || {
        let verb = match (request.dry_run, skip) {
            (false, true) => "Skipped",
            (false, false) => "Unskipped",
            (true, true) => "Would skip",
            (true, false) => "Would unskip",
        };
        let names: Vec<_> = done.iter().map(|object| &object.name).collect();
        let problems = failed.iter().filter_map(|object| Some(about(&object.name, object.problem.as_ref()?)));
        lines((!names.is_empty()).then(|| format!("{verb} {}.", some_of(&names))).into_iter().chain(problems))
    });
    Ok(failed.is_empty() && request.dry_run == args.consent.dry_run)
}
