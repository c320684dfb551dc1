//! The stable hash that identifies a term.

/// The hash of a [`language::make_phrase_key`].
pub(crate) type TermHash = u32;

/// Hashes `key` with FNV-1a. Terms are stored, so the hash must not depend on the platform or on a
/// dependency's version.
pub(crate) fn hash_term(key: &str) -> TermHash {
    key.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
