//! The library's settings.

use std::num::NonZero;

use embedder::{Device, EmbedderOptions};
use serde::{Deserialize, Serialize};

use crate::state::{StateRecord, get_state};
use crate::{Connection, Result, Store};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ts_rs::TS)]
#[serde(default)]
pub struct Settings {
    #[ts(type = r#""catchword" | "lmrank" | "phraserank""#)]
    pub method: keyphrases::Method,
    /// A known model's name, or a model directory.
    pub model: String,
    #[ts(type = r#""auto" | "cpu" | "gpu""#)]
    pub device: Device,
    /// `None` uses all cores.
    pub threads: Option<u32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            method: keyphrases::Method::Catchword,
            model: embedder::DEFAULT_MODEL.to_owned(),
            device: Device::Auto,
            threads: None,
        }
    }
}

impl StateRecord for Settings {
    const NAME: &str = "settings";
}

impl Settings {
    pub fn thread_count(&self) -> usize {
        let chosen = self.threads.and_then(|count| NonZero::new(count as usize));
        chosen.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
    }

    pub fn embedder_options(&self) -> EmbedderOptions {
        EmbedderOptions { model: self.model.clone(), device: self.device, thread_count: self.thread_count() }
    }
}

/// What one process uses in place of the stored settings.
#[derive(Debug, Clone, Copy, Default)]
pub struct SettingsOverrides {
    pub threads: Option<NonZero<usize>>,
    pub device: Option<Device>,
}

impl Store {
    /// Returns the stored settings with this process's overrides.
    pub fn get_effective_settings(&self) -> Result<Settings> {
        self.with_connection(|db| self.read_effective_settings(db))
    }

    /// Like [`Self::get_effective_settings`], within a transaction.
    pub fn read_effective_settings(&self, db: &mut Connection) -> Result<Settings> {
        let stored: Settings = get_state(db)?;
        Ok(Settings {
            threads: self.overrides.threads.map(|count| count.get() as u32).or(stored.threads),
            device: self.overrides.device.unwrap_or(stored.device),
            ..stored
        })
    }
}
