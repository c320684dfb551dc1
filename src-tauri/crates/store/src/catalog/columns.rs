//! The catalog as packed columns, indexed by content id.
//!
//! Ranking and counting touch every match, which one row per document is too slow for. A column family is
//! stored in blocks of [`BLOCK_SIZE`] ids, so a change rewrites one block, and a reader loads only the
//! families that its query needs and the blocks that changed. Blocks hold little-endian 32-bit words.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use sqlx::Row;

use super::TagSource;
use crate::connection::sql;
use crate::encoding::encode_json;
use crate::{Connection, ContentId, Error, FacetId, Result, TagId};

pub const BLOCK_SIZE: usize = 2_048;
const TITLE_KEY_BYTES: usize = 12;

#[derive(Clone, Copy, PartialEq, sqlx::Type)]
#[repr(i32)]
pub enum Family {
    Rank = 0,
    Sort = 1,
    Facets = 2,
    Tags = 3,
}

impl Family {
    pub const ALL: [Self; 4] = [Self::Rank, Self::Sort, Self::Facets, Self::Tags];

    /// The length in words of a block without documents. A list block starts with `BLOCK_SIZE + 1` offsets.
    fn min_length(self) -> usize {
        match self {
            Self::Rank => BLOCK_SIZE * size_of::<RankEntry>() / 4,
            Self::Sort => BLOCK_SIZE * size_of::<SortEntry>() / 4,
            Self::Facets | Self::Tags => BLOCK_SIZE + 1,
        }
    }

    pub fn create_empty_block(self) -> Block {
        vec![0; self.min_length()].into()
    }

    fn decode_block(self, bytes: &[u8]) -> Result<Block> {
        let block: Block = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        let is_valid = block.len() >= self.min_length()
            && match self {
                Self::Rank | Self::Sort => block.len() == self.min_length(),
                Self::Facets | Self::Tags => {
                    block[..=BLOCK_SIZE].is_sorted()
                        && block.len() == self.min_length() + block[BLOCK_SIZE] as usize
                }
            };
        if is_valid { Ok(block) } else { Err(Error::corrupted("a column block has an invalid length")) }
    }
}

pub type Block = Arc<[u32]>;

#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct RankEntry {
    pub word_count: u32,
    /// A [`FacetId`], or 0 where the content is not in the catalog.
    pub(super) language: u32,
}

impl RankEntry {
    pub fn is_present(self) -> bool {
        self.language != 0
    }

    pub fn language(self) -> FacetId {
        FacetId(self.language)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SortEntry {
    /// `YYYYMMDD`.
    pub date: i32,
    /// The start of [`make_title_key`].
    pub title_prefix: [u8; TITLE_KEY_BYTES],
}

impl SortEntry {
    pub(super) fn new(date: jiff::civil::Date, title: &str) -> Self {
        let mut title_prefix = [0; TITLE_KEY_BYTES];
        for (slot, byte) in title_prefix.iter_mut().zip(make_title_key(title).bytes()) {
            *slot = byte;
        }
        Self { date: Self::encode_date(date), title_prefix }
    }

    pub fn encode_date(date: jiff::civil::Date) -> i32 {
        i32::from(date.year()) * 10_000 + i32::from(date.month()) * 100 + i32::from(date.day())
    }
}

/// Returns the string by which titles sort.
pub fn make_title_key(title: &str) -> String {
    language::fold_text(title.trim_start_matches(|c: char| !c.is_alphanumeric()))
}

/// A value of the tags column.
#[derive(Clone, Copy)]
pub struct TagReference(pub u32);

impl TagReference {
    pub(super) fn new(id: TagId, source: TagSource) -> Self {
        Self(id.0 << 2 | source as u32)
    }

    pub fn id(self) -> TagId {
        TagId(self.0 >> 2)
    }

    pub fn source(self) -> TagSource {
        [TagSource::Auto, TagSource::Rule, TagSource::File, TagSource::User][self.0 as usize & 3]
    }
}

/// A column with one value per content.
#[derive(Clone)]
pub struct FixedColumn<T>(pub(super) Arc<[Block]>, pub(super) std::marker::PhantomData<T>);
pub type RankColumn = FixedColumn<RankEntry>;
pub type SortColumn = FixedColumn<SortEntry>;

impl<T: Pod> FixedColumn<T> {
    /// `id` must be below [`super::Snapshot::id_limit`].
    #[inline(always)]
    pub fn get(&self, id: ContentId) -> T {
        let (width, offset) = (size_of::<T>() / 4, id.index() % BLOCK_SIZE);
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(
            &self.0[id.index() / BLOCK_SIZE][offset * width..][..width],
        ))
    }
}

/// A column with a list per content: of [`FacetId`]s, or of [`TagReference`]s.
#[derive(Clone)]
pub struct ListColumn(pub(super) Arc<[Block]>);

impl ListColumn {
    /// `id` must be below [`super::Snapshot::id_limit`].
    #[inline]
    pub fn get(&self, id: ContentId) -> &[u32] {
        get_list(&self.0[id.index() / BLOCK_SIZE], id.index() % BLOCK_SIZE)
    }
}

#[inline]
pub fn get_list(block: &[u32], offset: usize) -> &[u32] {
    &block[BLOCK_SIZE + 1..][block[offset] as usize..block[offset + 1] as usize]
}

/// Returns a list block in which the lists at the ascending offsets of `replacements` are replaced.
pub fn replace_lists<'a>(
    block: &'a [u32],
    replacements: impl Iterator<Item = (usize, &'a [u32])>,
) -> Vec<u32> {
    let mut replacements = replacements.peekable();
    let mut result = vec![0; BLOCK_SIZE + 1];
    for offset in 0..BLOCK_SIZE {
        let replacement = replacements.next_if(|(replaced, _)| *replaced == offset);
        result.extend(replacement.map_or(get_list(block, offset), |(_, list)| list));
        result[offset + 1] = (result.len() - BLOCK_SIZE - 1) as u32;
    }
    result
}

/// Visits those of the `blocks` of `family` that are stored.
pub fn load_blocks(
    db: &mut Connection,
    family: Family,
    blocks: &[usize],
    mut visit: impl FnMut(usize, Block),
) -> Result<()> {
    let rows = sql!(
        "SELECT block, data FROM json_each(?2) CROSS JOIN column_blocks ON family = ?1 AND block = value",
        family,
        encode_json(blocks)
    );
    db.for_each_raw_row(rows, |row| {
        visit(row.try_get::<u32, _>(0)? as usize, family.decode_block(row.try_get(1)?)?);
        Ok(())
    })
}

pub fn load_block(db: &mut Connection, family: Family, index: usize) -> Result<Block> {
    let mut stored = None;
    load_blocks(db, family, &[index], |_, block| stored = Some(block))?;
    Ok(stored.unwrap_or_else(|| family.create_empty_block()))
}

/// A block without documents is not stored.
pub fn store_block(db: &mut Connection, family: Family, index: usize, words: &[u32]) -> Result<()> {
    let statement = if words.iter().all(|&word| word == 0) {
        sql!("DELETE FROM column_blocks WHERE family = ?1 AND block = ?2", family, index as u32)
    } else {
        sql!(
            "INSERT INTO column_blocks (family, block, data) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET data = ?3",
            family,
            index as u32,
            words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>(),
        )
    };
    db.execute(statement).map(drop)
}
