//! Generates the types that the UI imports, and fails when the committed file has drifted.

use std::collections::BTreeMap;
use std::path::Path;

use lakeshift_core::*;
use ts_rs::{Config, TS, TypeVisitor};

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() {
            return;
        }
        let name = T::ident(&self.config);
        let text = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        match self.by_name.insert(name.clone(), text.clone()) {
            Some(earlier) => assert_eq!(earlier, text, "two types are named {name}"),
            None => T::visit_dependencies(self),
        }
    }
}

#[test]
fn the_ui_has_the_current_types() {
    // Only counts and sizes are 64-bit numbers; ids are strings.
    let mut all = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    all.visit::<Check>();
    all.visit::<ConnectionDraft>();
    all.visit::<ConvertRequest>();
    all.visit::<HistorySync>();
    all.visit::<Profile>();
    all.visit::<SqlWarehouse>();
    all.visit::<ExportFormat>();
    all.visit::<HistoryFilter>();
    all.visit::<HistoryPage>();
    all.visit::<Operation>();
    all.visit::<RegisterRequest>();
    all.visit::<Review>();
    all.visit::<RunEvent>();
    all.visit::<RunRequest>();
    all.visit::<RunSelection>();
    all.visit::<TableListing>();
    all.visit::<UnderWay>();
    all.visit::<account::AccountDraft>();
    all.visit::<account::CrawlEstimate>();
    all.visit::<account::GroupReview>();
    all.visit::<account::ListedWorkspace>();
    all.visit::<account::ScopeCrawlEvent>();
    all.visit::<account::WorkspaceImport>();
    all.visit::<account::WorkspaceList>();
    all.visit::<account::WorkspaceSetup>();
    all.visit::<account::WorkspaceScope>();
    all.visit::<assessment::InventoryPage>();
    all.visit::<assessment::ObjectDetail>();
    all.visit::<assessment::SkipOutcome>();
    all.visit::<assessment::SkipRequest>();
    all.visit::<dashboard::ConversionRow>();
    all.visit::<dashboard::Dashboard>();
    all.visit::<dashboard::ReportFormat>();
    all.visit::<dashboard::RowPage>();
    all.visit::<inspect::AdviceRequest>();
    all.visit::<inspect::EngineChoice>();
    all.visit::<inspect::FormatAdvice>();
    all.visit::<inspect::HealthScan>();
    all.visit::<inspect::InspectRequest>();
    all.visit::<inspect::Inspection>();
    all.visit::<inspect::MaintenanceRequest>();
    all.visit::<inspect::RowSample>();
    all.visit::<inspect::ScanRequest>();
    all.visit::<inspect::Term>();
    all.visit::<inventory::CrawlProgress>();
    all.visit::<inventory::CrawlRequest>();
    all.visit::<mapping::EditOutcome>();
    all.visit::<mapping::ImportPreview>();
    all.visit::<mapping::MappingEdit>();
    all.visit::<mapping::MappingExport>();
    all.visit::<mapping::MappingProblem>();
    all.visit::<mapping::MappingQuery>();
    all.visit::<mapping::MappingRow>();
    all.visit::<mapping::MappingView>();
    all.visit::<mapping::UploadOutcome>();
    all.visit::<mapping::UploadRequest>();
    all.visit::<shared::ResolveOutcome>();
    all.visit::<shared::ResolveRequest>();
    all.visit::<shared::SharedPage>();
    all.visit::<storage::LocationReport>();
    all.visit::<upgrade::AccessList>();
    all.visit::<upgrade::MoveRequest>();
    all.visit::<upgrade::RevertRequest>();
    all.visit::<upgrade::SettingsEdit>();
    all.visit::<upgrade::UpgradeRequest>();
    all.visit::<upgrade::UpgradeReview>();
    all.visit::<upgrade::UpgradeSettings>();
    all.visit::<upgrade::UpgradeStatus>();
    all.visit::<upgrade::VerifyRequest>();
    let body = all.by_name.into_values().collect::<Vec<_>>().join("\n").replace(" \n", "\n");
    let generated = format!("// Generated from lakeshift-core. To refresh: {REFRESH}\n\n{body}");

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../ui/src/api/types.ts");
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    let committed = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(committed == generated, "ui/src/api/types.ts is out of date; run {REFRESH}");
}

const REFRESH: &str = "UPDATE_TYPES=1 cargo test -p lakeshift-core";
