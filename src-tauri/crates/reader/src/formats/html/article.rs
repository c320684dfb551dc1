//! Separates a web page's main content from menus, teasers and comments.

use std::ops::Range;

use text::BlockKind;

use super::parse::{ParsedHtml, Segment};
use super::roles::Role;
use crate::heuristics::fold_text;

/// A file with fewer boilerplate segments is a standalone document, and not a page of a site.
const MIN_SITE_BOILERPLATE_SEGMENTS: usize = 15;
/// A shorter segment is a label, and does not count as prose.
const MIN_PROSE_BYTES: usize = 60;

pub fn mark_boilerplate(segments: &mut [Segment]) {
    for segment in segments.iter_mut() {
        segment.kind = BlockKind::Boilerplate;
    }
}

/// Returns a function that gives the fraction of the body's prose in a range of `segments`.
fn build_prose_fraction(segments: &[Segment]) -> impl Fn(&Range<usize>) -> f32 + use<> {
    let mut prefix_sums = vec![0];
    for segment in segments {
        let unlinked_length = segment.length - segment.link_length;
        let prose_length = if !segment.kind.is_body() {
            0
        } else if unlinked_length >= MIN_PROSE_BYTES {
            unlinked_length
        } else {
            unlinked_length / 8
        };
        prefix_sums.push(prefix_sums[prefix_sums.len() - 1] + prose_length);
    }
    move |range| {
        (prefix_sums[range.end] - prefix_sums[range.start]) as f32
            / prefix_sums[prefix_sums.len() - 1].max(1) as f32
    }
}

pub fn mark_boilerplate_regions(page: &mut ParsedHtml) {
    // The most certain roles go first, so that long comments do not reduce the fraction of the article's
    // container.
    for (role, max_fraction) in
        [(Role::Ancillary, 0.95), (Role::Discussion, 0.92), (Role::LikelyBoilerplate, 0.5)]
    {
        let prose_fraction = build_prose_fraction(&page.segments);
        for region in page
            .regions
            .iter()
            .filter(|region| region.role == role && prose_fraction(&region.segments) < max_fraction)
        {
            // An article's header is likely boilerplate, but contains the title.
            let segments = page.segments[region.segments.clone()].iter_mut();
            for segment in
                segments.filter(|segment| segment.kind != BlockKind::Title || role != Role::LikelyBoilerplate)
            {
                segment.kind = BlockKind::Boilerplate;
            }
        }
    }
}

/// Marks rows and paragraphs that consist mostly of links as boilerplate.
pub fn mark_link_lists(page: &mut ParsedHtml) {
    for row in page
        .segments
        .chunk_by_mut(|a, b| a.row.is_some() && a.row == b.row && a.length.max(b.length) < MIN_PROSE_BYTES)
    {
        let (length, link_length) = row.iter().fold((0, 0), |(length, link_length), segment| {
            (length + segment.length, link_length + segment.link_length)
        });
        if link_length * 10 >= length * 7
            && length - link_length < MIN_PROSE_BYTES
            && (row[0].kind == BlockKind::Paragraph || row.len() > 1)
        {
            mark_boilerplate(row);
        }
    }
}

/// Marks the heading that matches the metadata title, or else the top-level heading nearest to the prose.
/// Returns its index.
pub fn find_title(page: &mut ParsedHtml) -> Option<usize> {
    let metadata_titles: Vec<String> = page
        .properties
        .iter()
        .filter(|(name, _)| *name == "title")
        .map(|(_, title)| fold_text(title))
        .collect();
    let matches_metadata_title = |segment: &Segment| {
        let folded_text = fold_text(&page.text[segment.text.clone()]);
        metadata_titles.iter().any(|title| {
            folded_text.len() * 3 >= title.len()
                && (title.starts_with(&folded_text)
                    || title.ends_with(&folded_text) && folded_text.len() * 2 > title.len())
        })
    };
    let is_heading = |segment: &Segment| matches!(segment.kind, BlockKind::Title | BlockKind::Heading);
    let indexed = || page.segments.iter().enumerate();
    let matching_heading = indexed()
        .filter(|(_, segment)| is_heading(segment) && matches_metadata_title(segment))
        .rev()
        .max_by_key(|(_, segment)| (segment.kind == BlockKind::Title, segment.length));
    let is_prose =
        |segment: &Segment| segment.kind == BlockKind::Paragraph && segment.length > MIN_PROSE_BYTES * 2;
    let is_site = page.segments.iter().filter(|segment| segment.kind == BlockKind::Boilerplate).count()
        >= MIN_SITE_BOILERPLATE_SEGMENTS;
    let mut top_level = indexed()
        .take_while(|(_, segment)| !is_prose(segment))
        .filter(|(_, segment)| segment.kind == BlockKind::Title && segment.link_length == 0);
    let (title, _) = matching_heading
        .or_else(|| {
            if !is_site { top_level.next() } else { top_level.last().filter(|_| metadata_titles.is_empty()) }
        })
        .unzip();

    for (index, segment) in page.segments.iter_mut().enumerate().filter(|(_, segment)| is_heading(segment)) {
        segment.kind = if Some(index) == title { BlockKind::Title } else { BlockKind::Heading };
    }
    title
}

/// On a page of a site, marks as boilerplate everything except the smallest element with nearly all the
/// prose, and the title and lead above it.
pub fn keep_only_article(page: &mut ParsedHtml, title_index: usize) {
    if page.segments.iter().filter(|segment| segment.kind == BlockKind::Boilerplate).count()
        < MIN_SITE_BOILERPLATE_SEGMENTS
    {
        return;
    }
    let prose_fraction = build_prose_fraction(&page.segments);
    let article = page
        .regions
        .iter()
        .find(|region| region.is_article_candidate && prose_fraction(&region.segments) >= 0.8);
    let article = article.map_or(0..page.segments.len(), |region| region.segments.clone());
    let start = if prose_fraction(&(0..title_index)) < 0.2 { title_index } else { 0 };
    for (index, segment) in
        page.segments.iter_mut().enumerate().filter(|(_, segment)| segment.kind != BlockKind::Title)
    {
        let is_lead = title_index > 0
            && index < article.start
            && segment.length - segment.link_length >= MIN_PROSE_BYTES;
        let is_teaser = segment.kind == BlockKind::Heading
            && segment.link_length == segment.length
            && segment.length > 30;
        if index < start || !(article.contains(&index) || is_lead) || is_teaser {
            segment.kind = BlockKind::Boilerplate;
        }
    }
}

/// Returns the longest part of a title such as "Tide tables | Harbour News".
pub fn strip_site_name(title: &str) -> &str {
    let separator = [" | ", " :: ", " » ", " · ", " — ", " – ", " - ", "｜"]
        .into_iter()
        .find(|separator| title.contains(separator));
    separator.and_then(|separator| title.rsplit(separator).max_by_key(|part| part.len())).unwrap_or(title)
}
