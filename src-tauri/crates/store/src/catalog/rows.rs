//! Queries for documents' effective metadata.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::connection::sql;
use crate::corrections::{EffectiveMetadata, MetadataField};
use crate::encoding::{deserialize_path, encode_json};
use crate::{Connection, ContentId, DocumentId, Error, Result, TopicId, locations};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredState {
    Ready,
    Pending,
    /// Pending or failed, depending on whether the reading process finds Tesseract.
    AwaitingOcr,
    Failed,
    Offline,
}

impl StoredState {
    pub fn from_name(name: &str) -> Option<Self> {
        let states = [Self::Ready, Self::Pending, Self::AwaitingOcr, Self::Failed, Self::Offline];
        states.into_iter().find(|state| state.as_str() == name)
    }

    /// Returns the value in the `state` column and facet.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ready => "ready",
            Self::Pending => "pending",
            Self::AwaitingOcr => "awaiting_ocr",
            Self::Failed => "failed",
            Self::Offline => "offline",
        }
    }
}

#[derive(Debug, Clone, Deserialize)]
pub struct CatalogRow {
    pub content_id: ContentId,
    pub document_id: DocumentId,
    /// The first location that is online or, if none is, the first.
    #[serde(deserialize_with = "deserialize_path")]
    pub path: PathBuf,
    pub copy_count: u32,
    /// The file's stem if the text has no title.
    pub title: String,
    /// `YYYY-MM-DD`, by which it sorts: the first day, if its date is only a month or a year.
    pub date: String,
    pub metadata: EffectiveMetadata,
    /// The spelling of its issuer that most documents have.
    common_issuer: Option<String>,
    /// `YYYY-MM-DD` in local time. SQLite formats it, since loading jiff's time zones takes milliseconds.
    pub added: String,
    /// Of the issuer that was extracted.
    pub issuer_key: Option<String>,
    pub state: StoredState,
    /// The deepest topic.
    pub topic_id: Option<TopicId>,
    pub format: String,
    pub language: String,
    pub page_count: Option<u32>,
    pub error_code: Option<String>,
    pub error_message: Option<String>,
}

impl CatalogRow {
    /// Returns one name for all documents of a firm, unless the user has chosen this one's.
    pub fn get_issuer(&self) -> Option<&String> {
        let is_chosen = self.metadata.corrected.contains(&MetadataField::Issuer);
        self.common_issuer.as_ref().filter(|_| !is_chosen).or(self.metadata.fields.issuer.as_ref())
    }
}

/// Lists the contents whose amount is in `range`.
pub fn list_by_amount(db: &mut Connection, range: Range<f64>) -> Result<Vec<ContentId>> {
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(content_id) FROM catalog WHERE amount >= ?1 AND amount < ?2",
        range.start,
        range.end
    ))
}

/// Lists the contents whose documents were added in `range`, in seconds since 1970.
pub fn list_by_time_added(db: &mut Connection, range: Range<i64>) -> Result<Vec<ContentId>> {
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(content_id) FROM documents CROSS JOIN contents ON document_id = documents.id
         CROSS JOIN catalog ON content_id = contents.id WHERE added >= ?1 AND added < ?2",
        range.start,
        range.end
    ))
}

/// Lists the rows of those `ids` that are in the catalog, in the given order.
pub fn list_rows(db: &mut Connection, ids: &[ContentId]) -> Result<Vec<CatalogRow>> {
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(json_array(content_id, document_id, CAST(catalog.path AS TEXT), copy_count,
             catalog.title, catalog.date, json(catalog.metadata),
             iif(issuer_key IS NULL, NULL, (SELECT substr(facets.value, length(issuer_key) + 2) FROM facets
                 WHERE field = 'issuer' AND facets.value > issuer_key || char(9) AND facets.value < issuer_key || char(10)
                 ORDER BY document_count DESC, length(facets.value) DESC, facets.value DESC LIMIT 1)),
             (SELECT date(added, 'unixepoch', 'localtime') FROM documents WHERE documents.id = document_id),
             issuer_key, state, topic_id, format, language, page_count, error_code,
             error_message))
         FROM json_each(?1) CROSS JOIN catalog ON content_id = value CROSS JOIN contents ON contents.id = value",
        encode_json(ids)
    ))
}

pub fn get_row(db: &mut Connection, id: DocumentId) -> Result<CatalogRow> {
    let content_ids = list_content_ids(db, &[id])?;
    list_rows(db, &content_ids)?.pop().ok_or(Error::DocumentNotFound(id))
}

/// Returns the row of the document at the resolved `path`.
pub fn get_row_at(db: &mut Connection, path: &Path) -> Result<CatalogRow> {
    let location = locations::find_location(db, path)?.ok_or_else(|| Error::PathNotFound(path.to_owned()))?;
    get_row(db, location.document_id)
}

/// Lists the contents of those documents that are in the catalog.
pub fn list_content_ids(db: &mut Connection, ids: &[DocumentId]) -> Result<Vec<ContentId>> {
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(content_id) FROM json_each(?1) CROSS JOIN contents ON document_id = value
         CROSS JOIN catalog ON content_id = contents.id",
        encode_json(ids)
    ))
}

/// Lists the contents that failed or wait for OCR, in the order of their paths.
pub fn list_unreadable(db: &mut Connection) -> Result<Vec<ContentId>> {
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(content_id ORDER BY path) FROM catalog WHERE state IN ('failed', 'awaiting_ocr')"
    ))
}
