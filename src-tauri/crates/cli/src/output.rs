//! Results go to standard output, and everything else to standard error.

use std::io::{self, BufRead, IsTerminal, Write};

use comfy_table::{Cell, CellAlignment, Color, Table, presets};
use lakeshift_core::Problem;
use lakeshift_core::text::printable;
use serde::Serialize;
use serde_json::json;

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

// A closed pipe, as under `| head`, is not worth an error, let alone a panic.
impl Output {
    /// The command's one result, as JSON or for people.
    pub fn result(self, document: &impl Serialize, text: impl FnOnce() -> String) {
        let text = if self.json { format!("{:#}", json!(document)) } else { text() };
        drop(writeln!(io::stdout().lock(), "{}", text.trim_end()));
    }

    /// A file's text: as it is for a pipe, and unable to steer a terminal.
    pub fn for_terminal(self, text: &str) -> String {
        if io::stdout().is_terminal() {
            text.lines().map(|line| printable(line) + "\n").collect()
        } else {
            text.into()
        }
    }

    /// Text that leads up to the result.
    pub fn aside(self, text: &str) {
        drop(if self.json {
            writeln!(io::stderr().lock(), "{text}")
        } else {
            writeln!(io::stdout().lock(), "{text}")
        });
    }

    /// Something to know that is not part of the result.
    pub fn remark(self, text: &str) {
        drop(writeln!(io::stderr().lock(), "{}", printable(text)));
    }

    pub fn problem(self, problem: &Problem) {
        drop(writeln!(
            io::stderr().lock(),
            "error: {}\n{}",
            printable(&problem.message),
            printable(&problem.next_step)
        ));
        if self.json {
            self.result(&json!({ "error": problem }), String::new);
        }
    }
}

pub fn can_ask() -> bool {
    io::stdin().is_terminal()
}

/// The trimmed answer; empty if input has ended.
pub fn ask(prompt: &str) -> String {
    drop(write!(io::stderr().lock(), "{} ", printable(prompt)));
    let mut answer = String::new();
    drop(io::stdin().lock().read_line(&mut answer));
    answer.trim().to_owned()
}

/// A table without borders. Headings that start with `>` mark right-aligned columns.
pub fn table(headings: &[&str], rows: impl Iterator<Item = Vec<Cell>>) -> String {
    let mut table = Table::new();
    table
        .load_preset(presets::NOTHING)
        .set_header(headings.iter().map(|heading| heading.trim_start_matches('>')))
        .add_rows(rows);
    if std::env::var_os("NO_COLOR").is_some() {
        table.force_no_tty();
    }
    for (column, heading) in table.column_iter_mut().zip(headings) {
        column.set_padding((0, 2));
        if heading.starts_with('>') {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

pub fn cell(text: impl ToString) -> Cell {
    Cell::new(printable(&text.to_string()))
}

pub fn optional_cell(text: Option<impl ToString>) -> Cell {
    text.map_or_else(|| Cell::new("-").fg(Color::DarkGrey), cell)
}

/// An enum's name in JSON, as words.
pub fn words(value: impl Serialize) -> String {
    json!(value).as_str().unwrap_or_default().replace('_', " ")
}
