//! A table's folder, on the local file system or in an object store.
//!
//! - No change goes through a link or lands outside the folder.
//! - A rename never replaces a file. In an object store it is a copy and then a delete, so it can stop between them.
//! - A written file appears whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Bucket, Entry, Listing, RelPath, StoreUrl, Versioned, disk};
use crate::limits::MAX_FILES;
use crate::work::{in_parallel, waiting_in_parallel};
use crate::{Error, Result};

/// Two files of one size that end alike for this long are taken for copies: it covers a footer, or a small file.
const COMPARED_BYTES: u64 = 1 << 20;
const STREAM_BYTES: usize = 256 << 10;

/// A change that is about to be made.
#[derive(Debug, Clone, Copy)]
pub struct Change<'a> {
    pub action: &'static str,
    pub path: &'a Path,
}

/// Sees each change first, and can make it fail. This is how faults are injected.
pub type Observer = Arc<dyn Fn(Change<'_>) -> io::Result<()> + Send + Sync>;

#[derive(Clone)]
pub struct Folder {
    /// In an object store, the URL.
    root: PathBuf,
    location: String,
    remote: Option<(Bucket, StoreUrl)>,
    observer: Option<Observer>,
}

impl Folder {
    /// Links in `path` itself are resolved, so that one table has one name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let root = dunce::canonicalize(path).map_err(|source| match source.kind() {
            ErrorKind::NotFound => io::Error::new(ErrorKind::NotFound, "the folder does not exist"),
            _ => source,
        });
        let root = root.map_err(|source| Error::Io { action: "open", path: path.into(), source })?;
        match root.to_str().map(str::to_owned) {
            _ if !root.is_dir() => Err(Error::NotATable { path: root, reason: "is a file, not a folder" }),
            Some(location) => Ok(Self { root, location, remote: None, observer: None }),
            None => Err(Error::NotATable { path: root, reason: "has a name that is not UTF-8" }),
        }
    }

    /// Sends no request.
    pub fn in_bucket(bucket: Bucket, url: StoreUrl) -> Self {
        let location = url.to_string();
        Self { root: location.as_str().into(), location, remote: Some((bucket, url)), observer: None }
    }

    pub fn observed_by(self, observer: Option<Observer>) -> Self {
        Self { observer, ..self }
    }

    /// Has `guard` see each change before the present observer does.
    pub fn guarded_by(self, guard: Observer) -> Self {
        let Some(observer) = self.observer.clone() else { return self.observed_by(Some(guard)) };
        self.observed_by(Some(Arc::new(move |change| guard(change).and_then(|()| observer(change)))))
    }

    /// A folder inside this one, under the same observer.
    pub fn inner(&self, path: &RelPath) -> Result<Self> {
        self.refuse_links(path)?;
        let inner =
            if self.is_remote() { self.child(path.as_str()) } else { Self::open(self.resolve(path))? };
        Ok(inner.observed_by(self.observer.clone()))
    }

    /// For reading. It need not exist.
    pub(crate) fn child(&self, name: &str) -> Self {
        match &self.remote {
            Some((bucket, url)) => Self::in_bucket(bucket.clone(), url.child(name)),
            None => Self::unchecked(self.root.join(name)),
        }
    }

    /// For reading.
    pub(crate) fn parent(&self) -> Option<Self> {
        match &self.remote {
            Some((bucket, url)) => Some(Self::in_bucket(bucket.clone(), url.parent()?)),
            None => Some(Self::unchecked(self.root.parent()?.into())),
        }
    }

    pub(crate) fn unchecked(root: PathBuf) -> Self {
        Self { location: root.to_string_lossy().into(), root, remote: None, observer: None }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn location(&self) -> &str {
        &self.location
    }

    pub fn name(&self) -> &str {
        self.root.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    pub fn is_remote(&self) -> bool {
        self.remote.is_some()
    }

    /// Its bucket, and its prefix there.
    pub(crate) fn bucket(&self) -> Option<(&Bucket, &str)> {
        self.remote.as_ref().map(|(bucket, url)| (bucket, url.prefix.as_str()))
    }

    pub fn resolve(&self, path: &RelPath) -> PathBuf {
        if self.is_remote() {
            format!("{}/{path}", self.location).into()
        } else {
            self.root.join(path.as_str())
        }
    }

    /// The path within this folder that an absolute path or a URL names, if it names one.
    pub fn relative(&self, path: &Path) -> Option<RelPath> {
        if let Some((_, url)) = &self.remote {
            return RelPath::new(url.path_to(&StoreUrl::parse(path.to_str()?).ok()?)?).ok();
        }
        let names = path.strip_prefix(&self.root).ok()?.iter().map(|name| name.to_str());
        RelPath::new(names.collect::<Option<Vec<_>>>()?.join("/")).ok()
    }

    pub fn list(&self) -> Result<Listing> {
        self.list_at_most(MAX_FILES)
    }

    pub(super) fn list_at_most(&self, most: usize) -> Result<Listing> {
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

    /// Makes changes whose order does not matter. Only an object store gains from making many at once.
    pub fn change_each<T: Sync>(&self, items: &[T], change: impl Fn(&T) -> Result<()> + Sync) -> Result<()> {
        if self.is_remote() {
            waiting_in_parallel(items, change).map(drop)
        } else {
            items.iter().try_for_each(change)
        }
    }

    pub fn free_bytes(&self) -> Option<u64> {
        (!self.is_remote()).then(|| fs4::available_space(&self.root).ok())?
    }

    /// Whether this user could create a file here, as far as that shows without creating one.
    pub fn is_writable(&self) -> bool {
        #[cfg(unix)]
        return self.is_remote() || rustix::fs::access(&self.root, rustix::fs::Access::WRITE_OK).is_ok();
        #[cfg(not(unix))]
        true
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
        if let Some((bucket, key)) = self.object(path) {
            let mut file = tempfile::tempfile().map_err(self.failure("make a temporary copy of", path))?;
            let result = fill(&mut file)?;
            return self.change("write", path, |_| bucket.upload(&key, &mut file)).map(|()| result);
        }
        let partial = RelPath::new(format!("{path}.partial"))?;
        let mut file = self.create(&partial, File::options().write(true).create(true).truncate(true))?;
        let result = fill(&mut file)?;
        self.change("write", path, |whole| {
            file.sync_all()?;
            drop(file);
            fs::rename(self.resolve(&partial), whole)
        })?;
        Ok(result)
    }

    /// Only in an object store.
    pub fn read_versioned(&self, path: &RelPath) -> Result<Versioned> {
        let object = self.object(path).ok_or(ErrorKind::Unsupported.into());
        self.required(path, object.and_then(|(bucket, key)| bucket.read(&key)))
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

    pub fn failure(&self, action: &'static str, path: &RelPath) -> impl FnOnce(io::Error) -> Error {
        move |source| Error::Io { action, path: self.resolve(path), source }
    }

    pub fn corrupt(&self, path: &RelPath, cause: impl ToString) -> Error {
        Error::Corrupt { path: self.resolve(path), cause: cause.to_string() }
    }

    pub(crate) fn missing(&self, path: &RelPath) -> Error {
        Error::Missing { path: self.resolve(path) }
    }

    /// Runs a decoder over a file; its error or panic names that file as damaged.
    pub fn decode<T, E: ToString>(
        &self,
        path: &RelPath,
        decoder: impl FnOnce() -> Result<T, E>,
    ) -> Result<T> {
        let result = crate::catch_panic(decoder).and_then(|result| result.map_err(|error| error.to_string()));
        result.map_err(|cause| self.corrupt(path, cause))
    }

    /// The bucket and key of a file in an object store.
    fn object(&self, path: &RelPath) -> Option<(&Bucket, String)> {
        self.remote.as_ref().map(|(bucket, url)| (bucket, url.child(path.as_str()).prefix))
    }

    fn unlisted(&self) -> impl FnOnce(io::Error) -> Error {
        |source| Error::Io { action: "list", path: self.root.clone(), source }
    }

    fn required<T>(&self, path: &RelPath, result: io::Result<T>) -> Result<T> {
        unless_absent(result).map_err(self.failure("read", path))?.ok_or_else(|| self.missing(path))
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

    fn refuse_links(&self, path: &RelPath) -> Result<()> {
        let mut parts = path.ancestors().chain([path.clone()]).map(|part| self.resolve(&part));
        parts
            .find(|part| !self.is_remote() && part.is_symlink())
            .map_or(Ok(()), |path| Err(Error::Link { path, targets: Vec::new() }))
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

fn unless_absent<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if is_absent(&error) => Ok(None),
        other => other.map(Some),
    }
}
