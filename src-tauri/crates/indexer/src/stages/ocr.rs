//! Reads the scans that the text stage left.

use std::sync::Arc;

use store::contents::{self, NewContent, OcrState};
use store::locations::{self, FileMetadata, LocationRow};
use store::versions::VersionMatcher;
use store::{Connection, Lock, documents};

use super::content::{PreparedContent, get_reader_key};

use super::word_limits::check_word_limits;
use crate::job::Job;
use crate::memory_budget::MemoryBudget;
use crate::{Indexer, Result, Stage};

impl Indexer {
    /// Returns whether there were any to read.
    pub(super) fn read_scans(&self, job: &Job) -> Result<bool> {
        let Some(_lock) = job.acquire_lock(&self.store, Lock::Ocr)? else { return Ok(false) };
        let scans = self.store.with_connection(locations::list_scan_locations)?;
        if scans.is_empty() || !reader::is_ocr_available() {
            return Ok(false);
        }
        let budget = Arc::<MemoryBudget>::default();
        let read_scan = |scan: &LocationRow| {
            let path = &scan.location.path;
            let mut _reservation = None;
            let read = || self.readers.read_with_ocr(path, &mut |_, _| (job.should_continue)());
            let result = budget.receive_document(read).and_then(|(document, reservation)| {
                _reservation = reservation;
                check_word_limits(&document.text.content).map(|()| document)
            });
            let is_cancelled = result.as_ref().is_err_and(|error| error.code() == "cancelled");
            // Committed at once, since it is too slow to risk repeating.
            if !is_cancelled && FileMetadata::read(path) == Some(scan.location.metadata) {
                let content =
                    NewContent { ocr: Some(OcrState::Done), ..PreparedContent::new(path, result).content };
                let _text_lock = self.store.lock(Lock::Text)?;
                self.store.write(|db| record_scan(db, scan, content))?;
                self.store.sync_search_index()?;
            }
            Ok(None::<()>)
        };
        job.process_items(
            Stage::Ocr,
            self.store.get_effective_settings()?.thread_count(),
            &scans,
            read_scan,
            |_| Ok(()),
        )?;
        self.readers.stop_idle_workers();

        Ok(true)
    }
}

fn record_scan(db: &mut Connection, scan: &LocationRow, content: NewContent) -> store::Result<()> {
    // The document may have taken its predecessor's id since the scan was listed.
    let current = locations::find_location(db, &scan.location.path)?;
    let Some(LocationRow { document_id, .. }) =
        current.filter(|row| row.location.metadata == scan.location.metadata)
    else {
        return Ok(());
    };
    let is_update_finished = !documents::has_orphan_candidates(db)?;
    match &content.failure {
        Some(failure) => contents::set_ocr_failure(db, document_id, failure)?,
        None => contents::replace_content(db, &get_reader_key(), document_id, content)?,
    }
    VersionMatcher::default().match_scan(db, document_id, &scan.location.path)?;
    if is_update_finished { documents::delete_orphans(db) } else { Ok(()) }
}
