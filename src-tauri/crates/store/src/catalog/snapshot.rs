//! An immutable view of the catalog's columns at one revision.

use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use super::columns::{self, BLOCK_SIZE, Block, Family, FixedColumn, ListColumn, RankColumn, SortColumn};
use super::{CatalogState, get_catalog_state};
use crate::connection::sql;
use crate::{Connection, Result};

#[derive(Default)]
struct CachedBlock {
    /// 0 for a block that was never written.
    revision: i64,
    families: [OnceLock<Block>; Family::ALL.len()],
}

/// Columns load on first use, so every method must be called in a transaction at this snapshot's revision.
pub struct Snapshot {
    pub state: CatalogState,
    blocks: Vec<Arc<CachedBlock>>,
    columns: [OnceLock<Arc<[Block]>>; Family::ALL.len()],
}

impl Snapshot {
    /// Catches up from the change log: the blocks that have not changed since `previous` are shared with it.
    pub fn load(db: &mut Connection, previous: Option<&Self>) -> Result<Self> {
        let log: Vec<(usize, i64)> = db.fetch_json_rows(sql!(
            "SELECT json_group_array(json_array(block, revision)) FROM block_changes"
        ))?;
        let mut blocks = Vec::new();
        for (index, revision) in log {
            blocks.resize_with(index, Arc::default);
            let cached = previous.and_then(|previous| previous.blocks.get(index));
            let cached = cached.filter(|block| block.revision == revision).cloned();
            blocks
                .push(cached.unwrap_or_else(|| Arc::new(CachedBlock { revision, ..CachedBlock::default() })));
        }
        Ok(Self { state: get_catalog_state(db)?, blocks, columns: Default::default() })
    }

    /// Every content id in the catalog is below this.
    pub fn id_limit(&self) -> usize {
        self.blocks.len() * BLOCK_SIZE
    }

    pub fn load_rank_column(&self, db: &mut Connection) -> Result<RankColumn> {
        Ok(FixedColumn(self.load_column(db, Family::Rank)?, PhantomData))
    }

    pub fn load_sort_column(&self, db: &mut Connection) -> Result<SortColumn> {
        Ok(FixedColumn(self.load_column(db, Family::Sort)?, PhantomData))
    }

    pub fn load_facet_column(&self, db: &mut Connection) -> Result<ListColumn> {
        self.load_column(db, Family::Facets).map(ListColumn)
    }

    pub fn load_tag_column(&self, db: &mut Connection) -> Result<ListColumn> {
        self.load_column(db, Family::Tags).map(ListColumn)
    }

    fn load_column(&self, db: &mut Connection, family: Family) -> Result<Arc<[Block]>> {
        if let Some(column) = self.columns[family as usize].get() {
            return Ok(column.clone());
        }
        let get_slot = |index: usize| &self.blocks[index].families[family as usize];
        let missing: Vec<_> =
            (0..self.blocks.len()).filter(|&index| get_slot(index).get().is_none()).collect();
        columns::load_blocks(db, family, &missing, |index, block| {
            get_slot(index).get_or_init(|| block);
        })?;
        let empty = family.create_empty_block();
        let column =
            (0..self.blocks.len()).map(|index| get_slot(index).get_or_init(|| empty.clone()).clone());
        Ok(self.columns[family as usize].get_or_init(|| column.collect()).clone())
    }
}
