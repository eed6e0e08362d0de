//! Plans and runs the way back from one conversion, finished or not.

use lakeshift_core::text::count;
use lakeshift_core::{ErrorCode, Finding, PastRun, Problem, Receipt, Strategy, Task};
use lakeshift_formats::{Cutover, Folder, ReadOptions, Table};

use crate::action::{Action, Assumed, AssumedRun, AssumedSource};
use crate::moves::Moves;
use crate::record::Record;
use crate::register::cannot_undo;
use crate::servers::short_name;
use crate::servers::swap::{Swap, Way};
use crate::switch::Named;
use crate::twins::{self, Twins};
use crate::{Context, Embedded, lock};

pub fn task_for(run: &PastRun) -> Task {
    Task {
        source_format: run.task.destination_format,
        destination_format: if is_append(run) { run.task.destination_format } else { run.task.source_format },
        name: run.task.name.clone(),
        entry: run.task.entry.clone(),
        acts_on: vec![run.identity.run_id.clone()],
        ..Task::new(&run.task.fqn)
    }
}

fn is_append(run: &PastRun) -> bool {
    run.task.strategy == Some(Strategy::Append)
}

pub fn plan(
    engine: &Embedded,
    folder: &Folder,
    run: &PastRun,
    finished: bool,
    task: &mut Task,
) -> Result<(), Problem> {
    let Assumed::Conversion(conversion) = Assumed::of(&run.task)? else {
        return Err(Problem::internal("Only a conversion can be undone"));
    };
    lock::refuse_if_held(folder)?;
    let record = Record::at(folder, &run.identity.run_id)?;
    let is_uniform = run.task.strategy == Some(Strategy::Uniform);
    let is_untouched =
        |table: Table| Some(table.format()) == run.task.source_format && !(is_uniform && table.is_uniform());
    // An append or a refresh leaves the format as it was, so only its record shows whether it began.
    let may_have_begun =
        || !conversion.options.refresh && !Table::open(folder.clone()).is_ok_and(is_untouched);
    let has_record = finished || record.exists()? || may_have_begun();
    let cutover = check(&record, has_record)?;
    let entry = conversion.switch.map(|switch| switch.named);
    let swap = check_entry(engine, &record, entry.as_ref())?;

    let mut steps =
        vec![(Action::Check, "Lock the table and check that nobody has written to it".to_owned())];
    if let Some((swap, Named { address, name })) = swap.zip(entry.as_ref()) {
        let verb = if swap.before.is_some() { "Restore" } else { "Remove" };
        steps.push((Action::Switch, format!("{verb} the entry of {} in {address}", short_name(name))));
    }
    if let Some(cutover) = &cutover {
        let (from, to) = (cutover.source_format, cutover.expected.format);
        let returning = (cutover.parked().count() + cutover.relocated.len()) as u64;
        let withdraw = format!("Withdraw {}", count(cutover.published.len() as u64, "new file"));
        let label = match (cutover.published.len(), returning) {
            (_, 0) => withdraw,
            (0, _) => format!("Put back {}", count(returning, "file")),
            _ => format!("{withdraw} and put back {}", count(returning, "file")),
        };
        steps.extend([(Action::Restore, label), (Action::Verify, format!("Verify the {from} table"))]);
        task.findings.push(Finding::readers(match conversion.options.refresh {
            true => format!("{to} readers no longer see what the refresh added. One that has read it must open the table again."),
            false if entry.is_some() => format!("Readers that use the new {to} table stop working."),
            false => format!("Readers that use the new {to} table stop working, and so does a catalog entry for it."),
        }));
        task.disturbs = run.task.disturbs.as_ref().map(|_| task.fqn.clone());
    }
    let (noun, verb) =
        if conversion.options.refresh { ("refresh", "refresh") } else { ("conversion", "convert") };
    steps.push((Action::Discard, format!("Delete what the {noun} wrote")));
    task.steps = steps.into_iter().map(|(action, label)| action.step(label)).collect::<Result<_, _>>()?;
    let twins = Twins::of(folder.root(), conversion.catalog.as_slice());
    if cutover.is_some() && !is_uniform {
        twins.add_to(task, Action::Discard)?;
    }
    task.way_back = format!("An undo has no undo of its own: {verb} the table again.");
    task.assumes = Assumed::Undo(AssumedRun {
        run_id: record.run_id,
        has_record,
        options: conversion.options,
        catalog: twins.catalog,
        entry,
    })
    .encode()?;
    Ok(())
}

/// Refuses unless the old table can return whole, without discarding anything.
pub fn check(record: &Record, must_exist: bool) -> Result<Option<Cutover>, Problem> {
    let location = record.folder.location();
    let refuse = |cause: String, next_step: &str| {
        Err(Problem::new(ErrorCode::CannotUndo, format!("{location} cannot be restored: {cause}"), next_step))
    };
    let convert_back = "Convert the table back instead, which keeps its present rows.";
    if must_exist && !record.exists()? {
        return refuse(
            "its backup was deleted, or it has been restored from another machine".into(),
            convert_back,
        );
    }
    if let Some(later) = record.successor()? {
        let operation = later.run.identity.operation_id;
        return refuse(format!("operation {operation} converted it again"), "Undo that operation first.");
    }
    let Some(cutover) = record.cutover()? else { return Ok(None) };
    let moves = Moves::new(record, &cutover);
    if let Some(path) = moves.later_write()? {
        let is_old_formats = moves.late_write(&record.folder.list()?)?.is_some();
        let move_out = "A writer of the old format is still running. Stop it, move what it wrote out of the folder, and load those rows again.";
        return refuse(
            format!("it was written to after the conversion ({path}), and undo would discard that"),
            if is_old_formats { move_out } else { convert_back },
        );
    }
    if let Some(path) = moves.lost_file()? {
        return refuse(format!("the old table needs {path}, which is missing or changed"), convert_back);
    }
    Ok(Some(cutover))
}

/// Refuses if someone has changed the entry that the conversion wrote. `None` if it wrote none.
pub fn check_entry(
    engine: &Embedded,
    record: &Record,
    entry: Option<&Named>,
) -> Result<Option<Swap>, Problem> {
    let Some((swap, Named { address, name })) = record.swap()?.zip(entry) else { return Ok(None) };
    swap.check(&*engine.side(address)?.catalog, name, Way::Back).map_err(cannot_undo).map(|()| Some(swap))
}

pub struct Job<'a> {
    context: Context<'a>,
    assumed: AssumedRun,
    record: Record,
    cutover: Option<Cutover>,
    /// Whether files have begun to move, and have not all returned.
    is_midway: bool,
    is_restored: bool,
}

impl<'a> Job<'a> {
    pub fn new(context: Context<'a>, assumed: AssumedRun) -> Result<Self, Problem> {
        let record = Record::at(&context.folder, &assumed.run_id)?;
        Ok(Self { context, assumed, record, cutover: None, is_midway: false, is_restored: false })
    }

    fn restore_entry(&mut self) -> Result<(), Problem> {
        let (engine, entry) = (self.context.engine, self.assumed.entry.as_ref());
        let Some((swap, Named { address, name })) = check_entry(engine, &self.record, entry)?.zip(entry)
        else {
            return Ok(());
        };
        self.is_midway = true;
        self.record.go(swap, &engine.side(address)?, name, Way::Back)
    }

    fn as_its_entry_has_it(&self, table: Table) -> Result<Table, Problem> {
        let header = self.record.header()?.map(|header| Assumed::of(&header.run.task)).transpose()?;
        let Some(Assumed::Conversion(AssumedSource {
            declared_by: Some((Named { address, name }, _)), ..
        })) = header
        else {
            return Ok(table);
        };
        let side = self.context.engine.side(&address)?;
        Ok(table.declared_as(side.declared(&name, &side.recorded(&name)?)?))
    }
}

impl crate::Job for Job<'_> {
    /// Until the record is gone, every step is safe to repeat, and the check is worth repeating.
    fn probe(&mut self, action: Action) -> Result<Option<Receipt>, Problem> {
        let was_discarded = self.context.reached_last_step && !self.record.exists()?;
        self.is_restored |= was_discarded;
        Ok((was_discarded && action != Action::Discard).then(Receipt::default))
    }

    fn apply(&mut self, action: Action) -> Result<Receipt, Problem> {
        match (action, &self.cutover) {
            (Action::Check, _) => self.cutover = check(&self.record, self.assumed.has_record)?,
            (Action::Switch, _) => self.restore_entry()?,
            (Action::Restore, Some(_)) => {
                // The run may have got as far as the entry since this undo was planned.
                self.restore_entry()?;
                let Some(cutover) = &self.cutover else { return Ok(Receipt::default()) };
                self.is_midway = true;
                Moves::new(&self.record, cutover).restore(self.context.monitor)?;
                (self.is_midway, self.is_restored) = (false, true);
            }
            (Action::Verify, Some(cutover)) => {
                let table = Table::open_as(self.context.folder.clone(), cutover.source_format)?;
                let snapshot =
                    self.as_its_entry_has_it(table)?.snapshot(&ReadOptions::of(&self.assumed.options)?)?;
                return Ok(snapshot.verification().into());
            }
            (Action::Register, _) => {
                twins::register(self.context.folder.root(), self.assumed.catalog.as_ref())?
            }
            // The run went on after this undo was planned, so its record may hold a backup.
            (Action::Discard, Some(_)) if !self.is_restored => {
                return Err(crate::stale(&self.context.task.fqn, "its conversion was resumed"));
            }
            (Action::Discard, _) => {
                self.is_midway = true;
                self.record.discard()?;
            }
            (Action::Restore | Action::Verify, None) => {}
            _ => return Err(action.misplaced()),
        }
        Ok(Receipt::default())
    }

    fn roll_back(&mut self) -> Result<(), Problem> {
        if self.is_midway {
            return Err(Problem::new(
                ErrorCode::Unfinished,
                "The undo stopped partway",
                "Remove the cause, and resume the operation.",
            ));
        }
        // Every file is back, so only the record stands between the table and its next plan.
        if self.is_restored {
            self.record.discard()?;
        }
        Ok(())
    }
}
