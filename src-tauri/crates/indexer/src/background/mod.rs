//! Indexing in the background, on three threads: one runs the text stage, one the model's stages, and one
//! sends events. They share nothing but the [`Scheduler`].

mod event_loop;
mod scheduler;
mod stage_loops;
mod watchers;

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};
pub use scheduler::Input;
use scheduler::Scheduler;
use store::Failure;

use crate::{Event, Indexer, Progress};

/// How long the model stays loaded after its last use, and how often an idle thread wakes.
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
/// Bounds how long one item yields, so that a long foreground request slows indexing and does not stall it.
const MAX_YIELD_COUNT: usize = 100;
const YIELD_INTERVAL: Duration = Duration::from_millis(5);

/// No other lock is taken while its mutex is held.
#[derive(Default)]
pub struct SharedScheduler {
    scheduler: Mutex<Scheduler>,
    changed: Condvar,
    foreground_count: AtomicUsize,
}

impl SharedScheduler {
    pub fn handle(&self, input: Input) {
        self.update(|scheduler| scheduler.handle(input));
    }

    fn update<T>(&self, change: impl FnOnce(&mut Scheduler) -> T) -> T {
        let value = change(&mut self.scheduler.lock());
        self.changed.notify_all();
        value
    }

    fn lock(&self) -> MutexGuard<'_, Scheduler> {
        self.scheduler.lock()
    }

    /// Waits until `predicate` holds, the scheduler stops, or `timeout` passes.
    fn wait_until(
        &self,
        timeout: Duration,
        predicate: impl Fn(&Scheduler) -> bool,
    ) -> MutexGuard<'_, Scheduler> {
        let mut scheduler = self.scheduler.lock();
        self.changed.wait_while_for(&mut scheduler, |it| !it.is_stopping() && !predicate(it), timeout);
        scheduler
    }

    fn yield_to_foreground(&self) {
        for _ in (0..MAX_YIELD_COUNT).take_while(|_| self.foreground_count.load(Relaxed) > 0) {
            std::thread::sleep(YIELD_INTERVAL);
        }
    }
}

/// Holds background indexing back until it is dropped.
pub struct ForegroundRequest<'a>(&'a AtomicUsize);

impl Drop for ForegroundRequest<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

pub struct IndexingStatus {
    pub is_paused: bool,
    pub progress: Option<Progress>,
    pub failure: Option<Failure>,
}

/// Dropping it stops the threads and waits for them.
pub struct BackgroundThreads {
    scheduler: Arc<SharedScheduler>,
    threads: Vec<JoinHandle<()>>,
}

impl Drop for BackgroundThreads {
    fn drop(&mut self) {
        self.scheduler.handle(Input::Stop);
        for thread in self.threads.drain(..) {
            // The panic hook has already printed any panic.
            thread.join().ok();
        }
    }
}

impl Indexer {
    /// Indexes what has changed, and from then on whatever changes. `on_idle` is called whenever the model
    /// has been unused for a while, so that the caller can release its caches.
    pub fn start_background(
        self: &Arc<Self>,
        listener: impl Fn(Event) + Send + 'static,
        on_idle: impl Fn() + Send + 'static,
    ) -> BackgroundThreads {
        self.scheduler.handle(Input::Start);
        let [text, model, events] = [(); 3].map(|()| self.clone());
        let threads = vec![
            std::thread::spawn(move || text.run_text_loop()),
            std::thread::spawn(move || model.run_model_loop(&on_idle)),
            std::thread::spawn(move || events.run_event_loop(&listener)),
        ];
        BackgroundThreads { scheduler: self.scheduler.clone(), threads }
    }

    pub fn pause(&self) {
        self.scheduler.handle(Input::Pause);
    }

    /// Continues after a pause, a cancellation or a failure.
    pub fn resume(&self) {
        self.scheduler.handle(Input::Resume);
    }

    /// Stops the running work, a download too. It continues when a file next changes.
    pub fn cancel(&self) {
        self.scheduler.handle(Input::Cancel);
    }

    /// Sends [`Event::Changed`] without delay.
    pub fn notify_changed(&self) {
        self.scheduler.handle(Input::ViewChanged);
    }

    pub fn begin_foreground_request(&self) -> ForegroundRequest<'_> {
        self.scheduler.foreground_count.fetch_add(1, Relaxed);
        ForegroundRequest(&self.scheduler.foreground_count)
    }

    pub fn get_status(&self) -> IndexingStatus {
        let scheduler = self.scheduler.lock();
        IndexingStatus {
            is_paused: scheduler.is_paused(),
            progress: scheduler.progress().cloned(),
            failure: scheduler.failure().cloned(),
        }
    }

    fn get_revision(&self) -> Option<i64> {
        self.store.with_connection(store::catalog::get_catalog_state).ok().map(|state| state.revision)
    }
}
