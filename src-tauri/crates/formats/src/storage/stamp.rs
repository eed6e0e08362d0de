//! Tells from a listing alone that a file is still the one that was read.

use std::fs::Metadata;
use std::hash::{Hash, Hasher};
use std::time::SystemTime;

use object_store::ObjectMeta;

/// Changes with the file's bytes. It means nothing to another process, so it is never stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp(u64);

impl Stamp {
    pub fn of_object(object: &ObjectMeta) -> Option<Self> {
        Some(Self::of((object.e_tag.as_ref()?, object.size, object.last_modified)))
    }

    /// Goes by the time of the last change, which no program can set back. `listed_at` precedes the listing.
    #[cfg(unix)]
    pub fn of_file(file: &Metadata, listed_at: SystemTime) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        use std::time::{Duration, UNIX_EPOCH};

        let changed = Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?);
        // A second write within the same tick of the file system's clock would leave no trace.
        let tick = Duration::from_millis(if changed.subsec_nanos() == 0 { 3000 } else { 50 });
        let is_settled = listed_at.duration_since(UNIX_EPOCH).ok()?.saturating_sub(changed) > tick;
        is_settled.then(|| Self::of((file.ino(), file.len(), changed, file.modified().ok())))
    }

    /// Elsewhere the standard library gives only times that a program can set.
    #[cfg(not(unix))]
    pub fn of_file(_: &Metadata, _: SystemTime) -> Option<Self> {
        None
    }

    fn of(parts: impl Hash) -> Self {
        let mut hasher = std::hash::DefaultHasher::new();
        parts.hash(&mut hasher);
        Self(hasher.finish())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs::{self, File};
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_file_has_a_stamp_once_it_has_settled_and_another_after_a_disguised_write() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (start, path) = (SystemTime::now(), file.path());
        let stamp = |listed_at| Stamp::of_file(&fs::metadata(path).unwrap(), listed_at);
        let write = |text: &str| {
            fs::write(path, text).unwrap();
            File::options().write(true).open(path).unwrap().set_modified(start).unwrap();
        };
        let much_later = start + Duration::from_secs(3600);

        write("one");
        assert_eq!(stamp(start), None);
        let first = stamp(much_later).unwrap();
        assert_eq!(stamp(much_later), Some(first));

        while stamp(SystemTime::now()).is_none() {
            std::thread::sleep(Duration::from_millis(10));
        }
        write("two");
        assert_ne!(stamp(much_later), Some(first));
    }
}
