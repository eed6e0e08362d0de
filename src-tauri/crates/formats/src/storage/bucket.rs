//! A bucket's objects, in the terms of a file system. Every call blocks, and object_store retries what it safely can.

use std::error::Error as _;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use futures::future::try_join_all;
use futures::{StreamExt, TryStreamExt, stream};
use lakeshift_core::{BucketSettings, Secret};
use object_store::path::Path as Key;
use object_store::{GetOptions, GetRange, ObjectMeta, ObjectStore, ObjectStoreExt, PutMode, UpdateVersion};

use super::credentials::{CREDENTIALS, connect};
use super::{Entry, Stamp, StoreUrl, WORK_FOLDER};
use crate::work::{REQUESTS_AT_ONCE, runtime};
use crate::{Error, Result};

const PART_BYTES: usize = 16 << 20;
const PARTS_AT_ONCE: usize = 4;
/// S3 copies no larger object in one request.
const MAX_COPIED_BYTES: u64 = 5 << 30;
/// With more folders than this at the top, one listing of everything takes fewer requests.
const MAX_LISTED_APART: usize = 1000;

#[derive(Clone)]
pub struct Bucket {
    pub(crate) store: Arc<dyn ObjectStore>,
}

/// An object as it was read or written, which a conditional put can insist on.
pub struct Versioned {
    pub bytes: Vec<u8>,
    version: UpdateVersion,
}

impl Bucket {
    /// Without a secret, it signs in as the cloud's own tools would.
    pub fn connect(url: &StoreUrl, settings: &BucketSettings, secret: Option<&Secret>) -> Result<Self> {
        let connected = runtime()?.block_on(connect(url, settings, secret));
        connected.map(Self::over).map_err(|error| Error::Io {
            action: "connect to",
            path: url.origin().into(),
            source: io::Error::new(ErrorKind::PermissionDenied, explain(error).to_string()),
        })
    }

    pub fn over(store: Arc<dyn ObjectStore>) -> Self {
        Self { store }
    }

    /// The objects under a prefix, by their paths within it, but for its work folder. It stops past `most`.
    pub(super) fn list(&self, prefix: &str, most: usize) -> io::Result<Vec<(String, Entry)>> {
        let root = key(prefix)?;
        let work = root.clone().join(WORK_FOLDER);
        let objects = wait(async {
            let top = self.store.list_with_delimiter(Some(&root)).await?;
            let (mut objects, mut folders) = (top.objects, top.common_prefixes);
            folders.retain(|folder| *folder != work);
            if folders.len() > MAX_LISTED_APART {
                (objects, folders) = (Vec::new(), vec![root.clone()]);
            }
            let below = stream::iter(folders).map(|folder| self.store.list(Some(&folder)));
            let below = below.flatten_unordered(REQUESTS_AT_ONCE);
            let outside_work =
                below.try_filter(|object| std::future::ready(!object.location.prefix_matches(&work)));
            objects.extend(outside_work.take(most + 1).try_collect::<Vec<_>>().await?);
            // A listing that was cut short must stay too long, so that it is refused.
            if objects.len() > most { Ok(objects) } else { self.without_markers(objects).await }
        })?;
        Ok(objects
            .iter()
            .filter_map(|object| Some((below(&root, &object.location)?, entry_of(object))))
            .collect())
    }

    /// The names of the folders and of the objects directly under a prefix.
    pub(super) fn children(&self, prefix: &str) -> io::Result<(Vec<String>, Vec<String>)> {
        let root = key(prefix)?;
        let found = wait(self.store.list_with_delimiter(Some(&root)))?;
        let folders = found.common_prefixes.iter().filter_map(|folder| below(&root, folder));
        Ok((
            folders.collect(),
            found.objects.iter().filter_map(|object| below(&root, &object.location)).collect(),
        ))
    }

    pub(super) fn entry(&self, path: &str) -> io::Result<Entry> {
        wait(self.store.head(&key(path)?)).map(|object| entry_of(&object))
    }

    pub(super) fn read(&self, path: &str) -> io::Result<Versioned> {
        let path = key(path)?;
        wait(async {
            let got = self.store.get(&path).await?;
            let version = UpdateVersion { e_tag: got.meta.e_tag.clone(), version: got.meta.version.clone() };
            Ok(Versioned { bytes: got.bytes().await?.into(), version })
        })
    }

    pub(super) fn read_range(&self, path: &str, range: Range<u64>) -> io::Result<Bytes> {
        if range.is_empty() { Ok(Bytes::new()) } else { wait(self.store.get_range(&key(path)?, range)) }
    }

    /// The object's size, and its last bytes.
    pub(super) fn read_tail(&self, path: &str, length: u64) -> io::Result<(u64, Bytes)> {
        let (location, range) = (key(path)?, Some(GetRange::Suffix(length)));
        let at_once = wait(async {
            let got = self.store.get_opts(&location, GetOptions { range, ..GetOptions::default() }).await?;
            Ok((got.meta.size, got.bytes().await?))
        });
        // Azure has no ranges from the end, and an empty object has no range at all.
        at_once.or_else(|_| {
            let size = self.entry(path)?.size;
            Ok((size, self.read_range(path, size.saturating_sub(length)..size)?))
        })
    }

    pub(super) fn download(&self, path: &str, into: &mut File) -> io::Result<()> {
        let size = self.entry(path)?.size;
        for start in (0..size).step_by(PART_BYTES) {
            into.write_all(&self.read_range(path, start..size.min(start + PART_BYTES as u64))?)?;
        }
        into.rewind()
    }

    pub(super) fn upload(&self, path: &str, file: &mut File) -> io::Result<()> {
        let path = key(path)?;
        file.rewind()?;
        let mut next_part = || {
            let mut part = Vec::new();
            Read::by_ref(file).take(PART_BYTES as u64).read_to_end(&mut part).map(|_| Bytes::from(part))
        };
        let mut part = next_part()?;
        if part.len() < PART_BYTES {
            return wait(self.store.put(&path, part.into())).map(drop);
        }
        let mut upload = wait(self.store.put_multipart(&path))?;
        let mut send_all = || {
            while !part.is_empty() {
                let mut sending = Vec::new();
                while sending.len() < PARTS_AT_ONCE && !part.is_empty() {
                    sending.push(upload.put_part(std::mem::replace(&mut part, next_part()?).into()));
                }
                wait(try_join_all(sending))?;
            }
            wait(upload.complete()).map(drop)
        };
        // The store charges for the parts of an upload that was never ended.
        send_all().inspect_err(|_| drop(wait(upload.abort())))
    }

    /// Writes an object only if it is still `expected`, or absent. Fails as `AlreadyExists` otherwise.
    pub(super) fn put_if(
        &self,
        path: &str,
        bytes: Vec<u8>,
        expected: Option<&Versioned>,
    ) -> io::Result<Versioned> {
        let mode = expected.map_or(PutMode::Create, |earlier| PutMode::Update(earlier.version.clone()));
        match wait(self.store.put_opts(&key(path)?, bytes.clone().into(), mode.into())) {
            Ok(put) => Ok(Versioned { bytes, version: put.into() }),
            // A put whose answer was lost is sent again, and then meets its own result.
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                self.read(path).ok().filter(|found| found.bytes == bytes).ok_or(error)
            }
            Err(error) => Err(error),
        }
    }

    pub(super) fn copy(&self, from: &str, to: &str, size: u64) -> io::Result<()> {
        if size <= MAX_COPIED_BYTES {
            return wait(self.store.copy(&key(from)?, &key(to)?));
        }
        let mut file = tempfile::tempfile()?;
        self.download(from, &mut file)?;
        self.upload(to, &mut file)
    }

    pub(super) fn delete(&self, path: &str) -> io::Result<()> {
        wait(self.store.delete(&key(path)?))
    }

    pub(super) fn delete_under(&self, prefix: &str) -> io::Result<()> {
        let keys = self.store.list(Some(&key(prefix)?)).map_ok(|object| object.location);
        wait(async { self.store.delete_stream(keys.boxed()).try_collect::<Vec<_>>().await }).map(drop)
    }

    /// Hadoop and the consoles mark a folder with an empty object whose name ends with a slash. object_store lists
    /// it without the slash, so only asking for it tells it from an empty file.
    async fn without_markers(&self, objects: Vec<ObjectMeta>) -> object_store::Result<Vec<ObjectMeta>> {
        let may_be_marker = |object: &ObjectMeta| {
            let name = object.location.filename().unwrap_or_default();
            object.size == 0 && !name.ends_with(".requested") && !name.ends_with(".inflight")
        };
        let (doubtful, mut files): (Vec<_>, Vec<_>) = objects.into_iter().partition(may_be_marker);
        let ask = async |object: ObjectMeta| match self.store.head(&object.location).await {
            Ok(found) => Ok((found.size == 0).then_some(object)),
            Err(object_store::Error::NotFound { .. }) => Ok(None),
            Err(error) => Err(error),
        };
        let asked: Vec<_> =
            stream::iter(doubtful).map(ask).buffer_unordered(REQUESTS_AT_ONCE).try_collect().await?;
        files.extend(asked.into_iter().flatten());
        Ok(files)
    }
}

fn key(path: &str) -> io::Result<Key> {
    Key::parse(path).map_err(|error| io::Error::new(ErrorKind::InvalidFilename, error))
}

fn below(root: &Key, path: &Key) -> Option<String> {
    let rest = path.as_ref().strip_prefix(root.as_ref())?.trim_start_matches('/');
    (!rest.is_empty()).then(|| rest.into())
}

fn entry_of(object: &ObjectMeta) -> Entry {
    let modified_ms = object.last_modified.timestamp_millis().unsigned_abs();
    Entry { size: object.size, modified_ms, stamp: Stamp::of_object(object) }
}

fn wait<T>(request: impl Future<Output = object_store::Result<T>>) -> io::Result<T> {
    runtime().map_err(io::Error::other)?.block_on(request).map_err(explain)
}

/// Keeps the store's own code and message, or else the innermost cause. The rest can repeat a signed request.
fn explain(error: object_store::Error) -> io::Error {
    use object_store::Error::*;
    let whole = error.to_string();
    let tag = |name: &str| Some(whole.split_once(&format!("<{name}>"))?.1.split(['<', '\n']).next()?.trim());
    let causes = || std::iter::successors(error.source(), |cause| (*cause).source());
    let innermost = || causes().last().map_or(whole.clone(), ToString::to_string);
    let kind = match &error {
        NotFound { .. } => ErrorKind::NotFound,
        AlreadyExists { .. } | Precondition { .. } | NotModified { .. } => ErrorKind::AlreadyExists,
        PermissionDenied { .. } | Unauthenticated { .. } | Generic { store: CREDENTIALS, .. } => {
            ErrorKind::PermissionDenied
        }
        NotImplemented { .. } | NotSupported { .. } => ErrorKind::Unsupported,
        _ if whole.contains("403 Forbidden") || tag("Code") == Some("ExpiredToken") => {
            ErrorKind::PermissionDenied
        }
        _ if whole.contains("404 Not Found") => ErrorKind::NotFound,
        _ if whole.contains("501 Not Implemented") => ErrorKind::Unsupported,
        _ => ErrorKind::Other,
    };
    let message = match (tag("Code"), tag("Message"), &error) {
        (Some(code), Some(message), _) => format!("{} ({code})", message.trim_end_matches('.')),
        (.., Generic { store: CREDENTIALS, .. }) => format!("no credentials could be had: {}", innermost()),
        _ => innermost(),
    };
    let message = message.split_whitespace().map(|word| word.split('?').next().unwrap_or(word));
    io::Error::new(kind, message.collect::<Vec<_>>().join(" ").trim_end_matches([':', '.']).to_owned())
}
