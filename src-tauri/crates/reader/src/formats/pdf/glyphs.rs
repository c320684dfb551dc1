//! Extracts a page's glyphs, rotated so that each line runs left to right.

use pdfium_render::prelude::*;

use crate::heuristics::is_cjk;

/// The character that PDFium substitutes for a line-final hyphen.
pub const LINE_END_HYPHEN: char = '\u{2}';

/// The separator before a glyph.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Gap {
    None,
    /// A space that PDFium infers from the distance.
    InferredSpace,
    Space,
    /// A line end that PDFium infers.
    Break,
}

#[derive(Clone, Copy)]
pub struct Glyph {
    pub character: char,
    pub gap: Gap,
    pub left: f32,
    pub right: f32,
    /// Increases down the page.
    pub baseline: f32,
    pub size: f32,
    /// The rotation in quarter turns, or [`SKEWED`].
    pub rotation: u8,
    /// The index in PDFium's character list.
    pub index: usize,
}

pub const SKEWED: u8 = 4;

pub fn extract_glyphs(characters: &PdfPageTextChars) -> Vec<Glyph> {
    let mut glyphs: Vec<Glyph> = Vec::with_capacity(characters.len());
    let (mut gap, mut high_surrogate) = (Gap::Break, 0);
    let (mut size, mut rotation, mut previous_y) = (0.0, 0, f32::NAN);
    for (index, character) in characters.iter().enumerate() {
        let code = match character.unicode_value() {
            high @ 0xd800..0xdc00 => {
                high_surrogate = high - 0xd800;
                continue;
            }
            low @ 0xdc00..0xe000 => 0x10000 + (high_surrogate << 10) + (low - 0xdc00),
            code => code,
        };
        let unicode = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
        // TeX fonts encode the "fl" ligature as a carriage return.
        let is_ligature = unicode == '\r' && is_unmapped(&character);
        if !is_ligature
            && matches!(unicode, ' ' | '\r' | '\n' | '\t' | '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{3000}')
        {
            let is_inferred = character.is_generated().unwrap_or(false);
            let new_gap = if !is_inferred {
                Gap::Space
            } else if unicode == ' ' {
                Gap::InferredSpace
            } else {
                Gap::Break
            };
            gap = if new_gap > gap { new_gap } else { gap };
            continue;
        }
        let (Ok(bounds), Ok((x, y))) = (character.loose_bounds(), character.origin()) else { continue };
        if gap != Gap::None || y.value != previous_y {
            (size, rotation) = get_size_and_rotation(&character);
            previous_y = y.value;
        }
        let [left, right, bottom, top] =
            [bounds.left(), bounds.right(), bounds.bottom(), bounds.top()].map(|edge| edge.value);
        let (left, right, baseline) = match rotation {
            1 => (bottom, top, x.value),
            2 => (-right, -left, y.value),
            3 => (-top, -bottom, -x.value),
            _ => (left, right, -y.value),
        };
        let is_hyphen = unicode == LINE_END_HYPHEN && character.is_hyphen().unwrap_or(false);
        glyphs.push(Glyph {
            character: if is_hyphen { '-' } else { unicode },
            gap,
            left,
            right,
            baseline,
            size,
            rotation,
            index,
        });
        gap = if is_hyphen { Gap::Break } else { Gap::None };
    }
    estimate_bitmap_font_sizes(&mut glyphs);
    rotate_vertical_text(&mut glyphs);
    glyphs
}

fn get_size_and_rotation(character: &PdfPageTextChar) -> (f32, u8) {
    let matrix = character.matrix().unwrap_or(PdfMatrix::IDENTITY);
    let (dx, dy) = (matrix.a(), matrix.b());
    let rotation = match (dx.abs() > dy.abs() * 4.0, dy.abs() > dx.abs() * 4.0) {
        (true, _) => 2 * u8::from(dx < 0.0),
        (_, true) => 1 + 2 * u8::from(dy < 0.0),
        _ => SKEWED,
    };
    let height = if rotation % 2 == 1 { matrix.c() } else { matrix.d() };
    ((character.unscaled_font_size().value * height).abs(), rotation)
}

/// Estimates font sizes for bitmap fonts, as in old TeX output, whose declared size is unrelated to their
/// glyphs. The estimate from glyph widths is rough, so only a large deviation from the page's mean counts as
/// another size.
fn estimate_bitmap_font_sizes(glyphs: &mut [Glyph]) {
    let estimate_size = |line: &[Glyph]| {
        2.0 * line.iter().map(|glyph| glyph.right - glyph.left).sum::<f32>() / line.len() as f32
    };
    let mut page_size_estimate = None;
    let mut start = 0;
    while start < glyphs.len() {
        let end = start + 1 + glyphs[start + 1..].iter().take_while(|glyph| glyph.gap != Gap::Break).count();
        let (size, declared_size_sum) = (
            estimate_size(&glyphs[start..end]),
            glyphs[start..end].iter().map(|glyph| glyph.size).sum::<f32>(),
        );
        if !(0.2..5.0).contains(&(size * (end - start) as f32 / declared_size_sum)) {
            let page_size_estimate = *page_size_estimate.get_or_insert_with(|| estimate_size(glyphs));
            let size = if (0.7..1.25).contains(&(size / page_size_estimate)) || end - start < 4 {
                page_size_estimate
            } else {
                size
            };
            for glyph in &mut glyphs[start..end] {
                glyph.size = size;
            }
        }
        start = end;
    }
}

/// Rotates vertical Chinese or Japanese text, which has upright glyphs in columns from right to left.
fn rotate_vertical_text(glyphs: &mut [Glyph]) {
    let is_below = |pair: &&[Glyph]| {
        let (dx, dy) = (pair[1].left - pair[0].left, pair[1].baseline - pair[0].baseline);
        is_cjk(pair[0].character) && dx.abs() < pair[0].size * 0.3 && dy > pair[0].size * 0.5
    };
    if glyphs.windows(2).filter(is_below).count() * 2 > glyphs.len() {
        for glyph in glyphs {
            let middle = (glyph.left + glyph.right) / 2.0;
            (glyph.left, glyph.right, glyph.baseline) =
                (glyph.baseline - glyph.size, glyph.baseline, -middle);
            (glyph.gap, glyph.rotation) = (Gap::None, 0);
        }
    }
}

/// Whether most glyphs lack a Unicode mapping, in which case PDFium returns their character codes.
pub fn are_mostly_unmapped(characters: &PdfPageTextChars) -> bool {
    let sample =
        || characters.iter().step_by(16).filter(|character| !character.is_generated().unwrap_or(true));
    sample().filter(is_unmapped).count() * 2 > sample().count()
}

fn is_unmapped(character: &PdfPageTextChar) -> bool {
    // pdfium-render 0.9.8 inverts the result: `false` means that there is a mapping error.
    matches!(character.has_unicode_map_error(), Ok(false))
}
