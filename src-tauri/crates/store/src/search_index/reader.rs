//! Reads postings, positions and the vocabulary from the search index. Ranking is the caller's.

use std::sync::Arc;

use tantivy::columnar::ColumnValues;
use tantivy::index::SegmentMeta;
use tantivy::postings::{Postings, TermInfo};
use tantivy::schema::IndexRecordOption;
use tantivy::{DocId, DocSet, Index, InvertedIndexReader, SegmentReader, TantivyError, Term};

use super::writer::{SearchIndexWriter, build_in_memory};
use super::{CONTENT_ID_FIELD, CONTENT_ID_NAME, TextField, get_last_change_id, open_valid_index, phrases};
use crate::{ContentId, Error, Lock, Result, Store};

/// A writer can delete a segment between the reading of the index's metadata and of that segment.
const OPEN_ATTEMPT_COUNT: usize = 3;
/// [`IndexedContent::find_positions`] stops after this many of the words that start with a prefix.
const MAX_LOCATED_WORDS: usize = 8;

/// Folded words that must be adjacent. There is at least one.
#[derive(Clone, Copy)]
pub struct Pattern<'a> {
    pub words: &'a [String],
    /// Whether the last word may continue.
    pub is_prefix: bool,
}

#[derive(Clone)]
pub(super) struct Segment {
    reader: SegmentReader,
    content_ids: Arc<dyn ColumnValues<u64>>,
}

impl Segment {
    pub fn open(index: &Index, meta: &SegmentMeta) -> tantivy::Result<Self> {
        let reader = SegmentReader::open(&index.segment(meta.clone()))?;
        // tantivy would notice a missing positions file only at the first query.
        reader.inverted_index(TextField::Body.to_field())?;
        let content_ids = reader.fast_fields().u64(CONTENT_ID_NAME)?.first_or_default_col(0);
        Ok(Self { reader, content_ids })
    }

    fn is_version(&self, meta: &SegmentMeta) -> bool {
        (self.reader.segment_id(), self.reader.delete_opstamp()) == (meta.id(), meta.delete_opstamp())
    }

    fn find_document(&self, id: ContentId) -> tantivy::Result<Option<DocId>> {
        let term = Term::from_field_u64(CONTENT_ID_FIELD, id.0.into());
        let Some(mut postings) =
            self.reader.inverted_index(CONTENT_ID_FIELD)?.read_postings(&term, IndexRecordOption::Basic)?
        else {
            return Ok(None);
        };
        while postings.doc() != tantivy::TERMINATED && self.reader.is_deleted(postings.doc()) {
            postings.advance();
        }
        Ok(Some(postings.doc()).filter(|&document| document != tantivy::TERMINATED))
    }
}

/// One commit of the index. It may hold contents that the caller's transaction does not see.
#[derive(Default)]
pub struct SearchIndexReader {
    segments: Vec<Segment>,
}

impl SearchIndexReader {
    /// Opens the last commit, sharing unchanged segments with `previous`. It first applies any log entries
    /// that a crash has left, and rebuilds an invalid index. Call it outside a write transaction.
    pub fn open(store: &Store, previous: Option<&Self>) -> Result<Self> {
        for _ in 0..OPEN_ATTEMPT_COUNT {
            let (valid, last_change_id) =
                store.read(|db| Ok((open_valid_index(db, store.directory())?, get_last_change_id(db)?)))?;
            let Some(valid) = valid else {
                if last_change_id == 0 {
                    return Ok(Self::default());
                }
                break;
            };
            // If a writer is running, its next commit closes the gap.
            if valid.checkpoint.last_change_id != last_change_id
                && !store.is_read_only()
                && let Some(lock) = store.try_lock(Lock::SearchIndex)?
            {
                match SearchIndexWriter::open_locked(store, lock).and_then(SearchIndexWriter::finish) {
                    // The last commit is better than no search.
                    Err(Error::Disk(_)) => {}
                    result => {
                        result?;
                        continue;
                    }
                }
            }
            if let Ok(reader) = Self::open_segments(&valid.index, &valid.meta.segments, previous) {
                return Ok(reader);
            }
        }
        let rebuild = |writer: SearchIndexWriter| {
            let index = writer.index().clone();
            writer.finish().map(|()| index)
        };
        let index = match SearchIndexWriter::open(store).and_then(rebuild) {
            Err(Error::ReadOnly | Error::Disk(_)) => store.read(build_in_memory)?,
            result => result?,
        };
        Ok(Self::open_segments(&index, &index.searchable_segment_metas()?, None)?)
    }

    fn open_segments(index: &Index, metas: &[SegmentMeta], previous: Option<&Self>) -> tantivy::Result<Self> {
        let open = |meta: &SegmentMeta| {
            let cached =
                previous.and_then(|previous| previous.segments.iter().find(|it| it.is_version(meta)));
            cached.map_or_else(|| Segment::open(index, meta), |segment| Ok(segment.clone()))
        };
        Ok(Self { segments: metas.iter().map(open).collect::<tantivy::Result<_>>()? })
    }

    /// Calls `visit` with each content that has `pattern` in `field`, and the number of occurrences. A prefix
    /// can visit a content several times.
    pub fn for_each_posting(
        &self,
        field: TextField,
        pattern: Pattern,
        mut visit: impl FnMut(ContentId, u32),
    ) -> Result<()> {
        for Segment { reader, content_ids } in &self.segments {
            let index = reader.inverted_index(field.to_field())?;
            let mut visit_block = |documents: &[DocId], counts: &[u32]| {
                let mut ids = [0; phrases::POSTINGS_BLOCK_SIZE];
                content_ids.get_vals(documents, &mut ids[..documents.len()]);
                for ((&document, &count), id) in documents.iter().zip(counts).zip(ids) {
                    if !reader.is_deleted(document) {
                        visit(ContentId(id as u32), count);
                    }
                }
            };
            phrases::for_each_match(&index, reader.max_doc(), pattern, &mut visit_block)
                .map_err(TantivyError::from)?;
        }
        Ok(())
    }

    pub fn find_content(&self, id: ContentId) -> Result<Option<IndexedContent<'_>>> {
        for segment in &self.segments {
            if let Some(document) = segment.find_document(id)? {
                return Ok(Some(IndexedContent { reader: &segment.reader, document }));
            }
        }
        Ok(None)
    }

    /// Lists, in order, the indexed words that start with `prefix` and satisfy `filter`. Words of deleted
    /// contents may be among them.
    pub fn list_words(&self, prefix: &str, filter: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let mut words = Vec::new();
        for segment in &self.segments {
            for field in TextField::ALL {
                let index = segment.reader.inverted_index(field.to_field())?;
                let visit = |word: &[u8], _: &TermInfo| {
                    words.extend(str::from_utf8(word).ok().filter(|word| filter(word)).map(str::to_owned));
                };
                phrases::for_each_word(&index, prefix, visit).map_err(TantivyError::from)?;
            }
        }
        words.sort_unstable();
        words.dedup();
        Ok(words)
    }

    pub fn contains_word(&self, word: &str) -> Result<bool> {
        for segment in &self.segments {
            for field in TextField::ALL {
                let index = segment.reader.inverted_index(field.to_field())?;
                if index.terms().term_ord(word).map_err(TantivyError::from)?.is_some() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// One content's entry in the index.
pub struct IndexedContent<'a> {
    reader: &'a SegmentReader,
    document: DocId,
}

impl IndexedContent<'_> {
    /// Returns the token positions in `field` at which `pattern` starts.
    pub fn find_positions(&self, field: TextField, pattern: Pattern) -> Result<Vec<u32>> {
        let index = self.reader.inverted_index(field.to_field())?;
        Ok(locate_pattern(&index, self.document, pattern).map_err(TantivyError::from)?)
    }
}

fn locate_pattern(
    index: &InvertedIndexReader,
    document: DocId,
    pattern: Pattern,
) -> std::io::Result<Vec<u32>> {
    let mut starts: Option<Vec<u32>> = None;
    for (offset, word) in (0..).zip(pattern.words) {
        let is_prefix = pattern.is_prefix && offset as usize + 1 == pattern.words.len();
        let (mut positions, mut located_count) = (Vec::new(), 0);
        for term in phrases::list_terms(index, word, is_prefix)? {
            let mut postings =
                index.read_postings_from_terminfo(&term, IndexRecordOption::WithFreqsAndPositions)?;
            if postings.doc() <= document && postings.seek(document) == document {
                postings.append_positions_with_offset(0, &mut positions);
                located_count += 1;
            }
            if offset == 0 && located_count == MAX_LOCATED_WORDS {
                break;
            }
        }
        positions.sort_unstable();
        match &mut starts {
            Some(starts) => starts.retain(|start| positions.binary_search(&(start + offset)).is_ok()),
            None => starts = Some(positions),
        }
    }
    Ok(starts.unwrap_or_default())
}
