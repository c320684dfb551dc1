//! Adding, moving and removing source directories.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use store::decisions::{Decision, DecisionChange, apply_change};
use store::directories::{self, DirectoryOptions};
use store::search_index::SearchIndexWriter;
use store::state::{StateRecord, get_state, set_state};
use store::{Connection, DirectoryId, Lock, clusters, documents, forgetting};

use crate::background::Input;
use crate::files::Exclusions;
use crate::job::Job;
use crate::stages::ClusteringMode;
use crate::{Error, Indexer, Result};

/// Set from a directory's removal until its text is gone from every file, so that a crash cannot keep it.
#[derive(Default, Serialize, Deserialize)]
struct IsPurgeDue(bool);

impl StateRecord for IsPurgeDue {
    const NAME: &str = "purge";
}

fn resolve_existing_directory(path: &Path) -> Result<PathBuf> {
    if path.is_file() {
        return Err(Error::NotADirectory(path.to_owned()));
    }
    std::fs::read_dir(path).map_err(store::Error::with_path(path))?;
    Ok(store::resolve_path(path))
}

impl Indexer {
    /// Adds a source directory, whose files are read at the next update. `configure` changes its options
    /// before any scan can see it.
    pub fn add_directory(
        &self,
        path: &Path,
        configure: impl FnOnce(&mut DirectoryOptions),
    ) -> Result<DirectoryId> {
        let path = resolve_existing_directory(path)?;
        let existing =
            self.store.with_connection(directories::list_directories)?.into_iter().find(|it| it.path == path);
        let mut options = existing.map_or_default(|directory| directory.options);
        configure(&mut options);
        Exclusions::new(&path, &options)?;
        self.change_directories(|db| directories::upsert_directory(db, &path, &options))
    }

    pub fn find_directory(&self, path: &Path) -> Result<DirectoryId> {
        let path = store::resolve_path(path);
        let found =
            self.store.with_connection(directories::list_directories)?.into_iter().find(|it| it.path == path);
        found.map(|directory| directory.id).ok_or(Error::NotASourceDirectory(path))
    }

    pub fn set_directory_options(&self, id: DirectoryId, options: &DirectoryOptions) -> Result<()> {
        Exclusions::new(Path::new(""), options)?;
        self.change_directories(|db| directories::set_directory_options(db, id, options))
    }

    /// Points a directory and its documents to `path`, and returns the old and the new path.
    pub fn move_directory(&self, id: DirectoryId, path: &Path) -> Result<(PathBuf, PathBuf)> {
        let path = resolve_existing_directory(path)?;
        self.scheduler.handle(Input::Interrupt);
        let _text_lock = self.store.lock(Lock::Text)?;
        self.change_directories(|db| {
            let old_path = directories::get_directory(db, id)?.path;
            directories::set_directory_path(db, id, &path)?;
            documents::relocate_documents(db, &old_path, &path)?;
            Ok((old_path, path.clone()))
        })
    }

    /// Removes the source directory at `path` and purges its text. Its options and the decisions on its
    /// documents are kept for their return, unless `forget_decisions` is set. It can be repeated, to finish a
    /// purge that failed or to forget the decisions later.
    pub fn remove_directory(&self, path: &Path, forget_decisions: bool) -> Result<()> {
        let path = store::resolve_path(path);
        self.scheduler.handle(Input::Interrupt);
        let _text_lock = self.store.lock(Lock::Text)?;
        let clustering_lock = self.store.lock(Lock::Clustering)?;
        let has_work = self.change_directories(|db| {
            if let Some(directory) = directories::list_directories(db)?.into_iter().find(|it| it.path == path)
            {
                directories::delete_directory(db, directory.id)?;
                let kept = (directory.options != DirectoryOptions::default())
                    .then(|| Decision::directory_options(&path, "", &directory.options));
                apply_change(db, &DecisionChange { deletions: Vec::new(), upserts: Vec::from_iter(kept) })?;
            } else if !(forget_decisions && forgetting::has_absent_documents_below(db, &path)?) {
                return Ok(get_state::<IsPurgeDue>(db)?.0);
            }
            if forget_decisions {
                forgetting::forget_directory(db, &path)?;
            }
            documents::delete_orphans(db)?;
            set_state(db, &IsPurgeDue(true)).map(|()| true)
        })?;
        drop(clustering_lock);
        self.notify_changed();
        if !has_work {
            return Err(Error::NotASourceDirectory(path));
        }
        let result = self.purge_if_due().map_err(|error| Error::PurgeFailed(error.into()));
        self.notify_changed();
        result
    }

    /// Checks the database and the backup, and finishes any purge. A full disk must not keep the text stage
    /// from running. The caller holds [`Lock::Text`].
    pub(crate) fn run_maintenance(&self) -> Result<()> {
        self.store.check_small_database()?;
        for result in [self.store.verify_backup().map_err(Error::from), self.purge_if_due()] {
            match result {
                Err(error) if error.code() != "damaged-library" => {
                    tracing::warn!(code = error.code(), "maintenance failed")
                }
                result => result?,
            }
        }
        Ok(())
    }

    /// The caller holds [`Lock::Text`].
    fn purge_if_due(&self) -> Result<()> {
        if !self.store.with_connection(get_state::<IsPurgeDue>)?.0 {
            return Ok(());
        }
        tracing::info!("purging the text of removed documents");
        // The names of tags and topics are the documents' words too.
        match self.update_tags_and_topics(&Job::silent(), ClusteringMode::Full) {
            Err(Error::Model(_)) => self.store.write(clusters::clear_clustering)?,
            result => result?,
        }
        SearchIndexWriter::rebuild(&self.store)?.finish()?;
        self.store.write(|db| self.store.rewrite_vector_file(db))?;
        self.store.vacuum_and_checkpoint()?;
        Ok(self.store.write(|db| set_state(db, &IsPurgeDue(false)))?)
    }

    fn change_directories<T>(&self, change: impl FnOnce(&mut Connection) -> store::Result<T>) -> Result<T> {
        let result = self.store.write(change);
        // Also after a failure, since the caller may have interrupted the background threads.
        self.scheduler.handle(Input::Restart);
        Ok(result?)
    }
}
