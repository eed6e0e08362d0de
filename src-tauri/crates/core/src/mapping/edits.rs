//! What each edit in the grid does to the draft.

use std::sync::Arc;

use foldhash::HashMap;

use super::columns::Column;
use super::{
    CellProblem, CellRange, EditOutcome, Editor, MappingDiff, MappingEdit, Patch, Placement, Replace,
    Resolver, Rule, Settings,
};
use crate::inventory::Source;
use crate::sheet::clipboard;
use crate::text::count;
use crate::{ErrorCode, Problem};

impl Editor {
    /// Gives the patch that leads back. Saving and importing need more than the draft, and are refused here.
    pub fn edit(&mut self, edit: &MappingEdit) -> Result<Patch, Problem> {
        let (label, patch) = match edit {
            MappingEdit::Set { range, text } => (
                if text.is_empty() { "Clear" } else { "Edit" },
                self.writing(*range, |_, _, _| Some(text.clone()))?,
            ),
            MappingEdit::Paste { range, text } => ("Paste", self.pasting(*range, text)?),
            MappingEdit::Fill { from, to } => ("Fill", self.filling(*from, *to)?),
            MappingEdit::Replace { replace } => ("Replace", self.replacing(replace)?),
            MappingEdit::Add { range } => {
                ("Add to the mapping", self.resolver().adding(self.within(*range).0))
            }
            MappingEdit::Remove { range } => {
                let rules = self.within(*range).0.iter().map(|source| (source.clone(), None)).collect();
                ("Remove rows", Patch { settings: None, rules })
            }
            MappingEdit::Defaults { defaults } => {
                let settings = Settings { defaults: defaults.checked()?, ..self.draft.settings.clone() };
                ("Change the defaults", Patch { settings: Some(settings), rules: Vec::new() })
            }
            MappingEdit::Undo => return Ok(self.undo()),
            MappingEdit::Redo => return Ok(self.redo()),
            MappingEdit::Discard => return Ok(self.discard()),
            MappingEdit::Import { .. } | MappingEdit::Save => {
                return Err(Problem::internal("Not an edit of the draft"));
            }
        };
        Ok(self.step(label, patch))
    }

    /// What a change came to. `back` is the patch that would take it back.
    pub fn outcome(&mut self, back: &Patch) -> EditOutcome {
        let moves_its_row = |(source, before): &(Source, Option<Arc<Rule>>)| {
            let [before, after] =
                [before.as_ref(), self.draft.rules().get(source)].map(|rule| rule.map(|rule| rule.position));
            before.flatten() != after.flatten() && after.is_some()
                || before != after && self.inventory.item(source).is_none()
        };
        let has_other_columns =
            Column::in_editor(self.view.layout, &self.draft.settings) != self.view.columns;
        EditOutcome {
            rows_changed: back.rules.len() as u64,
            range: self.range_of(back),
            is_view_outdated: self.view.is_outdated
                || has_other_columns
                || back.rules.iter().any(moves_its_row),
            summary: self.summary(),
        }
    }

    fn range_of(&self, back: &Patch) -> Option<CellRange> {
        let changed: HashMap<_, _> = back.rules.iter().map(|(source, before)| (source, before)).collect();
        let rows = self
            .view
            .sources
            .iter()
            .enumerate()
            .filter_map(|(row, source)| Some((row, source, *changed.get(source)?)));
        let cells = rows.take(changed.len()).flat_map(|(row, source, before)| {
            let rules = [before.as_ref(), self.draft.rules().get(source)];
            let differs = move |column: &Column| {
                rules[0].map_or("", |rule| column.of(rule)) != rules[1].map_or("", |rule| column.of(rule))
            };
            self.view
                .columns
                .iter()
                .enumerate()
                .filter(move |(_, column)| differs(column))
                .map(move |(column, _)| (row, column))
        });
        cells.fold(None, |range, (row, column)| {
            let range = range.unwrap_or(CellRange { top: row, left: column, bottom: row, right: column });
            Some(CellRange {
                bottom: row,
                left: range.left.min(column),
                right: range.right.max(column),
                ..range
            })
        })
    }

    pub fn preview_replace(&self, replace: &Replace) -> Result<MappingDiff, Problem> {
        let patch = self.replacing(replace)?;
        let sources: Vec<_> = patch.rules.iter().map(|(source, _)| source.clone()).collect();
        let after = self.draft.patched(patch);
        let resolvers = [self.resolver(), Resolver::new(&after, &self.inventory)];
        let mut diff = MappingDiff::default();
        for source in &sources {
            let [before, after] =
                resolvers.each_ref().map(|resolver| resolver.place(source).as_rule().in_short());
            diff.note(source, Some(before), Some(after));
        }
        Ok(diff)
    }

    /// What would be wrong with a cell that held `text`. A clash counts for each part of the target's name.
    pub fn check_cell(&mut self, row: usize, column: usize, text: &str) -> Option<CellProblem> {
        let range = CellRange { top: row, left: column, bottom: row, right: column };
        let patch = self.writing(range, |_, _, _| Some(text.into())).ok()?;
        let (source, column) = (self.view.sources.get(row)?.clone(), self.view.columns.get(column)?.clone());
        let back = self.apply(patch);
        let duplicates = self.tally().duplicates.clone();
        let resolver = self.resolver();
        let placement = resolver.place(&source);
        let faults = resolver.faults(&placement, &duplicates);
        let own = faults.iter().find(|fault| fault.column == column);
        let clash = faults.iter().find(|fault| column.is_name() && fault.is_clash());
        let problem = own.or(clash).map(|fault| fault.problem(&placement));
        drop(duplicates);
        self.apply(back);
        problem
    }

    /// `text` gets a cell's row and column within the range, and what it shows. It gives `None` to leave the cell.
    fn writing(
        &self,
        range: CellRange,
        text: impl Fn(usize, usize, &str) -> Option<String>,
    ) -> Result<Patch, Problem> {
        let (resolver, (sources, columns)) = (self.resolver(), self.within(range));
        if !sources.is_empty() && !columns.iter().any(Column::is_editable) {
            return Err(invalid(
                "These cells describe the source, and cannot be edited".into(),
                "Edit the target's columns.",
            ));
        }
        let mut rules = Vec::new();
        for (row, source) in sources.iter().enumerate() {
            let placement = resolver.place(source);
            let change = |(index, column): (usize, &Column)| {
                let shown = self.text(&placement, column);
                // What a cell already shows stays inherited.
                let new = Some(column.tidy(&text(row, index, &shown)?)).filter(|new| *new != shown)?;
                (column.is_editable() && (!new.is_empty() || placement.own(column).is_some()))
                    .then_some((index, new))
            };
            let changes: Vec<_> = columns.iter().enumerate().filter_map(change).collect();
            if !changes.is_empty() {
                rules.push(self.draft.changed(source, |rule| {
                    resolver.settle_beside_siblings(&placement, rule);
                    changes.into_iter().for_each(|(index, new)| columns[index].set(rule, new));
                }));
            }
        }
        Ok(Patch { settings: None, rules })
    }

    fn pasting(&self, selection: CellRange, text: &str) -> Result<Patch, Problem> {
        let cells = clipboard::parse(text);
        let (height, width) = (cells.len(), cells.iter().map(Vec::len).max().unwrap_or(1));
        let (sources, columns) = self.within(selection);
        let extent = |selected: usize, pasted: usize| {
            if selected.is_multiple_of(pasted) { selected.max(pasted) } else { pasted }
        };
        let (rows, across) = (extent(sources.len(), height), extent(columns.len(), width));
        let range = CellRange {
            bottom: selection.top.saturating_add(rows - 1),
            right: selection.left.saturating_add(across - 1),
            ..selection
        };
        let (sources, columns) = self.within(range);
        if sources.len() < rows || columns.len() < across {
            let size = |rows: usize, columns: usize| {
                format!("{} and {}", count(rows as u64, "row"), count(columns as u64, "column"))
            };
            let message = format!(
                "The clipboard holds {}, and there is room for {}",
                size(rows, across),
                size(sources.len(), columns.len())
            );
            return Err(invalid(message, "Paste further up or to the left, or copy less."));
        }
        let cell = |row: usize, column: usize| cells[row % height].get(column % width);
        // Whole rows in another order would give each table another's target.
        for (index, column) in columns
            .iter()
            .enumerate()
            .filter(|(_, column)| width > 1 && column.is_name() && !column.is_editable())
        {
            for (row, source) in sources.iter().enumerate() {
                let own = if *column == Column::SourceSchema { &source.schema } else { &source.name };
                if let Some(pasted) = cell(row, index).filter(|pasted| column.tidy(pasted) != *own) {
                    let message = format!(
                        "Row {} of the clipboard is for `{pasted}`, and would land on {source}",
                        row + 1
                    );
                    return Err(invalid(
                        message,
                        "Paste only the target's columns, or import the rows as a file.",
                    ));
                }
            }
        }
        self.writing(range, |row, column, _| cell(row, column).cloned())
    }

    fn filling(&self, from: CellRange, to: CellRange) -> Result<Patch, Problem> {
        let (resolver, (sources, columns)) = (self.resolver(), self.within(from));
        let texts = |source| {
            let placement = resolver.place(source);
            columns.iter().map(|column| self.text(&placement, column).into_owned()).collect::<Vec<_>>()
        };
        let pattern: Vec<_> = sources.iter().map(texts).collect();
        let repeated = |index: usize, start: usize, length: usize| {
            (index as i128 - start as i128).checked_rem_euclid(length as i128).map(|index| index as usize)
        };
        self.writing(to, |row, column, _| {
            let row = &pattern[repeated(to.top + row, from.top, pattern.len())?];
            Some(row[repeated(to.left + column, from.left, row.len())?].clone())
        })
    }

    fn replacing(&self, Replace { range, find, with, whole_cell }: &Replace) -> Result<Patch, Problem> {
        let find = find.to_lowercase();
        self.writing(*range, |_, _, shown| match whole_cell {
            true => (shown.to_lowercase() == find).then(|| with.clone()),
            false => replaced(shown, &find, with),
        })
    }
}

impl Resolver<'_> {
    /// Gives each unmapped source a row.
    pub fn adding(&self, sources: &[Source]) -> Patch {
        let placements = sources.iter().map(|source| self.place(source));
        let add = |placement: Placement| {
            self.mapping.changed(placement.source, |rule| {
                self.settle_beside_siblings(&placement, rule);
                if placement.source.is_schema() {
                    rule.catalog = placement.catalog.into();
                }
            })
        };
        Patch {
            settings: None,
            rules: placements.filter(|placement| !placement.is_mapped).map(add).collect(),
        }
    }

    /// A table that joins the mapping goes where the others of its schema go.
    fn settle_beside_siblings(&self, placement: &Placement, rule: &mut Rule) {
        let is_joining = !placement.is_mapped && !placement.has_schema_rule();
        if let Some((catalog, schema)) = self.home(&placement.source.schema).filter(|_| is_joining) {
            (rule.catalog, rule.schema) = (catalog.into(), schema.into());
        }
    }
}

/// `find` is in lower case, and matches in any. `None` if it is not there.
fn replaced(text: &str, find: &str, with: &str) -> Option<String> {
    let length = find.chars().count();
    if length == 0 || !text.to_lowercase().contains(find) {
        return None;
    }
    let (mut result, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let end = rest.char_indices().nth(length).map_or(rest.len(), |(at, _)| at);
        let (piece, used) = if rest[..end].to_lowercase() == find {
            (with, end)
        } else {
            (&rest[..first.len_utf8()], first.len_utf8())
        };
        result += piece;
        rest = &rest[used..];
    }
    Some(result)
}

fn invalid(message: String, next_step: &str) -> Problem {
    Problem::new(ErrorCode::InvalidInput, message, next_step)
}
