//! Scans the vector file for each document's similarity to a query vector.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch};
use fixedbitset::FixedBitSet;
use rayon::prelude::*;
use store::cache_keys::find_key;
use store::vector_file::{RecordHeader, VectorRecords};
use store::vectors::QuantizedVector;
use store::{ContentId, Result};

use crate::Searcher;

/// The cosine from which a document is related without any of the words.
pub const MIN_RELATED_COSINE: f32 = 0.32;
/// Among many passages one is similar by chance, so a passage counts a little less than a whole document.
const PASSAGE_PENALTY: f32 = 0.03;
const RECORDS_PER_TASK: usize = 8_192;
const HEADER_BYTES: usize = size_of::<RecordHeader>();

#[derive(Clone, Copy, Zeroable)]
struct VectorMatch {
    cosine: f32,
    /// One more than the index of the best record, or 0 for a content without a vector.
    record_number: u32,
}

/// The best vector of each content. Some of the contents may have been deleted.
pub struct VectorMatches {
    /// Indexed by content id.
    matches: Vec<VectorMatch>,
    /// At least the contents whose cosine reaches [`MIN_RELATED_COSINE`].
    pub similar_ids: FixedBitSet,
    records: Arc<VectorRecords>,
    record_bytes: usize,
}

impl VectorMatches {
    #[inline]
    pub fn get_cosine(&self, id: ContentId) -> Option<f32> {
        self.matches.get(id.index()).filter(|it| it.record_number > 0).map(|it| it.cosine)
    }

    /// Returns the byte range of the most similar passage. It is empty if that is the whole document.
    pub fn get_passage(&self, id: ContentId) -> Range<usize> {
        let Some(index) = self.matches[id.index()].record_number.checked_sub(1) else { return 0..0 };
        let header = read_header(&self.records.as_bytes()[index as usize * self.record_bytes..]);
        header.start as usize..header.end as usize
    }
}

impl Searcher<'_> {
    /// Returns `None` if the library has no vectors of the model.
    pub(crate) fn load_vector_records(
        &mut self,
        model: &embedder::Model,
    ) -> Result<Option<Arc<VectorRecords>>> {
        let Some(model_key) = find_key(self.db, &model.id())? else { return Ok(None) };
        let cached = self.engine.vectors.lock().clone();
        let records = match cached {
            Some(records) if records.is_current(self.db, model_key)? => records,
            _ => Arc::new(self.engine.store.open_vector_records(self.db, model_key)?),
        };
        *self.engine.vectors.lock() = Some(records.clone());
        Ok(Some(records).filter(|records| !records.as_bytes().is_empty()))
    }
}

/// The similarity of one record.
struct RecordScore {
    content_id: u32,
    cosine: f32,
    is_passage: bool,
}

/// Compares `query` with the records of the contents below `id_limit`.
pub fn search_vectors(records: Arc<VectorRecords>, query: &[f32], id_limit: usize) -> VectorMatches {
    let QuantizedVector { scale, values } = QuantizedVector::new(query);
    let query: Vec<i16> = values.into_iter().map(i16::from).collect();
    let record_bytes = HEADER_BYTES + query.len();
    let tasks = records.as_bytes().par_chunks(RECORDS_PER_TASK * record_bytes);
    let scores: Vec<_> =
        tasks.map(|bytes| dispatch!(Level::new(), _ => score_records(bytes, &query, scale))).collect();
    let mut matches: Vec<VectorMatch> = bytemuck::zeroed_vec(id_limit);
    let mut similar_ids = FixedBitSet::with_capacity(id_limit);
    // The last record of a whole document replaces earlier ones, and then a passage must beat it.
    let mut record_match = |record_number, score: &RecordScore| {
        if let Some(best) = matches.get_mut(score.content_id as usize)
            && (!score.is_passage || best.record_number == 0 || score.cosine > best.cosine)
        {
            *best = VectorMatch { cosine: score.cosine, record_number };
            if score.cosine >= MIN_RELATED_COSINE {
                similar_ids.insert(score.content_id as usize);
            }
        }
    };
    let mut passages = Vec::new();
    for (record_number, score) in (1..).zip(scores.iter().flatten()) {
        if score.is_passage {
            passages.push((record_number, score));
        } else {
            record_match(record_number, score);
        }
    }
    for (record_number, score) in passages {
        record_match(record_number, score);
    }
    VectorMatches { matches, similar_ids, records, record_bytes }
}

#[inline(always)]
fn read_header(record: &[u8]) -> RecordHeader {
    bytemuck::pod_read_unaligned(&record[..HEADER_BYTES])
}

/// Requests the memory one page after `record`, since hardware prefetching stops at page boundaries.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn prefetch_next_page(record: &[u8]) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    const PAGE_BYTES: usize = 4_096;
    const CACHE_LINE_BYTES: usize = 64;
    for line in record.chunks(CACHE_LINE_BYTES) {
        // SAFETY: every x86-64 processor has SSE, and a prefetch of an invalid address does not fault.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(line.as_ptr().wrapping_add(PAGE_BYTES).cast()) };
    }
}

/// Inlined, so that it is compiled for each instruction set.
#[inline(always)]
fn score_records(bytes: &[u8], query: &[i16], query_scale: f32) -> Vec<RecordScore> {
    let mut scores = Vec::with_capacity(RECORDS_PER_TASK);
    for record in bytes.chunks_exact(HEADER_BYTES + query.len()) {
        #[cfg(target_arch = "x86_64")]
        prefetch_next_page(record);
        let (header, values) = (read_header(record), &record[HEADER_BYTES..]);
        let dot: i32 = values
            .iter()
            .zip(query)
            .map(|(&value, &weight)| i32::from(value as i8) * i32::from(weight))
            .sum();
        let is_passage = header.start < header.end;
        let cosine = dot as f32 * header.scale * query_scale - if is_passage { PASSAGE_PENALTY } else { 0.0 };
        scores.push(RecordScore { content_id: header.content_id, cosine, is_passage });
    }
    scores
}
