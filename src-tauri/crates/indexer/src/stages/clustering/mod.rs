//! The second half of the tags stage: the library's automatic tags, topics and map.

mod append;
mod layout;
mod plan;

use store::clusters::{self, AutomaticTagging, Backlog, ClusteringState, NewAutomaticTag};
use store::extractions::{self, DocumentSet};
use store::{Connection, Lock, catalog};

use self::layout::TopicLayout;
pub use self::plan::ClusteringMode;
use self::plan::{Action, BacklogSize, MAX_CLUSTERED_DOCUMENTS, plan_clustering};
use super::ModelContext;
use crate::job::Job;
use crate::{Indexer, Result, Stage};

struct Clusterer<'a> {
    indexer: &'a Indexer,
    job: &'a Job<'a>,
    context: ModelContext,
    /// Its threads keep to the thread limit, and inherit the caller's priority.
    threads: rayon::ThreadPool,
}

impl Indexer {
    pub(crate) fn update_tags_and_topics(&self, job: &Job, mut mode: ClusteringMode) -> Result<()> {
        let Some(_lock) = job.acquire_lock(&self.store, Lock::Clustering)? else { return Ok(()) };
        loop {
            let context = self.prepare_model_context()?;
            let (previous, backlog, document_count) = self.store.read(|db| {
                let document_count = catalog::get_catalog_state(db)?.document_count;
                Ok((clusters::get_clustering_state(db)?, clusters::get_backlog(db)?, document_count))
            })?;
            let size = BacklogSize { added: backlog.added_ids.len() as u32, removed: backlog.removed_count };
            let key = context.config.clustering_key();
            let Some((action, state)) = plan_clustering(mode, key, &previous, size, document_count) else {
                return Ok(());
            };
            job.report_start(Stage::Topics);
            let started = std::time::Instant::now();
            let threads =
                rayon::ThreadPoolBuilder::new().num_threads(context.settings.thread_count()).build()?;
            let clusterer = Clusterer { indexer: self, job, context, threads };
            let has_remainder = match action {
                Action::Append => clusterer.append_documents(&backlog, &state).map(|()| false)?,
                Action::Retag | Action::Recluster => clusterer.process_all(action, mode, &backlog, state)?,
            };
            tracing::info!(?action, size.added, size.removed, elapsed = ?started.elapsed(), "updated tags and topics");
            if !has_remainder || mode == ClusteringMode::Preview {
                return Ok(());
            }
            mode = ClusteringMode::Incremental;
        }
    }
}

impl Clusterer<'_> {
    /// Loads the model only if there is a text to embed.
    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        Ok(self.indexer.load_embedder(&self.context, self.job)?.embed(texts)?)
    }

    /// Chooses all tags again. Returns whether documents beyond [`MAX_CLUSTERED_DOCUMENTS`] are left queued.
    fn process_all(
        &self,
        action: Action,
        mode: ClusteringMode,
        backlog: &Backlog,
        mut state: ClusteringState,
    ) -> Result<bool> {
        let (set, previous) = self.indexer.store.read(|db| {
            let ids = extractions::sample_extracted(db, MAX_CLUSTERED_DOCUMENTS)?;
            let set = extractions::load_documents(db, &self.context.config.model, &ids)?;
            let previous = TopicLayout::load(db, &set, &backlog.added_ids)?;
            Ok((set, previous))
        })?;
        let embed = |texts: &[&str]| self.embed(texts);
        let (layout, tags) = self.threads.join(
            || {
                if action == Action::Recluster {
                    previous.recluster(&set, embed)
                } else {
                    previous.extend(&set, embed)
                }
            },
            || topics::choose_tags(&set.documents, embed),
        );
        let (layout, tags) = (layout?, tags?);
        Ok(self.indexer.store.write(|db| {
            clusters::clear_clustering(db)?;
            layout.store(db, &set, 0, |_| true)?;
            store_tags(db, &set, tags)?;
            let remainder_count = if set.documents.len() == MAX_CLUSTERED_DOCUMENTS {
                clusters::queue_unclustered(db)?
            } else {
                0
            };
            if action == Action::Recluster {
                // After a preview, the next update must cluster again.
                let is_final = mode != ClusteringMode::Preview;
                state.clustered_count =
                    if is_final { set.documents.len() as u32 + remainder_count } else { 0 };
                state.cluster_drift = -i64::from(remainder_count);
            }
            clusters::finish_backlog(db, backlog, &state)?;
            Ok(remainder_count > 0)
        })?)
    }
}

fn store_tags(db: &mut Connection, set: &DocumentSet, mut tags: Vec<topics::Tag>) -> store::Result<()> {
    tags.retain(|tag| !tag.documents.is_empty());
    let to_new_tag = |tag: &topics::Tag| NewAutomaticTag {
        name: tag.name.clone(),
        language: set.documents[tag.documents[0].0 as usize].language,
        variants: tag.variants.clone(),
    };
    let ids = clusters::insert_automatic_tags(db, &tags.iter().map(to_new_tag).collect::<Vec<_>>())?;
    let mut taggings = Vec::new();
    for (tag_id, tag) in ids.into_iter().zip(tags) {
        for (index, weight) in tag.documents {
            taggings.push(AutomaticTagging { content_id: set.content_ids[index as usize], tag_id, weight });
        }
    }
    clusters::replace_automatic_taggings(db, &mut taggings)
}
