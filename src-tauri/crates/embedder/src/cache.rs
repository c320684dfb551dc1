//! Shares one loaded [`Embedder`] within a process, and unloads it when it is idle.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::{Device, DownloadObserver, Embedder, Model, Result};

const LOCK_POLL_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, PartialEq)]
pub struct EmbedderOptions {
    /// A name or a directory, as [`Model::find`] takes it.
    pub model: String,
    pub device: Device,
    pub thread_count: usize,
}

struct CachedEmbedder {
    options: EmbedderOptions,
    embedder: Arc<Embedder>,
    last_used: Instant,
}

#[derive(Default)]
pub struct EmbedderCache {
    /// Held through a download and a load, and taken before `cached`, which must not wait for those.
    loading: Mutex<()>,
    cached: Mutex<Option<CachedEmbedder>>,
    is_unloading: AtomicBool,
}

/// Also cancels a download when the cache is unloaded.
struct CacheObserver<'a> {
    inner: &'a mut dyn DownloadObserver,
    is_unloading: &'a AtomicBool,
}

impl DownloadObserver for CacheObserver<'_> {
    fn report_progress(&mut self, received_bytes: u64, total_bytes: u64) {
        self.inner.report_progress(received_bytes, total_bytes);
    }

    fn should_continue(&mut self) -> bool {
        !self.is_unloading.load(Relaxed) && self.inner.should_continue()
    }
}

impl EmbedderCache {
    /// Returns the embedder for `options` if it is loaded. It never waits for a load.
    pub fn get_loaded(&self, options: &EmbedderOptions) -> Option<Arc<Embedder>> {
        let mut cached = self.cached.lock();
        let cached = cached.as_mut().filter(|cached| cached.options == *options)?;
        cached.last_used = Instant::now();
        Some(cached.embedder.clone())
    }

    /// Returns the embedder for `options`, downloading and loading its model if necessary. `observer` can
    /// cancel the download, and the wait for another thread's.
    pub fn load(
        &self,
        options: &EmbedderOptions,
        observer: &mut dyn DownloadObserver,
    ) -> Result<Arc<Embedder>> {
        let _loading = loop {
            match self.loading.try_lock_for(LOCK_POLL_INTERVAL) {
                Some(guard) => break guard,
                None => observer.should_continue().ok_or(assets::Error::Cancelled)?,
            }
        };
        if let Some(embedder) = self.get_loaded(options) {
            return Ok(embedder);
        }
        let embedder = Arc::new(Embedder::load(
            &Model::find(&options.model)?,
            options.device,
            options.thread_count,
            &mut CacheObserver { inner: observer, is_unloading: &self.is_unloading },
        )?);
        *self.cached.lock() = Some(CachedEmbedder {
            options: options.clone(),
            embedder: embedder.clone(),
            last_used: Instant::now(),
        });
        Ok(embedder)
    }

    /// Describes the device of the loaded embedder.
    pub fn get_device(&self) -> Option<String> {
        self.cached.lock().as_ref().map(|cached| cached.embedder.device())
    }

    /// Unloads an embedder that has been unused for `timeout`. Returns whether none is loaded now.
    pub fn unload_if_idle(&self, timeout: Duration) -> bool {
        let mut cached = self.cached.lock();
        cached.take_if(|cached| {
            Arc::strong_count(&cached.embedder) == 1 && cached.last_used.elapsed() > timeout
        });
        cached.is_none()
    }

    /// Cancels any download, waits for any load in progress, and unloads the embedder.
    pub fn unload(&self) {
        self.is_unloading.store(true, Relaxed);
        let _loading = self.loading.lock();
        self.is_unloading.store(false, Relaxed);
        self.cached.lock().take();
    }
}
