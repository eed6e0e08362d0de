//! Whether dropping or replacing a target would destroy something. Plans and runs both ask.

use std::cmp::Ordering;

use super::action::Pair;
use super::compare::{Comparison, may_share_files};
use super::{Entry, Securable, Sum, SumRequest};
use crate::assessment::{BlockerCause, Route};
use crate::text::{count, number};
use crate::{ErrorCode, FullName, Problem};

const BY_HAND: &str = "If it is no longer wanted, drop it by hand.";

impl Comparison<'_> {
    pub fn rows_of(&self, name: &FullName) -> Result<u64, Problem> {
        let request = SumRequest {
            names: &[name],
            columns: &[],
            needs_cluster: self.pair.needs_cluster && name.is_hive(),
        };
        Ok(self.catalogs.sums(&request, self.monitor)?.pop().map(|Sum { rows, .. }| rows).unwrap_or_default())
    }

    /// For a target that has not been written to.
    pub fn refusal_to_replace(&self) -> Result<Option<(BlockerCause, Problem)>, Problem> {
        let Pair { source: from, target: to, kind, route, may_delete, .. } = self.pair;
        let (Some(source), Some(target)) = (self.source()?, self.catalogs.look_closely(*kind, to)?) else {
            return Ok(None);
        };
        let by_hand = "Carry the source's changes over by hand.";
        if target.why_not_copied.is_some() {
            return refuse(
                BlockerCause::TargetWritten,
                format!("{to} is protected by a row filter, a mask or a policy"),
                by_hand,
            );
        }
        if !target.extras.is_empty() && route.is_some_and(Route::defines_anew) {
            return refuse(
                BlockerCause::TargetWritten,
                format!("Defining {to} anew would lose {}", target.extras.join(", ")),
                by_hand,
            );
        }
        if route.is_some_and(Route::shares_files)
            && !may_share_files(&source, &target)
            && (self.pair.baseline.definition.is_none() || self.is_redefined(&source))
        {
            let message =
                format!("{from} no longer lies in the folder of {to}, which may have been written to");
            return refuse(
                BlockerCause::TargetWritten,
                message,
                "Revert it, which touches no file, and upgrade it again.",
            );
        }
        if self.pair.copies_data() && !may_delete {
            let (before, after) = (self.rows_of(to)?, self.rows_of(from)?);
            if after < before {
                let message =
                    format!("{from} now has {}, and its copy {}", count(after, "row"), number(before));
                return refuse(
                    BlockerCause::Consent,
                    message,
                    "If the others are meant to go, accept that (--accept-fewer-rows).",
                );
            }
        }
        Ok(None)
    }

    /// For a source that has as many rows as its copy.
    fn holds_other_values(&self, source: &Entry, target: &Entry) -> Result<bool, Problem> {
        let since = self.pair.baseline.source_state.as_deref();
        if since.is_some() && !self.was_source_written(since)? {
            return Ok(false);
        }
        let is_in_source = |name: &String| {
            source.object.columns.iter().flatten().any(|column| column.name.eq_ignore_ascii_case(name))
        };
        let columns: Vec<_> = target.columns().into_iter().map(|column| column.name).collect();
        let request = SumRequest {
            names: &[&self.pair.source, &self.pair.target],
            columns: &columns,
            needs_cluster: self.pair.needs_cluster,
        };
        Ok(!columns.iter().all(is_in_source)
            || self.catalogs.sums(&request, self.monitor)?.windows(2).any(|pair| pair[0] != pair[1]))
    }

    pub fn refusal_to_revert(&self, target: &Entry) -> Result<Option<(BlockerCause, Problem)>, Problem> {
        let Pair { source: from, target: to, may_delete, kind, .. } = self.pair;
        let unreadable = |cause: Problem| {
            refuse(BlockerCause::SourceGone, format!("{from} cannot be read: {}", cause.message), BY_HAND)
        };
        let source = match Problem::unless_fatal(self.source())? {
            Ok(Some(source)) => source,
            Ok(None) => {
                return refuse(
                    BlockerCause::SourceGone,
                    format!("{from} is gone, so {to} is all that is left"),
                    BY_HAND,
                );
            }
            Err(cause) => return unreadable(cause),
        };
        if self.was_target_written(target)? {
            return Ok(Some((
                BlockerCause::TargetWritten,
                Problem { next_step: BY_HAND.into(), ..written(to) },
            )));
        }
        if *kind != Securable::Table || !target.object.is_managed {
            return Ok(None);
        }
        if !may_delete {
            let message = format!("{to} is a managed copy, and dropping it deletes its data");
            return refuse(
                BlockerCause::Consent,
                message,
                "Choose to delete the managed copies (--delete-managed).",
            );
        }
        let rows = match Problem::unless_fatal(self.rows_of(from))? {
            Ok(rows) => rows,
            Err(cause) => return unreadable(cause),
        };
        // A source that has only grown still holds what its copy does.
        let how = match rows.cmp(&self.rows_of(to)?) {
            Ordering::Less => "fewer rows",
            Ordering::Equal if self.holds_other_values(&source, target)? => "other values",
            _ => return Ok(None),
        };
        let next_step = "If the copy's are no longer wanted, sync it again first, or drop it by hand.";
        refuse(BlockerCause::SourceGone, format!("{from} now has {how} than its copy {to}"), next_step)
    }
}

fn refuse(
    cause: BlockerCause,
    message: String,
    next_step: &str,
) -> Result<Option<(BlockerCause, Problem)>, Problem> {
    Ok(Some((cause, Problem::new(ErrorCode::Blocked, message, next_step))))
}

pub(super) fn written(target: &FullName) -> Problem {
    let message = format!("{target} has been written to or redefined since its upgrade");
    Problem::new(ErrorCode::Blocked, message, "Carry the source's changes over by hand.")
}

pub(crate) fn stale(name: &FullName, how: &str) -> Problem {
    let next_step = if name.is_hive() {
        "Crawl again, and review a new plan."
    } else {
        "Plan again, and review the new plan."
    };
    Problem::new(ErrorCode::StalePlan, format!("{name} changed after the plan was made: {how}"), next_step)
}
