//! Candidate features that are computed from the text alone. No feature is specific to a domain.

use language::{Language, PartOfSpeech};
use rustc_hash::FxHashSet;
use text::BlockKind;

use super::context_features;
use super::generation::{ShortlistEntry, contains_sequence};
use super::vocabulary::{Term, Vocabulary};
use crate::acronyms;
use crate::document::Document;
use crate::grammar::Span;

/// The number of leading features that describe the document rather than the candidate.
pub const DOCUMENT_FEATURE_COUNT: usize = 7;
/// The approximate length of a title and an abstract.
const LEAD_WORDS: usize = 250;
const POSITION_BUCKET_COUNT: usize = 16;
/// Context features are averaged over at most this many evenly spaced mentions.
const MAX_SAMPLED_MENTIONS: usize = 32;

pub(super) struct FeatureExtractor<'a> {
    document: &'a Document<'a>,
    vocabulary: &'a Vocabulary,
    shortlist: &'a [ShortlistEntry<'a>],
    max_mention_count: usize,
    max_stem_count: usize,
    document_features: [f32; DOCUMENT_FEATURE_COUNT],
}

impl<'a> FeatureExtractor<'a> {
    pub fn new(document: &'a Document, vocabulary: &'a Vocabulary, shortlist: &'a [ShortlistEntry]) -> Self {
        let max_mention_count = shortlist.iter().map(|entry| entry.phrase.mentions.len()).max().unwrap_or(1);
        let max_stem_count = vocabulary.stems.iter().map(|stem| stem.count as usize).max().unwrap_or(1);
        Self {
            document,
            vocabulary,
            shortlist,
            max_mention_count,
            max_stem_count,
            document_features: compute_document_features(document),
        }
    }

    pub fn compute_features(&self, entry: &ShortlistEntry) -> Vec<f32> {
        let language = self.document.language;
        [
            &self.document_features[..],
            &self.compute_frequency_features(entry),
            &self.compute_position_features(entry),
            &self.compute_context_features(entry),
            &self.compute_form_features(entry),
            &self.compute_word_features(entry),
            &self.compute_containment_features(entry),
            &[language.is_head_initial(), !language.is_spaced()].map(f32::from),
        ]
        .concat()
    }

    fn compute_frequency_features(&self, entry: &ShortlistEntry) -> [f32; 7] {
        let mentions = &entry.phrase.mentions;
        let get_word = |index: usize| self.document.words.get(index).map(|word| word.text);
        let get_neighbours =
            |mention: &Span| (get_word(mention.words.start.wrapping_sub(1)), get_word(mention.words.end));
        let sample = sample_mentions(mentions);
        [
            log_count(mentions.len()),
            log_count(entry.standalone_count),
            f32::from(entry.standalone_count > 0),
            log_count(mentions.len()) - log_count(self.max_mention_count),
            entry.heuristic_score - self.shortlist[0].heuristic_score,
            log_count(self.shortlist.partition_point(|other| other.heuristic_score > entry.heuristic_score)),
            // Boilerplate has the same neighbouring words in every occurrence.
            compute_ratio(sample.clone().map(get_neighbours).collect::<FxHashSet<_>>().len(), sample.count()),
        ]
    }

    fn compute_position_features(&self, entry: &ShortlistEntry) -> [f32; 14] {
        let Self { document, vocabulary, .. } = *self;
        let (mentions, word_count) = (&entry.phrase.mentions, document.words.len());
        let starts = mentions.iter().map(|mention| mention.words.start);
        let (first, last) = (mentions[0].words.start, mentions[mentions.len() - 1].words.start);
        let first_standalone = mentions.iter().find(|mention| mention.is_standalone());
        let bucket_mask = starts
            .clone()
            .fold(0_u32, |mask, start| mask | 1 << (start * POSITION_BUCKET_COUNT / word_count));
        let is_heading = |&start: &usize| document.get_sentence(start).kind == BlockKind::Heading;
        let is_in_title = contains_sequence(&vocabulary.title, &entry.stems);
        [
            log_count(first),
            compute_ratio(first, word_count),
            compute_ratio(last, word_count),
            log_count(first_standalone.map_or(word_count, |mention| mention.words.start)) - log_count(first),
            f32::from(mentions[0].is_standalone()),
            log_count(bucket_mask.count_ones() as usize),
            log_count(starts.clone().filter(|&start| start < LEAD_WORDS).count()),
            log_count(starts.filter(is_heading).count()),
            f32::from(is_in_title),
            if is_in_title { compute_ratio(entry.stems.len(), vocabulary.title.len()) } else { 0.0 },
            f32::from(is_in_title && entry.stems.len() * 2 > vocabulary.title.len()),
            f32::from(is_in_title && vocabulary.title.starts_with(&entry.stems)),
            self.summarize_terms(entry, |term| f32::from(vocabulary.get_stem(term).is_in_title)).mean,
            if is_in_title { compute_ratio(entry.standalone_count, self.max_mention_count) } else { 0.0 },
        ]
    }

    fn compute_context_features(&self, entry: &ShortlistEntry) -> [f32; context_features::FEATURE_COUNT] {
        let sample = sample_mentions(&entry.phrase.mentions);
        let count = sample.len() as f32;
        let contexts =
            sample.map(|mention| context_features::compute_features(mention, self.document, self.vocabulary));
        contexts
            .fold([0.0; _], |mean, context| std::array::from_fn(|index| mean[index] + context[index] / count))
    }

    fn compute_form_features(&self, entry: &ShortlistEntry) -> [f32; 17] {
        let Self { document, .. } = *self;
        let (words, classes) = (&document.words[entry.words.clone()], &document.classes[entry.words.clone()]);
        let surface_form = document.get_surface_form(&entry.words);
        let (first, last) = (words[0].text, words[words.len() - 1].text);
        let has_suffix = |word: &str, suffixes: &[&str]| suffixes.iter().any(|suffix| word.ends_with(suffix));
        let is_english = document.language == Language::ENGLISH;
        let is_adjective = classes[0] == PartOfSpeech::Adjective;
        let weighted_length = surface_form.chars().map(|c| if c.len_utf8() > 2 { 3 } else { 1 }).sum();
        [
            f32::from(entry.stems.len() == 1),
            f32::from(entry.stems.len() == 2),
            f32::from(entry.stems.len() > 3),
            log_count(weighted_length),
            log_count(surface_form.split([' ', '-']).count()),
            f32::from(surface_form.contains('-')),
            f32::from(surface_form.contains(char::is_numeric)),
            f32::from(words.iter().any(|word| word.text.trim_end_matches('.').chars().nth(1).is_none())),
            f32::from(entry.phrase.acronym.is_some()),
            f32::from(acronyms::parse_acronym(surface_form).is_some()),
            f32::from(
                words.len() > 1 && !surface_form.contains(char::is_lowercase) && surface_form.contains(' '),
            ),
            f32::from(
                classes.iter().any(|class| matches!(class, PartOfSpeech::Link | PartOfSpeech::Preposition)),
            ),
            f32::from(
                classes[1..]
                    .iter()
                    .any(|class| matches!(class, PartOfSpeech::Participle | PartOfSpeech::Adjective)),
            ),
            // Suffixes of activities and disciplines, and of relational adjectives.
            f32::from(is_english && last.ends_with("ing")),
            f32::from(
                is_english && has_suffix(last, &["ion", "ment", "ity", "sis", "ism", "nce", "ogy", "ics"]),
            ),
            f32::from(
                is_english && is_adjective && has_suffix(first, &["al", "ic", "ar", "ary", "ory", "an"]),
            ),
            // Suffixes of German cases other than the nominative, which are unsuitable for display.
            f32::from(
                document.language == Language::GERMAN
                    && (is_adjective && has_suffix(first, &["en", "em"])
                        || has_suffix(last, &["es", "ns", "ts", "gs"])),
            ),
        ]
    }

    fn compute_word_features(&self, entry: &ShortlistEntry) -> [f32; 16] {
        let Self { document, vocabulary, .. } = *self;
        let mut terms = vocabulary.iter_terms(&entry.words);
        let first = terms.clone().next();
        let is_linked = document.classes[entry.words.clone()].contains(&PartOfSpeech::Link);
        let head = if document.language.is_head_initial() || is_linked { first } else { terms.next_back() };
        let get_count = |term: &Term| vocabulary.get_stem(term).count as usize;
        let rarity = self.summarize_terms(entry, |term| term.rarity);
        let log_frequency = self.summarize_terms(entry, |term| log_count(get_count(term)));
        let weight = self.summarize_terms(entry, |term| {
            term.rarity * log_count(get_count(term)) / log_count(self.max_stem_count)
        });
        let position_weight =
            self.summarize_terms(entry, |term| vocabulary.get_stem(term).position_weight.ln_1p());
        [
            rarity.min,
            rarity.mean,
            rarity.max,
            first.map_or(0.0, |term| term.rarity),
            head.map_or(0.0, |term| term.rarity),
            f32::from(head.is_some_and(|term| term.is_vague)),
            self.summarize_terms(entry, |term| f32::from(term.is_vague)).mean,
            self.summarize_terms(entry, |term| {
                compute_ratio(vocabulary.get_stem(term).verb_count as usize, get_count(term))
            })
            .max,
            log_frequency.min - log_count(entry.phrase.mentions.len()),
            log_frequency.mean - log_count(self.max_stem_count),
            log_frequency.max - log_count(self.max_stem_count),
            weight.mean,
            weight.max,
            position_weight.min,
            position_weight.mean,
            position_weight.mean * entry.stems.len() as f32,
        ]
    }

    /// Describes the shortlist entries that contain `entry`, and those that `entry` contains.
    fn compute_containment_features(&self, entry: &ShortlistEntry) -> [f32; 7] {
        let mentions = entry.phrase.mentions.len();
        let superphrases =
            self.shortlist.iter().filter(|other| other.standalone_count > 0 && entry.is_subphrase_of(other));
        let superphrase_counts: Vec<_> = superphrases.map(|other| other.standalone_count).collect();
        let subphrases =
            self.shortlist.iter().filter(|other| other.stems.len() > 1 && other.is_subphrase_of(entry));
        let subphrases: Vec<_> = subphrases.collect();
        [
            compute_ratio(entry.extensions.max_left_count, mentions).min(1.0),
            compute_ratio(entry.extensions.max_right_count, mentions).min(1.0),
            log_count(entry.extensions.distinct_count),
            log_count(superphrase_counts.len()),
            compute_ratio(superphrase_counts.iter().copied().max().unwrap_or(0), mentions).min(2.0),
            subphrases.iter().map(|other| other.heuristic_score - entry.heuristic_score).fold(-2.0, f32::max),
            log_count(subphrases.iter().map(|other| other.standalone_count).max().unwrap_or(0)),
        ]
    }

    fn summarize_terms(&self, entry: &ShortlistEntry, value: impl Fn(&Term) -> f32) -> Summary {
        let values = self.vocabulary.iter_terms(&entry.words).map(&value);
        let min = values.clone().reduce(f32::min).unwrap_or(0.0);
        let mean = values.clone().sum::<f32>() / entry.stems.len().max(1) as f32;
        Summary { min, mean, max: values.fold(min, f32::max) }
    }
}

/// Describes the type of document, on which the reliability of the other features depends.
fn compute_document_features(document: &Document) -> [f32; DOCUMENT_FEATURE_COUNT] {
    let Document { words, sentences, classes, title, .. } = document;
    // Few parts of speech exceed a fifth of the words, so this scales to about `0.0..=1.0`.
    let compute_fraction = |class| {
        5.0 * compute_ratio(classes.iter().filter(|&&other| other == class).count(), words.len().max(1))
    };
    [
        log_count(words.len()),
        f32::from(title.is_some()),
        log_count(sentences.iter().filter(|sentence| sentence.kind == BlockKind::Heading).count()),
        log_count(words.len()) - log_count(sentences.len()),
        compute_fraction(PartOfSpeech::ProperNoun),
        compute_fraction(PartOfSpeech::Verb),
        compute_fraction(PartOfSpeech::Adjective),
    ]
}

struct Summary {
    min: f32,
    mean: f32,
    max: f32,
}

fn sample_mentions(mentions: &[Span]) -> impl ExactSizeIterator<Item = &Span> + Clone {
    mentions.iter().step_by(mentions.len().div_ceil(MAX_SAMPLED_MENTIONS))
}

fn log_count(count: usize) -> f32 {
    (count as f32).ln_1p()
}

fn compute_ratio(numerator: usize, denominator: usize) -> f32 {
    numerator as f32 / denominator as f32
}
