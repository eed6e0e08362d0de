//! One vocabulary for a table of any format: its versions, its files, its health, and the format that suits it.
//!
//! Engines gather the facts. Every judgement on them is made here.

mod advice;
mod evidence;
mod findings;
mod glossary;
mod health;
mod inspection;
mod layout;
mod maintenance;
mod query_engines;
mod retention;
mod scan;
mod statements;

pub use advice::{AdviceRequest, FormatAdvice, advise};
pub use evidence::{Amassed, Evidence, FileSet, Rival};
pub use findings::{Cure, Figure, HealthFinding, HealthKind, Severity};
pub use glossary::{Term, glossary, terms_in};
pub use health::assess;
pub use inspection::*;
pub use layout::{FileLayout, PartitionSize, SizeBucket, SizedFile};
pub use maintenance::{MaintenanceAction, MaintenanceFacts, MaintenanceOption, MaintenanceRequest};
pub use query_engines::{EngineChoice, QueryEngine, engine_choices};
pub use retention::{Retention, SAFE_RETENTION, duration_text};
pub use scan::{HealthCount, HealthScan, HealthTally, ScanRequest, TableHealth};
pub use statements::{SparkAddress, spark_maintenance};
