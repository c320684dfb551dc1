//! Defers the files that may still be written to, each for a bounded time.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use store::locations::{FileMetadata, Location};

use super::Scope;

/// FAT's timestamps advance every two seconds. An edit within that time may change no metadata.
const COARSE_TIMESTAMP_INTERVAL: Duration = Duration::from_millis(2_100);
/// A volume's clock can be wrong by a time zone, so a coarse timestamp up to this age may be the present.
const MAX_CLOCK_ERROR: Duration = Duration::from_hours(26);
/// How long deferred files may postpone the end of an update.
const MAX_UPDATE_END_DELAY: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
struct PendingFile {
    deferred_since: Instant,
    metadata: FileMetadata,
    unchanged_since: Instant,
}

pub struct PendingWrites {
    /// A file is read once it has not changed for this long.
    debounce: Duration,
    /// After this long, a file that keeps changing is read as it is.
    timeout: Duration,
    current: HashMap<PathBuf, PendingFile>,
    previous: HashMap<PathBuf, PendingFile>,
    update_end_delayed_since: Option<Instant>,
}

impl PendingWrites {
    /// How often deferred files are checked.
    pub const POLL_INTERVAL: Duration = Duration::from_millis(100);

    /// For a command, whose user is waiting.
    pub fn for_update() -> Self {
        Self::new(Duration::from_secs(1), Duration::from_secs(10))
    }

    /// The debounce can be shorter with a watcher, since any later write is reported.
    pub fn for_watching() -> Self {
        Self::new(Duration::from_millis(300), Duration::from_secs(60))
    }

    fn new(debounce: Duration, timeout: Duration) -> Self {
        Self {
            debounce,
            timeout,
            current: HashMap::new(),
            previous: HashMap::new(),
            update_end_delayed_since: None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.current.is_empty()
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.current.contains_key(path)
    }

    pub fn to_scope(&self) -> Scope {
        self.current.keys().cloned().collect()
    }

    /// Starts a pass at time `now`: removes from `files`, and defers, those that may still be written to.
    pub fn defer_unsettled_files(&mut self, files: &mut Vec<Location>, now: Instant) {
        self.previous = std::mem::take(&mut self.current);
        files.retain_mut(|file| {
            let (age, unchanged_since) = (file.metadata.age(), self.observe_file(file, now).unchanged_since);
            let may_hide_edit = file.metadata.has_coarse_timestamps()
                && age < MAX_CLOCK_ERROR
                && now - unchanged_since < COARSE_TIMESTAMP_INTERVAL;
            if (may_hide_edit || age < self.debounce) && self.defer_file(file, now) {
                return false;
            }
            if may_hide_edit {
                file.metadata.invalidate();
            }
            true
        });
    }

    /// Queues `file` for the next scan. Returns `false` if it has been pending for the timeout.
    pub fn defer_file(&mut self, file: &Location, now: Instant) -> bool {
        let pending = self.observe_file(file, now);
        let is_deferred = now - pending.deferred_since < self.timeout;
        if is_deferred {
            self.current.insert(file.path.clone(), pending);
        }
        is_deferred
    }

    fn observe_file(&self, file: &Location, now: Instant) -> PendingFile {
        let observed = PendingFile { deferred_since: now, metadata: file.metadata, unchanged_since: now };
        match self.previous.get(&file.path) {
            Some(&previous) if previous.metadata == file.metadata => previous,
            Some(previous) => PendingFile { deferred_since: previous.deferred_since, ..observed },
            None => observed,
        }
    }

    /// Whether a complete pass ends the update. A deferred file may turn out to be a version of one that
    /// was just deleted, so it postpones the end, but for `MAX_UPDATE_END_DELAY` at most.
    pub fn should_end_update(&mut self, now: Instant) -> bool {
        let is_due = self.is_empty()
            || now - *self.update_end_delayed_since.get_or_insert(now) >= MAX_UPDATE_END_DELAY;
        if is_due {
            self.update_end_delayed_since = None;
        }
        is_due
    }
}

#[cfg(test)]
mod tests {
    use std::time::{SystemTime, UNIX_EPOCH};

    use store::DirectoryId;

    use super::*;

    const NANOSECONDS_PER_SECOND: i64 = 1_000_000_000;

    /// Returns a file whose timestamps are whole seconds, `age_seconds` in the past.
    fn create_coarse_file(name: &str, size: i64, age_seconds: i64) -> Location {
        let seconds = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() as i64 - age_seconds;
        let modified = seconds * NANOSECONDS_PER_SECOND;
        let metadata = FileMetadata { size, modified, changed: modified, file_key: 1 };
        Location {
            directory_id: DirectoryId(1),
            parent_id: None,
            path: name.into(),
            metadata,
            nested_volume_id: None,
        }
    }

    /// Returns the metadata that is recorded if `file` is read in a pass at `now`.
    fn run_pass(pending: &mut PendingWrites, file: &Location, now: Instant) -> Option<FileMetadata> {
        let mut files = vec![file.clone()];
        pending.defer_unsettled_files(&mut files, now);
        files.pop().map(|file| file.metadata)
    }

    #[test]
    fn a_coarse_timestamp_is_trusted_after_its_interval_even_if_the_clock_is_wrong() {
        for age_seconds in [5, 3_600, -3_600] {
            let (mut pending, start) = (PendingWrites::for_update(), Instant::now());
            let file = create_coarse_file("a", 1, age_seconds);
            let recorded =
                [0, 2, 3].map(|seconds| run_pass(&mut pending, &file, start + Duration::from_secs(seconds)));
            assert_eq!(recorded, [None, None, Some(file.metadata)], "{age_seconds}");
        }
    }

    #[test]
    fn an_old_or_precise_timestamp_is_trusted_at_once() {
        let mut precise_file = create_coarse_file("a", 1, 5);
        precise_file.metadata.changed += 1;
        for file in [precise_file, create_coarse_file("a", 1, 1_000_000)] {
            assert_eq!(
                run_pass(&mut PendingWrites::for_update(), &file, Instant::now()),
                Some(file.metadata)
            );
        }
    }

    #[test]
    fn a_growing_file_is_read_after_the_timeout_and_again_by_the_next_scan() {
        let (mut pending, start) = (PendingWrites::for_update(), Instant::now());
        for seconds in 0..10 {
            let file = create_coarse_file("a", seconds as i64, 5);
            assert_eq!(run_pass(&mut pending, &file, start + Duration::from_secs(seconds)), None);
        }
        let file = create_coarse_file("a", 10, 5);
        assert_ne!(run_pass(&mut pending, &file, start + Duration::from_secs(10)).unwrap(), file.metadata);
        assert!(pending.is_empty());
    }

    #[test]
    fn a_stream_of_deferred_files_postpones_the_end_of_an_update_for_a_bounded_time() {
        let (mut pending, start) = (PendingWrites::for_watching(), Instant::now());
        let mut end_seconds = Vec::new();
        for seconds in 0..25 {
            let now = start + Duration::from_secs(seconds);
            assert_eq!(run_pass(&mut pending, &create_coarse_file(&seconds.to_string(), 1, 0), now), None);
            end_seconds.extend(pending.should_end_update(now).then_some(seconds));
        }
        assert_eq!(end_seconds, [10, 21]);
    }
}
