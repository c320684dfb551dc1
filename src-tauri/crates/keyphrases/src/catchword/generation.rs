//! Candidate generation: finds noun phrases, and prunes them to a shortlist by a heuristic score.

use std::ops::Range;

use language::{Language, PartOfSpeech};
use rustc_hash::FxHashMap;
use text::BlockKind;

use super::author_keywords::AuthorKeywords;
use super::ranges::find_enclosing;
use super::vocabulary::Vocabulary;
use crate::document::Document;
use crate::grammar::{self, Span};
use crate::phrases::{self, Phrase};

const MAX_SHORTLIST_LENGTH: usize = 120;

pub(super) struct ShortlistEntry<'a> {
    pub phrase: Phrase<'a>,
    /// The word range of the display mention.
    pub words: Range<usize>,
    /// The stem indices of the content words.
    pub stems: Vec<u32>,
    /// The number of mentions that are complete noun phrases.
    pub standalone_count: usize,
    /// The score by which the shortlist is sorted and truncated.
    pub heuristic_score: f32,
    pub extensions: Extensions,
    /// Whether the phrase is in the document's keyword list.
    pub is_author_keyword: bool,
}

impl ShortlistEntry<'_> {
    pub fn is_subphrase_of(&self, other: &Self) -> bool {
        self.stems.len() < other.stems.len() && contains_sequence(&other.stems, &self.stems)
    }

    fn contains_range(&self, words: &Range<usize>) -> bool {
        find_enclosing(&self.phrase.mentions, words, |mention| &mention.words).is_some()
    }
}

pub(super) fn contains_sequence(sequence: &[u32], subphrase: &[u32]) -> bool {
    !subphrase.is_empty()
        && sequence.windows(subphrase.len()).any(|window| window[0] == subphrase[0] && window == subphrase)
}

/// Statistics of the phrases that extend a phrase by one word.
#[derive(Default, Clone, Copy)]
pub(super) struct Extensions {
    /// The mention count of the most frequent left extension.
    pub max_left_count: usize,
    /// The mention count of the most frequent right extension.
    pub max_right_count: usize,
    /// The number of distinct extensions.
    pub distinct_count: usize,
}

/// Returns at most `MAX_SHORTLIST_LENGTH` candidates, sorted by descending heuristic score.
pub(super) fn generate_shortlist<'a>(
    document: &Document<'a>,
    vocabulary: &Vocabulary,
) -> Vec<ShortlistEntry<'a>> {
    let phrases = phrases::group_spans(document, grammar::find_spans(document));
    let extensions = count_extensions(&phrases);
    let valid_phrases = phrases.into_iter().zip(extensions).filter(|(phrase, extensions)| {
        !is_fragment(document, phrase, extensions)
            && is_attested(document, vocabulary, phrase)
            && has_specific_term(document, vocabulary, &phrase.mentions[0].words)
    });
    let author_keywords = AuthorKeywords::new(document);
    let entries = valid_phrases.map(|(phrase, extensions)| {
        let standalone_count = phrase.mentions.iter().filter(|mention| mention.is_standalone()).count();
        let heuristic_score = compute_heuristic_score(document, vocabulary, &phrase, standalone_count);
        let is_author_keyword = author_keywords.contains_phrase(&phrase, document);
        let heuristic_score = heuristic_score + f32::from(is_author_keyword);
        ShortlistEntry {
            words: 0..0,
            stems: Vec::new(),
            phrase,
            standalone_count,
            heuristic_score,
            extensions,
            is_author_keyword,
        }
    });
    let mut shortlist: Vec<_> = entries.collect();
    shortlist.sort_by(|a, b| b.heuristic_score.total_cmp(&a.heuristic_score));
    shortlist.truncate(MAX_SHORTLIST_LENGTH);
    for entry in &mut shortlist {
        entry.words = entry.phrase.select_display_mention(document).words.clone();
        entry.stems = vocabulary.iter_terms(&entry.words).map(|term| term.stem).collect();
    }
    if document.language != Language::ENGLISH {
        remove_bound_subphrases(&mut shortlist);
    }
    shortlist
}

/// Removes repeated phrases that occur only inside one longer phrase. Without a tagger, the grammar accepts
/// "pompe" and "chaleur" even if they occur only in "pompe à chaleur".
fn remove_bound_subphrases(shortlist: &mut Vec<ShortlistEntry>) {
    let is_bound = |subphrase: &ShortlistEntry| {
        let mut superphrases = shortlist.iter().filter(|other| subphrase.is_subphrase_of(other));
        let mentions = &subphrase.phrase.mentions;
        mentions.len() > 1
            && superphrases
                .any(|superphrase| mentions.iter().all(|mention| superphrase.contains_range(&mention.words)))
    };
    let mut is_bound = shortlist.iter().map(is_bound).collect::<Vec<_>>().into_iter();
    shortlist.retain(|_| is_bound.next() == Some(false));
}

fn count_extensions(phrases: &[Phrase]) -> Vec<Extensions> {
    let mentions = phrases.iter().enumerate().flat_map(|(index, phrase)| {
        phrase.mentions.iter().map(move |mention| (mention.words.clone(), index))
    });
    let phrase_by_range: FxHashMap<_, _> = mentions.collect();
    let mut extensions = vec![Extensions::default(); phrases.len()];
    for Phrase { mentions, .. } in phrases {
        let Range { start, end } = mentions[0].words;
        if let Some(&suffix) = phrase_by_range.get(&(start + 1..end)) {
            extensions[suffix].max_left_count = extensions[suffix].max_left_count.max(mentions.len());
            extensions[suffix].distinct_count += 1;
        }
        if let Some(&prefix) = phrase_by_range.get(&(start..end - 1)) {
            extensions[prefix].max_right_count = extensions[prefix].max_right_count.max(mentions.len());
            extensions[prefix].distinct_count += 1;
        }
    }
    extensions
}

/// Whether `phrase` occurs only as a fragment: of one repeated phrase ("Martin Luther" in a text on King),
/// or of a name ("Ludwig", "Ludwig van").
fn is_fragment(document: &Document, phrase: &Phrase, extensions: &Extensions) -> bool {
    let (words, count) = (&phrase.mentions[0].words, phrase.mentions.len());
    let ends_in_particle = document.words[words.end - 1].text.starts_with(char::is_lowercase);
    let is_partial = match count {
        1 => {
            document.classes[words.end - 1] == PartOfSpeech::ProperNoun
                && (words.len() == 1 || ends_in_particle)
        }
        _ => extensions.max_left_count.max(extensions.max_right_count) >= count,
    };
    is_partial && !phrase.mentions.iter().any(Span::is_standalone)
}

/// Whether the grammar, repetition or a heading confirms that `phrase` is a phrase.
fn is_attested(document: &Document, vocabulary: &Vocabulary, phrase: &Phrase) -> bool {
    let (words, count) = (&phrase.mentions[0].words, phrase.mentions.len());
    let classes = &document.classes[words.clone()];
    if let [.., PartOfSpeech::Number] = classes {
        // "Apollo 11" is a name, whereas "Experiment 2" is an item of a series.
        let stem_count =
            vocabulary.iter_terms(words).next_back().map_or(0, |term| vocabulary.get_stem(term).count);
        return count > 1 && 2 * count > stem_count as usize;
    }
    if phrase.mentions.iter().any(|mention| mention.is_unambiguous) {
        return true;
    }
    if classes.len() == 1 {
        // In a head-first language, a noun would occur with an article at least once.
        return !document.language.is_head_initial();
    }
    let is_name = classes
        .iter()
        .all(|class| matches!(class, PartOfSpeech::ProperNoun | PartOfSpeech::Link | PartOfSpeech::Article));
    let is_simple_english = document.language == Language::ENGLISH
        && !classes.contains(&PartOfSpeech::Link)
        && !classes.contains(&PartOfSpeech::Number);
    let is_heading = matches!(document.get_sentence(words.start).kind, BlockKind::Title | BlockKind::Heading);
    count > 1 || is_name || is_simple_english || is_heading
}

fn has_specific_term(document: &Document, vocabulary: &Vocabulary, words: &Range<usize>) -> bool {
    let classes = &document.classes[words.clone()];
    // "Results", "Figure A" and "x" are generic, whereas "time series" is specific.
    let is_single_letter = |word: usize| document.words[word].text.chars().nth(1).is_none();
    let is_specific = |word: usize| {
        !is_single_letter(word) && vocabulary.iter_terms(&(word..word + 1)).any(|term| !term.is_vague)
    };
    words.clone().any(is_specific)
        || words.len() > 1
            && classes.iter().all(|&class| class == PartOfSpeech::Noun)
            && !words.clone().any(is_single_letter)
}

/// Favours phrases that are frequent in the document, rare in the language, multi-word, in the title and
/// early.
fn compute_heuristic_score(
    document: &Document,
    vocabulary: &Vocabulary,
    phrase: &Phrase,
    standalone_count: usize,
) -> f32 {
    let words = &phrase.mentions[0].words;
    let terms = vocabulary.iter_terms(words);
    let rarity = terms.clone().map(|term| term.rarity).fold(0.0, f32::max);
    let is_in_title = terms.clone().all(|term| vocabulary.get_stem(term).is_in_title);
    let is_name = document.classes[words.clone()].iter().all(|&class| class == PartOfSpeech::ProperNoun);
    let is_unambiguous = phrase.mentions.iter().any(|mention| mention.is_unambiguous);
    ((phrase.mentions.len() + 2 * standalone_count) as f32).ln()
        + 1.5 * rarity
        + f32::from(words.len() > 1).max(0.7 * f32::from(is_name && standalone_count > 0))
        + 0.7 * f32::from(is_in_title)
        + 0.4 * f32::from(is_unambiguous)
        - 0.35 * (words.start as f32 / 100.0).ln_1p()
}
