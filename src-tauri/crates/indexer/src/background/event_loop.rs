//! The thread that turns changes of the scheduler and the database into [`Event`]s, at a bounded rate.

use std::time::{Duration, Instant};

use store::Failure;

use super::scheduler::Scheduler;
use super::{IDLE_TIMEOUT, Input};
use crate::{Event, Indexer, Progress};

const EVENT_INTERVAL: Duration = Duration::from_millis(120);
/// Each [`Event::Changed`] makes the window query again, so indexing sends it less often than progress.
const BUSY_CHANGE_INTERVAL: Duration = Duration::from_millis(500);

/// What the listener was last told.
#[derive(Default)]
struct Announced {
    progress: Option<Progress>,
    failure: Option<Failure>,
    is_idle: bool,
}

impl Announced {
    fn differs_from(&self, scheduler: &Scheduler) -> bool {
        scheduler.progress() != self.progress.as_ref()
            || scheduler.failure() != self.failure.as_ref()
            || scheduler.is_idle() && !self.is_idle
    }

    /// Returns the events that bring the listener up to date with `scheduler`.
    fn advance(&mut self, scheduler: &Scheduler) -> Vec<Event> {
        let (progress, failure) = (scheduler.progress().cloned(), scheduler.failure().cloned());
        let mut events = Vec::new();
        events.extend(
            failure.clone().filter(|_| failure != self.failure).map(|failure| Event::Failed { failure }),
        );
        match progress.clone() {
            Some(progress) if Some(&progress) != self.progress.as_ref() => {
                events.push(Event::Progress { progress })
            }
            None if scheduler.is_idle() && (!self.is_idle || self.progress.is_some()) => {
                events.push(Event::Idle)
            }
            _ => {}
        }
        // A poll that finds nothing does not end the idle state.
        *self =
            Self { is_idle: scheduler.is_idle() || self.is_idle && progress.is_none(), progress, failure };
        events
    }
}

impl Indexer {
    pub(super) fn run_event_loop(&self, listener: &dyn Fn(Event)) {
        let (mut announced, mut revision, mut last_change) = (Announced::default(), None, Instant::now());
        loop {
            drop(self.scheduler.wait_until(IDLE_TIMEOUT, |it| {
                it.pending_events != Default::default() || announced.differs_from(it)
            }));
            let mut scheduler =
                self.scheduler.wait_until(EVENT_INTERVAL, |it| it.pending_events.has_view_change);
            if scheduler.is_stopping() {
                return;
            }
            let events = announced.advance(&scheduler);
            let has_view_change = std::mem::take(&mut scheduler.pending_events.has_view_change);
            let may_check = scheduler.is_idle() || last_change.elapsed() >= BUSY_CHANGE_INTERVAL;
            let has_write = may_check && std::mem::take(&mut scheduler.pending_events.has_database_write);
            drop(scheduler);

            if has_view_change || has_write || events.contains(&Event::Idle) {
                let previous = std::mem::replace(&mut revision, self.get_revision());
                if has_view_change || revision != previous {
                    last_change = Instant::now();
                    self.scheduler.handle(Input::CatalogChanged);
                    listener(Event::Changed);
                }
            }
            for event in events {
                listener(event);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::scheduler::TextOutcome;
    use super::*;
    use crate::Stage;
    use crate::files::Scope;

    #[test]
    fn only_a_scan_that_reports_progress_is_announced() {
        let (mut scheduler, mut announced) = (Scheduler::default(), Announced::default());
        assert_eq!(announced.advance(&scheduler), [Event::Idle]);
        for progress in [None, Some(Progress::new(Stage::Text, 0, 1))] {
            scheduler.start_text_stage(Scope::Everything).unwrap();
            let mut expected = Vec::new();
            if let Some(progress) = progress {
                scheduler.handle(Input::TextProgress(progress.clone()));
                expected = vec![Event::Progress { progress }, Event::Idle];
            }
            let mut events = announced.advance(&scheduler);
            scheduler.handle(Input::TextEnded(TextOutcome::Completed { found_work: false }));
            events.extend(announced.advance(&scheduler));
            assert_eq!(events, expected);
        }
    }
}
