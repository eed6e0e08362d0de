//! The one kind of view that can be read without running a query: some columns of one table.

use lakeshift_core::text::is_same_name;
use lakeshift_core::upgrade::{Column, Securable, Sum};
use lakeshift_core::{ErrorCode, FullName, Monitor, Problem};

use super::LocalCatalog;
use super::entries::Stored;

#[derive(Debug, PartialEq)]
pub struct Projection {
    pub columns: Vec<String>,
    pub table: FullName,
}

impl Projection {
    /// Only in the spelling ``SELECT `a`, `b` FROM `catalog`.`schema`.`table` ``.
    pub fn of(text: &str) -> Option<Self> {
        let (columns, rest) = quoted_names(text.trim().strip_prefix("SELECT ")?, ", ")?;
        let (parts, rest) = quoted_names(rest.strip_prefix(" FROM ")?, ".")?;
        let ([catalog, schema, name], "") = (&parts[..], rest) else { return None };
        Some(Self { columns, table: FullName::new(catalog, schema, name) })
    }

    /// Absent if the table lacks one.
    pub fn columns_in(&self, table: &Stored) -> Option<Vec<Column>> {
        let all = table.columns();
        let find = |name: &String| all.iter().find(|column| is_same_name(&column.name, name)).cloned();
        self.columns.iter().map(find).collect()
    }
}

impl LocalCatalog {
    pub(super) fn sum(&self, of: &Stored, columns: &[String], monitor: &dyn Monitor) -> Result<Sum, Problem> {
        let Some(projection) = of.object.view.as_ref().and_then(|view| Projection::of(&view.text)) else {
            return self.read_files(of, |files| files.sum(columns, monitor));
        };
        // A view may give the columns that it selects names of its own.
        let own = of.columns();
        let behind = |name: &String| {
            let position = match own.is_empty() {
                true => projection.columns.iter().position(|column| is_same_name(column, name)),
                false => own.iter().position(|column| is_same_name(&column.name, name)),
            };
            position.and_then(|position| projection.columns.get(position)).cloned().ok_or_else(|| {
                let message = format!("The view {} has no column `{name}`", of.name);
                Problem::new(ErrorCode::NotFound, message, "Crawl again, and plan again.")
            })
        };
        let columns = columns.iter().map(behind).collect::<Result<Vec<_>, _>>()?;
        let table = self.as_it_is(self.get(Securable::Table, &projection.table)?)?;
        if table.object.columns.is_some() && projection.columns_in(&table).is_none() {
            let message = format!("The view {} selects a column that {} lacks", of.name, table.name);
            return Err(Problem::new(ErrorCode::NotFound, message, "Define the view again."));
        }
        self.read_files(&table, |files| files.sum(&columns, monitor))
    }
}

/// The names in backticks with which the text starts, and what follows them.
fn quoted_names<'a>(mut text: &'a str, separator: &str) -> Option<(Vec<String>, &'a str)> {
    let mut names = Vec::new();
    loop {
        let mut pieces = Vec::new();
        // A doubled backtick ends one piece and starts the next.
        while let Some(opened) = text.strip_prefix('`') {
            let (piece, rest) = opened.split_once('`')?;
            pieces.push(piece);
            text = rest;
        }
        names.push(Some(pieces.join("`")).filter(|name| !name.is_empty())?);
        match text.strip_prefix(separator) {
            Some(rest) => text = rest,
            None => return Some((names, text)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_quoted_columns_of_one_table_are_a_projection() {
        let found = Projection::of("SELECT `a`, `b``, `` FROM c` FROM `main`.`s`.`t``1`").unwrap();
        assert_eq!(found.columns, ["a", "b`, ` FROM c"]);
        assert_eq!(found.table, FullName::new("main", "s", "t`1"));

        for text in [
            "SELECT `a` FROM `main`.`s`.`t` WHERE `a` > 1",
            "SELECT DISTINCT `a` FROM `main`.`s`.`t`",
            "SELECT `a` + `b` FROM `main`.`s`.`t`",
            "SELECT `a`, FROM `main`.`s`.`t`",
            "SELECT `a` FROM `main`.`s`.`t`, `main`.`s`.`u`",
            "SELECT `a` FROM `s`.`t`",
            "SELECT `a` FROM `main`.`s`.`t",
        ] {
            assert_eq!(Projection::of(text), None, "{text}");
        }
    }
}
