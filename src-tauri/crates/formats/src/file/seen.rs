//! The footers that this run has read, so that verifying opens again only the files that have changed since.

use std::collections::HashMap;

use super::Footer;
use crate::storage::Stamp;
use crate::{Listing, RelPath};

#[derive(Debug, Default)]
pub struct Seen(HashMap<RelPath, (Stamp, Footer)>);

impl Seen {
    /// `listing` was made before the footers were read.
    pub fn of<'a>(listing: &Listing, files: impl Iterator<Item = (&'a RelPath, &'a Footer)>) -> Self {
        let stamped =
            files.filter_map(|(path, footer)| Some((path.clone(), (listing.stamp(path)?, footer.clone()))));
        Self(stamped.collect())
    }

    pub fn get(&self, path: &RelPath, now: &Listing) -> Option<&Footer> {
        let (stamp, footer) = self.0.get(path)?;
        (now.stamp(path) == Some(*stamp)).then_some(footer)
    }
}
