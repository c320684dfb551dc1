//! Dropped files and directories, and pasted text. The page refers to them by id, never by path.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use library::Text;
use library::api::{Analysis, AnalysisOptions};
use parking_lot::Mutex;
use serde::Serialize;
use tauri::{DragDropEvent, Manager};
use ts_rs::TS;

use crate::error::{Error, Result};
use crate::state::{AppEvent, AppState, emit_event};

pub type DropId = u32;

/// The length of the prefix that labels pasted text.
const MAX_LABEL_CHARS: usize = 60;

#[derive(Clone, Serialize, TS)]
pub struct DroppedItem {
    id: DropId,
    kind: DropKind,
    /// For display only. For pasted text, a prefix of the text.
    path: String,
}

#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum DropKind {
    File,
    Directory,
    Text,
}

struct DropEntry {
    item: DroppedItem,
    /// Empty for pasted text.
    path: PathBuf,
    /// The parsed text, cached so that a file is read once for all analyses.
    text: Mutex<Option<Arc<Text>>>,
}

#[derive(Default)]
pub struct DropRegistry {
    entries: Mutex<Vec<Arc<DropEntry>>>,
    last_id: AtomicU32,
    /// Serializes analyses, since each uses every core.
    analysis_lock: Mutex<()>,
}

impl DropRegistry {
    /// Returns the items, oldest first.
    pub fn list_items(&self) -> Vec<DroppedItem> {
        self.entries.lock().iter().map(|entry| entry.item.clone()).collect()
    }

    pub fn remove_items(&self, ids: &[DropId]) {
        self.entries.lock().retain(|entry| !ids.contains(&entry.item.id));
    }

    /// Returns the path of item `id` if it is a directory, or else its parent. Fails for pasted text.
    pub fn get_directory(&self, id: DropId) -> Result<PathBuf> {
        let entry = self.get_entry(id)?;
        let directory = if entry.path.is_dir() { Some(entry.path.as_path()) } else { entry.path.parent() };
        directory.map(Path::to_owned).ok_or(Error::DroppedItemHasNoDirectory(id))
    }

    /// Waits for the running analysis, then leaks the guard of `analysis_lock` so that no other can start.
    pub fn block_analyses(&self) {
        std::mem::forget(self.analysis_lock.lock());
    }

    fn add_item(&self, kind: DropKind, label: String, path: PathBuf, text: Option<Text>) {
        let item = DroppedItem { id: self.last_id.fetch_add(1, Relaxed) + 1, kind, path: label };
        let mut entries = self.entries.lock();
        // A file that is dropped again may have changed, so its entry is replaced.
        entries.retain(|entry| text.is_some() || entry.path != path);
        entries.push(Arc::new(DropEntry { item, path, text: Mutex::new(text.map(Arc::new)) }));
    }

    fn get_entry(&self, id: DropId) -> Result<Arc<DropEntry>> {
        let entry = self.entries.lock().iter().find(|entry| entry.item.id == id).cloned();
        entry.ok_or(Error::DroppedItemNotFound(id))
    }
}

impl AppState {
    pub fn handle_drag_event(&self, event: DragDropEvent) {
        match event {
            DragDropEvent::Enter { paths, .. } if !paths.is_empty() => {
                emit_event(&self.app, AppEvent::Dragging { is_over_window: true });
                // Load the model during the drag, to shorten the wait after the drop.
                let app = self.app.clone();
                std::thread::spawn(move || {
                    app.state::<AppState>().get_library().map(|library| library.warm_up())
                });
            }
            DragDropEvent::Leave => emit_event(&self.app, AppEvent::Dragging { is_over_window: false }),
            DragDropEvent::Drop { paths, .. } => self.add_dropped_paths(paths),
            _ => {}
        }
    }

    pub fn add_dropped_paths(&self, paths: impl IntoIterator<Item = PathBuf>) {
        for path in paths.into_iter().filter_map(|path| std::path::absolute(path).ok()) {
            let kind = if path.is_dir() { DropKind::Directory } else { DropKind::File };
            self.drops.add_item(kind, path.display().to_string(), path, None);
        }
        emit_event(&self.app, AppEvent::Dropped);
    }

    pub fn paste_text(&self, text: &str) {
        let label = text.trim_start().chars().take(MAX_LABEL_CHARS).collect();
        self.drops.add_item(DropKind::Text, label, PathBuf::new(), Some(library::parse_plain_text(text)));
        emit_event(&self.app, AppEvent::Dropped);
    }

    /// Analyses item `id`, reading its file first if its text is not cached. Emits progress events.
    pub fn analyse_dropped_item(&self, id: DropId, options: &AnalysisOptions) -> Result<Analysis> {
        let library = self.get_library()?;
        let entry = self.drops.get_entry(id)?;
        let mut report_progress = |progress| emit_event(&self.app, AppEvent::Analysing { id, progress });
        let text = match &mut *entry.text.lock() {
            Some(text) => text.clone(),
            cache => cache.insert(Arc::new(library.read_file(&entry.path, &mut report_progress)?)).clone(),
        };
        let _analysis_guard = self.drops.analysis_lock.lock();
        Ok(library.analyse_text(&text, options, &mut report_progress)?)
    }
}
