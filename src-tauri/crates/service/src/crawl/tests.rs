use std::collections::BTreeSet;

use lakeshift_core::inventory::{
    Batch, ExternalLocation, Grant, HiveObject, Metastore, Mount, ObjectKind, Relations, Targets,
    WideSecurable,
};
use lakeshift_core::{ErrorCode, Problem};

use super::{Crawler, Stop, listing};
use crate::Service;
use crate::store::CrawlRecord;

/// Each schema lists 500,001 names. Reading anything else fails the test.
struct Vast;

macro_rules! never_called {
    ($($name:ident($($argument:ty),*) -> $answer:ty;)*) => {
        $(fn $name(&self, $(_: $argument),*) -> $answer { unreachable!() })*
    };
}

impl Metastore for Vast {
    fn schema(&self, name: &str) -> Result<HiveObject, Problem> {
        Ok(HiveObject::new(ObjectKind::Schema, name, ""))
    }

    fn functions(&self, _: &str) -> Result<Vec<HiveObject>, Problem> {
        Ok(Vec::new())
    }

    fn relations(&self, schema: &str, _: &BTreeSet<String>) -> Result<Relations, Problem> {
        let names = (0..500_001).map(|number| format!("t{number}")).collect();
        Ok(Relations::Batches(vec![Batch { schema: schema.into(), names, neighbours: [None, None] }]))
    }

    never_called! {
        is_local() -> bool;
        statements() -> u64;
        schema_names() -> Result<Vec<String>, Problem>;
        batch(&Batch) -> Result<Vec<HiveObject>, Problem>;
        inspect(&mut HiveObject, bool) -> Result<(), Problem>;
        grants(&HiveObject) -> Result<Vec<Grant>, Problem>;
        wide_grants(WideSecurable) -> Result<Vec<Grant>, Problem>;
        workspace_id() -> Option<String>;
        mounts() -> Result<Option<Vec<Mount>>, Problem>;
        rejected_clusters() -> Result<Vec<HiveObject>, Problem>;
        external_locations() -> Result<Vec<ExternalLocation>, Problem>;
        targets() -> Result<Targets, Problem>;
        skip_marker_sql(&HiveObject, bool) -> Option<String>;
        mapping_path() -> String;
        read_mapping() -> Result<Option<Vec<u8>>, Problem>;
        write_mapping(&[u8]) -> Result<(), Problem>;
        set_skip_marker(&mut HiveObject, bool) -> Result<(), Problem>;
    }
}

#[test]
fn too_many_objects_are_refused_before_a_definition_is_read() {
    let home = tempfile::tempdir().unwrap();
    let service = Service::open(home.path(), Default::default()).unwrap();
    let stop = Stop::under_key(&service, "crawl", None);
    let crawler = Crawler { store: &service.store, estate: 1, metastore: &Vast, stop: &stop, report: &drop };

    let problem = listing::read(&crawler, &CrawlRecord::default(), &["a".into(), "b".into()]).unwrap_err();

    assert_eq!(problem.code, ErrorCode::Unsupported);
    assert!(problem.message.contains("more than 1,000,000 tables"), "{problem}");
}
