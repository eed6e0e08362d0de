//! A folder's table in the inspector, with what Lakeshift's own records add to it. Nothing is locked or written.

use lakeshift_core::inspect::{InspectRequest, Inspection, RowSample, SparkAddress, spark_maintenance};
use lakeshift_core::{Problem, Refresh, Strategy};
use lakeshift_formats::{Depth, Inspector};

use crate::record::Record;
use crate::{Embedded, browse, guarded, refresh};

impl Embedded {
    /// `name` is what its connection calls it.
    pub fn inspect(
        &self,
        fqn: &str,
        name: &str,
        request: &InspectRequest,
        depth: Depth,
    ) -> Result<Inspection, Problem> {
        guarded(fqn, || {
            let folder = self.folder(fqn)?;
            let unfinished = Record::unfinished(&folder)?.map(|header| header.run.identity.operation_id);
            // Halfway through its moves, a folder may be no table at all.
            let explained =
                |error| Record::refuse_if_unfinished(&folder).err().unwrap_or(Problem::from(error));
            let has_backup = Record::all(&folder)?
                .iter()
                .any(|(_, header)| header.run.task.strategy != Some(Strategy::Uniform));
            let mut inspector = Inspector::open(folder.clone(), request).map_err(explained)?;
            let mut seen = inspector.observe(depth).map_err(explained)?;

            let due = || inspector.table().due_refresh(&|| refresh::listing_before(&folder)).ok().flatten();
            match (seen.uniform || seen.evidence.unknown.files > 0).then(due).flatten() {
                Some(Refresh::NewFiles) => seen.evidence.can_adopt = true,
                Some(Refresh::IcebergMetadata) => {
                    seen.state
                        .notes
                        .push("Iceberg readers do not see its newest commits until it is refreshed.".into());
                }
                None => {}
            }
            seen.evidence.unfinished_operation = unfinished;
            let address = SparkAddress {
                location: folder.location(),
                name,
                is_path_based: inspector.is_path_based(),
                has_backup,
            };
            let maintenance = spark_maintenance(&seen, &address);
            Ok(Inspection::of(folder.location().into(), name.into(), seen, maintenance))
        })
    }

    pub fn sample_rows(
        &self,
        fqn: &str,
        request: &InspectRequest,
        rows: usize,
    ) -> Result<RowSample, Problem> {
        guarded(fqn, || Ok(Inspector::open(self.folder(fqn)?, request)?.sample(rows)?))
    }

    /// The path and the name of each table in a folder. None is opened.
    pub fn find_tables(&self, location: &str) -> Result<Vec<(String, String)>, Problem> {
        browse::find(self, &self.folder(location)?)
    }
}
