//! Runs the steps of one table's conversion.

use lakeshift_core::{ErrorCode, Notes, PastRun, Problem, Receipt, RunIdentity};
use lakeshift_formats::{Conversion, Cutover, Error};

use crate::action::{Action, AssumedSource};
use crate::convert::as_planned;
use crate::moves::Moves;
use crate::record::{Mark, Record};
use crate::servers::swap::Way;
use crate::switch::Switch;
use crate::{Context, twins};

pub struct Job<'a> {
    context: Context<'a>,
    identity: &'a RunIdentity,
    assumed: AssumedSource,
    record: Record,
    /// Read when first needed: a resumed run may be past the point where the source can be read.
    conversion: Option<Box<Conversion>>,
    cutover: Option<Cutover>,
}

impl<'a> Job<'a> {
    pub fn new(
        context: Context<'a>,
        identity: &'a RunIdentity,
        assumed: AssumedSource,
    ) -> Result<Self, Problem> {
        let record = Record::at(&context.folder, &identity.run_id)?;
        Ok(Self { cutover: record.cutover()?, context, identity, assumed, record, conversion: None })
    }

    fn conversion(&mut self) -> Result<Box<Conversion>, Problem> {
        self.conversion.take().map_or_else(
            || as_planned(self.context.engine, &self.context.folder, self.context.task, &self.assumed),
            Ok,
        )
    }

    fn switch(&self, switch: &Switch) -> Result<(), Problem> {
        let side = self.context.engine.side(&switch.named.address)?;
        let pointer =
            self.record.receipt(Mark::Verified)?.and_then(|receipt| receipt.verification?.metadata_location);
        let swap = self
            .record
            .swap()?
            .map_or_else(|| switch.swap(&side, &self.context.folder, pointer.as_deref()), Ok)?;
        self.record.go(swap, &side, &switch.named.name, Way::Forth)
    }

    fn cutover(&self) -> Result<&Cutover, Problem> {
        self.cutover.as_ref().ok_or_else(|| Problem::internal("The plan publishes before it stages"))
    }
}

impl crate::Job for Job<'_> {
    fn probe(&mut self, action: Action) -> Result<Option<Receipt>, Problem> {
        let done_if = |is_done: bool| is_done.then(Receipt::default);
        if !self.record.exists()? {
            let was_discarded = self.context.reached_last_step && self.assumed.options.no_backup;
            return Ok(done_if(was_discarded && action != Action::Discard));
        }
        Ok(match action {
            Action::Check => done_if(true),
            Action::Rewrite | Action::Stage => done_if(self.cutover.is_some()),
            Action::Publish => self.record.receipt(Mark::Published)?,
            Action::Verify => self.record.receipt(Mark::Verified)?,
            Action::Retire => self.record.receipt(Mark::Retired)?,
            Action::Register | Action::Finish | Action::Switch => self.record.receipt(Mark::Finished)?,
            Action::Discard | Action::Restore => None,
        })
    }

    fn apply(&mut self, action: Action) -> Result<Receipt, Problem> {
        let monitor = self.context.monitor;
        // Once the result is verified, finishing is quicker than turning back.
        if monitor.is_cancelled()
            && !matches!(
                action,
                Action::Retire | Action::Register | Action::Finish | Action::Switch | Action::Discard
            )
        {
            return Err(Error::Cancelled.into());
        }
        let done = Receipt::default();
        match action {
            Action::Check => {
                Record::refuse_if_unfinished(&self.context.folder)?;
                self.conversion = Some(self.conversion()?);
                self.record.create(PastRun {
                    identity: self.identity.clone(),
                    task: self.context.task.clone(),
                    notes: Notes::new(),
                })?;
            }
            Action::Rewrite => {
                let conversion = self.conversion()?;
                conversion.rewrite(&self.record.staging, monitor)?;
                self.conversion = Some(conversion);
            }
            Action::Stage => {
                let cutover = self.conversion()?.stage(&self.record.staging, monitor)?;
                self.record.save_cutover(&cutover)?;
                self.cutover = Some(cutover);
            }
            Action::Publish => {
                let moves = Moves::new(&self.record, self.cutover()?);
                moves.check_source()?;
                // A late writer is the likelier cause of a name that is taken, and the more useful one to name.
                moves.publish(monitor).or_else(|error| moves.check_source().and(Err(error.into())))?;
                return Ok(self.record.mark(Mark::Published, done)?);
            }
            Action::Verify => {
                let verified = self.cutover()?.expected.verify(&self.context.folder, monitor);
                if verified.is_err() {
                    // A late writer is the likelier cause, and the more useful one to name.
                    Moves::new(&self.record, self.cutover()?).check_source()?;
                }
                return Ok(self.record.mark(Mark::Verified, verified?.into())?);
            }
            Action::Retire => {
                Moves::new(&self.record, self.cutover()?).retire(monitor)?;
                return Ok(self.record.mark(Mark::Retired, done)?);
            }
            Action::Register => twins::register(self.context.folder.root(), self.assumed.catalog.as_ref())?,
            Action::Finish | Action::Switch => {
                Moves::new(&self.record, self.cutover()?).check_source()?;
                self.assumed.switch.iter().try_for_each(|switch| self.switch(switch))?;
                return Ok(self.record.mark(Mark::Finished, done)?);
            }
            Action::Discard => {
                // A resumed run may get here days after it last looked.
                if let Some(cutover) = &self.cutover {
                    Moves::new(&self.record, cutover).check_source()?;
                }
                self.record.discard()?;
            }
            Action::Restore => return Err(action.misplaced()),
        }
        Ok(done)
    }

    fn roll_back(&mut self) -> Result<(), Problem> {
        if let Some(cutover) = &self.cutover {
            if !self.record.exists()? {
                let message = "The table is converted, but its backup is only partly deleted";
                return Err(Problem::new(ErrorCode::Unfinished, message, "Resume the operation."));
            }
            let moves = Moves::new(&self.record, cutover);
            if let Some(path) = moves.later_write()? {
                self.record.mark(Mark::BothKept, Receipt::default())?;
                let backup = self.context.folder.resolve(&self.record.staging.folder);
                return Err(Problem::new(
                    ErrorCode::LateWrite,
                    format!(
                        "Someone has written {path}, which turning back would discard, so both versions were kept"
                    ),
                    format!(
                        "Decide which holds the right rows. Files that were parked are in {}.",
                        backup.display()
                    ),
                ));
            }
            if let Some((swap, switch)) = self.record.swap()?.zip(self.assumed.switch.as_ref()) {
                self.record.go(
                    swap,
                    &self.context.engine.side(&switch.named.address)?,
                    &switch.named.name,
                    Way::Back,
                )?;
            }
            moves.restore(self.context.monitor)?;
        }
        Ok(self.record.discard()?)
    }
}
