//! Decides whose decisions a new version of a file inherits, and which are only suggested.
//!
//! New content always starts as a new document. One that is saved in place inherits at once. Any other waits
//! for the end of the update, when it is known whether the original still exists and whether the match is
//! the only one. The order in which files are read therefore does not matter, and a crash loses nothing.

use std::path::{Path, PathBuf};

use platform::fs::{path_from_bytes, path_to_bytes};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::connection::sql;
use crate::contents::{self, OcrState};
use crate::decisions::{self, DecisionChange};
use crate::documents::{self, Absence, set_predecessor};
use crate::encoding::encode_json;
use crate::fingerprint::{Fingerprint, is_editable_format};
use crate::{Connection, DocumentId, Result};

/// These bound the cost of one file among any number of documents from its template.
const MAX_DOCUMENTS_PER_KEY: usize = 4;
const MAX_COMPARED_DOCUMENTS: usize = 4;

/// How a document relates to one with decisions.
#[derive(Clone, Copy, PartialEq, sqlx::Type)]
#[sqlx(rename_all = "snake_case")]
enum Relation {
    /// It is suggested to the user.
    Similar,
    /// A scan took the other's path, and they are compared once OCR has read it.
    AwaitsOcr,
    /// Pending: it continues a document that was imported or restored with the same path.
    SamePath,
    /// Pending: it has nearly the same text, and the same figures.
    NearlyIdentical,
}

/// A document that has just been found at `path`, or whose text OCR has just read.
pub struct NewVersion<'a> {
    pub document_id: DocumentId,
    pub path: &'a Path,
    /// The document that was at `path` until now.
    pub displaced_id: Option<DocumentId>,
    /// Whether the library has neither its text nor decisions about it yet.
    pub is_new: bool,
}

/// Compares new versions with the documents that have decisions.
#[derive(Default)]
pub struct VersionMatcher {
    /// Whether a scan will get text. If not, it is compared without.
    pub can_run_ocr: bool,
    /// Limits whose decisions are inherited, if it is given.
    pub source_ids: Option<FxHashSet<DocumentId>>,
}

/// A new version with what comparing it needs.
struct Subject<'a> {
    version: &'a NewVersion<'a>,
    fingerprint: Fingerprint,
    is_editable: bool,
    awaits_ocr: bool,
}

impl VersionMatcher {
    pub fn match_versions(&self, db: &mut Connection, versions: &[NewVersion]) -> Result<()> {
        let has_sources: bool =
            db.fetch_scalar(sql!("SELECT EXISTS (SELECT 1 FROM decisions WHERE document_id > 0)"))?;
        for version in versions {
            let displaced_id = version.displaced_id.filter(|&id| id != version.document_id);
            if has_sources && (version.is_new || displaced_id.is_some()) {
                self.match_version(db, version, displaced_id)?;
            } else if let Some(displaced_id) = displaced_id.filter(|_| version.is_new) {
                set_predecessor(db, version.document_id, displaced_id)?;
            }
        }
        Ok(())
    }

    /// Compares a scan that OCR has just read, or failed to read, with the document whose path it took.
    pub fn match_scan(&self, db: &mut Connection, document_id: DocumentId, path: &Path) -> Result<()> {
        let displaced_id = db.fetch_optional_scalar(sql!(
            "DELETE FROM likely_versions WHERE document_id = ?1 AND +relation = ?2 RETURNING source_id",
            document_id,
            Relation::AwaitsOcr
        ))?;
        let is_new = decisions::list_document_decisions(db, document_id)?.is_empty();
        self.match_versions(db, &[NewVersion { document_id, path, displaced_id, is_new }])
    }

    fn match_version(
        &self,
        db: &mut Connection,
        version: &NewVersion,
        displaced_id: Option<DocumentId>,
    ) -> Result<()> {
        let Some(content) = contents::find_read_outcome(db, version.document_id)? else { return Ok(()) };
        let subject = Subject {
            version,
            fingerprint: documents::compute_fingerprint(db, &content)?,
            is_editable: is_editable_format(&content.format),
            awaits_ocr: self.can_run_ocr && content.ocr == Some(OcrState::Pending),
        };
        let is_continuation = match displaced_id {
            Some(displaced_id) => match_displaced(db, &subject, displaced_id)?,
            None => false,
        };
        if is_continuation || !version.is_new { Ok(()) } else { self.match_elsewhere(db, &subject) }
    }

    fn match_elsewhere(&self, db: &mut Connection, subject: &Subject) -> Result<()> {
        let Subject { version, fingerprint, is_editable, .. } = subject;
        for source in list_sources(db, subject)? {
            let is_allowed = self.source_ids.as_ref().is_none_or(|ids| ids.contains(&source.id));
            let is_same_path = source.absence.is_none() && source.last_path == version.path;
            // A fingerprint without figures cannot tell two bills apart, but a note's name can.
            let has_same_figures = (source.fingerprint.has_same_figures(fingerprint))
                .unwrap_or(*is_editable && source.last_path.file_name() == version.path.file_name());
            let relation = if is_allowed && is_same_path && subject.must_wait_for_ocr(&source.fingerprint) {
                Relation::AwaitsOcr
            } else if is_allowed
                && is_same_path
                && source.fingerprint.is_continued_by(fingerprint, *is_editable)
            {
                Relation::SamePath
            } else if is_allowed && has_same_figures && source.fingerprint.has_nearly_same_text(fingerprint) {
                Relation::NearlyIdentical
            } else if source.fingerprint.is_likely_version(fingerprint, *is_editable) {
                Relation::Similar
            } else {
                continue;
            };
            set_relation(db, version.document_id, source.id, relation)?;
        }
        Ok(())
    }
}

impl Subject<'_> {
    fn must_wait_for_ocr(&self, earlier: &Fingerprint) -> bool {
        self.awaits_ocr && !earlier.is_empty()
    }
}

/// Returns whether `subject` is the next version of the document that it has displaced.
fn match_displaced(db: &mut Connection, subject: &Subject, displaced_id: DocumentId) -> Result<bool> {
    let NewVersion { document_id, is_new, .. } = *subject.version;
    let Some(earlier) = documents::find_fingerprint(db, displaced_id)? else {
        // Without decisions it passes on only its id, whatever the texts.
        if is_new {
            set_predecessor(db, document_id, displaced_id)?;
        }
        return Ok(is_new && subject.is_editable);
    };
    if subject.must_wait_for_ocr(&earlier) {
        set_relation(db, document_id, displaced_id, Relation::AwaitsOcr)?;
        return Ok(true);
    }
    let is_related = subject.fingerprint.is_empty() || earlier.is_related_to(&subject.fingerprint);
    // Another document of the library that is copied over a short note is not that note.
    let is_plausible = is_new || is_related && !has_other_location(db, subject.version)?;
    let is_continued = is_plausible && earlier.is_continued_by(&subject.fingerprint, subject.is_editable);
    if is_continued {
        inherit_decisions(db, displaced_id, document_id)?;
        set_predecessor(db, document_id, displaced_id)?;
    }
    Ok(is_continued)
}

fn has_other_location(db: &mut Connection, version: &NewVersion) -> Result<bool> {
    db.fetch_scalar(sql!(
        "SELECT EXISTS (SELECT 1 FROM locations WHERE document_id = ?1 AND path != ?2)",
        version.document_id,
        path_to_bytes(version.path)
    ))
}

/// A document with decisions.
struct Source {
    id: DocumentId,
    fingerprint: Fingerprint,
    last_path: PathBuf,
    absence: Option<Absence>,
}

/// Lists the documents that were last at the path of `subject`, and those that share its rarest keys.
fn list_sources(db: &mut Connection, subject: &Subject) -> Result<Vec<Source>> {
    let lists: Vec<Vec<DocumentId>> = db.fetch_json_rows(sql!(
        "SELECT json_group_array(json((SELECT json_group_array(document_id)
             FROM (SELECT document_id FROM signature_hashes WHERE hash = value LIMIT ?2)))) FROM json_each(?1)",
        encode_json(&subject.fingerprint.list_lookup_keys()),
        MAX_DOCUMENTS_PER_KEY as u32
    ))?;
    let mut scores = FxHashMap::<_, f32>::default();
    for ids in &lists {
        for &id in ids {
            *scores.entry(id).or_default() += (ids.len() as f32).powi(-3);
        }
    }
    let mut ids: Vec<_> = scores.keys().copied().collect();
    ids.sort_by(|a, b| scores[b].total_cmp(&scores[a]).then(a.cmp(b)));
    ids.truncate(MAX_COMPARED_DOCUMENTS);
    let rows = db.fetch_all(sql!(
        "SELECT id, signature, figures, ifnull(last_path, x''), absence FROM documents
         WHERE id != ?3 AND id IN (SELECT value FROM json_each(?1) UNION ALL
             SELECT id FROM documents WHERE last_path = ?2 AND signature IS NOT NULL AND absence IS NULL)
         AND EXISTS (SELECT 1 FROM decisions WHERE document_id = documents.id)",
        encode_json(&ids),
        path_to_bytes(subject.version.path),
        subject.version.document_id,
    ))?;
    let decode = |(id, signature, figures, last_path, absence)| {
        let fingerprint = documents::decode_fingerprint(signature, figures)?;
        Some(Source { id, fingerprint, last_path: path_from_bytes(last_path), absence })
    };
    Ok(rows.into_iter().filter_map(decode).collect())
}

fn set_relation(
    db: &mut Connection,
    id: DocumentId,
    source_id: DocumentId,
    relation: Relation,
) -> Result<()> {
    let statement = "REPLACE INTO likely_versions (document_id, source_id, relation) VALUES (?1, ?2, ?3)";
    db.execute(sql!(statement, id, source_id, relation)).map(drop)
}

/// Gives document `id` the decisions of `source_id`, in place of any that conflict. Returns the inverse.
fn inherit_decisions(db: &mut Connection, source_id: DocumentId, id: DocumentId) -> Result<DecisionChange> {
    let inherited = decisions::list_document_decisions(db, source_id)?;
    let upserts = inherited.iter().map(|decision| decision.for_document(id)).collect();
    let inverse = decisions::apply_change(db, &DecisionChange { deletions: Vec::new(), upserts })?;
    // A version without text, such as a truncated file, is recognised by the last text that it had.
    if documents::find_fingerprint(db, id)?.is_some_and(|own| own.is_empty())
        && let Some(fingerprint) = documents::find_fingerprint(db, source_id)?
    {
        documents::set_fingerprint(db, id, &fingerprint)?;
    }

    db.execute(sql!("DELETE FROM likely_versions WHERE document_id = ?1", id))?;
    Ok(inverse)
}

/// Marks an absent document whose decisions `successor_id` has inherited. Only its hash finds it afterwards.
pub fn mark_superseded(db: &mut Connection, id: DocumentId, successor_id: DocumentId) -> Result<()> {
    let is_superseded: bool = db.fetch_scalar(sql!(
        "SELECT EXISTS (SELECT 1 FROM decisions WHERE document_id = ?2) AND NOT EXISTS (
             SELECT kind, subject FROM decisions WHERE document_id = ?1
             EXCEPT SELECT kind, subject FROM decisions WHERE document_id = ?2)",
        id,
        successor_id
    ))?;
    if is_superseded {
        db.execute(sql!(
            "UPDATE documents SET absence = 'superseded', signature = NULL, figures = NULL WHERE id = ?1;
             DELETE FROM signature_hashes WHERE document_id = ?1;
             UPDATE OR IGNORE likely_versions SET source_id = ?2 WHERE source_id = ?1 AND document_id != ?2;
             DELETE FROM likely_versions WHERE source_id = ?1",
            id,
            successor_id
        ))?;
    }
    Ok(())
}

pub(crate) fn has_pending_matches(db: &mut Connection) -> Result<bool> {
    db.fetch_scalar(sql!(
        "SELECT EXISTS (SELECT 1 FROM likely_versions WHERE relation IN ('same_path', 'nearly_identical'))"
    ))
}

#[derive(Default)]
pub struct Inheritances {
    /// Each document, with the one whose decisions it has inherited.
    pub pairs: Vec<(DocumentId, DocumentId)>,
    pub inverse: DecisionChange,
}

/// Lets each pending match inherit if its original is gone and neither has another match, and turns the
/// rest into suggestions.
pub fn resolve_pending_matches(db: &mut Connection) -> Result<Inheritances> {
    let mut inheritances = Inheritances::default();
    let mut matched_ids = FxHashSet::default();
    for relation in [Relation::SamePath, Relation::NearlyIdentical] {
        // An original is not gone while a version at its own path has inherited, or still waits for OCR.
        let mut matches: Vec<(DocumentId, DocumentId, bool)> = db.fetch_all(sql!(
            "SELECT document_id, source_id, NOT EXISTS (SELECT 1 FROM locations WHERE document_id = source_id)
                 AND NOT EXISTS (SELECT 1 FROM documents WHERE predecessor_id = source_id AND signature IS NOT NULL)
                 AND NOT EXISTS (SELECT 1 FROM likely_versions AS scans
                     WHERE scans.source_id = versions.source_id AND +scans.relation = ?2)
             FROM likely_versions AS versions WHERE relation = ?1",
            relation,
            Relation::AwaitsOcr
        ))?;
        db.execute(sql!(
            "UPDATE likely_versions SET relation = ?2 WHERE relation = ?1",
            relation,
            Relation::Similar
        ))?;
        matches.retain(|(id, source_id, _)| !matched_ids.contains(id) && !matched_ids.contains(source_id));
        let mut match_counts = FxHashMap::<_, u32>::default();
        for id in matches.iter().flat_map(|&(id, source_id, _)| [id, source_id]) {
            *match_counts.entry(id).or_default() += 1;
        }
        for (id, source_id, is_gone) in matches {
            if is_gone && match_counts[&id] == 1 && match_counts[&source_id] == 1 {
                inheritances.inverse.add_later_inverse(inherit_decisions(db, source_id, id)?);
                inheritances.pairs.push((id, source_id));
                matched_ids.extend([id, source_id]);
            }
        }
    }
    Ok(inheritances)
}

/// A document that may be a version of another, which has decisions that it lacks.
#[derive(sqlx::FromRow)]
pub struct Suggestion {
    pub document_id: DocumentId,
    pub source_id: DocumentId,
}

pub fn list_suggestions(db: &mut Connection, id: Option<DocumentId>) -> Result<Vec<Suggestion>> {
    db.fetch_all(sql!(
        "SELECT document_id, source_id FROM likely_versions AS versions
         WHERE document_id BETWEEN ?1 AND ?2
         AND EXISTS (SELECT 1 FROM locations WHERE locations.document_id = versions.document_id)
         AND EXISTS (SELECT kind, subject FROM decisions
             WHERE document_id = source_id AND +kind NOT IN ('anchor', 'selected', 'merged')
                 AND (+kind, value) != ('tag', 'removed')
             EXCEPT SELECT kind, subject FROM decisions WHERE decisions.document_id = versions.document_id)
         ORDER BY document_id, source_id",
        id.unwrap_or_default(),
        id.unwrap_or(DocumentId(u32::MAX)),
    ))
}

/// Stops suggesting any other document's decisions for `id`.
pub fn dismiss_suggestions(db: &mut Connection, id: DocumentId) -> Result<()> {
    crate::catalog::mark_changed(db)?;
    db.execute(sql!("DELETE FROM likely_versions WHERE document_id = ?1 AND +relation = 'similar'", id))
        .map(drop)
}

/// Lists the absent documents whose decisions no other version has, in the order of their last paths.
pub fn list_waiting_documents(db: &mut Connection) -> Result<Vec<DocumentId>> {
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(id) FROM (SELECT id FROM documents
             WHERE id IN (SELECT document_id FROM decisions WHERE kind NOT IN ('anchor', 'selected', 'merged'))
             AND absence IS NOT 'superseded' AND NOT EXISTS (SELECT 1 FROM locations WHERE document_id = documents.id)
             ORDER BY last_path)"
    ))
}
