//! In an object store a move is a copy and a delete, and a run can be killed between the two.
//!
//! The store is in memory, and is copied before each change. `tests/stores` has the real ones.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};

use futures::TryStreamExt;
use futures::executor::block_on;
use lakeshift_core::{ConvertRequest, ConvertTarget, HistoryFilter, Outcome, Run};
use lakeshift_embedded::{Bucket, Change, Embedded, StoreUrl};
use lakeshift_formats::{Folder, ReadOptions, Table};
use lakeshift_service::Service;
use object_store::memory::InMemory;
use object_store::path::Path as Key;
use object_store::{ObjectStore, ObjectStoreExt};
use walkdir::WalkDir;

use crate::support::{Lake, Route, Tree, apply, at_change, for_each_route, only, undo};

const URL: &str = "s3://lake/orders";

#[derive(Clone)]
struct Store(Arc<InMemory>);

impl Store {
    /// Holds a copy of the route's table. The lake is left with only the machine's home.
    fn starting(route: &Route) -> (Self, Lake) {
        let lake = route.lake();
        let store = Self(Arc::default());
        for file in WalkDir::new(&lake.table)
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .filter(|entry| entry.path().is_file())
        {
            let path = file.path().strip_prefix(&lake.root).unwrap().to_str().unwrap().replace('\\', "/");
            block_on(store.0.put(&Key::parse(path).unwrap(), std::fs::read(file.path()).unwrap().into()))
                .unwrap();
        }
        std::fs::remove_dir_all(&lake.table).unwrap();
        (store, lake)
    }

    fn service(
        &self,
        lake: &Lake,
        observe: impl FnMut(Change) -> io::Result<()> + Send + 'static,
    ) -> Service {
        let (observe, bucket) = (Mutex::new(observe), Bucket::over(self.0.clone()));
        let engine = Embedded::observed_by(Arc::new(move |change| observe.lock().unwrap()(change)));
        Service::open(&lake.root.join("home"), engine.reaching(Arc::new(move |_| Ok(bucket.clone()))))
            .unwrap()
    }

    fn contents(&self) -> BTreeMap<String, Vec<u8>> {
        block_on(async {
            let mut contents = BTreeMap::new();
            for object in self.0.list(None).try_collect::<Vec<_>>().await.unwrap() {
                let bytes = self.0.get(&object.location).await.unwrap().bytes().await.unwrap();
                contents.insert(object.location.to_string(), bytes.into());
            }
            contents
        })
    }

    /// As it is two minutes after a kill, when the lock has lapsed.
    fn left_by_a_kill(&self) -> Self {
        let copy = self.0.fork();
        block_on(copy.delete(&"orders/.lakeshift/lock".into())).unwrap();
        Self(Arc::new(copy))
    }

    #[track_caller]
    fn assert_holds(&self, expected: &BTreeMap<String, Vec<u8>>, moment: &str) {
        let found = self.contents();
        let differing: Vec<_> =
            found.keys().chain(expected.keys()).filter(|key| found.get(*key) != expected.get(*key)).collect();
        assert!(differing.is_empty(), "{moment}: these differ: {differing:?}");
    }

    #[track_caller]
    fn assert_converted(&self, route: &Route, moment: &str) {
        let folder = Folder::in_bucket(Bucket::over(self.0.clone()), StoreUrl::parse(URL).unwrap());
        assert_eq!(Table::open(folder.clone()).unwrap().format(), route.owner(), "{moment}");
        let snapshot = Table::open_as(folder, route.to).unwrap().snapshot(&ReadOptions::default()).unwrap();
        assert_eq!(snapshot.verification().rows, Lake::ROWS, "{moment}");
    }

    /// Lets `work` run to its end, and then hands `recover` each moment of it in turn.
    fn after_each_kill(
        &self,
        lake: &Lake,
        work: impl FnOnce(&Service),
        recover: impl Fn(&Self, &Service, &str),
    ) {
        let moments = Arc::new(Mutex::new(Vec::new()));
        let (store, root, seen) = (self.clone(), lake.root.clone(), moments.clone());
        work(&self.service(lake, move |change| {
            let moment = format!("killed before it could {} {}", change.action, change.path.display());
            let home = Tree::at_rest(&root, &["home/lakeshift.db-shm"]);
            seen.lock().unwrap().push((moment, store.left_by_a_kill(), home));
            Ok(())
        }));
        let moments = moments.lock().unwrap();
        assert!(moments.iter().any(|(moment, ..)| moment.contains("could copy")));
        for (moment, store, home) in moments.iter() {
            home.put_back(&lake.root);
            recover(store, &store.service(lake, |_| Ok(())), moment);
        }
    }
}

fn convert(service: &Service, route: &Route) -> Run {
    let target = ConvertTarget { table: URL.into(), to: route.to, options: route.options.clone() };
    only(apply(
        service,
        &service.plan_convert(&ConvertRequest { targets: vec![target], ..Default::default() }).unwrap(),
    ))
}

fn resume(service: &Service) -> Run {
    only(service.resume(None, &drop).unwrap())
}

for_each_route!(in_a_bucket: a_killed_conversion_is_resumed);
fn a_killed_conversion_is_resumed(route: &Route) {
    let (store, lake) = Store::starting(route);
    let before = store.contents();

    store.after_each_kill(
        &lake,
        |service| drop(convert(service, route)),
        |store, service, moment| {
            let run = resume(service);

            assert_eq!(run.outcome, Outcome::Converted, "{moment}: {:?}", run.error);
            store.assert_converted(route, moment);
            assert_eq!(undo(service, &run).error, None, "{moment}");
            store.assert_holds(&before, moment);
        },
    );
}

for_each_route!(in_a_bucket: a_killed_conversion_is_undone);
fn a_killed_conversion_is_undone(route: &Route) {
    let (store, lake) = Store::starting(route);
    let before = store.contents();

    store.after_each_kill(
        &lake,
        |service| drop(convert(service, route)),
        |store, service, moment| {
            let run = service.history(&HistoryFilter::default()).unwrap().rows.remove(0);

            assert_eq!(undo(service, &run).error, None, "{moment}");
            store.assert_holds(&before, moment);
        },
    );
}

for_each_route!(in_a_bucket: a_killed_undo_is_resumed);
fn a_killed_undo_is_resumed(route: &Route) {
    let (store, lake) = Store::starting(route);
    let before = store.contents();
    let run = convert(&store.service(&lake, |_| Ok(())), route);

    store.after_each_kill(
        &lake,
        |service| drop(undo(service, &run)),
        |store, service, moment| {
            assert_eq!(resume(service).error, None, "{moment}");
            store.assert_holds(&before, moment);
        },
    );
}

for_each_route!(in_a_bucket: a_failed_change_is_turned_back);
fn a_failed_change_is_turned_back(route: &Route) {
    let (start, lake) = Store::starting(route);
    let before = start.contents();

    lake.for_each_change(|number| {
        let (observe, was_reached) = at_change(number, |_| Err(io::Error::other("the network went away")));
        let store = start.left_by_a_kill();
        let run = convert(&store.service(&lake, observe), route);

        let context = format!("change {number}: {:?}", run.error);
        match run.outcome {
            // Only letting go of the lock failed.
            Outcome::Converted => store.assert_converted(route, &context),
            outcome => {
                assert_eq!(outcome, Outcome::Failed, "{context}");
                store.assert_holds(&before, &context);
            }
        }
        was_reached()
    });
}
