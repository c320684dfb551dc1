//! Case and accent folding.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::decompose_compatible;

const SOFT_HYPHEN: char = '\u{ad}';

/// Converts `text` to lower case and removes the accents of Latin and Greek letters.
pub fn fold_text(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    if text.chars().all(is_context_free) { fold_by_character(text) } else { fold_by_normalization(text) }
}

/// Whether `c` folds independently of its neighbours: Latin up to Extended-A, and unified Han.
fn is_context_free(c: char) -> bool {
    matches!(c, '\0'..='\u{17f}' | '\u{4e00}'..='\u{9fff}')
}

fn is_accent(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36f}')
}

/// The fast path of [`fold_by_normalization`], valid if every character [`is_context_free`].
fn fold_by_character(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\0'..='\x7f' => folded.push(c.to_ascii_lowercase()),
            'ß' => folded.push_str("ss"),
            SOFT_HYPHEN => {}
            _ => decompose_compatible(c, |part| {
                folded.extend(part.to_lowercase().filter(|&c| !is_accent(c)));
            }),
        }
    }
    folded
}

fn fold_by_normalization(text: &str) -> String {
    let mut base = ' ';
    let is_kept = |&c: &char| {
        if !is_accent(c) {
            base = c;
        }
        // й is a distinct letter, so its breve is kept.
        c != SOFT_HYPHEN && (!is_accent(c) || base == 'и' && c == '\u{306}')
    };
    text.nfkd().flat_map(char::to_lowercase).filter(is_kept).nfc().collect::<String>().replace('ß', "ss")
}

/// Appends the search index's form of `word` to `output`: [`fold_text`], plus the letters that have no
/// Unicode decomposition.
pub(crate) fn fold_search_word(word: &str, output: &mut String) {
    if word.is_ascii() {
        let start = output.len();
        output.push_str(word);
        output[start..].make_ascii_lowercase();
        return;
    }
    for c in fold_text(word).chars() {
        match c {
            // Letters that are commonly typed without their stroke or ligature.
            'æ' => output.push_str("ae"),
            'œ' => output.push_str("oe"),
            'ø' => output.push('o'),
            'ł' => output.push('l'),
            'đ' => output.push('d'),
            'ı' => output.push('i'),
            'ς' => output.push('σ'),
            // Joiners, and the optional vowel points of Hebrew and Arabic.
            '\u{200c}' | '\u{200d}' | '\u{591}'..='\u{5c7}' | '\u{640}' | '\u{64b}'..='\u{652}' => {}
            // FTS5 treats non-alphanumeric ASCII as a separator.
            c if c.is_ascii() && !c.is_ascii_alphanumeric() => {}
            c => output.push(c.to_ascii_lowercase()),
        }
    }
}

/// Returns `word` as the lexicons spell it: in lower case, with accents and ASCII apostrophes.
pub(crate) fn to_lexicon_form(word: &str) -> Cow<'_, str> {
    if word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        Cow::Borrowed(word)
    } else {
        Cow::Owned(normalize_apostrophes(word.to_lowercase()))
    }
}

pub(crate) fn normalize_apostrophes(text: String) -> String {
    if text.is_ascii() { text } else { text.replace('’', "'") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fast_path_matches_normalization() {
        for c in ('\0'..='\u{9fff}').filter(|&c| is_context_free(c)) {
            let text = format!("{c}A{c}é{c}{c}");
            assert_eq!(fold_by_character(&text), fold_by_normalization(&text), "{c:?}");
        }
    }
}
