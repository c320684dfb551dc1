//! Cleans the authors and tags that a file declares.

use reader::{Format, ParsedDocument};

use crate::tokens::Tokens;
use crate::values::person::{is_person_name, parse_names};
use crate::vocabulary::Term;

const MAX_TAG_COUNT: usize = 100;
const MAX_TAG_BYTES: usize = 100;

/// Returns the authors in the byline that the reader found, or else in the file's properties.
pub fn collect_authors(document: &ParsedDocument) -> Vec<String> {
    let declared_authors = &document.details.authors;
    let Some(author) = &document.text.author else { return Vec::new() };
    // An office document also declares who saved it last.
    let lists_all = matches!(document.format, Format::Epub | Format::Html | Format::Markdown)
        && declared_authors.first() == Some(author);
    let values = if lists_all { declared_authors.as_slice() } else { std::slice::from_ref(author) };
    let is_typed_by_program = document.format == Format::Pdf || document.format.is_image();
    let mut authors: Vec<String> = values.iter().flat_map(|value| split_authors(value)).collect();
    // A PDF's author is often an account or a computer, such as `jsmith` or `PC-04`.
    authors.retain(|author| {
        !is_typed_by_program
            || is_person_name(author)
            || !author.is_ascii()
            || author.contains(' ')
                && Tokens::new(author).has([Term::Organization, Term::Affiliation, Term::LegalForm])
    });
    authors.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
    authors
}

/// Splits a list of names. `Surname, Given name` is one name.
fn split_authors(value: &str) -> Vec<String> {
    if !value.contains([',', ';', '&']) && !value.contains(" and ") {
        return vec![value.to_owned()];
    }
    let names = parse_names(value);
    let covers_value = names.iter().map(String::len).sum::<usize>() * 10 >= value.len() * 7;
    if names.len() > 1 && covers_value {
        return names;
    }
    value.split(';').map(str::trim).filter(|name| !name.is_empty()).map(String::from).collect()
}

/// Returns the tags in their order, without those that differ only in case.
pub fn collect_tags(document: &ParsedDocument) -> Vec<String> {
    let mut tags: Vec<String> = Vec::new();
    for tag in document.details.tags.iter().filter(|tag| tag.len() <= MAX_TAG_BYTES) {
        let lowercase_tag = tag.to_lowercase();
        if !tags.iter().any(|known_tag| known_tag.to_lowercase() == lowercase_tag) {
            tags.push(tag.clone());
        }
        if tags.len() == MAX_TAG_COUNT {
            break;
        }
    }
    tags
}
