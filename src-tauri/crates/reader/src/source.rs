//! A document's bytes. A large PDF or archive consists mostly of images, so it is read from disk on demand.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use crate::limits::MAX_TEXT_BYTES;
use crate::{Error, ExceededLimit, Result};

const MAX_IN_MEMORY_BYTES: u64 = 16 << 20;

pub enum Source {
    Memory(Cursor<Vec<u8>>),
    Disk { file: BufReader<File>, size: u64 },
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        let source = Self::Disk { file: BufReader::new(file), size };
        if size > MAX_IN_MEMORY_BYTES { Ok(source) } else { source.into_bytes().map(Self::from) }
    }

    pub fn size(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.get_ref().len() as u64,
            Self::Disk { size, .. } => *size,
        }
    }

    /// Returns up to `length` bytes from offset `start`, and rewinds the source.
    pub fn peek(&mut self, start: u64, length: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length as usize);
        self.seek(SeekFrom::Start(start))?;
        self.take(length).read_to_end(&mut bytes)?;
        self.rewind()?;
        Ok(bytes)
    }

    pub fn into_bytes(self) -> Result<Vec<u8>> {
        match self {
            Self::Memory(bytes) => Ok(bytes.into_inner()),
            Self::Disk { size, .. } if size > MAX_TEXT_BYTES => Err(Error::TooLarge(ExceededLimit::FileSize)),
            Self::Disk { file, size } => {
                let mut bytes = Vec::with_capacity(size as usize);
                file.take(size).read_to_end(&mut bytes)?;
                Ok(bytes)
            }
        }
    }
}

impl From<Vec<u8>> for Source {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Memory(Cursor::new(bytes))
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Memory(bytes) => bytes.read(buffer),
            Self::Disk { file, .. } => file.read(buffer),
        }
    }
}

impl Seek for Source {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        match self {
            Self::Memory(bytes) => bytes.seek(position),
            Self::Disk { file, .. } => file.seek(position),
        }
    }
}
