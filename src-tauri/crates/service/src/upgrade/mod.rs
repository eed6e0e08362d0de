//! Plans upgrades, verifications, reverts, moves and aliases. Nothing here writes to a catalog.

mod follow_ups;
mod group;
mod run;
mod settings;
mod survey;

use std::collections::HashSet;

use chrono::Utc;

use lakeshift_core::account::WorkspaceScope;
use lakeshift_core::plan_file::PlanFile;
use lakeshift_core::storage::{canonical, file_location};
use lakeshift_core::upgrade::{
    self, Catalogs, Elsewhere, MoveRequest, Planned, Planner, RevertRequest, Scope, Undoing, UpgradeRequest,
    UpgradeReview, UpgradeStatus, VerifyRequest,
};
use lakeshift_core::{CatalogKind, Connection, FullName, OperationKind, Plan, Problem, Review, Run, Task};

use crate::engines::{read_only, site_of};
use crate::shared::Freshness;
use crate::{Service, current_user};

impl Service {
    pub fn plan_upgrade(
        &self,
        connection: Option<&str>,
        request: &UpgradeRequest,
    ) -> Result<UpgradeReview, Problem> {
        let connection = self.connection(connection)?;
        let (planned, repeated) = self.planned_upgrade(&connection, request, Elsewhere::default())?;
        let command = upgrade::command_line(&connection.name, request);
        let mut reviewed = planned.reviewed(command, |tasks, remarks| {
            self.review_in(&connection, OperationKind::Upgrade, tasks, remarks)
        });
        reviewed.cautions = reviewed.review.plan.remarks.iter().skip(repeated).cloned().collect();
        Ok(reviewed)
    }

    /// With the number of its first remarks, which the review's other fields repeat.
    fn planned_upgrade(
        &self,
        connection: &Connection,
        request: &UpgradeRequest,
        elsewhere: Elsewhere,
    ) -> Result<(Planned, usize), Problem> {
        let catalogs = &*self.catalogs(connection, false)?;
        let settings = &self.upgrade_settings(Some(&connection.name))?;
        let (selection, following) =
            (request.selection.as_ref(), request.with_dependencies.then_some(settings));
        self.read_missing_details(connection, catalogs, selection, following)?;
        let mut surveyed = self.survey(connection, catalogs, selection, following)?;
        surveyed.survey.elsewhere = elsewhere;
        let parties = &self.sharing(Some(connection), Freshness::Paced)?.parties;
        let others = parties.iter().filter(|party| party.connection != connection.name);
        surveyed.survey.neighbours =
            others.map(|party| (party.connection.clone(), party.inventory.clone())).collect();
        let scope = Scope::of(&surveyed.assessment, selection, following);
        self.examine(connection, catalogs, &mut surveyed, &scope, request)?;

        let (assessment, items) = (&*surveyed.assessment, &surveyed.assessment.inventory.items);
        let needed = Planner::needed_definitions(assessment, &scope);
        let found = self.store.definitions(
            surveyed.estate,
            &Vec::from_iter(needed.iter().map(|index| &items[*index].outline)),
        )?;
        let definitions =
            &needed.into_iter().zip(found).filter_map(|(index, object)| Some((index, object?))).collect();
        let (mapping, survey) = (&surveyed.mapping, &surveyed.survey);
        let mut planned =
            Planner { catalogs, assessment, mapping, definitions, survey, settings, request }.plan(&scope)?;
        planned.remarks.extend(self.target_remark(connection));
        let repeated = planned.remarks.len();
        let caution = planned.view_caution(request, &survey.ground);
        let is_glue = connection.catalog.as_ref().is_some_and(|settings| settings.kind == CatalogKind::Glue);
        let unread = is_glue
            .then(|| "Lake Formation's and IAM's permissions are not read, so none is carried over.".into());
        planned.remarks.extend(surveyed.remarks.iter().cloned().chain(caution).chain(unread));
        Ok((planned, repeated))
    }

    /// It runs without confirmation, since it only reads.
    pub fn plan_verify(&self, connection: Option<&str>, request: &VerifyRequest) -> Result<Review, Problem> {
        let connection = self.connection(connection)?;
        let catalogs = &*self.catalogs(&connection, false)?;
        let assessment = self.survey(&connection, catalogs, request.selection.as_ref(), None)?.assessment;
        let scope = Scope::of(&assessment, request.selection.as_ref(), None);
        let tasks = upgrade::plan_verify(catalogs, &assessment, &scope, request.verify)?;
        Ok(self.review_in(&connection, OperationKind::Verify, tasks, Vec::new()))
    }

    pub fn plan_revert(&self, connection: Option<&str>, request: &RevertRequest) -> Result<Review, Problem> {
        let connection = self.connection(connection)?;
        let tasks = self.revert_tasks(&connection, request, &Undoing::default(), Elsewhere::default())?;
        Ok(self.review_in(&connection, OperationKind::Revert, tasks, Vec::new()))
    }

    fn revert_tasks(
        &self,
        connection: &Connection,
        request: &RevertRequest,
        undoing: &Undoing,
        elsewhere: Elsewhere,
    ) -> Result<Vec<Task>, Problem> {
        let catalogs = &*self.catalogs(connection, false)?;
        // Dependants can be anywhere.
        let mut surveyed = self.survey(connection, catalogs, None, None)?;
        surveyed.survey.elsewhere = elsewhere;
        upgrade::plan_revert(catalogs, &surveyed.assessment, &surveyed.survey, request, undoing)
    }

    /// Needs no crawl.
    pub fn plan_move(&self, connection: Option<&str>, request: &MoveRequest) -> Result<Review, Problem> {
        let connection = self.connection(connection)?;
        let kind = if request.as_alias { OperationKind::Alias } else { OperationKind::Move };
        Ok(self.review_in(&connection, kind, self.move_tasks(&connection, request)?, Vec::new()))
    }

    fn move_tasks(&self, connection: &Connection, request: &MoveRequest) -> Result<Vec<Task>, Problem> {
        let assessment =
            self.with_assessed_estate(Some(&connection.name), |estate| Ok(estate.assessment()))?;
        upgrade::plan_move(
            &*self.catalogs(connection, false)?,
            &assessment,
            &self.unfinished_writes(connection)?,
            request,
        )
    }

    /// Like [`Self::object_ids`]. The id of a target schema, as a review shows it, stands for itself too.
    pub fn task_ids(&self, connection: Option<&str>, names: &[String]) -> Result<Vec<String>, Problem> {
        let is_target = |name: &String| name.strip_prefix("schema:").is_some_and(|name| name.contains('.'));
        let (targets, sources): (Vec<_>, Vec<_>) = names.iter().cloned().partition(is_target);
        Ok([targets, self.object_ids(connection, &sources)?].concat())
    }

    /// From the last crawl and the runs since, with no network.
    pub fn upgrade_status(&self, connection: Option<&str>) -> Result<UpgradeStatus, Problem> {
        let assessment = self.with_assessed_estate(connection, |estate| {
            estate.require_crawl().map(|()| estate.assessment())
        })?;
        let site = site_of(&self.connection(connection)?, None).workspace();
        let name = |run: Run| match run.workspace {
            Some(workspace) => (workspace == site).then_some(run.fqn),
            None => Some(canonical(&file_location(&run.fqn))),
        };
        let converted: HashSet<_> = self.standing_conversions()?.into_iter().filter_map(name).collect();
        Ok(upgrade::status(&assessment, &|table| converted.contains(table)))
    }

    /// The sum of the scope's workspaces. In a group, one that has not been crawled adds nothing.
    pub fn upgrade_status_of(&self, scope: &WorkspaceScope) -> Result<UpgradeStatus, Problem> {
        let (mut sum, is_one) = (UpgradeStatus::default(), matches!(scope, WorkspaceScope::Workspace { .. }));
        for (connection, _) in
            self.workspaces_in(scope)?.iter().filter(|(_, estate)| is_one || estate.crawl.is_some())
        {
            sum.include(self.upgrade_status(Some(&connection.name))?);
        }
        Ok(sum)
    }

    /// Each as `catalog.schema`. A catalog that cannot be listed is passed over.
    pub fn unity_schemas(&self, connection: Option<&str>) -> Result<Vec<String>, Problem> {
        let mut schemas = self.metastore(&self.connection(connection)?, &())?.targets()?.schemas;
        schemas.sort();
        Ok(schemas)
    }

    /// The names of a schema's tables and views.
    pub fn unity_relations(&self, connection: Option<&str>, schema: &str) -> Result<Vec<String>, Problem> {
        let contents = self
            .catalogs(&self.connection(connection)?, false)?
            .contents(&FullName::parse(schema, "catalog.schema")?)?;
        let mut names: Vec<_> = contents
            .into_iter()
            .filter(|object| object.kind.is_relation())
            .map(|object| object.source.name)
            .collect();
        names.sort();
        Ok(names)
    }

    /// A run rides out an outage, and planning does not.
    fn catalogs(&self, connection: &Connection, is_running: bool) -> Result<Box<dyn Catalogs>, Problem> {
        if connection.databricks.is_some() {
            return Ok(self.databricks(connection)?.catalogs(is_running));
        }
        if let Some(settings) = &connection.catalog {
            return Ok(Box::new(self.crossing(connection, settings)?));
        }
        let mounts = self.estate_row(connection)?.imported_mounts;
        Ok(Box::new(self.local_catalog(connection)?.with_mounts(&mounts)))
    }

    fn review_in(
        &self,
        connection: &Connection,
        kind: OperationKind,
        tasks: Vec<Task>,
        mut remarks: Vec<String>,
    ) -> Review {
        remarks.extend(read_only_remark(connection).filter(|_| kind != OperationKind::Verify));
        // A plan of upgrades has this among the remarks that are no caution.
        remarks.extend(self.target_remark(connection).filter(|_| kind != OperationKind::Upgrade));
        self.review_placed(kind, placed(connection, tasks), remarks)
    }

    fn review_placed(&self, kind: OperationKind, tasks: Vec<Task>, remarks: Vec<String>) -> Review {
        self.review(
            PlanFile::new(Plan { kind, created_at: Utc::now(), created_by: current_user(), tasks, remarks }),
            false,
        )
    }
}

fn placed(connection: &Connection, mut tasks: Vec<Task>) -> Vec<Task> {
    let site = site_of(connection, None);
    tasks.iter_mut().for_each(|task| task.site = Some(site.clone()));
    tasks
}

fn read_only_remark(connection: &Connection) -> Option<String> {
    let remark = || {
        format!(
            "{}, so this plan can be saved or tried as a dry run, but not run here.",
            read_only(connection).message
        )
    };
    connection.read_only.then(remark)
}
