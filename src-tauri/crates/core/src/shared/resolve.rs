//! Turns a choice of master and resolution into rows of the mappings. An exception changes whole, or not at all.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::facts::other_reading;
use super::overlaps::{Member, Overlap};
use super::{ExceptionList, Resolution, ResolveOutcome, ResolveRequest, Resolved, SharedRole};
use crate::assessment::{Route, routes};
use crate::inventory::{ObjectKind, Source};
use crate::mapping::{Flag, Patch};
use crate::text::some_of;
use crate::upgrade::missing_column;
use crate::{ErrorCode, Problem};

/// A table, and the flag that it is to have.
type Edit<'a> = (&'a Member, Option<Flag>);

impl ExceptionList {
    /// With a patch for each party's mapping.
    pub fn resolve(&self, request: &ResolveRequest) -> Result<(ResolveOutcome, Vec<Patch>), Problem> {
        let sharing = &self.sharing;
        let master = request.master.as_deref().map(|name| self.workspace_named(name)).transpose()?;
        let (mut flags, mut exceptions) = (vec![BTreeMap::new(); sharing.parties.len()], Vec::new());
        let readers: Vec<_> = (0..sharing.parties.len()).map(|party| self.readers(party)).collect();
        for at in self.select(&request.selection)? {
            let overlap = &sharing.overlaps[at];
            let edits = match request.resolution {
                Some(resolution) => self.choose(overlap, resolution, master),
                None => self.reopen(overlap),
            };
            let (id, url, problem) = (self.id(at).into(), overlap.url.clone(), edits.as_ref().err().cloned());
            let mut resolved = Resolved { id, url, changes: Vec::new(), warnings: Vec::new(), problem };
            for edit in edits.unwrap_or_default() {
                resolved.changes.push(self.sentence(&edit));
                resolved.warnings.extend(self.warnings(&edit, &readers[edit.0.workspace]));
                flags[edit.0.workspace].insert(edit.0.source.clone(), edit.1);
            }
            exceptions.push(resolved);
        }
        let patches = sharing.parties.iter().zip(flags).map(|(party, flags)| party.mapping.flagging(flags));
        Ok((ResolveOutcome { exceptions }, patches.collect()))
    }

    fn workspace_named(&self, name: &str) -> Result<usize, Problem> {
        let known = &self.sharing.workspaces;
        known.iter().position(|known| known == name.trim()).ok_or_else(|| {
            let message = format!("No crawled workspace is named `{name}`");
            Problem::new(
                ErrorCode::InvalidInput,
                message,
                format!("Choose the master among: {}.", known.join(", ")),
            )
        })
    }

    fn reopen<'a>(&'a self, overlap: &'a Overlap) -> Result<Vec<Edit<'a>>, Problem> {
        let flagged = self.sharing.tables(overlap).filter(|table| table.is_flagged);
        flagged.map(|table| self.unless_upgraded(table).map(|()| (table, None))).collect()
    }

    fn choose<'a>(
        &'a self,
        overlap: &'a Overlap,
        resolution: Resolution,
        workspace: Option<usize>,
    ) -> Result<Vec<Edit<'a>>, Problem> {
        let sharing = &self.sharing;
        let master = self.master(overlap, workspace)?;
        let mut edits = Vec::new();
        if master.is_flagged {
            self.unless_upgraded(master)?;
            edits.push((master, None));
        } else if master.is_left_out {
            let message =
                format!("{} is skipped or not mapped, so it cannot be the master", sharing.name(master));
            return Err(refusal(message, "Unskip or map it, or choose another master."));
        }
        // What was left out for a reason of its own stays so.
        for table in sharing.others(overlap, master).filter(|table| table.is_flagged || !table.is_left_out) {
            let role = match resolution {
                Resolution::View => SharedRole::View,
                Resolution::Skip => SharedRole::Skipped,
                Resolution::Copy => SharedRole::Copy,
            };
            if (table.is_upgraded && !table.lays_claim())
                || (sharing.role(overlap, table) == role && !master.is_flagged)
            {
                continue;
            }
            self.unless_upgraded(table)?;
            let route = match resolution {
                Resolution::View => Some(self.view_on(master, table)?),
                Resolution::Skip if table.url.len() < master.url.len() => {
                    let (whole, part) = (sharing.name(table), sharing.name(master));
                    let message = format!(
                        "{part} is only a part of {whole}, whose other rows would be upgraded nowhere"
                    );
                    return Err(refusal(message, "Make the outer table the master, or copy it."));
                }
                Resolution::Skip => None,
                Resolution::Copy => sharing
                    .item(table)
                    .and_then(|item| routes(item).iter().copied().find(|route| route.copies_data())),
            };
            if route.is_some() && table.target == master.target {
                let message = format!(
                    "{} and {} both go to {}",
                    sharing.name(table),
                    sharing.name(master),
                    table.target
                );
                return Err(refusal(
                    message,
                    "Skip the duplicate, whose readers then find the master there, or map it elsewhere.",
                ));
            }
            edits.push((table, Some((sharing.name(master), route))));
        }
        Ok(edits)
    }

    fn master<'a>(&'a self, overlap: &'a Overlap, workspace: Option<usize>) -> Result<&'a Member, Problem> {
        let (sharing, tables) = (&self.sharing, self.sharing.tables(overlap));
        let best = |test: &dyn Fn(&Member) -> bool| {
            tables
                .clone()
                .filter(|table| test(table))
                .min_by_key(|table| (!table.lays_claim(), !table.is_upgraded))
        };
        let names = || some_of(&Vec::from_iter(tables.clone().map(|table| sharing.name(table))));
        match workspace {
            Some(workspace) => best(&|table| table.workspace == workspace).ok_or_else(|| {
                let message =
                    format!("{} has none of these tables: {}", sharing.workspaces[workspace], names());
                refusal(message, "Choose another master for them.")
            }),
            None => best(&|table| sharing.role(overlap, table) == SharedRole::Master).ok_or_else(|| {
                refusal(format!("No master was named for {}", names()), "Name its workspace (--master).")
            }),
        }
    }

    fn view_on(&self, master: &Member, table: &Member) -> Result<Route, Problem> {
        let cannot = |why: String| {
            let message = format!(
                "{} cannot be a view on {}: {why}",
                self.sharing.name(table),
                self.sharing.name(master)
            );
            Err(refusal(message, "Skip it, copy it, or choose another master."))
        };
        if master.url != table.url {
            return cannot("one lies inside the other, so their rows differ".into());
        }
        let (Some(theirs), Some(ours)) = (self.definition(master), self.definition(table)) else {
            return Ok(Route::View);
        };
        if let (Some(theirs), Some(ours)) = (&theirs.format, &ours.format)
            && theirs != ours
            && ![theirs, ours].contains(&&"HIVE".to_owned())
        {
            return cannot(format!("it reads the files as {ours}, and the master as {theirs}"));
        }
        let columns = ours.columns.as_deref().zip(theirs.columns.as_deref());
        let missing = columns.and_then(|(ours, theirs)| missing_column(ours, theirs));
        missing.or_else(|| other_reading(ours, theirs)).map_or(Ok(Route::View), cannot)
    }

    fn unless_upgraded(&self, table: &Member) -> Result<(), Problem> {
        let message = format!("{} is already upgraded, to {}", self.sharing.name(table), table.target);
        let next_step = if table.lays_claim() {
            "Make that one the master, or revert it first."
        } else {
            "Revert it first."
        };
        if table.is_upgraded { Err(refusal(message, next_step)) } else { Ok(()) }
    }

    fn sentence(&self, (table, flag): &Edit) -> String {
        let (name, target) = (self.sharing.name(table), &table.target);
        match flag {
            None => format!("{name} is no longer flagged as a duplicate."),
            Some((master, None)) => format!("{name} is flagged as a duplicate of {master}, and skipped."),
            Some((master, Some(Route::View))) => format!("{name} becomes the view {target}, on {master}."),
            Some((master, Some(_))) => {
                format!("{name} is copied to {target}, and its files stay with {master}.")
            }
        }
    }

    /// The views and functions that name each of a party's tables.
    fn readers(&self, party: usize) -> HashMap<&Source, Vec<String>> {
        let mut readers = HashMap::<_, Vec<_>>::default();
        for item in self.sharing.parties[party]
            .inventory
            .items
            .iter()
            .filter(|item| !item.is_removed() && item.outline.kind != ObjectKind::Table)
        {
            for used in item.outline.references.iter().flat_map(|references| &references.relations) {
                readers.entry(used).or_default().push(item.outline.name());
            }
        }
        readers
    }

    fn warnings(&self, (table, flag): &Edit, readers: &HashMap<&Source, Vec<String>>) -> Vec<String> {
        let (Some((_, route)), Some(item)) = (flag, self.sharing.item(table)) else { return Vec::new() };
        let name = self.sharing.name(table);
        let consequence = match route {
            None => format!("The grants on {name} are not carried over."),
            Some(Route::View) => {
                format!("The view for {name} takes no writes, so its writers must move to the master.")
            }
            Some(_) => format!("The copy of {name} does not follow later writes to the shared files."),
        };
        let held = readers.get(&table.source).filter(|_| route.is_none());
        let held = held.map(|names| {
            format!("What reads {name} is held back until it gets other SQL: {}.", some_of(names))
        });
        let hazard = item
            .outline
            .is_managed
            .then(|| format!("{name} is a managed table: dropping it in Hive deletes the shared files."));
        let lost = self.sharing.parties[table.workspace].mapping.lost_by_flagging(&table.source, *route);
        let lost = lost.map(|cells| format!("The mapping's row for {name} loses its {cells}."));
        let marker = (route.is_some() && self.is_entry_shared(table)).then(|| {
            format!("{name} is its master's own entry, in one metastore, and can hold the marker of one upgrade only. Skipping it is safer.")
        });
        [consequence].into_iter().chain(marker).chain(held).chain(hazard).chain(lost).collect()
    }
}

fn refusal(message: String, next_step: &str) -> Problem {
    Problem::new(ErrorCode::Blocked, message, next_step)
}
