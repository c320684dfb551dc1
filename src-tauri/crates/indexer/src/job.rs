//! Runs one stage's work on several threads, with progress reports and batched commits.

use std::fs::File;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use embedder::DownloadObserver;
use store::{Lock, Store};

use crate::batch_queue::{BatchQueue, Producer};
use crate::{Progress, Result, Stage};

/// How long results accumulate before a commit.
const COMMIT_INTERVAL: Duration = Duration::from_secs(1);
const BACKGROUND_COMMIT_INTERVAL: Duration = Duration::from_millis(250);
const LOCK_POLL_INTERVAL: Duration = Duration::from_millis(50);
/// The time left is estimated once a stage has run this long.
const MIN_ESTIMATE_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub report: &'a (dyn Fn(Progress) + Sync),
    /// Called before each item. It may block, to let a foreground request go first.
    pub should_continue: &'a (dyn Fn() -> bool + Sync),
    /// The library is in use meanwhile, so early results matter more than the total time.
    pub is_background: bool,
}

impl DownloadObserver for Job<'_> {
    fn report_progress(&mut self, received_bytes: u64, total_bytes: u64) {
        (self.report)(Progress::for_download(received_bytes, total_bytes));
    }

    fn should_continue(&mut self) -> bool {
        (self.should_continue)()
    }
}

impl Job<'_> {
    pub fn silent() -> Self {
        Self { report: &|_| {}, should_continue: &|| true, is_background: false }
    }

    pub fn report_start(&self, stage: Stage) {
        (self.report)(Progress::new(stage, 0, 0));
    }

    /// Waits for `lock`. Returns `None` if the job is stopped first.
    pub fn acquire_lock(&self, store: &Store, lock: Lock) -> Result<Option<File>> {
        while (self.should_continue)() {
            match store.try_lock(lock)? {
                Some(file) => return Ok(Some(file)),
                None => std::thread::sleep(LOCK_POLL_INTERVAL),
            }
        }
        Ok(None)
    }

    /// Calls `process` on each item, on up to `thread_count` threads, and `commit` on batches of the results,
    /// in the calling thread. Returns whether every item was processed.
    pub fn process_items<'i, I: Sync, O: Send>(
        &self,
        stage: Stage,
        thread_count: usize,
        items: &'i [I],
        process: impl Fn(&'i I) -> Result<Option<O>> + Sync,
        commit: impl FnMut(Vec<O>) -> Result<()>,
    ) -> Result<bool> {
        self.process_items_with_flush(stage, thread_count, items, process, || false, commit)
    }

    /// Like [`Self::process_items`], and commits at once if `should_flush` holds after an item.
    pub fn process_items_with_flush<'i, I: Sync, O: Send>(
        &self,
        stage: Stage,
        thread_count: usize,
        items: &'i [I],
        process: impl Fn(&'i I) -> Result<Option<O>> + Sync,
        should_flush: impl Fn() -> bool + Sync,
        mut commit: impl FnMut(Vec<O>) -> Result<()>,
    ) -> Result<bool> {
        if items.is_empty() {
            return Ok(true);
        }
        let started = Instant::now();
        let report = |done: usize| {
            let estimate = |elapsed: Duration| {
                elapsed.mul_f32((items.len() - done) as f32 / done.max(1) as f32).as_secs() as u32
            };
            let seconds_left =
                Some(started.elapsed()).filter(|&elapsed| elapsed > MIN_ESTIMATE_TIME).map(estimate);
            (self.report)(Progress { stage, done: done as u32, total: items.len() as u32, seconds_left });
        };
        let queue =
            BatchQueue::new(if self.is_background { BACKGROUND_COMMIT_INTERVAL } else { COMMIT_INTERVAL });
        let (next_index, done_count) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let run_worker = |_producer: Producer<O>| -> Result<()> {
            while !queue.is_closed()
                && (self.should_continue)()
                && let Some(item) = items.get(next_index.fetch_add(1, Relaxed))
            {
                if let Some(result) = process(item).inspect_err(|_| queue.close())? {
                    queue.push(result, should_flush());
                }
                report(done_count.fetch_add(1, Relaxed) + 1);
            }
            Ok(())
        };
        report(0);
        std::thread::scope(|scope| {
            let spawn = |producer| scope.spawn(|| run_worker(producer));
            let workers: Vec<_> =
                (0..thread_count.min(items.len())).map(|_| spawn(queue.add_producer())).collect();
            queue.consume(&mut commit)?;
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })?;
        let done_count = done_count.into_inner();
        tracing::info!(?stage, done_count, item_count = items.len(), elapsed = ?started.elapsed(), "stage ended");
        Ok(done_count == items.len())
    }
}
