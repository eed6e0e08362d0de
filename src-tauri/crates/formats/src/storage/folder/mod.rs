//! A table's folder, on the local file system or in an object store.
//!
//! - No change goes through a link or lands outside the folder.
//! - A rename never replaces a file. In an object store it is a copy and then a delete, so it can stop between them.
//! - A written file appears whole or not at all.

mod changes;
mod reads;

use std::collections::HashSet;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use changes::Draft;

use super::{Bucket, RelPath, StoreUrl};
use crate::{Error, Result};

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

    /// Whether two names that differ only by case may be one file: by default on macOS and Windows, and on exFAT or SMB.
    pub(crate) fn may_ignore_case(&self) -> bool {
        let does = |(folders, files): (Vec<String>, _)| {
            ignores_case(&[folders, files].concat(), |name| self.root.join(name).exists())
        };
        !self.is_remote() && (cfg!(any(target_os = "macos", windows)) || self.children().is_ok_and(does))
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

    fn refuse_links(&self, path: &RelPath) -> Result<()> {
        let mut parts = path.ancestors().chain([path.clone()]).map(|part| self.resolve(&part));
        parts
            .find(|part| !self.is_remote() && part.is_symlink())
            .map_or(Ok(()), |path| Err(Error::Link { path, targets: Vec::new() }))
    }
}

/// Whether one of a folder's names also answers to a spelling that the folder does not list.
fn ignores_case(names: &[String], exists: impl Fn(&str) -> bool) -> bool {
    let mut respelled = names.iter().flat_map(|name| [name.to_ascii_uppercase(), name.to_ascii_lowercase()]);
    let listed: HashSet<&String> = names.iter().collect();
    respelled.find(|name| !listed.contains(name)).is_some_and(|name| exists(&name))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_ignores_case_if_it_answers_to_a_spelling_that_it_does_not_list() {
        let names = ["2026", "a", "A", "day=1"].map(String::from);

        assert!(ignores_case(&names, |name| names.iter().any(|own| own.eq_ignore_ascii_case(name))));
        assert!(!ignores_case(&names, |name| names.iter().any(|own| own == name)));
    }
}
