//! Builds the drawing of how a table tracks its files, from a few real ones of each kind.

use std::collections::HashSet;

use lakeshift_core::inspect::{FileRole, TrackingLayer, TrackingNode};
use lakeshift_core::text::{bytes, count};

use super::Tracked;
use crate::Table;

pub struct Drawing<'a> {
    table: &'a Table,
    layers: Vec<TrackingLayer>,
}

impl<'a> Drawing<'a> {
    pub const NODES: usize = 6;

    pub fn of(table: &'a Table) -> Self {
        Self { table, layers: Vec::new() }
    }

    /// A file that a reader uses, which points at the first few of `links`.
    pub fn node<'b>(
        &self,
        path: &str,
        detail: String,
        links: impl IntoIterator<Item = &'b str>,
    ) -> TrackingNode {
        TrackingNode {
            id: path.into(),
            label: path.rsplit('/').next().unwrap_or(path).into(),
            detail,
            is_used: true,
            is_missing: !self.table.listing.files.contains_key(path),
            links: links.into_iter().take(Self::NODES).map(str::to_owned).collect(),
        }
    }

    /// One without nodes is left out.
    pub fn layer(
        &mut self,
        title: &str,
        explanation: &str,
        total: usize,
        nodes: impl IntoIterator<Item = TrackingNode>,
    ) {
        let nodes: Vec<_> = nodes.into_iter().take(Self::NODES).collect();
        let more = total.saturating_sub(nodes.len()) as u64;
        if !nodes.is_empty() {
            self.layers.push(TrackingLayer {
                title: title.into(),
                explanation: explanation.into(),
                nodes,
                more,
            });
        }
    }

    /// Ends with files that the last layer points at, each of its nodes getting a turn.
    pub fn finish(mut self, title: &str, explanation: &str, files: &[Tracked]) -> Vec<TrackingLayer> {
        let parents = self.layers.last().map_or(&[][..], |layer| &layer.nodes);
        let turns =
            (0..Self::NODES).flat_map(|turn| parents.iter().filter_map(move |node| node.links.get(turn)));
        let mut seen = HashSet::new();
        let wanted = turns
            .filter(|path| seen.insert(*path))
            .filter_map(|path| files.iter().find(|file| file.path == *path));
        let mut nodes: Vec<_> = wanted.take(Self::NODES).map(|file| self.file(file)).collect();
        nodes.sort_by_key(|node| parents.iter().position(|parent| parent.links.contains(&node.id)));
        let total = files.iter().map(|file| &file.path).collect::<HashSet<_>>().len();
        self.layer(title, explanation, total, nodes);

        let drawn: HashSet<String> =
            self.layers.iter().flat_map(|layer| &layer.nodes).map(|node| node.id.clone()).collect();
        for node in self.layers.iter_mut().flat_map(|layer| &mut layer.nodes) {
            let mut seen = HashSet::new();
            node.links.retain(|link| drawn.contains(link) && seen.insert(link.clone()));
        }
        self.layers
    }

    fn file(&self, file: &Tracked) -> TrackingNode {
        let role = match file.role {
            FileRole::Data => None,
            FileRole::DeletionVector => Some("Deletion vector"),
            FileRole::PositionDeletes => Some("Position deletes"),
            FileRole::EqualityDeletes => Some("Equality deletes"),
            FileRole::Log => Some("Log"),
        };
        let parts =
            [role.map(str::to_owned), Some(bytes(file.bytes)), file.rows.map(|rows| count(rows, "row"))];
        let detail = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
        TrackingNode { is_missing: file.is_missing(self.table), ..self.node(&file.path, detail, []) }
    }
}
