//! Extracts the title, author, date and identifiers from `<meta>` tags and JSON-LD.

use serde_json::Value;

/// Returns the property that a `<meta>` tag with this `name` contains.
pub fn get_meta_property(name: &[u8]) -> Option<&'static str> {
    match name.to_ascii_lowercase().as_slice() {
        b"og:title" | b"citation_title" | b"dc.title" => Some("title"),
        b"author" | b"article:author" | b"byl" | b"citation_author" | b"dc.creator" => Some("creator"),
        b"article:published_time"
        | b"date"
        | b"datepublished"
        | b"publishdate"
        | b"dc.date"
        | b"citation_date"
        | b"citation_publication_date" => Some("date"),
        b"citation_doi" | b"citation_isbn" | b"dc.identifier" | b"prism.doi" => Some("identifier"),
        _ => None,
    }
}

/// Returns the author and date from a schema.org JSON-LD description.
pub fn parse_linked_data(json: &str) -> Vec<(&'static str, String)> {
    let description: Value = serde_json::from_str(json).unwrap_or_default();
    let entities = as_slice(description.get("@graph").unwrap_or(&description));
    let mut properties = Vec::new();
    for entity in entities {
        let author = as_slice(&entity["author"])
            .first()
            .and_then(|author| author.get("name").unwrap_or(author).as_str());
        properties.extend(author.map(|name| ("creator", name.to_owned())));
        properties.extend(entity["datePublished"].as_str().map(|date| ("date", date.to_owned())));
    }
    properties
}

/// JSON-LD allows a single value instead of an array.
fn as_slice(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}
