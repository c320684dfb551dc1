//! The first half of the tags stage: each document's keyphrases, themes, terms and vector.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use store::extractions::{self, StoredExtraction};
use store::{ContentId, Lock};

use super::{ClusteringMode, ModelContext};
use crate::job::Job;
use crate::{Indexer, Result, Stage};

/// While a library is first tagged in the background, it is clustered at this size, and again each time
/// that this many times as many documents have been added.
const FIRST_PREVIEW_COUNT: usize = 48;
const PREVIEW_GROWTH_FACTOR: usize = 3;

impl Indexer {
    pub(super) fn extract_keyphrases(&self, job: &Job) -> Result<()> {
        let Some(_lock) = job.acquire_lock(&self.store, Lock::Keyphrases)? else { return Ok(()) };
        let context = self.prepare_model_context()?;
        self.extract_pending(job, &context)?;
        self.recompute_terms(job, &context)
    }

    fn extract_pending(&self, job: &Job, context: &ModelContext) -> Result<()> {
        let ids = self.store.with_connection(|db| extractions::list_unextracted(db, context.keys))?;
        if ids.is_empty() {
            return Ok(());
        }
        let embedder = self.load_embedder(context, job)?;
        let budget = Arc::default();
        let extract = |&id: &ContentId| {
            let (_reservation, text) = self.load_text(&budget, id)?;
            // A text on which a method panics costs that document its keyphrases, and no more.
            let extraction = match catch_unwind(AssertUnwindSafe(|| {
                keyphrases::extract(&text, &*embedder, &context.config.options)
            })) {
                Ok(extraction) => StoredExtraction::new(&text, &extraction?),
                Err(_) => {
                    tracing::error!(content_id = id.0, "keyphrase extraction panicked");
                    StoredExtraction {
                        vector: vec![0.0; embedder.dimensions()],
                        ..StoredExtraction::default()
                    }
                }
            };
            Ok(Some((id, extraction)))
        };
        let mut next_preview = usize::MAX;
        if job.is_background && ids.len() > FIRST_PREVIEW_COUNT {
            let existing_count = self.store.with_connection(extractions::count_extractions)? as usize;
            next_preview = FIRST_PREVIEW_COUNT.max(existing_count * PREVIEW_GROWTH_FACTOR);
        }
        let mut done_count = 0;
        let commit = |batch: Vec<_>| {
            self.store.write(|db| {
                extractions::upsert_extractions(db, context.keys, &batch)?;
                self.store.sync_vector_file(db)
            })?;
            done_count += batch.len();
            if done_count >= next_preview && done_count < ids.len() {
                next_preview += done_count * PREVIEW_GROWTH_FACTOR;
                self.update_tags_and_topics(&Job { report: &|_| {}, ..*job }, ClusteringMode::Preview)?;
            }
            Ok(())
        };
        job.process_items(Stage::Tags, context.settings.thread_count(), &ids, extract, commit).map(drop)
    }

    /// Terms have their own cache key, so a change in how they are computed runs no model.
    fn recompute_terms(&self, job: &Job, context: &ModelContext) -> Result<()> {
        let ids = self.store.with_connection(|db| extractions::list_outdated_terms(db, context.keys))?;
        let budget = Arc::default();
        let compute = |&id: &ContentId| {
            let (_reservation, text) = self.load_text(&budget, id)?;
            let keyphrases = self.store.with_connection(|db| extractions::get_keyphrases(db, id))?;
            Ok(Some((id, topics::Terms::from_text(&text, keyphrases.language))))
        };
        let commit =
            |batch: Vec<_>| Ok(self.store.write(|db| extractions::update_terms(db, context.keys, &batch))?);
        job.process_items(Stage::Tags, context.settings.thread_count(), &ids, compute, commit).map(drop)
    }
}
