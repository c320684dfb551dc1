//! What is cached for one revision of the library. Each part loads when a query first needs it.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use fixedbitset::FixedBitSet;
use language::{Language, fold_text};
use store::catalog::{self, FacetField, ListColumn, RankColumn, RankEntry, Snapshot, TagRow};
use store::search_index::SearchIndexReader;
use store::{Connection, ContentId, Result, TagId};

use crate::Searcher;
use crate::directory_tree::DirectoryTree;
use crate::postings::TermCache;
use crate::topic_tree::TopicTree;

pub struct IndexSnapshot {
    pub columns: Snapshot,
    /// The most common first.
    pub languages: Vec<Language>,
    /// Indexed by facet id.
    language_indices: Vec<u8>,
    pub terms: TermCache,
    search_index: OnceLock<Arc<SearchIndexReader>>,
    all_contents: OnceLock<FixedBitSet>,
    tags: OnceLock<TagTable>,
    topics: OnceLock<TopicTree>,
    directories: OnceLock<DirectoryTree>,
    /// The folded path of each location.
    pub folded_paths: OnceLock<Vec<(ContentId, Box<str>)>>,
}

impl IndexSnapshot {
    pub fn load(db: &mut Connection, previous: Option<&Self>) -> Result<Self> {
        let mut facets = catalog::list_facets(db, FacetField::Language)?;
        facets.sort_by_key(|facet| Reverse(facet.document_count));
        let mut language_indices =
            vec![0; facets.iter().map(|facet| facet.id.index() + 1).max().unwrap_or(0)];
        // Detection knows about seventy languages, so an index fits a `LanguageSet`.
        for (index, facet) in (0..).zip(&facets) {
            language_indices[facet.id.index()] = index;
        }
        Ok(Self {
            columns: Snapshot::load(db, previous.map(|previous| &previous.columns))?,
            languages: facets.iter().map(|facet| Language::from_code(&facet.value)).collect(),
            language_indices,
            terms: TermCache::default(),
            search_index: OnceLock::new(),
            all_contents: OnceLock::new(),
            tags: OnceLock::new(),
            topics: OnceLock::new(),
            directories: OnceLock::new(),
            folded_paths: OnceLock::new(),
        })
    }

    pub fn document_count(&self) -> usize {
        self.columns.state.document_count as usize
    }

    pub fn id_limit(&self) -> usize {
        self.columns.id_limit()
    }

    /// Returns an index into [`Self::languages`]. `entry` must be present.
    #[inline]
    pub fn get_language_index(&self, entry: RankEntry) -> u8 {
        self.language_indices[entry.language().index()]
    }

    /// Returns a set of content ids.
    pub fn create_set(&self, ids: impl IntoIterator<Item = ContentId>) -> FixedBitSet {
        let mut set = FixedBitSet::with_capacity(self.id_limit());
        set.extend(ids.into_iter().map(ContentId::index));
        set
    }
}

pub fn iterate_set(set: &FixedBitSet) -> impl Iterator<Item = ContentId> {
    set.ones().map(ContentId::from_index)
}

/// All tags: pinned first, then the most used.
pub struct TagTable {
    pub rows: Vec<TagRow>,
    /// Every tag id is below this.
    pub id_limit: usize,
    folded_names: OnceLock<Vec<String>>,
}

impl TagTable {
    /// Iterates over the tags whose folded names satisfy `predicate`.
    pub fn filter_by_name(&self, predicate: impl Fn(&str) -> bool) -> impl Iterator<Item = &TagRow> {
        let names =
            self.folded_names.get_or_init(|| self.rows.iter().map(|tag| fold_text(&tag.name)).collect());
        self.rows.iter().zip(names).filter(move |(_, name)| predicate(name)).map(|(tag, _)| tag)
    }
}

pub fn get_or_load<T>(cell: &OnceLock<T>, load: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => load().map(|value| cell.get_or_init(|| value)),
    }
}

impl<'a> Searcher<'a> {
    pub(crate) fn load_rank_column(&mut self) -> Result<RankColumn> {
        self.snapshot.columns.load_rank_column(self.db)
    }

    pub(crate) fn load_facet_column(&mut self) -> Result<ListColumn> {
        self.snapshot.columns.load_facet_column(self.db)
    }

    pub(crate) fn load_tag_column(&mut self) -> Result<ListColumn> {
        self.snapshot.columns.load_tag_column(self.db)
    }

    pub(crate) fn load_search_index(&self) -> Result<&'a SearchIndexReader> {
        let open = || {
            let previous = self.engine.search_index.lock().clone();
            let reader = Arc::new(SearchIndexReader::open(&self.engine.store, previous.as_deref())?);
            *self.engine.search_index.lock() = Some(reader.clone());
            Ok(reader)
        };
        Ok(get_or_load(&self.snapshot.search_index, open)?)
    }

    pub(crate) fn load_all_contents(&mut self) -> Result<&'a FixedBitSet> {
        let snapshot = self.snapshot;
        get_or_load(&snapshot.all_contents, || {
            let ranks = self.load_rank_column()?;
            let ids = (0..snapshot.id_limit()).map(ContentId::from_index);
            Ok(snapshot.create_set(ids.filter(|&id| ranks.get(id).is_present())))
        })
    }

    pub(crate) fn load_tag_table(&mut self) -> Result<&'a TagTable> {
        get_or_load(&self.snapshot.tags, || {
            let rows = catalog::list_tags(self.db)?;
            Ok(TagTable {
                id_limit: rows.iter().map(|tag| tag.id).max().map_or(0, TagId::index) + 1,
                rows,
                folded_names: OnceLock::new(),
            })
        })
    }

    pub(crate) fn load_topic_tree(&mut self) -> Result<&'a TopicTree> {
        get_or_load(&self.snapshot.topics, || TopicTree::load(self.db))
    }

    pub(crate) fn load_directory_tree(&mut self) -> Result<&'a DirectoryTree> {
        get_or_load(&self.snapshot.directories, || DirectoryTree::load(self.db))
    }
}
