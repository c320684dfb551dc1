//! SHA-256, in the hexadecimal form in which assets are pinned.

use std::io::{self, BufRead, BufReader, Read};

use sha2::{Digest, Sha256};

/// Returns the SHA-256 of `content` in lowercase hexadecimal.
pub fn compute_sha256(content: impl Read) -> io::Result<String> {
    let mut reader = BufReader::with_capacity(1 << 16, content);
    let mut hasher = Sha256::new();
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_digest_matches_the_fips_180_test_vector() {
        let expected = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        assert_eq!(super::compute_sha256(&b"abc"[..]).unwrap(), expected);
    }
}
