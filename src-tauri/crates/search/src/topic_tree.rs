//! The topics that have documents, with their counts.

use std::cmp::Reverse;

use store::catalog::{self, Facet, FacetField};
use store::{Connection, FacetId, Result, TopicId};

use crate::api::Topic;
use crate::query::format_filter;

pub struct TopicNode {
    pub topic: Topic,
    pub facet_id: FacetId,
}

/// In pre-order: the largest first at each level, and Unsorted last.
pub struct TopicTree(pub Vec<TopicNode>);

impl TopicTree {
    pub fn load(db: &mut Connection) -> Result<Self> {
        let facets = catalog::list_facets(db, FacetField::Topic)?;
        let facets: rustc_hash::FxHashMap<_, &Facet> =
            facets.iter().filter_map(|facet| Some((facet.value.parse::<TopicId>().ok()?, facet))).collect();
        let rows = catalog::list_topics(db)?;
        let get_rank = |id: TopicId| {
            let document_count = facets.get(&id).map(|facet| facet.document_count);
            (id == TopicId::UNSORTED, Reverse(document_count), rows.iter().position(|row| row.id == id))
        };
        let mut nodes = Vec::new();
        for row in &rows {
            let Some(facet) = facets.get(&row.id) else { continue };
            // The id keeps a query working through a rename, and the name keeps it readable.
            let filter = format_filter("topic", &format!("{}#{}", row.name, row.id));
            let (name, documents) = (row.name.clone(), facet.document_count);
            let topic = Topic { id: row.id, name, parent: row.parent_id, filter, documents };
            nodes.push(TopicNode { topic, facet_id: facet.id });
        }
        nodes.sort_by_cached_key(|TopicNode { topic, .. }| {
            (get_rank(topic.parent.unwrap_or(topic.id)), topic.parent.map(|_| get_rank(topic.id)))
        });
        Ok(Self(nodes))
    }

    pub fn iter_topics(&self) -> impl Iterator<Item = &Topic> {
        self.0.iter().map(|node| &node.topic)
    }

    /// Iterates over the top-level topics, without Unsorted.
    pub fn iter_roots(&self) -> impl Iterator<Item = &TopicNode> {
        self.0.iter().filter(|node| node.topic.parent.is_none() && node.topic.id != TopicId::UNSORTED)
    }

    /// Returns the parent of topic `id`, if it has one, and then the topic.
    pub fn get_lineage(&self, id: Option<TopicId>) -> Vec<Topic> {
        let find = |id: Option<TopicId>| self.iter_topics().find(|topic| Some(topic.id) == id);
        let topic = find(id);
        find(topic.and_then(|topic| topic.parent)).into_iter().chain(topic).cloned().collect()
    }
}
