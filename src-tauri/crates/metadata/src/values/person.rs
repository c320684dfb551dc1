//! Personal names, and lists of them.

use crate::tokens::Tokens;
use crate::values::organization::find_legal_form;
use crate::vocabulary::Term;

const MAX_NAME_WORDS: usize = 6;

/// Whether `text` has the form of one person's full name.
pub fn is_person_name(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    let has_name_characters = text.chars().all(|c| c.is_alphabetic() || " .-'’´`¨\u{a0}".contains(c));
    let is_dotted =
        matches!(words[..], [word] if word.get(1..2) == Some(".") && word.ends_with(char::is_lowercase));
    if !(has_name_characters && ((2..=MAX_NAME_WORDS).contains(&words.len()) || is_dotted)) {
        return false;
    }
    let tokens = Tokens::new(text);
    // A capitalized word of two or three letters, such as `Li` or `Su`, is a name in some language.
    let is_vocabulary = |terms: Term| {
        tokens
            .find_all(terms)
            .any(|found| found.end > found.start + 1 || tokens.get_text(found.start).len() > 3)
    };
    let is_capitalized = |word: &str| {
        word.trim_prefix("d'").trim_prefix("d’").trim_prefix("al-").starts_with(char::is_uppercase)
    };
    let full_word_count = words.iter().filter(|word| is_capitalized(word) && !is_initials(word)).count();
    let has_acronym = text.contains(char::is_lowercase)
        && words[0].len() > 3
        && words[0].chars().all(char::is_uppercase)
        && words.len() > 2;
    words.iter().all(|word| is_capitalized(word) || Tokens::new(word).consists_of(Term::Particle))
        && words.last().is_some_and(|word| is_capitalized(word))
        && (is_dotted || (1..=4).contains(&full_word_count))
        && !words[..words.len() - 1]
            .iter()
            .any(|word| word.len() > 5 && word.ends_with('.') && !is_initials(word))
        && !has_acronym
        && !tokens.has([Term::NonName, Term::Affiliation, Term::Abstract, Term::Opening])
        && ![Term::FunctionWord, Term::Venue, Term::Received, Term::Published].into_iter().any(is_vocabulary)
        && !tokens.consists_of(Term::Country)
}

/// Whether `part` can continue a list of names, where a surname such as `New` or `Data` is no counter-evidence.
fn is_listed_name(part: &str) -> bool {
    (2..=3).contains(&part.split(' ').count())
        && part.split(' ').all(|word| word.starts_with(char::is_uppercase))
        && part.contains(char::is_lowercase)
        && !part.contains('@')
        && !Tokens::new(part).has([
            Term::Affiliation,
            Term::Organization,
            Term::Country,
            Term::Street,
            Term::Venue,
            Term::LegalForm,
        ])
}

fn is_initials(word: &str) -> bool {
    word.split(['.', '-']).all(|part| part.chars().count() <= 1)
}

pub fn has_initials(name: &str) -> bool {
    name.split(' ').any(is_initials)
}

/// Returns the names in a byline such as `A. One 1,2 and B. Two*, Some University; C. Three`.
pub fn parse_names(line: &str) -> Vec<String> {
    let tokens = Tokens::new(line);
    let lead = tokens.find_at(Term::AuthorLead, 0).filter(|lead| {
        tokens.get_text(0).starts_with(char::is_lowercase)
            || tokens.get_text(0).eq_ignore_ascii_case("by")
            || lead.end > 1
            || tokens.get_separator(1).contains(':')
    });
    let mut line = lead.map_or(line, |lead| tokens.get_suffix(lead.end)).to_owned();
    for conjunction in [" and ", " AND ", " und ", " et ", " en ", " & "] {
        line = line.replace(conjunction, ",");
    }
    let line = line.trim_prefix("and ").trim_prefix("AND ").trim_suffix(" and").replace(" - ", ",");
    let mut names = Vec::new();
    if find_legal_form(&tokens).is_some() && !tokens.text.contains([',', '–', '—', ';']) && lead.is_none()
    {
        return names;
    }
    // An affiliation extends to the next semicolon.
    for group in line.split(';') {
        let parts =
            group.split(|c: char| !(c.is_alphabetic() || " .-'’´`¨@\u{a0}".contains(c)) || "ªº".contains(c));
        for part in parts.map(strip_affixes).filter(|part| !is_name_suffix(part)) {
            let split_names = [" y ", " e "]
                .iter()
                .find_map(|word| part.split_once(word))
                .filter(|(a, b)| is_person_name(a) && is_person_name(b));
            if let Some((first, second)) = split_names {
                names.extend([first, second].map(normalize_name));
            } else if is_person_name(part) || names.len() >= 2 && is_listed_name(part) {
                names.push(normalize_name(part));
            } else {
                // The preceding name was a firm's.
                if Tokens::new(part).consists_of(Term::LegalForm) {
                    names.pop();
                }
                // After `by`, an affiliation can follow without punctuation.
                let part = Tokens::new(part);
                let name = part.find(Term::Affiliation).map(|affiliation| part.get_prefix(affiliation.start));
                names.extend(
                    name.filter(|name| lead.is_some() && names.is_empty() && is_person_name(name))
                        .map(normalize_name),
                );
                break;
            }
        }
    }
    names
}

/// Removes leading honorifics, and trailing e-mail addresses and single-letter footnote markers.
fn strip_affixes(part: &str) -> &str {
    let mut part = part.trim();
    while let Some(rest) =
        ["Prof. ", "Dr. ", "Professor ", "Sir "].iter().find_map(|title| part.strip_prefix(title))
    {
        part = rest;
    }
    while let Some((rest, last)) = part.rsplit_once(' ')
        && (last.contains('@') || last.len() == 1 && !last.starts_with(char::is_uppercase))
    {
        part = rest.trim_end();
    }
    part.trim_end_matches(['\'', '’'])
}

/// Whether `part` is a footnote marker, a degree or a membership, which a list of names can continue after.
fn is_name_suffix(part: &str) -> bool {
    const SUFFIXES: [&str; 14] = [
        "jr",
        "sr",
        "ii",
        "iii",
        "phd",
        "md",
        "msc",
        "mph",
        "bsc",
        "ieee",
        "member",
        "fellow",
        "seniormember",
        "studentmember",
    ];
    let letters: String = part.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect();
    letters.chars().count() <= 1 || SUFFIXES.contains(&letters.as_str())
}

/// Converts a name in capitals to mixed case.
fn normalize_name(name: &str) -> String {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    if name.contains(char::is_lowercase) {
        return name;
    }
    let mut normalized = String::new();
    for c in name.chars() {
        if normalized.ends_with(char::is_alphabetic) {
            normalized.extend(c.to_lowercase());
        } else {
            normalized.push(c);
        }
    }
    normalized
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_bylines() {
        let cases: [(&str, &[&str]); 7] = [
            ("Ana Reis 1,2 , Wei Li* and Jan van der Berg†", &["Ana Reis", "Wei Li", "Jan van der Berg"]),
            ("By J.-P. O'NEILL", &["J.-P. O'Neill"]),
            ("Ida Holm, Member, IEEE, and Su Chen, Fellow, IEEE", &["Ida Holm", "Su Chen"]),
            ("Ida Holm, Aarhus University, Hong Kong; Tom Okafor, Acme Labs", &["Ida Holm", "Tom Okafor"]),
            ("Luz Ortega y Pau Ribas, Ana Ramos y Cano", &["Luz Ortega", "Pau Ribas", "Ana Ramos y Cano"]),
            ("Bright Lantern, Ltd.", &[]),
            ("Department of Applied Physics", &[]),
        ];
        for (line, expected) in cases {
            assert_eq!(parse_names(line), expected, "{line}");
        }
    }
}
