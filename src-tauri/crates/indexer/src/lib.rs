//! Indexing: `scan -> read -> store text -> keyphrases + vector -> tags, topics -> passages`.
//!
//! Each stage asks the database what is left to do and commits as it goes, so it can be stopped or killed
//! anywhere. Its lock keeps two processes from doing the same work. [`Indexer::update`] runs the stages in
//! the caller's thread, and [`Indexer::start_background`] runs them whenever files change.

mod api;
mod background;
mod batch_queue;
mod directories;
mod error;
mod files;
mod job;
mod memory_budget;
mod stages;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use api::{Event, Progress, Stage};
pub use background::{BackgroundThreads, ForegroundRequest, IndexingStatus};
use embedder::{EmbedderCache, Model};
pub use error::{Error, Result};
pub use memory_budget::{MemoryBudget, Reservation};
use store::cache_keys::{ExtractionConfig, activate_keys};
use store::locations::{self, FileMetadata};
use store::settings::Settings;
use store::state::{get_state, set_state};
use store::{DocumentId, Store, catalog, contents};

use crate::background::{Input, SharedScheduler};
use crate::files::{PendingWrites, Scope};
use crate::job::Job;

/// How long files that are still being written may postpone the later stages of the other files.
const MAX_STAGE_DELAY: Duration = Duration::from_secs(3);

pub struct Indexer {
    store: Arc<Store>,
    readers: Arc<reader::Pool>,
    embedders: Arc<EmbedderCache>,
    scheduler: Arc<SharedScheduler>,
}

impl Indexer {
    pub fn new(store: Arc<Store>, readers: Arc<reader::Pool>, embedders: Arc<EmbedderCache>) -> Self {
        Self { store, readers, embedders, scheduler: Arc::default() }
    }

    /// Brings the library up to date as far as `until`, waiting for files that are still being written.
    /// The tags stage includes topics and OCR.
    pub fn update(&self, until: Stage, report: &(dyn Fn(Progress) + Sync)) -> Result<()> {
        let job = Job { report, ..Job::silent() };
        let mut pending = PendingWrites::for_update();
        self.run_text_stage(&job, &Scope::Everything, &mut pending)?;
        let started = Instant::now();
        self.read_pending_files(&job, &mut pending, |_| started.elapsed() < MAX_STAGE_DELAY)?;
        self.run_later_stages(&job, until)?;
        if !pending.is_empty() {
            self.read_pending_files(&job, &mut pending, |_| true)?;
            self.run_later_stages(&job, until)?;
        }
        Ok(())
    }

    /// Runs the text stage. Of the files that are still being written, it waits only for `files`.
    pub fn update_files(&self, files: &[PathBuf], report: &(dyn Fn(Progress) + Sync)) -> Result<()> {
        let (job, mut pending) = (Job { report, ..Job::silent() }, PendingWrites::for_update());
        let paths: Vec<_> = files.iter().map(|path| store::resolve_path(path)).collect();
        self.run_text_stage(&job, &Scope::Everything, &mut pending)?;
        self.read_pending_files(&job, &mut pending, |pending| paths.iter().any(|path| pending.contains(path)))
    }

    fn read_pending_files(
        &self,
        job: &Job,
        pending: &mut PendingWrites,
        should_wait: impl Fn(&PendingWrites) -> bool,
    ) -> Result<()> {
        while !pending.is_empty() && should_wait(pending) {
            std::thread::sleep(PendingWrites::POLL_INTERVAL);
            self.run_text_stage(job, &pending.to_scope(), pending)?;
        }
        Ok(())
    }

    fn run_later_stages(&self, job: &Job, until: Stage) -> Result<()> {
        if until >= Stage::Tags {
            self.run_tags_stage(job)?;
        }
        if until >= Stage::Passages {
            self.embed_passages(job)?;
        }
        Ok(())
    }

    /// Whether all `files` are in the library, and have not changed since they were read.
    pub fn are_files_current(&self, files: &[PathBuf]) -> Result<bool> {
        Ok(self.store.read(|db| {
            for path in files.iter().map(|path| store::resolve_path(path)) {
                let Some(row) = locations::find_location(db, &path)? else { return Ok(false) };
                if FileMetadata::read(&path).is_some_and(|current| current != row.location.metadata) {
                    return Ok(false);
                }
            }
            Ok(true)
        })?)
    }

    /// Has the next update read these documents again.
    pub fn retry_documents(&self, ids: &[DocumentId]) -> Result<()> {
        self.store.write(|db| contents::request_retry(db, ids))?;
        self.scheduler.handle(Input::Restart);
        Ok(())
    }

    /// A new method or model reaches the documents at the next update.
    pub fn set_settings(&self, settings: &Settings) -> Result<()> {
        let settings =
            Settings { model: Model::find(&settings.model)?.name().to_owned(), ..settings.clone() };
        if settings == self.store.with_connection(get_state)? {
            return Ok(());
        }
        let config = ExtractionConfig::new(&settings)?;
        self.store.write(|db| {
            set_state(db, &settings)?;
            activate_keys(db, &config)?;
            catalog::mark_changed(db)
        })?;
        self.scheduler.handle(Input::Restart);
        Ok(())
    }
}
