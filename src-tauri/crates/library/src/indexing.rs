//! The calls that go to the indexer, which documents them.

use std::path::{Path, PathBuf};

use indexer::BackgroundThreads;

use crate::api::{DirectoryId, DirectoryOptions, DocumentId, Event, Progress, Settings, Stage};
use crate::{Library, Result};

/// Background indexing, until this is dropped.
pub struct BackgroundIndexer {
    threads: Option<BackgroundThreads>,
    library: Library,
}

impl Drop for BackgroundIndexer {
    fn drop(&mut self) {
        self.threads.take();
        // ONNX Runtime must be idle when the process exits.
        let _no_warm_up = self.library.warm_up_lock.lock();
        self.library.embedders.unload();
    }
}

impl Library {
    pub fn update(&self, until: Stage, report: &(dyn Fn(Progress) + Sync)) -> Result<()> {
        // Also after a failure of the model, since the text stage has ended by then.
        let result = self.indexer.update(until, report);
        let rules_result = self.apply_rules();
        result?;
        rules_result
    }

    pub fn update_files(&self, files: &[PathBuf], report: &(dyn Fn(Progress) + Sync)) -> Result<()> {
        self.indexer.update_files(files, report)?;
        self.apply_rules()
    }

    pub fn start_background_indexer(&self, listener: impl Fn(Event) + Send + 'static) -> BackgroundIndexer {
        let engine = self.engine.clone();
        let library = self.clone();
        let listener = move |event: Event| {
            if event == Event::Changed
                && let Err(error) = library.apply_rules()
            {
                tracing::warn!(code = error.code(), "the rules could not be applied");
            }
            listener(event);
        };
        let threads = self.indexer.start_background(listener, move || engine.release_memory());
        BackgroundIndexer { threads: Some(threads), library: self.clone() }
    }

    pub fn pause_indexing(&self) {
        self.indexer.pause();
    }

    pub fn resume_indexing(&self) {
        self.indexer.resume();
    }

    pub fn cancel_indexing(&self) {
        self.indexer.cancel();
    }

    pub fn are_files_current(&self, files: &[PathBuf]) -> Result<bool> {
        Ok(self.indexer.are_files_current(files)?)
    }

    pub fn retry_documents(&self, ids: &[DocumentId]) -> Result<()> {
        Ok(self.indexer.retry_documents(ids)?)
    }

    pub fn set_settings(&self, settings: &Settings) -> Result<()> {
        Ok(self.indexer.set_settings(settings)?)
    }

    pub fn add_directory(&self, path: &Path) -> Result<DirectoryId> {
        self.add_directory_with(path, |_| {})
    }

    pub fn add_directory_with(
        &self,
        path: &Path,
        configure: impl FnOnce(&mut DirectoryOptions),
    ) -> Result<DirectoryId> {
        let resolved_path = store::resolve_path(path);
        let stored = self.curator.find_stored_options(&resolved_path)?;
        let id = self.indexer.add_directory(path, |options| {
            if let Some(stored) = &stored {
                stored.apply_to(options);
            }
            configure(options);
        })?;
        if let Some(stored) = stored {
            self.curator.consume_stored_options(stored, &resolved_path)?;
        }
        Ok(id)
    }

    pub fn find_directory(&self, path: &Path) -> Result<DirectoryId> {
        Ok(self.indexer.find_directory(path)?)
    }

    pub fn set_directory_options(&self, id: DirectoryId, options: &DirectoryOptions) -> Result<()> {
        Ok(self.indexer.set_directory_options(id, options)?)
    }

    pub fn move_directory(&self, id: DirectoryId, path: &Path) -> Result<()> {
        let (old_path, new_path) = self.indexer.move_directory(id, path)?;
        Ok(self.curator.relocate_searches(&old_path, &new_path)?)
    }

    pub fn remove_directory(&self, id: DirectoryId, forget_decisions: bool) -> Result<()> {
        let directory = self.store.with_connection(|db| store::directories::get_directory(db, id))?;
        self.remove_directory_at(&directory.path, forget_decisions)
    }

    pub fn remove_directory_at(&self, path: &Path, forget_decisions: bool) -> Result<()> {
        // Undo could bring back decisions that the removal deletes.
        self.curator.clear_history();
        Ok(self.indexer.remove_directory(path, forget_decisions)?)
    }
}
