//! Contents: what reading a document gave.

use language::Language;
use metadata::Metadata;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::cache_keys::{find_key, intern_key};
use crate::connection::sql;
use crate::documents::{self, ContentHash};
use crate::encoding::encode_json;
use crate::texts::{self, CompressedChunk};
use crate::{Connection, ContentId, DocumentId, Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum OcrState {
    Pending,
    Done,
}

pub struct ReadFailure {
    pub code: &'static str,
    pub message: String,
    pub retry: RetryPolicy,
}

/// Whether the next update reads a file again after a failure.
#[derive(Clone, Copy, PartialEq)]
pub enum RetryPolicy {
    Never,
    Once,
    Always,
}

#[derive(Default)]
pub struct NewContent {
    pub format: &'static str,
    pub title: Option<String>,
    pub author: Option<String>,
    pub date: Option<String>,
    pub metadata: Metadata,
    pub language: Language,
    pub word_count: u32,
    pub page_count: Option<u32>,
    pub ocr: Option<OcrState>,
    pub failure: Option<ReadFailure>,
    pub chunks: Vec<CompressedChunk>,
}

#[derive(sqlx::FromRow)]
pub struct ReadOutcome {
    pub id: ContentId,
    pub format: String,
    pub ocr: Option<OcrState>,
}

/// Stores the contents of documents that have none, and returns their ids in the same order.
pub fn insert_contents(
    db: &mut Connection,
    reader_key: &str,
    contents: &[(DocumentId, NewContent)],
) -> Result<Vec<ContentId>> {
    let reader_key = intern_key(db, reader_key)?;
    let rows = contents.iter().map(|(document_id, content)| {
        let failure = content.failure.as_ref();
        (
            *document_id,
            content.format,
            content.title.as_deref(),
            content.author.as_deref(),
            content.date.as_deref(),
            encode_json(&content.metadata),
            content.language.code(),
            content.word_count,
            content.page_count,
            content.ocr,
            failure.map(|failure| failure.code),
            failure.map(|failure| &*failure.message),
            failure.is_some_and(|failure| failure.retry != RetryPolicy::Never),
            reader_key,
        )
    });
    db.execute_with_rows(
        "INSERT INTO contents (document_id, format, title, author, date, metadata, language, word_count, page_count,
             ocr,
             error_code, error_message, needs_retry, reader_key) $ROWS",
        rows,
    )?;
    let ids: Vec<ContentId> = db.fetch_json_rows(sql!(
        "SELECT json_group_array(contents.id) FROM json_each(?1) CROSS JOIN contents ON document_id = value",
        encode_json(&contents.iter().map(|(document_id, _)| document_id).collect::<Vec<_>>())
    ))?;
    texts::insert_chunks(db, ids.iter().zip(contents).map(|(&id, (_, content))| (id, &content.chunks[..])))?;
    Ok(ids)
}

/// Stores a document's content in place of the one that it has. The same text keeps its row, and so all
/// results that were computed from it; so does a scan until OCR has read it again.
pub fn replace_content(
    db: &mut Connection,
    reader_key: &str,
    document_id: DocumentId,
    content: NewContent,
) -> Result<()> {
    let previous = find_read_outcome(db, document_id)?.ok_or(Error::DocumentNotFound(document_id))?;
    let header: (Option<String>, Option<String>, Option<String>) =
        db.fetch_one(sql!("SELECT title, author, date FROM contents WHERE id = ?1", previous.id))?;
    let awaits_ocr = (previous.ocr, content.ocr) == (Some(OcrState::Done), Some(OcrState::Pending));
    let is_kept = awaits_ocr
        || previous.format == content.format
            && (&header.0, &header.1, &header.2) == (&content.title, &content.author, &content.date)
            && texts::list_chunks(db, previous.id)? == content.chunks;
    if is_kept {
        let (reader_key, failure) = (intern_key(db, reader_key)?, content.failure.as_ref());
        db.execute(sql!(
            "UPDATE contents SET reader_key = ?2, ocr = ?3, error_code = ?4, error_message = ?5, needs_retry = ?6,
                 metadata = ifnull(?7, metadata) WHERE id = ?1",
            previous.id,
            reader_key,
            content.ocr,
            failure.map(|failure| failure.code),
            failure.map(|failure| &*failure.message),
            failure.is_some_and(|failure| failure.retry == RetryPolicy::Always),
(!awaits_ocr).then(|| encode_json(&content.metadata)),
        ))?;
        return Ok(());
    }
    db.execute(sql!("DELETE FROM contents WHERE id = ?1", previous.id))?;
    insert_contents(db, reader_key, &[(document_id, content)])?;
    if documents::find_fingerprint(db, document_id)?.is_some() {
        documents::store_fingerprint(db, document_id)?;
    }
    Ok(())
}

/// Records that OCR failed. The pages that have a text layer stay searchable.
pub fn set_ocr_failure(db: &mut Connection, id: DocumentId, failure: &ReadFailure) -> Result<()> {
    db.execute(sql!(
        "UPDATE contents SET ocr = 'done', error_code = ?2, error_message = ?3 WHERE document_id = ?1",
        id,
        failure.code,
        &failure.message
    ))
    .map(drop)
}

pub(crate) fn find_read_outcome(db: &mut Connection, document_id: DocumentId) -> Result<Option<ReadOutcome>> {
    db.fetch_optional(sql!("SELECT id, format, ocr FROM contents WHERE document_id = ?1", document_id))
}

/// Has the next update read these documents again.
pub fn request_retry(db: &mut Connection, ids: &[DocumentId]) -> Result<()> {
    db.execute(sql!(
        "UPDATE contents SET needs_retry = 1 WHERE document_id IN (SELECT value FROM json_each(?1))",
        encode_json(ids)
    ))
    .map(drop)
}

/// Lists the documents that need a retry, or were not read under `reader_key`.
pub fn list_outdated_documents(db: &mut Connection, reader_key: &str) -> Result<Vec<DocumentId>> {
    let key_id = find_key(db, reader_key)?;
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(document_id) FROM contents WHERE needs_retry OR reader_key IS NOT ?1",
        key_id
    ))
}

/// Whether the document with `hash` has a content that needs no further read. A blank file always does,
/// since it is a document of its own.
pub fn is_content_current(db: &mut Connection, reader_key: &str, hash: &ContentHash) -> Result<bool> {
    db.fetch_scalar(sql!(
        "SELECT EXISTS (SELECT 1 FROM documents JOIN contents ON document_id = documents.id
             JOIN cache_keys ON cache_keys.id = reader_key WHERE hash = ?2 AND key = ?1 AND NOT needs_retry
             AND (word_count > 0 OR ocr IS NOT NULL))",
        reader_key,
        &hash[..]
    ))
}

/// Returns every hash for which [`is_content_current`] holds.
pub fn list_current_hashes(db: &mut Connection, reader_key: &str) -> Result<FxHashSet<ContentHash>> {
    let key_id = find_key(db, reader_key)?;
    let hashes: Vec<u8> = db.fetch_scalar(sql!(
        "SELECT unhex(ifnull(group_concat(hex(hash), ''), '')) FROM documents
         JOIN contents ON document_id = documents.id WHERE NOT needs_retry AND reader_key = ?1
         AND (word_count > 0 OR ocr IS NOT NULL)",
        key_id,
    ))?;
    Ok(hashes.as_chunks().0.iter().copied().collect())
}
