//! Documents: their hashes, the fingerprints that recognise their next versions, and their deletion.

use std::path::{Path, PathBuf};

use platform::fs::{path_from_bytes, path_to_bytes};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::connection::sql;
use crate::contents::OcrState;
use crate::encoding::{
    decode_postcard, deserialize_flag, encode_json, encode_postcard, get_descendant_bounds,
};
use crate::fingerprint::Fingerprint;
use crate::{Connection, ContentId, DocumentId, Result, contents, texts, versions};

/// The BLAKE3 hash of a file.
pub type ContentHash = [u8; blake3::OUT_LEN];

/// Why a document with decisions has no location.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum Absence {
    Deleted,
    /// A later version has its decisions. It keeps them too, in case its content returns.
    Superseded,
}

#[derive(Clone, Copy, Deserialize)]
pub struct DocumentRow {
    pub id: DocumentId,
    pub content_id: Option<ContentId>,
    #[serde(deserialize_with = "deserialize_flag")]
    pub has_decisions: bool,
    /// Whether it has a fingerprint with figures.
    #[serde(deserialize_with = "deserialize_flag")]
    pub has_fingerprint: bool,
}

/// Returns the document with each of `hashes`, inserting those that are new.
pub fn upsert_documents(db: &mut Connection, hashes: &[ContentHash]) -> Result<Vec<DocumentRow>> {
    db.fetch_json_rows(sql!(
        "INSERT INTO documents (hash) SELECT DISTINCT unhex(value) FROM json_each(?1)
         WHERE NOT EXISTS (SELECT 1 FROM documents WHERE hash = unhex(value));
         SELECT json_group_array(json_array(documents.id, contents.id,
             EXISTS (SELECT 1 FROM decisions WHERE decisions.document_id = documents.id), figures IS NOT NULL))
         FROM json_each(?1)
         CROSS JOIN documents ON hash = unhex(value) LEFT JOIN contents ON document_id = documents.id",
        encode_json(&hashes.iter().map(|&hash| blake3::Hash::from(hash).to_string()).collect::<Vec<_>>()),
    ))
}

/// Returns the document with `hash`, and whether it has neither a location nor decisions yet. If so, it is
/// set up to hold decisions until it arrives.
pub(crate) fn upsert_absent_document(
    db: &mut Connection,
    hash: &ContentHash,
    last_path: &Path,
    absence: Option<Absence>,
) -> Result<(DocumentId, bool)> {
    let new_id = db.fetch_optional_scalar(sql!(
        "INSERT INTO documents (hash, last_path, absence) VALUES (?1, ?2, ?3)
         ON CONFLICT (hash) DO UPDATE SET last_path = ?2, absence = ?3
         WHERE NOT EXISTS (SELECT 1 FROM locations WHERE document_id = documents.id)
         AND NOT EXISTS (SELECT 1 FROM decisions WHERE document_id = documents.id) RETURNING id",
        &hash[..],
        path_to_bytes(last_path),
        absence,
    ))?;
    match new_id {
        Some(id) => Ok((id, true)),
        None => Ok((db.fetch_scalar(sql!("SELECT id FROM documents WHERE hash = ?1", &hash[..]))?, false)),
    }
}

/// Identifies a blank or unreadable file, since such files are not copies of one another.
pub fn hash_path(path: &Path) -> ContentHash {
    // The string is a hash context, which libraries and exports depend on.
    blake3::derive_key("catchword file without content", path_to_bytes(path))
}

/// Returns [`hash_path`] or, if an earlier file at `path` has taken that, the first free hash derived from it.
pub fn find_blank_file_hash(db: &mut Connection, path: &Path) -> Result<ContentHash> {
    let mut hash = hash_path(path);
    while db.fetch_scalar(sql!(
        "SELECT EXISTS (SELECT 1 FROM documents LEFT JOIN locations ON document_id = documents.id
             WHERE hash = ?1 AND (absence IS NOT NULL OR path != ?2))",
        &hash[..],
        path_to_bytes(path)
    ))? {
        hash = blake3::hash(&hash).into();
    }
    Ok(hash)
}

/// Lists the paths of each of `ids`.
pub fn list_paths(db: &mut Connection, ids: &[DocumentId]) -> Result<Vec<Vec<PathBuf>>> {
    let lists: Vec<Vec<serde_bytes::ByteBuf>> = db.fetch_json_rows(sql!(
        "SELECT json_group_array(json((SELECT json_group_array(CAST(locations.path AS TEXT)) FROM locations
             WHERE document_id = value))) FROM json_each(?1)",
        encode_json(ids)
    ))?;
    Ok(lists
        .into_iter()
        .map(|paths| paths.into_iter().map(|path| path_from_bytes(path.into_vec())).collect())
        .collect())
}

/// Returns a document's path or, if it has none, the last that it had.
pub fn get_last_path(db: &mut Connection, id: DocumentId) -> Result<PathBuf> {
    let path = db.fetch_optional_scalar(sql!(
        "SELECT coalesce((SELECT min(+path) FROM locations WHERE document_id = ?1), last_path, x'')
         FROM documents WHERE id = ?1",
        id
    ))?;
    path.map(path_from_bytes).ok_or(crate::Error::DocumentNotFound(id))
}

pub(crate) fn compute_fingerprint(
    db: &mut Connection,
    content: &contents::ReadOutcome,
) -> Result<Fingerprint> {
    Ok(Fingerprint::from_text(&texts::get_text(db, content.id)?.content, content.ocr == Some(OcrState::Done)))
}

/// Stores the fingerprint of a document's present text.
pub fn store_fingerprint(db: &mut Connection, id: DocumentId) -> Result<()> {
    let Some(content) = contents::find_read_outcome(db, id)? else { return Ok(()) };
    let fingerprint = compute_fingerprint(db, &content)?;
    // A failed read does not erase an earlier fingerprint.
    let is_erasure = fingerprint.is_empty() && find_fingerprint(db, id)?.is_some();
    if is_erasure { Ok(()) } else { set_fingerprint(db, id, &fingerprint) }
}

pub(crate) fn set_fingerprint(db: &mut Connection, id: DocumentId, fingerprint: &Fingerprint) -> Result<()> {
    db.execute(sql!(
        "UPDATE documents SET signature = ?2, figures = ?3 WHERE id = ?1;
         DELETE FROM signature_hashes WHERE document_id = ?1;
         INSERT INTO signature_hashes (hash, document_id) SELECT DISTINCT value, ?1 FROM json_each(?4)",
        id,
        encode_postcard(&fingerprint.signature),
        fingerprint.figures.as_ref().map(encode_postcard),
        encode_json(&fingerprint.list_lookup_keys()),
    ))
    .map(drop)
}

/// Returns `None` for a signature that is absent or cannot be decoded: the hash still finds the document.
pub(crate) fn decode_fingerprint(
    signature: Option<Vec<u8>>,
    figures: Option<Vec<u8>>,
) -> Option<Fingerprint> {
    let figures = figures.and_then(|bytes| decode_postcard(&bytes).ok());
    Some(Fingerprint { signature: decode_postcard(&signature?).ok()?, figures })
}

pub(crate) fn find_fingerprint(db: &mut Connection, id: DocumentId) -> Result<Option<Fingerprint>> {
    let row = db.fetch_optional(sql!("SELECT signature, figures FROM documents WHERE id = ?1", id))?;
    Ok(row.and_then(|(signature, figures)| decode_fingerprint(signature, figures)))
}

/// Completes the fingerprints of the documents that got decisions before library format 3.
pub(crate) fn upgrade_fingerprints(db: &mut Connection) -> Result<()> {
    let ids: Vec<DocumentId> = db.fetch_json_rows(sql!(
        "SELECT json_group_array(id) FROM documents WHERE figures IS NULL AND id IN (SELECT document_id FROM decisions)"
    ))?;
    ids.into_iter().try_for_each(|id| store_fingerprint(db, id))
}

/// Has document `id` take `predecessor_id` when the update ends, if that has no location by then.
pub(crate) fn set_predecessor(db: &mut Connection, id: DocumentId, predecessor_id: DocumentId) -> Result<()> {
    db.execute(sql!("UPDATE documents SET predecessor_id = ?2 WHERE id = ?1", id, predecessor_id)).map(drop)
}

/// Whether [`delete_orphans`] has work to do.
pub fn has_orphan_candidates(db: &mut Connection) -> Result<bool> {
    Ok(versions::has_pending_matches(db)?
        || db.fetch_scalar(sql!(
            "SELECT EXISTS (SELECT 1 FROM documents WHERE predecessor_id IS NOT NULL)
                 OR EXISTS (SELECT 1 FROM orphan_candidates)"
        ))?)
}

/// Ends an update: moved versions inherit, new versions take their predecessors' ids, and documents without
/// a location lose their text. Those that never had decisions are deleted.
pub fn delete_orphans(db: &mut Connection) -> Result<()> {
    for (id, source_id) in versions::resolve_pending_matches(db)?.pairs {
        set_predecessor(db, id, source_id)?;
    }
    apply_successions(db)?;
    // One with a fingerprint stays, so that `undo` can give its decisions back.
    db.execute(sql!(
        "DELETE FROM orphan_candidates
         WHERE EXISTS (SELECT 1 FROM locations WHERE locations.document_id = orphan_candidates.document_id);
         DELETE FROM contents WHERE document_id IN (SELECT document_id FROM orphan_candidates);
         DELETE FROM documents WHERE id IN (SELECT document_id FROM orphan_candidates) AND signature IS NULL
         AND NOT EXISTS (SELECT 1 FROM decisions WHERE document_id = documents.id);
         UPDATE documents SET absence = 'deleted'
         WHERE id IN (SELECT document_id FROM orphan_candidates) AND absence IS NULL;
         DELETE FROM orphan_candidates"
    ))
    .map(drop)
}

/// Swaps the id of each new version with that of its predecessor, if that has no location left.
fn apply_successions(db: &mut Connection) -> Result<()> {
    let successions: Vec<(DocumentId, DocumentId)> = db.fetch_all(sql!(
        "SELECT id, predecessor_id FROM documents WHERE predecessor_id IS NOT NULL ORDER BY +id"
    ))?;
    let mut new_ids = FxHashMap::default();
    for (listed_id, listed_predecessor_id) in successions {
        // A version of a version follows it to the id that it has just taken.
        let [id, predecessor_id] =
            [listed_id, listed_predecessor_id].map(|id| new_ids.get(&id).copied().unwrap_or(id));
        let select_added = sql!(
            "SELECT added FROM documents WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM locations WHERE document_id = ?1)",
            predecessor_id
        );
        if predecessor_id != id
            && let Some(added) = db.fetch_optional_scalar::<i64>(select_added)?
        {
            db.execute(sql!(
                "UPDATE documents SET id = 0 WHERE id = ?2;
                 UPDATE documents SET id = ?2, added = ?3 WHERE id = ?1;
                 UPDATE documents SET id = ?1 WHERE id = 0;
                 INSERT INTO orphan_candidates (document_id) VALUES (?1), (?2) ON CONFLICT DO NOTHING",
                id,
                predecessor_id,
                added
            ))?;
            versions::mark_superseded(db, id, predecessor_id)?;
            new_ids.extend([(listed_id, predecessor_id), (listed_predecessor_id, id)]);
        }
    }
    db.execute(sql!("UPDATE documents SET predecessor_id = NULL WHERE predecessor_id IS NOT NULL")).map(drop)
}

/// Replaces the prefix `old` of all present and last paths with `new`.
pub fn relocate_documents(db: &mut Connection, old: &Path, new: &Path) -> Result<()> {
    let (lower, upper) = get_descendant_bounds(old);
    db.execute(sql!(
        "UPDATE OR IGNORE locations SET path = unhex(hex(?3) || hex(substr(path, length(?1) + 1)))
         WHERE path > ?1 AND path < ?2 AND directory_id = (SELECT id FROM directories WHERE path = ?4);
         UPDATE documents SET last_path = unhex(hex(?3) || hex(substr(last_path, length(?1) + 1)))
         WHERE last_path > ?1 AND last_path < ?2",
        lower,
        upper,
        get_descendant_bounds(new).0,
        path_to_bytes(new),
    ))
    .map(drop)
}
