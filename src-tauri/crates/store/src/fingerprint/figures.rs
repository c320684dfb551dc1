//! The dates and numbers of a text, which tell two documents from one template apart.
//!
//! Libraries and exports store them, so the algorithm must never change.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::signature::{hash_pair, hash_word};

const MAX_HASH_COUNT: usize = 512;
/// Set in the hash of a date or of a month's name.
const DATE_BIT: u16 = 1;

/// In English, German, French, Spanish, Italian, Portuguese and Dutch, with common abbreviations.
const MONTH_NAMES: &str = "january february march april may june july august september october november december \
    jan feb mar apr jun jul aug sep sept oct nov dec januar jänner februar märz mai juni juli oktober dezember \
    janvier février mars avril juin juillet août septembre octobre novembre décembre enero febrero marzo abril \
    mayo junio julio agosto septiembre octubre noviembre diciembre gennaio febbraio aprile maggio giugno luglio \
    settembre ottobre dicembre janeiro fevereiro março maio junho julho setembro outubro novembro dezembro \
    januari februari maart mei augustus";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    /// The smallest hashes, sorted. With 16 bits, a hash does not reveal an account number.
    hashes: Vec<u16>,
    /// Whether OCR read the text, and so may have misread some.
    pub is_recognised: bool,
}

/// How many figures of an earlier text give way to others in a later one.
#[derive(Debug, PartialEq)]
pub struct Substitutions {
    pub date_count: usize,
    /// Of all the figures that were compared, dates included.
    pub fraction: f32,
}

impl Figures {
    pub fn from_text(text: &str, is_recognised: bool) -> Self {
        static MONTHS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| MONTH_NAMES.split(' ').collect());
        let numbers = text
            .split(|c: char| !c.is_numeric() && !".,:/-".contains(c))
            .map(|run| run.trim_matches(|c: char| !c.is_numeric()))
            .filter(|run| !run.is_empty())
            .map(|run| (run.replace(|c: char| !c.is_numeric(), ""), run.split(['.', '/', '-']).count() == 3));
        let months = text
            .split(|c: char| !c.is_alphabetic())
            .filter(|&word| (3..=10).contains(&word.len()) && word != "may")
            .map(str::to_lowercase)
            .filter(|word| MONTHS.contains(&**word))
            .map(|word| (word, true));
        // Each repetition has its own hash, so that "invoice 5" differs from "invoice 6" above clauses 1 to 9.
        let mut counts = FxHashMap::default();
        let hash_figure = |(figure, is_date): (String, bool)| {
            let hash = hash_word(&figure);
            let count = counts.entry(hash).and_modify(|count| *count += 1).or_insert(0);
            (hash_pair(*count, hash) >> 16) as u16 & !DATE_BIT | u16::from(is_date)
        };
        let mut hashes: Vec<_> = numbers.chain(months).map(hash_figure).collect();
        hashes.sort_unstable();
        hashes.dedup();
        hashes.truncate(MAX_HASH_COUNT);
        Self { hashes, is_recognised }
    }

    /// Returns a value that is equal for texts with the same figures.
    pub fn get_key(&self) -> u64 {
        self.hashes
            .iter()
            .fold(0, |key, &hash| (key ^ u64::from(hash)).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ 1)
    }

    /// Figures that are only added or only removed, as by an annotation, are no substitutions.
    pub fn count_substitutions(&self, later: &Self) -> Substitutions {
        let get_bound = |figures: &Self| figures.hashes.get(MAX_HASH_COUNT - 1).copied().unwrap_or(u16::MAX);
        let bound = get_bound(self).min(get_bound(later));
        let [earlier, later] =
            [self, later].map(|it| &it.hashes[..it.hashes.partition_point(|&hash| hash <= bound)]);
        let count_with_bits = |bits: u16| {
            let count_missing = |from: &[u16], to: &[u16]| {
                from.iter().filter(|&hash| hash & bits == bits && to.binary_search(hash).is_err()).count()
            };
            count_missing(earlier, later).min(count_missing(later, earlier))
        };
        Substitutions {
            date_count: count_with_bits(DATE_BIT),
            fraction: count_with_bits(0) as f32 / earlier.len().max(1) as f32,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compare(earlier: &str, later: &str) -> (usize, bool) {
        let found = Figures::from_text(earlier, false).count_substitutions(&Figures::from_text(later, false));
        (found.date_count, found.fraction > 0.0)
    }

    #[test]
    fn another_date_month_or_number_is_a_substitution() {
        assert_eq!(compare("Datum: 03.04.2021", "Datum: 03.05.2021"), (1, true));
        assert_eq!(compare("Rent for April: 900", "Rent for May: 900"), (1, true));
        assert_eq!(compare("No. 5. Clauses 4 5 6", "No. 6. Clauses 4 5 6"), (0, true));
        assert_eq!(compare("金额84.20元", "金额91.75元"), (0, true));
    }

    #[test]
    fn added_figures_and_other_wording_are_no_substitution() {
        assert_eq!(compare("Total 84.20", "Total 84.20, paid 3.4.2021"), (0, false));
        assert_eq!(compare("You may pay 1,084.20.", "Pay\n(1.084,20)"), (0, false));
    }
}
