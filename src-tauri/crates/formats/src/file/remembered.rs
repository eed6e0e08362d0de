//! The footers that a `uniform` conversion read, kept beside its metadata so that a refresh opens only new files.
//!
//! Delta never changes a data file, so its path and size identify it. The file is a cache: one that is absent,
//! damaged or from another release is passed over.

use std::collections::HashMap;
use std::io::{BufReader, BufWriter};
use std::sync::Arc;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::{Encoding, Footer, Layout};
use crate::{Folder, Listing, RelPath, Result};

const RELEASE: &str = env!("CARGO_PKG_VERSION");

#[derive(Default)]
pub struct Remembered(HashMap<RelPath, Footer>);

#[derive(Serialize, Deserialize)]
struct Stored<L, P, F> {
    release: String,
    /// Each layout, with the files that have it.
    groups: Vec<(L, Vec<(P, F)>)>,
}

impl Remembered {
    pub const PATH: &str = "metadata/lakeshift-footers.json.gz";

    pub fn load(folder: &Folder, listing: &Listing) -> Option<Self> {
        let bytes = folder.read(listing.files.get_key_value(Self::PATH)?.0).ok()?;
        let stored: Stored<Layout, RelPath, Footer> =
            serde_json::from_reader(BufReader::new(GzDecoder::new(&bytes[..]))).ok()?;
        let mut footers = HashMap::new();
        for (layout, files) in stored.groups {
            let layout = Arc::new(layout);
            let is_same = |(path, footer): &(RelPath, Footer)| {
                listing.files.get(path).is_some_and(|entry| entry.size == footer.size)
            };
            footers.extend(files.into_iter().filter(is_same).map(|(path, footer)| {
                (path, Footer { layout: layout.clone(), is_remembered: true, ..footer })
            }));
        }
        (stored.release == RELEASE).then_some(Self(footers))
    }

    pub fn save<'a>(
        folder: &Folder,
        path: &RelPath,
        files: impl Iterator<Item = (&'a RelPath, &'a Footer)>,
    ) -> Result<()> {
        let mut groups = HashMap::<_, (&Layout, Vec<_>)>::new();
        for (path, footer) in files {
            groups
                .entry(Arc::as_ptr(&footer.layout))
                .or_insert((&footer.layout, Vec::new()))
                .1
                .push((path, footer));
        }
        let is_foreign = |layout: &Layout| {
            layout.all_fields().iter().any(|field| matches!(field.encoding, Encoding::Foreign(_)))
        };
        let groups = groups.into_values().filter(|(layout, _)| !is_foreign(layout)).collect();
        folder.write_with(path, |file| {
            let mut packed = BufWriter::new(GzEncoder::new(file, Compression::fast()));
            let written = serde_json::to_writer(&mut packed, &Stored { release: RELEASE.into(), groups });
            let finished = written
                .map_err(Into::into)
                .and_then(|()| packed.into_inner().map_err(|error| error.into_error())?.finish());
            finished.map(drop).map_err(folder.failure("write", path))
        })
    }

    pub fn get(&self, path: &RelPath) -> Option<&Footer> {
        self.0.get(path)
    }
}
