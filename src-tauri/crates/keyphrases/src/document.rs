//! A document's body as tokens with parts of speech. A long body is reduced to a prefix and evenly spaced
//! windows.

use std::ops::Range;

use language::{Language, PartOfSpeech, Word, detect_language, split_sentences};
use text::{BlockKind, Text};

const PREFIX_BYTES: usize = 12_000;
const WINDOW_BYTES: usize = 1_000;
/// The maximum distance by which a window boundary moves to reach the end of a sentence.
const MAX_BOUNDARY_SHIFT_BYTES: usize = 300;

pub(crate) struct Document<'a> {
    pub text: &'a Text,
    pub title: Option<&'a str>,
    pub language: Language,
    /// The tokens, including punctuation. Their ranges index [`Text::content`].
    pub words: Vec<Word<'a>>,
    /// The part of speech of each element of `words`.
    pub classes: Vec<PartOfSpeech>,
    /// A partition of `words`, in order.
    pub sentences: Vec<Sentence>,
    /// The byte ranges of the body that are not in the sample.
    pub skipped_ranges: Vec<Range<usize>>,
}

pub(crate) struct Sentence {
    pub words: Range<usize>,
    /// The kind of the enclosing block.
    pub kind: BlockKind,
}

impl<'a> Document<'a> {
    /// Tokenizes and tags the body of `text`. A body longer than `max_body_bytes` is sampled down to about
    /// that size.
    pub fn from_text(text: &'a Text, max_body_bytes: usize) -> Self {
        let (passages, skipped_ranges) = sample_body(text, max_body_bytes);
        let parts: Vec<_> = passages.iter().map(|(range, _)| &text.content[range.clone()]).collect();
        let language = detect_language(&parts.join("\n"));
        let (mut words, mut sentences) = (Vec::new(), Vec::new());
        for ((passage, kind), part) in passages.into_iter().zip(parts) {
            let mut start = words.len();
            let to_absolute = |word: Word<'a>| Word {
                range: passage.start + word.range.start..passage.start + word.range.end,
                ..word
            };
            words.extend(language.tokenize(part).map(to_absolute));
            for sentence in split_sentences(&words[start..]) {
                sentences.push(Sentence { words: start..start + sentence.len(), kind });
                start += sentence.len();
            }
        }
        let tokens: Vec<_> = words.iter().map(|word| word.text).collect();
        let ranges: Vec<_> = sentences.iter().map(|sentence| sentence.words.clone()).collect();
        let classes = language.tag_parts_of_speech(&tokens, &ranges);
        Self { text, title: text.title.as_deref(), language, words, classes, sentences, skipped_ranges }
    }

    /// Splits the document before the sentence at index `sentence`. Only the first part keeps the title.
    pub fn split_at(&self, sentence: usize) -> [Self; 2] {
        let (before, after) = self.sentences.split_at(sentence);
        [(before, self.title), (after, None)].map(|(sentences, title)| {
            let Range { start, end } = sentences[0].words.start..sentences[sentences.len() - 1].words.end;
            let rebase = |original: &Sentence| Sentence {
                words: original.words.start - start..original.words.end - start,
                ..*original
            };
            Self {
                title,
                words: self.words[start..end].to_vec(),
                classes: self.classes[start..end].to_vec(),
                sentences: sentences.iter().map(rebase).collect(),
                skipped_ranges: Vec::new(),
                ..*self
            }
        })
    }

    /// Returns the byte range in [`Text::content`] of the word range `words`.
    pub fn get_byte_range(&self, words: &Range<usize>) -> Range<usize> {
        self.words[words.start].range.start..self.words[words.end - 1].range.end
    }

    pub fn get_surface_form(&self, words: &Range<usize>) -> &'a str {
        &self.text.content[self.get_byte_range(words)]
    }

    pub fn get_sentence(&self, word: usize) -> &Sentence {
        &self.sentences[self.sentences.partition_point(|sentence| sentence.words.end <= word)]
    }
}

type Passage = (Range<usize>, BlockKind);

/// Returns the sampled passages, each within one block, and the skipped byte ranges.
fn sample_body(text: &Text, max_body_bytes: usize) -> (Vec<Passage>, Vec<Range<usize>>) {
    let body_bytes: usize = text.body().map(|(_, block)| block.len()).sum();
    let window_count = (max_body_bytes - PREFIX_BYTES) / WINDOW_BYTES;
    let prefix_bytes = if body_bytes <= max_body_bytes { body_bytes } else { PREFIX_BYTES };
    let stride = (body_bytes - prefix_bytes) / window_count;
    // Window offsets index the concatenated body blocks.
    let ends = (1..=window_count).filter(|_| stride > 0).map(|index| prefix_bytes + index * stride);
    let mut windows =
        std::iter::once(0..prefix_bytes).chain(ends.map(|end| end - WINDOW_BYTES..end)).peekable();

    let (mut passages, mut skipped_ranges) = (Vec::new(), Vec::new());
    let mut body_offset = 0;
    for (block, content) in text.body() {
        let to_boundary =
            |offset: usize| block.range.start + find_boundary(content, offset.saturating_sub(body_offset));
        let mut cursor = block.range.start;
        while let Some(window) = windows.peek().filter(|window| window.start < body_offset + content.len()) {
            let passage = to_boundary(window.start).max(cursor)..to_boundary(window.end).max(cursor);
            skipped_ranges.push(cursor..passage.start);
            cursor = passage.end;
            passages.push((passage, block.kind));
            if windows.next_if(|window| window.end <= body_offset + content.len()).is_none() {
                break;
            }
        }
        skipped_ranges.push(cursor..block.range.end);
        body_offset += content.len();
    }
    skipped_ranges.retain(|range| !range.is_empty());
    (passages, skipped_ranges)
}

/// Returns the first sentence boundary in `block` within `MAX_BOUNDARY_SHIFT_BYTES` after `offset`, or else
/// a word boundary.
fn find_boundary(block: &str, offset: usize) -> usize {
    if offset == 0 {
        return 0;
    }
    let offset = block.ceil_char_boundary(offset);
    let lookahead = &block[offset..block.ceil_char_boundary(offset + MAX_BOUNDARY_SHIFT_BYTES)];
    let sentence_end = [". ", "。"].iter().find_map(|end| Some(lookahead.find(end)? + end.len()));
    let block_end = (offset + lookahead.len() == block.len()).then_some(lookahead.len());
    offset + sentence_end.or(block_end).or_else(|| lookahead.find(char::is_whitespace)).unwrap_or(0)
}
