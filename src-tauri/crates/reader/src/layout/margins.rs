//! Detects running headers, footers and page numbers: lines that repeat at the top or bottom of pages.

use rustc_hash::FxHashMap;

use super::{BodyFont, Line, Page};
use crate::heuristics::has_word;

/// The number of rows at the top and bottom of a page that can be a header or footer.
const MAX_MARGIN_ROWS: usize = 3;

/// A feature that the occurrences of a running header share.
#[derive(PartialEq, Eq, Hash)]
enum HeaderKey {
    /// The line's letters, and its quantized baseline.
    Text(String, i32),
    /// The difference between the line's number and the page index, and its quantized baseline.
    PageOffset(i64, i32),
}

pub fn mark_running_headers(pages: &mut [Page], body_font: &BodyFont) {
    let mut occurrences_by_key: FxHashMap<HeaderKey, Vec<(usize, usize)>> = FxHashMap::default();
    for (page_index, page) in pages.iter_mut().enumerate() {
        for (depth, index) in find_margin_lines(&page.lines) {
            let line = &mut page.lines[index];
            line.is_boilerplate |= depth == 0 && !has_word(&line.text) && line.text.len() < 12;
            if line.size < body_font.size * 1.5 {
                for key in compute_header_keys(line, page_index, depth, body_font) {
                    occurrences_by_key.entry(key).or_default().push((page_index, index));
                }
            }
        }
    }
    let min_occurrences = if pages.len() <= 4 { 2 } else { 3 };
    for occurrences in occurrences_by_key.values().filter(|occurrences| occurrences.len() >= min_occurrences)
    {
        // "Chapter 2" also repeats, but at intervals of many pages.
        let adjacent_count =
            occurrences.windows(2).filter(|pair| (1..=2).contains(&(pair[1].0 - pair[0].0))).count();
        if adjacent_count * 2 >= occurrences.len() - 1 && adjacent_count > 0 {
            for &(page, index) in occurrences {
                let line = &mut pages[page].lines[index];
                // A form or a set of slides repeats its title on every page.
                line.is_boilerplate |= page > 0 || line.size < body_font.size * 1.15;
            }
        }
    }
}

/// Returns the lines nearest to the top and bottom, as (rows from the edge, line index).
fn find_margin_lines(lines: &[Line]) -> Vec<(usize, usize)> {
    let mut order: Vec<usize> = (0..lines.len()).filter(|&index| !lines[index].is_boilerplate).collect();
    order.sort_by(|&a, &b| lines[a].baseline.total_cmp(&lines[b].baseline));
    let rows: Vec<&[usize]> =
        order.chunk_by(|&a, &b| lines[b].baseline - lines[a].baseline < lines[a].size * 0.5).collect();
    let depths = rows.iter().enumerate().map(|(rank, row)| (rank.min(rows.len() - 1 - rank), row));
    // On a sparse page, repeated lines are content.
    let max_depth = MAX_MARGIN_ROWS.min(rows.len().div_ceil(4));
    depths
        .filter(|(depth, _)| *depth < max_depth)
        .flat_map(|(depth, row)| row.iter().map(move |&index| (depth, index)))
        .collect()
}

fn compute_header_keys(
    line: &Line,
    page_index: usize,
    depth: usize,
    body_font: &BodyFont,
) -> impl Iterator<Item = HeaderKey> {
    // Scans shift between pages, so each line counts for two adjacent quantized baselines.
    let baseline_bucket = (line.baseline / body_font.size.max(1.0) / 2.0).floor() as i32;
    let letters: String =
        line.text.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect();
    let words = line.text.split([' ', '\t', '/']).filter(|word| !word.is_empty());
    let outer_words = [words.clone().next(), words.clone().skip(1).last()]
        .into_iter()
        .flatten()
        .filter(move |_| depth == 0);
    let offsets: Vec<i64> = outer_words
        .filter_map(|word| Some(i64::from(word.parse::<u16>().ok()?) - page_index as i64))
        .collect();
    [baseline_bucket, baseline_bucket + 1].into_iter().flat_map(move |baseline_bucket| {
        let text_key = (letters.len() >= 3).then(|| HeaderKey::Text(letters.clone(), baseline_bucket));
        text_key.into_iter().chain(
            offsets.clone().into_iter().map(move |offset| HeaderKey::PageOffset(offset, baseline_bucket)),
        )
    })
}
