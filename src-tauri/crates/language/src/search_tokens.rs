//! The tokenizer of full-text search, shared by the index, queries and highlighting.
//!
//! A word is a run of letters and digits, or one character of an unspaced script. Additional *compound*
//! tokens match other spellings: `coworker` for co-worker, `2207` for K2207, `c++`.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use crate::folding::fold_search_word;
pub use crate::script::is_unspaced;
use crate::script::{is_apostrophe, is_hyphen};

/// Longer tokens, which are mostly encoded data, are truncated.
const MAX_WORD_BYTES: usize = 64;
/// A word with more alternating runs of letters and digits is treated as a hash, and is not split.
const MAX_CODE_PARTS: usize = 4;

pub struct Token<'a> {
    /// The folded text: no case or accents.
    pub word: &'a str,
    /// The byte range in the source text.
    pub range: Range<usize>,
    pub is_compound: bool,
}

/// Calls `visit` for each word of `text` in order, and for each compound after the word that ends it.
pub fn for_each_token(text: &str, mut visit: impl FnMut(Token)) {
    let mut scanner = Scanner::new(text);
    while scanner.visit_next_word(&mut visit) {}
}

/// Returns the folded words of `text`, without compounds.
pub fn split_folded_words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for_each_token(text, |token| {
        if !token.is_compound {
            words.push(token.word.to_owned());
        }
    });
    words
}

/// Tokens in the format of the full-text index's columns: each is followed by a space.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TokenizedText {
    pub words: String,
    pub compounds: String,
    pub word_count: u32,
    pub compound_count: u32,
}

impl TokenizedText {
    /// Appends the tokens that [`for_each_token`] yields for `text`. No token spans two calls.
    pub fn append(&mut self, text: &str) {
        self.words.reserve(text.len() + 1);
        let mut scanner = Scanner::new(text);
        loop {
            if scanner.compound.is_empty() {
                scanner.position += self.append_plain_words(&text.as_bytes()[scanner.position..]);
            }
            if !scanner.visit_next_word(&mut |token| self.push_token(&token)) {
                return;
            }
        }
    }

    fn push_token(&mut self, token: &Token) {
        let (column, token_count) = if token.is_compound {
            (&mut self.compounds, &mut self.compound_count)
        } else {
            (&mut self.words, &mut self.word_count)
        };
        column.push_str(token.word);
        column.push(' ');
        *token_count += 1;
    }

    /// The fast path: appends the leading words of `bytes` that consist of ASCII letters and end in a plain
    /// separator. Returns the number of bytes consumed.
    ///
    /// The inner loop does not branch at word boundaries, which are unpredictable. A word that ends within
    /// a window of [`MAX_WORD_BYTES`] needs no truncation.
    fn append_plain_words(&mut self, bytes: &[u8]) -> usize {
        let mut position = 0;
        let mut buffer = [0; MAX_WORD_BYTES];
        loop {
            let window = &bytes[position..bytes.len().min(position + MAX_WORD_BYTES)];
            let (mut read_count, mut write_count, mut letter_count, mut previous_is_letter) = (0, 0, 0, 0);
            for &byte in window {
                let output = PLAIN_OUTPUT[usize::from(byte)];
                if output == NOT_PLAIN {
                    break;
                }
                // Bit 6 is set in letters and clear in the space.
                let is_letter = usize::from(output >> 6);
                buffer[write_count % MAX_WORD_BYTES] = output;
                write_count += is_letter | previous_is_letter;
                letter_count += is_letter;
                previous_is_letter = is_letter;
                read_count += 1;
            }
            let complete_length =
                buffer[..write_count].iter().rposition(|&byte| byte == b' ').map_or(0, |index| index + 1);
            let partial_length = write_count - complete_length;
            self.words.push_str(str::from_utf8(&buffer[..complete_length]).expect("PLAIN_OUTPUT is ASCII"));
            self.word_count += (write_count - letter_count) as u32;
            position += read_count - partial_length;
            if read_count < MAX_WORD_BYTES || partial_length == MAX_WORD_BYTES {
                return position;
            }
        }
    }
}

/// Marks the bytes that can produce a compound or need Unicode folding.
const NOT_PLAIN: u8 = 0;

/// Maps each byte to its lower-case letter, to a space if it is a plain separator, or to [`NOT_PLAIN`].
static PLAIN_OUTPUT: [u8; 256] = {
    let mut table = [NOT_PLAIN; 256];
    let mut byte = 0_u8;
    while byte.is_ascii() {
        table[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' => byte.to_ascii_lowercase(),
            b'0'..=b'9' | b'-' | b'\'' | b'+' | b'#' => NOT_PLAIN,
            _ => b' ',
        };
        byte += 1;
    }
    table
};

struct Scanner<'a> {
    text: &'a str,
    /// The byte offset of the first unread character.
    position: usize,
    word: String,
    /// The concatenated words of the unfinished hyphenated compound, and its byte offset.
    compound: String,
    compound_start: usize,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, position: 0, word: String::new(), compound: String::new(), compound_start: 0 }
    }

    /// Visits the next word and the compounds that end with it. Returns `false` at the end of the text.
    #[inline]
    fn visit_next_word(&mut self, visit: &mut impl FnMut(Token)) -> bool {
        let Self { text, position, word, compound, compound_start } = self;
        let Some(range) = find_next_word(text, *position) else { return false };
        *position = range.end;
        word.clear();
        fold_search_word(&text[range.clone()], word);
        word.truncate(word.floor_char_boundary(MAX_WORD_BYTES));
        if word.is_empty() {
            return true;
        }
        visit(Token { word, range: range.clone(), is_compound: false });
        let mut visit_compound = |word: &str, range| visit(Token { word, range, is_compound: true });

        if word.bytes().any(|byte| byte.is_ascii_digit()) {
            let parts = word.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
            if (2..=MAX_CODE_PARTS).contains(&parts.clone().count()) {
                for part in parts.filter(|part| part.len() > 1).filter_map(|part| str::from_utf8(part).ok()) {
                    visit_compound(part, range.clone());
                }
            }
        }
        let rest = &text[range.end..];
        let joins_next_word = starts_with_joiner(rest) && !word.starts_with(is_unspaced);
        if joins_next_word || !compound.is_empty() {
            if compound.is_empty() {
                *compound_start = range.start;
            }
            compound.push_str(word);
            if !joins_next_word {
                let length = compound.floor_char_boundary(MAX_WORD_BYTES);
                visit_compound(&compound[..length], *compound_start..range.end);
                compound.clear();
            }
        }
        if let Some(suffix) = match_symbol_suffix(rest) {
            word.push_str(suffix);
            visit_compound(word, range.start..range.end + suffix.len());
        }
        true
    }
}

fn find_next_word(text: &str, offset: usize) -> Option<Range<usize>> {
    // Fast path: an ASCII word that is followed by ASCII.
    let bytes = text.as_bytes();
    let offset =
        offset + bytes[offset..].iter().position(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())?;
    let ascii_end = offset + bytes[offset..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    if bytes.get(ascii_end).is_none_or(u8::is_ascii) {
        return Some(offset..ascii_end);
    }
    let (skipped_bytes, first) =
        text[offset..].char_indices().find(|&(_, c)| c.is_alphanumeric() && !is_extending_mark(c))?;
    let (start, is_spaced) = (offset + skipped_bytes, !is_unspaced(first));
    let first_end = start + first.len_utf8();
    let continues_word = |c: char| {
        if c.is_ascii() {
            is_spaced && c.is_ascii_alphanumeric()
        } else {
            is_extending_mark(c) || is_spaced && c.is_alphanumeric() && !is_unspaced(c)
        }
    };
    Some(
        start..text[first_end..].find(|c| !continues_word(c)).map_or(text.len(), |length| first_end + length),
    )
}

/// Whether `c` extends the preceding character: an accent, an invisible joiner, or a part of a decomposed
/// Korean or half-width Japanese syllable.
fn is_extending_mark(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200c}' | '\u{200d}' | '\u{1160}'..='\u{11ff}' | '\u{ff9e}' | '\u{ff9f}')
        || !c.is_ascii() && is_combining_mark(c)
}

/// Whether `rest` starts with a hyphen, or the apostrophe of a name like O'Brien, followed by a word.
fn starts_with_joiner(rest: &str) -> bool {
    let mut characters = rest.chars();
    match characters.next() {
        Some(c) if is_hyphen(c) => {
            characters.next().is_some_and(|c| c.is_alphanumeric() && !is_unspaced(c) && !is_extending_mark(c))
        }
        Some(c) if is_apostrophe(c) => characters.next().is_some_and(char::is_uppercase),
        _ => false,
    }
}

/// Returns the `++`, `+` or `#` at the start of `rest`, unless a letter follows it.
fn match_symbol_suffix(rest: &str) -> Option<&'static str> {
    let ends_word = |after: &str| !after.starts_with(char::is_alphabetic);
    ["++", "+", "#"].into_iter().find(|suffix| rest.strip_prefix(suffix).is_some_and(ends_word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokenize(text: &str) -> TokenizedText {
        let mut tokenized = TokenizedText::default();
        tokenized.append(text);
        tokenized
    }

    #[test]
    fn words_are_folded_and_compounds_are_separate() {
        for (text, words, compounds) in [
            ("Résumé, re\u{301}sume\u{301} ŒUVRE ﬁsh co\u{ad}op", "resume resume oeuvre fish coop ", ""),
            ("co-worker O'Brien don't", "co worker o brien don t ", "coworker obrien "),
            ("K-2207/C snake_case B12", "k 2207 c snake case b12 ", "k2207 12 "),
            ("C++ and C#, a+b", "c and c a b ", "c++ c# "),
            ("東京タワーabc ｶﾞ", "東 京 タ ワ ー abc ガ ", ""),
        ] {
            let tokenized = tokenize(text);
            assert_eq!((&*tokenized.words, &*tokenized.compounds), (words, compounds));
        }
    }

    #[test]
    fn append_accumulates_without_joining_texts() {
        let mut tokenized = tokenize("a co-worker-");
        tokenized.append("B12");
        assert_eq!((&*tokenized.words, tokenized.word_count), ("a co worker b12 ", 4));
        assert_eq!((&*tokenized.compounds, tokenized.compound_count), ("coworker 12 ", 2));
    }

    #[test]
    fn append_matches_for_each_token_on_random_text() {
        let long_word = "x".repeat(MAX_WORD_BYTES - 2);
        let pieces = [
            "a", "Z", "word ", " ", ".\n", "7", "-", "'", "+", "#", "é", "’", "東", "\u{301}", "\u{640}",
            "\0", &long_word,
        ];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let piece_count = rng.usize(1..=pieces.len());
            let text: String = (0..rng.usize(..60))
                .map(|_| if rng.u8(..20) == 0 { &long_word } else { pieces[rng.usize(..piece_count)] })
                .collect();
            let mut expected = TokenizedText::default();
            for_each_token(&text, |token| expected.push_token(&token));
            assert_eq!(tokenize(&text), expected, "{text:?}");
        }
    }
}
