//! Tables by their names on a catalog server: converting them, registering them, and who else has their files.

use lakeshift_core::storage::url_of;
use lakeshift_core::{
    CatalogKind, CatalogName, ConvertTarget, ErrorCode, Finding, FullName, OperationKind, Problem,
    RegisterRequest, Review, Task,
};
use lakeshift_embedded::servers::{parse_name, short_name};
use lakeshift_embedded::{Embedded, Named};

use crate::Service;
use crate::planning::invalid;

impl Service {
    pub fn plan_register(&self, request: &RegisterRequest) -> Result<Review, Problem> {
        self.check_options(&request.options)?;
        let (named, path) =
            (self.named(&request.entry)?, self.engine.locate(&crate::connections::as_path(&request.table))?);
        let task = self.engine.plan_registration(&path, &named, request);
        self.review_tasks(OperationKind::Register, vec![Task { entry: self.entry_of(&named)?, ..task }])
    }

    /// `None` if the text is a path or a URL, or the connection is not to a catalog server.
    pub(crate) fn named_on_server(
        &self,
        table: &str,
        connection: Option<&str>,
    ) -> Result<Option<Named>, Problem> {
        let is_path =
            table.contains(['/', '\\']) || (connection.is_none() && std::path::Path::new(table).exists());
        if is_path || self.connections()?.iter().all(|known| known.catalog.is_none()) {
            return Ok(None);
        }
        let connection = self.connection(connection)?;
        connection
            .catalog
            .as_ref()
            .map(|_| self.named(&CatalogName { connection: connection.name.clone(), name: table.into() }))
            .transpose()
    }

    /// `named` is its entry, if it was given by name.
    pub(crate) fn plan_with_entry(
        &self,
        engine: &Embedded,
        target: &ConvertTarget,
        named: Option<&Named>,
    ) -> Result<Task, Problem> {
        let registered = target.options.register.as_ref().map(|entry| self.named(entry)).transpose()?;
        let mut task = match (named, &registered) {
            (Some(_), Some(_)) => {
                return Err(invalid(
                    &format!("{} already has its entry, which a conversion switches", target.table),
                    "Leave the registration out.",
                ));
            }
            (Some(named), None) => engine.plan_conversion_by_name(named, target),
            (None, registered) => engine.plan_conversion_registering(registered.as_ref(), target),
        };
        let own = named.or(registered.as_ref());
        task.entry = own.map(|own| self.entry_of(own)).transpose()?.flatten();
        let others = self.other_entries(&task, own)?;
        if let (Some(first), true) =
            (others.first(), task.strategy != Some(lakeshift_core::Strategy::Uniform) && !task.is_refresh())
        {
            task.findings.push(Finding::loss(format!("{first} also points into this folder, and would get wrong rows or none, since it does not follow.")));
            task.refuse_losses(target.options.accept_loss);
        }
        for connection in self.connections()?.iter().filter(|_| !target.options.refresh) {
            let is_source =
                connection.catalog.as_ref().is_some_and(|settings| settings.kind != CatalogKind::Unity);
            if is_source && self.estate_row(connection)?.crawl.is_none() {
                let note = format!(
                    "`{}` has not been crawled, so its other entries over this folder were not looked for.",
                    connection.name
                );
                task.findings.push(Finding::note(note));
            }
        }
        Ok(task)
    }

    /// The refusal to undo a conversion on which a later registration relies.
    pub(crate) fn registered_since(&self, run: &lakeshift_core::Run) -> Result<Option<Problem>, Problem> {
        let filter = lakeshift_core::HistoryFilter {
            outcome: Some(lakeshift_core::Outcome::Registered),
            ..Default::default()
        };
        let later = self
            .history(&filter)?
            .rows
            .into_iter()
            .find(|later| later.fqn == run.fqn && later.can_undo && later.started_at > run.started_at);
        Ok(later.map(|later| {
            let message = format!(
                "{} cannot be restored: operation {} has registered it as {}",
                run.fqn, later.operation_id, later.name
            );
            Problem::new(ErrorCode::CannotUndo, message, "Undo that operation first.")
        }))
    }

    fn named(&self, CatalogName { connection, name }: &CatalogName) -> Result<Named, Problem> {
        let connection = self.connection(Some(connection))?;
        let not_one = || {
            invalid(
                &format!("`{}` is not a Hive Metastore, Glue or Unity Catalog connection", connection.name),
                "Choose one of those.",
            )
        };
        let kind = connection.catalog.as_ref().ok_or_else(not_one)?.kind;
        Ok(Named { address: connection.location.clone(), name: parse_name(kind, name)? })
    }

    /// The name of the connection that leads to a catalog server.
    pub(crate) fn server_connection(&self, named: &Named) -> Result<Option<String>, Problem> {
        Ok(self
            .connections()?
            .into_iter()
            .find(|known| known.location == named.address)
            .map(|known| known.name))
    }

    fn entry_of(&self, named: &Named) -> Result<Option<Box<CatalogName>>, Problem> {
        Ok(self
            .server_connection(named)?
            .map(|connection| Box::new(CatalogName { connection, name: short_name(&named.name) })))
    }

    /// The tables at or inside the task's folder, as earlier runs and the last crawls of catalog servers know them.
    fn other_entries(&self, task: &Task, own: Option<&Named>) -> Result<Vec<String>, Problem> {
        let (folder, mut others) = (url_of(&task.fqn) + "/", Vec::new());
        for entry in self.store.entries_of(&task.fqn)?.into_iter().filter(|_| task.is_ready()) {
            let Some(named) = self.named(&entry).ok().filter(|named| Some(named) != own) else { continue };
            // One that cannot be looked up is taken to be there.
            let found = self.engine.side(&named.address).and_then(|side| side.locate(&named.name));
            if found.map_or_else(|problem| problem.code != ErrorCode::NotFound, |(path, _)| path == task.fqn)
            {
                others.push(format!("{} in `{}`", entry.name, entry.connection));
            }
        }
        for connection in
            self.connections()?.iter().filter(|known| known.catalog.is_some() && task.is_ready())
        {
            if self.estate_row(connection)?.crawl.is_none() {
                continue;
            }
            let inventory =
                self.with_estate(Some(&connection.name), |estate| Ok(estate.loaded.inventory.clone()))?;
            let inside = inventory
                .items
                .iter()
                .filter(|item| item.url().is_some_and(|url| format!("{url}/").starts_with(&folder)));
            let names = inside.map(|item| Named {
                address: connection.location.clone(),
                name: FullName::in_hive(&item.outline.source),
            });
            others.extend(
                names
                    .filter(|named| Some(named) != own)
                    .map(|named| format!("{} in `{}`", short_name(&named.name), connection.name)),
            );
        }
        Ok(others)
    }
}
