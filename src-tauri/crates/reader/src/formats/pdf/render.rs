//! Renders PDF pages as images, for the preview and for OCR.

use std::cmp::Reverse;

use pdfium_render::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::glyphs::LINE_END_HYPHEN;
use crate::heuristics::is_cjk;
use crate::render::{MAX_SIDE_PIXELS, SerializedPage, encode_png};
use crate::source::Source;
use crate::{Defect, Error, Result};

const OCR_DOTS_PER_POINT: f32 = 250.0 / 72.0;

pub fn render_page(
    source: Source,
    index: u32,
    width: u32,
    highlighted_words: &[String],
) -> Result<SerializedPage> {
    let document = super::open_document(source)?;
    let page_count = document.pages().len() as u32;
    let page = document
        .pages()
        .get(index.min(page_count.saturating_sub(1)) as PdfPageIndex)
        .map_err(map_render_error)?;
    let config = PdfRenderConfig::new()
        .set_target_width(width as Pixels)
        .set_maximum_height(MAX_SIDE_PIXELS as Pixels);
    let (rgba, size) = render_rgba(&page, &config)?;
    let rgb: Vec<u8> =
        rgba.as_chunks().0.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();

    let to_page_fractions = |bounds: PdfRect| {
        let convert_corner = |x, y| {
            page.points_to_pixels(x, y, &config)
                .ok()
                .map(|(x, y)| (x as f32 / size.0 as f32, y as f32 / size.1 as f32))
        };
        let (a, b) =
            (convert_corner(bounds.left(), bounds.top())?, convert_corner(bounds.right(), bounds.bottom())?);
        Some([a.0.min(b.0), a.1.min(b.1), (a.0 - b.0).abs(), (a.1 - b.1).abs()])
    };
    let boxes = page.text().map(|text| find_word_boxes(&text.chars(), highlighted_words)).unwrap_or_default();
    Ok(SerializedPage {
        image: encode_png(&rgb, size)?,
        size,
        page_count,
        highlights: boxes.into_iter().filter_map(to_page_fractions).collect(),
    })
}

/// Renders the page at `index` as a greyscale PGM image.
pub fn render_for_ocr(document: &PdfDocument, index: PdfPageIndex) -> Result<Vec<u8>> {
    let page = document.pages().get(index).map_err(map_render_error)?;
    // Clamp the resolution: some programs size a scanned page at one point per pixel, and receipts are small
    // with fine print.
    let (width, height) = (page.width().value, page.height().value);
    let side = (width * height).sqrt();
    let scale = ((side * OCR_DOTS_PER_POINT).clamp(1600.0, 3600.0) / side).min(20_000.0 / width.max(height));
    let (rgba, (width, height)) = render_rgba(&page, &PdfRenderConfig::new().scale_page_by_factor(scale))?;
    let mut image = format!("P5\n{width} {height}\n255\n").into_bytes();
    image.extend(rgba.as_chunks().0.iter().map(|&[red, green, blue, _]| red / 4 + green / 2 + blue / 4));
    Ok(image)
}

fn render_rgba(page: &PdfPage, config: &PdfRenderConfig) -> Result<(Vec<u8>, (u32, u32))> {
    let bitmap = page.render_with_config(config).map_err(map_render_error)?;
    Ok((bitmap.as_rgba_bytes(), (bitmap.width() as u32, bitmap.height() as u32)))
}

fn map_render_error(error: PdfiumError) -> Error {
    Defect::UnrenderablePage.with_source(error)
}

/// Folds `c` for matching: removes case, accents, ligatures and hyphens, and maps other non-alphanumeric
/// characters to a space.
fn fold_character(c: char) -> impl Iterator<Item = char> {
    let is_ignored = matches!(c, LINE_END_HYPHEN | '\u{ad}' | '´' | '`' | '¨' | '¸' | '\u{2c6}'..='\u{36f}');
    let parts = (!is_ignored)
        .then_some(c)
        .into_iter()
        .nfkd()
        .filter(|&part| !unicode_normalization::char::is_combining_mark(part));
    parts.flat_map(char::to_lowercase).map(|part| if part.is_alphanumeric() { part } else { ' ' })
}

/// Returns the bounding boxes of the occurrences of `words` in reading order, one per line of each
/// occurrence.
fn find_word_boxes(characters: &PdfPageTextChars, words: &[String]) -> Vec<PdfRect> {
    let fold_with_index = |(index, character): (usize, PdfPageTextChar)| {
        fold_character(character.unicode_char().unwrap_or(' ')).map(move |c| (c, index))
    };
    let mut page_characters: Vec<(char, usize)> =
        characters.iter().enumerate().flat_map(fold_with_index).collect();
    page_characters.dedup_by(|next, last| next.0 == ' ' && (last.0 == ' ' || is_cjk(last.0)));

    let is_boundary = |index: usize| {
        index == 0
            || index == page_characters.len()
            || [page_characters[index - 1].0, page_characters[index].0].iter().any(|&c| c == ' ' || is_cjk(c))
    };
    let mut matches = Vec::new();
    for word in words {
        let word: String = word.chars().flat_map(fold_character).collect();
        let word: Vec<char> = word.split_whitespace().collect::<Vec<_>>().join(" ").chars().collect();
        for (start, occurrence) in page_characters.windows(word.len().max(1)).enumerate() {
            if occurrence.iter().map(|(c, _)| c).eq(&word)
                && is_boundary(start)
                && is_boundary(start + word.len())
            {
                matches.push(start..start + word.len());
            }
        }
    }
    matches.sort_by_key(|occurrence| (occurrence.start, Reverse(occurrence.end)));
    matches.dedup_by(|next, last| next.start < last.end);
    let boxes = matches.into_iter().flat_map(|occurrence| {
        let visible = page_characters[occurrence].iter().filter(|(c, _)| *c != ' ');
        merge_boxes_by_line(visible.filter_map(|(_, index)| characters.get(*index).ok()?.loose_bounds().ok()))
    });
    boxes.collect()
}

fn merge_boxes_by_line(glyphs: impl Iterator<Item = PdfRect>) -> Vec<PdfRect> {
    let mut boxes: Vec<PdfRect> = Vec::new();
    for glyph in glyphs {
        let is_same_line =
            |bounds: &&mut PdfRect| (bounds.bottom() - glyph.bottom()).abs() < glyph.height() * 0.5;
        match boxes.last_mut().filter(is_same_line) {
            Some(bounds) => {
                let (bottom, left) = (bounds.bottom().min(glyph.bottom()), bounds.left().min(glyph.left()));
                *bounds = PdfRect::new(
                    bottom,
                    left,
                    bounds.top().max(glyph.top()),
                    bounds.right().max(glyph.right()),
                );
            }
            None => boxes.push(glyph),
        }
    }
    boxes
}
