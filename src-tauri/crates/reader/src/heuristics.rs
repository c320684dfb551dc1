//! Classifies a line or block by its characters alone.

use crate::bytes::split_at_ascii;

/// Matches Chinese and Japanese characters, which are written without spaces. Hangul is not included.
pub fn is_cjk(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ffef}' | '\u{20000}'..='\u{3ffff}')
}

pub fn is_rtl_letter(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
        && c.is_alphabetic()
}

/// Returns the width of `text` in terminal columns, which also approximates its information content.
pub fn display_width(text: &str) -> usize {
    if text.is_ascii() {
        return text.len();
    }
    // The UTF-8 encoding of every CJK character starts with a byte of at least 0xE2.
    let mut cjk_count = 0;
    for (chunk_index, chunk) in text.as_bytes().chunks(64).enumerate().filter(|(_, chunk)| !chunk.is_ascii())
    {
        for (offset, &byte) in (chunk_index * 64..).zip(chunk) {
            cjk_count += usize::from(byte >= 0xe2 && text[offset..].starts_with(is_cjk));
        }
    }
    text.chars().count() + cjk_count
}

pub fn ends_sentence(text: &str) -> bool {
    let text = text
        .strip_suffix(']')
        .map_or(text, |cited| cited.trim_end_matches(|c: char| c.is_ascii_digit() || "[],".contains(c)));
    let closing_punctuation = ['"', '\'', ')', ']', '”', '’', '»', '«', '“', '」', '』', '）', '_', ' '];
    text.trim_end_matches(closing_punctuation).ends_with(['.', '!', '?', '…', '。', '！', '？', '؟', '।'])
}

pub fn starts_lowercase(text: &str) -> bool {
    text.starts_with(char::is_lowercase)
}

pub fn is_all_uppercase(text: &str) -> bool {
    !text.chars().any(char::is_lowercase) && text.chars().filter(|c| c.is_uppercase()).count() >= 4
}

pub fn has_word(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|word| display_width(word) >= 3)
}

/// Whether `text` is prose rather than a label, a list entry or an address.
pub fn is_prose(text: &str) -> bool {
    if text.len() < 100 {
        return false;
    }
    let (mut word_count, mut lowercase_word_count) = (0, 0);
    for word in split_at_ascii(text, b' ').take(200) {
        word_count += 1;
        lowercase_word_count +=
            usize::from(word.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase()));
    }
    lowercase_word_count * 2 > word_count && (word_count >= 16 || text.contains('。'))
}

/// Returns the text after a leading section number such as `3.`, `2.1` or `IV.`.
pub fn strip_section_number(text: &str) -> Option<&str> {
    let (number, rest) = text.split_once([' ', '\t'])?;
    let parts = number.trim_end_matches('.');
    let is_arabic = parts
        .split('.')
        .all(|part| (1..=2).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit()));
    let is_roman =
        number.ends_with('.') && (1..=5).contains(&parts.len()) && parts.bytes().all(|b| b"IVX".contains(&b));
    (is_arabic || is_roman).then(|| rest.trim_start())
}

/// Whether `line` starts with a bullet, or with a number such as `3.`, `(b)` or `[12]`.
pub fn starts_list_item(line: &str) -> bool {
    if line.starts_with([
        '•', '◦', '▪', '■', '●', '○', '‣', '➢', '►', '❖', '✓', '□', '☐', '・', '\u{f0a7}', '\u{f0b7}',
        '\u{f0d8}',
    ]) {
        return true;
    }
    let Some((marker, rest)) = line.split_once([' ', '\t']) else { return false };
    let is_number = |text: &str| (1..=3).contains(&text.len()) && text.bytes().all(|b| b.is_ascii_digit());
    let is_letter =
        |text: &str| text.len() == 1 && starts_lowercase(text) || ["ii", "iii", "iv"].contains(&text);
    if let Some(label) = marker.strip_suffix(')') {
        let label = label.trim_start_matches('(');
        return is_number(label) || is_letter(label);
    }
    let bracketed = marker.strip_circumfix('[', ']');
    let is_numbered = bracketed.or(marker.strip_suffix('.')).is_some_and(is_number);
    matches!(marker, "-" | "*" | "+" | "·") || is_numbered && !starts_lowercase(rest.trim_start())
}

/// Whether `line` can be a heading: it is short, contains a word, and is not a sentence or a fragment of
/// one.
pub fn is_heading_candidate(line: &str) -> bool {
    line.len() <= 300
        && display_width(line) <= 120
        && has_word(line)
        && !starts_lowercase(line)
        && !line.ends_with([',', ';', '-', '，', '、'])
        && !line.contains(['=', '@'])
        && (!line.ends_with(['.', '。']) || is_all_uppercase(line))
}

/// Whether `superscript` after `preceding_text` is a footnote marker, and not part of a word such as `m²` or
/// `1st`.
pub fn is_footnote_marker(preceding_text: &str, superscript: &str) -> bool {
    superscript.starts_with(|c: char| c.is_ascii_digit())
        && preceding_text.chars().rev().take(3).filter(|c| c.is_alphabetic()).count() == 3
}

/// Returns the letters and digits of `text` in lowercase, for comparisons that ignore formatting.
pub fn fold_text(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cjk_characters_are_two_columns_wide_at_any_offset() {
        for padding in 0..130 {
            assert_eq!(display_width(&format!("{}図é’⺀𠀀", "a".repeat(padding))), padding + 8);
        }
    }
}
