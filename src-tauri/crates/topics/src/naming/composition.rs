//! Composes a topic's name from headings and phrases, scored by their similarity to the topic's centroid.

use super::heading_classifier::{HeadingCandidate, PAIR_SEPARATOR};
use super::phrases::{self, Candidate};
use crate::document::Document;
use crate::label::capitalise_name;
use crate::vector_math::{add_vector, dot, normalize_vector};

/// A heading that is not confident needs this fraction of the best phrase's score. Both scores increase with
/// similarity and coverage.
const MIN_HEADING_SCORE_RATIO: f32 = 0.5;
/// The same ratio for a sub-topic. It is higher because headings are coarser than sub-topics.
const MIN_SUBTOPIC_HEADING_SCORE_RATIO: f32 = 0.7;
/// The minimum mean strength of a phrase that qualifies a heading of equal similarity, and the minimum when
/// embeddings are unusable.
const MIN_QUALIFIER_STRENGTH: f32 = 0.75;
const MIN_UNEMBEDDED_QUALIFIER_STRENGTH: f32 = 0.55;
/// The minimum number of a sub-topic's documents that contain each phrase of its name.
const MIN_DOCUMENT_FREQUENCY: usize = 3;
const MAX_PHRASE_COUNT: usize = 3;
const FALLBACK_NAME: &str = "Miscellaneous";

pub(super) struct NameCandidates {
    headings: Vec<HeadingCandidate>,
    phrases: Vec<Candidate>,
    /// The normalized mean embedding, if most of the documents are in a supported language.
    centroid: Option<Vec<f32>>,
}

impl NameCandidates {
    pub fn new(headings: Vec<HeadingCandidate>, phrases: Vec<Candidate>, documents: &[&Document]) -> Self {
        let supported: Vec<_> = documents.iter().filter(|document| document.is_language_supported).collect();
        let mut sum = vec![0.0; supported.first().map_or(0, |document| document.vector.len())];
        for document in &supported {
            add_vector(&mut sum, &document.vector);
        }
        normalize_vector(&mut sum);
        Self { headings, phrases, centroid: (2 * supported.len() > documents.len()).then_some(sum) }
    }

    /// Returns the name, or `None` for a sub-topic that no candidate describes.
    pub fn compose_name<E>(
        mut self,
        parent: Option<&str>,
        siblings: &[&str],
        embed: impl Fn(&[&str]) -> Result<Vec<Vec<f32>>, E>,
    ) -> Result<Option<String>, E> {
        let used_names: Vec<_> = siblings.iter().copied().chain(parent).map(str::to_lowercase).collect();
        let is_used = |text: &str| {
            used_names.iter().flat_map(|name| split_name(name)).any(|part| part == text.to_lowercase())
        };
        self.phrases.retain(|phrase| !is_used(&phrase.label.text));
        if let Some(parent) = parent {
            self.phrases.retain(|phrase| phrase.document_frequency >= MIN_DOCUMENT_FREQUENCY);
            // A broad heading is redundant in a sub-topic, unless the parent's name is a pair of headings.
            let is_pair_member = |text: &str| {
                parent.contains(PAIR_SEPARATOR) && parent.split(PAIR_SEPARATOR).any(|member| member == text)
            };
            self.headings.retain(|candidate| {
                is_pair_member(&candidate.label.text)
                    || !candidate.is_broad && !is_used(&candidate.label.text)
            });
        }
        self.compute_similarities(embed)?;
        let phrases = phrases::select_phrases(&self.phrases, MAX_PHRASE_COUNT);
        let name = match self.select_heading(
            &phrases,
            if parent.is_some() { MIN_SUBTOPIC_HEADING_SCORE_RATIO } else { MIN_HEADING_SCORE_RATIO },
        ) {
            Some(heading) => self.qualify_heading(heading, is_used(&heading.label.text)),
            None if parent.is_some() && !phrases::has_sufficient_coverage(&phrases) => return Ok(None),
            None if phrases.is_empty() => FALLBACK_NAME.to_owned(),
            None => capitalise_name(&join_phrases(&phrases)),
        };
        let mut numbered =
            std::iter::once(name.clone()).chain((2..).map(|number| format!("{name} {number}")));
        Ok(numbered.find(|name| !used_names.contains(&name.to_lowercase())))
    }

    /// Returns the best confident heading, or else the best heading if its score reaches `min_ratio` times
    /// that of the best of `phrases`.
    fn select_heading(&self, phrases: &[&Candidate], min_ratio: f32) -> Option<&HeadingCandidate> {
        let best = self.headings.iter().max_by(|a, b| {
            a.is_confident.cmp(&b.is_confident).then(a.compute_score().total_cmp(&b.compute_score()))
        })?;
        let score_phrase = |phrase: &&Candidate| phrase.similarity * phrase.mean_strength.sqrt();
        (best.is_confident
            || best.compute_score() >= min_ratio * phrases.iter().map(score_phrase).fold(0.0, f32::max))
        .then_some(best)
    }

    /// Returns the heading's name, followed by phrases if they add information or if `is_shared` with a
    /// sibling.
    fn qualify_heading(&self, heading: &HeadingCandidate, is_shared: bool) -> String {
        let min_strength = if self.centroid.is_some() {
            MIN_QUALIFIER_STRENGTH * heading.similarity
        } else {
            MIN_UNEMBEDDED_QUALIFIER_STRENGTH
        };
        let is_eligible = |phrase: &&Candidate| {
            let is_informative = phrase.mean_strength * phrase.similarity >= min_strength
                && !heading.implies_term(phrase.term);
            !phrase.label.shares_stem_with(&heading.label) && (is_informative || is_shared)
        };
        match &phrases::select_phrases(self.phrases.iter().filter(is_eligible), if is_shared { 2 } else { 1 })
            [..]
        {
            [] => heading.label.text.clone(),
            phrases => format!("{}: {}", heading.label.text, join_phrases(phrases)),
        }
    }

    /// Sets the `similarity` of each heading and phrase, if there is a centroid.
    fn compute_similarities<E>(
        &mut self,
        embed: impl Fn(&[&str]) -> Result<Vec<Vec<f32>>, E>,
    ) -> Result<(), E> {
        let Some(centroid) = &self.centroid else { return Ok(()) };
        let headings =
            self.headings.iter_mut().map(|candidate| (&*candidate.label.text, &mut candidate.similarity));
        let phrases =
            self.phrases.iter_mut().map(|candidate| (&*candidate.label.text, &mut candidate.similarity));
        let (texts, similarities): (Vec<_>, Vec<_>) = headings.chain(phrases).unzip();
        for (similarity, vector) in similarities.into_iter().zip(embed(&texts)?) {
            *similarity = dot(&vector, centroid).max(0.01);
        }
        Ok(())
    }
}

fn join_phrases(phrases: &[&Candidate]) -> String {
    phrases.iter().map(|phrase| &*phrase.label.text).collect::<Vec<_>>().join(", ")
}

/// Splits a topic name into its heading and phrases.
fn split_name(name: &str) -> impl Iterator<Item = &str> {
    name.split([':', ',']).map(str::trim)
}
