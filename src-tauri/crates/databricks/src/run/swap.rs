//! The steps of a copy and swap, and of what follows one.
//!
//! Before a table is renamed or dropped, its id is looked up: a name alone may by now be someone else's.

use lakeshift_core::{ErrorCode, Problem, Receipt};

use super::places::COPY_ID;
use super::unapplied::{or_warn, unapplied, warn};
use super::{Move, Places, Run, TURNING_BACK};
use crate::action::{Action, MARK_PROPERTY, Purpose, Swap};
use crate::api::unity::TableInfo;
use crate::observe::{Access, Definition, properties, provider, refuse_policies, rows, stale};
use crate::sql::Name;

pub(super) fn check(run: &Run, swap: &Swap) -> Result<(), Problem> {
    match run.assumed.purpose {
        Purpose::Convert => check_source(run, swap),
        Purpose::Undo { finished } => {
            places(run, swap)?.refuse_undo(swap, finished)?;
            refuse_to_discard(run, swap, true)
        }
        Purpose::Cleanup => check_cleanup(run, swap),
        Purpose::Retry => insist(places(run, swap)?.has_copy_at(&swap.table), swap),
    }
}

pub(super) fn apply(run: &Run, swap: &Swap, step: &Move) -> Result<Receipt, Problem> {
    let (client, now) = (&run.client, || places(run, swap));
    let is_first_attempt = !run.may_have_run(&step.key)?;
    match &step.action {
        Action::Check => {
            check(run, swap)?;
            let missing = swap.uncaptured.iter().filter(|_| run.assumed.purpose == Purpose::Convert);
            warn(run, missing.map(|(item, warning)| (item.as_str(), warning.clone())))
        }
        Action::Create => create(run, swap, step),
        Action::Fill => {
            insist(now()?.has_copy_at(swap.built_as()), swap)?;
            run.write(step, &|| Ok(rows::sum(client, swap.built_as().sql(), &[])?.rows > 0))
        }
        Action::Compare => {
            let [source, copy] = rows::read(client, step.sql()?, run.monitor)?;
            copy.insist_on(&source, &"the copy")?;
            run.record_sum(&source).map(|()| Receipt::default())
        }
        Action::Replay { item } => or_warn(run, item, step, run.write(step, &|| Ok(false))),
        Action::Park => {
            if is_first_attempt {
                insist(swap.builds_in_place || now()?.has_copy_at(&swap.staging), swap)?;
                check_catalog(run, swap)?;
            }
            run.write(step, &|| Ok(now()?.has_source_at(&swap.backup)))
        }
        Action::Promote => {
            insist(!is_first_attempt || now()?.has_copy_at(&swap.staging), swap)?;
            run.write(step, &|| Ok(now()?.has_copy_at(&swap.table)))
        }
        Action::Verify => verify(run, swap, step),
        Action::DropBackup if !unapplied(&run.journal.notes()?).is_empty() => warn(
            run,
            [("backup", format!("{} was kept, as the record of what the copy lacks.", swap.backup))],
        ),
        Action::DropBackup => {
            let dropped = run.write_if(step, &|| Ok(now()?.has_source_at(&swap.backup)));
            // A verified conversion is not turned back for this.
            if run.assumed.purpose == Purpose::Convert {
                or_warn(run, "backup", step, dropped)
            } else {
                dropped
            }
        }
        Action::Withdraw => run.write_if(step, &|| Ok(now()?.has_copy_at(&swap.table))),
        Action::Restore => run.write_if(step, &|| Ok(now()?.has_source_at(&swap.backup))),
        Action::DropCopy => run.write_if(step, &|| Ok(now()?.has_copy_at(swap.built_as()))),
        other => Err(other.misplaced()),
    }
}

/// Refuses to give up a copy that has the table's name, if it may hold what its source lacks.
pub(super) fn refuse_to_discard(run: &Run, swap: &Swap, is_undo: bool) -> Result<(), Problem> {
    let (now, recorded) = (places(run, swap)?, run.recorded_sum()?);
    let refuse = |cause: String| {
        let (code, next_step) = match is_undo {
            true => (
                ErrorCode::CannotUndo,
                "Convert the table back instead, which keeps its present rows.".into(),
            ),
            false => (
                ErrorCode::LateWrite,
                format!("Decide which holds the right rows. The source is now {}.", swap.backup),
            ),
        };
        Err(Problem::new(
            code,
            format!("{cause}, so both {} and its source were kept", swap.table),
            next_step,
        ))
    };
    if now.source.is_none() {
        return Err(Problem::new(
            ErrorCode::CannotUndo,
            format!("The source of {} was dropped or renamed", swap.table),
            "Check both tables by hand.",
        ));
    } else if now.is_name_taken {
        return refuse("Someone has created another table under the name".into());
    } else if !now.has_copy_at(&swap.table) {
        return Ok(());
    }
    let columns = rows::column_names(&run.client, &swap.table.sql())?;
    if columns.len() != swap.columns.len()
        || columns.iter().any(|name| !swap.columns.iter().any(|known| known.eq_ignore_ascii_case(name)))
    {
        return refuse("Someone has changed the copy's columns".into());
    }
    let [source, copy] =
        rows::read(&run.client, &rows::sql(&[swap.backup.sql(), swap.table.sql()], &swap.columns), &())?;
    match recorded {
        Some(recorded) if copy != recorded => refuse("Someone has written to the copy".into()),
        // More rows are a late writer's, and return with the source.
        Some(recorded) if is_undo && source != recorded && source.rows <= recorded.rows => {
            refuse("The backup has lost or changed rows".into())
        }
        None if copy.rows > 0 && copy != source => refuse("The copy holds other rows than its source".into()),
        _ => Ok(()),
    }
}

/// After an undo has failed, gives the name back to the copy if the source did not get it.
pub(super) fn abandon_undo(run: &Run, swap: &Swap) -> Result<(), Problem> {
    run.writer().settle(&run.journal.notes()?)?;
    let now = places(run, swap)?;
    let was_finished = run.assumed.purpose == Purpose::Undo { finished: true };
    if now.has_copy_at(&swap.table) {
        return Ok(());
    } else if !was_finished || !now.has_source_at(&swap.backup) || now.copy.is_none() {
        return Err(Problem::new(
            ErrorCode::Unfinished,
            "The undo stopped partway",
            "Remove the cause, and resume the operation.",
        ));
    }
    run.journal.note(TURNING_BACK, "")?;
    let sql = format!("ALTER TABLE {} RENAME TO {}", swap.staging.sql(), swap.table.sql());
    run.writer().write("back/promote", &sql, &|| Ok(places(run, swap)?.has_copy_at(&swap.table)), &())
}

fn create(run: &Run, swap: &Swap, step: &Move) -> Result<Receipt, Problem> {
    run.write(step, &|| Ok(places(run, swap)?.copy.is_some()))?;
    let id = places(run, swap)?.copy_id.ok_or_else(|| stale(&swap.table, "its new copy is gone"))?;
    run.journal.note(COPY_ID, &id)?;
    // An external table takes whatever is at its location for rows.
    if step.sql()?.contains("\nLOCATION ") && rows::sum(&run.client, swap.built_as().sql(), &[])?.rows > 0 {
        return Err(Problem::new(
            ErrorCode::NeedsLocation,
            "The copy's location already holds rows",
            "Give an empty location (--location URL).",
        ));
    }
    Ok(Receipt::default())
}

fn verify(run: &Run, swap: &Swap, step: &Move) -> Result<Receipt, Problem> {
    let now = places(run, swap)?;
    insist(now.has_copy_at(&swap.table) && now.has_source_at(&swap.backup), swap)?;
    let format = provider(&run.client, &swap.table)?;
    if format != swap.to {
        let message = format!("{} is {format}, not {}", swap.table, swap.to);
        return Err(Problem::new(
            ErrorCode::VerificationFailed,
            message,
            "Run a deep test of the connection.",
        ));
    }
    let [backup] = rows::read(&run.client, step.sql()?, &())?;
    if Some(&backup) != run.recorded_sum()?.as_ref() {
        let message = format!("Another writer changed {} during the conversion", swap.table);
        return Err(Problem::new(
            ErrorCode::LateWrite,
            message,
            "Its write was kept. Stop that writer, and convert again.",
        ));
    }
    Ok(backup.verification(swap.columns.len() as u64).into())
}

fn check_source(run: &Run, swap: &Swap) -> Result<(), Problem> {
    let (client, table) = (&run.client, &swap.table);
    let info = check_catalog(run, swap)?;
    let source = Definition::read(client, table, info)?;
    source.fingerprint().insist_on(&swap.fingerprint, table)?;
    for name in [&swap.staging, &swap.backup] {
        if client.table(name)?.is_some() {
            return Err(stale(table, &format!("{name} now exists")));
        }
    }
    Ok(())
}

/// What governs the table. This is checked again before the swap, since a copy can take hours.
fn check_catalog(run: &Run, swap: &Swap) -> Result<TableInfo, Problem> {
    let info = run.client.table(&swap.table)?.ok_or_else(|| stale(&swap.table, "it is gone"))?;
    let mut fingerprint = Definition::catalog_fingerprint(&info);
    Access::capture(&run.client, &swap.table, &info)?.add_to(&mut fingerprint);
    fingerprint.insist_on(&swap.fingerprint, &swap.table)?;
    refuse_policies(&run.client, &swap.table, &info, None)?;
    Ok(info)
}

fn check_cleanup(run: &Run, swap: &Swap) -> Result<(), Problem> {
    let (client, now) = (&run.client, places(run, swap)?);
    insist(now.has_source_at(&swap.backup), swap)?;
    // A later conversion's copy descends from this one.
    let is_copy = |name: &Name| properties(client, name).map(|found| found.contains_key(MARK_PROPERTY));
    let is_live = now.has_copy_at(&swap.table) || (now.is_name_taken && is_copy(&swap.table)?);
    if !is_live {
        let message =
            format!("{} was dropped or replaced, so its backup may be all that is left of it", swap.table);
        return Err(Problem::new(
            ErrorCode::UnsafeLocation,
            message,
            "Drop the backup by hand if nobody needs it.",
        ));
    }
    // Unlike a count, a checksum opens every file.
    rows::sum(client, swap.table.sql(), &rows::column_names(client, &swap.table.sql())?)?;
    if Some(rows::sum(client, swap.backup.sql(), &swap.columns)?) != run.recorded_sum()? {
        let message = format!("Someone has written to {} since the conversion, so it was kept", swap.backup);
        return Err(Problem::new(
            ErrorCode::LateWrite,
            message,
            "Stop that writer, and move its rows to the live table. Then drop the backup by hand.",
        ));
    }
    Ok(())
}

fn places(run: &Run, swap: &Swap) -> Result<Places, Problem> {
    Places::find(&run.client, swap, &run.conversion_notes()?)
}

fn insist(is_in_place: bool, swap: &Swap) -> Result<(), Problem> {
    if is_in_place {
        Ok(())
    } else {
        Err(stale(&swap.table, "its copy or its source was dropped or renamed"))
    }
}
