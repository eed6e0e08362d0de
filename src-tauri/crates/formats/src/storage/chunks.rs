//! A file that Parquet's reader can jump about in. Of an object, only the blocks that are read are fetched.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Take, Write};
use std::sync::{Arc, Mutex, PoisonError};

use bytes::Bytes;
use parquet::file::reader::{ChunkReader, Length};

use super::{Folder, RelPath};
use crate::Result;

const BLOCK_BYTES: u64 = 4 << 20;

#[derive(Clone)]
pub struct Chunks {
    shared: Arc<Shared>,
    position: u64,
}

struct Shared {
    folder: Folder,
    path: RelPath,
    size: u64,
    state: Mutex<State>,
}

struct State {
    /// The file itself, or a temporary one with the blocks that have been fetched.
    file: File,
    fetched: Option<HashSet<u64>>,
    /// Why a block could not be fetched, which a decoder would report as damage.
    failure: Option<crate::Error>,
}

impl Chunks {
    pub fn open(folder: &Folder, path: &RelPath) -> Result<Self> {
        if !folder.is_remote() {
            return Self::over(folder, path, folder.open_file(path)?);
        }
        let size = folder.entry(path)?.ok_or_else(|| folder.missing(path))?.size;
        let file = tempfile::tempfile().map_err(folder.failure("fetch", path))?;
        Ok(Self::new(folder, path, size, State { file, fetched: Some(HashSet::new()), failure: None }))
    }

    /// `file` stands for the one at the path.
    pub fn over(folder: &Folder, path: &RelPath, file: File) -> Result<Self> {
        let size = file.metadata().map_err(folder.failure("read", path))?.len();
        Ok(Self::new(folder, path, size, State { file, fetched: None, failure: None }))
    }

    /// As [`Folder::decode`], for a decoder that reads these chunks.
    pub fn decode<T, E: ToString>(&self, decoder: impl FnOnce() -> Result<T, E>) -> Result<T> {
        let Shared { folder, path, state, .. } = &*self.shared;
        let failure = || state.lock().unwrap_or_else(PoisonError::into_inner).failure.take();
        folder.decode(path, decoder).map_err(|damage| failure().unwrap_or(damage))
    }

    fn new(folder: &Folder, path: &RelPath, size: u64, state: State) -> Self {
        let shared = Shared { folder: folder.clone(), path: path.clone(), size, state: Mutex::new(state) };
        Self { shared: Arc::new(shared), position: 0 }
    }

    fn from(&self, position: u64) -> Self {
        Self { shared: self.shared.clone(), position }
    }

    /// Lets `read` take some of the bytes from the position to the end of its block, and say how many it took.
    fn advance(&mut self, read: impl FnOnce(Take<&mut File>) -> io::Result<usize>) -> io::Result<usize> {
        let Shared { folder, path, size, state } = &*self.shared;
        let State { file, fetched, failure } = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
        let start = self.position - self.position % BLOCK_BYTES;
        let end = (*size).min(start.saturating_add(BLOCK_BYTES));
        if let Some(fetched) = fetched.as_mut().filter(|fetched| start < end && !fetched.contains(&start)) {
            let block = folder.read_range(path, start..end).map_err(|error| {
                *failure = Some(error);
                io::Error::other("a part of it could not be fetched")
            })?;
            file.seek(SeekFrom::Start(start))?;
            file.write_all(&block)?;
            fetched.insert(start);
        }
        file.seek(SeekFrom::Start(self.position))?;
        let length = read(file.take(end.saturating_sub(self.position)))?;
        self.position += length as u64;
        Ok(length)
    }
}

impl Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.advance(|mut block| block.read(buffer))
    }
}

impl Length for Chunks {
    fn len(&self) -> u64 {
        self.shared.size
    }
}

impl ChunkReader for Chunks {
    type T = BufReader<Self>;

    fn get_read(&self, start: u64) -> parquet::errors::Result<Self::T> {
        Ok(BufReader::new(self.from(start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> parquet::errors::Result<Bytes> {
        if start.saturating_add(length as u64) > self.len() {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        // Unlike `read_exact`, this needs no buffer of zeros.
        let (mut bytes, mut rest) = (Vec::with_capacity(length), self.from(start));
        while bytes.len() < length {
            let lacking = (length - bytes.len()) as u64;
            if rest.advance(|block| block.take(lacking).read_to_end(&mut bytes))? == 0 {
                return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
            }
        }
        Ok(bytes.into())
    }
}
