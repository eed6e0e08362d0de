//! Reads a mapping file as people save it.

use std::sync::Arc;

use foldhash::HashMap;

use super::columns::Column;
use super::values::YES;
use super::{Layout, LineProblem, MappingFile, Rule};
use crate::Problem;
use crate::inventory::Source;
use crate::sheet::{self, Doubt, Row};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// How far down a header is looked for, below titles and notes.
const HEADER_LINES: usize = 100;
/// Every row keeps a copy of the headings that Lakeshift does not know.
const MAX_HEADING_BYTES: usize = 255;
const NO_HEADER: &str = "No header was found. It is `workspace_name, catalog_name, src_schema, dst_schema, \
    src_table, dst_table`, or `Source Database, Target Catalog, Target Database`.";
const COMMENTED_OUT: &str = "The row starts with #, which does not leave it out. Delete the row, or the #.";

/// Why a file cannot be read. Line 0 stands for the whole file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rejection(pub Vec<LineProblem>);

impl From<Problem> for Rejection {
    fn from(problem: Problem) -> Self {
        at(0, problem.to_string()).into()
    }
}

impl From<LineProblem> for Rejection {
    fn from(problem: LineProblem) -> Self {
        Self(vec![problem])
    }
}

impl MappingFile {
    pub fn read(bytes: &[u8]) -> Result<Self, Rejection> {
        let text = sheet::text_of(bytes)?;
        let mut rows = text.as_deref().map_or_else(|| from_workbook(bytes), from_text)?;
        rows.retain(|row| !is_decoration(row));
        let Some((header, rows)) = rows.split_first() else { return Err(at(0, NO_HEADER.into()).into()) };
        let (layout, columns) = columns(header, rows)?;
        let extra_columns = columns.iter().flatten().filter_map(|column| match column {
            Column::Extra(name) => Some(name.clone()),
            _ => None,
        });
        let mut file = Self { layout, extra_columns: extra_columns.collect(), rows: Vec::new() };
        let (mut problems, mut seen) = (Vec::new(), HashMap::<Source, Arc<Rule>>::default());
        // Joined files repeat their header.
        let rows = || rows.iter().filter(|row| row.cells != header.cells);
        let is_marked = |row: &Row| {
            row.cells.first().is_some_and(|cell| cell.starts_with('#') && !cell.ends_with(['!', '?']))
        };
        // A column of one's own may hold `#12`, and a workspace of that name is in every row.
        let marks_comments =
            !matches!(columns.first(), Some(Some(Column::Extra(_)))) && !rows().all(is_marked);
        for row in rows() {
            if marks_comments && is_marked(row) {
                problems.push(at(row.line, COMMENTED_OUT.into()));
                continue;
            }
            // A workbook leaves out the empty cells at a row's end.
            match read_row(row, layout, &columns, text.is_some()) {
                Err(message) => problems.push(at(row.line, message)),
                Ok((source, rule)) => match seen.get(&source) {
                    Some(first) if first.says_the_same(&rule) => {}
                    Some(first) => {
                        let line = first.position.unwrap_or_default();
                        problems.push(at(
                            row.line,
                            format!("{source} is mapped differently on line {line}. Keep one row."),
                        ));
                    }
                    None => {
                        let rule = Arc::new(rule);
                        seen.insert(source.clone(), rule.clone());
                        file.rows.push((source, rule));
                    }
                },
            }
        }
        if problems.is_empty() { Ok(file) } else { Err(Rejection(problems)) }
    }
}

/// A comment on a line of its own, or the rules and fences around a pasted table.
fn is_decoration(row: &Row) -> bool {
    let is_comment = matches!(&row.cells[..], [only] if only.starts_with("# ") || only.starts_with("```"));
    let is_rule = |cell: &String| cell.bytes().all(|byte| b"-+=:".contains(&byte));
    is_comment || (row.cells.iter().all(is_rule) && row.cells.iter().any(|cell| cell.contains("--")))
}

/// The first candidate with three names, as both layouts have. A note above it may have two.
fn header<T>(candidates: impl Iterator<Item = (T, usize)>) -> Option<T> {
    let likely = candidates.filter(|(_, names)| *names >= 2);
    likely.min_by_key(|(_, names)| *names < 3).map(|(candidate, _)| candidate)
}

fn name_count(cells: &[String]) -> usize {
    cells.iter().filter(|cell| Column::from_heading(cell).is_name()).count()
}

/// The header and the rows below it, here and next.
fn from_text(text: &str) -> Result<Vec<Row>, Rejection> {
    let (mut start, mut candidates) = (0, Vec::new());
    for (number, line) in (1..).zip(text.split_inclusive('\n')).take(HEADER_LINES) {
        let names = |separator| name_count(&sheet::cells_of(line, separator));
        candidates.extend(SEPARATORS.map(|separator| ((start, separator, number), names(separator))));
        start += line.len();
    }
    match header(candidates.into_iter()) {
        Some((start, separator, number)) => Ok(sheet::delimited(&text[start..], separator, number)?),
        None => {
            Err(at(1, if text.trim().is_empty() { "The file is empty." } else { NO_HEADER }.into()).into())
        }
    }
}

fn from_workbook(bytes: &[u8]) -> Result<Vec<Row>, Rejection> {
    let below_header = |(name, mut rows): (String, Vec<Row>)| {
        let header = header(rows.iter().take(HEADER_LINES).map(|row| name_count(&row.cells)).enumerate())?;
        Some((name, rows.split_off(header)))
    };
    let (names, mut sheets): (Vec<_>, Vec<_>) =
        sheet::workbook(bytes)?.into_iter().filter_map(below_header).unzip();
    if names.len() > 1 {
        let message = format!("Several sheets hold a mapping: {}. Save one by itself.", names.join(", "));
        return Err(at(0, message).into());
    }
    Ok(sheets.pop().unwrap_or_default())
}

/// A column with no heading is `None`, unless it holds something.
fn columns(header: &Row, rows: &[Row]) -> Result<(Layout, Vec<Option<Column>>), LineProblem> {
    if let Some(index) = header.cells.iter().position(|heading| heading.len() > MAX_HEADING_BYTES) {
        let message =
            format!("The heading of column {} is longer than {MAX_HEADING_BYTES} bytes.", index + 1);
        return Err(at(header.line, message));
    }
    let column = |(index, heading): (usize, &String)| match heading.as_str() {
        "" => {
            let is_used = rows.iter().any(|row| row.cells.get(index).is_some_and(|cell| !cell.is_empty()));
            is_used.then(|| Column::Extra(format!("column_{}", index + 1)))
        }
        heading => Some(Column::from_heading(heading)),
    };
    let mut columns: Vec<_> = header.cells.iter().enumerate().map(column).collect();
    let has = |column: &Column| columns.iter().flatten().any(|other| other == column);
    let layout =
        if has(&Column::SourceTable) || has(&Column::Table) { Layout::Tables } else { Layout::Schemas };
    if let Some(missing) =
        Column::required(layout).iter().find(|column| **column != Column::Workspace && !has(column))
    {
        return Err(at(header.line, format!("The header has no column `{}`.", missing.heading(layout))));
    }
    for (index, column) in columns.iter().enumerate().filter(|(_, column)| column.is_some()) {
        if let Some(first) = columns[..index].iter().position(|other| other == column) {
            let (first, second) = (&header.cells[first], &header.cells[index]);
            return Err(at(
                header.line,
                format!("The columns `{first}` and `{second}` mean the same. Rename one."),
            ));
        }
    }
    for (column, heading) in columns.iter_mut().zip(&header.cells) {
        if layout == Layout::Schemas && *column == Some(Column::Workspace) {
            *column = Some(Column::Extra(heading.clone()));
        }
    }
    Ok((layout, columns))
}

fn read_row(
    row: &Row,
    layout: Layout,
    columns: &[Option<Column>],
    can_be_short: bool,
) -> Result<(Source, Rule), String> {
    let needed =
        columns.iter().rposition(|column| column.as_ref().is_some_and(Column::is_name)).unwrap_or_default();
    let has_more = row.cells.iter().skip(columns.len()).any(|cell| !cell.is_empty());
    if has_more || (can_be_short && row.cells.len() <= needed) {
        let cells = crate::text::count(row.cells.len() as u64, "cell");
        return Err(format!("The row has {cells}, and the header has {}.", columns.len()));
    }
    let (mut source, mut rule) = (Source::default(), Rule { position: Some(row.line), ..Rule::default() });
    for (index, (column, cell)) in columns.iter().zip(&row.cells).enumerate() {
        let Some(column) = column else { continue };
        let doubt = row.doubts.iter().find(|(at, _)| *at == index);
        if let Some(cause) = doubt.and_then(|(_, doubt)| objection(*doubt, column, cell)) {
            return Err(format!("`{}` holds {cause}", column.heading(layout)));
        }
        let text = column.tidy(cell);
        match column {
            Column::SourceSchema => source.schema = text.trim_start_matches("hive_metastore.").into(),
            Column::SourceTable => source.name = text,
            _ => column.set(&mut rule, text),
        }
    }
    let names = [(Column::SourceSchema, &source.schema), (Column::SourceTable, &source.name)];
    for (column, name) in names.iter().take(if layout == Layout::Tables { 2 } else { 1 }) {
        if let Some(flaw) = super::values::name_flaw(name) {
            return Err(format!("`{}` {flaw}.", column.heading(layout)));
        }
    }
    if rule.catalog.is_empty() && rule.skip != YES {
        return Err(format!(
            "`{}` is empty. Name a catalog, or skip the row.",
            Column::Catalog.heading(layout)
        ));
    }
    for (target, name) in [(&mut rule.schema, &source.schema), (&mut rule.table, &source.name)] {
        if target.is_empty() {
            target.clone_from(name);
        }
    }
    Ok((source, rule))
}

fn objection(doubt: Doubt, column: &Column, cell: &str) -> Option<String> {
    match doubt {
        Doubt::Date if column.is_name() => {
            Some(format!("the date {cell}. Format the column as text, and type the name again."))
        }
        Doubt::Zero if column.is_name() => Some("a formula that gives 0. Type the name instead.".into()),
        Doubt::Uncalculated if !matches!(column, Column::Extra(_)) => {
            Some("a formula without its result. Open the file in a spreadsheet, and save it again.".into())
        }
        _ => None,
    }
}

fn at(line: u64, message: String) -> LineProblem {
    LineProblem { line, message }
}
