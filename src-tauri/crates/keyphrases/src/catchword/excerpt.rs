//! Selects the sentences that are embedded instead of a long document.

use std::ops::Range;

use language::PartOfSpeech;
use text::BlockKind;

use super::generation::ShortlistEntry;
use super::ranges::find_enclosing;
use crate::document::Document;
use crate::grammar::Span;

/// A document of at most this size is its own excerpt.
const MAX_VERBATIM_BYTES: usize = 1_600;
/// Doubling these budgets does not improve the keyphrases.
const PROSE_BUDGET_BYTES: usize = 800;
const LIST_BUDGET_BYTES: usize = 400;
/// A longer sentence is split into chunks.
const MAX_CHUNK_WORDS: usize = 48;

pub(super) struct Excerpt {
    pub text: String,
    /// For each shortlist entry, the byte ranges of its occurrences in `text`.
    pub occurrences: Vec<Vec<Range<usize>>>,
    /// The byte offset in `text` at which the prose ends and the list of remaining phrases starts.
    pub prose_end: usize,
}

impl Excerpt {
    /// Concatenates the title, the leading prose, the sentences that cover most of `shortlist`, and the best
    /// phrases that those sentences omit.
    pub fn new(document: &Document, shortlist: &[ShortlistEntry]) -> Self {
        let mut text = String::new();
        let lead = document.words.first().map_or("", |word| &document.text.content[word.range.start..]);
        if let Some(title) = document.title.filter(|title| !lead.starts_with(title)) {
            text = title[..title.floor_char_boundary(PROSE_BUDGET_BYTES / 4)].to_owned();
        }
        let chunks = select_chunks(document, shortlist, PROSE_BUDGET_BYTES - text.len());
        let offsets =
            chunks.iter().map(|words| append_chunk(&mut text, ". ", document.get_surface_form(words)).start);
        let offsets: Vec<_> = offsets.collect();
        let locate_mention = |mention: &Span| {
            let index = find_enclosing(&chunks, &mention.words, |words| words)?;
            let (chunk_start, bytes) =
                (document.get_byte_range(&chunks[index]).start, document.get_byte_range(&mention.words));
            Some(offsets[index] + bytes.start - chunk_start..offsets[index] + bytes.end - chunk_start)
        };
        let prose_end = text.len();
        let occurrences = shortlist.iter().map(|entry| {
            let occurrences: Vec<_> = entry.phrase.mentions.iter().filter_map(locate_mention).collect();
            if occurrences.is_empty()
                && entry.standalone_count > 0
                && text.len() < prose_end + LIST_BUDGET_BYTES
            {
                return vec![append_chunk(&mut text, ", ", document.get_surface_form(&entry.words))];
            }
            occurrences
        });
        Self { occurrences: occurrences.collect(), text, prose_end }
    }
}

/// Appends `chunk` to `text`, and returns its byte range there.
fn append_chunk(text: &mut String, separator: &str, chunk: &str) -> Range<usize> {
    if !text.is_empty() {
        *text += if text.ends_with(char::is_alphanumeric) { separator } else { " " };
    }
    *text += chunk;
    text.len() - chunk.len()..text.len()
}

/// Returns the word ranges of the excerpt. Three quarters of `budget_bytes` go to the leading prose, and the
/// rest greedily maximizes the coverage of `shortlist`.
fn select_chunks(
    document: &Document,
    shortlist: &[ShortlistEntry],
    budget_bytes: usize,
) -> Vec<Range<usize>> {
    let chunks = document.sentences.iter().flat_map(|sentence| {
        let words = &sentence.words;
        let word_count = words.len().div_ceil(words.len().div_ceil(MAX_CHUNK_WORDS));
        words.clone().step_by(word_count).map(move |start| start..words.end.min(start + word_count))
    });
    let chunks: Vec<_> = chunks.collect();
    let count_bytes = |chunk: usize| document.get_byte_range(&chunks[chunk]).len() + 1;
    if (0..chunks.len()).map(count_bytes).sum::<usize>() <= MAX_VERBATIM_BYTES {
        return chunks;
    }

    let mut ranks_by_chunk = vec![Vec::new(); chunks.len()];
    for (index, entry) in shortlist.iter().enumerate() {
        for mention in &entry.phrase.mentions {
            let ranks = &mut ranks_by_chunk[chunks.partition_point(|chunk| chunk.end <= mention.words.start)];
            if ranks.last() != Some(&index) {
                ranks.push(index);
            }
        }
    }
    let mut phrase_weights = Vec::from_fn(shortlist.len(), |rank| 1.0 / (rank as f32 + 10.0));
    // A cover page or an address contains no top-ranked phrase, or has no verb.
    let is_lead = |&chunk: &usize| {
        let has_verb = document.classes[chunks[chunk].clone()]
            .iter()
            .any(|class| matches!(class, PartOfSpeech::Verb | PartOfSpeech::Other));
        document.get_sentence(chunks[chunk].start).kind == BlockKind::Title
            || has_verb && chunks[chunk].len() >= 8 && ranks_by_chunk[chunk].iter().any(|&rank| rank < 20)
    };
    let mut lead = (0..chunks.len()).filter(is_lead);
    let (mut is_selected, mut used_bytes) = (vec![false; chunks.len()], 0);
    while used_bytes < budget_bytes {
        let compute_gain = |&chunk: &usize| {
            ranks_by_chunk[chunk].iter().map(|&rank| phrase_weights[rank]).sum::<f32>()
                / (count_bytes(chunk) + 60) as f32
        };
        let remaining = (0..chunks.len()).rev().filter(|&chunk| !is_selected[chunk]);
        let find_max_gain = || {
            remaining
                .map(|chunk| (chunk, compute_gain(&chunk)))
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .map(|best| best.0)
        };
        let Some(chunk) =
            (used_bytes < budget_bytes * 3 / 4).then(|| lead.next()).flatten().or_else(find_max_gain)
        else {
            break;
        };
        for &rank in &ranks_by_chunk[chunk] {
            phrase_weights[rank] *= 0.2;
        }
        used_bytes += count_bytes(chunk);
        is_selected[chunk] = true;
    }
    chunks
        .iter()
        .zip(is_selected)
        .filter(|&(_, is_selected)| is_selected)
        .map(|(words, _)| words.clone())
        .collect()
}
