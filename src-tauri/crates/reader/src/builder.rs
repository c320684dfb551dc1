//! The builder to which parsers append a document's blocks.

use text::{BLOCK_SEPARATOR, BlockKind, Text};

use crate::heuristics::{is_heading_candidate, starts_lowercase};
use crate::limits::MAX_TEXT_BYTES;
use crate::normalize::normalize_block;
use crate::{Details, Error, ExceededLimit, Result, dates, structure};

/// A forced line break within a paragraph.
pub const LINE_BREAK: char = '\u{2028}';
/// A table with a longer cell is used for page layout, and not for data.
const MAX_CELL_BYTES: usize = 400;
/// The number of leading blocks in which a large font marks the title.
const TITLE_SEARCH_BLOCKS: usize = 8;
const MAX_AUTHOR_COUNT: usize = 100;

/// The style of a word processor's paragraph.
#[derive(Clone, Default)]
pub struct Style {
    pub name: String,
    pub is_bold: bool,
    /// The font size in points, or zero if unspecified.
    pub size: f32,
}

#[derive(Default)]
pub struct TextBuilder {
    /// Until [`Self::finish`], its title is the one from the file's metadata.
    pub text: Text,
    /// The page on which the next block starts.
    pub page: Option<u32>,
    pub page_count: Option<u32>,
    pub needs_ocr: bool,
    pub details: Details,
    /// Whether the metadata title is reliable, as in a book or a message, and overrides the visible title.
    pub is_title_trusted: bool,
    /// The font size and index of the leading paragraph with the largest font.
    largest_heading: Option<(f32, usize)>,
    normalized: String,
}

impl TextBuilder {
    /// Normalizes `raw` and appends it. A forced line break ends a paragraph, as in an address, unless the
    /// sentence continues after it.
    pub fn push(&mut self, kind: BlockKind, raw: &str) {
        let mut start = 0;
        if kind == BlockKind::Paragraph && !raw.is_ascii() {
            for (offset, line_break) in raw.match_indices(LINE_BREAK) {
                if !starts_lowercase(
                    raw[offset + line_break.len()..].trim_start_matches([' ', '\n', '\r', '\t']),
                ) {
                    self.push_unsplit(kind, &raw[start..offset]);
                    start = offset;
                }
            }
        }
        self.push_unsplit(kind, &raw[start..]);
    }

    fn push_unsplit(&mut self, kind: BlockKind, raw: &str) {
        normalize_block(raw, kind, &mut self.normalized);
        self.text.push(kind, self.page, &self.normalized);
    }

    /// Appends a word processor's paragraph. Many authors mark a heading with bold alone.
    pub fn push_styled(&mut self, style: &Style, raw: &str) {
        let raw = raw.trim();
        if raw.is_empty() {
            return;
        }
        // A letterhead puts the sender's name and the document's heading on one line.
        let is_letterhead = (style.is_bold || style.size >= 15.0) && self.block_count() < TITLE_SEARCH_BLOCKS;
        if let Some((left, right)) = raw.split_once('\t').filter(|(left, _)| is_letterhead && left.len() > 12)
            && !right.trim().contains('\t')
        {
            self.push_styled(style, left);
            return self.push_styled(style, right);
        }
        let is_large = match self.page {
            Some(_) => {
                style.size >= 24.0
                    && self
                        .text
                        .blocks
                        .iter()
                        .rev()
                        .take_while(|block| block.page == self.page)
                        .all(|block| !block.kind.is_body())
            }
            None => style.size >= 15.0 && self.block_count() < TITLE_SEARCH_BLOCKS,
        };
        let is_prominent = (style.is_bold || is_large) && is_heading_candidate(raw);
        if is_prominent
            && is_large
            && self.page <= Some(1)
            && self.largest_heading.is_none_or(|(size, _)| style.size > size)
        {
            self.largest_heading = Some((style.size, self.block_count()));
        }
        let (style, style_size) = (style.name.to_lowercase().replace("_20_", " "), style.size);
        let has_style_prefix = |prefixes: &[&str]| prefixes.iter().any(|prefix| style.starts_with(prefix));
        let kind = match style.as_str() {
            "title" | "titel" | "titre" | "ctrtitle" => BlockKind::Title,
            "header" | "footer" | "ftr" | "hdr" | "sldnum" | "dt" | "author" => BlockKind::Boilerplate,
            _ if has_style_prefix(&["toc", "contents", "index", "bibliography", "table of"]) => {
                BlockKind::Boilerplate
            }
            _ if has_style_prefix(&["code", "source", "preformatted", "htmlpre", "html pre"]) => {
                BlockKind::Code
            }
            _ if has_style_prefix(&["heading", "subtitle"]) || is_prominent => BlockKind::Heading,
            _ => BlockKind::Paragraph,
        };
        // A heading style's font size is unknown here, and may be the largest.
        if kind == BlockKind::Heading && style_size == 0.0 && self.block_count() == 0 {
            self.largest_heading = Some((f32::MAX, usize::MAX));
        }
        // A tab starts a column, unless only a list number or bullet precedes it.
        let has_columns = kind == BlockKind::Paragraph
            && raw.rfind('\t').is_some_and(|offset| offset > 6 || raw[..offset].ends_with(':'));
        self.push(if has_columns { BlockKind::Row } else { kind }, raw);
    }

    /// Appends a spreadsheet row. `row` has a tab after each cell.
    pub fn push_row(&mut self, row: &str) {
        let cells = || row.split('\t').filter(|cell| !cell.trim().is_empty());
        if cells().nth(1).is_some()
            && (row.len() <= MAX_CELL_BYTES || cells().all(|cell| cell.len() <= MAX_CELL_BYTES))
        {
            return self.push(BlockKind::Row, row);
        }
        for cell in cells() {
            let is_caption = self.block_count() <= 1
                && self.text.body().next().is_none()
                && cell.trim().contains(' ')
                && is_heading_candidate(cell.trim());
            self.push(if is_caption { BlockKind::Heading } else { BlockKind::Paragraph }, cell);
        }
    }

    /// Fails if the text exceeds [`MAX_TEXT_BYTES`], which shared strings and attachments allow even in a
    /// small file.
    pub fn check_text_size(&self) -> Result<()> {
        if self.text.content.len() as u64 > MAX_TEXT_BYTES {
            Err(Error::TooLarge(ExceededLimit::TextSize))
        } else {
            Ok(())
        }
    }

    /// Returns the number of blocks, which is also the index of the next one.
    pub fn block_count(&self) -> usize {
        self.text.blocks.len()
    }

    /// Merges the blocks from `first_index` on, the cells of one table row, into a single row block.
    pub fn merge_row(&mut self, first_index: usize) {
        let Some(cells @ [first_cell, _, ..]) = self.text.blocks.get(first_index..) else { return };
        let is_text = |kind| matches!(kind, BlockKind::Paragraph | BlockKind::Heading);
        if cells.iter().all(|cell| is_text(cell.kind) && cell.range.len() <= MAX_CELL_BYTES) {
            let start = first_cell.range.start;
            let row = self.text.content.split_off(start).replace(BLOCK_SEPARATOR, "\t");
            self.text.content.push_str(&row);
            self.text.blocks.truncate(first_index + 1);
            self.text.blocks[first_index].range.end = self.text.content.len();
            self.text.blocks[first_index].kind = BlockKind::Row;
        }
    }

    /// Marks the blocks from `first_index` on as boilerplate.
    pub fn mark_boilerplate(&mut self, first_index: usize) {
        for block in self.text.blocks.iter_mut().skip(first_index) {
            block.kind = BlockKind::Boilerplate;
        }
    }

    /// Appends the finished text of a part, such as an attachment. Its title becomes a heading.
    pub fn append(&mut self, part: &Text) {
        for block in &part.blocks {
            let kind = if block.kind == BlockKind::Title { BlockKind::Heading } else { block.kind };
            self.text.push(kind, self.page, &part.content[block.range.clone()]);
        }
    }

    /// Sets a metadata property by its Dublin Core, OpenDocument or Office name.
    pub fn set_property(&mut self, name: &str, value: &str) {
        match name {
            "title" | "Title" => self.set_title(value),
            "creator" | "initial-creator" | "Author" => self.set_author(value),
            "date" | "creation-date" | "Created" => self.set_date(value),
            "identifier" => self.details.identifiers.extend(normalize_property(value)),
            _ => {}
        }
    }

    pub fn set_properties(&mut self, title: Option<&str>, author: Option<&str>, date: Option<&str>) {
        self.set_title(title.unwrap_or_default());
        self.set_author(author.unwrap_or_default());
        self.set_date(date.unwrap_or_default());
    }

    /// Sets the title unless a valid one is set. The author and date follow the same rule.
    pub fn set_title(&mut self, title: &str) {
        self.text.title = self
            .text
            .title
            .take()
            .or_else(|| normalize_property(title).filter(|title| structure::is_valid_title(title)));
    }

    pub fn set_author(&mut self, author: &str) {
        const PLACEHOLDERS: [&str; 14] = [
            "unknown",
            "user",
            "admin",
            "administrator",
            "owner",
            "author",
            "anonymous",
            "microsoft office user",
            "windows user",
            "apache poi",
            "openpyxl",
            "python-docx",
            "(anonymous)",
            "unknown creator",
        ];
        let is_name =
            |name: &String| !PLACEHOLDERS.contains(&name.to_lowercase().as_str()) && !name.contains("://");
        let Some(author) = normalize_property(author.trim_start_matches("By ")).filter(is_name) else {
            return;
        };
        self.text.author.get_or_insert_with(|| author.clone());
        if self.details.authors.len() < MAX_AUTHOR_COUNT && !self.details.authors.contains(&author) {
            self.details.authors.push(author);
        }
    }

    pub fn set_date(&mut self, date: &str) {
        self.text.date = self.text.date.take().or_else(|| dates::parse_date(date));
        self.details.date =
            self.text.date.clone().or(self.details.date.take()).or_else(|| dates::parse_year(date));
    }

    pub fn finish(mut self) -> Text {
        let largest_heading = self.largest_heading.and_then(|(_, index)| self.text.blocks.get_mut(index));
        if let Some(block) = largest_heading.filter(|block| block.kind == BlockKind::Heading) {
            block.kind = BlockKind::Title;
        }
        structure::detect_structure(&mut self.text, self.is_title_trusted);
        self.text
    }
}

fn normalize_property(raw: &str) -> Option<String> {
    let mut value = String::new();
    normalize_block(raw, BlockKind::Title, &mut value);
    (value.len() <= 500 && value.contains(char::is_alphanumeric)).then_some(value)
}
