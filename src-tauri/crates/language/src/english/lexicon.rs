//! The tags of each word in the training data, which the tagger uses as lookahead features.
//!
//! The file is a hash table with linear probing. A cell is a little-endian `u32`: 15 bits of the word's hash
//! above its [`Entry`], or zero if empty.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::labels::Tag;
use super::spelling::SpellingFeatures;
use super::weights::{mix_hash, reduce_hash};

const TAG_BITS: u32 = 5;
const CONFIDENCE_SHIFT: u32 = 3 * TAG_BITS;
const ENTRY_BITS: u32 = CONFIDENCE_SHIFT + 2;
/// The confidence level of a frequent word that almost always has the same tag.
const UNAMBIGUOUS: u32 = 3;

/// A word's three most frequent tags, each numbered from 1, below a confidence level. Zero if unknown.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Entry(pub u32);

impl Entry {
    fn new(counts: &[u32; Tag::ALL.len()]) -> Self {
        let total: u32 = counts.iter().sum();
        let mut tags = Tag::ALL;
        tags.sort_by_key(|&tag| Reverse(counts[tag as usize]));
        let confidence = match total {
            0..3 => 0,
            3..15 => 1,
            100.. if 300 * (total - counts[tags[0] as usize]) < total => UNAMBIGUOUS,
            _ => 2,
        };
        let top_tags = tags.iter().take(3).filter(|&&tag| 40 * counts[tag as usize] >= total);
        let packed = top_tags.zip(0..).map(|(&tag, rank)| (tag as u32 + 1) << (rank * TAG_BITS));
        Self(confidence << CONFIDENCE_SHIFT | packed.sum::<u32>())
    }

    #[inline]
    pub fn is_known(self) -> bool {
        self.0 != 0
    }

    /// Returns the `count` most frequent tags, packed. `count` is 1 to 3.
    #[inline]
    pub fn get_top_tags(self, count: u32) -> u32 {
        self.0 & ((1 << (count * TAG_BITS)) - 1)
    }

    /// Returns the word's tag if it does not depend on the context.
    #[inline]
    pub fn get_unambiguous_tag(self) -> Option<Tag> {
        (self.0 >> CONFIDENCE_SHIFT == UNAMBIGUOUS).then(|| Tag::ALL[self.get_top_tags(1) as usize - 1])
    }
}

#[derive(Clone, Copy)]
pub struct Lexicon<'a>(pub &'a [u8]);

impl Lexicon<'_> {
    /// Builds the lexicon file from tagged `words`.
    pub fn build<'w>(words: impl IntoIterator<Item = (&'w str, Tag)>) -> Vec<u8> {
        let mut counts = BTreeMap::<u64, [u32; Tag::ALL.len()]>::new();
        for (word, tag) in words {
            counts.entry(SpellingFeatures::from_word(word).form).or_default()[tag as usize] += 1;
        }
        let mut cells = vec![[0; 4]; counts.len() * 3 / 2 + 1];
        for (&form, counts) in &counts {
            let (index, _) = find_cell(&cells, form);
            cells[index] = (compute_fingerprint(form) << ENTRY_BITS | Entry::new(counts).0).to_le_bytes();
        }
        cells.into_flattened()
    }

    #[inline]
    pub(super) fn get(self, form: u64) -> Entry {
        find_cell(self.0.as_chunks().0, form).1
    }
}

#[inline]
fn compute_fingerprint(form: u64) -> u32 {
    (mix_hash(form, 0) >> (32 + ENTRY_BITS)) as u32
}

/// Returns the index and entry of the cell for `form`, or of the empty cell where it would be inserted.
#[inline]
fn find_cell(cells: &[[u8; 4]], form: u64) -> (usize, Entry) {
    let mut index = reduce_hash(form, cells.len());
    loop {
        let cell = u32::from_le_bytes(cells[index]);
        if cell == 0 || cell >> ENTRY_BITS == compute_fingerprint(form) {
            return (index, Entry(cell & ((1 << ENTRY_BITS) - 1)));
        }
        index = if index + 1 == cells.len() { 0 } else { index + 1 };
    }
}
