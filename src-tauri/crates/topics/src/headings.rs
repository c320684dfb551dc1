//! Subject headings: category names, such as "Crime fiction", that rarely occur in the documents themselves.
//!
//! `headings/en.txt` has a line for each broad heading, followed by its narrow headings, indented. After the
//! colon come the cues: words that such documents do contain. The files of other languages translate some
//! headings and list their own cues, which are the only link between documents in different languages.

use std::sync::{LazyLock, OnceLock};

use language::{Language, make_phrase_key};
use rustc_hash::FxHashMap;

use crate::term_hash::{TermHash, hash_term};

const SOURCES: [(Language, &str); 10] = [
    (Language::ENGLISH, include_str!("../headings/en.txt")),
    (Language::GERMAN, include_str!("../headings/de.txt")),
    (Language::FRENCH, include_str!("../headings/fr.txt")),
    (Language::SPANISH, include_str!("../headings/es.txt")),
    (Language::ITALIAN, include_str!("../headings/it.txt")),
    (Language::PORTUGUESE, include_str!("../headings/pt.txt")),
    (Language::DUTCH, include_str!("../headings/nl.txt")),
    (Language::RUSSIAN, include_str!("../headings/ru.txt")),
    (Language::CHINESE, include_str!("../headings/zh.txt")),
    (Language::JAPANESE, include_str!("../headings/ja.txt")),
];

pub(crate) struct Heading {
    pub name: &'static str,
    /// The name and the cues: the text that is embedded.
    pub description: &'static str,
    /// The index of its broad heading, or its own index if it is broad.
    pub broad_index: usize,
    /// The index of that broad heading among the broad headings.
    pub field_index: usize,
}

pub(crate) static HEADINGS: LazyLock<Vec<Heading>> = LazyLock::new(|| {
    let (mut broad_index, mut field_count) = (0, 0);
    let parse_heading = |(index, line): (usize, &'static str)| {
        if !line.starts_with(' ') {
            (broad_index, field_count) = (index, field_count + 1);
        }
        Heading {
            name: parse_line(line).1,
            description: line.trim(),
            broad_index,
            field_index: field_count - 1,
        }
    };
    SOURCES[0].1.lines().enumerate().map(parse_heading).collect()
});

/// Splits `line` into the English heading name, the localized name and the cues.
fn parse_line(line: &str) -> (&str, &str, impl Iterator<Item = &str>) {
    let (names, cues) = line.trim().split_once(": ").expect("a heading line must contain `: `");
    let (heading, name) = names.split_once(" = ").unwrap_or((names, names));
    (heading, name, cues.split(", "))
}

/// The names and cues of the headings in one language. Headings are indices into [`HEADINGS`].
#[derive(Default)]
pub(crate) struct LocalizedHeadings {
    pub names: FxHashMap<usize, &'static str>,
    pub headings_by_cue: FxHashMap<TermHash, Vec<usize>>,

    heading_by_name: FxHashMap<TermHash, usize>,
}

impl LocalizedHeadings {
    pub fn get(language: Language) -> Option<&'static Self> {
        static CACHE: [OnceLock<LocalizedHeadings>; SOURCES.len()] =
            [const { OnceLock::new() }; SOURCES.len()];
        let index = SOURCES.iter().position(|&(other, _)| other == language)?;
        Some(CACHE[index].get_or_init(|| Self::load(language, SOURCES[index].1)))
    }

    /// Returns the headings for which `term` is a cue.
    pub fn get_cued_headings(&self, term: TermHash) -> &[usize] {
        self.headings_by_cue.get(&term).map_or(&[], Vec::as_slice)
    }

    pub fn is_heading(&self, term: TermHash) -> bool {
        self.heading_by_name.contains_key(&term)
    }

    fn load(language: Language, source: &'static str) -> Self {
        let mut localized_headings = Self::default();
        for (heading, name, cues) in source.lines().map(parse_line) {
            let heading = HEADINGS
                .iter()
                .position(|candidate| candidate.name == heading)
                .expect("a localized heading must be listed in en.txt");
            localized_headings.names.insert(heading, name);
            localized_headings.heading_by_name.insert(hash_term(&make_phrase_key(name, language)), heading);
            for cue in cues.chain([name]) {
                let headings = localized_headings
                    .headings_by_cue
                    .entry(hash_term(&make_phrase_key(cue, language)))
                    .or_default();
                if !headings.contains(&heading) {
                    headings.push(heading);
                }
            }
        }
        localized_headings
    }
}

/// Returns the heading whose name in `language` is `phrase`.
pub(crate) fn find_heading(phrase: &str, language: Language) -> Option<&'static Heading> {
    let localized_headings = LocalizedHeadings::get(language)?;
    let heading = localized_headings.heading_by_name.get(&hash_term(&make_phrase_key(phrase, language)))?;
    // "recipe" matches "Recipes", but "works" must not match "Work", nor "economic" "Economics".
    let name = localized_headings.names[heading];
    (phrase.len() == name.len() || phrase.len() < name.len() && !name.ends_with("ics"))
        .then(|| &HEADINGS[*heading])
}

pub(crate) fn count_fields() -> usize {
    HEADINGS.last().map_or(0, |last| last.field_index + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heading_names_are_unique_in_each_language() {
        for (language, source) in SOURCES {
            let names: rustc_hash::FxHashSet<_> =
                LocalizedHeadings::get(language).unwrap().names.values().collect();
            assert_eq!(names.len(), source.lines().count(), "{language}");
        }
    }
}
