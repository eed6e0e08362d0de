//! Replaces a table's entry unless it has changed. Either direction can be repeated after a kill at any point.
//!
//! A Hive Metastore cannot change a table's partition keys, and Unity Catalog can change nothing. There the entry is
//! removed and created anew, so it is written down first, with its partitions and grants.

use lakeshift_core::{ErrorCode, FullName, Problem};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Catalog, Recorded, short_name};

/// Records and journals hold it, so its fields are a file format.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Swap {
    /// `None` if the name was free.
    pub before: Option<Recorded>,
    pub after: Recorded,
    /// Set while the entry may be absent or incomplete, to the grants that it had.
    pub midway: Option<Vec<Json>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Forth,
    Back,
}

/// Makes the swap survive a crash.
pub type Save<'a> = &'a dyn Fn(&Swap) -> Result<(), Problem>;

enum Standing {
    /// At the goal, though perhaps without some partitions.
    There(Option<Recorded>),
    AtStart(Option<Recorded>),
}

impl Swap {
    /// Fails with a stale plan if someone else has changed the entry.
    pub fn check(&self, catalog: &dyn Catalog, name: &FullName, way: Way) -> Result<(), Problem> {
        self.standing(catalog, name, way).map(drop)
    }

    pub fn go(
        &mut self,
        catalog: &dyn Catalog,
        name: &FullName,
        way: Way,
        save: Save,
    ) -> Result<(), Problem> {
        let goal = self.ends(way).1.cloned();
        let present = match self.standing(catalog, name, way)? {
            Standing::There(_) if self.midway.is_none() => return Ok(()),
            Standing::There(now) => now,
            Standing::AtStart(now) => {
                let grants = now.as_ref().map(|_| catalog.own_grants(name)).transpose()?;
                self.midway = Some([self.midway.take(), grants].into_iter().flatten().flatten().collect());
                save(self)?;
                replace(catalog, name, now.as_ref(), goal.as_ref())?;
                None
            }
        };
        if let Some(goal) = &goal {
            catalog.add_partitions(name, &goal.partitions_beyond(&present.unwrap_or_default()))?;
            catalog.grant_again(name, self.midway.as_deref().unwrap_or_default())?;
        }
        let now = Recorded::read(catalog, name)?;
        let is_same = |(now, goal): (&Recorded, &Recorded)| now.is_part_of(goal) && goal.is_part_of(now);
        if !now.as_ref().zip(goal.as_ref()).map_or(now.is_none() && goal.is_none(), is_same) {
            let message = format!(
                "{} gives back another entry for {} than it was given",
                catalog.address(),
                short_name(name)
            );
            return Err(Problem::new(
                ErrorCode::VerificationFailed,
                message,
                "Look at the entry. If nobody else changed it, please report this.",
            ));
        }
        // With the labels as the server has them, so that a later change to those shows.
        match (way, now, &mut self.before) {
            (Way::Forth, Some(now), _) => self.after.table = now.table,
            (Way::Back, Some(now), Some(before)) => before.table = now.table,
            _ => {}
        }
        self.midway = None;
        save(self)
    }

    fn ends(&self, way: Way) -> (Option<&Recorded>, Option<&Recorded>) {
        let (before, after) = (self.before.as_ref(), Some(&self.after));
        if way == Way::Forth { (before, after) } else { (after, before) }
    }

    fn standing(&self, catalog: &dyn Catalog, name: &FullName, way: Way) -> Result<Standing, Problem> {
        let (now, (start, goal)) = (Recorded::read(catalog, name)?, self.ends(way));
        let is_at = |end: Option<&Recorded>| match (&now, end) {
            (Some(now), Some(end)) => now.is_part_of(end) && (self.midway.is_some() || end.is_part_of(now)),
            (now, end) => now.is_none() && end.is_none(),
        };
        match &now {
            _ if is_at(goal) => Ok(Standing::There(now)),
            Some(now)
                if is_at(start)
                    && self.midway.is_none()
                    && start.is_some_and(|start| start.table.labels() != now.table.labels()) =>
            {
                Err(changed(catalog, name, "its owner or a comment is no longer the same"))
            }
            _ if is_at(start) => Ok(Standing::AtStart(now)),
            None if self.midway.is_some() => Ok(Standing::AtStart(None)),
            None => Err(changed(catalog, name, "it has been dropped")),
            Some(_) if start.is_none() => Err(changed(catalog, name, "another table has taken the name")),
            Some(now) if start.is_some_and(|start| start.table.essence() == now.table.essence()) => {
                Err(changed(catalog, name, "its partitions are no longer the same"))
            }
            Some(_) => Err(changed(catalog, name, "its definition is no longer the same")),
        }
    }
}

fn replace(
    catalog: &dyn Catalog,
    name: &FullName,
    now: Option<&Recorded>,
    goal: Option<&Recorded>,
) -> Result<(), Problem> {
    if let (Some(now), Some(goal)) = (now, goal)
        && catalog.alter(name, now, &goal.table)?
    {
        return Ok(());
    }
    now.map_or(Ok(()), |_| catalog.remove(name))?;
    goal.map_or(Ok(()), |goal| catalog.create(name, &goal.table))
}

pub fn changed(catalog: &dyn Catalog, name: &FullName, how: &str) -> Problem {
    let message = format!("The entry of {} in {} has changed: {how}", short_name(name), catalog.address());
    Problem::new(ErrorCode::StalePlan, message, "Plan again, and review the new plan.")
}
