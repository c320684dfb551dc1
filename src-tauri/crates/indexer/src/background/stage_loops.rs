//! The two threads that run stages.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use store::{Failure, directories};

use super::scheduler::{Generation, Scheduler, TextOutcome};
use super::watchers::Watchers;
use super::{IDLE_TIMEOUT, Input};
use crate::files::{PendingWrites, Scope};
use crate::job::Job;
use crate::{Error, Indexer, Progress, Result};

/// Lets the notifications of one save or move arrive together.
const DEBOUNCE_INTERVAL: Duration = Duration::from_millis(100);
const MIN_POLL_INTERVAL: Duration = Duration::from_secs(1);
const MAX_POLL_INTERVAL: Duration = Duration::from_secs(60);
/// Polling waits this many times as long as its last scan took.
const POLL_WAIT_FACTOR: u32 = 20;
/// A text stage yields to new changes once it has run this many times as long as its scan, or a second.
const TIME_SLICE_FACTOR: u32 = 5;
/// How often the watchers are checked for mounts and replaced directories, which no notification reports.
const WATCHER_CHECK_INTERVAL: Duration = Duration::from_secs(2);

/// Retries failed work after a delay that doubles while the failure lasts.
#[derive(Default)]
struct RetryTimer {
    delay: Duration,
    deadline: Option<Instant>,
}

impl RetryTimer {
    /// Returns whether to retry now.
    fn poll(&mut self, scheduler: &Scheduler) -> bool {
        if scheduler.failure().is_none() {
            *self = Self::default();
        } else if scheduler.is_retry_due() && self.deadline.is_none() {
            self.delay = (self.delay * 2).clamp(MIN_POLL_INTERVAL, MAX_POLL_INTERVAL);
            self.deadline = Some(Instant::now() + self.delay);
        }
        self.deadline.take_if(|deadline| *deadline <= Instant::now()).is_some()
    }
}

impl Indexer {
    pub(super) fn run_text_loop(&self) {
        platform::process::lower_thread_priority();
        let mut watchers = Watchers::new(self.scheduler.clone(), self.store.directory());
        let (mut pending, mut poll_interval, mut last_poll) =
            (PendingWrites::for_watching(), MIN_POLL_INTERVAL, Instant::now());
        let mut retry_timer = RetryTimer::default();
        loop {
            let timeout = match (pending.is_empty(), watchers.needs_polling()) {
                (false, _) => PendingWrites::POLL_INTERVAL,
                (true, true) => poll_interval.min(WATCHER_CHECK_INTERVAL),
                (true, false) => WATCHER_CHECK_INTERVAL,
            };
            let has_changes = self.scheduler.wait_until(timeout, Scheduler::is_text_due).has_queued_changes();
            match self.scheduler.wait_until(DEBOUNCE_INTERVAL, |_| !has_changes) {
                scheduler if scheduler.is_stopping() => return,
                scheduler if scheduler.is_paused() => {
                    drop(scheduler);
                    drop(self.scheduler.wait_until(IDLE_TIMEOUT, |scheduler| !scheduler.is_paused()));
                    continue;
                }
                _ => {}
            }
            if !watchers.is_database_watched() {
                self.scheduler.handle(Input::DatabaseWritten);
            }
            let should_retry = retry_timer.poll(&self.scheduler.lock());
            if should_retry {
                self.scheduler.handle(Input::Retry);
            }
            let mut scope = watchers.renew_stale_watchers();
            if self.scheduler.update(Scheduler::take_stale_directories) {
                // A database that cannot be read fails the scan too, which reports it.
                let directories = self.store.with_connection(directories::list_directories);
                scope.merge(
                    directories.map_or(Scope::Everything, |directories| watchers.watch_only(directories)),
                );
            }
            let is_poll_due = last_poll.elapsed() >= poll_interval;
            if is_poll_due {
                scope.merge(watchers.list_unwatched());
            }
            scope.merge(pending.to_scope());
            let started = Instant::now();
            if let Some((scope, generation)) =
                self.scheduler.update(|scheduler| scheduler.start_text_stage(scope))
            {
                self.scheduler.handle(Input::TextEnded(self.run_text_pass(scope, generation, &mut pending)));
            }
            if is_poll_due {
                last_poll = Instant::now();
                poll_interval =
                    (started.elapsed() * POLL_WAIT_FACTOR).clamp(MIN_POLL_INTERVAL, MAX_POLL_INTERVAL);
            }
        }
    }

    fn run_text_pass(
        &self,
        scope: Scope,
        generation: Generation,
        pending: &mut PendingWrites,
    ) -> TextOutcome {
        let (started, has_reported, time_slice) = (Instant::now(), AtomicBool::new(false), OnceLock::new());
        let report = |progress: Progress| {
            has_reported.store(true, Relaxed);
            if progress.total > 0 {
                time_slice.get_or_init(|| Duration::from_secs(1).max(started.elapsed() * TIME_SLICE_FACTOR));
            }
            self.scheduler.handle(Input::TextProgress(progress));
        };
        // A file that keeps growing is not a new change.
        let deferred_scope = pending.to_scope();
        let should_continue = || {
            self.scheduler.yield_to_foreground();
            let scheduler = self.scheduler.lock();
            let is_preempted = time_slice.get().is_some_and(|&slice| started.elapsed() > slice)
                && scheduler.has_changes_outside(&deferred_scope);
            scheduler.should_continue(generation) && !is_preempted
        };
        let revision = self.get_revision();
        match self.run_text_stage(
            &Job { report: &report, should_continue: &should_continue, is_background: true },
            &scope,
            pending,
        ) {
            Ok(true) => TextOutcome::Completed {
                found_work: has_reported.into_inner() || self.get_revision() != revision,
            },
            Ok(false) => TextOutcome::Stopped { scope, generation },
            Err(error) => TextOutcome::Failed { scope, failure: report_failure(&error) },
        }
    }

    pub(super) fn run_model_loop(&self, on_idle: &dyn Fn()) {
        platform::process::lower_thread_priority();
        while !self.scheduler.wait_until(IDLE_TIMEOUT, Scheduler::can_start_model_stages).is_stopping() {
            if let Some(generation) = self.scheduler.update(Scheduler::start_model_stages) {
                let failure = match self.run_model_stages(generation) {
                    Err(Error::Model(error)) if error.is_cancellation() => None,
                    result => result.err().map(|error| report_failure(&error)),
                };
                self.scheduler.handle(Input::ModelEnded(failure));
                continue;
            }
            if self.embedders.unload_if_idle(IDLE_TIMEOUT) {
                on_idle();
                self.store.release_memory();
            }
            self.readers.stop_idle_workers();
            // Damage leaves a marker, on which the owner of the library reopens it.
            if self.store.check_database_if_due().is_err() {
                self.notify_changed();
            }
            // So that a backup program finds everything in one file. At worst the log keeps it.
            self.store.checkpoint().ok();
            platform::process::trim_heap();
        }
    }

    fn run_model_stages(&self, generation: Generation) -> Result<()> {
        let report = |progress| self.scheduler.handle(Input::ModelProgress(progress));
        let should_continue = || {
            self.scheduler.yield_to_foreground();
            // Keyword search comes first.
            self.scheduler
                .wait_until(MIN_POLL_INTERVAL, |it| !it.is_text_running())
                .should_continue(generation)
        };
        let job = Job { report: &report, should_continue: &should_continue, is_background: true };
        self.run_tags_stage(&job)?;
        platform::process::trim_heap();
        // New documents are tagged before old ones get passages.
        self.embed_passages(&Job {
            should_continue: &|| should_continue() && !self.scheduler.lock().is_model_due(),
            ..job
        })
    }
}

fn report_failure(error: &Error) -> Failure {
    // The message can name a file, so only the code is logged.
    tracing::error!(code = error.code(), "background indexing failed");
    Failure::new(error.code(), error)
}
