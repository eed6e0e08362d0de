//! Listing and reading a folder.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::ops::Range;

use super::{Folder, is_absent, unless_absent};
use crate::limits::MAX_FILES;
use crate::storage::{Entry, Listing, RelPath, Versioned, disk};
use crate::work::{in_parallel, waiting_in_parallel};
use crate::{Error, Result};

const STREAM_BYTES: usize = 256 << 10;

impl Folder {
    pub fn list(&self) -> Result<Listing> {
        self.list_at_most(MAX_FILES)
    }

    pub(in crate::storage) fn list_at_most(&self, most: usize) -> Result<Listing> {
        let Some((bucket, prefix)) = self.bucket() else { return disk::list(self, most) };
        let objects = bucket.list(prefix, most).map_err(self.unlisted())?;
        Listing::check_size(self, objects.len(), most)?;
        Listing::of_objects(objects)
    }

    /// What a folder inside this one holds. It may be absent.
    pub fn list_under(&self, folder: &RelPath) -> Result<Listing> {
        let is_absent = !self.is_remote() && !self.exists(folder)?;
        if is_absent { Ok(Listing::default()) } else { self.child(folder.as_str()).list() }
    }

    /// The names of its own folders, and of its own files.
    pub fn children(&self) -> Result<(Vec<String>, Vec<String>)> {
        match self.bucket() {
            Some((bucket, prefix)) => bucket.children(prefix),
            None => disk::children(&self.root),
        }
        .map_err(self.unlisted())
    }

    /// The names directly inside a folder, which may be absent.
    pub fn names_in(&self, folder: &RelPath) -> Result<Vec<String>> {
        match self.child(folder.as_str()).children() {
            Ok((folders, files)) => Ok([folders, files].concat()),
            Err(Error::Io { source, .. }) if is_absent(&source) => Ok(Vec::new()),
            Err(error) => Err(error),
        }
    }

    /// In an object store, only a file has one.
    pub fn entry(&self, path: &RelPath) -> Result<Option<Entry>> {
        let entry = match self.object(path) {
            Some((bucket, key)) => bucket.entry(&key),
            None => self.resolve(path).symlink_metadata().map(|metadata| Entry::of(&metadata)),
        };
        unless_absent(entry).map_err(self.failure("read", path))
    }

    pub fn exists(&self, path: &RelPath) -> Result<bool> {
        Ok(self.entry(path)?.is_some())
    }

    pub fn read(&self, path: &RelPath) -> Result<Vec<u8>> {
        match self.object(path) {
            Some(_) => self.read_versioned(path).map(|object| object.bytes),
            None => self.required(path, fs::read(self.resolve(path))),
        }
    }

    pub(crate) fn read_range(&self, path: &RelPath, range: Range<u64>) -> Result<Vec<u8>> {
        let bytes = match self.object(path) {
            Some((bucket, key)) => bucket.read_range(&key, range).map(Vec::from),
            None => disk::read_part(&self.resolve(path), |_| range).map(|(_, bytes)| bytes),
        };
        self.required(path, bytes)
    }

    /// The file's size, and at most `length` of its last bytes.
    pub(crate) fn read_tail(&self, path: &RelPath, length: u64) -> Result<(u64, Vec<u8>)> {
        let tail = match self.object(path) {
            Some((bucket, key)) => bucket.read_tail(&key, length).map(|(size, bytes)| (size, bytes.into())),
            None => disk::read_part(&self.resolve(path), |size| size.saturating_sub(length)..size),
        };
        self.required(path, tail)
    }

    /// An object is fetched whole, into a temporary file.
    pub fn open_file(&self, path: &RelPath) -> Result<File> {
        let file = match self.object(path) {
            Some((bucket, key)) => {
                let mut file = tempfile::tempfile().map_err(self.failure("fetch", path))?;
                bucket.download(&key, &mut file).map(|()| file)
            }
            None => File::open(self.resolve(path)),
        };
        self.required(path, file)
    }

    /// For a file that is read from start to end, and may be large. An object is fetched whole.
    pub(crate) fn stream(&self, path: &RelPath) -> Result<Box<dyn BufRead>> {
        Ok(match self.is_remote() {
            true => Box::new(io::Cursor::new(self.read(path)?)),
            false => Box::new(BufReader::with_capacity(STREAM_BYTES, self.open_file(path)?)),
        })
    }

    /// Maps items that each mostly wait for this folder's storage. The results keep their order.
    pub fn read_each<T: Sync, R: Send>(
        &self,
        items: &[T],
        read: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        if self.is_remote() { waiting_in_parallel(items, read) } else { in_parallel(items, read) }
    }

    /// Only in an object store.
    pub fn read_versioned(&self, path: &RelPath) -> Result<Versioned> {
        let object = self.object(path).ok_or(ErrorKind::Unsupported.into());
        self.required(path, object.and_then(|(bucket, key)| bucket.read(&key)))
    }

    fn unlisted(&self) -> impl FnOnce(io::Error) -> Error {
        |source| Error::Io { action: "list", path: self.root.clone(), source }
    }

    fn required<T>(&self, path: &RelPath, result: io::Result<T>) -> Result<T> {
        unless_absent(result).map_err(self.failure("read", path))?.ok_or_else(|| self.missing(path))
    }
}
