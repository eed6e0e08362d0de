//! Plans a move or an alias of tables and views between two schemas of Unity Catalog.
//!
//! - Within a catalog, a table is renamed, and keeps everything.
//! - A managed table is cloned into another catalog, and dropped once the clone is verified and has its grants.
//! - Two tables cannot share a folder, so an external one is dropped first. Its task holds all that defines it.
//! - A view is created anew, reading what was moved under its new name.

mod access;
mod steps;
mod view;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::access::USE_SCHEMA;
use super::action::{ALIAS_OF, Action, Pair, Work};
use super::draft::Draft;
use super::markers::DUPLICATE_BY;
use super::order::{Waits, into_tasks};
use super::place::Place;
use super::readers::Readers;
use super::{Catalogs, Change, Ground, MoveRequest, READS_AT_ONCE, Securable, unity_id};
use crate::assessment::{Assessment, BlockerCause};
use crate::inventory::{Grant, HiveObject, Inventory};
use crate::query::Named;
use crate::text::some_of;
use crate::{ErrorCode, Finding, FullName, Problem, Task, Verdict, concurrently};

struct Mover<'a> {
    catalogs: &'a dyn Catalogs,
    inventory: &'a Inventory,
    request: &'a MoveRequest,
    ground: Ground,
    from: FullName,
    to: FullName,
    /// The tables and views to move, and those that the other schema holds, by name.
    moved: BTreeMap<String, HiveObject>,
    there: BTreeMap<String, HiveObject>,
    /// Those of the schema that is left, which stay.
    functions: BTreeSet<String>,
    /// The grants on each schema and its catalog.
    inherited: [Vec<Grant>; 2],
}

pub fn plan_move(
    catalogs: &dyn Catalogs,
    assessment: &Assessment,
    unfinished: &HashMap<String, String>,
    request: &MoveRequest,
) -> Result<Vec<Task>, Problem> {
    let [from, to] =
        [FullName::parse(&request.from, "catalog.schema")?, FullName::parse(&request.to, "catalog.schema")?];
    let invalid =
        |message: String, next_step: &str| Err(Problem::new(ErrorCode::InvalidInput, message, next_step));
    if from.is_hive() || to.is_hive() || from == to {
        return invalid(
            format!("{from} and {to} are not two schemas of Unity Catalog"),
            "Name two. From Hive, upgrade.",
        );
    }
    for (kind, name) in [(Securable::Schema, &from), (Securable::Catalog, &to.its_catalog())] {
        if catalogs.container(kind, name)?.is_none() {
            return invalid(
                format!("There is no {} {name}", kind.word()),
                "Check the name, and that you may see it.",
            );
        }
    }
    let (here, exists) = (catalogs.contents(&from)?, catalogs.container(Securable::Schema, &to)?.is_some());
    let functions = here
        .iter()
        .filter(|object| !object.kind.is_relation())
        .map(|object| object.source.name.clone())
        .collect();
    let mut moved = relations(here);
    let named: BTreeSet<_> = request.names.iter().map(|name| FullName::unquoted(name.trim())).collect();
    if let Some(unknown) = named.iter().find(|name| !moved.contains_key(*name)) {
        return invalid(format!("{from} has no table or view `{unknown}`"), "Check the name.");
    }
    moved.retain(|name, _| named.is_empty() || named.contains(name));
    let above = |schema: &FullName, exists: bool| {
        let own = if exists { catalogs.grants(Securable::Schema, schema)? } else { Vec::new() };
        Ok::<_, Problem>([own, catalogs.grants(Securable::Catalog, &schema.its_catalog())?].concat())
    };
    let mover = Mover {
        ground: catalogs.ground()?,
        there: relations(if exists { catalogs.contents(&to)? } else { Vec::new() }),
        inherited: [above(&from, true)?, above(&to, exists)?],
        catalogs,
        inventory: &assessment.inventory,
        request,
        from,
        to,
        moved,
        functions,
    };
    let objects: Vec<_> = mover.moved.values().collect();
    let mut drafts = concurrently(READS_AT_ONCE, &objects, |object| mover.object(object))?;
    for draft in &mut drafts {
        draft.block_if_unfinished(unfinished);
    }
    drafts.sort_by(|a, b| (a.facts.kind, &a.task.fqn).cmp(&(b.facts.kind, &b.task.fqn)));
    if !request.as_alias {
        mover.warn_of_readers(&mut drafts, assessment)?;
    }
    if !exists && drafts.iter().any(Draft::is_ready) {
        drafts.insert(0, mover.schema());
    }
    Ok(into_tasks(drafts, "Unblock that first."))
}

fn relations(objects: Vec<HiveObject>) -> BTreeMap<String, HiveObject> {
    objects
        .into_iter()
        .filter(|object| object.kind.is_relation())
        .map(|object| (object.source.name.clone(), object))
        .collect()
}

impl<'a> Mover<'a> {
    fn schema(&self) -> Draft<'a> {
        let (kind, name) = (Securable::Schema, self.to.clone());
        let mut draft = Draft::in_unity(self.catalogs, kind, &name);
        (draft.facts.action, draft.task.way_back) =
            ("Create".into(), "It stays, and can be dropped by hand once it is empty.".into());
        draft.step(
            "Create the schema",
            Action::Create(Change::CreateSchema {
                name: name.clone(),
                comment: None,
                managed_location: None,
            }),
        );
        let users = self.inherited[0]
            .iter()
            .filter(|grant| grant.action == USE_SCHEMA)
            .map(|grant| (grant.principal.clone(), USE_SCHEMA.into()));
        draft.grant((kind, &name), &users.collect::<BTreeSet<_>>(), Action::Touch);
        draft.assume(&Work::Provide { kind, name, carries: Vec::new(), place: None });
        draft
    }

    fn object(&self, listed: &HiveObject) -> Result<Draft<'a>, Problem> {
        let kind = Securable::of(listed.kind).unwrap_or_default();
        let (source, target) = (self.from.sibling(&listed.source.name), self.to.sibling(&listed.source.name));
        let mut draft = Draft::in_unity(self.catalogs, kind, &source);
        (draft.facts.target, draft.after) = (target.to_string(), vec![unity_id(Securable::Schema, &self.to)]);
        match self.there.get(&target.name) {
            Some(alias)
                if self.request.as_alias && alias.properties.get(ALIAS_OF) == Some(&source.to_string()) =>
            {
                draft.task.verdict =
                    Verdict::Already { reason: format!("{target} is an alias of it already.") };
            }
            Some(_) => draft.block(
                BlockerCause::TargetTaken,
                format!("{target} exists."),
                "It is left alone. Drop or rename it first.",
            ),
            None if !self.request.as_alias && listed.properties.contains_key(DUPLICATE_BY) => draft.block(
                BlockerCause::Unmovable,
                "It stands for a table that two workspaces share, and only the mapping says where it is.",
                "Revert it, change its target in the mapping, and upgrade it again.",
            ),
            None => {
                let place = Some(Place::knowing(&self.ground.user, &self.inherited[1]).into());
                let pair = Pair {
                    kind,
                    source,
                    target,
                    place,
                    reader: self.ground.reader.clone(),
                    ..Pair::default()
                };
                if let Err(problem) = Problem::unless_fatal(self.fill(&mut draft, pair))? {
                    draft.block_by(BlockerCause::Unreadable, &problem);
                }
            }
        }
        Ok(draft)
    }

    /// Names what would go on reading an old name.
    fn warn_of_readers(&self, drafts: &mut [Draft], assessment: &Assessment) -> Result<(), Problem> {
        let schemas = assessment.schemas_with_views().chain([self.from.clone(), self.to.clone()]);
        let readers = Readers::around(self.catalogs, schemas.collect())?;
        let can_run = Waits::among(drafts).runnable(drafts);
        let moved: BTreeSet<_> = drafts
            .iter()
            .zip(can_run)
            .filter(|(_, can_run)| *can_run)
            .map(|(draft, _)| draft.task.fqn.clone())
            .collect();
        for draft in drafts {
            let old = (Named::Relation, FullName::parse(&draft.task.fqn, "catalog.schema.name")?);
            let staying = readers
                .of(&old)
                .iter()
                .filter(|(kind, name)| *kind == Named::Function || !moved.contains(&name.to_string()));
            let staying: Vec<_> = staying.map(|(_, name)| name.to_string()).collect();
            if !staying.is_empty() {
                let message = format!(
                    "Its old name is read by {}, which stops working. Redefine that, or alias this one back.",
                    some_of(&staying)
                );
                draft.task.findings.push(Finding::readers(message));
            }
        }
        Ok(())
    }
}
