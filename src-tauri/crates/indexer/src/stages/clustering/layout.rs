//! The topics and map points of a set of documents, between the store's rows and the `topics` crate's lists.

use rustc_hash::{FxHashMap, FxHashSet};
use store::clusters::{self, ClusterMember};
use store::extractions::DocumentSet;
use store::{Connection, ContentId, TopicId};
use topics::Topic;

use crate::Result;

/// Documents are indices into a [`DocumentSet`].
pub struct TopicLayout {
    pub topics: Vec<Topic>,
    /// The id of each topic that is stored, or that continues a stored one.
    ids: Vec<Option<TopicId>>,
    /// `None` for a document that is new.
    points: Vec<Option<[f32; 2]>>,
}

impl TopicLayout {
    /// The contents `new_ids` count as new even if they have a stored membership.
    pub fn load(db: &mut Connection, set: &DocumentSet, new_ids: &[ContentId]) -> store::Result<Self> {
        let rows = clusters::list_clusters(db)?;
        let topic_indices: FxHashMap<_, usize> = rows.iter().map(|row| row.id).zip(0..).collect();
        let get_index = |id: Option<TopicId>| topic_indices.get(&id?).copied();
        let to_topic = |row: &clusters::ClusterRow| Topic {
            name: row.name.clone(),
            parent: get_index(row.parent_id),
            documents: Vec::new(),
        };
        let mut topics: Vec<_> = rows.iter().map(to_topic).collect();
        let members: FxHashMap<_, _> = clusters::list_members(db, &set.content_ids)?
            .into_iter()
            .map(|member| (member.content_id, member))
            .collect();
        let (new_ids, mut points) = (FxHashSet::from_iter(new_ids), Vec::new());
        for (document, id) in (0..).zip(&set.content_ids) {
            let member = members.get(id);
            points.push(member.filter(|_| !new_ids.contains(id)).map(|member| member.point));
            let mut next = get_index(member.and_then(|member| member.cluster_id));
            while let Some(topic) = next.map(|index| &mut topics[index]) {
                topic.documents.push(document);
                next = topic.parent;
            }
        }
        Ok(Self { topics, ids: rows.iter().map(|row| Some(row.id)).collect(), points })
    }

    /// Clusters all documents again. A topic that continues an old one keeps its id.
    pub fn recluster(
        self,
        set: &DocumentSet,
        embed: impl Fn(&[&str]) -> Result<Vec<Vec<f32>>>,
    ) -> Result<Self> {
        let mut topics = topics::cluster_documents(&set.documents);
        topics::name_topics(&set.documents, &mut topics, embed)?;
        let ids = topics::match_topics(&self.topics, &topics).into_iter().map(|old| self.ids[old?]).collect();
        Ok(Self { topics, ids, points: topics::compute_map(&set.documents).into_iter().map(Some).collect() })
    }

    /// Adds the new documents to the topics and the map, and moves no other.
    pub fn extend(
        mut self,
        set: &DocumentSet,
        embed: impl Fn(&[&str]) -> Result<Vec<Vec<f32>>>,
    ) -> Result<Self> {
        let new_indices: Vec<u32> =
            (0..).zip(&self.points).filter(|(_, point)| point.is_none()).map(|(index, _)| index).collect();
        let (mut topics, points) = rayon::join(
            || topics::extend_topics(&set.documents, self.topics, &new_indices),
            || topics::extend_map(&set.documents, &self.points),
        );
        topics::name_topics(&set.documents, &mut topics, embed)?;
        self.ids.resize(topics.len(), None);
        Ok(Self { topics, ids: self.ids, points: points.into_iter().map(Some).collect() })
    }

    /// Inserts the topics after the first `stored_count`, and the memberships of the contents that satisfy
    /// `should_store`.
    pub fn store(
        &self,
        db: &mut Connection,
        set: &DocumentSet,
        stored_count: usize,
        should_store: impl Fn(ContentId) -> bool,
    ) -> store::Result<()> {
        let (mut ids, mut cluster_ids) = (self.ids.clone(), vec![None; set.documents.len()]);
        // Children follow their parents, so the deepest topic is assigned last.
        for (index, topic) in self.topics.iter().enumerate() {
            if index >= stored_count {
                let parent_id = topic.parent.and_then(|parent| ids[parent]);
                ids[index] = Some(clusters::insert_cluster(db, ids[index], &topic.name, parent_id)?);
            }
            for &document in &topic.documents {
                cluster_ids[document as usize] = ids[index];
            }
        }
        let mut members = Vec::new();
        for ((&content_id, cluster_id), point) in set.content_ids.iter().zip(cluster_ids).zip(&self.points) {
            members.extend(point.filter(|_| should_store(content_id)).map(|point| ClusterMember {
                content_id,
                cluster_id,
                point,
            }));
        }
        clusters::upsert_members(db, &mut members)
    }
}
