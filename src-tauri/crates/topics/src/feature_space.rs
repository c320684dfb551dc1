//! Document similarity relative to a sample, from three parts: embeddings, shared terms and fields.
//!
//! Each part discounts what is common in the sample. Embeddings are centred on their mean, and terms are
//! weighted by their IDF among the documents of the same language, so that a language never forms a topic.

use language::Language;

use rustc_hash::FxHashMap;

use crate::document::Document;
use crate::fields::compute_field_vector;
use crate::headings;
use crate::term_hash::TermHash;
use crate::vector_math::{add_vector, dot, normalize_vector};

/// The embedding's share of the similarity. Embedding cosines are about four times term cosines, so the two
/// parts contribute about equally.
const EMBEDDING_WEIGHT: f32 = 0.15;
/// The scale of the embedding of a document whose language the model does not support.
const UNSUPPORTED_EMBEDDING_SCALE: f32 = 0.5;
/// The weights of the field vector. It is the only link between unsupported languages. For supported
/// languages it compensates for the few terms that the documents of a small library share.
const UNSUPPORTED_FIELD_WEIGHT: f32 = 0.3;
const FIELD_WEIGHT: f32 = 0.1;
/// Up to this size, a library has only a few documents on each of its subjects.
const SPARSE_LIBRARY_SIZE: f32 = 200.0;
/// The pseudo-count of zero vectors that shrinks the means of a small sample.
const MEAN_PSEUDO_COUNT: f32 = 4.0;
/// The pseudo-count of documents in the IDF.
const IDF_PSEUDO_COUNT: f32 = 20.0;
/// The similarity that unrelated documents reach by chance, and its increase in a small library, where IDF
/// estimates are poor.
pub(crate) const NOISE_FLOOR: f32 = 0.05;
const SPARSE_NOISE_INCREASE: f32 = 0.04;
/// Feature hashing adds more noise to terms than to embeddings, so terms have less weight in a sketch.
const SKETCH_TERM_WEIGHT: f32 = 0.4;
pub(crate) const SKETCH_DIMENSIONS: usize = 384;

pub(crate) struct FeatureSpace {
    pub dimensions: usize,
    /// The similarity that documents on different subjects rarely reach.
    pub noise_floor: f32,
    /// The mean embedding of each unsupported language. The key `None` covers all supported languages.
    centroids: FxHashMap<Option<Language>, Vec<f32>>,
    term_statistics: FxHashMap<Language, TermStatistics>,
    mean_fields: Vec<f32>,
    /// The weight of the field vector of a document in a supported language.
    field_weight: f32,
}

#[derive(Default)]
struct TermStatistics {
    document_count: f32,
    /// The number of documents that contain each term.
    document_frequencies: FxHashMap<TermHash, f32>,
}

/// A document in a [`FeatureSpace`]. The similarity of two is their dot product over both parts.
pub(crate) struct FeatureVector {
    /// The centred embedding, followed by the centred field vector.
    pub dense: Vec<f32>,
    pub terms: Vec<(TermHash, f32)>,
}

/// Returns 1 for a library of up to [`SPARSE_LIBRARY_SIZE`] documents, and tends to 0 for larger ones.
pub(crate) fn compute_sparseness(documents: &[Document]) -> f32 {
    (SPARSE_LIBRARY_SIZE / documents.len() as f32).min(1.0)
}

fn get_unsupported_language(document: &Document) -> Option<Language> {
    (!document.is_language_supported).then_some(document.language)
}

impl FeatureSpace {
    pub fn new(documents: &[Document], members: &[u32]) -> Self {
        let iter_members = || members.iter().map(|&member| &documents[member as usize]);
        let dimensions = iter_members().map(|document| document.vector.len()).max().unwrap_or(0);
        let mut sums = FxHashMap::<Option<Language>, (Vec<f32>, f32)>::default();
        let mut term_statistics = FxHashMap::<Language, TermStatistics>::default();
        let mut mean_fields = vec![0.0; headings::count_fields()];
        for document in iter_members() {
            add_vector(&mut mean_fields, &compute_field_vector(document));
            let prior = if document.is_language_supported { MEAN_PSEUDO_COUNT } else { 1.0 };
            let (sum, count) = sums
                .entry(get_unsupported_language(document))
                .or_insert_with(|| (vec![0.0; dimensions], prior));
            add_vector(sum, &document.vector);
            *count += 1.0;

            let term_statistics = term_statistics.entry(document.language).or_default();
            term_statistics.document_count += 1.0;
            for (term, _) in document.terms.iter() {
                *term_statistics.document_frequencies.entry(term).or_default() += 1.0;
            }
        }
        let compute_mean = |(sum, count): (Vec<f32>, f32)| sum.iter().map(|x| x / count).collect();
        let centroids = sums.into_iter().map(|(language, sum)| (language, compute_mean(sum))).collect();
        for x in &mut mean_fields {
            *x /= iter_members().len() as f32 + MEAN_PSEUDO_COUNT;
        }
        let field_weight = FIELD_WEIGHT * compute_sparseness(documents);
        let noise_floor = NOISE_FLOOR + SPARSE_NOISE_INCREASE * compute_sparseness(documents);
        Self {
            noise_floor,
            dimensions: dimensions + mean_fields.len(),
            centroids,
            term_statistics,
            mean_fields,
            field_weight,
        }
    }

    pub fn project_document(&self, document: &Document) -> FeatureVector {
        let mut dense = vec![0.0; self.dimensions - self.mean_fields.len()];
        if let Some(centroid) = self.centroids.get(&get_unsupported_language(document)) {
            for ((centred, x), mean) in dense.iter_mut().zip(&document.vector).zip(centroid) {
                *centred = x - mean;
            }
        }
        let language_scale = if document.is_language_supported { 1.0 } else { UNSUPPORTED_EMBEDDING_SCALE };
        // The residual of an embedding at the centroid is rounding error, and must not be scaled up.
        let scale = language_scale * EMBEDDING_WEIGHT.sqrt() / dot(&dense, &dense).sqrt().max(0.1);
        for x in &mut dense {
            *x *= scale;
        }
        let weight =
            if document.is_language_supported { self.field_weight } else { UNSUPPORTED_FIELD_WEIGHT }.sqrt();
        let fields = compute_field_vector(document).into_iter().zip(&self.mean_fields);
        dense.extend(fields.map(|(x, mean)| weight * (x - mean)));

        let term_statistics = self.term_statistics.get(&document.language);
        let get_idf = |term| term_statistics.map_or(1.0, |term_statistics| term_statistics.compute_idf(term));
        let mut terms: Vec<_> =
            document.terms.iter().map(|(term, weight)| (term, weight * get_idf(term))).collect();
        let norm = terms.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        for (_, weight) in &mut terms {
            *weight *= (1.0 - EMBEDDING_WEIGHT).sqrt() / norm;
        }
        FeatureVector { dense, terms }
    }

    /// Hashes the feature vector into [`SKETCH_DIMENSIONS`] values, for means over many documents. Dot
    /// products of sketches approximate similarities, on the scale of the model's cosines.
    pub fn compute_sketch(&self, document: &Document) -> [f32; SKETCH_DIMENSIONS] {
        let features = self.project_document(document);
        let mut sketch = [0.0; SKETCH_DIMENSIONS];
        for part in features.dense.chunks(SKETCH_DIMENSIONS) {
            add_vector(&mut sketch, part);
        }
        for (term, weight) in features.terms {
            sketch[term as usize % SKETCH_DIMENSIONS] +=
                if term >> 31 == 0 { SKETCH_TERM_WEIGHT } else { -SKETCH_TERM_WEIGHT } * weight;
        }
        normalize_vector(&mut sketch);
        sketch
    }
}

impl TermStatistics {
    fn compute_idf(&self, term: TermHash) -> f32 {
        let document_frequency = self.document_frequencies.get(&term).copied().unwrap_or(0.0);
        let idf = ((self.document_count + IDF_PSEUDO_COUNT) / (document_frequency + 0.5)).ln();
        // A term of a single document matches no other, so its weight is halved.
        if document_frequency < 2.0 { idf / 2.0 } else { idf }
    }
}
