//! The catalog entry that follows a conversion or a registration.

use lakeshift_core::inventory::{UPGRADED_FROM, UPGRADED_TO, redact};
use lakeshift_core::text::some_of;
use lakeshift_core::{ErrorCode, Finding, FullName, Problem, TableFormat};
use lakeshift_formats::{Definition, Folder, Table};
use serde::{Deserialize, Serialize};

use crate::servers::define::{self, HudiKind};
use crate::servers::swap::{Swap, changed};
use crate::servers::{Catalog, Recorded, Side, TableEntry, folder_path, location_of, short_name};

/// A name in the catalog at an address. Plans hold it and [`Switch`], so their fields are a file format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Named {
    pub address: String,
    pub name: FullName,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Switch {
    #[serde(flatten)]
    pub named: Named,
    /// The digest of the entry that was reviewed; `None` if the name was free.
    pub before: Option<String>,
    /// Without what only the finished table tells: an Iceberg pointer, and partitions.
    pub after: TableEntry,
}

impl Switch {
    /// `old` must be free, or an entry for this folder.
    pub fn plan(
        side: &Side,
        name: &FullName,
        old: Option<&Recorded>,
        folder: &Folder,
        (definition, hudi): (&Definition, HudiKind),
        findings: &mut Vec<Finding>,
    ) -> Result<Self, Problem> {
        let (catalog, shown, old_table) = (&*side.catalog, short_name(name), old.map(|old| &old.table));
        match old_table {
            Some(old) => refuse_to_replace(side, name, old, folder)?,
            None if catalog.schema(&name.its_schema())?.is_none() => {
                let message =
                    format!("{} has no schema {}", catalog.address(), short_name(&name.its_schema()));
                return Err(Problem::new(ErrorCode::Blocked, message, "Create it first, or choose another."));
            }
            None => {}
        }
        let location =
            old_table.and_then(TableEntry::location).map_or_else(|| location_of(folder), Into::into);
        let after = catalog.as_stored(
            name,
            define::entry(&name.name, &location, definition, hudi, old_table),
            definition,
        )?;

        findings.extend(
            old_table.map(|old| consequences(catalog, name, old, &after)).transpose()?.into_iter().flatten(),
        );
        let remarks = [
            (
                old.is_some(),
                Finding::readers(format!(
                    "{shown} then works only in engines that can read {}.",
                    definition.format
                )),
            ),
            (hudi.has_meta_columns, Finding::note("Read by name, it also shows Hudi's five meta columns.")),
            (
                !folder.is_remote() && old.is_none(),
                Finding::note(
                    "Its folder is on this machine, so only engines that see the same path can read it.",
                ),
            ),
        ];
        findings.extend(remarks.into_iter().filter(|(applies, _)| *applies).map(|(_, finding)| finding));
        Ok(Self {
            named: Named { address: catalog.address().into(), name: name.clone() },
            before: old.map(Recorded::digest),
            after,
        })
    }

    pub fn label(&self) -> String {
        let (name, address, format) =
            (short_name(&self.named.name), &self.named.address, self.after.table_format());
        let format = format.map(|format| format.to_string()).unwrap_or_default();
        match self.before {
            Some(_) => format!("Switch the entry of {name} in {address} to {format}, if it is unchanged"),
            None => format!("Create the {format} entry {name} in {address}"),
        }
    }

    /// The entry as it is, which must be the one that was reviewed.
    pub fn reviewed(&self, side: &Side) -> Result<Option<Recorded>, Problem> {
        let (catalog, name) = (&*side.catalog, &self.named.name);
        let now = Recorded::read(catalog, name)?;
        match (&now, &self.before) {
            _ if now.as_ref().map(Recorded::digest) == self.before => Ok(now),
            (None, _) => Err(changed(catalog, name, "it has been dropped")),
            (_, None) => Err(changed(catalog, name, "another table has taken the name")),
            _ => Err(changed(catalog, name, "its definition or its partitions are no longer the same")),
        }
    }

    /// For the table as its folder now holds it.
    pub fn swap(&self, side: &Side, folder: &Folder, pointer: Option<&str>) -> Result<Swap, Problem> {
        let (mut table, mut partitions) = (self.after.clone(), None);
        match table.table_format() {
            Some(TableFormat::Iceberg) => define::point_at(
                &mut table,
                pointer.ok_or_else(|| Problem::internal("An Iceberg table has no metadata file"))?,
            ),
            Some(format) if !table.partition_keys.is_empty() && side.catalog.kind().lists_partitions() => {
                let found = Table::open_as(folder.clone(), format)?.partitions(table.partition_keys.len())?;
                partitions =
                    Some(found.iter().map(|partition| define::partition(&table, partition)).collect());
            }
            _ => {}
        }
        Ok(Swap { before: self.reviewed(side)?, after: Recorded { table, partitions }, midway: None })
    }
}

/// What replacing the entry changes besides its format.
fn consequences(
    catalog: &dyn Catalog,
    name: &FullName,
    old: &TableEntry,
    new: &TableEntry,
) -> Result<Vec<Finding>, Problem> {
    let (shown, mut columns) =
        (short_name(name), old.storage_descriptor.columns.iter().zip(&new.storage_descriptor.columns));
    let is_reshaped = columns.any(|(old, new)| old.data_type != new.data_type)
        || [old, new].iter().any(|table| !table.partition_keys.is_empty());
    let is_created_anew = catalog.kind().creates_anew(is_reshaped);
    let extras = if is_created_anew { catalog.extras(name, old)? } else { Vec::new() };
    let is_padded = old.columns().iter().any(|column| column.data_type.starts_with("char("));
    let findings = [
        (old.bucketing().is_some(), Finding::loss(format!("The bucketing of {shown} is not kept."))),
        (
            old.is_projected(),
            Finding::loss(format!(
                "The partition projection of {shown} is not kept, so files outside its ranges become rows."
            )),
        ),
        (
            !extras.is_empty(),
            Finding::loss(format!(
                "{shown} loses its {}, which an undo does not bring back.",
                extras.join(" and ")
            )),
        ),
        (
            is_created_anew,
            Finding::note(
                "The catalog cannot change this entry where it stands, so it is dropped and created anew, with the table's grants. Column statistics and grants on single partitions are lost. No file is deleted.",
            ),
        ),
        (
            is_padded && new.table_format() != Some(TableFormat::Delta),
            Finding::warning(
                "Its CHAR columns become strings, so their trailing spaces count in comparisons.",
            ),
        ),
    ];
    Ok(findings.into_iter().filter(|(applies, _)| *applies).map(|(_, finding)| finding).collect())
}

fn refuse_to_replace(side: &Side, name: &FullName, old: &TableEntry, folder: &Folder) -> Result<(), Problem> {
    let shown = short_name(name);
    let place = old.location().and_then(folder_path).and_then(|path| side.engine.locate(&path).ok());
    let is_same = |place: &String| {
        lakeshift_core::storage::canonical(place) == lakeshift_core::storage::canonical(folder.location())
    };
    let twin = old.parameter(UPGRADED_TO).or(old.parameter(UPGRADED_FROM));
    let all = old.parameters.iter().chain(&old.storage_descriptor.serde_info.parameters);
    let secrets = Vec::from_iter(
        all.filter(|(key, value)| redact::is_secret_key(key) || redact::text(value) != **value)
            .map(|(key, _)| key),
    );
    let (code, message, next_step) = match twin {
        _ if !place.as_ref().is_some_and(is_same) => (
            ErrorCode::UnsafeLocation,
            format!("{shown} already names another table in {}", side.catalog.address()),
            "Choose another name.",
        ),
        Some(twin) => (
            ErrorCode::UnsafeLocation,
            format!("{shown} is one side of an upgrade, with {twin}, which would not follow it"),
            "Revert that upgrade, convert the table, and upgrade it again.",
        ),
        None if !secrets.is_empty() => (
            ErrorCode::Unsupported,
            format!(
                "The entry of {shown} may hold a secret ({}), and an undo needs a copy of it",
                some_of(&secrets)
            ),
            "Remove that parameter, and set it again afterwards.",
        ),
        None => return Ok(()),
    };
    Err(Problem::new(code, message, next_step))
}
