//! The saved plan: one JSON file holding a readable report, the plan, and the digest of both.
//!
//! The digest covers values, not spelling, so a file that passed through an editor, a formatter or
//! another operating system still opens. It detects change; it is not a signature.

use std::thread;

use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{Diagnose, ErrorCode, Plan, concurrently, report, text};

pub const FORMAT: &str = "lakeshift-plan";
const VERSION: u64 = 1;
pub const MAX_BYTES: u64 = 512_000_000;
const TASKS_PER_BATCH: usize = 4000;

#[derive(Debug, Clone)]
pub struct PlanFile {
    plan: Plan,
    digest: String,
    /// The report and the plan of a file, kept as they were read: a later release may spell the same plan with more fields.
    as_read: Option<[Value; 2]>,
}

impl PartialEq for PlanFile {
    fn eq(&self, other: &Self) -> bool {
        (&self.digest, &self.plan) == (&other.digest, &other.plan)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum PlanFileError {
    #[error("it is larger than {}", text::bytes(MAX_BYTES))]
    TooLarge,
    #[error("it is not a Lakeshift plan ({0})")]
    NotAPlan(String),
    #[error("it was saved by a newer Lakeshift, in plan format {0}")]
    Newer(u64),
    #[error("it was edited after it was saved: its contents do not match its digest")]
    Edited,
}

impl Diagnose for PlanFileError {
    fn code(&self) -> ErrorCode {
        ErrorCode::InvalidInput
    }

    fn next_step(&self) -> String {
        match self {
            Self::TooLarge => "Save several smaller plans.",
            Self::NotAPlan(_) => "Choose a file that was written with --save-plan or Save plan.",
            Self::Newer(_) => "Update Lakeshift.",
            Self::Edited => "Save the plan again, and have the new file approved.",
        }
        .into()
    }
}

impl PlanFile {
    pub fn new(plan: Plan) -> Self {
        Self { digest: digest_in_parts(&plan), plan, as_read: None }
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn digest(&self) -> &str {
        &self.digest
    }

    pub fn to_text(&self) -> String {
        let [report, plan] =
            self.as_read.clone().unwrap_or_else(|| [json!(report::lines(&self.plan)), json!(self.plan)]);
        let mut file = json!({ "format": FORMAT, "version": VERSION, "digest": self.digest });
        (file["report"], file["plan"]) = (report, plan);
        format!("{file:#}\n")
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, PlanFileError> {
        if bytes.len() as u64 > MAX_BYTES {
            return Err(PlanFileError::TooLarge);
        }
        let not_a_plan = |error: serde_json::Error| PlanFileError::NotAPlan(error.to_string());
        let mut file: Value = serde_json::from_str(&text::decode(bytes)).map_err(not_a_plan)?;
        if file["format"] != FORMAT {
            return Err(PlanFileError::NotAPlan(format!("its \"format\" is not \"{FORMAT}\"")));
        }
        match file["version"].as_u64() {
            Some(1..=VERSION) => {}
            Some(version) if version > VERSION => return Err(PlanFileError::Newer(version)),
            _ => return Err(PlanFileError::NotAPlan("it has no valid \"version\"".into())),
        }
        let (plan_json, report_json) = (file["plan"].take(), file["report"].take());
        let digest = digest(&plan_json, &report_json);
        if !file["digest"].as_str().is_some_and(|stated| stated.eq_ignore_ascii_case(&digest)) {
            return Err(PlanFileError::Edited);
        }
        let plan = Plan::deserialize(&plan_json).map_err(not_a_plan)?;
        Ok(Self { plan, digest, as_read: Some([report_json, plan_json]) })
    }
}

fn digest(plan: &Value, report: &Value) -> String {
    let mut covered = json!([plan, report]);
    covered.sort_all_objects();
    hex::encode(Sha256::digest(covered.to_string()))
}

/// The same as [`digest`], without ever holding the whole plan as a tree.
fn digest_in_parts(plan: &Plan) -> String {
    let sorted = |mut value: Value| {
        value.sort_all_objects();
        value.to_string()
    };
    let Plan { kind, created_at, created_by, tasks, remarks } = plan;
    let empty = Plan {
        kind: *kind,
        created_at: *created_at,
        created_by: created_by.clone(),
        tasks: Vec::new(),
        remarks: remarks.clone(),
    };
    // `tasks` is the last of its keys in order.
    let mut hasher = Sha256::new_with_prefix(format!("[{}", sorted(json!(empty)).trim_end_matches("]}")));
    let width = thread::available_parallelism().map_or(1, usize::from);
    let lines = thread::scope(|scope| {
        let reporter = scope.spawn(|| serde_json::to_string(&report::lines(plan)).unwrap_or_default());
        for (number, batch) in tasks.chunks(TASKS_PER_BATCH).enumerate() {
            let texts = concurrently(width, batch, |task| Ok(sorted(json!(task)))).unwrap_or_default();
            hasher.update(if number == 0 { "" } else { "," });
            hasher.update(texts.join(","));
        }
        reporter.join().unwrap_or_default()
    });
    hex::encode(hasher.chain_update("]},").chain_update(lines).chain_update("]").finalize())
}
