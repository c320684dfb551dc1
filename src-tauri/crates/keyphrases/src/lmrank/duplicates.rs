//! Finds near-duplicate phrases as Python's `difflib.get_close_matches` does, in linear time.

use rustc_hash::FxHashMap;

const MIN_SIMILARITY: f32 = 0.65;
/// The maximum number of duplicates that one phrase removes.
const MAX_MATCHES: usize = 10;
/// For each of its character trigrams, a phrase is compared with this many later phrases that contain the
/// trigram. Near-duplicates share many trigrams, and a rare one finds them in a text of any length.
const MAX_COMPARISONS_PER_TRIGRAM: usize = 48;

/// Returns whether to keep each of `phrases`. In alphabetical order, each kept phrase removes its closest
/// matches.
pub fn compute_keep_mask(phrases: &[&str]) -> Vec<bool> {
    let sequences: Vec<CharSequence> = phrases.iter().map(|phrase| CharSequence::new(phrase)).collect();
    let mut order: Vec<usize> = (0..phrases.len()).collect();
    order.sort_by_key(|&index| &sequences[index].chars);
    let mut postings: FxHashMap<[char; 3], Vec<usize>> = FxHashMap::default();
    for (rank, &index) in order.iter().enumerate() {
        for trigram in sequences[index].iter_trigrams() {
            postings.entry(trigram).or_default().push(rank);
        }
    }

    let mut is_kept = vec![true; phrases.len()];
    let mut last_compared = vec![usize::MAX; phrases.len()];
    for (rank, &index) in order.iter().enumerate() {
        if !is_kept[index] {
            continue;
        }
        let following = sequences[index].iter_trigrams().flat_map(|trigram| {
            let ranks = &postings[&trigram];
            ranks[ranks.partition_point(|&other| other <= rank)..]
                .iter()
                .take(MAX_COMPARISONS_PER_TRIGRAM)
                .map(|&other| order[other])
        });
        let mut matches: Vec<(f32, usize)> = following
            .filter(|&other| is_kept[other] && std::mem::replace(&mut last_compared[other], index) != index)
            .filter_map(|other| Some((sequences[other].compute_similarity(&sequences[index])?, other)))
            .collect();
        matches.sort_by(|a, b| b.0.total_cmp(&a.0));
        for &(_, other) in matches.iter().take(MAX_MATCHES) {
            is_kept[other] = false;
        }
    }
    is_kept
}

struct CharSequence {
    chars: Vec<char>,
    /// Character counts in 32 buckets. The letters a to z have distinct buckets.
    histogram: [u8; 32],
}

impl CharSequence {
    fn new(phrase: &str) -> Self {
        let chars: Vec<char> = phrase.to_lowercase().chars().take(u8::MAX.into()).collect();
        let mut histogram = [0; 32];
        for &character in &chars {
            histogram[character as usize % 32] += 1;
        }
        Self { chars, histogram }
    }

    /// Yields the trigrams of the phrase, padded with one space on each side.
    fn iter_trigrams(&self) -> impl Iterator<Item = [char; 3]> {
        let get_char = |index: usize| self.chars.get(index).copied().unwrap_or(' ');
        (0..self.chars.len()).map(move |index| [index.wrapping_sub(1), index, index + 1].map(get_char))
    }

    /// Returns the `difflib.SequenceMatcher` ratio, or `None` if it is below `MIN_SIMILARITY`.
    fn compute_similarity(&self, other: &Self) -> Option<f32> {
        let ratio =
            |match_count: usize| 2.0 * match_count as f32 / (self.chars.len() + other.chars.len()) as f32;
        let histogram_overlap: u8 = self.histogram.iter().zip(&other.histogram).map(|(a, b)| a.min(b)).sum();
        let may_match = ratio(histogram_overlap.into()) >= MIN_SIMILARITY;
        may_match
            .then(|| ratio(count_matching_chars(&self.chars, &other.chars)))
            .filter(|&ratio| ratio >= MIN_SIMILARITY)
    }
}

/// Counts matches as Ratcliff and Obershelp do: the first longest common substring, plus the matches on each
/// side of it.
fn count_matching_chars(a: &[char], b: &[char]) -> usize {
    let (mut start_a, mut start_b, mut max_length) = (0, 0, 0);
    for (i, character) in a.iter().enumerate() {
        for (j, _) in b.iter().enumerate().filter(|&(_, other)| other == character) {
            let length = a[i..].iter().zip(&b[j..]).take_while(|(a, b)| a == b).count();
            if length > max_length {
                (start_a, start_b, max_length) = (i, j, length);
            }
        }
    }
    if max_length == 0 {
        return 0;
    }
    max_length
        + count_matching_chars(&a[..start_a], &b[..start_b])
        + count_matching_chars(&a[start_a + max_length..], &b[start_b + max_length..])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn deduplicate<'a>(phrases: &[&'a str]) -> Vec<&'a str> {
        phrases
            .iter()
            .zip(compute_keep_mask(phrases))
            .filter_map(|(&phrase, is_kept)| is_kept.then_some(phrase))
            .collect()
    }

    #[test]
    fn similarity_equals_the_difflib_ratio() {
        let compute_similarity = |a, b| CharSequence::new(a).compute_similarity(&CharSequence::new(b));
        assert_eq!(compute_similarity("abcd", "bcde"), Some(0.75));
        assert_eq!(compute_similarity("machine learning programs", "machine learning"), Some(32.0 / 41.0));
        // The first longest substring is used, even if another would give more matches in total.
        assert_eq!(compute_similarity("gestalt pattern matching", "gestalt practice"), None);
        assert_eq!(compute_similarity("gestalt practice", "gestalt pattern matching"), Some(0.65));
    }

    #[test]
    fn alphabetically_first_duplicate_is_kept() {
        let phrases =
            ["machine learning programs", "bone marrow", "Machine Learning", "machine learning tools"];
        assert_eq!(deduplicate(&phrases), ["bone marrow", "Machine Learning"]);
        assert_eq!(deduplicate(&[]), [""; 0]);
    }

    #[test]
    fn one_phrase_removes_at_most_ten_duplicates() {
        let phrases: Vec<String> = ('a'..='l').map(|character| format!("vitamin {character}")).collect();
        assert_eq!(deduplicate(&phrases.iter().map(String::as_str).collect::<Vec<_>>()).len(), 2);
    }

    #[test]
    fn duplicates_are_found_among_many_phrases() {
        let mut random = fastrand::Rng::with_seed(1);
        let originals: Vec<String> =
            (0..3000).map(|_| (0..14).map(|_| random.lowercase()).collect()).collect();
        let copies: Vec<String> = originals.iter().map(|phrase| format!("zzz {phrase}")).collect();
        let phrases: Vec<&str> = copies.iter().chain(&originals).map(String::as_str).collect();
        assert_eq!(deduplicate(&phrases), originals);
    }
}
