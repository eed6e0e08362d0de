//! Every change to a folder. Each is refused if it would go through a link, and is first shown to the observer.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::{Change, Folder, unless_absent};
use crate::storage::write_back::WriteBack;
use crate::storage::{RelPath, Versioned, disk};
use crate::work::waiting_in_parallel;
use crate::{Error, Result};

/// Two files of one size that end alike for this long are taken for copies: it covers a footer, or a small file.
const COMPARED_BYTES: u64 = 1 << 20;

/// A file that is being written, and is not yet at its path.
#[must_use]
pub struct Draft<'a> {
    folder: &'a Folder,
    path: RelPath,
    partial: RelPath,
    file: File,
}

impl Draft<'_> {
    pub fn writer(&self) -> WriteBack<'_> {
        WriteBack::new(&self.file, self.folder.is_remote())
    }

    /// Waits for the disk or the upload.
    pub fn store(self) -> Result<()> {
        let Self { folder, path, partial, mut file } = self;
        folder.change("write", &path, |whole| match folder.object(&path) {
            Some((bucket, key)) => bucket.upload(&key, &mut file),
            None => {
                file.sync_all()?;
                drop(file);
                fs::rename(folder.resolve(&partial), whole)
            }
        })
    }
}

impl Folder {
    /// Makes changes whose order does not matter. Only an object store gains from making many at once.
    pub fn change_each<T: Sync>(&self, items: &[T], change: impl Fn(&T) -> Result<()> + Sync) -> Result<()> {
        if self.is_remote() {
            waiting_in_parallel(items, change).map(drop)
        } else {
            items.iter().try_for_each(change)
        }
    }

    /// Opens a local file with the given options, creating the folders above it.
    pub fn create(&self, path: &RelPath, options: &fs::OpenOptions) -> Result<File> {
        self.change("create", path, |file| match self.remote {
            Some(_) => Err(ErrorKind::Unsupported.into()),
            None => disk::create_parents(file).and_then(|()| options.open(file)),
        })
    }

    /// Writes one of Lakeshift's own files, replacing any earlier attempt.
    pub fn write(&self, path: &RelPath, bytes: &[u8]) -> Result<()> {
        self.write_with(path, |file| file.write_all(bytes).map_err(self.failure("write", path)))
    }

    pub fn write_with<T>(&self, path: &RelPath, fill: impl FnOnce(&mut File) -> Result<T>) -> Result<T> {
        let mut draft = self.draft(path)?;
        let result = fill(&mut draft.file)?;
        draft.store().map(|()| result)
    }

    pub(crate) fn draft(&self, path: &RelPath) -> Result<Draft<'_>> {
        let partial = RelPath::new(format!("{path}.partial"))?;
        let file = match self.is_remote() {
            true => tempfile::tempfile().map_err(self.failure("make a temporary copy of", path))?,
            false => self.create(&partial, File::options().write(true).create(true).truncate(true))?,
        };
        Ok(Draft { folder: self, path: path.clone(), partial, file })
    }

    /// Only in an object store: writes an object if it is still `expected`, or absent. `None` if it is not.
    pub fn put_if(
        &self,
        path: &RelPath,
        bytes: Vec<u8>,
        expected: Option<&Versioned>,
    ) -> Result<Option<Versioned>> {
        self.change("write", path, |_| {
            let (bucket, key) = self.object(path).ok_or(ErrorKind::Unsupported)?;
            match bucket.put_if(&key, bytes, expected) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(None),
                Err(error) if error.kind() == ErrorKind::NotFound && expected.is_some() => Ok(None),
                put => put.map(Some),
            }
        })
    }

    pub fn rename(&self, from: &RelPath, to: &RelPath) -> Result<()> {
        let on_its_way = |error| match error {
            Error::Io { action, path, source } => {
                let source = io::Error::new(source.kind(), format!("{source}, on its way to {to}"));
                Error::Io { action, path, source }
            }
            other => other,
        };
        if let Some(((bucket, source), (_, target))) = self.object(from).zip(self.object(to)) {
            let copy = |_: &Path| match unless_absent(bucket.entry(&target))? {
                // Writers race for these names, and only a put can be made to lose that race.
                None if to.is_metadata() => {
                    bucket.put_if(&target, bucket.read(&source)?.bytes, None).map(drop)
                }
                None => bucket.copy(&source, &target, bucket.entry(&source)?.size),
                Some(_) => Err(ErrorKind::AlreadyExists.into()),
            };
            return self.change("copy", from, copy).map_err(on_its_way).and_then(|()| self.remove_file(from));
        }
        self.refuse_links(to)?;
        let target = self.resolve(to);
        disk::create_parents(&target).map_err(self.failure("create the folder of", to))?;
        self.change("move", from, |source| disk::rename_if_absent(source, &target)).map_err(on_its_way)
    }

    /// Whether both are there with the same contents, as a rename in an object store leaves them if it stops halfway.
    pub fn is_half_moved(&self, from: &RelPath, to: &RelPath) -> Result<bool> {
        let tail = |path: &RelPath| match self.read_tail(path, COMPARED_BYTES) {
            Err(Error::Missing { .. }) => Ok(None),
            tail => tail.map(Some),
        };
        Ok(self.is_remote()
            && tail(from)?.map_or(Ok(false), |one| tail(to).map(|other| other == Some(one)))?)
    }

    pub fn create_folder(&self, path: &RelPath) -> Result<()> {
        if self.is_remote() {
            Ok(())
        } else {
            self.change("create", path, |folder| fs::create_dir_all(folder))
        }
    }

    pub fn remove_file(&self, path: &RelPath) -> Result<()> {
        self.change("delete", path, |file| match self.object(path) {
            Some((bucket, key)) => unless_absent(bucket.delete(&key)).map(drop),
            None => unless_absent(fs::remove_file(file)).map(drop),
        })
    }

    pub fn remove_tree(&self, path: &RelPath) -> Result<()> {
        self.change("delete", path, |folder| match self.object(path) {
            Some((bucket, prefix)) => bucket.delete_under(&prefix),
            None => unless_absent(fs::remove_dir_all(folder)).map(drop),
        })
    }

    pub fn remove_folder_if_empty(&self, path: &RelPath) -> Result<()> {
        if self.is_remote() {
            return Ok(());
        }
        self.change("delete", path, |folder| match fs::remove_dir(folder) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::DirectoryNotEmpty) => {
                Ok(())
            }
            other => other,
        })
    }

    /// Makes renames of these paths survive a power cut, where the file system offers that.
    pub fn sync_folders_of<'a>(&self, paths: impl IntoIterator<Item = &'a RelPath>) {
        if self.is_remote() {
            return;
        }
        let folders: BTreeSet<RelPath> = paths.into_iter().flat_map(RelPath::ancestors).collect();
        for folder in folders.iter().map(|folder| self.resolve(folder)).chain([self.root.clone()]) {
            // Windows and some network shares cannot sync a folder.
            drop(File::open(folder).and_then(|folder| folder.sync_all()));
        }
    }

    fn change<T>(
        &self,
        action: &'static str,
        path: &RelPath,
        make: impl FnOnce(&Path) -> io::Result<T>,
    ) -> Result<T> {
        self.refuse_links(path)?;
        let resolved = self.resolve(path);
        let allowed =
            self.observer.as_ref().map_or(Ok(()), |observe| observe(Change { action, path: &resolved }));
        allowed.and_then(|()| make(&resolved)).map_err(self.failure(action, path))
    }
}
