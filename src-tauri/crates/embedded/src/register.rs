//! Enters a table that is already in its format into a catalog, and takes that back. No file is changed.

use lakeshift_core::text::some_of;
use lakeshift_core::upgrade::StrayPartitions;
use lakeshift_core::{
    Backup, Claim, ErrorCode, Finding, Journal, Notes, PastRun, Problem, Receipt, RegisterRequest, Step,
    TableFormat, Task, Verdict,
};
use lakeshift_formats::{ReadOptions, Table};
use serde::{Deserialize, Serialize};

use crate::action::{Action, Assumed};
use crate::catalog::refuse_if_converting;
use crate::servers::define::HudiKind;
use crate::servers::swap::{Swap, Way};
use crate::servers::{Recorded, Side, short_name};
use crate::switch::{Named, Switch};
use crate::{Embedded, stale};

/// The journal's key for the swap.
const SWAP: &str = "entry";

/// Plans hold it, so its fields are a file format.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "way", rename_all = "snake_case")]
pub enum Registering {
    Forth {
        switch: Box<Switch>,
        format: TableFormat,
        pointer: Option<String>,
    },
    /// The swap is absent if the run ended before it wrote anything.
    Back {
        named: Named,
        swap: Option<Box<Swap>>,
    },
}

impl Registering {
    pub fn named(&self) -> &Named {
        match self {
            Self::Forth { switch, .. } => &switch.named,
            Self::Back { named, .. } => named,
        }
    }
}

impl Embedded {
    /// Trouble with the table becomes the task's verdict.
    pub fn plan_registration(&self, path: &str, named: &Named, request: &RegisterRequest) -> Task {
        self.plan(Task { name: short_name(&named.name), ..Task::new(path) }, |task| {
            let (folder, side, options) = (self.folder(path)?, self.side(&named.address)?, ReadOptions::of(&request.options)?);
            refuse_if_converting(&folder)?;
            let mut table = Table::open(folder.clone())?;
            match request.format.filter(|format| *format != table.format()) {
                Some(TableFormat::Iceberg) if table.is_uniform() => {
                    table = Table::open_as(folder.clone(), TableFormat::Iceberg)?;
                    task.findings.push(Finding::warning("This is the Iceberg side of a Delta table. Register it again after each refresh, and let nobody write through it."));
                }
                Some(other) => return Err(Problem::new(ErrorCode::WrongFormat, format!("{path} is {}, not {other}", table.format()), "Convert it first.")),
                None => {}
            }
            let (format, old) = (table.format(), Recorded::read(&*side.catalog, &named.name)?);
            (task.source_format, task.destination_format) = (old.as_ref().and_then(|old| old.table.table_format()), Some(format));
            let pointer = (format == TableFormat::Iceberg).then(|| table.iceberg_pointer(&options)).transpose()?;
            let (has_meta_columns, is_merge_on_read) = if format == TableFormat::Hudi { table.hudi_kind()? } else { Default::default() };
            let defined = (&table.definition(&options)?, HudiKind { has_meta_columns, is_merge_on_read });
            let switch = Switch::plan(&side, &named.name, old.as_ref(), &folder, defined, &mut task.findings)?;
            let after = switch.swap(&side, &folder, pointer.as_deref())?.after;

            // A catalog's own pointer is the truth, except for the metadata that only mirrors a Delta log.
            let is_lagging = request.format == Some(TableFormat::Iceberg)
                && Table::open(folder)?.is_uniform()
                && old.as_ref().is_some_and(|old| old.table.parameter("metadata_location") != after.table.parameter("metadata_location"));
            let lacks_partitions = old.as_ref().is_some_and(|old| format == TableFormat::Hudi && old.partitions.iter().flatten().count() < after.partitions.iter().flatten().count());
            if task.source_format == Some(format) && !is_lagging && !lacks_partitions {
                (task.findings, task.verdict) = (Vec::new(), Verdict::Already { reason: format!("It is already registered there as {format}, and that entry stays as it is.") });
                return Ok(());
            }
            if task.source_format == Some(TableFormat::Parquet) {
                task.findings.extend(other_rows(side.stray_partitions(&named.name)?));
            }
            task.steps = vec![Action::Switch.step(switch.label())?];
            task.way_back = match switch.before {
                Some(_) => "Undo restores the earlier entry, until someone changes this one.",
                None => "Undo removes the entry and leaves the files, until someone changes the entry.",
            }
            .into();
            task.backup = Some(Backup::Needless);
            task.assumes = Assumed::Registration(Registering::Forth { switch: Box::new(switch), format, pointer }).encode()?;
            task.refuse_losses(request.options.accept_loss);
            Ok(())
        })
    }

    pub(crate) fn plan_unregistration(
        &self,
        run: &PastRun,
        named: &Named,
        task: &mut Task,
    ) -> Result<(), Problem> {
        let swap = swap_in(&run.notes)?;
        if let Some(swap) = &swap {
            swap.check(&*self.side(&named.address)?.catalog, &named.name, Way::Back).map_err(cannot_undo)?;
        }
        let verb = if swap.as_ref().is_some_and(|swap| swap.before.is_some()) { "Restore" } else { "Remove" };
        task.steps = vec![Action::Switch.step(format!(
            "{verb} the entry of {} in {}",
            short_name(&named.name),
            named.address
        ))?];
        task.way_back = "An undo has no undo of its own: register the table again.".into();
        task.assumes =
            Assumed::Registration(Registering::Back { named: named.clone(), swap: swap.map(Box::new) })
                .encode()?;
        Ok(())
    }
}

/// A conversion by path took the folders for the table's partitions, whatever the entry said.
fn other_rows(StrayPartitions { elsewhere, unregistered }: StrayPartitions) -> Vec<Finding> {
    let differences = [
        (elsewhere, "loses the partitions that lie elsewhere"),
        (unregistered, "may gain the rows of folders that were no partition"),
    ];
    let found = differences.into_iter().filter(|(folders, _)| !folders.is_empty());
    found
        .map(|(folders, what)| Finding::loss(format!("Read by name, it {what}: {}.", some_of(&folders))))
        .collect()
}

/// An entry that has changed since is someone's later write.
pub fn cannot_undo(problem: Problem) -> Problem {
    match problem.code {
        ErrorCode::StalePlan => Problem::new(
            ErrorCode::CannotUndo,
            format!("{}, and undo would discard that", problem.message),
            "Take that change back first, or keep the table as it is.",
        ),
        _ => problem,
    }
}

fn swap_in(notes: &Notes) -> Result<Option<Swap>, Problem> {
    notes
        .get(SWAP)
        .map(|note| serde_json::from_str(note).map_err(|error| Problem::internal(error.to_string())))
        .transpose()
}

pub struct Job<'a> {
    pub engine: &'a Embedded,
    pub task: &'a Task,
    pub registering: Registering,
    pub journal: &'a dyn Journal,
}

impl Job<'_> {
    /// The swap that an earlier attempt began, or else that of the state which was reviewed.
    pub fn swap(&self, side: &Side) -> Result<Option<Swap>, Problem> {
        match (swap_in(&self.journal.notes()?)?, &self.registering) {
            (Some(begun), _) => Ok(Some(begun)),
            (None, Registering::Back { swap, .. }) => Ok(swap.as_deref().cloned()),
            (None, Registering::Forth { switch, format, pointer }) => {
                let folder = self.engine.planned_folder(self.task)?;
                refuse_if_converting(&folder)?;
                let table = Table::open(folder.clone())?;
                if table.format() != *format && !(table.is_uniform() && *format == TableFormat::Iceberg) {
                    return Err(stale(&self.task.fqn, &format!("it is now {}", table.format())));
                }
                let mirror = Table::open_as(folder.clone(), *format)?;
                if pointer.as_ref().is_some_and(|planned| {
                    mirror.iceberg_pointer(&ReadOptions::default()).is_ok_and(|now| now != *planned)
                }) {
                    return Err(stale(&self.task.fqn, "it has another metadata file"));
                }
                switch.swap(side, &folder, pointer.as_deref()).map(Some)
            }
        }
    }

    pub fn side(&self) -> Result<Side, Problem> {
        self.engine.side(&self.registering.named().address)
    }

    pub fn way(&self) -> Way {
        if matches!(self.registering, Registering::Forth { .. }) { Way::Forth } else { Way::Back }
    }

    fn go(&self, side: &Side, swap: Option<Swap>, way: Way) -> Result<(), Problem> {
        let save = |swap: &Swap| self.journal.note(SWAP, &serde_json::json!(swap).to_string());
        swap.map_or(Ok(()), |mut swap| swap.go(&*side.catalog, &self.registering.named().name, way, &save))
    }
}

impl Claim for Job<'_> {
    /// Its one step looks itself up.
    fn probe(&mut self, _: &Step) -> Result<Option<Receipt>, Problem> {
        Ok(None)
    }

    fn apply(&mut self, _: &Step) -> Result<Receipt, Problem> {
        let side = self.side()?;
        self.go(&side, self.swap(&side)?, self.way()).map(|()| Receipt::default())
    }

    fn roll_back(&mut self) -> Result<(), Problem> {
        let begun = swap_in(&self.journal.notes()?)?.filter(|swap| swap.midway.is_some());
        self.go(&self.side()?, begun, if self.way() == Way::Forth { Way::Back } else { Way::Forth })
    }
}
