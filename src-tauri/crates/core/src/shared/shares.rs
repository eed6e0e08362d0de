//! What the other workspaces mean for the assessment and the plan of one.

use foldhash::HashMap;

use super::overlaps::{Member, Overlap};
use super::{SharedRole, Sharing};
use crate::assessment::{Blocker, BlockerCause, Route};
use crate::inventory::Source;
use crate::text::some_by;
use crate::upgrade::stale;
use crate::{FullName, Problem, Task};

/// By table. One that shares nothing is not among them.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Shares(HashMap<Source, Share>);

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Share {
    pub blocker: Option<Blocker>,
    /// What its view reads.
    pub master: Option<Master>,
    /// What a plan should say of the others.
    pub notes: Vec<String>,
    /// Where other workspaces' views on it are, or will be.
    pub views: Vec<FullName>,
    /// Why a plan of earlier may no longer register its files.
    objection: Option<String>,
}

impl Share {
    /// Whether any of the other tables is, or is to be, upgraded.
    pub fn is_in_use(&self) -> bool {
        self.blocker.is_some() || !self.notes.is_empty()
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Master {
    /// Such as `sales.orders in emea`.
    pub name: String,
    pub source: Source,
    pub target: FullName,
    pub is_upgraded: bool,
}

impl Shares {
    pub(crate) fn of(&self, table: &Source) -> Option<&Share> {
        self.0.get(table)
    }

    /// Set if a choice or an upgrade since the plan was made has overtaken one of its tasks.
    pub fn objection_to(&self, task: &Task) -> Option<Problem> {
        task.upgrade.as_ref()?.route.filter(|route| route.shares_files() && !self.0.is_empty())?;
        let name = FullName::parse(&task.fqn, "catalog.schema.table").ok()?;
        Some(stale(&name, self.of(&name.source())?.objection.as_ref()?))
    }

    pub(crate) fn views(&self) -> impl Iterator<Item = &FullName> {
        self.0.values().flat_map(|share| &share.views)
    }
}

impl Sharing {
    /// One for each party.
    pub fn shares(&self) -> Vec<Shares> {
        let mut all: Vec<_> = self.parties.iter().map(|_| Shares::default()).collect();
        for overlap in &self.overlaps {
            for table in self.tables(overlap).filter(|table| table.item.is_some()) {
                self.add(overlap, table, all[table.workspace].0.entry(table.source.clone()).or_default());
            }
        }
        all
    }

    fn add(&self, overlap: &Overlap, table: &Member, share: &mut Share) {
        const MOST_NOTES: usize = 3;
        let others: Vec<_> = self.others(overlap, table).filter(|other| !other.is_left_out).collect();
        let relation = match &overlap.inner_url {
            None => "is also that of",
            Some(inner) if *inner == table.url => "lies inside that of",
            Some(_) => "holds that of",
        };
        let said = |others: &mut dyn Iterator<Item = &&Member>| {
            let name = |other: &&Member| match other.is_upgraded {
                true => format!("{} (already upgraded to {})", self.name(other), other.target),
                false => self.name(other),
            };
            format!("Its folder {relation} {}.", some_by(&Vec::from_iter(others), |other| name(other)))
        };
        if !table.is_upgraded {
            let first = others.iter().find(|other| other.is_upgraded && other.lays_claim());
            let taken = first.map(|first| format!("its files have been upgraded as {}", self.name(first)));
            let flagged =
                (table.is_flagged && !table.lays_claim()).then(|| "it is flagged as a duplicate".into());
            share.objection = share.objection.take().or(taken).or(flagged);
        }
        if !table.is_upgraded && table.lays_claim() && self.role(overlap, table) == SharedRole::Undecided {
            share.blocker.get_or_insert_with(|| Blocker {
                cause: BlockerCause::Duplicate,
                message: said(&mut others.iter().filter(|other| other.lays_claim())),
                remedy: "Choose which one is the master (lakeshift shared). The others become views, skips or copies."
                    .into(),
            });
        } else if !others.is_empty() && share.notes.len() < MOST_NOTES {
            share.notes.push(said(&mut others.iter()));
        }
        if let Some(master) = self.master(overlap, table).filter(|_| table.route == Route::View) {
            let Member { source, target, is_upgraded, .. } = master;
            let (name, source, target) = (self.name(master), source.clone(), target.clone());
            share.master = Some(Master { name, source, target, is_upgraded: *is_upgraded });
        }
        let views = others.iter().filter(|other| other.route == Route::View && other.url == table.url);
        share.views.extend(views.map(|view| view.target.clone()));
    }
}
