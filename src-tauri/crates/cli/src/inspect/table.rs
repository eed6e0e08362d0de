//! One inspection as text.

use comfy_table::Cell;
use lakeshift_core::inspect::{
    FileLayout, InspectedColumn, Inspection, ListedFile, RowSample, TableState, TableVersion, TrackingLayer,
    WriteMode,
};
use lakeshift_core::text::{bytes, count, number, printable};

use super::args::InspectArgs;
use super::{Facts, health, with_terms};
use crate::output::{cell, optional_cell, table, words};

const BAR_WIDTH: u64 = 30;

/// `versions` is how many the timeline had before it was cut.
pub fn text(
    inspection: &Inspection,
    versions: usize,
    sample: Option<&RowSample>,
    args: &InspectArgs,
) -> String {
    let (state, layout) = (&inspection.state, inspection.state.layout.as_ref());
    let properties = state.properties.iter().map(|(key, value)| vec![cell(key), cell(shortened(value))]);
    let sections = [
        ("Schema", listing(&["COLUMN", "TYPE", "NULLABLE", "COMMENT"], columns(&state.columns, 0))),
        ("Properties", listing(&["KEY", "VALUE"], properties.collect())),
        ("Timeline", timeline(inspection, versions)),
        ("File sizes", layout.map(histogram).unwrap_or_default()),
        ("Partitions", layout.map(partitions).unwrap_or_default()),
        ("How it tracks its files", if args.files { tracking(&inspection.tracking) } else { String::new() }),
        ("Files", if args.files { files(state) } else { String::new() }),
        ("Rows", sample.map(rows).unwrap_or_default()),
        (
            if state.is_current { "Health" } else { "Health of the current version" },
            health::findings(inspection),
        ),
        ("Maintenance", if args.maintenance { maintenance(inspection) } else { String::new() }),
    ];
    let sections = sections.into_iter().filter(|(_, body)| !body.is_empty());
    let body: String = sections.map(|(title, body)| format!("\n{title}\n{}\n", body.trim_end())).collect();
    with_terms(format!("{}\n{}{body}", printable(&inspection.name), overview(inspection)))
}

fn overview(inspection: &Inspection) -> String {
    let (state, mut facts) = (&inspection.state, Facts::default());
    let mode = state
        .write_mode
        .map(|mode| if mode == WriteMode::CopyOnWrite { "copy-on-write" } else { "merge-on-read" });
    let format = format!("{}{}", inspection.format, if inspection.uniform { " with UniForm" } else { "" });
    facts.add("Format", &Vec::from_iter([Some(format.as_str()), mode].into_iter().flatten()).join(", "));
    inspection.location.iter().for_each(|location| facts.add("Location", &printable(location)));
    let age = if state.is_current { "current" } else { "earlier" };
    state
        .version
        .iter()
        .for_each(|id| facts.add("Version", &format!("{} {id} ({age})", inspection.version_word)));
    let figures = [
        Some(state.rows.map_or("rows not counted (--measure)".into(), |rows| count(rows, "row"))),
        state.files.map(|files| count(files, "data file")),
        state.bytes.map(bytes),
        state
            .change_files
            .filter(|files| *files > 0)
            .map(|files| format!("{} of deletes or changes", count(files, "file"))),
    ];
    facts.add("Data", &Vec::from_iter(figures.into_iter().flatten()).join(", "));
    let lists = [
        ("Partitions", state.partitioning.iter().map(ToString::to_string).collect()),
        ("Protocol", Vec::from_iter(state.protocol.clone())),
        ("Features", state.features.clone()),
    ];
    lists
        .iter()
        .filter(|(_, items)| !items.is_empty())
        .for_each(|(label, items)| facts.add(label, &printable(&items.join("; "))));
    state.notes.iter().for_each(|note| facts.add("Note", note));
    facts.0
}

/// Indented, and nothing at all without rows.
fn listing(headings: &[&str], rows: Vec<Vec<Cell>>) -> String {
    let text = if rows.is_empty() { String::new() } else { table(headings, rows.into_iter()) };
    text.lines().map(|line| format!("  {line}\n")).collect()
}

fn rest(total: u64, shown: usize) -> String {
    match total.saturating_sub(shown as u64) {
        0 => String::new(),
        more => format!("  and {} more (--limit)\n", number(more)),
    }
}

fn shortened(text: &str) -> String {
    text.char_indices().nth(80).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}

fn columns(own: &[InspectedColumn], depth: usize) -> Vec<Vec<Cell>> {
    let with_parts = |column: &InspectedColumn| {
        let (name, nullable) =
            (format!("{}{}", "  ".repeat(depth), column.name), if column.nullable { "yes" } else { "no" });
        let row = vec![
            cell(name),
            cell(&column.data_type),
            cell(nullable),
            cell(column.comment.as_deref().unwrap_or_default()),
        ];
        std::iter::once(row).chain(columns(&column.children, depth + 1))
    };
    own.iter().flat_map(with_parts).collect()
}

fn timeline(inspection: &Inspection, versions: usize) -> String {
    let row = |version: &TableVersion| {
        let figures = [
            version.files_added,
            version.files_removed,
            version.rows_added,
            version.rows_removed,
            version.files,
            version.rows,
        ];
        let lost = version
            .missing_files
            .filter(|files| *files > 0)
            .map(|files| format!("{} gone", count(files, "file")));
        let remarks =
            version.is_current.then(|| "current".into()).into_iter().chain(version.marks.clone()).chain(lost);
        let start = [
            cell(&version.id),
            optional_cell(version.at.map(|at| at.format("%Y-%m-%d %H:%M:%S"))),
            cell(&version.operation),
        ];
        let figures = figures.map(|figure| optional_cell(figure.map(number)));
        start.into_iter().chain(figures).chain([cell(remarks.collect::<Vec<_>>().join(", "))]).collect()
    };
    let id = inspection.version_word.to_uppercase();
    let headings =
        [&id, "TIME (UTC)", "OPERATION", ">+FILES", ">-FILES", ">+ROWS", ">-ROWS", ">FILES", ">ROWS", ""];
    let note = inspection.timeline_note.as_ref().map(|note| format!("  {note}\n")).unwrap_or_default();
    listing(&headings, inspection.timeline.iter().map(row).collect())
        + &rest(versions as u64, inspection.timeline.len())
        + &note
}

fn bar(value: u64, most: u64) -> Cell {
    cell("█".repeat((u128::from(value) * u128::from(BAR_WIDTH)).div_ceil(most.max(1).into()) as usize))
}

fn histogram(layout: &FileLayout) -> String {
    let most = layout.histogram.iter().map(|bucket| bucket.files).max().unwrap_or(0);
    let used = layout.histogram.iter().filter(|bucket| bucket.files > 0);
    let rows = used.map(|bucket| {
        vec![
            cell(&bucket.label),
            cell(number(bucket.files)),
            cell(bytes(bucket.bytes)),
            bar(bucket.files, most),
        ]
    });
    listing(&["SIZE", ">FILES", ">IN ALL", ""], rows.collect())
}

fn partitions(layout: &FileLayout) -> String {
    let most = layout.partitions.first().map_or(0, |largest| largest.bytes);
    let rows = layout.partitions.iter().map(|one| {
        vec![cell(&one.name), cell(number(one.files)), cell(bytes(one.bytes)), bar(one.bytes, most)]
    });
    listing(&["PARTITION", ">FILES", ">SIZE", ""], rows.collect())
        + &rest(layout.partition_count, layout.partitions.len())
}

fn tracking(layers: &[TrackingLayer]) -> String {
    let mut lines = Vec::new();
    for (depth, layer) in layers.iter().enumerate() {
        let indent = "  ".repeat(depth + 1);
        lines.push(format!("{indent}{}: {}", layer.title, layer.explanation));
        for node in &layer.nodes {
            let remark = if node.is_missing {
                ", missing"
            } else if node.is_used {
                ""
            } else {
                ", not read"
            };
            lines.push(printable(&format!("{indent}- {} ({}{remark})", node.label, node.detail)));
        }
        lines.extend((layer.more > 0).then(|| format!("{indent}- and {} more", number(layer.more))));
    }
    lines.join("\n")
}

fn files(state: &TableState) -> String {
    let row = |file: &ListedFile| {
        let remark = cell(if file.is_missing { "missing" } else { "" });
        vec![
            cell(&file.path),
            cell(words(file.role)),
            cell(bytes(file.bytes)),
            optional_cell(file.rows.map(number)),
            remark,
        ]
    };
    let total = state.files.unwrap_or(0) + state.change_files.unwrap_or(0);
    let listed =
        listing(&["PATH", "HOLDS", ">SIZE", ">ROWS", ""], state.listed_files.iter().map(row).collect());
    if listed.is_empty() { listed } else { listed + &rest(total, state.listed_files.len()) }
}

fn rows(sample: &RowSample) -> String {
    // The space keeps a name from being read as a mark of alignment.
    let heading =
        |name: &String| if name.starts_with('>') { format!(" {}", printable(name)) } else { printable(name) };
    let headings: Vec<String> = sample.columns.iter().map(heading).collect();
    let rows = sample
        .rows
        .iter()
        .map(|row| row.iter().map(|value| cell(value.as_deref().map_or("null".into(), shortened))).collect());
    let listed = listing(&Vec::from_iter(headings.iter().map(String::as_str)), rows.collect());
    if listed.is_empty() { "  None.".into() } else { listed }
}

fn maintenance(inspection: &Inspection) -> String {
    let mut facts = Facts::default();
    for option in &inspection.maintenance {
        facts.0 += &format!("  {}. {}\n", option.label, option.explanation);
        facts.add_statement("", &option.statement);
        option.cautions.iter().for_each(|caution| facts.add("Caution", caution));
    }
    facts.0
}
