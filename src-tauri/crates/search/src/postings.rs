//! Finds the documents that have a term, in any of its forms.

use std::collections::VecDeque;
use std::sync::Arc;

use bytemuck::Zeroable;
use fixedbitset::FixedBitSet;
use language::search_tokens::split_folded_words;
use parking_lot::Mutex;
use store::catalog::{self, TagReference, TagRow, TagSource};
use store::search_index::TextField;
use store::{ContentId, Result};

use crate::Searcher;
use crate::query_expansion::{Form, expand_term};
use crate::snapshot::iterate_set;
use crate::term::{Term, Zone};

const MAX_CACHED_TERMS: usize = 48;
const MAX_CACHED_POSTINGS: usize = 4_000_000;
/// Up to this many taggings, querying their rows is cheaper than loading the tags column.
const MAX_QUERIED_TAGGINGS: usize = 10_000;

/// A term's occurrences in one document.
#[derive(Clone, Copy, Zeroable)]
pub struct Occurrences {
    /// Distant forms count less.
    pub frequency: f32,
    /// The [`Zone`] bits of all forms, and of those that make a match.
    pub zones: u8,
    pub matching_zones: u8,
}

#[derive(Clone, Copy)]
pub struct Posting {
    pub content_id: ContentId,
    pub occurrences: Occurrences,
}

pub struct TermPostings {
    pub forms: Vec<Form>,
    /// In the order of the content ids.
    pub postings: Vec<Posting>,
}

/// The most recently used terms first. Each keystroke repeats all the terms before it.
#[derive(Default)]
pub struct TermCache(Mutex<VecDeque<(Term, Arc<TermPostings>)>>);

impl TermCache {
    fn remove(&self, term: &Term) -> Option<Arc<TermPostings>> {
        let mut entries = self.0.lock();
        let index = entries.iter().position(|(cached, _)| cached == term)?;
        entries.remove(index).map(|(_, postings)| postings)
    }

    fn insert(&self, term: &Term, postings: Arc<TermPostings>) {
        let mut entries = self.0.lock();
        let mut posting_count = 0;
        entries.truncate(MAX_CACHED_TERMS - 1);
        entries.retain(|(_, cached)| {
            posting_count += cached.postings.len();
            posting_count <= MAX_CACHED_POSTINGS
        });
        entries.push_front((term.clone(), postings));
    }
}

/// A dense array, of which only the pages with a posting are ever touched.
struct Accumulator {
    occurrences: Vec<Occurrences>,
    touched: FixedBitSet,
}

impl Accumulator {
    #[inline]
    fn touch(&mut self, id: ContentId) -> &mut Occurrences {
        self.touched.insert(id.index());
        &mut self.occurrences[id.index()]
    }
}

impl Searcher<'_> {
    pub(crate) fn find_postings(&mut self, term: &Term) -> Result<Arc<TermPostings>> {
        let postings = match self.snapshot.terms.remove(term) {
            Some(cached) => cached,
            None => Arc::new(self.read_postings(term)?),
        };
        self.snapshot.terms.insert(term, postings.clone());
        Ok(postings)
    }

    fn read_postings(&mut self, term: &Term) -> Result<TermPostings> {
        let (snapshot, index, ranks) = (self.snapshot, self.load_search_index()?, self.load_rank_column()?);
        let forms = expand_term(index, term, &snapshot.languages)?;
        let id_limit = snapshot.id_limit();
        let mut accumulator =
            Accumulator { occurrences: bytemuck::zeroed_vec(id_limit), touched: snapshot.create_set([]) };
        for form in &forms {
            for field in TextField::ALL
                .into_iter()
                .filter(|&field| field != TextField::Compounds || form.words.len() == 1)
            {
                let zones = get_zones(field);
                index.for_each_posting(field, form.as_pattern(), |id, count| {
                    // The index can be ahead of or behind the snapshot.
                    let Some(entry) =
                        (id.index() < id_limit).then(|| ranks.get(id)).filter(|it| it.is_present())
                    else {
                        return;
                    };
                    let language = snapshot.get_language_index(entry);
                    if form.scores_in.contains(language) {
                        let occurrences = accumulator.touch(id);
                        occurrences.frequency += form.weight * count as f32;
                        occurrences.zones |= zones;
                        occurrences.matching_zones |=
                            if form.matches_in.contains(language) { zones } else { 0 };
                    }
                })?;
            }
        }
        self.add_tag_zones(&forms, &mut accumulator)?;
        let mut postings = Vec::with_capacity(accumulator.touched.count_ones(..));
        let to_posting = |content_id: ContentId| Posting {
            content_id,
            occurrences: accumulator.occurrences[content_id.index()],
        };
        postings.extend(iterate_set(&accumulator.touched).map(to_posting));
        Ok(TermPostings { forms, postings })
    }

    /// The words of the user's or a file's tag are words of the document. Those of an automatic tag only add weight.
    fn add_tag_zones(&mut self, forms: &[Form], accumulator: &mut Accumulator) -> Result<()> {
        let tags = self.list_tags_containing(forms)?;
        if tags.is_empty() {
            return Ok(());
        }
        for id in self.list_automatically_tagged(&tags, &accumulator.touched)? {
            accumulator.occurrences[id.index()].zones |= Zone::AutomaticTag.bit();
        }
        let user_tag_ids: Vec<_> =
            tags.iter().filter(|tag| tag.source >= TagSource::File).map(|tag| tag.id).collect();
        for id in catalog::list_tagged(self.db, &user_tag_ids, &[TagSource::User, TagSource::File])? {
            let occurrences = accumulator.touch(id);
            occurrences.zones |= Zone::UserTag.bit();
            occurrences.matching_zones |= Zone::UserTag.bit();
        }
        Ok(())
    }

    /// Lists those `candidates` that have any of `tags` as an automatic tag.
    fn list_automatically_tagged(
        &mut self,
        tags: &[TagRow],
        candidates: &FixedBitSet,
    ) -> Result<Vec<ContentId>> {
        if tags.iter().map(|tag| tag.document_count as usize).sum::<usize>() <= MAX_QUERIED_TAGGINGS {
            let tag_ids: Vec<_> = tags.iter().map(|tag| tag.id).collect();
            let mut ids = catalog::list_tagged(self.db, &tag_ids, &[TagSource::Auto])?;
            ids.retain(|id| candidates.contains(id.index()));
            return Ok(ids);
        }
        let (column, tag_ids) =
            (self.load_tag_column()?, FixedBitSet::from_iter(tags.iter().map(|tag| tag.id.index())));
        let is_listed =
            |tag: TagReference| tag.source() == TagSource::Auto && tag_ids.contains(tag.id().index());
        Ok(iterate_set(candidates)
            .filter(|&id| column.get(id).iter().copied().map(TagReference).any(is_listed))
            .collect())
    }

    fn list_tags_containing(&mut self, forms: &[Form]) -> Result<Vec<TagRow>> {
        let forms: Vec<_> = forms.iter().filter(|form| !form.matches_in.is_empty()).collect();
        let (mut words, mut prefixes) = (Vec::new(), Vec::new());
        for form in &forms {
            if form.is_prefix && form.words.len() == 1 { &mut prefixes } else { &mut words }
                .push(&*form.words[0]);
        }
        let mut tags = catalog::list_tags_with_words(self.db, &words, &prefixes)?;
        tags.retain(|tag| {
            let words = split_folded_words(&tag.name);
            forms.iter().any(|form| form.occurs_in(&words))
        });
        Ok(tags)
    }
}

fn get_zones(field: TextField) -> u8 {
    match field {
        TextField::Note => Zone::Note.bit(),
        TextField::Body | TextField::Compounds | TextField::Details => Zone::Body.bit(),
        TextField::Title => Zone::Title.bit(),
        TextField::Author => Zone::Author.bit(),
        TextField::Name => Zone::Name.bit(),
        TextField::NameAsTitle => Zone::Name.bit() | Zone::Title.bit(),
    }
}
