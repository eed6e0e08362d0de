//! The draft as rows and cells.

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::HashMap;

use super::columns::Column;
use super::faults::Fault;
use super::values::{METHODS, NO, YES};
use super::{
    CellRange, Editor, Layout, MappingCell, MappingProblem, MappingQuery, MappingRow, MappingView, Placement,
    RowFilter,
};
use crate::assessment::routes;
use crate::inventory::Source;
use crate::sheet::clipboard;
use crate::{ErrorCode, Problem};

const COMPLETIONS: usize = 20;

#[derive(Default)]
pub(super) struct View {
    id: u32,
    /// A crawl or another process has changed what it was made from.
    pub is_outdated: bool,
    pub layout: Layout,
    pub sources: Vec<Source>,
    pub columns: Vec<Column>,
}

impl Editor {
    pub fn open(&mut self, query: &MappingQuery) -> MappingView {
        let duplicates = self.tally().duplicates.clone();
        let columns = Column::in_editor(query.sheet, &self.draft.settings);
        let resolver = self.resolver();
        let mut rows = resolver.placements();
        let mut schemas: Vec<&str> = rows.iter().map(|row| row.source.schema.as_str()).collect();
        schemas.dedup();
        let schemas = BTreeSet::from_iter(schemas).into_iter().map(Into::into).collect();

        let search = query.search.to_lowercase();
        let (words, mut text): (Vec<&str>, _) = (search.split_whitespace().collect(), String::new());
        rows.retain(|row| {
            let is_shown = match query.show {
                RowFilter::All => true,
                RowFilter::Problems => !resolver.faults(row, &duplicates).is_empty(),
                RowFilter::Edited => self.edited.contains(row.source),
                RowFilter::Unmapped => !row.is_mapped,
                RowFilter::Skipped => row.skip().is_some(),
            };
            let is_in_schema = query.schema.as_ref().is_none_or(|schema| *schema == row.source.schema);
            is_shown
                && is_in_schema
                && Layout::of(row.source) == query.sheet
                && (words.is_empty() || {
                    self.write_search_text(row, &columns, &mut text);
                    words.iter().all(|word| text.contains(word))
                })
        });
        match query.sort.and_then(|index| columns.get(index)) {
            Some(Column::TableCount) => {
                rows.sort_by_cached_key(|row| self.inventory.relations_in(&row.source.schema))
            }
            Some(column) => rows.sort_by_cached_key(|row| self.text(row, column)),
            None => rows.sort_by_key(Placement::place_in_file),
        }
        if query.descending {
            rows.reverse();
        }
        let sources = rows.iter().map(|row| row.source.clone()).collect();
        self.view = View {
            id: self.view.id.wrapping_add(1),
            is_outdated: false,
            layout: query.sheet,
            sources,
            columns,
        };
        MappingView {
            id: self.view.id,
            rows: self.view.sources.len(),
            columns: self.view.columns.iter().map(Column::for_screen).collect(),
            schemas,
            summary: self.summary(),
        }
    }

    /// Row numbers mean nothing in any view but the newest.
    pub fn require_view(&self, id: u32) -> Result<(), Problem> {
        let stale = || Problem::new(ErrorCode::StalePlan, "The mapping's rows have moved", "Try again.");
        if id == self.view.id { Ok(()) } else { Err(stale()) }
    }

    pub fn find_row(&self, name: &str) -> Option<usize> {
        let (schema, name) = name.split_once('.').unwrap_or((name, ""));
        self.view.sources.iter().position(|source| source.name == name && source.schema == schema)
    }

    pub fn rows(&mut self, offset: usize, limit: usize) -> Vec<MappingRow> {
        let duplicates = self.tally().duplicates.clone();
        let resolver = self.resolver();
        let row = |source: &Source| {
            let placement = resolver.place(source);
            let faults = resolver.faults(&placement, &duplicates);
            let saved = self.saved().rules().get(source);
            let is_listed_anew = self.is_edited(source) && saved.is_some() != placement.rule.is_some();
            let cell = |column: &Column| {
                let own = placement.own(column);
                let was = saved.map_or("", |rule| column.of(rule));
                let is_membership =
                    is_listed_anew && *column == Column::Catalog && self.draft.settings.defaults.only_listed;
                MappingCell {
                    text: self.text(&placement, column).into_owned(),
                    is_inherited: column.is_editable() && own.is_none(),
                    is_edited: own.unwrap_or_default() != was || is_membership,
                    problem: faults
                        .iter()
                        .find(|fault| fault.column == *column)
                        .map(|fault| fault.problem(&placement)),
                }
            };
            MappingRow {
                source: source.to_string(),
                is_unmapped: !placement.is_mapped,
                skipped: placement.skip().map(|skip| skip.to_string()),
                cells: self.view.columns.iter().map(cell).collect(),
            }
        };
        self.view.sources.iter().skip(offset).take(limit).map(row).collect()
    }

    pub fn problems(&mut self, offset: usize, limit: usize) -> Vec<MappingProblem> {
        let page = self.tally().problems().skip(offset).take(limit);
        let page: Vec<_> =
            page.map(|(source, is_error, number)| (source.clone(), is_error, number)).collect();
        let duplicates = self.tally().duplicates.clone();
        let mut rows: HashMap<_, _> = page.iter().map(|(source, ..)| (source, None)).collect();
        for (index, source) in self.view.sources.iter().enumerate() {
            if let Some(row) = rows.get_mut(source) {
                *row = Some(index);
            }
        }
        let resolver = self.resolver();
        let problem = |(source, is_error, number): &(Source, bool, usize)| {
            let placement = resolver.place(source);
            let faults = resolver.faults(&placement, &duplicates);
            let fault = faults.iter().filter(|fault| fault.is_error() == *is_error).nth(*number)?;
            Some(self.listed(&placement, fault, rows[source]))
        };
        page.iter().filter_map(problem).collect()
    }

    pub fn next_problem(&mut self, row: usize, column: usize) -> Option<MappingProblem> {
        let duplicates = self.tally().duplicates.clone();
        let (resolver, sources) = (self.resolver(), &self.view.sources);
        let start = row.min(sources.len());
        let lap = (start..sources.len()).chain(0..sources.len().min(start + 1));
        lap.enumerate().find_map(|(step, index)| {
            let placement = resolver.place(&sources[index]);
            let faults = resolver.faults(&placement, &duplicates);
            let mut problems = faults.iter().map(|fault| self.listed(&placement, fault, Some(index)));
            problems.find(|problem| step > 0 || index != row || problem.column > column)
        })
    }

    pub fn complete(&self, row: usize, column: usize, text: &str) -> Vec<String> {
        let resolver = self.resolver();
        let Some(placement) = self.view.sources.get(row).map(|source| resolver.place(source)) else {
            return Vec::new();
        };
        let targets = self.inventory.surroundings.targets.iter();
        let used = self.draft.by_schema().places();
        let candidates: foldhash::HashSet<&str> = match self.view.columns.get(column) {
            Some(Column::Catalog) => {
                let existing = targets.flat_map(|targets| &targets.catalogs).map(String::as_str);
                existing
                    .chain(used.map(|(catalog, _)| catalog))
                    .chain([resolver.default_catalog.as_str()])
                    .collect()
            }
            Some(Column::Schema) => {
                let existing =
                    targets.flat_map(|targets| &targets.schemas).filter_map(|name| name.split_once('.'));
                let here =
                    existing.filter(|(catalog, _)| *catalog == placement.catalog).map(|(_, schema)| schema);
                here.chain(used.map(|(_, schema)| schema)).chain([placement.source.schema.as_str()]).collect()
            }
            Some(Column::Skip) => [YES, NO].into_iter().collect(),
            Some(Column::Method) => {
                let allowed =
                    placement.item.filter(|_| !placement.source.is_schema()).map_or(&METHODS[..], routes);
                allowed.iter().filter(|route| METHODS.contains(route)).map(|route| route.key()).collect()
            }
            _ => return Vec::new(),
        };
        let text = text.trim().to_lowercase();
        let fits = |name: &&str| name.contains(&text) && super::values::name_flaw(name).is_none();
        let mut found: Vec<&str> = candidates.into_iter().filter(fits).collect();
        found.sort_by_key(|name| (!name.starts_with(&text), *name));
        found.into_iter().take(COMPLETIONS).map(Into::into).collect()
    }

    pub fn copy(&self, range: CellRange) -> String {
        let (resolver, (sources, columns)) = (self.resolver(), self.within(range));
        clipboard::write(sources.iter().map(|source| {
            let placement = resolver.place(source);
            columns.iter().map(|column| self.text(&placement, column).into_owned()).collect()
        }))
    }

    /// The part of a range that is in the view.
    pub(super) fn within(&self, range: CellRange) -> (&[Source], &[Column]) {
        fn part<T>(all: &[T], first: usize, last: usize) -> &[T] {
            all.get(first..last.saturating_add(1).min(all.len())).unwrap_or_default()
        }
        (part(&self.view.sources, range.top, range.bottom), part(&self.view.columns, range.left, range.right))
    }

    /// What the cell shows.
    pub(super) fn text<'a>(&self, placement: &Placement<'a>, column: &Column) -> Cow<'a, str> {
        match column {
            Column::Class => placement.item.map_or("", |item| item.class.label()).into(),
            Column::TableCount => self.inventory.relations_in(&placement.source.schema).to_string().into(),
            _ if !placement.is_mapped && column.is_editable() && placement.own(column).is_none() => "".into(),
            _ if placement.own(column).is_some() => placement.in_file(column),
            Column::Skip => if placement.skip().is_some() { YES } else { "" }.into(),
            Column::Method => Some(placement.route())
                .filter(|route| METHODS.contains(route))
                .map_or("", |route| route.key())
                .into(),
            _ => placement.in_file(column),
        }
    }

    /// With periods between the cells, so that `sales.orders` finds its row.
    fn write_search_text(&self, placement: &Placement, columns: &[Column], text: &mut String) {
        text.clear();
        for column in columns {
            text.extend([&*self.text(placement, column), "."]);
        }
        if text.is_ascii() { text.make_ascii_lowercase() } else { *text = text.to_lowercase() }
    }

    fn listed(&self, placement: &Placement, fault: &Fault, row: Option<usize>) -> MappingProblem {
        let sheet = Layout::of(placement.source);
        let columns = Column::in_editor(sheet, &self.draft.settings);
        MappingProblem {
            sheet,
            source: placement.source.to_string(),
            row,
            column: columns.iter().position(|column| *column == fault.column).unwrap_or_default(),
            problem: fault.problem(placement),
        }
    }
}
