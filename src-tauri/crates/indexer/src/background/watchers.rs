//! Learns that files have changed: from the system's notifications where there are any, or else by polling.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use platform::fs::is_network_directory;
use platform::volume::{Mount, list_mounts};
use store::directories::{DirectoryRow, read_identity};

use super::{Input, SharedScheduler};
use crate::files::{Scope, select_mounts};

/// Each directory has its own watcher, so that one past the system's limit falls back to polling alone.
struct WatchedDirectory {
    row: DirectoryRow,
    watcher: Option<RecommendedWatcher>,
    handler: Arc<EventHandler>,
    /// What was at the path when the watcher was created. No notification reports a change of either.
    identity: Option<i64>,
    mounts: Vec<Mount>,
    /// The network shares that are mounted inside the directory.
    network_paths: Vec<PathBuf>,
}

struct EventHandler {
    scheduler: Arc<SharedScheduler>,
    root: PathBuf,
    library_directory: PathBuf,
    /// A subdirectory could not be watched, so the directory is polled.
    has_failed: AtomicBool,
    /// Watches were lost or never added, so the watcher must be replaced.
    is_stale: AtomicBool,
}

impl EventHandler {
    fn handle_event(&self, event: notify::Result<notify::Event>) {
        let paths = match event {
            Err(_) => {
                self.has_failed.store(true, Relaxed);
                vec![self.root.clone()]
            }
            Ok(event) if self.loses_watches(&event) => {
                self.is_stale.store(true, Relaxed);
                vec![self.root.clone()]
            }
            Ok(event) if is_change(event.kind) => event.paths,
            Ok(_) => return,
        };
        let scope: Scope =
            paths.into_iter().filter(|path| !path.starts_with(&self.library_directory)).collect();
        if !scope.is_empty() {
            self.scheduler.handle(Input::FilesChanged(scope));
        }
    }

    /// Whether `event` is an overflow, an unmount, or the removal of the root.
    fn loses_watches(&self, event: &notify::Event) -> bool {
        let is_removal = matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        event.need_rescan()
            || event.info() == Some("unmount")
            || is_removal && event.paths.contains(&self.root)
    }
}

pub struct Watchers {
    scheduler: Arc<SharedScheduler>,
    directories: BTreeMap<PathBuf, WatchedDirectory>,
    library_directory: PathBuf,
    database_watcher: Option<RecommendedWatcher>,
}

impl Watchers {
    pub fn new(scheduler: Arc<SharedScheduler>, library_directory: &Path) -> Self {
        let notified = scheduler.clone();
        let database_watcher = create_watcher(library_directory, RecursiveMode::NonRecursive, move |event| {
            if event.is_ok_and(|event| event.need_rescan() || matches!(event.kind, EventKind::Modify(_))) {
                notified.handle(Input::DatabaseWritten);
            }
        });
        Self {
            scheduler,
            directories: BTreeMap::new(),
            library_directory: library_directory.to_owned(),
            database_watcher,
        }
    }

    /// Whether other processes' writes to the database are reported.
    pub fn is_database_watched(&self) -> bool {
        self.database_watcher.is_some()
    }

    pub fn needs_polling(&self) -> bool {
        !self.is_database_watched() || !self.list_unwatched().is_empty()
    }

    /// Watches `rows` and no other directory. Returns those that are new, and may have missed changes.
    pub fn watch_only(&mut self, rows: Vec<DirectoryRow>) -> Scope {
        self.directories.retain(|_, watched| rows.contains(&watched.row));
        let mut new_paths = Vec::new();
        for row in rows {
            if !self.directories.contains_key(&row.path) {
                new_paths.push(row.path.clone());
                self.directories.insert(row.path.clone(), self.watch_directory(row));
            }
        }
        new_paths.into_iter().collect()
    }

    /// Replaces the watchers that no longer cover their directory, and returns those directories.
    pub fn renew_stale_watchers(&mut self) -> Scope {
        let (mounts, mut rows) = (list_mounts(), Vec::new());
        self.directories.retain(|path, watched| {
            rows.push(watched.row.clone());
            !watched.handler.is_stale.load(Relaxed)
                && watched.mounts == select_mounts(&mounts, path)
                && (watched.watcher.is_none() || watched.identity == read_identity(path))
        });
        self.watch_only(rows)
    }

    /// Lists the directories that must be polled: offline, on another host, or past the system's limit.
    pub fn list_unwatched(&self) -> Scope {
        let mut paths = Vec::new();
        for (path, watched) in &self.directories {
            if watched.watcher.is_none() || watched.handler.has_failed.load(Relaxed) {
                paths.push(path);
            }
            paths.extend(&watched.network_paths);
        }
        paths.into_iter().cloned().collect()
    }

    fn watch_directory(&self, row: DirectoryRow) -> WatchedDirectory {
        let handler = Arc::new(EventHandler {
            scheduler: self.scheduler.clone(),
            root: row.path.clone(),
            library_directory: self.library_directory.clone(),
            has_failed: AtomicBool::new(false),
            is_stale: AtomicBool::new(false),
        });
        let (identity, mounts) = (read_identity(&row.path), select_mounts(&list_mounts(), &row.path));
        let mount_points = mounts.iter().map(|mount| &mount.path);
        let network_paths = mount_points
            .filter(|path| path.starts_with(&row.path) && is_network_directory(path))
            .cloned()
            .collect();
        let (mut watcher, notified) = (None, handler.clone());
        if !row.is_offline && !is_network_directory(&row.path) {
            watcher = create_watcher(&row.path, RecursiveMode::Recursive, move |event| {
                notified.handle_event(event)
            });
        }
        tracing::debug!(directory_id = row.id.0, is_watched = watcher.is_some(), "following a directory");
        WatchedDirectory { row, watcher, handler, identity, mounts, network_paths }
    }
}

fn is_change(kind: EventKind) -> bool {
    !kind.is_access() || kind == EventKind::Access(AccessKind::Close(AccessMode::Write))
}

fn create_watcher(
    directory: &Path,
    mode: RecursiveMode,
    handler: impl FnMut(notify::Result<notify::Event>) + Send + 'static,
) -> Option<RecommendedWatcher> {
    let mut watcher =
        RecommendedWatcher::new(handler, notify::Config::default().with_follow_symlinks(false)).ok()?;
    watcher.watch(directory, mode).ok()?;
    Some(watcher)
}

#[cfg(test)]
mod tests {
    use notify::event::{Flag, RemoveKind};
    use store::DirectoryId;

    use super::*;

    #[test]
    fn an_overflow_or_an_unmount_renews_the_watcher_and_scans_its_directory() {
        let [root, library] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let (scheduler, path) = (Arc::new(SharedScheduler::default()), root.path().to_owned());
        let mut watchers = Watchers::new(scheduler.clone(), library.path());
        let expected = watchers.watch_only(vec![DirectoryRow {
            id: DirectoryId(1),
            path: path.clone(),
            options: Default::default(),
            identity: None,
            volume_id: None,
            is_offline: false,
        }]);
        for event in [
            notify::Event::new(EventKind::Other).set_flag(Flag::Rescan),
            notify::Event::new(EventKind::Remove(RemoveKind::Other))
                .add_path(path.join("disk"))
                .set_info("unmount"),
            notify::Event::new(EventKind::Remove(RemoveKind::Folder)).add_path(path.clone()),
        ] {
            assert_eq!(watchers.renew_stale_watchers(), Scope::default());
            watchers.directories[&path].handler.handle_event(Ok(event));
            assert!(scheduler.lock().has_queued_changes());
            assert_eq!(watchers.renew_stale_watchers(), expected);
            assert!(!watchers.needs_polling());
        }
    }
}
