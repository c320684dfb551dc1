//! The entry point of queries, and the caches that they share.

use std::sync::Arc;

use embedder::EmbedderCache;
use parking_lot::Mutex;
use store::search_index::SearchIndexReader;
use store::vector_file::VectorRecords;
use store::{Connection, Store, catalog};

use crate::snapshot::IndexSnapshot;
use crate::{Error, Result};

/// Creating one loads nothing. No cache's mutex is held while another is taken.
pub struct SearchEngine {
    pub(crate) store: Arc<Store>,
    pub(crate) embedders: Arc<EmbedderCache>,
    /// The latest of each, with which the next shares what has not changed.
    snapshot: Mutex<Option<Arc<IndexSnapshot>>>,
    pub(crate) search_index: Mutex<Option<Arc<SearchIndexReader>>>,
    pub(crate) vectors: Mutex<Option<Arc<VectorRecords>>>,
}

/// An immutable view of the library: a read transaction, and the snapshot at its revision.
pub struct Searcher<'a> {
    pub(crate) engine: &'a SearchEngine,
    pub(crate) db: &'a mut Connection,
    pub(crate) snapshot: &'a IndexSnapshot,
    /// Set while a rule is evaluated, so that no rule depends on its own or another's result.
    pub(crate) ignores_rules: bool,
}

impl SearchEngine {
    pub fn new(store: Arc<Store>, embedders: Arc<EmbedderCache>) -> Self {
        Self {
            store,
            embedders,
            snapshot: Mutex::default(),
            search_index: Mutex::default(),
            vectors: Mutex::default(),
        }
    }

    /// Runs `work` on a state that includes every write committed before this call.
    pub fn with_searcher<T>(&self, work: impl FnOnce(&mut Searcher) -> Result<T>) -> Result<T> {
        self.store.read(|db| {
            let snapshot = self.catch_up(db)?;
            match work(&mut Searcher { engine: self, db, snapshot: &snapshot, ignores_rules: false }) {
                // The store must see its own errors, to act on corruption.
                Err(Error::Store(error)) => {
                    if matches!(error, store::Error::SearchIndex(_)) {
                        self.release_memory();
                    }
                    Err(error)
                }
                result => Ok(result),
            }
        })?
    }

    fn catch_up(&self, db: &mut Connection) -> store::Result<Arc<IndexSnapshot>> {
        let revision = catalog::get_catalog_state(db)?.revision;
        let previous = self.snapshot.lock().clone();
        if let Some(current) =
            previous.as_ref().filter(|previous| previous.columns.state.revision == revision)
        {
            return Ok(current.clone());
        }
        let snapshot = Arc::new(IndexSnapshot::load(db, previous.as_deref())?);
        *self.snapshot.lock() = Some(snapshot.clone());
        Ok(snapshot)
    }

    /// Drops the caches and unmaps the derived files.
    pub fn release_memory(&self) {
        self.snapshot.lock().take();
        self.search_index.lock().take();
        self.vectors.lock().take();
    }
}
