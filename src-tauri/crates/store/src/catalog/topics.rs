//! Queries for the effective topics.

use std::path::PathBuf;

use platform::fs::path_from_bytes;
use serde::Deserialize;

use crate::connection::sql;
use crate::{Connection, DocumentId, Error, Result, TopicId};

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct TopicRow {
    pub id: TopicId,
    pub name: String,
    pub parent_id: Option<TopicId>,
    /// The subject of the user's decisions about it.
    pub subject: Option<String>,
}

/// Lists parents before their children, and Unsorted last. A topic may have no documents.
pub fn list_topics(db: &mut Connection) -> Result<Vec<TopicRow>> {
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(json_array(id, name, parent_id, subject) ORDER BY position) FROM topics"
    ))
}

pub fn get_topic(db: &mut Connection, id: TopicId) -> Result<TopicRow> {
    list_topics(db)?.into_iter().find(|topic| topic.id == id).ok_or(Error::TopicNotFound(id))
}

/// Lists the documents of a topic and of its children, in the order of their paths.
pub fn list_topic_documents(db: &mut Connection, id: TopicId) -> Result<Vec<DocumentId>> {
    db.fetch_json_rows(sql!(
        "SELECT json_group_array(document_id ORDER BY path) FROM catalog CROSS JOIN contents ON contents.id = content_id
         WHERE topic_id IN (SELECT id FROM topics WHERE id = ?1 OR parent_id = ?1)",
        id
    ))
}

/// Lists all paths of [`list_topic_documents`].
pub fn list_topic_paths(db: &mut Connection, id: TopicId) -> Result<Vec<PathBuf>> {
    let paths: Vec<serde_bytes::ByteBuf> = db.fetch_json_rows(sql!(
        "SELECT json_group_array(CAST(locations.path AS TEXT) ORDER BY catalog.path, locations.path) FROM catalog
         CROSS JOIN contents ON contents.id = content_id CROSS JOIN locations USING (document_id)
         WHERE topic_id IN (SELECT id FROM topics WHERE id = ?1 OR parent_id = ?1)",
        id
    ))?;
    Ok(paths.into_iter().map(|path| path_from_bytes(path.into_vec())).collect())
}

#[derive(Deserialize)]
pub struct MapPoint {
    pub document_id: DocumentId,
    pub topic_id: TopicId,
    pub x: f32,
    pub y: f32,
}

pub fn list_map_points(db: &mut Connection) -> Result<Vec<MapPoint>> {
    // As integers, since SQLite formats a real number ten times more slowly.
    const SCALE: f32 = 1e7;
    let mut points: Vec<MapPoint> = db.fetch_json_rows(sql!(
        "SELECT json_group_array(json_array(document_id, ifnull(topic_id, 0), CAST(x * ?1 AS INTEGER),
             CAST(y * ?1 AS INTEGER)))
         FROM cluster_members CROSS JOIN catalog USING (content_id) CROSS JOIN contents ON id = content_id",
        SCALE
    ))?;
    for point in &mut points {
        (point.x, point.y) = (point.x / SCALE, point.y / SCALE);
    }
    Ok(points)
}
