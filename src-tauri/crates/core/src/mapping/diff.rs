//! What changes between two mappings, in terms of where things go.

use super::values::{NO, YES};
use super::{Mapping, MappingDiff, Placement, Resolver, RowDiff, Rule};
use crate::inventory::{Inventory, Source};

const SHOWN_ROWS: usize = 500;

/// Schemas come first.
pub fn diff(before: &Mapping, after: &Mapping, inventory: &Inventory) -> MappingDiff {
    let (old, new) = (Resolver::new(before, inventory), Resolver::new(after, inventory));
    let only_old = before
        .rules()
        .keys()
        .filter(|source| !after.rules().contains_key(source) && inventory.item(source).is_none());
    let mut sources: Vec<&Source> =
        new.placements().iter().map(|placement| placement.source).chain(only_old).collect();
    // A schema without a row only follows its tables.
    sources.retain(|source| {
        !source.is_schema() || [before, after].iter().any(|mapping| mapping.rules().contains_key(source))
    });
    sources.sort_by_key(|source| (!source.is_schema(), *source));
    let mut diff = MappingDiff::default();
    for source in sources {
        diff.note(source, in_short(&old.place(source)), in_short(&new.place(source)));
    }
    diff
}

impl MappingDiff {
    pub fn is_empty(&self) -> bool {
        self.added + self.changed + self.removed == 0
    }

    pub(super) fn note(&mut self, source: &Source, before: Option<String>, after: Option<String>) {
        *match (&before, &after) {
            _ if before == after => return,
            (None, _) => &mut self.added,
            (_, None) => &mut self.removed,
            _ => &mut self.changed,
        } += 1;
        let rank = |before: &Option<String>, after: &Option<String>| (after.is_none(), before.is_none());
        let place = self.rows.partition_point(|row| rank(&row.before, &row.after) <= rank(&before, &after));
        if place < SHOWN_ROWS {
            self.rows.insert(place, RowDiff { source: source.to_string(), before, after });
            self.rows.truncate(SHOWN_ROWS);
        }
    }
}

fn in_short(placement: &Placement) -> Option<String> {
    let exists = placement.is_mapped && (placement.item.is_some() || placement.rule.is_some());
    exists.then(|| placement.as_rule().in_short())
}

impl Rule {
    pub(super) fn in_short(&self) -> String {
        let names = [&self.catalog, &self.schema, &self.table].into_iter().filter(|name| !name.is_empty());
        let mut parts = vec![names.map(String::as_str).collect::<Vec<_>>().join(".")];
        parts.extend(match self.skip.as_str() {
            "" => None,
            YES => Some("skip".into()),
            NO => Some("do not skip".into()),
            other => Some(format!("skip: {other}")),
        });
        parts.extend((!self.method.is_empty()).then(|| format!("by {}", self.method)));
        parts.extend((!self.location.is_empty()).then(|| format!("at {}", self.location)));
        parts.extend(self.extras.iter().map(|(name, text)| format!("{name}: {text}")));
        parts.join(", ")
    }
}
