//! What must hold before a table of a swap is renamed or dropped. These only read.

use lakeshift_core::{ErrorCode, Problem};

use super::{Places, Run};
use crate::action::{MARK_PROPERTY, Purpose, Swap};
use crate::api::Writer;
use crate::api::unity::TableInfo;
use crate::observe::{Access, Definition, properties, refuse_policies, rows, stale};

pub(super) fn check(run: &Run, swap: &Swap) -> Result<(), Problem> {
    match run.assumed.purpose {
        Purpose::Convert => check_source(run, swap),
        Purpose::Undo { finished } => {
            places(run, swap)?.refuse_undo(swap, finished)?;
            refuse_to_discard(run, swap)
        }
        Purpose::Cleanup => check_cleanup(run, swap),
        Purpose::Retry => insist(places(run, swap)?.has_copy_at(&swap.table), swap),
    }
}

/// Refuses to give up a copy that has the table's name, if it may hold what its source lacks.
pub(super) fn refuse_to_discard(run: &Run, swap: &Swap) -> Result<(), Problem> {
    let (now, recorded) = (places(run, swap)?, run.recorded_sum()?);
    let is_undo = run.assumed.purpose != Purpose::Convert;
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
        let message = format!(
            "Another table has taken the name {}; the source is now {}, and its copy {}",
            swap.table, swap.backup, swap.staging
        );
        return Err(Problem::new(
            ErrorCode::Unfinished,
            message,
            "Rename that table, and resume or undo the operation.",
        ));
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

/// A writer can get in between the first check and the rename that takes the copy's name.
pub(super) fn before_dropping_copy(run: &Run, swap: &Swap) -> Result<(), Problem> {
    let now = places(run, swap)?;
    insist(now.has_copy_at(swap.built_as()), swap)?;
    if swap.builds_in_place {
        insist(now.has_source_at(&swap.backup), swap)?;
        return refuse_to_discard(run, swap);
    }
    insist(now.has_source_at(&swap.table), swap)?;
    let had_the_name = Writer::may_have_run(&run.conversion_notes()?, "promote");
    if had_the_name
        && Some(rows::sum(&run.client, swap.staging.sql(), &swap.columns)?) != run.recorded_sum()?
    {
        let message = format!(
            "Someone wrote to the copy just before the source got its name back, so the copy was kept as {}",
            swap.staging
        );
        return Err(Problem::new(
            ErrorCode::LateWrite,
            message,
            "Move that write to the table, and then drop the copy.",
        ));
    }
    Ok(())
}

pub(super) fn before_dropping_backup(run: &Run, swap: &Swap) -> Result<(), Problem> {
    if run.assumed.purpose == Purpose::Cleanup {
        return if run.is_resumed {
            check_cleanup(run, swap)
        } else {
            insist(places(run, swap)?.has_source_at(&swap.backup), swap)
        };
    }
    let now = places(run, swap)?;
    insist(now.has_source_at(&swap.backup) && now.has_copy_at(&swap.table), swap)?;
    let [source, copy] =
        rows::read(&run.client, &rows::sql(&[swap.backup.sql(), swap.table.sql()], &swap.columns), &())?;
    copy.insist_on(&source, &swap.table)
}

/// The copy's comparison may be days old.
pub(super) fn before_promoting(run: &Run, swap: &Swap) -> Result<(), Problem> {
    insist(places(run, swap)?.has_copy_at(&swap.staging), swap)?;
    match run.recorded_sum()?.filter(|_| run.is_resumed) {
        Some(recorded) => {
            rows::sum(&run.client, swap.staging.sql(), &swap.columns)?.insist_on(&recorded, &"the copy")
        }
        None => Ok(()),
    }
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
pub(super) fn check_catalog(run: &Run, swap: &Swap) -> Result<TableInfo, Problem> {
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
    // A later conversion's copy lists the marks of those that it descends from.
    let descends = || {
        properties(client, &swap.table)
            .map(|found| found.get(MARK_PROPERTY).is_some_and(|marks| marks.contains(&swap.mark)))
    };
    let is_live = now.has_copy_at(&swap.table) || (now.is_name_taken && descends()?);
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

pub(super) fn places(run: &Run, swap: &Swap) -> Result<Places, Problem> {
    Places::find(&run.client, swap, &run.conversion_notes()?)
}

pub(super) fn insist(is_in_place: bool, swap: &Swap) -> Result<(), Problem> {
    if is_in_place {
        Ok(())
    } else {
        Err(stale(&swap.table, "its copy or its source was dropped or renamed"))
    }
}
