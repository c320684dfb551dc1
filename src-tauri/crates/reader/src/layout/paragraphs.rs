//! Groups the lines of a page into paragraphs.

use super::{Line, compute_quantile, is_same_size};
use crate::heuristics::{
    display_width, ends_sentence, is_all_uppercase, is_cjk, starts_list_item, starts_lowercase,
};
use crate::structure::SectionLabel;

pub fn split_paragraphs(lines: &[Line]) -> Vec<&[Line]> {
    let mut paragraphs = Vec::new();
    for run in lines.chunk_by(is_below) {
        let line_pitches = run
            .windows(2)
            .map(|pair| pair[1].baseline - pair[0].baseline)
            .filter(|&line_pitch| line_pitch > run[0].size * 0.8);
        let leading = compute_quantile(line_pitches, 0.3).unwrap_or(0.0).max(run[0].size);
        let mut start = 0;
        for index in 1..run.len() {
            if !continues_paragraph(run, start, index, leading) {
                paragraphs.push(&run[start..index]);
                start = index;
            }
        }
        paragraphs.push(&run[start..]);
    }
    paragraphs
}

/// Whether `next` is directly below `line` and has the same font size.
fn is_below(line: &Line, next: &Line) -> bool {
    let line_pitch = (next.baseline - line.baseline) / line.size.max(next.size);
    let is_mid_sentence = starts_lowercase(&next.text) && !ends_sentence(&line.text) && line.text.len() > 30;
    let is_similar_size = is_same_size(line.size, next.size)
        || is_mid_sentence && (0.75..1.33).contains(&(line.size / next.size));
    is_similar_size
        && (-0.3..2.7).contains(&line_pitch)
        && next.left < line.right + line.size
        && line.left < next.right + line.size * 4.0
}

/// Whether the line at `index` continues the paragraph that starts at `start`.
fn continues_paragraph(run: &[Line], start: usize, index: usize, leading: f32) -> bool {
    let (line, next, em) = (&run[index - 1], &run[index], run[index].size);
    let line_pitch = next.baseline - line.baseline;
    let is_unterminated = !ends_sentence(&line.text) && !line.text.ends_with(':');
    let continues_sentence = is_unterminated && starts_lowercase(&next.text);
    if line_pitch
        > leading
            * if continues_sentence || is_unterminated && line.text.len() > 70 && index > start + 1 {
                1.5
            } else {
                1.25
            }
        || line_pitch > em * 1.9 && run.len() < 4 && !continues_sentence
    {
        return false;
    }
    let is_row = |line: &Line| line.text.contains('\t');
    if is_row(next)
        || is_row(line) && !continues_sentence
        || starts_list_item(&next.text)
            && !(is_unterminated && next.text.starts_with(['[', '(']) && !starts_list_item(&run[start].text))
    {
        return false;
    }
    if !continues_sentence
        && (line.is_bold != next.is_bold
            || line.is_monospaced != next.is_monospaced
            || SectionLabel::parse(&line.text).is_some() && index == start + 1)
    {
        return false;
    }

    // If the next word would have fitted on the line, the line break is intentional.
    let nearby_lines = &run[index.saturating_sub(4)..run.len().min(index + 4)];
    let (left, right) = nearby_lines
        .iter()
        .fold((f32::MAX, f32::MIN), |(left, right), line| (left.min(line.left), right.max(line.right)));
    let free_width = if line.is_right_to_left { line.left - left } else { right - line.right };
    let next_word_width = if next.text.starts_with(is_cjk) {
        3
    } else {
        display_width(next.text.split(' ').next().unwrap_or_default())
    };
    let required_width =
        (next_word_width + 2) as f32 * (next.right - next.left) / display_width(&next.text).max(1) as f32;
    let is_centred = ((line.left + line.right) - (next.left + next.right)).abs() < em
        && (line.left - next.left).abs() > em * 0.3;
    let is_full = free_width < required_width + em * 0.5
        && (line.right - line.left > em * 9.0 || line.text.ends_with('-'));
    // A salutation ends with a comma, and in many languages the next line starts in lower case.
    if index == start + 1 && line.text.ends_with(',') && !is_full && !is_centred {
        return false;
    }
    if continues_sentence {
        return is_full || is_centred || free_width < (right - left) * 0.45 || line.text.ends_with('-');
    }
    if is_unterminated {
        let changes_case = is_all_uppercase(&line.text) != is_all_uppercase(&next.text)
            && line.text.len().min(next.text.len()) > 12;
        let is_outdented =
            index > start + 1 && next.left < line.left - em * 0.7 && !is_centred && !line.is_right_to_left;
        return is_full && !changes_case && !is_outdented;
    }
    let indent_change = if line.is_right_to_left { line.right - next.right } else { next.left - line.left };
    let is_first = index == start + 1;
    is_full
        && (indent_change.abs() < em * 0.6
            || is_first && (indent_change < 0.0 || starts_list_item(&line.text)))
}
