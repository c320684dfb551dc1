//! OpenDocument text, presentations and spreadsheets, packaged or as flat XML. Also Word and Excel 2003 XML,
//! which differ mainly in element names.

use rustc_hash::FxHashMap;
use text::BlockKind;

use super::archive::Archive;
use super::xml::{self, Node, Tag};
use crate::builder::{LINE_BREAK, Style, TextBuilder};
use crate::source::Source;
use crate::{Error, Result};

pub fn parse_package(source: Source, builder: &mut TextBuilder) -> Result<()> {
    let mut archive = Archive::open(source)?;
    if archive.read_text("META-INF/manifest.xml").is_ok_and(|manifest| manifest.contains("encryption-data")) {
        return Err(Error::Encrypted);
    }
    if let Ok(properties) = archive.read_text("meta.xml") {
        xml::visit_leaves(&properties, |name, value| builder.set_property(name, value)).ok();
    }
    parse_flat_xml(&archive.read_text("content.xml")?, builder)?;
    // Headers and footers are in `styles.xml`; charts and formulas have their own subdirectories.
    let is_presentation = builder.page_count.is_some();
    for part in archive
        .find_parts_with_suffix("/content.xml")
        .iter()
        .map(String::as_str)
        .chain((!is_presentation).then_some("styles.xml"))
    {
        if let Ok(part) = archive.read_text(part) {
            parse_flat_xml(&part, builder).ok();
        }
    }
    Ok(())
}

pub fn parse_flat_xml(source: &str, builder: &mut TextBuilder) -> Result<()> {
    let mut parser = Parser::default();
    xml::visit_nodes(source, |node| match node {
        Node::Open(..) if parser.skip_depth > 0 => parser.skip_depth += 1,
        Node::Close(_) if parser.skip_depth > 0 => parser.skip_depth -= 1,
        Node::Text(_) if parser.skip_depth > 0 => {}
        Node::Open(name, tag) => parser.start_element(name, &tag, builder),
        Node::Close(name) => parser.end_element(name, builder),
        Node::Text(text) => parser.write_text(text),
    })
}

#[derive(Default)]
struct Paragraph {
    text: String,
    style: Style,
    /// Whether each open span is bold.
    bold_spans: Vec<bool>,
    has_non_bold_text: bool,
}

#[derive(Default)]
struct Parser {
    /// The resolved styles of this part, by their generated names.
    styles: FxHashMap<String, Style>,
    current_style_name: Option<String>,
    /// The stack of open paragraphs. Those of notes and text boxes are nested, and are deferred until the
    /// outermost one ends.
    open_paragraphs: Vec<Paragraph>,
    deferred_paragraphs: Vec<Paragraph>,
    /// The index of the first block of each open row.
    row_starts: Vec<usize>,
    /// The placeholder role of the current slide frame.
    placeholder: Option<String>,
    header_footer_start: usize,
    /// Text outside any paragraph, which may be a metadata property.
    unparented_text: String,
    skip_depth: usize,
}

impl Parser {
    fn start_element(&mut self, name: &str, tag: &Tag, builder: &mut TextBuilder) {
        self.unparented_text.clear();
        match name {
            "p" | "h" | "Data" => {
                let mut style = self.resolve_style(tag);
                if let Some(name) = self
                    .placeholder
                    .as_deref()
                    .or((name == "h" && style.name != "Title").then_some("heading"))
                {
                    style.name = name.to_owned();
                }
                self.open_paragraphs.push(Paragraph {
                    bold_spans: vec![style.is_bold],
                    style,
                    ..Paragraph::default()
                });
            }
            "span" => {
                let span = self.resolve_style(tag);
                if let Some(paragraph) = self.open_paragraphs.last_mut() {
                    paragraph.bold_spans.push(span.is_bold || paragraph.style.is_bold);
                    paragraph.style.size = paragraph.style.size.max(span.size);
                }
            }
            "s" => self.write_text(" "),
            "tab" if tag.get("pos").is_none() => self.write_text("\t"),
            "line-break" | "br" => self.write_text(LINE_BREAK.encode_utf8(&mut [0; 4])),
            "table-row" | "tr" | "Row" => self.row_starts.push(builder.block_count()),
            "table" | "Worksheet" if self.open_paragraphs.is_empty() => {
                builder.push(
                    BlockKind::Boilerplate,
                    &tag.get("name")
                        .or(tag.get("Name"))
                        .filter(|name| !name.ends_with(char::is_numeric))
                        .unwrap_or_default(),
                );
            }
            "page" => {
                builder.page = Some(builder.page.map_or(1, |page| page + 1));
                builder.page_count = builder.page;
            }
            "frame" => {
                self.placeholder = match tag.get("class").as_deref() {
                    Some("title") if builder.page == Some(1) => Some("title".into()),
                    Some("title" | "subtitle") => Some("heading".into()),
                    Some("header" | "footer" | "date-time" | "page-number") => Some("footer".into()),
                    _ => None,
                }
            }
            "style" => {
                self.current_style_name = tag.get("name").map(String::from);
                let parent = tag
                    .get("parent-style-name")
                    .filter(|_| self.current_style_name.as_ref().is_some_and(|name| name.len() <= 5));
                let name = parent.map(String::from).or(self.current_style_name.clone()).unwrap_or_default();
                self.styles.extend(
                    self.current_style_name
                        .clone()
                        .map(|current_style_name| (current_style_name, Style { name, ..Style::default() })),
                );
            }
            "text-properties" => {
                if let Some(style) =
                    self.current_style_name.take().and_then(|name| self.styles.get_mut(&name))
                {
                    style.is_bold = tag.get("font-weight").is_some_and(|weight| weight == "bold");
                    style.size = tag
                        .get("font-size")
                        .and_then(|size| size.strip_suffix("pt")?.parse().ok())
                        .unwrap_or(0.0);
                }
            }
            "pStyle" => {
                if let Some(paragraph) = self.open_paragraphs.last_mut() {
                    paragraph.style.name = tag.get("val").unwrap_or_default().into();
                }
            }
            "master-styles" | "hdr" | "ftr" => self.header_footer_start = builder.block_count(),
            "tracked-changes" | "del" | "instrText" | "note-citation" | "ruby-text" | "binary-data"
            | "binData" | "binaryData" | "page-number" | "page-count" | "sheet-name" | "scripts"
            | "settings" | "Fallback" | "creator-initials" => self.skip_depth = 1,
            // A comment's author and an image's description are not part of the sentence.
            "creator" | "date" | "title" | "desc"
                if !self.open_paragraphs.is_empty() && tag.get("date-value").is_none() =>
            {
                self.skip_depth = 1
            }
            _ => {}
        }
    }

    fn end_element(&mut self, name: &str, builder: &mut TextBuilder) {
        match name {
            "p" | "h" | "Data" => {
                let Some(paragraph) = self.open_paragraphs.pop() else { return };
                if !self.open_paragraphs.is_empty() {
                    return self.deferred_paragraphs.push(paragraph);
                }
                for Paragraph { text, mut style, has_non_bold_text, .. } in
                    [paragraph].into_iter().chain(self.deferred_paragraphs.drain(..))
                {
                    style.is_bold = !has_non_bold_text;
                    builder.push_styled(&style, &text);
                }
            }
            "span" => drop(self.open_paragraphs.last_mut().and_then(|paragraph| paragraph.bold_spans.pop())),
            "table-row" | "tr" | "Row" => {
                if let Some(first_index) = self.row_starts.pop() {
                    builder.merge_row(first_index);
                }
            }
            "frame" => self.placeholder = None,
            "master-styles" | "hdr" | "ftr" => builder.mark_boilerplate(self.header_footer_start),
            _ if builder.block_count() == 0 && !self.unparented_text.is_empty() => {
                builder.set_property(name, &std::mem::take(&mut self.unparented_text))
            }
            _ => {}
        }
    }

    fn write_text(&mut self, text: &str) {
        let Some(paragraph) = self.open_paragraphs.last_mut() else {
            return self.unparented_text.push_str(text);
        };
        paragraph.has_non_bold_text |= paragraph.bold_spans.last() != Some(&true) && !text.trim().is_empty();
        paragraph.text.push_str(text);
    }

    fn resolve_style(&self, tag: &Tag) -> Style {
        let name = tag.get("style-name").unwrap_or_default();
        self.styles.get(&*name).cloned().unwrap_or_else(|| Style { name: name.into(), ..Style::default() })
    }
}
