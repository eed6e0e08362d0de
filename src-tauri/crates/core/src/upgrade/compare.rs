//! Looks at a source and its target, and says whose the target is and how the two differ. It only reads.

use super::action::{ALIAS_OF, Pair, definition_digest};
use super::{Catalogs, Entry, Securable, SumRequest};
use crate::assessment::Route;
use crate::inventory::redact::REDACTED;
use crate::inventory::{HiveColumn, HiveObject, UPGRADED_FROM, UPGRADED_FROM_WORKSPACE, UPGRADED_TO};
use crate::storage::{canonical, dbfs_path};
use crate::text::{count, number, some_of};
use crate::{ErrorCode, FullName, Monitor, Problem, Verification};

pub(super) struct Comparison<'a> {
    pub catalogs: &'a dyn Catalogs,
    pub pair: &'a Pair,
    pub monitor: &'a dyn Monitor,
}

/// How an upgraded object stands with its source.
pub(super) enum Standing {
    Same(Verification),
    /// The target is as it was made, and this is how the source has changed.
    Drifted(String),
    /// The two have rightly parted, for this reason.
    Parted(String),
}

/// Spark hides a value that has `url` or `token` in it, as a table's name can.
pub(super) fn may_name(entry: &Entry, marker: &str, name: &FullName) -> bool {
    names(entry, marker, name) || entry.object.properties.get(marker).is_some_and(|value| value == REDACTED)
}

pub(super) fn names(entry: &Entry, marker: &str, name: &FullName) -> bool {
    let value = entry.object.properties.get(marker);
    value.is_some_and(|value| FullName::unquoted(value) == name.to_string())
}

/// Where a mount leads is not known here.
pub(super) fn may_share_files(source: &Entry, target: &Entry) -> bool {
    let (Some(from), Some(to)) = (&source.object.location, &target.object.location) else { return false };
    let is_mounted = dbfs_path(from).is_some_and(|path| {
        path.starts_with("/mnt/") && path.rsplit('/').next() == to.trim_end_matches('/').rsplit('/').next()
    });
    !target.object.is_managed && (is_mounted || canonical(from) == canonical(to))
}

impl Comparison<'_> {
    pub fn source(&self) -> Result<Option<Entry>, Problem> {
        self.catalogs.look(self.pair.kind, &self.pair.source)
    }

    pub fn target(&self) -> Result<Option<Entry>, Problem> {
        self.catalogs.look(self.pair.kind, &self.pair.target)
    }

    /// Whether the entry at the target's name was made from this source.
    pub fn is_ours(&self, target: &Entry) -> Result<bool, Problem> {
        let Pair { kind, source, workspace_id, baseline, body, .. } = self.pair;
        let properties = &target.object.properties;
        if *kind == Securable::Function {
            let found = target.object.function.as_ref().and_then(|function| function.body.as_deref());
            let has_body = body.is_some() && found.map(str::trim) == body.as_deref().map(str::trim);
            return Ok(has_body || baseline.target_id.as_ref() == Some(&target.id));
        }
        if !source.is_hive() {
            return Ok(names(target, ALIAS_OF, source));
        }
        if !properties.contains_key(UPGRADED_FROM) {
            // Only SYNC leaves a target unmarked. Any other table may have taken the name since.
            return Ok(self.source()?.is_some_and(|source| {
                may_name(&source, UPGRADED_TO, &self.pair.target) && may_share_files(&source, target)
            }));
        }
        if properties.get(UPGRADED_FROM).is_some_and(|value| value == REDACTED) {
            return Ok(baseline.target_id.as_ref() == Some(&target.id));
        }
        let workspace_id = workspace_id.clone().or_else(|| self.catalogs.present_workspace_id());
        let workspaces = properties.get(UPGRADED_FROM_WORKSPACE).zip(workspace_id.as_ref());
        Ok(names(target, UPGRADED_FROM, source) && workspaces.is_none_or(|(theirs, ours)| theirs == ours))
    }

    /// Whether the source has a marker of this upgrade. A Delta table that is synced shows its target's too.
    pub fn bears_marker(&self, source: &Entry) -> bool {
        let Pair { source: from, target: to, workspace_id, .. } = self.pair;
        let workspaces = source.object.properties.get(UPGRADED_FROM_WORKSPACE).zip(workspace_id.as_ref());
        from.is_hive()
            && workspaces.is_none_or(|(theirs, ours)| theirs == ours)
            && (may_name(source, UPGRADED_TO, to) || names(source, UPGRADED_FROM, from))
    }

    /// Absent if there is none. One that belongs to something else is an error.
    pub fn own_target(&self) -> Result<Option<Entry>, Problem> {
        match self.target()? {
            Some(target) if !self.is_ours(&target)? => Err(self.taken()),
            target => Ok(target),
        }
    }

    pub fn taken(&self) -> Problem {
        let Pair { source, target, .. } = self.pair;
        let message = format!("{target} exists, and was not made from {source}");
        Problem::new(ErrorCode::Blocked, message, "It is left alone. Choose another name for the target.")
    }

    /// Whether the target holds something that replacing or dropping it would destroy.
    pub fn was_target_written(&self, target: &Entry) -> Result<bool, Problem> {
        let baseline = &self.pair.baseline;
        let is_another = baseline.target_id.as_ref().is_some_and(|id| *id != target.id);
        if self.pair.target_kind() != Securable::Table {
            return Ok(is_another
                || baseline
                    .target_state
                    .as_ref()
                    .is_some_and(|was| *was != definition_digest(&target.object)));
        }
        let has_own_rows = self.pair.copies_data() || target.object.is_managed;
        Ok(is_another
            || (has_own_rows
                && self.catalogs.was_written(&self.pair.target, baseline.target_state.as_deref())?))
    }

    pub fn was_source_written(&self, since: Option<&str>) -> Result<bool, Problem> {
        since.map_or(Ok(false), |state| self.catalogs.was_written(&self.pair.source, Some(state)))
    }

    /// Whether the source is known to have changed since the target was made.
    pub fn has_source_changed(&self, source: &Entry) -> Result<bool, Problem> {
        let baseline = &self.pair.baseline;
        let is_redefined = self.is_redefined(source) && !self.pair.route.is_some_and(Route::shares_files);
        Ok(is_redefined || self.was_source_written(baseline.source_state.as_deref())?)
    }

    pub fn is_redefined(&self, source: &Entry) -> bool {
        self.pair.baseline.definition.as_ref().is_some_and(|was| *was != definition_digest(&source.object))
    }

    /// The error is how they differ.
    pub fn contents(&self, source: &Entry, target: &Entry) -> Result<Result<Verification, String>, Problem> {
        let Pair { kind, wants_checksum, needs_cluster, .. } = *self.pair;
        let [before, after] =
            [source, target].map(|entry| entry.object.columns.as_deref().unwrap_or_default());
        if let Some(how) = column_difference(before, after) {
            return Ok(Err(how));
        }
        let mut verification = Verification {
            reader: "the catalog".into(),
            columns: after.len() as u64,
            files: None,
            rows: 0,
            rows_checksummed: 0,
            metadata_location: None,
            is_definition_only: true,
        };
        // A view can take hours to run, so its rows are compared on request.
        let is_unreadable =
            kind == Securable::Table && self.catalogs.unreadable_format(&source.object).is_some();
        if (kind != Securable::Table && !wants_checksum) || is_unreadable {
            return Ok(Ok(verification));
        }
        let columns: Vec<_> =
            after.iter().filter(|_| wants_checksum).map(|column| column.name.clone()).collect();
        let request =
            SumRequest { names: &[&self.pair.source, &self.pair.target], columns: &columns, needs_cluster };
        let [before, after] = <[_; 2]>::try_from(self.catalogs.sums(&request, self.monitor)?)
            .map_err(|_| Problem::internal("The engine gave no row count"))?;
        if before.rows != after.rows {
            return Ok(Err(format!(
                "the source has {}, and the target {}",
                count(before.rows, "row"),
                number(after.rows)
            )));
        }
        (verification.reader, verification.is_definition_only) = (self.pair.reader.clone(), false);
        (verification.rows, verification.rows_checksummed) =
            (after.rows, if wants_checksum { after.rows } else { 0 });
        Ok(if before == after { Ok(verification) } else { Err("their checksums differ".into()) })
    }

    pub fn standing(&self) -> Result<(Standing, Option<Entry>), Problem> {
        let Pair { source: from, target: to, baseline, .. } = self.pair;
        let gone =
            || Problem::new(ErrorCode::NotFound, format!("{to} no longer exists"), "Upgrade it again.");
        let target = self.own_target()?.ok_or_else(gone)?;
        let Some(source) = self.source()? else {
            return Ok((Standing::Parted(format!("{from} has been dropped")), None));
        };
        let was_source_written = self.was_source_written(baseline.source_state.as_deref())?;
        let is_converted = !self.pair.copies_data()
            && self.pair.target_kind() == Securable::Table
            && target.object.format != source.object.format
            && (source.object.serde.is_none() || target.object.is_delta());
        let standing = if target.why_not_copied.is_some() {
            Standing::Parted(format!("{to} has a row filter or a column mask by now"))
        } else if is_converted || self.was_target_written(&target)? {
            let both = if was_source_written { format!(", and so has {from}") } else { String::new() };
            Standing::Parted(format!("{to} has been written to or redefined since its upgrade{both}"))
        } else {
            // Converting a table that shares its files changes both definitions alike.
            // Under a mount their locations are spelled apart, so there only the format may have changed.
            let was = |format: &str| {
                let earlier = HiveObject { format: Some(format.into()), ..source.object.clone() };
                baseline.definition == Some(definition_digest(&earlier))
            };
            let has_followed = || {
                !self.pair.copies_data()
                    && source.object.format == target.object.format
                    && ["PARQUET", "HIVE", "DELTA", "ICEBERG"].into_iter().any(was)
            };
            let is_twin = self.pair.kind == Securable::Table
                && (source.object.location == target.object.location || has_followed());
            let contents = match self.contents(&source, &target) {
                Err(problem)
                    if problem.code == ErrorCode::NotFound && self.pair.route == Some(Route::View) =>
                {
                    Err(format!("it cannot be read through its master ({})", problem.message))
                }
                contents => contents?,
            };
            match contents {
                Err(how) => Standing::Drifted(how),
                Ok(_) if self.is_redefined(&source) && !is_twin => {
                    Standing::Drifted("the source has been redefined".into())
                }
                Ok(same) if was_source_written && same.rows_checksummed < same.rows => {
                    Standing::Drifted("the source has been written to".into())
                }
                Ok(same) => Standing::Same(same),
            }
        };
        Ok((standing, Some(source)))
    }
}

fn column_difference(source: &[HiveColumn], target: &[HiveColumn]) -> Option<String> {
    let only_in = |one: &[HiveColumn], other: &[HiveColumn]| {
        let others: foldhash::HashSet<_> = other.iter().map(|column| column.name.to_lowercase()).collect();
        let extra = one.iter().filter(|column| !others.contains(&column.name.to_lowercase()));
        let extra: Vec<_> = extra.map(|column| format!("`{}`", column.name)).collect();
        (!extra.is_empty()).then(|| some_of(&extra))
    };
    let changed = source.iter().zip(target).find_map(|(before, after)| match () {
        () if before.name.to_lowercase() != after.name.to_lowercase() => {
            Some("their columns are in another order".into())
        }
        () if plain_type(&before.data_type) != plain_type(&after.data_type) => Some(format!(
            "`{}` is {} in the source, and {} in the target",
            before.name, before.data_type, after.data_type
        )),
        () => None,
    });
    (only_in(source, target).map(|names| format!("only the source has {names}")))
        .or(only_in(target, source).map(|names| format!("only the target has {names}")))
        .or(changed)
}

/// Why a view with the `wanted` columns cannot take them from a table.
pub(crate) fn missing_column(wanted: &[HiveColumn], table: &[HiveColumn]) -> Option<String> {
    let types: foldhash::HashMap<_, _> =
        table.iter().map(|column| (column.name.to_lowercase(), &column.data_type)).collect();
    wanted.iter().find_map(|HiveColumn { name, data_type }| match types.get(&name.to_lowercase()) {
        None => Some(format!("the master has no column `{name}`")),
        Some(theirs) if plain_type(theirs) != plain_type(data_type) => {
            Some(format!("`{name}` is {data_type}, and {theirs} in the master"))
        }
        Some(_) => None,
    })
}

/// Spark reports `char(n)` and `varchar(n)` as `string` in some places and not in others.
fn plain_type(data_type: &str) -> String {
    let mut plain = data_type.to_lowercase().replace([' ', '`'], "").replace("varchar(", "char(");
    while let Some((start, length)) =
        plain.find("char(").and_then(|start| Some((start, plain[start..].find(')')?)))
    {
        plain.replace_range(start..=start + length, "string");
    }
    plain
}
