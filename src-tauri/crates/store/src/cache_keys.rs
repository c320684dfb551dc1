//! Each stage's cache key: an explicit string that names everything on which its result depends.

use embedder::Model;
use serde::{Deserialize, Serialize};

use crate::connection::sql;
use crate::settings::Settings;
use crate::state::{StateRecord, get_state, set_state};
use crate::{CacheKeyId, Connection, Result, catalog};

/// More than a document shows, since tags are chosen among them.
const STORED_KEYPHRASE_COUNT: usize = 30;
/// Raise it when passages are cut differently.
const PASSAGES_VERSION: u32 = 1;

/// What produces a library's keyphrases and vectors.
pub struct ExtractionConfig {
    pub model: Model,
    pub options: keyphrases::Options,
}

impl ExtractionConfig {
    /// Fails if the model is unknown or its directory is missing.
    pub fn new(settings: &Settings) -> embedder::Result<Self> {
        let options = keyphrases::Options {
            method: settings.method,
            top: STORED_KEYPHRASE_COUNT,
            ..Default::default()
        };
        Ok(Self { model: Model::find(&settings.model)?, options })
    }

    pub fn keyphrases_key(&self) -> String {
        format!("{} {}", self.options.cache_key(), self.model.id())
    }

    pub fn passages_key(&self) -> String {
        format!("passages/{PASSAGES_VERSION} {}", self.model.id())
    }

    pub fn clustering_key(&self) -> String {
        format!("{} {} {}", topics::CLUSTERING_KEY, topics::TERMS_KEY, self.keyphrases_key())
    }
}

pub fn make_reader_key(reader_version: u32) -> String {
    format!("reader/{reader_version}")
}

/// The ids of the keys that results must have to be current.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct ActiveKeys {
    pub model: CacheKeyId,
    pub keyphrases: CacheKeyId,
    pub terms: CacheKeyId,
    pub passages: CacheKeyId,
}

impl StateRecord for ActiveKeys {
    const NAME: &str = "active_keys";
}

/// Makes the keys of `config` the active ones. Documents with other keyphrases become pending.
pub fn activate_keys(db: &mut Connection, config: &ExtractionConfig) -> Result<ActiveKeys> {
    let keys = ActiveKeys {
        model: intern_key(db, &config.model.id())?,
        keyphrases: intern_key(db, &config.keyphrases_key())?,
        terms: intern_key(db, topics::TERMS_KEY)?,
        passages: intern_key(db, &config.passages_key())?,
    };
    let previous: ActiveKeys = get_state(db)?;
    if keys != previous {
        set_state(db, &keys)?;
    }
    if keys.keyphrases != previous.keyphrases {
        catalog::mark_extracted_stale(db)?;
    }
    Ok(keys)
}

pub fn find_key(db: &mut Connection, key: &str) -> Result<Option<CacheKeyId>> {
    db.fetch_optional_scalar(sql!("SELECT id FROM cache_keys WHERE key = ?1", key))
}

pub(crate) fn intern_key(db: &mut Connection, key: &str) -> Result<CacheKeyId> {
    db.fetch_scalar(sql!(
        "INSERT INTO cache_keys (key) VALUES (?1) ON CONFLICT DO NOTHING;
         SELECT id FROM cache_keys WHERE key = ?1",
        key
    ))
}
