//! A view or a function is ready only if everything that it uses is ready or upgraded.

use foldhash::HashMap;

use super::whole::Verdict;
use super::{Blocker, BlockerCause, Readiness};
use crate::inventory::{Inventory, ObjectKind, Source};
use crate::text::some_of;

/// By position in the inventory's items.
#[derive(Default)]
pub(super) struct Dependencies {
    pub uses: HashMap<usize, Vec<usize>>,
    pub used_by: HashMap<usize, Vec<usize>>,
    /// What it uses that the inventory does not have.
    pub missing: HashMap<usize, Vec<Source>>,
}

impl Dependencies {
    pub fn of(inventory: &Inventory) -> Self {
        let items = || inventory.items.iter().enumerate().filter(|(_, item)| !item.is_removed());
        let functions = items().filter(|(_, item)| item.outline.kind == ObjectKind::Function);
        let functions: HashMap<_, _> = functions.map(|(index, item)| (&item.outline.source, index)).collect();
        let mut all = Self::default();
        for (index, references) in
            items().filter_map(|(index, item)| Some((index, item.outline.references.as_ref()?)))
        {
            let relations = references.relations.iter().map(|source| (source, inventory.position(source)));
            let [named, bare] = [&references.functions, &references.bare_calls]
                .map(|sources| sources.iter().map(|source| (source, functions.get(source).copied())));
            // A bare call to the function's own name is one to the built-in function that it wraps.
            let bare = bare.filter(|(_, found)| found.is_some_and(|found| found != index));
            for (source, found) in relations.chain(named).chain(bare) {
                match found {
                    Some(found) if all.used_by.get(&found).and_then(|users| users.last()) == Some(&index) => {
                    }
                    Some(found) => {
                        all.uses.entry(index).or_default().push(found);
                        all.used_by.entry(found).or_default().push(index);
                    }
                    None if inventory.retired(source).is_some() => {}
                    None => all.missing.entry(index).or_default().push(source.clone()),
                }
            }
        }
        all
    }

    /// Judges each object after all that it uses. What is never reached lies on a cycle, or behind one.
    pub fn hold_back(&self, inventory: &Inventory, verdicts: &mut [Verdict]) {
        let mut waiting: HashMap<usize, usize> =
            self.uses.iter().map(|(index, uses)| (*index, uses.len())).collect();
        let mut next: Vec<usize> = (0..verdicts.len()).filter(|index| !waiting.contains_key(index)).collect();
        while let Some(index) = next.pop() {
            let blockers = self.blockers(index, inventory, verdicts);
            verdicts[index].block(blockers);
            for user in self.used_by.get(&index).into_iter().flatten() {
                let left = waiting.entry(*user).or_insert(1);
                *left -= 1;
                next.extend((*left == 0).then_some(*user));
            }
        }
        for (index, _) in waiting.iter().filter(|(_, left)| **left > 0) {
            let unsettled =
                self.uses[index].iter().filter(|used| waiting.get(used).is_some_and(|left| *left > 0));
            let names: Vec<_> = unsettled.map(|used| inventory.items[*used].outline.name()).collect();
            let message = format!("It uses {}, which leads into a cycle.", some_of(&names));
            verdicts[*index]
                .block(vec![dependency(message, "Redefine one view of the cycle, and crawl again.")]);
        }
    }

    fn blockers(&self, index: usize, inventory: &Inventory, verdicts: &[Verdict]) -> Vec<Blocker> {
        let missing = self.missing.get(&index).map(|sources| {
            let names: Vec<_> = sources.iter().map(Source::to_string).collect();
            let message = format!("It uses {}, which the inventory does not have.", some_of(&names));
            dependency(message, "Crawl that schema. If the object is gone, repair this one.")
        });
        let used = self.uses.get(&index).into_iter().flatten();
        let held =
            used.filter(|used| !matches!(verdicts[**used].status, Readiness::Ready | Readiness::Upgraded));
        let name = |used: &usize| {
            format!(
                "{} ({})",
                inventory.items[*used].outline.name(),
                verdicts[*used].status.label().to_lowercase()
            )
        };
        let held: Vec<_> = held.map(name).collect();
        let held = (!held.is_empty())
            .then(|| dependency(format!("It waits for {}.", some_of(&held)), "Unblock what it uses first."));
        missing.into_iter().chain(held).collect()
    }
}

impl Verdict {
    fn block(&mut self, blockers: Vec<Blocker>) {
        if !blockers.is_empty() && matches!(self.status, Readiness::Ready | Readiness::Blocked) {
            self.status = Readiness::Blocked;
            self.blockers.extend(blockers);
        }
    }
}

fn dependency(message: String, remedy: &str) -> Blocker {
    Blocker { cause: BlockerCause::Dependency, message, remedy: remedy.into() }
}
