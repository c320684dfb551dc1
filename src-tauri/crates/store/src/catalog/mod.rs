//! The read model: each document's effective metadata, tags and topic, with the decisions applied.
//!
//! Triggers record which contents a write makes stale, and `refresh` recomputes those before the write
//! commits. A write therefore costs what it changes, and a reader never loads more than it asks for.

mod columns;
mod facets;
mod refresh;
mod rows;
mod snapshot;
mod tag_names;
mod taggings;
mod tags;
mod topic_names;
mod topics;

pub use columns::{ListColumn, RankColumn, RankEntry, SortColumn, SortEntry, TagReference, make_title_key};
pub use facets::{Facet, FacetField, list_facets};
pub(crate) use refresh::refresh_catalog;
pub use rows::*;
pub use snapshot::Snapshot;
pub use tag_names::{TagNames, list_levels};
pub use tags::*;

pub use self::topics::*;
use crate::connection::sql;
use crate::{Connection, Result};

#[derive(Debug, Clone, Copy, PartialEq, sqlx::FromRow)]
pub struct CatalogState {
    /// Raised by every write that changes what users see.
    pub revision: i64,
    pub document_count: u32,
    pub word_count: i64,
}

pub fn get_catalog_state(db: &mut Connection) -> Result<CatalogState> {
    db.fetch_one(sql!("SELECT revision, document_count, word_count FROM catalog_state"))
}

/// Raises the revision, and returns it.
pub fn mark_changed(db: &mut Connection) -> Result<i64> {
    db.fetch_scalar(sql!("UPDATE catalog_state SET revision = revision + 1 RETURNING revision"))
}

/// Marks the contents whose state depends on the active keyphrases key.
pub(crate) fn mark_extracted_stale(db: &mut Connection) -> Result<()> {
    db.execute(sql!("INSERT INTO stale_contents (content_id) SELECT content_id FROM extractions")).map(drop)
}
