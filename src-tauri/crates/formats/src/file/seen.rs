//! The footers that this run has read, so that verifying need not decode them again, nor fetch them from a bucket.

use foldhash::HashMap;

use super::Footer;
use crate::storage::Stamp;
use crate::{Listing, RelPath};

#[derive(Debug, Default)]
pub struct Seen(HashMap<RelPath, (Footer, Option<Stamp>)>);

impl Seen {
    /// `listing` was made before the footers were read.
    pub fn of<'a>(listing: &Listing, files: impl Iterator<Item = (&'a RelPath, &'a Footer)>) -> Self {
        Self(files.map(|(path, footer)| (path.clone(), (footer.clone(), listing.stamp(path)))).collect())
    }

    /// The footer, if a reader would take it on the strength of the file's stamp alone.
    pub fn stamped(&self, path: &RelPath) -> Option<&Footer> {
        self.0.get(path).and_then(|(footer, stamp)| stamp.and(Some(footer)))
    }

    /// With whether the file still has the stamp that it had then.
    pub fn get(&self, path: &RelPath, now: &Listing) -> Option<(&Footer, bool)> {
        let (footer, stamp) = self.0.get(path)?;
        Some((footer, stamp.is_some() && *stamp == now.stamp(path)))
    }
}
