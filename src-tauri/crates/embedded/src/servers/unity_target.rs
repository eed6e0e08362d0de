//! An upgrade's changes on an open-source Unity Catalog server.

use lakeshift_core::inventory::{
    Grant, HiveObject, Properties, UPGRADED_FROM, UPGRADED_FROM_WORKSPACE, ViewDefinition,
};
use lakeshift_core::upgrade::{Change, Column, Container, Entry, NewView, Registration, Securable, Write};
use lakeshift_core::{FullName, Journal, Monitor, Problem};
use serde_json::json;

use super::unity_copies::as_managed;
use super::{Side, Unity, unity_tables};
use crate::catalog::without_markers;

pub struct UnityTarget<'a> {
    pub unity: &'a Unity,
    pub source: &'a Side,
}

impl UnityTarget<'_> {
    /// Refuses what the server cannot hold. It sends nothing.
    pub fn admit(&self, change: &Change) -> Result<(), Problem> {
        let (what, next_step) = match change {
            Change::CreateView(view) if view.replaces => {
                (format!("replace {}", view.target), "Revert it, and upgrade it again.")
            }
            Change::CreateFunction { target, .. } => (format!("hold the function {target}"), "Skip it."),
            Change::Rename { from, .. } => {
                (format!("rename {from}"), "Revert it, change the mapping, and upgrade it again.")
            }
            Change::CreateLocation { .. } => {
                ("be given external locations by Lakeshift".into(), "Leave that option out.")
            }
            Change::CreateCatalog { managed_location: Some(_), .. }
            | Change::CreateSchema { managed_location: Some(_), .. } => (
                "take a managed location".into(),
                "Set its connection's storage root instead (--storage-root URL).",
            ),
            Change::Clone(copy) | Change::Copy(copy) if copy.replaces => {
                (format!("replace {}", copy.target), "Revert it, and upgrade it again.")
            }
            Change::Clone(copy) | Change::Copy(copy)
                if copy.location.is_none() && self.unity.storage_root.is_none() =>
            {
                (
                    format!("store a copy of {} without a place for it", copy.source),
                    "Set its connection's storage root (--storage-root URL), or give the table a location in the mapping.",
                )
            }
            _ => return Ok(()),
        };
        Err(self.unity.cannot(&what, next_step))
    }

    /// The server has users alone, so it can give nothing to a group or a role.
    pub fn left_out(&self, change: &Change) -> Option<String> {
        let (what, principal) = match change {
            Change::SetOwner { owner, .. } => ("Its ownership".into(), owner),
            Change::Grant { principal, privileges, .. } => (privileges.join(", "), principal),
            _ => return None,
        };
        let reason = format!(
            "{what} is not carried over for {principal}, who is no user of {}.",
            super::Catalog::address(self.unity)
        );
        self.unity.lacks_user(principal).then_some(reason)
    }

    pub fn container(&self, kind: Securable, name: &FullName) -> Result<Option<Container>, Problem> {
        let found = (kind != Securable::Location).then(|| self.unity.get(kind, name)).transpose()?.flatten();
        Ok(found.map(|info| Container { owner: info["owner"].as_str().map(Into::into), has_storage: true }))
    }

    pub fn contents(&self, schema: &FullName) -> Result<Vec<HiveObject>, Problem> {
        let tables = self.unity.list(Securable::Table, schema)?;
        let tables = tables.iter().map(|info| as_managed(unity_tables::described(info)).object);
        Ok(tables.chain(super::Catalog::functions(self.unity, schema)?).collect())
    }

    pub fn look(&self, kind: Securable, name: &FullName) -> Result<Option<Entry>, Problem> {
        let Some(info) = self.unity.get(kind, name)? else { return Ok(None) };
        let mut entry = as_managed(unity_tables::described(&info));
        // A table whose folder is gone can still be dropped.
        Problem::unless_fatal(self.source.adopt_definition(name, &mut entry)).map(|_| Some(entry))
    }

    pub fn grants(&self, kind: Securable, name: &FullName) -> Result<Vec<Grant>, Problem> {
        let mut grants = Vec::new();
        for held in self.unity.assignments(kind, name)? {
            let privileges = held["privileges"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|privilege| privilege.as_str());
            grants.extend(
                privileges
                    .map(|privilege| Grant::new(held["principal"].as_str().unwrap_or_default(), privilege)),
            );
        }
        Ok(grants)
    }

    pub fn perform(
        &self,
        write: &Write,
        journal: &dyn Journal,
        monitor: &dyn Monitor,
    ) -> Result<(), Problem> {
        let unity = self.unity;
        self.admit(write.change)?;
        match write.change {
            Change::CreateCatalog { name, .. } => {
                unity.post(Securable::Catalog, json!({ "name": name.catalog }))
            }
            Change::CreateSchema { name, comment, .. } => unity.post(
                Securable::Schema,
                json!({ "name": name.schema, "catalog_name": name.catalog, "comment": comment }),
            ),
            Change::Sync { source, target, .. } => self.sync(source, target),
            Change::Register(Registration {
                target,
                format,
                url,
                columns,
                partitioned_by,
                options,
                comment,
                properties,
            }) => {
                let (format, location) = (Some(format.clone()), Some(url.clone()));
                let (partitioned_by, options, comment, properties) =
                    (partitioned_by.clone(), options.clone(), comment.clone(), properties.clone());
                self.create(
                    target,
                    HiveObject {
                        format,
                        location,
                        partitioned_by,
                        options,
                        comment,
                        properties,
                        ..HiveObject::default()
                    },
                    columns.clone(),
                )
            }
            Change::CreateView(view) => self.view(view),
            Change::SetOwner { kind, name, owner } => unity.set_owner(*kind, name, owner),
            Change::Clone(copy) => self.copy(copy, true, write.key, journal, monitor),
            Change::Copy(copy) => self.copy(copy, false, write.key, journal, monitor),
            Change::SetProperties { name, properties, .. } => {
                self.unless_so(name, |own| properties.iter().all(|(key, value)| own.get(key) == Some(value)))
            }
            Change::UnsetProperties { name, keys, .. } => {
                self.unless_so(name, |own| keys.iter().all(|key| !own.contains_key(key)))
            }
            Change::Grant { kind, name, principal, privileges } => unity.change_grants(
                *kind,
                name,
                vec![json!({ "principal": principal, "add": privileges, "remove": [] })],
            ),
            Change::Revoke { kind, name, principal, privileges } => unity.change_grants(
                *kind,
                name,
                vec![json!({ "principal": principal, "add": [], "remove": privileges })],
            ),
            Change::Drop { kind, name } => self.drop(*kind, name, write.key, journal),
            _ => Err(unity.cannot("make this change", "Plan again.")),
        }
    }

    /// The markers go in with it, since they could not be added later.
    fn sync(&self, source: &FullName, target: &FullName) -> Result<(), Problem> {
        let original = self
            .source
            .look(Securable::Table, source)?
            .ok_or_else(|| super::absent(&*self.source.catalog, source))?;
        let mut properties = without_markers(&original.object.properties);
        properties.extend([
            (UPGRADED_FROM.into(), source.to_string()),
            (UPGRADED_FROM_WORKSPACE.into(), self.source.catalog.address().into()),
        ]);
        if self.unity.get(Securable::Table, target)?.is_some() {
            return Err(self.unity.cannot(
                &format!("change {target}"),
                "Revert it, which touches no file, and upgrade it again.",
            ));
        }
        self.create(target, HiveObject { properties, ..original.object.clone() }, original.columns())
    }

    /// The server wants a view's columns, and cannot find them from its query.
    fn view(&self, view: &NewView) -> Result<(), Problem> {
        let NewView { target, mut columns, comment, properties, text, .. } = view.clone();
        if let Some(source) = properties.get(UPGRADED_FROM).filter(|_| columns.is_empty()) {
            let source = FullName::parse(source, "catalog.schema.table")?;
            columns =
                self.source.look(Securable::View, &source)?.map(|view| view.columns()).unwrap_or_default();
        }
        let view = Some(ViewDefinition { text, ..ViewDefinition::default() });
        self.create(&target, HiveObject { comment, properties, view, ..HiveObject::default() }, columns)
    }

    pub(super) fn create(
        &self,
        name: &FullName,
        object: HiveObject,
        columns: Vec<Column>,
    ) -> Result<(), Problem> {
        let mut entry = Entry { object, ..Entry::default() };
        entry.set_columns(columns);
        self.unity.post(
            Securable::Table,
            unity_tables::info_of(name, &entry)
                .map_err(|what| self.unity.cannot(&what, "Give it the method `copy`."))?,
        )
    }

    fn unless_so(&self, name: &FullName, is_so: impl Fn(&Properties) -> bool) -> Result<(), Problem> {
        let is_so = self
            .unity
            .get(Securable::Table, name)?
            .is_some_and(|info| is_so(&unity_tables::described(&info).object.properties));
        if is_so { Ok(()) } else { super::Catalog::set_parameters(self.unity, name, &[]) }
    }
}
