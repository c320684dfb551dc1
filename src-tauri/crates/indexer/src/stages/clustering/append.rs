//! Gives new documents existing tags and topics, at a cost that does not depend on the library's size.

use rustc_hash::{FxHashMap, FxHashSet};
use store::clusters::{self, AutomaticTagging, Backlog, ClusteringState, NewAutomaticTag};
use store::extractions::{self, DocumentSet};
use store::{Connection, ContentId};
use topics::Assignment;

use super::Clusterer;
use super::layout::TopicLayout;
use crate::Result;

/// Bounds the memory of one step.
const PAGE_SIZE: usize = 20_000;
/// A new document takes the topic of its neighbours in a sample of the library, which is extended by some
/// members of each topic so that small ones are represented.
const SAMPLE_SIZE: usize = 4_000;
const MEMBERS_PER_TOPIC: u32 = 5;
/// One or two documents cannot found a topic, and get a smaller sample, which is faster.
const MAX_SMALL_PAGE: usize = 2;
const SMALL_SAMPLE_SIZE: usize = 1_500;
/// This many of the most used tags also go to documents that only mention them.
const COMMON_TAG_COUNT: u32 = 1_000;

impl Clusterer<'_> {
    pub(super) fn append_documents(&self, backlog: &Backlog, state: &ClusteringState) -> Result<()> {
        let (store, model) = (&self.indexer.store, &self.context.config.model);
        for ids in backlog.added_ids.chunks(PAGE_SIZE) {
            if !(self.job.should_continue)() {
                return Ok(());
            }
            // Tags are committed first, since they need no sample.
            let page = store.read(|db| extractions::load_documents(db, model, ids))?;
            store.write(|db| assign_tags(db, &page))?;
            let (set, previous) = store.read(|db| {
                let sample_size = if ids.len() <= MAX_SMALL_PAGE { SMALL_SAMPLE_SIZE } else { SAMPLE_SIZE };
                let sample = [
                    extractions::sample_extracted(db, sample_size)?,
                    clusters::sample_members(db, MEMBERS_PER_TOPIC)?,
                ];
                let page_ids = FxHashSet::from_iter(ids);
                let members =
                    clusters::list_members(db, &sample.concat())?.into_iter().map(|member| member.content_id);
                let mut set = extractions::load_documents(
                    db,
                    model,
                    &members.filter(|id| !page_ids.contains(id)).collect::<Vec<_>>(),
                )?;
                set.content_ids.extend(page.content_ids);
                set.documents.extend(page.documents);
                let previous = TopicLayout::load(db, &set, ids)?;
                Ok((set, previous))
            })?;
            let stored_count = previous.topics.len();
            let layout = self.threads.install(|| previous.extend(&set, |texts| self.embed(texts)))?;
            let page_ids: FxHashSet<ContentId> = ids.iter().copied().collect();
            store.write(|db| layout.store(db, &set, stored_count, |id| page_ids.contains(&id)))?;
        }
        Ok(store.write(|db| clusters::finish_backlog(db, backlog, state))?)
    }
}

fn assign_tags(db: &mut Connection, set: &DocumentSet) -> store::Result<()> {
    let keys: FxHashSet<&str> =
        set.documents.iter().flat_map(|document| document.phrases.iter().map(|it| it.key)).collect();
    let (known_ids, vocabulary) = clusters::load_tag_vocabulary(db, &Vec::from_iter(keys), COMMON_TAG_COUNT)?;
    // The indices of new tags follow those of the known ones.
    let (mut new_tags, mut new_indices, mut assigned) = (Vec::new(), FxHashMap::default(), Vec::new());
    for (&content_id, document) in set.content_ids.iter().zip(&set.documents) {
        for (assignment, weight) in topics::assign_tags(document, &vocabulary) {
            let index = match assignment {
                Assignment::Known(index) => index,
                Assignment::New { key, name } => *new_indices.entry(key.clone()).or_insert_with(|| {
                    new_tags.push(NewAutomaticTag { name, language: document.language, variants: vec![key] });
                    known_ids.len() + new_tags.len() - 1
                }),
            };
            assigned.push((content_id, index, weight));
        }
    }
    let ids = [known_ids, clusters::insert_automatic_tags(db, &new_tags)?].concat();
    let to_tagging = |(content_id, index, weight): (_, usize, _)| AutomaticTagging {
        content_id,
        tag_id: ids[index],
        weight,
    };
    clusters::replace_automatic_taggings(db, &mut assigned.into_iter().map(to_tagging).collect::<Vec<_>>())
}
