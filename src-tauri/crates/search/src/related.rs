//! Finds the documents that are similar to others, or to a text.

use embedder::Model;
use store::extractions::{self, DocumentSet, StoredExtraction};
use store::{ContentId, DocumentId, catalog};

use crate::api::{Hit, Match};
use crate::highlighter::Highlighter;
use crate::ranking::ScoredMatch;
use crate::snapshot::iterate_set;
use crate::vector_search::search_vectors;
use crate::{Result, Searcher};

/// In a larger library only a shortlist, chosen by the vectors alone, is compared in full.
const MAX_COMPARED_DOCUMENTS: usize = 3_000;
const SHORTLIST_SIZE: usize = 500;
const MAX_EXAMPLES: usize = 200;

impl Searcher<'_> {
    pub fn list_related(&mut self, id: DocumentId, limit: u32) -> Result<Vec<Hit>> {
        let content_id = catalog::get_row(self.db, id)?.content_id;
        self.list_similar_to_contents(&[content_id], limit as usize)
    }

    /// Lists the documents that are most similar to the contents `ids`, which ascend, without those.
    pub(crate) fn list_similar_to_contents(&mut self, ids: &[ContentId], limit: usize) -> Result<Vec<Hit>> {
        let model = self.find_model()?;
        let sample: Vec<_> = ids.iter().copied().step_by(ids.len().div_ceil(MAX_EXAMPLES).max(1)).collect();
        let mut examples = extractions::load_documents(self.db, &model, &sample)?.documents.into_iter();
        let Some(mut centroid) = examples.next().map(|example| example.vector) else { return Ok(Vec::new()) };
        let example_count = (examples.len() + 1) as f32;
        for example in examples {
            for (sum, value) in centroid.iter_mut().zip(example.vector) {
                *sum += value;
            }
        }
        let centroid: Vec<_> = centroid.into_iter().map(|sum| sum / example_count).collect();
        let candidates = self.load_candidates(&model, &centroid, &sample)?;
        let indexed = (0..).zip(&candidates.content_ids).filter(|(_, id)| ids.binary_search(id).is_ok());
        let example_indices: Vec<u32> = indexed.map(|(index, _)| index).collect();
        self.create_related_hits(
            &candidates,
            topics::find_related(&candidates.documents, &example_indices, limit),
        )
    }

    /// Lists the documents that are most similar to one that is not in the library.
    pub fn list_similar_to_extraction(
        &mut self,
        extraction: StoredExtraction,
        limit: usize,
    ) -> Result<Vec<Hit>> {
        let model = self.find_model()?;
        let candidates = self.load_candidates(&model, &extraction.vector, &[])?;
        let similar =
            topics::find_related_to(&candidates.documents, &extraction.into_document(&model), limit);
        self.create_related_hits(&candidates, similar)
    }

    fn find_model(&mut self) -> Result<Model> {
        Ok(Model::find(&self.engine.store.read_effective_settings(self.db)?.model)?)
    }

    /// Loads a background sample, the documents near `vector`, and the `examples`.
    fn load_candidates(
        &mut self,
        model: &Model,
        vector: &[f32],
        examples: &[ContentId],
    ) -> Result<DocumentSet> {
        let is_small = self.snapshot.document_count() <= MAX_COMPARED_DOCUMENTS;
        let sample_size = if is_small { MAX_COMPARED_DOCUMENTS } else { topics::BACKGROUND_SAMPLE_SIZE };
        let mut ids = extractions::sample_extracted(self.db, sample_size)?;
        if !is_small && let Some(records) = self.load_vector_records(model)? {
            let matches = search_vectors(records, vector, self.snapshot.id_limit());
            let get_distance = |id| Some(((2.0 - matches.get_cosine(id)?.min(2.0)).to_bits(), id));
            let mut nearest: Vec<_> =
                iterate_set(self.load_all_contents()?).filter_map(get_distance).collect();
            crate::select_top_k(&mut nearest, SHORTLIST_SIZE, |&key| key);
            ids.extend(nearest.into_iter().map(|(_, id)| id));
        }
        ids.extend(examples);
        Ok(extractions::load_documents(self.db, model, &ids)?)
    }

    fn create_related_hits(
        &mut self,
        candidates: &DocumentSet,
        similar: Vec<(u32, f32)>,
    ) -> Result<Vec<Hit>> {
        self.create_plain_hits(
            similar
                .into_iter()
                .map(|(index, score)| (candidates.content_ids[index as usize], score))
                .collect(),
        )
    }

    /// Returns hits without highlights, for contents with their scores.
    pub(crate) fn create_plain_hits(&mut self, scores: Vec<(ContentId, f32)>) -> Result<Vec<Hit>> {
        let to_match = |(content_id, score)| ScoredMatch { content_id, score, kind: Match::Related };
        let page = self.attach_rows(&scores.into_iter().map(to_match).collect::<Vec<_>>())?;
        Ok(self.create_hits(page, &Highlighter::default(), None)?)
    }
}
