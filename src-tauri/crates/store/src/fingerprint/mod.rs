//! The rules that tell whether two texts are versions of one document. They need no database.

mod figures;
mod signature;

pub use figures::Figures;
pub use signature::MinHashSignature;
use signature::{Similarity, hash_pair};

/// The formats that people edit. A file of any other format is issued once, and then at most annotated.
const EDITABLE_FORMATS: [&str; 16] = [
    "txt", "md", "rst", "tex", "html", "csv", "rtf", "doc", "docx", "odt", "ppt", "pptx", "odp", "xls",
    "xlsx", "ods",
];

/// A text with fewer word pairs can be rewritten whole and still be the same note.
const MIN_LONG_PAIR_COUNT: usize = 50;
/// With fewer pairs of the shorter text in the sample, sharing none proves nothing.
const MIN_SAMPLE_SIZE: usize = 4;
const MIN_RELATED_CONTAINMENT: f32 = 0.1;
/// Turning or annotating a page breaks some pairs, and OCR breaks more.
const MIN_REISSUED_CONTAINMENT: f32 = 0.7;
const MIN_RECOGNISED_CONTAINMENT: f32 = 0.4;
const MAX_MISREAD_FRACTION: f32 = 0.15;
/// A few changes anywhere, or an addition.
const NEARLY_IDENTICAL: [Similarity; 2] =
    [Similarity { jaccard: 0.8, containment: 0.8 }, Similarity { jaccard: 0.6, containment: 0.97 }];
const LIKELY_VERSION: Similarity = Similarity { jaccard: 0.4, containment: 0.7 };

/// Similar texts share most of their smallest hashes, so this many of each find one another.
const LOOKUP_HASH_COUNT: usize = 12;

pub fn is_editable_format(format: &str) -> bool {
    EDITABLE_FORMATS.contains(&format)
}

/// What recognises a text after an edit. It reveals no word of the text.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Fingerprint {
    pub signature: MinHashSignature,
    /// `None` if release 0.1.0 made the fingerprint.
    pub figures: Option<Figures>,
}

impl Fingerprint {
    pub fn from_text(text: &str, is_recognised: bool) -> Self {
        Self {
            signature: MinHashSignature::from_text(text),
            figures: Some(Figures::from_text(text, is_recognised)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.signature.is_empty()
    }

    /// Lists the keys under which similar fingerprints are found. Half of them include the figures, and so
    /// find a version among any number of documents from its template.
    pub fn list_lookup_keys(&self) -> Vec<u32> {
        let hashes = self.signature.0.iter().copied().take(LOOKUP_HASH_COUNT);
        let figure_keys = self.figures.as_ref().map(Figures::get_key).into_iter();
        let mixed = figure_keys.flat_map(|key| hashes.clone().map(move |hash| hash_pair(key, hash.into())));
        hashes.clone().chain(mixed).collect()
    }

    /// Whether `later` keeps part of this text.
    pub fn is_related_to(&self, later: &Self) -> bool {
        self.signature.estimate_similarity(&later.signature).containment >= MIN_RELATED_CONTAINMENT
    }

    /// Whether `later`, saved in place of this text, is the same document.
    pub fn is_continued_by(&self, later: &Self, is_editable: bool) -> bool {
        if is_editable {
            let is_short = self.signature.0.len().min(later.signature.0.len()) < MIN_LONG_PAIR_COUNT;
            is_short
                || self.signature.get_sample_size(&later.signature) < MIN_SAMPLE_SIZE
                || self.is_related_to(later)
        } else {
            self.is_empty() || later.is_empty() || self.is_reissued_as(later)
        }
    }

    fn is_reissued_as(&self, later: &Self) -> bool {
        let similarity = self.signature.estimate_similarity(&later.signature);
        let (Some(figures), Some(later_figures)) = (&self.figures, &later.figures) else {
            return self.signature == later.signature;
        };
        let substitutions = figures.count_substitutions(later_figures);
        if figures.is_recognised || later_figures.is_recognised {
            similarity.containment >= MIN_RECOGNISED_CONTAINMENT
                && substitutions.date_count == 0
                && substitutions.fraction <= MAX_MISREAD_FRACTION
        } else {
            similarity.containment >= MIN_REISSUED_CONTAINMENT && substitutions.fraction == 0.0
        }
    }

    /// Whether `other` has nearly the same text, whatever its figures.
    pub fn has_nearly_same_text(&self, other: &Self) -> bool {
        let similarity = self.signature.estimate_similarity(&other.signature);
        self.signature.get_sample_size(&other.signature) >= MIN_SAMPLE_SIZE
            && NEARLY_IDENTICAL.iter().any(|&threshold| similarity.is_at_least(threshold))
    }

    /// Returns `None` if either fingerprint has no figures.
    pub fn has_same_figures(&self, other: &Self) -> Option<bool> {
        Some(self.figures.as_ref()?.get_key() == other.figures.as_ref()?.get_key())
    }

    /// Whether `later` is similar enough to be suggested as a version. Next month's bill is not.
    pub fn is_likely_version(&self, later: &Self, is_editable: bool) -> bool {
        self.signature.estimate_similarity(&later.signature).is_at_least(LIKELY_VERSION)
            && (is_editable || self.figures.is_none() || self.is_reissued_as(later))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns words without digits, which no other `seed` gives.
    fn generate_words(seed: u64, count: usize) -> String {
        let mut rng = fastrand::Rng::with_seed(seed);
        (0..count * 7).map(|index| if index % 7 == 6 { ' ' } else { rng.lowercase() }).collect()
    }

    fn is_continued(earlier: &str, later: &str, is_editable: bool, is_recognised: bool) -> bool {
        let [earlier, later] = [earlier, later].map(|text| Fingerprint::from_text(text, is_recognised));
        earlier.is_continued_by(&later, is_editable)
    }

    #[test]
    fn an_editable_file_is_continued_unless_both_versions_are_long_and_unrelated() {
        for (earlier_count, later_count, expected) in
            [(3, 3, true), (3, 900, true), (900, 0, true), (80, 900, false)]
        {
            let (earlier, later) = (generate_words(1, earlier_count), generate_words(2, later_count));
            assert_eq!(
                is_continued(&earlier, &later, true, false),
                expected,
                "{earlier_count}, {later_count}"
            );
        }
        for added_count in [10, 600, 50_000] {
            let later = generate_words(1, 80) + &generate_words(2, added_count);
            assert!(is_continued(&generate_words(1, 80), &later, true, false), "{added_count}");
        }
    }

    #[test]
    fn only_a_scan_may_have_misread_figures_and_never_another_date() {
        let format_bill = |date: &str, amount: u32| {
            let items: String = (100..120).map(|item| format!("{item} ")).collect();
            format!("{date} {amount} {items} {}", generate_words(1, 200))
        };
        let earlier = format_bill("01.06.2024", 8420);
        let actual =
            [("01.06.2024", 8420), ("01.06.2024", 8426), ("01.07.2024", 8420)].map(|(date, amount)| {
                [false, true].map(|is_recognised| {
                    is_continued(&earlier, &format_bill(date, amount), false, is_recognised)
                })
            });
        assert_eq!(actual, [[true, true], [false, true], [false, false]]);
    }
}
