//! Converts positioned lines to blocks. A page has only lines with their coordinates and fonts; columns,
//! paragraphs, headings and running headers are inferred.

mod classification;
mod columns;
mod excerpt;
mod margins;
mod paragraphs;

use rustc_hash::FxHashMap;
use text::BlockKind;

use crate::Layout;
use crate::builder::TextBuilder;
use crate::dehyphenation::Dehyphenator;
use crate::heuristics::{ends_sentence, starts_list_item, starts_lowercase};

/// A line of text. Coordinates can have any unit that is consistent within a page.
#[derive(Default)]
pub struct Line {
    pub text: String,
    pub left: f32,
    pub right: f32,
    /// In a line from OCR, the left and right edge of the gap that each tab in `text` stands for.
    pub gaps: Vec<(f32, f32)>,
    /// Increases down the page.
    pub baseline: f32,
    pub size: f32,
    pub is_bold: bool,
    pub is_monospaced: bool,
    pub is_right_to_left: bool,
    /// Whether the line has the same baseline as the previous one, after a wide gap.
    pub continues_row: bool,
    /// Whether the line is a running header, a page number or a stamp.
    pub is_boilerplate: bool,
}

#[derive(Default)]
pub struct Page {
    /// In content stream order, which is nearly always the reading order.
    pub lines: Vec<Line>,
    /// Comments and form fields.
    pub notes: Vec<String>,
}

/// The font of most of a document's text.
struct BodyFont {
    size: f32,
    is_bold: bool,
    is_monospaced: bool,
}

struct Block {
    kind: BlockKind,
    text: String,
    page: u32,
    size: f32,
    /// Whether the last line is full and does not end a sentence.
    is_interrupted: bool,
}

pub fn append_pages(mut pages: Vec<Page>, builder: &mut TextBuilder) {
    builder.page_count = Some(pages.len() as u32);
    builder.details.layout = Layout::Positioned(excerpt::copy_outer_pages(&pages));
    for page in &mut pages {
        columns::linearize_rows(&mut page.lines);
    }
    let body_font = BodyFont::from_pages(&pages);
    margins::mark_running_headers(&mut pages, &body_font);
    let dehyphenator = Dehyphenator::from_lines(
        pages
            .iter()
            .flat_map(|page| &page.lines)
            .filter(|line| !line.is_boilerplate)
            .map(|line| line.text.as_str()),
    );

    let mut blocks: Vec<Block> = Vec::new();
    for (page, Page { lines, notes }) in (1..).zip(pages) {
        let (boilerplate_lines, lines): (Vec<_>, Vec<_>) =
            lines.into_iter().partition(|line| line.is_boilerplate);
        let mut page_blocks: Vec<_> = paragraphs::split_paragraphs(&lines)
            .into_iter()
            .map(|lines| (lines, build_block(lines, page, &body_font, &dehyphenator)))
            .collect();
        reorder_headings(&mut page_blocks);
        for (_, block) in page_blocks {
            append_block(&mut blocks, block, &dehyphenator);
        }
        let extra_blocks = notes
            .into_iter()
            .map(|note| (BlockKind::Paragraph, note))
            .chain(boilerplate_lines.into_iter().map(|line| (BlockKind::Boilerplate, line.text)));
        blocks.extend(extra_blocks.map(|(kind, text)| Block {
            kind,
            text,
            page,
            size: 0.0,
            is_interrupted: false,
        }));
    }
    classification::mark_title(&mut blocks, &body_font);
    for block in blocks {
        builder.page = Some(block.page);
        builder.push(block.kind, &block.text);
    }
}

fn build_block(lines: &[Line], page: u32, body_font: &BodyFont, dehyphenator: &Dehyphenator) -> Block {
    let mut text = String::new();
    for line in lines {
        dehyphenator.join_line(&mut text, &line.text);
    }
    let is_full = |[previous_line, last]: &[Line; 2]| {
        last.right > previous_line.right - last.size * 5.0 && last.text.len() > 35
    };
    let is_interrupted = lines.last_chunk().is_some_and(is_full) && !ends_sentence(&text);
    Block {
        kind: classification::classify_paragraph(lines, &text, body_font),
        text,
        page,
        size: lines[0].size,
        is_interrupted,
    }
}

/// Moves each heading before the paragraph below it. Browsers and layout programs can emit headings last.
fn reorder_headings(blocks: &mut [(&[Line], Block)]) {
    for index in 0..blocks.len() {
        let ([.., heading], Block { kind: BlockKind::Heading, .. }) = blocks[index] else { continue };
        let distance_below = |lines: &[Line]| {
            Some((lines[0].baseline - heading.baseline) / heading.size).filter(|distance_below| {
                (0.5..4.5).contains(distance_below)
                    && lines[0].left < heading.right
                    && heading.left < lines[0].right
            })
        };
        let below = blocks
            .iter()
            .enumerate()
            .skip(index.saturating_sub(200))
            .take(400)
            .filter_map(|(other, (lines, _))| Some((other, distance_below(lines)?)));
        if let Some((below, _)) = below.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|(below, _)| *below < index)
        {
            blocks[below..=index].rotate_right(1);
        }
    }
}

/// Appends `block`, and rejoins a sentence that a column break, a figure or a page break split. The rest of
/// the paragraph keeps its own page number.
fn append_block(blocks: &mut Vec<Block>, mut block: Block, dehyphenator: &Dehyphenator) {
    if let Some(previous) = find_continued_paragraph(blocks, &block) {
        let mut sentence_ends = block.text.match_indices(['.', '?', '!']).map(|(offset, _)| offset + 1);
        let sentence_end = sentence_ends.find(|&end| {
            block.text[end..]
                .strip_prefix([' ', '\n'])
                .is_some_and(|next| next.starts_with(char::is_uppercase))
        });
        let rest = block
            .text
            .split_off(sentence_end.filter(|_| previous.page < block.page).unwrap_or(block.text.len()));
        previous.is_interrupted = rest.is_empty() && block.is_interrupted;
        dehyphenator.join_line(&mut previous.text, &std::mem::replace(&mut block.text, rest));
    }
    blocks.extend((!block.text.is_empty()).then_some(block));
}

/// Returns the paragraph whose last sentence `block` continues.
fn find_continued_paragraph<'a>(blocks: &'a mut [Block], block: &Block) -> Option<&'a mut Block> {
    /// Captions, footnotes and figure labels can come between the two parts.
    const MAX_LOOKBACK_BLOCKS: usize = 60;
    if block.kind != BlockKind::Paragraph || !starts_lowercase(&block.text) || starts_list_item(&block.text) {
        return None;
    }
    let recent_blocks = blocks.iter_mut().rev().take(MAX_LOOKBACK_BLOCKS).take_while(|previous| {
        previous.page + 1 >= block.page && (previous.kind != BlockKind::Heading || previous.size < block.size)
    });
    let candidates = recent_blocks.filter(|previous| {
        previous.kind == BlockKind::Paragraph
            && is_same_size(previous.size, block.size)
            && !classification::is_caption(&previous.text)
    });
    let is_unterminated = |text: &str| text.len() > 30 && !ends_sentence(text) && !text.ends_with([':', ';']);
    let mut nearest = None;
    for previous in candidates {
        if previous.is_interrupted {
            return Some(previous);
        }
        let is_body = previous.text.len() > 200;
        nearest.get_or_insert(previous);
        if is_body {
            break;
        }
    }
    let is_salutation = |text: &str| text.len() < 100 && text.ends_with(',');
    nearest.filter(|previous| is_unterminated(&previous.text) && !is_salutation(&previous.text))
}

impl BodyFont {
    fn from_pages(pages: &[Page]) -> Self {
        let mut weights: FxHashMap<(u32, bool, bool), usize> = FxHashMap::default();
        for line in pages.iter().flat_map(|page| &page.lines) {
            // Count only lowercase and non-ASCII bytes, so that tables and reference lists do not outweigh
            // the prose.
            let weight =
                line.text.bytes().filter(|byte| !byte.is_ascii() || byte.is_ascii_lowercase()).count();
            *weights
                .entry(((line.size * 2.0).round() as u32, line.is_bold, line.is_monospaced))
                .or_default() += weight + 1;
        }
        let max_weight = weights.values().copied().max().unwrap_or(0);
        let common = weights.into_iter().filter(|(_, weight)| weight * 2 > max_weight);
        let (half_points, is_bold, is_monospaced) = common.map(|(font, _)| font).max().unwrap_or_default();
        Self { size: half_points as f32 / 2.0, is_bold, is_monospaced }
    }
}

fn is_same_size(a: f32, b: f32) -> bool {
    (a - b).abs() <= a.max(b) * 0.07
}

pub fn compute_quantile(values: impl Iterator<Item = f32>, fraction: f32) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    let rank = (values.len() as f32 * fraction) as usize;
    (rank < values.len()).then(|| *values.select_nth_unstable_by(rank, f32::total_cmp).1)
}
