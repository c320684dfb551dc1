//! A library of documents: the one API that the window and the command line call.
//!
//! This crate only connects the others. `indexer` writes what it reads to `store`, `search` answers queries
//! from it, and `curation` records the user's decisions in it.

pub mod api;
mod config;
mod edits;
mod error;
mod exports;
mod indexing;
mod logging;
mod queries;
mod rules;
mod status;

use std::path::Path;
use std::sync::Arc;

pub use config::Config;
use curation::Curator;
use embedder::EmbedderCache;
pub use error::{Error, Result};
pub use exports::{ExportRequest, format_keyphrases};
use indexer::Indexer;
pub use indexer::{MemoryBudget, Reservation};
pub use indexing::BackgroundIndexer;
pub use logging::init_logging;
use parking_lot::Mutex;
pub use reader::parse_plain_text;
use search::SearchEngine;
pub use search::{MAX_QUERY_BYTES, parse_query_terms};
pub use status::list_known_models;
pub use store::format_error_chain;
use store::settings::SettingsOverrides;
use store::{Store, StoreOptions};
pub use text::Text;

/// Runs a worker's loop and exits, if this process was started as one. Call it first in `main`.
pub fn serve_if_worker() {
    reader::serve_if_worker();
    embedder::serve_if_worker();
}

/// Returns the text and the metadata of the file at `path` as a library would have them.
pub fn split_metadata(mut parsed: reader::ParsedDocument, path: &Path) -> (Text, metadata::Metadata) {
    let (_, mut metadata) = metadata::describe_document(&mut parsed);
    metadata.apply_file_name(path);
    (parsed.text, metadata)
}

/// A cheap handle that any thread may use. Every call blocks.
#[derive(Clone)]
pub struct Library {
    store: Arc<Store>,
    readers: Arc<reader::Pool>,
    embedders: Arc<EmbedderCache>,
    indexer: Arc<Indexer>,
    engine: Arc<SearchEngine>,
    curator: Arc<Curator>,
    /// Held while the model loads in the background.
    warm_up_lock: Arc<Mutex<()>>,
}

impl Library {
    /// Opens a library, creating or migrating it if necessary. It loads no document and starts no work.
    pub fn open(config: Config) -> Result<Self> {
        let overrides = SettingsOverrides { threads: config.threads, device: config.device };
        let store = Arc::new(Store::open(
            &config.directory,
            StoreOptions { is_read_only: config.is_read_only, overrides },
        )?);
        let (readers, embedders) =
            (Arc::new(reader::Pool::new(config.program)), Arc::new(EmbedderCache::default()));
        let curator = Arc::new(Curator::new(store.clone(), search::rewrite_filters));
        if !store.is_read_only() {
            curator.upgrade_saved_searches()?;
        }
        Ok(Self {
            indexer: Arc::new(Indexer::new(store.clone(), readers.clone(), embedders.clone())),
            engine: Arc::new(SearchEngine::new(store.clone(), embedders.clone())),
            curator,
            warm_up_lock: Arc::default(),
            store,
            readers,
            embedders,
        })
    }

    pub fn directory(&self) -> &Path {
        self.store.directory()
    }

    /// Whether this handle must be replaced by a new one: opening repairs a library, and follows a rebuild.
    pub fn needs_reopening(&self) -> bool {
        self.store.needs_reopening()
    }

    pub fn is_read_only(&self) -> bool {
        self.store.is_read_only()
    }

    /// Where a corrupted database was moved when the library was opened.
    pub fn quarantine_path(&self) -> Option<&Path> {
        self.store.quarantine_path()
    }
}
