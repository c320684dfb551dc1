//! Documents' text, stored in compressed chunks so that a snippet decompresses only a few.

use std::ops::Range;

use language::search_tokens::TokenizedText;
use serde::Deserialize;
use text::{Block, Text};

use crate::connection::sql;
use crate::encoding::{decode_postcard, encode_json, encode_postcard};
use crate::{Connection, ContentId, Error, Result};

/// A chunk ends at the first block boundary after this size. Only a block of twice the size is split.
const CHUNK_BYTES: usize = 24 << 10;

/// A chunk's offsets in the whole text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, sqlx::FromRow)]
pub struct ChunkStart {
    pub byte_start: u32,
    pub block_start: u32,
    pub word_start: u32,
    pub compound_start: u32,
}

#[derive(PartialEq, sqlx::FromRow)]
pub struct CompressedChunk {
    #[sqlx(flatten)]
    pub start: ChunkStart,
    pub(crate) data: Vec<u8>,
}

impl CompressedChunk {
    /// Returns the chunk as a text of its own, with ranges relative to [`ChunkStart::byte_start`].
    pub fn decompress(&self) -> Result<Text> {
        let bytes = lz4_flex::block::decompress_size_prepended(&self.data).map_err(Error::undecodable)?;
        let (content, blocks) = decode_postcard(&bytes)?;
        Ok(Text { content, blocks, ..Text::default() })
    }
}

/// A text as the database and the search index take it. Computing it needs no transaction.
pub struct EncodedText {
    pub chunks: Vec<CompressedChunk>,
    pub tokens: TokenizedText,
}

impl EncodedText {
    pub fn new(text: &Text) -> Self {
        let mut encoded = Self { chunks: Vec::new(), tokens: TokenizedText::default() };
        // Growing by doubling would copy a long text several times.
        encoded.tokens.words.reserve(text.content.len() + CHUNK_BYTES.min(text.content.len()) + 1);
        let mut byte_start = 0;
        while byte_start < text.content.len() {
            let byte_end = find_chunk_end(text, byte_start);
            encoded.push_chunk(text, byte_start..byte_end);
            byte_start = byte_end;
        }
        encoded
    }

    fn push_chunk(&mut self, text: &Text, range: Range<usize>) {
        let block_start = text.blocks.partition_point(|block| block.range.end <= range.start);
        let clip = |block: &Block| Block {
            range: block.range.start.saturating_sub(range.start)
                ..block.range.end.min(range.end) - range.start,
            ..block.clone()
        };
        let blocks = text.blocks[block_start..].iter().take_while(|block| block.range.start < range.end);
        let content = &text.content[range.clone()];
        let data = encode_postcard(&(content, blocks.map(clip).collect::<Vec<_>>()));
        let start = ChunkStart {
            byte_start: range.start as u32,
            block_start: block_start as u32,
            word_start: self.tokens.word_count,
            compound_start: self.tokens.compound_count,
        };
        self.chunks.push(CompressedChunk { start, data: lz4_flex::block::compress_prepend_size(&data) });
        self.tokens.append(content);
    }
}

fn find_chunk_end(text: &Text, start: usize) -> usize {
    let target = start + CHUNK_BYTES;
    let next_block = text.blocks.get(text.blocks.partition_point(|block| block.range.start < target));
    let boundary = next_block.map_or(text.content.len(), |block| block.range.start);
    if boundary - start <= 2 * CHUNK_BYTES {
        return boundary;
    }
    // After a character that ends any token, so that the chunks have the same tokens as the whole.
    let target = text.content.ceil_char_boundary(target);
    let limit = text.content.floor_char_boundary(start + 2 * CHUNK_BYTES);
    let gap = text.content[target..limit].char_indices().find(|&(_, c)| matches!(c, ' ' | '\t' | ',' | '。'));
    let find_line_end = || text.content[target..limit].find('\n').map_or(limit, |offset| target + offset + 1);
    gap.map_or_else(find_line_end, |(offset, c)| target + offset + c.len_utf8())
}

/// Reassembles a text, without its title, author and date.
pub fn join_chunks(chunks: &[CompressedChunk]) -> Result<Text> {
    let mut text = Text::default();
    if let [_, .., last] = chunks {
        text.content.reserve(last.start.byte_start as usize + 2 * CHUNK_BYTES);
        text.blocks.reserve(last.start.block_start as usize + CHUNK_BYTES);
    }
    for chunk in chunks {
        let (part, offset) = (chunk.decompress()?, text.content.len());
        text.content.push_str(&part.content);
        for (index, block) in (chunk.start.block_start as usize..).zip(part.blocks) {
            let range = block.range.start + offset..block.range.end + offset;
            match text.blocks.get_mut(index) {
                Some(split_block) => split_block.range.end = range.end,
                None => text.blocks.push(Block { range, ..block }),
            }
        }
    }
    Ok(text)
}

pub(crate) fn insert_chunks<'a>(
    db: &mut Connection,
    texts: impl IntoIterator<Item = (ContentId, &'a [CompressedChunk])>,
) -> Result<()> {
    let rows = texts.into_iter().flat_map(|(id, chunks)| {
        chunks.iter().map(move |CompressedChunk { start, data }| {
            (id, start.byte_start, start.block_start, start.word_start, start.compound_start, &data[..])
        })
    });
    db.execute_with_rows(
        "INSERT INTO text_chunks (content_id, byte_start, block_start, word_start, compound_start, data) $ROWS",
        rows,
    )
}

pub(crate) fn list_chunks(db: &mut Connection, id: ContentId) -> Result<Vec<CompressedChunk>> {
    db.fetch_all(sql!(
        "SELECT byte_start, block_start, word_start, compound_start, data FROM text_chunks
         WHERE content_id = ?1 ORDER BY byte_start",
        id
    ))
}

/// Returns a content's whole text, which is empty if the content has been deleted.
pub fn get_text(db: &mut Connection, id: ContentId) -> Result<Text> {
    let header = db.fetch_optional(sql!("SELECT title, author, date FROM contents WHERE id = ?1", id))?;
    let (title, author, date) = header.unwrap_or_default();
    Ok(Text { title, author, date, ..join_chunks(&list_chunks(db, id)?)? })
}

/// Estimates the memory that the result of [`get_text`] takes, to within one chunk.
pub fn estimate_text_bytes(db: &mut Connection, id: ContentId) -> Result<usize> {
    let last: Option<(u32, u32)> = db.fetch_optional(sql!(
        "SELECT byte_start, block_start FROM text_chunks WHERE content_id = ?1 ORDER BY byte_start DESC LIMIT 1",
        id
    ))?;
    let (byte_count, block_count) = last.unwrap_or_default();
    Ok(byte_count as usize + block_count as usize * size_of::<Block>() + CHUNK_BYTES)
}

pub fn get_chunk(db: &mut Connection, id: ContentId, start: ChunkStart) -> Result<CompressedChunk> {
    let data = db.fetch_scalar(sql!(
        "SELECT data FROM text_chunks WHERE content_id = ?1 AND byte_start = ?2",
        id,
        start.byte_start
    ))?;
    Ok(CompressedChunk { start, data })
}

/// Lists, for each of `ids`, the offsets of its chunks in order.
pub fn list_chunk_starts(db: &mut Connection, ids: &[ContentId]) -> Result<Vec<Vec<ChunkStart>>> {
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(json((
             SELECT json_group_array(json_array(byte_start, block_start, word_start, compound_start) ORDER BY byte_start)
             FROM text_chunks WHERE content_id = value))) FROM json_each(?1)",
        encode_json(ids)
    ))
}

#[cfg(test)]
mod tests {
    use text::BlockKind;

    use super::*;

    #[test]
    fn a_block_without_separators_is_split_into_bounded_chunks() {
        let text = Text::from_iter([(BlockKind::Paragraph, "é".repeat(10 * CHUNK_BYTES))]);
        let chunks = EncodedText::new(&text).chunks;
        assert_eq!(chunks.len(), 10);
        assert!(join_chunks(&chunks).unwrap() == text);
    }

    #[test]
    fn chunks_preserve_the_text_and_its_tokens() {
        let words = ["co-worker", "K2207,", "Größe", "東京。", "c++", "a\tb", "line\nbreak", "tax"];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20 {
            let mut text = Text::default();
            for page in 0..rng.u32(..12) {
                let word_count = [1, 40, 3_000, 30_000][rng.usize(..4)];
                let block: Vec<_> = (0..word_count).map(|_| words[rng.usize(..words.len())]).collect();
                text.push(BlockKind::Paragraph, Some(page), &block.join(" "));
            }
            let encoded = EncodedText::new(&text);
            assert_eq!(join_chunks(&encoded.chunks).unwrap(), text);
            for chunk in &encoded.chunks {
                assert!(chunk.decompress().unwrap().content.len() <= 2 * CHUNK_BYTES);
            }
            let mut expected = TokenizedText::default();
            expected.append(&text.content);
            assert_eq!(
                (encoded.tokens.words, encoded.tokens.compounds),
                (expected.words, expected.compounds)
            );
        }
    }
}
