//! Reading history back.

use lakeshift_core::{
    Backup, CatalogName, HistoryFilter, HistoryPage, OperationKind, Outcome, Problem, Run, RunDetail,
    StepRecord, StepState, Task,
};
use rusqlite::{OptionalExtension, Row, ToSql, Transaction, named_params};

use super::Store;
use super::columns::{Stored, stored};

/// A colleague's conversion supersedes nothing here, since their undo of it would go unseen.
pub(super) const RUNS: &str = "
    SELECT runs.*, o.id AS operation_id, o.kind, o.dry_run, o.run_by, o.approved_by, o.note, o.plan_digest, o.is_pulled,
           EXISTS (SELECT 1 FROM runs AS later JOIN operations AS later_o ON later_o.seq = later.operation
                   WHERE later.fqn = runs.fqn AND later.operation > runs.operation AND later.workspace IS runs.workspace
                     AND later.outcome = 'converted' AND later.backup IS NOT 'restored' AND NOT later_o.is_pulled) AS is_superseded,
           iif(runs.outcome = 'upgraded', (SELECT min(later.outcome) FROM runs AS later
                   WHERE later.fqn = runs.fqn AND later.operation > runs.operation AND later.workspace IS runs.workspace
                     AND later.outcome IN ('reverted', 'upgraded')), NULL) AS sequel
    FROM runs JOIN operations AS o ON o.seq = runs.operation";

const FILTER: &str = "
    WHERE (:outcomes IS NULL OR outcome IN (SELECT value FROM json_each(:outcomes)))
      AND (:name IS NULL OR instr(search_text, :name) > 0)
      AND (:format IS NULL OR :format IN (source_format, destination_format))
      AND (:fqn_like IS NULL OR fqn LIKE :fqn_like ESCAPE '\\')
      AND (:destination IS NULL OR destination_format = :destination)
      AND (:dry_run IS NULL OR o.dry_run = :dry_run)
      AND (:operation IS NULL OR substr(o.id, 1, length(:operation)) = :operation)
      AND (:kind IS NULL OR o.kind = :kind)";

impl Store {
    pub fn history(&self, filter: &HistoryFilter) -> Result<HistoryPage, Problem> {
        let matches = |outcome: &Outcome| {
            filter.status.is_none_or(|status| status == outcome.status())
                && filter.outcome.is_none_or(|wanted| wanted == *outcome)
        };
        let outcomes: Vec<Outcome> = Outcome::ALL.into_iter().filter(matches).collect();
        let outcomes = (outcomes.len() < Outcome::ALL.len()).then_some(outcomes);
        let folded = |text: &Option<String>| text.as_deref().map(|text| text.trim().to_lowercase());
        let conditions = named_params! {
            ":outcomes": Stored(outcomes),
            ":name": folded(&filter.name),
            ":format": Stored(filter.format),
            ":fqn_like": filter.fqn_like,
            ":destination": Stored(filter.destination_format),
            ":dry_run": filter.dry_run,
            ":operation": folded(&filter.operation_id),
            ":kind": Stored(filter.kind),
        };
        let (limit, offset) = (filter.limit.map_or(-1, i64::from), filter.offset.unwrap_or(0));
        let paged: Vec<(&str, &dyn ToSql)> =
            [conditions, named_params! { ":limit": limit, ":offset": offset }].concat();
        self.read(|db| {
            let mut page = db.prepare(&format!(
                "{RUNS} {FILTER} ORDER BY o.began_at DESC, runs.operation DESC, position LIMIT :limit OFFSET :offset"
            ))?;
            let rows: Vec<Run> = page.query_map(paged.as_slice(), run_of)?.collect::<Result<_, _>>()?;
            let total: i64 =
                db.query_row(&format!("SELECT count(*) FROM ({RUNS} {FILTER})"), conditions, |row| {
                    row.get(0)
                })?;
            Ok(HistoryPage { count: rows.len() as u64, total: total.unsigned_abs(), rows })
        })
    }

    pub fn run_detail(&self, run_id: &str) -> Result<Option<RunDetail>, Problem> {
        self.read(|db| {
            let run = db.query_row(&format!("{RUNS} WHERE runs.id = ?1"), [run_id], run_of).optional()?;
            run.map(|run| detail_of(db, run)).transpose()
        })
    }

    pub fn operation_runs(&self, operation_id: &str) -> Result<Vec<RunDetail>, Problem> {
        self.read(|db| {
            let mut query = db.prepare(&format!("{RUNS} WHERE o.id = ?1 ORDER BY position"))?;
            query.query_map([operation_id], run_of)?.map(|run| detail_of(db, run?)).collect()
        })
    }

    /// The entries that runs on this folder have switched or created, and that were not taken back.
    pub fn entries_of(&self, fqn: &str) -> Result<Vec<CatalogName>, Problem> {
        let sql = "SELECT DISTINCT task -> 'entry' AS entry FROM runs JOIN tasks ON tasks.run_id = runs.id
                   WHERE fqn = ?1 AND outcome IN ('converted', 'registered') AND backup IS NOT 'restored' AND entry NOT NULL";
        let texts: Vec<String> =
            self.read(|db| db.prepare(sql)?.query_map([fqn], |row| row.get(0))?.collect())?;
        Ok(texts.iter().filter_map(|text| serde_json::from_str(text).ok()).collect())
    }

    /// At most two, which is enough to tell one match from several.
    pub fn operation_ids_starting(&self, prefix: &str) -> Result<Vec<String>, Problem> {
        self.read(|db| {
            let mut query =
                db.prepare("SELECT id FROM operations WHERE substr(id, 1, length(?1)) = ?1 LIMIT 2")?;
            query.query_map([prefix], |row| row.get(0))?.collect()
        })
    }

    pub fn unfinished_operation_ids(&self) -> Result<Vec<String>, Problem> {
        self.read(|db| {
            let mut query = db.prepare("SELECT id FROM operations WHERE seq IN (SELECT operation FROM runs WHERE outcome IN (?1, ?2))")?;
            query.query_map([Stored(Outcome::Waiting), Stored(Outcome::Running)], |row| row.get(0))?.collect()
        })
    }
}

pub(super) fn run_of(row: &Row) -> rusqlite::Result<Run> {
    let (kind, outcome, backup): (OperationKind, Outcome, Option<Backup>) =
        (stored(row, "kind")?, stored(row, "outcome")?, stored(row, "backup")?);
    let (problem, failed_step): (Option<Problem>, Option<String>) =
        (stored(row, "problem")?, row.get("failed_step")?);
    let error = match (&failed_step, &problem) {
        (Some(label), Some(problem)) => Some(format!("Step \"{label}\" failed: {problem}")),
        (None, Some(problem)) => Some(problem.to_string()),
        (_, None) => {
            (outcome == Outcome::Interrupted).then(|| "The run was interrupted. Resume or undo it.".into())
        }
    };
    let (is_interrupted, has_backup) = (outcome == Outcome::Interrupted, backup == Some(Backup::Kept));
    let (unapplied, is_newest): (Vec<String>, bool) =
        (stored(row, "unapplied")?, !row.get::<_, bool>("is_superseded")?);
    let (dry_run, sequel): (bool, Option<Outcome>) = (row.get("dry_run")?, stored(row, "sequel")?);
    let stands = (has_backup || backup == Some(Backup::Needless))
        && (is_newest || kind.is_of_catalogs())
        && sequel != Some(Outcome::Reverted);
    let (name, verification): (String, Option<lakeshift_core::Verification>) =
        (row.get("name")?, stored(row, "verification")?);
    let metadata = verification.as_ref().and_then(|verified| verified.metadata_location.as_deref());
    let metadata =
        metadata.filter(|_| outcome == Outcome::Converted && is_newest && backup != Some(Backup::Restored));
    Ok(Run {
        register_with: metadata
            .map(|location| lakeshift_core::iceberg_registrations(&name, location))
            .unwrap_or_default(),
        run_id: row.get("id")?,
        operation_id: row.get("operation_id")?,
        kind,
        fqn: row.get("fqn")?,
        name,
        workspace: row.get("workspace")?,
        source_format: stored(row, "source_format")?,
        destination_format: stored(row, "destination_format")?,
        strategy_used: stored(row, "strategy")?,
        status: outcome.status(),
        outcome,
        dry_run,
        started_at: row.get("started_at")?,
        duration_ms: row.get::<_, i64>("duration_ms")?.unsigned_abs(),
        error,
        problem,
        failed_step,
        verification,
        backup,
        can_undo: stands || (is_interrupted && kind.is_undoable()),
        can_resume: is_interrupted,
        can_clean_up: has_backup,
        can_retry: ((has_backup && is_newest) || (outcome == Outcome::Upgraded && sequel.is_none()))
            && !unapplied.is_empty(),
        unapplied,
        is_audit_queued: row.get::<_, Option<String>>("queued_for")?.is_some(),
        is_pulled: row.get("is_pulled")?,
        is_refresh: row.get("is_refresh")?,
        run_by: row.get("run_by")?,
        approved_by: row.get("approved_by")?,
        note: row.get("note")?,
        plan_digest: row.get("plan_digest")?,
    })
}

fn detail_of(db: &Transaction, run: Run) -> rusqlite::Result<RunDetail> {
    let task: Task = db
        .prepare_cached("SELECT task FROM tasks WHERE run_id = ?1")?
        .query_row([&run.run_id], |row| stored(row, "task"))?;
    let not_run = |step: &lakeshift_core::Step| StepRecord {
        label: step.label.clone(),
        sql: step.sql.clone(),
        state: StepState::NotRun,
        duration_ms: None,
    };
    let mut steps: Vec<StepRecord> = task.steps.iter().map(not_run).collect();
    let mut query = db.prepare_cached("SELECT position, state, duration_ms FROM steps WHERE run_id = ?1")?;
    let mut rows = query.query([&run.run_id])?;
    while let Some(row) = rows.next()? {
        if let Some(step) = steps.get_mut(row.get::<_, u32>("position")? as usize) {
            step.state = stored(row, "state")?;
            step.duration_ms = row.get::<_, Option<i64>>("duration_ms")?.map(i64::unsigned_abs);
        }
    }
    Ok(RunDetail { run, task, steps })
}
