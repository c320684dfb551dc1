//! Loads the files in `vocabulary/` into hash tables. All languages are matched at once, because a receipt
//! has too little text for language detection, and paperwork often mixes languages.
//!
//! A file has entries of the form `Class: phrase, phrase`, which continue on indented lines. Case, accents
//! and punctuation are ignored. `*suffix` and `prefix*` also match compounds.

mod term;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
pub use term::{Term, TermSet};

use crate::tokens::split_tokens;

const FILES: [&str; 8] = [
    include_str!("../../vocabulary/common.txt"),
    include_str!("../../vocabulary/de.txt"),
    include_str!("../../vocabulary/en.txt"),
    include_str!("../../vocabulary/es.txt"),
    include_str!("../../vocabulary/fr.txt"),
    include_str!("../../vocabulary/it.txt"),
    include_str!("../../vocabulary/nl.txt"),
    include_str!("../../vocabulary/pt.txt"),
];
/// The minimum length of a prefix or suffix, and the length of the key by which it is found.
const AFFIX_KEY_BYTES: usize = 3;

pub static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(Vocabulary::load);

/// A node in the trie of phrases.
#[derive(Clone, Copy, Default)]
pub struct Node {
    pub terms: TermSet,
    pub has_children: bool,
}

type AffixTable = FxHashMap<[u8; AFFIX_KEY_BYTES], Vec<(Vec<u8>, TermSet)>>;

#[derive(Default)]
pub struct Vocabulary {
    /// Keyed by [`extend_hash`] over a phrase's tokens.
    nodes: FxHashMap<u64, Node>,
    prefixes: AffixTable,
    suffixes: AffixTable,
}

/// Returns the hash of a phrase from that of its leading tokens, or zero, and that of its last token.
pub fn extend_hash(phrase_hash: u64, token_hash: u64) -> u64 {
    phrase_hash.rotate_left(23).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ token_hash
}

impl Vocabulary {
    fn load() -> Self {
        let (mut vocabulary, mut terms) = (Self::default(), TermSet::default());
        vocabulary.nodes.reserve(8000);
        let lines = FILES.iter().flat_map(|file| file.lines());
        for mut line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if !line.starts_with(' ') {
                let (name, phrases) = line.split_once(':').expect("an entry starts with a class name");
                terms =
                    TermSet::from_name(name).unwrap_or_else(|| panic!("unknown vocabulary class `{name}`"));
                line = phrases;
            }
            for phrase in line.split(',').map(str::trim).filter(|phrase| !phrase.is_empty()) {
                vocabulary.insert_phrase(phrase, terms);
                // Tills and old mail programs transliterate umlauts.
                if phrase.contains(['ä', 'ö', 'ü']) {
                    vocabulary.insert_phrase(
                        &phrase.replace('ä', "ae").replace('ö', "oe").replace('ü', "ue"),
                        terms,
                    );
                }
            }
        }
        vocabulary
    }

    fn insert_phrase(&mut self, phrase: &str, terms: TermSet) {
        let mut hash = 0;
        split_tokens(phrase, |token, folded| {
            if hash != 0 {
                self.nodes.entry(hash).or_default().has_children = true;
            }
            hash = extend_hash(hash, token.hash);
            let table_and_key = match (phrase.starts_with('*'), phrase.ends_with('*')) {
                (true, _) => Some((&mut self.suffixes, folded.last_chunk())),
                (_, true) => Some((&mut self.prefixes, folded.first_chunk())),
                _ => None,
            };
            if let Some((table, key)) = table_and_key {
                let key =
                    key.unwrap_or_else(|| panic!("the affix `{phrase}` is shorter than AFFIX_KEY_BYTES"));
                table.entry(*key).or_default().push((folded.to_vec(), terms));
            }
        });
        let node = self.nodes.entry(hash).or_default();
        node.terms = node.terms.union(terms);
    }

    pub fn get_node(&self, phrase_hash: u64) -> Option<Node> {
        self.nodes.get(&phrase_hash).copied()
    }

    /// Returns the terms of the longest suffix of `word`, and of all its prefixes. `word` is folded.
    pub fn match_affixes(&self, word: &[u8]) -> TermSet {
        let suffixes = word.last_chunk().and_then(|key| self.suffixes.get(key)).map_or_default(Vec::as_slice);
        let suffixes = suffixes.iter().filter(|(suffix, _)| word.ends_with(suffix));
        let max_length = suffixes.clone().map(|(suffix, _)| suffix.len()).max();
        let prefixes =
            word.first_chunk().and_then(|key| self.prefixes.get(key)).map_or_default(Vec::as_slice);
        suffixes
            .filter(|(suffix, _)| Some(suffix.len()) == max_length)
            .chain(prefixes.iter().filter(|(prefix, _)| word.starts_with(prefix)))
            .fold(TermSet::default(), |all_terms, (_, terms)| all_terms.union(*terms))
    }
}
