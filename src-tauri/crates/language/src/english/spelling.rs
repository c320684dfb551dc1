//! The spelling features of a word, computed in one pass without allocating.

use super::weights::mix_hash;

const CASE_UPPER_INITIAL: u8 = 1;
const CASE_UPPER_NON_INITIAL: u8 = 2;
const CASE_LOWER: u8 = 4;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct SpellingFeatures {
    /// A hash of the word in lower case, with every digit replaced by 0.
    pub form: u64,
    /// The `form` of the part after the last hyphen.
    pub last_part: u64,
    /// A hash of the runs of upper-case letters, lower-case letters, digits and symbols: "Xx-0" for
    /// "Covid-19".
    pub shape: u64,
    /// The last eight characters, one byte each.
    suffix_bytes: u64,
    /// The first three characters, one byte each.
    pub prefix: u32,
    /// A bit set of the `CASE_*` flags.
    pub case: u8,
}

impl SpellingFeatures {
    pub fn from_word(word: &str) -> Self {
        let mut spelling = Self::default();
        let mut previous_shape_class = ' ';
        for (index, character) in word.chars().enumerate() {
            let (normalized, shape_class) = normalize_character(character);
            spelling.form = mix_hash(spelling.form, normalized.into());
            spelling.last_part = if previous_shape_class == '-' { 0 } else { spelling.last_part };
            spelling.last_part = mix_hash(spelling.last_part, normalized.into());
            spelling.suffix_bytes = spelling.suffix_bytes << 8 | u64::from(normalized as u8);
            if index < 3 {
                spelling.prefix = spelling.prefix << 8 | u32::from(normalized as u8);
            }
            if shape_class != previous_shape_class {
                spelling.shape = mix_hash(spelling.shape, shape_class.into());
                previous_shape_class = shape_class;
            }
            spelling.case |= match shape_class {
                'X' if index == 0 => CASE_UPPER_INITIAL,
                'X' => CASE_UPPER_NON_INITIAL,
                'x' => CASE_LOWER,
                _ => 0,
            };
        }
        spelling
    }

    /// Returns the last `length` characters, for a `length` of 1 to 7.
    #[inline]
    pub fn get_suffix(&self, length: u32) -> u64 {
        self.suffix_bytes & ((1 << (8 * length)) - 1)
    }

    #[inline]
    pub fn is_capitalised(&self) -> bool {
        self.case & CASE_UPPER_INITIAL != 0
    }

    #[inline]
    pub fn is_lower_case(&self) -> bool {
        self.case == CASE_LOWER
    }
}

/// Returns `character` without case or typographic variation, and its shape class.
#[inline]
fn normalize_character(character: char) -> (char, char) {
    match character {
        'a'..='z' => (character, 'x'),
        'A'..='Z' => (character.to_ascii_lowercase(), 'X'),
        '0'..='9' => ('0', '0'),
        '\0'..='\x7f' => (character, character),
        '’' | '‘' | 'ʼ' => ('\'', '\''),
        '“' | '”' | '„' | '«' | '»' => ('"', '"'),
        '‐' | '‑' | '–' | '—' => ('-', '-'),
        _ if character.is_uppercase() => (character.to_lowercase().next().unwrap_or(character), 'X'),
        _ if character.is_alphabetic() => (character, 'x'),
        _ => (character, '§'),
    }
}
