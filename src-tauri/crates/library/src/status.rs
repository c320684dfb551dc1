//! The state of the library as a whole.

use embedder::Model;
use store::directories::list_directories;
use store::skipped_files;
use store::state::get_state;

use crate::api::{DocumentState, KnownModel, Settings, SkippedFile, SourceDirectory, Status};
use crate::{Library, Result};

/// The fraction of non-English documents above which the multilingual model is suggested.
const MULTILINGUAL_THRESHOLD: f32 = 0.25;

pub fn list_known_models() -> Vec<KnownModel> {
    let describe = |model: &embedder::KnownModel| KnownModel {
        name: model.name.to_owned(),
        description: model.description.to_owned(),
        megabytes: model.download_bytes.div_ceil(1_000_000) as u32,
        multilingual: model.multilingual,
    };
    embedder::list_known_models().iter().map(describe).collect()
}

impl Library {
    pub fn get_settings(&self) -> Result<Settings> {
        Ok(self.store.with_connection(get_state)?)
    }

    /// Lists what scans could not index, in the order of the paths.
    pub fn list_skipped_files(&self) -> Result<Vec<SkippedFile>> {
        let rows = self.store.with_connection(skipped_files::list_skipped)?.into_iter();
        Ok(rows
            .map(|row| SkippedFile { path: row.path.to_string_lossy().into_owned(), reason: row.reason })
            .collect())
    }

    pub fn get_status(&self) -> Result<Status> {
        let (counts, settings) = (
            self.engine.with_searcher(|searcher| searcher.count_documents())?,
            self.store.get_effective_settings()?,
        );
        let directories =
            self.store.with_connection(list_directories)?.into_iter().map(|row| SourceDirectory {
                id: row.id,
                path: row.path.to_string_lossy().into_owned(),
                documents: counts.by_directory.get(&row.id).copied().unwrap_or(0),
                offline: row.is_offline,
                options: row.options,
            });
        let model = Model::find(&settings.model).ok();
        let device = self
            .embedders
            .get_device()
            .or_else(|| Some(embedder::describe_device(model.as_ref()?, settings.device)));
        let needs_multilingual = model.is_some_and(|model| !model.is_multilingual())
            && counts.non_english as f32 > MULTILINGUAL_THRESHOLD * counts.total as f32;
        let suggested =
            list_known_models().into_iter().find(|model| model.multilingual && needs_multilingual);
        let (indexing, next_steps) = (self.indexer.get_status(), self.curator.get_next_steps());
        Ok(Status {
            library: self.directory().to_string_lossy().into_owned(),
            documents: counts.total,
            ready: counts.get_state_count(DocumentState::Ready),
            pending: counts.get_state_count(DocumentState::Pending),
            failed: counts.get_state_count(DocumentState::Failed),
            offline: counts.get_state_count(DocumentState::Offline),
            skipped: self.store.with_connection(skipped_files::count_skipped)?,
            tags: counts.tag_count,
            topics: counts.topic_count,
            folders: directories.collect(),
            device: device.unwrap_or_else(|| "none".into()),
            method: settings.method.to_string(),
            model: settings.model,
            paused: indexing.is_paused,
            progress: indexing.progress,
            failure: indexing.failure,
            suggested_model: suggested.map(|model| model.name),
            undo: next_steps.undo,
            redo: next_steps.redo,
            quarantine_path: self.quarantine_path().map(|path| path.to_string_lossy().into_owned()),
        })
    }
}
