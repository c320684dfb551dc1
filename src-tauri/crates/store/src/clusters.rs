//! What clustering computes: the clusters, the map and the automatic tags.

use language::Language;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::catalog::TagNames;
use crate::connection::sql;
use crate::decisions::make_subject;
use crate::encoding::encode_json;
use crate::{AutomaticTagId, Connection, ContentId, Result, TopicId};

/// The columns of the table `clustering`.
#[derive(Debug, Clone, Default, PartialEq, sqlx::FromRow)]
pub struct ClusteringState {
    pub key: String,
    pub clustered_count: u32,
    /// Negative while the documents that a clustering left out are still queued.
    pub cluster_drift: i64,
    pub tag_drift: i64,
}

/// The changes that the clusters do not reflect yet.
pub struct Backlog {
    pub added_ids: Vec<ContentId>,
    pub removed_count: u32,
    last_queue_id: i64,
}

pub fn get_clustering_state(db: &mut Connection) -> Result<ClusteringState> {
    db.fetch_one(sql!("SELECT key, clustered_count, cluster_drift, tag_drift FROM clustering"))
}

pub fn get_backlog(db: &mut Connection) -> Result<Backlog> {
    let added_ids =
        db.fetch_json_rows(sql!("SELECT json_group_array(content_id) FROM unclustered_contents"))?;
    let (removed_count, last_queue_id) = db.fetch_one(sql!(
        "SELECT removed_count, (SELECT ifnull(max(id), 0) FROM unclustered_contents) FROM clustering"
    ))?;
    Ok(Backlog { added_ids, removed_count, last_queue_id })
}

/// Records that `backlog` has been processed. Changes that came after it was read stay queued.
pub fn finish_backlog(db: &mut Connection, backlog: &Backlog, state: &ClusteringState) -> Result<()> {
    db.execute(sql!("DELETE FROM unclustered_contents WHERE id <= ?1", backlog.last_queue_id))?;
    db.execute(sql!(
        "UPDATE clustering SET key = ?1, clustered_count = ?2, cluster_drift = ?3, tag_drift = ?4,
             removed_count = max(removed_count - ?5, 0)",
        &state.key,
        state.clustered_count,
        state.cluster_drift,
        state.tag_drift,
        backlog.removed_count,
    ))
    .map(drop)
}

/// Queues the extracted contents that have no point on the map, and returns their number.
pub fn queue_unclustered(db: &mut Connection) -> Result<u32> {
    db.execute(sql!(
        "REPLACE INTO unclustered_contents (content_id)
         SELECT content_id FROM extractions WHERE content_id NOT IN (SELECT content_id FROM cluster_members)"
    ))
    .map(|count| count as u32)
}

#[derive(Debug, Clone, sqlx::FromRow)]
pub struct ClusterRow {
    pub id: TopicId,
    pub name: String,
    pub parent_id: Option<TopicId>,
    /// Without the members of its children.
    pub member_count: u32,
}

/// Lists parents before their children.
pub fn list_clusters(db: &mut Connection) -> Result<Vec<ClusterRow>> {
    db.fetch_all(sql!("SELECT id, name, parent_id, member_count FROM clusters ORDER BY position"))
}

/// Appends a cluster. It gets an unused id unless `id` is given.
pub fn insert_cluster(
    db: &mut Connection,
    id: Option<TopicId>,
    name: &str,
    parent_id: Option<TopicId>,
) -> Result<TopicId> {
    db.fetch_scalar(sql!(
        "INSERT INTO clusters (id, position, name, parent_id)
         SELECT ?1, ifnull(max(position), 0) + 1, ?2, ?3 FROM clusters RETURNING id",
        id,
        name,
        parent_id
    ))
}

#[derive(Debug, Clone, Copy, Deserialize)]
pub struct ClusterMember {
    pub content_id: ContentId,
    /// The deepest cluster, or `None` for Unsorted.
    pub cluster_id: Option<TopicId>,
    /// The point on the map.
    pub point: [f32; 2],
}

pub fn list_members(db: &mut Connection, ids: &[ContentId]) -> Result<Vec<ClusterMember>> {
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(json_array(content_id, cluster_id, json_array(x, y)))
         FROM json_each(?1) CROSS JOIN cluster_members ON content_id = value",
        encode_json(ids)
    ))
}

/// Lists up to `count` members of each cluster.
pub fn sample_members(db: &mut Connection, count: u32) -> Result<Vec<ContentId>> {
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(content_id) FROM clusters CROSS JOIN cluster_members
         WHERE content_id IN (SELECT content_id FROM cluster_members WHERE cluster_id = clusters.id LIMIT ?1)",
        count
    ))
}

/// Replaces any earlier membership of these contents. Deleted contents are skipped.
pub fn upsert_members(db: &mut Connection, members: &mut [ClusterMember]) -> Result<()> {
    members.sort_unstable_by_key(|member| member.content_id);
    db.execute_with_rows(
        "DELETE FROM cluster_members WHERE content_id IN ($ROWS)",
        members.iter().map(|member| (member.content_id,)),
    )?;
    db.execute_with_rows(
        "INSERT INTO cluster_members (content_id, cluster_id, x, y)
         SELECT id, column2, column3, column4 FROM ($ROWS) JOIN contents ON id = column1",
        members.iter().map(|member| (member.content_id, member.cluster_id, member.point[0], member.point[1])),
    )
}

/// Deletes the clusters, the map and the automatic tags, which the next update computes again.
pub fn clear_clustering(db: &mut Connection) -> Result<()> {
    db.execute(sql!(
        "DELETE FROM clusters; DELETE FROM cluster_members; DELETE FROM automatic_taggings;
         DELETE FROM automatic_tag_variants; DELETE FROM automatic_tags; UPDATE clustering SET key = ''"
    ))
    .map(drop)
}

pub struct NewAutomaticTag {
    pub name: String,
    pub language: Language,
    /// The keys of the keyphrases that it stands for.
    pub variants: Vec<String>,
}

/// Returns the ids of `tags`, in the same order.
pub fn insert_automatic_tags(db: &mut Connection, tags: &[NewAutomaticTag]) -> Result<Vec<AutomaticTagId>> {
    let first_id: u32 = db.fetch_scalar(sql!("SELECT ifnull(max(id), 0) + 1 FROM automatic_tags"))?;
    let ids: Vec<_> = (first_id..).map(AutomaticTagId).take(tags.len()).collect();
    let mut names = TagNames::load(db)?;
    let rows = ids.iter().zip(tags).map(|(&id, tag)| {
        let effective = names.resolve_automatic(&tag.name, &tag.variants, tag.language);
        let (subject, effective_subject) = (make_subject(&tag.name), make_subject(&effective.name));
        let code = tag.language.code();
        (
            id,
            &*tag.name,
            subject,
            code,
            effective.name,
            effective_subject,
            effective.is_nested,
            effective.is_hidden,
        )
    });
    db.execute_with_rows(
        "INSERT INTO automatic_tags (id, name, subject, language, effective_name, effective_subject, is_nested, is_hidden)
         $ROWS",
        rows,
    )?;
    db.execute_with_rows(
        "INSERT INTO automatic_tag_variants (tag_id, key) $ROWS ON CONFLICT DO NOTHING",
        ids.iter().zip(tags).flat_map(|(&id, tag)| tag.variants.iter().map(move |key| (id, &**key))),
    )?;
    Ok(ids)
}

pub struct AutomaticTagging {
    pub content_id: ContentId,
    pub tag_id: AutomaticTagId,
    /// How central the tag is to the document, from 0 to 1.
    pub weight: f32,
}

/// Replaces the automatic tags of the contents in `taggings`. Deleted contents are skipped.
pub fn replace_automatic_taggings(db: &mut Connection, taggings: &mut [AutomaticTagging]) -> Result<()> {
    taggings.sort_unstable_by_key(|tagging| (tagging.content_id, tagging.tag_id));
    db.execute_with_rows(
        "DELETE FROM automatic_taggings WHERE content_id IN ($ROWS)",
        taggings.chunk_by(|a, b| a.content_id == b.content_id).map(|run| (run[0].content_id,)),
    )?;
    db.execute_with_rows(
        "INSERT INTO automatic_taggings (content_id, tag_id, weight)
         SELECT id, column2, column3 FROM ($ROWS) JOIN contents ON id = column1 WHERE true ON CONFLICT DO NOTHING",
        taggings.iter().map(|tagging| (tagging.content_id, tagging.tag_id, tagging.weight)),
    )
}

/// Loads the automatic tags that stand for any of the phrase `keys`, and those of the `common_count` most
/// used tags. The ids are in the order of the vocabulary's indices.
pub fn load_tag_vocabulary(
    db: &mut Connection,
    keys: &[&str],
    common_count: u32,
) -> Result<(Vec<AutomaticTagId>, topics::TagVocabulary)> {
    let rows: Vec<(String, AutomaticTagId, String, String, u32)> = db.fetch_json_rows(sql!(
        "SELECT json_group_array(json_array(variants.key, automatic_tags.id, automatic_tags.name, language,
             ifnull(document_count, 0)))
         FROM automatic_tag_variants AS variants CROSS JOIN automatic_tags ON automatic_tags.id = tag_id
         LEFT JOIN tags ON tags.subject = effective_subject
         WHERE tag_id IN (
             SELECT tag_id FROM automatic_tag_variants WHERE key IN (SELECT value FROM json_each(?1)) UNION ALL
             SELECT id FROM automatic_tags
             WHERE effective_subject IN (SELECT subject FROM tags ORDER BY is_pinned DESC, document_count DESC LIMIT ?2))",
        encode_json(keys),
        common_count
    ))?;
    let (mut ids, mut tags) = (Vec::new(), Vec::new());
    let (mut index_by_id, mut index_by_key) = (FxHashMap::default(), FxHashMap::default());
    for (key, id, name, language, document_count) in rows {
        let index = *index_by_id.entry(id).or_insert_with(|| {
            ids.push(id);
            tags.push(topics::KnownTag { name, language: Language::from_code(&language), document_count });
            ids.len() - 1
        });
        index_by_key.entry(key).or_insert(index);
    }
    Ok((ids, topics::TagVocabulary::new(tags, index_by_key)))
}
