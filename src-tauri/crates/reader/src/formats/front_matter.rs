//! The YAML or TOML front matter of a Markdown file.

use text::BlockKind;

use super::html;
use super::plain::split_lines;
use crate::builder::TextBuilder;

/// Parses the front matter, if any, and returns the rest of `source`.
pub fn parse_front_matter<'a>(source: &'a str, builder: &mut TextBuilder) -> &'a str {
    let Some((fields, rest)) = split_front_matter(source) else { return source };
    // Static site generators insert the values unescaped, so they can contain entities.
    let fields = &html::resolve_entities(fields);
    let mut name = String::new();
    for line in split_lines(fields) {
        let value = if let Some((field_name, value)) = parse_field(line) {
            name = field_name.to_lowercase();
            value
        } else if let Some(item) = parse_list_item(line) {
            item
        } else {
            continue;
        };
        match name.as_str() {
            "title" => builder.set_title(value),
            "author" | "authors" => builder.set_author(&value.trim_prefix("name: ").replace('"', "")),
            "date" | "created" => builder.set_date(value),
            "doi" | "isbn" => builder.set_property("identifier", value),
            "tag" | "tags" => builder.details.tags.extend(split_tags(value, line)),
            _ => {}
        }
    }
    builder.details.has_main_heading = builder.text.title.is_some();
    builder.is_title_trusted = true;
    // The values are searchable, but not part of the body.
    let values = split_lines(fields).map(|line| parse_field(line).map_or(line, |(_, value)| value));
    for value in values.filter(|value| value.contains(char::is_alphabetic)) {
        builder.push(BlockKind::Boilerplate, value);
    }
    rest
}

fn split_front_matter(source: &str) -> Option<(&str, &str)> {
    let source = source.trim_start();
    let fence = ["---", "+++"].into_iter().find(|fence| source.starts_with(fence))?;
    let after_fence = source[fence.len()..].trim_start_matches([' ', '\t']).strip_prefix(['\r', '\n'])?;
    let mut end = 0;
    for line in after_fence.split_inclusive(['\r', '\n']) {
        if line.trim_end() == fence || line.trim_end() == "..." {
            // Two horizontal rules around a paragraph are not front matter.
            let first = split_lines(&after_fence[..end])
                .find(|line| !line.trim().is_empty() && !line.starts_with('#'));
            return first
                .and_then(parse_field)
                .map(|_| (&after_fence[..end], &after_fence[end + line.len()..]));
        }
        end += line.len();
    }
    None
}

fn parse_field(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once([':', '='])?;
    let is_name = line.starts_with(char::is_alphabetic) && name.trim_end().split(' ').count() <= 2;
    is_name.then(|| (name.trim_end(), value.trim_matches([' ', '\t', '"', '\'', '[', ']'])))
}

/// Parses an item of a YAML block sequence, or of an array with one quoted item per line.
fn parse_list_item(line: &str) -> Option<&str> {
    let line = line.trim();
    let item = line.strip_prefix("- ").or(line.starts_with(['"', '\'']).then_some(line))?;
    Some(item.trim_matches([' ', '"', '\'', ',', '[', ']']))
}

/// Splits the `value` of `line` at commas. Jekyll and Obsidian also split a plain scalar at spaces.
fn split_tags(value: &str, line: &str) -> impl Iterator<Item = String> {
    let is_scalar = parse_field(line).is_some() && !line.contains(['[', ',', '"', '\'']);
    let tags = value.split(move |c| c == ',' || is_scalar && c == ' ');
    tags.map(|tag| tag.trim_matches([' ', '"', '\'', '#', '[', ']']).to_owned())
        .filter(|tag| tag.contains(char::is_alphanumeric) && tag != "null")
}
