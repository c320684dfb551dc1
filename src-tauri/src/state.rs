//! The application state (the open library and the dropped items), and the events sent to the page.

use library::api::{Event, Progress};
use library::{BackgroundIndexer, Config, Library};
use parking_lot::Mutex;
use serde::Serialize;
use tauri::{AppHandle, Emitter};
use ts_rs::TS;

use crate::drops::{DropId, DropRegistry};

/// An event that the shell pushes to the page.
#[derive(Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum AppEvent {
    Library { event: Event },
    Dragging { is_over_window: bool },
    Dropped,
    Analysing { id: DropId, progress: Progress },
}

pub struct AppState {
    pub app: AppHandle,
    pub drops: DropRegistry,
    open_library: Mutex<Option<(Library, BackgroundIndexer)>>,
}

impl AppState {
    pub fn new(app: AppHandle) -> Self {
        Self { app, drops: DropRegistry::default(), open_library: Mutex::default() }
    }

    /// Returns the library. The first call opens it and starts the background indexer; if opening fails, the
    /// next call retries.
    pub fn get_library(&self) -> library::Result<Library> {
        let mut open_library = self.open_library.lock();
        match &*open_library {
            Some((library, _)) if library.needs_reopening() => {
                // The page's ids are those of the old database, so its command must not run on the new one.
                open_library.take();
                crate::get_main_window(&self.app).and_then(|window| window.reload()).ok();
                return Err(library::Error::NeedsReopening);
            }
            Some((library, _)) => return Ok(library.clone()),
            None => {}
        }
        let library = Library::open(Config::default())?;
        let app = self.app.clone();
        let indexer =
            library.start_background_indexer(move |event| emit_event(&app, AppEvent::Library { event }));
        *open_library = Some((library.clone(), indexer));
        Ok(library)
    }

    /// A library that fell back to read-only is opened again, since its disk may have room now.
    pub fn resume_indexing(&self) -> library::Result<()> {
        self.open_library.lock().take_if(|(library, _)| library.is_read_only());
        self.get_library().map(|library| library.resume_indexing())
    }

    /// Stops analyses and indexing, because ONNX Runtime must be idle when the process exits.
    pub fn shut_down(&self) {
        self.drops.block_analyses();
        self.open_library.lock().take();
    }
}

pub fn emit_event(app: &AppHandle, event: AppEvent) {
    // `emit` fails only after the window is destroyed.
    app.emit("app-event", event).ok();
}
