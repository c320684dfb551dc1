//! Lists of tags, and suggestions about them.

use std::cmp::Reverse;

use language::fold_text;
use rustc_hash::{FxHashMap, FxHashSet};
use store::catalog::{self, TagReference, TagRow, TagSource};
use store::decisions::{self, Decision, DecisionKind, TAG_ADDED, make_subject};
use store::{TagId, versions};

use crate::api::{MergeSuggestion, Tag, TagGroup, TagMerge, TagSuggestions};
use crate::snapshot::iterate_set;
use crate::{Result, Searcher};

const MAX_TAGS_PER_GROUP: usize = 60;
/// A tag's main topic is decided by this many of its documents.
const TOPIC_SAMPLE_SIZE: u32 = 64;
const MAX_SUGGESTIONS: usize = 12;
/// Merges are suggested among this many of the most used tags.
const MAX_COMPARED_TAGS: usize = 1_000;
const MAX_MERGE_SUGGESTIONS: usize = 50;

impl Searcher<'_> {
    /// Lists pinned tags first, then the most used.
    pub fn list_tags(&mut self) -> Result<Vec<Tag>> {
        Ok(catalog::list_tags(self.db)?.into_iter().map(Tag::from).collect())
    }

    pub fn list_hidden_tags(&mut self) -> Result<Vec<String>> {
        let decisions = decisions::list_decisions_of_kind(self.db, DecisionKind::Hidden)?;
        Ok(decisions.into_iter().map(|decision| decision.name).collect())
    }

    pub fn list_merges(&mut self) -> Result<Vec<TagMerge>> {
        let aliases = decisions::list_decisions_of_kind(self.db, DecisionKind::Alias)?.into_iter();
        // An alias that only changes the case joins nothing.
        let merges = aliases.filter(|alias| alias.subject != make_subject(&alias.value));
        Ok(merges.map(|alias| TagMerge { name: alias.name, into: alias.value }).collect())
    }

    /// Groups the tags whose names contain `filter`: the user's first, then by main topic, then the rest.
    pub fn list_tag_groups(&mut self, filter: &str) -> Result<Vec<TagGroup>> {
        let (filter, main_topics) = (fold_text(filter.trim()), self.find_main_topics()?);
        let roots = self.load_topic_tree()?.iter_roots().map(|node| Some(node.topic.clone()));
        let topics = [None].into_iter().chain(roots).chain([None]);
        let mut groups: Vec<_> = topics.map(|topic| TagGroup { topic, tags: Vec::new() }).collect();
        for tag in self.load_tag_table()?.filter_by_name(|name| name.contains(&filter)) {
            let is_own = tag.source != TagSource::Auto || tag.is_pinned;
            let topic_group = main_topics.get(&tag.id).map_or(groups.len() - 1, |root_index| root_index + 1);
            let group = &mut groups[if is_own { 0 } else { topic_group }];
            if is_own || group.tags.len() < MAX_TAGS_PER_GROUP {
                group.tags.push(tag.clone().into());
            }
        }
        groups.retain(|group| !group.tags.is_empty());
        Ok(groups)
    }

    /// Returns for each tag the index of the top-level topic with most of its documents. Unsorted has the
    /// index after the last of [`crate::topic_tree::TopicTree::iter_roots`].
    fn find_main_topics(&mut self) -> Result<FxHashMap<TagId, usize>> {
        let (tree, table) = (self.load_topic_tree()?, self.load_tag_table()?);
        let roots = tree.0.iter().filter(|node| node.topic.parent.is_none());
        let root_indices: FxHashMap<_, usize> = roots.map(|node| node.facet_id.0).zip(0..).collect();
        let (mut strides, mut seen_counts) = (vec![1; table.id_limit], vec![0; table.id_limit]);
        for tag in &table.rows {
            strides[tag.id.index()] = tag.document_count.div_ceil(TOPIC_SAMPLE_SIZE);
        }
        let (facets, tags, mut votes) = (self.load_facet_column()?, self.load_tag_column()?, Vec::new());
        for id in iterate_set(self.load_all_contents()?) {
            for tag_id in tags.get(id).iter().map(|&reference| TagReference(reference).id()) {
                if seen_counts[tag_id.index()] % strides[tag_id.index()] == 0 {
                    votes.extend(
                        facets.get(id).iter().find_map(|facet| Some((tag_id, *root_indices.get(facet)?))),
                    );
                }
                seen_counts[tag_id.index()] += 1;
            }
        }
        votes.sort_unstable();
        // A tie goes to the later topic, which is the smaller.
        let winners = votes
            .chunk_by(|a, b| a.0 == b.0)
            .filter_map(|votes| votes.chunk_by(PartialEq::eq).max_by_key(|run| run.len()));
        Ok(winners.map(|run| run[0]).collect())
    }

    pub fn suggest_for_tag(&mut self, name: &str) -> Result<TagSuggestions> {
        let tag = catalog::find_tag(self.db, name)?;
        // A tag that only absent documents have is in no row.
        let decisions = decisions::list_decisions_about(
            self.db,
            DecisionKind::Tag,
            tag.as_ref().map_or(name, |tag| &tag.name),
        )?;
        if tag.is_none() && decisions.is_empty() {
            return Err(store::Error::TagNotFound(name.to_owned()).into());
        }
        let members = catalog::list_tag_members(self.db, tag.as_ref().map(|tag| tag.id).as_slice())?;
        let members = self.snapshot.create_set(members.iter().map(|member| member.content_id));
        let mut related = self.count_by_tag(&members, usize::MAX)?;
        related.retain(|other| tag.as_ref().is_none_or(|tag| other.name != tag.name));
        related.sort_by_key(|other| Reverse(other.documents));
        related.truncate(MAX_SUGGESTIONS);

        let mut documents = Vec::new();
        if decisions.iter().any(|decision| decision.value == TAG_ADDED)
            || tag.is_some_and(|tag| tag.source == TagSource::User)
        {
            // A document from which the tag was removed is not offered again.

            let mut decided_ids: FxHashSet<_> =
                decisions.iter().filter_map(|decision| decision.document_id).collect();
            let additions = decisions.iter().filter(|decision| decision.value == TAG_ADDED);
            let tagged_ids: FxHashSet<_> = additions.filter_map(|decision| decision.document_id).collect();
            let likely = versions::list_suggestions(self.db, None)?.into_iter();
            let likely = likely
                .filter(|it| tagged_ids.contains(&it.source_id) && !decided_ids.contains(&it.document_id));
            let likely_ids: Vec<_> = likely.map(|it| it.document_id).take(MAX_SUGGESTIONS).collect();
            let content_ids = catalog::list_content_ids(self.db, &likely_ids)?;
            documents = self.create_plain_hits(content_ids.into_iter().map(|id| (id, 1.0)).collect())?;
            documents.extend(
                self.list_similar_to_contents(
                    &iterate_set(&members).collect::<Vec<_>>(),
                    3 * MAX_SUGGESTIONS,
                )?,
            );
            documents.retain(|hit| decided_ids.insert(hit.id));
            documents.truncate(MAX_SUGGESTIONS);
        }
        Ok(TagSuggestions { related, documents })
    }

    /// Lists pairs of tags that may be synonyms. There are none until the model is downloaded.
    pub fn suggest_merges(&mut self) -> Result<Vec<MergeSuggestion>> {
        let options = self.engine.store.read_effective_settings(self.db)?.embedder_options();
        let tags = &self.load_tag_table()?.rows;
        let tags = &tags[..tags.len().min(MAX_COMPARED_TAGS)];
        if tags.len() < 2 || !embedder::Model::find(&options.model)?.is_downloaded() {
            return Ok(Vec::new());
        }
        let names: Vec<&str> = tags.iter().map(|tag| &*tag.name).collect();
        let vectors = self.engine.embedders.load(&options, &mut |_, _| {})?.embed(&names)?;
        let sized_names: Vec<_> = tags.iter().map(|tag| (&*tag.name, tag.document_count)).collect();
        let dismissed = decisions::list_decisions_of_kind(self.db, DecisionKind::Dismissed)?;
        let dismissed: FxHashSet<_> = dismissed.into_iter().map(|decision| decision.subject).collect();
        let is_offered = |&(from, into): &(&TagRow, &TagRow)| {
            let is_nested = from.name.contains('/') || into.name.contains('/');
            !is_nested && !dismissed.contains(&Decision::dismissal(&from.name, &into.name).subject)
        };
        let pairs =
            topics::suggest_merges(&sized_names, &vectors, usize::MAX).into_iter().map(|(from, into, _)| {
                // The user's own name is the one to keep.
                let is_reversed =
                    (tags[from].source, tags[into].source) == (TagSource::User, TagSource::Auto);
                if is_reversed { (&tags[into], &tags[from]) } else { (&tags[from], &tags[into]) }
            });
        let offered = pairs.filter(is_offered).take(MAX_MERGE_SUGGESTIONS);
        Ok(offered
            .map(|(from, into)| MergeSuggestion { tag: from.clone().into(), into: into.clone().into() })
            .collect())
    }
}
