//! Queries for the effective tags.

use language::{Language, fold_text, make_phrase_key};
use serde::{Deserialize, Serialize};

use crate::connection::sql;
use crate::decisions::{DecisionKind, find_decision, make_subject};
use crate::encoding::{deserialize_flag, encode_json};
use crate::{Connection, ContentId, DocumentId, Result, TagId};

/// Where a document has a tag from several sources, the greatest counts.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, sqlx::Type, ts_rs::TS,
)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum TagSource {
    #[default]
    Auto,
    Rule,
    /// Written in the document, or put on its file by a file manager.
    File,
    User,
}

#[derive(Debug, Clone, Deserialize)]
pub struct TagRow {
    pub id: TagId,
    pub name: String,

    pub colour: Option<String>,
    #[serde(deserialize_with = "deserialize_flag")]
    pub is_pinned: bool,
    /// With the documents of its children.
    pub document_count: u32,
    /// The greatest on any document.
    pub source: TagSource,
}

macro_rules! tag_columns {
    () => {
        "json_array(tags.id, tags.name, colour, is_pinned, document_count,
             iif(user_count > 0, 'user', file_count > 0, 'file', rule_count > 0, 'rule', 'auto'))"
    };
}

/// Selects the [`TagRow`]s that satisfy a condition: pinned first, then the most used.
macro_rules! select_tags {
    ($condition:literal) => {
        concat!(
            "SELECT json_group_array(",
            tag_columns!(),
            ") FROM (SELECT id, name, colour, is_pinned, document_count, user_count, file_count, rule_count
             FROM tags WHERE ",
            $condition,
            " ORDER BY +is_pinned DESC, document_count DESC, subject) AS tags"
        )
    };
}

/// Lists all tags: pinned first, then the most used. The other lists have the same order.
pub fn list_tags(db: &mut Connection) -> Result<Vec<TagRow>> {
    db.fetch_json_rows(sql!(concat!(
        "SELECT json_group_array(",
        tag_columns!(),
        ") FROM (SELECT id, name, colour, is_pinned, document_count, user_count, file_count, rule_count
             FROM tags ORDER BY is_pinned DESC, document_count DESC, subject) AS tags"
    )))
}

pub fn count_tags(db: &mut Connection) -> Result<u32> {
    db.fetch_scalar(sql!("SELECT count(*) FROM tags"))
}

/// Finds the tag with `name`, in any case.
pub fn find_tag_named(db: &mut Connection, name: &str) -> Result<Option<TagRow>> {
    Ok(db.fetch_json_rows(sql!(select_tags!("subject = ?1"), make_subject(name)))?.pop())
}

/// Finds the tag with `name`, or else the one that it was renamed to, or of which it is another spelling.
pub fn find_tag(db: &mut Connection, name: &str) -> Result<Option<TagRow>> {
    if let Some(tag) = find_tag_named(db, name)? {
        return Ok(Some(tag));
    }
    if let Some(alias) = find_decision(db, DecisionKind::Alias, name)?
        && let Some(tag) = find_tag_named(db, &alias.value)?
    {
        return Ok(Some(tag));
    }
    let mut tags = db.fetch_json_rows(sql!(select_tags!("folded_name = ?1"), fold_text(name)))?;
    if tags.is_empty() {
        tags = list_tags_for_phrases(db, &[&make_phrase_key(name, Language::ENGLISH)], &[])?;
    }
    Ok(tags.into_iter().next())
}

/// Lists the tags that stand for any of the phrase `keys`, or have any of `names`.
pub fn list_tags_for_phrases(db: &mut Connection, keys: &[&str], names: &[&str]) -> Result<Vec<TagRow>> {
    db.fetch_json_rows(sql!(
        select_tags!(
            "subject IN (SELECT value FROM json_each(?2) UNION ALL
                 SELECT effective_subject FROM automatic_tag_variants JOIN automatic_tags ON automatic_tags.id = tag_id
                 WHERE NOT is_hidden AND key IN (SELECT value FROM json_each(?1)))"
        ),
        encode_json(keys),
        encode_json(&names.iter().map(|name| make_subject(name)).collect::<Vec<_>>()),
    ))
}

pub fn list_tags_with_prefix(db: &mut Connection, folded_prefix: &str) -> Result<Vec<TagRow>> {
    db.fetch_json_rows(sql!(
        select_tags!("folded_name >= ?1 AND folded_name < ?1 || char(0x10ffff)"),
        folded_prefix
    ))
}

/// Lists the tags that have one of the folded `words`, or a word that starts with one of `prefixes`.
pub fn list_tags_with_words(db: &mut Connection, words: &[&str], prefixes: &[&str]) -> Result<Vec<TagRow>> {
    db.fetch_json_rows(sql!(
        select_tags!(
            "id IN (SELECT tag_id FROM json_each(?1) CROSS JOIN tag_words ON word = value UNION ALL
                 SELECT tag_id FROM json_each(?2) CROSS JOIN tag_words ON word >= value AND word < value || char(0x10ffff))"
        ),
        encode_json(words),
        encode_json(prefixes),
    ))
}

/// Whether an automatic tag goes by `name` because that is a spelling of its phrase, and not by an alias.
pub fn has_automatic_tag_named(db: &mut Connection, name: &str) -> Result<bool> {
    let rows: Vec<(String, String, Option<String>)> = db.fetch_all(sql!(
        "SELECT subject, language, key FROM automatic_tags LEFT JOIN automatic_tag_variants ON tag_id = id
         WHERE effective_subject = ?1",
        make_subject(name)
    ))?;
    Ok(rows.into_iter().any(|(subject, language, key)| {
        subject == make_subject(name) || key == Some(make_phrase_key(name, Language::from_code(&language)))
    }))
}

/// Counts those of `ids` that have the tag with `subject`, shown or hidden, other than through a child.
pub fn count_directly_tagged(db: &mut Connection, subject: &str, ids: &[DocumentId]) -> Result<u32> {
    db.fetch_scalar(sql!(
        "SELECT count(DISTINCT chosen.value) FROM json_each(?2) AS chosen WHERE ifnull(
             (SELECT decisions.value = 'added' FROM decisions
              WHERE document_id = chosen.value AND +kind = 'tag' AND subject = ?1),
             EXISTS (SELECT 1 FROM contents CROSS JOIN automatic_taggings ON content_id = contents.id
                 CROSS JOIN automatic_tags ON automatic_tags.id = tag_id
                 WHERE document_id = chosen.value AND effective_subject = ?1)
             OR EXISTS (SELECT 1 FROM contents CROSS JOIN taggings ON content_id = contents.id
                 CROSS JOIN tags ON tags.id = tag_id
                 WHERE document_id = chosen.value AND subject = ?1 AND NOT is_inherited))",
        subject,
        encode_json(ids)
    ))
}

/// Lists the keys of the keyphrases that `tag` stands for.
pub fn list_tag_variants(db: &mut Connection, tag: &TagRow) -> Result<Vec<String>> {
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(key) FROM automatic_tags JOIN automatic_tag_variants ON tag_id = id
         WHERE effective_subject = ?1",
        make_subject(&tag.name)
    ))
}

#[derive(Clone, Copy, Deserialize)]
pub struct TagMember {
    pub content_id: ContentId,
    /// How central the tag is to the document, up to 1.
    pub weight: f32,
    #[serde(deserialize_with = "deserialize_flag")]
    pub is_from_rule_only: bool,
}

/// Lists the documents of each tag and of its children.
pub fn list_tag_members(db: &mut Connection, ids: &[TagId]) -> Result<Vec<TagMember>> {
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(json_array(content_id, weight, is_from_rule_only))
         FROM json_each(?1) CROSS JOIN taggings ON tag_id = value",
        encode_json(ids)
    ))
}

/// Lists the documents that have any of the tags from one of `sources`.
pub fn list_tagged(db: &mut Connection, ids: &[TagId], sources: &[TagSource]) -> Result<Vec<ContentId>> {
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(content_id) FROM json_each(?1) AS tag CROSS JOIN json_each(?2) AS sources
         CROSS JOIN taggings ON tag_id = tag.value AND source = sources.value",
        encode_json(ids),
        encode_json(sources)
    ))
}

/// Lists the documents that have no tag other than those that rules give.
pub fn list_untagged_without_rules(db: &mut Connection) -> Result<Vec<ContentId>> {
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(content_id) FROM catalog WHERE NOT EXISTS (
             SELECT 1 FROM taggings WHERE taggings.content_id = catalog.content_id AND NOT is_from_rule_only)"
    ))
}

#[derive(Deserialize)]
pub struct DocumentTag {
    pub tag: TagRow,
    pub source: TagSource,
}

/// Lists, for each of `ids`, the tags that it does not merely inherit: the user's first, then the most
/// central.
pub fn list_document_tags(db: &mut Connection, ids: &[ContentId]) -> Result<Vec<Vec<DocumentTag>>> {
    db.fetch_json_rows(sql!(
        concat!(
            "SELECT json_group_array(json((SELECT json_group_array(json_array(",
            tag_columns!(),
            ", source) ORDER BY source = 'auto', source DESC, weight DESC, is_pinned DESC, document_count DESC, subject)
                 FROM taggings JOIN tags ON tags.id = tag_id WHERE content_id = value AND NOT is_inherited)))
             FROM json_each(?1)"
        ),
        encode_json(ids)
    ))
}
