//! Deletes every decision that could reveal what a removed source directory held.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::catalog::list_levels;
use crate::connection::sql;
use crate::decisions::{self, Decision, DecisionChange, DecisionKind, make_subject};
use crate::encoding::get_descendant_bounds;
use crate::{Connection, Result, documents};

/// Lists the subjects of the tags, topics and issuers that some document has.
fn list_used_subjects(db: &mut Connection) -> Result<FxHashSet<String>> {
    let subjects: Vec<String> = db.fetch_json_rows(sql!(
        "SELECT json_group_array(subject) FROM (
             SELECT subject FROM decisions WHERE kind IN ('tag', 'merged', 'anchor')
             UNION SELECT subject FROM declared_tags
             UNION SELECT issuer_key FROM catalog JOIN contents ON id = content_id WHERE issuer_key IS NOT NULL
             UNION SELECT subject FROM automatic_tags WHERE id IN (SELECT tag_id FROM automatic_taggings)
             UNION SELECT effective_subject FROM automatic_tags WHERE id IN (SELECT tag_id FROM automatic_taggings))"
    ))?;
    Ok(subjects.iter().flat_map(|subject| list_levels(subject)).map(str::to_owned).collect())
}

/// Deletes the absent documents that were last below `directory`, with their decisions, and the library's
/// decisions about tags and topics that only they had.
pub fn forget_directory(db: &mut Connection, directory: &Path) -> Result<()> {
    let (subjects_before, (lower, upper)) = (list_used_subjects(db)?, get_descendant_bounds(directory));
    db.execute(sql!(
        "DELETE FROM documents WHERE last_path > ?1 AND last_path < ?2
         AND NOT EXISTS (SELECT 1 FROM locations WHERE document_id = documents.id);
         UPDATE documents SET last_path = NULL WHERE last_path > ?1 AND last_path < ?2",
        lower,
        upper
    ))?;
    documents::delete_orphans(db)?;
    let unused = &subjects_before - &list_used_subjects(db)?;
    let path = directory.to_string_lossy();
    let is_revealing = |decision: &Decision| match decision.kind {
        DecisionKind::Alias => {
            unused.contains(&decision.subject) || unused.contains(&make_subject(&decision.value))
        }
        DecisionKind::Hidden
        | DecisionKind::Pinned
        | DecisionKind::Colour
        | DecisionKind::Topic
        | DecisionKind::Issuer => unused.contains(&decision.subject),
        DecisionKind::Dismissed => decision.subject.lines().any(|subject| unused.contains(subject)),
        DecisionKind::Move => unused.contains(&decision.value),
        DecisionKind::Search | DecisionKind::Rule => decision
            .value
            .split(&*path)
            .skip(1)
            .any(|rest| rest.is_empty() || rest.starts_with(['/', '\\', '"', ' '])),
        DecisionKind::Directory => Path::new(&decision.subject).starts_with(directory),
        _ => false,
    };
    let deletions = decisions::list_decisions(db)?.into_iter().filter(is_revealing).collect();
    decisions::apply_change(db, &DecisionChange { deletions, upserts: Vec::new() }).map(drop)
}

/// Whether an absent document was last below `directory`.
pub fn has_absent_documents_below(db: &mut Connection, directory: &Path) -> Result<bool> {
    let (lower, upper) = get_descendant_bounds(directory);
    db.fetch_scalar(sql!(
        "SELECT EXISTS (SELECT 1 FROM documents WHERE last_path > ?1 AND last_path < ?2
             AND NOT EXISTS (SELECT 1 FROM locations WHERE document_id = documents.id))",
        lower,
        upper
    ))
}
