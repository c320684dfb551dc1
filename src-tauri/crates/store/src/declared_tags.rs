//! The tags that come from a file or a rule, and not from a decision on the document.

use std::path::Path;

use platform::fs::path_to_bytes;
use rustc_hash::FxHashSet;

use crate::connection::sql;
use crate::decisions::{Decision, find_decision, make_subject};
use crate::encoding::encode_json;
use crate::{Connection, ContentId, Result};

/// Records the file manager's tags of the locations at `files`, which the same transaction has upserted.
pub fn set_desktop_tags(db: &mut Connection, files: &[(&Path, Vec<String>)]) -> Result<()> {
    if db.fetch_scalar(sql!("SELECT EXISTS (SELECT 1 FROM desktop_tags)"))? {
        db.execute_with_rows(
            "DELETE FROM desktop_tags WHERE location_id IN (SELECT id FROM locations WHERE path IN ($ROWS))",
            files.iter().map(|(path, _)| (path_to_bytes(path),)),
        )?;
    }
    let tagged = files.iter().filter(|(_, names)| !names.is_empty());
    db.execute_with_rows(
        "INSERT INTO desktop_tags (location_id, names)
         SELECT id, column2 FROM ($ROWS) CROSS JOIN locations ON path = column1",
        tagged.map(|(path, names)| (path_to_bytes(path), encode_json(names))),
    )
}

/// Lists the contents to which `rule` gives its tag.
pub fn list_rule_matches(db: &mut Connection, rule: &Decision) -> Result<FxHashSet<ContentId>> {
    let ids: Vec<ContentId> = db.fetch_json_rows(sql!(
        "SELECT json_group_array(content_id) FROM declared_tags WHERE subject = ?1 AND source = 'rule'",
        &rule.subject
    ))?;
    Ok(ids.into_iter().collect())
}

/// Counts the matches of `rule` that show its tag, whose present name is `tag`.
pub fn count_rule_taggings(db: &mut Connection, rule: &Decision, tag: &str) -> Result<u32> {
    db.fetch_scalar(sql!(
        "SELECT count(*) FROM declared_tags CROSS JOIN taggings USING (content_id)
         WHERE subject = ?1 AND declared_tags.source = 'rule' AND tag_id = (SELECT id FROM tags WHERE subject = ?2)",
        &rule.subject,
        make_subject(tag)
    ))
}

/// Makes `ids` the matches of `rule`, unless that has been changed or deleted meanwhile.
pub fn set_rule_matches(db: &mut Connection, rule: &Decision, ids: &FxHashSet<ContentId>) -> Result<()> {
    if find_decision(db, rule.kind, &rule.name)?.as_ref() != Some(rule) {
        return Ok(());
    }
    let previous = list_rule_matches(db, rule)?;
    db.execute(sql!(
        "DELETE FROM declared_tags
         WHERE content_id IN (SELECT value FROM json_each(?3)) AND source = 'rule' AND +subject = ?1;
         INSERT INTO declared_tags (content_id, source, subject, name)
         SELECT contents.id, 'rule', ?1, ?2 FROM json_each(?4) CROSS JOIN contents ON contents.id = value",
        &rule.subject,
        &rule.name,
        encode_json(&(&previous - ids)),
        encode_json(&(ids - &previous)),
    ))
    .map(drop)
}

/// Whether a file or a rule declares the tag with `subject`, or one of its children.
pub fn is_declared(db: &mut Connection, subject: &str) -> Result<bool> {
    db.fetch_scalar(sql!(
        "SELECT EXISTS (SELECT 1 FROM declared_tags WHERE subject = ?1 OR subject > ?1 || '/' AND subject < ?1 || '0')",
        subject
    ))
}
