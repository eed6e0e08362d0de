//! Delta table features: those that stop a conversion, and those that it loses.

use std::collections::BTreeMap;

use delta_kernel::{Engine, Snapshot};

use crate::table::Table;
use crate::{Error, Result};

/// Features that say nothing about the rows, or whose effect is read or reported elsewhere.
pub(super) const UNDERSTOOD: [&str; 25] = [
    "allowColumnDefaults",
    "appendOnly",
    "changeDataFeed",
    "checkConstraints",
    "checkpointProtection",
    "clustering",
    "collations",
    "columnMapping",
    "deletionVectors",
    "domainMetadata",
    "generatedColumns",
    "icebergCompatV1",
    "icebergCompatV2",
    "icebergCompatV3",
    "identityColumns",
    "inCommitTimestamp",
    "invariants",
    "liquid",
    "materializePartitionColumns",
    "rowTracking",
    "timestampNtz",
    "typeWidening",
    "v2Checkpoint",
    "vacuumProtocolCheck",
    "variantType",
];
pub(super) const CATALOG_OWNED: [&str; 4] =
    ["catalogManaged", "catalogOwned", "coordinatedCommits", "managedCommit"];

pub fn table_rules(table: &Table, snapshot: &Snapshot, engine: &dyn Engine) -> Result<Vec<String>> {
    let mut rules = Vec::new();
    let protocol =
        serde_json::to_value(snapshot.table_configuration().protocol()).map_err(Error::internal)?;
    let features =
        |list: &str| protocol[list].as_array().into_iter().flatten().filter_map(|feature| feature.as_str());
    let is_read_feature = |feature| features("readerFeatures").any(|other| other == feature);
    for feature in features("writerFeatures") {
        match feature.trim_end_matches("-preview") {
            known if UNDERSTOOD.contains(&known) => {}
            owned if CATALOG_OWNED.contains(&owned) => return Err(catalog_owned(table)),
            _ if is_read_feature(feature) => {
                return Err(unreadable(table, &format!("it uses the feature `{feature}`")));
            }
            _ => rules.push(format!("The Delta writer feature `{feature}` is not kept.")),
        }
    }

    let settings: BTreeMap<_, _> = snapshot.metadata_configuration().iter().collect();
    for (key, value) in settings {
        let is_on = value.eq_ignore_ascii_case("true");
        rules.extend(match (key.strip_prefix("delta.constraints."), key.as_str()) {
            (Some(name), _) => {
                Some(format!("The check constraint `{name}` ({value}) is no longer enforced."))
            }
            (_, "delta.appendOnly") if is_on => Some("The table is no longer append-only.".into()),
            (_, "delta.enableChangeDataFeed") if is_on => Some("The change data feed ends.".into()),
            (_, "delta.enableRowTracking") if is_on => {
                Some("Row tracking ends, and the row ids are not kept.".into())
            }
            _ => None,
        });
    }
    let clustering = snapshot
        .get_physical_clustering_columns(engine)
        .map_err(|error| super::log::explain(table, error.to_string()))?;
    if clustering.is_some_and(|columns| !columns.is_empty())
        || features("writerFeatures").any(|feature| feature == "liquid")
    {
        rules.push("Liquid clustering is not kept: new files will not be clustered.".into());
    }
    Ok(rules)
}

/// The refusal that a kernel error stands for, if the table is valid but beyond the kernel.
pub fn refusal(table: &Table, error: &delta_kernel::Error) -> Option<Error> {
    let message = error.to_string();
    let folded = message.to_lowercase();
    if folded.contains("catalog-managed") || folded.contains("catalog version") {
        Some(catalog_owned(table))
    } else {
        (folded.contains("unsupported") || folded.contains("not supported"))
            .then(|| unreadable(table, &message))
    }
}

fn catalog_owned(table: &Table) -> Error {
    let what = format!(
        "{} is catalog-managed: its newest commits may be known only to its catalog",
        table.folder.location()
    );
    Error::unsupported(what, "Convert it through that catalog.")
}

fn unreadable(table: &Table, cause: &str) -> Error {
    let what = format!("Lakeshift cannot read the Delta table {}: {cause}", table.folder.location());
    Error::unsupported(what, "Drop that table feature, or copy the table without it.")
}
