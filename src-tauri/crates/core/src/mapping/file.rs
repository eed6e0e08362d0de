//! A mapping file in either layout: writing it, checking it, and putting it in place.

use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;

use super::columns::Column;
use super::values::YES;
use super::{Duplicates, Layout, LineProblem, Mapping, Patch, Resolver, Rule};
use crate::inventory::{Inventory, Source};
use crate::sheet;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct MappingFile {
    pub layout: Layout,
    pub extra_columns: Vec<String>,
    /// Each source once. A rule's position is its line, and its target schema and table are filled in.
    pub rows: Vec<(Source, Arc<Rule>)>,
}

impl fmt::Display for LineProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.message),
            line => write!(f, "Line {line}: {}", self.message),
        }
    }
}

impl MappingFile {
    /// UTF-8 without a byte-order mark, which UCX would take for part of the first heading.
    pub fn to_csv(&self) -> String {
        let is_used = |column: &Column| self.rows.iter().any(|(_, rule)| !column.of(rule).is_empty());
        let mut columns = Column::required(self.layout);
        columns.extend(self.extra_columns.iter().cloned().map(Column::Extra));
        columns.extend(Column::OPTIONAL.into_iter().filter(is_used));
        let header = columns.iter().map(|column| column.heading(self.layout)).collect();
        let rows = self.rows.iter().map(|(source, rule)| {
            let cells = columns.iter().map(|column| match column {
                Column::SourceSchema => source.schema.as_str(),
                Column::SourceTable => &source.name,
                _ => column.of(rule),
            });
            cells.collect()
        });
        String::from_utf8_lossy(&sheet::to_csv(std::iter::once(header).chain(rows), sheet::LineEnd::CrLf))
            .into_owned()
    }

    /// What is wrong with the rows whatever the estate holds: illegal names, unknown values and shared targets.
    pub fn problems(&self) -> Vec<LineProblem> {
        self.problems_among(|_| true)
    }

    /// The same, except that a source which is gone or skipped in that estate takes no target from another.
    pub fn problems_in(&self, estate: &Resolver) -> Vec<LineProblem> {
        self.problems_among(|source| {
            let placement = estate.place(source);
            placement.is_active() && (placement.item.is_some() || estate.inventory.is_empty())
        })
    }

    fn problems_among(&self, competes: impl Fn(&Source) -> bool) -> Vec<LineProblem> {
        let inventory = Inventory::default();
        let mapping = Mapping::new(Default::default(), self.rows.iter().cloned());
        let resolver = Resolver::new(&mapping, &inventory);
        let placements: Vec<_> = self.rows.iter().map(|(source, _)| resolver.place(source)).collect();
        let rivals: Vec<_> =
            placements.iter().filter(|placement| competes(placement.source)).copied().collect();
        let duplicates = Duplicates::among(&rivals);
        let mut problems = Vec::new();
        for placement in &placements {
            let line = placement.rule.and_then(|rule| rule.position).unwrap_or_default();
            let faults = resolver.faults(placement, &duplicates);
            problems
                .extend(faults.iter().map(|fault| LineProblem { line, message: fault.message(placement) }));
        }
        problems
    }

    /// Replaces the rows of this file's layout. What a per-table file leaves out is then not mapped.
    pub fn replacing(&self, mapping: &Mapping) -> Patch {
        let old = mapping.rules().keys().filter(|source| Layout::of(source) == self.layout);
        let mut rules: HashMap<_, _> = old.map(|source| (source.clone(), None)).collect();
        for (source, rule) in &self.rows {
            let (mut rule, schema) =
                (rule.clone(), mapping.by_schema().get(&source.schema).and_then(|rules| rules.own.as_ref()));
            // An export copies a schema's skip into its tables' rows, from where unskipping the schema would not remove it.
            if !source.is_schema() && rule.skip == YES && schema.is_some_and(|schema| schema.skip == YES) {
                let own =
                    mapping.rules().get(source).map_or("", |old| if old.skip == YES { YES } else { "" });
                Arc::make_mut(&mut rule).skip = own.into();
            }
            rules.insert(source.clone(), Some(rule));
        }
        let mut settings = mapping.settings.clone();
        match self.layout {
            Layout::Tables => {
                (settings.table_columns, settings.defaults.only_listed) = (self.extra_columns.clone(), true)
            }
            Layout::Schemas => settings.schema_columns = self.extra_columns.clone(),
        }
        Patch { settings: Some(settings), rules: rules.into_iter().collect() }
    }
}

impl Rule {
    /// Its place and its workspace's name decide nothing.
    pub(super) fn says_the_same(&self, other: &Self) -> bool {
        let cells =
            [Column::Catalog, Column::Schema, Column::Table, Column::Skip, Column::Location, Column::Method];
        cells.iter().all(|column| column.of(self) == column.of(other)) && self.extras == other.extras
    }
}
