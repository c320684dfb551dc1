//! Normalizes block text: single spaces, NFC, no ligatures and no invisible characters.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use text::BlockKind;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::bytes::contains_byte;
use crate::heuristics::is_cjk;

/// Replaces `output` with the normalized form of `raw`. Rows keep their tabs, and code keeps its whitespace.
pub fn normalize_block(raw: &str, kind: BlockKind, output: &mut String) {
    output.clear();
    let raw = &*strip_ansi_escapes(raw);
    if kind == BlockKind::Code {
        return output.extend(
            raw.chars().filter(|&c| matches!(c, '\n' | '\t') || !(c.is_control() || is_invisible(c))),
        );
    }
    let mut pending_separator = None;
    let mut rest = raw;
    let mut may_need_nfc = false;
    while let Some(c) = rest.chars().next() {
        let length = measure_ascii_run(rest).max(c.len_utf8());
        let (run, after) = rest.split_at(length);
        rest = after;
        if c.is_whitespace() || c.is_control() {
            pending_separator = match (pending_separator, c) {
                (Some('\t'), _) | (_, '\t') if kind == BlockKind::Row => Some('\t'),
                (Some('\n'), _) | (_, '\n') => Some('\n'),
                _ => Some(' '),
            };
            continue;
        }
        if is_invisible(c) {
            continue;
        }
        match (pending_separator.take(), output.chars().next_back()) {
            (None, _) | (_, None) => {}
            // Chinese and Japanese wrap at any character, so a line break between them is not a space.
            (Some('\n'), Some(last)) if is_cjk(last) && is_cjk(c) => {}
            (Some('\t'), _) => output.push('\t'),
            _ => output.push(' '),
        }
        may_need_nfc |= matches!(c, '\u{300}'..='\u{1fff}' | '\u{2100}'..);
        match c {
            '\u{2010}' | '\u{2011}' => output.push('-'),
            // Radicals, ligatures and presentation forms, which fonts substitute for the letters.
            '\u{2e80}'..='\u{2fdf}' | '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => {
                output.extend(c.nfkc())
            }
            _ => output.push_str(run),
        }
    }
    if may_need_nfc && !is_nfc(output) {
        *output = output.nfc().collect();
    }
}

/// Returns `raw` in NFC, with LF line endings and without invisible characters. Spaces and tabs are kept.
pub fn normalize_lines(raw: &str) -> String {
    let raw = strip_ansi_escapes(raw);
    let raw = raw.trim_end_matches(|c: char| c.is_whitespace() || c.is_control());
    let mut text = if contains_byte(raw, b'\r') {
        raw.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        raw.to_owned()
    };
    if !text.is_ascii() {
        text.retain(|c| !is_invisible(c));
        if !is_nfc(&text) {
            text = text.nfc().collect();
        }
    }
    text
}

/// Removes ANSI escape sequences, which occur in saved terminal output.
fn strip_ansi_escapes(raw: &str) -> Cow<'_, str> {
    static ESCAPE_SEQUENCE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;?]*[A-Za-z]").expect("the pattern is valid"));
    if contains_byte(raw, 0x1b) { ESCAPE_SEQUENCE.replace_all(raw, "") } else { raw.into() }
}

/// Returns the length of the prefix that consists of printable ASCII words separated by single spaces.
fn measure_ascii_run(text: &str) -> usize {
    const CHUNK_BYTES: usize = 32;
    let bytes = text.as_bytes();
    if !bytes.first().is_some_and(u8::is_ascii_graphic) {
        return 0;
    }
    let mut end = 0;
    // Skips whole chunks with a branch-free test, which the compiler vectorizes.
    while let Some(window) = bytes[end..].first_chunk::<{ CHUNK_BYTES + 1 }>() {
        let mut is_run = true;
        for index in 0..CHUNK_BYTES {
            let (byte, next) = (window[index], window[index + 1]);
            is_run &= byte.is_ascii_graphic() | ((byte == b' ') & next.is_ascii_graphic());
        }
        if !is_run {
            break;
        }
        end += CHUNK_BYTES;
    }
    while let Some(&byte) = bytes.get(end) {
        let is_word_separator = || byte == b' ' && bytes.get(end + 1).is_some_and(u8::is_ascii_graphic);
        if !byte.is_ascii_graphic() && !is_word_separator() {
            break;
        }
        end += 1;
    }
    end
}

/// Matches soft hyphens, bidirectional controls and the private-use characters of symbol fonts. The joiners
/// U+200C and U+200D are kept, because Persian and Indic spelling needs them.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}' | '\u{e000}'..='\u{f8ff}' | '\u{feff}' | '\u{fffc}' | '\u{fffe}' | '\u{ffff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn normalize_to_string(raw: &str, kind: BlockKind) -> String {
        let mut output = String::new();
        normalize_block(raw, kind, &mut output);
        output
    }

    #[test]
    fn normalizes_ligatures_accents_and_whitespace() {
        let raw = " e\u{fb03}cient  co\u{ad}operation\u{a0}cafe\u{301}\u{200e}\r\n\u{1b}well\u{2011}known ";
        assert_eq!(normalize_to_string(raw, BlockKind::Paragraph), "efficient cooperation café well-known");
    }

    #[test]
    fn whitespace_is_collapsed_at_any_offset() {
        for length in 1..100 {
            let word = "a".repeat(length);
            for separator in [" ", "  ", " \t", " \u{a0}", "\x7f"] {
                let raw = format!("{word}{separator}{word}{separator}");
                assert_eq!(normalize_to_string(&raw, BlockKind::Paragraph), format!("{word} {word}"));
            }
        }
    }

    #[test]
    fn only_rows_keep_tabs() {
        assert_eq!(normalize_to_string("a b \t\t c", BlockKind::Row), "a b\tc");
        assert_eq!(normalize_to_string("a b \t\t c", BlockKind::Paragraph), "a b c");
    }

    #[test]
    fn line_break_inside_japanese_adds_no_space() {
        assert_eq!(
            normalize_to_string("図書\n館 library\nbook", BlockKind::Paragraph),
            "図書館 library book"
        );
    }
}
