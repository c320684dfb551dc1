//! Splits text into words and sentences, with their byte ranges.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use crate::chinese;
use crate::language::Language;
use crate::script::{is_apostrophe, is_han, is_hiragana, is_hyphen, is_katakana, is_letter};

/// Words whose trailing full stop does not end a sentence.
const ABBREVIATIONS: &[&str] = &[
    "Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Mt", "Lt", "Gen", "Gov", "Sen", "Rep", "Rev", "Capt", "Col",
    "Sgt", "Jr", "Sr", "Sra", "Mme", "Fig", "Figs", "fig", "Eq", "Eqs", "Ref", "Sec", "Vol", "vol", "pp",
    "al", "vs", "cf", "approx", "Abs", "Nr", "Art", "bzw", "vgl", "ca",
];
/// French and Italian words that elide their vowel before the next word.
const ELISIONS: &[&str] = &[
    "l", "d", "j", "n", "s", "c", "m", "t", "qu", "jusqu", "lorsqu", "puisqu", "un", "dell", "nell", "all",
    "dall", "sull", "quest", "quell",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word<'a> {
    pub text: &'a str,
    /// The byte range in the source text.
    pub range: Range<usize>,
}

impl Word<'_> {
    pub fn is_punctuation(&self) -> bool {
        !self.text.contains(char::is_alphanumeric)
    }

    pub fn ends_sentence(&self) -> bool {
        matches!(self.text, "." | "!" | "?" | "。" | "！" | "？" | "।" | "؟")
    }
}

/// Splits `text`, in any language, into words. Punctuation is omitted.
pub fn split_words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let language = if text.contains(is_hiragana) { Language::JAPANESE } else { Language::CHINESE };
    language.tokenize(text).filter(|word| !word.is_punctuation())
}

/// Returns the byte range of each sentence of `text`, which must be a single block.
pub fn find_sentence_ranges(text: &str) -> Vec<Range<usize>> {
    let tokens: Vec<_> = Language::UNKNOWN.tokenize(text).collect();
    split_sentences(&tokens).map(|words| words[0].range.start..words[words.len() - 1].range.end).collect()
}

/// Groups `tokens` into sentences. Closing quotes and brackets belong to the preceding sentence.
pub fn split_sentences<'a, 't>(tokens: &'a [Word<'t>]) -> impl Iterator<Item = &'a [Word<'t>]> {
    let mut has_ended = false;
    tokens.chunk_by(move |word, next| {
        has_ended |= word.ends_sentence();
        let is_closing_punctuation = word.range.end == next.range.start && next.is_punctuation();
        is_closing_punctuation || !std::mem::take(&mut has_ended)
    })
}

impl Language {
    /// Splits `text` into words and punctuation. A tab, which separates table cells, counts as punctuation.
    pub fn tokenize(self, text: &str) -> impl Iterator<Item = Word<'_>> {
        let mut position = 0;
        let mut pending_lengths = Vec::new();
        std::iter::from_fn(move || {
            position += text[position..].find(|c: char| c == '\t' || !c.is_whitespace())?;
            let rest = &text[position..];
            if pending_lengths.is_empty() && self == Self::CHINESE && rest.starts_with(is_han) {
                pending_lengths = chinese::segment_words(&rest[..measure_prefix(rest, is_han)]);
                pending_lengths.reverse();
            }
            let length = pending_lengths.pop().unwrap_or_else(|| self.measure_token(&text[..position], rest));
            position += length;
            Some(Word { text: &rest[..length], range: position - length..position })
        })
    }

    fn measure_token(self, before: &str, text: &str) -> usize {
        let first = text.chars().next().unwrap_or_default();
        let after_first = &text[first.len_utf8()..];
        // A combining mark without a base letter, such as an emoji's variation selector, starts no word.
        if is_letter(first) && !is_combining_mark(first) {
            self.measure_word(text)
        } else if let Some(is_in_script) =
            [is_han, is_hiragana, is_katakana].into_iter().find(|predicate| predicate(first))
        {
            measure_prefix(text, is_in_script)
        } else if is_apostrophe(first) && before.ends_with(is_letter) && is_possessive(after_first) {
            first.len_utf8() + 1
        } else if first == '.' && starts_dotted_name(before, after_first) {
            1 + self.measure_word(after_first)
        } else {
            first.len_utf8()
        }
    }

    fn measure_word(self, text: &str) -> usize {
        let mut start = 0;
        loop {
            let end = start + measure_prefix(&text[start..], is_letter);
            let (part, rest) = (&text[start..end], &text[end..]);
            let Some(separator) = rest.chars().next() else { return end };
            let after = &rest[separator.len_utf8()..];
            if separator == ' ' {
                return end;
            }
            let next = &after[..measure_prefix(after, is_letter)];
            let is_address = rest.starts_with("://") || separator == '@' || separator == '.' && part == "www";
            if is_address && (separator == ':' || !next.is_empty()) {
                let address = &rest[..measure_prefix(rest, |c| c.is_ascii_graphic() && !"<>\"".contains(c))];
                return end + address.trim_end_matches(['.', ',', ';', ':', ')', ']']).len();
            }
            if is_apostrophe(separator) && start == 0 && !next.is_empty() && self.is_elision(part) {
                return end + separator.len_utf8();
            }
            if next.is_empty() || !is_word_internal(part, separator, next) {
                return end + self.measure_symbol_suffix(&text[..end], part, rest);
            }
            start = end + separator.len_utf8();
        }
    }

    fn is_elision(self, word: &str) -> bool {
        let ignores_case = matches!(self, Self::FRENCH | Self::ITALIAN);
        ELISIONS.iter().any(|&elision| elision == word || ignores_case && elision.eq_ignore_ascii_case(word))
    }

    /// Returns the byte length of the trailing symbols of `C++`, `C#`, `U.S.`, `Dr.` and the initial in `John
    /// F. Kennedy`.
    fn measure_symbol_suffix(self, word: &str, last_part: &str, rest: &str) -> usize {
        let is_single_letter = last_part.len() == 1 && last_part.starts_with(char::is_alphabetic);
        if let Some(after) = rest.strip_prefix('.') {
            let after = after.strip_prefix(' ').unwrap_or_default();
            let next = &after[..measure_prefix(after, is_letter)];
            let is_initial = word.len() == 1
                && word.starts_with(char::is_uppercase)
                && next.starts_with(char::is_uppercase)
                && (next.len() == 1 || !self.is_stop_word(next) && !Self::ENGLISH.is_stop_word(next));
            return usize::from(
                is_initial || is_single_letter && word.contains('.') || ABBREVIATIONS.contains(&word),
            );
        }
        let symbol_count = measure_prefix(rest, |c| c == '+' || c == '#');
        let is_name = word.starts_with(char::is_uppercase) || rest.starts_with("++") || word == "c";
        if symbol_count <= 2 && is_name && !rest[symbol_count..].starts_with(char::is_alphabetic) {
            symbol_count
        } else {
            0
        }
    }
}

/// Whether `separator`, between the alphanumeric runs `before` and `after`, is part of one word.
fn is_word_internal(before: &str, separator: char, after: &str) -> bool {
    let is_upper_case = |part: &str| !part.contains(char::is_lowercase);
    match separator {
        '_' | '\u{ad}' => true,
        _ if is_hyphen(separator) => true,
        _ if is_apostrophe(separator) => !is_possessive(after),
        '&' | '/' => is_upper_case(before) && is_upper_case(after),
        ',' => before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric),
        // Excludes a sentence boundary with a missing space, and a footnote number.
        '.' if before.len() > 1 && before.ends_with(char::is_lowercase) => {
            after.starts_with(char::is_lowercase) || after == "NET"
        }
        '.' => is_upper_case(after) || after.starts_with(char::is_lowercase),
        _ => false,
    }
}

fn starts_dotted_name(before: &str, after: &str) -> bool {
    let name = &after[..measure_prefix(after, is_letter)];
    let is_at_word_start = before.is_empty() || before.ends_with([' ', '\n', '\t', '(']);
    is_at_word_start && name.len() > 1 && name.chars().all(char::is_uppercase)
}

fn is_possessive(after_apostrophe: &str) -> bool {
    after_apostrophe.strip_prefix(['s', 'S']).is_some_and(|rest| !rest.starts_with(is_letter))
}

/// Returns the byte length of the longest prefix of `text` whose characters satisfy `predicate`.
fn measure_prefix(text: &str, predicate: impl Fn(char) -> bool) -> usize {
    text.find(|c| !predicate(c)).unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format_words(text: &str) -> String {
        split_words(text)
            .inspect(|word| assert_eq!(&text[word.range.clone()], word.text))
            .fold(String::new(), |output, word| output + word.text + "|")
    }

    #[test]
    fn internal_punctuation_does_not_split_words() {
        for word in "state-of-the-art C++ C# .NET ASP.NET COVID-19 U.S. O'Brien R&D TCP/IP 3.14 Node.js \
            https://example.org/a?b=c me@example.org re\u{301}sume\u{301}"
            .split(' ')
        {
            assert_eq!(format_words(&format!("see {word}, then")), format!("see|{word}|then|"));
        }
    }

    #[test]
    fn punctuation_separates_words() {
        assert_eq!(
            format_words("Ada's input/output—done.Next l'eau"),
            "Ada|'s|input|output|done|Next|l'|eau|"
        );
    }

    #[test]
    fn unspaced_scripts_are_segmented() {
        assert_eq!(format_words("数据库和操作系统"), "数据库|和|操作系统|");
        assert_eq!(format_words("開源軟體的政策"), "開源|軟體|的|政策|");
        assert_eq!(
            format_words("行動規範はGitHubプロジェクトにある"),
            "行動規範|は|GitHub|プロジェクト|にある|"
        );
    }

    #[test]
    fn abbreviations_do_not_end_sentences() {
        let text = "Dr. Lee met John F. Kennedy in the U.S. capital. \"Take vitamin D.\" Why? 好。是";
        let sentences: Vec<_> = find_sentence_ranges(text).into_iter().map(|range| &text[range]).collect();
        let first = "Dr. Lee met John F. Kennedy in the U.S. capital.";
        assert_eq!(sentences, [first, "\"Take vitamin D.\"", "Why?", "好。", "是"]);
    }
}
