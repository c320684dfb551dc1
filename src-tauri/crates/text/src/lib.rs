//! The text of one document: the output of the parsers, and the input of every later stage.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The separator between blocks in [`Text::content`].
pub const BLOCK_SEPARATOR: &str = "\n\n";

/// A document's text, in reading order. Every position in Catchword is a byte offset into `content`.
///
/// Stored with postcard, so the order of the fields and variants of these types must not change.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Text {
    /// The title from the content or its metadata, never from the file name.
    pub title: Option<String>,
    pub author: Option<String>,
    /// `YYYY-MM-DD`.
    pub date: Option<String>,
    /// All the blocks, joined by [`BLOCK_SEPARATOR`].
    pub content: String,
    pub blocks: Vec<Block>,
}

/// A span of text that no phrase or sentence crosses.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub range: Range<usize>,
    pub kind: BlockKind,
    /// The page or slide on which the block starts, from 1, in formats that have them.
    pub page: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum BlockKind {
    Title,
    Heading,
    /// Prose, or one item of a list.
    Paragraph,
    /// One row of a table, with tabs between its cells.
    Row,
    Code,
    /// Running headers, menus, tables of contents, reference lists, licence text.
    Boilerplate,
}

impl BlockKind {
    /// Whether keyphrase extraction uses blocks of this kind. Search covers every kind.
    pub fn is_body(self) -> bool {
        !matches!(self, Self::Code | Self::Boilerplate)
    }
}

impl Text {
    /// Trims `block` and appends it, unless it is blank.
    pub fn push(&mut self, kind: BlockKind, page: Option<u32>, block: &str) {
        let block = block.trim();
        if block.is_empty() {
            return;
        }
        if !self.content.is_empty() {
            self.content.push_str(BLOCK_SEPARATOR);
        }
        let start = self.content.len();
        self.content.push_str(block);
        self.blocks.push(Block { range: start..self.content.len(), kind, page });
    }

    /// Iterates over the blocks for which [`BlockKind::is_body`] holds, each with its text.
    pub fn body(&self) -> impl Iterator<Item = (&Block, &str)> {
        let body = self.blocks.iter().filter(|block| block.kind.is_body());
        body.map(|block| (block, &self.content[block.range.clone()]))
    }

    /// Returns the block that contains the byte offset `position`, or that precedes the separator there.
    pub fn block_at(&self, position: usize) -> Option<&Block> {
        let next_index = self.blocks.partition_point(|block| block.range.start <= position);
        self.blocks.get(next_index.checked_sub(1)?)
    }
}

impl<S: AsRef<str>> FromIterator<(BlockKind, S)> for Text {
    fn from_iter<I: IntoIterator<Item = (BlockKind, S)>>(blocks: I) -> Self {
        let mut text = Self::default();
        for (kind, block) in blocks {
            text.push(kind, None, block.as_ref());
        }
        text
    }
}

/// Declares types that cross the library's boundary as JSON and have a generated TypeScript declaration.
/// The calling crate must depend on `serde` and `ts-rs`.
#[macro_export]
macro_rules! api_types {
    ($($item:item)*) => {
        $(#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, ts_rs::TS)] $item)*
    };
}
