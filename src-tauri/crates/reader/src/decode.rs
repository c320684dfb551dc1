//! Decodes bytes to text. encoding_rs and chardetng cover every supported encoding except UTF-32, and UTF-16
//! without a byte order mark.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::bytes::contains_byte;

/// The number of bytes that encoding detection examines.
const DETECTION_SAMPLE_BYTES: usize = 32 << 10;

pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    decode_with_label(bytes, || None)
}

/// Decodes a file that can declare its encoding through `label`. Re-saving a file leaves its label
/// unchanged, so detected Unicode takes precedence.
pub fn decode_with_label(bytes: &[u8], label: impl FnOnce() -> Option<&'static Encoding>) -> Cow<'_, str> {
    let decode_utf32 = |units: &[u8], to_code_point: fn([u8; 4]) -> u32| {
        let units = units.as_chunks().0.iter();
        units
            .map(|&unit| char::from_u32(to_code_point(unit)).unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect()
    };
    match bytes {
        [0xff, 0xfe, 0, 0, rest @ ..] => decode_utf32(rest, u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, rest @ ..] => decode_utf32(rest, u32::from_be_bytes),
        _ => {
            let label = || label().filter(|label| label.output_encoding() != UTF_8);
            detect_unicode_encoding(bytes)
                .or_else(label)
                .unwrap_or_else(|| detect_legacy_encoding(bytes))
                .decode(bytes)
                .0
        }
    }
}

/// Repairs UTF-8 that was decoded as Windows-1252, which mail, RTF and PDF often declare incorrectly.
pub fn repair_mojibake(text: &str) -> Cow<'_, str> {
    match WINDOWS_1252.encode(text) {
        (Cow::Owned(bytes), _, false) => String::from_utf8(bytes).map_or(text.into(), Cow::Owned),
        _ => text.into(),
    }
}

fn detect_unicode_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let sample = &bytes[..bytes.len().min(1024)];
    let count_zeros = |parity| sample.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    let is_high_byte = |parity| count_zeros(parity) > (count_zeros(1 - parity) * 4).max(sample.len() / 40);
    let has_zeros = contains_byte(sample, 0);
    if has_zeros && is_high_byte(1) {
        return Some(UTF_16LE);
    } else if has_zeros && is_high_byte(0) {
        return Some(UTF_16BE);
    } else if Encoding::utf8_valid_up_to(bytes) == bytes.len() {
        let is_iso_2022_jp =
            memchr::memchr_iter(0x1b, sample).any(|offset| sample[offset..].starts_with(b"\x1b$B"));
        return (!is_iso_2022_jp).then_some(UTF_8);
    }
    // Tolerate a few invalid bytes, such as a truncated last character.
    let (mut multibyte_count, mut invalid_count) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        multibyte_count += chunk.valid().bytes().filter(|&byte| byte >= 0xc0).count();
        invalid_count += chunk.invalid().len();
    }
    (multibyte_count >= invalid_count * 3).then_some(UTF_8)
}

fn detect_legacy_encoding(bytes: &[u8]) -> &'static Encoding {
    let start = Encoding::iso_2022_jp_ascii_valid_up_to(bytes).saturating_sub(16);
    let end = bytes.len().min(start + DETECTION_SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(&bytes[start..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Deny)
}
