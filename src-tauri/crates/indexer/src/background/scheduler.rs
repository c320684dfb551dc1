//! The scheduler: the one state machine that decides what the background threads do.
//!
//! It has no thread, clock or I/O. The text stage has priority; the model's stages follow when it is idle.

use store::Failure;

use crate::Progress;
use crate::files::Scope;

/// Identifies the work that was started between two interruptions.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Generation(u64);

#[derive(Debug)]
pub enum Input {
    FilesChanged(Scope),
    /// Some process may have written to the database.
    DatabaseWritten,
    /// Something that the window shows has changed, though the database may not have.
    ViewChanged,
    /// The catalog has changed, so the source directories may have too.
    CatalogChanged,
    /// Stops the running work, so that its locks are released.
    Interrupt,
    /// Stops the running work, and scans everything.
    Restart,
    Pause,
    Resume,
    /// Suspends the running and the queued work until a file next changes.
    Cancel,
    /// Repeats the work that failed, if a cancellation has not suspended it since.
    Retry,
    Start,
    Stop,
    TextProgress(Progress),
    ModelProgress(Progress),
    TextEnded(TextOutcome),
    ModelEnded(Option<Failure>),
}

#[derive(Debug)]
pub enum TextOutcome {
    Completed { found_work: bool },
    Stopped { scope: Scope, generation: Generation },
    Failed { scope: Scope, failure: Failure },
}

/// What the event thread has yet to announce.
#[derive(Debug, Default, PartialEq)]
pub struct PendingEvents {
    pub has_view_change: bool,
    pub has_database_write: bool,
}

#[derive(Debug, Default)]
pub struct Scheduler {
    generation: Generation,
    is_paused: bool,
    is_stopping: bool,
    /// Where files may have changed since they were last scanned.
    queued_scope: Scope,
    /// The work that a failure or a cancellation left undone.
    suspended_scope: Scope,
    is_model_suspended: bool,
    is_retry_due: bool,
    are_directories_stale: bool,
    is_text_running: bool,
    /// Whether the tags and passages stages may have work.
    is_model_due: bool,
    is_model_running: bool,
    progress: Option<Progress>,
    text_failure: Option<Failure>,
    model_failure: Option<Failure>,
    pub pending_events: PendingEvents,
}

impl Scheduler {
    pub fn handle(&mut self, input: Input) {
        if matches!(input, Input::Interrupt | Input::Restart | Input::Resume | Input::Cancel | Input::Start) {
            self.generation.0 += 1;
        }
        if matches!(
            input,
            Input::ViewChanged | Input::Restart | Input::Pause | Input::Resume | Input::Cancel | Input::Start
        ) {
            self.pending_events.has_view_change = true;
        }
        match input {
            Input::FilesChanged(scope) => {
                self.queued_scope.merge(scope);
                self.queue_suspended_work();
            }
            Input::Retry if self.is_retry_due => self.queue_suspended_work(),
            Input::DatabaseWritten => self.pending_events.has_database_write = true,
            Input::CatalogChanged => self.are_directories_stale = true,
            Input::ViewChanged | Input::Interrupt | Input::Retry => {}
            Input::Restart => self.queue_full_scan(),
            Input::Pause => self.is_paused = true,
            Input::Resume => {
                self.is_paused = false;
                self.queue_full_scan();
            }
            Input::Cancel => {
                self.suspended_scope.merge(std::mem::take(&mut self.queued_scope));
                self.is_model_suspended |= self.is_model_due || self.is_model_running;
                (self.is_model_due, self.is_paused, self.is_retry_due) = (false, false, false);
            }
            Input::Start => {
                (self.is_stopping, self.are_directories_stale) = (false, true);
                self.queue_full_scan();
            }
            Input::Stop => self.is_stopping = true,
            Input::TextProgress(progress) => self.progress = Some(progress),
            Input::ModelProgress(progress) if !self.is_text_running => self.progress = Some(progress),
            Input::ModelProgress(_) => {}
            Input::TextEnded(outcome) => self.end_text_stage(outcome),
            Input::ModelEnded(failure) => {
                // A download has its own retries, and a missing network does not return by itself.
                if failure.as_ref().is_some_and(|failure| failure.code != "model") {
                    (self.is_model_suspended, self.is_retry_due) = (true, true);
                }
                (self.is_model_running, self.model_failure) = (false, failure);
                self.is_model_due |= self.is_paused;
            }
        }
        if self.is_idle() {
            self.progress = None;
        }
    }

    fn queue_full_scan(&mut self) {
        (self.queued_scope, self.text_failure, self.model_failure) = (Scope::Everything, None, None);
        self.queue_suspended_work();
    }

    fn queue_suspended_work(&mut self) {
        self.queued_scope.merge(std::mem::take(&mut self.suspended_scope));
        self.is_model_due |= std::mem::take(&mut self.is_model_suspended);
        self.is_retry_due = false;
    }

    fn end_text_stage(&mut self, outcome: TextOutcome) {
        self.is_text_running = false;
        match outcome {
            TextOutcome::Completed { found_work } => {
                if self.suspended_scope.is_empty() {
                    self.text_failure = None;
                }
                // A poll can find a change that no notification reported.
                if found_work {
                    self.is_model_due = true;
                    self.queue_suspended_work();
                }
            }
            // It yielded to newer changes or to a pause.
            TextOutcome::Stopped { scope, generation } if generation == self.generation => {
                self.queued_scope.merge(scope)
            }
            TextOutcome::Stopped { scope, .. } => {
                self.suspend_text_stage(scope);
                // A file has changed, or indexing has restarted, since the interruption.
                if self.has_queued_changes() {
                    self.queue_suspended_work();
                }
            }
            TextOutcome::Failed { scope, failure } => {
                self.suspend_text_stage(scope);
                (self.text_failure, self.is_retry_due) = (Some(failure), true);
            }
        }
    }

    /// The stage may have committed documents, which the model's stages have yet to see.
    fn suspend_text_stage(&mut self, scope: Scope) {
        self.suspended_scope.merge(scope);
        self.is_model_suspended = true;
    }

    fn is_active(&self) -> bool {
        !self.is_paused && !self.is_stopping
    }

    pub fn is_text_due(&self) -> bool {
        self.is_active() && (self.has_queued_changes() || self.are_directories_stale)
    }

    /// Returns whether the source directories must be read again, and clears that flag.
    pub fn take_stale_directories(&mut self) -> bool {
        std::mem::take(&mut self.are_directories_stale)
    }

    /// Starts the text stage on `scope` and the queued changes, unless there is nothing to scan.
    pub fn start_text_stage(&mut self, scope: Scope) -> Option<(Scope, Generation)> {
        self.queued_scope.merge(scope);
        self.is_text_running = self.is_active() && self.has_queued_changes();
        self.is_text_running.then(|| (std::mem::take(&mut self.queued_scope), self.generation))
    }

    pub fn can_start_model_stages(&self) -> bool {
        self.is_active() && self.is_model_due && !self.is_text_running
    }

    pub fn start_model_stages(&mut self) -> Option<Generation> {
        self.can_start_model_stages().then(|| {
            (self.is_model_due, self.is_model_running) = (false, true);
            self.generation
        })
    }

    pub fn should_continue(&self, generation: Generation) -> bool {
        self.is_active() && self.generation == generation
    }

    pub fn is_idle(&self) -> bool {
        self.is_paused
            || !(self.is_text_running
                || self.is_model_running
                || self.is_model_due
                || self.has_queued_changes())
    }

    pub fn has_queued_changes(&self) -> bool {
        !self.queued_scope.is_empty()
    }

    /// Whether anything is queued besides the paths of `scope`.
    pub fn has_changes_outside(&self, scope: &Scope) -> bool {
        !self.queued_scope.is_subset(scope)
    }

    pub fn is_retry_due(&self) -> bool {
        self.is_retry_due
    }

    pub fn is_text_running(&self) -> bool {
        self.is_text_running
    }

    pub fn is_model_due(&self) -> bool {
        self.is_model_due
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub fn is_stopping(&self) -> bool {
        self.is_stopping
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.progress.as_ref()
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.text_failure.as_ref().or(self.model_failure.as_ref())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Stage;

    fn create_scope(paths: &[&str]) -> Scope {
        paths.iter().map(Into::into).collect()
    }

    /// Returns a scheduler whose text stage is running on the path `a`.
    fn start_reading() -> (Scheduler, Scope, Generation) {
        let mut scheduler = Scheduler::default();
        scheduler.handle(Input::FilesChanged(create_scope(&["a"])));
        let (scope, generation) = scheduler.start_text_stage(Scope::default()).unwrap();
        (scheduler, scope, generation)
    }

    fn start_model() -> (Scheduler, Generation) {
        let (mut scheduler, ..) = start_reading();
        scheduler.handle(Input::TextEnded(TextOutcome::Completed { found_work: true }));
        let generation = scheduler.start_model_stages().unwrap();
        (scheduler, generation)
    }

    #[test]
    fn starting_scans_everything() {
        let mut scheduler = Scheduler::default();
        assert!(scheduler.is_idle());
        scheduler.handle(Input::Start);
        assert!(scheduler.take_stale_directories());
        assert_eq!(
            scheduler.start_text_stage(Scope::default()).map(|(scope, _)| scope),
            Some(Scope::Everything)
        );
    }

    #[test]
    fn model_stages_follow_a_text_stage_that_found_work() {
        for found_work in [false, true] {
            let (mut scheduler, ..) = start_reading();
            assert_eq!(scheduler.start_model_stages(), None);
            scheduler.handle(Input::TextEnded(TextOutcome::Completed { found_work }));
            assert_eq!(scheduler.is_idle(), !found_work);
            assert_eq!(scheduler.start_model_stages().is_some(), found_work);
        }
    }

    #[test]
    fn a_text_stage_that_yields_is_queued_again_with_the_new_changes() {
        let (mut scheduler, scope, generation) = start_reading();
        scheduler.handle(Input::FilesChanged(create_scope(&["b"])));
        scheduler.handle(Input::TextEnded(TextOutcome::Stopped { scope, generation }));
        assert_eq!(
            scheduler.start_text_stage(Scope::default()),
            Some((create_scope(&["a", "b"]), generation))
        );
    }

    #[test]
    fn cancelled_work_continues_when_a_file_next_changes() {
        let (mut scheduler, scope, generation) = start_reading();
        scheduler.handle(Input::FilesChanged(create_scope(&["b"])));
        scheduler.handle(Input::Cancel);
        assert!(!scheduler.should_continue(generation));
        scheduler.handle(Input::TextEnded(TextOutcome::Stopped { scope, generation }));
        scheduler.handle(Input::Retry);
        assert!(scheduler.is_idle());
        scheduler.handle(Input::FilesChanged(create_scope(&["c"])));
        assert_eq!(scheduler.start_text_stage(Scope::default()).unwrap().0, create_scope(&["a", "b", "c"]));
    }

    #[test]
    fn cancelled_model_stages_continue_when_a_file_next_changes() {
        let (mut scheduler, _) = start_model();
        scheduler.handle(Input::Cancel);
        scheduler.handle(Input::ModelEnded(None));
        assert!(scheduler.is_idle());
        scheduler.handle(Input::FilesChanged(create_scope(&["b"])));
        assert!(scheduler.is_model_due());
    }

    #[test]
    fn a_failed_scope_is_retried_and_its_success_clears_the_failure() {
        let (mut scheduler, scope, _) = start_reading();
        let failure = Failure { code: "disk".into(), message: "full".into() };
        scheduler.handle(Input::TextEnded(TextOutcome::Failed { scope: scope.clone(), failure }));
        assert!(scheduler.is_idle());
        scheduler.handle(Input::Retry);
        assert_eq!(scheduler.start_text_stage(Scope::default()).unwrap().0, scope);
        scheduler.handle(Input::TextEnded(TextOutcome::Completed { found_work: false }));
        assert_eq!((scheduler.failure(), scheduler.is_model_due()), (None, true));
    }

    #[test]
    fn the_model_stages_are_retried_after_a_failed_write_and_not_after_a_failed_download() {
        for (code, expected) in [("disk", true), ("model", false)] {
            let (mut scheduler, _) = start_model();
            scheduler.handle(Input::ModelEnded(Some(Failure { code: code.into(), message: String::new() })));
            scheduler.handle(Input::Retry);
            assert_eq!(scheduler.is_model_due(), expected, "{code}");
        }
    }

    #[test]
    fn nothing_starts_while_paused_and_resuming_continues() {
        let (mut scheduler, generation) = start_model();
        scheduler.handle(Input::Pause);
        assert!(!scheduler.should_continue(generation));
        scheduler.handle(Input::ModelEnded(None));
        assert_eq!(scheduler.start_text_stage(create_scope(&["b"])), None);
        assert_eq!(scheduler.start_model_stages(), None);
        assert!(scheduler.is_idle());
        scheduler.handle(Input::Resume);
        assert!(scheduler.is_text_due());
        assert!(scheduler.start_model_stages().is_some());
    }

    #[test]
    fn a_change_during_the_model_stages_makes_them_due_again() {
        let (mut scheduler, generation) = start_model();
        scheduler.start_text_stage(create_scope(&["b"])).unwrap();
        scheduler.handle(Input::TextEnded(TextOutcome::Completed { found_work: true }));
        assert!(scheduler.should_continue(generation));
        scheduler.handle(Input::ModelEnded(None));
        assert!(scheduler.start_model_stages().is_some());
    }

    #[test]
    fn text_progress_has_priority_and_idleness_clears_it() {
        let (mut scheduler, _) = start_model();
        scheduler.start_text_stage(create_scope(&["b"])).unwrap();
        scheduler.handle(Input::TextProgress(Progress::new(Stage::Text, 1, 2)));
        scheduler.handle(Input::ModelProgress(Progress::new(Stage::Tags, 1, 2)));
        assert_eq!(scheduler.progress().map(|progress| progress.stage), Some(Stage::Text));
        scheduler.handle(Input::TextEnded(TextOutcome::Completed { found_work: false }));
        scheduler.handle(Input::ModelEnded(None));
        assert_eq!(scheduler.progress(), None);
    }

    #[test]
    fn a_failure_stays_until_a_restart() {
        let (mut scheduler, scope, _) = start_reading();
        let failure = Failure { code: "disk".into(), message: "full".into() };
        scheduler.handle(Input::TextEnded(TextOutcome::Failed { scope, failure: failure.clone() }));
        assert_eq!(scheduler.failure(), Some(&failure));
        scheduler.handle(Input::Restart);
        assert_eq!(scheduler.failure(), None);
    }

    #[test]
    fn stopping_ends_all_work() {
        let (mut scheduler, generation) = start_model();
        scheduler.handle(Input::Stop);
        assert!(!scheduler.should_continue(generation));
        assert_eq!(scheduler.start_text_stage(Scope::Everything), None);
    }
}
