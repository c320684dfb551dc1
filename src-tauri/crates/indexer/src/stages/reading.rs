//! The text stage: reads the files that a scan found, and makes them searchable.

use std::cmp::Reverse;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use store::documents::{self, ContentHash, hash_path};
use store::locations::{FileMetadata, Location};
use store::search_index::SearchIndexWriter;
use store::{Lock, Store, catalog, contents};

use super::content::{PreparedContent, get_reader_key};
use super::recording::{ReadFile, record_files};
use super::word_limits::check_word_limits;
use crate::files::{PendingWrites, Scope, scan_directories};
use crate::job::Job;
use crate::memory_budget::{MemoryBudget, Reservation};
use crate::{Indexer, Result, Stage};

/// Each commit of the search index writes a segment, so a foreground update commits seldom.
const INDEX_COMMIT_INTERVAL: Duration = Duration::from_secs(30);
const BACKGROUND_INDEX_COMMIT_INTERVAL: Duration = Duration::from_secs(1);
/// One query for a hash costs as much as loading this many.
const HASH_QUERY_COST: usize = 30;

impl Indexer {
    /// Returns whether it ran to the end. Files that are still being written are left in `pending`.
    pub(crate) fn run_text_stage(
        &self,
        job: &Job,
        scope: &Scope,
        pending: &mut PendingWrites,
    ) -> Result<bool> {
        let Some(_lock) = job.acquire_lock(&self.store, Lock::Text)? else { return Ok(false) };
        if *scope == Scope::Everything {
            self.run_maintenance()?;
            job.report_start(Stage::Scan);
        }
        let (changes, availability) = scan_directories(&self.store, scope, &get_reader_key())?;
        let (changed_count, deleted_count) = (changes.changed_files.len(), changes.deleted_files.len());
        tracing::debug!(changed_count, deleted_count, "scanned");
        availability.record(&self.store)?;
        let mut files = self.record_moves(changes)?;
        pending.defer_unsettled_files(&mut files, Instant::now());
        // The newest first for a user who is waiting; otherwise the largest, so that all threads end together.
        files.sort_by_key(|file| {
            Reverse(if job.is_background { file.metadata.modified } else { file.metadata.size })
        });

        let is_complete = files.is_empty() || self.read_files(job, &files, pending)?;
        if is_complete
            && pending.should_end_update(Instant::now())
            && self.store.with_connection(documents::has_orphan_candidates)?
        {
            self.store.write(documents::delete_orphans)?;
        }
        self.store.sync_search_index()?;
        Ok(is_complete)
    }

    fn read_files<'a>(&self, job: &Job, files: &'a [Location], pending: &mut PendingWrites) -> Result<bool> {
        let (known_hashes, pending) = (KnownHashes::new(&self.store, files.len())?, Mutex::new(pending));
        let budget = Arc::<MemoryBudget>::default();
        let read_file = |location: &'a Location| {
            let Location { path, metadata, .. } = location;
            let mut reservation = None;
            let read_document = || {
                let document;
                (document, reservation) = budget.receive_document(|| self.readers.read(path))?;
                check_word_limits(&document.text.content).map(|()| document)
            };
            let (hash, result) = match reader::check_file_size(path, metadata.size as u64) {
                Err(error) => (hash_path(path), Some(Err(error))),
                Ok(()) => {
                    let hash = hash_file(path, metadata.size as u64);
                    let is_new = !known_hashes.contains(&hash)?;
                    (hash, is_new.then(read_document))
                }
            };
            // If it changed meanwhile, the hash may not be that of the text.
            if FileMetadata::read(path) != Some(*metadata)
                && pending.lock().defer_file(location, Instant::now())
            {
                return Ok(None);
            }
            let prepared = match result {
                // No file can be read, and none is at fault.
                Some(Err(error)) if error.code() == "setup" => return Err(error.into()),
                result => result.map(|result| PreparedContent::new(path, result)),
            };
            if let (Some(reservation), Some(PreparedContent { tokens, .. })) = (&mut reservation, &prepared) {
                reservation.grow_to(tokens.words.len() + tokens.compounds.len());
            }
            let desktop_tags = platform::file_tags::read_file_tags(path);
            Ok(Some((ReadFile { location, hash, prepared, desktop_tags }, reservation)))
        };
        let mut writer = SearchIndexWriter::open(&self.store)?;
        let interval =
            if job.is_background { BACKGROUND_INDEX_COMMIT_INTERVAL } else { INDEX_COMMIT_INTERVAL };
        let mut last_index_commit = Instant::now();
        let commit = |batch: Vec<(ReadFile, Option<Reservation>)>| {
            let (batch, _reservations): (Vec<_>, Vec<_>) = batch.into_iter().unzip();
            let hashes: Vec<_> = batch.iter().filter(|file| !file.is_blank()).map(|file| file.hash).collect();
            writer.apply_log(self.store.write(|db| record_files(db, batch))?)?;
            known_hashes.extend(hashes);
            if last_index_commit.elapsed() > interval {
                writer.commit()?;
                last_index_commit = Instant::now();
            }
            Ok(())
        };
        let thread_count = self.store.get_effective_settings()?.thread_count();
        let result = job.process_items_with_flush(
            Stage::Text,
            thread_count,
            files,
            read_file,
            || budget.is_half_used(),
            commit,
        );
        self.readers.stop_idle_workers();
        let is_complete = result?;
        writer.finish()?;
        Ok(is_complete)
    }
}

/// Tells which contents need no reading, at a cost that depends on the number of files and not on the library.
struct KnownHashes<'a> {
    store: &'a Store,
    /// All of them, if there are so many files that loading them is cheaper than a query for each.
    loaded: Option<Mutex<FxHashSet<ContentHash>>>,
}

impl<'a> KnownHashes<'a> {
    fn new(store: &'a Store, file_count: usize) -> store::Result<Self> {
        store.read(|db| {
            let is_bulk =
                file_count * HASH_QUERY_COST > catalog::get_catalog_state(db)?.document_count as usize;
            let loaded = is_bulk.then(|| contents::list_current_hashes(db, &get_reader_key())).transpose()?;
            Ok(Self { store, loaded: loaded.map(Mutex::new) })
        })
    }

    fn contains(&self, hash: &ContentHash) -> store::Result<bool> {
        match &self.loaded {
            Some(hashes) => Ok(hashes.lock().contains(hash)),
            None => {
                self.store.with_connection(|db| contents::is_content_current(db, &get_reader_key(), hash))
            }
        }
    }

    fn extend(&self, committed: Vec<ContentHash>) {
        if let Some(hashes) = &self.loaded {
            hashes.lock().extend(committed);
        }
    }
}

/// Hashes at most `size` bytes, so that it ends although the file grows.
fn hash_file(path: &Path, size: u64) -> ContentHash {
    let mut hasher = blake3::Hasher::new();
    match File::open(path).and_then(|file| hasher.update_reader(file.take(size))) {
        Ok(hasher) if hasher.count() > 0 => hasher.finalize().into(),
        _ => hash_path(path),
    }
}
