//! The log's files, which several processes share. None keeps one open, so any of them can rotate.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

const FILES: usize = 5;
const FILE_BYTES: u64 = 2_000_000;

pub struct LogFiles {
    pub folder: PathBuf,
    file_bytes: u64,
}

impl LogFiles {
    pub fn under(home: &Path) -> Self {
        Self { folder: home.join("logs"), file_bytes: FILE_BYTES }
    }

    /// It never creates the home: a command that needs none leaves none behind.
    pub fn append(&self, lines: &str) -> io::Result<()> {
        if self.size() >= self.file_bytes {
            drop(self.rotate());
            // Windows cannot rename a file that a viewer holds. The bound matters more than the lines.
            if self.size() >= 2 * self.file_bytes {
                return Err(ErrorKind::FileTooLarge.into());
            }
        }
        let open = || File::options().append(true).create(true).open(self.path(0));
        let opened = open().or_else(|_| {
            drop(fs::create_dir(&self.folder));
            open()
        });
        opened?.write_all(lines.as_bytes())
    }

    pub fn read(&self) -> io::Result<String> {
        let mut text = String::new();
        for age in (0..FILES).rev() {
            match fs::read(self.path(age)) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                bytes => text += &String::from_utf8_lossy(&bytes?),
            }
        }
        Ok(text)
    }

    fn rotate(&self) -> io::Result<()> {
        let lock =
            File::options().write(true).create(true).truncate(false).open(self.folder.join(".lock"))?;
        // A file system without locks is no reason to let the log grow.
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Ok(());
        }
        let shifted = if self.size() < self.file_bytes { Ok(()) } else { self.shift() };
        // Closing is not enough: a child process that is just starting has the file open too.
        drop(lock.unlock());
        shifted
    }

    fn shift(&self) -> io::Result<()> {
        // Only the files before the first gap move, so failing at the newest again and again loses no more.
        let gap = (1..FILES).find(|age| !self.path(*age).exists()).unwrap_or(FILES - 1);
        (0..gap).rev().try_for_each(|age| fs::rename(self.path(age), self.path(age + 1)))
    }

    fn size(&self) -> u64 {
        fs::metadata(self.path(0)).map_or(0, |file| file.len())
    }

    fn path(&self, age: usize) -> PathBuf {
        self.folder.join(if age == 0 { "lakeshift.log".into() } else { format!("lakeshift.{age}.log") })
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    fn small(home: &Path, file_bytes: u64) -> LogFiles {
        LogFiles { file_bytes, ..LogFiles::under(home) }
    }

    #[test]
    fn only_the_newest_lines_are_kept_and_they_are_read_in_order() {
        let home = tempfile::tempdir().unwrap();
        let files = small(home.path(), 50);

        (1000..2000).for_each(|number| files.append(&format!("{number}\n")).unwrap());

        let newest: String = (1950..2000).map(|number| format!("{number}\n")).collect();
        assert_eq!(files.read().unwrap(), newest);
        assert_eq!(fs::read_dir(&files.folder).unwrap().count(), FILES + 1);
    }

    #[test]
    fn writers_that_rotate_at_once_lose_and_break_no_line() {
        let home = tempfile::tempdir().unwrap();
        let line = |writer: usize, number: usize| format!("{writer} {number:03}");

        thread::scope(|scope| {
            for writer in 0..4 {
                let files = small(home.path(), 3000);
                scope.spawn(move || {
                    for number in 0..500 {
                        // It is turned away while the one that rotates is far behind.
                        while files.append(&(line(writer, number) + "\n")).is_err() {}
                    }
                });
            }
        });

        let files = LogFiles::under(home.path());
        let mut found: Vec<_> = files.read().unwrap().lines().map(String::from).collect();
        found.sort();
        assert_eq!(found, Vec::from_iter((0..2000).map(|at| line(at / 500, at % 500))));
        assert!(files.path(1).exists());
    }

    #[test]
    fn a_log_that_cannot_rotate_stops_growing() {
        let home = tempfile::tempdir().unwrap();
        let files = small(home.path(), 50);
        fs::create_dir_all(files.folder.join(".lock")).unwrap();

        (1000..2000).for_each(|number| drop(files.append(&format!("{number}\n"))));

        assert_eq!(files.size(), 100);
    }
}
