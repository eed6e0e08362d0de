//! New entries that need no files of their own: external tables, views and functions.

use lakeshift_core::inventory::{
    FunctionDefinition, HiveObject, Properties, SKIP_MARKER, UPGRADED_FROM, UPGRADED_FROM_WORKSPACE,
    UPGRADED_TO, ViewDefinition,
};
use lakeshift_core::query::{Named, rewrite};
use lakeshift_core::upgrade::{NewView, Registration, Securable};
use lakeshift_core::{ErrorCode, FullName, Problem};
use lakeshift_formats::{Declared, Folder};

use super::LocalCatalog;
use super::attempt::Attempt;
use super::changes::taken;
use super::entries::Stored;
use super::projection::Projection;

/// These speak of an entry, and not of its rows.
pub fn is_marker(key: &str) -> bool {
    [UPGRADED_TO, UPGRADED_FROM, UPGRADED_FROM_WORKSPACE, SKIP_MARKER].contains(&key)
        || key.starts_with("lakeshift.")
}

pub fn without_markers(properties: &Properties) -> Properties {
    properties.clone().into_iter().filter(|(key, _)| !is_marker(key)).collect()
}

impl LocalCatalog {
    pub(super) fn sync(
        &self,
        source: &FullName,
        target: &FullName,
        as_external: bool,
        attempt: &Attempt,
    ) -> Result<(), Problem> {
        let original = self.as_it_is(self.get(Securable::Table, source)?)?;
        let HiveObject { is_managed, bucketing, format, location, properties, .. } = &original.object;
        let refuse = |cause: &str| {
            let message = format!("{source} cannot be synced: {cause}");
            Err(Problem::new(ErrorCode::Rejected, message, "Crawl again, and choose another route."))
        };
        let location = match location {
            None => return refuse("it has no files"),
            _ if !source.is_hive() => return refuse("it is not in the Hive metastore"),
            _ if *is_managed && !as_external => return refuse("it is a managed table"),
            _ if bucketing.is_some() => return refuse("it is bucketed"),
            _ if format.as_deref() == Some("HIVE") => return refuse("it is read through a Hive SerDe"),
            Some(location) => Some(self.resolved(location)?),
        };
        let mut properties = without_markers(properties);
        // As SYNC does, so that no kill leaves a target whose source is unknown.
        properties.insert(UPGRADED_FROM.into(), source.to_string());
        let server = self.source.as_ref().map(|side| side.catalog.address());
        properties.extend(server.map(|address| (UPGRADED_FROM_WORKSPACE.into(), address.into())));
        self.attribute(&mut properties);
        let object = HiveObject { is_managed: false, location, properties, ..original.object.clone() };
        let mut new = self.with_first_state(Stored::new(Securable::Table, target, object))?;
        (new.own.synced_from, new.own.column_comments) = (Some(source.clone()), original.own.column_comments);
        self.unity().transaction(|| {
            if let Some(old) = self.room_for(Securable::Table, target, true)? {
                let is_marked = old
                    .object
                    .properties
                    .get(UPGRADED_FROM)
                    .is_some_and(|from| FullName::unquoted(from) == source.to_string());
                let shares_files = !old.object.is_managed && old.object.location == new.object.location;
                let workspace = old.object.properties.get(UPGRADED_FROM_WORKSPACE).map(String::as_str);
                let is_foreign =
                    workspace.zip(server.or(self.id())).is_some_and(|(theirs, ours)| theirs != ours);
                if is_foreign
                    || (old.own.synced_from.as_ref() != Some(source) && !(is_marked && shares_files))
                {
                    return Err(taken(&old));
                }
                // What the source does not set stays, as the markers must.
                new.object.properties =
                    old.object.properties.into_iter().chain(new.object.properties).collect();
            }
            self.unity().add(new, true, attempt)
        })
    }

    pub(super) fn registered(&self, registration: &Registration) -> Result<Stored, Problem> {
        let Registration { target, format, url, columns, partitioned_by, options, comment, properties } =
            registration.clone();
        let (format, location) = (Some(format), Some(self.resolved(&url)?));
        let object = HiveObject {
            format,
            location,
            partitioned_by,
            options,
            comment,
            properties,
            ..HiveObject::default()
        };
        let mut new = Stored::new(Securable::Table, &target, object);
        new.set_columns(columns);
        self.with_first_state(self.as_it_is(new)?)
    }

    pub(super) fn new_view(&self, view: &NewView) -> Result<Stored, Problem> {
        let NewView { target, mut columns, comment, properties, text, .. } = view.clone();
        let used = self.used_by(&target, &text)?;
        // No query can be run here, so only the plainest tells its own columns.
        if let ([], [only]) = (&columns[..], &used[..]) {
            if text.trim().eq_ignore_ascii_case(&format!("SELECT * FROM {}", only.name.sql())) {
                columns = self.as_it_is(only.clone())?.columns();
            } else if let Some(projection) = Projection::of(&text) {
                columns = projection.columns_in(&self.as_it_is(only.clone())?).unwrap_or_default();
            }
        }
        let view = ViewDefinition {
            text,
            binds_in: Some(target.its_schema().to_string()),
            query_columns: Vec::new(),
        };
        let object = HiveObject { comment, properties, view: Some(view), ..HiveObject::default() };
        let mut new = Stored::new(Securable::View, &target, object);
        new.set_columns(columns);
        Ok(new)
    }

    pub(super) fn new_function(
        &self,
        target: &FullName,
        definition: &FunctionDefinition,
        comment: &Option<String>,
    ) -> Result<Stored, Problem> {
        let Some(body) = &definition.body else {
            let message = format!("The function {target} has no SQL body");
            return Err(Problem::new(ErrorCode::Unsupported, message, "Write it again in SQL."));
        };
        self.used_by(target, body)?;
        let object = HiveObject {
            comment: comment.clone(),
            function: Some(definition.clone()),
            ..HiveObject::default()
        };
        Ok(Stored::new(Securable::Function, target, object))
    }

    /// Fails unless all that the SQL names exists.
    fn used_by(&self, user: &FullName, sql: &str) -> Result<Vec<Stored>, Problem> {
        let rejected = |cause: String| {
            Problem::new(
                ErrorCode::Rejected,
                format!("{user} cannot be created: {cause}"),
                "Correct its SQL, or create what it uses first.",
            )
        };
        let found = rewrite(sql, &user.its_schema().to_string(), &|_, _| None).map_err(rejected)?;
        let used = found.uses.iter().map(|used| {
            let kind = if used.kind == Named::Function { Securable::Function } else { Securable::Table };
            let stored = self.find(kind, &used.name)?;
            stored.ok_or_else(|| rejected(format!("it uses {}, which does not exist", used.name)))
        });
        used.collect()
    }

    /// Files on this machine must be there. If their state cannot be read, they will count as written.
    fn with_first_state(&self, mut table: Stored) -> Result<Stored, Problem> {
        if let Some(path) = table.object.location.as_deref().and_then(|url| self.path_of(url).ok()) {
            Folder::open(path)?;
            table.own.first_state = self.read_files(&table, Declared::state).ok();
        }
        Ok(table)
    }
}
