//! Chooses the segments of the search index that are merged.

use tantivy::index::{SegmentComponent, SegmentMeta};
use tantivy::indexer::{LogMergePolicy, MergeCandidate, MergePolicy};
use tantivy::{Directory, HasLen, Index};

/// Larger segments are not merged, which bounds the time for which one update can hold the lock.
const MAX_MERGED_DOCUMENTS: usize = 100_000;
/// A segment past both sizes holds a few very long documents. tantivy's policy counts only documents, so it
/// would merge such a segment with every few new ones, and map all of them into memory each time.
const MAX_SEGMENT_BYTES: usize = 8 << 20;
const MAX_BYTES_PER_DOCUMENT: usize = 256 << 10;

#[derive(Debug)]
pub struct SizeAwareMergePolicy {
    inner: LogMergePolicy,
    index: Index,
    max_segment_bytes: usize,
}

impl SizeAwareMergePolicy {
    pub fn new(index: &Index) -> Self {
        let mut inner = LogMergePolicy::default();
        inner.set_max_docs_before_merge(MAX_MERGED_DOCUMENTS);
        // Small layers, so that the segments of single files merge among themselves and not into a large one.
        inner.set_min_layer_size(16);
        inner.set_del_docs_ratio_before_merge(0.5);
        Self { inner, index: index.clone(), max_segment_bytes: MAX_SEGMENT_BYTES }
    }

    /// A segment that is mostly deleted is always merged, which frees its space.
    fn is_mergeable(&self, segment: &SegmentMeta) -> bool {
        let components = [SegmentComponent::Terms, SegmentComponent::Postings, SegmentComponent::Positions];
        let open_file = |component| self.index.directory().open_read(&segment.relative_path(component)).ok();
        let bytes: usize = components.into_iter().filter_map(open_file).map(|file| file.len()).sum();
        bytes <= self.max_segment_bytes.max(MAX_BYTES_PER_DOCUMENT * segment.max_doc() as usize)
            || segment.num_deleted_docs() > segment.num_docs()
    }
}

impl MergePolicy for SizeAwareMergePolicy {
    fn compute_merge_candidates(&self, segments: &[SegmentMeta]) -> Vec<MergeCandidate> {
        // Most calls have no candidate, and need no file's size.
        if self.inner.compute_merge_candidates(segments).is_empty() {
            return Vec::new();
        }
        let mergeable: Vec<_> =
            segments.iter().filter(|segment| self.is_mergeable(segment)).cloned().collect();
        self.inner.compute_merge_candidates(&mergeable)
    }
}

#[cfg(test)]
mod tests {
    use tantivy::indexer::NoMergePolicy;
    use tantivy::{IndexWriter, doc};

    use super::super::{TextField, create_index_builder};
    use super::*;

    #[test]
    fn a_large_segment_of_one_long_document_is_not_merged() {
        let index = create_index_builder().create_in_ram().unwrap();
        let mut writer: IndexWriter = index.writer_with_num_threads(1, 16 << 20).unwrap();
        writer.set_merge_policy(Box::new(NoMergePolicy));
        for word_count in [1, 1, 1, 1, 1, 1, 1, 1, 50_000] {
            let text: String =
                (0..word_count).map(|seed| format!("{} ", fastrand::Rng::with_seed(seed).u64(..))).collect();
            writer.add_document(doc!(TextField::Body.to_field() => text)).unwrap();
            writer.commit().unwrap();
        }
        let count_merged_segments = |max_segment_bytes| {
            let policy = SizeAwareMergePolicy { max_segment_bytes, ..SizeAwareMergePolicy::new(&index) };
            policy.compute_merge_candidates(&index.searchable_segment_metas().unwrap())[0].0.len()
        };
        assert_eq!([MAX_SEGMENT_BYTES, 0].map(count_merged_segments), [9, 8]);
    }
}
