//! Groups glyphs into lines, infers spaces from distances, and composes accents with their letters.

use pdfium_render::prelude::PdfPageTextChars;

use super::bidi;
use super::glyphs::{Gap, Glyph, SKEWED};
use crate::heuristics::{is_cjk, is_footnote_marker, is_rtl_letter};
use crate::layout::Line;

/// The minimum distances between glyphs, in ems, for a space and for a new cell or column.
const MIN_SPACE_EMS: f32 = 0.17;
const MIN_GUTTER_EMS: f32 = 1.1;

pub fn assemble_lines(mut glyphs: Vec<Glyph>, characters: &PdfPageTextChars) -> Vec<Line> {
    let mut rotation_counts = [0; SKEWED as usize + 1];
    for glyph in glyphs.iter() {
        rotation_counts[glyph.rotation as usize] += 1;
    }
    let mut lines = Vec::new();
    for row in glyphs.chunk_by_mut(is_same_row) {
        // A minority rotation indicates a margin stamp or a watermark, and not a rotated table.
        let is_boilerplate = rotation_counts[row[0].rotation as usize] * 4 < rotation_counts.iter().sum();
        let has_rtl = row.iter().any(|glyph| is_rtl_letter(glyph.character));
        let is_right_to_left = has_rtl && bidi::reorder_row(row);
        compose_accents(row);
        let space_width = estimate_space_width(row);
        // In a tightly spaced line, PDFium detects only the widest spaces.
        let space_threshold = if space_width > 0.0 {
            (space_width / row[0].size * 0.4).clamp(0.07, MIN_SPACE_EMS)
        } else {
            MIN_SPACE_EMS
        };
        let is_in_cell = |a: &Glyph, b: &Glyph| {
            let distance = b.left - a.right;
            if has_rtl {
                b.gap != Gap::Break
            } else {
                b.left < a.left || distance < (a.size.max(b.size) * MIN_GUTTER_EMS).max(space_width * 2.2)
            }
        };
        for (cell_index, cell) in row.chunk_by(is_in_cell).enumerate() {
            lines.push(Line {
                is_boilerplate,
                continues_row: cell_index > 0,
                is_right_to_left,
                ..build_line(cell, space_threshold, has_rtl, characters)
            });
        }
    }
    lines
}

fn is_same_row(a: &Glyph, b: &Glyph) -> bool {
    let (baseline_distance, size) = ((b.baseline - a.baseline).abs(), a.size.max(b.size));
    let has_rtl_glyph = || is_rtl_letter(a.character) || is_rtl_letter(b.character);
    a.rotation == b.rotation
        && match b.gap {
            // PDFium also infers breaks around superscripts and subscripts.
            Gap::Break => {
                baseline_distance < size * 0.62
                    && (b.left > a.left - size || baseline_distance < size * 0.1 && has_rtl_glyph())
            }
            _ => baseline_distance < size * 0.9 || a.rotation == SKEWED,
        }
}

/// Returns the lower quartile of the row's space widths, which justification can stretch.
fn estimate_space_width(row: &[Glyph]) -> f32 {
    let spaces =
        row.windows(2).filter(|pair| pair[1].gap != Gap::None).map(|pair| pair[1].left - pair[0].right);
    crate::layout::compute_quantile(spaces, 0.25).unwrap_or(0.0).min(row[0].size * 1.2)
}

fn to_combining_mark(accent: char) -> Option<char> {
    Some(match accent {
        '`' | 'ˋ' => '\u{300}',
        '´' | 'ˊ' => '\u{301}',
        'ˆ' | '^' => '\u{302}',
        '˜' | '~' => '\u{303}',
        '¯' | 'ˉ' => '\u{304}',
        '˘' => '\u{306}',
        '˙' => '\u{307}',
        '¨' => '\u{308}',
        '˚' => '\u{30a}',
        '˝' => '\u{30b}',
        'ˇ' => '\u{30c}',
        '¸' => '\u{327}',
        '˛' => '\u{328}',
        '\u{300}'..='\u{328}' => accent,
        _ => return None,
    })
}

/// Composes accents that TeX and others emit as separate glyphs over a letter. The accent's glyph becomes
/// NUL.
fn compose_accents(row: &mut [Glyph]) {
    const MAX_BASE_DISTANCE_GLYPHS: usize = 80;
    for index in 0..row.len() {
        let accent = row[index];
        let Some(mark) = to_combining_mark(accent.character) else { continue };
        let middle = (accent.left + accent.right) / 2.0;
        let is_base_glyph = |glyph: &Glyph| {
            glyph.character.is_alphabetic()
                && to_combining_mark(glyph.character).is_none()
                && glyph.left < middle
                && middle < glyph.right
        };
        let mut search_range =
            index.saturating_sub(MAX_BASE_DISTANCE_GLYPHS)..row.len().min(index + MAX_BASE_DISTANCE_GLYPHS);
        let Some(base) = search_range.find(|&other| is_base_glyph(&row[other])) else { continue };
        let letter = if row[base].character == 'ı' { 'i' } else { row[base].character };
        if let Some(composed) = unicode_normalization::char::compose(letter, mark) {
            row[base].character = composed;
            row[index].character = '\0';
        }
    }
}

fn build_line(cell: &[Glyph], space_threshold: f32, has_rtl: bool, characters: &PdfPageTextChars) -> Line {
    // The median of three samples ignores a bullet, a footnote marker or a drop cap.
    let mut samples = [cell.len() / 4, cell.len() / 2, cell.len() * 3 / 4].map(|index| &cell[index]);
    samples.sort_by(|a, b| a.size.total_cmp(&b.size));
    let Glyph { size, baseline, .. } = *samples[1];
    let spacing = measure_letter_spacing(cell);

    let mut line = Line { size, baseline, left: f32::MAX, right: f32::MIN, ..Line::default() };
    line.text.reserve(cell.len() * 5 / 4);
    let (mut previous, mut gap): (Option<&Glyph>, _) = (None, Gap::None);
    for glyph in cell {
        gap = if glyph.gap > gap { glyph.gap } else { gap };
        if glyph.character == '\0' {
            continue;
        }
        if let Some(previous) = previous.replace(glyph) {
            let distance = (glyph.left - previous.right - spacing) / size;
            let is_superscript =
                glyph.baseline < previous.baseline - size * 0.2 && glyph.size < previous.size * 0.9;
            let is_space = match gap {
                Gap::Space => true,
                _ if has_rtl => gap != Gap::None,
                _ if is_cjk(previous.character) && is_cjk(glyph.character) => distance > 0.6,
                _ if is_superscript
                    && is_footnote_marker(&line.text, glyph.character.encode_utf8(&mut [0; 4])) =>
                {
                    true
                }
                // A byline marks affiliations with letters.
                _ if is_superscript
                    && ('a'..='h').contains(&glyph.character)
                    && previous.character.is_lowercase()
                    && is_footnote_marker(&line.text, "1") =>
                {
                    true
                }
                Gap::None if previous.character.is_alphabetic() && glyph.character.is_lowercase() => {
                    // An f overhangs the following space.
                    distance
                        > if previous.character == 'f' && space_threshold < 0.09 {
                            0.02
                        } else {
                            space_threshold
                        }
                }
                Gap::None => distance > MIN_SPACE_EMS,
                Gap::InferredSpace | Gap::Break => distance > 0.02 || glyph.left < previous.left - size,
            };
            line.text.extend(is_space.then_some(' '));
        }
        gap = Gap::None;
        line.text.push(glyph.character);
        (line.left, line.right) = (line.left.min(glyph.left), line.right.max(glyph.right));
    }
    expand_ligatures(&mut line.text);
    (line.is_bold, line.is_monospaced) = detect_font_style(cell, characters);
    line
}

/// Returns the extra spacing of a letter-spaced heading, or zero.
fn measure_letter_spacing(cell: &[Glyph]) -> f32 {
    let is_word = cell.len() >= 5
        && cell.iter().filter(|glyph| glyph.character.is_alphabetic()).count() * 5 >= cell.len() * 4;
    let distances = || cell.windows(2).map(|pair| pair[1].left - pair[0].right);
    let is_letter_spaced = is_word
        && distances().filter(|&distance| distance < cell[0].size * 0.06).take(cell.len() / 4 + 1).count()
            <= cell.len() / 4;
    if is_letter_spaced {
        crate::layout::compute_quantile(distances(), 0.5).unwrap_or(0.0) * 1.3
    } else {
        0.0
    }
}

/// Expands unmapped ligatures. TeX fonts encode them as control codes, and Calibri's appear as glyph
/// indexes.
fn expand_ligatures(text: &mut String) {
    let get_expansion = |code| match code {
        '\u{b}' | '\u{1b}' => Some("ff"),
        '\u{c}' | '\u{1c}' => Some("fi"),
        '\r' | '\u{1d}' => Some("fl"),
        '\u{e}' | '\u{1e}' => Some("ffi"),
        '\u{f}' | '\u{1f}' => Some("ffl"),
        '\u{19f}' => Some("ti"),
        '\u{1a9}' => Some("tt"),
        '\u{1ab}' => Some("tti"),
        '\u{19e}' => Some("tf"),
        _ => None,
    };
    if text.chars().any(|c| get_expansion(c).is_some()) {
        let mut expanded = String::new();
        for (offset, c) in text.char_indices() {
            let is_in_word = text[offset + c.len_utf8()..].starts_with(char::is_lowercase)
                || text[..offset].ends_with(char::is_lowercase);
            expanded.push_str(get_expansion(c).filter(|_| is_in_word).unwrap_or(c.encode_utf8(&mut [0; 4])));
        }
        *text = expanded;
    }
}

/// Returns whether the whole line is bold and whether it is monospaced, based on its font names.
fn detect_font_style(cell: &[Glyph], characters: &PdfPageTextChars) -> (bool, bool) {
    const BOLD_NAME_PARTS: [&str; 10] =
        ["bold", "black", "heavy", "demi", "-medi", "cmbx", "sfbx", "cmb10", "simhei", "-bd"];
    const MONOSPACED_NAME_PARTS: [&str; 8] =
        ["courier", "mono", "consol", "cmtt", "sftt", "typewriter", "nimbusmon", "menlo"];
    let letters = || cell.iter().filter(|glyph| glyph.character.is_alphabetic());
    let (mut is_bold, mut is_monospaced) = (letters().next().is_some(), letters().next().is_some());
    for glyph in
        [letters().next(), letters().nth(cell.len() / 2), letters().next_back()].into_iter().flatten()
    {
        let name = characters
            .get(glyph.index)
            .map_or_default(|character| character.font_name().to_ascii_lowercase());
        is_bold &= BOLD_NAME_PARTS.iter().any(|part| name.contains(part))
            || name.ends_with(".b")
            || name.ends_with("-b");
        is_monospaced &= MONOSPACED_NAME_PARTS.iter().any(|part| name.contains(part));
        if !is_bold && !is_monospaced {
            break;
        }
    }
    (is_bold, is_monospaced)
}
