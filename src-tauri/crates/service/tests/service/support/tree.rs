use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::time::SystemTime;

use walkdir::WalkDir;

/// A copy of a folder in memory. Two are equal if their folders, files and bytes are.
#[derive(Clone)]
pub struct Tree(BTreeMap<String, Option<(Vec<u8>, SystemTime)>>);

impl Tree {
    /// A file that another thread renames meanwhile is left out.
    pub fn of(root: &Path) -> Self {
        let entries = WalkDir::new(root).min_depth(1).into_iter().flatten().filter_map(|entry| {
            let name = entry.path().strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
            if entry.file_type().is_dir() {
                return Some((name, None));
            }
            Some((name, Some((fs::read(entry.path()).ok()?, entry.metadata().ok()?.modified().ok()?))))
        });
        Self(entries.collect())
    }

    /// As it was at one instant, though other threads may still be writing in it.
    pub fn at_rest(root: &Path, except: &[&str]) -> Self {
        let mut earlier = Self::of(root).without(except);
        loop {
            let later = Self::of(root).without(except);
            if later.0 == earlier.0 {
                return later;
            }
            earlier = later;
        }
    }

    pub fn put_back(&self, root: &Path) {
        fs::remove_dir_all(root).unwrap();
        fs::create_dir(root).unwrap();
        for (name, file) in &self.0 {
            let path = root.join(name);
            match file {
                None => fs::create_dir(path).unwrap(),
                Some((bytes, modified)) => {
                    fs::write(&path, bytes).unwrap();
                    File::options().write(true).open(path).unwrap().set_modified(*modified).unwrap();
                }
            }
        }
    }

    pub fn without(mut self, prefixes: &[&str]) -> Self {
        self.0.retain(|name, _| !prefixes.iter().any(|prefix| name.starts_with(prefix)));
        self
    }

    /// Without Hudi's instants, in the names and in the markers.
    pub fn timeless(self) -> Self {
        let files = self.0.into_iter().filter(|(name, _)| !name.ends_with(".hoodie_partition_metadata"));
        Self(files.map(|(name, file)| (name.split("_0-0-0_").next().unwrap().to_owned(), file)).collect())
    }

    fn bytes(&self, name: &str) -> Option<Option<&[u8]>> {
        self.0.get(name).map(|file| file.as_ref().map(|(bytes, _)| bytes.as_slice()))
    }

    #[track_caller]
    pub fn assert_same(&self, expected: &Self, context: &str) {
        let names = self.0.keys().chain(expected.0.keys());
        let differing: Vec<_> = names.filter(|name| self.bytes(name) != expected.bytes(name)).collect();
        assert!(differing.is_empty(), "{context}: these differ: {differing:?}");
    }
}
