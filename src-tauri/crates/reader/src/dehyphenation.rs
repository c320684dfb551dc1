//! Joins wrapped lines. The document's own vocabulary decides whether a line-final hyphen is part of the
//! word.

use std::hash::Hasher;

use rustc_hash::{FxHashSet, FxHasher};

const HYPHENS: [char; 3] = ['-', '\u{2010}', '\u{2011}'];
/// Conjunctions that follow a suspended hyphen, as in "pre- and post-war".
const CONJUNCTIONS: [&str; 6] = ["and", "or", "und", "oder", "bzw", "sowie"];
/// Prefixes and suffixes that are nearly always hyphenated in English.
const COMPOUND_PREFIXES: [&str; 8] = ["self", "well", "non", "cross", "half", "ill", "quasi", "so"];
const COMPOUND_SUFFIXES: [&str; 8] =
    ["based", "specific", "related", "oriented", "driven", "known", "scale", "free"];

#[derive(Default)]
pub struct Dehyphenator {
    /// Hashes of the words and hyphenated pairs that occur unbroken within a line.
    word_hashes: FxHashSet<u64>,
    /// Typesetters hyphenate words; word processors and typists break only at an existing hyphen.
    breaks_only_compounds: bool,
}

impl Dehyphenator {
    pub fn from_lines<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> Self {
        let mut dehyphenator = Self::default();
        let pairs = lines.clone().zip(lines.clone().skip(1));
        let breaks: Vec<_> = pairs
            .filter_map(|(line, next)| Some((find_hyphenated_word(line)?, get_first_word(next))))
            .collect();
        if breaks.is_empty() {
            return dehyphenator;
        }
        let (mut follows_hyphen, mut full_line_count) = (false, 0);
        for line in lines {
            full_line_count += usize::from(line.len() > 40);
            let hyphenated_word = find_hyphenated_word(line);
            let line = &line[..hyphenated_word.map_or(line.len(), |word| line.rfind(word).unwrap_or(0))];
            let tokens = line.split(|c: char| !is_word_character(c)).skip(usize::from(follows_hyphen));
            for token in tokens {
                dehyphenator.insert_token(token);
            }
            follows_hyphen = hyphenated_word.is_some();
        }
        let count_known = |separator| {
            breaks
                .iter()
                .filter(|(left, right)| dehyphenator.contains_word(&[left, separator, right]))
                .count()
        };
        // Typeset text has a hyphenated word every few lines.
        let are_breaks_rare = breaks.len() * 50 < full_line_count;
        dehyphenator.breaks_only_compounds = if are_breaks_rare {
            count_known("-") >= count_known("")
        } else {
            count_known("-") > count_known("") + 1
        };
        dehyphenator
    }

    fn insert_token(&mut self, token: &str) {
        let mut previous = None;
        for part in token.split(HYPHENS).filter(|part| !part.is_empty()) {
            self.word_hashes.insert(hash_parts(&[part]));
            self.word_hashes
                .extend(previous.replace(part).map(|previous| hash_parts(&[previous, "-", part])));
        }
    }

    fn contains_word(&self, parts: &[&str]) -> bool {
        self.word_hashes.contains(&hash_parts(parts))
    }

    /// Appends `line` to `paragraph`, and removes or keeps a hyphen between them.
    pub fn join_line(&self, paragraph: &mut String, line: &str) {
        let right = get_first_word(line);
        match find_hyphenated_word(paragraph) {
            Some(left) if CONJUNCTIONS.contains(&right) && !self.contains_word(&[left, right]) => {
                paragraph.push(' ')
            }
            Some(left) if right.is_empty() || self.is_compound(left, right) => {}
            Some(_) => drop(paragraph.pop()),
            None if paragraph.is_empty() || paragraph.ends_with('\u{ad}') => {}
            None => paragraph.push('\n'),
        }
        paragraph.push_str(line);
    }

    fn is_compound(&self, left_token: &str, right_token: &str) -> bool {
        let left = left_token.rsplit(HYPHENS).next().unwrap_or_default();
        let right = right_token.split(HYPHENS).next().unwrap_or_default();
        if self.contains_word(&[left, right]) {
            return false;
        }
        let is_word = |part: &str| part.len() >= 3 && self.contains_word(&[part]);
        let changes_case = left.chars().skip(1).last().is_some_and(char::is_uppercase)
            != right.starts_with(char::is_uppercase);
        self.breaks_only_compounds
            || self.contains_word(&[left, "-", right])
            || changes_case
            || left.chars().count() < 2
            || left.ends_with(char::is_numeric)
            || right.starts_with(char::is_numeric)
            || COMPOUND_PREFIXES.contains(&left) && is_word(right)
            || COMPOUND_SUFFIXES.contains(&right)
            || left != left_token && self.contains_word(&[left])
            || right != right_token && self.contains_word(&[right])
            || is_word(left) && is_word(right) && left.len() + right.len() >= 8
    }
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || HYPHENS.contains(&c)
}

/// Returns the word before a line-final hyphen.
fn find_hyphenated_word(line: &str) -> Option<&str> {
    let line = line.strip_suffix(HYPHENS).filter(|line| line.ends_with(char::is_alphanumeric))?;
    let start = line.char_indices().rev().take(60).take_while(|(_, c)| is_word_character(*c)).last()?.0;
    Some(&line[start..])
}

fn get_first_word(line: &str) -> &str {
    line.split(|c| !is_word_character(c)).next().unwrap_or_default()
}

fn hash_parts(parts: &[&str]) -> u64 {
    let mut hasher = FxHasher::default();
    for byte in parts.iter().flat_map(|part| part.bytes()) {
        hasher.write_u8(byte.to_ascii_lowercase());
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn join_lines(text: &str) -> String {
        let dehyphenator = Dehyphenator::from_lines(text.lines());
        let mut paragraph = String::new();
        for line in text.lines() {
            dehyphenator.join_line(&mut paragraph, line);
        }
        paragraph
    }

    #[test]
    fn hyphenated_words_are_joined() {
        assert_eq!(join_lines("a remark-\nable HARBOUR-\nMASTER"), "a remarkable HARBOURMASTER");
        assert_eq!(
            join_lines("over the tide or any tide, overtide over-\ntide"),
            "over the tide or any tide, overtide overtide"
        );
    }

    #[test]
    fn single_hyphen_in_many_lines_is_kept() {
        let lines = "they came to the coast for its fish and its salt\n".repeat(60);
        assert!(join_lines(&format!("{lines}as hunter-\ngatherers")).ends_with("hunter-gatherers"));
    }

    #[test]
    fn compounds_keep_their_hyphen() {
        for (text, compound) in [
            ("a sea-wall and a sea-\nwall", "and a sea-wall"),
            ("the state-of-the-\nart", "state-of-the-art"),
            ("after COVID-\n19", "COVID-19"),
            ("an Anglo-\nSaxon", "Anglo-Saxon"),
            ("evidence-\nbased", "evidence-based"),
            ("pre-\nand post-war", "pre- and post-war"),
        ] {
            assert!(join_lines(text).contains(compound), "{text:?} gave {:?}", join_lines(text));
        }
    }
}
