//! Splits text into words and numbers, and folds them.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use unicode_normalization::char::decompose_compatible;

/// A letter-spaced word, such as `I N V O I C E`, has at least this many letters.
const MIN_SPACED_LETTERS: usize = 5;
/// In a shorter word, `l` and `i` stay distinct, because they distinguish words such as `mal` and `mai`.
const MIN_CONFUSABLE_BYTES: usize = 4;

/// A run of letters or of ASCII digits.
#[derive(Clone, Copy)]
pub struct Token {
    pub start: usize,
    pub end: usize,
    /// The hash of the folded text.
    pub hash: u64,
    pub is_number: bool,
}

/// Calls `visit` with each token of `text` and its folded form: in lower case, without accents, and with the
/// characters that OCR confuses (`l` and `i`; `0` and `o` between letters) made equal.
pub fn split_tokens(text: &str, mut visit: impl FnMut(Token, &[u8])) {
    let (bytes, mut folded, mut offset) = (text.as_bytes(), Vec::with_capacity(32), 0);
    while offset < bytes.len() {
        let (start, is_number) = (offset, bytes[offset].is_ascii_digit());
        folded.clear();
        if is_number {
            offset += bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            folded.extend(&bytes[start..offset]);
        } else {
            offset = fold_word(text, start, &mut folded);
        }
        if folded.is_empty() {
            offset = text.ceil_char_boundary(start + 1);
        } else {
            visit(Token { start, end: offset, hash: FxBuildHasher.hash_one(&folded), is_number }, &folded);
        }
    }
}

/// Appends the folded form of the word at `start` to `folded`, and returns the word's end.
fn fold_word(text: &str, start: usize, folded: &mut Vec<u8>) -> usize {
    let (bytes, mut offset) = (text.as_bytes(), start);
    let mut spaced_end = start;
    while let Some(&byte) = bytes.get(offset) {
        if byte.is_ascii_alphabetic() {
            folded.push(byte.to_ascii_lowercase());
        } else if byte == b'0'
            && offset > start
            && bytes.get(offset + 1).is_some_and(u8::is_ascii_uppercase)
            && bytes[offset - 1].is_ascii_uppercase()
        {
            folded.push(b'o');
        } else if byte == b' ' && folded.len() == 1 && spaced_end == start {
            spaced_end = start + measure_spaced_word(&text[start..]);
            if spaced_end == start {
                break;
            }
        } else if byte.is_ascii() {
            if offset >= spaced_end {
                break;
            }
        } else {
            let Some(c) = text[offset..].chars().next().filter(|&c| c.is_alphabetic() && !"ºª".contains(c))
            else {
                break;
            };
            decompose_compatible(c, |part| match part {
                'ß' => folded.extend(b"ss"),
                '\u{300}'..='\u{36f}' => {}
                _ if part.is_ascii() => folded.push(part.to_ascii_lowercase() as u8),
                _ => folded.extend(part.encode_utf8(&mut [0; 4]).as_bytes()),
            });
            offset += c.len_utf8() - 1;
        }
        offset += 1;
    }
    if folded.len() >= MIN_CONFUSABLE_BYTES {
        for byte in folded {
            *byte = if *byte == b'l' { b'i' } else { *byte };
        }
    }
    offset
}

/// Returns the length of the letter-spaced word at the start of `text`, or zero.
pub fn measure_spaced_word(text: &str) -> usize {
    let is_letter =
        |part: &&str| part.len() <= 2 && part.chars().count() == 1 && part.starts_with(char::is_alphabetic);
    let (letter_count, length) = text
        .split(' ')
        .take_while(is_letter)
        .fold((0, 0), |(count, length), part| (count + 1, length + part.len() + 1));
    if letter_count >= MIN_SPACED_LETTERS { length - 1 } else { 0 }
}
