use std::borrow::Borrow;
use std::fmt;
use std::path::{Component, Path};
use std::sync::Arc;

use lakeshift_core::TableFormat;
use serde::{Deserialize, Serialize};

/// A `/`-separated path that cannot leave its table's folder, wherever it was read from.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct RelPath(Arc<str>);

impl RelPath {
    pub fn new(path: impl Into<String>) -> crate::Result<Self> {
        Self::try_from(path.into()).map_err(crate::Error::InvalidOption)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn name(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, name)| name)
    }

    /// The enclosing folder with its final slash; empty at the table's root.
    pub fn folder_prefix(&self) -> &str {
        &self.0[..self.0.len() - self.name().len()]
    }

    /// The enclosing folders, outermost first.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> {
        self.0.match_indices('/').map(|(end, _)| Self(self.0[..end].into()))
    }

    pub fn is_under(&self, folder: &str) -> bool {
        self.0.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
    }

    /// Whether readers that list a folder skip this file.
    pub fn is_hidden(&self) -> bool {
        self.name().starts_with(['.', '_']) || self.folder_prefix().split('/').any(is_hidden_name)
    }

    /// Whether this is a checksum or a file browser's litter, which says nothing about the table.
    pub fn is_litter(&self) -> bool {
        let name = self.name();
        name.ends_with(".crc")
            || name.ends_with("_$folder$")
            || name.starts_with("._")
            || [".DS_Store", "Thumbs.db", "desktop.ini"]
                .iter()
                .any(|litter| name.eq_ignore_ascii_case(litter))
    }

    /// Whether it lies in a folder where some format lists its files.
    pub fn is_metadata(&self) -> bool {
        TableFormat::ALL.into_iter().any(|format| self.is_under(crate::metadata_folder(format)))
    }

    /// Whether it is an Iceberg manifest or a list of them, which a reader finds only through a metadata file.
    pub fn is_manifest(&self) -> bool {
        self.is_under(crate::metadata_folder(TableFormat::Iceberg)) && self.0.ends_with(".avro")
    }

    /// Whether this file only points at the newest version, so that a later copy supersedes an earlier one.
    pub fn is_version_pointer(&self) -> bool {
        matches!(self.as_str(), "_delta_log/_last_checkpoint" | "metadata/version-hint.text")
    }

    /// Those of `paths` that are not among `others`. Both must be sorted.
    pub(crate) fn lacking<'a, 'b>(
        paths: impl Iterator<Item = &'a Self>,
        others: impl Iterator<Item = &'b Self>,
    ) -> impl Iterator<Item = &'a Self> {
        let mut others = others.peekable();
        paths.filter(move |path| {
            while others.next_if(|other| other < path).is_some() {}
            others.peek().is_none_or(|other| other != path)
        })
    }

    /// The checksum that Hadoop keeps beside a file.
    pub(crate) fn checksum_sidecar(&self) -> Self {
        Self(format!("{}.{}.crc", self.folder_prefix(), self.name()).into())
    }
}

/// A partition folder may start with an underscore and still be data.
pub(crate) fn is_hidden_name(folder: &str) -> bool {
    folder.starts_with('.') || (folder.starts_with('_') && !folder.contains('='))
}

impl TryFrom<String> for RelPath {
    type Error = String;

    fn try_from(path: String) -> Result<Self, String> {
        let is_plain_name = |name: &str| {
            if cfg!(unix) {
                return !matches!(name, "" | "." | "..");
            }
            let mut parts = Path::new(name).components();
            matches!((parts.next(), parts.next()), (Some(Component::Normal(_)), None))
        };
        if path.split('/').all(is_plain_name) {
            Ok(Self(path.into()))
        } else {
            Err(format!("`{path}` is not a path inside the table's folder"))
        }
    }
}

impl Borrow<str> for RelPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for RelPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn lacking_is_the_difference_of_sets(sets in prop::array::uniform2(prop::collection::btree_set("[ab]{1,3}", 0..9))) {
            let [paths, others] = sets.map(|set| std::collections::BTreeSet::from_iter(set.into_iter().map(|path| RelPath::new(path).unwrap())));
            prop_assert!(RelPath::lacking(paths.iter(), others.iter()).eq(paths.difference(&others)));
        }
    }

    #[test]
    fn a_path_cannot_leave_the_folder() {
        for path in ["", "/etc/hosts", "../a", "a/../../b", "a//b", "./a", "a/"] {
            assert!(RelPath::new(path).is_err(), "{path}");
            assert!(serde_json::from_value::<RelPath>(path.into()).is_err(), "{path}");
        }
    }

    #[test]
    fn a_partition_folder_may_start_with_an_underscore() {
        let hidden = ["_a=1/f", "_temporary/f", "a=1/_SUCCESS", ".a=1/f"]
            .map(|p| RelPath::new(p).unwrap().is_hidden());
        assert_eq!(hidden, [false, true, true, true]);
    }
}
