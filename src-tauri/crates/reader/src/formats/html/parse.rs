//! Splits HTML into text segments in one pass over its tokens, without building a tree.

use std::borrow::Cow;
use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};
use text::BlockKind;

use super::metadata;
use super::roles::{self, Element, Role};
use crate::builder::LINE_BREAK;
use crate::heuristics::{is_footnote_marker, is_heading_candidate};

/// The number of open elements that are searched for a start tag, so that unclosed tags cannot take
/// quadratic time.
const MAX_SEARCH_DEPTH: usize = 256;

#[derive(Default)]
pub struct ParsedHtml {
    pub text: String,
    pub segments: Vec<Segment>,
    /// Inner regions precede outer ones.
    pub regions: Vec<Region>,
    /// Every "title", "creator" and "date" value in the metadata.
    pub properties: Vec<(&'static str, String)>,
    /// The value of the first `<time>` outside the comments.
    pub first_time: Option<String>,
}

pub struct Segment {
    pub kind: BlockKind,
    pub text: Range<usize>,
    /// The number of non-whitespace bytes, and the number of those inside links.
    pub length: usize,
    pub link_length: usize,
    /// The row's id, which its cells share.
    pub row: Option<usize>,
}

/// The segments of one element.
pub struct Region {
    pub segments: Range<usize>,
    pub role: Role,
    pub is_article_candidate: bool,
}

/// The state that an element's descendants inherit.
#[derive(Clone, Copy, Default)]
struct InheritedState {
    kind: Option<BlockKind>,
    row: Option<usize>,
    is_hidden: bool,
    is_link: bool,
    is_bold: bool,
    is_superscript: bool,
    is_linked_data: bool,
}

struct OpenElement {
    name: Vec<u8>,
    element: Element,
    role: Role,
    state: InheritedState,
    first_segment: usize,
}

#[derive(Default)]
struct Parser {
    parsed: ParsedHtml,
    open_elements: Vec<OpenElement>,
    /// The start tag being parsed: its name, its current attribute, and the state from earlier attributes.
    tag: Vec<u8>,
    attribute: Vec<u8>,
    role: Role,
    state: InheritedState,
    meta: (Option<&'static str>, String),
    /// The current segment: its start offset and byte counts.
    segment_start: usize,
    length: usize,
    link_length: usize,
    bold_length: usize,
    row_count: usize,
    /// XHTML's `<script/>` has no content, but the tokenizer treats the rest of the input as script text.
    is_after_self_closing_raw_text: bool,
}

pub fn parse_html(source: &str) -> ParsedHtml {
    let mut parser = Parser::default();
    parser.feed(source.as_bytes());
    parser.close_from(0);
    parser.end_segment();
    parser.parsed
}

impl Parser {
    fn feed(&mut self, source: &[u8]) {
        let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
            self.handle_event(event);
            None::<()>
        });
        emitter.naively_switch_states(true);
        let Ok(()) = Tokenizer::new_with_emitter(source, emitter).try_for_each(|token| token);
    }

    fn handle_event(&mut self, event: CallbackEvent) {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                name.clone_into(&mut self.tag);
                (self.role, self.state, self.meta.0) =
                    (roles::get_element_role(name), InheritedState::default(), None);
            }
            CallbackEvent::AttributeName { name } => {
                name.clone_into(&mut self.attribute);
                self.role = self.role.max(roles::get_attribute_role(name, ""));
            }
            CallbackEvent::AttributeValue { value } => self.handle_attribute(value),
            CallbackEvent::CloseStartTag { self_closing } => self.start_element(self_closing),
            CallbackEvent::EndTag { name } => {
                self.is_after_self_closing_raw_text = false;
                self.end_element(name);
            }
            CallbackEvent::String { value } if std::mem::take(&mut self.is_after_self_closing_raw_text) => {
                self.feed(value)
            }
            CallbackEvent::String { value } => self.write_text(&decode_utf8(value)),
            _ => {}
        }
    }

    fn handle_attribute(&mut self, value: &[u8]) {
        match (self.tag.as_slice(), self.attribute.as_slice()) {
            (b"a", b"href") => self.state.is_link = true,
            (b"meta", b"content") => self.meta.1 = decode_utf8(value).into_owned(),
            (b"meta", b"name" | b"property" | b"itemprop") => {
                self.meta.0 = self.meta.0.or(metadata::get_meta_property(value))
            }
            (b"script", b"type") => self.state.is_linked_data = value == b"application/ld+json",
            (b"time", b"datetime")
                if self.parsed.first_time.is_none() && !self.is_inside(Role::Discussion) =>
            {
                self.parsed.first_time = Some(decode_utf8(value).into_owned())
            }
            // A section's id is derived from its heading, which can be a word such as "Cookies".
            (b"section" | [b'h', b'1'..=b'6'], b"id") => {}
            (tag, name @ (b"class" | b"id" | b"role" | b"epub:type" | b"style" | b"aria-hidden")) => {
                let value = decode_utf8(value);
                if roles::classify_element(tag) == Element::Inline {
                    self.state.is_hidden |= roles::is_inline_marker(name, &value);
                } else {
                    self.role = self.role.max(roles::get_attribute_role(name, &value));
                }
                self.state.is_bold |= name == b"style"
                    && ["weight:bold", "weight: bold", "weight:700"].iter().any(|bold| value.contains(bold));
            }
            _ => {}
        }
    }

    fn start_element(&mut self, self_closing: bool) {
        let element = roles::classify_element(&self.tag);
        match self.tag.as_slice() {
            b"br" if self.current_state().kind == Some(BlockKind::Code) => self.write_text("\n"),
            b"br" => self.write_text(LINE_BREAK.encode_utf8(&mut [0; 4])),
            b"hr" => self.end_segment(),
            b"meta" => self
                .parsed
                .properties
                .extend(self.meta.0.map(|name| (name, std::mem::take(&mut self.meta.1)))),
            _ => {}
        }
        self.is_after_self_closing_raw_text = self_closing && html5gum::naive_next_state(&self.tag).is_some();
        if element == Element::Void || self_closing {
            return;
        }
        if !matches!(element, Element::Inline | Element::Hidden) {
            self.close_implied(element);
            self.end_segment();
        }
        let (outer, own) = (self.current_state(), self.state);
        self.row_count += usize::from(element == Element::Row);
        let state = InheritedState {
            kind: match element {
                Element::Heading => {
                    Some(if self.tag == b"h1" { BlockKind::Title } else { BlockKind::Heading })
                }
                Element::Code => Some(BlockKind::Code),
                _ => outer.kind,
            },
            row: if element == Element::Row { Some(self.row_count) } else { outer.row },
            is_hidden: outer.is_hidden || own.is_hidden || element == Element::Hidden,
            is_link: own.is_link || outer.is_link && self.tag != b"a",
            is_bold: outer.is_bold || own.is_bold || matches!(self.tag.as_slice(), b"b" | b"strong"),
            is_superscript: element == Element::Inline && (outer.is_superscript || self.tag == b"sup"),
            is_linked_data: own.is_linked_data,
        };
        self.open_elements.push(OpenElement {
            name: self.tag.clone(),
            element,
            role: self.role,
            state,
            first_segment: self.parsed.segments.len(),
        });
    }

    /// Closes the elements whose end tags are optional: paragraphs, list items, cells and rows.
    fn close_implied(&mut self, opening: Element) {
        let is_closed_implicitly = |open: Element| match open {
            Element::Paragraph => true,
            Element::Heading => opening == Element::Heading,
            Element::Item => matches!(opening, Element::Item | Element::Cell | Element::Row),
            Element::Cell => matches!(opening, Element::Cell | Element::Row),
            Element::Row => opening == Element::Row,
            _ => false,
        };
        let blocks = self
            .open_elements
            .iter()
            .enumerate()
            .rev()
            .take(MAX_SEARCH_DEPTH)
            .filter(|(_, open)| open.element != Element::Inline);
        if let Some((depth, _)) = blocks.take_while(|(_, open)| is_closed_implicitly(open.element)).last() {
            self.close_from(depth);
        }
    }

    fn end_element(&mut self, name: &[u8]) {
        let is_heading = roles::classify_element(name) == Element::Heading;
        for (depth, open) in self.open_elements.iter().enumerate().rev().take(MAX_SEARCH_DEPTH) {
            if open.name == name || is_heading && open.element == Element::Heading {
                return self.close_from(depth);
            } else if open.element == Element::Table {
                break;
            }
        }
        if name == b"p" {
            self.end_segment();
        }
    }

    fn close_from(&mut self, depth: usize) {
        while self.open_elements.len() > depth {
            let OpenElement { name, element, role, first_segment, .. } =
                &self.open_elements[self.open_elements.len() - 1];
            let (role, first_segment) = (*role, *first_segment);
            let is_article_candidate = matches!(name.as_slice(), b"div" | b"article" | b"main" | b"td");
            if name == b"title" {
                let title = self.parsed.text.split_off(self.segment_start);
                (self.length, self.link_length, self.bold_length) = (0, 0, 0);
                // An SVG image can have its own `<title>`.
                let is_page_title =
                    !self.open_elements.iter().rev().take(MAX_SEARCH_DEPTH).any(|open| open.name == b"svg");
                self.parsed.properties.extend(is_page_title.then_some(("title", title)));
            } else if !matches!(element, Element::Inline | Element::Hidden) {
                self.end_segment();
                let segments = first_segment..self.parsed.segments.len();
                if !segments.is_empty() && (is_article_candidate || role != Role::Plain) {
                    self.parsed.regions.push(Region { segments, role, is_article_candidate });
                }
            }
            self.open_elements.pop();
        }
    }

    fn is_inside(&self, role: Role) -> bool {
        self.open_elements.iter().rev().take(MAX_SEARCH_DEPTH).any(|open| open.role == role)
    }

    fn current_state(&self) -> InheritedState {
        self.open_elements.last().map_or_default(|open| open.state)
    }

    fn write_text(&mut self, text: &str) {
        let state = self.current_state();
        if state.is_linked_data {
            self.parsed.properties.extend(metadata::parse_linked_data(text));
        }
        if state.is_hidden
            || state.is_link && (state.is_superscript && text.len() <= 6 || matches!(text, "#" | "¶" | "↩"))
        {
            return;
        }
        if state.is_superscript && is_footnote_marker(&self.parsed.text, text) {
            self.parsed.text.push(' ');
        }
        let length = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).count();
        self.length += length;
        self.link_length += if state.is_link { length } else { 0 };
        self.bold_length += if state.is_bold { length } else { 0 };
        self.parsed.text.push_str(text);
    }

    fn end_segment(&mut self) {
        let (InheritedState { kind, row, .. }, segment_text) =
            (self.current_state(), self.parsed.text[self.segment_start..].trim());
        if segment_text.is_empty() {
            self.parsed.text.truncate(self.segment_start);
        } else {
            let is_heading = self.bold_length == self.length && is_heading_candidate(segment_text);
            let kind = kind.unwrap_or(if is_heading { BlockKind::Heading } else { BlockKind::Paragraph });
            let text = self.segment_start..self.parsed.text.len();
            self.segment_start = text.end;
            self.parsed.segments.push(Segment {
                kind,
                text,
                length: self.length,
                link_length: self.link_length,
                row,
            });
        }
        (self.length, self.link_length, self.bold_length) = (0, 0, 0);
    }
}

/// Decodes token bytes. The source was UTF-8, so this only validates them.
fn decode_utf8(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_without_bom_handling(bytes).0
}
