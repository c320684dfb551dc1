//! One line, or one cell of a row. Its analyses are computed on first use.

use std::cell::OnceCell;
use std::ops::Range;

use crate::tokens::Tokens;
use crate::values::amount::{Amount, find_amounts};
use crate::values::date::{FoundDate, find_dates};

const MIN_PROSE_WORDS: usize = 8;

/// Coordinates have the unit of `size`, and `baseline` increases down the page.
#[derive(Default)]
pub struct Cell<'a> {
    pub text: &'a str,
    /// From 1.
    pub page: u32,
    /// The index of the cell's row, over all pages.
    pub row: usize,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    /// The font size.
    pub size: f32,
    pub is_bold: bool,
    /// The name of a party at the start of the text.
    pub name: OnceCell<Option<&'a str>>,
    pub(super) cache: Cache<'a>,
}

#[derive(Default)]
pub(super) struct Cache<'a> {
    pub row_range: OnceCell<Range<usize>>,
    pub above: OnceCell<Option<usize>>,
    pub below: OnceCell<Option<usize>>,
    is_prose: OnceCell<bool>,
    tokens: OnceCell<Tokens<'a>>,
    dates: OnceCell<Vec<FoundDate>>,
    amounts: OnceCell<Vec<Amount>>,
}

impl<'a> Cell<'a> {
    /// Returns a cell without a position.
    pub fn from_text(text: &'a str) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn tokens(&self) -> &Tokens<'a> {
        self.cache.tokens.get_or_init(|| Tokens::new(self.text))
    }

    pub fn dates(&self) -> &[FoundDate] {
        self.cache.dates.get_or_init(|| if self.has_digit() { find_dates(self.tokens()) } else { Vec::new() })
    }

    pub fn amounts(&self) -> &[Amount] {
        self.cache.amounts.get_or_init(|| find_amounts(self.text))
    }

    pub fn has_digit(&self) -> bool {
        self.text.bytes().any(|byte| byte.is_ascii_digit())
    }

    /// Whether the text is long, and enough of its words are in lower case, even for German.
    pub fn is_prose(&self) -> bool {
        *self.cache.is_prose.get_or_init(|| {
            if self.text.len() < 4 * MIN_PROSE_WORDS {
                return false;
            }
            let (mut word_count, mut lowercase_count) = (0, 0);
            for word in self
                .text
                .split_ascii_whitespace()
                .filter(|word| word.starts_with(char::is_alphabetic))
                .take(3 * MIN_PROSE_WORDS)
            {
                word_count += 1;
                lowercase_count += usize::from(word.starts_with(char::is_lowercase));
            }
            word_count >= MIN_PROSE_WORDS && lowercase_count * 5 > word_count * 2
        })
    }

    pub fn is_uppercase(&self) -> bool {
        !self.text.contains(char::is_lowercase) && self.text.contains(char::is_uppercase)
    }

    /// Returns the width that this cell and `other` share horizontally. It is negative if they are apart.
    pub fn measure_overlap(&self, other: &Cell) -> f32 {
        self.right.min(other.right) - self.left.max(other.left)
    }

    /// Returns the distance from the baseline of `upper` to this one, in font sizes.
    pub fn measure_pitch(&self, upper: &Cell) -> f32 {
        (self.baseline - upper.baseline) / self.size.max(upper.size)
    }

    pub fn has_same_font(&self, other: &Cell) -> bool {
        (self.size - other.size).abs() <= self.size * 0.04 && self.is_bold == other.is_bold
    }

    /// Whether the two cells have the same left edge, right edge or centre.
    pub fn is_aligned_with(&self, other: &Cell) -> bool {
        let (left_shift, right_shift) = (self.left - other.left, self.right - other.right);
        [left_shift, right_shift, (left_shift + right_shift) / 2.0]
            .iter()
            .any(|shift| shift.abs() < self.size)
    }
}
