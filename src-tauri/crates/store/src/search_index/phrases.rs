//! Matches words, prefixes and phrases in one field of one segment.
//!
//! tantivy's own phrase queries give a score where ranking needs the number of occurrences, and expand a
//! prefix to a limited number of words.

use std::io;

use fixedbitset::FixedBitSet;
use tantivy::postings::{Postings, SegmentPostings, TermInfo};
use tantivy::schema::IndexRecordOption;
use tantivy::{DocId, DocSet, InvertedIndexReader, TERMINATED};

use super::Pattern;

/// The most documents in a block of tantivy's postings.
pub const POSTINGS_BLOCK_SIZE: usize = 128;

pub fn for_each_word(
    index: &InvertedIndexReader,
    prefix: &str,
    mut visit: impl FnMut(&[u8], &TermInfo),
) -> io::Result<()> {
    if index.terms().num_terms() == 0 {
        return Ok(());
    }
    let mut stream = index.terms().range().ge(prefix).into_stream()?;
    while stream.advance() && stream.key().starts_with(prefix.as_bytes()) {
        visit(stream.key(), stream.value());
    }
    Ok(())
}

pub fn list_terms(index: &InvertedIndexReader, word: &str, is_prefix: bool) -> io::Result<Vec<TermInfo>> {
    let mut terms = Vec::new();
    if is_prefix {
        for_each_word(index, word, |_, term| terms.push(term.clone()))?;
    } else {
        terms.extend(index.terms().get(word)?);
    }
    Ok(terms)
}

/// Calls `visit` with blocks of the documents that match `pattern`, and their numbers of occurrences.
pub fn for_each_match(
    index: &InvertedIndexReader,
    document_limit: DocId,
    pattern: Pattern,
    visit: &mut dyn FnMut(&[DocId], &[u32]),
) -> io::Result<()> {
    let Some((last_word, head_words)) = pattern.words.split_last() else { return Ok(()) };
    let mut head_terms = Vec::new();
    for word in head_words {
        let Some(term) = index.terms().get(word)? else { return Ok(()) };
        head_terms.push(term);
    }
    match &list_terms(index, last_word, pattern.is_prefix)?[..] {
        [] => Ok(()),
        terms if head_terms.is_empty() => for_each_block(index, terms, visit),
        [last_term] => {
            head_terms.push(last_term.clone());
            for_each_phrase(
                index,
                &head_terms,
                |_| true,
                |document, ends| visit(&[document], &[ends.len() as u32]),
            )
        }
        last_terms => match_prefix_phrase(index, document_limit, &head_terms, last_terms, visit),
    }
}

fn for_each_block(
    index: &InvertedIndexReader,
    terms: &[TermInfo],
    visit: &mut dyn FnMut(&[DocId], &[u32]),
) -> io::Result<()> {
    for term in terms {
        let mut blocks = index.read_block_postings_from_terminfo(term, IndexRecordOption::WithFreqs)?;
        while !blocks.docs().is_empty() {
            visit(blocks.docs(), blocks.freqs());
            blocks.advance();
        }
    }
    Ok(())
}

/// Calls `visit` with each candidate document in which `terms` are adjacent, and the positions that follow
/// those occurrences.
fn for_each_phrase(
    index: &InvertedIndexReader,
    terms: &[TermInfo],
    is_candidate: impl Fn(DocId) -> bool,
    mut visit: impl FnMut(DocId, &[u32]),
) -> io::Result<()> {
    // Each with the distance from its word to the end of the phrase. The rarest leads.
    let mut cursors: Vec<(SegmentPostings, u32)> = Vec::new();
    for (term, distance) in terms.iter().rev().zip(1..) {
        cursors.push((
            index.read_postings_from_terminfo(term, IndexRecordOption::WithFreqsAndPositions)?,
            distance,
        ));
    }
    cursors.sort_by_key(|(postings, _)| postings.doc_freq());
    let Some(((leader, leader_distance), others)) = cursors.split_first_mut() else { return Ok(()) };
    let (mut ends, mut positions) = (Vec::new(), Vec::new());
    while leader.doc() != TERMINATED {
        let document = leader.doc();
        let contains = |postings: &mut SegmentPostings| {
            postings.doc() <= document && postings.seek(document) == document
        };
        if is_candidate(document) && others.iter_mut().all(|(postings, _)| contains(postings)) {
            leader.positions_with_offset(*leader_distance, &mut ends);
            for (postings, distance) in others.iter_mut() {
                postings.positions_with_offset(*distance, &mut positions);
                ends.retain(|end| positions.binary_search(end).is_ok());
                if ends.is_empty() {
                    break;
                }
            }
            if !ends.is_empty() {
                visit(document, &ends);
            }
        }
        leader.advance();
    }
    Ok(())
}

/// Matches the head once, in the documents that have any of `last_terms`, and then each of those against it.
fn match_prefix_phrase(
    index: &InvertedIndexReader,
    document_limit: DocId,
    head_terms: &[TermInfo],
    last_terms: &[TermInfo],
    visit: &mut dyn FnMut(&[DocId], &[u32]),
) -> io::Result<()> {
    let mut has_last = FixedBitSet::with_capacity(document_limit as usize);
    for_each_block(index, last_terms, &mut |documents, _| {
        has_last.extend(documents.iter().map(|&it| it as usize))
    })?;
    // For each document, the range of its positions in `head_ends`.
    let mut ranges = vec![[0_u32; 2]; document_limit as usize];
    let mut head_ends = Vec::new();
    for_each_phrase(
        index,
        head_terms,
        |document| has_last.contains(document as usize),
        |document, ends| {
            ranges[document as usize] = [head_ends.len() as u32, (head_ends.len() + ends.len()) as u32];
            head_ends.extend_from_slice(ends);
        },
    )?;
    let mut positions = Vec::new();
    for term in last_terms.iter().filter(|_| !head_ends.is_empty()) {
        let mut postings =
            index.read_postings_from_terminfo(term, IndexRecordOption::WithFreqsAndPositions)?;
        while postings.doc() != TERMINATED {
            let [start, end] = ranges[postings.doc() as usize];
            if start < end {
                postings.positions(&mut positions);
                let ends = &head_ends[start as usize..end as usize];
                let count = positions.iter().filter(|position| ends.binary_search(position).is_ok()).count();
                if count > 0 {
                    visit(&[postings.doc()], &[count as u32]);
                }
            }
            postings.advance();
        }
    }
    Ok(())
}
