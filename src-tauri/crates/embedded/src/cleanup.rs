//! Plans and runs the deletion of a table's parked backups.

use lakeshift_core::text::{bytes, count};
use lakeshift_core::{ErrorCode, Finding, PastRun, Problem, Receipt, Strategy, Task, Verdict};
use lakeshift_formats::{Cutover, Folder, ReadOptions, Table, WORK_FOLDER};

use crate::action::{Action, Assumed};
use crate::record::{Backup, Mark, Record};
use crate::{Context, late_write, lock, stale};

pub fn task_for(run: &PastRun) -> Task {
    Task {
        name: run.task.name.clone(),
        source_format: if run.task.strategy == Some(Strategy::Uniform) {
            run.task.source_format
        } else {
            run.task.destination_format
        },
        ..Task::new(&run.task.fqn)
    }
}

pub fn plan(folder: Result<Folder, Problem>, run: &PastRun, task: &mut Task) -> Result<(), Problem> {
    let run_id = &run.identity.run_id;
    let folder = match folder {
        Err(problem) if problem.code == ErrorCode::NotFound => {
            return nothing_to_do(
                task,
                "Its folder is not there. If the table was moved, its backup went with it.",
            );
        }
        folder => folder?,
    };
    lock::refuse_if_held(&folder)?;
    let record = Record::at(&folder, run_id)?;
    if !record.exists()? {
        return nothing_to_do(task, "Its backup is already gone.");
    }
    check(&record)?;

    // An earlier conversion cannot be undone without undoing this one, so its backup goes too.
    let (mut files, mut size) = (0, 0);
    for (earlier, _) in Record::all(&folder)? {
        if let Some(cutover) = earlier.cutover()?.filter(|_| earlier.has(Mark::Finished).unwrap_or(false)) {
            files += cutover.parked().count() as u64;
            size += cutover
                .parked()
                .filter_map(|path| cutover.original.files.get(path))
                .map(|entry| entry.size)
                .sum::<u64>();
            task.acts_on.push(earlier.run_id.clone());
        }
        if earlier.run_id == *run_id {
            break;
        }
    }
    if let earlier @ 1.. = task.acts_on.len().saturating_sub(1) {
        task.findings.push(Finding::warning(format!(
            "This includes the backup of {} of this table.",
            count(earlier as u64, "earlier conversion")
        )));
    }
    let parked = if files > 0 {
        format!("{} ({}) and ", count(files, "parked file"), bytes(size))
    } else {
        String::new()
    };
    task.steps = vec![
        Action::Verify.step("Lock and verify the live table, and check that no late writer got in")?,
        Action::Discard.step(format!("Delete {parked}the record needed for undo"))?,
    ];
    task.way_back = "None: the files are deleted, and the conversion can no longer be undone.".into();
    task.destructive = true;
    task.disturbs = Some(folder.root().join(WORK_FOLDER).display().to_string());
    task.assumes = Assumed::Cleanup { run_id: run_id.clone() }.encode()?;
    Ok(())
}

fn nothing_to_do(task: &mut Task, reason: &str) -> Result<(), Problem> {
    task.verdict = Verdict::Already { reason: reason.into() };
    Ok(())
}

/// Refuses if the backup may hold something that the live table lacks.
///
/// Returns the cutover if the live table should still be exactly its result.
pub fn check(record: &Record) -> Result<Option<Cutover>, Problem> {
    let folder = &record.folder;
    Record::refuse_if_unfinished(folder)?;
    let cutover = record.cutover()?.filter(|_| record.has(Mark::Finished).unwrap_or(false));
    let cutover = cutover.ok_or_else(|| stale(folder.location(), "its conversion is not a finished one"))?;
    let is_newest = record.successor()?.is_none();
    let now = folder.list()?;

    late_write::refuse(folder)?;
    let backup = Backup::of(record)?;
    for path in cutover.parked() {
        let sizes = backup.entry(path)?.zip(cutover.original.files.get(path));
        if sizes.is_some_and(|(parked, original)| parked.size != original.size) {
            return Err(late_write::problem(folder, &cutover, path));
        }
    }
    let is_untouched = is_newest && !cutover.is_uniform && cutover.write_to_target(&now).is_none();
    Ok(is_untouched.then_some(cutover))
}

pub struct Job<'a> {
    context: Context<'a>,
    record: Record,
    is_deleting: bool,
}

impl<'a> Job<'a> {
    pub fn new(context: Context<'a>, run_id: &str) -> Result<Self, Problem> {
        Ok(Self { record: Record::at(&context.folder, run_id)?, context, is_deleting: false })
    }

    fn verify(&self) -> Result<Receipt, Problem> {
        let folder = &self.context.folder;
        if !self.record.exists()? {
            return Err(stale(folder.location(), "its backup is gone"));
        }
        if let Some(cutover) = check(&self.record)? {
            return Ok(cutover.expected.verify(folder, self.context.monitor)?.into());
        }
        let snapshot = Table::open(folder.clone())?.snapshot(&ReadOptions::default())?;
        if snapshot.uses_files_under(WORK_FOLDER) {
            let message = format!("{} now uses files in its {WORK_FOLDER} folder", folder.location());
            return Err(Problem::new(
                ErrorCode::UnsafeLocation,
                message,
                "Remove them from the table first.",
            ));
        }
        Ok(snapshot.verification().into())
    }
}

impl crate::Job for Job<'_> {
    fn probe(&mut self, action: Action) -> Result<Option<Receipt>, Problem> {
        Ok((action == Action::Verify && self.context.reached_last_step && !self.record.exists()?)
            .then(Receipt::default))
    }

    fn apply(&mut self, action: Action) -> Result<Receipt, Problem> {
        match action {
            Action::Verify => self.verify(),
            Action::Discard => {
                self.is_deleting = true;
                for run_id in &self.context.task.acts_on {
                    let record = Record::at(&self.context.folder, run_id)?;
                    if !record.exists()? || record.has(Mark::Finished)? {
                        record.discard()?;
                    }
                }
                Ok(Receipt::default())
            }
            _ => Err(action.misplaced()),
        }
    }

    fn roll_back(&mut self) -> Result<(), Problem> {
        if self.is_deleting {
            return Err(Problem::new(
                ErrorCode::Unfinished,
                "The backup is only partly deleted",
                "Remove the cause, and resume the operation.",
            ));
        }
        Ok(())
    }
}
