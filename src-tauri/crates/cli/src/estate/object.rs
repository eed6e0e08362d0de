//! One object of the inventory, in full.

use lakeshift_core::assessment::{ObjectDetail, ObjectLink};
use lakeshift_core::inventory::{Grant, ObjectKind, Properties};

use super::inventory::size;
use super::lines;

pub fn text(
    ObjectDetail {
        row,
        object,
        class_explanation,
        route_explanation,
        inherited_grants,
        differences,
        reads,
        read_by,
    }: &ObjectDetail,
) -> String {
    let joined = |names: &[String]| (!names.is_empty()).then(|| names.join(", "));
    let function = object.function.as_ref();
    let is_said_below = !row.blockers.is_empty() || row.reason == *route_explanation;
    let facts = [
        ("Status", Some(format!("{}. {}", row.status_label, if is_said_below { "" } else { &row.reason }))),
        ("Class", Some(format!("{}. {class_explanation}", row.class_label))),
        ("Route", Some(format!("{}. {route_explanation}", row.route_label))),
        ("Target", row.target.clone()),
        (
            "Format",
            row.format
                .as_ref()
                .map(|format| format!("{format}, {}", if row.is_managed { "managed" } else { "external" })),
        ),
        ("SerDe", object.serde.as_ref().map(|serde| serde.library.clone())),
        ("Location", row.location.clone()),
        ("Resolves to", row.url.clone().filter(|url| Some(url) != row.location.as_ref())),
        (
            "Size",
            size(row)
                .map(|size| object.why_no_size.as_ref().map_or(size.clone(), |why| format!("{size}: {why}"))),
        ),
        ("Partitions", joined(&object.partitioned_by)),
        (
            "Buckets",
            object.bucketing.as_ref().map(|by| format!("{} by {}", by.buckets, by.columns.join(", "))),
        ),
        ("Owner", row.owner.clone()),
        ("Comment", object.comment.clone()),
        ("Binds in", object.view.as_ref().and_then(|view| view.binds_in.clone())),
        ("Input", function.and_then(|function| joined(&function.inputs))),
        ("Returns", function.and_then(|function| joined(&function.returns))),
        (
            "Error",
            object.error.as_ref().filter(|_| row.blockers.is_empty()).map(|problem| problem.message.clone()),
        ),
    ];
    let facts =
        facts.into_iter().filter_map(|(label, value)| Some(format!("  {label:<12}{}", value?.trim_end())));

    let pairs = |pairs: &Properties| pairs.iter().map(|(key, value)| format!("{key} = {value}")).collect();
    let grants = |grants: &Option<Vec<Grant>>| match grants {
        _ if row.kind == ObjectKind::Cluster => Vec::new(),
        None => vec!["unknown".into()],
        Some(grants) if grants.is_empty() => vec!["none".into()],
        Some(grants) => grants.iter().map(Grant::to_string).collect(),
    };
    let columns = match &object.columns {
        Some(columns) => {
            columns.iter().map(|column| format!("{} {}", column.name, column.data_type)).collect()
        }
        None => row.kind.is_relation().then(|| "unknown".into()).into_iter().collect(),
    };
    let sql =
        object.view.as_ref().map(|view| &view.text).or(function.and_then(|function| function.body.as_ref()));
    let changes = differences
        .iter()
        .map(|change| format!("{}: `{}` became `{}`", change.what, change.before, change.after));
    let links = |links: &[ObjectLink]| {
        let status = |link: &ObjectLink| link.status_label.as_deref().unwrap_or("missing").to_lowercase();
        links.iter().map(|link| format!("{} ({})", link.name, status(link))).collect()
    };
    let sections: [(String, Vec<String>); 10] = [
        (
            "Blockers".into(),
            row.blockers.iter().map(|blocker| format!("{} {}", blocker.message, blocker.remedy)).collect(),
        ),
        ("Warnings".into(), row.warnings.clone()),
        ("Since the last crawl".into(), changes.collect()),
        ("Columns".into(), columns),
        ("SQL".into(), sql.iter().flat_map(|sql| sql.lines()).map(Into::into).collect()),
        ("Uses".into(), links(reads)),
        ("Used by".into(), links(read_by)),
        ("Properties".into(), pairs(&object.properties)),
        ("Options".into(), pairs(&object.options)),
        ("Grants".into(), grants(&object.grants).into_iter().chain(object.why_no_grants.clone()).collect()),
    ];
    let inherited =
        inherited_grants.iter().map(|level| (format!("Grants on {}", level.from), grants(&level.grants)));
    let sections = sections.into_iter().chain(inherited).filter(|(_, items)| !items.is_empty());
    let sections = sections.flat_map(|(title, items)| {
        [String::new(), title].into_iter().chain(items.into_iter().map(|item| format!("  {item}")))
    });
    lines([format!("{} {}", row.kind.word(), row.name)].into_iter().chain(facts).chain(sections))
}
