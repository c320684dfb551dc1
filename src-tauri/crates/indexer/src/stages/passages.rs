//! The passages stage: vectors for the parts of long documents, so that a question finds page 200.

use std::ops::Range;
use std::sync::Arc;

use embedder::Embedder;
use store::vectors::{self, Passage, QuantizedVector};
use store::{ContentId, Lock};
use text::Text;

use crate::job::Job;
use crate::{Indexer, Result, Stage};

/// A document of at most this many words is represented well enough by its one vector.
const MAX_UNSPLIT_WORDS: u32 = 350;
const PASSAGE_TOKENS: usize = 192;
/// The job can stop between batches.
const PASSAGES_PER_BATCH: usize = 64;

impl Indexer {
    pub(crate) fn embed_passages(&self, job: &Job) -> Result<()> {
        let Some(_lock) = job.acquire_lock(&self.store, Lock::Passages)? else { return Ok(()) };
        let context = self.prepare_model_context()?;
        let ids = self
            .store
            .with_connection(|db| vectors::list_without_passages(db, context.keys, MAX_UNSPLIT_WORDS))?;
        if ids.is_empty() {
            return Ok(());
        }
        let embedder = self.load_embedder(&context, job)?;
        let budget = Arc::default();
        let embed = |&id: &ContentId| {
            let (_reservation, text) = self.load_text(&budget, id)?;
            let mut passages = Vec::new();
            for ranges in split_passages(&text, &embedder)?.chunks(PASSAGES_PER_BATCH) {
                if !(job.should_continue)() {
                    return Ok(None);
                }
                let texts: Vec<&str> = ranges.iter().map(|range| &text.content[range.clone()]).collect();
                let embedded = ranges.iter().cloned().zip(embedder.embed(&texts)?);
                passages.extend(
                    embedded.map(|(range, vector)| Passage { range, vector: QuantizedVector::new(&vector) }),
                );
            }
            Ok(Some((id, passages)))
        };
        let commit = |batch: Vec<_>| {
            Ok(self.store.write(|db| {
                vectors::upsert_passages(db, context.keys, &batch)?;
                self.store.sync_vector_file(db)
            })?)
        };
        job.process_items(Stage::Passages, context.settings.thread_count(), &ids, embed, commit).map(drop)
    }
}

/// Splits each contiguous run of body blocks into passages.
fn split_passages(text: &Text, embedder: &Embedder) -> Result<Vec<Range<usize>>> {
    let mut ranges = Vec::new();
    for blocks in text.blocks.split(|block| !block.kind.is_body()) {
        let (Some(first), Some(last)) = (blocks.first(), blocks.last()) else { continue };
        let start = first.range.start;
        let parts = embedder
            .split(&text.content[start..last.range.end], PASSAGE_TOKENS.min(embedder.max_tokens()))?;
        ranges.extend(parts.into_iter().map(|part| start + part.start..start + part.end));
    }
    Ok(ranges)
}
