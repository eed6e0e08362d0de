//! Sends a large file to the disk while it is written, so that little is left to wait for at its end.

use std::fs::File;
use std::io::{self, Write};
use std::thread::{self, JoinHandle};

const STRIDE_BYTES: usize = 32 << 20;

/// It must be flushed: a failure of the disk is told only once, and may have been told to its thread.
pub struct WriteBack<'a> {
    file: &'a File,
    /// `None` for a temporary file, which need never reach the disk.
    unsent: Option<usize>,
    sending: Option<JoinHandle<io::Result<()>>>,
}

impl<'a> WriteBack<'a> {
    pub(super) fn new(file: &'a File, is_temporary: bool) -> Self {
        Self { file, unsent: (!is_temporary).then_some(0), sending: None }
    }

    fn wait(&mut self) -> io::Result<()> {
        let Some(sending) = self.sending.take() else { return Ok(()) };
        sending.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Write for WriteBack<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_due = self.unsent.is_some_and(|unsent| unsent >= STRIDE_BYTES);
        if is_due && self.sending.as_ref().is_none_or(JoinHandle::is_finished) {
            self.wait()?;
            let file = self.file.try_clone()?;
            self.sending = Some(thread::Builder::new().spawn(move || file.sync_data())?);
            self.unsent = Some(0);
        }
        let written = self.file.write(bytes)?;
        self.unsent = self.unsent.map(|unsent| unsent.saturating_add(written));
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.wait()
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// A pipe takes every write, and refuses every sync.
    fn into_a_pipe(bytes: usize, is_temporary: bool) -> io::Result<()> {
        let (mut reader, writer) = io::pipe()?;
        thread::spawn(move || io::copy(&mut reader, &mut io::sink()));
        let file = File::from(std::os::fd::OwnedFd::from(writer));
        let mut writer = WriteBack::new(&file, is_temporary);
        writer.write_all(&vec![0; bytes])?;
        writer.write_all(b"end")?;
        writer.flush()
    }

    #[test]
    fn a_sync_that_fails_in_the_background_fails_the_file() {
        assert!(into_a_pipe(STRIDE_BYTES, false).is_err());
    }

    #[test]
    fn a_small_or_temporary_file_is_not_synced() {
        assert!(into_a_pipe(1000, false).is_ok());
        assert!(into_a_pipe(STRIDE_BYTES, true).is_ok());
    }
}
