//! Vectorized replacements for `str` and iterator methods, for the loops that visit all of a file's text.

/// Returns the number of bytes that satisfy `predicate`, which must be branch-free to be vectorized.
pub fn count_bytes(bytes: &[u8], predicate: impl Fn(u8) -> bool) -> usize {
    // A chunk's count fits in a `u8`, which lets the compiler use byte-wide SIMD lanes.
    let count_chunk = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(predicate(byte))).sum::<u8>();
    bytes.chunks(128).map(|chunk| usize::from(count_chunk(chunk))).sum()
}

pub fn contains_byte(text: impl AsRef<[u8]>, byte: u8) -> bool {
    memchr::memchr(byte, text.as_ref()).is_some()
}

/// Equivalent to [`str::split`] with the ASCII character `separator`.
pub fn split_at_ascii(text: &str, separator: u8) -> impl Iterator<Item = &str> + Clone {
    let mut remainder = Some(text);
    std::iter::from_fn(move || {
        let text = remainder?;
        let end = memchr::memchr(separator, text.as_bytes());
        remainder = end.map(|end| &text[end + 1..]);
        Some(&text[..end.unwrap_or(text.len())])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn count_does_not_overflow() {
        assert_eq!(count_bytes(&[7; 1000], |byte| byte == 7), 1000);
    }

    #[test]
    fn split_matches_std() {
        for text in ["", ",", "a", "é,,b,", ",a"] {
            assert_eq!(split_at_ascii(text, b',').collect::<Vec<_>>(), text.split(',').collect::<Vec<_>>());
        }
    }
}
