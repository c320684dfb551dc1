//! Markdown, converted to HTML first because it can contain HTML.

use std::borrow::Cow;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, TextMergeStream};

use super::{front_matter, html};
use crate::builder::TextBuilder;

pub fn parse_markdown(source: &str, builder: &mut TextBuilder) {
    let source = front_matter::parse_front_matter(source, builder);
    // On many keyboard layouts, the modifier key for `#` turns the following space into a no-break space.
    let source = if source.contains('\r') || source.contains('\u{a0}') {
        Cow::Owned(source.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " "))
    } else {
        source.into()
    };
    let source = strip_template_tags(&source);
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_HEADING_ATTRIBUTES
        | Options::ENABLE_GFM
        | Options::ENABLE_WIKILINKS;
    let mut outline = Outline::default();
    let events =
        TextMergeStream::new(Parser::new_ext(&source, options)).inspect(|event| outline.record_event(event));
    let events = events.filter_map(|event| match event {
        Event::FootnoteReference(_) => None,
        // Otherwise a literal <title> or <script> in a sentence would hide all the following text.
        Event::InlineHtml(tag) if html::hides_text(&tag) => Some(Event::Text(tag)),
        event => Some(event),
    });
    let mut html_source = String::with_capacity(source.len() * 5 / 4);
    pulldown_cmark::html::push_html(&mut html_source, events);
    html::parse_fragment(&html_source, builder);
    builder.details.has_main_heading |= outline.has_main_heading;
    builder.details.tags.append(&mut outline.tags);
}

/// What the Markdown events show and the converted HTML does not.
#[derive(Default)]
struct Outline {
    has_main_heading: bool,
    heading_count: usize,
    /// Whether text precedes the first heading.
    has_preamble: bool,
    /// The number of open code blocks, links and images, whose text has no tags.
    literal_depth: usize,
    tags: Vec<String>,
}

impl Outline {
    fn record_event(&mut self, event: &Event) {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                let is_top_level = *level == HeadingLevel::H1;
                if self.heading_count == 0 {
                    self.has_main_heading = is_top_level;
                } else if is_top_level && self.has_preamble {
                    self.has_main_heading = false;
                }
                self.heading_count += 1;
            }
            Event::Html(html) if self.heading_count == 0 && html.contains("<h1") => {
                (self.has_main_heading, self.heading_count) = (true, 1);
            }
            Event::Start(Tag::CodeBlock(_) | Tag::Link { .. } | Tag::Image { .. }) => self.literal_depth += 1,
            Event::End(TagEnd::CodeBlock | TagEnd::Link | TagEnd::Image) => self.literal_depth -= 1,
            Event::Text(text) if self.literal_depth == 0 => {
                self.has_preamble |= self.heading_count == 0 && !text.trim().is_empty();
                self.tags.extend(find_hash_tags(text).map(String::from));
            }
            _ => {}
        }
    }
}

/// Finds Obsidian's `#tags`. Issue numbers and hexadecimal colours are not tags.
fn find_hash_tags(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('#').filter_map(|(offset, _)| {
        let rest = &text[offset + 1..];
        let tag = rest
            .split(|c: char| !c.is_alphanumeric() && !"_-/".contains(c))
            .next()?
            .trim_end_matches(['-', '/']);
        let is_color = matches!(tag.len(), 3 | 6 | 8)
            && tag.bytes().all(|byte| byte.is_ascii_hexdigit())
            && (tag.contains(char::is_numeric) || tag.bytes().all(|byte| tag.as_bytes()[0] == byte));
        let starts_word = offset == 0 || text[..offset].ends_with(char::is_whitespace);
        (starts_word && tag.contains(char::is_alphabetic) && !is_color).then_some(tag)
    })
}

/// Removes `{% ... %}`, `{{< ... >}}` and similar tags, which static site generators expand.
fn strip_template_tags(source: &str) -> Cow<'_, str> {
    let (mut output, mut copied_end) = (String::new(), 0);
    for (start, _) in source.match_indices('{') {
        let rest = &source[start..source.floor_char_boundary(start + 200)];
        let delimiters = [("{%", "%}"), ("{{<", ">}}"), ("{{%", "%}}"), ("{:", "}")];
        let length = delimiters
            .iter()
            .find_map(|(open, close)| Some(rest.strip_prefix(open)?.find(close)? + open.len() + close.len()));
        if let Some(length) = length.filter(|_| start >= copied_end) {
            output.push_str(&source[copied_end..start]);
            copied_end = start + length;
        }
    }
    if copied_end == 0 { source.into() } else { (output + &source[copied_end..]).into() }
}
