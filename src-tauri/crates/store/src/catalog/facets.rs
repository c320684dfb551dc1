//! Facets: the values by which documents are filtered and counted, each with its document count.

use rustc_hash::FxHashMap;

use crate::connection::sql;
use crate::{Connection, FacetId, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, sqlx::Type)]
#[sqlx(rename_all = "snake_case")]
pub enum FacetField {
    /// A [`super::StoredState`].
    State,
    Format,
    /// In lower case.
    Extension,
    /// A language code.
    Language,
    /// The path of the directory that holds a location.
    Directory,
    /// The id of a source directory.
    SourceDirectory,
    /// The id of the document's topic, or of that topic's parent.
    Topic,
    /// The name of a [`metadata::DocumentType`].
    Type,
    /// The issuer's key, a tab, and this document's spelling.
    Issuer,
    Recipient,
    /// The document has several locations. The value is empty.
    Duplicate,
}

#[derive(Debug, Clone, serde::Deserialize)]
pub struct Facet {
    pub id: FacetId,
    pub value: String,
    pub document_count: u32,
}

/// Lists the values of `field` that any document has, in order.
pub fn list_facets(db: &mut Connection, field: FacetField) -> Result<Vec<Facet>> {
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(json_array(id, value, document_count)) FROM facets WHERE field = ?1",
        field
    ))
}

pub(super) type FacetKey = (FacetField, String);

/// Assigns ids to facet values, and accumulates the changes to their counts over one refresh.
#[derive(Default)]
pub(super) struct FacetWriter {
    ids: FxHashMap<FacetKey, FacetId>,
    count_deltas: FxHashMap<FacetId, i32>,
}

impl FacetWriter {
    pub fn intern<'a>(
        &mut self,
        db: &mut Connection,
        keys: impl Iterator<Item = &'a FacetKey>,
    ) -> Result<()> {
        let missing: rustc_hash::FxHashSet<_> = keys.filter(|key| !self.ids.contains_key(key)).collect();
        let rows: Vec<(_, _, _)> = db.fetch_with_rows(
            "INSERT INTO facets (field, value) $ROWS ON CONFLICT DO UPDATE SET document_count = document_count
             RETURNING id, field, value",
            missing.into_iter().map(|(field, value)| (*field, &**value)),
        )?;
        self.ids.extend(rows.into_iter().map(|(id, field, value)| ((field, value), id)));
        Ok(())
    }

    /// `key` must have been interned.
    pub fn get_id(&self, key: &FacetKey) -> FacetId {
        self.ids[key]
    }

    pub fn add_to_counts(&mut self, ids: &[u32], delta: i32) {
        for &id in ids {
            *self.count_deltas.entry(FacetId(id)).or_default() += delta;
        }
    }

    /// Stores the counts, and deletes the values that no document has.
    pub fn finish(self, db: &mut Connection) -> Result<()> {
        let deltas =
            || self.count_deltas.iter().map(|(&id, &delta)| (id, delta)).filter(|&(_, delta)| delta != 0);
        db.execute_with_rows(
            "UPDATE facets SET document_count = document_count + column2 FROM ($ROWS) WHERE id = column1",
            deltas(),
        )?;
        db.execute_with_rows(
            "DELETE FROM facets WHERE id IN ($ROWS) AND document_count = 0",
            deltas().map(|(id, _)| (id,)),
        )
    }
}
