//! Zero-shot classification of a topic's documents into subject headings.

use language::Language;
use ndarray::{Array1, Array2, Axis, aview1};

use crate::document::Document;
use crate::fields::iter_heading_cues;
use crate::headings::{HEADINGS, LocalizedHeadings};
use crate::label::Label;
use crate::selection::select_top_k;
use crate::term_hash::TermHash;
use crate::vector_math::normalize_rows;

/// The amount that a cue of weight 1 adds to the cosine of a document and a heading. In an unsupported
/// language, cues are the only evidence.
const CUE_WEIGHT: f32 = 0.1;
const UNSUPPORTED_CUE_WEIGHT: f32 = 0.3;
/// The score of the "no heading" class in the softmax.
const NO_HEADING_SCORE: f32 = 0.3;
/// The softmax temperature.
const TEMPERATURE: f32 = 0.05;
/// The minimum weight of a document that matches no heading.
const MIN_UNMATCHED_WEIGHT: f32 = 0.25;
/// The fraction of a topic that a heading must cover to be confident, to be proposed, and to be one of a
/// pair.
const CONFIDENT_COVERAGE: f32 = 0.7;
const MIN_COVERAGE: f32 = 0.25;
const MIN_PAIR_MEMBER_COVERAGE: f32 = 0.2;
/// A narrow heading is also confident at this coverage, if that is [`MIN_LEAD_RATIO`] times the runner-up's.
const DOMINANT_COVERAGE: f32 = 0.45;
const MIN_LEAD_RATIO: f32 = 1.6;
/// Without that lead it competes with its broad heading, unless the runner-up reaches this coverage.
const MAX_RUNNER_UP_COVERAGE: f32 = 0.38;
/// The separator of a pair of headings, and the maximum total length of their names in characters.
pub(super) const PAIR_SEPARATOR: &str = " & ";
const MAX_PAIR_LENGTH: usize = 30;
/// The minimum ratio of a heading's coverage in a topic to its coverage in the sibling topics.
const MIN_CONTRAST_RATIO: f32 = 2.0;

pub(super) struct HeadingClassifier {
    /// The centred, normalized embedding of each heading.
    embeddings: Array2<f32>,
    /// The bias of each heading, subtracted from its score.
    biases: Array1<f32>,
}

/// The fraction of a set of documents under each heading. A broad heading includes its narrow headings.
#[derive(Default)]
pub(super) struct HeadingDistribution(Array1<f32>);

impl HeadingClassifier {
    pub fn new<E>(embed: impl Fn(&[&str]) -> Result<Vec<Vec<f32>>, E>) -> Result<Self, E> {
        let vectors = embed(&HEADINGS.iter().map(|heading| heading.description).collect::<Vec<_>>())?;
        let mut embeddings =
            Array2::from_shape_fn((vectors.len(), vectors[0].len()), |(row, index)| vectors[row][index]);
        let mean = embeddings.mean_axis(Axis(0)).expect("HEADINGS is not empty");
        embeddings -= &mean;
        let embeddings = normalize_rows(embeddings);
        Ok(Self { biases: 0.5 * embeddings.dot(&mean), embeddings })
    }

    pub fn classify_documents(&self, documents: &[&Document]) -> HeadingDistribution {
        let mut distribution = Array1::zeros(HEADINGS.len());
        for document in documents {
            let has_usable_embedding =
                document.is_language_supported && document.vector.len() == self.embeddings.ncols();
            let (mut scores, cue_weight) = if has_usable_embedding {
                (self.embeddings.dot(&aview1(&document.vector)) - &self.biases, CUE_WEIGHT)
            } else {
                (Array1::zeros(HEADINGS.len()), UNSUPPORTED_CUE_WEIGHT)
            };
            for (heading, weight) in iter_heading_cues(document) {
                scores[heading] += cue_weight * weight;
            }
            let odds = scores.mapv(|score| ((score.min(2.0) - NO_HEADING_SCORE) / TEMPERATURE).exp());
            distribution.scaled_add(1.0 / ((1.0 + odds.sum()) * documents.len() as f32), &odds);
        }
        // The weight of documents that match no heading falls as the topic grows.
        let matched_fraction = distribution.sum();
        let unmatched_weight = 1.5 / (documents.len() as f32).sqrt();
        distribution /=
            matched_fraction + (1.0 - matched_fraction) * unmatched_weight.clamp(MIN_UNMATCHED_WEIGHT, 1.0);
        for (index, heading) in
            HEADINGS.iter().enumerate().filter(|(index, heading)| heading.broad_index != *index)
        {
            distribution[heading.broad_index] += distribution[index];
        }
        HeadingDistribution(distribution)
    }
}

impl HeadingDistribution {
    /// Returns the mean of the distributions of `groups`, weighted by their sizes.
    pub fn compute_mean<'a>(groups: impl Iterator<Item = (&'a Self, usize)>) -> Self {
        let (mut sum, mut total) = (Array1::zeros(HEADINGS.len()), 0);
        for (distribution, size) in groups {
            sum.scaled_add(size as f32, &distribution.0);
            total += size;
        }
        Self(sum / total.max(1) as f32)
    }

    /// Returns the headings, and pairs of headings, with high coverage here and low coverage in `background`.
    pub fn propose_headings(&self, background: &Self, documents: &[&Document]) -> Vec<HeadingCandidate> {
        let language = select_language(documents);
        let localized_headings =
            LocalizedHeadings::get(language).expect("select_language returns a language with headings");
        let is_distinct = |&(index, coverage): &(usize, f32)| {
            coverage >= MIN_PAIR_MEMBER_COVERAGE
                && coverage >= MIN_CONTRAST_RATIO * background.0[index]
                && localized_headings.names.contains_key(&index)
        };
        let mut ranked: Vec<_> = self.0.iter().copied().enumerate().filter(is_distinct).collect();
        select_top_k(&mut ranked, usize::MAX);
        let is_broad = |index: usize| HEADINGS[index].broad_index == index;
        let (broad, narrow): (Vec<_>, Vec<_>) =
            ranked.iter().map(|&(index, _)| index).partition(|&index| is_broad(index));
        // A dominant narrow heading takes precedence over its broad heading.
        let get_narrow_coverage = |rank: usize| narrow.get(rank).map_or(0.0, |&index| self.0[index]);
        let is_narrow_dominant = get_narrow_coverage(0) >= CONFIDENT_COVERAGE
            || get_narrow_coverage(0) >= DOMINANT_COVERAGE
                && get_narrow_coverage(0) >= MIN_LEAD_RATIO * get_narrow_coverage(1);
        let is_broad_dominant = broad.first().is_some_and(|&index| self.0[index] >= CONFIDENT_COVERAGE);
        let build_candidate = |headings: &[usize]| {
            let names: Vec<_> = headings.iter().map(|index| localized_headings.names[index]).collect();
            let coverage: f32 = headings.iter().map(|&index| self.0[index]).sum();
            let (heading, is_broad) = (headings[0], is_broad(headings[0]));
            let (is_eligible, is_confident) = match names[..] {
                [a, b] => (coverage >= CONFIDENT_COVERAGE && can_form_pair(a, b, language), false),
                _ if is_broad => (coverage >= MIN_COVERAGE, is_broad_dominant && !is_narrow_dominant),
                _ => (
                    coverage >= MIN_COVERAGE,
                    is_narrow_dominant
                        || is_broad_dominant
                            && coverage >= DOMINANT_COVERAGE
                            && get_narrow_coverage(1) < MAX_RUNNER_UP_COVERAGE,
                ),
            };
            let label = Label::new(&names.join(PAIR_SEPARATOR), language);
            is_eligible.then_some(HeadingCandidate {
                label,
                is_confident,
                is_broad,
                similarity: 1.0,
                coverage,
                heading,
                localized_headings,
            })
        };
        let choices = [narrow.get(..1), broad.get(..1), narrow.get(..2), broad.get(..2)];
        choices.into_iter().flatten().filter_map(build_candidate).collect()
    }
}

pub(super) struct HeadingCandidate {
    pub label: Label,
    /// The fraction of the topic's documents under the heading.
    coverage: f32,
    /// The cosine of its embedding with the topic's centroid, or 1 if it has not been embedded.
    pub similarity: f32,
    pub is_confident: bool,
    pub is_broad: bool,
    heading: usize,
    localized_headings: &'static LocalizedHeadings,
}

impl HeadingCandidate {
    pub fn compute_score(&self) -> f32 {
        self.coverage * self.similarity
    }

    /// Whether `term` is redundant next to the heading, as "students" is next to "Education".
    pub fn implies_term(&self, term: TermHash) -> bool {
        (self.is_broad || self.label.language != Language::ENGLISH)
            && self.localized_headings.get_cued_headings(term).contains(&self.heading)
    }
}

fn can_form_pair(a: &str, b: &str, language: Language) -> bool {
    let is_list = a.contains(" and ") || b.contains(" and ");
    !is_list
        && a.chars().count() + b.chars().count() <= MAX_PAIR_LENGTH
        && !Label::new(a, language).shares_stem_with(&Label::new(b, language))
}

/// Returns the language of at least three quarters of `documents` if it has headings, and English otherwise.
fn select_language(documents: &[&Document]) -> Language {
    let count_documents =
        |language| documents.iter().filter(|document| document.language == language).count();
    let main_language = documents
        .iter()
        .map(|document| document.language)
        .find(|&language| 4 * count_documents(language) >= 3 * documents.len());
    main_language.filter(|&language| LocalizedHeadings::get(language).is_some()).unwrap_or(Language::ENGLISH)
}
