//! A memory-mapped copy of the active model's vectors, which a search scans.
//!
//! The file is only appended to. The database records how much of it is committed, so bytes that a crash
//! leaves after that length are ignored. It may keep the records of deleted contents until it is rewritten.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::cache_keys::ActiveKeys;
use crate::connection::sql;
use crate::encoding::decode_postcard;
use crate::files::{open_private_file, remove_files_with_prefix};
use crate::state::{StateRecord, get_state, set_state};
use crate::vectors::Passage;
use crate::{CacheKeyId, Connection, Error, Result, Store};

const FILE_PREFIX: &str = "library.vectors-";
/// A file with fewer rows is never compacted.
const MIN_COMPACTED_ROW_COUNT: u64 = 1_024;

/// Precedes the values of each vector.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct RecordHeader {
    pub content_id: u32,
    pub scale: f32,
    /// The passage's byte range, which is empty for a whole document.
    pub start: u32,
    pub end: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct VectorFileState {
    /// Random, so that a file is never mistaken for that of another database.
    generation: u64,
    model_key: CacheKeyId,
    byte_count: u64,
    /// The number of rows of `vectors` in the file, and the id of the last.
    row_count: u64,
    last_row_id: i64,
    /// The `row_count` at which to check next whether most records are of deleted rows.
    next_check: u64,
}

impl StateRecord for VectorFileState {
    const NAME: &str = "vector_file";
}

impl VectorFileState {
    fn get_path(&self, directory: &Path) -> PathBuf {
        directory.join(format!("{FILE_PREFIX}{:016x}", self.generation))
    }

    fn is_intact(&self, directory: &Path) -> bool {
        self.get_path(directory).metadata().map_or(0, |file| file.len()) >= self.byte_count
    }

    /// Writes the records of the rows after `last_row_id`.
    fn append_records(&mut self, db: &mut Connection, output: &mut impl Write, path: &Path) -> Result<()> {
        let rows = sql!(
            "SELECT id, content_id, data FROM vectors WHERE id > ?1 AND model_key = ?2 ORDER BY id",
            self.last_row_id,
            self.model_key
        );
        db.for_each_row(rows, |(id, content_id, data): (i64, u32, Vec<u8>)| {
            for Passage { range, vector } in decode_postcard::<Vec<Passage>>(&data)? {
                let (start, end) = (range.start as u32, range.end as u32);
                let header = RecordHeader { content_id, scale: vector.scale, start, end };
                for bytes in [bytemuck::bytes_of(&header), bytemuck::cast_slice(&vector.values)] {
                    output.write_all(bytes).map_err(Error::with_path(path))?;
                    self.byte_count += bytes.len() as u64;
                }
            }
            (self.last_row_id, self.row_count) = (id, self.row_count + 1);
            Ok(())
        })
    }
}

/// The records of one model: each a [`RecordHeader`] and a signed byte per dimension. Of two records of a
/// whole document, the later one is current.
pub struct VectorRecords {
    state: VectorFileState,
    bytes: Box<dyn Deref<Target = [u8]> + Send + Sync>,
}

impl VectorRecords {
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether these are the committed records of the model with `model_key`.
    pub fn is_current(&self, db: &mut Connection, model_key: CacheKeyId) -> Result<bool> {
        Ok(self.state == get_state_for(db, model_key)?)
    }
}

fn get_state_for(db: &mut Connection, model_key: CacheKeyId) -> Result<VectorFileState> {
    let state: VectorFileState = get_state(db)?;
    Ok(if state.model_key == model_key { state } else { VectorFileState { model_key, ..Default::default() } })
}

impl Store {
    /// Maps the file or, if it is missing or truncated, reads the records from the database.
    pub fn open_vector_records(&self, db: &mut Connection, model_key: CacheKeyId) -> Result<VectorRecords> {
        let state = get_state_for(db, model_key)?;
        let path = state.get_path(&self.directory);
        if state.byte_count > 0
            && state.is_intact(&self.directory)
            && let Ok(file) = File::open(&path)
        {
            // SAFETY: committed bytes are never changed or truncated; a rewrite creates another file.
            let map = unsafe { memmap2::MmapOptions::new().len(state.byte_count as usize).map(&file) };
            return Ok(VectorRecords { state, bytes: Box::new(map.map_err(Error::with_path(&path))?) });
        }
        let mut bytes = Vec::new();
        VectorFileState { model_key, ..Default::default() }.append_records(db, &mut bytes, &path)?;
        Ok(VectorRecords { state, bytes: Box::new(bytes) })
    }

    /// Brings the file up to date. Call it in each transaction that writes vectors or activates keys.
    pub fn sync_vector_file(&self, db: &mut Connection) -> Result<()> {
        let model_key = get_state::<ActiveKeys>(db)?.model;
        let mut state = get_state_for(db, model_key)?;
        if state.generation == 0 || !state.is_intact(&self.directory) {
            return self.rewrite_vector_file(db);
        }
        if state.row_count >= state.next_check {
            let live_count: i64 = db.fetch_scalar(sql!("SELECT count(*) FROM vectors"))?;
            if state.row_count > 2 * live_count as u64 {
                return self.rewrite_vector_file(db);
            }
            state.next_check = state.row_count + state.row_count / 2;
        }
        self.append_to_vector_file(db, state)
    }

    /// Writes a new file, without the records of deleted rows, and removes all earlier files.
    pub fn rewrite_vector_file(&self, db: &mut Connection) -> Result<()> {
        // Windows refuses while another process maps a file. The next rewrite tries again.
        remove_files_with_prefix(&self.directory, FILE_PREFIX)?;
        let state = VectorFileState {
            generation: fastrand::u64(1..),
            model_key: get_state::<ActiveKeys>(db)?.model,
            next_check: MIN_COMPACTED_ROW_COUNT,
            ..Default::default()
        };
        self.append_to_vector_file(db, state)
    }

    fn append_to_vector_file(&self, db: &mut Connection, mut state: VectorFileState) -> Result<()> {
        let (path, committed_bytes) = (state.get_path(&self.directory), state.byte_count);
        let mut file = BufWriter::with_capacity(1 << 18, open_private_file(&path)?);
        file.seek(SeekFrom::Start(committed_bytes)).map_err(Error::with_path(&path))?;
        state.append_records(db, &mut file, &path)?;
        if state.byte_count > committed_bytes {
            let file = file.into_inner().map_err(io::Error::from);
            file.and_then(|file| file.sync_data()).map_err(Error::with_path(&path))?;
        }
        set_state(db, &state)
    }
}
