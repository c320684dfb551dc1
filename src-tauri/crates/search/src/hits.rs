//! Presents matches as hits, each with a snippet from one chunk of its text.

use std::cmp::Reverse;
use std::ops::Range;

use store::catalog::{self, CatalogRow};
use store::search_index::TextField;
use store::texts::{self, ChunkStart};
use store::{ContentId, Result};
use text::Text;

use crate::Searcher;
use crate::api::{Hit, Match, Span, TagLabel};
use crate::documents::resolve_state;
use crate::highlighter::{Highlighter, split_spans};
use crate::ranking::ScoredMatch;
use crate::snippets::{Snippet, Window, WindowQuality, count_distinct};
use crate::vector_search::VectorMatches;

/// The most chunks that are decompressed for one snippet.
const MAX_SCANNED_CHUNKS: usize = 3;
/// About the number of words in a snippet after its first highlight.
const WINDOW_WORDS: u32 = 28;

struct ChunkSnippet {
    chunk_index: usize,
    chunk: Text,
    snippet: Snippet,
}

impl Searcher<'_> {
    pub(crate) fn create_hits(
        &mut self,
        page: Vec<(ScoredMatch, CatalogRow)>,
        highlighter: &Highlighter,
        semantic: Option<&VectorMatches>,
    ) -> Result<Vec<Hit>> {
        let ids: Vec<_> = page.iter().map(|(scored, _)| scored.content_id).collect();
        let details = texts::list_chunk_starts(self.db, &ids)?
            .into_iter()
            .zip(catalog::list_document_tags(self.db, &ids)?);
        let mut hits = Vec::new();
        for ((scored, row), (starts, tags)) in page.into_iter().zip(details) {
            // A document that has the words shows them, wherever its most similar passage is.
            let semantic = semantic.filter(|_| scored.kind == Match::Related);
            let passage = semantic.map_or(0..0, |matches| matches.get_passage(row.content_id));
            let ChunkSnippet { chunk_index, chunk, snippet } =
                self.find_snippet(row.content_id, &starts, highlighter, passage)?;
            let position = snippet.highlights.first().map_or(snippet.range.start, |first| first.range.start);
            let block_index = chunk.blocks.partition_point(|block| block.range.end <= position);
            hits.push(Hit {
                metadata: (&row).into(),
                id: row.document_id,
                path: row.path.to_string_lossy().into_owned(),
                copies: row.copy_count,
                title: row.title,
                format: row.format,
                date: row.metadata.fields.date.unwrap_or(row.date),
                state: resolve_state(row.state),
                score: scored.score,
                snippet: format_snippet(&chunk, &snippet, chunk_index + 1 < starts.len()),
                paragraph: starts.get(chunk_index).map_or(0, |start| start.block_start) + block_index as u32,
                page: chunk.blocks.get(block_index).and_then(|block| block.page),
                r#match: scored.kind,
                tags: tags.iter().map(|it| TagLabel::new(&it.tag, it.source)).collect(),
            });
        }
        Ok(hits)
    }

    fn load_chunk(&mut self, id: ContentId, start: Option<&ChunkStart>) -> Result<Text> {
        start.map_or_else(|| Ok(Text::default()), |&start| texts::get_chunk(self.db, id, start)?.decompress())
    }

    fn find_snippet(
        &mut self,
        id: ContentId,
        starts: &[ChunkStart],
        highlighter: &Highlighter,
        passage: Range<usize>,
    ) -> Result<ChunkSnippet> {
        if let Some(chunk_index) =
            starts.iter().rposition(|it| !passage.is_empty() && it.byte_start as usize <= passage.start)
        {
            let (chunk, offset) =
                (self.load_chunk(id, starts.get(chunk_index))?, starts[chunk_index].byte_start as usize);
            let snippet =
                highlighter.create_passage_snippet(&chunk, passage.start - offset..passage.end - offset);
            return Ok(ChunkSnippet { chunk_index, chunk, snippet });
        }
        let mut best: Option<(usize, Text, Option<Window>)> = None;
        for (chunk_index, max_term_count) in self.rank_chunks(id, starts, highlighter)? {
            let best_quality = best.as_ref().and_then(|(_, _, window)| window.map(|window| window.quality));
            if best_quality >= Some(WindowQuality::best_for(max_term_count)) {
                break;
            }
            let chunk = self.load_chunk(id, starts.get(chunk_index))?;
            let window = highlighter.find_best_window(&chunk, &chunk.blocks);
            if best.is_none() || window.map(|window| window.quality) > best_quality {
                best = Some((chunk_index, chunk, window));
            }
        }
        let (chunk_index, chunk, window) = best.expect("at least one chunk is ranked");
        Ok(ChunkSnippet { chunk_index, snippet: highlighter.create_snippet(&chunk, window), chunk })
    }

    /// Lists the chunks worth scanning, each with the most terms that the index has in one window of it.
    /// If no chunk has a term, that is the first chunk.
    fn rank_chunks(
        &mut self,
        id: ContentId,
        starts: &[ChunkStart],
        highlighter: &Highlighter,
    ) -> Result<Vec<(usize, u32)>> {
        let mut term_counts = vec![0; starts.len()];
        if starts.len() > 1
            && highlighter.term_count > 0
            && let Some(content) = self.load_search_index()?.find_content(id)?
        {
            let mut occurrences = Vec::new();
            for (form, term_index) in &highlighter.forms {
                let positions = content.find_positions(TextField::Body, form.as_pattern())?;
                occurrences.extend(positions.into_iter().map(|position| (position, *term_index)));
                if form.words.len() == 1 {
                    for position in content.find_positions(TextField::Compounds, form.as_pattern())? {
                        term_counts[starts.partition_point(|start| start.compound_start <= position) - 1] = 1;
                    }
                }
            }
            occurrences.sort_unstable();
            for (index, &(position, _)) in occurrences.iter().enumerate() {
                let window =
                    occurrences[index..].iter().take_while(|(other, _)| *other < position + WINDOW_WORDS);
                let term_count =
                    &mut term_counts[starts.partition_point(|start| start.word_start <= position) - 1];
                *term_count = count_distinct(window.map(|&(_, term_index)| term_index)).max(*term_count);
            }
        }
        let mut ranked: Vec<_> =
            term_counts.into_iter().enumerate().filter(|&(_, term_count)| term_count > 0).collect();
        crate::select_top_k(&mut ranked, MAX_SCANNED_CHUNKS, |&(index, term_count)| {
            (Reverse(term_count), index)
        });
        Ok(if ranked.is_empty() { vec![(0, 0)] } else { ranked })
    }
}

/// Returns the snippet as one line, with an ellipsis where text is left out.
fn format_snippet(chunk: &Text, snippet: &Snippet, has_later_chunks: bool) -> Vec<Span> {
    let Snippet { range, highlights } = snippet;
    let end = range.start + chunk.content[range.clone()].trim_end().len();
    let mut spans = split_spans(&chunk.content, range.start..end, highlights);
    let mut line = String::new();
    for span in &mut spans {
        let start = line.len();
        for (index, part) in span.text.split(text::BLOCK_SEPARATOR).enumerate() {
            if index > 0 {
                // Otherwise a heading or a cell would run into what follows it.
                line += if line.ends_with(['.', ':', '!', '?', '。']) { " " } else { " · " };
            }
            line += &part.replace(['\n', '\t'], " ");
        }
        span.text = line[start..].to_owned();
    }
    let create_ellipsis = || Span { text: "…".into(), mark: None };
    if chunk.block_at(range.start).is_some_and(|block| block.range.start < range.start) {
        spans.insert(0, create_ellipsis());
    }
    spans.extend((has_later_chunks || range.end < chunk.content.len()).then(create_ellipsis));
    spans
}
