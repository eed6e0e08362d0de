//! What a review shows beside the tasks.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::super::access::untranslated;
use super::super::{
    AccessChange, Ground, LeftOut, Proposal, SchemaTally, Scope, Securable, UpgradeRequest, UpgradeReview,
};
use super::Context;
use super::containers::Provided;
use crate::assessment::{Blocker, BlockerCause, Readiness};
use crate::inventory::{ExternalLocation, ObjectKind, Source};
use crate::text::{bytes, count, number};
use crate::{Check, CheckState, Review, Task, VerifyLevel};

const LEFT_OUT_IN_REMARKS: usize = 20;

/// A plan's tasks and remarks, and the rest of an [`UpgradeReview`].
pub struct Planned {
    pub tasks: Vec<Task>,
    pub remarks: Vec<String>,
    pub checks: Vec<Check>,
    pub schemas: Vec<SchemaTally>,
    left_out: Vec<LeftOut>,
    pub untranslated: Vec<AccessChange>,
    pub proposals: Vec<Proposal>,
    principals: Vec<String>,
    missing_locations: Vec<ExternalLocation>,
    pub storage_credentials: Vec<String>,
    needs_managed_location: bool,
}

impl Planned {
    /// `review` gets the tasks and the remarks.
    pub fn reviewed(
        self,
        command: String,
        review: impl FnOnce(Vec<Task>, Vec<String>) -> Review,
    ) -> UpgradeReview {
        UpgradeReview {
            review: review(self.tasks, self.remarks),
            checks: self.checks,
            schemas: self.schemas,
            left_out: self.left_out,
            untranslated: self.untranslated,
            proposals: self.proposals,
            principals: self.principals,
            missing_locations: self.missing_locations,
            storage_credentials: self.storage_credentials,
            needs_managed_location: self.needs_managed_location,
            cautions: Vec::new(),
            command,
        }
    }

    /// No statement shows the settings that a view was created under.
    pub fn view_caution(&self, request: &UpgradeRequest, ground: &Ground) -> Option<String> {
        let creates_view = |task: &Task| {
            task.is_ready()
                && task
                    .upgrade
                    .as_ref()
                    .is_some_and(|facts| facts.kind == Securable::View && facts.route.is_some())
        };
        let caution = "A view keeps the time zone and ANSI mode that it was created under, and the new ones get the warehouse's. \
                       Compare checksums (--verify full) to find one whose values that changes.";
        (ground.runs_queries && request.verify != VerifyLevel::Full && self.tasks.iter().any(creates_view))
            .then(|| caution.into())
    }

    fn remark(&self, drifted: u64) -> Vec<String> {
        let sum = |part: fn(&SchemaTally) -> u64| self.schemas.iter().map(part).sum::<u64>();
        let copies =
            self.schemas.iter().filter(|tally| tally.bytes_to_copy > 0 || tally.unknown_sizes > 0).map(
                |tally| {
                    let unknown = (tally.unknown_sizes > 0)
                        .then(|| format!(", and {} of unknown size", count(tally.unknown_sizes, "table")));
                    format!(
                        "To copy from {}: {}{}.",
                        tally.schema,
                        bytes(tally.bytes_to_copy),
                        unknown.unwrap_or_default()
                    )
                },
            );
        let left_out = self
            .left_out
            .iter()
            .take(LEFT_OUT_IN_REMARKS)
            .map(|object| format!("{} is left out. {}", object.name, object.reason));
        let counted = [
            (sum(|tally| tally.skipped).saturating_sub(LEFT_OUT_IN_REMARKS as u64), "Left out besides", ""),
            (sum(|tally| tally.upgraded), "Upgraded already", ""),
            (drifted, "Drifted since", " To sync them again, add --sync-again."),
        ];
        let counted = counted
            .into_iter()
            .filter(|(objects, ..)| *objects > 0)
            .map(|(objects, what, then)| format!("{what}: {}.{then}", count(objects, "object")));
        let lost = self
            .untranslated
            .iter()
            .map(|lost| format!("{} loses {}. {}", lost.principal, lost.privilege, lost.reason));
        let proposals = self.proposals.iter().map(|Proposal { principal, reads, writes, .. }| {
            format!(
                "Proposed for {principal}: to read {}, and to read and write {} (--grant-proposed).",
                count(reads.len() as u64, "table"),
                number(writes.len() as u64)
            )
        });
        copies.chain(left_out).chain(counted).chain(lost).chain(proposals).collect()
    }
}

impl Context<'_> {
    pub(super) fn summary(&self, scope: &Scope, tasks: Vec<Task>, provided: &Provided) -> Planned {
        let items = &self.inventory.items;
        let objects = || scope.0.iter().filter(|index| items[**index].outline.kind != ObjectKind::Schema);
        let is_left_out = |index: &&usize| {
            matches!(self.assessment.verdicts[**index].status, Readiness::Skipped | Readiness::Unmapped)
        };
        let left_out = objects().filter(is_left_out).take(UpgradeReview::MAX_LEFT_OUT).map(|index| {
            let row = self.assessment.row(*index);
            LeftOut { id: row.id, name: row.name, status: row.status, reason: row.reason }
        });
        let schemas = scope
            .schemas(self.assessment)
            .into_iter()
            .filter_map(|name| self.inventory.position(&Source::new(name, "")));
        let definitions = objects().copied().chain(schemas).filter_map(|index| self.definitions.get(&index));
        let wide =
            self.inventory.surroundings.wide_grants.iter().flat_map(|wide| wide.grants.iter().flatten());
        let principals: BTreeSet<_> = definitions
            .flat_map(|object| object.grants.iter().flatten())
            .chain(wide)
            .map(|grant| &grant.principal)
            .collect();
        let missing = provided.missing_locations.iter().filter_map(|url| self.locations.around(url));
        let mut planned = Planned {
            checks: self.checks(&tasks),
            schemas: self.tallies(objects().copied(), &tasks),
            left_out: left_out.collect(),
            untranslated: untranslated(self.inventory),
            proposals: self
                .proposals
                .for_tables(objects().filter(|index| !is_left_out(index)).map(|index| &items[*index])),
            principals: principals.into_iter().cloned().collect(),
            missing_locations: missing
                .map(|found| ExternalLocation { name: found.name.clone(), url: found.url.clone() })
                .collect(),
            storage_credentials: self.survey.ground.storage_credentials.clone(),
            needs_managed_location: provided.needs_managed_location,
            remarks: Vec::new(),
            tasks,
        };
        let has_drifted = |index: &&usize| {
            self.inventory.record(&items[**index].outline).is_some_and(|record| record.state.drift.is_some())
        };
        let drifted = if self.request.sync_again { 0 } else { objects().filter(has_drifted).count() };
        planned.remarks = planned.remark(drifted as u64);
        planned
    }

    fn tallies(&self, objects: impl Iterator<Item = usize>, tasks: &[Task]) -> Vec<SchemaTally> {
        let by_id: HashMap<&str, &Task> =
            tasks.iter().filter_map(|task| Some((task.upgrade.as_ref()?.id.as_str(), task))).collect();
        let mut tallies = BTreeMap::<&str, SchemaTally>::new();
        for index in objects {
            let outline = &self.inventory.items[index].outline;
            let tally = tallies.entry(&outline.source.schema).or_default();
            let task = by_id.get(outline.id().as_str());
            *match task {
                Some(task) if task.is_ready() => &mut tally.ready,
                Some(_) => &mut tally.blocked,
                None if self.assessment.verdicts[index].status == Readiness::Upgraded => &mut tally.upgraded,
                None => &mut tally.skipped,
            } += 1;
            let facts = task.filter(|task| task.is_ready()).and_then(|task| task.upgrade.as_ref());
            if let Some(facts) = facts.filter(|facts| facts.route.is_some_and(|route| route.copies_data())) {
                tally.bytes_to_copy = tally.bytes_to_copy.saturating_add(facts.bytes_to_copy.unwrap_or(0));
                tally.unknown_sizes += u64::from(facts.bytes_to_copy.is_none());
            }
        }
        tallies.into_iter().map(|(schema, tally)| SchemaTally { schema: schema.into(), ..tally }).collect()
    }

    fn checks(&self, tasks: &[Task]) -> Vec<Check> {
        let facts = || tasks.iter().filter_map(|task| task.upgrade.as_deref());
        let created = |kind: Securable| {
            facts().filter(|facts| facts.kind == kind && facts.action == "Create").count() as u64
        };
        let check = |name: &str, cause: BlockerCause, passed: String| {
            let mut found =
                facts().filter_map(|facts| facts.blockers.iter().find(|blocker| blocker.cause == cause));
            let Some(Blocker { message, remedy, .. }) = found.next() else {
                return Check::of(name, Ok(passed));
            };
            let more = match found.count() {
                0 => String::new(),
                others => format!(" This check stops {}.", count(others as u64, "other object")),
            };
            Check {
                name: name.into(),
                state: CheckState::Failed,
                detail: format!("{message}{more}"),
                remedy: Some(remedy.clone()),
            }
        };
        let containers = match (created(Securable::Catalog), created(Securable::Schema)) {
            (0, 0) => "None has to be created".into(),
            (0, schemas) => format!("{} will be created", count(schemas, "schema")),
            (catalogs, schemas) => {
                format!("{} and {} will be created", count(catalogs, "catalog"), count(schemas, "schema"))
            }
        };
        let locations = match created(Securable::Location) {
            _ if self.inventory.surroundings.needs_no_locations => {
                check("External locations", BlockerCause::NoExternalLocation, "This target needs none".into())
            }
            _ if self.inventory.surroundings.external_locations.is_none() => {
                Check::not_run("External locations", "They could not be listed", None)
            }
            0 => check(
                "External locations",
                BlockerCause::NoExternalLocation,
                "They cover every table that needs one".into(),
            ),
            new => check(
                "External locations",
                BlockerCause::NoExternalLocation,
                format!("{} will be created", count(new, "location")),
            ),
        };
        let privileges = match self.request.skip_privilege_check {
            true => Check::not_run("Privileges", "The check was skipped", None),
            false => check(
                "Privileges",
                BlockerCause::Privilege,
                "You have what the upgrade needs in Unity Catalog".into(),
            ),
        };
        let cluster = check("Cluster", BlockerCause::Cluster, "No step is waiting for one".into());
        vec![
            check("Catalogs and schemas", BlockerCause::ManagedLocation, containers),
            locations,
            privileges,
            cluster,
        ]
    }
}
