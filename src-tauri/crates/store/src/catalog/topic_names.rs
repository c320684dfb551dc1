//! Applies the user's topic names and moves to the clusters.
//!
//! A topic that the user has named, or moved documents to, is recorded by a sample of its documents: its
//! anchors. It is therefore found again after any clustering, and on another computer.

use rustc_hash::FxHashMap;

use super::{TopicRow, get_catalog_state, list_topics, mark_changed};
use crate::clusters::{ClusterRow, list_clusters};
use crate::connection::sql;
use crate::decisions::{Decision, DecisionKind, list_decisions_of_kind};
use crate::{Connection, Result, TopicId};

/// Ids from here on are the user's topics that no cluster continues.
const FIRST_DETACHED_ID: u32 = 1 << 30;
/// The fraction of a topic's anchors that a cluster must hold to continue it.
const MIN_ANCHOR_FRACTION: f32 = 0.25;

/// The effective topics, which decide each document's topic.
pub struct TopicResolver(Vec<TopicRow>);

impl TopicResolver {
    /// Recomputes the table `topics`, and marks the contents that a change in it affects.
    pub fn refresh(db: &mut Connection) -> Result<Self> {
        let (topics, previous) = (compute_topics(db)?, list_topics(db)?);
        if topics != previous {
            mark_changed(db)?;
            db.execute(sql!("DELETE FROM topics"))?;
            db.execute_with_rows(
                "INSERT INTO topics (position, id, name, parent_id, subject) $ROWS",
                (0_u32..).zip(&topics).map(|(position, topic)| {
                    (position, topic.id, &*topic.name, topic.parent_id, topic.subject.as_deref())
                }),
            )?;
            db.execute(sql!(
                "INSERT INTO stale_contents (content_id)
                 SELECT contents.id FROM decisions JOIN contents USING (document_id) WHERE kind IN ('anchor', 'move')"
            ))?;
        }
        Ok(Self(topics))
    }

    /// Returns the topic of a document with these `decisions`, which clustering put in `cluster_id`.
    pub fn resolve_topic(&self, cluster_id: Option<TopicId>, decisions: &[Decision]) -> Option<TopicId> {
        let find_topic =
            |subject: &String| self.0.iter().find(|topic| topic.subject.as_ref() == Some(subject));
        if let Some(decision) = decisions.iter().find(|decision| decision.kind == DecisionKind::Move) {
            return Some(find_topic(&decision.value).map_or(TopicId::UNSORTED, |topic| topic.id));
        }
        let anchors = decisions.iter().filter(|decision| decision.kind == DecisionKind::Anchor);
        let anchored_ids = anchors.filter_map(|decision| Some(find_topic(&decision.subject)?.id));
        anchored_ids.filter(|id| id.0 >= FIRST_DETACHED_ID).max().or(cluster_id)
    }

    pub fn get_parent_id(&self, id: TopicId) -> Option<TopicId> {
        self.0.iter().find(|topic| topic.id == id)?.parent_id
    }
}

fn compute_topics(db: &mut Connection) -> Result<Vec<TopicRow>> {
    let clusters = list_clusters(db)?;
    let decisions = list_decisions_of_kind(db, DecisionKind::Topic)?;
    let to_topic = |it: &ClusterRow| TopicRow {
        id: it.id,
        name: it.name.clone(),
        parent_id: it.parent_id,
        subject: None,
    };
    let mut topics: Vec<_> = clusters.iter().map(to_topic).collect();
    let mut is_matched = vec![false; decisions.len()];
    for candidate in rank_candidates(db, &clusters, &decisions)? {
        let (topic, decision) = (&mut topics[candidate.cluster_index], &decisions[candidate.decision_index]);
        if topic.subject.is_none() && !is_matched[candidate.decision_index] {
            is_matched[candidate.decision_index] = true;
            topic.subject = Some(decision.subject.clone());
            if !decision.name.is_empty() {
                topic.name.clone_from(&decision.name);
            }
        }
    }
    // A topic that no cluster continues keeps its anchors as documents, so that its name is not lost.
    for ((id, decision), is_matched) in (FIRST_DETACHED_ID..).map(TopicId).zip(decisions).zip(is_matched) {
        if !is_matched {
            topics.push(TopicRow {
                id,
                name: if decision.name.is_empty() { "Unnamed topic".into() } else { decision.name },
                parent_id: None,
                subject: Some(decision.subject),
            });
        }
    }
    topics.push(TopicRow { id: TopicId::UNSORTED, name: "Unsorted".into(), parent_id: None, subject: None });
    Ok(topics)
}

/// A cluster that could continue one of the user's topics.
struct Candidate {
    score: f32,
    decision_index: usize,
    cluster_index: usize,
}

/// Lists the best candidates first.
fn rank_candidates(
    db: &mut Connection,
    clusters: &[ClusterRow],
    decisions: &[Decision],
) -> Result<Vec<Candidate>> {
    if decisions.is_empty() {
        return Ok(Vec::new());
    }
    let rows: Vec<(String, Option<TopicId>)> = db.fetch_json_rows(sql!(
        "SELECT json_group_array(json_array(subject, cluster_id)) FROM decisions JOIN contents USING (document_id)
         LEFT JOIN cluster_members ON content_id = contents.id WHERE kind = 'anchor'"
    ))?;
    let mut anchor_clusters = FxHashMap::<_, Vec<_>>::default();
    for (subject, cluster_id) in rows {
        anchor_clusters.entry(subject).or_default().push(cluster_id);
    }
    let document_count =
        get_catalog_state(db)?.document_count.max(clusters.iter().map(|it| it.member_count).sum());
    let mut candidates = Vec::new();
    for (cluster_index, cluster) in clusters.iter().enumerate() {
        let subtree: Vec<_> =
            clusters.iter().filter(|it| it.id == cluster.id || it.parent_id == Some(cluster.id)).collect();
        let member_count: u32 = subtree.iter().map(|it| it.member_count).sum();
        for (decision_index, decision) in decisions.iter().enumerate() {
            let Some(anchors) = anchor_clusters.get(&decision.subject) else { continue };
            let held = anchors.iter().filter(|&&id| subtree.iter().any(|it| Some(it.id) == id));
            let fraction = held.count() as f32 / anchors.len() as f32;
            // The size distinguishes a child from its parent, which holds the same anchors.
            let size = decision.value.parse::<f32>().unwrap_or(1.0) * document_count as f32;
            if fraction >= MIN_ANCHOR_FRACTION {
                let score = fraction * fraction / (size + member_count as f32) * size;
                candidates.push(Candidate { score, decision_index, cluster_index });
            }
        }
    }
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.decision_index.cmp(&b.decision_index)));
    Ok(candidates)
}
