//! Detects pages without a usable text layer.

use pdfium_render::prelude::*;

use crate::heuristics::is_cjk;
use crate::layout::Line;

/// The maximum length of a scanner's stamp, a fax header or a page number.
const MAX_STAMP_BYTES: usize = 200;
/// A page without text and with this many paths may have its letters converted to outlines.
const MIN_OUTLINE_PATHS: usize = 40;

/// Whether the text consists of glyph codes or isolated letters instead of words.
pub fn is_garbled_text(lines: &[Line], are_mostly_unmapped: impl FnOnce() -> bool) -> bool {
    let (
        mut character_count,
        mut unprintable_count,
        mut letter_count,
        mut digit_count,
        mut isolated_letter_count,
    ) = (0, 0, 0, 0, 0);
    let (mut latin_count, mut vowel_count, mut lowercase_count) = (0, 0, 0);
    for word in lines.iter().flat_map(|line| line.text.split(' ')) {
        let previous_letter_count = letter_count;
        for c in word.chars().filter(|c| !matches!(c, '.' | '_' | '-' | '…' | '·')) {
            character_count += 1;
            unprintable_count +=
                usize::from(c.is_control() || matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{fffd}'..='\u{ffff}'));
            letter_count += usize::from(c.is_alphabetic()) << u8::from(is_cjk(c));
            digit_count += usize::from(c.is_numeric());
            latin_count += usize::from(c.is_ascii_alphabetic());
            lowercase_count += usize::from(c.is_ascii_lowercase());
            vowel_count += usize::from(matches!(c.to_ascii_lowercase(), 'a' | 'e' | 'i' | 'o' | 'u' | 'y'));
        }
        isolated_letter_count += usize::from(letter_count == previous_letter_count + 1);
    }
    // Unmapped character codes are often ASCII anyway. The text then has the letter statistics of a natural
    // language.
    let is_natural_language =
        lowercase_count * 2 > character_count && (28..58).contains(&(vowel_count * 100 / latin_count.max(1)));
    let is_numeric_table = digit_count * 2 > character_count && unprintable_count * 50 < character_count;
    character_count >= 8
        && (unprintable_count * 3 > character_count
            || !is_natural_language && !is_numeric_table && are_mostly_unmapped())
        || character_count >= 40
            && ((letter_count + digit_count) * 3 < character_count
                || isolated_letter_count * 10 > character_count * 7)
        || latin_count >= 200 && vowel_count * 8 < latin_count && latin_count * 2 > character_count
}

/// Whether the page shows content that `lines` do not contain.
pub fn is_scanned_page(page: &PdfPage, lines: &[Line]) -> bool {
    if lines.iter().map(|line| line.text.len()).sum::<usize>() > MAX_STAMP_BYTES {
        return false;
    }
    let (width, height) = (page.width().value, page.height().value);
    let (image_area, path_count) =
        page.objects().iter().fold((0.0, 0), |(image_area, path_count), object| {
            let (has_image, object_path_count) = inspect_object(&object);
            let bounds = object.bounds().ok().filter(|_| has_image);
            (
                image_area + bounds.map_or(0.0, |bounds| bounds.width().value * bounds.height().value),
                path_count + object_path_count,
            )
        });
    let image_fraction = image_area / (width * height);
    let is_in_margin = |line: &Line| {
        line.is_boilerplate || line.size < 16.0 && !(0.1..0.9).contains(&(-line.baseline / height))
    };
    if lines.is_empty() {
        image_fraction > 0.02 || path_count >= MIN_OUTLINE_PATHS
    } else {
        image_fraction > 0.5 && lines.iter().all(is_in_margin)
    }
}

/// Returns whether `object` is or contains an image, and its weighted path count.
fn inspect_object(object: &PdfPageObject) -> (bool, usize) {
    match object {
        PdfPageObject::Image(_) => (true, 0),
        PdfPageObject::Path(path) => (false, 1 + path.segments().len() as usize / 20),
        PdfPageObject::XObjectForm(form) => form
            .iter()
            .map(|inner| inspect_object(&inner))
            .fold((false, 0), |total, item| (total.0 || item.0, total.1 + item.1)),
        _ => (false, 0),
    }
}
