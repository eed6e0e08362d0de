//! `lakeshift locations`.

use lakeshift_core::Problem;
use lakeshift_core::storage::{LocationReport, MountUse, NeededLocation};
use lakeshift_core::text::{count, number};
use serde_json::json;

use super::args::LocationsArgs;
use super::{Context, lines};
use crate::output::{cell, table};

pub fn run(Context { service, connection, output }: &Context, args: LocationsArgs) -> Result<(), Problem> {
    if let Some(file) = &args.mounts {
        let mounts = service.import_mounts(*connection, file, args.forget_mounts)?;
        output.remark(&format!("Read {}.", count(mounts, "mount")));
    } else if args.forget_mounts {
        service.forget_imported_mounts(*connection)?;
    } else {
        // This fails if there has been no crawl.
        service.object_ids(*connection, &[])?;
    }
    let report = service.locations(*connection)?;
    let (mut document, mut written) = (json!(report), None);
    if let Some(file) = &args.terraform {
        service.export_terraform(*connection, file)?;
        document["terraform_file"] = json!(file.to_string_lossy());
        let missing = report.locations.iter().filter(|location| !location.exists).count();
        written = Some(format!("Wrote {} to {}.", count(missing as u64, "missing location"), file.display()));
    }
    output.result(&document, || text(&report) + &lines(written));
    Ok(())
}

fn text(report: &LocationReport) -> String {
    let location = |location: &NeededLocation| {
        let state = if location.exists {
            "exists"
        } else if report.existing_are_known {
            "missing"
        } else {
            "unknown"
        };
        vec![cell(&location.url), cell(state), cell(number(location.tables)), cell(&location.name)]
    };
    let mount = |used: &MountUse| {
        let origin = if used.is_imported { "list" } else { "crawl" };
        vec![cell(&used.mount.name), cell(&used.mount.source), cell(number(used.tables)), cell(origin)]
    };
    let mut text = match report.locations.is_empty() {
        true => "No table needs an external location.\n\n".into(),
        false => {
            table(&["EXTERNAL LOCATION", "STATE", ">TABLES", "NAME"], report.locations.iter().map(location))
                + "\n\n"
        }
    };
    if !report.mounts.is_empty() {
        text += &(table(&["MOUNT", "SOURCE", ">TABLES", "FROM"], report.mounts.iter().map(mount)) + "\n\n");
    }
    let unknown = report.unknown_mounts.iter().map(|mount| {
        format!(
            "The mount {} is unknown, and holds {}. Add it with --mounts FILE.",
            mount.name,
            count(mount.tables, "table")
        )
    });
    let databases = report.databases.iter().map(|database| {
        format!(
            "The database at {} needs a connection, not a location ({}).",
            database.name,
            count(database.tables, "table")
        )
    });
    text + &lines(unknown.chain(databases))
}
