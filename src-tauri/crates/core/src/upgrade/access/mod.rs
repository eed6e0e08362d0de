//! Hive's grants as Unity Catalog's, and who gains or loses by the difference.
//!
//! Grants inherit downward in both. So what an object inherited in Hive and would not inherit at its target is
//! granted on the object itself, and what it would inherit there and did not in Hive is a widening.

mod carriage;
mod proposals;
mod translation;
mod views;

use std::collections::BTreeSet;

pub(crate) use carriage::Carriage;
use foldhash::HashMap;
pub(super) use proposals::Proposals;
use translation::{DENIED, Translator, denial};
pub(super) use translation::{USE_CATALOG, USE_SCHEMA, reaching, untranslated};

use views::{Gate, Gates, owner_of, readers_of};

use super::draft::Draft;
use super::{AccessChange, AccessEffect, Privilege, Securable, Survey, UpgradeSettings};
use crate::FullName;
use crate::assessment::{Assessment, BlockerCause};
use crate::inventory::{Grant, HiveObject, WideSecurable};
use crate::text::some_of;

/// What one securable is to get.
#[derive(Default)]
pub(super) struct Access {
    pub grants: BTreeSet<Privilege>,
    pub owner: Option<String>,
    pub changes: Vec<AccessChange>,
    /// Those who need `USE SCHEMA` on the target's schema, and do not get it from that schema's own source.
    pub users: BTreeSet<String>,
    /// Those who could read its metadata.
    pub browsers: BTreeSet<String>,
}

pub(super) struct AccessRules<'a> {
    translator: Translator<'a>,
    survey: &'a Survey,
    /// By Hive schema: its own grants and the catalog's, and what they come to on a schema.
    schemas: HashMap<&'a str, (Vec<&'a Grant>, Access)>,
    /// By target, the Hive schemas whose grants go there.
    homes: HashMap<FullName, Vec<&'a str>>,
    /// By a view's position in the inventory's items.
    gates: HashMap<usize, Gate<'a>>,
}

impl<'a> AccessRules<'a> {
    /// `schemas` are Hive's, each with its target unless it is left out.
    pub fn new(
        assessment: &'a Assessment,
        definitions: &'a HashMap<usize, HiveObject>,
        schemas: &[(&'a HiveObject, Option<FullName>)],
        survey: &'a Survey,
        settings: &'a UpgradeSettings,
    ) -> Self {
        let wide = assessment
            .inventory
            .surroundings
            .wide_grants
            .iter()
            .filter(|wide| wide.on == WideSecurable::Catalog);
        let on_catalog =
            wide.flat_map(|wide| wide.grants.iter().flatten()).filter(|grant| grant.action != "OWN");
        let mut rules = Self {
            translator: Translator::new(settings),
            survey,
            schemas: HashMap::default(),
            homes: HashMap::default(),
            gates: HashMap::default(),
        };
        for (schema, target) in schemas {
            let grants: Vec<_> = schema.grants.iter().flatten().chain(on_catalog.clone()).collect();
            let mut access = rules.translator.translate(Securable::Schema, &grants, &[]);
            // Its owner could use it, and may have to wait for the new one.
            let owner = access.owner.clone().filter(|owner| *owner != survey.ground.user);
            access.grants.extend(owner.map(|owner| (owner, USE_SCHEMA.into())));
            rules.schemas.insert(&schema.source.schema, (grants, access));
            target.iter().for_each(|target| {
                rules.homes.entry(target.clone()).or_default().push(&schema.source.schema)
            });
        }
        let gates = Gates { assessment, definitions, inherited: &|schema| rules.inherited(schema) }.of_all();
        Self { gates, ..rules }
    }

    fn inherited(&self, schema: &str) -> &[&'a Grant] {
        self.schemas.get(schema).map_or(&[], |(grants, _)| grants)
    }

    /// Whether a principal of the account gets the reading of an object, by its own name. What is unknown counts.
    pub fn may_read(&self, account: &str, object: &'a HiveObject) -> bool {
        let readers = readers_of(object, self.inherited(&object.source.schema));
        readers.is_none_or(|readers| {
            readers.into_iter().any(|reader| self.translator.principal(reader) == Ok(account))
        })
    }

    /// The readers of a view that Hive stopped at something which it reads from another owner.
    fn let_through(&self, index: usize, view: &'a HiveObject) -> Vec<AccessChange> {
        let Some(Gate { passing, at }) = self.gates.get(&index) else { return Vec::new() };
        let readers = readers_of(view, self.inherited(&view.source.schema)).unwrap_or(["users"].into());
        let stopped = readers.difference(passing).filter(|reader| Some(**reader) != owner_of(view));
        let reason = || {
            format!(
                "Hive also asked for SELECT on what it reads from other owners, such as {}. Unity Catalog asks only its owner.",
                at.source
            )
        };
        stopped
            .filter_map(|reader| {
                Some(change(
                    AccessEffect::Gained,
                    self.translator.principal(reader).ok()?,
                    "SELECT",
                    reason(),
                ))
            })
            .collect()
    }

    pub fn of_schema(&self, name: &str) -> Option<&Access> {
        self.schemas.get(name).map(|(_, access)| access)
    }

    pub fn sources_of(&self, target: &FullName) -> &[&'a str] {
        self.homes.get(target).map_or(&[], Vec::as_slice)
    }

    /// `index` is its position in the inventory's items.
    pub fn of_object(
        &self,
        index: usize,
        kind: Securable,
        object: &'a HiveObject,
        place: &FullName,
    ) -> Access {
        let schema = object.source.schema.as_str();
        let (inherited, before) = match self.schemas.get(schema) {
            Some((grants, access)) => (&grants[..], Some(&access.grants)),
            None => (&[][..], None),
        };
        let own: Vec<_> = object.grants.iter().flatten().collect();
        let mut access = self.translator.translate(kind, &own, inherited);
        access.changes.extend(inherited.iter().filter(|grant| grant.is_denial).map(|grant| denial(grant)));

        let is_at_home = self.sources_of(place).contains(&schema);
        for (principal, privilege) in before.into_iter().flatten() {
            let needed = match kind {
                // A function is run with Hive's SELECT, and with Unity Catalog's EXECUTE.
                Securable::Function => (privilege == "SELECT").then_some("EXECUTE"),
                _ => reaching(kind, privilege).first().copied().filter(|_| !is_at_home),
            };
            if let Some(needed) =
                needed.filter(|needed| !self.translator.is_denied(kind, principal, needed, &own))
                && access.grants.insert((principal.clone(), needed.into()))
            {
                access.changes.push(change(
                    AccessEffect::Kept,
                    principal,
                    needed,
                    format!("It inherited that from the schema {schema}."),
                ));
            }
            access.users.extend((privilege == USE_SCHEMA && !is_at_home).then(|| principal.clone()));
        }
        if self.survey.ground.needs_no_usage {
            let holders = access.grants.iter().map(|(principal, _)| principal).chain(&access.owner);
            access.users.extend(holders.filter(|holder| **holder != self.survey.ground.user).cloned());
        }
        let gains = self.gains(kind, object, place, &access, before);
        access.changes.extend(gains.into_iter().chain(self.let_through(index, object)));
        access
    }

    /// What the object would inherit at `place`, and has neither by its own `access` nor inherited `before`.
    fn gains(
        &self,
        kind: Securable,
        object: &HiveObject,
        place: &FullName,
        access: &Access,
        before: Option<&BTreeSet<Privilege>>,
    ) -> Vec<AccessChange> {
        let had = |principal: &String, privilege: &str| {
            let covers = |(holder, held): &Privilege| {
                holder == principal && (held == privilege || reaching(kind, held).contains(&privilege))
            };
            access.owner.as_ref() == Some(principal)
                || *principal == self.survey.ground.user
                || before.is_some_and(|before| before.contains(&(principal.clone(), privilege.into())))
                || access.grants.iter().any(covers)
        };
        let mut gains = Vec::new();
        for other in self.sources_of(place).iter().filter(|other| **other != object.source.schema) {
            for (principal, privilege) in self.of_schema(other).into_iter().flat_map(|access| &access.grants)
            {
                let reaches = privilege == USE_SCHEMA || !reaching(kind, privilege).is_empty();
                if reaches && !had(principal, privilege) {
                    gains.push(change(
                        AccessEffect::Gained,
                        principal,
                        privilege,
                        format!("{place} also gets the grants of the schema {other}."),
                    ));
                }
            }
        }
        // Without table access control, everyone could read it.
        for above in [&place.its_catalog(), place].into_iter().filter(|_| object.grants.is_some()) {
            for Grant { principal, action, .. } in
                self.survey.holdings.get(above).into_iter().flat_map(|holding| &holding.grants)
            {
                let new = reaching(kind, action).iter().filter(|privilege| !had(principal, privilege));
                gains.extend(new.map(|privilege| {
                    change(
                        AccessEffect::Gained,
                        principal,
                        privilege,
                        format!("That is granted on all of {above}."),
                    )
                }));
            }
        }
        gains.sort();
        gains.dedup_by(|a, b| (&a.principal, &a.privilege) == (&b.principal, &b.privilege));
        gains
    }
}

pub(super) fn change(
    effect: AccessEffect,
    principal: &str,
    privilege: &str,
    reason: impl Into<String>,
) -> AccessChange {
    AccessChange { effect, principal: principal.into(), privilege: privilege.into(), reason: reason.into() }
}

pub(super) fn refuse_widening(draft: &mut Draft, changes: &[AccessChange]) {
    let gains = changes.iter().filter(|change| change.effect == AccessEffect::Gained);
    let (denied, others): (Vec<_>, Vec<_>) = gains.partition(|change| change.reason == DENIED);
    let principals = |changes: &[&AccessChange]| {
        some_of(&Vec::from_iter(changes.iter().map(|change| &change.principal).collect::<BTreeSet<_>>()))
    };
    let remedy = "Narrow the grants, or accept that (--accept-widening).";
    if !denied.is_empty() {
        draft.block(
            BlockerCause::Denial,
            format!("Unity Catalog has no DENY, so {} could gain access.", principals(&denied)),
            remedy,
        );
    }
    if let Some(first) = others.first() {
        draft.block(
            BlockerCause::Widening,
            format!("{} would gain access. {}", principals(&others), first.reason),
            remedy,
        );
    }
}
