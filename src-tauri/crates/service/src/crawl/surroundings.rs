//! Mounts, clusters, wide grants and Unity Catalog. What cannot be read is a gap, and the crawl goes on.

use chrono::Utc;
use lakeshift_core::Problem;
use lakeshift_core::inventory::{
    CrawlPhase, CrawlProgress, Gap, Inventory, Mount, ObjectKind, Surroundings, WideGrants, WideSecurable,
    if_denying, redact,
};

use super::Crawler;
use crate::store::CrawlRecord;

pub const GRANTS: &str = "Grants";
const STEPS: u64 = 5;

struct Reader<'a> {
    crawler: &'a Crawler<'a>,
    done: u64,
    gaps: Vec<Gap>,
}

impl Reader<'_> {
    fn step<T>(
        &mut self,
        subject: &str,
        read: impl FnOnce() -> Result<T, Problem>,
    ) -> Result<Option<T>, Problem> {
        self.crawler.go_on()?;
        (self.crawler.report)(CrawlProgress {
            phase: CrawlPhase::Surroundings,
            done: self.done,
            total: STEPS,
        });
        self.done += 1;
        let note = |problem: Problem| {
            let problem = Problem { message: redact::text(&problem.message), ..problem };
            self.gaps.push(Gap { subject: subject.into(), problem });
        };
        Ok(Problem::unless_fatal(read())?.map_err(note).ok())
    }
}

pub fn read(crawler: &Crawler, crawl: &CrawlRecord) -> Result<(), Problem> {
    let Crawler { store, estate, metastore, .. } = *crawler;
    let mut reader = Reader { crawler, done: 0, gaps: Vec::new() };
    let (mut wide_grants, earlier) = (Vec::new(), store.surroundings(estate)?);
    let denials = |on| if_denying(earlier.wide_grants.iter().find(|wide| wide.on == on)?.grants.clone());
    reader.step(GRANTS, || {
        let results = WideSecurable::ALL.map(|on| (on, metastore.wide_grants(on)));
        wide_grants.extend(results.iter().map(|(on, grants)| WideGrants {
            on: *on,
            grants: grants.clone().ok().or_else(|| denials(*on)),
        }));
        results.into_iter().try_for_each(|(_, grants)| grants.map(drop))
    })?;
    let mounts = reader.step("Mounts", || metastore.mounts())?.flatten();
    let external_locations = reader.step("External locations", || metastore.external_locations())?;
    let needs_no_locations = !metastore.needs_external_locations();
    let external_locations = external_locations.filter(|_| !needs_no_locations);
    let began = Utc::now();
    let targets = reader.step("Unity Catalog", || metastore.targets())?;
    if let Some(clusters) = reader.step("Clusters", || metastore.rejected_clusters())? {
        store.put_listed(estate, crawl, clusters, &[("", ObjectKind::Cluster)])?;
    }
    let surroundings = Surroundings {
        workspace_id: metastore.workspace_id(),
        is_local: metastore.is_local(),
        // The cluster that lists them is often stopped, and they seldom change.
        mounts: mounts.map(without_logins).or(earlier.mounts),
        external_locations,
        needs_no_locations,
        targets,
        wide_grants,
        gaps: reader.gaps,
    };
    let listed = Inventory::new(String::new(), Vec::new(), surroundings, Vec::new());
    store.put_listing(estate, &listed.surroundings, |record| {
        if record.at < began { record.settled(&listed) } else { Some(record) }
    })
}

fn without_logins(mounts: Vec<Mount>) -> Vec<Mount> {
    mounts.into_iter().map(|mount| Mount { source: redact::without_login(&mount.source), ..mount }).collect()
}
