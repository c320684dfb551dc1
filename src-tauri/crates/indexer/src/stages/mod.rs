//! The stages. Each is resumable, and usable when it is done.

mod clustering;
mod content;
mod extraction;

mod ocr;
mod passages;
mod reading;
mod recording;
mod word_limits;

use std::sync::Arc;

pub use clustering::ClusteringMode;
use embedder::Embedder;
use store::cache_keys::{ActiveKeys, ExtractionConfig, activate_keys};
use store::settings::Settings;
use store::{ContentId, texts};
use text::Text;

use crate::job::Job;
use crate::memory_budget::{MemoryBudget, Reservation};
use crate::{Indexer, Result};

/// The settings under which a stage that uses the model runs.
struct ModelContext {
    settings: Settings,
    config: ExtractionConfig,
    keys: ActiveKeys,
}

impl Indexer {
    pub(crate) fn run_tags_stage(&self, job: &Job) -> Result<()> {
        self.extract_keyphrases(job)?;
        // In the background, topics appear before the slow scans are read. Otherwise once is enough.
        if job.is_background {
            self.update_tags_and_topics(job, ClusteringMode::Incremental)?;
        }
        if self.read_scans(job)? {
            self.extract_keyphrases(job)?;
        }
        self.update_tags_and_topics(job, ClusteringMode::Incremental)
    }

    fn prepare_model_context(&self) -> Result<ModelContext> {
        let settings = self.store.get_effective_settings()?;
        let config = ExtractionConfig::new(&settings)?;
        let keys = self.store.write(|db| {
            let keys = activate_keys(db, &config)?;
            self.store.sync_vector_file(db).map(|()| keys)
        })?;
        Ok(ModelContext { settings, config, keys })
    }

    /// Downloads and loads the model if necessary.
    fn load_embedder(&self, context: &ModelContext, job: &Job) -> embedder::Result<Arc<Embedder>> {
        self.embedders.load(&context.settings.embedder_options(), &mut job.clone())
    }

    /// Waits until `budget` has room for the text of `id`, and loads it.
    fn load_text(&self, budget: &Arc<MemoryBudget>, id: ContentId) -> Result<(Reservation, Text)> {
        let reservation =
            budget.reserve(self.store.with_connection(|db| texts::estimate_text_bytes(db, id))?);
        Ok((reservation, self.store.read(|db| texts::get_text(db, id))?))
    }
}
