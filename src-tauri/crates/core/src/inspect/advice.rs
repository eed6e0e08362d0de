//! Which format a table should have, given who uses it, and the cheapest way there.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::QueryEngine;
use crate::TableFormat::{self, Delta, Hudi, Iceberg, Parquet};
use crate::{ErrorCode, Problem, Strategy};

/// From this many engines that write, a table is better off with a catalog that all of them commit through.
const MANY_WRITERS: usize = 3;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct AdviceRequest {
    pub source: TableFormat,
    /// Whether it already has Iceberg metadata beside its Delta log.
    pub is_uniform: bool,
    /// Whether a SQL warehouse would convert it.
    pub is_on_databricks: bool,
    pub readers: Vec<QueryEngine>,
    pub writers: Vec<QueryEngine>,
    pub has_frequent_upserts: bool,
    /// Whether some job reads only what changed since its last run.
    pub has_incremental_consumers: bool,
    /// Whether some reader will not take UniForm for Iceberg.
    pub needs_physical_iceberg: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct FormatAdvice {
    /// Such as "Stay Delta, and add UniForm".
    pub headline: String,
    /// What to convert to, with the option `iceberg_physical`. Absent if the table is best left as it is.
    pub to: Option<TableFormat>,
    pub iceberg_physical: bool,
    /// The conversion needs the option `record_key`.
    pub needs_record_key: bool,
    /// The cheapest that there is; planning may still find files to rewrite.
    pub strategy: Option<Strategy>,
    /// What that costs. This and the rest are whole sentences.
    pub cost: Option<String>,
    pub reasons: Vec<String>,
    pub cautions: Vec<String>,
    /// Why not to convert in place yet, and what to do instead. `to` is then absent.
    pub not_in_place: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Choice {
    Plain(TableFormat),
    Uniform,
}

struct Users<'a> {
    request: &'a AdviceRequest,
    /// Without the tool that knows only Parquet, which no choice of format can suit.
    readers: BTreeSet<QueryEngine>,
    writers: BTreeSet<QueryEngine>,
}

pub fn advise(request: &AdviceRequest) -> Result<FormatAdvice, Problem> {
    if request.readers.is_empty() && request.writers.is_empty() {
        let next_step = "Name at least one engine that reads or writes the table.";
        return Err(Problem::new(ErrorCode::InvalidInput, "No engine was named", next_step));
    }
    let modern = |engines: &[QueryEngine]| {
        engines.iter().copied().filter(|engine| *engine != QueryEngine::Legacy).collect()
    };
    let users = Users { request, readers: modern(&request.readers), writers: modern(&request.writers) };
    let (choice, reasons) = users.choose();
    let has_legacy = |engines: &[QueryEngine]| engines.contains(&QueryEngine::Legacy);
    Ok(if has_legacy(&request.readers) || has_legacy(&request.writers) {
        with_legacy(&users, choice, has_legacy(&request.writers))
    } else {
        way_to(request, choice, reasons)
    })
}

impl Users<'_> {
    fn all(&self) -> impl Iterator<Item = QueryEngine> {
        self.readers.union(&self.writers).copied()
    }

    fn not_reading(&self, format: TableFormat) -> Vec<QueryEngine> {
        self.readers.iter().copied().filter(|engine| !engine.reads().contains(&format)).collect()
    }

    fn not_writing(&self, format: TableFormat) -> Vec<QueryEngine> {
        self.writers.iter().copied().filter(|engine| !engine.writes().contains(&format)).collect()
    }

    fn suits(&self, format: TableFormat) -> bool {
        self.not_reading(format).is_empty() && self.not_writing(format).is_empty()
    }

    fn choose(&self) -> (Choice, Vec<String>) {
        let request = self.request;
        let wants_hudi = request.has_frequent_upserts && request.has_incremental_consumers;
        let (choice, reason) = self.first_that_applies(wants_hudi);
        let mut reasons = vec![reason];
        if wants_hudi && choice != Choice::Plain(Hudi) {
            let lacking =
                BTreeSet::from_iter(self.not_reading(Hudi).into_iter().chain(self.not_writing(Hudi)));
            if !lacking.is_empty() {
                reasons.push(format!("Hudi would suit the upserts, but not {}.", names(lacking)));
            }
        }
        reasons.extend(request.has_frequent_upserts.then_some(choice).and_then(|choice| match choice {
            Choice::Plain(Delta) => Some("Deletion vectors keep the upserts cheap, and the change data feed serves incremental readers.".into()),
            Choice::Plain(Iceberg) => Some("Merge-on-read keeps the upserts cheap, if its delete files are compacted regularly.".into()),
            _ => None,
        }));
        (choice, reasons)
    }

    fn first_that_applies(&self, wants_hudi: bool) -> (Choice, String) {
        let (request, iceberg) = (self.request, Choice::Plain(Iceberg));
        let (other_writers, other_readers) = (self.not_writing(Delta), self.not_reading(Delta));
        let has_databricks = self.all().any(|engine| engine == QueryEngine::Databricks);
        if request.needs_physical_iceberg {
            (
                iceberg,
                "A reader insists on a physical Iceberg table, and every engine that you named can use one."
                    .into(),
            )
        } else if wants_hudi && self.suits(Hudi) && !request.is_on_databricks {
            (Choice::Plain(Hudi), "Hudi finds a row by its record key, which makes frequent upserts cheap, and its timeline gives incremental consumers just what changed.".into())
        } else if request.source == Hudi && self.suits(Hudi) && request.has_frequent_upserts {
            (
                Choice::Plain(Hudi),
                "Hudi suits frequent upserts, and every engine that you named can use it.".into(),
            )
        } else if !other_writers.is_empty() {
            (
                iceberg,
                format!(
                    "{} can write Iceberg and not Delta, and UniForm's Iceberg side is read-only.",
                    names(other_writers)
                ),
            )
        } else if self.writers.len() >= MANY_WRITERS {
            (
                iceberg,
                format!(
                    "{} all write it, and Iceberg's catalog puts the commits of many engines in order.",
                    names(self.writers.iter().copied())
                ),
            )
        } else if !other_readers.is_empty()
            && (request.source == Delta || (has_databricks && request.source != Iceberg))
        {
            (
                Choice::Uniform,
                format!(
                    "{} should read it as Iceberg. UniForm adds that without a copy, while its writers use Delta.",
                    names(other_readers)
                ),
            )
        } else if !other_readers.is_empty() {
            (
                iceberg,
                format!(
                    "{} should read it as Iceberg, which every other engine that you named can use too.",
                    names(other_readers)
                ),
            )
        } else if self.writers.contains(&QueryEngine::Databricks)
            || (has_databricks && request.source != Iceberg)
        {
            (Choice::Plain(Delta), "Delta is Databricks' own format, with all of its features, and every engine that you named can use it.".into())
        } else if request.source != Parquet && self.suits(request.source) {
            (
                Choice::Plain(request.source),
                format!(
                    "Every engine that you named can use {}, so a conversion would gain nothing.",
                    request.source
                ),
            )
        } else {
            (
                iceberg,
                "Every engine that you named can use Iceberg, and it leaves the widest choice of others."
                    .into(),
            )
        }
    }
}

fn way_to(request: &AdviceRequest, choice: Choice, reasons: Vec<String>) -> FormatAdvice {
    let source = request.source;
    let (to, headline) = match choice {
        Choice::Uniform if source != Delta => (Some(Delta), "Convert to Delta, then add UniForm".into()),
        Choice::Uniform if request.is_uniform => (None, "Keep Delta with UniForm".into()),
        Choice::Uniform => (Some(Iceberg), "Stay Delta, and add UniForm".into()),
        Choice::Plain(format) if format == source => (None, format!("Keep {format}")),
        Choice::Plain(Iceberg) if source == Delta => (Some(Iceberg), "Convert to physical Iceberg".into()),
        Choice::Plain(Parquet) => (Some(Parquet), "Convert to plain Parquet".into()),
        Choice::Plain(format) => (Some(format), format!("Convert to {format}")),
    };
    let strategy = to.map(|to| match (request.is_on_databricks, to) {
        (_, Iceberg) if choice == Choice::Uniform => Strategy::Uniform,
        (_, Hudi) => Strategy::Rewrite,
        (false, _) => Strategy::Metadata,
        _ if source == Hudi => Strategy::Metadata,
        (true, Delta) if source == Parquet => Strategy::ConvertToDelta,
        (true, Delta) => Strategy::CtasDelta,
        (true, Iceberg) => Strategy::CtasIceberg,
        (true, Parquet) => Strategy::CtasParquet,
    });
    let cautions = [
        (
            to.is_some() && source == Hudi && request.is_on_databricks,
            "A warehouse cannot read Hudi, so convert it by its path.".into(),
        ),
        (
            to.is_some() && strategy != Some(Strategy::Uniform),
            format!("Every job that uses it as {source} must switch at the same time."),
        ),
        (
            choice == Choice::Uniform && source != Delta,
            "That takes two conversions: to Delta now, and then to Iceberg without the physical option."
                .into(),
        ),
        (
            choice == Choice::Uniform && !request.is_on_databricks,
            "Iceberg readers see a commit only after a refresh.".into(),
        ),
        (
            choice == Choice::Uniform && request.is_on_databricks && request.has_frequent_upserts,
            "UniForm turns deletion vectors off, so each upsert rewrites whole files.".into(),
        ),
        (
            choice == Choice::Plain(Parquet),
            "Plain Parquet has no transactions, updates or time travel.".into(),
        ),
    ];
    FormatAdvice {
        headline,
        to,
        iceberg_physical: source == Delta && choice == Choice::Plain(Iceberg),
        needs_record_key: to == Some(Hudi),
        strategy,
        cost: strategy.map(|strategy| cost(strategy).into()),
        reasons,
        cautions: cautions.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text).collect(),
        not_in_place: None,
    }
}

fn with_legacy(users: &Users, later: Choice, writes: bool) -> FormatAdvice {
    let request = users.request;
    let reason = "A tool that knows only Parquet takes every file in the folder for the table.".to_owned();
    let needs_more =
        request.has_frequent_upserts || request.has_incremental_consumers || request.needs_physical_iceberg;
    let not_in_place = match (request.source, writes) {
        (Parquet, _) if users.all().next().is_none() && !needs_more => None,
        (Parquet, false) => Some(
            "An old reader remains. After the first update, delete or compaction it would also read the replaced files, and count rows twice with no error. Move it to the new format first, or convert a copy and keep this folder for it.",
        ),
        (Parquet, true) => Some(
            "An old writer remains. The converted table would not see its files until a refresh, and a cleanup would delete them. Move it to the new format first.",
        ),
        _ if needs_more => Some(
            "Plain Parquet cannot serve the table's other users. Keep the table, and give the old tool a Parquet export of its own.",
        ),
        _ => None,
    };
    let Some(not_in_place) = not_in_place else {
        return way_to(request, Choice::Plain(Parquet), vec![reason]);
    };
    let afterwards = match later {
        Choice::Uniform => "Delta with UniForm".into(),
        Choice::Plain(format) => format.to_string(),
    };
    FormatAdvice {
        headline: "Do not convert in place yet".into(),
        not_in_place: Some(not_in_place.into()),
        cautions: Vec::new(),
        ..way_to(
            request,
            Choice::Plain(request.source),
            vec![reason, format!("Without that tool, {afterwards} would suit it best.")],
        )
    }
}

fn cost(strategy: Strategy) -> &'static str {
    match strategy {
        Strategy::Uniform => "Only Iceberg metadata is added, and the table stays Delta.",
        Strategy::Metadata | Strategy::ConvertToDelta | Strategy::Append => {
            "New metadata is written over the same data files. The review names any that must be rewritten."
        }
        Strategy::Rewrite => {
            "Every file is written again, with its record key. Without a key the table takes only appends."
        }
        Strategy::CtasDelta | Strategy::CtasIceberg | Strategy::CtasParquet => {
            "The warehouse copies every row, which is its only way there."
        }
    }
}

fn names(engines: impl IntoIterator<Item = QueryEngine>) -> String {
    let labels = Vec::from_iter(engines.into_iter().map(QueryEngine::label));
    match labels.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => labels.concat(),
    }
}
