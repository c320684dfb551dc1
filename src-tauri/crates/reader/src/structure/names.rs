//! Extracts personal names from a line of a paper's byline.

const PARTICLES: [&str; 12] = ["van", "von", "der", "den", "de", "da", "del", "di", "dos", "du", "la", "le"];
/// Words that indicate a subtitle, an institution or a location, and not a name.
const NON_NAME_WORDS: [&str; 25] = [
    "the",
    "by",
    "of",
    "for",
    "in",
    "on",
    "an",
    "to",
    "with",
    "new",
    "united",
    "research",
    "report",
    "study",
    "paper",
    "group",
    "team",
    "inc.",
    "ltd.",
    "center",
    "centre",
    "corporation",
    "draft",
    "version",
    "abstract",
];

/// Returns the names at the start of `line`, without their footnote markers.
pub fn parse_leading_names(line: &str) -> Vec<String> {
    let line = line.trim_start_matches("By ").trim_start_matches("by ");
    let line = [" and ", " AND ", " und ", " et ", " y "]
        .iter()
        .fold(line.to_owned(), |line, conjunction| line.replace(conjunction, ","));
    let parts = line.split(|c: char| !(c.is_alphabetic() || " .-'’@".contains(c)));
    parts
        .map(str::trim)
        .filter(|part| !part.is_empty())
        .take_while(|part| is_name(part))
        .map(String::from)
        .collect()
}

fn is_name(text: &str) -> bool {
    let is_name_part = |word: &str| {
        PARTICLES.contains(&word)
            || word.starts_with(char::is_uppercase) && !NON_NAME_WORDS.contains(&word.to_lowercase().as_str())
    };
    // An uppercase word in mixed-case text indicates a company, unless it is short enough to be initials.
    let has_acronym = text.contains(char::is_lowercase)
        && text.split([' ', '-']).any(|word| word.len() > 2 && word.chars().all(char::is_uppercase));
    !has_acronym
        && (2..=4).contains(&text.split(' ').count())
        && text.split(' ').all(is_name_part)
        && !super::is_affiliation(text)
}
