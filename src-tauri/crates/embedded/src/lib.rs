//! The engine that converts tables on the user's own machine, with no JVM and no cluster.
//!
//! A run stages new files, swaps them in by renames alone, and keeps its lock and its list of moves
//! in the table's own folder. Any machine that sees the folder can therefore finish or undo it.

mod action;
mod browse;
mod catalog;
mod cleanup;
mod convert;
mod convert_job;
mod inspect;
mod late_write;
mod lock;
mod moves;
mod planned;
mod record;
mod refresh;
mod register;
pub mod sample;
pub mod servers;
mod switch;
mod twins;
mod undo;

use std::path::Path;
use std::sync::Arc;

use action::{Action, Assumed};
pub use catalog::{CatalogEntry, LocalCatalog};
use lakeshift_core::storage::is_url;
use lakeshift_core::{
    Claim, ConvertOptions, ConvertTarget, ErrorCode, Journal, Monitor, PastRun, Problem, Receipt,
    RunIdentity, Step, TableSummary, Task, Warehouse,
};
pub use lakeshift_formats::{Bucket, Change, Depth, Observer, StoreUrl};
use lakeshift_formats::{Folder, ReadOptions, catch_panic};
use lock::Lock;
use planned::Planned;
use record::Record;
use servers::{Servers, Side};
pub use switch::Named;
pub use twins::KnownCatalog;

/// Gives the bucket that a URL leads to, signed in.
pub type Buckets = Arc<dyn Fn(&StoreUrl) -> Result<Bucket, Problem> + Send + Sync>;

#[derive(Clone, Default)]
pub struct Embedded {
    buckets: Option<Buckets>,
    servers: Option<Servers>,
    observer: Option<Observer>,
    catalogs: Vec<KnownCatalog>,
    planned: Arc<Planned>,
}

impl Embedded {
    /// An engine whose every change to a table is first shown to `observer`.
    pub fn observed_by(observer: Observer) -> Self {
        Self { observer: Some(observer), ..Self::default() }
    }

    /// The same engine, whose plans also cover these local catalogs. Their tables may lie anywhere.
    pub fn knowing(&self, catalogs: Vec<KnownCatalog>) -> Self {
        Self { catalogs, ..self.clone() }
    }

    /// The same engine, which reaches object stores this way unless it was given another before.
    pub fn reaching(self, buckets: Buckets) -> Self {
        Self { buckets: self.buckets.or(Some(buckets)), ..self }
    }

    /// The same for catalogs on servers.
    pub fn served_by(self, servers: Servers) -> Self {
        Self { servers: self.servers.or(Some(servers)), ..self }
    }

    /// The catalog at an address. It sends no request.
    pub fn side(&self, address: &str) -> Result<Side, Problem> {
        let servers =
            self.servers.as_ref().ok_or_else(|| Problem::internal("This engine knows no catalog servers"))?;
        Ok(Side { catalog: servers(address)?, engine: self.clone() })
    }

    /// The address of the catalog server that a task writes to.
    pub fn server_of(task: &Task) -> Option<String> {
        Some(Assumed::of(task).ok()?.entry()?.address.clone())
    }

    /// The entry is the truth about the table, and is switched last.
    pub fn plan_conversion_by_name(&self, named: &Named, target: &ConvertTarget) -> Task {
        let (name, destination_format) = (servers::short_name(&named.name), target.destination());
        let task = self.plan(Task { destination_format, ..Task::new(&name) }, |task| {
            let side = self.side(&named.address)?;
            let recorded = side.recorded(&named.name)?;
            task.source_format = Some(servers::convertible(&named.name, &recorded.table)?);
            let declared = side.declared(&named.name, &recorded)?;
            let folder = declared.folder.clone();
            let entry = convert::Entry { named, side, old: Some(recorded), declared: Some(declared) };
            convert::plan(self, folder, target, Some(entry), task)
        });
        Task { name, ..task }
    }

    /// By path. If a name is given, the result is entered there.
    pub fn plan_conversion_registering(&self, named: Option<&Named>, target: &ConvertTarget) -> Task {
        // Where the name is this folder's already, its entry says what the table is.
        let is_its = |named: &&Named| {
            let found = self.side(&named.address).and_then(|side| side.locate(&named.name));
            found.is_ok_and(|(path, _)| self.locate(&target.table) == Ok(path))
        };
        if let Some(named) = named.filter(is_its) {
            return self.plan_conversion_by_name(named, target);
        }
        let task = Task { destination_format: target.destination(), ..Task::new(&target.table) };
        self.plan(task, |task| {
            let entry = |named: &'_ Named| {
                let side = self.side(&named.address)?;
                Ok::<_, Problem>((servers::Recorded::read(&*side.catalog, &named.name)?, side))
            };
            let entry = named.zip(named.map(entry).transpose()?).map(|(named, (old, side))| convert::Entry {
                named,
                side,
                old,
                declared: None,
            });
            convert::plan(self, self.folder(&target.table)?, target, entry, task)
        })
    }

    /// The one name of the folder at a path or a URL. It sends no request.
    pub fn locate(&self, path: &str) -> Result<String, Problem> {
        Ok(if is_url(path) {
            StoreUrl::parse(path)?.to_string()
        } else {
            Folder::open(path)?.location().into()
        })
    }

    /// `None` if the folder has no catalog.
    pub fn catalog(&self, root: &Path) -> Result<Option<LocalCatalog>, Problem> {
        if is_url(&root.to_string_lossy()) {
            return Ok(None);
        }
        let catalog = LocalCatalog::open(Folder::open(root)?.root())?;
        Ok(catalog.map(|catalog| catalog.observed_by(self.observer.clone())))
    }

    pub fn check_options(&self, options: &ConvertOptions) -> Result<(), Problem> {
        Ok(ReadOptions::check(options)?)
    }

    pub fn describe_table(&self, fqn: &str) -> TableSummary {
        browse::describe(self, fqn)
    }

    pub fn holds_files(&self, location: &str) -> bool {
        self.folder(location)
            .is_ok_and(|folder| folder.children().is_ok_and(|found| found != Default::default()))
    }

    /// Takes and gives up a folder's lock, which shows whether it can be written, and in a bucket whether safely.
    pub fn try_locking(&self, location: &str, identity: &RunIdentity) -> Result<(), Problem> {
        Lock::acquire(&self.folder(location)?, identity).map(drop)
    }

    /// The run that was left unfinished on a table, whichever machine started it.
    pub fn abandoned_run(&self, fqn: &str) -> Option<PastRun> {
        let folder = self.folder(fqn).ok().filter(|folder| lock::refuse_if_held(folder).is_ok())?;
        let mut run = Record::unfinished(&folder).ok()??.run;
        // Another machine may know the folder by another path.
        run.task.fqn = folder.location().into();
        Some(run)
    }

    fn folder(&self, path: &str) -> Result<Folder, Problem> {
        let folder = if is_url(path) {
            let url = StoreUrl::parse(path)?;
            let bucket = match &self.buckets {
                Some(buckets) => buckets(&url)?,
                None => Bucket::connect(&url, &Default::default(), None)?,
            };
            Folder::in_bucket(bucket, url)
        } else {
            Folder::open(path)?
        };
        Ok(folder.observed_by(self.observer.clone()))
    }

    /// It is created if it is absent.
    fn new_folder(&self, path: &str) -> Result<Folder, Problem> {
        if !is_url(path) {
            std::fs::create_dir_all(path).map_err(|source| lakeshift_formats::Error::Io {
                action: "create",
                path: path.into(),
                source,
            })?;
        }
        self.folder(path)
    }

    fn planned_folder(&self, task: &Task) -> Result<Folder, Problem> {
        self.folder(&task.fqn).map_err(|problem| match problem.code {
            ErrorCode::NotFound => stale(&task.fqn, "its folder is gone"),
            _ => problem,
        })
    }

    /// Lets `fill` complete a task, and makes its error the task's verdict.
    fn plan(&self, mut task: Task, fill: impl FnOnce(&mut Task) -> Result<(), Problem>) -> Task {
        let fqn = task.fqn.clone();
        if let Err(problem) = guarded(&fqn, || fill(&mut task)) {
            task.verdict = problem.into();
        }
        task
    }
}

impl Warehouse for Embedded {
    fn list_tables(&self, location: &str) -> Result<Vec<TableSummary>, Problem> {
        browse::list(self, &self.folder(location)?)
    }

    fn plan_conversion(&self, target: &ConvertTarget) -> Task {
        self.plan_conversion_registering(None, target)
    }

    fn plan_undo(&self, run: &PastRun, finished: bool) -> Task {
        self.plan(undo::task_for(run), |task| match Assumed::of(&run.task)? {
            Assumed::Registration(registering) => self.plan_unregistration(run, registering.named(), task),
            _ => undo::plan(self, &self.folder(&run.task.fqn)?, run, finished, task),
        })
    }

    fn plan_cleanup(&self, run: &PastRun) -> Task {
        self.plan(cleanup::task_for(run), |task| cleanup::plan(self.folder(&run.task.fqn), run, task))
    }

    fn recheck(&self, task: &Task) -> Result<(), Problem> {
        let folder = || self.planned_folder(task);
        guarded(&task.fqn, || match Assumed::of(task)? {
            Assumed::Conversion(assumed) => convert::as_planned(self, &folder()?, task, &assumed).map(drop),
            Assumed::Undo(assumed) => {
                let record = Record::at(&folder()?, &assumed.run_id)?;
                undo::check(&record, assumed.has_record)
                    .and_then(|_| undo::check_entry(self, &record, assumed.entry.as_ref()).map(drop))
            }
            Assumed::Cleanup { run_id } => cleanup::check(&Record::at(&folder()?, &run_id)?).map(drop),
            Assumed::Registration(registering) => {
                let job = register::Job {
                    engine: self,
                    task,
                    registering,
                    journal: &std::sync::Mutex::new(lakeshift_core::Notes::new()),
                };
                let side = job.side()?;
                job.swap(&side)?.map_or(Ok(()), |swap| {
                    swap.check(&*side.catalog, &job.registering.named().name, job.way())
                })
            }
        })
    }

    fn claim<'a>(
        &'a self,
        identity: &'a RunIdentity,
        task: &'a Task,
        steps_started: usize,
        monitor: &'a dyn Monitor,
        journal: &'a dyn Journal,
    ) -> Result<Box<dyn Claim + 'a>, Problem> {
        let assumed = Assumed::of(task)?;
        if let Assumed::Registration(registering) = assumed {
            return Ok(Box::new(register::Job { engine: self, task, registering, journal }));
        }
        let folder = self.planned_folder(task)?;
        let lock = Lock::acquire(&folder, identity)?;
        let folder = lock.guard(folder);
        let context = Context {
            engine: self,
            folder,
            task,
            monitor,
            reached_last_step: steps_started >= task.steps.len(),
        };
        let catalog = match &assumed {
            Assumed::Conversion(assumed) => assumed.catalog.clone(),
            Assumed::Undo(assumed) => assumed.catalog.clone(),
            Assumed::Cleanup { .. } | Assumed::Registration(_) => None,
        };
        let job: Box<dyn Job + 'a> = match assumed {
            Assumed::Conversion(assumed) => Box::new(convert_job::Job::new(context, identity, assumed)?),
            Assumed::Undo(assumed) => Box::new(undo::Job::new(context, assumed)?),
            Assumed::Cleanup { run_id } => Box::new(cleanup::Job::new(context, &run_id)?),
            Assumed::Registration(_) => return Err(Action::Switch.misplaced()),
        };
        Ok(Box::new(Claimed { job, lock, task, catalog }))
    }
}

/// What every kind of job works with.
struct Context<'a> {
    engine: &'a Embedded,
    folder: Folder,
    task: &'a Task,
    monitor: &'a dyn Monitor,
    /// Whether an earlier attempt began the last step, which may have deleted the run's record.
    reached_last_step: bool,
}

/// A [`Claim`], once its steps are decoded and its lock is known to hold.
trait Job {
    fn probe(&mut self, action: Action) -> Result<Option<Receipt>, Problem>;
    fn apply(&mut self, action: Action) -> Result<Receipt, Problem>;
    fn roll_back(&mut self) -> Result<(), Problem>;
}

struct Claimed<'a> {
    job: Box<dyn Job + 'a>,
    lock: Lock,
    task: &'a Task,
    catalog: Option<KnownCatalog>,
}

impl Claimed<'_> {
    /// The table is done, or back, by now, so this must not fail the run. A crawl reports an entry that lags.
    fn tell_catalog(&self) {
        drop(guarded(&self.task.fqn, || twins::register(Path::new(&self.task.fqn), self.catalog.as_ref())));
    }

    fn is_last(&self, step: &Step) -> bool {
        self.task.steps.last() == Some(step)
    }
}

impl Claim for Claimed<'_> {
    fn probe(&mut self, step: &Step) -> Result<Option<Receipt>, Problem> {
        let receipt = self.job.probe(Action::of(step)?)?;
        if receipt.is_some() && self.is_last(step) {
            self.tell_catalog();
        }
        Ok(receipt)
    }

    fn apply(&mut self, step: &Step) -> Result<Receipt, Problem> {
        self.lock.ensure_held()?;
        let receipt = guarded(&self.task.fqn, || self.job.apply(Action::of(step)?))?;
        if self.is_last(step) {
            self.tell_catalog();
        }
        Ok(receipt)
    }

    fn roll_back(&mut self) -> Result<(), Problem> {
        self.lock.ensure_held()?;
        guarded(&self.task.fqn, || self.job.roll_back()).inspect(|()| self.tell_catalog())
    }
}

/// A library that panics on one table must not take down the batch or the app.
fn guarded<T>(fqn: &str, work: impl FnOnce() -> Result<T, Problem>) -> Result<T, Problem> {
    catch_panic(work)
        .unwrap_or_else(|message| Err(Problem::internal(format!("Working on {fqn} failed: {message}"))))
}

fn stale(fqn: &str, how: &str) -> Problem {
    Problem::new(
        ErrorCode::StalePlan,
        format!("{fqn} changed after the plan was made: {how}"),
        "Plan again, and review the new plan.",
    )
}
